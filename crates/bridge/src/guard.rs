//! What no tick may do, whoever sends it.

use glamx::DVec3;
use labwright_robot::{Arm, ArmTarget, TICK_HZ};

/// Targets are kept in single precision, and ranges are given to four decimals.
const ROUNDING: f64 = 2e-4;

/// The least and the greatest corner.
pub(crate) type Workspace = [[f64; 3]; 2];

/// An arm that begins beyond a limit may stay there, or come back.
pub(crate) fn admit(
    arm: &Arm,
    workspace: Option<Workspace>,
    from: &ArmTarget,
    to: &ArmTarget,
) -> Result<(), String> {
    if to.joints.len() != arm.joints.len()
        || !to.joints.iter().chain([&to.gripper]).all(|own| own.is_finite())
    {
        return Err("each tick needs a finite target for every joint and gripper".into());
    }
    let side = &arm.name;
    for (number, (joint, (from, to))) in
        (1..).zip(arm.joints.iter().zip(from.joints.iter().zip(&to.joints)))
    {
        let ([low, high], limit) = (joint.range, joint.max_speed);
        if !(low - ROUNDING..=high + ROUNDING).contains(to)
            && !(low.min(*from)..=high.max(*from)).contains(to)
        {
            return Err(format!(
                "joint {number} of the {side} arm would reach {to:.3} rad, outside {low:.3} to {high:.3}"
            ));
        }
        if (to - from).abs() > limit / TICK_HZ + ROUNDING {
            let speed = (to - from).abs() * TICK_HZ;
            return Err(format!(
                "joint {number} of the {side} arm would turn at {speed:.2} rad/s, and its limit is {limit:.2}"
            ));
        }
    }
    let Some([least, most]) = workspace.map(|own| own.map(DVec3::from)) else { return Ok(()) };
    let [from, to] = [from, to].map(|own| arm.frames(&own.joints).grasp.translation);
    let beyond = |at: DVec3| at.distance(at.max(least).min(most));
    if beyond(to) > beyond(from) {
        return Err(format!("the {side} arm would leave its workspace, at {to:.3}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_just_past_a_limit_is_refused_and_the_way_back_is_open() {
        let arm = &labwright_robot::panda().arms[0];
        let at = |joint: usize, angle: f64| {
            let mut joints = arm.home();
            joints[joint] = angle;
            ArmTarget { joints, gripper: 1.0 }
        };
        let refusal =
            |workspace, from, to| admit(arm, workspace, &from, &to).err().unwrap_or_default();
        assert_eq!(refusal(None, at(0, 0.0), at(0, 0.043)), "");
        assert!(refusal(None, at(0, 0.0), at(0, 0.045)).contains("2.25 rad/s"));
        assert!(refusal(None, at(0, 2.89), at(0, 2.9)).contains("outside"));
        assert_eq!(refusal(None, at(0, 2.95), at(0, 2.94)), "");
        assert!(refusal(None, at(0, 0.0), at(0, f64::NAN)).contains("finite"));
        // At home the grasp point is 0.307 m out, so y is 0.03 at 0.098 rad.
        let narrow = Some([[0.0, -0.03, 0.0], [1.0, 0.03, 1.0]]);
        assert_eq!(refusal(narrow, at(0, 0.08), at(0, 0.095)), "");
        assert!(refusal(narrow, at(0, 0.08), at(0, 0.1)).contains("workspace"));
        assert_eq!(refusal(narrow, at(0, 0.3), at(0, 0.29)), "");
        assert!(refusal(narrow, at(0, 0.3), at(0, 0.31)).contains("workspace"));
    }
}
