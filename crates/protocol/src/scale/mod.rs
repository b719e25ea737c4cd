//! A recipe in another size.

mod amounts;
mod edit;

use labwright_world::Catalogue;

use self::edit::Choices;
use crate::diagnostic::{Code, Span};
use crate::{Check, Content, Diagnostic, compile, limits};

/// How far a scaled amount may be from what it should be, as a share of that.
const TOLERANCE: f64 = 0.02;
/// As much as a content's figure may have been rounded by, in grams.
const ROUNDING: f64 = 1e-4;

/// The text with each amount multiplied by `factor`, and every line where it was.
///
/// A result that compiles has been checked to give `factor` times the contents. One that does not
/// is returned as it is, for `compile` to say why.
pub fn rescale(text: &str, factor: f64, catalogue: &Catalogue) -> Result<String, Vec<Diagnostic>> {
    let refuse = |line, code, message: String, hint: &str| {
        vec![Span::whole_line(line).fault(code, message, hint).into()]
    };
    if !(1e-6..=1e6).contains(&factor) {
        let message = format!("a recipe cannot be scaled by {factor}");
        return Err(refuse(1, Code::BadAmount, message, "give a factor above 0, like 0.5 or 2"));
    }
    limits::admit(text).map_err(|fault| vec![fault.into()])?;
    if factor == 1.0 {
        return Ok(text.into());
    }
    let amounts = amounts::find(text, catalogue);
    let original = compile(text, catalogue).check;
    let (mut tried, mut mismatch) = (Vec::new(), None);
    for choices in Choices::ALL {
        let scaled = edit::apply(text, &amounts, factor, choices, catalogue)?;
        if tried.contains(&scaled) {
            continue;
        }
        let check = compile(&scaled, catalogue).check;
        tried.push(scaled.clone());
        if !check.ok {
            continue;
        }
        // What is too large or too small as it is written is checked against a third size.
        let third = |ratio: f64| {
            let text = edit::apply(text, &amounts, factor * ratio, choices, catalogue).ok()?;
            Some((compile(&text, catalogue).check, ratio.recip())).filter(|own| own.0.ok)
        };
        let known = original.ok.then(|| (original.clone(), factor));
        let found = match known
            .or_else(|| [0.5, 2.0, 0.8, 1.25, 0.4, 2.5].into_iter().find_map(third))
        {
            Some((known, ratio)) => difference(text, &known, &check, ratio),
            None => Some((1, "no other size of this recipe compiles, to check it against".into())),
        };
        match found {
            None => return Ok(scaled),
            Some(own) => mismatch = mismatch.or(Some(own)),
        }
    }
    match mismatch {
        Some((line, message)) => {
            Err(refuse(line, Code::BadAmount, message, "write the amount as a mass or a volume"))
        }
        None => Ok(tried.pop().unwrap_or_default()),
    }
}

/// The contents of each vessel that a step adds to, less an acid or a base that the reader chose.
fn made<'a>(text: &str, check: &'a Check) -> Vec<Vec<&'a Content>> {
    let text = text.to_lowercase();
    let is_filled = |name: &str| check.steps.iter().any(|step| step.to.as_deref() == Some(name));
    let is_dosed = |own: &&Content| {
        let doses =
            check.steps.iter().filter(|step| step.substance.as_ref() == Some(&own.substance));
        let is_titrant =
            doses.clone().next().is_some() && doses.clone().all(|step| step.text.contains("until"));
        !is_titrant || (text.contains(&own.substance.to_lowercase()) && !text.contains("ph"))
    };
    let vessels = check.objects.iter().filter(|own| is_filled(&own.name));
    let contents = vessels.filter_map(|own| own.held.as_ref());
    contents
        .map(|own| own.contents.iter().filter(is_dosed).collect::<Vec<_>>())
        .filter(|own| !own.is_empty())
        .collect()
}

/// The line and the words for the first content that is not `ratio` times what it was.
fn difference(text: &str, before: &Check, after: &Check, ratio: f64) -> Option<(usize, String)> {
    let grams = |vessel: &[&Content], name: &str| -> f64 {
        vessel.iter().filter(|own| own.substance == name).map(|own| own.grams).sum()
    };
    let odd_one = |old: &[&Content], new: &[&Content]| {
        let is_off = |own: &&&Content| {
            let expected = ratio * grams(old, &own.substance);
            (grams(new, &own.substance) - expected).abs()
                > TOLERANCE * expected + ROUNDING * (1.0 + ratio)
        };
        old.iter().chain(new).find(is_off).map(|own| own.substance.clone())
    };
    let mut new = made(text, after);
    for old in made(text, before) {
        if let Some(at) = new.iter().position(|own| odd_one(&old, own).is_none()) {
            new.remove(at);
            continue;
        }
        let name = odd_one(&old, new.first().map_or(&[], |own| own)).unwrap_or_default();
        let step = after.steps.iter().find(|step| step.substance.as_ref() == Some(&name));
        let message = format!("the amount of {name} does not scale with the rest");
        return Some((step.map_or(1, |own| own.line), message));
    }
    (!new.is_empty()).then(|| (1, "the scaled recipe fills more vessels than this one".into()))
}
