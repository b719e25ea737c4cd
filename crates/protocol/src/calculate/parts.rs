//! Mixtures given in parts or as a ratio.

use labwright_world::reagent::{Dosed, Phase};

use super::figures::{Size, figure};
use super::item::Item;
use super::plan::{Fill, Origin, Plan, Portion, free_vessels, held_ml, named};
use super::request::Request;
use super::solution::no_volume;
use crate::diagnostic::{Code, Outcome};
use crate::ground::Draft;

/// Each substance with its number of parts, if the step gives them all.
pub(super) fn shares(request: &Request) -> Option<Vec<(Item, f64)>> {
    let items: Vec<_> =
        request.items.iter().chain(&request.contents).chain(&request.solvent).cloned().collect();
    let own = items.iter().map(|own| own.parts).collect::<Option<Vec<_>>>();
    let sides = own.or_else(|| Some(request.dilution.as_ref()?.sides.clone()))?;
    (sides.len() == items.len() && sides.len() > 1).then(|| items.into_iter().zip(sides).collect())
}

pub(super) fn mix(draft: &mut Draft, request: &Request, shares: &[(Item, f64)]) -> Outcome {
    let all: f64 = shares.iter().map(|own| own.1).sum();
    let held = shares.iter().enumerate().find_map(|(at, (own, _))| {
        Some((
            at,
            super::dilution::holder(draft, Some(own))
                .filter(|_| own.dose.is_none() && request.volume.is_none())?,
        ))
    });
    let part = shares.iter().find_map(|(own, parts)| Some(own.size()?.times(parts.recip())));
    let part =
        part.or(request.product.as_ref().and_then(Item::size).map(|own| own.times(all.recip())));
    let part =
        part.or(held.and_then(|(at, id)| Some(Size::Ml(held_ml(draft, id)? / shares[at].1))));
    let part = part.or(request
        .volume
        .or(draft.recipe.batch())
        .map(|ml| Size::Ml(if request.is_each { ml } else { ml / all })));
    let part = part.ok_or_else(|| no_volume(request.span))?;
    let is_powder = |own: &Item| {
        draft.catalogue.look_up(&own.words(), Dosed::Unsaid).reagent.phase == Phase::Powder
    };
    if let Some((own, _)) =
        shares.iter().find(|own| part.ml() > 0.0 && own.0.dose.is_none() && is_powder(&own.0))
    {
        let message =
            format!("cannot tell whether the parts of “{}” are by mass or by volume", own.words());
        return Err(own.span.fault(Code::MissingAmount, message, "give its mass"));
    }
    draft
        .assume(format!("Calculated: there are {} parts in all, and each is {part}.", figure(all)));
    let to_add = shares.iter().enumerate().filter(|(at, _)| held.is_none_or(|own| own.0 != *at));
    let portion = |(_, (own, parts)): (usize, &(Item, f64))| Portion {
        size: own.size().unwrap_or(part.times(*parts)),
        from: Origin::Named(named(own)),
        span: own.span,
    };
    let portions = to_add.map(portion).collect();
    let plan = Plan { span: request.span, portions, solvent: None, fill: Fill::None, ph: None };
    let vessels =
        held.map_or_else(|| free_vessels(draft, request.vessel.as_ref()), |own| Ok(vec![own.1]))?;
    vessels.into_iter().try_for_each(|id| plan.carry_out(draft, id))?;
    request
        .product
        .iter()
        .filter(|own| !own.name.is_empty())
        .for_each(|own| draft.christen(&own.words()));
    Ok(())
}
