//! Fixes what depends on how much the vessels hold: "all", "up to", end points and boiling.

use labwright_world::EndPoint;

use super::forecast::Forecast;
use super::tidy;
use crate::diagnostic::Code;
use crate::grammar::lexicon::Class;
use crate::ground::{Act, Draft, Measure};
use crate::wording::number;
use crate::{Amount, Assumption, Temperature};

pub(super) fn settle(draft: &mut Draft, forecast: &Forecast) {
    leave_what_is_so_already(draft, forecast);
    for (step, result) in draft.steps.iter_mut().zip(&forecast.results) {
        if let Act::Temper(temper) = &mut step.act
            && let Temperature::About(celsius) | Temperature::AtLeast(celsius) = temper.goal
            && result.boils_celsius.is_some_and(|boils| (celsius - boils).abs() <= 1.0)
        {
            temper.goal = Temperature::Boiling;
        }
        let Act::Transfer(transfer) = &mut step.act else { continue };
        transfer.ml = result.ml;
        let hint = "give the amount to add, like `Add 20 mL of water`";
        let amount = match (result.amount, transfer.measure) {
            (None, Measure::Turn(end)) => {
                let message = match end {
                    Some(EndPoint::Ph(ph)) => {
                        format!("no amount of this brings the pH to {}", number(ph))
                    }
                    _ => "no amount of this brings about that change of colour".into(),
                };
                let hint = "add an indicator first, and use an acid against a base";
                Err(step.span.fault(Code::CannotReach, message, hint))
            }
            (None, _) => continue,
            (Some(Amount::Until(_)), _) if result.ml < 1e-6 => {
                Err(step.span.fault(Code::CannotReach, "it is at that end point already", hint))
            }
            (Some(Amount::UpToMl(ml)), _) if result.ml <= 0.0 => {
                let message = format!("the vessel holds {} mL or more already", number(ml));
                Err(step.span.fault(Code::Overflow, message, hint))
            }
            // Without fine marks to fill to, a known shortfall is measured out like any other dose.
            (Some(Amount::UpToMl(_)), _)
                if forecast.loads[transfer.to].fed_by.is_empty()
                    && !matches!(
                        draft.entities[transfer.to].noun.class,
                        Class::Vessel("volumetric flask" | "graduated cylinder")
                    ) =>
            {
                Ok(Amount::Ml(tidy(result.ml)))
            }
            (Some(amount), _) => Ok(amount),
        };
        match amount {
            Ok(amount) => transfer.measure = Measure::Amount(amount),
            Err(fault) => draft.faults.push(fault),
        }
    }
}

/// A volume or a pH that needs nothing added is only checked, by a person.
fn leave_what_is_so_already(draft: &mut Draft, forecast: &Forecast) {
    const NEAR_PH: f64 = 0.1;
    // Shares of the volume: too little short of it to add any, and no more past it than a dose may be.
    const NEAR_ML: std::ops::RangeInclusive<f64> = 0.99..=1.05;
    for (at, result) in forecast.results.iter().enumerate() {
        let Act::Transfer(transfer) = &draft.steps[at].act else { continue };
        let name = draft.name(transfer.to);
        let (why, text) = match (transfer.measure, result.had_ph) {
            (Measure::UpTo(ml), _) if NEAR_ML.contains(&(result.had_ml / ml)) => (
                format!("The {name} holds {} mL already", number(tidy(result.had_ml))),
                format!("check that the volume is {} mL", number(ml)),
            ),
            (Measure::Turn(Some(EndPoint::Ph(goal))), Some(ph)) => {
                let shown = number((ph * 10.0).round() / 10.0);
                let why = match result.amount {
                    _ if (ph - goal).abs() <= NEAR_PH => format!("The pH is {shown} already"),
                    None if result.is_complex => format!(
                        "{}the simulated pH is {shown}, from which this does not take it to {}",
                        Assumption::WARNING,
                        number(goal)
                    ),
                    _ => continue,
                };
                (why, format!("check that the pH is {}", number(goal)))
            }
            _ => continue,
        };
        draft.assume_at(draft.steps[at].span.line, format!("{why}, so none is added."));
        draft.steps[at].act = Act::Clerical { verb: "check".into(), text };
    }
}
