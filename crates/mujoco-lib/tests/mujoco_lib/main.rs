#[path = "../../build/library.rs"]
mod library;

use library::{FILE_NAME, Release, WHEEL_FILE_NAME};
use mujoco_rs::prelude::{MjData, MjModel};

#[test]
fn a_ball_falls_as_newton_says() {
    let xml = r#"<mujoco><option timestep="0.001" integrator="RK4"/>
        <worldbody><body><freejoint/><geom size="0.1"/></body></worldbody></mujoco>"#;
    let model = MjModel::from_xml_string(xml).unwrap();
    let mut data = MjData::new(&model);
    (0..1000).for_each(|_| data.step());
    assert!((data.qpos()[2] + 9.81 / 2.0).abs() < 1e-9, "height {}", data.qpos()[2]);
}

#[test]
fn the_linked_library_is_the_pinned_one() {
    assert_eq!(mujoco_rs::mujoco_version(), library::VERSION);
    assert_eq!(labwright_mujoco_lib::VERSION, library::VERSION);
    assert!(include_str!("../../link/libmujoco.so").contains(FILE_NAME));
}

#[test]
fn other_bytes_are_refused_with_both_hashes() {
    let release = Release::for_target("linux", "aarch64", "gnu").unwrap();
    let message = release.verify(b"abc").unwrap_err();
    assert!(message.contains(release.sha256), "{message}");
    assert!(message.contains("ba7816bf8f01cfea414140de5dae2223"), "{message}");
}

#[test]
fn an_unsupported_platform_is_told_the_supported_ones() {
    for (os, arch, libc) in
        [("macos", "aarch64", ""), ("linux", "x86_64", "musl"), ("linux", "riscv64", "gnu")]
    {
        let message = Release::for_target(os, arch, libc).unwrap_err();
        assert!(message.contains("x86_64 and aarch64") && message.contains(os), "{message}");
    }
}

#[test]
fn renaming_changes_the_name_alone() {
    let mut bytes = format!("head\0{WHEEL_FILE_NAME}\0tail").into_bytes();
    library::rename(&mut bytes).unwrap();
    assert_eq!(bytes, format!("head\0{FILE_NAME}\0tail").into_bytes());
    assert!(library::rename(&mut bytes).is_err());
}
