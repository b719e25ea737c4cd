//! An arm's chain of joints, from a URDF.

use std::f64::consts::{PI, TAU};

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{Arm, Guard, Joint, Pace, Rig};
use urdf_rs::JointType;

/// For what a URDF leaves unsaid, in radians and seconds.
const SPEED: f64 = 1.0;
const ACCELERATION: f64 = 2.0;

/// Its grasp frame is the `tip` link's. Its gripper is a Panda's until the bridge says otherwise.
pub(crate) fn arm(text: &str, tip: &str) -> Result<Arm, String> {
    let robot =
        urdf_rs::read_from_string(text).map_err(|own| format!("its URDF cannot be read: {own}"))?;
    let (mut chain, mut link) = (Vec::new(), tip);
    while let Some(joint) = robot.joints.iter().find(|own| own.child.link == link) {
        if chain.len() == robot.joints.len() {
            return Err("its URDF has a loop of links".into());
        }
        chain.push(joint);
        link = &joint.parent.link;
    }
    // From our frame of the last joint, which turns about z, to the URDF's present link.
    let (mut joints, mut carried) = (Vec::new(), DPose3::IDENTITY);
    for own in chain.into_iter().rev() {
        let [roll, pitch, yaw] = own.origin.rpy.0;
        let turn = DQuat::from_rotation_z(yaw)
            * DQuat::from_rotation_y(pitch)
            * DQuat::from_rotation_x(roll);
        carried *= DPose3::from_parts(own.origin.xyz.0.into(), turn);
        let range = match own.joint_type {
            JointType::Fixed => continue,
            JointType::Revolute => [own.limit.lower, own.limit.upper],
            JointType::Continuous => [-TAU, TAU],
            _ => return Err(format!("the joint `{}` does not turn about one axis", own.name)),
        };
        let axis = DVec3::from(own.axis.xyz.0).try_normalize().filter(|_| range[0] < range[1]);
        let axis =
            axis.ok_or_else(|| format!("the joint `{}` has no axis, or no range", own.name))?;
        let upright = DPose3::from_rotation(DQuat::from_rotation_arc(DVec3::Z, axis));
        joints.push(Joint {
            parent_from_link: carried * upright,
            range,
            home: 0_f64.clamp(range[0], range[1]),
            homing: 0.0,
            max_speed: if own.limit.velocity > 0.0 { own.limit.velocity } else { SPEED },
            max_acceleration: ACCELERATION,
            max_torque: own.limit.effort,
            stiffness: 0.0,
            mass: 0.0,
            centre_of_mass: DVec3::ZERO,
            shapes: Vec::new(),
        });
        carried = upright.inverse();
    }
    if joints.is_empty() {
        let links: Vec<_> = robot.links.iter().map(|own| own.name.as_str()).collect();
        return Err(format!("no joint turns the link `{tip}`; its URDF has: {}", links.join(", ")));
    }
    let mut arm = Rig::Panda.description().arms.swap_remove(0);
    arm.gripper.last_link_from_hand = carried.prepend_translation(DVec3::NEG_Z * arm.gripper.reach);
    let steps = joints.iter().map(|own| own.parent_from_link.translation.length());
    let length = steps.sum::<f64>() + carried.translation.length();
    let limits: Vec<_> =
        joints.iter().map(|own| [own.max_speed.min(SPEED), ACCELERATION]).collect();
    let pace = Pace {
        joints: limits.clone(),
        program_joints: limits,
        speed: 0.1,
        acceleration: 0.5,
        turning_speed: PI / 6.0,
        jaw_speed: 0.5,
    };
    let guard = Guard { radius: [0.0, length], height: [0.0, length], longest_step: 0.25 };
    Ok(Arm { joints, pace, guard, pedestal: Vec::new(), ..arm })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joint(name: &str, kind: &str, links: [&str; 2], origin: &str, axis: &str) -> String {
        let [parent, child] = links;
        format!(
            "<link name='{child}'/><joint name='{name}' type='{kind}'><parent link='{parent}'/><child link='{child}'/>\
             <origin {origin}/><axis xyz='{axis}'/><limit lower='-2' upper='2' effort='1' velocity='3'/></joint>"
        )
    }

    #[test]
    fn the_tip_is_where_trigonometry_puts_it() {
        let joints = [
            joint("tool", "fixed", ["fore", "tip"], "xyz='0.2 0 0'", "1 0 0"),
            joint("waist", "revolute", ["base", "upper"], "xyz='0 0 0.1'", "0 0 -1"),
            joint("jaw", "prismatic", ["fore", "finger"], "xyz='0.2 0 0'", "0 1 0"),
            joint(
                "elbow",
                "revolute",
                ["upper", "fore"],
                &format!("xyz='0.3 0 0' rpy='{} 0 0'", PI / 2.0),
                "0 0 1",
            ),
        ];
        let text = format!("<robot name='r'><link name='base'/>{}</robot>", joints.concat());
        let (waist, elbow) = (0.4_f64, 0.7_f64);
        let tip = arm(&text, "tip").unwrap().frames(&[waist, elbow]).grasp;
        let out = 0.3 + 0.2 * elbow.cos();
        let expected = DVec3::new(out * waist.cos(), -out * waist.sin(), 0.1 + 0.2 * elbow.sin());
        assert!(tip.translation.distance(expected) < 1e-9, "{tip:?}");
        assert!(((tip.rotation * DVec3::X).z - elbow.sin()).abs() < 1e-9);
        assert!(arm(&text, "finger").unwrap_err().contains("`jaw` does not turn"));
        assert!(arm(&text, "paw").unwrap_err().contains("base, tip, upper"));
    }
}
