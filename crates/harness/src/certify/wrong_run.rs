//! Really makes a mistake, and sees where the untouched specification fails it.

use labwright_expert::SkillProgram;
use labwright_judge::Reason;
use labwright_world::{Start, Truth};

use super::mistakes::{Figure, Mistake};
use super::{Skipped, WrongRun};
use crate::episode::{Branch, Checkpoints};
use crate::{Episode, EpisodeResult, Outcome, Recording, Task};

/// The most starts on which a mistake is tried, if it is essential and if it is not.
const MOST_STARTS: [usize; 2] = [3, 2];
/// The most times that the aim is corrected on one start.
const MOST_CORRECTIONS: usize = 3;

/// Where wrong runs are made.
pub(super) struct Ground<'a> {
    pub task: &'a Task,
    /// Those that the expert passed.
    pub starts: &'a [Start],
    /// The episode of the first of them.
    pub trunk: (&'a Recording, &'a Checkpoints),
}

struct Attempt {
    result: EpisodeResult,
    /// The wrong thing was really done.
    committed: bool,
    /// The factor on what was asked for, if a figure was altered.
    achieved: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Rejected,
    /// The judge let the altered step pass.
    Accepted,
    /// The expert broke down, or erred back to within the tolerance. That shows nothing.
    NotMade,
}

impl Ground<'_> {
    pub fn run(&self, mistake: &Mistake) -> Result<WrongRun, Skipped> {
        let starts =
            &self.starts[..MOST_STARTS[usize::from(!mistake.essential)].min(self.starts.len())];
        let mut attempt = self.aimed(mistake, &starts[0]);
        for start in &starts[1..] {
            if attempt.finding(mistake) == Finding::NotMade {
                attempt = self.aimed(mistake, start);
            }
        }
        let skipped = |reason: String| Err(Skipped { name: mistake.name.clone(), reason });
        let detail = attempt.detail();
        let finding = attempt.finding(mistake);
        let (rejected, detail) = match (finding, mistake.excuse) {
            (Finding::Rejected, _) => (true, detail),
            (Finding::Accepted, Some(excuse)) => return skipped(excuse.into()),
            (Finding::Accepted, None) => (false, format!("the judge let it pass: {detail}")),
            (Finding::NotMade, _) => {
                let reason = format!("the expert could not make this mistake: {detail}");
                match &mistake.fallback {
                    Some(fallback) => return self.run(fallback),
                    None if mistake.essential => (false, reason),
                    None => return skipped(reason),
                }
            }
        };
        Ok(WrongRun {
            name: mistake.name.clone(),
            rejected,
            made: finding != Finding::NotMade,
            step: mistake.step + 1,
            line: self.task.procedure.steps[mistake.step].line,
            index: attempt.result.index,
            outcome: attempt.result.outcome,
            state_hash: attempt.result.state_hash,
            detail,
        })
    }

    /// Corrects for the expert's own error, which may bring a near miss back within the tolerance.
    fn aimed(&self, mistake: &Mistake, start: &Start) -> Attempt {
        let Some(figure) = &mistake.figure else {
            return self.attempt(mistake, &mistake.program, start);
        };
        let with = |setting| {
            let mut program = mistake.program.clone();
            figure.set(&mut program, setting);
            self.attempt(mistake, &program, start)
        };
        let mut setting = figure.first_setting();
        let mut attempt = with(setting);
        for correction in 0..MOST_CORRECTIONS {
            let Some(achieved) = attempt.achieved.filter(|_| attempt.committed) else { break };
            let too_blunt = figure.is_wait() && correction == 0 && achieved < figure.aim;
            if !too_blunt && (figure.is_wait() || figure.is_missed_by(achieved)) {
                break;
            }
            setting += figure.aim - achieved;
            attempt = with(setting);
        }
        attempt
    }

    fn attempt(&self, mistake: &Mistake, program: &SkillProgram, start: &Start) -> Attempt {
        let spared = mistake.scene.clone().map(|scene| Task { scene, ..self.task.clone() });
        let trunk = (spared.is_none() && *start == self.starts[0]).then_some(self.trunk);
        let (mut skills_done, mut before, mut after) = (0, None, None);
        let mut on_skill = |skill: usize, truth: &Truth| {
            skills_done = skill;
            if mistake.figure.as_ref().is_some_and(|figure| figure.skill == skill) {
                before = Some(truth.clone());
            }
        };
        let played = Episode::play(spared.as_ref().unwrap_or(self.task), start, |episode| {
            Branch::perform(program, episode, trunk, &mut on_skill);
            after = Some(episode.truth().clone());
        });
        let verdict = played.result.verdict.as_ref();
        let reason = verdict.and_then(|verdict| Some(verdict.failure.as_ref()?.reason));
        // The judge stops some mistakes while they are being made.
        let caught = matches!(
            reason,
            Some(Reason::TooMuch | Reason::WrongRoute | Reason::OutOfOrder | Reason::TooEarly)
        ) || matches!(reason, Some(Reason::Premature | Reason::TooLate));
        let achieved = |figure: &Figure| figure.achieved(&before?, &after?, verdict?);
        Attempt {
            committed: match played.result.outcome {
                Outcome::Success => true,
                Outcome::Failure if reason.is_some_and(Reason::is_accident) => false,
                Outcome::Failure => caught || skills_done >= mistake.committed_after,
                Outcome::Budget | Outcome::Intervention | Outcome::Infrastructure => false,
            },
            achieved: mistake.figure.as_ref().and_then(achieved),
            result: played.result,
        }
    }
}

impl Attempt {
    fn finding(&self, mistake: &Mistake) -> Finding {
        // A wait is timed by the judge alone, so there is no second opinion on it.
        let measured = mistake.figure.as_ref().filter(|figure| !figure.is_wait());
        let missed = |figure: &Figure| self.achieved.is_some_and(|own| figure.is_missed_by(own));
        let failed_at = self.result.failure.as_ref().and_then(|failure| failure.step);
        match failed_at.map(|step| step - 1) {
            _ if !self.committed || !measured.is_none_or(missed) => Finding::NotMade,
            Some(step) if step < *mistake.blamed.start() => Finding::NotMade,
            Some(step) if mistake.blamed.contains(&step) => Finding::Rejected,
            _ => Finding::Accepted,
        }
    }

    fn detail(&self) -> String {
        let share = self.achieved.map(|own| format!("at {:.1}% of what was asked, ", own * 100.0));
        let ending = match &self.result.failure {
            None => "the run succeeded".into(),
            Some(failure) => match failure.step {
                Some(step) => format!("the run failed at step {step}: {}", failure.message),
                None => format!("the run failed: {}", failure.message),
            },
        };
        share.unwrap_or_default() + &ending
    }
}
