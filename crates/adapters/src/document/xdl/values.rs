//! XDL's quantities and names, in words that can be nothing else.

use crate::document::format::is_one_of;

/// Spellings, what the reader calls the unit, and how many of that one of them is.
type Unit = (&'static str, &'static str, f64);

/// The first of each is what a bare number is in.
const VOLUME: &[Unit] = &[
    ("ml|millilitre|milliliter|cm3|cc", "mL", 1.0),
    ("l|litre|liter", "L", 1.0),
    ("dl|decilitre|deciliter", "mL", 100.0),
    ("cl|centilitre|centiliter", "mL", 10.0),
    ("ul|µl|μl|microlitre|microliter", "µL", 1.0),
    ("drop", "drops", 1.0),
];
const MASS: &[Unit] = &[
    ("g|gram", "g", 1.0),
    ("kg|kilogram", "g", 1000.0),
    ("mg|milligram", "mg", 1.0),
    ("ug|µg|μg|microgram", "µg", 1.0),
];
const MOLES: &[Unit] = &[("mol|mole", "mol", 1.0), ("mmol|millimole", "mmol", 1.0)];
const TIME: &[Unit] = &[
    ("s|sec|second", "s", 1.0),
    ("m|min|minute", "min", 1.0),
    ("h|hr|hour", "h", 1.0),
    ("day", "h", 24.0),
];
const SPEED: &[Unit] = &[("rpm", "rpm", 1.0)];
const WAVELENGTH: &[Unit] = &[("nm", "nm", 1.0)];
const ROOM: &str = "rt|r.t.|room temperature|room temp|ambient";

/// Words that would end a name, or make something else of it.
const NOT_IN_A_NAME: &str = "a|an|the|and|or|then|to|in|into|onto|of|for|with|from|at|on|by|until|\
    per|each|every|if|not|no|it|them|its|is|are|was|while|after|before|but|plus|using|over|as|via|\
    twice|thrice|times|again|half|all|rest|dropwise";

/// `None` if it is not a quantity of the kind that this attribute has.
pub fn quantity(attribute: &str, value: &str) -> Option<String> {
    let end = value.find(|c: char| !(c.is_ascii_digit() || "+-.e".contains(c)));
    let (number, unit) = value.split_at(end.unwrap_or(value.len()));
    let (number, unit) = (number.parse::<f64>().ok(), unit.trim().to_lowercase());
    let kinds: &[&[Unit]] = match attribute.rsplit('_').next()? {
        "temp" if is_one_of(value, ROOM) => return Some("room temperature".into()),
        "temp" => {
            let celsius = match unit.trim_start_matches(['°', 'º', ' ']) {
                "" | "c" | "degc" | "celsius" | "degrees" | "degrees celsius" => number?,
                "k" => number? - 273.15,
                "f" => (number? - 32.0) / 1.8,
                _ => return None,
            };
            return Some(format!("{} °C", written(celsius)?));
        }
        "amount" if unit.is_empty() => return None,
        "amount" => &[VOLUME, MASS, MOLES],
        "volume" => &[VOLUME],
        "mass" => &[MASS],
        "mol" => &[MOLES],
        "time" if unit == "overnight" => return Some(unit),
        "time" => &[TIME],
        "speed" => &[SPEED],
        "wavelength" => &[WAVELENGTH],
        _ => return None,
    };
    let singular = unit.strip_suffix('s').filter(|own| own.len() > 1).unwrap_or(&unit);
    let mut units = kinds.iter().copied().flatten();
    let (_, name, worth) = units.find(|own| unit.is_empty() || is_one_of(singular, own.0))?;
    Some(format!("{} {name}", written(number? * worth)?))
}

fn written(number: f64) -> Option<String> {
    let digits = format!("{number:.9}");
    (number.abs() < 1e12).then(|| digits.trim_end_matches('0').trim_end_matches('.').into())
}

/// As it is written if that is plainly a name, perhaps with its strength; else as one word.
pub fn substance(name: &str) -> String {
    let name = name.replace('_', " ");
    let words: Vec<_> = name.split_whitespace().collect();
    let is_strength = |at: usize| {
        let word: &str = words[at];
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_number = unit.len() < word.len() && !word[..word.len() - unit.len()].ends_with('.');
        let unit = if unit.is_empty() { words.get(at + 1).copied().unwrap_or("") } else { unit };
        is_number && is_one_of(unit, "M|mM|µM|uM|N|%|x")
    };
    let is_word = |word: &str| {
        let formula = word.contains(char::is_alphabetic) && !word.starts_with('(');
        word == "%"
            || (formula
                && word.starts_with(char::is_alphabetic)
                && word.chars().all(|c| c.is_alphanumeric() || "-·()".contains(c))
                && !is_one_of(word, NOT_IN_A_NAME))
    };
    if !words.is_empty() && (0..words.len()).all(|at| is_word(words[at]) || is_strength(at)) {
        return words.join(" ");
    }
    let parts: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty()).collect();
    let is_bare = parts.len() < 2 || !parts[0].starts_with(char::is_alphabetic);
    let parts: Vec<_> = is_bare.then_some("reagent").into_iter().chain(parts).collect();
    parts.join("-")
}

/// A word of a component's type or id, and the vessel that stands for it.
const VESSELS: &[(&str, &str)] = &[
    ("volumetric", "volumetric flask"),
    ("cylinder", "graduated cylinder"),
    ("eppendorf|microtube|microcentrifuge", "microtube"),
    ("falcon|centrifuge", "centrifuge tube"),
    ("tube|testtube", "tube"),
    ("vial", "vial"),
    ("cuvette", "cuvette"),
    ("bottle", "bottle"),
    ("jar", "jar"),
    ("beaker", "beaker"),
    ("flask|erlenmeyer", "flask"),
];

/// The bench has no reactors, so what is none of its own vessels is a beaker.
pub fn vessel(kind: &str, id: &str) -> &'static str {
    let named = |text: &str| {
        let has = |names| text.split(|c: char| !c.is_alphabetic()).any(|own| is_one_of(own, names));
        VESSELS.iter().find(|(names, _)| has(names)).map(|(_, noun)| *noun)
    };
    named(kind).or(named(id)).unwrap_or("beaker")
}
