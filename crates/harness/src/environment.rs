//! An episode at a time, stepped by a learner.

use std::sync::Arc;

use labwright_robot::{Description, Picture};
use labwright_world::{Split, Start};
use serde::Serialize;

use crate::{ActionSpace, Episode, Eyes, Outcome, Task};

#[derive(Debug, Clone)]
pub struct Setup {
    pub task: Arc<Task>,
    pub split: Split,
    pub salt: String,
    pub space: ActionSpace,
    pub eyes: Eyes,
    /// Pictures come with their depths.
    pub depth: bool,
}

pub struct Environment {
    setup: Setup,
    robot: Description,
    episode: Option<Episode>,
}

/// What a learner gets after a reset or a step.
pub struct Moment {
    pub state: Vec<f32>,
    pub pictures: Vec<Picture>,
    /// 1 for the action that brings success.
    pub reward: f64,
    /// The judge has decided.
    pub terminated: bool,
    /// It has ended for any other reason.
    pub truncated: bool,
    pub standing: Standing,
}

/// For the learner's logs, and not for its policy.
#[derive(Debug, Serialize)]
pub struct Standing {
    pub is_success: bool,
    pub episode_index: u64,
    pub steps_passed: usize,
    pub steps_total: usize,
    /// That of the step that is due.
    pub step_text: String,
    /// `running` until it has ended.
    pub outcome: String,
    /// Empty unless it has ended without success.
    pub failure: String,
    pub state_hash: String,
}

impl Environment {
    pub fn new(setup: Setup) -> Self {
        Self { robot: setup.task.robot(), setup, episode: None }
    }

    /// Begins this episode of the split.
    pub fn reset(&mut self, index: u64) -> Result<Moment, String> {
        let Setup { task, split, salt, .. } = &self.setup;
        // Freed first, so that two are never in memory.
        self.episode = None;
        let begun = Episode::new(task, &Start { split: *split, index, salt: salt.clone() });
        let episode = begun.map_err(|error| format!("episode {index} could not start: {error}"))?;
        Ok(moment(&self.setup, self.episode.insert(episode), false))
    }

    /// Whether [`Self::step`] would take it.
    pub fn admit(&self, action: &[f32]) -> Result<(), String> {
        self.episode.as_ref().ok_or(NOT_BEGUN)?;
        self.setup.space.admit(&self.robot, action).map_err(|error| error.to_string())
    }

    /// After the end, nothing moves and the last moment is given again.
    pub fn step(&mut self, action: &[f32]) -> Result<Moment, String> {
        let episode = self.episode.as_mut().ok_or(NOT_BEGUN)?;
        let was_running = episode.outcome().is_none();
        episode.act(self.setup.space, action).map_err(|error| error.to_string())?;
        Ok(moment(&self.setup, episode, was_running))
    }

    /// The present moment, through other eyes.
    pub fn look(&mut self, eyes: &Eyes) -> Result<Vec<Picture>, String> {
        Ok(self.episode.as_mut().ok_or(NOT_BEGUN)?.look(eyes))
    }
}

const NOT_BEGUN: &str = "no episode has begun; call reset first";

fn moment(setup: &Setup, episode: &mut Episode, has_moved: bool) -> Moment {
    let (outcome, result) = (episode.outcome(), episode.result());
    let is_success = outcome == Some(Outcome::Success);
    let truncated = outcome == Some(Outcome::Infrastructure) || episode.is_out_of_time();
    let steps = &setup.task.procedure.steps;
    let due = episode.due().and_then(|at| steps.get(at)).or(steps.last());
    let look = if setup.depth { Episode::look_with_depth } else { Episode::look };
    Moment {
        state: episode.state(setup.space),
        pictures: look(episode, &setup.eyes),
        reward: f64::from(u8::from(is_success && has_moved)),
        terminated: outcome.is_some() && !truncated,
        truncated,
        standing: Standing {
            is_success,
            episode_index: result.index,
            steps_passed: result.steps_passed,
            steps_total: result.steps_total,
            step_text: due.map(|own| own.operation.to_string()).unwrap_or_default(),
            outcome: outcome.map_or("running".into(), |own| own.to_string()),
            failure: outcome.and(result.failure).map(|own| own.message).unwrap_or_default(),
            state_hash: result.state_hash,
        },
    }
}
