//! Which bytes are the right library, and the one edit made to them.

use sha2::{Digest, Sha256};

pub const VERSION: &str = "3.17.0";
/// The library's file name and SONAME in the wheel.
pub const WHEEL_FILE_NAME: &str = "libmujoco.so.3.17.0";
/// Our copy's file name and SONAME, which `link/libmujoco.so` repeats. A name of its own keeps
/// the loader from confusing it with the one that a user's `import mujoco` loads.
pub const FILE_NAME: &str = "liblab_mj.so.3.17.0";

/// The makers' build of the library for one processor.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pub arch: &'static str,
    pub sha256: &'static str,
}

const RELEASES: [Release; 2] = [
    Release {
        arch: "x86_64",
        sha256: "23496b023ee80fb61ab71167e94bc649f9941710fde96b18bb8204fb332523ad",
    },
    Release {
        arch: "aarch64",
        sha256: "e2edd0204fb9229f75f332a4fcd1a32345bb9f90651dc0fddfa20ec0670db789",
    },
];

impl Release {
    pub fn for_target(os: &str, arch: &str, libc: &str) -> Result<Self, String> {
        RELEASES
            .into_iter()
            .find(|release| (os, arch, libc) == ("linux", release.arch, "gnu"))
            .ok_or_else(|| {
                let supported = RELEASES.map(|release| release.arch).join(" and ");
                format!(
                    "labwright builds for Linux with glibc on {supported}, not for {arch} {os} {libc}\n\
                     On macOS or Windows, build it in a Linux container or in WSL."
                )
            })
    }

    pub fn verify(self, library: &[u8]) -> Result<(), String> {
        let found: String =
            Sha256::digest(library).iter().map(|byte| format!("{byte:02x}")).collect();
        if found == self.sha256 {
            return Ok(());
        }
        Err(format!(
            "{WHEEL_FILE_NAME} is not the library that MuJoCo's makers published for {}\n\
             expected SHA-256 {}\n\
             found    SHA-256 {found}\n\
             Check which package index pip or uv is set to use, and clear its cache.",
            self.arch, self.sha256
        ))
    }
}

/// Overwrites the SONAME in place. Both names have one length, so nothing else moves.
pub fn rename(library: &mut [u8]) -> Result<(), String> {
    let name = WHEEL_FILE_NAME.as_bytes();
    let start = library
        .windows(name.len())
        .position(|window| window == name)
        .ok_or_else(|| format!("the library does not hold the name {WHEEL_FILE_NAME}"))?;
    library[start..start + name.len()].copy_from_slice(FILE_NAME.as_bytes());
    Ok(())
}
