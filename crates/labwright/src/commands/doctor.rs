use std::collections::BTreeMap;
use std::error::Error;

use labwright_adapters::Mp4Writer;
use labwright_harness::{Split, Start, engine};
use labwright_sim::look::{Image, Stage, View};
use serde::Serialize;

use crate::source::BUILT_IN;
use crate::{Given, Peer, Source, VERSION};

const OPTIONAL: [(&str, &str); 11] = [
    ("--agent claude", "Claude Code on PATH, and a key in the environment"),
    ("--agent codex", "Codex CLI on PATH, and a key in the environment"),
    ("--agent reference", "a Python with NumPy, SciPy and Pillow; with --mcp, also mcp"),
    ("--bridge RIG.toml", "a Python with the arm's and the cameras' libraries"),
    ("--dask", "a Python with distributed, and this labwright on each worker"),
    ("--model, --reviewer", "an OpenAI-compatible or Anthropic endpoint"),
    ("--policy lerobot:", "a Python with LeRobot 0.4 or later, named with --python"),
    ("--policy openpi:", "a server of openpi's websocket protocol"),
    ("--policy python:", "a Python with NumPy"),
    ("--suite libero", "`labwright install libero`, Python 3.10 to 3.13, and libOSMesa"),
    ("--suite robosuite", "`labwright install robosuite`, Python 3.10 to 3.13, and libOSMesa"),
];

#[derive(Debug, Serialize)]
pub struct Health {
    /// Every part works.
    pub ok: bool,
    pub version: &'static str,
    pub platform: String,
    pub threads: usize,
    /// The hash that this build's certificates carry.
    pub engine: String,
    pub tasks: Vec<&'static str>,
    pub parts: Vec<Part>,
    /// The outside suites that are installed, and where.
    pub suites: BTreeMap<String, String>,
    /// What each optional part needs. None is tried.
    pub optional: BTreeMap<&'static str, &'static str>,
}

#[derive(Debug, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub ok: bool,
    /// What it is, or why it failed.
    pub detail: String,
}

/// Says what is installed, after trying each part on a built-in task.
pub fn doctor() -> Health {
    let mut parts = Vec::new();
    if let Err((name, error)) = try_parts(&mut parts) {
        parts.push(Part { name, ok: false, detail: error.to_string() });
    }
    Health {
        ok: parts.iter().all(|part| part.ok),
        version: VERSION,
        platform: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        threads: rayon::current_num_threads(),
        engine: engine().hash,
        tasks: BUILT_IN.map(|(name, _)| name).into(),
        parts,
        suites: Peer::ALL
            .into_iter()
            .filter(|own| own.is_installed())
            .filter_map(|own| Some((own.to_string(), own.folder().ok()?.display().to_string())))
            .collect(),
        optional: OPTIONAL.into(),
    }
}

type Fault = (&'static str, Box<dyn Error>);

/// Each part needs the one before it, so the first fault ends the trial.
fn try_parts(parts: &mut Vec<Part>) -> Result<(), Fault> {
    let source = Source::from(Given::Text("Put the beaker on the green mat.".into()));
    let (_, task) = tried(parts, "compiler", "offline; needs no model or key", source.task())?;

    let mujoco = format!("MuJoCo {}, built in", labwright_mujoco_lib::VERSION);
    let start = Start { split: Split::Test, index: 0, salt: String::new() };
    let (layout, truth) = tried(parts, "physics", &mujoco, task.start(&start))?;

    let renderer = "on the CPU; needs no GPU, display or GL";
    let drawn = Stage::new(&layout, &task.robot()).draw(&truth, &[View::named("front", 64, 64)]);
    let images = tried(parts, "renderer", renderer, drawn)?;

    tried(parts, "video", "H.264 in MP4, built in; needs no ffmpeg", film(&images[0]))
}

fn tried<T>(
    parts: &mut Vec<Part>,
    name: &'static str,
    detail: &str,
    outcome: Result<T, impl Error + 'static>,
) -> Result<T, Fault> {
    let value = outcome.map_err(|error| (name, error.into()))?;
    parts.push(Part { name, ok: true, detail: detail.into() });
    Ok(value)
}

fn film(image: &Image) -> std::io::Result<()> {
    let mut writer = Mp4Writer::new(std::io::sink(), [image.width, image.height], 10)?;
    writer.push(image)?;
    writer.finish().map(drop)
}
