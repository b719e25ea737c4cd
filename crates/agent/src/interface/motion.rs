//! Lets time pass: one motion, one on each arm, or none.

use labwright_robot::{ArmState, ArmTarget, TICK_HZ, Venue};
use serde_json::json;

use super::recording::{Film, joints_row};
use super::{Interface, Station, gripping, programs};
use crate::Workspace;
use crate::commands::arguments::Together;
use crate::commands::{Command, Order};
use crate::reply::{Answer, Code, Refusal, reply, rounded};

const LONGEST_WAIT_S: f64 = 3600.0;
/// Where nothing depends on the state, as each exchange with a bridge costs a fifth of a tick.
const TICKS_AT_ONCE: usize = 10;

/// Something that has been checked, and may now move one arm.
pub(super) trait Motion {
    /// Sets the target of the next tick. False once it has ended.
    fn advance(&mut self, now: &ArmState, target: &mut ArmTarget) -> bool;

    /// The same for a tick that needs no look at the arm. False, and nothing is set, if it does.
    fn advance_blindly(&mut self, _: &mut ArmTarget) -> bool {
        false
    }

    fn finish(&self, station: &Station, now: &ArmState, workspace: &Workspace) -> Answer;

    /// If it is to be filmed: the tick of what there is to see, and the wall time of its start.
    fn cue(&self) -> Option<(usize, i64)> {
        None
    }
}

pub(super) fn seconds(ticks: usize) -> f64 {
    ticks as f64 / TICK_HZ
}

impl Interface<'_> {
    pub(super) fn move_one(&mut self, arm: usize, order: Order, request: u64) -> Answer {
        let motion = self.plan(arm, order, request)?;
        self.run(vec![(arm, motion)])?.remove(0)
    }

    pub(super) fn together(&mut self, both: &Together, request: u64) -> Answer {
        if self.stations.len() != 2 {
            return Err(Code::InvalidArgument.because("this rig has one arm"));
        }
        let mut motions = Vec::new();
        for (arm, (side, part)) in [("left", &both.left), ("right", &both.right)].iter().enumerate()
        {
            let order = Command::order(&part.cmd, &part.args.clone().into());
            let planned = order.and_then(|order| self.plan(arm, order, request));
            motions.push((arm, planned.map_err(|own| own.concerning(side))?));
        }
        let answers = self.run(motions)?;
        let [left, right] = [0, 1].map(|arm| reply(answers[arm].clone()));
        let fields = json!({ "left": left, "right": right });
        match answers.iter().zip(["left", "right"]).find_map(|(own, side)| {
            own.as_ref().err().map(|own| own.code.because(&own.message).concerning(side))
        }) {
            Some(refusal) => Err(refusal.with(fields)),
            None => Ok(fields),
        }
    }

    pub(super) fn wait(&mut self, duration_s: f64) -> Answer {
        if !(0.0..=LONGEST_WAIT_S).contains(&duration_s) {
            let message = format!("seconds: must be from 0 to {LONGEST_WAIT_S}");
            return Err(Code::InvalidArgument.because(message));
        }
        let ticks = (duration_s * TICK_HZ - 1e-9).ceil() as usize;
        for still in vec![self.targets.clone(); ticks].chunks(TICKS_AT_ONCE) {
            self.may_go_on()?;
            self.robot.execute(still)?;
        }
        Ok(json!({ "duration_s": seconds(ticks), "robot_time_s": rounded(self.seconds(), 2) }))
    }

    fn plan(&mut self, arm: usize, order: Order, request: u64) -> Result<Box<dyn Motion>, Refusal> {
        let (station, target) = (&self.stations[arm], &self.targets[arm]);
        let now = self.robot.state().arms.swap_remove(arm);
        let travel = match order {
            Order::Gripper(own) => return Ok(Box::new(gripping::Grip::new(&own, &station.arm)?)),
            Order::RunProgram(own) => {
                self.programs_run += 1;
                let id = programs::id(self.programs_run);
                return Ok(Box::new(programs::Run::new(
                    own.program,
                    id,
                    (request, self.seconds()),
                    station,
                    target,
                )?));
            }
            Order::MoveEe(own) => station.move_ee(&own, &now, &target.joints),
            Order::MoveDelta(own) => station.move_delta(&own, &now, &target.joints),
            Order::MoveJoints(own) => station.move_joints(&own, &target.joints),
            Order::Home(_) => station.home(&target.joints),
            _ => return Err(Code::InvalidArgument.because("cmd: it must be a motion")),
        };
        let unmoved =
            |own: Refusal| own.with(json!({ "ee_pose": station.shown(&now.base_from_grasp) }));
        Ok(Box::new(travel.map_err(unmoved)?))
    }

    /// An arm that has finished holds still for the other.
    fn run(&mut self, mut motions: Vec<(usize, Box<dyn Motion>)>) -> Result<Vec<Answer>, Refusal> {
        let mut films = Vec::new();
        for (arm, (tick, began_ns)) in motions.iter().filter_map(|own| Some((own.0, own.1.cue()?)))
        {
            films.push((arm, Film::new(&self.stations[arm], tick, began_ns, self.reels)?));
        }
        let (mut moving, mut ticks) = (vec![true; motions.len()], 0);
        let now = loop {
            let (now, held) = (self.robot.state(), self.targets.clone());
            for ((arm, motion), moving) in motions.iter_mut().zip(&mut moving) {
                *moving = *moving && motion.advance(&now.arms[*arm], &mut self.targets[*arm]);
            }
            for (arm, film) in &mut films {
                film.shoot(ticks, &self.stations[*arm], self.robot)?;
            }
            if !moving.contains(&true) {
                break now.arms;
            }
            for (log, station) in self.joint_logs.iter_mut().zip(&self.stations) {
                *log += &joints_row(station, &now);
            }
            let mut batch = vec![self.targets.clone()];
            if let ([(arm, motion)], Venue::OutsideSimulator) =
                (&mut motions[..], self.stations[0].venue)
            {
                while batch.len() < TICKS_AT_ONCE && motion.advance_blindly(&mut self.targets[*arm])
                {
                    batch.push(self.targets.clone());
                }
            }
            // A robot that refuses ticks still holds the one before them.
            self.robot.execute(&batch).inspect_err(|_| self.targets = held)?;
            self.may_go_on()?;
            ticks += batch.len();
        };
        for (arm, film) in films {
            film.save(&self.stations[arm], self.workspace)?;
        }
        let finish = |(arm, motion): &(usize, Box<dyn Motion>)| {
            motion.finish(&self.stations[*arm], &now[*arm], self.workspace)
        };
        Ok(motions.iter().map(finish).collect())
    }
}
