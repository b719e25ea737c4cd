//! Hashes the source of the crates that decide what an episode does, shows and scores, and lists
//! the benchmark's scenarios.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

const FOLDERS: [&str; 8] = [
    "../expert/src",
    "../judge/src",
    "../render/src",
    "../robot/src",
    "../sim/src",
    "../world/data",
    "../world/src",
    "src/episode",
];

const TASKS: &str = "../../tasks";

fn main() -> io::Result<()> {
    hash_engine()?;
    list_scenarios()
}

fn list_scenarios() -> io::Result<()> {
    println!("cargo::rerun-if-changed={TASKS}");
    let mut files = Vec::new();
    collect(Path::new(TASKS), &["md"], &mut files)?;
    files.sort();
    let mut rows = Vec::new();
    for file in &files {
        let [family, scenario] = [file.parent(), Some(file.as_path())]
            .map(|path| path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy());
        rows.push([family.into(), scenario.into(), fs::read_to_string(file)?]);
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names the folder"));
    fs::write(folder.join("scenarios.rs"), format!("&{rows:?}"))
}

fn hash_engine() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        collect(Path::new(folder), &["rs", "toml"], &mut files)?;
    }
    files.sort();
    let mut hasher = Sha256::new();
    for file in files {
        // A checkout may have either kind of line ending.
        let text: Vec<u8> = fs::read(file)?.into_iter().filter(|&byte| byte != b'\r').collect();
        hasher.update((text.len() as u64).to_le_bytes());
        hasher.update(text);
    }
    let hash: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rustc-env=ENGINE_SOURCE_SHA256={hash}");
    Ok(())
}

fn collect(folder: &Path, endings: &[&str], files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, endings, files)?;
        } else if path.extension().is_some_and(|ending| endings.iter().any(|own| ending == *own)) {
            files.push(path);
        }
    }
    Ok(())
}
