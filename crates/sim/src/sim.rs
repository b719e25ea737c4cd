//! The simulator as a robot, and what only its host may ask of it.

use glamx::DVec3;
use labwright_robot::{ArmState, Description, Fault, Picture, Robot, RobotState, Tick};
use labwright_world::{Layout, Truth};

use crate::lab::Lab;
use crate::look::{Image, Stage, View, ViewError};
use crate::mjcf;

#[derive(Debug, thiserror::Error)]
pub enum SimError {
    #[error("MuJoCo refused the scene: {0}")]
    Model(String),
    #[error("the scene blew up while settling: {0}")]
    Unsettled(String),
}

/// MuJoCo's version and the settings of its solver.
pub fn engine() -> String {
    let options = mjcf::OPTIONS.replace('"', "");
    format!("MuJoCo {} timestep={} {options}", labwright_mujoco_lib::VERSION, mjcf::TIMESTEP)
}

pub struct Sim {
    robot: Description,
    layout: Layout,
    lab: Lab,
    /// Made for the first picture.
    stage: Option<Stage>,
    /// Why it can no longer be stepped.
    broken: Option<String>,
}

/// Everything that decides what happens next. It resumes to the same bytes on one platform.
#[derive(Clone)]
pub struct Snapshot(Lab);

impl Sim {
    /// The arms start at home with their grippers open, and everything else at rest.
    pub fn new(layout: &Layout, robot: &Description) -> Result<Self, SimError> {
        Ok(Self {
            lab: Lab::new(layout, robot)?,
            robot: robot.clone(),
            layout: layout.clone(),
            stage: None,
            broken: None,
        })
    }

    pub fn truth(&self) -> &Truth {
        &self.lab.truth
    }

    pub fn state_hash(&self) -> String {
        self.lab.hash()
    }

    /// Another, which goes on from here by itself.
    pub fn fork(&self) -> Self {
        let Self { robot, layout, lab, broken, .. } = self;
        Self {
            robot: robot.clone(),
            layout: layout.clone(),
            lab: lab.clone(),
            stage: None,
            broken: broken.clone(),
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.lab.clone())
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.lab = snapshot.0.clone();
        self.broken = None;
    }

    /// Applies an outside force to an object, in newtons, until it is set again.
    pub fn push(&mut self, object: usize, force: DVec3) {
        self.lab.rigid.push(object, force);
    }

    /// How far a ray goes before it meets something that collides, other than the robot.
    pub fn trace(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        // The bench collides as an endless plane.
        let is_there = |own: &f64| crate::look::is_over_bench(origin + direction * *own);
        self.lab.rigid.trace(origin, direction).filter(is_there)
    }

    /// Views that are drawn together share much of the work.
    pub fn capture_all(&mut self, views: &[View]) -> Result<Vec<Picture>, ViewError> {
        Ok(self.capture_with_ids(views)?.into_iter().map(|(picture, _)| picture).collect())
    }

    /// With what each pixel shows, which no solver may be told.
    pub(crate) fn capture_with_ids(
        &mut self,
        views: &[View],
    ) -> Result<Vec<(Picture, Vec<u32>)>, ViewError> {
        self.capture_by(views, Stage::draw)
    }

    /// The same, by [`Stage::draw_apart`].
    pub fn capture_apart(&mut self, views: &[View]) -> Result<Vec<(Picture, Vec<u32>)>, ViewError> {
        self.capture_by(views, Stage::draw_apart)
    }

    fn capture_by(
        &mut self,
        views: &[View],
        draw: impl FnOnce(&mut Stage, &Truth, &[View]) -> Result<Vec<Image>, ViewError>,
    ) -> Result<Vec<(Picture, Vec<u32>)>, ViewError> {
        if views.is_empty() {
            return Ok(Vec::new());
        }
        let stage = self.stage.get_or_insert_with(|| Stage::new(&self.layout, &self.robot));
        let images = draw(stage, &self.lab.truth, views)?;
        let pictures = views.iter().zip(images).map(|(view, image)| {
            let lens = stage.camera(&self.lab.truth, view)?;
            let picture = Picture {
                width: image.width,
                height: image.height,
                rgb: image.rgb,
                depth: image.depth,
                intrinsics: [lens.focal.x, lens.focal.y, lens.principal.x, lens.principal.y],
                base_from_camera: lens.world_from_camera,
                masks: None,
            };
            Ok((picture, image.ids))
        });
        pictures.collect()
    }

    fn fits(&self, tick: &Tick) -> bool {
        tick.len() == self.robot.arms.len()
            && tick.iter().zip(&self.robot.arms).all(|(target, arm)| {
                target.joints.len() == arm.joints.len()
                    && target.joints.iter().chain([&target.gripper]).all(|value| value.is_finite())
            })
    }
}

impl Robot for Sim {
    fn description(&self) -> &Description {
        &self.robot
    }

    fn state(&self) -> RobotState {
        let arms = self.lab.rigid.arms().zip(&self.robot.arms).enumerate();
        let arms = arms.map(|(index, ((joints, speeds, opening), arm))| {
            let felt = self.lab.rigid.feeling(index);
            ArmState {
                joints: joints.to_vec(),
                joint_speeds: speeds.to_vec(),
                gripper: (opening / arm.gripper.max_opening).min(1.0),
                base_from_grasp: arm.frames(joints).grasp,
                torques: felt.torques,
                grip_force: felt.grip_force,
                contact_force: felt.contact_force,
            }
        });
        RobotState { seconds: self.lab.truth.seconds, arms: arms.collect() }
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        let pictures = self.capture_all(&[View::named(camera, width, height)]);
        Ok(pictures.map_err(|error| Fault::BadRequest(error.to_string()))?.remove(0))
    }

    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        if !ticks.iter().all(|tick| self.fits(tick)) {
            let problem = "each tick needs a finite target for every joint and gripper";
            return Err(Fault::BadRequest(problem.into()));
        }
        if self.broken.is_none() {
            self.broken = ticks.iter().try_for_each(|tick| self.lab.tick(&self.robot, tick)).err();
        }
        match &self.broken {
            Some(cause) => Err(Fault::Broken(format!("the physics failed: {cause}"))),
            None => Ok(()),
        }
    }
}
