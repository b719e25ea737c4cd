//! One dose into one vessel, with whatever has to be set up for it.

use super::{Act, Draft, Id, Initial, Manner, Measure, Source, Transfer, Way};
use crate::Amount;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{BURETTE, Class, SPATULA, WASH_BOTTLE};
use crate::validate::LEAST_POURED_G;

/// The size of a volumetric flask, if the text gives none.
const USUAL_MARK_ML: f64 = 100.0;

impl Draft {
    /// `held` are the substances in the source.
    pub(super) fn deliver_one(
        &mut self,
        (mut from, held): (Source, &[usize]),
        to: Id,
        amount: Amount,
        manner: Manner,
    ) -> Outcome {
        if [BURETTE, WASH_BOTTLE].contains(&self.entities[to].noun) {
            return self.start_dispenser_with(to, from, Some(amount));
        }
        let is_powder = held.iter().all(|own| self.substances[*own].is_powder());
        let is_drawn = matches!(manner.way, Way::Drawn | Way::Drops | Way::Tap);
        if (manner.scoops && !is_powder) || (is_drawn && is_powder) {
            let (message, hint) = match is_powder {
                true => (
                    "only a liquid can be drawn up or dripped",
                    "weigh a powder, or name its solution",
                ),
                false => ("a spatula carries only powder", "pour a liquid"),
            };
            return Err(self.span.fault(Code::WrongTool, message, hint));
        }
        let (mut way, mut tool) = (manner.way, manner.tool);
        // No tube stands under a burette.
        if way == Way::Tap
            && tool.is_none()
            && !(self.entities[to].stands() && matches!(from, Source::Stock(_)))
        {
            way = Way::Drops;
        }
        let dispenser = tool.take_if(|id| self.entities[*id].is_vessel());
        if let Some(dispenser) =
            dispenser.or_else(|| (way == Way::Tap).then(|| self.burette_for(from)))
        {
            self.start_dispenser_with(dispenser, from, None)?;
            from = Source::Vessel(dispenser);
        }
        match from.vessel().map(|id| (id, self.entities[id].noun)) {
            Some((burette, noun)) if noun == BURETTE => {
                (way, tool) = (Way::Tap, None);
                self.load(to, burette)?;
            }
            Some((_, noun)) if noun == WASH_BOTTLE => (way, tool) = (Way::Poured, None),
            _ => {}
        }
        let is_small = matches!(amount, Amount::Grams(grams) if grams < LEAST_POURED_G);
        if is_powder && (manner.scoops || is_small) {
            tool = Some(self.the_only(SPATULA));
        }
        if manner.weighs && self.entities[to].stands() {
            let balance = self.onto_balance(to, true)?;
            self.tare(balance)?;
        }
        if let Some(funnel) = manner.funnel {
            self.load(funnel, to)?;
        }
        let measure = match manner.end {
            Some(Measure::Mark) => Measure::UpTo(self.mark_of(to)?),
            end => end.unwrap_or(Measure::Amount(amount)),
        };
        // A volumetric flask has only the one mark.
        if let (Measure::UpTo(ml), Class::Vessel("volumetric flask")) =
            (measure, self.entities[to].noun.class)
        {
            self.entities[to].mark_ml = Some(ml);
        }
        let substance = held.first().copied().filter(|_| held.len() == 1);
        self.perform(Act::Transfer(Transfer { from, to, measure, substance, way, tool, ml: 0.0 }))
    }

    /// One that holds it, or is still empty.
    fn burette_for(&mut self, from: Source) -> Id {
        let suits = |own: &super::Entity| {
            own.noun == BURETTE && own.holds.iter().all(|held| from == Source::Stock(*held))
        };
        self.latest(suits).unwrap_or_else(|| self.supply(BURETTE))
    }

    /// The robot fills no burette or wash bottle, so it holds this from the start.
    fn start_dispenser_with(&mut self, id: Id, from: Source, amount: Option<Amount>) -> Outcome {
        let entity = &self.entities[id];
        let substance = match from {
            Source::Vessel(own) if own == id => return Ok(()),
            Source::Stock(own) if amount.is_none() && entity.holds == [own] => return Ok(()),
            Source::Stock(own) if entity.is_empty() && !entity.used => own,
            _ => {
                let message = format!("the {} cannot be filled on the bench", self.name(id));
                let hint = "say what it starts with, like `The burette holds 0.1 M NaOH`";
                return Err(self.span.fault(Code::BeyondBench, message, hint));
            }
        };
        let grams = amount.map(|amount| match amount {
            Amount::Ml(ml) => ml * self.substances[substance].reagent.grams_per_ml,
            Amount::Grams(grams) => grams,
            _ => 0.0,
        });
        if amount.is_some() {
            self.assume(format!("The {} is filled before the start.", self.name(id)));
        }
        let entity = &mut self.entities[id];
        entity.initial.push(Initial { substance, grams });
        (entity.holds, entity.about_ml) = (vec![substance], grams);
        Ok(())
    }

    fn mark_of(&mut self, id: Id) -> Outcome<f64> {
        let entity = &self.entities[id];
        let is_flask = entity.noun.class == Class::Vessel("volumetric flask");
        let (size, batch) = (entity.description.capacity_ml, self.recipe.batch());
        let fits = |ml: &f64| size.is_none_or(|size| !is_flask && *ml <= size);
        // Nobody fills a beaker to its size.
        let is_rough = matches!(entity.noun.class, Class::Vessel("beaker" | "conical flask"));
        if let Some(ml) = batch.filter(fits).or(size.filter(|_| !is_rough || self.is_qualitative)) {
            return Ok(ml);
        }
        if is_flask {
            if !self.is_qualitative {
                let size = format!("so it is made up to {USUAL_MARK_ML} mL");
                self.assume(format!("Warning: the volumetric flask has no size, {size}."));
            }
            return Ok(USUAL_MARK_ML);
        }
        let message = format!("cannot tell which mark of the {} is meant", self.name(id));
        Err(self.span.fault(Code::MissingAmount, message, "give the volume, like `to 100 mL`"))
    }
}
