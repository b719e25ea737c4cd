//! The substances that a protocol names, and which vessels hold them.

use std::sync::Arc;

use labwright_world::Reagent;
use labwright_world::reagent::{Dosed, Identified, Phase, is_water};

use super::{Draft, Id, Initial};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::lexicon::{Class, WASH_BOTTLE, has};
use crate::grammar::{Dimension, Dose, Matter, Name, Quantity};
use crate::{Amount, wording};

const GRAMS_PER_OUNCE: f64 = 28.35;
const ML_PER_OUNCE: f64 = 29.574;
/// Words that say a substance is in water, and not which substance it is.
const FORMS: &str = "solution|solutions|mixture|suspension|aqueous";
const COUNTER_IONS: &str = "hcl|naoh|koh";

pub(crate) struct Substance {
    pub reagent: Arc<Reagent>,
    /// Its stock is what the text calls "the" substance.
    pub(super) stock_is_definite: bool,
}

impl Substance {
    pub fn is_powder(&self) -> bool {
        self.reagent.phase == Phase::Powder
    }
}

fn dosed(dose: Option<&Quantity>) -> Dosed {
    match dose {
        Some(dose) if dose.dimension == Dimension::Grams => Dosed::ByMass,
        Some(dose) if !dose.is_household || dose.is_counted => Dosed::ByVolume,
        _ => Dosed::Unsaid,
    }
}

fn words(name: &str) -> Vec<String> {
    name.split([' ', '(', ')', ',', '-'])
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn core_words(name: &str) -> Vec<String> {
    words(name).into_iter().filter(|word| !has(FORMS, word)).collect()
}

pub(super) fn says_solution(name: &str) -> bool {
    let words = words(name);
    words.iter().any(|word| has(FORMS, word))
        || (words.len() > 1 && words.last().is_some_and(|last| has("water|syrup|mix", last)))
}

pub(super) fn known_as(name: &str) -> Option<&'static str> {
    Reagent::look_up(name, Dosed::Unsaid).known_as
}

/// As salt and NaCl are. Gin and rum share a row of the table, and are not.
pub(super) fn are_synonyms(one: &str, other: &str) -> bool {
    let [one_found, other_found] = [one, other].map(|name| Reagent::look_up(name, Dosed::Unsaid));
    let is_formula = |name: &str| name.contains(|letter: char| letter.is_ascii_digit());
    let is_pure = one_found.reagent.phase == Phase::Powder
        || one_found.molar_mass.is_some()
        || is_formula(one)
        || is_formula(other);
    let is_variety = words(one).iter().any(|word| words(other).contains(word));
    one_found.known_as.is_some()
        && one_found.known_as == other_found.known_as
        && is_pure
        && !is_variety
}

impl Draft {
    /// The substance of exactly this name, which is added if it is new.
    pub(super) fn substance(&mut self, name: &Name, dose: Option<&Quantity>) -> usize {
        self.substance_dosed(name, dosed(dose))
    }

    pub(super) fn substance_dosed(&mut self, name: &Name, dosed: Dosed) -> usize {
        if let Some(known) = self.substance_named(name) {
            return known;
        }
        let Identified { mut reagent, assumptions, .. } = self.catalogue.look_up(&name.text, dosed);
        if let Some(celsius) = name.celsius {
            reagent.celsius = celsius;
        }
        assumptions.into_iter().for_each(|assumption| self.assume(assumption));
        self.substances.push(Substance { reagent: Arc::new(reagent), stock_is_definite: false });
        self.substances.len() - 1
    }

    pub(super) fn substance_named(&self, name: &Name) -> Option<usize> {
        let lower = name.text.to_lowercase();
        let named = |fits: &dyn Fn(&str) -> bool| {
            self.substances.iter().position(|own| fits(&own.reagent.name))
        };
        // However it is spelt, pure water comes from one stock.
        named(&|own| own.to_lowercase() == lower)
            .or_else(|| is_water(&lower).then(|| named(&is_water)).flatten())
    }

    /// Whether the name could be that of a substance in an earlier step.
    pub(super) fn has_met(&self, name: &str) -> bool {
        (0..self.substances.len()).any(|own| self.is_called(own, name, true))
    }

    /// Whether some step has measured out just so much of anything.
    pub fn has_measured(&self, dose: &Quantity) -> bool {
        self.doses.iter().any(|own| (own.value, own.dimension) == (dose.value, dose.dimension))
    }

    /// `loosely` lets "the acid" stand for acetic acid, and "the salt" for NaCl.
    pub(super) fn is_called(&self, substance: usize, name: &str, loosely: bool) -> bool {
        let own = &self.substances[substance];
        let (full, said) = (core_words(&own.reagent.name), core_words(name));
        // Tris-HCl may be called the tris, and is never the HCl.
        let is_counter_ion = || {
            matches!(&said[..], [word] if has(COUNTER_IONS, word))
                && known_as(name) != known_as(&own.reagent.name)
        };
        let shortened =
            !said.is_empty() && said.iter().all(|word| full.contains(word)) && !is_counter_ion();
        let is_heated = matches!(name.split_once(' '), Some(("boiling" | "boiled", "water")));
        full == said
            || (loosely && is_heated && is_water(&own.reagent.name))
            || (is_water(name) && is_water(&own.reagent.name))
            || (loosely && (shortened || are_synonyms(&full.join(" "), &said.join(" "))))
    }

    /// Whether the vessel holds something of this name, or a solution that goes by it.
    pub(super) fn holds_named(&self, id: Id, name: &str, loosely: bool) -> bool {
        let holds = &self.entities[id].holds;
        let has_one = |name: &str| holds.iter().any(|own| self.is_called(*own, name, loosely));
        let solute =
            name.rsplit_once(' ').map(|(solute, _)| solute).filter(|_| says_solution(name));
        has_one(name) || (holds.len() > 1 && solute.is_some_and(has_one))
    }

    /// A stated dose, in the terms in which it is measured out.
    pub(super) fn amount(&mut self, dose: &Quantity, substance: Option<usize>) -> Outcome<Amount> {
        const MOST: f64 = 5000.0;
        if !(dose.value > 0.0 && dose.value <= MOST) {
            let code = if dose.value > MOST { Code::Overflow } else { Code::BadAmount };
            let message = if dose.value > MOST {
                "no vessel holds this much"
            } else {
                "this is no amount at all"
            };
            return Err(dose.span.fault(
                code,
                message,
                "give an amount from 0.1 g or 2 µL up to 2 L",
            ));
        }
        self.doses.push(dose.clone());
        if let Some(assumption) = &dose.assumption {
            self.assume(assumption.clone());
        }
        let powder = substance.map(|own| &self.substances[own]).filter(|own| own.is_powder());
        let amount = match (dose.dimension, powder) {
            (Dimension::Grams, _) => return Ok(Amount::Grams(dose.value)),
            (Dimension::Ml, None) => return Ok(Amount::Ml(dose.value)),
            (Dimension::Ounces, None) => Amount::Ml(dose.value * ML_PER_OUNCE),
            (Dimension::Ounces, Some(_)) => Amount::Grams(dose.value * GRAMS_PER_OUNCE),
            (_, powder) => Amount::Grams(
                dose.value * powder.map_or(1.0, |own| own.reagent.poured_grams_per_ml()),
            ),
        };
        let unit = if dose.dimension == Dimension::Ounces { "oz" } else { "mL of powder" };
        self.assume(format!("{} {unit} is measured out as {amount}.", wording::number(dose.value)));
        Ok(amount)
    }

    /// Turns "an equal amount" into a dose, if there is only one that it could be equal to.
    pub(super) fn equate(&mut self, matter: &mut Matter) -> Outcome {
        let Some(Dose::Same(dimension)) = matter.dose else { return Ok(()) };
        let is_the_one = |dose: &&Quantity| {
            let is_equal =
                |own: &Quantity| (own.value, own.dimension) == (dose.value, dose.dimension);
            self.doses.iter().all(is_equal) && dimension.is_none_or(|own| own == dose.dimension)
        };
        let dose = self.doses.last().filter(is_the_one).ok_or_else(|| no_amount(matter))?;
        matter.dose = Some(Dose::Exact(Quantity { span: matter.span, ..dose.clone() }));
        Ok(())
    }

    /// Records that the vessel has held this from the start.
    pub fn stock_with(&mut self, id: Id, matter: &Matter) -> Outcome {
        let water = Name { text: "water".into(), celsius: None };
        if let Some(Dose::Bare(_)) = matter.dose {
            return Err(no_amount(matter));
        }
        if matter.countable {
            let message = "the bench has liquids and powders, and no loose objects";
            return Err(matter.span.fault(
                Code::BeyondBench,
                message,
                "name a substance and its amount, like `20 g of sand`",
            ));
        }
        if matter.name.is_none() {
            self.assume(format!(
                "The {} holds water, as the text does not say what it holds.",
                self.name(id)
            ));
        }
        let name = matter.name.as_ref().unwrap_or(&water);
        // A formula in a tube or a flask is more likely a solution than crystals.
        let is_dry_ware =
            matches!(self.entities[id].noun.class, Class::Vessel("jar" | "petri dish"));
        let is_formula = name.text.contains(|letter: char| letter.is_ascii_digit());
        let is_wet_ware = matches!(
            self.entities[id].noun.class,
            Class::Vessel("burette" | "wash bottle") | Class::Spill
        );
        let dosed = if is_wet_ware || (is_formula && !is_dry_ware && self.is_qualitative) {
            Dosed::ByVolume
        } else {
            dosed(matter.exact())
        };
        let substance = self.substance_dosed(name, dosed);
        let grams =
            match matter.exact().map(|dose| self.amount(dose, Some(substance))).transpose()? {
                Some(Amount::Ml(ml)) => {
                    Some(ml * self.substances[substance].reagent.poured_grams_per_ml())
                }
                Some(Amount::Grams(grams)) => Some(grams),
                _ => None,
            };
        let entity = &mut self.entities[id];
        if std::mem::take(&mut entity.presumed) {
            (entity.initial, entity.holds) = (Vec::new(), Vec::new());
        }
        entity.initial.push(Initial { substance, grams });
        entity.holds.push(substance);
        entity.about_ml = entity.about_ml.zip(grams).map(|(held, grams)| held + grams);
        entity.undissolved |= self.substances[substance].is_powder();
        Ok(())
    }

    /// Makes sure that there is something in the vessel to pour or mix.
    pub fn require_contents(&mut self, id: Id) -> Outcome {
        let entity = &self.entities[id];
        if !entity.is_empty() {
            return Ok(());
        }
        // Where amounts are given, a vessel with no word of its contents is more likely a slip.
        if !entity.is_unknown()
            || entity.changed
            || !(self.is_qualitative || entity.noun == WASH_BOTTLE)
        {
            let message = format!("the {} is empty at this point", self.name(id));
            let hint = "put something in it first, or say what it holds, like `the flask of water`";
            return Err(self.span.fault(Code::EmptyVessel, message, hint));
        }
        let substance = self.substance(&Name { text: "water".into(), celsius: None }, None);
        let entity = &mut self.entities[id];
        (entity.initial, entity.holds) =
            (vec![Initial { substance, grams: None }], vec![substance]);
        (entity.presumed, entity.about_ml) = (true, None);
        Ok(())
    }
}

/// Why this phrase does not say how much.
pub(super) fn no_amount(matter: &Matter) -> Fault {
    let name = matter.name.as_ref().map_or("it", |name| &name.text);
    let hint = format!("give a mass or a volume, like `5 g of {name}` or `20 mL of {name}`");
    match matter.dose {
        Some(Dose::Bare(span)) => {
            span.fault(Code::MissingUnit, "this number has no unit that the reader knows", hint)
        }
        _ => matter.span.fault(
            Code::MissingAmount,
            format!(
                "there is no way to know how much of {} is meant",
                if matter.name.is_some() { format!("“{name}”") } else { name.into() }
            ),
            hint,
        ),
    }
}
