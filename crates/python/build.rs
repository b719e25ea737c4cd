//! Lets the extension find the copy of MuJoCo that the wheel carries beside it.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-rpath,$ORIGIN/_libs");
}
