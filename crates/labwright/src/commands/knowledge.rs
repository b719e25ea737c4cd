use std::path::{Path, PathBuf};

use clap::Subcommand;
use labwright_harness::{Outcome, Stage, in_turn};
use labwright_search::knowledge::{Base, Entry, Lesson, Store, distil, moments_to_see};
use serde::Serialize;

use crate::output::undivided;
use crate::stored::Recordings;
use crate::{BridgeOptions, Error, Observer};

#[derive(Debug, Subcommand)]
pub enum KnowledgeCommand {
    /// Make a base, as a copy of the built-in one
    #[command(after_help = "Example:\n  labwright knowledge new base")]
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// With nothing in it
        #[arg(long)]
        empty: bool,
    },
    /// Check a base's entries, and list them
    #[command(after_help = "Example:\n  labwright knowledge show base")]
    #[command(alias = "check")]
    Show {
        /// [default: the built-in base]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Distil entries from recorded demonstrations
    #[command(after_help = "Example:\n  labwright knowledge learn data -o base")]
    Learn {
        /// What demos, eval or trial wrote. Only episodes that succeeded are used
        #[arg(value_name = "RECORDINGS", required = true)]
        recordings: Vec<PathBuf>,
        /// The base to add to, which is made empty if there is none
        #[arg(short = 'o', long, alias = "knowledge", value_name = "DIR")]
        into: PathBuf,
    },
    /// Close a base to all further change
    #[command(after_help = "Example:\n  labwright knowledge freeze base")]
    Freeze {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[derive(Debug, Serialize)]
pub struct Known {
    pub hash: String,
    pub frozen: bool,
    pub entries: std::collections::BTreeMap<String, Entry>,
    /// The instruction of each verified program.
    pub programs: Vec<String>,
}

pub fn knowledge(command: &KnowledgeCommand, observer: Observer) -> Result<Known, Error> {
    let store = match command {
        KnowledgeCommand::New { folder, .. } if Store::is_in(folder) => {
            return Err(Error::Refused(format!("{} is a base already", folder.display())));
        }
        KnowledgeCommand::New { folder, empty } => {
            let base = if *empty { Base::default() } else { Base::starting() };
            Some(undivided(|| Store::open_or_create(folder, &base))?)
        }
        KnowledgeCommand::Show { folder } => folder.as_deref().map(Store::open).transpose()?,
        KnowledgeCommand::Learn { recordings, into } => {
            let lessons =
                recordings.iter().map(|own| watch(own, observer)).collect::<Result<Vec<_>, _>>()?;
            let store = undivided(|| Store::open_or_create(into, &Base::default()))?;
            let learn =
                |base: &mut Base| lessons.iter().for_each(|(source, own)| base.learn(source, own));
            undivided(|| store.change(learn))?;
            Some(store)
        }
        KnowledgeCommand::Freeze { folder } => {
            let store = Store::open(folder)?;
            checked(Some(&store))?;
            undivided(|| store.freeze()).map(|()| Some(store))?
        }
    };
    let (base, frozen) = (checked(store.as_ref())?, store.map_or(Ok(true), |own| own.is_frozen())?);
    Ok(Known {
        hash: base.hash(),
        frozen,
        programs: base.programs.values().map(|own| own.instruction.clone()).collect(),
        entries: base.entries,
    })
}

/// With no store, the built-in base. Only here are the tasks' names known, which no entry may say.
pub(super) fn checked(store: Option<&Store>) -> Result<Base, Error> {
    let (base, tasks) =
        (store.map_or_else(|| Ok(Base::starting()), Store::read)?, crate::task_names());
    match base.entries.iter().find_map(|(name, own)| Some((name, own.names(&tasks)?))) {
        Some((name, task)) => Err(Error::Refused(format!(
            "entries/{name}.toml holds a task's name (`{task}`), and must be about a class of things"
        ))),
        None => Ok(base),
    }
}

/// Takes the recorded actions again, for the robot's state and its wrist's frames and nothing else.
fn watch(folder: &Path, observer: Observer) -> Result<(String, Vec<Lesson>), Error> {
    let recordings = Recordings::open(folder)?;
    let tasks =
        super::replay::tasks(&recordings.folder, &recordings.settings, &BridgeOptions::default())?;
    let good: Vec<_> = (0..recordings.episodes.len())
        .filter(|at| recordings.episodes[*at].outcome == Outcome::Success)
        .collect();
    if good.is_empty() {
        return Err(Error::Refused(format!("{} has no episode that succeeded", folder.display())));
    }
    let lessons = in_turn(Stage::Demonstrations, good.len(), observer, |at| {
        let (key, actions) = (&recordings.episodes[good[at]].key, recordings.actions(good[at])?);
        let unknown =
            || Error::Refused(format!("{} does not say what {} is", folder.display(), key.task));
        let (task, start) = (
            tasks.iter().find(|own| own.name() == key.task).ok_or_else(unknown)?,
            key.start(&recordings.settings.salt),
        );
        let (states, frames) =
            actions.retrace(task, &start, &moments_to_see(&actions.retrace(task, &start, &[]).0));
        Ok::<_, Error>(distil(&task.robot().map_err(Error::Outside)?, &states, &frames))
    })?;
    let hash = labwright_harness::hash(good.iter().map(|at| &recordings.episodes[*at].state_hash));
    Ok((format!("demonstrations-{hash:.8}"), lessons.concat()))
}
