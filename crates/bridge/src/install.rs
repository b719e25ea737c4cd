//! The outside suites, each in a pinned Python environment in the user's cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::{env, fmt, io};

use labwright_robot::Robot;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::wire::{self, Reset};
use crate::{Bridge, Launch, Remote, launch};

/// Written last, so an environment that has it is whole.
const FINISHED: &str = "labwright-pins.txt";
const PYTHONS: [&str; 5] = ["python3", "python3.12", "python3.11", "python3.13", "python3.10"];
const SUITS: &str = "import sys; sys.exit(not (3, 10) <= sys.version_info < (3, 14))";
const FINDS_OSMESA: &str =
    "import ctypes.util, sys; sys.exit(not ctypes.util.find_library('OSMesa'))";
const NEEDS_OSMESA: &str = "the system library libOSMesa is missing\n\
    Install libosmesa6 on Debian or Ubuntu, or mesa-libOSMesa on Fedora. With a GPU, set MUJOCO_GL=egl instead.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Peer {
    Robosuite,
    Libero,
}

#[derive(Debug, Serialize)]
pub struct Installation {
    pub suite: String,
    pub folder: PathBuf,
    /// It was there already, and was only tried.
    pub kept: bool,
    pub versions: std::collections::BTreeMap<String, String>,
    pub tasks: usize,
}

impl Peer {
    pub const ALL: [Self; 2] = [Self::Robosuite, Self::Libero];

    /// Its name follows the pins, so that two labwrights do not spoil each other's.
    pub fn folder(self) -> Result<PathBuf, String> {
        let variable =
            |name: &str| env::var_os(name).filter(|own| !own.is_empty()).map(PathBuf::from);
        let caches = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let cache = variable("LABWRIGHT_CACHE").or(caches.map(|own| own.join("labwright")));
        let cache = cache.and_then(|own| std::path::absolute(own).ok());
        let cache = cache.ok_or("there is no cache folder; set LABWRIGHT_CACHE")?;
        Ok(cache.join(format!("{self}-{:.8}", digest(self.pins()))))
    }

    pub fn is_installed(self) -> bool {
        self.folder()
            .is_ok_and(|own| own.join(FINISHED).is_file() && own.join("bin/python").exists())
    }

    pub fn launch(self) -> Result<Launch, String> {
        if !self.is_installed() {
            return Err(format!("{self} is not installed\nRun `labwright install {self}`."));
        }
        let python = self.folder()?.join("bin/python");
        if env::var_os("MUJOCO_GL").is_none_or(|own| own == "osmesa")
            && !passes(&python, FINDS_OSMESA)
        {
            return Err(NEEDS_OSMESA.into());
        }
        // Neither the user's path nor their working folder may stand in for a pinned package.
        let run = format!(
            "import runpy, sys; del sys.path[0]; runpy.run_module('labwright_bridge.suites.{self}_bridge', run_name='__main__')"
        );
        let mut launch = Launch::new(&python, &["-s", "-c", &run]);
        launch.variables.push(("PYTHONPATH", "".into()));
        Ok(launch)
    }

    /// Those that are known without installing it.
    pub fn known_tasks(self) -> Option<Vec<wire::Task>> {
        serde_json::from_str(launch::sources(&format!("suites/{self}_tasks.json")).next()?).ok()
    }

    /// Of our code that drives it.
    pub fn source_hash() -> String {
        digest(launch::sources("suites/"))
    }

    /// Makes its environment if need be, and tries it. `progress` hears the steps done, of so many.
    pub fn install(
        self,
        python: Option<&Path>,
        progress: &dyn Fn(usize, usize),
    ) -> Result<Installation, String> {
        let folder = self.folder()?;
        let unwritable =
            |error: io::Error| format!("cannot write to {}: {error}", folder.display());
        fs::create_dir_all(folder.parent().unwrap_or(&folder)).map_err(unwritable)?;
        // A second `install` waits here, and then finds it done.
        let lock = File::create(folder.with_extension("lock")).map_err(unwritable)?;
        lock.lock().map_err(unwritable)?;
        let (pins, kept): (Vec<_>, _) = (self.pins().collect(), self.is_installed());
        let steps = pins.len() + 2;
        if !kept {
            progress(0, steps);
            run(Command::new(find_python(python)?).args(["-m", "venv", "--clear"]).arg(&folder))?;
            for (done, pins) in (1..).step_by(PINS_AT_ONCE).zip(pins.chunks(PINS_AT_ONCE)) {
                progress(done, steps);
                let mut pip = Command::new(folder.join("bin/python"));
                pip.args([
                    "-I",
                    "-m",
                    "pip",
                    "install",
                    "--quiet",
                    "--no-deps",
                    "--no-compile",
                    "--disable-pip-version-check",
                ]);
                run(pip.args(pins))?;
            }
            fs::write(folder.join(FINISHED), pins.join("\n")).map_err(unwritable)?;
        }
        progress(steps - 1, steps);
        let untried =
            |why: String| format!("{self} is installed in {}, but {why}", folder.display());
        let mut bridge = self.launch().and_then(|own| Bridge::start(&own)).map_err(untried)?;
        let tasks = try_out(&mut bridge).map_err(|own| untried(own.to_string()))?;
        progress(steps, steps);
        Ok(Installation {
            suite: self.to_string(),
            kept,
            versions: bridge.hello.versions.clone(),
            tasks,
            folder,
        })
    }

    /// Every package that it imports. Their own requirements are not followed, which keeps out
    /// what needs a compiler or a display.
    fn pins(self) -> impl Iterator<Item = &'static str> {
        let own = match self {
            Self::Robosuite => include_str!("../pins/robosuite.txt"),
            Self::Libero => include_str!("../pins/libero.txt"),
        };
        own.lines()
            .chain(include_str!("../pins/common.txt").lines())
            .filter(|own| !own.starts_with('#'))
    }
}

/// Starting pip takes a second.
const PINS_AT_ONCE: usize = 3;

/// Draws the start of its first task, and gives the number of tasks.
fn try_out(bridge: &mut Bridge) -> Result<usize, labwright_robot::Fault> {
    let tasks = bridge.tasks()?;
    let task = tasks.first().map(|own| own.name.clone()).unwrap_or_default();
    bridge.reset(&Reset {
        task,
        split: "test".into(),
        index: 0,
        salt: String::new(),
        seed: 0,
        motion: true,
    })?;
    Remote::new(bridge, true)?.capture("front", 64, 64).map(|_| tasks.len())
}

fn find_python(given: Option<&Path>) -> Result<PathBuf, String> {
    let ours = env::var_os("LABWRIGHT_PYTHON").map(PathBuf::from);
    let usual = || ours.into_iter().chain(PYTHONS.map(PathBuf::from)).collect();
    let candidates: Vec<_> = given.map_or_else(usual, |own| vec![own.into()]);
    let names: Vec<_> = candidates.iter().map(|own| own.to_string_lossy()).collect();
    let none = format!(
        "the suites need a Python from 3.10 to 3.13, and there is none among {}\nName one with --python.",
        names.join(", ")
    );
    candidates.into_iter().find(|own| passes(own, SUITS)).ok_or(none)
}

fn passes(python: &Path, code: &str) -> bool {
    run(Command::new(python).args(["-I", "-c", code])).is_ok()
}

fn run(command: &mut Command) -> Result<(), String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("cannot start {program}: {error}"))?;
    let said = String::from_utf8_lossy(if output.stderr.is_empty() {
        &output.stdout
    } else {
        &output.stderr
    });
    let lines: Vec<_> = said.lines().filter(|own| !own.trim().is_empty()).collect();
    let last = lines[lines.len().saturating_sub(4)..].join("\n");
    output
        .status
        .success()
        .then_some(())
        .ok_or_else(|| format!("{program} failed ({})\n{last}", output.status))
}

fn digest(parts: impl Iterator<Item = &'static str>) -> String {
    let hash = parts.fold(Sha256::new(), Digest::chain_update).finalize();
    hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Robosuite => "robosuite",
            Self::Libero => "libero",
        })
    }
}

impl FromStr for Peer {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|own| own.to_string() == name);
        known.ok_or_else(|| {
            format!("there is no outside suite called `{name}`; there is: robosuite, libero")
        })
    }
}
