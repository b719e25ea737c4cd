//! Builds in the programs' library and routines, and the starting base of knowledge.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDERS: [(&str, &str); 3] = [
    ("library", "../../python/program/library"),
    ("routines", "../../python/program/routines"),
    ("knowledge", "../../knowledge"),
];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names the folder"));
    for (name, folder) in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        let mut files = Vec::new();
        collect(Path::new(folder), "", &mut files)?;
        files.sort();
        fs::write(out.join(format!("{name}.rs")), format!("&{files:?}"))?;
    }
    Ok(())
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            collect(&path, &format!("{name}/"), files)?;
        } else if path.extension().is_some_and(|own| own == "py" || own == "toml") {
            files.push((name, fs::read_to_string(&path)?.replace('\r', "")));
        }
    }
    Ok(())
}
