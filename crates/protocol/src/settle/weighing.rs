//! The balance and the spatula that suit each dose by mass.

use std::sync::Arc;

use labwright_world::{Catalogue, Model};

use super::Item;
use super::equipment::{is_idle, loads_of};
use super::forecast::Forecast;
use super::holders::{is_unscrewed, takes};
use crate::Amount;
use crate::grammar::lexicon::{BALANCE, SPATULA};
use crate::ground::{Act, Draft, Id, Measure, Transfer, Way};
use crate::validate::LEAST_POURED_G;

/// The usual spatula and the usual balance measure out no less.
const LEAST_COARSE_G: f64 = 0.1;

fn is_fine(transfer: &Transfer) -> bool {
    matches!(transfer.measure, Measure::Amount(Amount::Grams(grams)) if grams < 0.999 * LEAST_COARSE_G)
}

/// A powder that is measured by volume, or as a share, may turn out to be too little to pour.
pub(super) fn scoop_what_is_little(draft: &mut Draft, forecast: &Forecast) {
    for (at, result) in forecast.results.iter().enumerate() {
        let Act::Transfer(own) = &draft.steps[at].act else { continue };
        let is_poured =
            own.tool.is_none() && own.way != Way::Person && result.amount != Some(Amount::All);
        if is_poured && result.is_powder && result.grams < 0.999 * LEAST_POURED_G {
            draft.span = draft.steps[at].span;
            let spatula = draft.the_only(SPATULA);
            if let Act::Transfer(own) = &mut draft.steps[at].act {
                own.tool = Some(spatula);
            }
        }
    }
}

/// Gives the smallest doses of powder to a micro spatula.
pub(super) fn choose_spatulas(draft: &mut Draft, items: &mut Vec<Item>, catalogue: &Catalogue) {
    let is_micro = |own: &&Arc<Model>| own.least_scooped_g().is_some_and(|g| g < LEAST_COARSE_G);
    let Some(model) = catalogue.models().find(is_micro) else { return };
    let Some(usual) = draft.entities.iter().position(|own| own.noun == SPATULA) else { return };
    let uses = (0..draft.steps.len()).filter(|at| draft.steps[*at].act.involves(usual));
    let (fine, coarse): (Vec<_>, Vec<_>) =
        uses.partition(|at| matches!(&draft.steps[*at].act, Act::Transfer(own) if is_fine(own)));
    let Some(&first) = fine.first() else { return };
    draft.span = draft.steps[first].span;
    let micro = if coarse.is_empty() { usual } else { draft.supply(SPATULA) };
    items.resize(draft.entities.len(), Item::default());
    items[micro].model = Some(model.clone());
    draft.assume(format!("Less than {LEAST_COARSE_G} g is measured out with a micro spatula."));
    for at in fine {
        if let Act::Transfer(transfer) = &mut draft.steps[at].act {
            transfer.tool = Some(micro);
        }
    }
}

/// The analytical one, if it is to show milligrams and can bear all that stands on it.
pub(super) fn balance<'a>(
    draft: &Draft,
    items: &[Item],
    id: Id,
    catalogue: &'a Catalogue,
) -> Option<&'a Arc<Model>> {
    // Few liquids and solutions are denser, in grams a millilitre.
    const DENSEST: f64 = 1.9;
    let loads = loads_of(draft, id);
    let shows_milligrams = draft.steps.iter().any(
        |step| matches!(&step.act, Act::Transfer(own) if is_fine(own) && loads.contains(&own.to)),
    );
    let full_g = |own: &Model| 1000.0 * own.mass_kg + DENSEST * own.nominal_ml().unwrap_or(0.0);
    let models = loads.iter().filter_map(|load| items[*load].model.as_deref());
    let heaviest_g = models.map(full_g).fold(0.0, f64::max);
    let mut balances = catalogue.models().filter(|own| own.weighs_up_to_g.is_some());
    let usual = balances.next();
    balances.find(|own| shows_milligrams && own.weighs_up_to_g >= Some(heaviest_g)).or(usual)
}

/// A dose by mass can be seen only on a balance, so the first vessel that gets one starts on it.
pub(super) fn weigh_the_first_receiver(
    draft: &mut Draft,
    items: &mut Vec<Item>,
    catalogue: &Catalogue,
) {
    let Some(balance) = catalogue.models().find(|model| model.weighs_up_to_g.is_some()) else {
        return;
    };
    if (0..items.len()).any(|id| draft.entities[id].noun == BALANCE && !is_idle(draft, id)) {
        return;
    }
    let is_put =
        |id: Id| draft.steps.iter().any(|step| matches!(step.act, Act::Move(own, _) if own == id));
    let can_bear = |own: &Model| {
        balance.weighs_up_to_g >= own.nominal_ml().map(|ml| 1000.0 * own.mass_kg + ml)
    };
    let first = draft.steps.iter().find_map(|step| match &step.act {
        Act::Transfer(own)
            if matches!(own.measure, Measure::Amount(Amount::Grams(_)))
                && own.way != Way::Person =>
        {
            let fits = items[own.to]
                .model
                .as_ref()
                .is_some_and(|model| takes(balance, model) && can_bear(model));
            (fits
                && !draft.entities[own.to].with_person
                && !is_unscrewed(draft, own.to)
                && draft.entities[own.to].start.is_none()
                && !is_put(own.to))
            .then_some((own.to, step.span))
        }
        _ => None,
    });
    if let Some((id, span)) = first {
        draft.span = span;
        draft.entities[id].start = Some(draft.supply(BALANCE));
        items.push(Item::default());
        draft.assume(format!(
            "The {} starts on a balance, so that doses by mass can be seen.",
            draft.name(id)
        ));
    }
}
