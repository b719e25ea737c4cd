//! Fills in the words of a step, and accounts for each of its attributes.

use roxmltree::Node;

use super::declared::{Declared, is_vessel};
use super::steps::{DISPENSABLE, UNIMPORTANT};
use super::values;
use crate::document::format::is_one_of;
use crate::document::xml::Element;

const SUBSTANCES: &str = "reagent|solvent|rinsing_solvent|eluting_solvent|through|gas|column";
/// As often as anything is repeated at a bench.
pub const MOST_REPEATS: usize = 1000;

/// Why a step cannot be put into words.
pub type Worded<T> = Result<T, String>;

pub struct Wording<'a, 'b> {
    step: Node<'a, 'a>,
    declared: &'b Declared<'a>,
    used: Vec<&'b str>,
}

impl<'a, 'b> Wording<'a, 'b> {
    pub fn new(step: Node<'a, 'a>, declared: &'b Declared<'a>) -> Self {
        Self { step, declared, used: Vec::new() }
    }

    /// The value of an attribute, which is thereby accounted for.
    pub fn take(&mut self, attribute: &'b str) -> Option<&'a str> {
        self.used.push(attribute);
        self.declared.value(self.step, attribute)
    }

    pub fn count(&mut self, attribute: &'b str) -> Worded<usize> {
        let Some(value) = self.take(attribute) else { return Ok(1) };
        match value.parse::<f64>() {
            Ok(count) if count > MOST_REPEATS as f64 => {
                Err(format!("this is repeated more than {MOST_REPEATS} times"))
            }
            Ok(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
            _ => Err(self.cannot_use(attribute, value)),
        }
    }

    pub fn sentence(&mut self, template: &'b str) -> Worded<String> {
        let mut sentence = String::new();
        for (at, part) in template.split(['[', ']']).enumerate() {
            let (first, fallback) = part.split_once(" / ").unwrap_or((part, ""));
            sentence += &match self.filled(first)? {
                Ok(words) => words,
                Err(_) if at % 2 == 1 => fallback.into(),
                Err(lacking) => {
                    return Err(format!("this {} step has no “{lacking}”", self.step.name()));
                }
            };
        }
        Ok(sentence)
    }

    /// The words, or else the attribute that they lack.
    fn filled(&mut self, part: &'b str) -> Worded<Result<String, &'b str>> {
        let mut words = String::new();
        for (at, piece) in part.split(['{', '}']).enumerate() {
            if at.is_multiple_of(2) {
                words += piece;
                continue;
            }
            let given: Vec<_> =
                piece.split('|').filter_map(|own| Some((own, self.take(own)?))).collect();
            let Some(&(attribute, value)) = given.first() else { return Ok(Err(piece)) };
            // A mass and its moles are one dose; a mass and a volume may not be.
            if let Some((other, _)) = given.iter().skip(1).find(|(own, _)| *own != "mol") {
                return Err(format!("this step has both “{attribute}” and “{other}”"));
            }
            words += &self.words(attribute, value)?;
        }
        Ok(Ok(words))
    }

    fn words(&self, attribute: &str, value: &str) -> Worded<String> {
        let words = match attribute {
            _ if is_vessel(attribute) => {
                let unknown = || format!("the Hardware has no component “{}”", short(value));
                return self.declared.vessel(value).map(String::from).ok_or_else(unknown);
            }
            _ if is_one_of(attribute, SUBSTANCES) => Some(self.declared.reagent(value)),
            "dropwise" => value.eq_ignore_ascii_case("true").then(|| "dropwise".into()),
            "product_phase" => is_one_of(value, "top|bottom").then(|| value.to_lowercase()),
            _ => values::quantity(attribute, value),
        };
        words.ok_or_else(|| self.cannot_use(attribute, value))
    }

    fn cannot_use(&self, attribute: &str, value: &str) -> String {
        let (attribute, value, step) = (short(attribute), short(value), short(self.step.name()));
        format!("cannot use {attribute}=“{value}” in a step of {step}")
    }

    /// An assumption for each attribute that has not been used, if all can be done without.
    pub fn rest(&self) -> Worded<Vec<String>> {
        let names = self.step.attributes().map(|own| own.name());
        let left = names.filter(|own| !self.used.contains(own) && !is_one_of(own, UNIMPORTANT));
        let left = left.filter_map(|name| Some((name, self.declared.value(self.step, name)?)));
        left.map(|(name, value)| match is_one_of(name, DISPENSABLE) {
            true => Ok(format!("The step's {name}, “{}”, is not used.", short(value))),
            false => Err(self.cannot_use(name, value)),
        })
        .collect()
    }
}

pub fn short(value: &str) -> String {
    value.chars().take(60).collect()
}
