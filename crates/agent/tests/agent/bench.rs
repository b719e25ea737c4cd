//! A robot with no physics, which is always where it was last sent.

use std::io;
use std::sync::atomic::AtomicBool;

use glamx::{DPose3, DVec3};
use labwright_agent::{Budget, Interface, Reel, Request, Workspace};
use labwright_robot::{
    ArmState, ArmTarget, Controller, Description, Fault, Mount, Picture, Rig, Robot, RobotState,
    TICK_HZ, Tick,
};
use serde_json::Value;

/// Every pixel is this far from its camera.
pub const DEPTH: f32 = 0.25;

struct Obedient {
    description: Description,
    targets: Tick,
    ticks: usize,
}

impl Robot for Obedient {
    fn description(&self) -> &Description {
        &self.description
    }

    fn state(&self) -> RobotState {
        let arms = self.description.arms.iter().zip(&self.targets);
        let arms = arms.map(|(arm, ArmTarget { joints, gripper })| ArmState {
            joints: joints.clone(),
            joint_speeds: vec![0.0; joints.len()],
            gripper: *gripper,
            base_from_grasp: arm.frames(joints).grasp,
            torques: vec![0.0; joints.len()],
            grip_force: 0.0,
            contact_force: DVec3::ZERO,
        });
        RobotState { seconds: self.ticks as f64 / TICK_HZ, arms: arms.collect() }
    }

    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        let camera = self.description.camera(camera).unwrap();
        let mount = match camera.mount {
            Mount::Base => DPose3::IDENTITY,
            Mount::Hand(arm) => self.description.arms[arm].frames(&self.targets[arm].joints).hand,
        };
        let pixels = (width * height) as usize;
        Ok(Picture {
            width,
            height,
            rgb: vec![0; 3 * pixels],
            depth: vec![DEPTH; pixels],
            intrinsics: [320.0, 320.0, f64::from(width / 2), f64::from(height / 2)],
            base_from_camera: mount * camera.mount_from_camera,
            masks: None,
        })
    }

    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        self.ticks += ticks.len();
        self.targets = ticks[ticks.len() - 1].clone();
        Ok(())
    }
}

/// Its file has a byte for each frame.
struct Tally(Vec<u8>);

impl Reel for Tally {
    fn push(&mut self, _: Picture) -> io::Result<()> {
        self.0.push(0);
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Vec<u8>> {
        Ok(self.0)
    }
}

pub type Ask<'a> = &'a mut dyn FnMut(&str, Value) -> Value;

pub fn drive(rig: Rig, agent: impl FnOnce(Ask, &Workspace)) {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    let description = rig.description();
    let targets = Controller::new(&description).targets().into();
    let mut robot = Obedient { description, targets, ticks: 0 };
    let (budget, calm) = (Budget { max_commands: 500, max_minutes: 90.0 }, AtomicBool::new(false));
    let reels = |_, _| Ok(Box::new(Tally(Vec::new())) as Box<dyn Reel>);
    let mut interface = Interface::new(&mut robot, &workspace, &reels, budget, &calm);
    let mut ask = |command: &str, arguments| {
        interface.answer(&Request { id: 1, arm: 0, command: command.into(), arguments }).0
    };
    agent(&mut ask, &workspace);
}

pub fn point(value: &Value) -> DVec3 {
    ["x", "y", "z"].map(|own| value[own].as_f64().unwrap()).into()
}
