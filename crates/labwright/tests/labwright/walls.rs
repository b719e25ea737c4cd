//! What each crate may know.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

/// Each crate, and all of ours that it may use directly, tests included. Any may use `formats`.
const WALLS: [(&str, &[&str]); 16] = [
    ("mujoco-lib", &[]),
    ("formats", &[]),
    ("robot", &[]),
    ("render", &[]),
    ("world", &[]),
    ("protocol", &["world"]),
    ("judge", &["world", "protocol"]),
    ("expert", &["world", "protocol", "robot"]),
    ("sim", &["world", "robot", "render", "mujoco-lib"]),
    ("agent", &["robot"]),
    ("bridge", &["robot"]),
    ("search", &["robot", "agent", "protocol"]),
    (
        "harness",
        &["agent", "bridge", "world", "protocol", "robot", "render", "judge", "expert", "sim"],
    ),
    ("adapters", &["agent", "protocol", "render", "harness"]),
    (
        "labwright",
        &[
            "agent",
            "bridge",
            "world",
            "protocol",
            "robot",
            "sim",
            "harness",
            "adapters",
            "mujoco-lib",
            "search",
        ],
    ),
    ("python", &["labwright"]),
];

/// The short name of each of the workspace's crates, and the names of its dependencies.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps", "--offline"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name =
        |item: &Value| item["name"].as_str().unwrap().trim_start_matches("labwright-").to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter();
    packages
        .map(|package| {
            (name(package), package["dependencies"].as_array().unwrap().iter().map(name).collect())
        })
        .collect()
}

#[test]
fn no_crate_reaches_over_its_wall() {
    let (crates, walls) = (dependencies(), BTreeMap::from(WALLS));
    assert!(crates.keys().eq(walls.keys()), "each crate needs its wall: {:?}", crates.keys());
    for (name, used) in &crates {
        for other in used.iter().filter(|other| crates.contains_key(*other) && *other != "formats")
        {
            assert!(walls[name.as_str()].contains(&other.as_str()), "{name} may not use {other}");
        }
    }
}

#[test]
fn only_the_simulator_calls_mujoco() {
    let mut crates = dependencies();
    crates.retain(|_, used| used.iter().any(|other| other == "mujoco-rs"));
    assert!(crates.keys().eq(["mujoco-lib", "sim"]), "{:?}", crates.keys());
}
