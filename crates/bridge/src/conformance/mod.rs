//! One test for every back end: whether it does what the protocol says.

mod depth;

use labwright_robot::{Exposure, Fault, Robot, TICK_HZ, Tick, Venue};
use serde::Serialize;
use serde::de::IgnoredAny;

use crate::connection::Side;
use crate::wire::{Layer, Request, Reset};
use crate::{Bridge, Remote};

/// In metres.
const TOLERANCE: f64 = 0.003;
/// In radians: how far each joint is moved, and how near it must come.
const NUDGE: f64 = 0.08;
const ARRIVED: f64 = 0.03;
const SECOND: usize = TICK_HZ as usize;

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: String,
    /// None if it could not be tried.
    pub ok: Option<bool>,
    pub detail: String,
}

impl Check {
    fn new(name: impl Into<String>, ok: bool, detail: impl Into<String>) -> Self {
        Self { name: name.into(), ok: Some(ok), detail: detail.into() }
    }

    fn skipped(name: impl Into<String>, why: &str) -> Self {
        Self { name: name.into(), ok: None, detail: why.into() }
    }
}

/// A fault ends it, as a last check that has failed.
pub fn run(bridge: &mut Bridge, start: &Reset) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Err(fault) = run_all(bridge, start, &mut checks) {
        checks.push(Check::new("protocol", false, fault.to_string()));
    }
    checks
}

fn run_all(bridge: &mut Bridge, start: &Reset, checks: &mut Vec<Check>) -> Result<(), Fault> {
    let is_real = bridge.hello.real;
    bridge.reset(start)?;
    checks.push(channels(bridge, start)?);
    let mut robot = Remote::new(bridge, start.motion)?;
    let mut taken = Vec::new();
    checks.push(clock(&mut robot, &mut taken)?);
    if !is_real {
        let is_idle = !robot.referee().judge()?.success;
        checks.push(Check::new(
            "idle",
            is_idle,
            if is_idle { "has not succeeded" } else { "has succeeded" },
        ));
    }
    for arm in 0..robot.description().arms.len() {
        checks.extend(moves(&mut robot, arm, &mut taken)?);
    }
    checks.push(kinematics(&mut robot)?);
    for camera in robot.description().cameras.clone() {
        let picture = robot.expose(&[Exposure::whole(&camera)])?.remove(0);
        let small = robot.capture(&camera.name, 96, 64)?;
        let is_lit =
            [&picture, &small].iter().all(|own| own.rgb.iter().any(|level| *level != own.rgb[0]));
        let size = format!("{} × {}, and 96 × 64", picture.width, picture.height);
        checks.push(Check::new(
            format!("{} pictures", camera.name),
            is_lit,
            if is_lit { size } else { "are blank".into() },
        ));
        if let Some(masks) = &picture.masks {
            let seen: std::collections::BTreeSet<_> =
                masks.numbers.iter().filter(|own| **own > 0).collect();
            checks.push(Check::new(
                format!("{} masks", camera.name),
                !seen.is_empty(),
                format!("{} in sight", seen.len()),
            ));
        }
        if camera.has_depth {
            checks.push(depth::check(format!("{} depth", camera.name), &picture, robot.referee())?);
        }
    }
    if !is_real {
        follow(&mut robot, &mut taken, |_, _| ())?;
        checks.push(repeatable(bridge, start, &taken)?);
    }
    Ok(())
}

fn channels(bridge: &mut Bridge, start: &Reset) -> Result<Check, Fault> {
    let unknown = Request::Capture {
        camera: "no-such-camera".into(),
        size: [8, 8],
        channels: vec![Layer::Color],
    };
    for (what, request) in [
        ("reset", Request::Reset(start.clone())),
        ("judge", Request::Judge),
        ("an unknown camera", unknown),
    ] {
        match bridge.ask::<IgnoredAny>(Side::Robot, &request) {
            Ok(_) => {
                return Ok(Check::new(
                    "channels",
                    false,
                    format!("the robot's channel answers to {what}"),
                ));
            }
            Err(Fault::BadRequest(_)) => {}
            Err(broken) => return Err(broken),
        }
    }
    Ok(Check::new("channels", true, "the robot's refuses reset, judge and an unknown camera"))
}

fn clock(robot: &mut Remote, taken: &mut Vec<Tick>) -> Result<Check, Fault> {
    let (before, is_real) = (robot.state().seconds, robot.referee().hello.real);
    follow(robot, taken, |_, _| ())?;
    let seconds = robot.state().seconds - before;
    // A real arm is slowed by a busy host, but never hurried.
    let ok = if is_real { seconds > 0.95 } else { (seconds - 1.0).abs() < 1e-3 };
    Ok(Check::new("clock", ok, format!("{SECOND} ticks took {seconds:.3} s")))
}

/// For a second. `change` makes each tick from the present targets, given the share of the time.
fn follow(
    robot: &mut Remote,
    taken: &mut Vec<Tick>,
    change: impl Fn(&mut Tick, f64),
) -> Result<(), Fault> {
    let ticks = (1..=SECOND).map(|count| {
        let mut tick = robot.targets().clone();
        change(&mut tick, count as f64 / TICK_HZ);
        tick
    });
    let ticks: Vec<_> = ticks.collect();
    robot.execute(&ticks).map(|()| taken.extend(ticks))
}

/// Moves each joint a little towards the middle of its range, and works the fingers.
fn moves(robot: &mut Remote, at: usize, taken: &mut Vec<Tick>) -> Result<Vec<Check>, Fault> {
    let arm = robot.description().arms[at].clone();
    let [joints, gripper] = ["joints", "gripper"].map(|own| format!("{} {own}", arm.name));
    if robot.description().venue == (Venue::Real { may_move: false }) {
        return Ok([joints, gripper]
            .map(|own| Check::skipped(own, "it needs --allow-motion"))
            .into());
    }
    let mut worst = 0_f64;
    for (index, joint) in arm.joints.iter().enumerate() {
        let inward = (joint.range[0] + joint.range[1]) / 2.0 - robot.targets()[at].joints[index];
        for turn in [NUDGE, -NUDGE].map(|own| own * inward.signum()) {
            follow(robot, taken, |tick, share| {
                tick[at].joints[index] += turn * (1.25 * share).min(1.0)
            })?;
            let (now, wanted) =
                (robot.state().arms.swap_remove(at).joints, &robot.targets()[at].joints);
            worst = now
                .iter()
                .zip(wanted)
                .map(|(now, wanted)| (now - wanted).abs())
                .fold(worst, f64::max);
        }
    }
    let joints = Check::new(joints, worst <= ARRIVED, format!("end within {worst:.4} rad"));
    if arm.gripper.max_opening == 0.0 {
        return Ok(vec![joints, Check::skipped(gripper, "it has no fingers")]);
    }
    let mut ends = [0.0, 1.0];
    for end in &mut ends {
        for _ in 0..2 {
            follow(robot, taken, |tick, share| {
                tick[at].gripper += (*end - tick[at].gripper) * share
            })?;
        }
        *end = robot.state().arms[at].gripper;
    }
    let [shut, open] = ends;
    Ok(vec![
        joints,
        Check::new(
            gripper,
            shut < 0.1 && open > 0.9,
            format!("shuts to {shut:.2}, and opens to {open:.2}"),
        ),
    ])
}

fn kinematics(robot: &mut Remote) -> Result<Check, Fault> {
    let truth = match robot.referee().trace(&[]) {
        Err(Fault::BadRequest(_)) => Vec::new(),
        other => other?.grasp_points,
    };
    let arms = robot.state().arms;
    let misses = arms
        .iter()
        .zip(truth)
        .map(|(own, truth)| own.base_from_grasp.translation.distance(truth.into()));
    Ok(match misses.reduce(f64::max) {
        Some(miss) => Check::new(
            "kinematics",
            miss <= TOLERANCE,
            format!("the grasp point is {:.2} mm off", 1e3 * miss),
        ),
        None => Check::skipped("kinematics", "it gives no grasp points"),
    })
}

/// The second time, nothing is drawn or judged on the way.
fn repeatable(bridge: &mut Bridge, start: &Reset, taken: &[Tick]) -> Result<Check, Fault> {
    let Some(first) = bridge.judge()?.state_hash else {
        return Ok(Check::skipped("repeatable", "it gives no state hash"));
    };
    bridge.reset(&Reset { index: start.index + 1, seed: !start.seed, ..start.clone() })?;
    bridge.reset(start)?;
    Remote::new(bridge, start.motion)?.execute(taken)?;
    let is_same = bridge.judge()?.state_hash == Some(first);
    let ends = if is_same { "the same state" } else { "another state" };
    Ok(Check::new(
        "repeatable",
        is_same,
        format!("{} ticks, taken again, end in {ends}", taken.len()),
    ))
}
