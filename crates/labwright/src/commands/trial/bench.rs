//! What `serve` and `trial` have in common: the tasks made ready, one trial, and the folder.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::{fs, io};

use labwright_adapters::Encoders;
use labwright_agent::account::Prices;
use labwright_agent::{Brief, Budget, File, Launcher, Python, Session, Workspace};
use labwright_harness::report::Timeline;
use labwright_harness::score::{AgentTerms, Key, Settings, TaskTerms};
use labwright_harness::trial::{Conducted, conduct, present};
use labwright_harness::{EpisodeResult, Task, engine};

use super::options::Conditions;
use crate::commands::evaluate::{TERMS, claim};
use crate::commands::run::REPORT;
use crate::output::Output;
use crate::stored::{self, EPISODES, Kept, RESULTS, TRIALS};
use crate::{Error, Source, VERSION, json_bytes};

pub(super) const WORKSPACES: &str = "workspaces";
/// A trial cannot be made again as it was, so a rerun sets the earlier ones aside.
const EARLIER: &str = "earlier";

pub(super) struct Bench<'a> {
    conditions: &'a Conditions,
    budget: Budget,
    pub python: Python,
    pub tasks: Vec<Task>,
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
        let mut tasks = Source::tasks(sources)?;
        tasks.iter_mut().for_each(|own| own.rig = conditions.rig.unwrap_or(own.rig));
        let python = Python::find(conditions.python.as_deref()).map_err(Error::Outside)?;
        let goal = |task: &Task| {
            let unshown =
                |why| Error::Refused(format!("cannot show the goal of {}: {why}", task.name));
            present(task, conditions.goal.unwrap_or(task.goal), &Encoders).map_err(unshown)
        };
        let goals = tasks.iter().map(goal).collect::<Result<_, _>>()?;
        Ok(Self { conditions, budget, python, tasks, goals })
    }

    pub fn settings(&self, agent: String, count: usize) -> Settings {
        let Conditions { sensors, goal, split, first, salt, .. } = self.conditions.clone();
        let terms = AgentTerms {
            model: None,
            effort: None,
            rig: self.tasks[0].rig,
            sensors,
            goal: goal.unwrap_or(self.tasks[0].goal),
            mcp: false,
            budget: self.budget,
            experience: "none".into(),
        };
        Settings {
            labwright: VERSION.into(),
            engine: engine(),
            policy: agent,
            interface: None,
            agent: Some(terms),
            tasks: self.tasks.iter().map(TaskTerms::of).collect(),
            splits: vec![split],
            first,
            count,
            salt: salt.unwrap_or_default(),
            listed: Vec::new(),
        }
    }

    /// A task that does not fit its rig is better refused than scored.
    pub fn try_layouts(&self, settings: &Settings) -> Result<(), Error> {
        for task in &self.tasks {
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
        let mut identity = serde_json::json!(settings);
        for passing in ["/labwright", "/engine"] {
            identity.pointer_mut(passing).map(serde_json::Value::take);
        }
        let output = claim(folder, &format!("trial {identity}"))?
            .add_places(&[TRIALS, WORKSPACES, EARLIER])?;
        let terms = json_bytes(settings);
        match fs::read(folder.join(TERMS)) {
            Ok(earlier) if resume && earlier != terms => {
                let folder = folder.display();
                return Err(Error::Refused(format!(
                    "the trials in {folder} were run with another engine, and cannot be resumed"
                )));
            }
            Ok(_) if !resume => {
                set_aside(folder).map_err(|error| Error::io("write to", folder, error))?
            }
            _ => {}
        }
        output.put_all("", &[(TERMS.into(), terms)])?;
        self.tasks.iter().try_for_each(|task| stored::keep_task(&output, task))?;
        Ok(output)
    }

    /// `ready` is called once the workspace is being served.
    pub fn conduct<T>(
        &self,
        key: &Key,
        workspace: &Workspace,
        driving: Driving,
        ready: impl FnOnce() -> io::Result<T>,
    ) -> Result<Conducted, Error> {
        let Driving { launcher, prices, experience, interrupted, observer } = driving;
        let (at, sensors, budget) = (self.place_of(key), self.conditions.sensors, self.budget);
        let (task, (instruction, goal)) = (&self.tasks[at], self.goals[at].clone());
        let brief = Brief {
            instruction,
            goal,
            time_scale: task.scene.time_scale,
            budget,
            has_realistic_sensors: sensors == labwright_harness::Sensors::Realistic,
            experience,
        };
        let furnished = workspace.furnish(&task.robot(), &brief, &self.python);
        furnished.map_err(|error| Error::io("write to", workspace.path(), error))?;
        let session = Session { workspace, budget, launcher, prices, interrupted, observer };
        Ok(conduct((task, &self.start(key), sensors), &session, &Encoders, ready))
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
        key.start(self.conditions.salt.as_deref().unwrap_or_default())
    }

    fn place_of(&self, key: &Key) -> usize {
        self.tasks.iter().position(|own| own.name == key.task).expect("the keys are of these tasks")
    }
}

fn set_aside(folder: &Path) -> io::Result<()> {
    let places = (1..).map(|number: u32| folder.join(EARLIER).join(number.to_string()));
    let place = places.into_iter().find(|own| !own.exists()).expect("numbers do not run out");
    fs::create_dir_all(&place)?;
    let names =
        [RESULTS, REPORT, TRIALS, EPISODES].into_iter().filter(|own| folder.join(own).exists());
    names.into_iter().try_for_each(|own| fs::rename(folder.join(own), place.join(own)))
}
