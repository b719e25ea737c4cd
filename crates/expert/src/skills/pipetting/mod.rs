//! Work with whatever draws liquid.
//!
//! A micropipette's volume is set with the hand empty, and may be known only when the step begins.
//! So these skills take the tool up themselves, and hang it back if they must.

mod mix;
mod strokes;
mod tips;
mod transfer;
mod volume;

use labwright_world::catalogue::Draws;

pub use mix::PipetteMix;
pub use tips::{ChangeTip, DiscardTip};
pub use transfer::Pipette;
pub use volume::SetVolume;

use super::{Behaviour, Pick};
use crate::performer::{Outcome, Performer};

fn take_up(performer: &mut Performer, tool: usize) -> Outcome {
    if performer.held.is_some() {
        return performer.holding().map(drop);
    }
    Pick { object: performer.object(tool).name.clone(), to_tip: false }.perform(performer)
}

/// Has the tool in the hand, fit to draw this much at a stroke.
fn make_ready(performer: &mut Performer, tool: usize, ml: f64) -> Outcome {
    let takes_tips = performer.object(tool).model.takes_tips();
    if takes_tips {
        volume::set(performer, tool, ml * 1000.0)?;
    }
    take_up(performer, tool)?;
    if takes_tips && !performer.object(tool).tips.worn {
        tips::put_on(performer, tool)?;
    }
    Ok(())
}

fn draws_of(performer: &Performer, tool: usize) -> Outcome<Draws> {
    Ok(performer.object(tool).model.draws.clone().ok_or("it does not draw liquid")?)
}
