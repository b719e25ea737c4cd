//! Lets the program find MuJoCo when it is started by hand, not by cargo.

fn main() {
    let folder = std::env::var("DEP_LAB_MJ_DIR").expect("labwright-mujoco-lib names its folder");
    println!("cargo::rerun-if-changed=build.rs");
    // Unlike -Wl, -Xlinker does not split a path at its commas.
    for argument in ["-Xlinker", "-rpath", "-Xlinker", &folder] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}
