//! Moves to a pose or to joints. Each path starts from the last target, so that none has a jolt.

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{ArmState, ArmTarget, Path, separation};
use serde_json::json;

use super::Station;
use super::motion::{Motion, seconds};
use crate::Workspace;
use crate::commands::arguments::{
    Mode, MoveDelta, MoveEe, MoveJoints, Position, Reachable, Rotation,
};
use crate::reply::{Answer, Code, Refusal, all_rounded, joined, point, rounded};

const LONGEST_S: f64 = 600.0;
/// Ticks of rest after a path: at least, and at most.
pub(super) const SETTLING: [usize; 2] = [10, 100];
const ARRIVED_M: f64 = 0.003;
const ARRIVED_DEGREES: f64 = 1.5;
pub(super) const ARRIVED_JOINT: f64 = 0.03;

pub(super) struct Travel {
    path: Path,
    aim: Aim,
    ticks: usize,
    worst_lag: f64,
}

enum Aim {
    Pose(DPose3),
    /// With what the reply calls it.
    Joints(&'static str),
}

impl Station {
    pub(super) fn move_ee(
        &self,
        asked: &MoveEe,
        now: &ArmState,
        start: &[f64],
    ) -> Result<Travel, Refusal> {
        let goal = self.goal(&asked.position, &asked.rotation)?;
        let least_s = least(asked.duration_s)?;
        self.travel_to(goal, asked.mode, least_s, &now.base_from_grasp, start)
    }

    pub(super) fn move_delta(
        &self,
        asked: &MoveDelta,
        now: &ArmState,
        start: &[f64],
    ) -> Result<Travel, Refusal> {
        let [x, y, z] = asked.drot_deg.unwrap_or_default().map(f64::to_radians);
        let turn =
            DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
        let from = self.world_from_base * now.base_from_grasp;
        let shift = DVec3::from(asked.dpos.unwrap_or_default());
        let goal = DPose3::from_parts(from.translation + shift, (turn * from.rotation).normalize());
        let goal = self.world_from_base.inverse() * goal;
        self.travel_to(goal, None, least(asked.duration_s)?, &now.base_from_grasp, start)
    }

    pub(super) fn move_joints(&self, asked: &MoveJoints, start: &[f64]) -> Result<Travel, Refusal> {
        self.count_joints("joints", &asked.joints)?;
        let path = self.arm.sweep(start, &asked.joints, least(asked.duration_s)?)?;
        self.guarded(path, Aim::Joints("joints"))
    }

    pub(super) fn home(&self, start: &[f64]) -> Result<Travel, Refusal> {
        self.guarded(self.arm.sweep(start, &self.arm.home(), 0.0)?, Aim::Joints("observe_posture"))
    }

    pub(super) fn reachable(&self, asked: &Reachable, present: &[f64]) -> Answer {
        let goal = self.goal(&asked.position, &asked.rotation)?;
        let start = asked.from_joints.as_deref().unwrap_or(present);
        self.count_joints("from_joints", start)?;
        self.arm.admit(start, &[start.into()], &self.arm.pace.joints)?;
        Ok(match self.travel_to(goal, asked.mode, 0.0, &self.arm.frames(start).grasp, start) {
            Ok(Travel { path, .. }) => json!({
                "reachable": true,
                "joints": path.last().map(|own| all_rounded(own)),
                "duration_s": rounded(seconds(path.len() + SETTLING[0]), 1),
            }),
            Err(own) => {
                json!({ "reachable": false, "reason_code": own.code.name(), "reason": own.message })
            }
        })
    }

    pub(super) fn count_joints(&self, name: &str, given: &[f64]) -> Result<(), Refusal> {
        let (given, count) = (given.len(), self.arm.joints.len());
        let message = || format!("{name}: has {given} numbers, and the arm has {count} joints");
        if given == count { Ok(()) } else { Err(Code::InvalidArgument.because(message())) }
    }

    fn goal(&self, at: &Position, turn: &Rotation) -> Result<DPose3, Refusal> {
        // What rounding each part to four decimals can do, and a little more.
        const PLAY: f64 = 2e-4;
        let rotation = DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w);
        if (rotation.length() - 1.0).abs() > PLAY {
            let message = format!("the quaternion's length is {:.5}, not 1", rotation.length());
            return Err(Code::ToolError.because(message));
        }
        let goal = DPose3::from_parts(DVec3::new(at.x, at.y, at.z), rotation.normalize());
        Ok(self.world_from_base.inverse() * goal)
    }

    fn travel_to(
        &self,
        goal: DPose3,
        mode: Option<Mode>,
        least_s: f64,
        measured: &DPose3,
        start: &[f64],
    ) -> Result<Travel, Refusal> {
        self.guard_target(goal.translation)?;
        self.guard_step(measured.translation, goal.translation)?;
        if mode != Some(Mode::Plan) {
            return Ok(Travel::new(self.arm.line(start, &goal, least_s)?, Aim::Pose(goal)));
        }
        let unsolved = || Code::ToolError.because("no joints were found that reach this pose");
        let joints = self.arm.solve(&goal, start).ok_or_else(unsolved)?;
        self.guarded(self.arm.sweep(start, &joints, least_s)?, Aim::Pose(goal))
    }

    fn guarded(&self, path: Path, aim: Aim) -> Result<Travel, Refusal> {
        self.guard_path(&path)?;
        Ok(Travel::new(path, aim))
    }
}

fn least(duration_s: Option<f64>) -> Result<f64, Refusal> {
    let wild = || Code::InvalidArgument.because(format!("duration_s: must be 0 to {LONGEST_S}"));
    Some(duration_s.unwrap_or(0.0)).filter(|own| (0.0..=LONGEST_S).contains(own)).ok_or_else(wild)
}

/// Of the joint that is furthest from its target.
pub(super) fn lag(now: &[f64], target: &[f64]) -> f64 {
    now.iter().zip(target).map(|(now, target)| (now - target).abs()).fold(0.0, f64::max)
}

impl Travel {
    fn new(path: Path, aim: Aim) -> Self {
        Self { path, aim, ticks: 0, worst_lag: 0.0 }
    }

    /// How far off it is, unless it has arrived.
    fn miss(&self, now: &ArmState) -> Option<String> {
        if let Aim::Pose(goal) = &self.aim {
            let [metres, radians] = separation(goal, &now.base_from_grasp);
            let (mm, degrees) = (1e3 * metres, radians.to_degrees());
            return (metres > ARRIVED_M || degrees > ARRIVED_DEGREES)
                .then(|| format!("{mm:.1} mm and {degrees:.1} degrees"));
        }
        let off = lag(&now.joints, self.path.last()?);
        (off > ARRIVED_JOINT).then(|| format!("{off:.3} rad"))
    }
}

impl Motion for Travel {
    fn advance(&mut self, now: &ArmState, target: &mut ArmTarget) -> bool {
        self.worst_lag = self.worst_lag.max(lag(&now.joints, &target.joints));
        let rested = self.ticks.saturating_sub(self.path.len());
        if rested >= SETTLING[1] || (rested >= SETTLING[0] && self.miss(now).is_none()) {
            return false;
        }
        if let Some(joints) = self.path.get(self.ticks) {
            target.joints.clone_from(joints);
        }
        self.ticks += 1;
        true
    }

    fn advance_blindly(&mut self, target: &mut ArmTarget) -> bool {
        let is_due = self.ticks < self.path.len() + SETTLING[0];
        if let Some(joints) = self.path.get(self.ticks) {
            target.joints.clone_from(joints);
        }
        self.ticks += usize::from(is_due);
        is_due
    }

    fn finish(&self, station: &Station, now: &ArmState, _: &Workspace) -> Answer {
        let fields = json!({
            "error": null,
            "ee_pose": station.shown(&now.base_from_grasp),
            "joints": all_rounded(&now.joints),
            "duration_s": rounded(seconds(self.ticks), 1),
            "bridge_status": "completed",
        });
        let more = match self.aim {
            Aim::Pose(goal) => json!({
                "target_error_mm": rounded(1e3 * separation(&goal, &now.base_from_grasp)[0], 1),
                "max_tracking_error_deg": rounded(self.worst_lag.to_degrees(), 2),
            }),
            Aim::Joints("joints") => json!({ "move": "joints" }),
            Aim::Joints(name) => json!({ "move": name, "note": "The gripper is as it was." }),
        };
        let fields = joined(fields, more);
        let Some(miss) = self.miss(now) else { return Ok(fields) };
        let force = point(station.world_from_base.transform_vector(now.contact_force), 2);
        let refusal = Code::SettleMiss.because(format!("it stopped {miss} from the target"));
        Err(refusal.with(fields).with(json!({ "bridge_status": null, "contact_force_n": force })))
    }
}
