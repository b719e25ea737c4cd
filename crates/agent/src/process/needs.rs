//! What an agent must be able to read in order to run.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

pub(super) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 \
    /usr/lib64 /usr/libexec /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 \
    /usr/local/libexec /usr/local/include /usr/local/share /nix/store \
    /etc/alternatives /etc/bash.bashrc /etc/ca-certificates /etc/fonts /etc/gai.conf /etc/gitconfig \
    /etc/group /etc/host.conf /etc/hosts /etc/ld.so.cache /etc/localtime /etc/mime.types \
    /etc/nsswitch.conf /etc/os-release /etc/passwd /etc/pki/ca-trust /etc/pki/tls/certs \
    /etc/profile /etc/profile.d /etc/protocols /etc/resolv.conf /etc/services /etc/ssl/cert.pem \
    /etc/ssl/certs /etc/ssl/openssl.cnf /etc/terminfo \
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/sys/vm /proc/version /sys/devices/system/cpu";

/// A program whose first plain argument is a script.
const INTERPRETERS: [&str; 7] = ["python", "sh", "bash", "dash", "node", "ruby", "perl"];

const PROBE: &str = r#"
import importlib.util, json, os, site, sys
assert sys.version_info >= (3, 9), "Python 3.9 or later is needed"
find = importlib.util.find_spec
user = site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages())
ours = find("labwright")
prefixes = {sys.prefix, sys.base_prefix}
print(json.dumps({
    "program": sys.executable,
    "folders": [os.path.join(p, n) for p in prefixes for n in ("bin", "lib", "lib64", "pyvenv.cfg")]
    + [site.getusersitepackages()] * user,
    "user_base": site.getuserbase() if user else None,
    "simulator": list(ours.submodule_search_locations or []) if ours else [],
    "packages": ["the standard library"]
    + [n for n in ("numpy", "PIL", "scipy", "cv2", "mcp") if find(n)],
}))
"#;

/// The Python that the clients run on, and that agents are given.
#[derive(Debug, Clone, Deserialize)]
pub struct Python {
    pub(crate) program: PathBuf,
    /// Of those that agents look for.
    pub(crate) packages: Vec<String>,
    folders: Vec<PathBuf>,
    pub(super) user_base: Option<String>,
    /// Where it has labwright itself.
    simulator: Vec<PathBuf>,
}

impl Python {
    /// With no `program`: that of `LABWRIGHT_PYTHON`, or else `python3`.
    pub fn find(program: Option<&Path>) -> Result<Self, String> {
        let usual = || env::var_os("LABWRIGHT_PYTHON").unwrap_or_else(|| "python3".into()).into();
        let program = program.map_or_else(usual, PathBuf::from);
        let failed = |why: &dyn std::fmt::Display| {
            format!(
                "cannot use {} for the robot's client: {why}\nName a Python with --python.",
                program.display()
            )
        };
        let found = on_path(&program).ok_or_else(|| failed(&"there is no such program"))?;
        let output = Command::new(found).args(["-E", "-c", PROBE]).current_dir("/").output();
        let output = output.map_err(|error| failed(&error))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        serde_json::from_slice(&output.stdout)
            .map_err(|_| failed(&complaint.lines().last().unwrap_or("it is no Python")))
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Needs {
    pub readable: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// Names in the workspace, and what each leads to.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Needs {
    pub fn of(python: &Python) -> Self {
        let readable = SYSTEM.split_whitespace().map(PathBuf::from).collect();
        let hidden = env::split_paths(SYSTEM_PATH).map(|own| own.join("labwright")).collect();
        let mut needs = Self { readable, hidden, links: Vec::new() };
        needs.add_python(python);
        needs
    }

    /// Makes a program runnable under its name, with its package and its interpreter.
    pub fn add_program(&mut self, name: &str) -> Option<PathBuf> {
        let found = on_path(Path::new(name))?;
        let real = found.canonicalize().ok()?;
        if name.contains('/') {
            self.add_file(name);
        } else {
            self.links.push((Path::new("bin").join(name), real.clone()));
        }
        if is_named(name, "python") {
            self.add_python(&Python::find(Some(&found)).ok()?);
        }
        let package = real
            .ancestors()
            .filter(|own| own.parent().is_some_and(|own| own.ends_with("node_modules")));
        let libraries =
            real.parent().filter(|own| own.ends_with("bin")).map(|own| own.with_file_name("lib"));
        self.readable.extend(package.last().map(PathBuf::from).or(libraries));
        self.readable.push(real.clone());
        if let Some(interpreter) = interpreter_of(&real).filter(|own| !self.has(own)) {
            self.add_program(&interpreter);
        }
        Some(real)
    }

    /// The programs of a shell line and their scripts, but no other file that it names.
    pub fn add_line(&mut self, line: &str) {
        let words = shlex::split(&line.replace([';', '\n', '|', '&'], " ; ")).unwrap_or_default();
        for command in words.split(|own| own == ";") {
            let is_preamble =
                |own: &&String| own.contains('=') || ["exec", "env"].contains(&own.as_str());
            let mut words = command.iter().skip_while(is_preamble);
            let Some(program) = words.next() else { continue };
            if !self.has(program) {
                self.add_program(program);
            }
            if INTERPRETERS.iter().any(|own| is_named(program, own)) {
                let mut words = words.take_while(|own| !["-c", "-m", "-e"].contains(&own.as_str()));
                words.find(|own| !own.starts_with('-')).inspect(|own| self.add_file(own));
            }
        }
    }

    /// What is named from the working directory appears under the same name in the workspace.
    pub fn add_file(&mut self, name: impl AsRef<Path>) {
        let Ok(real) = name.as_ref().canonicalize() else { return };
        let parts = name.as_ref().components().filter(|own| *own != Component::CurDir);
        let inside: PathBuf = parts.collect();
        let mut parts = inside.components().peekable();
        if parts.peek().is_some() && parts.all(|own| matches!(own, Component::Normal(_))) {
            self.links.push((inside, real.clone()));
        }
        self.readable.push(real);
    }

    fn add_python(&mut self, python: &Python) {
        self.readable.extend(python.folders.iter().cloned());
        self.hidden.extend(python.simulator.iter().cloned());
    }

    /// The workspace has its own, or it has been added.
    fn has(&self, program: &str) -> bool {
        ["labwright", "python", "python3"].contains(&program)
            || self.links.iter().any(|own| own.0 == Path::new("bin").join(program))
            || self.readable.contains(&Path::new(program).canonicalize().unwrap_or_default())
    }
}

/// With or without a version after it.
fn is_named(program: &str, name: &str) -> bool {
    let last = program.rsplit('/').next().unwrap_or(program);
    last.trim_end_matches(|own: char| own.is_ascii_digit() || own == '.') == name
}

fn interpreter_of(script: &Path) -> Option<String> {
    let mut opening = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut opening).ok()?;
    let line = String::from_utf8_lossy(opening.strip_prefix(b"#!")?).lines().next()?.to_owned();
    line.split_whitespace()
        .find(|own| !own.ends_with("/env") && !own.starts_with('-'))
        .map(Into::into)
}

fn on_path(program: &Path) -> Option<PathBuf> {
    let runs = |own: &PathBuf| {
        fs::metadata(own).is_ok_and(|own| own.is_file() && own.permissions().mode() & 0o111 != 0)
    };
    if program.as_os_str().as_encoded_bytes().contains(&b'/') {
        return std::path::absolute(program).ok().filter(runs);
    }
    let path = env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let found = env::split_paths(&path).map(|own| own.join(program)).find(runs)?;
    std::path::absolute(found).ok()
}
