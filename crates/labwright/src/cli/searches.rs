//! The answers about searches and knowledge, for people.

use std::path::Path;

use super::page::{FAINT, PLAIN, Page, STRONG, cell, counted, mark};
use crate::{Known, Searched};

pub(super) fn searched(
    Searched { rollouts_used, results, search }: &Searched,
    folder: &Path,
) -> String {
    let mut page = Page::default();
    let (rollouts, training) = (counted(*rollouts_used, "rollout"), &search["training"]);
    let (outcome, detail) = match training[0].as_u64() {
        Some(0) => (
            format!("No program passed a training scene in {rollouts}."),
            "This one got furthest.".into(),
        ),
        _ => (
            format!("A program was found in {rollouts}."),
            format!("It passed {} of {} training scenes.", training[0], training[1]),
        ),
    };
    page.line([cell(STRONG, outcome), cell(PLAIN, detail)]);
    let stages = search["stages"].as_array().into_iter().flatten();
    let text = |own: &serde_json::Value| own.as_str().unwrap_or_default().to_owned();
    page.table(
        "",
        stages.map(|own| {
            [cell(PLAIN, text(&own["name"])), cell(FAINT, text(&own["choice"]["strategy"]))]
        }),
    );
    if let Some(tokens) = search["tokens"].as_object() {
        let capped = if tokens["is_capped"] == true { ", and was stopped at the cap" } else { "" };
        page.line([cell(
            PLAIN,
            format!(
                "The model read {} tokens and wrote {}{capped}.",
                tokens["input"], tokens["output"]
            ),
        )]);
    }
    page.block(super::scores::evaluated(results, Some(folder)));
    page.finish()
}

pub(super) fn known(Known { hash, frozen, entries, programs }: &Known) -> String {
    let mut page = Page::default();
    let rows = entries.values().map(|own| {
        let [worked, failed] = own.evidence();
        let mut names: Vec<_> = own.strategies.iter().map(|own| own.name.as_str()).collect();
        names.dedup();
        let origin = format!("{:?}", own.origin).to_lowercase();
        [
            cell(FAINT, origin),
            cell(STRONG, &own.aim),
            cell(PLAIN, &own.class),
            cell(PLAIN, names.join(", ")),
            cell(FAINT, format!("{worked} for, {failed} against")),
        ]
    });
    page.table("", rows);
    let size = format!("Entries: {}; verified programs: {}", entries.len(), programs.len());
    page.line([
        mark(true),
        cell(STRONG, size),
        cell(FAINT, format!("({hash}{})", if *frozen { ", frozen" } else { "" })),
    ]);
    page.finish()
}
