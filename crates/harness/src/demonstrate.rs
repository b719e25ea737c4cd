//! One expert episode, shown frame by frame as a learner will meet it.

use std::io;

use labwright_robot::Picture;
use labwright_world::Start;

use crate::{ActionSpace, Episode, EpisodeResult, Eyes, Outcome, Task};

/// Restated actions are rounded otherwise, so that things may come to rest this many actions later.
const SPARE_ACTIONS: usize = 20;

/// Frames of holding still that follow the pass. A policy must stay at rest to pass, and one that
/// gives its actions in chunks learns nothing for the part of a chunk beyond an episode's end.
pub const RESTING_FRAMES: usize = 20;

/// What is seen, and then the action that is taken on seeing it.
pub struct Frame<'a> {
    pub state: Vec<f32>,
    pub pictures: Vec<Picture>,
    /// The index of the step that is due; the last one while things come to rest.
    pub step: usize,
    pub action: &'a [f32],
}

/// Shows no frame unless the expert's actions succeed in `space`. The frames come from playing them
/// again as any solver would give them, so what is shown is known to replay.
pub fn demonstrate(
    task: &Task,
    start: &Start,
    (space, eyes): (ActionSpace, &Eyes),
    mut show: impl FnMut(Frame) -> io::Result<()>,
) -> io::Result<EpisodeResult> {
    let played = Episode::play(task, start, |episode| episode.perform(&task.program));
    let (mut result, mut rows) = (played.result, played.actions.rows);
    if space != ActionSpace::Absolute && result.outcome == Outcome::Success {
        (result, rows) = restated(task, start, space, &rows)?;
    }
    if result.outcome != Outcome::Success {
        return Ok(result);
    }
    let mut episode = Episode::new(task, start).map_err(io::Error::other)?;
    let rest = rows.last().map(|last| holding_still(task, space, last));
    for action in rows.iter().chain(rest.iter().cycle().take(RESTING_FRAMES)) {
        let step = episode.due().unwrap_or(result.steps_total.saturating_sub(1));
        show(Frame { state: episode.state(space), pictures: episode.look(eyes), step, action })?;
        episode.act(space, action).map_err(io::Error::other)?;
    }
    if episode.result().state_hash != result.state_hash {
        return Err(io::Error::other(format!("episode {} did not replay", start.index)));
    }
    Ok(result)
}

fn holding_still(task: &Task, space: ActionSpace, last: &[f32]) -> Vec<f32> {
    let dimensions = space.dimensions(&task.robot());
    dimensions.iter().zip(last).map(|(own, last)| if own.is_delta { 0.0 } else { *last }).collect()
}

/// The same motion in another action space, and how it is judged there.
fn restated(
    task: &Task,
    start: &Start,
    space: ActionSpace,
    absolute: &[Vec<f32>],
) -> io::Result<(EpisodeResult, Vec<Vec<f32>>)> {
    let begin = || Episode::new(task, start).map_err(io::Error::other);
    let (mut model, mut copy, mut rows) = (begin()?, begin()?, Vec::new());
    let held = absolute.last().into_iter().cycle().take(SPARE_ACTIONS);
    for action in absolute.iter().chain(held) {
        if copy.outcome().is_some() {
            break;
        }
        let row = model.restate(space, action).map_err(io::Error::other)?;
        copy.act(space, &row).map_err(io::Error::other)?;
        rows.push(row);
    }
    Ok((copy.result(), rows))
}
