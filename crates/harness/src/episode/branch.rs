//! Skips the physics that a run shares with a recorded one.
//!
//! A run is a function of its start and its actions. So for as long as the expert repeats a
//! recording's actions it can be shown the recording's truths, and the simulator need only take up
//! from just before the first action that differs. The result is that of simulating it all.

use labwright_expert::{Bench, SkillProgram, Stopped, perform};
use labwright_robot::{Action, Description};
use labwright_sim::Snapshot;
use labwright_world::Truth;

use super::{Course, Episode, Recording};

/// Each holds a copy of the whole simulator.
const MOST_CHECKPOINTS: usize = 24;

/// Evenly spaced states of one episode. The spacing doubles whenever there are too many.
pub(crate) struct Checkpoints {
    /// In actions.
    spacing: usize,
    states: Vec<(Snapshot, Course)>,
}

impl Episode {
    /// Records a fresh episode so that others can branch from it.
    pub(crate) fn record_for_branching(&mut self) {
        self.record();
        self.checkpoints = Some(Checkpoints { spacing: 20, states: Vec::new() });
    }

    pub(super) fn offer_checkpoint(&mut self) {
        let Some(Checkpoints { spacing, states }) = &mut self.checkpoints else { return };
        if states.len() == MOST_CHECKPOINTS {
            *spacing *= 2;
            states.retain(|(_, course)| course.actions_taken.is_multiple_of(*spacing));
        }
        if self.course.actions_taken.is_multiple_of(*spacing) {
            states.push((self.sim.snapshot(), self.course.clone()));
        }
    }
}

/// A fresh episode, which is stepped only once it parts from its trunk.
pub(crate) struct Branch<'a> {
    episode: &'a mut Episode,
    /// An episode of the same task and start; none once they have parted.
    trunk: Option<(&'a Recording, &'a Checkpoints)>,
    shared_actions: usize,
    on_skill: &'a mut dyn FnMut(usize, &Truth),
}

impl<'a> Branch<'a> {
    /// `on_skill` hears the index of each skill as it begins, then their number if all were done.
    pub fn perform(
        program: &SkillProgram,
        episode: &'a mut Episode,
        trunk: Option<(&'a Recording, &'a Checkpoints)>,
        on_skill: &'a mut dyn FnMut(usize, &Truth),
    ) {
        let mut branch = Self { episode, trunk, shared_actions: 0, on_skill };
        let performed = perform(program, &mut branch);
        if performed.is_ok() {
            branch.begin(program.skills.len());
        }
        // If that ends the episode, its result says so.
        let _ = branch.part();
        branch.episode.note(performed);
    }

    /// Brings the episode up to the last shared action.
    fn part(&mut self) -> Result<(), Stopped> {
        let Some((recording, checkpoints)) = self.trunk.take() else { return Ok(()) };
        let mut states = checkpoints.states.iter();
        if let Some((snapshot, course)) =
            states.rfind(|(_, course)| course.actions_taken <= self.shared_actions)
        {
            self.episode.sim.restore(snapshot);
            self.episode.course = course.clone();
        }
        let rest = &recording.actions[self.episode.course.actions_taken..self.shared_actions];
        rest.iter().try_for_each(|action| self.episode.step(action))
    }
}

impl Bench for Branch<'_> {
    fn description(&self) -> &Description {
        self.episode.description()
    }

    fn truth(&self) -> &Truth {
        match self.trunk {
            Some((recording, _)) => &recording.truths[self.shared_actions],
            None => self.episode.truth(),
        }
    }

    fn step(&mut self, action: Action) -> Result<(), Stopped> {
        self.step_each(&[action])
    }

    fn step_each(&mut self, actions: &[Action]) -> Result<(), Stopped> {
        // The trunk's last action ended it, so that one is really taken.
        let shared = self.trunk.and_then(|(recording, _)| recording.actions.split_last());
        let next = shared.and_then(|(_, shared)| shared.get(self.shared_actions));
        if next.is_some_and(|next| next == actions) {
            self.shared_actions += 1;
            return Ok(());
        }
        self.part()?;
        self.episode.step(actions)
    }

    fn begin(&mut self, skill: usize) {
        let truth = match self.trunk {
            Some((recording, _)) => &recording.truths[self.shared_actions],
            None => self.episode.truth(),
        };
        (self.on_skill)(skill, truth);
    }
}

#[cfg(test)]
mod tests {
    use labwright_expert::skills::Place;

    use super::Branch;
    use crate::{Episode, Outcome, Start, Task};

    #[test]
    fn a_branch_ends_exactly_as_the_whole_run_does() {
        let task = Task::compile("test", "Put the beaker on the green mat.").unwrap();
        let start = Start::default();
        let trunk = Episode::play(&task, &start, |episode| {
            episode.record_for_branching();
            episode.perform(&task.program);
        });
        let shared = trunk.recording.as_ref().zip(trunk.checkpoints.as_ref());
        let (mut astray, mut cut_short) = (task.program.clone(), task.program.clone());
        astray.skills[1].skill = Place { on: None }.into();
        cut_short.skills.pop();
        let failure = Outcome::Failure;
        let cases = [(&task.program, Outcome::Success), (&astray, failure), (&cut_short, failure)];
        for (program, outcome) in cases {
            let whole = Episode::play(&task, &start, |episode| episode.perform(program)).result;
            let branched = Episode::play(&task, &start, |episode| {
                episode.record();
                Branch::perform(program, episode, shared, &mut |_, _| {});
            });
            assert_eq!((&branched.result, whole.outcome), (&whole, outcome));
            let stepped = branched.recording.unwrap().actions.len() as f64;
            assert!(stepped <= whole.simulated_s * 10.0 - 20.0, "no physics was skipped");
        }
    }
}
