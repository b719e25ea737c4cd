//! From what was read to a procedure, its scene and what `check` says.

use labwright_world::{Catalogue, Scene, Variation};

use super::Table;
use crate::diagnostic::{Code, Span};
use crate::text::{Passage, Purpose};
use crate::validate::{self, Bench};
use crate::{
    Arms, Assumption, Check, Compiled, Diagnostic, Feat, Goal, Line, Material, Object, Operation,
    Procedure, Role, Step, StepSummary,
};

pub(super) fn compiled(
    text: &str,
    passages: &[Passage],
    mut table: Table,
    catalogue: &Catalogue,
) -> Compiled {
    let variation = Variation { distractors: 0, ..Variation::default() };
    let scene = Scene { objects: table.things.clone(), variation, ..Scene::default() };
    let step = |(span, feat): &(Span, Feat)| Step {
        line: span.line,
        operation: Operation::Handle { feat: feat.clone() },
    };
    let procedure = Procedure { steps: table.steps.iter().map(step).collect() };
    let mut bench = Bench::new(&scene, catalogue, 0.0);
    let played = procedure.steps.iter().zip(&table.steps);
    table.faults.extend(played.filter_map(|(step, own)| bench.play(&step.operation, own.0).err()));
    if table.faults.is_empty() && table.steps.is_empty() {
        table.faults.push(validate::no_steps(table.span.line));
    }
    if let Some((span, _)) = table.steps.iter().find(|own| matches!(own.1, Feat::Fold { .. }))
        && (table.things.len() > 1 || table.arms.is_some_and(|own| own != Arms::TwoYams))
    {
        let needs = "a towel needs two YAMs, and the bench to itself";
        table.faults.push(span.fault(Code::CannotPlace, needs, "fold it in a protocol of its own"));
    }
    table.faults.sort_by_key(|fault| fault.span);
    let diagnostics: Vec<_> = table.faults.iter().cloned().map(Diagnostic::from).collect();

    let objects = bench.things.iter().map(|thing| {
        Object::new(thing.name, &thing.model.kind, thing.on.map(|on| bench.things[on].name), None)
    });
    let summary = |(span, feat): &(Span, Feat)| StepSummary {
        line: span.line,
        op: feat.name().into(),
        simulated: true,
        text: feat.to_string(),
        ..StepSummary::default()
    };
    let check = Check {
        ok: diagnostics.is_empty(),
        lines: lines(text, passages, &table, &diagnostics),
        steps: table.steps.iter().map(summary).collect(),
        objects: objects.collect(),
        materials: materials(&scene),
        assumptions: assumptions(&table, &procedure),
        diagnostics,
    };
    Compiled {
        title: crate::title_of(passages),
        instruction: instruction(&table),
        goal: table.goal,
        arms: table.arms.or(table.usual_arms),
        procedure,
        scene,
        check,
    }
}

/// It names the kind of work, and nothing that the picture or the video is there to show.
fn instruction(table: &Table) -> String {
    let only = |kind: &str| table.steps.iter().all(|(_, feat)| feat.name() == kind);
    match table.goal {
        Goal::Text => table.sentences.join(" "),
        Goal::Picture if only("turn") => "Turn each die to show the face that the picture shows \
            for its colour. It may lie anywhere, and at any angle."
            .into(),
        Goal::Picture if only("stack") => {
            "Build what the picture shows, with the same colours, anywhere on the bench.".into()
        }
        Goal::Picture => "Bring about what the picture shows, anywhere on the bench.".into(),
        Goal::Video => "Do what the robot does in the video, anywhere on the bench.".into(),
    }
}

fn assumptions(table: &Table, procedure: &Procedure) -> Vec<Assumption> {
    let mut all = table.assumptions.clone();
    let free = (0..procedure.steps.len()).find(|&step| procedure.group_of(step).len() > 1);
    all.extend(free.map(|step| {
        Assumption {
            line: procedure.steps[step].line,
            message: "Stages count in any order that works, and things that look alike are \
                  interchangeable."
                .into(),
        }
    }));
    all.sort_by_key(|own| own.line);
    all
}

fn materials(scene: &Scene) -> Vec<Material> {
    let kind = |name: &str| name.trim_end_matches(|own: char| own.is_numeric()).trim().to_owned();
    let mut kinds: Vec<_> = scene.objects.iter().map(|own| kind(&own.name)).collect();
    kinds.sort();
    let alike = kinds.chunk_by(|a, b| a == b);
    alike.map(|own| Material::Equipment { name: own[0].clone(), count: own.len() }).collect()
}

fn lines(text: &str, passages: &[Passage], table: &Table, diagnostics: &[Diagnostic]) -> Vec<Line> {
    let role = |line: usize| {
        let here = passages.iter().filter(|own| own.tokens.iter().any(|own| own.span.line == line));
        let firsts = here.clone().filter_map(|own| Some(own.tokens.first()?.span.line));
        let is_step = |first| table.steps.iter().any(|(span, _)| span.line == first);
        match here.map(|own| own.purpose).next() {
            _ if diagnostics.iter().any(|own| own.line == line) => Role::Unsupported,
            _ if firsts.into_iter().any(is_step) => Role::Step,
            _ if table.settings.contains(&line) => Role::Material,
            Some(Purpose::Title | Purpose::Heading) => Role::Title,
            Some(Purpose::Material | Purpose::Ingredient) => Role::Material,
            _ => Role::Note,
        }
    };
    let with_text = crate::lines(text).zip(1..).filter(|(text, _)| !text.trim().is_empty());
    with_text
        .map(|(text, line)| Line { line, role: role(line), text: text.trim_end().into() })
        .collect()
}
