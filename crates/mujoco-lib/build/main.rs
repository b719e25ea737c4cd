//! Puts MuJoCo's shared library and its licences into `OUT_DIR`, and tells the linker.

mod library;
mod wheel;

use std::path::{Path, PathBuf};
use std::{env, fs};

use library::{FILE_NAME, Release, VERSION};
use wheel::Wheel;

const LICENCES: [(&str, &str); 2] =
    [("LICENSE", "LICENSE-MuJoCo"), ("LICENSES_THIRD_PARTY.md", "LICENSE-MuJoCo-third-party.md")];

fn main() {
    println!("cargo::rerun-if-changed=build");
    if let Err(message) = provide_library() {
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn provide_library() -> Result<(), String> {
    let release = Release::for_target(
        &variable("CARGO_CFG_TARGET_OS")?,
        &variable("CARGO_CFG_TARGET_ARCH")?,
        &variable("CARGO_CFG_TARGET_ENV")?,
    )?;
    let out = PathBuf::from(variable("OUT_DIR")?);

    // An installed distribution may be another build of this version, so it may be passed over.
    let installed = Wheel::installed().map(|wheel| unpack(&wheel, release, &out));
    if !matches!(installed, Some(Ok(()))) {
        let folder = out.join("wheel");
        unpack(&Wheel::download(release.arch, &folder)?, release, &out)?;
        fs::remove_dir_all(&folder).map_err(|error| failure("remove", &folder, error))?;
    }

    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::metadata=dir={}", out.display());
    println!("cargo::rustc-env=MUJOCO_VERSION={VERSION}");
    println!("cargo::rustc-env=MUJOCO_SHA256={}", release.sha256);
    Ok(())
}

fn unpack(wheel: &Wheel, release: Release, out: &Path) -> Result<(), String> {
    let mut bytes = read(&wheel.library())?;
    release.verify(&bytes)?;
    library::rename(&mut bytes)?;
    write(&out.join(FILE_NAME), &bytes)?;
    LICENCES
        .iter()
        .try_for_each(|(theirs, ours)| write(&out.join(ours), &read(&wheel.licence(theirs))?))
}

fn variable(name: &str) -> Result<String, String> {
    env::var(name).map_err(|error| format!("{name}: {error}"))
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    fs::read(path).map_err(|error| failure("read", path, error))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    fs::write(path, bytes).map_err(|error| failure("write", path, error))
}

fn failure(action: &str, path: &Path, error: std::io::Error) -> String {
    format!("cannot {action} {}: {error}", path.display())
}
