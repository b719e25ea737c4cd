use std::f64::consts::TAU;

use labwright_robot::Rig;
use serde_json::{Value, json};

use crate::bench::drive;

/// One joint turns so far in two seconds. It peaks at that many radians a second.
fn swing(joint: usize, radians: f64) -> Value {
    let times: Vec<_> = (0..=100).map(|tick| f64::from(tick) / 50.0).collect();
    let row = |time: &f64| {
        let mut row = [0.0; 6];
        row[joint] = radians * (time / 2.0 - (TAU * time / 2.0).sin() / TAU);
        row
    };
    json!({ "program": {
        "joint_deltas_rad": times.iter().map(row).collect::<Vec<_>>(),
        "times_s": times,
        "gripper_events": [{"time_s": 1.505, "fraction": 0.75}],
    }})
}

#[test]
fn only_the_yams_fourth_joint_is_fast() {
    drive(Rig::Yam, |ask, _| {
        let preview = &ask("preview_program", swing(3, 0.8))["preview"];
        assert!((preview["peak_joint_velocity_rad_s"][3].as_f64().unwrap() - 0.8).abs() < 0.01);
        let refused = ask("run_program", swing(0, 0.8));
        assert_eq!(refused["status"], "rejected");
        assert!(refused["error_code"].as_str().unwrap().starts_with("JOINT_"));
        assert_eq!(ask("status", json!({}))["robot_time_s"], 0.0);
    });
}

#[test]
fn a_program_runs_as_previewed_and_leaves_a_report_and_a_film() {
    drive(Rig::Yam, |ask, workspace| {
        ask("wait", json!({ "seconds": 10 }));
        let preview = ask("preview_program", swing(3, 0.8))["preview"].take();
        let done = ask("run_program", swing(3, 0.8));
        assert_eq!(done["status"], "completed");
        assert_eq!(done["events"][0]["scheduled_s"], 1.52);
        // The jaws take a second for a quarter of their travel.
        assert_eq!(preview["times_s"].as_array().unwrap().last().unwrap(), 2.52);

        let report = ask("program_report", json!({ "program_id": done["program_id"] }));
        let trace = report["report"]["trace"].as_array().unwrap();
        for (row, command) in trace.iter().zip(preview["commands"].as_array().unwrap()) {
            assert_eq!(row["command"], *command);
        }
        let times =
            String::from_utf8(workspace.read("bridge_rec/top_frames.csv").unwrap()).unwrap();
        let first = times.lines().nth(1).unwrap().rsplit(',').next().unwrap();
        assert_eq!(
            (first, &trace[26]["feedback_monotonic_ns"]),
            ("10520000000", &json!(10_520_000_000_i64))
        );
        assert_eq!(workspace.read("bridge_rec/top.mp4").unwrap().len(), times.lines().count() - 1);
    });
}

#[test]
fn a_misshapen_program_is_refused() {
    let faults = [
        ("/program/times_s/0", json!(0.01)),
        ("/program/times_s/7", json!(0.0)),
        ("/program/joint_deltas_rad/0/2", json!(0.001)),
        ("/program/joint_deltas_rad/5", json!([0, 0, 0])),
        ("/program/gripper_events/0/time_s", json!(2.1)),
        ("/program/gripper_events/0/fraction", json!(1.1)),
    ];
    drive(Rig::Yam, |ask, _| {
        for (place, value) in faults {
            let mut program = swing(3, 1.0);
            *program.pointer_mut(place).unwrap() = value;
            assert_eq!(ask("run_program", program)["error_code"], "INVALID_ARGUMENT", "{place}");
        }
    });
}
