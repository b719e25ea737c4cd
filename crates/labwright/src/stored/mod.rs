//! What `eval`, `trial` and `demos` leave in a folder, and reading it back.

mod manifest;
mod recordings;
pub(crate) mod sitting;

use std::fs;
use std::path::{Path, PathBuf};

use labwright_harness::score::{Key, Results, TaskTerms};
use labwright_harness::{Actions, EpisodeResult, Task};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::output::{File, Output};
pub use manifest::{Demonstrated, Manifest, Plan};
pub(crate) use recordings::Recordings;

pub(crate) const REPORT: &str = "report.html";
pub(crate) const RESULTS: &str = "results.json";
pub(crate) const EPISODES: &str = "episodes";
pub(crate) const TASKS: &str = "tasks";
pub(crate) const TRIALS: &str = "trials";

/// One episode of an evaluation, as its own file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    pub version: u32,
    pub result: EpisodeResult,
    pub actions: Actions,
}

impl Kept {
    pub fn name(key: &Key) -> String {
        format!("{EPISODES}/{}/{}-{}.json", folder_name(&key.task), key.split, key.index)
    }

    /// The names of a video that was made on a bridge, and of its last frame.
    pub fn footage(key: &Key) -> [String; 2] {
        ["mp4", "jpg"].map(|ending| format!("{}{ending}", Self::name(key).trim_end_matches("json")))
    }

    pub fn file(result: EpisodeResult, actions: Actions) -> File {
        let name = Self::name(&Key::of(&result));
        (
            name,
            serde_json::to_vec(&Self { version: Results::VERSION, result, actions })
                .expect("its keys are text"),
        )
    }

    pub fn read(folder: &Path, key: &Key) -> Result<Self, Error> {
        read(&folder.join(Self::name(key)), Results::VERSION)
    }
}

/// Where a trial's timeline, pictures and video are.
pub(crate) fn trial_folder(key: &Key) -> String {
    format!("{TRIALS}/{}/{}-{}", folder_name(&key.task), key.split, key.index)
}

/// A task may be called anything, so its name is a folder's only if it is plain.
fn folder_name(task: &str) -> String {
    let is_plain =
        |own: char| own.is_ascii_lowercase() || own.is_ascii_digit() || "-_".contains(own);
    if (1..=80).contains(&task.len()) && task.chars().all(is_plain) {
        return task.into();
    }
    let plain: String = task.to_lowercase().chars().filter(|own| is_plain(*own)).take(60).collect();
    format!("{plain}+{:.8}", labwright_harness::hash([task]))
}

pub(crate) fn keep_task(output: &Output, task: &Task) -> Result<(), Error> {
    let files: Vec<File> =
        task.files().into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    output.put_all(&format!("{TASKS}/{}/", folder_name(&task.name)), &files)
}

pub(crate) fn task_folder(folder: &Path, terms: &TaskTerms) -> PathBuf {
    folder.join(TASKS).join(folder_name(&terms.name))
}

pub(crate) fn task(folder: &Path, terms: &TaskTerms) -> Result<Task, Error> {
    let folder = task_folder(folder, terms);
    let task = Task::load(&folder).map_err(|error| Error::Refused(error.to_string()))?;
    if task.hash() != terms.hash {
        return Err(Error::Refused(format!(
            "{} has been edited since it was played",
            folder.display()
        )));
    }
    Ok(Task { name: terms.name.clone(), ..task })
}

/// `path` is the file, or the folder that has it.
pub(crate) fn results(path: &Path) -> Result<Results, Error> {
    read(&if path.is_file() { path.into() } else { path.join(RESULTS) }, Results::VERSION)
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path, version: u32) -> Result<T, Error> {
    let refuse = |why: String| Error::Refused(format!("{} {why}", path.display()));
    let bytes = fs::read(path).map_err(|error| match path.exists() {
        true => Error::io("read", path, error),
        false => refuse("does not exist".into()),
    })?;
    labwright_formats::from_json(&bytes, version).map_err(|why| refuse(why.to_string()))
}
