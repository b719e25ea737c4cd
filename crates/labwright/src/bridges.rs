//! Finds the tasks that a bridge runs: an outside suite's, or those of `--bridge`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use labwright_bridge::{Launch, Peer, Pool, wire};
use labwright_harness::bridged::BridgedTask;
use labwright_harness::score::Settings;
use labwright_harness::{AnyTask, Perception, Start};
use serde::Deserialize;

use crate::{Error, Given, Source};

const BRIDGES: &str = "Other simulators and real arms";

#[derive(Debug, Clone, Default, Args, Deserialize)]
#[serde(default)]
pub struct BridgeOptions {
    /// Run on this in place of our lab: a real rig's TOML file, or cmd:SHELL LINE
    #[arg(long, value_name = "BRIDGE", help_heading = BRIDGES)]
    pub bridge: Option<String>,
    /// Let a real arm move
    #[arg(long, help_heading = BRIDGES)]
    pub allow_motion: bool,
    /// The Python that has a rig's libraries [default: LABWRIGHT_PYTHON, or labwright's own]
    #[arg(long, value_name = "PROGRAM", help_heading = BRIDGES)]
    pub bridge_python: Option<PathBuf>,
    /// Seconds to wait for each of a bridge's replies [default: 120]
    #[arg(long = "bridge-timeout", value_name = "S", help_heading = BRIDGES)]
    pub bridge_timeout_s: Option<f64>,
    /// Film each episode on a bridge, for the report
    #[arg(long, help_heading = BRIDGES)]
    pub video: bool,
}

/// A bridge that has been started, and its tasks.
struct Opened {
    peer: Option<Peer>,
    pool: Arc<Pool>,
    tasks: Vec<wire::Task>,
}

impl Source {
    /// The suite and the rest of a name like `libero/goal-1`, unless a file is called so.
    pub(crate) fn outside(&self) -> Option<(Peer, &str)> {
        let Given::Named(path) = &self.given else { return None };
        let (suite, rest) = path.to_str()?.split_once('/')?;
        let is_ours = path.is_file() || self.folder().is_some();
        Some((suite.parse().ok().filter(|_| !is_ours)?, rest))
    }
}

impl BridgeOptions {
    /// Ours come first. Each has a name of its own.
    pub(crate) fn tasks(&self, sources: &[Source]) -> Result<Vec<AnyTask>, Error> {
        let (theirs, ours): (Vec<_>, Vec<_>) = sources
            .iter()
            .cloned()
            .partition(|own| self.bridge.is_some() || own.outside().is_some());
        let mut tasks = Vec::new();
        if !ours.is_empty() || theirs.is_empty() {
            tasks.extend(Source::tasks(&ours)?.into_iter().map(|own| AnyTask::Lab(own.into())));
        }
        let mut bridges = BTreeMap::new();
        for source in &theirs {
            if source.scale != 1.0 || source.labware.is_some() || source.model.is_some() {
                return Err(Error::Usage("--scale, --labware and --model are for protocols, and not for a bridge's tasks".into()));
            }
            let outside = source.outside().filter(|_| self.bridge.is_none());
            let bridge = match bridges.entry(outside.map(|own| own.0)) {
                Entry::Occupied(own) => own.into_mut(),
                Entry::Vacant(own) => own.insert(self.open(outside.map(|own| own.0))?),
            };
            let listed = match (&source.given, outside) {
                (_, Some((_, name))) => bridge.named(name)?,
                (Given::Named(name), _) => bridge.named(&name.to_string_lossy())?,
                (Given::Text(text), _) if bridge.pool.hello.real => vec![told(text)],
                _ => {
                    return Err(Error::Usage(format!(
                        "only a real arm takes any text as its task; {}",
                        bridge.offer()
                    )));
                }
            };
            for listed in listed {
                let name = bridge
                    .peer
                    .map_or_else(|| listed.name.clone(), |own| format!("{own}/{}", listed.name));
                if tasks.iter().any(|own| own.name() == name) {
                    return Err(Error::Usage(format!("{name} is given twice")));
                }
                let (pool, peer) = (bridge.pool.clone(), bridge.peer);
                tasks.push(AnyTask::Bridged(BridgedTask {
                    name,
                    listed,
                    pool,
                    peer,
                    may_move: self.allow_motion,
                    is_filmed: self.video,
                }));
            }
        }
        Ok(tasks)
    }

    fn open(&self, peer: Option<Peer>) -> Result<Opened, Error> {
        let seconds = self.bridge_timeout_s.unwrap_or(Launch::USUAL_TIMEOUT_S);
        if !(0.001..=1e6).contains(&seconds) {
            return Err(Error::Usage(format!(
                "a bridge's time-out must be from 0.001 to 1000000 s, not {seconds}"
            )));
        }
        let mut launch =
            peer.map_or_else(|| self.launch(), |own| own.launch().map_err(Error::Outside))?;
        launch.timeout = Duration::from_secs_f64(seconds);
        let pool = Pool::open(launch).map_err(Error::Outside)?;
        let tasks = pool.with("", |own| own.tasks().map_err(|own| own.to_string())).flatten();
        Ok(Opened { peer, tasks: tasks.map_err(Error::Outside)?, pool: pool.into() })
    }

    fn launch(&self) -> Result<Launch, Error> {
        let given = self.bridge.as_deref().unwrap_or_default();
        if let Some(line) = given.strip_prefix("cmd:") {
            return Ok(Launch::line(line));
        }
        if !Path::new(given).is_file() {
            return Err(Error::Usage(format!(
                "the bridge `{given}` is neither a rig's file nor cmd:SHELL LINE"
            )));
        }
        let usual = || env::var_os("LABWRIGHT_PYTHON").unwrap_or_else(|| "python3".into()).into();
        Launch::rig(given.as_ref(), &self.bridge_python.clone().unwrap_or_else(usual))
            .map_err(Error::Refused)
    }
}

impl Opened {
    /// The task or the family of that name, or with no name, all.
    fn named(&self, name: &str) -> Result<Vec<wire::Task>, Error> {
        let alone = self.tasks.iter().find(|own| own.name == name).map(|own| vec![own.clone()]);
        let family =
            self.tasks.iter().filter(|own| name.is_empty() || own.family.as_deref() == Some(name));
        let found = alone.unwrap_or_else(|| family.cloned().collect());
        let unknown =
            || Error::Refused(format!("there is no task called `{name}`; {}", self.offer()));
        Some(found).filter(|own| !own.is_empty()).ok_or_else(unknown)
    }

    fn offer(&self) -> String {
        const MOST_NAMES: usize = 12;
        let names: Vec<_> =
            self.tasks.iter().map(|own| own.name.as_str()).take(MOST_NAMES).collect();
        let more = match self.peer {
            _ if self.tasks.len() <= MOST_NAMES => String::new(),
            Some(peer) => format!(", …\n`labwright list --suite {peer}` shows all."),
            None => ", …".into(),
        };
        match names.is_empty() {
            true => "this bridge lists none, so give the instruction after -e".into(),
            false => format!("{} has: {}{more}", self.pool.hello.name, names.join(", ")),
        }
    }
}

/// A task that only its instruction defines.
fn told(text: &str) -> wire::Task {
    let name = format!("task-{:.6}", labwright_harness::hash([text]));
    wire::Task { name, instruction: text.into(), ..wire::Task::default() }
}

pub(crate) fn suite(peer: Peer) -> Result<Vec<wire::Task>, Error> {
    peer.known_tasks().map_or_else(|| Ok(BridgeOptions::default().open(Some(peer))?.tasks), Ok)
}

/// Refuses starts and a perception that a bridge does not have.
pub(crate) fn admit(tasks: &[AnyTask], settings: &Settings) -> Result<(), Error> {
    for task in tasks {
        let AnyTask::Bridged(task) = task else { continue };
        for &split in settings.splits.iter().filter(|_| settings.listed.is_empty()) {
            let first = Start { split, index: settings.first, salt: settings.salt.clone() };
            task.admit(&first, settings.count).map_err(Error::Refused)?;
        }
        let is_unknown = settings.perception == Perception::Masks && task.peer.is_none();
        if is_unknown && !task.survey(|own| Ok(own.has_masks())).map_err(Error::Outside)? {
            return Err(Error::Refused(
                "this bridge has no masks; its perception is `pixels`".into(),
            ));
        }
    }
    Ok(())
}
