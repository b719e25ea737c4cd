//! The answers about whole suites, for people.

use labwright_harness::suite::{Listing, Tally};

use super::page::{BAD, FAINT, GOOD, PLAIN, Page, STRONG, cell, counted, mark, opening};
use crate::{Certified, Listed};

/// Characters of an instruction that fit beside a name on a wide terminal.
const MOST_CHARACTERS: usize = 70;

pub(super) fn listed(Listed { tasks }: &Listed) -> String {
    let mut page = Page::default();
    for family in tasks.chunk_by(|a, b| a.family == b.family) {
        let row = |task: &Listing| {
            let remarks = [(task.core, "core"), (task.human, "person")];
            let remarks: Vec<_> = remarks.iter().filter(|own| own.0).map(|own| own.1).collect();
            [
                cell(STRONG, &task.name),
                cell(FAINT, remarks.join(" ")),
                cell(PLAIN, opening(&task.instruction, MOST_CHARACTERS)),
            ]
        };
        page.table(&family[0].family, family.iter().map(row));
    }
    let scenarios = counted(tasks.chunk_by(|a, b| a.scenario == b.scenario).count(), "scenario");
    page.line([
        cell(STRONG, format!("{} from {scenarios}.", counted(tasks.len(), "task"))),
        cell(FAINT, "`labwright show NAME` prints one."),
    ]);
    page.finish()
}

pub(super) fn certified(reply: &Certified) -> String {
    let mut page = Page::default();
    let problems = reply.scope.tasks.iter().filter_map(|card| Some((card, card.problems.first()?)));
    page.table(
        "Not certified",
        problems
            .map(|(card, why)| [mark(false), cell(STRONG, &card.listing.name), cell(PLAIN, why)]),
    );
    page.table("Missing", reply.missing.iter().map(|name| [mark(false), cell(STRONG, name)]));
    let families = reply.scope.tasks.chunk_by(|a, b| a.listing.family == b.listing.family);
    let rows = families.map(|family| {
        let tally = Tally::of(family);
        [
            mark(tally.certified == tally.tasks),
            cell(STRONG, &family[0].listing.family),
            cell(PLAIN, format!("{} of {}", tally.certified, counted(tally.tasks, "task"))),
            cell(PLAIN, format!("{} of {}", tally.passed, counted(tally.seeds, "episode"))),
            cell(
                PLAIN,
                format!(
                    "{} of {} wrong runs rejected",
                    tally.wrong_runs_rejected, tally.wrong_runs
                ),
            ),
        ]
    });
    page.table("", rows);
    let Tally { tasks, certified, certified_without_recovery, .. } = reply.summary;
    let resumed = match reply.resumed {
        0 => String::new(),
        resumed => format!("; {resumed} kept from an earlier run"),
    };
    page.line([
        cell(if reply.certified { GOOD } else { BAD }, format!("Certified {certified} of {tasks}")),
        cell(FAINT, format!("({certified_without_recovery} without recovery{resumed})")),
    ]);
    page.table("Written", [[cell(FAINT, "gallery"), cell(STRONG, reply.gallery.display())]]);
    page.finish()
}
