//! A grasp that suited one place may not suit the next: a high mouth, or one between tall things.

use labwright_world::truth::Support;

use super::{Behaviour, Pick, PutBack};
use crate::performer::{Halt, Outcome, Performer};

/// Degrees below the horizontal, for a thing that is tipped and for one that is kept upright.
const TO_TIP: [f64; 3] = [50.0, 15.0, 70.0];
const UPRIGHT: [f64; 3] = [30.0, 80.0, 12.0];

/// Plans with the held thing. Failing that, puts it back, takes it at another slant and plans again.
pub(super) fn with_any_grasp<T>(
    performer: &mut Performer,
    mut plan: impl FnMut(&mut Performer) -> Outcome<T>,
) -> Outcome<T> {
    let first = match plan(performer) {
        Err(Halt::Cannot(reason)) => reason,
        planned => return planned,
    };
    let held = performer.holding()?;
    let is_vessel = |at: usize| performer.object(at).model.glassware.is_some();
    if matches!(held.origin_support, Support::Object(at) if is_vessel(at)) {
        return Err(first.into());
    }
    let pick = Pick { object: performer.object(held.object).name.clone(), to_tip: held.to_tip };
    for degrees in if held.to_tip { TO_TIP } else { UPRIGHT } {
        let retaken = PutBack {}.perform(performer);
        match retaken.and_then(|()| pick.slanting(performer, Some(degrees))) {
            Err(Halt::Cannot(_)) => break,
            other => other?,
        }
        match plan(performer) {
            Err(Halt::Cannot(_)) => {}
            planned => return planned,
        }
    }
    Err(first.into())
}
