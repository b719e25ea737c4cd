//! Each command's answer, for people.

use labwright_harness::{Edits, report};
use labwright_protocol::{Actor, Assumption, Material, Object, Role};

use super::diagnostics::{refusal, underline_all};
use super::page::{
    BAD, Cell, FAINT, GOOD, PLAIN, Page, STRONG, WARY, cell, counted, mark, opening,
};
use crate::{Checked, Exported, Health, Ran, Shown};

/// Characters of a note, which are enough to know it by.
const MOST_OF_A_NOTE: usize = 160;

pub(super) fn checked(checked: &Checked) -> String {
    let Checked { protocol, check } = checked;
    let mut page = Page::default();
    let steps = check.steps.iter().enumerate().map(|(index, step)| {
        let by = match (step.by, step.simulated) {
            (Actor::Human, true) => " (by a person)",
            (Actor::Human, false) => " (by a person, not simulated)",
            (Actor::Robot, true) => "",
            (Actor::Robot, false) => " (not simulated)",
        };
        [line(step.line), cell(STRONG, index + 1), cell(PLAIN, format!("{}{by}", step.text))]
    });
    rewrites(&mut page, &protocol.edits);
    page.table(if check.ok { "Procedure" } else { "Understood so far" }, steps);
    if !check.ok {
        refusal(&mut page, checked);
        return page.finish();
    }
    let materials = check.materials.iter().map(|material| {
        let kind =
            if matches!(material, Material::Reagent { .. }) { "reagent" } else { "equipment" };
        [cell(FAINT, kind), cell(PLAIN, material)]
    });
    page.table("Materials", materials);
    // A converted file has a comment in place of each line that held only markup.
    let notes =
        check.lines.iter().filter(|own| own.role == Role::Note && !own.text.starts_with("<!--"));
    let notes =
        notes.map(|note| [line(note.line), cell(PLAIN, opening(note.text.trim(), MOST_OF_A_NOTE))]);
    page.table("Read as notes", notes);
    let mut assumed = check.assumptions.clone();
    assumed.retain(|own| protocol.edits.rewrites.iter().all(|shown| shown.assumption() != *own));
    assumptions(&mut page, &assumed);
    let steps = counted(check.steps.len(), "step");
    let trouble = match assumed.iter().filter(|own| own.is_warning()).count() {
        0 => "no problems".into(),
        count => counted(count, "warning"),
    };
    page.line([mark(true), cell(STRONG, format!("{steps} in {}, {trouble}", protocol.origin))]);
    page.finish()
}

pub(super) fn ran(Ran { certificate, protocol, folder, report, .. }: &Ran) -> String {
    let mut page = Page::default();
    rewrites(&mut page, &protocol.edits);
    warnings(&mut page, &certificate.assumptions);
    underline_all(&mut page, protocol, &certificate.diagnostics);
    let verdict =
        if certificate.certified { cell(GOOD, "Certified") } else { cell(BAD, "Not certified") };
    page.line([verdict, cell(STRONG, &protocol.origin)]);
    let trials = report::trials(certificate).map(|trial| {
        let sign = trial.ok.map_or(cell(FAINT, "–"), mark);
        [sign, cell(PLAIN, trial.name), cell(STRONG, trial.score), cell(PLAIN, trial.meaning)]
    });
    page.table("", trials);
    let opinions = certificate.review.iter().filter(|own| own.opinion.is_some());
    page.table(
        "The reviewer",
        opinions.map(|own| {
            [mark(own.ok), cell(FAINT, format!("step {}", own.step)), cell(PLAIN, &own.detail)]
        }),
    );
    let recoveries = certificate.recoveries.iter();
    page.table(
        "Changes tried",
        recoveries.map(|recovery| [mark(recovery.worked), cell(PLAIN, &recovery.change)]),
    );
    page.table("Measured at the end", certificate.objects.iter().filter_map(filled_vessel));
    let mut paths = vec![
        [cell(FAINT, "report"), cell(STRONG, report.display())],
        [cell(FAINT, "task"), cell(PLAIN, folder.display())],
    ];
    if !certificate.certified {
        let advice = format!("edit its files, then: labwright run {}", folder.display());
        paths.push([cell(PLAIN, ""), cell(PLAIN, advice)]);
    }
    page.table("Written", paths);
    page.finish()
}

fn filled_vessel(object: &Object) -> Option<[Cell; 2]> {
    let contents = &object.held.as_ref()?.contents;
    let amounts = contents.iter().map(report::amount).collect::<Vec<_>>().join(", ");
    (!contents.is_empty()).then(|| [cell(PLAIN, &object.name), cell(PLAIN, amounts)])
}

pub(super) fn shown(Shown { overview, action, pictures }: &Shown) -> String {
    let mut page = Page::default();
    let limits =
        format!("at most {} actions, time scale {}", overview.max_actions, overview.time_scale);
    page.line([cell(STRONG, &overview.name), cell(FAINT, limits)]);
    let objects = overview.objects.iter().map(|object| {
        [
            cell(PLAIN, &object.name),
            cell(FAINT, &object.model),
            cell(FAINT, format!("on {}", object.on)),
            cell(PLAIN, &object.contents),
        ]
    });
    page.table("Scene", objects);
    let steps = || overview.steps.iter().map(|step| (step, cell(STRONG, step.step)));
    page.table(
        "Procedure",
        steps().map(|(step, number)| [number, cell(PLAIN, &step.text), line(step.line)]),
    );
    let checks = steps().map(|(step, number)| [number, cell(PLAIN, &step.checks)]);
    let rules = [("throughout", &overview.throughout), ("at the end", &overview.ending)];
    let rules =
        rules.map(|(when, rule)| [cell(STRONG, "·"), cell(PLAIN, format!("{when}: {rule}"))]);
    page.table("Specification", checks.chain(rules));
    page.table(
        "Skill program",
        steps().map(|(step, number)| [number, cell(PLAIN, step.skills.join("; "))]),
    );
    let numbers = action.chunk_by(|a, b| a.meaning == b.meaning).map(|own| {
        let names: Vec<_> = own.iter().map(|own| own.name.as_str()).collect();
        [cell(STRONG, names.join(" ")), cell(FAINT, &own[0].unit), cell(PLAIN, &own[0].meaning)]
    });
    page.table("Action and state, at 10 Hz", numbers);
    assumptions(&mut page, &overview.assumptions);
    page.table("Written", pictures.iter().map(|path| [cell(PLAIN, path)]));
    page.finish()
}

pub(super) fn exported(Exported { scene, files }: &Exported) -> String {
    let mut page = Page::default();
    let assets = counted(files.len().saturating_sub(1), "asset");
    page.line([mark(true), cell(STRONG, scene), cell(PLAIN, format!("and {assets} written"))]);
    page.finish()
}

pub(super) fn health(health: &Health) -> String {
    let mut page = Page::default();
    let machine = format!("{}, {}", health.platform, counted(health.threads, "thread"));
    page.line([cell(STRONG, format!("labwright {}", health.version)), cell(FAINT, machine)]);
    page.table(
        "",
        health
            .parts
            .iter()
            .map(|part| [mark(part.ok), cell(PLAIN, part.name), cell(PLAIN, &part.detail)]),
    );
    page.table(
        "Outside suites",
        health.suites.iter().map(|(name, folder)| [cell(PLAIN, name), cell(FAINT, folder)]),
    );
    page.table(
        "Optional, and what each needs",
        health.optional.iter().map(|(name, needs)| [cell(PLAIN, name), cell(FAINT, needs)]),
    );
    let facts = [("examples", health.tasks.join(", ")), ("engine hash", health.engine.clone())];
    page.table("", facts.map(|(name, value)| [cell(FAINT, name), cell(PLAIN, value)]));
    page.finish()
}

fn assumptions(page: &mut Page, assumptions: &[Assumption]) {
    let plain = assumptions.iter().filter(|own| !own.is_warning());
    page.table("Assumptions", plain.map(|own| [line(own.line), cell(PLAIN, &own.message)]));
    warnings(page, assumptions);
}

fn warnings(page: &mut Page, assumptions: &[Assumption]) {
    let rows = assumptions.iter().filter_map(|own| {
        let message = own.message.strip_prefix(Assumption::WARNING)?;
        Some([line(own.line), cell(WARY, "!"), cell(PLAIN, message)])
    });
    page.table("Warnings", rows);
}

fn rewrites(page: &mut Page, Edits { rewrites, .. }: &Edits) {
    let Some(first) = rewrites.first() else { return };
    let rows = rewrites.iter().flat_map(|own| {
        [
            [line(own.line), cell(FAINT, "was"), cell(PLAIN, &own.was)],
            [cell(PLAIN, ""), cell(FAINT, "now"), cell(STRONG, &own.now)],
        ]
    });
    page.table(&format!("Rewritten by {}", first.model), rows);
}

fn line(number: usize) -> Cell {
    cell(FAINT, format!("line {number}"))
}
