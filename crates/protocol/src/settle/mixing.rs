//! Mixing that has to suit the vessel and what it holds, now that these are known.

use labwright_world::Model;

use super::Item;
use super::forecast::{Dissolving, Forecast};
use crate::grammar::lexicon::Class;
use crate::ground::{Act, Agitation, Draft, Measure};
use crate::{Amount, Assumption, Until};

/// For mixing that has lost the end which the text gave it.
const STAND_IN_S: f64 = 20.0;
const DISSOLVING_S: f64 = 120.0;

/// The text asks only for stirring, and names nothing to stir with.
pub(super) fn is_by_implied_rod(draft: &Draft, motion: Agitation) -> bool {
    matches!(motion, Agitation::Stir(rod)
        if draft.entities[rod].implied && draft.entities[rod].noun.class == Class::Rod)
}

/// Inversions cannot be counted on a stirrer.
pub(super) fn as_stirring(until: Until) -> Until {
    if let Until::Times(_) = until { Until::Seconds(STAND_IN_S) } else { until }
}

pub(super) fn suit(draft: &mut Draft, items: &[Item], forecast: &Forecast) {
    for at in 0..draft.steps.len() {
        let Act::Agitate { vessel, mut motion, mut until } = draft.steps[at].act else { continue };
        let (line, name) = (draft.steps[at].span.line, draft.name(vessel));
        let model = items[vessel].model.as_deref().filter(|own| own.can_be_carried());
        if is_by_implied_rod(draft, motion) && model.is_some_and(|own| !takes_a_rod(own)) {
            let is_tube = draft.entities[vessel].is_tube();
            motion = if is_tube { Agitation::Shake } else { Agitation::Swirl };
            let done = if is_tube { "shaken" } else { "swirled" };
            draft.assume_at(line, format!("No rod can stir the {name}, so it is {done}."));
        }
        let goes_on = || {
            draft.steps[at..].iter().any(|step| match &step.act {
                // It may be made up in another vessel.
                Act::Transfer(own) => {
                    own.to == vessel
                        || (own.from.vessel() == Some(vessel)
                            && matches!(own.measure, Measure::Amount(Amount::All)))
                }
                Act::Temper(own) => own.vessel == vessel,
                Act::Chore { object, .. } => *object == vessel,
                _ => false,
            })
        };
        let why = match forecast.results[at].dissolving {
            Dissolving::Done => None,
            Dissolving::Barely => Some("What it holds is very near saturation".to_owned()),
            // The validator refuses it.
            Dissolving::NotInWater if !goes_on() => None,
            Dissolving::NotInWater | Dissolving::NotAsModelled => Some(format!(
                "{}not all of it dissolves at this point, by each powder's solubility in plain water",
                Assumption::WARNING
            )),
        };
        if let Some(why) = why.filter(|_| until == Until::Dissolved) {
            let is_counted = matches!(motion, Agitation::Pipette(_) | Agitation::Invert);
            until = if is_counted { Until::Times(5) } else { Until::Seconds(DISSOLVING_S) };
            draft.assume_at(line, format!("{why}, so the {name} is mixed {until}."));
        }
        draft.steps[at].act = Act::Agitate { vessel, motion, until };
    }
}

fn takes_a_rod(model: &Model) -> bool {
    // In metres: the longest rod less its handle, and its radius with room to move.
    const DEEPEST: f64 = 0.34;
    const NARROWEST: f64 = 0.007;
    let is_wide = model.cavity.as_ref().is_some_and(|own| {
        own.lip().x.min(own.radius_at(own.floor() + NARROWEST)) >= NARROWEST - 1e-9
    });
    is_wide && model.height() <= DEEPEST && model.kind != "volumetric flask"
}
