//! What `serve` and `trial` have in common: the tasks made ready, one trial, and the folder.

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use labwright_adapters::Encoders;
use labwright_agent::account::Prices;
use labwright_agent::{Brief, Budget, File, Launcher, Python, Session, Workspace};
use labwright_harness::report::Timeline;
use labwright_harness::score::{AgentTerms, Key, Settings};
use labwright_harness::trial::{Conducted, Goal, conduct, present};
use labwright_harness::{AnyTask, EpisodeResult, Perception, Senses, Sensors, engine};

use super::options::Conditions;
use crate::output::Output;
use crate::stored::{self, Kept, TRIALS, sitting};
use crate::{Error, Source, Starts, VERSION};

pub(super) const WORKSPACES: &str = "workspaces";

pub(super) struct Bench<'a> {
    conditions: &'a Conditions,
    budget: Budget,
    pub python: Python,
    pub tasks: Vec<AnyTask>,
    /// For each task, the instruction and its files.
    goals: Vec<(String, Vec<File>)>,
}

/// Who drives, and what they may be stopped by.
pub(super) struct Driving<'a> {
    pub launcher: Option<&'a Launcher>,
    pub prices: &'a Prices,
    pub experience: Option<(Vec<File>, bool)>,
    pub interrupted: &'a AtomicBool,
    pub observer: &'a dyn Fn(usize),
}

impl<'a> Bench<'a> {
    pub fn new(sources: &[Source], conditions: &'a Conditions) -> Result<Self, Error> {
        let budget = conditions.budget()?;
        let mut tasks = conditions.bridge.tasks(sources)?;
        let is_for_ours = conditions.rig.is_some()
            || conditions.sensors != Sensors::Ideal
            || conditions.goal.is_some_and(|own| own != Goal::Text);
        for task in &mut tasks {
            match task {
                AnyTask::Lab(own) => own.rig = conditions.rig.unwrap_or(own.rig),
                AnyTask::Bridged(own) if is_for_ours => {
                    return Err(Error::Usage(format!(
                        "--rig, --sensors and --goal are for our own lab, and not for {}",
                        own.name
                    )));
                }
                AnyTask::Bridged(_) => {}
            }
        }
        let python = Python::find(conditions.python.as_deref()).map_err(Error::Outside)?;
        let goal = |task: &AnyTask| match task {
            AnyTask::Lab(own) => present(own, conditions.goal.unwrap_or(own.goal), &Encoders)
                .map_err(|why| {
                    Error::Refused(format!("cannot show the goal of {}: {why}", own.name))
                }),
            AnyTask::Bridged(own) => Ok((own.listed.instruction.clone(), Vec::new())),
        };
        let goals = tasks.iter().map(goal).collect::<Result<_, _>>()?;
        Ok(Self { conditions, budget, python, tasks, goals })
    }

    pub fn settings(&self, agent: String, count: usize) -> Settings {
        let Conditions { sensors, perception, goal, starts: Starts { split, first, salt }, .. } =
            self.conditions.clone();
        let ours = self.tasks[0].lab();
        let terms = AgentTerms {
            model: None,
            effort: None,
            rig: ours.map(|own| own.rig),
            sensors,
            goal: goal.or(ours.map(|own| own.goal)).unwrap_or(Goal::Text),
            mcp: false,
            budget: self.budget,
            experience: "none".into(),
        };
        Settings {
            labwright: VERSION.into(),
            engine: engine(),
            policy: agent,
            perception,
            interface: None,
            agent: Some(terms),
            tasks: self.tasks.iter().map(AnyTask::terms).collect(),
            splits: vec![split],
            first,
            count,
            salt: salt.unwrap_or_default(),
            listed: Vec::new(),
        }
    }

    /// A task that does not fit its rig is better refused than scored.
    pub fn try_layouts(&self, settings: &Settings) -> Result<(), Error> {
        crate::bridges::admit(&self.tasks, settings)?;
        for task in self.tasks.iter().filter_map(AnyTask::lab) {
            let keys = settings.keys().into_iter().filter(|own| own.task == task.name).take(5);
            let mut tries: Vec<_> =
                keys.map(|own| task.layout(&own.start(&settings.salt))).collect();
            if let (true, Some(Err(why))) = (tries.iter().all(Result::is_err), tries.pop()) {
                return Err(Error::Refused(format!(
                    "{} cannot be laid out for the {}: {why}",
                    task.name, task.rig
                )));
            }
        }
        Ok(())
    }

    pub fn open(&self, folder: &Path, settings: &Settings, resume: bool) -> Result<Output, Error> {
        sitting::begin((folder, &[TRIALS, WORKSPACES]), ("trial", resume), settings, &self.tasks)
    }

    /// `ready` is called once the workspace is being served.
    pub fn conduct<T>(
        &self,
        key: &Key,
        workspace: &Workspace,
        driving: Driving,
        ready: impl FnOnce() -> io::Result<T>,
    ) -> Conducted {
        let Driving { launcher, prices, experience, interrupted, observer } = driving;
        let (at, budget) = (self.place_of(key), self.budget);
        let Conditions { sensors, perception, .. } = *self.conditions;
        let (task, (instruction, goal)) = (&self.tasks[at], self.goals[at].clone());
        let brief = Brief {
            instruction,
            goal,
            time_scale: task.lab().map_or(1.0, |own| own.scene.time_scale),
            budget,
            has_realistic_sensors: sensors == Sensors::Realistic,
            has_masks: perception == Perception::Masks,
            experience,
        };
        let furnish = |robot: &_| workspace.furnish(robot, &brief, &self.python);
        let session = Session { workspace, budget, launcher, prices, interrupted, observer };
        conduct(
            (task, &self.start(key), Senses { sensors, perception }),
            &session,
            &Encoders,
            furnish,
            ready,
        )
    }

    /// The result is written first, as it is what cannot be made again.
    pub fn keep(&self, output: &Output, trial: Conducted) -> Result<EpisodeResult, Error> {
        let (result, key) = (&trial.played.result, Key::of(&trial.played.result));
        output.put_all("", &[Kept::file(result.clone(), trial.played.actions.clone())])?;
        let files =
            Timeline::files(&trial, &self.tasks[self.place_of(&key)], &self.start(&key), &Encoders);
        let files = files.map_err(|error| Error::Outside(format!("cannot film {key}: {error}")))?;
        output.put_all(&format!("{}/", stored::trial_folder(&key)), &files)?;
        Ok(trial.played.result)
    }

    fn start(&self, key: &Key) -> crate::Start {
        key.start(self.conditions.starts.salt.as_deref().unwrap_or_default())
    }

    fn place_of(&self, key: &Key) -> usize {
        self.tasks
            .iter()
            .position(|own| own.name() == key.task)
            .expect("the keys are of these tasks")
    }
}
