//! Adds to the grounded steps what only the shallow reader understood.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::rounded_finely;
use crate::diagnostic::Span;
use crate::grammar::lexicon::has;
use crate::ground::Draft;
use crate::handover::gist::{self, Dose, Family, Gist, Kind, Setting};
use crate::text::{Passage, Purpose, Token, quote};
use crate::wording::{duration, number};
use crate::{Actor, Amount, Diagnostic, StepSummary};

/// A line and a column.
type Point = (usize, usize);
pub(super) type Placed = (Span, StepSummary);

fn start(span: Span) -> Point {
    (span.line, span.column)
}

fn end(span: Span) -> Point {
    (span.line, span.column + span.length.max(1))
}

fn extent(tokens: &[Token]) -> std::ops::Range<Point> {
    let first = tokens.iter().map(|own| start(own.span)).min().unwrap_or_default();
    first..tokens.iter().map(|own| end(own.span)).max().unwrap_or(first)
}

/// Gives `steps` the times and temperatures that their words state. If the protocol is refused, it
/// returns the steps that they lack.
pub(super) fn complete(
    steps: &mut [Placed],
    passages: &[Passage],
    diagnostics: &[Diagnostic],
) -> Vec<Placed> {
    let mut by_start = BTreeMap::<Point, Vec<usize>>::new();
    for (at, (span, _)) in steps.iter().enumerate() {
        by_start.entry(start(*span)).or_default().push(at);
    }
    let faults: BTreeSet<Point> = diagnostics.iter().map(|own| (own.line, own.column)).collect();
    let mut lacking = Vec::new();
    // The rows of a list are copied into the step that draws on them, and are read there.
    let in_steps = passages.iter().filter(|own| own.purpose == Purpose::Step);
    let copied: BTreeSet<Point> =
        in_steps.flat_map(|own| &own.tokens).map(|own| start(own.span)).collect();
    for passage in passages {
        let is_copied = || passage.tokens.iter().any(|own| copied.contains(&start(own.span)));
        let is_note = passage.purpose == Purpose::Note;
        let is_own = passage.purpose == Purpose::Step
            || (passage.purpose == Purpose::Ingredient && !is_copied());
        if !(is_own || is_note) || crate::limits::admit_sentence(&passage.tokens).is_err() {
            continue;
        }
        let extent = extent(&passage.tokens);
        let own = by_start.range(extent.clone()).flat_map(|(_, own)| own).copied().collect();
        let mut sentence = Sentence {
            steps,
            own,
            dosed: BTreeSet::new(),
            is_refused: !diagnostics.is_empty(),
            has_fault: faults.range(extent).next().is_some(),
            by_person: crate::grammar::names_a_person(&passage.tokens),
        };
        for gist in gist::read(&passage.tokens) {
            // How a thing is to be stored is a person's step, even if it is told as a remark.
            let is_storage = gist.is("store|keep|freeze|refrigerate") && !gist.settings.is_empty();
            if !gist.is_negated
                && !is_remark(&gist)
                && (is_storage || is_order(&gist, passage) || !is_note)
            {
                lacking.extend(sentence.complete(&gist));
            }
        }
    }
    lacking
}

/// It opens the passage with a verb, and says for how long or how hot.
fn is_order(gist: &Gist, passage: &Passage) -> bool {
    let opens = gist.tokens.get(gist.verb_at.start).map(|own| own.span)
        == passage.tokens.first().map(|own| own.span);
    opens && !gist.settings.is_empty() && gist.family().is_some_and(|own| own != Family::Note)
}

/// With no verb of the laboratory, it says how things are: "this takes 2 h".
fn is_remark(gist: &Gist) -> bool {
    const STATES: &str = "is|are|was|were|has|have|takes|take|will|should|can|may|holds|contains|\
                          corresponds|gives|yields|lasts|requires|equals";
    let main = gist.tokens.iter().take_while(|own| !has("while|until|when|if|which", &own.word));
    gist.verb.is_none() && main.into_iter().any(|own| has(STATES, &own.word))
}

struct Sentence<'a> {
    steps: &'a mut [Placed],
    /// Those of `steps` that its words ask for.
    own: Vec<usize>,
    /// Those that a dose has been found for.
    dosed: BTreeSet<usize>,
    is_refused: bool,
    has_fault: bool,
    by_person: bool,
}

fn is_near(one: Option<f64>, other: f64) -> bool {
    one.is_some_and(|own| (own - other).abs() <= 0.004 * other.abs())
}

impl Sentence<'_> {
    fn complete(&mut self, gist: &Gist) -> Vec<Placed> {
        let extent = extent(&gist.tokens);
        let overlaps = |at: &usize| {
            let span = self.steps[*at].0;
            start(span) < extent.end && extent.start < end(span)
        };
        let grounded: Vec<usize> = self.own.iter().copied().filter(overlaps).collect();
        let doses: Vec<_> =
            gist.doses.iter().filter(|own| !self.states_dose(gist, &grounded, own)).collect();
        let lacking = gist.settings.iter().map(|own| self.state_setting(&grounded, *own));
        let lacking = lacking.filter(|own| own.celsius.or(own.seconds).is_some());
        let (delays, settings): (Vec<_>, Vec<_>) = lacking.partition(|own| own.is_delay);
        if !self.is_refused {
            return Vec::new();
        }
        let wait = |own: &Setting| {
            let text = format!("Wait{}", conditions(*own));
            let (line, seconds) = (own.span.line, own.seconds);
            (
                own.span,
                StepSummary { line, op: "wait".into(), text, seconds, ..StepSummary::default() },
            )
        };
        let mut entries: Vec<_> = delays.iter().map(wait).collect();
        let mut settings = settings.into_iter();
        for dose in &doses {
            entries.push(self.entry(gist, Some(dose), settings.next()));
        }
        entries.extend(settings.map(|own| self.entry(gist, None, Some(own))));
        entries.dedup_by(|next, last| next.1 == last.1);
        let is_process =
            matches!(gist.family(), Some(Family::Mix | Family::Heat | Family::Cool | Family::Spin));
        let is_unlisted = grounded.is_empty() && entries.len() == delays.len();
        if is_unlisted && gist.verb.is_some() && !gist.is_aside && (self.has_fault || is_process) {
            entries.push(self.entry(gist, None, None));
        }
        entries
    }

    /// Whether a step has the dose, or has now been given it.
    fn states_dose(&mut self, gist: &Gist, grounded: &[usize], dose: &Dose) -> bool {
        let amount = |step: &StepSummary| if dose.is_volume { step.ml } else { step.grams };
        let free = |at: &&usize| !self.dosed.contains(at);
        let same = self
            .own
            .iter()
            .filter(free)
            .find(|at| is_near(amount(&self.steps[**at].1), dose.value));
        if let Some(&at) = same {
            let step = &mut self.steps[at].1;
            if self.is_refused && step.substance.is_none() {
                step.substance = dose.substance.clone();
            }
            return self.dosed.insert(at);
        }
        // A volume of powder is weighed out.
        let is_weighed = |at: &&usize| {
            let step = &self.steps[**at].1;
            step.simulated
                && amount(step).is_none()
                && step.substance.is_some()
                && step.substance == dose.substance
        };
        if let Some(&at) = grounded.iter().filter(free).find(is_weighed).filter(|_| self.is_refused)
        {
            give(&mut self.steps[at].1, dose);
            return self.dosed.insert(at);
        }
        // The size of an aliquot is in the step's words, and is no dose of the person's.
        let is_real = self.is_refused
            || (matches!(gist.family(), Some(Family::Alter | Family::Export))
                && dose.kind != Kind::Portion);
        let listed = grounded.iter().filter(free).find(|at| !self.steps[**at].1.simulated);
        if let Some(&at) = listed.filter(|_| is_real) {
            give(&mut self.steps[at].1, dose);
            return self.dosed.insert(at);
        }
        !self.has_fault && grounded.iter().any(|at| self.steps[*at].1.op == "transfer")
    }

    /// Gives back what no step has, or can be given.
    fn state_setting(&mut self, grounded: &[usize], mut setting: Setting) -> Setting {
        for at in &self.own {
            let step = &self.steps[*at].1;
            setting.celsius.take_if(|own| is_near(step.celsius, *own));
            setting.seconds.take_if(|own| is_near(step.seconds, *own));
        }
        let is_process = |at: &&usize| {
            let step = &self.steps[**at].1;
            step.by == Actor::Human || has("temper|spin|agitate|await", &step.op)
        };
        let Some(&last) = grounded.iter().rfind(is_process).filter(|_| !setting.is_delay) else {
            return setting;
        };
        // A person does the same to each of the vessels that the words name.
        let is_alike = |at: &usize| {
            *at == last
                || (self.steps[*at].1.by == Actor::Human && self.steps[*at].0 == self.steps[last].0)
        };
        let alike: Vec<usize> = grounded.iter().copied().filter(is_alike).collect();
        let left = alike.into_iter().map(|at| impose(&mut self.steps[at].1, setting));
        left.fold(setting, |_, left| left)
    }

    fn entry(&self, gist: &Gist, dose: Option<&Dose>, setting: Option<Setting>) -> Placed {
        let verb = gist.tokens.get(gist.verb_at.start).map(|own| own.span);
        let span =
            dose.map(|own| own.span).or(setting.map(|own| own.span)).or(verb).unwrap_or_default();
        let usual = if dose.is_some() { "add" } else { "treat" };
        let op = gist.verb.map(|own| own.word).or_else(|| gist.strange_verb()).unwrap_or(usual);
        let is_persons = self.by_person || crate::handover::is_persons(gist);
        let setting = setting.unwrap_or_default();
        let mut step = StepSummary {
            line: span.line,
            op: op.into(),
            by: if is_persons { Actor::Human } else { Actor::Robot },
            from: gist.from.clone(),
            to: Some(quote(gist.destination())).filter(|own| !own.is_empty()),
            celsius: setting.celsius,
            seconds: setting.seconds,
            ..StepSummary::default()
        };
        dose.inspect(|own| give(&mut step, own));
        step.to.take_if(|own| Some(&*own) == step.substance.as_ref());
        step.text = text(gist, dose, &step) + &conditions(setting);
        (span, step)
    }
}

/// Gives back what the step has no room for.
fn impose(step: &mut StepSummary, mut setting: Setting) -> Setting {
    let given = Setting {
        celsius: setting.celsius.take_if(|_| step.celsius.is_none()),
        seconds: setting.seconds.take_if(|_| step.seconds.is_none()),
        ..setting
    };
    (step.celsius, step.seconds) = (step.celsius.or(given.celsius), step.seconds.or(given.seconds));
    // A step that is in the protocol's own words has them already.
    let is_worded = step.simulated || step.text.starts_with(Draft::SAME_VISIT);
    match (conditions(given), step.by) {
        (words, _) if words.is_empty() || !is_worded => {}
        (words, Actor::Human) => step.text += &words,
        (words, Actor::Robot) => step.text += &format!(" (the text says{words})"),
    }
    setting
}

fn give(step: &mut StepSummary, dose: &Dose) {
    step.substance = dose.substance.clone();
    *if dose.is_volume { &mut step.ml } else { &mut step.grams } = Some(rounded_finely(dose.value));
}

fn text(gist: &Gist, dose: Option<&Dose>, step: &StepSummary) -> String {
    let mut text = super::capitalised(&step.op);
    let object = gist.object_name().filter(|own| Some(own) != step.substance.as_ref());
    if let Some(object) = &object {
        text += &format!(" {object}");
    }
    if let Some(dose) = dose {
        let amount =
            if dose.is_volume { Amount::Ml(dose.value) } else { Amount::Grams(dose.value) };
        text += if object.is_some() { ": " } else { " " };
        text += &match (&dose.substance, dose.kind) {
            (Some(name), Kind::Level) => format!("{name} up to a total of {amount}"),
            (None, Kind::Level) => format!("up to a total of {amount}"),
            (Some(name), _) => format!("{amount} of {name}"),
            (None, _) => amount.to_string(),
        };
    }
    if let Some(from) = &step.from {
        text += &format!(" from {from}");
    }
    if let (Some(to), Some((preposition, _))) = (&step.to, &gist.goal) {
        text += &format!(" {preposition} {to}");
    }
    text
}

/// Like " at 4 °C for 10 min".
fn conditions(setting: Setting) -> String {
    let celsius = setting.celsius.map(|own| format!(" at {} °C", number(own)));
    let time = setting.seconds.map(|seconds| match seconds / 86_400.0 {
        days @ 3.0.. => format!(" for {} days", number(days)),
        _ => format!(" for {}", duration(seconds)),
    });
    celsius.into_iter().chain(time).collect()
}

/// Each of `more` goes after the last of `steps` whose words are not later than its own.
pub(super) fn merged(steps: Vec<Placed>, mut more: Vec<Placed>) -> Vec<Placed> {
    more.sort_by_key(|(span, _)| std::cmp::Reverse(start(*span)));
    more.chunk_by_mut(|one, other| start(one.0) == start(other.0)).for_each(<[_]>::reverse);
    let (mut all, mut more) = (Vec::new(), more.into_iter().peekable());
    for step in steps.into_iter().rev() {
        all.extend(std::iter::from_fn(|| more.next_if(|own| start(own.0) >= start(step.0))));
        all.push(step);
    }
    all.extend(more);
    all.reverse();
    all
}

#[cfg(test)]
mod tests;
