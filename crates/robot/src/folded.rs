//! Six-jointed arms that lie folded at zero, described in the mount's frame as they are then.

use std::f64::consts::FRAC_1_SQRT_2;

use glamx::{DPose3, DQuat, DVec3};

use crate::{CameraMount, Gripper, Joint, LinkShape, Mount};

/// The hand points along x, with its camera on top.
const HAND_AT_ZERO: DQuat = DQuat::from_xyzw(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2, 0.0);
const AXES: [DVec3; 6] = [DVec3::Z, DVec3::Y, DVec3::NEG_Y, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::X];
/// Firmer than the makers' own gains, under which a wrist sags by a centimetre with a full beaker.
const STIFFNESSES: [f64; 6] = [1500.0, 1500.0, 1500.0, 400.0, 400.0, 400.0];
const ACCELERATION: f64 = 15.0;

pub(crate) struct Folded {
    /// One on each joint's axis.
    pub points: [[f64; 3]; 6],
    pub ranges: [[f64; 2]; 6],
    pub home: [f64; 6],
    pub speeds: [f64; 6],
    pub torques: [f64; 6],
    /// The last is the hand's.
    pub masses: [f64; 6],
    pub centres_of_mass: [[f64; 3]; 6],
    /// From the last joint to the grasp point.
    pub reach: f64,
    pub max_opening: f64,
    pub finger_mass: f64,
    pub max_force: f64,
}

impl Folded {
    pub fn joints(&self) -> Vec<Joint> {
        let joint = |(index, shapes): (usize, Vec<LinkShape>)| {
            let link_from_mount = self.frame(index).inverse();
            let parent = index.checked_sub(1).map_or(DPose3::IDENTITY, |own| self.frame(own));
            let local = |shape| match shape {
                LinkShape::Capsule { from, to, radius } => LinkShape::Capsule {
                    from: link_from_mount.transform_point(from),
                    to: link_from_mount.transform_point(to),
                    radius,
                },
                LinkShape::Box { centre, half } => LinkShape::Box {
                    centre: link_from_mount.transform_point(centre),
                    half: link_from_mount.transform_vector(half).abs(),
                },
            };
            Joint {
                parent_from_link: parent.inverse() * self.frame(index),
                range: self.ranges[index],
                home: self.home[index],
                homing: 0.0,
                max_speed: self.speeds[index],
                max_acceleration: ACCELERATION,
                max_torque: self.torques[index],
                stiffness: STIFFNESSES[index],
                mass: self.masses[index] - if index == 5 { self.palm_mass() } else { 0.0 },
                centre_of_mass: link_from_mount.transform_point(self.centres_of_mass[index].into()),
                shapes: shapes.into_iter().map(local).collect(),
            }
        };
        self.shapes().into_iter().enumerate().map(joint).collect()
    }

    /// Slender fingers whose tips end 10 mm past the grasp point.
    pub fn gripper(&self) -> Gripper {
        let (reach, rail) = (self.reach, self.reach - 0.078);
        let hand = DPose3::from_parts(self.points[5].into(), HAND_AT_ZERO);
        let lens = self.hand_from_camera().translation;
        Gripper {
            last_link_from_hand: self.frame(5).inverse() * hand,
            mass: self.palm_mass(),
            shapes: vec![
                LinkShape::block([0.0, 0.0, rail / 2.0], [0.028, 0.028, rail / 2.0 - 0.004]),
                LinkShape::block([0.0, 0.0, rail], [0.02, self.max_opening / 2.0 + 0.012, 0.007]),
                LinkShape::block([lens.x + 0.002, 0.0, lens.z - 0.0185], [0.02, 0.021, 0.0115]),
                LinkShape::block([0.04, 0.0, rail - 0.008], [0.018, 0.012, 0.003]),
            ],
            finger: LinkShape::block([0.0, 0.007, reach - 0.0415], [0.009, 0.005, 0.0295]),
            pad: LinkShape::block([0.0, 0.003, reach - 0.001], [0.008, 0.003, 0.011]),
            finger_mass: self.finger_mass,
            reach,
            max_opening: self.max_opening,
            max_speed: 0.1,
            max_force: self.max_force,
            stiffness: 4000.0,
        }
    }

    /// A RealSense D405, tilted 25 degrees towards the fingers.
    pub fn wrist_camera(&self, name: &str, arm: usize) -> CameraMount {
        CameraMount::new(name, Mount::Hand(arm), self.hand_from_camera(), 58.7)
    }

    /// A post under the first joint, on a plate that lifts it so far off the bench.
    pub fn pedestal(&self, lift: f64) -> Vec<LinkShape> {
        let half = self.points[0][2] / 2.0;
        let post = LinkShape::block([0.0, 0.0, half], [0.036, 0.036, half]);
        let plate = LinkShape::block([0.0, 0.0, -lift / 2.0], [0.06, 0.1, lift / 2.0]);
        [post].into_iter().chain((lift > 0.0).then_some(plate)).collect()
    }

    fn hand_from_camera(&self) -> DPose3 {
        let rotation = DQuat::from_xyzw(-0.1531, -0.1531, 0.6903, 0.6903).normalize();
        DPose3::from_parts(DVec3::new(0.0704, 0.0, self.reach - 0.0577), rotation)
    }

    /// The hand is a body of its own, so it shares the last link's mass.
    fn palm_mass(&self) -> f64 {
        self.masses[5] / 2.0
    }

    fn frame(&self, joint: usize) -> DPose3 {
        let rotation = match AXES[joint] {
            DVec3::NEG_Z => DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0),
            axis => DQuat::from_rotation_arc(DVec3::Z, axis),
        };
        DPose3::from_parts(self.points[joint].into(), rotation)
    }

    /// A motor at each joint, and a tube from one to the next.
    fn shapes(&self) -> [Vec<LinkShape>; 6] {
        let [_, shoulder, elbow, pitch, yaw, roll] = self.points.map(DVec3::from);
        let bar = |from, to, radius| LinkShape::Capsule { from, to, radius };
        let motor = |at: DVec3, radius| bar(at - DVec3::Y * 0.014, at + DVec3::Y * 0.014, radius);
        let bend = pitch.with_x(elbow.x + 0.055);
        [
            vec![motor(shoulder, 0.034)],
            vec![bar(shoulder, elbow, 0.022), motor(elbow, 0.032)],
            vec![bar(elbow, bend, 0.021), bar(bend, pitch, 0.02), motor(pitch, 0.028)],
            vec![bar(pitch, yaw, 0.018), bar(yaw, yaw + DVec3::Z * 0.008, 0.027)],
            vec![bar(yaw.with_z(roll.z), roll - DVec3::X * 0.012, 0.027)],
            Vec::new(),
        ]
    }
}
