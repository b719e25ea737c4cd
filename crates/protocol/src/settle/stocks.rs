//! Supplies a bottle or a jar of each substance that the text adds without saying where from.

use std::sync::Arc;

use labwright_world::{Catalogue, Model, Reagent};

use super::Item;
use crate::Amount;
use crate::grammar::lexicon::{BOTTLE, JAR, MICROTUBE};
use crate::ground::{Act, Draft, DraftStep, Id, Measure, Source, Transfer, Way};
use crate::ledger::ml_below;
use crate::wording::number;

/// A stock holds this many times what is needed, so that a dose is never "pour it all".
const FILL: [f64; 2] = [1.5, 3.0];
/// The person's holds this many times what they add.
const PERSONS_FILL: f64 = 1.3;
/// Of its nominal size.
const FULLEST: f64 = 0.9;
/// The spatula's bowl cannot gather the last of a bed of powder this deep, in metres.
const BED: f64 = 0.015;
/// Nor can a pipette draw from less liquid than this.
const DREGS: f64 = 0.004;
/// The spatula fits into jars in this range of sizes, and reaches their powder.
const SCOOPED_ML: std::ops::RangeInclusive<f64> = 60.0..=125.0;
/// Every pipette reaches the bottom of a bottle up to this size.
const DRAWN_ML: f64 = 125.0;

/// Of a transfer from a stock.
pub(super) fn grams(transfer: &Transfer, reagent: &Reagent) -> f64 {
    match transfer.measure {
        Measure::Amount(Amount::Grams(grams)) => grams,
        Measure::Amount(Amount::Ml(ml)) => ml * reagent.poured_grams_per_ml(),
        _ => transfer.ml * reagent.poured_grams_per_ml(),
    }
}

/// How it is got out of the stock.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Poured,
    Scooped,
    Drawn,
    /// By a pipette whose tip goes into a microtube.
    FinelyDrawn,
    Persons,
}

struct Stock {
    id: Id,
    substance: usize,
    how: Use,
    needed_ml: f64,
}

impl Use {
    fn of(transfer: &Transfer, items: &[Item]) -> Self {
        let draws = transfer.tool.and_then(|id| items[id].model.as_ref()?.draws.as_ref());
        match (transfer.way, transfer.tool, draws) {
            (Way::Person, ..) => Self::Persons,
            (_, _, Some(own)) if own.tip.is_some() && own.ml[1] <= 1.0 => Self::FinelyDrawn,
            (_, _, Some(_)) => Self::Drawn,
            (_, Some(_), None) => Self::Scooped,
            (_, None, None) => Self::Poured,
        }
    }

    /// What does for both, if one stock can.
    fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Persons, _) | (_, Self::Persons) => None,
            _ if self == other => Some(self),
            (Self::Scooped, _) | (_, Self::Scooped) => None,
            _ => Some(Self::Drawn),
        }
    }

    /// Smallest first.
    fn vessels(self, catalogue: &Catalogue, is_powder: bool) -> Vec<&Arc<Model>> {
        let of_kind = |kind: &'static str| {
            let usual = catalogue.models().filter(|model| !model.uncommon);
            usual.filter(move |model| model.kind == kind && model.can_be_carried())
        };
        let is_reachable = |model: &&Arc<Model>| {
            model.nominal_ml().is_some_and(|ml| match self {
                Self::Scooped => SCOOPED_ML.contains(&ml),
                Self::Drawn | Self::FinelyDrawn => ml <= DRAWN_ML,
                Self::Poured | Self::Persons => true,
            })
        };
        let tiny = of_kind("microtube").take(usize::from(self == Self::FinelyDrawn));
        tiny.chain(of_kind(if is_powder { "jar" } else { "bottle" }).filter(is_reachable)).collect()
    }

    /// What stays behind in it.
    fn bed_ml(self, model: &Model) -> f64 {
        let depth = match self {
            Self::Scooped => BED,
            Self::Drawn | Self::FinelyDrawn => DREGS,
            Self::Poured | Self::Persons => return 0.0,
        };
        model.cavity.as_ref().map_or(0.0, |cavity| ml_below(cavity, cavity.floor() + depth))
    }

    /// All that the largest stock can give.
    fn most_ml(self, catalogue: &Catalogue, is_powder: bool) -> Option<f64> {
        let largest = *self.vessels(catalogue, is_powder).last()?;
        let fill = if self == Self::Persons { PERSONS_FILL } else { FILL[0] };
        Some(room_ml(largest) / fill - self.bed_ml(largest))
    }
}

fn room_ml(model: &Model) -> f64 {
    FULLEST * model.nominal_ml().unwrap_or(0.0)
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
        let (substance, how) = (*substance, Use::of(transfer, items));
        let (reagent, is_powder) =
            (draft.substances[substance].reagent.clone(), draft.substances[substance].is_powder());
        let Some(most_ml) = how.most_ml(catalogue, is_powder) else {
            draft.steps.push(step);
            continue;
        };
        let ml = grams(transfer, &reagent) / reagent.poured_grams_per_ml();
        let parts = (ml / most_ml).ceil().max(1.0);
        if parts > 1.0 {
            let all = if let Amount::Grams(_) = amount { *amount } else { Amount::Ml(ml) };
            draft.assume_at(
                step.span.line,
                format!(
                    "{all} is more than one stock can give, so it is added in {parts} equal parts."
                ),
            );
        }
        for left in (0..parts as usize).rev() {
            let part = match *amount {
                Amount::Grams(grams) => Amount::Grams(grams / parts),
                Amount::UpToMl(_) | Amount::Until(_) if left == 0 => *amount,
                _ if parts == 1.0 => *amount,
                _ => Amount::Ml(ml / parts),
            };
            let has_room = |own: &Stock| {
                let most_ml = own.how.and(how).and_then(|both| both.most_ml(catalogue, is_powder));
                own.substance == substance
                    && most_ml.is_some_and(|most| own.needed_ml + ml / parts <= most)
            };
            let at = stocks.iter().position(has_room).unwrap_or_else(|| {
                draft.span = step.span;
                let id = draft.supply(if is_powder { JAR } else { BOTTLE });
                stocks.push(Stock { id, substance, how, needed_ml: 0.0 });
                stocks.len() - 1
            });
            stocks[at].needed_ml += ml / parts;
            stocks[at].how = stocks[at].how.and(how).unwrap_or(how);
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
    let (reagent, models) =
        (substance.reagent.clone(), stock.how.vessels(catalogue, substance.is_powder()));
    let needed_ml = |model: &Model| stock.needed_ml + stock.how.bed_ml(model);
    let wanted = match stock.how {
        // The bed grows with the vessel, so a larger one is taken only if the smaller will not do at all.
        Use::Scooped | Use::FinelyDrawn => 2.0,
        Use::Persons => PERSONS_FILL,
        Use::Poured | Use::Drawn => FILL[1],
    };
    let roomy = models.iter().find(|model| needed_ml(model) * wanted <= room_ml(model));
    let Some(&model) = roomy.or(models.last()) else { return Item::default() };
    let grams = needed_ml(model) * reagent.poured_grams_per_ml();
    let item =
        Item { model: Some(model.clone()), stock_of: Some(stock.substance), ..Item::default() };
    let entity = &mut draft.entities[stock.id];
    if stock.how == Use::Persons {
        entity.with_person = true;
        return Item {
            contents: vec![(stock.substance, super::tidy(grams * PERSONS_FILL))],
            ..item
        };
    }
    if model.needs_socket.is_some() {
        entity.noun = MICROTUBE;
    }
    let most =
        ((room_ml(model) / needed_ml(model) * 100.0).floor() / 100.0).clamp(FILL[0], FILL[1]);
    let up_to = if most > FILL[0] { format!(" to {}", number(most)) } else { String::new() };
    let message = format!(
        "The {} comes from a {} mL {}, which holds {}{up_to} times what is needed.",
        reagent.name,
        number(model.nominal_ml().unwrap_or(0.0)),
        model.kind,
        FILL[0],
    );
    let line = entity.span.line;
    draft.assume_at(line, message);
    Item {
        contents: vec![(stock.substance, crate::check::rounded(grams))],
        fill: Some([FILL[0], most]),
        ..item
    }
}
