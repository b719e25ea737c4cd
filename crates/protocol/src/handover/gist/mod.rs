//! A second, shallow reader. It gives the gist of any clause, in any voice, and never refuses one.
//!
//! Nothing that it reads becomes a dose of the robot's. It tells what is a person's work, and what
//! was understood of the steps that could not be grounded.

mod clauses;
mod doses;
mod measures;
mod names;
pub(crate) mod verbs;

pub(crate) use doses::{Dose, Kind};
pub(crate) use verbs::Family;
use verbs::Verb;

use crate::diagnostic::Span;
use crate::grammar::Cursor;
use crate::grammar::lexicon::has;
use crate::grammar::quantity::Dimension;
use crate::text::Token;
use clauses::Part;
use measures::{Measure, ends_with, lead};

/// Of one clause.
pub(crate) struct Gist {
    pub tokens: Vec<Token>,
    pub verb: Option<Verb>,
    /// Where the verb stands in `tokens`.
    pub verb_at: std::ops::Range<usize>,
    /// The verbs that say how it is done, or until when.
    pub means: Vec<Verb>,
    pub is_negated: bool,
    /// It only says when, or what for.
    pub is_aside: bool,
    /// What it is done to, without its article.
    pub object: Vec<Token>,
    pub from: Option<String>,
    /// The preposition, and the words from there on.
    pub goal: Option<(String, Vec<Token>)>,
    pub doses: Vec<Dose>,
    /// One for each stage, or each alternative.
    pub settings: Vec<Setting>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Setting {
    pub celsius: Option<f64>,
    pub seconds: Option<f64>,
    /// The time passes before the step: "after 5 min".
    pub is_delay: bool,
    pub span: Span,
}

impl Gist {
    pub fn family(&self) -> Option<Family> {
        self.verb.map(|own| own.family)
    }

    /// A first word that no list has, and that is formed as verbs are.
    pub fn strange_verb(&self) -> Option<&str> {
        let word = self.tokens.first()?.word.as_str();
        let is_verb = ["ise", "ize", "ify", "ate"].iter().any(|own| word.ends_with(own));
        (is_verb && !self.settings.is_empty()).then_some(word)
    }

    /// Whether its verb is one of these.
    pub fn is(&self, verbs: &str) -> bool {
        self.verb.is_some_and(|own| has(verbs, own.word))
    }

    /// Where it goes, with its article.
    pub fn goal_phrase(&self) -> &[Token] {
        let words = self.goal.as_ref().map_or(&[][..], |own| &own.1);
        &words[..words.len() - names::leading(words).1.len()]
    }

    /// Whether any of these phrases is in it.
    pub fn says(&self, phrases: &str) -> bool {
        (0..self.tokens.len()).any(|at| Cursor::new(&self.tokens[at..]).sees(phrases))
    }

    pub fn after_verb(&self) -> &[Token] {
        &self.tokens[self.verb_at.end..]
    }

    pub fn object_name(&self) -> Option<String> {
        names::text(&self.object)
    }

    /// Where it goes, without its article.
    pub fn destination(&self) -> &[Token] {
        self.goal.as_ref().map_or(&[], |(_, words)| names::leading(words).0)
    }
}

pub(crate) fn read(tokens: &[Token]) -> Vec<Gist> {
    clauses::parts(&measures::unglued(tokens)).into_iter().map(gist).collect()
}

fn gist(part: Part) -> Gist {
    let measures = measures::measures(&part.tokens);
    let object = object(&part, &measures).to_vec();
    let mut doses = doses::doses(&part, &measures);
    let with = phrase_after(&part, "with|using|adding")
        .and_then(|(_, own)| names::text(names::leading(own).0));
    let is_matter = object.last().is_some_and(|own| {
        !names::is_container(own) && !has("it|them|volume|following", &own.word)
    });
    let usual = with.or_else(|| names::text(&object).filter(|_| is_matter));
    // In "1 mL or 2 mL of buffer", the name is said once.
    let mut next: Option<(bool, String)> = None;
    for dose in doses.iter_mut().rev() {
        let shared = next.clone().filter(|own| own.0 == dose.is_volume && dose.kind != Kind::Level);
        let is_alternative = part.tokens.iter().any(|own| has("or|and", &own.word));
        next = dose.substance.clone().map(|name| (dose.is_volume, name)).or(next);
        let shared = shared.filter(|_| is_alternative && usual.is_none()).map(|own| own.1);
        dose.substance = dose.substance.take().or(shared).or_else(|| usual.clone());
    }
    let goal = phrase_after(&part, "into|onto|to|in to|on to")
        .or_else(|| phrase_after(&part, "in|on|over"));
    Gist {
        verb: part.verb,
        verb_at: part.at.clone(),
        is_negated: part.is_negated,
        is_aside: part.is_aside,
        object,
        from: phrase_after(&part, "from|out of")
            .and_then(|(_, own)| names::text(names::leading(own).0)),
        goal: goal.map(|(preposition, words)| (preposition.word.clone(), words.to_vec())),
        doses,
        settings: settings(&part, &measures),
        means: part.means,
        tokens: part.tokens,
    }
}

fn object<'a>(part: &'a Part, measures: &[Measure]) -> &'a [Token] {
    if part.is_passive {
        let subject = names::leading(&part.tokens[..part.at.start]).0;
        if !subject.is_empty() {
            return subject;
        }
    }
    let mut cursor = Cursor::new(&part.tokens[part.at.end..]);
    while cursor.eat("up|down|out|off|away|back|together|gently|carefully|slowly|well|briefly") {}
    let at = part.tokens.len() - cursor.rest().len();
    let is_measured =
        measures.iter().any(|own| own.at.start == at) && !names::begins_container(cursor.rest());
    if is_measured || part.verb.is_none() { &[] } else { names::leading(cursor.rest()).0 }
}

/// The first of `prepositions` that has a name after it, and the words from that name on.
fn phrase_after<'a>(part: &'a Part, prepositions: &str) -> Option<(&'a Token, &'a [Token])> {
    let places = (part.at.end..part.tokens.len()).chain(0..part.at.start);
    places.into_iter().find_map(|at| {
        let mut cursor = Cursor::new(&part.tokens[at..]);
        let preposition = cursor.token()?;
        cursor.need(prepositions)?;
        let is_aim = preposition.word == "to"
            && cursor.probe(|c| verbs::verb(c, verbs::Form::Bare).is_some() || c.sees("avoid|prevent|help|reach|give|achieve|minimize|minimise"))
            && !names::begins_container(cursor.rest());
        let name = names::leading(cursor.rest()).0;
        let is_setting = name.iter().any(|own| has("°|c|ph|temperature|volume|concentration|rt|boil|use|order|step|duplicate|triplicate", &own.word));
        (!is_aim && !is_setting && names::text(name).is_some()).then(|| (preposition, cursor.rest()))
    })
}

fn settings(part: &Part, measures: &[Measure]) -> Vec<Setting> {
    let tokens = part.tokens.as_slice();
    let mut settings: Vec<Setting> = Vec::new();
    let mut read_to = 0;
    for own in measures {
        let is_time = own.dimension == Dimension::Seconds;
        if !(is_time || own.dimension == Dimension::Celsius)
            || ends_with(lead(tokens, own), "every")
        {
            continue;
        }
        let is_fronted = own.at.end <= part.at.start && has("after|once|when", &tokens[0].word);
        let is_delay = is_time && (is_fronted || ends_with(lead(tokens, own), "after"));
        let between = tokens.get(read_to..own.at.start).unwrap_or_default();
        let is_apart = between.iter().any(|own| own.word == "or");
        read_to = own.at.end;
        let has_room = |last: &Setting| {
            (if is_time { last.seconds } else { last.celsius }).is_none() && !last.is_delay
        };
        if is_delay || is_apart || !settings.last().is_some_and(has_room) {
            settings.push(Setting { is_delay, span: own.span, ..Setting::default() });
        }
        if let Some(last) = settings.last_mut() {
            *if is_time { &mut last.seconds } else { &mut last.celsius } = Some(own.value);
        }
    }
    settings
}
