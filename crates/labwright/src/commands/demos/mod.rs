mod advice;

use std::path::{Path, PathBuf};

use clap::Args;
use labwright_adapters::dataset::{self, Format, Recorder, Schema, Take};
use labwright_harness::score::{Key, Shard, TaskTerms};
use labwright_harness::{
    ActionSpace, Eyes, Outcome, Split, Stage, Start, Task, demonstrate, engine,
};
use serde::{Deserialize, Serialize};

use super::admit_range;
use crate::job::{Job, Parcel};
use crate::output::{File, Output, sizes};
use crate::stored::{self, Demonstrated, Manifest, Plan, TASKS};
use crate::{Error, Observer, Placement, Sight, Source, VERSION, json_bytes};

pub const DEFAULT_DEMONSTRATIONS: usize = 100;

/// Holds a folder for each episode until the dataset is put together.
const TAKES: &str = "takes";
const MOST_ATTEMPTS: u64 = 20;
/// Where the expert fails, the next start for that place is this far on. So no episode depends on
/// how another went.
const RETRY_STRIDE: u64 = 1_000_000_000;

#[derive(Debug, Clone, Args, Deserialize)]
pub struct DemoOptions {
    /// Successful episodes of each task
    #[arg(short = 'n', long, value_name = "N", default_value_t = DEFAULT_DEMONSTRATIONS)]
    pub episodes: usize,
    /// Write the dataset there; the same command resumes it
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// lerobot-v3, lerobot-v2.1 or hdf5
    #[arg(long, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    #[serde(flatten)]
    pub sight: Sight,
    /// The split that the starts come from
    #[arg(long, default_value = "train")]
    pub split: Split,
    /// Start at this episode of the split
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub first: u64,
    /// Any text gives a private set of episodes
    #[arg(long, value_name = "TEXT")]
    pub salt: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub placement: Placement,
}

#[derive(Debug, Serialize)]
pub struct Dataset {
    pub output: String,
    pub kept: usize,
    pub tried: usize,
    /// The share of the starts on which the expert succeeded.
    #[serde(rename = "yield")]
    pub share_kept: f64,
    pub frames: usize,
    /// How many episodes an earlier run had finished.
    pub resumed: usize,
    /// A shell line that trains on it; none for a shard.
    pub train_command: Option<String>,
    #[serde(flatten)]
    pub manifest: Manifest,
}

/// Writes exactly so many successful expert episodes of each task, or fails.
pub fn demos(
    sources: &[Source],
    options: &DemoOptions,
    observer: Observer,
) -> Result<Dataset, Error> {
    let DemoOptions { output: folder, episodes: count, format, placement, .. } = options;
    admit_range(options.first, *count, sources.len().max(1))?;
    let tasks = Source::tasks(sources)?;
    let plan = options.plan(&tasks)?;
    let output = claim(folder, &plan, placement.shard)?;
    if Manifest::is_in(folder) {
        let manifest = Manifest::read(folder)?;
        manifest.require_whole(folder, true)?;
        placement.shard.is_none().then(|| output.clear(TAKES)).transpose()?;
        return Ok(Dataset::of(folder, manifest.episodes.len(), manifest));
    }
    tasks.iter().try_for_each(|task| stored::keep_task(&output, task))?;

    let places = Shard::share(placement.shard, 0..tasks.len() * count);
    let takes: Vec<_> = places.iter().map(|at| (*at, take_folder(folder, *at))).collect();
    let waiting: Vec<_> =
        takes.iter().filter(|own| Take::read(&own.1).is_err()).map(|own| own.0).collect();
    let task = |at: usize| &tasks[waiting[at] / count];
    let first = |at: usize| Start {
        split: plan.split,
        index: plan.first + (waiting[at] % count) as u64,
        salt: plan.salt.clone(),
    };
    let (space, eyes) = (plan.schema.action_space, &plan.schema.eyes);
    placement.spread(
        (Stage::Demonstrations, waiting.len(), observer),
        |at| Job::Demonstration {
            task: Parcel::of(task(at)),
            first: first(at),
            format: *format,
            space,
            eyes: eyes.clone(),
        },
        |at| take(task(at), &first(at), *format, (space, eyes)),
        |at, files| output.put_all(&format!("{TAKES}/{}/", waiting[at]), &files),
    )?;
    let manifest = conclude(&output, plan, placement.shard, &takes)?;
    Ok(Dataset::of(folder, takes.len() - waiting.len(), manifest))
}

impl DemoOptions {
    fn plan(&self, tasks: &[Task]) -> Result<Plan, Error> {
        Source::require_one_rig(tasks)?;
        let (eyes, robot) = (self.sight.eyes(&tasks[0].robot())?, tasks[0].robot());
        self.format.admit(&eyes).map_err(Error::Usage)?;
        let action_space = self.sight.action_space.unwrap_or_default();
        let schema = Schema {
            format: self.format,
            eyes,
            action_space,
            action: action_space.dimensions(&robot),
            state: action_space.of_state().dimensions(&robot),
            tasks: tasks.iter().map(TaskTerms::of).collect(),
        };
        let (split, first, count) = (self.split, self.first, self.episodes);
        let salt = self.salt.clone().unwrap_or_default();
        Ok(Plan { labwright: VERSION.into(), engine: engine(), schema, split, first, count, salt })
    }
}

/// The files of the first successful episode of those that may stand in for `first`.
pub(crate) fn take(
    task: &Task,
    first: &Start,
    format: Format,
    sight: (ActionSpace, &Eyes),
) -> Result<Vec<File>, Error> {
    let failed =
        |error| Error::Outside(format!("cannot record {} {}: {error}", task.name, first.index));
    let mut discarded = Vec::new();
    for attempt in 0..MOST_ATTEMPTS {
        let start =
            Start { index: first.index.wrapping_add(attempt * RETRY_STRIDE), ..first.clone() };
        let mut recorder = Recorder::new(format, sight.1).map_err(failed)?;
        let result =
            demonstrate(task, &start, sight, |frame| recorder.push(frame)).map_err(failed)?;
        if result.outcome == Outcome::Success {
            return recorder.finish(result, discarded).map_err(failed);
        }
        discarded.push(result);
    }
    let cause = discarded.into_iter().find_map(|own| own.failure).map(|own| own.message);
    Err(Error::Refused(format!(
        "the expert failed {} on {MOST_ATTEMPTS} starts in a row: {}\n`labwright run` says more, and may find a way round.",
        task.name,
        cause.unwrap_or_default()
    )))
}

pub(super) fn take_folder(folder: &Path, episode: usize) -> PathBuf {
    folder.join(TAKES).join(episode.to_string())
}

pub(super) fn claim(folder: &Path, plan: &Plan, shard: Option<Shard>) -> Result<Output, Error> {
    let command = format!("demos {} {shard:?}", serde_json::json!(plan));
    Output::claim(folder, &command, &[])?.reserve(&[&Format::PLACES[..], &[TAKES, TASKS]].concat())
}

/// Puts the dataset together from each episode's number and folder. A shard keeps its takes instead.
pub(super) fn conclude(
    output: &Output,
    plan: Plan,
    shard: Option<Shard>,
    takes: &[(usize, PathBuf)],
) -> Result<Manifest, Error> {
    let failed = |error| Error::io("put together", output.folder(), error);
    let mut episodes = Vec::new();
    for (number, folder) in takes {
        let Take { episode, discarded, steps, .. } = Take::read(folder).map_err(failed)?;
        episodes.push(Demonstrated {
            episode_index: *number,
            key: Key::of(&episode),
            frames: steps.len(),
            state_hash: episode.state_hash,
            discarded: discarded.into_iter().map(|own| (own.index, own.failure)).collect(),
        });
    }
    if shard.is_none() {
        let folders: Vec<_> = takes.iter().map(|own| own.1.clone()).collect();
        dataset::assemble(&plan.schema, &folders, output).map_err(failed)?;
    }
    let mut file_bytes = sizes(output.folder(), &Format::PLACES)?;
    file_bytes.remove(Manifest::FILE);
    let manifest = Manifest { version: Manifest::VERSION, plan, shard, episodes, file_bytes };
    output.put_all("", &[(Manifest::FILE.into(), json_bytes(&manifest))])?;
    shard.is_none().then(|| output.clear(TAKES)).transpose()?;
    Ok(manifest)
}

impl Dataset {
    pub(super) fn of(folder: &Path, resumed: usize, manifest: Manifest) -> Self {
        let kept = manifest.episodes.len();
        let tried = kept + manifest.episodes.iter().map(|own| own.discarded.len()).sum::<usize>();
        Self {
            output: folder.display().to_string(),
            kept,
            tried,
            share_kept: kept as f64 / tried.max(1) as f64,
            frames: manifest.episodes.iter().map(|own| own.frames).sum(),
            resumed,
            train_command: manifest
                .shard
                .is_none()
                .then(|| advice::training(folder, &manifest.plan.schema)),
            manifest,
        }
    }
}
