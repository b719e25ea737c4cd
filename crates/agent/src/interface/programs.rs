//! Timed programs: joint offsets at knots, and gripper events.

use labwright_robot::{ArmState, ArmTarget, Path, TICK_HZ, peaks};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::gripping::ARRIVED_JAW;
use super::motion::{Motion, seconds};
use super::moving::{ARRIVED_JOINT, SETTLING, lag};
use super::recording::nanoseconds;
use super::{Station, wall_time_ns};
use crate::Workspace;
use crate::commands::arguments::Program;
use crate::reply::{Answer, Code, Refusal, all_rounded, joined, rounded, wxyz};

const LONGEST_S: f64 = 300.0;

/// A row for each tick, from the start itself.
struct Compiled {
    joints: Path,
    jaws: Vec<f64>,
    events: Value,
}

pub(super) struct Run {
    program: Program,
    compiled: Compiled,
    id: String,
    request: u64,
    started_wall_time_ns: i64,
    /// In the robot's time, which stands for the monotonic clock.
    started_s: f64,
    /// At each tick, from the start.
    measured: Vec<ArmState>,
}

/// Thirty-two hexadecimal digits, the same in every run.
pub(super) fn id(number: u64) -> String {
    Sha256::digest(number.to_le_bytes())[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn preview(program: &Program, station: &Station, start: &ArmTarget) -> Answer {
    let compiled = Compiled::new(program, station, start)?;
    let Compiled { joints, events, .. } = &compiled;
    let poses = joints.iter().map(|own| station.world_from_base * station.arm.frames(own).grasp);
    let poses: Vec<_> = poses.collect();
    let velocity = |at: usize| {
        ((poses[at].translation - poses[at.saturating_sub(1)].translation) * TICK_HZ).to_array()
    };
    let rows =
        poses.iter().map(|own| [&own.translation.to_array()[..], &wxyz(own.rotation)].concat());
    let peaks = peaks(&start.joints, joints);
    Ok(json!({ "preview": {
        "valid": true,
        "times_s": (0..joints.len()).map(seconds).collect::<Vec<_>>(),
        "commands": (0..joints.len()).map(|at| compiled.command(at)).collect::<Vec<_>>(),
        "tcp_poses_wxyz": rows.collect::<Vec<_>>(),
        "tcp_velocity_m_s": (0..joints.len()).map(velocity).collect::<Vec<_>>(),
        "events": events,
        "peak_joint_velocity_rad_s": peaks.iter().map(|own| own[0]).collect::<Vec<_>>(),
        "peak_joint_acceleration_rad_s2": peaks.iter().map(|own| own[1]).collect::<Vec<_>>(),
        "orientation_frame": "tool",
    }}))
}

pub(super) fn report(id: &str, workspace: &Workspace) -> Answer {
    let is_id = id.len() == 32 && id.chars().all(|own| own.is_ascii_hexdigit());
    let bytes = is_id.then(|| workspace.read(&report_file(id)).ok()).flatten();
    let report = bytes.and_then(|own| serde_json::from_slice::<Value>(&own).ok());
    let report = report
        .ok_or_else(|| Code::ProgramNotFound.because(format!("there is no program `{id:.40}`")))?;
    Ok(json!({ "report_file": report_file(id), "report": report }))
}

fn report_file(id: &str) -> String {
    format!("scratch/program_{id}_report.json")
}

fn tick_of(time_s: f64) -> usize {
    (time_s * TICK_HZ - 1e-9).ceil() as usize
}

impl Program {
    fn check(&self, station: &Station) -> Result<(), Refusal> {
        let Self { times_s: times, joint_deltas_rad: rows, gripper_events: events } = self;
        rows.iter().try_for_each(|row| station.count_joints("joint_deltas_rad", row))?;
        let end = times.last().copied().unwrap_or_default();
        let is_within = |time_s: f64, fraction: f64| {
            (0.0..=end).contains(&time_s) && (0.0..=1.0).contains(&fraction)
        };
        let problem: String = if times.len() < 2 {
            "a program needs two knots or more".into()
        } else if times[0] != 0.0 || !times.is_sorted_by(|a, b| a < b) {
            "times_s must start at 0 and rise".into()
        } else if end > LONGEST_S {
            format!("a program lasts at most {LONGEST_S} s")
        } else if rows.len() != times.len() {
            format!("there are {} times and {} rows", times.len(), rows.len())
        } else if rows[0].iter().any(|own| *own != 0.0) {
            "the first row must be all zeros".into()
        } else if !events.iter().all(|own| is_within(own.time_s, own.fraction)) {
            "an event's time must be within the program, and its fraction from 0 to 1".into()
        } else if !events.is_sorted_by(|a, b| tick_of(a.time_s) < tick_of(b.time_s)) {
            "each event must fall on a later tick than the one before".into()
        } else {
            return Ok(());
        };
        Err(Code::InvalidArgument.because(problem))
    }

    fn offsets_at(&self, time_s: f64) -> impl Iterator<Item = f64> {
        let times = &self.times_s;
        let after = times.partition_point(|own| *own < time_s).clamp(1, times.len() - 1);
        let share = ((time_s - times[after - 1]) / (times[after] - times[after - 1])).min(1.0);
        let ends = self.joint_deltas_rad[after - 1].iter().zip(&self.joint_deltas_rad[after]);
        ends.map(move |(from, to)| from + (to - from) * share)
    }
}

impl Compiled {
    fn new(program: &Program, station: &Station, start: &ArmTarget) -> Result<Self, Refusal> {
        program.check(station)?;
        let last = tick_of(program.times_s[program.times_s.len() - 1]);
        let stride = station.arm.pace.jaw_speed / TICK_HZ;
        let mut events = program.gripper_events.iter().peekable();
        let (mut joints, mut jaws) = (Path::new(), Vec::new());
        let (mut jaw, mut aim) = (start.gripper, start.gripper);
        // The last knot is held until the fingers have arrived.
        while joints.len() <= last || (jaw - aim).abs() > 1e-9 {
            let tick = joints.len();
            jaw = aim.clamp(jaw - stride, jaw + stride);
            aim = events.next_if(|own| tick_of(own.time_s) == tick).map_or(aim, |own| own.fraction);
            let offsets = program.offsets_at(seconds(tick));
            joints.push(offsets.zip(&start.joints).map(|(by, from)| from + by).collect());
            jaws.push(jaw);
        }
        station.arm.admit(&start.joints, &joints, &station.arm.pace.program_joints)?;
        station.guard_path(&joints)?;
        let events = program.gripper_events.iter().map(|own| {
            let scheduled_s = seconds(tick_of(own.time_s));
            json!({ "requested_s": own.time_s, "scheduled_s": scheduled_s, "fraction": own.fraction })
        });
        Ok(Self { joints, jaws, events: events.collect() })
    }

    /// The last is held for ever.
    fn command(&self, tick: usize) -> Vec<f64> {
        let tick = tick.min(self.jaws.len() - 1);
        [&self.joints[tick][..], &[self.jaws[tick]]].concat()
    }
}

impl Run {
    pub fn new(
        program: Program,
        id: String,
        (request, started_s): (u64, f64),
        station: &Station,
        start: &ArmTarget,
    ) -> Result<Self, Refusal> {
        let rejected = |own: Refusal| match own.code {
            Code::InvalidArgument => own,
            _ => own.with(json!({
                "program_id": id, "status": "rejected", "retryable": true, "motion_stopped": false,
            })),
        };
        let compiled = Compiled::new(&program, station, start).map_err(rejected)?;
        let started_wall_time_ns = wall_time_ns();
        let measured = Vec::new();
        Ok(Self { program, compiled, id, request, started_wall_time_ns, started_s, measured })
    }

    /// Fingers that have closed on something are where they should be.
    fn has_arrived(&self, now: &ArmState) -> bool {
        let end = self.compiled.command(usize::MAX);
        lag(&now.joints, &end) <= ARRIVED_JOINT && now.gripper >= end[end.len() - 1] - ARRIVED_JAW
    }

    fn trace(&self) -> Value {
        let row = |(tick, now): (usize, &ArmState)| {
            let and = |joints: &[f64], jaw: f64| all_rounded(&[joints, &[jaw]].concat());
            let jaw_speed = (now.gripper - self.measured[tick.saturating_sub(1)].gripper) * TICK_HZ;
            let at = seconds(tick);
            json!({
                "scheduled_s": at, "dispatch_s": at, "dispatch_monotonic_s": self.started_s + at,
                "command": self.compiled.command(tick), "command_accepted": true,
                "command_return_s": at, "feedback_s": at, "exchange_s": 0.0,
                "feedback": and(&now.joints, now.gripper),
                "velocity": and(&now.joint_speeds, jaw_speed),
                "effort": and(&now.torques, now.grip_force),
                "feedback_monotonic_ns": nanoseconds(self.started_s + at),
            })
        };
        self.measured.iter().enumerate().map(row).collect()
    }
}

impl Motion for Run {
    fn advance(&mut self, now: &ArmState, target: &mut ArmTarget) -> bool {
        self.measured.push(now.clone());
        let next = self.measured.len();
        let rested = next.saturating_sub(self.compiled.joints.len());
        if rested >= SETTLING[1] || (rested >= SETTLING[0] && self.has_arrived(now)) {
            return false;
        }
        if let Some(joints) = self.compiled.joints.get(next) {
            *target = ArmTarget { joints: joints.clone(), gripper: self.compiled.jaws[next] };
        }
        true
    }

    fn cue(&self) -> Option<(usize, i64)> {
        let first = self.program.gripper_events.first()?;
        Some((tick_of(first.time_s), self.started_wall_time_ns))
    }

    fn finish(&self, station: &Station, now: &ArmState, workspace: &Workspace) -> Answer {
        let lags = self.measured.iter().enumerate();
        let lags = lags.map(|(tick, own)| lag(&own.joints, &self.compiled.command(tick)));
        let (arrived, duration_s) = (self.has_arrived(now), seconds(self.measured.len() - 1));
        let miss = Code::SettleMiss.because("it ended away from its last knot");
        let outcome = json!({
            "program_id": self.id,
            "status": if arrived { "completed" } else { "settle_miss" },
            "max_tracking_error_rad": lags.fold(0.0, f64::max),
            "final_gripper_fraction": rounded(now.gripper, 4),
            "events": self.compiled.events,
        });
        let mut report = json!({
            "request_id": self.request,
            "started_wall_time_ns": self.started_wall_time_ns,
            "finished_monotonic_ns": nanoseconds(self.started_s + duration_s),
            "program": self.program,
            "initial_position": self.compiled.command(0),
            "commanded_gripper_fraction": self.compiled.jaws.last(),
            "final_joint_pos_0": ([&now.joints[..], &[now.gripper]].concat()),
            "motion_complete_is_task_success": false,
            "trace": self.trace(),
        });
        if !arrived {
            report =
                joined(report, json!({ "error_code": miss.code.name(), "error": miss.message }));
        }
        let file = report_file(&self.id);
        workspace.write(&file, joined(report, outcome.clone()).to_string().as_bytes())?;
        let more = json!({ "report_file": file, "duration_s": rounded(duration_s, 1) });
        let fields = joined(joined(outcome, more), station.posture(now));
        if arrived {
            Ok(fields)
        } else {
            Err(miss.with(fields).with(json!({ "motion_stopped": false })))
        }
    }
}
