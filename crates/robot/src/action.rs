//! The public end-effector action.

use glamx::{DPose3, DQuat, DVec3};

use crate::ArmState;

pub const ACTION_HZ: f64 = 10.0;

/// The hand pointing straight down, with its fingers sliding along y.
pub const POINTING_DOWN: DQuat = DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0);

/// For one arm: the grasp point (m, base frame), a rotation vector (rad, base frame, from
/// [`POINTING_DOWN`]) and the gripper (0 shut, 1 open). State has the same layout.
///
/// Single precision, so that what is stored replays exactly.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Action(pub [f32; 7]);

impl Action {
    pub fn new(base_from_grasp: &DPose3, gripper: f64) -> Self {
        let at = base_from_grasp.translation;
        let turn = rotation_vector(base_from_grasp.rotation * POINTING_DOWN.inverse());
        Self([at.x, at.y, at.z, turn.x, turn.y, turn.z, gripper].map(|value| value as f32))
    }

    pub fn pose(&self) -> DPose3 {
        let [x, y, z, a, b, c, _] = self.0.map(f64::from);
        let turn = DQuat::from_scaled_axis(DVec3::new(a, b, c));
        DPose3::from_parts(DVec3::new(x, y, z), turn * POINTING_DOWN)
    }

    /// After a shift and a turn in the base frame, both in the first six numbers of `change`.
    /// The gripper is `change`'s own.
    pub fn changed_by(&self, change: &Self) -> Self {
        let [x, y, z, a, b, c, gripper] = change.0.map(f64::from);
        let pose = self.pose();
        let rotation = DQuat::from_scaled_axis(DVec3::new(a, b, c)) * pose.rotation;
        Self::new(&DPose3::from_parts(pose.translation + DVec3::new(x, y, z), rotation), gripper)
    }

    /// What [`Self::changed_by`] needs to come to `goal`.
    pub fn change_to(&self, goal: &Self) -> Self {
        let (from, to) = (self.pose(), goal.pose());
        let shift = to.translation - from.translation;
        let turn = rotation_vector(to.rotation * from.rotation.inverse());
        Self(
            [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, goal.gripper()]
                .map(|own| own as f32),
        )
    }

    pub fn gripper(&self) -> f64 {
        f64::from(self.0[6]).clamp(0.0, 1.0)
    }
}

impl From<&ArmState> for Action {
    /// The action that holds still.
    fn from(state: &ArmState) -> Self {
        Self::new(&state.base_from_grasp, state.gripper)
    }
}

/// The shorter way round.
pub(crate) fn rotation_vector(rotation: DQuat) -> DVec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = rotation.xyz().length();
    if sine < 1e-12 { DVec3::ZERO } else { rotation.xyz() * (2.0 * sine.atan2(rotation.w) / sine) }
}
