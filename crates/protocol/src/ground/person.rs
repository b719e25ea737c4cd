//! What a person brings to the bench, and does there.

use labwright_world::reagent::Dosed;

use super::substances::no_amount;
use super::{Act, Draft, Id, Manner, Measure, Source, Transfer, Want, Way};
use crate::Amount;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{self, Class, WATER_BATH, has};
use crate::grammar::{Cursor, Determiner, Dose, Matter, Name, Phrase, Size, Thing};
use crate::text::Token;

/// What fills a water bath.
const BATH_ML: f64 = 500.0;

impl Draft {
    pub const SAME_VISIT: &str = "In the same visit";

    /// The person pours each of `what` into each of `goals`, from a vessel of their own.
    pub fn person_adds(
        &mut self,
        mut what: Vec<Matter>,
        goals: &[Phrase],
        manner: Manner,
    ) -> Outcome {
        let receivers = match goals {
            [Phrase::Thing(bath)] if bath.class() == Some(WATER_BATH.class) => {
                self.resolve(bath, Want::default())?
            }
            [Phrase::Thing(it)]
                if it.is_it()
                    && let Some(bath) = self
                        .recent()
                        .next()
                        .filter(|id| self.entities[*id].noun.class == WATER_BATH.class) =>
            {
                vec![bath]
            }
            _ => self.receivers(goals, &[], manner)?,
        };
        if what.is_empty() {
            let name = Some(Name { text: "water".into(), celsius: None });
            what.push(Matter { span: self.span, name, ..Matter::default() });
        }
        for matter in &what {
            if matter.within.is_some() {
                let message = "the person pours only from a vessel of their own";
                let hint = "name a substance, like `Wait for a person to add 20 mL of water`";
                return Err(matter.span.fault(Code::BeyondBench, message, hint));
            }
            let liquid = Name { text: "sample".into(), celsius: None };
            let name = matter.name.as_ref().unwrap_or(&liquid);
            let substance = match matter.exact() {
                None if name.text.contains(|own: char| own.is_ascii_digit()) => {
                    self.substance_dosed(name, Dosed::ByVolume)
                }
                dose => self.substance(name, dose),
            };
            for &to in &receivers {
                let amount = match &matter.dose {
                    Some(Dose::Exact(dose)) => self.amount(dose, Some(substance))?,
                    None | Some(Dose::Part | Dose::Vague) => self.usual_dose(substance, to),
                    _ => return Err(no_amount(matter)),
                };
                self.perform(Act::Transfer(Transfer {
                    from: Source::Stock(substance),
                    to,
                    measure: Measure::Amount(amount),
                    substance: Some(substance),
                    way: Way::Person,
                    tool: None,
                    ml: 0.0,
                }))?;
            }
        }
        self.focus.receivers = receivers;
        Ok(())
    }

    fn usual_dose(&mut self, substance: usize, to: Id) -> Amount {
        let entity = &self.entities[to];
        let own = &entity.description;
        let ml = match (entity.noun.class, own.capacity_ml, own.size) {
            (Class::Station(_), ..) => BATH_ML,
            (_, Some(ml), _) => 0.3 * ml,
            (Class::Vessel("microtube" | "well"), ..) => 0.5,
            (Class::Vessel("cuvette"), ..) => 2.0,
            (Class::Vessel("vial" | "petri dish" | "weigh boat"), ..) => 8.0,
            _ if entity.is_tube() => 5.0,
            (_, _, Some(Size::Large)) => 120.0,
            (_, _, Some(Size::Medium)) => 70.0,
            _ => 30.0,
        };
        let is_powder = self.substances[substance].is_powder();
        let amount = if is_powder { Amount::Grams(ml / 10.0) } else { Amount::Ml(ml) };
        self.assume(format!("No amount is given, so the person adds {amount}."));
        amount
    }

    /// Whether the words only say again what the person did in the last step.
    pub fn restates_addition(&self, what: &[Matter]) -> bool {
        let Some(Act::Transfer(Transfer { way: Way::Person, to, .. })) = self.last_act() else {
            return false;
        };
        let is_known = |matter: &Matter| {
            let is_there = |name: &Name| self.holds_named(*to, &name.text, true);
            matter.dose.is_none() && matter.definite && matter.name.as_ref().is_none_or(is_there)
        };
        what.iter().all(is_known)
    }

    /// Chores that follow each other take one visit, unless the text has asked for a wait for each.
    pub fn leave_to_person(&mut self, ids: &[Id], what: &'static str, is_asked: bool) -> Outcome {
        let is_full = |id: &&Id| has("wash|clean", what) && !self.entities[**id].is_empty();
        if let Some(&full) = ids.iter().find(is_full) {
            let message = format!("the {} still holds something", self.name(full));
            let hint = "first write `Discard its contents`";
            return Err(self.span.fault(Code::UnclearReference, message, hint));
        }
        for &object in ids {
            if is_asked || !matches!(self.last_act(), Some(Act::Chore { .. })) {
                self.perform(Act::Chore { object, what })?;
                continue;
            }
            let text = format!("{}, {what} the {}", Self::SAME_VISIT, self.name(object));
            let verb = what.split(' ').next().unwrap_or(what).into();
            self.perform(Act::Clerical { verb, text })?;
            self.entities[object].used = true;
            self.attend_to(object);
        }
        self.group(ids);
        Ok(())
    }

    /// What a chore that names nothing is done to.
    pub fn things_in_use(&self) -> Vec<Id> {
        let mut group = self.vessels_in_use();
        group.retain(|id| self.entities[*id].is_portable());
        match group.len() {
            2.. => group,
            _ => self.latest(|own| own.is_portable() && !own.is_tool()).into_iter().collect(),
        }
    }

    pub fn vessel_holding_named(&self, name: &str) -> Option<Id> {
        self.holder_named(name, true, &[]).filter(|id| self.entities[*id].is_portable())
    }

    /// Every vessel that one of the nouns among these words could mean.
    pub fn vessels_spoken_of(&self, tokens: &[Token]) -> Vec<Id> {
        let nouns =
            (0..tokens.len()).filter_map(|at| lexicon::noun(&mut Cursor::new(&tokens[at..])));
        let nouns: Vec<_> = nouns.map(|(noun, _)| noun).collect();
        let is_meant = |id: &Id| {
            let entity = &self.entities[*id];
            entity.is_vessel() && nouns.iter().any(|noun| noun.covers(entity.noun))
        };
        (0..self.entities.len()).filter(is_meant).collect()
    }

    /// Whether the text first spoke of the vessel as of one that it had spoken of already.
    pub fn is_taken_as_known(&self, id: Id) -> bool {
        self.entities[id].is_vessel() && self.entities[id].named
    }

    /// The person takes `old` away, and leaves one like it, which `new` may describe.
    pub fn swap(&mut self, old: Id, new: Option<&Thing>) -> Outcome {
        let was = self.entities[old].clone();
        let mut thing = new.cloned().unwrap_or(Thing { span: self.span, ..Thing::default() });
        let own = &mut thing.description;
        let is_alike = thing.noun.is_none_or(|noun| noun.covers(was.noun))
            && (own.size.is_none() || own.size == was.description.size)
            && (own.capacity_ml.is_none() || own.capacity_ml == was.description.capacity_ml);
        if !is_alike || !was.is_vessel() || !was.is_portable() {
            let message = "the person swaps a vessel only for another of the same kind and size";
            return Err(thing.span.fault(Code::BeyondBench, message, "write `for a clean one`"));
        }
        (own.size, own.capacity_ml) = (was.description.size, was.description.capacity_ml);
        own.epithet = own.epithet.take().or(was.description.epithet.clone());
        let id = self.introduce(&Thing {
            noun: Some(was.noun),
            determiner: Determiner::Definite,
            empty: thing.empty || (thing.is_fresh && thing.holding.is_empty()),
            is_exact: was.is_exact,
            at: None,
            ..thing
        })?;
        (self.entities[id].with_person, self.entities[id].replaces) = (true, Some(old));
        self.perform(Act::Swap { old, new: id })
    }
}
