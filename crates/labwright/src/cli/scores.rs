//! The answers about demonstrations and scores, for people.

use std::path::Path;

use labwright_harness::score::{Comparison, FailurePoint, Group, Results};
use labwright_harness::{Perception, Summary};

use super::agents;
use super::page::{BAD, Cell, FAINT, GOOD, PLAIN, Page, STRONG, WARY, cell, counted, mark};
use crate::policy::TRAINING_ENGINE;
use crate::{Dataset, Replayed};

/// Of one table. The rest are in the JSON.
const MOST_ROWS: usize = 12;
const SIGNIFICANCE: f64 = 0.05;

pub(super) fn dataset(own: &Dataset) -> String {
    let mut page = Page::default();
    let (schema, episodes) = (&own.manifest.plan.schema, &own.manifest.episodes);
    let resumed = if own.resumed > 0 {
        format!("; {} from an earlier run", own.resumed)
    } else {
        String::new()
    };
    page.line([
        mark(true),
        cell(STRONG, format!("{} kept of {} tried", counted(own.kept, "demonstration"), own.tried)),
        cell(FAINT, format!("(yield {}{resumed})", percent(own.share_kept))),
    ]);
    let discarded =
        episodes.iter().flat_map(|own| own.discarded.iter().map(move |start| (&own.key, start)));
    some_of(
        &mut page,
        "Discarded",
        discarded.map(|(key, (index, failure))| {
            [
                cell(FAINT, format!("{} {} {index}", key.task, key.split)),
                cell(PLAIN, failure.as_ref().map_or("", |own| &own.message)),
            ]
        }),
    );
    let [width, height] = schema.eyes.size;
    let names: Vec<_> = schema.action.iter().map(|own| own.name.as_str()).collect();
    let facts = [
        ("folder", own.output.clone()),
        ("format", format!("{}, {}", schema.format, counted(own.frames, "frame"))),
        ("cameras", format!("[{}] at {width}×{height}", schema.eyes.cameras.join(", "))),
        ("actions", format!("{} [{}] at 10 Hz", schema.action_space, names.join(", "))),
    ];
    page.table("Written", facts.map(|(name, value)| [cell(FAINT, name), cell(PLAIN, value)]));
    match &own.train_command {
        Some(command) => page.table("To train on it", [[cell(PLAIN, command)]]),
        None => page.table(
            "To make a dataset of the shards",
            [[cell(PLAIN, "labwright merge DIR… -o DIR")]],
        ),
    }
    page.finish()
}

pub(super) fn evaluated(results: &Results, folder: Option<&Path>) -> String {
    let mut page = Page::default();
    let Results { summary, settings, .. } = results;
    let score = format!("{} of {}", summary.successes, counted(summary.episodes, "episode"));
    let shard = results.shard.map(|own| format!(" of shard {own}")).unwrap_or_default();
    let kind = if settings.agent.is_some() { "agent" } else { "policy" };
    let solver = match settings.policy.contains(':') {
        true => format!("{kind} `{}`", settings.policy),
        false => format!("{} {kind}", settings.policy),
    };
    page.line([cell(STRONG, format!("The {solver} succeeded in {score}{shard}"))]);
    let mut rates = vec![
        [
            cell(PLAIN, "success rate"),
            cell(STRONG, percent(summary.success_rate)),
            interval(summary),
        ],
        [
            cell(PLAIN, "steps passed"),
            cell(STRONG, percent(summary.step_success_rate)),
            cell(PLAIN, ""),
        ],
    ];
    let privilege =
        if settings.perception == Perception::Pixels { "" } else { "which is privileged" };
    rates.push([
        cell(PLAIN, "perception"),
        cell(STRONG, settings.perception),
        cell(FAINT, privilege),
    ]);
    if summary.errors > 0 {
        rates.push([
            cell(PLAIN, "errors"),
            cell(WARY, summary.errors),
            cell(FAINT, "which count as episodes without success"),
        ]);
    }
    page.table("", rates);
    page.table("Run and judged by", settings.bridges().iter().map(|own| [cell(PLAIN, own)]));
    agents::spending(&mut page, results);
    page.table("Beside the person", summary.person.iter().flat_map(manners));
    for (heading, groups) in [
        ("By split", &results.by_split),
        ("By family", &results.by_family),
        ("By task", &results.by_task),
    ] {
        some_of(&mut page, heading, groups.iter().filter(|_| groups.len() > 1).map(group));
    }
    let drawn_by = settings.interface.as_ref().and_then(|own| own.about.get(TRAINING_ENGINE));
    if drawn_by.is_some_and(|own| *own != settings.engine.hash) {
        page.line([
            cell(WARY, "!"),
            cell(
                PLAIN,
                "Its training data came from another engine, whose pictures or physics may differ.",
            ),
        ]);
    }
    let unseen = settings.tasks.iter().filter(|own| own.seen_in_training == Some(false));
    some_of(&mut page, "Not seen in training", unseen.map(|own| [cell(PLAIN, &own.name)]));
    some_of(
        &mut page,
        "Failures",
        results.failures.iter().map(|own| failure(own, settings.tasks.len() > 1)),
    );
    let heading = format!("Missing: {}", counted(results.missing.len(), "episode"));
    some_of(&mut page, &heading, results.missing.iter().map(|own| [cell(BAD, own)]));
    let files = folder
        .into_iter()
        .flat_map(|folder| ["results.json", "report.html"].map(|own| folder.join(own)));
    page.table("Written", files.map(|own| [cell(PLAIN, own.display())]));
    page.finish()
}

pub(super) fn compared(own: &Comparison, names: [&Path; 2]) -> String {
    let mut page = Page::default();
    let overall = &own.overall;
    let sides = [(&overall.a, overall.only_a), (&overall.b, overall.only_b)].into_iter().zip(names);
    page.table(
        &format!("On the same {}", counted(overall.pairs, "start")),
        sides.map(|((summary, alone), name)| {
            [
                cell(STRONG, name.display()),
                score(summary),
                interval(summary),
                cell(PLAIN, format!("{alone} that the other failed")),
            ]
        }),
    );
    let verdict = match (overall.p_value < SIGNIFICANCE, overall.only_a > overall.only_b) {
        (true, is_first) => {
            cell(GOOD, format!("{} is better", names[usize::from(!is_first)].display()))
        }
        // Fewer than six that disagree can never be significant, even if all fall one way.
        (false, _) if (1..6).contains(&(overall.only_a + overall.only_b)) => {
            cell(STRONG, "They disagree on too few starts to show a difference")
        }
        (false, _) => cell(STRONG, "No difference is shown"),
    };
    page.line([
        verdict,
        cell(FAINT, format!("(McNemar's exact test, {})", chance(overall.p_value))),
    ]);
    let efforts = [&overall.a, &overall.b].into_iter().zip(names);
    let efforts = efforts.filter_map(|(own, name)| Some((own.agent.as_ref()?, name.display())));
    let all = efforts.clone().map(|(own, name)| agents::effort(name.to_string(), &own.all));
    page.table("Means over all trials", all);
    let successful = efforts
        .filter_map(|(own, name)| Some(agents::effort(name.to_string(), own.successful.as_ref()?)));
    page.table("Means over successes", successful);
    let tasks = own.by_task.iter().filter(|_| own.by_task.len() > 1);
    some_of(
        &mut page,
        "By task, with Holm's correction",
        tasks.map(|(name, own)| {
            [cell(PLAIN, name), score(&own.a), score(&own.b), cell(FAINT, chance(own.p_value))]
        }),
    );
    let lone = own.unpaired.iter().zip(names).filter(|(count, _)| **count > 0);
    page.table(
        "Left out, as the other lacks them",
        lone.map(|(count, name)| {
            [cell(PLAIN, format!("{} of {}", counted(*count, "episode"), name.display()))]
        }),
    );
    page.table(
        "Settings that differ",
        own.differences.iter().map(|own| [cell(WARY, "!"), cell(PLAIN, own)]),
    );
    page.finish()
}

pub(super) fn replayed(own: &Replayed) -> String {
    let mut page = Page::default();
    let all = counted(own.results.episodes.len(), "episode");
    let engine = if own.same_engine { "" } else { "(they were recorded with another engine)" };
    page.line([
        mark(own.ok),
        cell(STRONG, format!("{} of {all} came to the same state and outcome", own.reproduced)),
        cell(WARY, engine),
    ]);
    some_of(
        &mut page,
        "Otherwise",
        own.mismatches.iter().map(|own| {
            let state =
                if own.state_hash == own.recorded_state_hash { "the same" } else { "another" };
            [
                cell(FAINT, &own.key),
                cell(
                    PLAIN,
                    format!(
                        "was {}, is now {}, in {state} state",
                        own.recorded_outcome, own.outcome
                    ),
                ),
            ]
        }),
    );
    page.block(evaluated(&own.results, None));
    page.finish()
}

fn some_of<const N: usize>(page: &mut Page, heading: &str, rows: impl Iterator<Item = [Cell; N]>) {
    let mut rows: Vec<_> = rows.collect();
    let more = rows.len().saturating_sub(MOST_ROWS);
    rows.truncate(MOST_ROWS);
    page.table(heading, rows);
    page.table(
        "",
        (more > 0).then(|| [cell(FAINT, format!("… and {more} more; --json lists them"))]),
    );
}

fn group(Group { name, summary }: &Group) -> [Cell; 4] {
    [
        cell(PLAIN, name),
        score(summary),
        interval(summary),
        cell(FAINT, format!("{} of steps", percent(summary.step_success_rate))),
    ]
}

fn failure(own: &FailurePoint, names_task: bool) -> [Cell; 4] {
    let place = own.step.map_or(own.outcome.to_string(), |step| format!("step {step}"));
    let miss = own.miss.as_ref().filter(|_| own.episodes > 1).map(|miss| format!(" [{miss}]"));
    [
        cell(STRONG, format!("{}×", own.episodes)),
        cell(FAINT, if names_task { &own.task } else { "" }),
        cell(PLAIN, place),
        cell(PLAIN, own.example.clone() + &miss.unwrap_or_default()),
    ]
}

fn manners(own: &labwright_harness::Manners) -> [[Cell; 3]; 2] {
    let rate = format!("{:.1}%", 100.0 * own.premature_violation_rate);
    let latency = own.response_latency_s.map_or("–".into(), |seconds| format!("{seconds:.1} s"));
    [
        (
            "premature violation rate",
            rate,
            format!("{} of {}", own.premature, counted(own.waits, "wait")),
        ),
        ("response latency", latency, format!("mean of {}; {} too late", own.responses, own.late)),
    ]
    .map(|(name, figure, note)| [cell(PLAIN, name), cell(STRONG, figure), cell(FAINT, note)])
}

fn score(summary: &Summary) -> Cell {
    cell(STRONG, format!("{} of {}", summary.successes, summary.episodes))
}

fn interval(summary: &Summary) -> Cell {
    let [low, high] = summary.interval.map(percent);
    cell(FAINT, format!("95% interval {low} to {high}"))
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn chance(p_value: f64) -> String {
    if p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") }
}
