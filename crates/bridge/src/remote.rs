//! A bridge's robot, for one episode.

use std::thread;
use std::time::{Duration, Instant};

use labwright_robot::{
    ArmState, ArmTarget, Description, Exposure, Fault, Masks, Mount, Picture, Robot, RobotState,
    TICK_HZ, Tick, Venue,
};

use crate::Bridge;
use crate::connection::Side;
use crate::description::{self, LONGEST_SIDE};
use crate::guard::{self, Workspace};
use crate::wire::{self, Layer, Request};

/// So that the time for a reply need not grow with the motion.
const TICKS_IN_A_MESSAGE: usize = 50;

pub struct Remote<'a> {
    bridge: &'a mut Bridge,
    description: Description,
    workspaces: Vec<Option<Workspace>>,
    has_masks: bool,
    state: RobotState,
    targets: Tick,
    /// When a real arm may be given its next tick.
    due: Instant,
}

impl<'a> Remote<'a> {
    /// The bridge has just been reset. A real arm moves only if it `may_move`.
    pub fn new(bridge: &'a mut Bridge, may_move: bool) -> Result<Self, Fault> {
        let given: wire::Robot = bridge.ask(Side::Robot, &Request::Describe)?;
        let mut description = description::read(&given).map_err(|why| bridge.reject(why))?;
        description.venue =
            if bridge.hello.real { Venue::Real { may_move } } else { Venue::OutsideSimulator };
        let workspaces: Vec<_> = given.arms.iter().map(|own| own.workspace).collect();
        if bridge.hello.real && workspaces.contains(&None) {
            return Err(bridge.reject("a real arm without a `workspace`".into()));
        }
        let state = RobotState { seconds: 0.0, arms: Vec::new() };
        let mut own = Self {
            bridge,
            description,
            workspaces,
            has_masks: given.masks,
            state,
            targets: Tick::new(),
            due: Instant::now(),
        };
        own.update(&Request::State)?;
        // Ticks are stored in single precision, and holding still must stay just that.
        let single = |own: &f64| f64::from(*own as f32);
        let held = |own: &ArmState| ArmTarget {
            joints: own.joints.iter().map(single).collect(),
            gripper: single(&own.gripper),
        };
        own.targets = own.state.arms.iter().map(held).collect();
        own.description.start = Some(own.targets.clone());
        Ok(own)
    }

    /// For the host, and not for a solver.
    pub fn referee(&mut self) -> &mut Bridge {
        self.bridge
    }

    pub fn has_masks(&self) -> bool {
        self.has_masks
    }

    /// The last that were carried out.
    pub fn targets(&self) -> &Tick {
        &self.targets
    }

    /// Whether they would be carried out.
    pub fn admit(&self, ticks: &[Tick]) -> Result<(), Fault> {
        let arms = &self.description.arms;
        for (from, to) in [&self.targets].into_iter().chain(ticks).zip(ticks) {
            if to.len() != arms.len() {
                return Err(Fault::BadRequest(format!(
                    "a tick needs a target for each of {} arms",
                    arms.len()
                )));
            }
            for (at, arm) in arms.iter().enumerate() {
                guard::admit(arm, self.workspaces[at], &from[at], &to[at])
                    .map_err(Fault::BadRequest)?;
            }
            if self.is_locked() && from != to {
                return Err(Fault::BadRequest(
                    "motion is off, until labwright is given --allow-motion".into(),
                ));
            }
        }
        Ok(())
    }

    fn is_locked(&self) -> bool {
        self.description.venue == Venue::Real { may_move: false }
    }

    /// The reply to the request is a state.
    fn update(&mut self, request: &Request) -> Result<(), Fault> {
        let wire::State { seconds, arms } = self.bridge.ask(Side::Robot, request)?;
        let known = &self.description.arms;
        let fits = |(own, arm): (&wire::ArmState, &labwright_robot::Arm)| {
            let lists = [Some(&own.joints), own.joint_speeds.as_ref(), own.torques.as_ref()];
            lists.into_iter().flatten().all(|own| own.len() == arm.joints.len())
        };
        if arms.len() != known.len() || !arms.iter().zip(known).all(fits) {
            return Err(self
                .bridge
                .reject("a state that does not fit the arms that it described".into()));
        }
        let arms = arms.into_iter().zip(known).map(|(own, arm)| ArmState {
            base_from_grasp: arm.frames(&own.joints).grasp,
            joint_speeds: own.joint_speeds.unwrap_or_else(|| vec![0.0; own.joints.len()]),
            torques: own.torques.unwrap_or_else(|| vec![0.0; own.joints.len()]),
            joints: own.joints,
            gripper: own.gripper.clamp(0.0, 1.0),
            grip_force: own.grip_force.unwrap_or_default(),
            contact_force: own.contact_force.unwrap_or_default().into(),
        });
        self.state = RobotState { seconds, arms: arms.collect() };
        Ok(())
    }

    /// A late tick is not made up for, as that would be a burst of speed.
    fn await_tick(&mut self) {
        thread::sleep(self.due.saturating_duration_since(Instant::now()));
        self.due = self.due.max(Instant::now() - Duration::from_millis(2))
            + Duration::from_secs_f64(1.0 / TICK_HZ);
    }

    fn shoot(&mut self, exposure: &Exposure) -> Result<Picture, Fault> {
        let Exposure { camera: name, size, .. } = exposure;
        let camera = self.description.camera(name).cloned();
        let camera = camera
            .ok_or_else(|| Fault::BadRequest(format!("there is no camera called `{name}`")))?;
        if !size.iter().all(|own| (1..=LONGEST_SIDE).contains(own)) {
            return Err(Fault::BadRequest(format!(
                "a picture's side is 1 to {LONGEST_SIDE} pixels"
            )));
        }
        let layers = [
            (Layer::Color, exposure.color),
            (Layer::Depth, exposure.depth && camera.has_depth),
            (Layer::Masks, exposure.masks && self.has_masks),
        ];
        let lengths = layers.map(|(layer, is_wanted)| {
            usize::from(is_wanted) * layer.bytes_a_pixel() * (size[0] * size[1]) as usize
        });
        let channels = layers.iter().filter(|own| own.1).map(|own| own.0).collect();
        let request = Request::Capture { camera: name.clone(), size: *size, channels };
        let (wire::Shot { intrinsics, names }, bytes) =
            self.bridge.ask_with(Side::Robot, &request, lengths.iter().sum())?;
        let (rgb, rest) = bytes.split_at(lengths[0]);
        let (depth, numbers) = rest.split_at(lengths[1]);
        let numbers: Vec<_> =
            numbers.as_chunks().0.iter().map(|own| u16::from_le_bytes(*own)).collect();
        if intrinsics[0] <= 0.0
            || intrinsics[1] <= 0.0
            || numbers.iter().any(|own| usize::from(*own) > names.len())
        {
            return Err(self
                .bridge
                .reject("a picture without a focal length, or a mask without a name".into()));
        }
        let measured = |bytes: &[u8; 4]| {
            Some(f32::from_le_bytes(*bytes)).filter(|own| *own > 0.0).unwrap_or(f32::INFINITY)
        };
        let mount = match camera.mount {
            Mount::Base => glamx::DPose3::IDENTITY,
            Mount::Hand(arm) => {
                self.description.arms[arm].frames(&self.state.arms[arm].joints).hand
            }
        };
        Ok(Picture {
            width: size[0],
            height: size[1],
            rgb: rgb.into(),
            depth: depth.as_chunks().0.iter().map(measured).collect(),
            intrinsics,
            base_from_camera: mount * camera.mount_from_camera,
            masks: layers[2].1.then_some(Masks { numbers, names }),
        })
    }
}

impl Robot for Remote<'_> {
    fn description(&self) -> &Description {
        &self.description
    }

    /// As of the last motion or picture.
    fn state(&self) -> RobotState {
        self.state.clone()
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        Ok(self.expose(&[Exposure::color(camera, [width, height])])?.remove(0))
    }

    fn expose(&mut self, exposures: &[Exposure]) -> Result<Vec<Picture>, Fault> {
        if self.bridge.hello.real {
            self.update(&Request::State)?;
        }
        exposures.iter().map(|own| self.shoot(own)).collect()
    }

    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        self.admit(ticks)?;
        let is_real = self.bridge.hello.real;
        for ticks in ticks.chunks(if is_real { 1 } else { TICKS_IN_A_MESSAGE }) {
            if is_real {
                self.await_tick();
            }
            let numbers = |tick: &Tick| {
                tick.iter()
                    .flat_map(|own| own.joints.iter().copied().chain([own.gripper.clamp(0.0, 1.0)]))
                    .collect()
            };
            self.update(&match self.is_locked() {
                true => Request::State,
                false => Request::Execute { ticks: ticks.iter().map(numbers).collect() },
            })?;
            self.targets.clone_from(&ticks[ticks.len() - 1]);
        }
        Ok(())
    }
}
