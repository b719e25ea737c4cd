//! Where the substance that a phrase names is to be found.

use labwright_world::reagent::Dosed;

use super::substances::{no_amount, says_solution};
use super::{Act, Draft, Id, Manner, Measure, Source, Transfer, Way};
use crate::Amount;
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::lexicon::{BOTTLE, BURETTE, COLOURS, JAR, WASH_BOTTLE, has};
use crate::grammar::{Dimension, Dose, Matter, Name, Quantity, Thing};

/// With more than this in a vessel, "pipette it" cannot mean all of it.
const MOST_PIPETTED_ML: f64 = 30.0;

/// No recipe makes these.
const NEVER_MIXED: &str =
    "culture|cells|bacteria|dna|rna|plasmid|primer|enzyme|antibody|serum|blood";

const LOOKS: &str = "clear|cloudy|colourless|colorless|pale|dark|deep|milky|resulting";

/// Something to be moved, and where from.
#[derive(Clone)]
pub(super) struct Draw {
    pub from: Source,
    pub amount: Amount,
    pub span: Span,
    /// The text names only this one of the several substances in the source.
    pub only: Option<String>,
    /// A share is of what is left, and not of what the sentence began with.
    pub of_the_rest: bool,
    /// It is counted in drops.
    pub in_drops: bool,
    /// A pipette takes some, and the text does not say how much.
    pub is_open: bool,
}

impl Draft {
    /// `avoid` are the vessels that it is going into.
    pub(super) fn draws(
        &mut self,
        matter: &Matter,
        avoid: &[Id],
        manner: Manner,
    ) -> Outcome<Vec<Draw>> {
        let unplaced = matter.within.is_none() && !matter.definite;
        let is_drawn = matches!(manner.way, Way::Drawn | Way::Drops);
        if let Some(Dose::Drops) = matter.dose {
            let dose = Some(Dose::Exact(Quantity::ml(1.0, matter.span)));
            let mut draws = self.draws(&Matter { dose, ..matter.clone() }, avoid, manner)?;
            draws.iter_mut().for_each(|draw| self.few_drops(draw));
            return Ok(draws);
        }
        match matter.dose {
            Some(Dose::Bare(_) | Dose::Vague | Dose::Same(_)) => return Err(no_amount(matter)),
            Some(Dose::Part) if unplaced && matter.name.is_some() => return Err(no_amount(matter)),
            None if matter.countable => return Err(no_amount(matter)),
            _ => {}
        }
        // "1 mL of the sample" is of a stock, if nothing has been made that it could be.
        if let Some(text) = matter
            .generic
            .clone()
            .filter(|own| own == "sample" && matter.exact().is_some() && matter.within.is_none())
            && (self.has_met(&text)
                || (0..self.entities.len())
                    .all(|id| avoid.contains(&id) || self.entities[id].is_empty()))
        {
            let name = Some(Name { text, celsius: None });
            return self.draws(
                &Matter { name, generic: None, definite: false, ..matter.clone() },
                avoid,
                manner,
            );
        }
        // "The blue solution" is what has just been made, unless something has that name.
        let is_described = |name: &Name| {
            let (looks, head) = name.text.rsplit_once(' ').unwrap_or_default();
            let is_look = |word| has(LOOKS, word) || COLOURS.iter().any(|own| own.0 == word);
            has("solution|mixture|suspension|liquid", head)
                && looks.split(' ').all(is_look)
                && !self.has_met(&name.text)
        };
        let is_made = self.vessels_in_use().iter().any(|id| self.entities[*id].holds.len() > 1);
        if matter.definite && is_made && matter.name.as_ref().is_some_and(is_described) {
            let generic = Some("solution".into());
            return self.draws(&Matter { name: None, generic, ..matter.clone() }, avoid, manner);
        }
        let listed = self.listed_doses(matter);
        if !listed.is_empty() {
            let draws = listed.iter().map(|own| self.draws(own, avoid, manner));
            return Ok(draws.collect::<Outcome<Vec<_>>>()?.concat());
        }
        let sources = match (&matter.within, &matter.name) {
            (None, Some(name)) if matter.exact().is_some() => {
                vec![self.supply_of(matter, name, avoid, manner)?]
            }
            (None, Some(name)) => {
                vec![Source::Vessel(self.vessel_of(matter, name, avoid, manner.pours)?)]
            }
            (None, None)
                if !matter.more
                    && !matter.remaining
                    && let Some(id) = self.next_in_series(avoid) =>
            {
                self.assume(format!(
                    "It comes from the {}, as in a dilution series.",
                    self.name(id)
                ));
                vec![Source::Vessel(id)]
            }
            _ => match self.same_source(matter, avoid, manner) {
                Some(source) => vec![source],
                None => self.holders(matter, avoid)?.into_iter().map(Source::Vessel).collect(),
            },
        };
        let draws = sources.into_iter().map(|from| self.draw(matter, from, is_drawn));
        draws.collect()
    }

    fn draw(&mut self, matter: &Matter, from: Source, is_drawn: bool) -> Outcome<Draw> {
        let is_unmeasured = from.vessel().is_some_and(|id| {
            self.entities[id].about_ml.is_none_or(|ml| self.is_qualitative || ml > MOST_PIPETTED_ML)
        });
        // Where amounts are given, an unmeasured part would be a guess.
        if matches!(matter.dose, Some(Dose::Part)) && !self.is_qualitative {
            return Err(no_amount(matter));
        }
        let is_open = is_drawn
            && match matter.dose {
                None => is_unmeasured || !matter.definite,
                Some(Dose::Part) => true,
                _ => false,
            };
        let held = match from {
            Source::Stock(substance) => vec![substance],
            Source::Vessel(id) => self.entities[id].holds.clone(),
        };
        let amount = match (&matter.dose, from) {
            (Some(Dose::Exact(dose)), _) => {
                self.amount(dose, held.first().copied().filter(|_| held.len() == 1))?
            }
            (_, Source::Stock(_)) => return Err(no_amount(matter)),
            (Some(Dose::Share(share)), _) if !(*share > 0.0 && *share <= 1.0) => {
                return Err(matter.span.fault(
                    Code::BadAmount,
                    "this is not a part of what there is",
                    "give a share up to 100%",
                ));
            }
            (Some(Dose::Share(share)), _) => Amount::Share(*share),
            (Some(Dose::Part), _) if !is_open => {
                self.assume("“Some” is taken as half.".into());
                Amount::Share(0.5)
            }
            _ => Amount::All,
        };
        let name = matter.name.as_ref().map(|name| name.text.clone());
        let singled_out = |name: &String| {
            held.len() > 1
                && !says_solution(name)
                && self.made_source(matter, &[]).is_none()
                && self.mixture_called(name, &[]).is_none()
                && (matter.within.is_none() || matter.exact().is_some())
        };
        let only = name.filter(singled_out).filter(|name| {
            !self.is_qualitative && held.iter().any(|own| self.is_called(*own, name, true))
        });
        let in_drops = matter.exact().is_some_and(|dose| dose.is_counted);
        Ok(Draw {
            from,
            amount,
            span: matter.span,
            only,
            of_the_rest: matter.remaining,
            in_drops,
            is_open,
        })
    }

    /// After "mix the first, transfer some to the second and mix that", a dose is from the second.
    fn next_in_series(&self, avoid: &[Id]) -> Option<Id> {
        let &Act::Agitate { vessel, .. } = self.last_act()? else { return None };
        let before = self.focus.source?.0.vessel()?;
        let (one, next) = (&self.entities[before], &self.entities[vessel]);
        let is_alike = one.noun == next.noun && one.received && one.holds.len() > 1;
        (is_alike && self.focus.receivers == [vessel] && !avoid.contains(&vessel)).then_some(vessel)
    }

    /// "The rest", "10 g more", and a second "20 mL of it", all come from where the last came from.
    fn same_source(&self, matter: &Matter, avoid: &[Id], manner: Manner) -> Option<Source> {
        let (source, was_unnamed) = self.focus.source?;
        let by_pronoun = matter.within.as_deref().is_some_and(Thing::is_it);
        let unsaid = matter.within.is_none() && !matter.definite && matter.dose.is_some();
        let held = self.focus.held.filter(|id| !self.entities[*id].is_empty());
        let is_meant = match source {
            Source::Vessel(id) => {
                let remaining = matter.remaining && (by_pronoun || matter.within.is_none());
                let just_drawn = matches!(self.last_act(), Some(Act::Transfer(_)));
                let again = by_pronoun && was_unnamed && just_drawn && matter.dose.is_some();
                let is_free = !self.entities[id].is_empty() && !avoid.contains(&id);
                (unsaid || remaining || again) && is_free && held.is_none_or(|held| held == id)
            }
            // "Pour 20 mL into a flask" is of what has just been made.
            Source::Stock(_) => {
                let is_made = self
                    .focus
                    .receivers
                    .iter()
                    .any(|id| self.entities[*id].holds.len() > 1 && !avoid.contains(id))
                    && (manner.shares_out
                        || !matches!(
                            self.last_act(),
                            Some(Act::Transfer(Transfer { measure: Measure::Amount(_), .. }))
                        ));
                unsaid
                    && held.is_none()
                    && (matter.more || manner.as_before || !(manner.pours || is_made))
            }
        };
        is_meant.then_some(source)
    }

    /// Where a stated amount of a named substance comes from.
    fn supply_of(
        &mut self,
        matter: &Matter,
        name: &Name,
        avoid: &[Id],
        manner: Manner,
    ) -> Outcome<Source> {
        if let Some(id) = self.made_source(matter, avoid) {
            self.assume(format!("The {} comes from the {}.", name.text, self.name(id)));
            return Ok(Source::Vessel(id));
        }
        let same = self.substance_named(name);
        // "The diluted dye" is what the dye has been added to.
        if let Some(solute) =
            name.text.strip_prefix("diluted ").filter(|_| matter.definite && same.is_none())
            && let Some(id) = self.recent().find(|id| {
                !avoid.contains(id)
                    && self.entities[*id].holds.len() > 1
                    && self.holds_named(*id, solute, true)
            })
        {
            return Ok(Source::Vessel(id));
        }
        let holder = self.holder_named(&name.text, matter.definite, avoid);
        if let Some(id) = holder.filter(|id| self.is_drawn_on(*id, matter, name, manner)) {
            self.assume(format!("The {} comes from the {}.", name.text, self.name(id)));
            return Ok(Source::Vessel(id));
        }
        // "The acid" is the acetic acid, if there is no other.
        let alike: Vec<_> = (0..self.substances.len())
            .filter(|own| self.is_called(*own, &name.text, true))
            .collect();
        let earlier =
            same.or(alike.first().copied().filter(|_| alike.len() == 1 && matter.definite));
        if matter.definite && earlier.is_none() && !self.list.has(name) {
            let made =
                self.recent().find(|id| self.entities[*id].holds.len() > 1 && !avoid.contains(id));
            let is_bought = matter.exact().is_some_and(|own| own.dimension == Dimension::Grams)
                || self.is_neat_liquid(&name.text)
                || name.text.to_lowercase().split(' ').any(|own| has(NEVER_MIXED, own));
            if let Some(id) =
                made.filter(|_| !is_bought && self.focus.working != avoid.first().copied())
            {
                let message = format!(
                    "cannot tell whether “{}” is what the {} holds",
                    name.text,
                    self.name(id)
                );
                let hint = "write `of the mixture`, or leave out `the` for a new substance";
                return Err(matter.span.fault(Code::UnclearReference, message, hint));
            }
            if let Some(id) =
                self.unopened_in_hand(avoid).filter(|_| manner.pours && !manner.into_the_only)
            {
                self.substance(name, matter.exact());
                self.stock_with(id, &Matter { dose: None, ..matter.clone() })?;
                return Ok(Source::Vessel(id));
            }
        }
        self.list.count_off(matter, name);
        let substance = earlier.unwrap_or_else(|| self.substance(name, matter.exact()));
        self.substances[substance].stock_is_definite |= matter.definite;
        Ok(Source::Stock(substance))
    }

    fn is_neat_liquid(&self, name: &str) -> bool {
        let found = self.catalogue.look_up(name, Dosed::ByVolume);
        let is_pure = found.molar_mass.is_some() && found.reagent.water_share < 0.1;
        is_pure && !self.has_met(name) && !says_solution(name)
    }

    /// Whether a dose comes from this vessel, which holds the substance, rather than from a stock.
    fn is_drawn_on(&self, id: Id, matter: &Matter, name: &Name, manner: Manner) -> bool {
        let (entity, same) = (&self.entities[id], self.substance_named(name));
        let in_hand = self.focus.held == Some(id);
        let is_store =
            [BOTTLE, JAR, BURETTE, WASH_BOTTLE].contains(&entity.noun) || entity.changed || in_hand;
        let has_stock =
            self.list.has(name) || same.is_some_and(|own| self.substances[own].stock_is_definite);
        match (entity.holds.len(), entity.received) {
            _ if manner.into_the_only => false,
            _ if entity.noun == BURETTE => {
                manner.way == Way::Tap || (!entity.implied && manner.end.is_some())
            }
            // It was said to hold it.
            (1, false) => matter.definite || manner.pours || is_store,
            // An earlier step put it there.
            (1, true) => {
                matter.definite && (entity.implied || in_hand || (manner.pours && !has_stock))
            }
            _ => says_solution(&name.text) && same.is_none(),
        }
    }
}
