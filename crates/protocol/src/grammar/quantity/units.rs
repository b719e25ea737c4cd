//! The spellings of units.

use super::Dimension;
use crate::grammar::lexicon::has;

pub(crate) const UNITS: &[(&str, (Dimension, f64))] = &[
    ("g|gram|grams|gramme|grammes|gm|gms|gr|grs|grm", (Dimension::Grams, 1.0)),
    ("mg|mgs|milligram|milligrams|milligramme|milligrammes|㎎", (Dimension::Grams, 1e-3)),
    ("ug|mcg|microgram|micrograms", (Dimension::Grams, 1e-6)),
    ("ng|nanogram|nanograms", (Dimension::Grams, 1e-9)),
    ("pg|picogram|picograms", (Dimension::Grams, 1e-12)),
    ("kg|kilogram|kilograms|kilo|kilos", (Dimension::Grams, 1e3)),
    ("lb|lbs|pound|pounds", (Dimension::Grams, 453.59)),
    (
        "ml|mls|millilitre|millilitres|milliliter|milliliters|mililiter|mililiters|mililitre|\
         mililitres|cc|ccs|ccm|cm3|cm ^ 3|cubic centimetres|cubic centimeters|㎖",
        (Dimension::Ml, 1.0),
    ),
    (
        "ul|uls|u l|microlitre|microlitres|microliter|microliters|micro litres|micro liters|\
         micro-litres|micro-liters|microl|mcl|uliter|uliters|ulitre|ulitres|㎕",
        (Dimension::Ml, 1e-3),
    ),
    ("nl|nanolitre|nanolitres|nanoliter|nanoliters", (Dimension::Ml, 1e-6)),
    ("cl|centilitre|centilitres|centiliter|centiliters", (Dimension::Ml, 10.0)),
    ("dl|decilitre|decilitres|deciliter|deciliters", (Dimension::Ml, 100.0)),
    ("l|litre|litres|liter|liters|lt|ltr|ltrs|dm3|dm ^ 3", (Dimension::Ml, 1e3)),
    ("fl oz|floz|fluid ounce|fluid ounces", (Dimension::Ml, 29.574)),
    ("oz|ounce|ounces", (Dimension::Ounces, 1.0)),
    ("s|sec|secs|second|seconds", (Dimension::Seconds, 1.0)),
    ("min|mins|minute|minutes", (Dimension::Seconds, 60.0)),
    ("h|hr|hrs|hour|hours", (Dimension::Seconds, 3600.0)),
    (
        "° c|℃|oc|degrees c|deg c|degrees celsius|degrees centigrade|celsius|degc|degree celsius|\
         degree c|° celsius|o c|degrees celcius|celcius|degree centigrade|centigrade",
        (Dimension::Celsius, 1.0),
    ),
    ("day|days", (Dimension::Seconds, 86400.0)),
    ("week|weeks", (Dimension::Seconds, 604_800.0)),
    ("k rpm|krpm", (Dimension::Rpm, 1e3)),
    ("k x g|k × g|k xg|kxg|k rcf", (Dimension::Gravities, 1e3)),
    ("rpm|rpms|r / min|rev / min|revolutions per minute", (Dimension::Rpm, 1.0)),
    ("x g|× g|xg|rcf|x rcf|rcfmax|g-force|times gravity", (Dimension::Gravities, 1.0)),
    ("nm|nanometres|nanometers", (Dimension::Nanometres, 1.0)),
];
/// In millilitres.
pub(super) const HOUSEHOLD: &[(&str, f64)] = &[
    ("tsp|tsps|teaspoon|teaspoons|teaspoonful|teaspoonfuls", 4.93),
    ("tbsp|tbsps|tablespoon|tablespoons|tablespoonful|tablespoonfuls", 14.79),
    ("cup|cups", 236.6),
    ("shot|shots|jigger|jiggers", 44.4),
    ("drop|drops", 0.05),
];

pub(crate) fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|unit| has(unit.0, word)) || HOUSEHOLD.iter().any(|unit| has(unit.0, word))
}
