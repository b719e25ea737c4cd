//! Finds or downloads the `mujoco` wheel. Nothing in it is run or imported.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::library::{VERSION, WHEEL_FILE_NAME};

/// The library does not use Python, so one wheel serves whatever version the user has.
const PYTHON_VERSION: &str = "3.11";

const INSTALLERS: [&[&str]; 5] =
    [&["uv", "pip"], &["python3", "-m", "pip"], &["python", "-m", "pip"], &["pip3"], &["pip"]];

/// The folder that the wheel was unpacked into.
pub struct Wheel(PathBuf);

impl Wheel {
    /// The distribution that pip or uv put in the build environment, when they drive the build.
    pub fn installed() -> Option<Self> {
        let script =
            "import importlib.metadata as m; print(m.distribution('mujoco').locate_file(''))";
        let output =
            Command::new(env::var_os("PYO3_PYTHON")?).args(["-c", script]).output().ok()?;
        let folder = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| Self(folder.trim_end().into()))
    }

    /// Unpacks the wheel for `arch` into `folder`, with the first installer that manages to.
    pub fn download(arch: &str, folder: &Path) -> Result<Self, String> {
        let mut failures = String::new();
        for installer in INSTALLERS.into_iter().filter(|installer| is_present(installer)) {
            // An earlier attempt may have left part of a wheel, which pip would not replace.
            fs::remove_dir_all(folder).ok();
            let platform = match installer[0] {
                "uv" => format!("--python-platform={arch}-manylinux_2_28"),
                _ => format!("--platform=manylinux_2_28_{arch}"),
            };
            let outcome = command(installer)
                .args(["install", "--quiet", "--no-deps", "--only-binary=:all:", &platform])
                .args([format!("--python-version={PYTHON_VERSION}"), format!("mujoco=={VERSION}")])
                .arg("--target")
                .arg(folder)
                .output();
            let reason = match outcome {
                Ok(output) if output.status.success() => return Ok(Self(folder.into())),
                Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
                Err(error) => error.to_string(),
            };
            failures += &format!("\n`{} install` failed: {reason}", installer.join(" "));
        }
        if failures.is_empty() {
            failures =
                "\nNeither pip nor uv is on PATH. Install one of them and build again.".into();
        }
        Err(format!(
            "cannot get the wheel mujoco=={VERSION}, which holds the MuJoCo library{failures}"
        ))
    }

    pub fn library(&self) -> PathBuf {
        self.0.join("mujoco").join(WHEEL_FILE_NAME)
    }

    pub fn licence(&self, name: &str) -> PathBuf {
        self.0.join(format!("mujoco-{VERSION}.dist-info/licenses")).join(name)
    }
}

fn is_present(installer: &[&str]) -> bool {
    command(installer).arg("--help").output().is_ok_and(|output| output.status.success())
}

fn command(words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]);
    // pip's build isolation hides pip itself through PYTHONPATH. The other two settings are about
    // installing into an environment, and make pip refuse `--target`.
    command.env_remove("PYTHONPATH").env("PIP_REQUIRE_VIRTUALENV", "0").env("PIP_USER", "0");
    command
}
