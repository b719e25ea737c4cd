//! A piece of a command's work, which gives the same files here or on any other machine.

use std::fs;
use std::io::{self, BufRead, Read};
use std::path::Component;

use labwright_adapters::dataset::Format;
use labwright_adapters::python;
use labwright_harness::score::Key;
use labwright_harness::{ActionSpace, AnyTask, Eyes, Stage, Task, engine, in_turn};
use serde::{Deserialize, Serialize};

use crate::commands::{certify, demos, evaluate};
use crate::output::File;
use crate::{Error, Observer, Placement, PolicyOptions};

#[derive(Serialize, Deserialize)]
pub(crate) enum Job {
    Certification {
        name: String,
        asked: certify::Asked,
    },
    Demonstration {
        task: Parcel,
        first: labwright_harness::Start,
        format: Format,
        space: ActionSpace,
        eyes: Eyes,
    },
    Episodes {
        task: Parcel,
        keys: Vec<Key>,
        salt: String,
        policy: PolicyOptions,
    },
}

/// A task's files, so that a worker needs no folder in common with the client.
#[derive(Serialize, Deserialize)]
pub(crate) struct Parcel(Vec<(String, String)>);

#[derive(Serialize, Deserialize)]
struct Order {
    engine: String,
    job: serde_json::Value,
}

impl Parcel {
    pub fn of(task: &Task) -> Self {
        Self(task.files().into_iter().map(|(name, text)| (name.into(), text)).collect())
    }

    fn open(&self) -> Result<Task, Error> {
        let unpack = || {
            let folder = tempfile::tempdir()?;
            for (name, text) in &self.0 {
                fs::write(folder.path().join(confined(name)?), text)?;
            }
            Task::load(folder.path()).map_err(io::Error::other)
        };
        unpack().map_err(|error| Error::Outside(format!("cannot unpack the task: {error}")))
    }
}

impl Placement {
    /// Has pieces `0..total` done, either `here` or each as its `job`, and gives `keep` their files.
    pub(crate) fn spread(
        &self,
        (stage, total, observer): (Stage, usize, Observer),
        job: impl Fn(usize) -> Job,
        here: impl Fn(usize) -> Result<Vec<File>, Error> + Sync,
        keep: impl Fn(usize, Vec<File>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let Some(address) = self.dask.as_deref().filter(|_| total > 0) else {
            return in_turn(stage, total, observer, |at| keep(at, here(at)?)).map(drop);
        };
        let order = |at| {
            crate::json_bytes(&Order { engine: engine().hash, job: serde_json::json!(job(at)) })
        };
        let mut done = 0;
        observer(crate::Progress { stage, done, total });
        let arrived = |at, printed: Vec<u8>| {
            done += 1;
            observer(crate::Progress { stage, done, total });
            let unread = |error| Error::Outside(format!("cannot read a worker's answer: {error}"));
            keep(at, unpack(&printed).map_err(unread)?)
        };
        python::spread((&self.interpreter(), address), total, order, arrived, Error::Outside)
    }
}

/// Does the job on standard input, and gives what to print.
pub(crate) fn work() -> Result<Vec<u8>, Error> {
    let unread = |error| Error::Usage(format!("standard input holds no job: {error}"));
    let Order { engine: wanted, job } =
        serde_json::from_reader(io::stdin().lock()).map_err(unread)?;
    if wanted != engine().hash {
        return Err(Error::Refused(format!(
            "this worker's engine is {}, and the client's {wanted}; install the same labwright on both",
            engine().hash
        )));
    }
    let files = match serde_json::from_value(job).map_err(unread)? {
        Job::Certification { name, asked } => certify::by_name(&name, &asked)?,
        Job::Demonstration { task, first, format, space, eyes } => {
            demos::take(&task.open()?, &first, format, (space, &eyes))?
        }
        Job::Episodes { task, keys, salt, policy } => {
            let task = AnyTask::Lab(task.open()?.into());
            let player = policy.prepare(std::slice::from_ref(&task), &Default::default())?;
            evaluate::play(&player, &task, &keys, &salt)?
        }
    };
    Ok(pack(&files))
}

/// A line of JSON with each file's name and length, and then their contents.
fn pack(files: &[File]) -> Vec<u8> {
    let index: Vec<_> = files.iter().map(|(name, bytes)| (name, bytes.len())).collect();
    let mut packed = format!("{}\n", serde_json::json!(index)).into_bytes();
    files.iter().for_each(|(_, bytes)| packed.extend(bytes));
    packed
}

fn unpack(mut packed: &[u8]) -> io::Result<Vec<File>> {
    let mut index = String::new();
    packed.read_line(&mut index)?;
    let mut files = Vec::new();
    for (name, length) in serde_json::from_str::<Vec<(String, usize)>>(&index)? {
        let mut bytes = vec![0; length.min(packed.len() + 1)];
        packed.read_exact(&mut bytes)?;
        files.push((confined(&name)?.into(), bytes));
    }
    Ok(files)
}

/// A name from another machine may not lead out of the folder that it is written in.
fn confined(name: &str) -> io::Result<&str> {
    let is_within =
        std::path::Path::new(name).components().all(|own| matches!(own, Component::Normal(_)));
    is_within
        .then_some(name)
        .ok_or_else(|| io::Error::other(format!("`{name}` is no name for a file")))
}
