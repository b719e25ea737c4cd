//! An arm: position servos with gravity compensation, and two coupled fingers.

use glamx::{DPose3, DVec3};
use labwright_robot::{Arm, Gripper, LinkShape};

use super::collision::{Limb, OfArm};
use super::{Class, Dressing, Sections, inertial, placement, vector};

/// How far each servo trails its target, in seconds.
const SERVO_LAG: f64 = 0.05;
/// MuJoCo ignores surface velocities unless one starts above zero; `Pads` sets them.
const MOVING_SURFACE: &str = r#"surfacevel="1e-12 0 0 0 0 0""#;

pub(crate) fn base_body(arm: usize) -> String {
    format!("arm{arm}_base")
}

pub(crate) fn link_body(arm: usize, link: usize) -> String {
    format!("arm{arm}_link{link}")
}

pub(crate) fn hand_body(arm: usize) -> String {
    format!("arm{arm}_hand")
}

pub(crate) fn finger_body(arm: usize, finger: usize) -> String {
    format!("arm{arm}_finger{finger}")
}

pub(crate) fn pad_geom(arm: usize, finger: usize) -> String {
    format!("arm{arm}_pad{finger}")
}

pub(super) fn write(out: &mut Sections, limb: Limb, arm: &Arm, dressing: &dyn Dressing) {
    let index = limb.index;
    let base = base_body(index);
    out.bodies += &format!("<body name=\"{base}\" {}>\n", placement(&arm.mount));
    out.bodies +=
        &(geoms(&arm.pedestal, OfArm(Class::Shoulder, limb), "") + &dressing.inside(&base));
    for (link, joint) in arm.joints.iter().enumerate() {
        let name = link_body(index, link);
        let ([low, high], torque) = (joint.range, joint.max_torque);
        out.bodies += &format!(
            r#"<body name="{name}" {} gravcomp="1">
<joint name="{name}" range="{low} {high}" armature="0.1" damping="1" actuatorfrcrange="-{torque} {torque}" actuatorgravcomp="true"/>
"#,
            placement(&joint.parent_from_link),
        );
        out.bodies += &inertial(joint.mass, joint.centre_of_mass, 0.07);
        let class = if link < 2 { Class::Shoulder } else { Class::Forearm };
        out.bodies += &(geoms(&joint.shapes, OfArm(class, limb), "") + &dressing.inside(&name));
        out.actuators += &format!(
            "<position name=\"{name}\" joint=\"{name}\" kp=\"{}\" kv=\"{}\"/>\n",
            joint.stiffness,
            joint.stiffness * SERVO_LAG,
        );
    }
    write_gripper(out, limb, &arm.gripper, dressing);
    out.bodies += &"</body>\n".repeat(arm.joints.len() + 1);
}

fn write_gripper(out: &mut Sections, limb: Limb, gripper: &Gripper, dressing: &dyn Dressing) {
    let arm = limb.index;
    let hand = hand_body(arm);
    let mounting = placement(&gripper.last_link_from_hand);
    out.bodies += &format!("<body name=\"{hand}\" {mounting} gravcomp=\"1\">\n");
    out.bodies += &inertial(gripper.mass, DVec3::Z * 0.03, 0.05);
    out.bodies += &(geoms(&gripper.shapes, OfArm(Class::Hand, limb), "") + &dressing.inside(&hand));
    let travel = gripper.max_opening / 2.0;
    let (force, stiffness) = (gripper.max_force, gripper.stiffness);
    for (finger, turn) in [0.0, std::f64::consts::PI].into_iter().enumerate() {
        let (name, pad) = (finger_body(arm, finger), pad_geom(arm, finger));
        // The armature stands for the geared drive; light fingers would chatter on stiff pads.
        out.bodies += &format!(
            r#"<body name="{name}" {} gravcomp="1">
<joint name="{name}" type="slide" axis="0 1 0" range="0 {travel}" armature="1" damping="100"/>
"#,
            placement(&DPose3::rotation(DVec3::Z * turn)),
        );
        out.bodies += &inertial(gripper.finger_mass, DVec3::Z * 0.08, 0.015);
        out.bodies += &geoms(&[gripper.finger], OfArm(Class::Hand, limb), "");
        out.bodies += &geoms(
            &[gripper.pad],
            OfArm(Class::Hand, limb),
            &format!(r#"name="{pad}" {MOVING_SURFACE}"#),
        );
        if out.has_cloth {
            out.bodies += &super::cloth::fingertip(gripper);
        }
        out.pads.push(pad);
        out.bodies += &(dressing.inside(&name) + "</body>\n");
        out.actuators += &format!(
            "<position name=\"{name}\" joint=\"{name}\" kp=\"{stiffness}\" forcerange=\"-{force} {force}\"/>\n"
        );
    }
    out.bodies += "</body>\n";
    out.equalities += &format!(
        "<joint joint1=\"{}\" joint2=\"{}\" solref=\"0.008 1\" solimp=\"0.99 0.999 0.001\"/>\n",
        finger_body(arm, 0),
        finger_body(arm, 1),
    );
}

fn geoms(shapes: &[LinkShape], class: OfArm, more: &str) -> String {
    let geom = |shape: &LinkShape| {
        let form = match *shape {
            LinkShape::Capsule { from, to, radius } => {
                format!(
                    r#"type="capsule" fromto="{} {}" size="{radius}""#,
                    vector(from),
                    vector(to)
                )
            }
            LinkShape::Box { centre, half } => {
                format!(r#"type="box" pos="{}" size="{}""#, vector(centre), vector(half))
            }
        };
        format!("<geom {form} {class} {more}/>\n")
    };
    shapes.iter().map(geom).collect()
}
