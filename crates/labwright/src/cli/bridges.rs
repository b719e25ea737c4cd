//! The answers about outside suites and bridges, for people.

use super::page::{BAD, FAINT, GOOD, PLAIN, Page, STRONG, cell, counted, mark};
use crate::{Conformance, Installation, ShownBridged};

pub(super) fn installed(own: &Installation) -> String {
    let mut page = Page::default();
    let how = if own.kept { "was installed already, and works" } else { "is installed" };
    page.line([
        mark(true),
        cell(STRONG, format!("{} {how}", own.suite)),
        cell(FAINT, format!("({})", counted(own.tasks, "task"))),
    ]);
    let facts = own
        .versions
        .clone()
        .into_iter()
        .chain([("folder".into(), own.folder.display().to_string())]);
    page.table("", facts.map(|(name, value)| [cell(FAINT, name), cell(PLAIN, value)]));
    page.line([cell(FAINT, format!("`labwright list --suite {}` shows its tasks.", own.suite))]);
    page.finish()
}

pub(super) fn conformed(Conformance { ok, tasks }: &Conformance) -> String {
    let mut page = Page::default();
    for own in tasks {
        let rows = own.checks.iter().map(|own| {
            [
                own.ok.map_or_else(|| cell(FAINT, "–"), mark),
                cell(PLAIN, &own.name),
                cell(FAINT, &own.detail),
            ]
        });
        page.table(&own.task, rows);
    }
    page.line([if *ok { cell(GOOD, "It conforms") } else { cell(BAD, "It does not conform") }]);
    page.finish()
}

pub(super) fn shown(ShownBridged { terms, cameras, action, pictures }: &ShownBridged) -> String {
    let mut page = Page::default();
    page.line([
        cell(STRONG, &terms.name),
        cell(FAINT, format!("at most {} actions", terms.max_actions)),
    ]);
    let names: Vec<_> = action.iter().map(|own| own.name.as_str()).collect();
    let facts = [
        ("instruction", terms.instruction.clone()),
        ("cameras", cameras.join(", ")),
        ("action", names.join(" ")),
    ];
    let versions = terms
        .bridge
        .iter()
        .flat_map(|own| &own.versions)
        .map(|(name, own)| (name.as_str(), own.clone()));
    page.table(
        "",
        facts
            .into_iter()
            .chain(versions)
            .map(|(name, value)| [cell(FAINT, name), cell(PLAIN, value)]),
    );
    page.table("Written", pictures.iter().map(|own| [cell(PLAIN, own)]));
    page.finish()
}
