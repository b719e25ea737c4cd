//! Answers requests with a robot, and keeps the count and the log.

mod gripping;
mod motion;
mod moving;
mod pictures;
mod programs;
mod recording;
mod seeing;
mod station;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use labwright_robot::{ArmTarget, Controller, Robot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Workspace;
use crate::commands::{COMMANDS, Command, Order};
use crate::reply::{Answer, Code, joined, reply, rounded};
pub use recording::{Reel, Reels};
pub(crate) use station::Station;

/// What an agent is told, and what is enforced.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// For all arms together.
    pub max_commands: usize,
    /// Of wall time.
    pub max_minutes: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    Success,
    Failure,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub id: u64,
    pub arm: usize,
    pub command: String,
    pub arguments: Value,
}

/// One request, as the host saw it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: u64,
    pub arm: String,
    /// `unknown` if it is none of the commands.
    pub command: String,
    /// The beginning of them, as JSON.
    pub arguments: String,
    pub is_counted: bool,
    pub error_code: Option<String>,
    pub error: Option<String>,
    /// When it began and ended, in wall time since the start.
    pub wall_s: [f64; 2],
    /// The same in the robot's time.
    pub robot_s: [f64; 2],
    pub pictures: Vec<Seen>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// How many pictures the robot had given before it.
    pub number: usize,
    /// Within the workspace.
    pub file: String,
}

pub struct Interface<'a> {
    robot: &'a mut dyn Robot,
    workspace: &'a Workspace,
    reels: Reels<'a>,
    stations: Vec<Station>,
    /// For each arm, its joints at every tick of every motion, as CSV.
    joint_logs: Vec<String>,
    targets: Vec<ArmTarget>,
    /// For each arm.
    captures: Vec<Vec<seeing::Capture>>,
    seen: Vec<Seen>,
    programs_run: u64,
    budget: Budget,
    began: Instant,
    interrupted: &'a AtomicBool,
    used: usize,
    claim: Option<Claim>,
}

impl<'a> Interface<'a> {
    /// The robot has not moved, and the clock starts now. `interrupted` cuts a motion short.
    pub fn new(
        robot: &'a mut dyn Robot,
        workspace: &'a Workspace,
        reels: Reels<'a>,
        budget: Budget,
        interrupted: &'a AtomicBool,
    ) -> Self {
        let description = robot.description();
        let stations = Station::all(description);
        Self {
            joint_logs: stations.iter().map(recording::joints_heading).collect(),
            stations,
            reels,
            targets: Controller::new(description).targets().into(),
            captures: vec![Vec::new(); description.arms.len()],
            robot,
            workspace,
            seen: Vec::new(),
            programs_run: 0,
            budget,
            began: Instant::now(),
            interrupted,
            used: 0,
            claim: None,
        }
    }

    /// The reply, and what to log.
    pub fn answer(&mut self, request: &Request) -> (Value, Entry) {
        const LOGGED_CHARACTERS: usize = 240;
        let name = request.command.as_str();
        let known = Command::named(name).map(|own| (own.name, own.is_counted));
        // The published interface answers `reset`, and charges for it, but does not list it.
        let (command, is_counted) =
            known.unwrap_or(if name == "reset" { ("reset", true) } else { ("unknown", false) });
        let (began, robot_began, seen) = (self.elapsed_s(), self.seconds(), self.seen.len());
        let answer = self.charge(is_counted).and_then(|()| self.obey(request));
        let reply = joined(reply(answer), json!({ "id": request.id }));
        let text = |field: &str| reply[field].as_str().map(String::from);
        let entry = Entry {
            id: request.id,
            arm: self.stations[request.arm].arm.name.clone(),
            command: command.into(),
            arguments: request.arguments.to_string().chars().take(LOGGED_CHARACTERS).collect(),
            is_counted,
            error_code: text("error_code"),
            error: text("error"),
            wall_s: [began, self.elapsed_s()],
            robot_s: [robot_began, self.seconds()],
            pictures: self.seen[seen..].into(),
        };
        (reply, entry)
    }

    pub(crate) fn commands_used(&self) -> usize {
        self.used
    }

    /// The latest.
    pub fn claim(&self) -> Option<Claim> {
        self.claim
    }

    pub(crate) fn save_joint_logs(&self) -> std::io::Result<()> {
        self.stations.iter().zip(&self.joint_logs).try_for_each(|(station, log)| {
            self.workspace.write(&format!("run_joints{}.csv", station.suffix()), log.as_bytes())
        })
    }

    pub(crate) fn began(&self) -> Instant {
        self.began
    }

    pub(crate) fn elapsed_s(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    pub(crate) fn seconds_left(&self) -> f64 {
        (60.0 * self.budget.max_minutes - self.elapsed_s()).max(0.0)
    }

    fn seconds(&self) -> f64 {
        self.robot.state().seconds
    }

    fn charge(&mut self, is_counted: bool) -> Result<(), crate::reply::Refusal> {
        if !is_counted {
            return Ok(());
        }
        self.may_go_on()?;
        if self.used == self.budget.max_commands {
            return Err(Code::Budget.because(format!("all {} commands are used", self.used)));
        }
        self.used += 1;
        Ok(())
    }

    fn may_go_on(&self) -> Result<(), crate::reply::Refusal> {
        if self.interrupted.load(Ordering::Relaxed) {
            return Err(Code::Cancelled.because("the operator stopped the trial"));
        }
        if self.seconds_left() == 0.0 {
            return Err(Code::Budget.because("the time is up"));
        }
        Ok(())
    }

    fn obey(&mut self, request: &Request) -> Answer {
        if request.command == "reset" {
            return Err(Code::NoReset.because("the bench cannot be reset"));
        }
        let arm = request.arm;
        match Command::order(&request.command, &request.arguments)? {
            Order::Status(_) => Ok(self.status(arm)),
            Order::Help(_) => {
                let lines = COMMANDS.iter().map(|own| (own.name.into(), own.help().into()));
                Ok(json!({ "commands": lines.collect::<Map<_, _>>() }))
            }
            Order::State(_) => Ok(self.stations[arm].state(&self.robot.state())),
            Order::Frames(own) => self.frames(arm, &own),
            Order::Deproject(own) => self.deproject(arm, &own),
            Order::Reachable(own) => self.stations[arm].reachable(&own, &self.targets[arm].joints),
            Order::Wait(own) => self.wait(own.seconds),
            Order::Together(own) => self.together(&own, request.id),
            Order::PreviewProgram(own) => {
                programs::preview(&own.program, &self.stations[arm], &self.targets[arm])
            }
            Order::ProgramReport(own) => programs::report(&own.program_id, self.workspace),
            Order::Report(own) => {
                self.claim = Some(own.outcome);
                Ok(
                    json!({ "outcome": own.outcome, "note": "Recorded. It is judged when you exit." }),
                )
            }
            motion => self.move_one(arm, motion, request.id),
        }
    }

    fn status(&self, arm: usize) -> Value {
        let Budget { max_commands, max_minutes } = self.budget;
        let progress = json!({
            "commands_used": self.used,
            "commands_left": max_commands - self.used,
            "budget_hard": max_commands,
            "time_limit_s": 60.0 * max_minutes,
            "time_left_s": rounded(self.seconds_left(), 1),
            "robot_time_s": rounded(self.seconds(), 2),
            "time": chrono::Local::now().format("%H:%M:%S").to_string(),
        });
        joined(self.stations[arm].status(), progress)
    }
}

fn wall_time_ns() -> i64 {
    chrono::Utc::now().timestamp_nanos_opt().unwrap_or_default()
}
