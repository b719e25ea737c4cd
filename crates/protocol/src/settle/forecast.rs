//! What each vessel will hold, before any has a size.

use labwright_world::Mixture;

use super::Item;
use crate::Amount;
use crate::ground::{Act, Agitation, Draft, Measure, Source};
use crate::ledger::{self};

#[derive(Clone, Default)]
pub(super) struct Load {
    /// The most that it holds, as a share of the size that is comfortable for what is then done.
    pub comfortable_ml: f64,
    pub peak_ml: f64,
    /// The least that it holds while it is stirred.
    pub stirred_ml: Option<f64>,
    pub is_carried: bool,
    pub is_poured_into: bool,
    /// The vessels whose open amounts it gets some of, itself included.
    pub fed_by: Vec<usize>,
}

pub(super) struct Forecast {
    /// For each entity.
    pub loads: Vec<Load>,
    /// For each step, how long it lasts in the lab.
    pub seconds: Vec<f64>,
    /// For each step, the amount that it comes to if it is a transfer.
    pub amounts: Vec<Option<Amount>>,
}

/// How full a vessel may be, as a share of its nominal size.
const STANDING: f64 = 0.85;
const CARRIED: f64 = 0.7;
const SHAKEN: f64 = 0.5;

/// `end` is 0 for the least that open amounts can be, and 1 for the most.
pub(super) fn play(draft: &Draft, items: &[Item], end: usize) -> Forecast {
    let start = |item: &Item| {
        let factor = item.fill.map_or(1.0, |fill| fill[end]);
        let mut mixture = Mixture::default();
        for (substance, grams) in &item.contents {
            mixture.add(Mixture::of(draft.substances[*substance].reagent.clone(), grams * factor));
        }
        mixture
    };
    let mut held: Vec<Mixture> = items.iter().map(start).collect();
    let mut loads = vec![Load::default(); items.len()];
    let note = |load: &mut Load, mixture: &Mixture, share: f64| {
        load.peak_ml = load.peak_ml.max(mixture.volume_ml());
        load.comfortable_ml = load.comfortable_ml.max(mixture.volume_ml() / share);
    };
    for (id, item) in items.iter().enumerate() {
        note(&mut loads[id], &held[id], STANDING);
        loads[id].fed_by.extend(item.fill.map(|_| id));
    }
    let (mut seconds, mut amounts) = (Vec::new(), Vec::new());
    for step in &draft.steps {
        if let Some(id) = step.act.carried() {
            loads[id].is_carried = true;
            note(&mut loads[id], &held[id], CARRIED);
        }
        let (mut length, mut moved) = (0.0, None);
        match &step.act {
            Act::Transfer(transfer) => {
                let mut amount = match transfer.measure {
                    Measure::Amount(amount) => amount,
                    Measure::UpTo(ml) => {
                        Amount::Ml(super::tidy(ml - held[transfer.to].volume_ml()))
                    }
                };
                let portion = match transfer.from {
                    Source::Stock(substance) => {
                        let reagent = &draft.substances[substance].reagent;
                        Mixture::of(reagent.clone(), super::stocks::grams(amount, reagent).max(0.0))
                    }
                    Source::Vessel(id) => {
                        let fed_by = loads[id].fed_by.clone();
                        let share = amount.share_of(&held[id], &held[transfer.to]);
                        if fed_by.is_empty() && ledger::is_all(share) {
                            amount = Amount::All;
                        }
                        if matches!(amount, Amount::All | Amount::Share(_)) {
                            let own = &mut loads[transfer.to].fed_by;
                            *own = fed_by
                                .into_iter()
                                .chain(own.iter().copied())
                                .collect::<std::collections::BTreeSet<_>>()
                                .into_iter()
                                .collect();
                        }
                        held[id].take(share)
                    }
                };
                held[transfer.to].add(portion);
                loads[transfer.to].is_poured_into = true;
                note(&mut loads[transfer.to], &held[transfer.to], STANDING);
                moved = Some(amount);
            }
            &Act::Agitate { vessel, motion, until } => {
                let (load, mixture) = (&mut loads[vessel], &mut held[vessel]);
                let is_stirred = matches!(motion, Agitation::Stir(_));
                note(load, mixture, if is_stirred { CARRIED } else { SHAKEN });
                if is_stirred {
                    load.stirred_ml =
                        Some(load.stirred_ml.unwrap_or(f64::MAX).min(mixture.volume_ml()));
                }
                length = ledger::agitate(mixture, until);
            }
            &Act::Wait(own) => length = own,
            _ => {}
        }
        seconds.push(length);
        amounts.push(moved);
    }
    Forecast { loads, seconds, amounts }
}
