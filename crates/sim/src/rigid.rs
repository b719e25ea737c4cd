//! The rigid bodies: MuJoCo's state, and what it means for each arm and object.

mod coupling;
mod feeling;
mod solids;
mod wobbling;

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{Arm, ArmTarget, Description, TICK_HZ};
use labwright_world::cloth::Cloth;
use labwright_world::truth::{ArmPosture, Launch, Support};
use labwright_world::{GRAVITY, Layout, ObjectState};
use mujoco_rs::prelude::*;

pub(crate) use coupling::Coupling;

use crate::engine::{self, Data};
use crate::matter::Ballast;
use crate::pads::Pads;
use crate::walls::Walls;
use crate::{SimError, mjcf};

#[derive(Clone)]
pub(crate) struct Rigid {
    data: Data,
    /// For each MuJoCo body.
    owners: Vec<Owner>,
    objects: Vec<Handles>,
    /// The last targets, as MuJoCo's controls.
    controls: Vec<f64>,
    /// Arms' joints and fingers come first among the positions, speeds and controls.
    arm_joints: Vec<usize>,
    pads: Pads,
    walls: Walls,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Owner {
    Bench,
    Arm,
    Finger(usize),
    Object(usize),
}

#[derive(Clone)]
struct Handles {
    body: usize,
    /// Addresses of its position and its speed, unless it is fixed.
    free: Option<(usize, usize)>,
    contents: Option<usize>,
    /// Addresses of positions.
    buttons: Vec<usize>,
    parts: Vec<usize>,
    /// Of a cloth: the addresses of its first point, and where each point's joints are zero.
    cloth: Option<((usize, usize), Cloth)>,
}

/// A force between two bodies, as one of them feels it.
struct Touch {
    by: Owner,
    force: DVec3,
    /// The part of it that is square to the surface.
    pressure_n: f64,
    at: DVec3,
}

impl Rigid {
    pub fn new(layout: &Layout, robot: &Description) -> Result<Self, SimError> {
        let mut data = engine::load(&mjcf::document(layout, robot, &mjcf::Bare))?;
        let body = |name: String| engine::body_id(&data, &name).expect("it was just written");
        let model = data.model();
        let addresses = |body: usize| {
            let joint = usize::try_from(model.body_jntadr()[body]).ok()?;
            Some((model.jnt_qposadr()[joint] as usize, model.jnt_dofadr()[joint] as usize))
        };
        let mut owners = vec![Owner::Arm; model.body_mass().len()];
        owners[0] = Owner::Bench;
        let mut pads = Vec::new();
        for (arm, finger) in (0..robot.arms.len()).flat_map(|arm| [(arm, 0), (arm, 1)]) {
            owners[body(mjcf::finger_body(arm, finger))] = Owner::Finger(finger);
            pads.extend(model.name_to_id(MjtObjBase::mjOBJ_GEOM, &mjcf::pad_geom(arm, finger)));
        }
        let pads = Pads::new(pads, &data);
        let (mut objects, mut hollow) = (Vec::new(), Vec::new());
        for (index, placed) in layout.objects.iter().enumerate() {
            let own = body(mjcf::object_body(index));
            let keys =
                (0..placed.model.buttons.len()).map(|key| body(mjcf::button_body(index, key)));
            let parts =
                (0..placed.model.parts.len()).map(|part| body(mjcf::part_body(index, part)));
            let walls = engine::body_id(&data, &mjcf::walls_body(index));
            hollow.extend(walls);
            let points = (0..).map_while(|at| engine::body_id(&data, &mjcf::point_body(index, at)));
            let points: Vec<_> = points.collect();
            let first = points.first().and_then(|&point| addresses(point));
            keys.clone()
                .chain(parts.clone())
                .chain([own])
                .chain(walls)
                .chain(points)
                .for_each(|part| owners[part] = Owner::Object(index));
            objects.push(Handles {
                body: own,
                free: addresses(own),
                cloth: first.map(|first| (first, Cloth::flat(&placed.pose))),
                contents: engine::body_id(&data, &mjcf::contents_body(index)),
                buttons: keys.filter_map(addresses).map(|(position, _)| position).collect(),
                parts: parts.filter_map(addresses).map(|(position, _)| position).collect(),
            });
        }
        let walls = Walls::new(&hollow, &data);
        let controls = controls(robot, labwright_robot::Controller::new(robot).targets());
        data.qpos_mut()[..controls.len()].copy_from_slice(&controls);
        let arm_joints = robot.arms.iter().map(|arm| arm.joints.len()).collect();
        Ok(Self { data, owners, objects, controls, arm_joints, pads, walls })
    }

    /// Stands doors and knobs as they start.
    pub fn set_parts(&mut self, objects: &[ObjectState]) {
        for (object, handles) in objects.iter().zip(&self.objects) {
            for (&position, &address) in object.parts.iter().zip(&handles.parts) {
                self.data.qpos_mut()[address] = position;
            }
        }
    }

    /// Lets one tick pass, while the servos' targets slide to these.
    pub fn tick(&mut self, robot: &Description, targets: &[ArmTarget]) -> Result<(), String> {
        const FASTEST_PLAUSIBLE: f64 = 1000.0;
        let next = controls(robot, targets);
        if next == self.controls && self.all_at_rest() {
            return Ok(());
        }
        let steps = (1.0 / TICK_HZ / mjcf::TIMESTEP).round();
        for step in 1..=steps as u32 {
            let share = f64::from(step) / steps;
            let ends = self.controls.iter().zip(&next);
            for (control, (from, to)) in self.data.ctrl_mut().iter_mut().zip(ends) {
                *control = from + (to - from) * share;
            }
            self.allow_for_speed(robot);
            engine::step(&mut self.data)?;
            self.walls.watch(&mut self.data);
            self.pads.correct(&mut self.data);
        }
        self.controls = next;
        // MuJoCo only warns at 1e10, long after the state has stopped meaning anything.
        if self.data.qvel().iter().any(|speed| speed.is_nan() || speed.abs() > FASTEST_PLAUSIBLE) {
            return Err("a body reached an impossible speed".into());
        }
        Ok(())
    }

    /// The discrete integrator takes a servo's stiffness times one step's travel off its torque
    /// after the limit has been applied, which would stall the wrist at half of its speed. Moving
    /// the limits by as much leaves the true torque within them.
    fn allow_for_speed(&mut self, robot: &Description) {
        let mut first = 0;
        for arm in &robot.arms {
            for (index, joint) in (first..).zip(&arm.joints) {
                let lost = joint.stiffness * mjcf::TIMESTEP * self.data.qvel()[index];
                // SAFETY: a limit changes; no size or index does.
                unsafe { self.data.model_mut() }.jnt_actfrcrange_mut()[index] =
                    [lost - joint.max_torque, lost + joint.max_torque];
            }
            first += arm.joints.len() + 2;
        }
    }

    fn all_at_rest(&self) -> bool {
        let (arms, things) = self.data.qvel().split_at(self.controls.len());
        arms.iter().all(|speed| speed.abs() < 1e-6)
            && things.iter().all(|&speed| speed == 0.0)
            && (0..self.objects.len()).all(|object| !self.is_awake(object))
            && self.data.xfrc_applied().as_flattened().iter().all(|&force| force == 0.0)
    }

    pub fn is_awake(&self, object: usize) -> bool {
        self.data.body_awake()[self.objects[object].body] == MjtSleepState::mjS_AWAKE
    }

    /// For each arm, the positions and the speeds of its joints, and the gap between its fingers.
    pub fn arms(&self) -> impl Iterator<Item = (&[f64], &[f64], f64)> {
        self.arm_joints.iter().scan(0, |first, &count| {
            let joints = *first..*first + count;
            *first += count + 2;
            let positions = self.data.qpos();
            let opening = (positions[joints.end] + positions[joints.end + 1]).max(0.0);
            Some((&positions[joints.clone()], &self.data.qvel()[joints], opening))
        })
    }

    pub fn postures(&self, robot: &Description) -> Vec<ArmPosture> {
        let posture =
            |((joints, speeds, opening), arm): ((&[f64], &[f64], f64), &Arm)| ArmPosture {
                joints: joints.to_vec(),
                opening,
                speed: speeds.iter().fold(0.0, |fastest, speed| speed.abs().max(fastest)),
                grasp: arm.frames(joints).grasp.translation,
            };
        self.arms().zip(&robot.arms).map(posture).collect()
    }

    /// Brings poses, speeds, buttons and parts up to date.
    pub fn read_motion(&self, objects: &mut [ObjectState]) {
        let (positions, speeds) = (self.data.qpos(), self.data.qvel());
        for (object, handles) in objects.iter_mut().zip(&self.objects) {
            for (button, &address) in object.buttons.iter_mut().zip(&handles.buttons) {
                button.depth = positions[address].max(0.0);
            }
            for (position, &address) in object.parts.iter_mut().zip(&handles.parts) {
                *position = positions[address];
            }
            if let Some(door) = object.model.door() {
                object.closed = Some(object.model.parts[door].is_shut(object.parts[door]));
            }
            if let (Some(cloth), Some(((position, speed), flat))) =
                (&mut object.cloth, &handles.cloth)
            {
                let [shifts, velocities] = [&positions[*position..], &speeds[*speed..]]
                    .map(|own| own.chunks(3).take(flat.points.len()).map(DVec3::from_slice));
                cloth.points =
                    flat.points.iter().zip(shifts).map(|(at, shift)| *at + shift).collect();
                object.velocity =
                    velocities.map(DVec3::abs).sum::<DVec3>() / flat.points.len() as f64;
            }
            let Some((position, speed)) = handles.free else { continue };
            let q = &positions[position..];
            object.pose =
                DPose3::from_parts(DVec3::from_slice(q), DQuat::from_xyzw(q[4], q[5], q[6], q[3]));
            object.velocity = DVec3::from_slice(&speeds[speed..]);
            object.spin = DVec3::from_slice(&speeds[speed + 3..]).length();
        }
    }

    /// Brings holds, touches and supports up to date. What sleeps has no contacts, and keeps its support.
    pub fn read_contacts(&self, objects: &mut [ObjectState]) {
        const PINCH_N: f64 = 0.5;
        for (index, object) in objects.iter_mut().enumerate() {
            let touches: Vec<_> = self.touches(index).collect();
            let force_by = |owner: Owner| -> DVec3 {
                touches.iter().filter(|touch| touch.by == owner).map(|touch| touch.force).sum()
            };
            let touched = touches.iter().any(|t| matches!(t.by, Owner::Arm | Owner::Finger(_)));
            if std::mem::replace(&mut object.touched, touched) || touched {
                object.launch = (!touched).then(|| self.launch(index, object));
            }
            object.held = (0..2).all(|finger| force_by(Owner::Finger(finger)).length() > PINCH_N);
            let [left, right] = [0, 1].map(|finger| -> f64 {
                touches
                    .iter()
                    .filter(|own| own.by == Owner::Finger(finger))
                    .map(|own| own.pressure_n)
                    .sum()
            });
            object.squeeze_n = left.min(right);
            if self.is_awake(index) {
                let least = 0.05 * object.model.mass_kg * GRAVITY;
                let bearers = touches.iter().filter_map(|touch| match touch.by {
                    Owner::Bench => Some((Support::Bench, force_by(touch.by).z)),
                    Owner::Object(other) => Some((Support::Object(other), force_by(touch.by).z)),
                    _ => None,
                });
                let strongest = bearers.filter(|b| b.1 > least).max_by(|a, b| a.1.total_cmp(&b.1));
                (object.support, object.borne_n) = strongest.unwrap_or((Support::Nothing, 0.0));
            }
        }
    }

    fn launch(&self, index: usize, object: &ObjectState) -> Launch {
        let from = object.middle();
        // MuJoCo gives a free body's turning in its own frame.
        let turning = self.objects[index].free.map_or(DVec3::ZERO, |(_, speed)| {
            object.pose.transform_vector(DVec3::from_slice(&self.data.qvel()[speed + 3..]))
        });
        Launch { from, velocity: object.velocity + turning.cross(from - object.pose.translation) }
    }

    /// The force down on an object's first seat, as grams.
    pub fn load_g(&self, index: usize, objects: &[ObjectState]) -> f64 {
        let bearer = &objects[index];
        let Some(seat) = bearer.model.seats.first() else { return 0.0 };
        let on_seat = |point: DVec3| {
            let off = bearer.pose.inverse_transform_point(point) - seat.point();
            off.z > -0.003 && off.truncate().length() < seat.radius() + 0.003
        };
        let pressing = |touch: Touch| if on_seat(touch.at) { -touch.force.z } else { 0.0 };
        // What has only just fallen asleep still has its contacts, and must not count twice.
        let awake =
            |touch: &Touch| !matches!(touch.by, Owner::Object(other) if !self.is_awake(other));
        let pushed_g =
            self.touches(index).filter(awake).map(pressing).sum::<f64>() / GRAVITY * 1000.0;
        let asleep_on_it = |&(other, object): &(usize, &ObjectState)| {
            object.support == Support::Object(index)
                && !self.is_awake(other)
                && on_seat(object.pose.translation)
        };
        let resting = objects.iter().enumerate().filter(asleep_on_it);
        pushed_g + resting.map(|(other, _)| stack_g(other, objects, objects.len())).sum::<f64>()
    }

    /// A contact gives no shape for a flex, and there is one cloth at most.
    fn owner_of(&self, geom: i32) -> Owner {
        match usize::try_from(geom) {
            Ok(geom) => self.owners[self.data.model().geom_bodyid()[geom] as usize],
            Err(_) => self
                .objects
                .iter()
                .position(|own| own.cloth.is_some())
                .map_or(Owner::Bench, Owner::Object),
        }
    }

    fn touches(&self, object: usize) -> impl Iterator<Item = Touch> {
        let own = Owner::Object(object);
        self.data.contact().iter().enumerate().filter_map(move |(id, contact)| {
            let (by, sign) = match contact.geom.map(|geom| self.owner_of(geom)) {
                [first, second] if second == own => (first, 1.0),
                [first, second] if first == own => (second, -1.0),
                _ => return None,
            };
            let local = self.data.contact_force(id);
            let along = |axis: usize| DVec3::from_slice(&contact.frame[3 * axis..]) * local[axis];
            Some(Touch {
                by,
                force: (along(0) + along(1) + along(2)) * sign,
                pressure_n: local[0],
                at: contact.pos.into(),
            })
        })
    }

    pub fn set_contents(&mut self, object: usize, weight: Ballast) {
        if let Some(body) = self.objects[object].contents {
            engine::set_ballast(
                &mut self.data,
                body,
                weight.kg,
                weight.centre.into(),
                weight.gyration,
            );
        }
    }

    /// Sets a loose object down from the person's hand. No other thing is ever posed.
    pub fn stand(&mut self, object: usize, pose: DPose3) {
        // Just enough to wake it.
        const SINKING: f64 = -1e-4;
        let Some((position, speed)) = self.objects[object].free else { return };
        let (at, q) = (pose.translation, pose.rotation);
        self.data.qpos_mut()[position..][..7]
            .copy_from_slice(&[at.x, at.y, at.z, q.w, q.x, q.y, q.z]);
        self.data.qvel_mut()[speed..][..6].copy_from_slice(&[0.0, 0.0, SINKING, 0.0, 0.0, 0.0]);
    }

    pub fn push(&mut self, object: usize, force: DVec3) {
        self.data.xfrc_applied_mut()[self.objects[object].body][..3]
            .copy_from_slice(&force.to_array());
    }

    /// The robot is drawn otherwise than it collides, so a ray that meets it has no answer.
    pub fn trace(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let mut data = self.data.clone();
        let (geom, distance) = data.ray(&origin.into(), &direction.into(), None, true, None, None);
        let owner = self.owners[data.model().geom_bodyid()[geom?] as usize];
        matches!(owner, Owner::Bench | Owner::Object(_)).then_some(distance)
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let motion = self.data.qpos().iter().chain(self.data.qvel()).chain(&self.controls);
        motion.copied().chain(self.coupling_numbers())
    }
}

/// The mass of an object, its contents, and all that rests on it, up to `depth` deep.
fn stack_g(index: usize, objects: &[ObjectState], depth: usize) -> f64 {
    let above =
        (0..objects.len()).filter(|&o| depth > 0 && objects[o].support == Support::Object(index));
    objects[index].model.mass_kg * 1000.0
        + objects[index].contents.grams()
        + above.map(|other| stack_g(other, objects, depth - 1)).sum::<f64>()
}

fn controls(robot: &Description, targets: &[ArmTarget]) -> Vec<f64> {
    let mut controls = Vec::new();
    for (arm, target) in robot.arms.iter().zip(targets) {
        let within_range = |(angle, joint): (&f64, &labwright_robot::Joint)| {
            angle.clamp(joint.range[0], joint.range[1])
        };
        controls.extend(target.joints.iter().zip(&arm.joints).map(within_range));
        controls.extend([target.gripper.clamp(0.0, 1.0) * arm.gripper.max_opening / 2.0; 2]);
    }
    controls
}
