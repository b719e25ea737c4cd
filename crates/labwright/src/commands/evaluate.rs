use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::Args;
use labwright_adapters::Encoders;
use labwright_harness::report::{self, Clip, Timeline};
use labwright_harness::score::{Key, Results, Settings, Shard};
use labwright_harness::{AnyTask, EpisodeResult, Split, Stage, Task, engine, in_turn};
use serde::Deserialize;

use super::admit_range;
use crate::job::{Job, Parcel};
use crate::output::{File, Output};
use crate::policy::{Playback, Player};
use crate::stored::{self, Kept, REPORT, RESULTS, sitting};
use crate::{
    BridgeOptions, Error, Observer, Placement, Policy, PolicyOptions, Source, VERSION, json_bytes,
    with_threads,
};

pub const DEFAULT_EPISODES: usize = 30;

/// A worker loads the policy for each job, so it gets several episodes in one.
const LEARNED_EPISODES_IN_A_JOB: usize = 5;

#[derive(Debug, Clone, Args, Deserialize)]
pub struct EvalOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub policy: PolicyOptions,
    /// Episodes for each task and split [default: 30, or all that are replayed]
    #[arg(short = 'n', long, value_name = "N")]
    pub episodes: Option<usize>,
    /// train, test or new-objects; or several, with commas [default: test, or that which is replayed]
    #[arg(long = "split", value_name = "SPLIT", value_delimiter = ',')]
    pub splits: Vec<Split>,
    /// Start at this episode of the split
    #[arg(long, value_name = "K", default_value_t = 0)]
    pub first: u64,
    /// Any text gives a private set of episodes
    #[arg(long, value_name = "TEXT")]
    pub salt: Option<String>,
    /// Write results.json, report.html and each episode's actions there
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Keep the episodes that the same command has already written there
    #[arg(long, requires = "output")]
    pub resume: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub placement: Placement,
    #[command(flatten)]
    #[serde(flatten)]
    pub bridge: BridgeOptions,
}

/// Scores a policy on each of the tasks.
pub fn evaluate(
    sources: &[Source],
    options: &EvalOptions,
    observer: Observer,
) -> Result<Results, Error> {
    let times = sources.len().max(1) * options.splits.len().max(1);
    admit_range(options.first, options.episodes.unwrap_or(DEFAULT_EPISODES), times)?;
    score(options.bridge.tasks(sources)?, options, observer)
}

pub(super) fn score(
    tasks: Vec<AnyTask>,
    options: &EvalOptions,
    observer: Observer,
) -> Result<Results, Error> {
    let EvalOptions { policy, placement, .. } = options;
    if placement.dask.is_some() && tasks.iter().any(|own| own.lab().is_none()) {
        return Err(Error::Usage(
            "a bridge's tasks do not go over Dask; divide them with --shard".into(),
        ));
    }
    let mut settings = options.settings(&tasks)?;
    crate::bridges::admit(&tasks, &settings)?;
    let player = policy.prepare(&tasks, &placement.interpreter())?;
    settings.interface.clone_from(&player.interface);
    for own in &mut settings.tasks {
        let seen = player.training.as_ref().map(|plan| &plan.schema.tasks);
        own.seen_in_training = seen.map(|seen| seen.iter().any(|other| other.hash == own.hash));
    }
    let command = format!("eval {:?}", placement.shard);
    let begin =
        |folder| sitting::begin((folder, &[]), (&command, options.resume), &settings, &tasks);
    let output = options.output.as_deref().map(begin).transpose()?;

    let keys = Shard::share(placement.shard, settings.keys());
    let mut done = output.as_ref().map(|own| sitting::finished(own, &keys)).unwrap_or_default();
    let waiting: Vec<_> = keys.iter().filter(|own| !done.contains_key(own)).cloned().collect();
    let playing = Playing {
        options,
        player: &player,
        tasks: &tasks,
        salt: &settings.salt,
        output: output.as_ref(),
    };
    // A server's random numbers run on from one request to the next, and a person sets a real bench
    // up for each episode in turn. For both the order matters.
    let is_real = settings.tasks.iter().flat_map(|own| &own.bridge).any(|own| own.real);
    done.extend(match is_real || matches!(policy.policy, Policy::Openpi(_)) {
        true => with_threads(Some(1), || playing.all(&waiting, observer))?,
        false => playing.all(&waiting, observer)?,
    });
    drop(player);

    let lost = |key: &Key| Error::Outside(format!("no worker gave episode {key}"));
    let episodes = keys
        .iter()
        .map(|key| done.remove(key).ok_or_else(|| lost(key)))
        .collect::<Result<_, _>>()?;
    let results = Results { shard: placement.shard, ..Results::new(settings, episodes) };
    if let Some(output) = output {
        conclude(&output, &results, observer)?;
        output.clear(sitting::EARLIER)?;
    }
    Ok(results)
}

impl EvalOptions {
    fn settings(&self, tasks: &[AnyTask]) -> Result<Settings, Error> {
        let mut splits = Vec::new();
        for split in &self.splits {
            if !splits.contains(split) {
                splits.push(*split);
            }
        }
        let mut settings = Settings {
            labwright: VERSION.into(),
            engine: engine(),
            policy: self.policy.policy.to_string(),
            perception: self.policy.tier(),
            interface: None,
            agent: None,
            tasks: tasks.iter().map(AnyTask::terms).collect(),
            splits,
            first: self.first,
            count: self.episodes.unwrap_or(DEFAULT_EPISODES),
            salt: self.salt.clone().unwrap_or_default(),
            listed: Vec::new(),
        };
        if let Policy::Replay(folder) = &self.policy.policy {
            self.follow(&Playback::open(folder, tasks)?, &mut settings)?;
        }
        if settings.splits.is_empty() {
            settings.splits.push(Split::Test);
        }
        Ok(settings)
    }

    /// Plays the recording's own starts, unless others are asked for.
    fn follow(&self, playback: &Playback, settings: &mut Settings) -> Result<(), Error> {
        let recorded = &playback.recordings.settings;
        settings.salt = self.salt.clone().unwrap_or_else(|| recorded.salt.clone());
        if settings.splits.is_empty() {
            settings.splits.clone_from(&recorded.splits);
        }
        if settings.salt != recorded.salt
            || settings.splits.iter().any(|own| !recorded.splits.contains(own))
        {
            return Ok(());
        }
        for (task, split) in settings
            .tasks
            .iter()
            .flat_map(|task| settings.splits.iter().map(move |own| (task, own)))
        {
            let all = playback
                .keys(&task.name)
                .filter(|own| own.split == *split && own.index >= self.first);
            let keys: Vec<_> = all.take(self.episodes.unwrap_or(usize::MAX)).collect();
            if keys.len() < self.episodes.unwrap_or(1) {
                return Err(Error::Refused(format!(
                    "{} has only {} episodes of {} from {split} {}",
                    playback.recordings.folder.display(),
                    keys.len(),
                    task.name,
                    self.first
                )));
            }
            settings.count = keys.len();
            settings.listed.extend(keys);
        }
        Ok(())
    }
}

struct Playing<'a> {
    options: &'a EvalOptions,
    player: &'a Player,
    tasks: &'a [AnyTask],
    salt: &'a str,
    output: Option<&'a Output>,
}

impl Playing<'_> {
    fn all(&self, keys: &[Key], observer: Observer) -> Result<BTreeMap<Key, EpisodeResult>, Error> {
        let EvalOptions { policy, placement, .. } = self.options;
        let mut policy = policy.clone();
        let mut size = 1;
        if let (Some(interface), Some(_)) = (&self.player.interface, &placement.dask) {
            // A worker may not find the dataset that this was read from.
            policy.sight.action_space = Some(interface.action_space);
            size = LEARNED_EPISODES_IN_A_JOB;
        }
        let pieces: Vec<_> =
            keys.chunk_by(|a, b| a.task == b.task).flat_map(|own| own.chunks(size)).collect();
        let task = |at: usize| {
            self.tasks
                .iter()
                .find(|own| own.name() == pieces[at][0].task)
                .expect("the keys are of these tasks")
        };
        let done = Mutex::new(BTreeMap::new());
        let keep = |_, files: Vec<File>| {
            for (_, bytes) in files.iter().filter(|own| own.0.ends_with(".json")) {
                let unread =
                    |error| Error::Outside(format!("cannot read an episode back: {error}"));
                let Kept { result, .. } = serde_json::from_slice(bytes).map_err(unread)?;
                done.lock()
                    .expect("nothing panics while it holds the lock")
                    .insert(Key::of(&result), result);
            }
            self.output.map_or(Ok(()), |own| own.put_all("", &files))
        };
        placement.spread(
            (Stage::Episodes, pieces.len(), observer),
            |at| Job::Episodes {
                task: Parcel::of(task(at).lab().expect("only ours go over Dask")),
                keys: pieces[at].into(),
                salt: self.salt.into(),
                policy: policy.clone(),
            },
            |at| play(self.player, task(at), pieces[at], self.salt),
            keep,
        )?;
        Ok(done.into_inner().expect("nothing panics while it holds the lock"))
    }
}

/// An episode's own file comes after any video of it, so that what is kept is whole.
pub(crate) fn play(
    player: &Player,
    task: &AnyTask,
    keys: &[Key],
    salt: &str,
) -> Result<Vec<File>, Error> {
    let mut files = Vec::new();
    for key in keys {
        let played = player.play(task, &key.start(salt));
        let footage = report::footage(&played.frames, &Encoders);
        let footage =
            footage.map_err(|error| Error::Outside(format!("cannot film {key}: {error}")))?;
        files.extend(Kept::footage(key).into_iter().zip(footage.into_iter().flatten()));
        files.push(Kept::file(played.result, played.actions));
    }
    Ok(files)
}

/// Writes the results and their page. It films only the episodes whose actions the folder has.
pub(super) fn conclude(
    output: &Output,
    results: &Results,
    observer: Observer,
) -> Result<(), Error> {
    let folder = output.folder();
    let failed = |error| Error::Outside(format!("cannot make the report: {error}"));
    let episodes = report::worth_filming(results);
    let clips = clips(folder, results, &episodes, observer).map_err(failed)?;
    let timelines = results.episodes.iter().filter(|own| own.account.is_some()).filter_map(|own| {
        let place = stored::trial_folder(&Key::of(own));
        let file = folder.join(&place).join(Timeline::FILE);
        Some((own, place, stored::read(&file, Timeline::VERSION).ok()?))
    });
    let page = report::scores(results, &clips, &timelines.collect::<Vec<_>>()).map_err(failed)?;
    output.write(&[(REPORT.into(), page.into()), (RESULTS.into(), json_bytes(results))])
}

/// Of those of the episodes that the folder has a video of, or the actions and the task.
pub(super) fn clips<'a>(
    folder: &Path,
    Results { settings, .. }: &Results,
    episodes: &[&'a EpisodeResult],
    observer: Observer,
) -> std::io::Result<Vec<Clip<'a>>> {
    let clips = in_turn(Stage::Report, episodes.len(), observer, |at| {
        let key = Key::of(episodes[at]);
        if let [Ok(mp4), Ok(last)] = Kept::footage(&key).map(|own| std::fs::read(folder.join(own)))
        {
            return Ok(Some(Clip::of(episodes[at], [mp4, last])));
        }
        let task = settings.task(&key.task).and_then(|own| stored::task(folder, own).ok());
        let played = task.zip(Kept::read(folder, &key).ok());
        let shoot = |(task, kept): (Task, Kept)| {
            Clip::shoot(episodes[at], (&task, &key.start(&settings.salt), &kept.actions), &Encoders)
        };
        played.map(shoot).transpose()
    });
    Ok(clips?.into_iter().flatten().collect())
}
