//! The vessels, reagents and parameters that an XDL file declares.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::values;
use crate::document::xml::Element;

pub struct Declared<'a> {
    /// What each is called in the text, by id.
    vessels: HashMap<&'a str, String>,
    reagents: HashMap<&'a str, String>,
    parameters: HashMap<&'a str, &'a str>,
}

pub fn is_vessel(attribute: &str) -> bool {
    attribute.ends_with("vessel")
}

impl<'a> Declared<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let all = |name: &'static str| root.descendants().filter(move |own| own.name() == name);
        let steps = all("Procedure").next().into_iter().flat_map(|own| own.descendants());
        let mentions = steps.flat_map(|step| step.attributes());
        let mentions: Vec<_> =
            mentions.filter(|own| is_vessel(own.name())).map(|own| own.value().trim()).collect();
        let used: HashSet<_> = mentions.iter().collect();
        let kind = |own: Node<'a, 'a>| own.get("type").or(own.get("component_type"));
        let mut kinds: Vec<_> = all("Component")
            .filter_map(|own| Some((own.get("id")?.trim(), kind(own).unwrap_or_default())))
            .collect();
        // A file that declares no hardware is taken at its steps' word.
        if kinds.is_empty() {
            kinds = mentions.iter().map(|id| (*id, "")).collect();
        }
        let mut seen = HashSet::new();
        kinds.retain(|(id, _)| used.contains(id) && seen.insert(*id));

        let reagents = all("Reagent").filter_map(|own| {
            let name = own.get("name").or(own.get("id"))?;
            let strength = own.get("concentration").filter(|own| !name.contains(own));
            let words = values::substance(&format!("{} {name}", strength.unwrap_or_default()));
            Some((own.get("id").unwrap_or(name).trim(), words))
        });
        let parameters = all("Parameter").filter_map(|own| own.get("id").zip(own.get("value")));
        Self {
            vessels: tagged(&kinds),
            reagents: reagents.collect(),
            parameters: parameters.collect(),
        }
    }

    pub fn vessel(&self, id: &str) -> Option<&str> {
        self.vessels.get(id.trim()).map(String::as_str)
    }

    pub fn reagent(&self, id: &str) -> String {
        self.reagents.get(id.trim()).cloned().unwrap_or_else(|| values::substance(id))
    }

    /// `None` if the attribute is absent, or says that it is.
    pub fn value(&self, step: Node<'a, 'a>, attribute: &str) -> Option<&'a str> {
        let value = step.get(attribute)?.trim();
        let value = self.parameters.get(value).map_or(value, |own| own.trim());
        let is_absent = matches!(value, "" | "None" | "default" | "False" | "false")
            || (value.eq_ignore_ascii_case("all") && matches!(attribute, "volume" | "amount"));
        (!is_absent).then_some(value)
    }
}

/// A noun and a tag for each id, which keeps the number or letter that the id ends in if it can.
fn tagged<'a>(kinds: &[(&'a str, &str)]) -> HashMap<&'a str, String> {
    let own_tag = |id: &str| {
        let stem = id.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = id.rsplit([' ', '_', '-']).next().unwrap_or_default();
        match id[stem.len()..].parse::<u8>() {
            Ok(number) if number > 0 => Some(number.to_string()),
            _ => (last.len() == 1 && last.starts_with(char::is_alphabetic))
                .then(|| last.to_uppercase()),
        }
    };
    let own: Vec<_> = kinds.iter().map(|(id, _)| own_tag(id)).collect();
    let reserved: HashSet<_> = own.iter().flatten().collect();
    // "I" is a word.
    let letters = ('A'..='Z').filter(|own| *own != 'I').map(String::from);
    let tags = letters.chain((1..).map(|own: usize| own.to_string()));
    let mut free = tags.filter(|own| !reserved.contains(own));
    let mut taken = HashSet::new();
    let each = kinds.iter().zip(&own).map(|((id, kind), tag)| {
        let noun = values::vessel(kind, id);
        if kinds.len() == 1 {
            return (*id, format!("the {noun}"));
        }
        // "Tube 1" may mean "microtube 1".
        let family = noun.rsplit(' ').next().unwrap_or(noun).trim_start_matches("micro");
        let tag = tag.clone().filter(|tag| taken.insert((family, tag.clone())));
        (*id, format!("{noun} {}", tag.or_else(|| free.next()).unwrap_or_default()))
    });
    each.collect()
}
