//! Scores a coding agent.

mod bench;
mod options;
mod serve;

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use labwright_adapters::mcp::Server;
use labwright_agent::account::{Account, Experience, Prices};
use labwright_agent::{Launcher, Snapshot, Store, Workspace};
use labwright_harness::score::{Key, Results};
use labwright_harness::{EpisodeResult, Outcome, Progress, Stage, in_turn};

use super::admit_range;
use super::evaluate::conclude;
use crate::output::Output;
use crate::stored::sitting;
use crate::{Error, Observer, Source, with_threads};
use bench::{Bench, Driving, WORKSPACES};
pub(crate) use options::simulator;
pub use options::{ServeOptions, TrialOptions};
pub use serve::serve;

/// Once `interrupted` is set, the trials under way end as interventions and no more begin.
pub fn trial(
    sources: &[Source],
    options: &TrialOptions,
    interrupted: &AtomicBool,
    observer: Observer,
) -> Result<Results, Error> {
    admit_range(options.conditions.starts.first, options.trials, sources.len().max(1))?;
    crate::count("trials at once", options.at_once, 256)?;
    let bench = Bench::new(sources, &options.conditions)?;
    let prices = options::prices(options.prices.as_deref())?;
    let launcher = Launcher::new(options.launch(sources), &bench.python).map_err(Error::Outside)?;
    let (store, experience) = open_store(options)?;
    let mut settings = bench.settings(launcher.name(), options.trials);
    if let Some(terms) = &mut settings.agent {
        (terms.model, terms.effort) = (options.model.clone(), options.effort.clone());
        (terms.mcp, terms.experience) = (options.mcp, experience);
    }
    bench.try_layouts(&settings)?;
    let output = bench.open(&options.output, &settings, options.resume)?;

    let keys = settings.keys();
    let mut done = sitting::finished(&output, &keys);
    let waiting: Vec<_> = keys.iter().filter(|own| !done.contains_key(own)).collect();
    let run = Run { bench, launcher, prices, store, output, interrupted };
    let commands = |done: usize| {
        let total = options.conditions.max_commands;
        (waiting.len() == 1).then(|| observer(Progress { stage: Stage::Commands, done, total }));
    };
    let results = with_threads(Some(options.at_once), || {
        in_turn(Stage::Trials, waiting.len(), observer, |at| run.one(waiting[at], &commands))
    })?;
    done.extend(results.into_iter().flatten().map(|own| (Key::of(&own), own)));

    let missing = keys.iter().filter(|own| !done.contains_key(own)).cloned().collect();
    let episodes = keys.iter().filter_map(|own| done.remove(own)).collect();
    let results = Results { missing, ..Results::new(settings, episodes) };
    conclude(&run.output, &results, observer).map(|()| results)
}

/// With what the settings say of it.
fn open_store(options: &TrialOptions) -> Result<(Option<Store>, String), Error> {
    let Some(folder) = &options.experience else { return Ok((None, "none".into())) };
    let [own, output] =
        [folder, &options.output].map(|own| std::path::absolute(own).unwrap_or_default());
    if output.starts_with(&own) {
        return Err(Error::Usage("the results cannot go inside the store of experience".into()));
    }
    let store = Store::open(folder, !options.frozen).map_err(Error::Refused)?;
    if store.is_writable() && options.at_once > 1 {
        return Err(Error::Usage(
            "trials that add to a store run one at a time; drop --at-once, or add --frozen".into(),
        ));
    }
    let terms = match store.is_writable() {
        true => "written".into(),
        false => store.current().map_err(Error::Refused)?.hash,
    };
    Ok((Some(store), terms))
}

struct Run<'a> {
    bench: Bench<'a>,
    launcher: Launcher,
    prices: Prices,
    store: Option<Store>,
    output: Output,
    interrupted: &'a AtomicBool,
}

impl Run<'_> {
    fn one(&self, key: &Key, observer: &dyn Fn(usize)) -> Result<Option<EpisodeResult>, Error> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let workspace = self.workspace()?;
        let given = self.store.as_ref().map(Store::current).transpose().map_err(Error::Refused)?;
        let given = self.store.as_ref().zip(given);
        let driving = Driving {
            launcher: Some(&self.launcher),
            prices: &self.prices,
            experience: given.as_ref().map(|(store, own)| (own.files.clone(), store.is_writable())),
            interrupted: self.interrupted,
            observer,
        };
        let ready = || Server::start(workspace.path(), None);
        let mut trial = self.bench.conduct(key, &workspace, driving, ready);
        let result = &mut trial.played.result;
        if let (Some(account), Some((store, given))) = (&mut result.account, given) {
            account.experience = Some(pass_on(store, given, &workspace, (account, result.outcome)));
        }
        self.bench.keep(&self.output, trial).map(Some)
    }

    /// Its name says nothing of the task or the start.
    fn workspace(&self) -> Result<Workspace, Error> {
        let parent = self.output.folder().join(WORKSPACES);
        let make = || {
            fs::create_dir_all(&parent)?;
            Workspace::open(&tempfile::Builder::new().prefix("trial-").tempdir_in(&parent)?.keep())
        };
        make().map_err(|error| Error::io("write to", &parent, error))
    }
}

/// Commits what the agent left, unless it may have been cut off while writing.
fn pass_on(
    store: &Store,
    given: Snapshot,
    workspace: &Workspace,
    (account, outcome): (&Account, Outcome),
) -> Experience {
    const FIRST_SIGNAL: i32 = 128;
    let has_exited = account.exit_status.is_some_and(|own| own < FIRST_SIGNAL);
    let commit =
        store.is_writable().then(|| match has_exited && outcome != Outcome::Infrastructure {
            true => store.commit(workspace),
            false => Err("the agent did not exit by itself, or broke".into()),
        });
    Experience {
        hash: given.hash,
        cycle: store.is_writable().then_some(given.commits + 1),
        committed: commit.clone().and_then(Result::ok),
        not_committed: commit.and_then(Result::err),
    }
}
