//! What `search` is asked for.

use std::path::PathBuf;

use clap::Args;
use labwright_harness::Perception;
use labwright_search::Part;
use serde::{Deserialize, Serialize};

use crate::{
    BridgeOptions, DEFAULT_TIMEOUT_S, EvalOptions, Placement, Policy, PolicyOptions, Sight, Starts,
};

const MODELS: &str =
    "A language model as the coder (the key is in OPENAI_API_KEY or ANTHROPIC_API_KEY)";

/// What is serialised of it tells one search from another.
#[derive(Debug, Clone, Args, Serialize, Deserialize)]
pub struct SearchOptions {
    /// Write the program, the notebook, results.json and report.html there
    #[arg(short, long, value_name = "DIR")]
    #[serde(skip_serializing)]
    pub output: PathBuf,
    /// Rollouts allowed, with every probe and experiment
    #[arg(long, value_name = "N", default_value_t = 45)]
    pub budget: usize,
    /// Training scenes
    #[arg(long, value_name = "N", default_value_t = 15)]
    pub scenes: usize,
    /// Unseen scenes for the one test
    #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
    pub episodes: usize,
    /// Do without knowledge, grounding or stages; it may be given again
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part)]
    pub without: Vec<Part>,
    /// Use this base, and add to it unless it is frozen [default: the built-in one, only read]
    #[arg(long, value_name = "DIR")]
    pub knowledge: Option<PathBuf>,
    /// Only read the base
    #[arg(long, requires = "knowledge")]
    pub frozen: bool,
    /// Another number gives other training scenes, and breaks the coder's ties otherwise
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u32,
    /// pixels, or masks for named instance masks too, which is a privilege
    #[arg(long, value_name = "TIER", default_value = "pixels")]
    pub perception: Perception,
    /// Find things with this open-vocabulary segmenter
    #[arg(long, value_name = "python:MODULE:NAME")]
    pub segmenter: Option<String>,
    /// Routines and strategies of your own, such as a changed copy of a program's
    #[arg(long, value_name = "DIR")]
    pub routines: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub starts: Starts,
    /// The Python that programs run on [default: LABWRIGHT_PYTHON, or labwright's own]
    #[arg(long, value_name = "PROGRAM")]
    #[serde(skip_serializing)]
    pub python: Option<PathBuf>,
    /// Have this model write and revise the stages: NAME, openai:NAME or anthropic:NAME
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    pub model: Option<String>,
    /// Its base URL [default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or the provider's own]
    #[arg(long, value_name = "URL", requires = "model", help_heading = MODELS)]
    #[serde(skip_serializing)]
    pub model_url: Option<String>,
    /// Seconds to wait for each of its replies
    #[arg(long, value_name = "S", default_value_t = DEFAULT_TIMEOUT_S, help_heading = MODELS)]
    #[serde(skip_serializing)]
    pub model_timeout: f64,
    /// Tokens allowed in all, in and out
    #[arg(long, value_name = "N", default_value_t = 1_000_000, help_heading = MODELS)]
    pub max_tokens: u64,
    #[command(flatten)]
    #[serde(flatten, skip_serializing)]
    pub bridge: BridgeOptions,
}

fn part(name: &str) -> Result<Part, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "a part is knowledge, grounding or stages")
}

impl SearchOptions {
    pub(super) const PROGRAM: &str = "program";
    pub(crate) const TEST: &str = "test";

    /// The one test, which is an evaluation like any other.
    pub(super) fn test(&self) -> EvalOptions {
        let policy = PolicyOptions {
            policy: Policy::Program(self.output.join(Self::PROGRAM)),
            sight: Sight::default(),
            perception: self.perception,
            depth: false,
            segmenter: self.segmenter.clone(),
            chunk: None,
            keys: Vec::new(),
            timeout_s: None,
        };
        EvalOptions {
            policy,
            episodes: Some(self.episodes),
            splits: vec![self.starts.split],
            first: self.starts.first,
            salt: self.starts.salt.clone(),
            output: Some(self.output.join(Self::TEST)),
            resume: true,
            placement: Placement { python: self.python.clone(), ..Placement::default() },
            bridge: self.bridge.clone(),
        }
    }
}
