//! What an agent cannot see between commands: the joints on the way, and a film of a release.

use std::fmt::Write;
use std::io;
use std::ops::Range;

use labwright_robot::{CameraMount, Picture, Robot, RobotState, TICK_HZ};

use super::Station;
use crate::Workspace;
use crate::reply::Refusal;

const TICKS_PER_FRAME: usize = 2;
/// A film starts this many ticks before a program's first event, and lasts this many at most.
const LEAD: usize = 50;
const LONGEST: usize = 300;

/// A video that is being written.
pub trait Reel {
    fn push(&mut self, frame: Picture) -> io::Result<()>;
    /// The whole MP4 file.
    fn finish(self: Box<Self>) -> io::Result<Vec<u8>>;
}

/// Starts a reel with this width and height, and so many frames a second.
pub type Reels<'a> = &'a dyn Fn([u32; 2], u32) -> io::Result<Box<dyn Reel>>;

pub(super) struct Film {
    /// Of the motion.
    ticks: Range<usize>,
    /// The wall time of the motion's start. The film's clock runs from there at the robot's rate.
    began_ns: i64,
    cameras: Vec<(String, CameraMount, Box<dyn Reel>)>,
    frames: String,
    joints: String,
    count: usize,
}

impl Film {
    pub fn new(
        station: &Station,
        first_event: usize,
        began_ns: i64,
        reels: Reels,
    ) -> Result<Self, Refusal> {
        let rate = TICK_HZ as u32 / TICKS_PER_FRAME as u32;
        let mut cameras = Vec::new();
        for (name, camera) in station.chosen_cameras(None)? {
            let reel = reels(camera.size, rate)?;
            cameras.push((name, camera, reel));
        }
        let first = first_event.saturating_sub(LEAD);
        Ok(Self {
            ticks: first..first + LONGEST,
            began_ns,
            cameras,
            frames: "frame_index,wall_time_ns,monotonic_ns\n".into(),
            joints: joints_heading(station),
            count: 0,
        })
    }

    /// So many ticks of the motion have passed.
    pub fn shoot(
        &mut self,
        ticks: usize,
        station: &Station,
        robot: &mut dyn Robot,
    ) -> Result<(), Refusal> {
        if !self.ticks.contains(&ticks) {
            return Ok(());
        }
        let now = robot.state();
        self.joints += &joints_row(station, &now);
        if (ticks - self.ticks.start).is_multiple_of(TICKS_PER_FRAME) {
            for (_, camera, reel) in &mut self.cameras {
                reel.push(robot.capture(&camera.name, camera.size[0], camera.size[1])?)?;
            }
            let wall_ns = self.began_ns + nanoseconds(ticks as f64 / TICK_HZ);
            writeln!(self.frames, "{},{wall_ns},{}", self.count, nanoseconds(now.seconds)).ok();
            self.count += 1;
        }
        Ok(())
    }

    /// It replaces the last film of this arm.
    pub fn save(self, station: &Station, workspace: &Workspace) -> io::Result<()> {
        let folder = format!("bridge_rec{}", station.suffix());
        for (name, _, reel) in self.cameras {
            workspace.write(&format!("{folder}/{name}.mp4"), &reel.finish()?)?;
            workspace.write(&format!("{folder}/{name}_frames.csv"), self.frames.as_bytes())?;
        }
        workspace.write(&format!("{folder}/joints.csv"), self.joints.as_bytes())
    }
}

pub(super) fn nanoseconds(seconds: f64) -> i64 {
    (1e9 * seconds).round() as i64
}

pub(super) fn joints_heading(station: &Station) -> String {
    let joints: String = (1..=station.arm.joints.len()).map(|own| format!("j{own},")).collect();
    format!("monotonic_ns,{joints}gripper_fraction\n")
}

pub(super) fn joints_row(station: &Station, now: &RobotState) -> String {
    let arm = &now.arms[station.index];
    let joints: String = arm.joints.iter().map(|own| format!("{own:.5},")).collect();
    format!("{},{joints}{:.4}\n", nanoseconds(now.seconds), arm.gripper)
}
