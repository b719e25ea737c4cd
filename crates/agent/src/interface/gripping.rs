//! Opens and closes the fingers. Their target leads them by no more than gives the force asked for.

use labwright_robot::{Arm, ArmState, ArmTarget, TICK_HZ};
use serde_json::json;

use super::Station;
use super::motion::{Motion, seconds};
use crate::Workspace;
use crate::commands::arguments::{Gripper, Jaw, JawWord};
use crate::reply::{Answer, Code, Refusal, rounded};

/// It carries a full bottle, and works no pipette.
const USUAL_FORCE_N: f64 = 15.0;
const LEAST_FORCE_N: f64 = 2.0;
pub(super) const ARRIVED_JAW: f64 = 0.02;
const QUIET_TICKS: usize = 5;
const MOST_TICKS: usize = 400;

/// Openings are fractions.
pub(super) struct Grip {
    goal: f64,
    /// In a tick.
    stride: f64,
    lead: f64,
    last: f64,
    quiet: usize,
    ticks: usize,
}

impl Grip {
    pub fn new(asked: &Gripper, arm: &Arm) -> Result<Self, Refusal> {
        if arm.gripper.max_opening == 0.0 {
            return Err(Code::InvalidArgument.because("this arm's tool has no fingers"));
        }
        let most = arm.gripper.max_force;
        let force = asked.force_n.unwrap_or(USUAL_FORCE_N.min(most));
        if !(LEAST_FORCE_N.min(most)..=most).contains(&force) {
            let message = format!("force_n: must be from {LEAST_FORCE_N} to {most}");
            return Err(Code::InvalidArgument.because(message));
        }
        let goal = match asked.action {
            Some(Jaw::Word(JawWord::Open)) => 1.0,
            Some(Jaw::Word(JawWord::Close)) | None => 0.0,
            Some(Jaw::Fraction(own)) => own.clamp(0.0, 1.0),
        };
        Ok(Self {
            goal,
            stride: arm.pace.jaw_speed / TICK_HZ,
            lead: 2.0 * force / arm.gripper.stiffness / arm.gripper.max_opening,
            last: f64::INFINITY,
            quiet: 0,
            ticks: 0,
        })
    }
}

impl Motion for Grip {
    fn advance(&mut self, now: &ArmState, target: &mut ArmTarget) -> bool {
        const STILL: f64 = 2e-4;
        let wanted = self.goal.clamp(now.gripper - self.lead, now.gripper + self.lead);
        let change = (wanted - target.gripper).clamp(-self.stride, self.stride);
        let is_still = change.abs() < STILL && (now.gripper - self.last).abs() < STILL;
        (self.last, self.quiet) = (now.gripper, if is_still { self.quiet + 1 } else { 0 });
        if self.quiet >= QUIET_TICKS || self.ticks >= MOST_TICKS {
            return false;
        }
        target.gripper += change;
        self.ticks += 1;
        true
    }

    fn finish(&self, station: &Station, now: &ArmState, _: &Workspace) -> Answer {
        let is_holding = now.gripper > self.goal + ARRIVED_JAW;
        let fields = json!({
            "fraction": rounded(now.gripper, 4),
            "width_m": rounded(now.gripper * station.arm.gripper.max_opening, 4),
            "grip_force_n": rounded(now.grip_force, 1),
            "bridge_status": "completed",
            "duration_s": rounded(seconds(self.ticks), 1),
            "note": if is_holding { "The fingers met something." } else { "The fingers arrived." },
        });
        if now.gripper < self.goal - ARRIVED_JAW {
            let message = format!("the fingers stopped at {:.3} of {:.3}", now.gripper, self.goal);
            let stalled = json!({ "bridge_status": null, "note": "The fingers are blocked." });
            return Err(Code::GripperStall.because(message).with(fields).with(stalled));
        }
        Ok(fields)
    }
}
