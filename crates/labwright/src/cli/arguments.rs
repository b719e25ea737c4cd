//! What the command line accepts.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::{
    BridgeOptions, DEFAULT_SEEDS, DEFAULT_TIMEOUT_S, DemoOptions, EvalOptions, Given,
    KnowledgeCommand, Model, Peer, Placement, SearchOptions, ServeOptions, Source, Starts, Suite,
    TrialOptions,
};

const EXAMPLES: &str = "\
Examples:
  labwright run saline
  labwright check protocol.md
  labwright run recipe.docx --scale 0.1
  labwright run -e \"Pour 30 mL of water into a beaker.\" -o out
  labwright demos out -n 100 -o data
  labwright eval out --policy lerobot:outputs/act-data -o scores
  labwright trial out --agent claude -n 5 -o trials

Exit status: 0 done, 1 the answer is no, 2 wrong usage, 3 something outside failed.";

/// A simulated laboratory for robots: from a written protocol to a certified robot task.
#[derive(Debug, Parser)]
#[command(name = "labwright", version, after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document, also on a refusal
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(short, long, global = true, value_name = "N", display_order = 100)]
    pub jobs: Option<usize>,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Read a protocol and say how it was understood, without physics
    #[command(after_help = "Examples:\n  labwright check protocol.md\n  \
        labwright check -e \"Weigh 5 g of sugar into a beaker.\" --json")]
    Check {
        #[command(flatten)]
        task: TaskArguments,
    },
    /// Have the robot do a protocol, certify the task, and write a report with a video
    #[command(after_help = "Examples:\n  labwright run protocol.md\n  \
        labwright run protocol.md --seeds 30 -o out\n  \
        labwright run out          # certify again after editing the task's files")]
    Run {
        #[command(flatten)]
        task: TaskArguments,
        /// Where to write [default: labwright-out/NAME, or a task folder's own]
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        /// Starts to try; the expert must pass 90% of them, or 80% with cloth
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SEEDS)]
        seeds: usize,
        /// Any text gives a private set of episodes
        #[arg(long, value_name = "TEXT")]
        salt: Option<String>,
        #[command(flatten)]
        reviewer: ReviewerArguments,
    },
    /// List the benchmark's tasks
    #[command(after_help = "Examples:\n  labwright list\n  labwright list --suite core --json")]
    List {
        /// lab, its core set of ten, dexterity, robosuite or libero
        #[arg(long, default_value = "lab")]
        suite: Suite,
    },
    /// Certify a whole suite and write its gallery; the same command resumes it
    #[command(after_help = "Examples:\n  labwright certify --suite core -o core --reports\n  \
        labwright certify --suite lab --only thermal,titration -o lab")]
    Certify {
        /// lab, its core set of ten, or dexterity
        #[arg(long)]
        suite: Suite,
        /// Write index.html there, and a folder for each task
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Only these families, and the tasks whose names begin so
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        only: Vec<String>,
        /// Starts to try for each task; the expert must pass 90% of them, or 80% with cloth
        #[arg(long, value_name = "N", default_value_t = DEFAULT_SEEDS)]
        seeds: usize,
        /// Any text gives a private set of episodes
        #[arg(long, value_name = "TEXT")]
        salt: Option<String>,
        /// Write each task's report and video too
        #[arg(long)]
        reports: bool,
        #[command(flatten)]
        reviewer: ReviewerArguments,
        #[command(flatten)]
        placement: Placement,
    },
    /// Print a task's scene, specification and skill program
    #[command(after_help = "Examples:\n  labwright show saline\n  \
        labwright show saline --first 3 -o pictures")]
    Show {
        #[command(flatten)]
        task: TaskArguments,
        /// Write there what each camera sees at the start of an episode
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        #[command(flatten)]
        start: Starts,
        #[command(flatten)]
        bridge: BridgeOptions,
    },
    /// Write expert demonstrations as a dataset
    #[command(after_help = "Examples:\n  labwright demos saline -n 100 -o data\n  \
        labwright demos --suite core -n 50 --cameras front,wrist --size 224 --format lerobot-v2.1 -o data")]
    Demos {
        #[command(flatten)]
        tasks: TasksArguments,
        #[command(flatten)]
        options: DemoOptions,
    },
    /// Score a policy on one task or several
    #[command(
        after_help = "Examples:\n  labwright eval saline --policy python:mine:act -n 100\n  \
        labwright eval out --policy lerobot:outputs/act-data --split test,new-objects -o scores\n  \
        labwright eval --suite core --policy openpi:ws://127.0.0.1:8000 --chunk 5 -o scores"
    )]
    Eval {
        #[command(flatten)]
        tasks: TasksArguments,
        #[command(flatten)]
        options: Box<EvalOptions>,
    },
    /// Score a coding agent, which drives the robot from a confined workspace
    #[command(after_help = "Examples:\n  \
        labwright trial -e \"Put the beaker on the green mat.\" --agent reference -o first\n  \
        labwright trial saline --agent claude --model claude-opus-5 -n 5 -o cold\n  \
        labwright trial saline --agent codex --experience lessons -n 5 -o warm\n  \
        labwright trial tidy --agent 'cmd:python3 my_agent.py' --rig yam -o mine")]
    Trial {
        #[command(flatten)]
        sources: SourcesArguments,
        #[command(flatten)]
        reading: PlainReadingArguments,
        #[command(flatten)]
        options: Box<TrialOptions>,
    },
    /// Search for a readable program that does a task, and test it once; the same command resumes it
    #[command(after_help = "Examples:\n  labwright search saline -o found\n  \
        labwright eval saline --policy program:found/program --split new-objects\n  \
        labwright search libero/goal-8 --perception masks --knowledge base -o bowl")]
    Search {
        #[command(flatten)]
        source: SourceArguments,
        #[command(flatten)]
        reading: PlainReadingArguments,
        #[command(flatten)]
        options: Box<SearchOptions>,
    },
    /// Make, check, add to or freeze a base of knowledge for searches
    #[command(after_help = "Examples:\n  labwright knowledge new base\n  \
        labwright demos saline -n 5 --cameras none -o data\n  labwright knowledge learn data -o base")]
    Knowledge {
        #[command(subcommand)]
        command: KnowledgeCommand,
    },
    /// Offer the robot to an agent that you start yourself, and judge the bench when it is stopped
    #[command(after_help = "Examples:\n  labwright serve saline --workspace desk\n  \
        claude mcp add robot -- labwright serve saline --workspace desk --mcp -o result\n\n\
        Ctrl-C, or a file SERVER_STOP in the workspace, ends it.")]
    Serve {
        #[command(flatten)]
        task: TaskArguments,
        #[command(flatten)]
        options: ServeOptions,
    },
    /// Send one command to the robot of a workspace, and print its reply
    #[command(after_help = "Examples:\n  labwright robot help\n  \
        labwright robot move_delta '{\"dpos\": [0, 0, 0.05]}' --workspace desk")]
    Robot {
        /// `help` lists them
        command: String,
        /// Its arguments
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
        /// left, or right on a pair
        #[arg(long, value_name = "A", default_value = "left")]
        arm: String,
        /// The folder that is being served [default: LABWRIGHT_WORKSPACE, or this one]
        #[arg(long, value_name = "DIR")]
        workspace: Option<PathBuf>,
    },
    /// Close a store of experience to all further change
    #[command(after_help = "Example:\n  labwright freeze lessons")]
    Freeze {
        /// What `trial --experience` wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Test whether two evaluations differ, on the episodes that they share
    #[command(after_help = "Example:\n  labwright compare scores/act scores/diffusion")]
    Compare {
        /// A results.json, or its folder
        a: PathBuf,
        /// Another
        b: PathBuf,
    },
    /// Join the shards of eval, demos or certify
    #[command(after_help = "Example:\n  labwright merge part0 part1 part2 -o whole")]
    Merge {
        /// What each shard wrote
        #[arg(value_name = "DIR", required = true)]
        parts: Vec<PathBuf>,
        /// Write the whole there
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
    /// Take the recorded actions of an evaluation or a dataset again, and judge them afresh
    #[command(after_help = "Example:\n  labwright replay scores")]
    Replay {
        /// What eval or demos wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        bridge: BridgeOptions,
    },
    /// Make an outside suite's environment in your cache, and try it
    #[command(after_help = "Example:\n  labwright install robosuite\n  \
        labwright trial robosuite/lift --agent reference -o lifted\n\n\
        The cache is LABWRIGHT_CACHE, or else labwright under XDG_CACHE_HOME or ~/.cache.")]
    Install {
        /// robosuite or libero
        suite: Peer,
        /// The Python to make it with, from 3.10 to 3.13 [default: the first that suits]
        #[arg(long, value_name = "PROGRAM")]
        python: Option<PathBuf>,
    },
    /// Try whether a back end does what the bridge protocol says
    #[command(after_help = "Examples:\n  labwright conform robosuite/lift\n  \
        labwright conform reach --bridge 'cmd:python3 my_bridge.py'\n  \
        labwright conform -e check --bridge rig.toml --allow-motion")]
    Conform {
        #[command(flatten)]
        sources: SourcesArguments,
        #[command(flatten)]
        start: Starts,
        #[command(flatten)]
        bridge: BridgeOptions,
    },
    /// Offer our own tasks by the bridge protocol, to the host that started this
    #[command(
        after_help = "Example:\n  labwright eval tidy --bridge 'cmd:labwright bridge tidy' --policy idle"
    )]
    Bridge {
        #[command(flatten)]
        sources: SourcesArguments,
        #[command(flatten)]
        reading: PlainReadingArguments,
    },
    /// Do the job on standard input, as a cluster's worker does
    #[command(hide = true)]
    Work,
    /// Write the start of an episode as a scene that stock MuJoCo opens
    #[command(after_help = "Examples:\n  labwright export saline -o scene\n  \
        python -m mujoco.viewer --mjcf scene/scene.xml")]
    Export {
        #[command(flatten)]
        task: TaskArguments,
        /// Write scene.xml and its assets there
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        start: Starts,
    },
    /// Say what is installed, and try each part
    #[command(after_help = "Example:\n  labwright doctor")]
    Doctor,
}

impl Command {
    /// What to say if a signal stops it. None for those that wind up by themselves, or are brief.
    pub fn aftermath(&self) -> Option<&'static str> {
        Some(match self {
            Self::Certify { .. }
            | Self::Demos { .. }
            | Self::Search { .. }
            | Self::Install { .. } => {
                "What was finished is kept, and the same command goes on from there."
            }
            Self::Eval { options, .. } if options.output.is_some() => {
                "The finished episodes are kept, and with --resume the same command goes on from there."
            }
            Self::Eval { .. } => "With -o DIR, finished episodes would be kept for --resume.",
            Self::Run { .. }
            | Self::Merge { .. }
            | Self::Replay { .. }
            | Self::Show { .. }
            | Self::Export { .. }
            | Self::Knowledge { .. } => "No file is left half written.",
            _ => return None,
        })
    }
}

#[derive(Debug, Args)]
pub(super) struct TaskArguments {
    #[command(flatten)]
    source: SourceArguments,
    #[command(flatten)]
    reading: ReadingArguments,
}

#[derive(Debug, Args)]
pub(super) struct TasksArguments {
    #[command(flatten)]
    sources: SourcesArguments,
    #[command(flatten)]
    reading: ReadingArguments,
}

#[derive(Debug, Args)]
struct ReadingArguments {
    #[command(flatten)]
    plain: PlainReadingArguments,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(Debug, Args)]
pub(super) struct PlainReadingArguments {
    /// Vessels and reagents of your own, in TOML [default: labware.toml beside the protocol]
    #[arg(long, value_name = "FILE")]
    labware: Option<PathBuf>,
    /// Multiply the recipe's amounts by this, like 2, 0.25 or 1/3
    #[arg(long, value_name = "X", default_value = "1", value_parser = factor)]
    #[arg(allow_negative_numbers = true)]
    scale: f64,
}

const MODELS: &str = "Models (optional; the key is in OPENAI_API_KEY or ANTHROPIC_API_KEY)";

#[derive(Debug, Args)]
struct ModelArguments {
    /// Have this model reword the lines that cannot be read: NAME, openai:NAME or anthropic:NAME
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    model: Option<String>,
    /// Its base URL [default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or the provider's own]
    #[arg(long, value_name = "URL", requires = "model", help_heading = MODELS)]
    model_url: Option<String>,
    /// Seconds to wait for each of its replies
    #[arg(long, value_name = "S", default_value_t = DEFAULT_TIMEOUT_S, help_heading = MODELS)]
    model_timeout: f64,
}

#[derive(Debug, Args)]
pub(super) struct ReviewerArguments {
    /// Have this vision model look at each step too: NAME, openai:NAME or anthropic:NAME
    #[arg(long, value_name = "NAME", help_heading = MODELS)]
    reviewer: Option<String>,
    /// Its base URL [default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or the provider's own]
    #[arg(long, value_name = "URL", requires = "reviewer", help_heading = MODELS)]
    reviewer_url: Option<String>,
    /// Seconds to wait for each of its replies
    #[arg(long, value_name = "S", default_value_t = DEFAULT_TIMEOUT_S, help_heading = MODELS)]
    reviewer_timeout: f64,
}

impl From<ReviewerArguments> for Option<Model> {
    fn from(own: ReviewerArguments) -> Self {
        Some(Model { name: own.reviewer?, url: own.reviewer_url, timeout_s: own.reviewer_timeout })
    }
}

fn factor(text: &str) -> Result<f64, &'static str> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let (above, below) = text.split_once('/').unwrap_or((text.trim_end_matches(['x', 'X']), "1"));
    let quotient = number(above).zip(number(below)).map(|(above, below)| above / below);
    quotient.ok_or("the scale is a number, like 2, 0.25 or 1/3")
}

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub(super) struct SourceArguments {
    /// A protocol file, a task's folder, a built-in task's name, or - for standard input
    task: Option<PathBuf>,
    /// The protocol's text, in place of TASK
    #[arg(short = 'e', long, allow_hyphen_values = true)]
    text: Option<String>,
}

#[derive(Debug, Args)]
#[group(required = true, multiple = true)]
pub(super) struct SourcesArguments {
    /// Protocol files, tasks' folders, built-in tasks' names, or - for standard input
    #[arg(value_name = "TASK")]
    tasks: Vec<PathBuf>,
    /// A protocol's text, in place of TASK
    #[arg(short = 'e', long, allow_hyphen_values = true)]
    text: Vec<String>,
    /// Every task of lab, of its core set of ten, of dexterity, of robosuite or of libero
    #[arg(long)]
    suite: Option<Suite>,
}

fn named(path: PathBuf) -> Given {
    if path.as_os_str() == "-" { Given::StandardInput } else { Given::Named(path) }
}

impl ReadingArguments {
    fn source(&self, given: Given) -> Source {
        let ModelArguments { model, model_url, model_timeout } = &self.model;
        let model = model.clone().map(|name| Model {
            name,
            url: model_url.clone(),
            timeout_s: *model_timeout,
        });
        Source { model, ..self.plain.source(given) }
    }
}

impl PlainReadingArguments {
    pub fn source(&self, given: Given) -> Source {
        Source { given, labware: self.labware.clone(), scale: self.scale, model: None }
    }
}

impl From<TaskArguments> for Source {
    fn from(TaskArguments { source, reading }: TaskArguments) -> Self {
        reading.source(source.given())
    }
}

impl SourceArguments {
    pub fn given(self) -> Given {
        self.task.map_or_else(|| Given::Text(self.text.unwrap_or_default()), named)
    }
}

impl SourcesArguments {
    pub fn given(self) -> impl Iterator<Item = Given> {
        let Self { tasks, text, suite } = self;
        let outside = suite.and_then(Suite::peer).map(|own| format!("{own}/"));
        let suite = suite.into_iter().flat_map(Suite::entries).map(|own| own.name.clone());
        let suite = suite.chain(outside).map(Into::into);
        tasks.into_iter().chain(suite).map(named).chain(text.into_iter().map(Given::Text))
    }
}

impl TasksArguments {
    pub fn sources(self) -> Vec<Source> {
        self.sources.given().map(|own| self.reading.source(own)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The slower checks run those that need no key, model or device. This takes in the rest, and
    /// the examples of `--help`, which are among the reference pages.
    #[test]
    fn every_command_in_the_manual_is_well_formed() {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let pages = walkdir::WalkDir::new(root.join("docs"))
            .into_iter()
            .flatten()
            .map(|own| own.into_path());
        let pages = pages.filter(|own| own.extension().is_some_and(|own| own == "md"));
        let mut commands = Vec::new();
        for page in pages.chain([root.join("README.md")]) {
            let text =
                std::fs::read_to_string(page).unwrap().replace("\\\n", " ").replace(".\n   ", ". ");
            let lines = text.split("```").skip(1).step_by(2).flat_map(str::lines);
            commands.extend(
                lines.map(|own| own.trim().to_owned()).filter(|own| own.starts_with("labwright ")),
            );
        }
        assert!(commands.len() > 100);
        for command in commands {
            let parsed = Arguments::try_parse_from(shlex::split(&command).expect(&command));
            assert!(parsed.is_ok(), "{command}: {}", parsed.unwrap_err());
        }
    }
}
