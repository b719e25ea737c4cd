//! What verbs mean. A new family of verbs is a file here and a line in [`FAMILIES`].

mod acidity;
mod beyond;
mod chores;
mod clerical;
mod controls;
mod declare;
mod forms;
mod gauge;
mod handle;
mod heat;
mod meaning;
mod mix;
mod motions;
mod operands;
mod person;
mod pipette;
mod repeat;
mod series;
mod shut;
mod substitution;
mod transfer;
mod volume;
mod wait;
mod weigh;
mod wipe;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub(crate) use beyond::beyond_bench;
pub(crate) use declare::STATEMENT;
pub(crate) use forms::{
    bare_form, from_past, gerund, is_action_in_any_form, is_inflected, misspelt,
};
pub(crate) use mix::CONDITION;
pub(crate) use person::FINISH;

pub(crate) use wait::WAIT;

use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::{Class, has};
use crate::grammar::{Clause, Cursor, Part, Phrase, Preposition, Thing};
use crate::ground::Draft;
use crate::limits::MOST_REPEATS;

const FAMILIES: &[&[Verb]] = &[
    transfer::VERBS,
    volume::VERBS,
    pipette::VERBS,
    mix::VERBS,
    heat::VERBS,
    controls::VERBS,
    gauge::VERBS,
    shut::VERBS,
    wipe::VERBS,
    person::VERBS,
    chores::VERBS,
    handle::VERBS,
    weigh::VERBS,
    wait::VERBS,
    declare::VERBS,
    repeat::VERBS,
    clerical::VERBS,
    beyond::VERBS,
];

pub(crate) struct Verb {
    /// Its synonyms, parted by bars.
    pub words: &'static str,
    pub frame: Frame,
    /// A whole protocol that uses the first of `words`; hints quote its last sentence.
    example: &'static str,
    meaning: meaning::Meaning,
}

/// What may follow a verb, as far as the grammar needs to know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Frame {
    /// An `in` or `on` says where its object is.
    Plain,
    /// An `in` or `on` says where its object goes.
    Goal,
    /// As `Goal`, and a `with` says what is added.
    With,
    /// Any words, which the verb reads by itself.
    Free,
}

impl Verb {
    pub fn example(&self) -> &'static str {
        self.example.rsplit(". ").next().unwrap_or(self.example)
    }

    pub fn is(&self, word: &str) -> bool {
        self.words.split('|').next() == Some(word)
    }

    pub fn is_agitation(&self) -> bool {
        ["stir", "shake", "swirl", "mix", "vortex", "invert"].iter().any(|word| self.is(word))
    }

    pub fn is_thermal(&self) -> bool {
        heat::VERBS.iter().any(|own| own.words == self.words)
    }

    /// It may follow "to", as what the step before was for.
    pub fn is_purpose(&self) -> bool {
        let words =
            ["weigh", "measure", "tare", "read", "switch", "switch on", "switch off", "test"];
        self.is_thermal() || words.iter().any(|word| self.is(word))
    }
}

/// By first word.
static INDEX: LazyLock<BTreeMap<&str, Vec<&Verb>>> = LazyLock::new(|| {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for verb in FAMILIES.iter().copied().flatten() {
        for phrase in verb.words.split('|') {
            index.entry(phrase.split(' ').next().unwrap_or(phrase)).or_default().push(verb);
        }
    }
    index
});

pub(crate) fn verb(cursor: &mut Cursor) -> Option<&'static Verb> {
    cursor.need_not(
        "test tube|test tubes|test strip|test paper|power button|start button|stop button",
    )?;
    cursor.pick_by(INDEX.get(cursor.peek())?.iter().copied(), |verb| verb.words)
}

fn of_word(word: &str) -> Option<&'static Verb> {
    let is_own = |verb: &&Verb| verb.words.split('|').any(|own| own == word);
    INDEX.get(word)?.iter().copied().find(is_own)
}

pub(crate) fn is_verb(word: &str) -> bool {
    of_word(word).is_some()
}

/// It is a verb for something that the robot does.
pub(crate) fn is_action(word: &str) -> bool {
    of_word(word).is_some_and(|verb| verb.frame != Frame::Free)
}

/// Whether, with this after it, the verb may change what a vessel holds.
pub(crate) fn moves_matter(word: &str, mut object: Cursor) -> bool {
    let is_in = |family: &[Verb]| {
        of_word(word).is_some_and(|verb| family.iter().any(|own| own.words == verb.words))
    };
    let is_any =
        |words: &[&str]| of_word(word).is_some_and(|verb| words.iter().any(|own| verb.is(own)));
    while crate::grammar::lexicon::manner(&mut object) {}
    match () {
        () if word == "make" => {
            !object.sees("this|it|sure|each|them|the two|fresh") && !object.is_done()
        }
        () if has("pipette|pipet", word) => !object.is_done() && !object.sees("slow|with care"),
        () if word == "do" => {
            object.sees("the same|so|likewise")
                || object.rest().iter().any(|own| has("again|twice|times|more|each", &own.word))
        }
        () if has("change|load|tip|float|top|complete|correct", word) => {
            let ends_in = word == "tip" && object.rest().iter().any(|own| own.word == "in");
            ends_in || object.sees("the same|that|this|it|up|off|in")
        }
        () if is_any(&["put", "move", "take", "remove"]) => {
            let is_matter = |own: &crate::text::Token| {
                has(
                    "contents|solution|mixture|liquid|half|rest|some|supernatant|powder|everything",
                    &own.word,
                )
            };
            let is_into = object.rest().iter().any(|own| own.word == "into");
            word == "transfer" || is_into || object.rest().iter().take(3).any(is_matter)
        }
        () => {
            is_in(transfer::VERBS)
                || is_in(volume::VERBS)
                || is_in(pipette::VERBS)
                || is_in(repeat::VERBS)
                || is_any(&["dissolve", "combine", "weigh", "discard"])
        }
    }
}

/// Each verb's synonyms, and a protocol whose last sentence begins with the first.
pub fn vocabulary() -> impl Iterator<Item = (Vec<&'static str>, &'static str)> {
    // That one stands for a sentence that the grammar has reworded, and nobody writes it.
    let written = FAMILIES.iter().copied().flatten().filter(|verb| verb.words != FINISH);
    written.map(|verb| (verb.words.split('|').collect(), verb.example))
}

/// A few verbs, for a hint.
pub(crate) fn examples() -> &'static str {
    "add, pour, pipette, weigh, stir, heat, measure, open, put or wait"
}

/// Adds what the clause asks for to the draft.
pub(crate) fn apply(draft: &mut Draft, mut clause: Clause) -> Outcome {
    draft.span = clause.span;
    if clause.negated {
        let words = crate::text::quote(&clause.tokens);
        draft.assume(format!("Nothing is done for “{words}”."));
        return Ok(());
    }
    if clause.meanwhile && clause.verb.frame != Frame::Free {
        draft.assume(format!("The robot has one arm, so the {} is done in turn.", clause.word));
    }
    clause.is_lenient = !draft.is_qualitative;
    for (fault, span) in
        clause.take(
            |part, span| {
                if let Part::Unused(own) = part { Some((own.clone(), span)) } else { None }
            },
        )
    {
        if !clause.is_lenient {
            return Err(*fault);
        }
        draft.pass_over(span, &clause.words_at(span));
    }
    if clause.is_recalled && is_done_or_to_come(draft, &clause) {
        return Ok(());
    }
    if !clause.says("ph") {
        for span in clause.take(|part, span| matches!(part, Part::Alternative(_)).then_some(span)) {
            draft.assume(format!(
                "The first choice is taken, and not “{}”.",
                clause.words_at(span).trim_start_matches([',', ' '])
            ));
        }
    }
    if is_about_all_that_waits(draft, &clause) {
        draft.pool_waiting()?;
    }
    let said = clause.parts.clone();
    // "Shake it three times" is one step, which the verb sizes by itself.
    let is_counted = clause.verb.is_agitation()
        || clause.verb.is("pour")
        || (clause.says("down") && clause.says("up|upside"));
    let times = if is_counted { None } else { clause.times() };
    let first = draft.steps.len();
    if let Some(sentence) = draft.sentences.last_mut().filter(|_| clause.verb.frame != Frame::Free)
    {
        sentence.clauses.push(Clause { parts: said, ..clause.clone() });
    }
    let is_tip = |thing: &Thing| thing.class() == Some(Class::Tip);
    draft.wants_fresh_tips = !clause.thing().is_some_and(is_tip)
        && clause.thing_after(&[Preposition::With], is_tip).is_some();
    draft.is_cluttered |= clause.says("collisions|cluttered|crowded");
    let meant = meaning::of(draft, &clause)(draft, &mut clause);
    (draft.span, draft.wants_fresh_tips) = (clause.span, false);
    meant?;
    clause.finish()?;
    for (_, span) in clause.parts.iter().filter(|own| !matches!(own.0, Part::Particle(_))) {
        draft.pass_over(*span, &clause.words_at(*span));
    }
    again(draft, first..draft.steps.len(), times.unwrap_or(1) - 1)
}

/// "After adding the salt" only recalls a step, and "before adding the acid" announces one.
fn is_done_or_to_come(draft: &mut Draft, clause: &Clause) -> bool {
    let is_spelled_out = crate::grammar::has_quantity(&clause.tokens);
    let recent = draft.sentences.iter().rev().take(3).flat_map(|own| &own.clauses);
    let is_recent = recent.clone().any(|own| {
        own.verb.words == clause.verb.words
            || (own.verb.is_agitation() && clause.verb.is_agitation())
    }) || matches!(draft.last_act(), Some(crate::ground::Act::Chore { what, .. }) if clause.verb.is(what));
    let names = clause.parts.iter().filter_map(|(part, _)| match part {
        Part::Object(Phrase::Matter(own)) => Some(own),
        _ => None,
    });
    let unmet: Vec<_> = names.filter(|own| draft.is_unmet(own)).cloned().collect();
    if is_spelled_out {
        return false;
    }
    if !clause.says("before") {
        return is_recent && unmet.is_empty();
    }
    let is_announced =
        clause.verb.frame == Frame::Free || (clause.verb.is("add") && !unmet.is_empty());
    if is_announced {
        draft.pending.announced.extend(unmet);
    }
    is_announced
}

/// As "Dissolve in 100 mL of water" is, after several powders have been weighed out.
fn is_about_all_that_waits(draft: &Draft, clause: &Clause) -> bool {
    let names_one = clause.has(|part| match part {
        Part::Object(Phrase::Thing(own)) => own.noun.is_some(),
        Part::Object(Phrase::Matter(own)) => {
            own.within.is_some()
                || (own.name.is_some() && own.exact().is_none())
                || own.exact().is_some_and(|dose| dose.dimension != crate::grammar::Dimension::Ml)
        }
        _ => false,
    });
    let joins = ["add", "pour", "move", "dissolve", "mix", "combine", "fill"]
        .iter()
        .any(|word| clause.verb.is(word));
    joins && !names_one && !clause.says("each|separately|separate") && !draft.has_drawn()
}

/// Does these steps `times` more times.
fn again(draft: &mut Draft, steps: std::ops::Range<usize>, times: usize) -> Outcome {
    if times > MOST_REPEATS {
        let message = format!("a step can be repeated {MOST_REPEATS} times at most");
        return Err(draft.span.fault(Code::TooLong, message, "use fewer, larger steps"));
    }
    let acts: Vec<_> = draft.steps[steps].iter().map(|step| step.act.clone()).collect();
    (0..times).flat_map(|_| acts.clone()).try_for_each(|act| draft.perform(act))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_belongs_to_two_verbs() {
        let mut words: Vec<_> =
            FAMILIES.iter().copied().flatten().flat_map(|verb| verb.words.split('|')).collect();
        words.sort_unstable();
        let twice: Vec<_> = words.windows(2).filter(|pair| pair[0] == pair[1]).collect();
        assert!(twice.is_empty(), "{twice:?}");
    }

    #[test]
    fn every_synonym_of_every_verb_reads_as_the_first_does() {
        let catalogue = crate::testing::catalogue();
        for verb in FAMILIES.iter().copied().flatten() {
            let (before, last) = verb.example.rsplit_once(". ").unwrap_or(("", verb.example));
            let first = verb.words.split('|').next().unwrap();
            assert!(last.to_lowercase().starts_with(first), "{last}");
            let read = |word: &str| {
                let text = format!("{before}. {word}{}.", &last[first.len()..]);
                let compiled = crate::compile(&text, &catalogue);
                let codes: Vec<_> =
                    compiled.check.diagnostics.into_iter().map(|own| own.code).collect();
                (compiled.procedure, codes)
            };
            let expected = read(first);
            let is_beyond = beyond::VERBS.iter().any(|own| own.words == verb.words);
            assert_eq!(
                expected.1,
                if is_beyond { vec!["beyond-bench"] } else { vec![] },
                "{first}"
            );
            for word in verb.words.split('|') {
                assert_eq!(read(word), expected, "{word}");
            }
        }
    }
}
