//! Choices that can be made only once the whole protocol has been read.

use crate::Amount;
use crate::ground::{Act, Draft, Measure, Source, Transfer, Way};

/// "Measure 50 mL of water and add it to the beaker" needs no vessel in between.
pub(super) fn skip_staging(draft: &mut Draft) {
    for id in 0..draft.entities.len() {
        let uses: Vec<usize> =
            (0..draft.steps.len()).filter(|at| draft.steps[*at].act.involves(id)).collect();
        let Some((&last, fills)) = uses.split_last().filter(|_| draft.entities[id].is_staging)
        else {
            continue;
        };
        let Act::Transfer(Transfer {
            from,
            to,
            measure: Measure::Amount(Amount::All),
            way,
            tool,
            ..
        }) = draft.steps[last].act
        else {
            continue;
        };
        let from_stock = |at: &usize| matches!(&draft.steps[*at].act, Act::Transfer(own) if own.to == id && (matches!(own.from, Source::Stock(_)) || at + 1 == last));
        if from != Source::Vessel(id) || !fills.iter().all(from_stock) {
            continue;
        }
        let mut doses: Vec<_> = fills.iter().map(|at| draft.steps[*at].clone()).collect();
        for dose in &mut doses {
            if let Act::Transfer(transfer) = &mut dose.act {
                transfer.to = to;
                if matches!(way, Way::Drawn | Way::Drops) {
                    (transfer.way, transfer.tool) = (way, tool);
                }
            }
        }
        draft.steps.splice(last..=last, doses);
        fills.iter().rev().for_each(|at| drop(draft.steps.remove(*at)));
    }
}

/// A vessel that is said to hold a substance, and has no other use, is the stock of it.
pub(super) fn draw_on_idle_vessels(draft: &mut Draft) {
    for id in 0..draft.entities.len() {
        let entity = &draft.entities[id];
        let is_spare = !entity.is_used() && entity.is_vessel() && entity.is_portable();
        let ([initial], true) = (&entity.initial[..], is_spare) else { continue };
        let (substance, mut line) = (initial.substance, None);
        for step in &mut draft.steps {
            if let Act::Transfer(transfer) = &mut step.act
                && transfer.from == Source::Stock(substance)
                && transfer.way != Way::Person
            {
                transfer.from = Source::Vessel(id);
                line.get_or_insert(step.span.line);
            }
        }
        if let Some(line) = line {
            let name = &draft.substances[substance].reagent.name;
            draft.assume_at(line, format!("The {name} comes from the {}.", draft.name(id)));
        }
    }
}
