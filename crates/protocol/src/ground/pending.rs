//! Doses that only a later step makes sense of: a solvent that is made up to a volume afterwards,
//! and what is weighed out before the text says where it goes.

use super::substances::{known_as, no_amount};
use super::{Act, Draft, Id, Manner, Measure, Source};
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::grammar::{Dose, Matter, Quantity};
use crate::{Amount, wording};

/// A step that brings something up to a volume.
pub(crate) struct TopUp {
    pub span: Span,
    pub ml: f64,
    /// Its sentence, in lower case.
    pub words: String,
}

#[derive(Default)]
pub(crate) struct Pending {
    /// All that the protocol has, in its order.
    pub top_ups: Vec<TopUp>,
    /// Each volume that a step doses, with its words.
    pub volumes: Vec<(Span, f64)>,
    /// Some step speaks of rinsings.
    pub keeps_rinsings: bool,
    /// What a step is said to come before the adding of.
    pub announced: Vec<Matter>,
    /// With the index of the step, and what is wrong if no top-up follows after all.
    solvents: Vec<(usize, Span, Fault)>,
    /// Vessels that were supplied for a dose, with the count of steps once it was in them.
    pub(super) set_aside: Vec<(Id, usize, Span)>,
}

impl Draft {
    /// Gives "a little water" an amount, where that makes no difference to the result.
    pub(super) fn size_solvent(&mut self, matter: &mut Matter, is_goal: bool) {
        let held = self.focus.working.and_then(|id| self.entities[id].about_ml).unwrap_or(0.0);
        self.size_solvent_beside(held, matter, is_goal);
    }

    /// After a solution is finished, the "water" that more is dissolved in is not that solution's.
    pub(super) fn size_new_solvent(&mut self, matter: &mut Matter) {
        let last = self.last_measure();
        let is_finished =
            self.names.starts_afresh || matches!(last, Some(Measure::UpTo(_) | Measure::Mark));
        if is_finished && !matter.definite {
            self.size_solvent_beside(0.0, matter, false);
        }
    }

    /// That of the latest transfer.
    pub fn last_measure(&self) -> Option<Measure> {
        self.steps.iter().rev().find_map(|step| match &step.act {
            Act::Transfer(own) => Some(own.measure),
            _ => None,
        })
    }

    /// `held` is the millilitres that are in the vessel already.
    fn size_solvent_beside(&mut self, held: f64, matter: &mut Matter, is_goal: bool) {
        let is_open = matches!(matter.dose, None | Some(Dose::Vague | Dose::Part));
        let Some(name) =
            matter.name.as_ref().filter(|_| is_open && (is_goal || matter.within.is_none()))
        else {
            return;
        };
        let Some(top_up) = self.pending.top_ups.iter().find(|own| own.span > matter.span) else {
            return;
        };
        let is_same = known_as(&name.text) == Some("water")
            || name.text.ends_with("-free water")
            || top_up.words.contains(&format!("with {}", name.text.to_lowercase()));
        let is_at_hand = (matter.definite || matter.within.is_some())
            && self.holder_named(&name.text, true, &[]).is_some();
        if !is_same || is_at_hand || self.is_listed(&crate::grammar::Phrase::Matter(matter.clone()))
        {
            return;
        }
        let is_first = self.pending.solvents.iter().all(|own| own.1 != top_up.span);
        let to_come =
            self.pending.volumes.iter().filter(|own| self.span < own.0 && own.0 < top_up.span);
        let room = top_up.ml - held - to_come.map(|own| own.1).sum::<f64>();
        let share = if is_first && held < 0.4 * top_up.ml { 0.5 } else { 0.1 };
        let ml: f64 = format!("{:.1e}", share * room.max(0.1 * top_up.ml)).parse().unwrap_or(room);
        self.pending.solvents.push((self.steps.len(), top_up.span, no_amount(matter)));
        self.assume(format!(
            "No amount of {} is given, so {} mL is used before it is made up to volume.",
            name.text,
            wording::number(ml)
        ));
        (matter.dose, matter.definite) = (Some(Dose::Exact(Quantity::ml(ml, matter.span))), false);
    }

    /// Whether it names a substance that no step has used, and that has no listed amount.
    pub fn is_unmet(&self, matter: &Matter) -> bool {
        let is_known = |name: &str| self.has_met(name) || self.mixture_called(name, &[]).is_some();
        matter.name.as_ref().is_some_and(|name| !is_known(&name.text))
            && !self.is_listed(&crate::grammar::Phrase::Matter(matter.clone()))
    }

    /// Those that no step has touched since.
    fn waiting(&self) -> Vec<(Id, usize, Span)> {
        let is_idle = |(id, steps, _): &&(Id, usize, Span)| {
            let is_work = |act: &Act| act.involves(*id) && !matches!(act, Act::Move(..));
            let later = self.steps.get(*steps..).unwrap_or_default();
            !self.entities[*id].is_empty() && !later.iter().any(|step| is_work(&step.act))
        };
        self.pending.set_aside.iter().filter(is_idle).copied().collect()
    }

    /// Several doses have been weighed out, and a step is about them all.
    pub fn pool_waiting(&mut self) -> Outcome {
        let waiting = self.waiting();
        let Some(((last, ..), others)) = waiting.split_last().filter(|own| !own.1.is_empty())
        else {
            return Ok(());
        };
        self.assume("What has been measured out is put together.".into());
        for (id, ..) in others {
            let held = self.entities[*id].holds.clone();
            self.deliver_one((Source::Vessel(*id), &held), *last, Amount::All, Manner::default())?;
        }
        self.focus.staged = Some(*last);
        Ok(())
    }

    /// Pours them all into the one that holds most.
    pub fn pool(&mut self, ids: &[Id]) -> Outcome<Vec<Id>> {
        let volumes: Vec<_> = ids.iter().map(|id| self.forecast(*id).volume_ml()).collect();
        let fullest = (0..ids.len()).max_by(|one, other| volumes[*one].total_cmp(&volumes[*other]));
        let Some(host) = fullest.map(|at| ids[at]) else { return Ok(Vec::new()) };
        for id in ids.iter().filter(|id| **id != host) {
            let held = self.entities[*id].holds.clone();
            self.deliver_one((Source::Vessel(*id), &held), host, Amount::All, Manner::default())?;
        }
        (self.focus.receivers, self.focus.group) = (vec![host], Vec::new());
        Ok(vec![host])
    }

    pub(super) fn close_pending(&mut self) {
        for (id, steps, span) in self.waiting() {
            let is_aside = |own: &Id| self.pending.set_aside.iter().any(|aside| aside.0 == *own);
            let works_elsewhere = |act: &Act| match act {
                Act::Transfer(own) => {
                    !is_aside(&own.to) || own.from.vessel().is_some_and(|from| is_aside(&from))
                }
                Act::Agitate { .. } => true,
                _ => false,
            };
            if self.faults.is_empty()
                && self.steps[steps..].iter().any(|own| works_elsewhere(&own.act))
            {
                let message =
                    format!("this is measured out into the {}, and never used", self.name(id));
                self.faults.push(span.fault(
                    Code::UnclearReference,
                    message,
                    "say which vessel it goes into",
                ));
            }
        }
        for matter in std::mem::take(&mut self.pending.announced) {
            if let Some(name) = matter.name.as_ref().filter(|_| self.is_unmet(&matter)) {
                let message = format!("Warning: no step adds the {}.", name.text);
                self.assume_at(matter.span.line, message);
            }
        }
        for (first, _, fault) in std::mem::take(&mut self.pending.solvents) {
            if !self.is_topped_up(first, fault.span) {
                self.faults.push(fault);
            }
        }
    }

    /// Whether all of the dose that the words at `span` ask for is in a vessel when that is filled.
    fn is_topped_up(&self, first: usize, span: Span) -> bool {
        let mut holder = None;
        for step in self.steps.iter().skip(first) {
            let Act::Transfer(transfer) = &step.act else { continue };
            match transfer.measure {
                _ if holder.is_none() => holder = Some(transfer.to).filter(|_| step.span == span),
                Measure::UpTo(_) if holder == Some(transfer.to) => return true,
                Measure::Amount(Amount::All) if holder == transfer.from.vessel() => {
                    holder = Some(transfer.to)
                }
                _ if holder == transfer.from.vessel() => return false,
                _ => {}
            }
        }
        false
    }
}
