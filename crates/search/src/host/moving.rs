//! Plans and makes a program's moves.

use glamx::{DPose3, DVec3};
use labwright_robot::{Arm, ArmState, TICK_HZ};
use serde_json::{Value, json};

use super::calls::{Act, Plan, numbers};
use super::{Answer, Host, MOST_ROBOT_SECONDS, Refusal};
use crate::motion::{Path, Surroundings};
use crate::recording::{Ending, Event};

/// Between looks at the force in a free move, and after it for the servos to catch up.
const WATCHED_TICKS: usize = 5;
const SETTLING_TICKS: usize = 10;
/// A free move is given up at this force, in newtons, or if it ends this far off, in metres.
const CRASH_N: f64 = 60.0;
const MISSED_M: f64 = 0.012;

impl Host<'_> {
    pub(super) fn act(&mut self, act: Act) -> Answer {
        match act {
            Act::State { arm } => self.arm(arm).map(|_| self.state(arm)),
            Act::Plan(plan) => self.plan(&plan),
            Act::Run { paths, seconds, settle } => self.run(&paths, seconds, settle),
            Act::Feel { path, speed, force } => self.feel(path, speed, force),
            Act::Trace { arm: at, poses, seconds } => {
                let arm = self.arm(at)?;
                let path = Path::through(
                    &arm,
                    &self.targets[at].joints,
                    poses.into_iter().map(DPose3::from),
                );
                let path = path.map_err(|why| Refusal::new("no-route", why))?;
                self.follow(&[(
                    at,
                    path.ticks(bounded(seconds)?.max(path.even_seconds(&arm)), true),
                )])
                .map(|()| self.state(at))
            }
            Act::Joints { arm: at, joints } => {
                let arm = self.arm(at)?;
                if joints.len() != arm.joints.len() {
                    return Err(Refusal::misuse(format!(
                        "the arm has {} joints",
                        arm.joints.len()
                    )));
                }
                let path = arm
                    .sweep(&self.targets[at].joints, &joints, 0.0)
                    .map_err(|why| Refusal::new("no-route", why.to_string()))?;
                self.follow(&[(at, path)])?;
                self.hold(SETTLING_TICKS / 2).map(|()| self.state(at))
            }
            Act::Grip { arm, opening, force } => self.grip(arm, opening, force),
            Act::Wait { arm, seconds } => {
                let ticks = self
                    .arm(arm)
                    .and(bounded(seconds))
                    .map(|own| (own * TICK_HZ).ceil().max(1.0) as usize)?;
                let felt = ticks.min(WATCHED_TICKS);
                self.hold(ticks - felt)?;
                let forces = (0..felt).map(|_| self.hold(1).map(|()| self.now(arm).contact_force));
                Ok(json!(forces.sum::<Result<DVec3, _>>()? / felt as f64))
            }
        }
    }

    fn arm(&self, at: usize) -> Result<Arm, Refusal> {
        self.robot
            .description()
            .arms
            .get(at)
            .cloned()
            .ok_or_else(|| Refusal::misuse(format!("there is no arm {at}")))
    }

    fn now(&self, arm: usize) -> ArmState {
        self.robot.state().arms.swap_remove(arm)
    }

    fn state(&self, at: usize) -> Value {
        let (now, arm) = (self.now(at), &self.robot.description().arms[at]);
        json!({
            "seconds": self.robot.state().seconds,
            "pose": numbers(&now.base_from_grasp),
            "target": numbers(&arm.frames(&self.targets[at].joints).grasp),
            "joints": self.targets[at].joints,
            "opening": now.gripper * arm.gripper.max_opening,
            "grip_force": now.grip_force,
            "force": now.contact_force,
        })
    }

    fn path(&self, number: usize) -> Result<&(usize, Path), Refusal> {
        self.paths.get(number).ok_or_else(|| Refusal::misuse(format!("there is no path {number}")))
    }

    /// Rehearses a move, and gives its number.
    fn plan(&mut self, plan: &Plan) -> Answer {
        let arm = self.arm(plan.arm)?;
        let earlier =
            plan.after.map(|own| self.path(own)).transpose()?.filter(|own| own.0 == plan.arm);
        let start =
            earlier.and_then(|own| own.1.joints.last()).unwrap_or(&self.targets[plan.arm].joints);
        let path = match &plan.joints {
            Some(joints) => Path::between(&arm, start, joints),
            None => Path::to(&arm, start, &plan.goal.into(), plan.curved),
        };
        let path = path.map_err(|why| Refusal::new("no-route", why))?;
        if let Some(numbers) = &plan.obstacles {
            let obstacles = numbers
                .iter()
                .map(|own| Ok((*own, self.thing(*own)?.obstacle(), plan.touched.contains(own))));
            let load = plan.load.map(|(thing, grasp)| {
                self.thing(thing).map(|own| own.obstacle().held_by(&grasp.into()))
            });
            let around = Surroundings {
                obstacles: obstacles.collect::<Result<_, Refusal>>()?,
                load: load.transpose()?.unwrap_or_default(),
                opening: plan.opening,
            };
            // Its end is the likeliest to be in the way of something.
            let hit = path.joints[1..].iter().rev().find_map(|own| around.admit(&arm, own).err());
            if let Some((message, thing)) = hit {
                return Err(Refusal::Told { kind: "no-route", message, thing });
            }
        }
        self.paths.push((plan.arm, path));
        Ok(json!(self.paths.len() - 1))
    }

    /// With its arm's number. It must start from where the arm is.
    fn due(&self, number: usize) -> Result<(usize, Arm, Path), Refusal> {
        let (at, path) = self.path(number)?.clone();
        if path.joints[0]
            .iter()
            .zip(&self.targets[at].joints)
            .any(|(start, now)| (start - now).abs() > 1e-3)
        {
            return Err(Refusal::misuse("the arm has moved since this path was planned"));
        }
        Ok((at, self.arm(at)?, path))
    }

    fn run(&mut self, numbers: &[usize], least_s: f64, settle: bool) -> Answer {
        let paths = numbers.iter().map(|own| self.due(*own)).collect::<Result<Vec<_>, _>>()?;
        let seconds =
            paths.iter().map(|(_, arm, path)| path.seconds(arm)).fold(bounded(least_s)?, f64::max);
        self.follow(
            &paths
                .iter()
                .map(|(at, _, path)| (*at, path.ticks(seconds, false)))
                .collect::<Vec<_>>(),
        )?;
        if settle {
            self.hold(SETTLING_TICKS)?;
            for (at, arm, _) in &paths {
                let miss = arm
                    .frames(&self.targets[*at].joints)
                    .grasp
                    .translation
                    .distance(self.now(*at).base_from_grasp.translation);
                if miss > MISSED_M {
                    return self.give_way(*at).and(Err(Refusal::new(
                        "blocked",
                        format!("the hand stopped {:.0} mm short", 1e3 * miss),
                    )));
                }
            }
        }
        Ok(Value::Null)
    }

    /// Whether it met something.
    fn feel(&mut self, number: usize, speed: f64, force: f64) -> Answer {
        let (at, arm, path) = self.due(number)?;
        let [from, to] =
            [0, path.joints.len() - 1].map(|own| arm.frames(&path.joints[own]).grasp.translation);
        let (along, before) = ((to - from).normalize_or_zero(), self.now(at).contact_force);
        let seconds =
            bounded(path.metres / speed.clamp(1e-3, arm.pace.speed))?.max(path.even_seconds(&arm));
        let resting = vec![path.joints[path.joints.len() - 1].clone(); WATCHED_TICKS];
        for joints in path.ticks(seconds, true).into_iter().chain(resting) {
            self.advance(&[(at, &[joints])])?;
            if (before - self.now(at).contact_force).dot(along) > force {
                return self.give_way(at).map(|()| json!(true));
            }
        }
        Ok(json!(false))
    }

    /// Takes the target back to where the arm is, so that it no longer pushes.
    fn give_way(&mut self, at: usize) -> Result<(), Refusal> {
        let (arm, now) = (self.arm(at)?, self.now(at).joints);
        let within =
            now.iter().zip(&arm.joints).map(|(angle, own)| angle.clamp(own.range[0], own.range[1]));
        let path = arm
            .sweep(&self.targets[at].joints, &within.collect::<Vec<_>>(), 0.0)
            .unwrap_or_default();
        self.advance(&[(at, &path)])
    }

    fn grip(&mut self, at: usize, opening: f64, force: f64) -> Answer {
        const STILL: f64 = 1e-5;
        const MOST_TICKS: usize = 250;
        let arm = self.arm(at)?;
        let (widest, before) = (arm.gripper.max_opening, self.now(at));
        if widest == 0.0 {
            return Err(Refusal::misuse("this arm's tool has no fingers"));
        }
        let (goal, stride) = (opening.clamp(0.0, widest), arm.pace.jaw_speed * widest / TICK_HZ);
        let lead = 2.0 * force.max(0.1).min(arm.gripper.max_force) / arm.gripper.stiffness;
        let (mut last, mut quiet) = (f64::INFINITY, 0);
        for _ in 0..MOST_TICKS {
            let (now, target) = (self.now(at).gripper * widest, self.targets[at].gripper * widest);
            let change = (goal.clamp(now - lead, now + lead) - target).clamp(-stride, stride);
            quiet = if change.abs().max((now - last).abs()) < 10.0 * STILL { quiet + 1 } else { 0 };
            if quiet > 2 {
                break;
            }
            let held = self.targets.clone();
            (last, self.targets[at].gripper) = (now, (target + change) / widest);
            self.hold(1).inspect_err(|_| self.targets = held)?;
        }
        let after = self.now(at);
        let (width_m, was_holding) =
            (after.gripper * widest, before.grip_force > 0.5 && before.gripper * widest > 0.001);
        if goal < before.gripper * widest {
            self.note(Event::Closed { asked_m: goal, width_m });
        } else if was_holding {
            self.note(Event::Released { arm: at, at: after.base_from_grasp.translation.into() });
        }
        Ok(json!(width_m))
    }

    /// Free moves of some arms, which stop at a crash.
    fn follow(&mut self, moves: &[(usize, Vec<Vec<f64>>)]) -> Result<(), Refusal> {
        let (before, mut worst) = (self.robot.state().arms, 0_f64);
        for first in (0..moves.first().map_or(0, |own| own.1.len())).step_by(WATCHED_TICKS) {
            let pieces: Vec<_> = moves
                .iter()
                .map(|(at, own)| (*at, &own[first..own.len().min(first + WATCHED_TICKS)]))
                .collect();
            self.advance(&pieces)?;
            for &(at, _) in moves {
                // What was pushing at the start may let go.
                let force = self.now(at).contact_force.length() - before[at].contact_force.length();
                worst = worst.max(force);
                if force > CRASH_N {
                    self.note(Event::Bumped { newtons: force });
                    return self.give_way(at).and(Err(Refusal::new(
                        "blocked",
                        format!("the arm ran into something, with {force:.0} N"),
                    )));
                }
            }
        }
        if worst > Event::BUMP_N {
            self.note(Event::Bumped { newtons: worst });
        }
        for &(at, _) in moves {
            let widths = [&before[at], &self.now(at)]
                .map(|own| own.gripper * self.robot.description().arms[at].gripper.max_opening);
            if widths[0] > 0.002 && widths[1] < 0.6 * widths[0] {
                self.note(Event::Slipped { from_m: widths[0], to_m: widths[1] });
            }
        }
        Ok(())
    }

    fn hold(&mut self, ticks: usize) -> Result<(), Refusal> {
        self.advance(&[(0, &vec![self.targets[0].joints.clone(); ticks])])
    }

    /// Each of these arms has as many ticks, and any other holds still.
    fn advance(&mut self, moves: &[(usize, &[Vec<f64>])]) -> Result<(), Refusal> {
        let mut ticks = vec![self.targets.clone(); moves[0].1.len()];
        for (at, joints) in moves {
            ticks.iter_mut().zip(*joints).for_each(|(tick, own)| tick[*at].joints.clone_from(own));
        }
        if self.robot.state().seconds + ticks.len() as f64 / TICK_HZ > MOST_ROBOT_SECONDS {
            return Err(Refusal::Ended(Ending::OutOfTime));
        }
        self.robot.execute(&ticks)?;
        ticks.pop().into_iter().for_each(|own| self.targets = own);
        Ok(())
    }
}

fn bounded(seconds: f64) -> Result<f64, Refusal> {
    let wild = || Refusal::misuse(format!("a time is 0 to {MOST_ROBOT_SECONDS} s, not {seconds}"));
    Some(seconds).filter(|own| (0.0..=MOST_ROBOT_SECONDS).contains(own)).ok_or_else(wild)
}
