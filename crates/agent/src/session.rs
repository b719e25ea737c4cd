//! Serves one workspace until the agent has finished or must be stopped.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use labwright_robot::Robot;

use crate::account::{Account, Prices, Time, Trace};
use crate::bridge::Bridge;
use crate::interface::Station;
use crate::process::{Running, Secrets};
use crate::reply::Code;
use crate::{Budget, Entry, Interface, Isolation, Launcher, Reels, Workspace};

/// An agent that has asked for more than its commands has this long, and these many more refusals,
/// in which to report.
const LAST_WORDS_S: f64 = 15.0;
const LAST_REFUSALS: usize = 10;
/// Free commands have no budget, so only so many are logged one by one.
const MOST_FREE_ENTRIES: usize = 20_000;
const BEAT: Duration = Duration::from_millis(20);

pub struct Session<'a> {
    /// Furnished.
    pub workspace: &'a Workspace,
    pub budget: Budget,
    /// With none, the agent is someone else's to start and to confine.
    pub launcher: Option<&'a Launcher>,
    pub prices: &'a Prices,
    pub interrupted: &'a AtomicBool,
    /// Hears of each request, with the commands used so far.
    pub observer: &'a dyn Fn(usize),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// It exited with an error and made no claim.
    Crashed(String),
    OutOfCommands,
    OutOfTime,
    Interrupted,
    /// The robot broke down.
    Broken,
}

pub struct Sitting {
    pub ending: Ending,
    pub account: Account,
    pub log: Vec<Entry>,
    pub last_message: Option<String>,
}

#[derive(Default)]
struct Tally {
    log: Vec<Entry>,
    requests: BTreeMap<String, usize>,
    refusals: BTreeMap<String, usize>,
    /// When it first asked for more than its commands.
    overdrawn_s: Option<f64>,
    /// When it made a claim that no counted command has followed.
    reported_s: Option<f64>,
}

impl Session<'_> {
    /// In the workspace, it ends a session that has no agent of its own.
    pub const STOP_FILE: &'static str = "SERVER_STOP";

    /// `ready` is called once requests will be answered, and what it gives is kept until the end.
    pub fn run<T>(
        &self,
        robot: &mut dyn Robot,
        reels: Reels,
        ready: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<Sitting> {
        let (workspace, none) = (self.workspace, Secrets::default());
        let secrets = self.launcher.map_or(&none, |own| &own.secrets);
        let mut bridge = Bridge::open(workspace, &Station::all(robot.description()), secrets)?;
        let kept = ready()?;
        let start_s = chrono::Utc::now().timestamp();
        let mut interface = Interface::new(robot, workspace, reels, self.budget, self.interrupted);
        let mut agent =
            self.launcher.map(|own| own.start(workspace, interface.began())).transpose()?;
        let mut tally = Tally::default();
        let mut ending = loop {
            if let Some(ending) = self.ending(&interface, &tally, agent.as_mut()) {
                break ending;
            }
            match bridge.serve(&mut interface) {
                Some(entry) => {
                    tally.add(entry);
                    (self.observer)(interface.commands_used());
                }
                None => bridge.wait(BEAT),
            }
        };
        let (wall_s, exit_status) =
            (interface.elapsed_s(), agent.as_mut().and_then(Running::status));
        let (mut trace, complaint) = agent.map(Running::finish).unwrap_or_default();
        drop((bridge, kept));

        let crash = exit_status.filter(|own| *own != 0 && interface.claim().is_none());
        if let (Ending::Finished, Some(status)) = (&ending, crash) {
            let said = trace.last_error.clone().unwrap_or(complaint);
            let said = if said.is_empty() { said } else { format!(": {said}") };
            ending = Ending::Crashed(format!("the agent exited with status {status}{said}"));
        }
        self.tidy(&mut trace, start_s, &ending);
        secrets.scrub(workspace);
        interface.save_joint_logs().ok();
        let account = self.account(&interface, &tally, &trace, wall_s, exit_status);
        Ok(Sitting { ending, account, log: tally.log, last_message: trace.last_message })
    }

    fn ending(
        &self,
        interface: &Interface,
        tally: &Tally,
        agent: Option<&mut Running>,
    ) -> Option<Ending> {
        let count = |code: Code| tally.refusals.get(code.name()).copied().unwrap_or(0);
        if count(Code::Fault) > 0 {
            return Some(Ending::Broken);
        }
        // Where a person started the agent, this is also how they say that it has finished.
        let is_interrupted = self.interrupted.load(Ordering::Relaxed);
        if is_interrupted && (agent.is_some() || interface.claim().is_none()) {
            return Some(Ending::Interrupted);
        }
        if interface.seconds_left() == 0.0 {
            return Some(Ending::OutOfTime);
        }
        let has_ended = match agent {
            Some(agent) => {
                agent.status().is_some()
                    || count(Code::Budget) > LAST_REFUSALS
                    || tally
                        .overdrawn_s
                        .is_some_and(|own| interface.elapsed_s() > own + LAST_WORDS_S)
            }
            None => {
                is_interrupted || self.workspace.folder().symlink_metadata(Self::STOP_FILE).is_ok()
            }
        };
        has_ended.then(|| {
            if tally.overdrawn_s.is_some() { Ending::OutOfCommands } else { Ending::Finished }
        })
    }

    /// Keeps Codex's own record, and removes the rest of the agent's home, where keys may be.
    fn tidy(&self, trace: &mut Trace, start_s: i64, ending: &Ending) {
        let workspace = self.workspace;
        let records = workspace.files_under(&format!("{}/.codex/sessions", Workspace::HOME));
        for file in records.iter().filter_map(|own| workspace.open_plain(own).ok()) {
            let lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
            lines.for_each(|line| trace.follow_rollout(&line));
        }
        workspace.remove(Workspace::HOME);
        let facts = format!(
            "AGENT_START_S={start_s}\nAGENT_END_S={}\nAGENT_TIMEOUT={}\n",
            chrono::Utc::now().timestamp(),
            u8::from(*ending == Ending::OutOfTime),
        );
        // These are for the reader. The results do not depend on the workspace.
        workspace.write("session.env", facts.as_bytes()).ok();
        if let Some(message) = &trace.last_message {
            workspace.write("agent_last_message.txt", message.as_bytes()).ok();
        }
    }

    fn account(
        &self,
        interface: &Interface,
        tally: &Tally,
        trace: &Trace,
        wall_s: f64,
        exit_status: Option<i32>,
    ) -> Account {
        let bills = trace.bills(self.launcher.and_then(Launcher::model));
        let models: BTreeSet<_> = bills.iter().filter_map(|own| own.model.clone()).collect();
        let robot: Vec<_> = tally.log.iter().map(|own| own.wall_s).collect();
        Account {
            claimed: interface.claim(),
            commands_used: interface.commands_used(),
            exit_status,
            requests: tally.requests.clone(),
            refusals: tally.refusals.clone(),
            tokens: (!bills.is_empty()).then(|| bills.iter().map(|own| own.tokens).sum()),
            tokens_partial: trace.is_partial(),
            cost_usd: self.prices.cost_usd(&bills),
            models: models.into_iter().collect(),
            time: Time::split(wall_s, tally.reported_s, &robot, trace.tools(wall_s).as_deref()),
            ..self.blank_account()
        }
    }

    /// That of a session in which nothing happened.
    pub fn blank_account(&self) -> Account {
        let unlaunched = || Isolation {
            confined: false,
            detail: "not confined: the host did not start it".into(),
        };
        Account {
            workspace: self.workspace.path().display().to_string(),
            isolation: self.launcher.map_or_else(unlaunched, |own| own.isolation().clone()),
            ..Account::default()
        }
    }
}

impl Tally {
    fn add(&mut self, entry: Entry) {
        *self.requests.entry(entry.command.clone()).or_default() += 1;
        if let Some(code) = &entry.error_code {
            *self.refusals.entry(code.clone()).or_default() += 1;
        }
        if entry.error_code.as_deref() == Some(Code::Budget.name()) {
            self.overdrawn_s.get_or_insert(entry.wall_s[1]);
        } else if entry.is_counted {
            self.reported_s = None;
        } else if entry.command == "report" && entry.error_code.is_none() {
            self.reported_s.get_or_insert(entry.wall_s[1]);
        }
        if (entry.is_counted && self.overdrawn_s.is_none()) || self.log.len() < MOST_FREE_ENTRIES {
            self.log.push(entry);
        }
    }
}
