//! Recorded actions as a policy, which tells a broken pipeline from a weak model.

use std::collections::BTreeMap;
use std::path::Path;

use labwright_harness::bridged::{BridgedEpisode, BridgedTask};
use labwright_harness::score::Key;
use labwright_harness::{Actions, AnyTask, Episode, Outcome, Solver, Stepped, Task};

use crate::Error;
use crate::stored::Recordings;

pub(crate) struct Playback {
    pub recordings: Recordings,
    /// For each task's name, which of the recordings are its own.
    places: BTreeMap<String, Vec<usize>>,
}

impl Playback {
    pub fn open(folder: &Path, tasks: &[AnyTask]) -> Result<Self, Error> {
        let recordings = Recordings::open(folder)?;
        let (recorded, mut places) = (&recordings.settings.tasks, BTreeMap::new());
        for task in tasks.iter().map(AnyTask::terms) {
            let likeness = |own: &&labwright_harness::score::TaskTerms| {
                (own.hash == task.hash, own.name == task.name)
            };
            let best = recorded.iter().max_by_key(likeness);
            let best = best.filter(|own| recorded.len() == 1 || likeness(own) != (false, false));
            let is_own =
                |at: &usize| best.is_some_and(|own| own.name == recordings.episodes[*at].key.task);
            let own: Vec<_> = (0..recordings.episodes.len()).filter(is_own).collect();
            if own.is_empty() {
                return Err(Error::Refused(format!(
                    "{} has no episode of {}",
                    folder.display(),
                    task.name
                )));
            }
            places.insert(task.name.clone(), own);
        }
        Ok(Self { recordings, places })
    }

    /// The starts for which it has this task's actions.
    pub fn keys<'a>(&'a self, task: &'a str) -> impl Iterator<Item = Key> + 'a {
        let places = self.places.get(task).into_iter().flatten();
        places.map(move |at| Key { task: task.into(), ..self.recordings.episodes[*at].key.clone() })
    }

    /// On a start that was not recorded, it takes the actions of another, blindly.
    fn actions(&self, task: &str, episode: &mut dyn Stepped) -> Option<Actions> {
        let (places, start) = (&self.places[task], episode.start());
        let same =
            self.keys(task).position(|own| (own.split, own.index) == (start.split, start.index));
        let at = same.unwrap_or((start.index % places.len() as u64) as usize);
        let lost = |error: Error| episode.end(Outcome::Infrastructure, Some(error.to_string()));
        self.recordings.actions(places[at]).map_err(lost).ok()
    }
}

impl Solver for Playback {
    fn drive(&self, task: &Task, episode: &mut Episode) {
        self.actions(&task.name, episode).inspect(|own| own.drive(task, episode));
    }

    fn drive_bridged(&self, task: &BridgedTask, episode: &mut BridgedEpisode) {
        self.actions(&task.name, episode).inspect(|own| own.drive_bridged(task, episode));
    }
}
