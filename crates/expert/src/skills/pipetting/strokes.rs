//! Where in a vessel a pipette's end goes, and how the fingers work it there.

use glamx::DVec3;

use labwright_world::catalogue::{BULB_N, Draws, HOLDING_N, TRIGGER_N};
use labwright_world::cavity::Surface;

use crate::performer::{Outcome, Performer};

/// Past both ends of what works a trigger or a bulb.
const FIRM_N: f64 = BULB_N[1] + 2.0;

/// The height in a vessel from which `ml` can be drawn without taking air.
pub(super) fn drawing_height(
    performer: &Performer,
    tool: usize,
    vessel: usize,
    ml: f64,
) -> Outcome<f64> {
    const UNDER: f64 = 0.003;
    const ON_THE_FLOOR: f64 = 0.001;
    let state = performer.object(vessel);
    let cavity = state.model.cavity.as_ref().ok_or("it is not hollow")?;
    if state.is_covered() {
        return Err(format!("the {} is closed", state.name).into());
    }
    let (held_ml, lowest) =
        (state.contents.volume_ml(), performer.object(tool).model.reaches(cavity));
    if held_ml <= 0.0 || state.contents.is_powder() {
        return Err(format!("there is no liquid in the {}", state.name).into());
    }
    let under_ml = cavity.ml_under(Surface { up: DVec3::Z, level: lowest });
    if lowest > cavity.floor() + ON_THE_FLOOR && held_ml - under_ml < 0.98 * ml {
        return Err(format!("it does not reach that much of what is in the {}", state.name).into());
    }
    Ok((cavity.level((held_ml - ml).max(0.0)) - UNDER).max(lowest))
}

/// Just inside a vessel's mouth, and clear of the liquid even when `ml` has been added.
pub(super) fn delivering_height(
    performer: &Performer,
    tool: usize,
    vessel: usize,
    ml: f64,
) -> Outcome<f64> {
    const INSIDE: f64 = 0.008;
    const CLEAR: f64 = 0.003;
    let state = performer.object(vessel);
    let cavity = state.model.cavity.as_ref().ok_or("it is not hollow")?;
    if state.is_covered() {
        return Err(format!("the {} is closed", state.name).into());
    }
    let over = cavity.level(state.contents.volume_ml() + ml) + CLEAR;
    Ok(over.max(cavity.lip().y - INSIDE).max(performer.object(tool).model.reaches(cavity)))
}

/// One stroke of a micropipette's piston.
pub(super) fn trigger(performer: &mut Performer) -> Outcome {
    const PRESSED_N: f64 = TRIGGER_N[1] + 6.0;
    [PRESSED_N, PRESSED_N, HOLDING_N, HOLDING_N, HOLDING_N]
        .into_iter()
        .try_for_each(|newtons| performer.squeeze(newtons))
}

/// Keeps up a force until no more liquid moves.
fn bear(performer: &mut Performer, tool: usize, newtons: f64, patience: usize) -> Outcome {
    const MOST_ACTIONS: usize = 150;
    let mut still = 0;
    for _ in 0..MOST_ACTIONS {
        let before = performer.object(tool).contents.grams();
        performer.squeeze(newtons)?;
        let moved = (performer.object(tool).contents.grams() - before).abs();
        still = if moved > 2e-4 { 0 } else { still + 1 };
        if still >= patience {
            break;
        }
    }
    Ok(())
}

/// With the end under the surface, presses a bulb in and eases off until it holds `ml` to deliver.
/// The bulb is left part pressed.
pub(super) fn fill_bulb(performer: &mut Performer, tool: usize, draws: &Draws, ml: f64) -> Outcome {
    const CORRECTIONS: usize = 10;
    // It is approached from below, since rubber answers late when the force turns.
    const GAIN: f64 = 0.92;
    let newtons_per_ml = (BULB_N[1] - BULB_N[0]) / draws.bulb_ml();
    let mut newtons = (BULB_N[0] + 2.0 + ml * newtons_per_ml).min(BULB_N[1]);
    let actions = 3.0 + 7.0 * (newtons - BULB_N[0]) / (BULB_N[1] - BULB_N[0]);
    bear(performer, tool, newtons, actions as usize)?;
    let film_ml = draws.film_ml(ml).max(performer.object(tool).contents.volume_ml());
    for _ in 0..CORRECTIONS {
        let short_ml = ml + film_ml - performer.object(tool).contents.volume_ml();
        if short_ml <= 0.003 * ml || newtons < BULB_N[0] - 2.0 {
            break;
        }
        newtons -= GAIN * short_ml * newtons_per_ml;
        bear(performer, tool, newtons, 1)?;
    }
    Ok(())
}

pub(super) fn relax_bulb(performer: &mut Performer, tool: usize) -> Outcome {
    bear(performer, tool, HOLDING_N, 8)
}

/// Presses a bulb until it is empty, and eases it again.
pub(super) fn empty_bulb(performer: &mut Performer, tool: usize) -> Outcome {
    bear(performer, tool, FIRM_N, 4)?;
    bear(performer, tool, HOLDING_N, 2)
}

/// Once up and down in the liquid, ending with the tool empty and a bulb pressed in.
pub(super) fn up_and_down(
    performer: &mut Performer,
    tool: usize,
    draws: &Draws,
    ml: f64,
) -> Outcome {
    if draws.tip.is_some() {
        return trigger(performer).and_then(|()| trigger(performer));
    }
    let share = ml / draws.bulb_ml();
    bear(performer, tool, BULB_N[1] - 0.3 - share * (BULB_N[1] - BULB_N[0]), 2)?;
    bear(performer, tool, FIRM_N, 2)
}

/// Before a bulb mixes, its air must be out.
pub(super) fn flatten_bulb(performer: &mut Performer, tool: usize) -> Outcome {
    bear(performer, tool, FIRM_N, 9)
}
