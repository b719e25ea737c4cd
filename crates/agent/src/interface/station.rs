//! One arm as an agent knows it. Every pose is given in the frame of the first arm's mount.

use glamx::{DPose3, DVec3};
use labwright_robot::{Arm, ArmState, CameraMount, Description, Mount, RobotState, TICK_HZ, Venue};
use serde_json::{Value, json};

use crate::reply::{Code, Refusal, all_rounded, joined, point, pose, rounded, wxyz};

#[derive(Debug, Clone)]
pub(crate) struct Station {
    pub index: usize,
    pub arm: Arm,
    pub rig: String,
    pub venue: Venue,
    pub world_from_base: DPose3,
    /// Under the names that the agent uses.
    pub cameras: Vec<(String, CameraMount)>,
}

impl Station {
    pub fn all(robot: &Description) -> Vec<Self> {
        let station = |(index, arm): (usize, &Arm)| {
            let wrist = robot.all_cameras().find(|own| own.mount == Mount::Hand(index));
            let name = |own: &CameraMount| match wrist {
                Some(first) if first.name == own.name => "wrist".into(),
                _ => own.name.clone(),
            };
            let cameras = robot.all_cameras().filter_map(|own| match own.mount {
                Mount::Hand(hand) => (hand == index).then(|| (name(own), own.clone())),
                Mount::Base => (index == 0).then(|| (own.name.clone(), own.clone())),
            });
            Self {
                index,
                arm: arm.clone(),
                rig: robot.name.clone(),
                venue: robot.venue,
                world_from_base: robot.arms[0].mount.inverse(),
                cameras: cameras.collect(),
            }
        };
        robot.arms.iter().enumerate().map(station).collect()
    }

    /// Follows `bridge`, `frames` and `server` in the names of its files.
    pub fn suffix(&self) -> String {
        if self.index == 0 { String::new() } else { format!("_{}", self.arm.name) }
    }

    fn may_move(&self) -> bool {
        self.venue != Venue::Real { may_move: false }
    }

    pub fn table_z(&self) -> f64 {
        self.world_from_base.translation.z + 0.0
    }

    pub fn shown(&self, in_base: &DPose3) -> Value {
        pose(&(self.world_from_base * *in_base))
    }

    pub fn status(&self) -> Value {
        let Arm { name, guard, pace, gripper, joints, .. } = &self.arm;
        let limits = |which: usize| pace.program_joints.iter().map(move |own| own[which]);
        let kind = if matches!(self.venue, Venue::Real { .. }) { "real" } else { "sim" };
        let fields = json!({
            "robot": format!("{}_{kind}_{name}", self.rig),
            "bridge": format!("bridge{}", self.suffix()),
            "motion_enabled": self.may_move(),
            "bridge_motion_enabled": self.may_move(),
            "bridge_state": "ok",
            "safety_state": "holding",
            "clamps": {
                "r_min": guard.radius[0], "r_max": guard.radius[1],
                "z_min": guard.height[0], "z_max": guard.height[1],
                "max_step_m": guard.longest_step,
            },
            "table_z": self.table_z(),
            "max_opening_m": gripper.max_opening,
            "joint_programs": true,
            "joint_ranges_rad": joints.iter().map(|own| all_rounded(&own.range)).collect::<Vec<_>>(),
            "program_joint_velocity_rad_s": limits(0).collect::<Vec<_>>(),
            "program_joint_acceleration_rad_s2": limits(1).collect::<Vec<_>>(),
            "cameras": self.cameras.iter().map(|own| &own.0).collect::<Vec<_>>(),
        });
        joined(fields, self.place())
    }

    /// Which arm this is and, for a second one, where it stands.
    pub fn place(&self) -> Value {
        let mut fields = json!({ "arm": self.arm.name, "world_frame": "left_base" });
        if self.index > 0 {
            let mount = self.world_from_base * self.arm.mount;
            fields["base_in_world"] = json!({
                "translation": mount.translation.to_array(),
                "rotation_wxyz": wxyz(mount.rotation),
                "source": "simulation",
            });
        }
        fields
    }

    pub fn posture(&self, now: &ArmState) -> Value {
        json!({
            "joints": all_rounded(&now.joints),
            "ee_pose": self.shown(&now.base_from_grasp),
            "gripper_fraction": rounded(now.gripper, 4),
        })
    }

    pub fn state(&self, robot: &RobotState) -> Value {
        let now = &robot.arms[self.index];
        let fields = json!({
            "gripper_width_m": rounded(now.gripper * self.arm.gripper.max_opening, 4),
            "joint_velocities": all_rounded(&now.joint_speeds),
            "contact_force_n": point(self.world_from_base.transform_vector(now.contact_force), 2),
            "grip_force_n": rounded(now.grip_force, 1),
            "health": {
                "state": "ok", "source_connected": true, "motion_enabled": self.may_move(),
                "safety_state": "holding", "active_action_request_id": null, "detail": "",
            },
            "sequence": (robot.seconds * TICK_HZ).round() as u64,
            "robot_time_s": rounded(robot.seconds, 2),
            "age_s": 0.0,
        });
        joined(fields, self.posture(now))
    }

    /// Whether the grasp point may be sent to this point of the base frame.
    pub fn guard_target(&self, at: DVec3) -> Result<(), Refusal> {
        const ROUNDING: f64 = 1e-9;
        let (at, guard) = (self.arm.mount.inverse_transform_point(at), &self.arm.guard);
        let bounds = [("radius", at.x.hypot(at.y), guard.radius), ("z", at.z, guard.height)];
        for (name, value, [low, high]) in bounds {
            if !(low - ROUNDING..=high + ROUNDING).contains(&value) {
                let message = format!("the target's {name} is {value:.4}, outside {low} to {high}");
                return Err(Code::Clamp.because(message));
            }
        }
        Ok(())
    }

    pub fn guard_step(&self, from: DVec3, to: DVec3) -> Result<(), Refusal> {
        // The measured pose is never exactly the one that was asked for.
        const PLAY: f64 = 2e-4;
        let (step, most) = (from.distance(to), self.arm.guard.longest_step);
        if step > most + PLAY {
            return Err(Code::Clamp.because(format!("the step is {step:.4} m, over {most}")));
        }
        Ok(())
    }

    /// A path must end within the guards, and nowhere go deeper than the lowest target.
    pub fn guard_path(&self, path: &[Vec<f64>]) -> Result<(), Refusal> {
        // A solution may be this far from the target that was checked.
        const PLAY: f64 = 5e-4;
        let grasp = |joints: &Vec<f64>| self.arm.frames(joints).grasp.translation;
        let heights = path.iter().map(|own| self.arm.mount.inverse_transform_point(grasp(own)).z);
        let (lowest, floor) = (heights.fold(f64::INFINITY, f64::min), self.arm.guard.height[0]);
        if lowest < floor - PLAY {
            let message =
                format!("the grasp point would go down to z = {lowest:.4}, below {floor}");
            return Err(Code::Clamp.because(message));
        }
        let Some(end) = path.last().map(grasp) else { return Ok(()) };
        let outward = (end - self.arm.mount.translation).with_z(0.0).normalize_or_zero();
        let near = [outward, -outward].map(|own| [own + DVec3::Z, own - DVec3::Z]);
        let mut near = near.as_flattened().iter().map(|own| self.guard_target(end + *own * PLAY));
        near.find(Result::is_ok).unwrap_or_else(|| self.guard_target(end))
    }
}
