//! What `serve` and `trial` are asked for.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use labwright_agent::account::Prices;
use labwright_agent::{Agent, Budget, Launch};
use labwright_harness::trial::Goal;
use labwright_harness::{Perception, Rig, Sensors};
use serde::Deserialize;

use crate::{BridgeOptions, Error, Given, Source, Starts};

const MOST_MINUTES: f64 = 7.0 * 24.0 * 60.0;
const LAUNCHING: &str = "Launching";

#[derive(Debug, Clone, Args, Deserialize)]
pub struct Conditions {
    /// panda, yam, yam-pair or widowx [default: the task's own]
    #[arg(long)]
    pub rig: Option<Rig>,
    /// ideal, or realistic for depth noise, dropouts on glass and calibration error
    #[arg(long, default_value = "ideal")]
    pub sensors: Sensors,
    /// pixels, or masks for named instance masks too, which is a privilege
    #[arg(long, value_name = "TIER", default_value = "pixels")]
    pub perception: Perception,
    /// How the task is given: as text, as a picture of its end, or as a video of the expert
    /// [default: the task's own]
    #[arg(long, value_name = "text|picture|video")]
    pub goal: Option<Goal>,
    /// Captures and motions allowed in a trial
    #[arg(long, value_name = "N", default_value_t = 500)]
    pub max_commands: usize,
    /// Wall time allowed for a trial
    #[arg(long, value_name = "M", default_value_t = 90.0)]
    pub max_minutes: f64,
    #[command(flatten)]
    #[serde(flatten)]
    pub starts: Starts,
    /// The Python that the agent is given [default: LABWRIGHT_PYTHON, or labwright's own]
    #[arg(long, value_name = "PROGRAM")]
    pub python: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub bridge: BridgeOptions,
}

#[derive(Debug, Clone, Args)]
pub struct ServeOptions {
    /// A new or empty folder for the agent to work in
    #[arg(long, value_name = "DIR")]
    pub workspace: PathBuf,
    /// Speak MCP on standard input and output, and end when they close
    #[arg(long)]
    pub mcp: bool,
    /// Write results.json and report.html there
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub conditions: Conditions,
}

#[derive(Debug, Clone, Args, Deserialize)]
pub struct TrialOptions {
    /// codex, claude, reference, or cmd:SHELL LINE
    #[arg(long)]
    #[serde(deserialize_with = "crate::options::parsed")]
    pub agent: Agent,
    /// Trials for each task
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    pub trials: usize,
    /// Write results.json, report.html and the workspaces there
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Keep the trials that the same command has already written there
    #[arg(long)]
    pub resume: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub conditions: Conditions,
    /// A store of lessons and scripts that each trial reads and adds to
    #[arg(long, value_name = "DIR")]
    pub experience: Option<PathBuf>,
    /// Only read the store
    #[arg(long, requires = "experience")]
    pub frozen: bool,
    /// The model that the agent uses
    #[arg(long, value_name = "NAME", help_heading = LAUNCHING)]
    pub model: Option<String>,
    /// Its reasoning effort, such as low or high
    #[arg(long, value_name = "E", help_heading = LAUNCHING)]
    pub effort: Option<String>,
    /// Its base URL [default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or the provider's own]
    #[arg(long, value_name = "URL", help_heading = LAUNCHING)]
    pub model_url: Option<String>,
    /// A TOML table of prices, to add to the built-in one
    #[arg(long, value_name = "FILE", help_heading = LAUNCHING)]
    pub prices: Option<PathBuf>,
    /// Give the agent the commands as MCP tools too
    #[arg(long, help_heading = LAUNCHING)]
    pub mcp: bool,
    /// Pass on this environment variable, and keep its value out of all that is written
    #[arg(long, value_name = "NAME", help_heading = LAUNCHING)]
    pub pass_env: Vec<String>,
    /// Let the agent read this file or folder too
    #[arg(long, value_name = "PATH", help_heading = LAUNCHING)]
    pub allow: Vec<PathBuf>,
    /// Do not confine the agent; the results say so
    #[arg(long, help_heading = LAUNCHING)]
    pub unconfined: bool,
    /// Trials to run at the same time, which makes each of them slower
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = LAUNCHING)]
    pub at_once: usize,
}

impl Conditions {
    pub(super) fn budget(&self) -> Result<Budget, Error> {
        let (max_commands, max_minutes) = (self.max_commands, self.max_minutes);
        crate::count("commands", max_commands, 1_000_000)?;
        if !(max_minutes > 0.0 && max_minutes <= MOST_MINUTES) {
            let range = format!("the minutes must be above 0 and at most {MOST_MINUTES}");
            return Err(Error::Usage(format!("{range}, not {max_minutes}")));
        }
        Ok(Budget { max_commands, max_minutes })
    }
}

impl TrialOptions {
    pub(super) fn launch(&self, sources: &[Source]) -> Launch {
        let given = sources.iter().flat_map(|own| match &own.given {
            Given::Named(path) => Some(path.clone()),
            _ => None,
        });
        let labware = sources.iter().flat_map(|own| own.labware.clone());
        let ours = [Some(self.output.clone()), self.experience.clone()].into_iter().flatten();
        Launch {
            agent: self.agent.clone(),
            model: self.model.clone(),
            effort: self.effort.clone(),
            model_url: self.model_url.clone(),
            mcp: self.mcp,
            pass_env: self.pass_env.clone(),
            allow: self.allow.clone(),
            hidden: given.chain(labware).chain(ours).chain(simulator()).collect(),
            confine: !self.unconfined,
        }
    }
}

pub(super) fn prices(file: Option<&Path>) -> Result<Prices, Error> {
    let Some(file) = file else { return Prices::with("").map_err(Error::Outside) };
    let table = fs::read_to_string(file).map_err(|own| own.to_string());
    table.and_then(|own| Prices::with(&own)).map_err(|why| {
        Error::Refused(format!("cannot use the prices in {}: {why}", file.display()))
    })
}

/// The files that this process runs labwright from: a program, or a Python package.
pub(crate) fn simulator() -> Vec<PathBuf> {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let mapped = maps.lines().filter_map(|own| Some(Path::new(&own[own.find('/')?..])));
    let ours = mapped.filter_map(|own| {
        let name = own.file_name()?.to_str()?;
        let package =
            own.parent().filter(|own| name.starts_with("_native") && own.ends_with("labwright"));
        package
            .or(["labwright", "liblab_mj"].iter().any(|ours| name.starts_with(ours)).then_some(own))
    });
    let mut found: Vec<_> = ours.map(PathBuf::from).collect();
    found.dedup();
    found
}
