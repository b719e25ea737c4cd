use std::env;
use std::path::{Path, PathBuf};

use labwright_agent::{Client, ClientError};
use serde_json::Value;

/// Sends one command to whatever serves a workspace: the one given, that of `LABWRIGHT_WORKSPACE`,
/// or the working directory.
pub fn robot(
    workspace: Option<&Path>,
    arm: &str,
    command: &str,
    arguments: &str,
) -> Result<Value, ClientError> {
    let misused = |why: String| ClientError::Misaddressed(format!("the arguments {why}"));
    let arguments: Value =
        serde_json::from_str(arguments).map_err(|own| misused(format!("are not JSON: {own}")))?;
    if !arguments.is_object() {
        return Err(misused("must be a JSON object".into()));
    }
    let usual = || env::var_os("LABWRIGHT_WORKSPACE").unwrap_or(".".into()).into();
    Client::open(&workspace.map_or_else(usual, PathBuf::from))?.ask(arm, command, &arguments)
}
