//! What an agent finds in a fresh workspace: the prompt, the manual, the goal and the clients.

use std::io;

use labwright_robot::{Description, Venue};

use super::{File, Workspace};
use crate::commands::{COMMANDS, Command};
use crate::interface::Station;
use crate::reply::CODES;
use crate::{Budget, Python};

const PROMPT: &str = include_str!("prompt.md");
const MANUAL: &str = include_str!("manual.md");
const BENCH: &str = include_str!("bench.md");
const CLIENT: &str = include_str!("../../../../python/labwright/_workspace/robot_client.py");
const RELAY: &str = include_str!("../../../../python/labwright/_workspace/robot_mcp.py");

/// All that an agent is told of its task.
#[derive(Debug, Clone)]
pub struct Brief {
    pub instruction: String,
    /// Pictures and videos, for `goal/`.
    pub goal: Vec<File>,
    /// Seconds of the protocol in one of the robot's.
    pub time_scale: f64,
    pub budget: Budget,
    /// The cameras have noise, dropouts and calibration error.
    pub has_realistic_sensors: bool,
    pub has_masks: bool,
    /// What earlier trials left, and whether this one may add to it.
    pub experience: Option<(Vec<File>, bool)>,
}

impl Workspace {
    pub fn furnish(&self, robot: &Description, brief: &Brief, python: &Python) -> io::Result<()> {
        let stations = Station::all(robot);
        self.folder.create_dir_all("scratch")?;
        for station in &stations {
            for name in ["bridge", "frames"] {
                self.folder.create_dir_all(format!("{name}{}", station.suffix()))?;
            }
        }
        for (name, bytes) in &brief.goal {
            self.write(&format!("goal/{name}"), bytes)?;
        }
        if let Some((files, _)) = &brief.experience {
            self.folder.create_dir_all(Self::EXPERIENCE)?;
            for (name, bytes) in files {
                let mode = if bytes.starts_with(b"#!") { 0o755 } else { 0o644 };
                self.write_as(&format!("{}/{name}", Self::EXPERIENCE), bytes, mode)?;
            }
        }
        self.write("goal/INSTRUCTION.md", format!("{}\n", brief.instruction).as_bytes())?;
        self.write("PROMPT.md", brief.prompt(robot.venue).as_bytes())?;
        self.write("README_interface.md", manual(&stations, brief, python).as_bytes())?;
        self.write("robot_client.py", client().as_bytes())?;
        self.write("robot_mcp.py", RELAY.as_bytes())?;
        self.write_as("bin/labwright", self.shell_client(python)?.as_bytes(), 0o755)
    }

    /// It imports the client, since Python would compile a script anew each time.
    fn shell_client(&self, python: &Python) -> io::Result<String> {
        const START: &str = "import sys; sys.path.append(sys.argv[2]); import robot_client; \
                             sys.exit(robot_client.main(sys.argv[1:]))";
        let [program, workspace] = [&python.program, &self.path].map(|own| own.to_string_lossy());
        let words = [&*program, "-IS", "-c", START, "--labwright", &workspace];
        Ok(format!(
            "#!/bin/sh\nexec {} \"$@\"\n",
            shlex::try_join(words).map_err(io::Error::other)?
        ))
    }
}

impl Brief {
    fn prompt(&self, venue: Venue) -> String {
        let files: Vec<_> = self.goal.iter().map(|own| format!("`goal/{}`", own.0)).collect();
        let goal = match files.is_empty() {
            true => String::new(),
            false => format!("\nThe goal's files are {}.\n", files.join(", ")),
        };
        let experience = match self.experience {
            None => "",
            Some((_, true)) => {
                "\n## Experience\n\n`experience/` holds what earlier trials left for you. Read it \
                 first. After `report`, put in it the lessons and scripts that would help the next \
                 trial, which starts with no memory of this one and finds things standing \
                 elsewhere. The folder is kept as you leave it when you exit.\n"
            }
            Some((_, false)) => {
                "\n## Experience\n\n`experience/` holds lessons and scripts from earlier trials. \
                 Read it first. It is frozen: no change that you make to it is kept.\n"
            }
        };
        let time = match venue {
            Venue::Lab => {
                "The world stands still between commands. One second of the robot's time is \
                 {time_scale} s of the task's, so divide the task's durations by {time_scale}."
            }
            Venue::OutsideSimulator => "The world stands still between commands.",
            Venue::Real { .. } => "The arm is real, and can do harm. Time passes between commands.",
        };
        let (place, ending) = match venue {
            Venue::Lab => ("a laboratory bench", "Let go of everything, and move the arm clear."),
            _ => ("a bench", "Let go and move clear, unless the task is to hold something."),
        };
        // The instruction goes in last, as it is the only part that a user wrote.
        PROMPT
            .replace("{place}", place)
            .replace("{time}", time)
            .replace("{ending}", ending)
            .replace("{goal}", &goal)
            .replace("{experience}", experience)
            .replace("{commands}", &self.budget.max_commands.to_string())
            .replace("{minutes}", &self.budget.max_minutes.to_string())
            .replace("{time_scale}", &self.time_scale.to_string())
            .replace("{instruction}", &self.instruction)
    }
}

fn manual(stations: &[Station], brief: &Brief, python: &Python) -> String {
    let command = |own: &Command| {
        let cost = if own.is_counted { "counted" } else { "free" };
        let parameters = own.parameters().into_iter().map(|own| format!("  - {own}\n"));
        format!(
            "- **`{}`** ({cost}). {}\n{}",
            own.name,
            own.summary,
            parameters.collect::<String>()
        )
    };
    let errors = CODES.iter().map(|(name, meaning)| format!("| `{name}` | {meaning} |\n"));
    let venue = stations[0].venue;
    let masks = match brief.has_masks {
        true => {
            " `masks_npy` says which thing each pixel shows: 0 for none, or else a place in the \
             reply's `mask_names`, counted from 1."
        }
        false => "",
    };
    let sensors = match brief.has_realistic_sensors {
        _ if matches!(venue, Venue::Real { .. }) => {
            "Depth and calibration are those of real cameras."
        }
        true => {
            "Depth is noisy, is measured only from 0.07 to 1 m, and is missing on much of any \
             glass. The calibration is off by about 1.4 mm for a wrist camera and 17 mm for a \
             fixed one."
        }
        false => "Depth and calibration are exact, on glass too.",
    };
    MANUAL
        .replace("{rig}", &rig(stations))
        .replace("{commands}", &COMMANDS.iter().map(command).collect::<String>())
        .replace("{errors}", &errors.collect::<String>())
        .replace("{sensors}", sensors)
        .replace("{masks}", masks)
        .replace("{bench}", &if venue == Venue::Lab { format!("\n{BENCH}") } else { String::new() })
        .replace("{packages}", &python.packages.join(", "))
}

fn rig(stations: &[Station]) -> String {
    let (station, arm) = (&stations[0], &stations[0].arm);
    let (guard, pace) = (&arm.guard, &arm.pace);
    let cameras = station.cameras.iter().map(|(name, own)| {
        let depth = if own.has_depth { " with depth" } else { "" };
        format!("`{name}` {}×{}{depth}", own.size[0], own.size[1])
    });
    let degrees = |which: usize| {
        let all = pace.program_joints.iter().map(|own| format!("{:.0}", own[which].to_degrees()));
        all.collect::<Vec<_>>().join(", ")
    };
    let mut rows = vec![
        ("Arm", format!("{}, with {} joints", station.rig, arm.joints.len())),
        ("Table", format!("z = {:.4}", station.table_z())),
        ("Widest opening", format!("{} m", arm.gripper.max_opening)),
        (
            "Distance from the arm's own axis",
            format!("{} to {} m", guard.radius[0], guard.radius[1]),
        ),
        ("Height", format!("z = {:.4} to {:.4}", guard.height[0], guard.height[1])),
        ("Longest `move_ee` or `move_delta`", format!("{} m", guard.longest_step)),
        ("Tool speed", format!("{} m/s, {:.0}°/s", pace.speed, pace.turning_speed.to_degrees())),
        ("Jaw speed", format!("{} of the opening a second", pace.jaw_speed)),
        ("Joints in a program", format!("{} °/s; {} °/s²", degrees(0), degrees(1))),
        ("Cameras", cameras.collect::<Vec<_>>().join("; ")),
    ];
    if let Some(right) = stations.get(1) {
        let [x, y, _] = (right.world_from_base * right.arm.mount).translation.to_array();
        let about = format!(
            "It stands at x = {x:.3}, y = {y:.3}, and is addressed with `--arm right`. Its poses are in the left \
             arm's frame too. It has only `wrist`, and numbers its own captures in `frames_right/`. \
             The arms can hit each other, and move at once only by `together`"
        );
        rows.push(("The right arm", about));
    }
    rows.iter().map(|(name, value)| format!("| {name} | {value} |\n")).collect()
}

/// With a method for each command.
fn client() -> String {
    let method = |own: &Command| {
        let parameters = own.parameters();
        let declared = parameters.iter().map(|own| {
            format!(", {}: Any{}", own.name, if own.is_required { "" } else { " = None" })
        });
        let passed = parameters.iter().map(|own| format!(", {0}={0}", own.name));
        format!(
            "    def {name}(self{}{}) -> Reply:\n        \"\"\"{}\"\"\"\n        return self.call(\"{name}\"{})\n\n",
            if parameters.is_empty() { "" } else { ", *" },
            declared.collect::<String>(),
            own.summary,
            passed.collect::<String>(),
            name = own.name,
        )
    };
    let methods: String = COMMANDS.iter().map(method).collect();
    CLIENT.replace("    # A method for each command is put here.\n\n", &methods)
}
