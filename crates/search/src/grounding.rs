//! The record of what was measured of a task's things, and what follows from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// In metres: two views agree within the first, and a closer look is worth its time beyond the second.
const AGREED: f64 = 0.01;
const WORTH_A_LOOK: f64 = 0.003;

/// Each trait that is measured, and the quantities that decide it.
pub(crate) const TRAITS: [(&str, &[&str]); 6] = [
    ("narrow", &["spare"]),
    ("round", &["rim"]),
    ("hollow", &["hollow", "height"]),
    ("handled", &["handle"]),
    ("flat", &["height", "length"]),
    ("slender", &["height", "length"]),
];
pub(crate) const QUANTITIES: [&str; 7] =
    ["height", "width", "spare", "length", "rim", "hollow", "handle"];

/// What one view showed of one thing, in metres.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub thing: String,
    pub view: String,
    pub quantities: BTreeMap<String, f64>,
}

/// By each thing's variable, and then by quantity.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Grounding(pub BTreeMap<String, BTreeMap<String, Quantity>>);

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Quantity {
    /// None while it is unresolved: it was not seen, or no two views agree.
    pub value: Option<f64>,
    pub views: Vec<(String, f64)>,
}

impl Grounding {
    /// All that is `wanted` is in it, whether or not it was seen.
    pub(crate) fn of(
        wanted: &BTreeMap<String, BTreeSet<String>>,
        measurements: &[Measurement],
    ) -> Self {
        let blank = |names: &BTreeSet<String>| {
            names.iter().map(|own| (own.clone(), Quantity::default())).collect()
        };
        let mut record: BTreeMap<_, BTreeMap<_, _>> =
            wanted.iter().map(|(thing, own)| (thing.clone(), blank(own))).collect();
        for Measurement { thing, view, quantities } in measurements {
            for (name, value) in quantities {
                let quantity: &mut Quantity =
                    record.entry(thing.clone()).or_default().entry(name.clone()).or_default();
                // The later view is the closer one.
                if quantity.views.iter().any(|own| (own.1 - value).abs() <= AGREED) {
                    quantity.value = quantity.value.or(Some(*value));
                }
                quantity.views.push((view.clone(), *value));
            }
        }
        Self(record)
    }

    /// A lone view resolves nothing, but is better to go by than none.
    pub(crate) fn value(&self, thing: &str, quantity: &str) -> Option<f64> {
        let Quantity { value, views } = self.0.get(thing)?.get(quantity)?;
        if let [(_, lone)] = views[..] { Some(lone) } else { *value }
    }

    /// The survey alone would misplace it, or mistake its width.
    pub(crate) fn needs_closer_look(&self, thing: &str) -> bool {
        let differs = |own: &Quantity| matches!(&own.views[..], [first, second, ..] if (first.1 - second.1).abs() > WORTH_A_LOOK);
        self.0.get(thing).is_some_and(|own| {
            ["x", "y", "spare"].iter().filter_map(|name| own.get(*name)).any(differs)
        })
    }

    pub(crate) fn traits(&self, thing: &str) -> BTreeMap<String, bool> {
        traits(|quantity| self.value(thing, quantity))
    }
}

/// Those that these quantities decide.
pub(crate) fn traits(value: impl Fn(&str) -> Option<f64>) -> BTreeMap<String, bool> {
    let decide = |name: &str| {
        Some(match name {
            "narrow" => value("spare")? > 0.005,
            "round" => value("rim")? > 0.0,
            "hollow" => value("hollow")? > (0.3 * value("height")?).max(0.006),
            "handled" => value("handle")? > 0.015,
            "flat" => 3.0 * value("height")? < value("length")?,
            _ => value("height")? > 2.0 * value("length")?,
        })
    };
    TRAITS.iter().filter_map(|(name, _)| Some((name.to_string(), decide(name)?))).collect()
}
