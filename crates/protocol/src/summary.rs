//! Puts together what `check` reports.

mod understood;

use std::collections::BTreeSet;

use labwright_world::catalogue::Dial;
use labwright_world::person::Deed;
use labwright_world::reagent::Phase;
use labwright_world::{Catalogue, Mixture};

use crate::check::{rounded, rounded_finely};
use crate::diagnostic::{Fault, Span};
use crate::grammar::Cursor;
use crate::grammar::lexicon::{COLOURS, NEGATIONS, WELL};
use crate::ground::{Act, Draft, NAME_MARK};
use crate::settle::Settled;
use crate::text::{Passage, Purpose};
use crate::validate::{self, Bench};
use crate::wording::number;
use crate::{
    Actor, Amount, Assumption, Check, Diagnostic, Line, Material, Object, Operation, Role, Step,
    StepSummary, Temperature, Until,
};

pub(crate) fn check(
    text: &str,
    passages: &[Passage],
    draft: &Draft,
    settled: &Settled,
    catalogue: &Catalogue,
) -> Check {
    let named = |message: &str| with_names(message, &settled.names);
    let diagnostic =
        |fault: Fault| Diagnostic::from(Fault { message: named(&fault.message), ..fault });
    let diagnostics: Vec<_> =
        faults(passages, draft, settled, catalogue).into_iter().map(diagnostic).collect();
    let mut assumptions: Vec<_> = draft
        .assumptions
        .iter()
        .map(|(line, message)| Assumption { line: *line, message: named(message) })
        .collect();
    assumptions.sort_by_key(|assumption| assumption.line);

    let mut bench = Bench::new(&settled.scene, catalogue, 0.5);
    let materials = materials(settled, catalogue);
    let mut steps: Vec<(Span, StepSummary)> = Vec::new();
    for (step, span) in settled.procedure.steps.iter().zip(&settled.step_spans) {
        // Its faults have been found already.
        let _ = bench.play(&step.operation, *span);
        steps.push((*span, summary(step, &bench.moved)));
    }
    let listed = draft.steps.iter().filter_map(|step| {
        let Act::Clerical { verb, text } = &step.act else { return None };
        let (line, op, text) = (step.span.line, verb.clone(), capitalised(&named(text)));
        Some((
            step.span,
            StepSummary { line, op, by: Actor::Human, text, ..StepSummary::default() },
        ))
    });
    steps.dedup_by(|next, first| next.0 == first.0 && join_lots(&mut first.1, &next.1));
    let mut steps = understood::merged(steps, listed.collect());
    let lacking = understood::complete(&mut steps, passages, &diagnostics);
    let steps = understood::merged(steps, lacking).into_iter().map(|(_, step)| step).collect();
    let objects = bench.things.iter().filter(|thing| !thing.is_away).map(|thing| {
        let contents = thing.model.nominal_ml().map(|_| &thing.contents);
        let on = thing.on.map(|on| bench.things[on].name);
        Object { closed: thing.closed, ..Object::new(thing.name, &thing.model.kind, on, contents) }
    });
    let lines = lines(text, passages, draft, &diagnostics);
    Check {
        ok: diagnostics.is_empty(),
        lines,
        steps,
        objects: objects.collect(),
        materials,
        assumptions,
        diagnostics,
    }
}

/// In the order of the text.
fn faults(
    passages: &[Passage],
    draft: &Draft,
    settled: &Settled,
    catalogue: &Catalogue,
) -> Vec<Fault> {
    let bench = |end| {
        let mut bench = Bench::new(&settled.scene, catalogue, end);
        bench
            .things
            .iter_mut()
            .zip(&settled.object_spans)
            .for_each(|(thing, (_, ml))| thing.stated_ml = *ml);
        bench
    };
    let mut faults = draft.faults.clone();
    let mut fullest = bench(1.0);
    let starts = settled.object_spans.iter().enumerate();
    faults.extend(starts.filter_map(|(at, (span, _))| fullest.check_room(at, *span).err()));
    let played = validate::faults(&settled.procedure, &settled.step_spans, bench);
    faults
        .extend(played.into_iter().filter(|fault| !crate::read::follows_on(fault, &draft.faults)));
    let last_line = passages
        .last()
        .and_then(|passage| passage.tokens.first())
        .map_or(1, |token| token.span.line);
    if faults.is_empty() && settled.procedure.steps.is_empty() {
        faults.push(validate::no_steps(last_line));
    }
    if let (true, Err(error)) = (faults.is_empty(), settled.scene.validate(catalogue)) {
        let hint = "use fewer things, or say where each starts";
        let fault = |problem| {
            Span::whole_line(last_line).fault(crate::diagnostic::Code::CannotPlace, problem, hint)
        };
        faults.extend(error.problems.into_iter().map(fault));
    }
    faults.sort_by_key(|fault| fault.span);
    faults.dedup_by(|next, first| next.span == first.span && next.code == first.code);
    faults
}

/// A dose that is too large for one stock bottle is still one step of the text's.
fn join_lots(first: &mut StepSummary, next: &StepSummary) -> bool {
    let is_stock = |own: &StepSummary| own.from.as_ref().is_some_and(|own| own.ends_with(" stock"));
    let is_alike = (&first.substance, &first.to) == (&next.substance, &next.to);
    let (Some(name), Some(to)) = (&next.substance, &next.to) else { return false };
    if !(is_alike && is_stock(first) && is_stock(next) && first.from != next.from) {
        return false;
    }
    let sum = |one: Option<f64>, other: Option<f64>| Some(rounded_finely(one? + other?));
    let amount = match (sum(first.ml, next.ml), sum(first.grams, next.grams)) {
        (Some(ml), _) => Amount::Ml(*first.ml.insert(ml)),
        (_, Some(grams)) => Amount::Grams(*first.grams.insert(grams)),
        _ => return false,
    };
    first.text = format!("Add {amount} of {name} to the {to}, in lots from several stocks");
    true
}

fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn with_names(message: &str, names: &[String]) -> String {
    let piece = |(at, piece): (usize, &str)| {
        let name = piece.parse().ok().filter(|_| at % 2 == 1).and_then(|id: usize| names.get(id));
        name.map_or(piece, String::as_str).to_owned()
    };
    message.split(NAME_MARK).enumerate().map(piece).collect()
}

/// `moved` is what the step moved or heated.
fn summary(step: &Step, moved: &Mixture) -> StepSummary {
    let operation = &step.operation;
    let mut own = StepSummary {
        line: step.line,
        op: operation.name().into(),
        simulated: true,
        text: operation.to_string(),
        ..StepSummary::default()
    };
    match operation {
        Operation::Transfer { from, to, amount, substance, .. } => {
            (own.from, own.to, own.substance) =
                (Some(from.clone()), Some(to.clone()), substance.clone());
            match *amount {
                Amount::Grams(grams) => own.grams = Some(rounded_finely(grams)),
                Amount::Ml(ml) => own.ml = Some(rounded_finely(ml)),
                _ if moved.is_powder() => own.grams = Some(rounded(moved.grams())),
                _ => own.ml = Some(rounded(moved.volume_ml())),
            }
        }
        Operation::Move { to, .. } => own.to = Some(to.holder().unwrap_or("bench").into()),
        Operation::Temper { goal, seconds, .. } => {
            own.celsius = Some(match *goal {
                Temperature::About(own) | Temperature::AtLeast(own) | Temperature::AtMost(own) => {
                    own
                }
                Temperature::Boiling => rounded(moved.celsius()),
            });
            own.seconds = (*seconds > 0.0).then_some(*seconds);
        }
        Operation::Set { dial: Dial::Celsius, value, .. } => own.celsius = Some(*value),
        Operation::Attend { deed } => {
            own.by = Actor::Human;
            if let Deed::Add { from, to, grams } = deed {
                let portion = moved.portions().first();
                own.substance = portion.map(|own| own.reagent.name.clone());
                (own.from, own.to) = (Some(from.clone()), Some(to.clone()));
                own.ml = portion.and_then(|own| own.ml()).map(|ml| (ml * 1e3).round() / 1e3);
                own.grams = own.ml.is_none().then_some(*grams);
            }
        }
        Operation::Agitate {
            until: Until::Seconds(seconds) | Until::SecondsOrDissolved(seconds),
            ..
        }
        | Operation::Spin { seconds, .. }
        | Operation::Await { seconds } => own.seconds = Some(*seconds),
        _ => {}
    }
    own
}

fn materials(settled: &Settled, catalogue: &Catalogue) -> Vec<Material> {
    let (scene, mut materials) = (&settled.scene, Vec::new());
    for reagent in &scene.reagents {
        let mut grams = 0.0;
        for object in &scene.objects {
            let held: f64 = object
                .contents
                .iter()
                .filter(|own| own.substance == reagent.name)
                .map(|own| own.grams)
                .sum();
            let doses = settled.procedure.steps.iter().filter_map(|step| match &step.operation {
                Operation::Transfer {
                    from, amount: Amount::Grams(grams), tool: Some(_), ..
                } if *from == object.name => Some(*grams),
                Operation::Transfer { from, amount: Amount::Ml(ml), tool: Some(_), .. }
                    if *from == object.name =>
                {
                    Some(ml * reagent.grams_per_ml)
                }
                Operation::Attend { deed: Deed::Add { from, grams, .. } }
                    if *from == object.name =>
                {
                    Some(*grams)
                }
                _ => None,
            });
            // A stock that is not poured from also holds some that stays behind.
            let scooped: f64 = doses.sum();
            grams += if held > 0.0 && scooped > 0.0 && (object.fill.is_some() || object.with_person)
            {
                scooped
            } else {
                held
            };
        }
        let ml = (reagent.phase == Phase::Liquid).then(|| rounded(grams / reagent.grams_per_ml));
        materials.push(Material::Reagent { name: reagent.name.clone(), grams: rounded(grams), ml });
    }
    for object in &scene.objects {
        let Ok(model) = catalogue.get(&object.model) else { continue };
        if model.kind == WELL.name {
            continue;
        }
        let colour = COLOURS.iter().find(|(_, srgb)| Some(*srgb) == object.colour);
        let own = match (model.nominal_ml(), colour) {
            (Some(ml), _) => format!("{} mL {}", number(ml), model.kind),
            (None, Some((colour, _))) => format!("{colour} {}", model.kind),
            (None, None) => model.kind.clone(),
        };
        match materials
            .iter_mut()
            .find(|known| matches!(known, Material::Equipment { name, .. } if *name == own))
        {
            Some(Material::Equipment { count, .. }) => *count += 1,
            _ => materials.push(Material::Equipment { name: own, count: 1 }),
        }
    }
    materials
}

fn lines(text: &str, passages: &[Passage], draft: &Draft, diagnostics: &[Diagnostic]) -> Vec<Line> {
    // Where a line has several purposes, the later in this list gives its role.
    const RANKS: [Role; 5] =
        [Role::Note, Role::Title, Role::Material, Role::Step, Role::Unsupported];
    let mut ranks = vec![0; crate::lines(text).count() + 1];
    let acting: BTreeSet<usize> =
        draft.sentences.iter().filter(|own| !own.steps.is_empty()).map(|own| own.line).collect();
    let mut raise = |line: usize, role| {
        if let (Some(own), Some(rank)) =
            (ranks.get_mut(line), RANKS.iter().position(|own| *own == role))
        {
            *own = rank.max(*own);
        }
    };
    // The rows of a list are copied into the step that draws on them, and stay materials.
    let rows = passages
        .iter()
        .filter(|own| matches!(own.purpose, Purpose::Material | Purpose::Ingredient));
    let listed: BTreeSet<usize> =
        rows.flat_map(|own| &own.tokens).map(|own| own.span.line).collect();
    for passage in passages {
        let Some(first) = passage.tokens.first() else { continue };
        let is_negated = Cursor::new(&passage.tokens).sees(NEGATIONS);
        let role = match passage.purpose {
            Purpose::Title | Purpose::Heading => Role::Title,
            Purpose::Material | Purpose::Ingredient => Role::Material,
            Purpose::Step if crate::limits::admit_sentence(&passage.tokens).is_err() => {
                Role::Unsupported
            }
            Purpose::Step if acting.contains(&first.span.line) => Role::Step,
            Purpose::Step if crate::grammar::states(&passage.tokens) => Role::Material,
            Purpose::Step if !is_negated => Role::Step,
            Purpose::Step | Purpose::Note => Role::Note,
        };
        let is_own =
            |line: &usize| role != Role::Step || *line == first.span.line || !listed.contains(line);
        passage
            .tokens
            .iter()
            .map(|own| own.span.line)
            .filter(is_own)
            .for_each(|line| raise(line, role));
    }
    diagnostics
        .iter()
        .filter(|own| own.code != "no-steps")
        .for_each(|own| raise(own.line, Role::Unsupported));
    let with_text = crate::lines(text).zip(1..).filter(|(text, _)| !text.trim().is_empty());
    with_text
        .map(|(text, line)| Line { line, role: RANKS[ranks[line]], text: text.trim_end().into() })
        .collect()
}
