//! From what is to be moved, and where to, to transfers.

use super::sources::Draw;
use super::{Draft, Id, Measure, Source, Want, Way};
use crate::Amount;
use crate::diagnostic::{Code, Outcome};

use crate::grammar::{Description, Determiner, Dose, Matter, Phrase, Quantity, Thing};

const MOST_DRIPPED_ML: f64 = 8.0;

/// How the verb and its parts ask for a transfer to be made.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// The verb suggests a vessel to pour from, as "pour" does and "add" does not.
    pub pours: bool,
    pub scoops: bool,
    /// The receiver is weighed as it fills.
    pub weighs: bool,
    /// Into the vessel that it came from.
    pub back: bool,
    /// The first of the doses goes to the first of the receivers, and so on.
    pub respectively: bool,
    /// The verb suggests handing out what has been made, as "dispense" does.
    pub shares_out: bool,
    /// It is shared out equally.
    pub divides: bool,
    /// Into the same vessels as in the clause before.
    pub as_before: bool,
    /// Into a vessel of their own, unless the one in use is empty.
    pub apart: bool,
    /// No receiver is named, and there is only one vessel that it could be.
    pub into_the_only: bool,
    /// Where it stops, if that is not at an amount.
    pub end: Option<Measure>,
    pub way: Way,
    /// The pipette, burette or wash bottle that is named.
    pub tool: Option<Id>,
    pub funnel: Option<Id>,
}

impl Draft {
    /// Returns the receivers.
    pub fn transfer(
        &mut self,
        what: Vec<Phrase>,
        goals: &[Phrase],
        manner: Manner,
    ) -> Outcome<Vec<Id>> {
        let span = self.span;
        let topic = matches!(what[..], [Phrase::Thing(_)]);
        let mut matters = spread(what.into_iter().map(Phrase::into_matter).collect());
        matters.iter_mut().try_for_each(|matter| self.equate(matter))?;
        if manner.end.is_none() {
            matters.iter_mut().for_each(|matter| self.size_solvent(matter, false));
        }
        let mut goals = goals.to_vec();
        for goal in &mut goals {
            if let Phrase::Matter(matter) = goal {
                self.size_solvent(matter, true);
            }
        }
        // In a list with an amount for each vessel, some may get none.
        let is_nil = |own: &Matter| own.exact().is_some_and(|dose| dose.value == 0.0);
        let is_series = matters.len() > 1
            && matters
                .iter()
                .all(|own| own.exact().is_some() && name_of(own) == name_of(&matters[0]));
        let skipped: Vec<bool> = matters.iter().map(|own| is_series && is_nil(own)).collect();
        for (matter, _) in matters.iter_mut().zip(&skipped).filter(|own| *own.1) {
            matter.dose = Some(Dose::Exact(Quantity::ml(1.0, matter.span)));
        }
        let goals = &counted(goals, matters.len(), is_series);
        let likely = self.likely_receivers(goals, manner);
        let vessels = self.entities.iter().filter(|own| own.is_vessel()).count();
        let mut manner = Manner {
            into_the_only: vessels == 1 && !manner.as_before && is_unnamed(goals),
            ..manner
        };
        let mut draws: Vec<Draw> = Vec::new();
        for matter in &matters {
            if let Some((draw, own)) = self.let_out(matter, manner)? {
                draws.push(draw);
                manner = own;
                continue;
            }
            let mut avoid = if is_vaguer(matter, goals) { likely.clone() } else { Vec::new() };
            if matter.within.as_ref().is_some_and(|thing| thing.determiner != Determiner::Pronoun) {
                avoid.extend(
                    draws
                        .iter()
                        .filter(|own| own.amount == Amount::All && !own.is_open)
                        .filter_map(vessel),
                );
            }
            if self.is_staged_in(matter, &likely) {
                return Ok(likely);
            }
            match self.draws(matter, &avoid, manner) {
                Ok(own) => draws.extend(own),
                // That it is empty may only follow from an earlier fault, and must hide no other.
                Err(fault)
                    if fault.code == Code::EmptyVessel
                        && !self.faults.is_empty()
                        && !goals.is_empty() =>
                {
                    return Err(self.receivers(goals, &[], manner).err().unwrap_or(fault));
                }
                Err(fault) => return Err(fault),
            }
        }
        self.merge_named_parts(&mut draws)?;
        let sources: Vec<Id> = draws.iter().filter_map(vessel).collect();
        let receivers = self.receivers(goals, &sources, manner)?;
        manner.respectively = (manner.respectively && (is_series || receivers.len() > 1))
            || (is_series && receivers.len() > 1);
        if manner.respectively && draws.len() != receivers.len() {
            let message =
                format!("there are {} amounts for {} vessels", draws.len(), receivers.len());
            return Err(span.fault(Code::UnclearReference, message, "give one amount for each"));
        }
        for (index, draw) in
            draws.iter().enumerate().filter(|own| skipped.get(own.0) != Some(&true))
        {
            let own = if manner.respectively { &receivers[index..=index] } else { &receivers[..] };
            self.deliver(draw, own, manner)?;
        }
        self.span = span;
        let unnamed = matters.last().is_some_and(|own| {
            own.name.is_none()
                && own.within.as_ref().is_none_or(|thing| thing.determiner == Determiner::Pronoun)
        });
        self.focus.source = draws.last().map(|draw| (draw.from, unnamed));
        self.focus.topic = sources.first().copied().filter(|_| topic && !unnamed);
        self.focus.receivers = receivers.clone();
        self.group(&sources);
        self.group(&receivers);
        Ok(receivers)
    }

    pub fn transfer_into(&mut self, matter: Matter, vessel: Id, manner: Manner) -> Outcome {
        self.focus.receivers = vec![vessel];
        self.transfer(vec![Phrase::Matter(matter)], &[], Manner { as_before: true, ..manner })
            .map(drop)
    }

    /// Pours it all across, and all back.
    pub fn back_and_forth(
        &mut self,
        what: Vec<Phrase>,
        goals: &[Phrase],
        manner: Manner,
    ) -> Outcome {
        let it = || {
            vec![Phrase::Matter(Matter { span: self.span, definite: true, ..Matter::default() })]
        };
        let (there, back) = (if what.is_empty() { it() } else { what }, it());
        self.transfer(there, goals, manner)?;
        self.focus.held = None;
        self.transfer(back, &[], Manner { back: true, ..manner }).map(drop)
    }

    /// Weighs or measures out doses for which no vessel is named.
    pub fn set_aside(&mut self, what: Vec<Phrase>, manner: Manner) -> Outcome {
        let is_drawn_off =
            what.iter().any(|own| matches!(own, Phrase::Matter(Matter { within: Some(_), .. })));
        let waiting = self
            .focus
            .working
            .filter(|id| self.entities[*id].is_empty() && !self.entities[*id].changed);
        let known = self.entities.len();
        let on_balance = self.on_a_balance().filter(|_| manner.weighs && !self.names.starts_afresh);
        let id = on_balance.or(waiting).unwrap_or_else(|| {
            let id = self.supply_beaker();
            self.entities[id].is_staging = !manner.weighs;
            let in_use = self.focus.working.filter(|own| self.entities[*own].received);
            if let Some(other) = in_use.filter(|own| {
                !is_drawn_off && !self.names.starts_afresh && !self.entities[*own].is_staging
            }) {
                self.doubts.push(super::Doubt { span: self.span, other, step: self.steps.len() });
            }
            if manner.weighs && self.focus.working.is_some() {
                self.entities[id].description.epithet = Some("weighing".into());
            }
            id
        });
        self.focus.receivers = vec![id];
        self.transfer(what, &[], Manner { as_before: true, ..manner })?;
        self.focus.staged = Some(id);
        if id >= known {
            self.pending.set_aside.push((id, self.steps.len(), self.span));
        }
        Ok(())
    }

    /// Brings several things together. One that is in a vessel already stays there.
    pub fn combine(
        &mut self,
        mut what: Vec<Phrase>,
        goals: &[Phrase],
        manner: Manner,
    ) -> Outcome<Vec<Id>> {
        for phrase in what.iter_mut().skip(1).filter(|_| goals.is_empty()) {
            if let Phrase::Matter(matter) = phrase {
                self.size_new_solvent(matter);
            }
        }
        let stays = |phrase: &Phrase| self.already_in(&phrase.clone().into_matter());
        let Some(last) = what.iter().rposition(stays).filter(|_| goals.is_empty()) else {
            return self.transfer(what, goals, manner);
        };
        let host = what.remove(last);
        let is_pronoun = |phrase: &Phrase| matches!(phrase, Phrase::Thing(thing) if thing.determiner == Determiner::Pronoun);
        let others: Vec<Id> = self
            .likeliest(Want { contents: true, ..Want::default() })
            .filter(|_| what.iter().any(is_pronoun))
            .into_iter()
            .collect();
        let hosts = self.holders(&host.into_matter(), &others)?;
        // What is in the host already need not be moved.
        what.retain(|phrase| match phrase {
            Phrase::Matter(matter @ Matter { name: Some(name), within: None, .. })
                if self.already_in(matter) =>
            {
                !hosts.iter().all(|id| self.holds_named(*id, &name.text, true))
            }
            _ => true,
        });
        if what.is_empty() {
            return Ok(hosts);
        }
        self.focus.receivers = hosts;
        self.transfer(what, &[], Manner { as_before: true, ..manner })
    }

    /// The vessels that `place` names, if all of `what` is in them already or has always been.
    pub fn found_in(&mut self, what: &[Phrase], place: &Thing) -> Outcome<Option<Vec<Id>>> {
        let known = self.known(place, Want { contents: true, ..Want::default() });
        let is_there = |phrase: &Phrase| match phrase {
            Phrase::Matter(Matter { within: Some(_), .. })
            | Phrase::Thing(Thing { noun: Some(_), .. }) => false,
            Phrase::Matter(matter @ Matter { name: Some(name), .. }) => {
                known.is_some_and(|id| self.holds_named(id, &name.text, true))
                    || (!self.already_in(matter) && !self.is_listed(phrase) && what.len() == 1)
            }
            _ if self.is_listed(phrase) => false,
            _ => {
                place.plural
                    || known.is_some_and(|id| !self.entities[id].is_empty())
                    || self.entities.iter().all(|own| own.is_empty())
            }
        };
        if !what.iter().all(is_there) {
            return Ok(None);
        }
        let name = if let Phrase::Matter(matter) = &what[0] { matter.name.clone() } else { None };
        self.holders(&Matter { name, ..Matter::inside(place.clone()) }, &[]).map(Some)
    }

    /// Whether the last step weighed it straight into the vessel that it is now to be added to.
    fn is_staged_in(&self, matter: &Matter, receivers: &[Id]) -> bool {
        let Some(id) = self.focus.staged.filter(|id| receivers == [*id]) else { return false };
        let by_pronoun =
            matter.within.as_ref().is_some_and(|thing| thing.determiner == Determiner::Pronoun);
        let by_name = matter.definite
            && matter.name.as_ref().is_some_and(|name| self.holds_named(id, &name.text, true));
        matter.dose.is_none() && (by_pronoun || by_name)
    }

    /// "The salt and the sugar" may be one vessel's contents; "the salt" alone cannot leave it.
    fn merge_named_parts(&self, draws: &mut Vec<Draw>) -> Outcome {
        for draw in draws.iter() {
            let (Some(name), Some(id)) = (&draw.only, vessel(draw)) else { continue };
            let named = draws.iter().filter(|own| own.from == draw.from).count();
            // What has been dissolved gives its name to the solution.
            let is_water = |own: &&usize| {
                super::substances::known_as(&self.substances[**own].reagent.name) == Some("water")
            };
            let solvents = self.entities[id].holds.iter().filter(is_water).count();
            let is_solute =
                draw.amount == Amount::All && super::substances::known_as(name) != Some("water");
            if named + if is_solute { solvents } else { 0 } < self.entities[id].holds.len() {
                let message =
                    format!("the {name} is mixed with something else in the {}", self.name(id));
                return Err(draw.span.fault(
                    Code::UnclearReference,
                    message,
                    "write `the mixture`, or give an amount to add more",
                ));
            }
        }
        draws.dedup_by(|next, first| {
            next.from == first.from && first.amount == Amount::All && next.amount == Amount::All
        });
        Ok(())
    }

    pub(super) fn deliver(&mut self, draw: &Draw, receivers: &[Id], manner: Manner) -> Outcome {
        let count = receivers.len() as f64;
        let each = match draw.amount {
            amount if draw.is_open => amount,
            Amount::All if count > 1.0 => {
                self.assume("It is shared out equally.".into());
                Amount::Share(1.0 / count)
            }
            Amount::Grams(grams) if manner.divides => Amount::Grams(grams / count),
            Amount::Ml(ml) if manner.divides => Amount::Ml(ml / count),
            Amount::Share(share) if manner.divides => Amount::Share(share / count),
            amount => amount,
        };
        if let (true, Some(id)) = (draw.of_the_rest || draw.amount == Amount::All, vessel(draw)) {
            self.entities[id].share_left = 1.0;
        }
        for &to in receivers {
            self.span = if draw.span.line == 0 { self.span } else { draw.span };
            let held = match draw.from {
                Source::Stock(substance) => vec![substance],
                Source::Vessel(id) => {
                    self.require_contents(id)?;
                    self.entities[id].holds.clone()
                }
            };
            let amount = match draw.is_open {
                true => self.one_filling(draw.from, to, manner),
                false => self.of_what_is_left(each, draw)?,
            };
            let ml = match amount {
                Amount::Ml(ml) => Some(ml),
                Amount::All => vessel(draw).and_then(|id| self.entities[id].about_ml),
                _ => None,
            };
            let is_bulk =
                manner.way == Way::Drops && manner.tool.is_none() && ml > Some(MOST_DRIPPED_ML);
            let way = match () {
                () if draw.in_drops => Way::Drops,
                () if is_bulk => {
                    self.assume("That is too much for a dropper, so it is poured slowly.".into());
                    Way::Any
                }
                () => manner.way,
            };
            self.deliver_one((draw.from, &held), to, amount, Manner { way, ..manner })?;
        }
        Ok(())
    }

    /// In "half into this and half into that", the second half is all that is left.
    fn of_what_is_left(&mut self, amount: Amount, draw: &Draw) -> Outcome<Amount> {
        let (Amount::Share(share), Some(id)) = (amount, vessel(draw)) else { return Ok(amount) };
        let left = self.entities[id].share_left;
        self.entities[id].share_left -= share;
        match share / left {
            1.001.. => Err(draw.span.fault(
                Code::NotEnough,
                "these shares add up to more than the whole",
                "write `the rest`",
            )),
            0.999.. => Ok(Amount::All),
            share => Ok(Amount::Share(share)),
        }
    }
}

/// Whether they are left out, or are only "it" or "the mixture".
pub(super) fn is_unnamed(goals: &[Phrase]) -> bool {
    goals.iter().all(|goal| match goal {
        Phrase::Thing(thing) => thing.determiner == Determiner::Pronoun,
        Phrase::Matter(matter) => matter.name.is_none() && matter.within.is_none(),
    })
}

fn name_of(matter: &Matter) -> Option<&str> {
    matter.name.as_ref().map(|name| name.text.as_str())
}

/// "Separate tubes" are as many as there are doses of the one substance.
fn counted(mut goals: Vec<Phrase>, doses: usize, is_series: bool) -> Vec<Phrase> {
    if let [Phrase::Thing(thing @ Thing { plural: true, count: None, noun: Some(_), .. })] =
        &mut goals[..]
        && is_series
        && thing.variants.is_empty()
    {
        thing.count = Some(doses);
    }
    goals
}

fn vessel(draw: &Draw) -> Option<Id> {
    draw.from.vessel()
}

/// Whether the goals say more exactly which vessel they mean than the source does.
fn is_vaguer(source: &Matter, goals: &[Phrase]) -> bool {
    let plain = |thing: &Thing| {
        thing.description == Description::default() && thing.holding.is_empty() && !thing.empty
    };
    source.within.as_deref().is_none_or(|own| {
        own.determiner == Determiner::Pronoun
            || (plain(own)
                && goals.iter().all(|goal| !matches!(goal, Phrase::Thing(thing) if plain(thing)))
                && !goals.is_empty())
    })
}

/// Gives each item of a list what it shares with its neighbours: the dose in "5 g each of salt and
/// sugar", the name in "5 g and 10 g of salt".
pub(crate) fn spread(mut matters: Vec<Matter>) -> Vec<Matter> {
    for at in 1..matters.len() {
        if matters[at - 1].each && matters[at].dose.is_none() {
            (matters[at].dose, matters[at].each) = (matters[at - 1].dose.clone(), true);
        }
    }
    for at in (1..matters.len()).rev() {
        let (next, own) = (matters[at].clone(), &mut matters[at - 1]);
        // The mass of "0.5 g in 20 mL of methanol" is not one of methanol.
        let kind = |matter: &Matter| matter.exact().map(|dose| dose.dimension);
        let is_alike =
            kind(own).is_some() && kind(&next).is_none_or(|next| Some(next) == kind(own));
        if own.name.is_none() && own.within.is_none() && is_alike {
            (own.name, own.within) = (next.name, next.within);
        }
    }
    matters
}
