//! Runs the program as a user does.

mod answers;
mod folders;
mod formats;
mod labware;
mod models;
mod reference;
mod scores;
#[path = "../../../adapters/tests/adapters/server.rs"]
mod server;
mod shards;
mod sources;
mod suites;
mod walls;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The quickest protocol to certify.
const MOVE: &str = "Put the beaker on the green mat.";

/// An empty working directory.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// With no environment, so that nothing of cargo's helps the program to start.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_labwright"));
        command.args(arguments).current_dir(self.0.path()).env_clear();
        command
    }

    /// The exit status, and all that was printed.
    fn text(&self, arguments: &[&str]) -> (i32, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    /// The exit status, and the one document, beside which nothing may be printed.
    fn json(&self, arguments: &[&str]) -> (i32, Value) {
        let Output { status, stdout, stderr } =
            self.command(arguments).arg("--json").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&stderr), "");
        (status.code().unwrap(), serde_json::from_slice(&stdout).unwrap())
    }
}
