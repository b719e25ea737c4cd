//! Requests and replies as numbered files, which are never deleted and so are also the log.

mod client;
mod host;

pub use client::{Client, ClientError};
pub(crate) use host::Bridge;

/// The host holds a lock on this file for as long as it answers.
const LOCK: &str = "bridge/host.lock";

fn request_file(folder: &str, number: u64) -> String {
    format!("{folder}/req_{number:06}.json")
}

fn reply_file(folder: &str, number: u64) -> String {
    format!("{folder}/resp_{number:06}.json")
}

/// The numbers of the requests in a folder, and of the replies.
fn numbers(workspace: &crate::Workspace, folder: &str) -> std::io::Result<[Vec<u64>; 2]> {
    let mut found = [Vec::new(), Vec::new()];
    for entry in workspace.folder().read_dir(folder)?.flatten() {
        let name = entry.file_name();
        let name = name.to_str().and_then(|own| own.strip_suffix(".json")?.split_once('_'));
        let Some((kind, Ok(number))) = name.map(|(kind, own)| (kind, own.parse::<u32>())) else {
            continue;
        };
        if let Some(at) = ["req", "resp"].iter().position(|own| *own == kind) {
            found[at].push(number.into());
        }
    }
    found.iter_mut().for_each(|own| own.sort_unstable());
    Ok(found)
}
