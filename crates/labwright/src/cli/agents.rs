//! The parts of the command line that only agents' commands need.

use std::io::{self, Write};
use std::path::Path;

use labwright_agent::account::Effort;
use labwright_harness::score::Results;
use serde_json::Value;

use super::Answer;
use super::page::{Cell, FAINT, PLAIN, Page, STRONG, WARY, cell, counted, harmless, mark};
use crate::{ClientError, Frozen};

pub(super) fn announce(workspace: &Path, on_stderr: bool) {
    let line = format!("READY {}\n", harmless(&workspace.display().to_string()));
    let mut stream: Box<dyn Write> =
        if on_stderr { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
    stream.write_all(line.as_bytes()).and_then(|()| stream.flush()).ok();
}

pub(super) fn relayed(reply: Result<Value, ClientError>) -> Answer {
    let (status, reply) = match reply {
        Ok(own) => (u8::from(own["ok"] != true), own),
        Err(own @ ClientError::Misaddressed(_)) => (2, own.reply()),
        Err(own @ ClientError::Unanswered(_)) => (3, own.reply()),
    };
    Answer { status, json: format!("{reply}\n").into(), text: String::new() }
}

pub(super) fn frozen(own: &Frozen) -> String {
    let mut page = Page::default();
    let size =
        format!("{} after {}", counted(own.files.len(), "file"), counted(own.commits, "commit"));
    page.line([mark(true), cell(STRONG, format!("Frozen at {}", own.hash)), cell(FAINT, size)]);
    page.finish()
}

/// What trials add to the page of their scores.
pub(super) fn spending(page: &mut Page, results: &Results) {
    let Some(agent) = &results.summary.agent else { return };
    let overall = [("all trials", Some(&agent.all)), ("successes", agent.successful.as_ref())];
    page.table(
        "Means",
        overall.into_iter().filter_map(|(name, own)| Some(effort(name.into(), own?))),
    );
    let cycles = results.by_cycle.iter().filter_map(|own| {
        Some(effort(
            format!("{}: {} passed", own.name, own.summary.successes),
            &own.summary.agent.as_ref()?.all,
        ))
    });
    page.table("By cycle", cycles);

    let accounts = || results.episodes.iter().flat_map(|own| &own.account);
    let false_claims =
        format!("It claimed success falsely in {}.", counted(agent.false_claims, "trial"));
    let unconfined = accounts().find(|own| !own.isolation.confined);
    let unpriced = accounts().find(|own| own.tokens.is_some() && own.cost_usd.is_none());
    let uncommitted = accounts().find_map(|own| own.experience.as_ref()?.not_committed.as_ref());
    let warnings = [
        (agent.false_claims > 0).then_some(false_claims),
        unconfined.map(|own| format!("The agent was {}.", own.isolation.detail)),
        unpriced
            .map(|own| format!("There is no price for [{}]; see --prices.", own.models.join(", "))),
        uncommitted.map(|why| format!("Experience was left in a workspace: {why}.")),
    ];
    page.table("", warnings.into_iter().flatten().map(|own| [cell(WARY, "!"), cell(PLAIN, own)]));
}

pub(super) fn effort(name: String, own: &Effort) -> [Cell; 6] {
    let time = own.time;
    let split = format!(
        "model {:.1}, tools {:.1}, robot {:.1}, report {:.1}",
        time.model_s, time.tools_s, time.robot_s, time.report_s
    );
    [
        cell(PLAIN, name),
        cell(STRONG, format!("{:.1} commands", own.commands)),
        cell(STRONG, own.tokens.map(|own| format!("{own:.0} tokens")).unwrap_or_default()),
        cell(STRONG, own.cost_usd.map(|own| format!("${own:.3}")).unwrap_or_default()),
        cell(STRONG, format!("{:.1} s", time.wall_s)),
        cell(FAINT, split),
    ]
}
