//! How much of a solid, a pure liquid or a stock gives a strength.

use labwright_world::reagent::{Dosed, Phase};

use super::figures::{Size, figure};
use super::item::Item;
use super::terms::Stated;
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::strength::{Basis, Strength};
use crate::ground::Draft;

/// What each millilitre of the result takes.
pub(super) struct Need {
    pub per_ml: Size,
    /// What is measured out, as a step would name it.
    pub source: String,
    /// The arithmetic, short of the volume.
    pub working: String,
}

/// `source.strength` is that of the stock, if it is one.
pub(super) fn need(draft: &Draft, source: &Item, target: &Stated) -> Outcome<Need> {
    if value(target.value).is_none_or(|own| !(own > 0.0 && own.is_finite())) {
        let message = format!("no amount can be calculated from “{}”", target.words);
        return Err(source.span.fault(
            Code::MissingAmount,
            message,
            "give one concentration, like `0.5 M`",
        ));
    }
    let is_stock = source.says("stock|concentrate|solution");
    let stock = source.stock.clone().or_else(|| source.strength.clone());
    if let Some(known) = draft.recipe.stock_of(source, target, is_stock).filter(|_| stock.is_none())
        && let Some(stock) = &known.strength
    {
        let name = if source.is_nameless() { &known.name } else { &source.name };
        return from_stock(draft, &Item { name: name.clone(), ..source.clone() }, stock, target);
    }
    match stock {
        Some(stock) => from_stock(draft, source, &stock, target),
        None if is_stock
            || source.is_nameless()
            || matches!(target.value, Strength::Fold(_) | Strength::UnitsPerMl(_)) =>
        {
            let message = format!(
                "the strength of the stock from which to make {} is not given",
                target.words
            );
            Err(source.span.fault(
                Code::MissingAmount,
                message,
                "name the stock with its strength, like `from the 10X stock`",
            ))
        }
        None => from_pure(draft, source, target),
    }
}

fn value(strength: Strength) -> Option<f64> {
    match strength {
        Strength::Molar(own)
        | Strength::Normal(own)
        | Strength::Percent(own, _)
        | Strength::Fold(own)
        | Strength::GramsPerMl(own)
        | Strength::UnitsPerMl(own) => Some(own),
        _ => None,
    }
}

/// The second over the first, if they are in like units.
pub(super) fn share(stock: Strength, target: Strength) -> Option<f64> {
    let is_alike = match (stock, target) {
        (Strength::Percent(_, Some(one)), Strength::Percent(_, Some(other))) => one == other,
        _ => std::mem::discriminant(&stock) == std::mem::discriminant(&target),
    };
    is_alike.then(|| Some(value(target)? / value(stock)?))?
}

fn grams_per_mol(draft: &Draft, source: &Item) -> Option<(f64, String)> {
    if let Some(grams) = source.grams_per_mol.or_else(|| draft.recipe.molar_mass_of(source)) {
        return Some((grams, format!("{} g/mol", figure_in_full(grams))));
    }
    let mass = draft.catalogue.look_up(&source.substance(), Dosed::ByMass).molar_mass?;
    let formula = mass.formula.map_or(String::new(), |own| format!(" of {own}"));
    let doubt = if mass.is_assumed { " (taken to be the form meant)" } else { "" };
    Some((
        mass.grams_per_mol,
        format!("{} g/mol{formula}{doubt}", figure_in_full(mass.grams_per_mol)),
    ))
}

fn figure_in_full(grams: f64) -> f64 {
    (grams * 100.0).round() / 100.0
}

fn no_molar_mass(source: &Item) -> Fault {
    let name = source.substance();
    let hint = format!("give it in brackets, like `{name} (180.16 g/mol)`, or give the mass");
    source.span.fault(Code::MissingAmount, format!("the molar mass of “{name}” is not known"), hint)
}

/// The grams of the pure substance in a millilitre, and the working.
fn grams_per_ml(draft: &Draft, source: &Item, stated: &Stated) -> Outcome<(f64, String)> {
    let words = stated.words.clone();
    let molar = match stated.value {
        Strength::GramsPerMl(grams) => return Ok((grams, words)),
        Strength::Percent(parts, None | Some(Basis::MassInVolume)) => {
            return Ok((parts / 100.0, format!("{} g in 100 mL", figure(parts))));
        }
        Strength::Molar(molar) => Some(molar),
        Strength::Normal(normal) => {
            let unit = format!("1 N {}", source.substance());
            let molar = draft.catalogue.look_up(&unit, Dosed::ByVolume).stock_molar;
            Some(normal * molar.ok_or_else(|| no_molar_mass(source))?)
        }
        Strength::Percent(parts, Some(Basis::VolumeInVolume)) => {
            let neat = draft.catalogue.look_up(&source.substance(), Dosed::ByVolume).neat;
            return Ok((parts / 100.0 * neat.grams_per_ml, words));
        }
        _ => None,
    };
    let Some(molar) = molar else {
        let message = format!("“{words}” cannot be turned into a mass in a volume");
        return Err(source.span.fault(
            Code::MissingAmount,
            message,
            "give the amount, or both strengths in the same unit",
        ));
    };
    let (grams, said) = grams_per_mol(draft, source).ok_or_else(|| no_molar_mass(source))?;
    Ok((molar * grams / 1e3, format!("{words} × {said}")))
}

fn from_stock(draft: &Draft, source: &Item, stock: &Stated, target: &Stated) -> Outcome<Need> {
    let named = Item { strength: Some(stock.clone()), ..source.clone() };
    let found = draft
        .catalogue
        .look_up(&format!("{} {}", stock.words, source.substance()), Dosed::ByVolume);
    let is_purity = matches!(stock.value, Strength::Percent(90.0.., None))
        && found.neat.phase == Phase::Powder
        && found.known_as.is_some();
    if is_purity {
        return from_pure(draft, source, target);
    }
    let share = match share(stock.value, target.value) {
        Some(share) => share,
        None => {
            let in_stock = match (stock.value, source.grams_per_ml) {
                (Strength::Percent(parts, None | Some(Basis::MassInMass)), Some(density)) => {
                    Some(parts / 100.0 * density)
                }
                // The table knows which acids are sold by mass.
                (Strength::Percent(..), None) => found.stock_grams_per_ml,
                _ => None,
            };
            let in_stock =
                in_stock.map_or_else(|| grams_per_ml(draft, source, stock).map(|own| own.0), Ok)?;
            grams_per_ml(draft, source, target)?.0 / in_stock
        }
    };
    if share > 1.0 + 1e-9 || share.is_nan() {
        let message = format!("{} cannot be made by diluting {}", target.words, stock.words);
        return Err(source.span.fault(Code::CannotReach, message, "start from a stronger stock"));
    }
    let ph = source.ph.map_or(String::new(), |ph| format!(" pH {ph}"));
    let form = if source.name.is_empty() { " stock" } else { "" };
    let article = if source.is_definite { "the " } else { "" };
    Ok(Need {
        per_ml: Size::Ml(share),
        source: format!("{article}{}{form}{ph}", named.words()),
        working: format!("{} ÷ {}", target.words, stock.words),
    })
}

fn from_pure(draft: &Draft, source: &Item, target: &Stated) -> Outcome<Need> {
    let is_by_formula = matches!(target.value, Strength::Molar(_) | Strength::Normal(_))
        && source.grams_per_mol.or_else(|| draft.recipe.molar_mass_of(source)).is_none();
    let hydrate = is_by_formula.then(|| draft.recipe.hydrates.applied_to(source)).transpose()?;
    let source = hydrate.as_ref().unwrap_or(source);
    let name = source.substance();
    let look_up = |name: &str, dosed| draft.catalogue.look_up(name, dosed);
    let found = look_up(&name, Dosed::ByMass);
    let is_liquid = found.neat.phase == Phase::Liquid && !source.says("solid|powder|crystals");
    // An acid comes as a strong solution, and not pure.
    let strong = format!("concentrated {name}");
    let in_strong = look_up(&strong, Dosed::ByVolume).stock_grams_per_ml;
    let is_sold_dissolved =
        is_liquid && in_strong.is_some_and(|own| own < 0.9 * found.neat.grams_per_ml);
    let liquid = match in_strong.is_some()
        && is_liquid
        && (is_sold_dissolved || found.stock_grams_per_ml != in_strong)
    {
        true => strong,
        false => name.clone(),
    };
    match target.value {
        Strength::Percent(parts, basis)
            if basis == Some(Basis::VolumeInVolume) || (basis.is_none() && is_liquid) =>
        {
            // A percentage of milk is mostly of its powder.
            if ((is_sold_dissolved || source.says("milk")) && basis.is_none())
                || (!is_liquid && found.known_as.is_some())
            {
                let message =
                    format!("{} of “{name}” may be meant in more than one way", target.words);
                return Err(source.span.fault(
                    Code::MissingAmount,
                    message,
                    "give the strength of the stock, or the amount",
                ));
            }
            let working = format!("{} mL in 100 mL", figure(parts));
            return Ok(Need { per_ml: Size::Ml(parts / 100.0), source: liquid, working });
        }
        Strength::Percent(_, None)
            if found.known_as.is_none()
                && look_up(&name, Dosed::ByVolume).reagent.phase == Phase::Liquid
                && source.grams_per_mol.is_none()
                && found.molar_mass.is_none()
                && !source.says("solid|powder|crystals") =>
        {
            let message =
                format!("cannot tell whether {} of “{name}” is by mass or by volume", target.words);
            return Err(source.span.fault(
                Code::MissingAmount,
                message,
                "write `w/v` or `v/v` after the percentage",
            ));
        }
        _ => {}
    }
    let (grams, working) = grams_per_ml(draft, source, target)?;
    let by_mass = !is_liquid
        || (!is_sold_dissolved
            && !matches!(target.value, Strength::Molar(_) | Strength::Normal(_)));
    if by_mass {
        return Ok(Need { per_ml: Size::Grams(grams), source: name, working });
    }
    let density = source
        .grams_per_ml
        .filter(|_| !is_sold_dissolved)
        .or(in_strong)
        .unwrap_or(found.neat.grams_per_ml);
    let working = format!("{working} ÷ {} g/mL", figure(density));
    Ok(Need { per_ml: Size::Ml(grams / density), source: liquid, working })
}

/// What is measured out for so many moles.
pub(super) fn of_moles(draft: &Draft, source: &Item, moles: f64) -> Outcome<(Size, String)> {
    let one_molar = Stated { value: Strength::Molar(1.0), words: format!("{} mol", figure(moles)) };
    if let Some(stock @ Stated { value: Strength::Molar(molar), .. }) = &source.strength {
        return Ok((
            Size::Ml(moles / molar * 1e3),
            format!("{} ÷ {}", one_molar.words, stock.words),
        ));
    }
    let need = match &source.strength {
        Some(stock) => {
            let trace = Stated { value: Strength::Molar(1e-9), ..one_molar };
            let need = from_stock(draft, source, stock, &trace)?;
            Need { per_ml: need.per_ml.times(1e9), ..need }
        }
        None => from_pure(draft, source, &one_molar)?,
    };
    Ok((need.per_ml.times(moles * 1e3), need.working))
}
