//! What to start as a bridge.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

macro_rules! package {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../python/labwright_bridge/", $name)))),*]
    };
}

/// It is built in, since a bridge's Python need not have labwright.
const PACKAGE: [(&str, &str); 17] = package!(
    "__init__.py",
    "protocol.py",
    "hardware/__init__.py",
    "hardware/__main__.py",
    "hardware/arms.py",
    "hardware/backend.py",
    "hardware/cameras.py",
    "hardware/rig.py",
    "suites/__init__.py",
    "suites/drawing.py",
    "suites/frames.py",
    "suites/libero_bridge.py",
    "suites/libero_variation.py",
    "suites/panda.py",
    "suites/robosuite_bridge.py",
    "suites/robosuite_tasks.json",
    "suites/scene.py"
);

#[derive(Debug, Clone)]
pub struct Launch {
    pub(crate) program: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) variables: Vec<(&'static str, OsString)>,
    /// For each reply.
    pub timeout: Duration,
}

impl Launch {
    /// Well above the seconds in which a suite loads a scene on a busy machine.
    pub const USUAL_TIMEOUT_S: f64 = 120.0;

    pub fn line(line: &str) -> Self {
        Self::new("/bin/sh".as_ref(), &["-c", line])
    }

    /// The arms and cameras that a TOML file describes.
    pub fn rig(file: &Path, python: &Path) -> Result<Self, String> {
        let unread = |why: String| format!("cannot read the rig in {}: {why}", file.display());
        let text = fs::read_to_string(file).map_err(|own| unread(own.to_string()))?;
        let rig: toml::Table =
            text.trim_start_matches('\u{feff}').parse().map_err(|own| unread(format!("{own}")))?;
        let whole = std::path::absolute(file).map_err(|own| unread(own.to_string()))?;
        let folder = whole.parent().unwrap_or(&whole).to_string_lossy();
        let orders = serde_json::json!({ "folder": folder, "rig": rig });
        let mut launch = Self::new(python, &["-m", "labwright_bridge.hardware"]);
        launch.variables.push(("LABWRIGHT_RIG", orders.to_string().into()));
        Ok(launch)
    }

    pub(crate) fn new(program: &Path, arguments: &[&str]) -> Self {
        Self {
            program: program.into(),
            arguments: arguments.iter().map(|own| own.to_string()).collect(),
            variables: Vec::new(),
            timeout: Duration::from_secs_f64(Self::USUAL_TIMEOUT_S),
        }
    }
}

/// Writes `labwright_bridge` into a folder.
pub(crate) fn unpack(folder: &Path) -> io::Result<()> {
    PACKAGE.iter().try_for_each(|(name, text)| {
        let file = folder.join("labwright_bridge").join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, text)
    })
}

/// The files of the package whose names begin so.
pub(crate) fn sources(beginning: &str) -> impl Iterator<Item = &'static str> {
    PACKAGE.into_iter().filter(move |own| own.0.starts_with(beginning)).map(|own| own.1)
}
