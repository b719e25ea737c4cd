//! A Python script that is confined like an agent, and talks on its standard input and output.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use super::confinement::Confinement;
use super::needs::Needs;
use super::warden::Warden;
use super::{Isolation, Python};

pub struct Cell {
    python: Python,
    needs: Needs,
    pub isolation: Isolation,
}

/// It is ended, with all that it started, when this is dropped.
pub struct Script {
    pub input: ChildStdin,
    pub output: ChildStdout,
    _warden: Warden,
}

impl Cell {
    /// Nothing in `hidden` can be read, wherever it is.
    pub fn new(python: Python, hidden: Vec<PathBuf>, confine: bool) -> Self {
        let mut needs = Needs::of(&python);
        needs.hidden.extend(hidden);
        Self { python, needs, isolation: Isolation::here(confine) }
    }

    /// It may write only in `folder`. Its standard error goes to `log`.
    pub fn start(&self, folder: &Path, arguments: &[&str], log: File) -> io::Result<Script> {
        let mut command = Command::new(&self.python.program);
        command.args(arguments).current_dir(folder).env_clear();
        command
            .env("LANG", "C.UTF-8")
            .env("PYTHONHASHSEED", "0")
            .env("HOME", folder)
            .env("TMPDIR", folder);
        command.envs(self.python.user_base.iter().map(|own| ("PYTHONUSERBASE", own)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log);
        let confinement = match self.isolation.confined {
            true => Confinement::new(folder, &self.needs.readable, &self.needs.hidden)?,
            false => Confinement::NONE,
        };
        let mut warden = Warden::spawn(command, confinement)?;
        let (input, output) =
            warden.child.stdin.take().zip(warden.child.stdout.take()).expect("both are piped");
        Ok(Script { input, output, _warden: warden })
    }
}
