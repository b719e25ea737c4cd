//! The steps of a draft, and what each does to the things that later words refer to.

use super::{Draft, Id, Spot};
use crate::diagnostic::{Code, Outcome, Span};
use crate::{Amount, Until};

const MOST_STEPS: usize = 500;

#[derive(Clone)]
pub(crate) struct DraftStep {
    /// The words that ask for it.
    pub span: Span,
    pub act: Act,
}

#[derive(Clone)]
pub(crate) enum Act {
    Hold(Id),
    Move(Id, Spot),
    Transfer(Transfer),
    Agitate {
        vessel: Id,
        motion: Agitation,
        until: Until,
    },
    Tare(Id),
    Weigh {
        object: Id,
        balance: Id,
    },
    Wait(f64),
    /// Left to a person, as it changes nothing on the bench.
    Clerical {
        verb: String,
        text: String,
    },
}

#[derive(Clone)]
pub(crate) struct Transfer {
    pub from: Source,
    pub to: Id,
    pub measure: Measure,
    /// Known if the source holds only one.
    pub substance: Option<usize>,
    /// The spatula, if it is scooped.
    pub tool: Option<Id>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Vessel(Id),
    /// As much of this substance as is needed.
    Stock(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Amount(Amount),
    /// Until the receiver holds this many millilitres.
    UpTo(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Agitation {
    Stir(Id),
    Shake,
    Swirl,
}

impl Act {
    /// What the gripper picks up for it, if that is on the bench already.
    pub fn carried(&self) -> Option<Id> {
        match *self {
            Self::Hold(id) | Self::Move(id, _) => Some(id),
            Self::Transfer(Transfer { tool: Some(tool), .. }) => Some(tool),
            Self::Transfer(Transfer { from: Source::Vessel(id), .. }) => Some(id),
            Self::Agitate { motion: Agitation::Stir(tool), .. } => Some(tool),
            Self::Agitate { vessel, .. } => Some(vessel),
            _ => None,
        }
    }

    pub fn involves(&self, id: Id) -> bool {
        self.carried() == Some(id)
            || match *self {
                Self::Move(_, spot) => spot == Spot::At(id),
                Self::Transfer(Transfer { from, to, .. }) => from == Source::Vessel(id) || to == id,
                Self::Agitate { vessel: own, .. } | Self::Tare(own) => own == id,
                Self::Weigh { object, balance } => object == id || balance == id,
                _ => false,
            }
    }
}

impl Draft {
    /// Adds a step for the words being read.
    pub fn perform(&mut self, act: Act) -> Outcome {
        if self.steps.len() >= MOST_STEPS {
            let message = format!("this makes more than {MOST_STEPS} steps");
            return Err(self.span.fault(Code::TooLong, message, "split the protocol in parts"));
        }
        self.clear_the_way(&act)?;
        if !matches!(act, Act::Clerical { .. } | Act::Wait(_) | Act::Weigh { .. }) {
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
        for (id, entity) in self.entities.iter_mut().enumerate() {
            entity.used |= act.involves(id);
        }
        match act {
            Act::Hold(id) => self.take_in_hand(id),
            Act::Move(id, spot) => {
                let entity = &mut self.entities[id];
                (entity.came_from, entity.spot, entity.lifted) = (entity.spot, spot, false);
                self.focus.held = None;
                self.mention(id);
            }
            Act::Transfer(ref transfer) => self.move_contents(transfer),
            Act::Agitate { vessel, until, .. } => {
                self.entities[vessel].undissolved &= matches!(until, Until::Seconds(_));
                self.attend_to(vessel);
            }
            Act::Weigh { object, .. } => self.attend_to(object),
            Act::Tare(balance) => self.mention(balance),
            Act::Wait(_) | Act::Clerical { .. } => {}
        }
        self.steps.push(DraftStep { span: self.span, act });
        if let Some(sentence) = self.sentences.last_mut() {
            sentence.steps.end = self.steps.len();
        }
        Ok(())
    }

    /// Takes out whatever stands in a vessel that is about to be carried.
    fn clear_the_way(&mut self, act: &Act) -> Outcome {
        let Some(vessel) = act.carried() else { return Ok(()) };
        for id in self.occupants(vessel) {
            self.assume(format!(
                "The {} is first taken out of the {}.",
                self.name(id),
                self.name(vessel)
            ));
            self.perform(Act::Move(id, Spot::Start))?;
        }
        Ok(())
    }

    fn move_contents(&mut self, transfer: &Transfer) {
        let (moved, undissolved) = match transfer.from {
            Source::Stock(substance) => (vec![substance], self.substances[substance].is_powder()),
            Source::Vessel(id) => {
                self.mention(id);
                let source = &mut self.entities[id];
                let moved = (source.holds.clone(), source.undissolved);
                source.changed = true;
                if transfer.measure == Measure::Amount(Amount::All) {
                    (source.holds, source.undissolved) = (Vec::new(), false);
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
        receiver.undissolved |= undissolved;
        (receiver.changed, receiver.received, receiver.share_left) = (true, true, 1.0);
        self.attend_to(transfer.to);
    }

    pub fn has_undissolved(&self, id: Id) -> bool {
        self.entities[id].undissolved
    }

    pub fn last_act(&self) -> Option<&Act> {
        self.steps
            .iter()
            .rev()
            .map(|step| &step.act)
            .find(|act| !matches!(act, Act::Clerical { .. }))
    }
}
