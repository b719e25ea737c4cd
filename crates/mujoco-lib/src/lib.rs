//! The MuJoCo shared library, taken from its makers' wheel by this crate's build script.
//!
//! A crate that uses `mujoco-rs` depends on this one too, and then links and runs under cargo. A
//! program that must also run outside cargo adds `DEP_LAB_MJ_DIR` to its rpath in a build script.

/// The version of MuJoCo that is linked.
pub const VERSION: &str = env!("MUJOCO_VERSION");

/// The SHA-256 of the library as its makers published it for this processor, in hexadecimal.
pub const SHA256: &str = env!("MUJOCO_SHA256");
