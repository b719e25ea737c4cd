//! The search: ground, write, try, audit the first failure, and test a revision of that stage.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::auditor::{self, Audit};
use crate::coder::{Revision, Situation};
use crate::grounding::Grounding;
use crate::knowledge::Lesson;
use crate::notebook::{Entry, Notebook};
use crate::recording::{Ending, Recording};
use crate::{Coder, Program};

/// So many scenes are tried at once, whatever the number of threads.
const BATCH: usize = 2;
/// For one failure of a program that mostly works.
const FEW_REVISIONS: usize = 3;

/// What a search can be made to do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Knowledge,
    Grounding,
    /// With their verifiers, the auditor and experiments.
    Stages,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rollout {
    /// By the task's judge, which says no more than this.
    pub passed: bool,
    pub recording: Recording,
}

/// The training scenes.
pub trait Proving: Sync {
    /// `number` counts the rollouts from 1. An error ends the search.
    fn roll(&self, number: usize, program: &Program, scene: usize) -> Result<Rollout, String>;
    fn write_down(&self, notebook: &Notebook) -> Result<(), String>;
}

pub struct Search<'a> {
    pub coder: &'a mut dyn Coder,
    pub proving: &'a dyn Proving,
    pub scenes: usize,
    pub budget: usize,
    pub without: &'a BTreeSet<Part>,
}

pub struct Found {
    pub program: Program,
    /// The training scenes that it passed, and those that it was tried on.
    pub passed: [usize; 2],
    pub rollouts_used: usize,
    pub notebook: Notebook,
    /// The evidence for and against each strategy that was tried.
    pub lessons: Vec<Lesson>,
}

struct Candidate {
    program: Program,
    /// By scene, with each rollout's number.
    rollouts: BTreeMap<usize, (usize, Rollout)>,
}

struct Run<'a> {
    search: Search<'a>,
    candidates: Vec<Candidate>,
    /// The one in favour.
    best: usize,
    used: usize,
    notebook: Notebook,
    lessons: Vec<Lesson>,
}

impl Search<'_> {
    /// It depends only on what its rollouts and its coder give, so it resumes by being run again.
    pub fn run(self) -> Result<Found, String> {
        let mut run = Run {
            search: self,
            candidates: Vec::new(),
            best: 0,
            used: 0,
            notebook: Notebook::default(),
            lessons: Vec::new(),
        };
        run.ground()?;
        let (program, why) = run.search.coder.write(&Situation {
            grounding: &run.notebook.grounding,
            history: &run.notebook.entries,
        })?;
        run.candidates.push(Candidate { program, rollouts: BTreeMap::new() });
        run.note(Entry::Adopted { program: 1, why })?;
        let mut worked_on = BTreeSet::new();
        while run.left() > 0 {
            let best = &run.candidates[run.best];
            let failed = best
                .rollouts
                .iter()
                .find(|(scene, own)| !own.1.passed && !worked_on.contains(&(run.best, **scene)))
                .map(|own| *own.0);
            let untried: Vec<_> =
                (0..run.search.scenes).filter(|own| !best.rollouts.contains_key(own)).collect();
            match failed {
                Some(scene) => {
                    worked_on.insert((run.best, scene));
                    run.mend(scene)?;
                }
                None if untried.is_empty() => break,
                None => run.try_on(
                    run.best,
                    &untried[..untried.len().min(if best.passes() == 0 { 1 } else { BATCH })],
                )?,
            }
        }
        let Run { mut candidates, best, used, notebook, lessons, .. } = run;
        let best = candidates.swap_remove(best);
        Ok(Found {
            passed: [best.passes(), best.rollouts.len()],
            program: best.program,
            rollouts_used: used,
            notebook,
            lessons,
        })
    }
}

impl Candidate {
    fn passes(&self) -> usize {
        self.rollouts.values().filter(|own| own.1.passed).count()
    }

    /// On these scenes: how many it passed, and then how many stages it got through.
    fn merit(&self, scenes: &[usize]) -> (usize, usize) {
        let rollouts = || scenes.iter().filter_map(|own| self.rollouts.get(own)).map(|own| &own.1);
        (
            rollouts().filter(|own| own.passed).count(),
            rollouts().map(|own| stages_done(&own.recording)).sum(),
        )
    }
}

fn stages_done(recording: &Recording) -> usize {
    recording.stages.len().saturating_sub(usize::from(recording.ending != Ending::Finished))
}

impl Run<'_> {
    fn left(&self) -> usize {
        self.search.budget - self.used
    }

    fn has(&self, part: Part) -> bool {
        !self.search.without.contains(&part)
    }

    fn note(&mut self, entry: Entry) -> Result<(), String> {
        self.notebook.entries.push(entry);
        self.search.proving.write_down(&self.notebook)
    }

    /// A probe that stops early is tried on one more scene.
    fn ground(&mut self) -> Result<(), String> {
        let Some((probe, wanted)) = self.search.coder.probe().filter(|_| self.has(Part::Grounding))
        else {
            return Ok(());
        };
        for scene in 0..self.search.scenes.min(self.left()).min(2) {
            let Rollout { recording, .. } =
                self.roll(&probe, (None, "probe"), &[scene])?.remove(0).1;
            self.notebook.grounding = Grounding::of(&wanted, &recording.measurements);
            if recording.ending == Ending::Finished {
                break;
            }
        }
        Ok(())
    }

    /// On as many of the scenes as the budget allows. It gives each rollout's number too.
    fn roll(
        &mut self,
        program: &Program,
        (at, purpose): (Option<usize>, &'static str),
        scenes: &[usize],
    ) -> Result<Vec<(usize, Rollout)>, String> {
        let (scenes, first, proving) =
            (&scenes[..scenes.len().min(self.left())], self.used + 1, self.search.proving);
        let rollouts = scenes.par_iter().enumerate().map(|(later, scene)| {
            Ok((first + later, proving.roll(first + later, program, *scene)?))
        });
        let rollouts = rollouts.collect::<Result<Vec<_>, String>>()?;
        self.used += rollouts.len();
        for (&scene, (number, rollout)) in scenes.iter().zip(&rollouts) {
            if let Some(own) =
                at.map(|own| &mut self.candidates[own]).filter(|own| own.program == *program)
            {
                own.rollouts.insert(scene, (*number, rollout.clone()));
            }
            if purpose != "probe" {
                self.learn(program, rollout);
            }
            let standing = self
                .candidates
                .get(self.best)
                .map_or(0.0, |own| own.passes() as f64 / own.rollouts.len().max(1) as f64);
            let (passed, ending) = (rollout.passed, rollout.recording.to_string());
            self.note(Entry::Rollout {
                number: *number,
                purpose,
                program: at.map(|own| own + 1),
                scene,
                passed,
                ending,
                standing,
            })?;
        }
        Ok(rollouts)
    }

    fn try_on(&mut self, candidate: usize, scenes: &[usize]) -> Result<(), String> {
        self.roll(&self.candidates[candidate].program.clone(), (Some(candidate), "trial"), scenes)
            .map(drop)
    }

    /// A pass speaks for every stage, and a failure against the one that is to blame.
    fn learn(&mut self, program: &Program, rollout: &Rollout) {
        let blamed = auditor::audit(program, &rollout.recording)
            .stage
            .filter(|_| !matches!(rollout.recording.ending, Ending::Broken(_)));
        let stages =
            program.stages.iter().enumerate().filter(|own| rollout.passed || Some(own.0) == blamed);
        self.lessons.extend(stages.filter_map(|own| {
            Some(Lesson { choice: own.1.choice.clone()?, worked: rollout.passed })
        }));
    }

    /// Tests revisions on the scene that failed, until one does better or there are no more.
    fn mend(&mut self, scene: usize) -> Result<(), String> {
        let (program, (number, failure)) = (
            self.candidates[self.best].program.clone(),
            self.candidates[self.best].rollouts[&scene].clone(),
        );
        if matches!(failure.recording.ending, Ending::Broken(_)) {
            return Ok(());
        }
        let audit = match self.has(Part::Stages) {
            true => self.search.coder.audit(
                &program,
                &failure.recording,
                auditor::audit(&program, &failure.recording),
            )?,
            false => Audit {
                stage: None,
                diagnosis: "unexplained".into(),
                reason: "the task was not done".into(),
                verdicts: Vec::new(),
            },
        };
        self.note(Entry::Audited { rollout: number, audit: audit.clone() })?;
        // One that has never worked gets more, but may only have met a hard scene.
        let most = if self.candidates[self.best].passes() == 0 {
            2 * FEW_REVISIONS
        } else {
            FEW_REVISIONS
        };
        for _ in 0..most {
            if self.left() == 0 {
                break;
            }
            let situation =
                Situation { grounding: &self.notebook.grounding, history: &self.notebook.entries };
            let Some(revision) = self.search.coder.revise(&situation, &program, &audit)? else {
                return self.note(Entry::Remark {
                    text: format!("The coder has no further revision for scene {scene}."),
                });
            };
            if self.experiment(revision, scene, &failure)? {
                break;
            }
        }
        Ok(())
    }

    /// Whether the revision took the place of the program in favour.
    fn experiment(
        &mut self,
        Revision { program, change }: Revision,
        scene: usize,
        failure: &Rollout,
    ) -> Result<bool, String> {
        let (candidate, reached) = (self.candidates.len(), stages_done(&failure.recording));
        // Only so much is run as it takes to test the prediction.
        let is_staged = self.has(Part::Stages)
            && reached + 1 < program.stages.len()
            && failure.recording.ending != Ending::Finished;
        let (tested, prediction) = match is_staged {
            true => (
                program.through(reached),
                format!("on scene {scene}, {} will be verified", program.stages[reached].name),
            ),
            false => (program.clone(), format!("scene {scene} will be passed")),
        };
        self.candidates.push(Candidate { program, rollouts: BTreeMap::new() });
        self.note(Entry::Hypothesis { program: candidate + 1, change, prediction })?;
        let outcome = self.roll(&tested, (Some(candidate), "experiment"), &[scene])?.remove(0).1;
        let supported =
            if is_staged { outcome.recording.ending == Ending::Finished } else { outcome.passed };
        self.note(Entry::Verdict {
            program: candidate + 1,
            supported,
            why: outcome.recording.to_string(),
        })?;
        let has_advanced = self.has(Part::Stages) && stages_done(&outcome.recording) > reached;
        if !(supported || has_advanced) {
            return Ok(false);
        }
        self.compare(candidate, scene)
    }

    /// On the scenes that the program in favour has had, for as long as the other could beat it.
    fn compare(&mut self, candidate: usize, first: usize) -> Result<bool, String> {
        let others =
            self.candidates[self.best].rollouts.keys().copied().filter(|own| *own != first);
        let scenes: Vec<_> = [first].into_iter().chain(others).collect();
        let bar = self.candidates[self.best].merit(&scenes);
        loop {
            let own = &self.candidates[candidate];
            let untried: Vec<_> =
                scenes.iter().copied().filter(|scene| !own.rollouts.contains_key(scene)).collect();
            let (merit, hope) = (own.merit(&scenes), own.passes() + untried.len());
            // With no rollout left, one that got further is still better than one that never passed.
            if merit > bar || (bar.0 == 0 && self.left() == 0) {
                self.best = candidate;
                let why = format!(
                    "it passed {} of these {} scenes, and the last {}",
                    merit.0,
                    scenes.len(),
                    bar.0
                );
                return self.note(Entry::Adopted { program: candidate + 1, why }).map(|()| true);
            }
            if untried.is_empty() || self.left() == 0 || hope < bar.0 + usize::from(bar.0 > 0) {
                return Ok(false);
            }
            self.try_on(candidate, &untried[..untried.len().min(BATCH)])?;
        }
    }
}
