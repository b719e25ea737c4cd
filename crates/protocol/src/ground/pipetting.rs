//! Liquid that is in a pipette, between its being drawn up and its being let out.

use super::sources::Draw;
use super::{Draft, Id, Manner, Source, Way};
use crate::Amount;
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::lexicon::{CUVETTE, Class, GLASS_PIPETTE, PIPETTE};
use crate::grammar::{Determiner, Dose, Matter};
use crate::wording::number;

#[derive(Clone)]
pub(super) struct Drawn {
    draw: Draw,
    manner: Manner,
    span: Span,
    /// How many millilitres of a stated amount have been let out.
    spent_ml: Option<f64>,
}

impl Draft {
    /// Remembers it, for the step that lets it out.
    pub fn draw_up(&mut self, matter: &Matter, manner: Manner) -> Outcome {
        self.close_pipette();
        let way = if manner.way == Way::Drops { Way::Drops } else { Way::Drawn };
        let manner = Manner { way, pours: true, ..manner };
        let [draw] = &self.draws(matter, &[], manner)?[..] else {
            let message = "a pipette draws from one vessel at a time";
            return Err(matter.span.fault(Code::UnclearReference, message, "name one vessel"));
        };
        self.focus.drawn =
            Some(Drawn { draw: draw.clone(), manner, span: self.span, spent_ml: None });
        Ok(())
    }

    /// It is the pipette in use, and moves this much where no amount is given.
    pub fn set_pipette(&mut self, id: Id, ml: f64) {
        self.take_in_hand(id);
        self.focus.pipette_ml = Some(ml);
    }

    /// Pipettes some of what the vessel holds into a new cuvette.
    pub fn sample(&mut self, vessel: Id, ml: f64) -> Outcome<Id> {
        self.require_contents(vessel)?;
        let (cuvette, held) = (self.supply(CUVETTE), self.entities[vessel].holds.clone());
        let manner = Manner { way: Way::Drawn, ..Manner::default() };
        self.deliver_one((Source::Vessel(vessel), &held), cuvette, Amount::Ml(ml), manner)?;
        Ok(cuvette)
    }

    pub fn has_drawn(&self) -> bool {
        self.focus.drawn.as_ref().is_some_and(|drawn| drawn.spent_ml.is_none())
    }

    /// What is let out of the pipette, if the phrase is about that.
    pub(super) fn let_out(
        &mut self,
        matter: &Matter,
        manner: Manner,
    ) -> Outcome<Option<(Draw, Manner)>> {
        let Some(drawn) = self.focus.drawn.clone() else { return Ok(None) };
        let is_in_it = matter.within.as_deref().is_none_or(|thing| {
            thing.determiner == Determiner::Pronoun || matches!(thing.class(), Some(Class::Tool(_)))
        });
        let is_called = matter.name.as_ref().is_none_or(|name| match drawn.draw.from {
            Source::Stock(substance) => self.is_called(substance, &name.text, true),
            Source::Vessel(id) => self.holds_named(id, &name.text, true),
        });
        let goes_on = manner.as_before
            || matter.remaining
            || (matter.name.is_none() && matter.within.is_none() && matter.dose.is_some());
        if !(is_in_it && is_called && (drawn.spent_ml.is_none() || goes_on)) {
            self.close_pipette();
            return Ok(None);
        }
        let mut draw = Draw { span: matter.span, ..drawn.draw.clone() };
        let spent = drawn.spent_ml.unwrap_or(0.0);
        match (&matter.dose, draw.amount) {
            (Some(Dose::Exact(dose)), _) => {
                (draw.amount, draw.is_open) = (self.amount(dose, None)?, false);
                draw.in_drops = dose.is_counted;
            }
            (Some(Dose::Drops), _) => self.few_drops(&mut draw),
            (Some(Dose::Share(share)), Amount::Ml(ml)) => draw.amount = Amount::Ml(ml * share),
            (Some(Dose::All), Amount::Ml(ml)) => draw.amount = Amount::Ml(ml - spent),
            (None | Some(Dose::All), _) => {}
            _ => return Err(super::substances::no_amount(matter)),
        }
        let ml = if let Amount::Ml(ml) = draw.amount { ml } else { 0.0 };
        if let Amount::Ml(all) = drawn.draw.amount
            && spent + ml > all + 1e-9
        {
            self.focus.drawn = None;
            let message = format!("only {} has been drawn up", drawn.draw.amount);
            return Err(matter.span.fault(Code::NotEnough, message, "draw up more"));
        }
        let way = if manner.way == Way::Drops { Way::Drops } else { drawn.manner.way };
        let manner = Manner { way, tool: manner.tool.or(drawn.manner.tool), ..manner };
        self.focus.drawn = Some(Drawn { spent_ml: Some(spent + ml), ..drawn });
        Ok(Some((draw, manner)))
    }

    pub(super) fn few_drops(&mut self, draw: &mut Draw) {
        const FEW: f64 = 3.0;
        self.assume(format!("A few drops are taken as {FEW}."));
        (draw.amount, draw.in_drops, draw.is_open) =
            (Amount::Ml(FEW * labwright_world::DROP_ML), true, false);
    }

    /// Reports liquid that was drawn up and went nowhere.
    pub(super) fn close_pipette(&mut self) {
        if let Some(Drawn { span, spent_ml: None, .. }) = self.focus.drawn.take() {
            let hint = "go on with a step like `Release it into the flask`";
            self.faults.push(span.fault(
                Code::UnclearReference,
                "this is never let out again",
                hint,
            ));
        }
    }

    /// How much a pipette moves when the text does not say.
    pub(super) fn one_filling(&mut self, from: Source, to: Id, manner: Manner) -> Amount {
        if let Some(ml) = self.focus.pipette_ml {
            return Amount::Ml(ml);
        }
        let is_glass = manner.tool.map_or(manner.way != Way::Drops, |tool| {
            [PIPETTE, GLASS_PIPETTE].contains(&self.entities[tool].noun)
        });
        let room = |id: Id| {
            let entity = &self.entities[id];
            let is_small = matches!(entity.noun.class, Class::Vessel("microtube" | "well"));
            if is_small {
                0.2
            } else if entity.is_tube() {
                2.0
            } else {
                f64::MAX
            }
        };
        let held = from.vessel().and_then(|id| self.entities[id].about_ml);
        let limits =
            [room(to), from.vessel().map_or(f64::MAX, room), held.map_or(f64::MAX, |ml| ml / 2.0)];
        let ml = limits.into_iter().fold(if is_glass { 5.0 } else { 1.0 }, f64::min);
        self.assume(format!("No amount is given, so one filling of {} mL is moved.", number(ml)));
        Amount::Ml(ml)
    }
}
