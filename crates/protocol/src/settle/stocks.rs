//! Supplies a bottle or a jar of each substance that the text adds without saying where from.

use std::sync::Arc;

use labwright_world::{Catalogue, Model, Reagent};

use super::Item;
use crate::Amount;
use crate::grammar::lexicon::{BOTTLE, JAR};
use crate::ground::{Act, Draft, DraftStep, Id, Measure, Source, Transfer};
use crate::wording::number;

/// A stock holds this many times what is needed, so that a dose is never "pour it all".
const FILL: [f64; 2] = [1.5, 3.0];
/// Of its nominal size.
const FULLEST: f64 = 0.9;
/// The spatula's bowl cannot gather the last of a bed of powder this deep, in metres.
const BED: f64 = 0.015;
/// The spatula fits into jars in this range of sizes, and reaches their powder.
const SCOOPED_ML: std::ops::RangeInclusive<f64> = 60.0..=125.0;

/// 0 for an amount that depends on the source.
pub(super) fn grams(amount: Amount, reagent: &Reagent) -> f64 {
    match amount {
        Amount::Grams(grams) => grams,
        Amount::Ml(ml) => ml * reagent.poured_grams_per_ml(),
        Amount::All | Amount::Share(_) => 0.0,
        _ => todo!(),
    }
}

struct Stock {
    id: Id,
    substance: usize,
    is_scooped: bool,
    needed_ml: f64,
}

fn vessels(catalogue: &Catalogue, is_powder: bool, is_scooped: bool) -> Vec<&Arc<Model>> {
    let fits = |model: &&Arc<Model>| {
        let is_reachable =
            !is_scooped || model.nominal_ml().is_some_and(|ml| SCOOPED_ML.contains(&ml));
        model.kind == if is_powder { "jar" } else { "bottle" }
            && model.can_be_carried()
            && is_reachable
    };
    catalogue.models().filter(fits).collect()
}

fn room_ml(model: &Model) -> f64 {
    FULLEST * model.nominal_ml().unwrap_or(0.0)
}

fn bed_ml(model: &Model, is_scooped: bool) -> f64 {
    let area = |cavity: &labwright_world::Cavity| {
        std::f64::consts::PI * cavity.radius_at(cavity.floor()).powi(2)
    };
    model.cavity.as_ref().filter(|_| is_scooped).map_or(0.0, |cavity| area(cavity) * BED * 1e6)
}

pub(super) fn supply(draft: &mut Draft, items: &mut Vec<Item>, catalogue: &Catalogue) {
    let mut stocks: Vec<Stock> = Vec::new();
    for step in std::mem::take(&mut draft.steps) {
        let Act::Transfer(
            transfer @ Transfer {
                from: Source::Stock(substance),
                measure: Measure::Amount(amount),
                ..
            },
        ) = &step.act
        else {
            draft.steps.push(step);
            continue;
        };
        let (substance, is_scooped) = (*substance, transfer.tool.is_some());
        let (reagent, is_powder) =
            (draft.substances[substance].reagent.clone(), draft.substances[substance].is_powder());
        let Some(&largest) = vessels(catalogue, is_powder, is_scooped).last() else { continue };
        let most_ml = room_ml(largest) / FILL[0] - bed_ml(largest, is_scooped);
        let ml = grams(*amount, &reagent) / reagent.poured_grams_per_ml();
        let parts = (ml / most_ml).ceil().max(1.0);
        if parts > 1.0 {
            draft.assume_at(step.span.line, format!("{amount} is more than one stock can give, so it is added in {parts} equal parts."));
        }
        let part = match *amount {
            Amount::Grams(grams) => Amount::Grams(grams / parts),
            Amount::Ml(ml) => Amount::Ml(ml / parts),
            other => other,
        };
        for _ in 0..parts as usize {
            let has_room = |own: &Stock| {
                own.substance == substance
                    && own.is_scooped == is_scooped
                    && own.needed_ml + ml / parts <= most_ml
            };
            let at = stocks.iter().position(has_room).unwrap_or_else(|| {
                draft.span = step.span;
                let id = draft.supply(if is_powder { JAR } else { BOTTLE });
                stocks.push(Stock { id, substance, is_scooped, needed_ml: 0.0 });
                stocks.len() - 1
            });
            stocks[at].needed_ml += ml / parts;
            let own = Transfer {
                from: Source::Vessel(stocks[at].id),
                measure: Measure::Amount(part),
                ..transfer.clone()
            };
            draft.steps.push(DraftStep { span: step.span, act: Act::Transfer(own) });
        }
    }
    items.resize(draft.entities.len(), Item::default());
    for stock in stocks {
        items[stock.id] = item(draft, &stock, catalogue);
    }
}

fn item(draft: &mut Draft, stock: &Stock, catalogue: &Catalogue) -> Item {
    let substance = &draft.substances[stock.substance];
    let models = vessels(catalogue, substance.is_powder(), stock.is_scooped);
    let needed_ml = |model: &Model| stock.needed_ml + bed_ml(model, stock.is_scooped);
    // The bed grows with the jar, so a larger one is taken only if the smaller will not do at all.
    let wanted = if stock.is_scooped { 2.0 } else { FILL[1] };
    let roomy = models.iter().find(|model| needed_ml(model) * wanted <= room_ml(model));
    let Some(&model) = roomy.or(models.last()) else { return Item::default() };
    let most =
        ((room_ml(model) / needed_ml(model) * 100.0).floor() / 100.0).clamp(FILL[0], FILL[1]);
    let grams = crate::check::rounded(needed_ml(model) * substance.reagent.poured_grams_per_ml());
    let message = format!(
        "The {} comes from a {} mL {}, which holds {} to {} times what is needed.",
        substance.reagent.name,
        number(model.nominal_ml().unwrap_or(0.0)),
        model.kind,
        FILL[0],
        number(most),
    );
    draft.assume_at(draft.entities[stock.id].span.line, message);
    Item {
        model: Some(model.clone()),
        contents: vec![(stock.substance, grams)],
        fill: Some([FILL[0], most]),
        stock_of: Some(stock.substance),
    }
}
