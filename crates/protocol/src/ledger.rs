//! The arithmetic of contents, which the compiler and the validator share.

use labwright_world::cavity::Surface;
use labwright_world::{Cavity, Mixture, Model};

use crate::Until;

/// How briskly the robot is expected to mix, on the scale of [`Mixture::advance`].
const AGITATION: f64 = 0.8;
/// What is left when the eye sees nothing more, as a share of the powder.
const TRACE: f64 = 0.002;

/// Whether a share is everything, as nearly as a person would count it.
pub(crate) fn is_all(share: f64) -> bool {
    (share - 1.0).abs() <= 0.005
}

/// The most that a vessel is taken to hold: a little over its nominal size, and short of its brim.
pub(crate) fn capacity_ml(model: &Model) -> f64 {
    let brim = model.cavity.as_ref().map_or(0.0, |cavity| cavity.brim_ml());
    model.nominal_ml().map_or(brim, |nominal| (0.9 * brim).clamp(nominal, OVER_NOMINAL * nominal))
}

/// What stays in a vessel because the tool's end does not get down to it.
pub(crate) fn out_of_reach_ml(tool: &Model, cavity: &Cavity) -> f64 {
    // From this near the floor, the last of the liquid clings to it.
    const ON_THE_FLOOR: f64 = 0.001;
    let lowest = tool.reaches(cavity);
    if lowest <= cavity.floor() + ON_THE_FLOOR { 0.0 } else { ml_below(cavity, lowest) }
}

/// What an upright vessel holds below this height.
pub(crate) fn ml_below(cavity: &Cavity, height: f64) -> f64 {
    cavity.ml_under(Surface { up: [0.0, 0.0, 1.0].into(), level: height })
}

pub(crate) const OVER_NOMINAL: f64 = 1.1;

/// Mixes it, and returns the lab seconds that this takes.
pub(crate) fn agitate(mixture: &mut Mixture, until: Until) -> f64 {
    let most = match until {
        Until::Seconds(seconds) => {
            mixture.advance(seconds, AGITATION);
            return seconds;
        }
        Until::Times(times) => return agitate(mixture, Until::Seconds(2.0 * f64::from(times))),
        Until::SecondsOrDissolved(seconds) => seconds,
        Until::Dissolved => 3600.0,
    };
    let mut seconds: f64 = 0.0;
    while seconds < most && mixture.undissolved_grams() > TRACE * mixture.solids_grams() {
        if until == Until::Dissolved && !mixture.can_all_dissolve() {
            break;
        }
        let step = (seconds / 4.0).max(2.0).min(most - seconds);
        mixture.advance(step, AGITATION);
        seconds += step;
    }
    if until == Until::Dissolved { seconds } else { most }
}
