//! What each step does to the things that later words refer to.

use labwright_world::catalogue::Dial;

use super::{Act, Agitation, Draft, DraftStep, Id, Measure, Source, Spot, Transfer, Way};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{BURETTE, FUNNEL};
use crate::{Amount, Until};

use crate::limits::MOST_STEPS;

impl Draft {
    /// Adds a step for the words being read.
    pub fn perform(&mut self, act: Act) -> Outcome {
        if self.steps.len() >= MOST_STEPS {
            let message = format!("this makes more than {MOST_STEPS} steps");
            return Err(self.span.fault(Code::TooLong, message, "split the protocol in parts"));
        }
        self.clear_the_way(&act)?;
        if matches!(act, Act::Wait(_)) {
            self.start_loaded_heaters()?;
        }
        let is_pipetting =
            matches!(act, Act::Transfer(_) | Act::Agitate { motion: Agitation::Pipette(_), .. });
        if self.wants_fresh_tips && is_pipetting {
            self.perform(Act::FreshTip)?;
        }
        let is_idle = matches!(
            act,
            Act::Clerical { .. }
                | Act::Wait(_)
                | Act::Measure { .. }
                | Act::FreshTip
                | Act::Light(..)
        );
        if !is_idle {
            let is_held = |id: &Id| act.carried() == Some(*id);
            self.focus.held = self.focus.held.filter(is_held);
            (self.focus.topic, self.focus.staged) = (None, None);
        }
        if let Some(id) = act.carried() {
            self.entities[id].lifted = true;
            if !(self.entities[id].is_tool() && self.entities[id].implied) {
                self.focus.carried.push(id);
            }
        }
        act.things().into_iter().for_each(|id| self.entities[id].used = true);
        self.take_effect(&act);
        self.steps.push(DraftStep { span: self.span, act });
        if let Some(sentence) = self.sentences.last_mut() {
            sentence.steps.end = self.steps.len();
        }
        Ok(())
    }

    /// A wait with something in a heater that has been set is meant to be spent in its heat.
    fn start_loaded_heaters(&mut self) -> Outcome {
        let set = self.steps.iter().filter_map(|step| match step.act {
            Act::Set(id, Dial::Celsius, _) => Some(id),
            _ => None,
        });
        for id in set.filter(|id| !self.occupants(*id).is_empty()).collect::<Vec<_>>() {
            let name = self.name(id);
            if self.entities[id].is_running.is_none() {
                self.assume(format!("The {name} is switched on before the wait."));
                self.perform(Act::Switch(id, true))?;
            }
            let heater = &self.entities[id];
            if heater.has_door()
                && heater.is_running == Some(true)
                && heater.is_closed != Some(true)
            {
                self.assume(format!("The {name} is shut before the wait."));
                self.perform(Act::Shut(id, true))?;
            }
        }
        Ok(())
    }

    fn take_effect(&mut self, act: &Act) {
        match *act {
            Act::Hold(id) => self.take_in_hand(id),
            Act::Move(id, spot) => {
                let entity = &mut self.entities[id];
                (entity.came_from, entity.spot, entity.lifted) = (entity.spot, spot, false);
                self.focus.held = None;
                self.mention(id);
            }
            Act::Transfer(ref transfer) => self.move_contents(transfer),
            Act::Agitate { vessel, until, .. } => {
                self.entities[vessel].undissolved &=
                    matches!(until, Until::Seconds(_) | Until::Times(_));
                self.attend_to(vessel);
            }
            Act::Measure { object, .. }
            | Act::Probe { vessel: object, .. }
            | Act::Chore { object, .. } => self.attend_to(object),
            Act::Temper(temper) => self.attend_to(temper.vessel),
            Act::Shut(id, closed) => {
                self.entities[id].is_closed = Some(closed);
                self.attend_to(id);
            }
            Act::Switch(id, on) | Act::Light(id, on) => {
                self.entities[id].is_running = Some(on);
                self.mention(id);
            }
            Act::Swap { old, new } => {
                let spot = self.place_of(old).map_or(Spot::Start, Spot::At);
                (self.entities[new].spot, self.entities[old].is_gone) = (spot, true);
                self.focus.mentioned.retain(|id| *id != old);
                self.focus.carried.retain(|id| *id != old);
                self.attend_to(new);
            }
            Act::Tare(id) | Act::Set(id, ..) | Act::Speed(id, _) => self.mention(id),
            Act::Spin { .. }
            | Act::Wipe(_)
            | Act::Wait(_)
            | Act::FreshTip
            | Act::ChangeTip(_)
            | Act::Clerical { .. } => {}
        }
    }

    /// Takes out whatever stands in a vessel that is about to be carried, and takes a vessel that
    /// is about to be worked on out of whatever encloses it.
    fn clear_the_way(&mut self, act: &Act) -> Outcome {
        let worked_on = match *act {
            Act::Move(..) | Act::Hold(_) | Act::Temper(_) | Act::Measure { .. } => Vec::new(),
            _ => act.things(),
        };
        for id in worked_on {
            let Some(place) = self.place_of(id).filter(|_| self.entities[id].is_portable()) else {
                continue;
            };
            let is_in_the_way = match act {
                _ if self.entities[place].noun != BURETTE => self.entities[place].encloses(),
                Act::Transfer(own) => own.from != Source::Vessel(place),
                Act::Agitate { motion, .. } => {
                    !matches!(motion, Agitation::Swirl | Agitation::Shake)
                }
                _ => true,
            };
            if is_in_the_way {
                let (own, other) = (self.name(id), self.name(place));
                self.assume(format!("The {own} is first taken from the {other}."));
                self.perform(Act::Move(id, self.out_of_the_way(id)))?;
            }
        }
        let is_poured = matches!(
            act,
            Act::Transfer(Transfer { way: Way::Any | Way::Poured | Way::Person, tool: None, .. })
        );
        let entered = match *act {
            Act::Shut(id, true) => vec![id],
            _ if is_poured => Vec::new(),
            _ => act.mouths(),
        };
        let funnels = entered.into_iter().flat_map(|vessel| self.occupants(vessel));
        let funnels =
            funnels.filter(|id| self.entities[*id].noun == FUNNEL && act.carried() != Some(*id));
        let carried = act.carried().into_iter().flat_map(|vessel| self.occupants(vessel));
        for id in carried.chain(funnels).collect::<Vec<_>>() {
            let Some(vessel) = self.place_of(id) else { continue };
            let (own, other) = (self.name(id), self.name(vessel));
            self.assume(format!("The {own} is first taken out of the {other}."));
            self.perform(Act::Move(id, Spot::Start))?;
        }
        Ok(())
    }

    fn move_contents(&mut self, transfer: &Transfer) {
        let mut ml = match transfer.measure {
            Measure::Amount(Amount::Ml(ml) | Amount::Grams(ml)) => Some(ml),
            _ => None,
        };
        let (moved, undissolved) = match transfer.from {
            Source::Stock(substance) => (vec![substance], self.substances[substance].is_powder()),
            Source::Vessel(id) => {
                self.mention(id);
                let source = &mut self.entities[id];
                let moved = (source.holds.clone(), source.undissolved);
                source.changed = true;
                if let Measure::Amount(Amount::Share(share)) = transfer.measure {
                    ml = source.about_ml.map(|ml| ml * share);
                }
                if transfer.measure == Measure::Amount(Amount::All) {
                    (source.holds, source.undissolved) = (Vec::new(), false);
                    ml = source.about_ml.replace(0.0);
                } else {
                    source.about_ml = source.about_ml.zip(ml).map(|(all, ml)| all - ml);
                }
                moved
            }
        };
        let receiver = &mut self.entities[transfer.to];
        for substance in moved {
            if !receiver.holds.contains(&substance) {
                receiver.holds.push(substance);
            }
        }
        receiver.about_ml = match transfer.measure {
            Measure::UpTo(ml) => Some(ml),
            _ => receiver.about_ml.zip(ml).map(|(held, ml)| held + ml),
        };
        receiver.undissolved |= undissolved;
        (receiver.changed, receiver.received, receiver.share_left) = (true, true, 1.0);
        self.attend_to(transfer.to);
        self.follow_names(
            transfer.from.vessel().filter(|id| self.entities[*id].is_empty()),
            transfer.to,
        );
    }

    /// Whether any of what it holds went in as a powder.
    pub fn has_solids(&self, id: Id) -> bool {
        self.entities[id].holds.iter().any(|own| self.substances[*own].is_powder())
    }

    pub fn has_undissolved(&self, id: Id) -> bool {
        self.entities[id].undissolved
    }

    pub fn last_act(&self) -> Option<&Act> {
        let mut acts = self.steps.iter().rev().map(|step| &step.act);
        acts.find(|act| !matches!(act, Act::Clerical { .. } | Act::FreshTip))
    }
}
