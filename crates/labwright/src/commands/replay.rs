use std::path::Path;

use labwright_harness::score::{Key, Results, Settings};
use labwright_harness::{AnyTask, Outcome, Stage, engine, in_turn};
use serde::Serialize;

use crate::stored::{self, Recordings};
use crate::{BridgeOptions, Error, Given, Observer, Source, VERSION};

#[derive(Debug, Serialize)]
pub struct Replayed {
    /// Every episode came to its recorded state and outcome.
    pub ok: bool,
    pub reproduced: usize,
    pub mismatches: Vec<Mismatch>,
    /// The recording was made by this engine.
    pub same_engine: bool,
    /// As they are judged now.
    #[serde(flatten)]
    pub results: Results,
}

#[derive(Debug, Serialize)]
pub struct Mismatch {
    #[serde(flatten)]
    pub key: Key,
    pub recorded_outcome: Outcome,
    pub outcome: Outcome,
    pub recorded_state_hash: String,
    pub state_hash: String,
}

/// Takes the actions of an evaluation or a dataset again, and judges them afresh. It writes nothing.
pub fn replay(
    folder: &Path,
    bridge: &BridgeOptions,
    observer: Observer,
) -> Result<Replayed, Error> {
    let recordings = Recordings::open(folder)?;
    let folder = &recordings.folder;
    let Recordings { settings, episodes: recorded, .. } = &recordings;
    let tasks = tasks(folder, settings, bridge)?;
    let mut episodes = in_turn(Stage::Episodes, recorded.len(), observer, |at| {
        let key = &recorded[at].key;
        let unknown =
            || Error::Refused(format!("{} does not say what {} is", folder.display(), key.task));
        let task = tasks.iter().find(|own| own.name() == key.task).ok_or_else(unknown)?;
        Ok::<_, Error>(
            recordings
                .actions(at)?
                .replay_any(task, &key.start(&settings.salt), recorded[at].outcome)
                .result,
        )
    })?;

    let mut mismatches = Vec::new();
    for (now, then) in episodes.iter_mut().zip(recorded) {
        if (now.outcome, &now.state_hash) == (then.outcome, &then.state_hash) {
            // Only the recording knows why a policy stopped.
            now.failure.clone_from(&then.failure);
            continue;
        }
        mismatches.push(Mismatch {
            key: then.key.clone(),
            recorded_outcome: then.outcome,
            outcome: now.outcome,
            recorded_state_hash: then.state_hash.clone(),
            state_hash: now.state_hash.clone(),
        });
    }
    let now = Settings { labwright: VERSION.into(), engine: engine(), ..settings.clone() };
    Ok(Replayed {
        ok: mismatches.is_empty(),
        reproduced: episodes.len() - mismatches.len(),
        mismatches,
        same_engine: now.engine == settings.engine,
        results: Results::new(now, episodes),
    })
}

/// A command that is written in a results file is never run, so a bridge must be named again.
pub(super) fn tasks(
    folder: &Path,
    settings: &Settings,
    options: &BridgeOptions,
) -> Result<Vec<AnyTask>, Error> {
    let (mut tasks, mut bridged) = (Vec::new(), Vec::new());
    for terms in &settings.tasks {
        let source = Source::from(Given::Named(terms.name.clone().into()));
        match &terms.bridge {
            None => tasks.push(AnyTask::Lab(stored::task(folder, terms)?.into())),
            Some(own) if own.real => {
                return Err(Error::Refused(
                    "a real bench cannot be put back as it was, so it is not replayed".into(),
                ));
            }
            Some(own) if source.outside().is_none() && options.bridge.is_none() => {
                return Err(Error::Usage(format!(
                    "{} ran on the bridge {}; name it with --bridge",
                    terms.name, own.name
                )));
            }
            Some(_) => bridged.push(source),
        }
    }
    if !bridged.is_empty() {
        tasks.extend(options.tasks(&bridged)?);
    }
    Ok(tasks)
}
