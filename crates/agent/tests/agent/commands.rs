use glamx::{DQuat, DVec3};
use labwright_agent::commands::COMMANDS;
use labwright_robot::Rig;
use serde_json::{Value, json};

use crate::bench::{DEPTH, drive, point};

fn down_at(x: f64, z: f64) -> Value {
    json!({ "position": {"x": x, "y": 0, "z": z}, "rotation": {"w": 0, "x": 1, "y": 0, "z": 0} })
}

#[test]
fn a_stray_argument_is_refused_by_every_command_and_moves_nothing() {
    for rig in Rig::ALL {
        drive(rig, |ask, _| {
            for command in COMMANDS {
                let reply = ask(command.name, json!({ "stray": 1 }));
                assert_eq!(reply["error_code"], "INVALID_ARGUMENT", "{}", command.name);
            }
            assert_eq!(ask("status", json!({}))["robot_time_s"], 0.0);
        });
    }
}

/// The heights were measured on a real YAM, and published less 5 mm.
#[test]
fn the_yam_reaches_as_high_as_the_real_one_when_it_points_down() {
    let table = [(0.25, 0.216), (0.3, 0.213), (0.35, 0.199), (0.4, 0.172), (0.45, 0.13)];
    drive(Rig::Yam, |ask, _| {
        ask("move_joints", json!({ "joints": [0, 1.5, 1.2, -1.2708, 0, 0] }));
        for (radius, height) in table {
            let mut reaches = |z| ask("reachable", down_at(radius, z))["reachable"] == true;
            assert!(reaches(height) && !reaches(height + 0.02), "at {radius}");
        }
    });
}

#[test]
fn every_rig_goes_where_it_said_that_it_could_and_comes_home() {
    for rig in Rig::ALL {
        drive(rig, |ask, _| {
            let home = ask("state", json!({}));
            let mut goal = home["ee_pose"].clone();
            goal["position"]["z"] = json!(point(&goal["position"]).z - 0.1);
            let said = ask("reachable", goal.clone());
            let done = ask("move_ee", goal.clone());
            assert_eq!(
                (&said["joints"], &said["duration_s"]),
                (&done["joints"], &done["duration_s"])
            );
            assert!(point(&done["ee_pose"]["position"]).distance(point(&goal["position"])) < 2e-4);
            assert_eq!(ask("home", json!({}))["joints"], home["joints"], "{rig}");
        });
    }
}

#[test]
fn a_deprojected_point_projects_to_its_pixel_by_the_saved_calibration() {
    drive(Rig::Yam, |ask, workspace| {
        ask("frames", json!({}));
        let saved = workspace.read("frames/0001_calib.json").unwrap();
        let saved: Value = serde_json::from_slice(&saved).unwrap();
        for (camera, plane_z) in [("wrist", None), ("wrist", Some(-0.045)), ("top", Some(-0.045))] {
            let asked =
                json!({ "capture": 1, "cam": camera, "u": 401, "v": 93, "plane_z": plane_z });
            let at = point(&ask("deproject", asked)["point_base"]);
            let (pose, k) = (&saved[camera]["pose"], &saved[camera]["intrinsics"]);
            let turn = ["x", "y", "z", "w"].map(|own| pose["rotation"][own].as_f64().unwrap());
            let seen = DQuat::from_array(turn).inverse() * (at - point(&pose["position"]));
            let row = |own: usize| DVec3::from([0, 1, 2].map(|at| k[own][at].as_f64().unwrap()));
            let pixel = [0, 1].map(|own| (row(own).dot(seen) / seen.z).round());
            assert_eq!(pixel, [401.0, 93.0], "{camera}");
            assert!(plane_z.map_or(seen.z - f64::from(DEPTH), |own| at.z - own).abs() < 2e-4);
        }
    });
}
