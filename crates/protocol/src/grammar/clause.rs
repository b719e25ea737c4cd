//! A verb and its parts. A verb takes the parts that it understands; any left are a diagnostic.

use labwright_world::EndPoint;

use super::{Phrase, Quantity, Thing};
use crate::Temperature;
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::text::Token;
use crate::verbs::Verb;

#[derive(Clone)]
pub(crate) struct Clause {
    pub verb: &'static Verb,
    /// As written, in lower case.
    pub word: String,
    pub verb_span: Span,
    /// All its words.
    pub tokens: Vec<Token>,
    pub span: Span,
    pub parts: Vec<(Part, Span)>,
    pub negated: bool,
    /// It has no verb of its own, and repeats that of the clause before.
    pub gapped: bool,
    /// It is to be done "while" the clause before is.
    pub meanwhile: bool,
    /// Another clause follows in the same sentence.
    pub followed: bool,
    /// It comes after "before" or "after", and may only speak of another step.
    pub is_recalled: bool,
    /// Parts that its verb cannot use may be passed over, if they change no amount.
    pub is_lenient: bool,
    /// A person does it, and the robot waits.
    pub by_person: bool,
}

#[derive(Clone)]
pub(crate) enum Part {
    Object(Phrase),
    After(Preposition, Phrase),
    Duration(Quantity),
    /// "Up to 100 mL".
    Level(Quantity),
    /// "Until the balance reads 5 g".
    Reading(Quantity),
    Until(Ending),
    /// With what is to reach it, if an "until" says.
    Heat(Temperature, Option<Box<Phrase>>),
    /// A pH or a colour; none for whichever change of colour comes.
    End(Option<EndPoint>),
    /// "To the mark".
    Mark,
    Value(Value),
    Times(usize),
    /// "Back", "down" and the like.
    Particle(&'static str),
    /// "By swirling".
    Means(&'static str),
    /// "Where it was".
    Home,
    Respectively,
    /// "Or glucose", "or overnight".
    Alternative(Option<Phrase>),
    /// Words that cannot be read, and that give no amount and name no vessel.
    Unused(Box<Fault>),
}

impl Part {
    /// Whether leaving it out could not change what any vessel holds.
    fn is_incidental(&self) -> bool {
        use Preposition::{From, In, Into, To, With};
        match self {
            Self::After(preposition, Phrase::Thing(thing)) => {
                let is_holder = thing.names_vessel() || thing.noun.is_none();
                !is_holder
                    || (thing.holding.is_empty()
                        && ![From, In, Into, To].contains(preposition)
                        && (thing.noun.is_some() || *preposition != With))
            }
            Self::After(_, Phrase::Matter(matter)) => {
                matter.dose.is_none()
                    && matter.within.is_none()
                    && matter.name.as_ref().is_some_and(|name| {
                        let words = crate::text::spoken(&name.text, matter.span);
                        !super::unmeasured::at_substance(super::Cursor::new(&words))
                    })
                    && !matter.is_plainly_a_substance()
            }
            Self::Particle(word) => *word != "back",
            Self::Until(_) | Self::Value(_) | Self::Means(_) | Self::Home => true,
            _ => false,
        }
    }
}

/// What an instrument is set to, other than a temperature.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Value {
    Rpm(f64),
    Gravities(f64),
    /// A share of full speed.
    Pace(f64),
    Nanometres(f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Preposition {
    Into,
    Onto,
    To,
    In,
    On,
    Over,
    From,
    With,
    Between,
    Of,
    Through,
    /// As in "swap this for that" and "weigh this against that".
    For,
    Under,
}

impl Preposition {
    pub fn is_goal(self) -> bool {
        matches!(self, Self::Into | Self::Onto | Self::To | Self::In | Self::On | Self::Over)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Dissolved,
    Mixed,
    Empty,
    Steady,
    /// "Added", "finished".
    Done,
    /// Something that the bench cannot tell.
    Unknown,
}

pub(super) fn unknowable(span: Span, words: &str) -> Fault {
    let message = format!("there is no way to know how much or how long “{words}” is");
    span.fault(Code::MissingAmount, message, "give an amount or a time, like `20 mL` or `for 30 s`")
}

impl Clause {
    pub fn has(&self, test: impl Fn(&Part) -> bool) -> bool {
        self.parts.iter().any(|(part, _)| test(part))
    }

    /// Whether any of `words` is among its own.
    pub fn says(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| super::lexicon::has(words, &token.word))
    }

    /// A fault that its verb's example helps with.
    pub fn fault(&self, span: Span, code: Code, message: impl Into<String>) -> Fault {
        span.fault(code, message, format!("write it like `{}`", self.verb.example()))
    }

    /// Removes the parts that `wanted` gives something for.
    pub fn take<T>(&mut self, mut wanted: impl FnMut(&Part, Span) -> Option<T>) -> Vec<T> {
        let mut taken = Vec::new();
        self.parts
            .retain(|(part, span)| wanted(part, *span).map(|found| taken.push(found)).is_none());
        taken
    }

    /// Removes only the first such part, so that a second is reported.
    pub fn take_one<T>(&mut self, mut wanted: impl FnMut(&Part, Span) -> Option<T>) -> Option<T> {
        let mut open = true;
        let once = |part: &Part, span| wanted(part, span).filter(|_| std::mem::take(&mut open));
        self.take(once).pop()
    }

    pub fn objects(&mut self) -> Vec<Phrase> {
        self.take(
            |part, _| if let Part::Object(phrase) = part { Some(phrase.clone()) } else { None },
        )
    }

    /// The phrases after the first of `prepositions` that the clause has.
    pub fn after(&mut self, prepositions: &[Preposition]) -> Vec<Phrase> {
        let phrases = |wanted: &Preposition| {
            self.take(|part, _| match part {
                Part::After(own, phrase) if own == wanted => Some(phrase.clone()),
                _ => None,
            })
        };
        prepositions.iter().map(phrases).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// A thing after one of `prepositions` that passes `test`.
    pub fn thing_after(
        &mut self,
        prepositions: &[Preposition],
        test: impl Fn(&Thing) -> bool,
    ) -> Option<Thing> {
        self.take_one(|part, _| match part {
            Part::After(own, Phrase::Thing(thing)) if prepositions.contains(own) && test(thing) => {
                Some(thing.clone())
            }
            _ => None,
        })
    }

    pub fn duration(&mut self) -> Option<Quantity> {
        self.take_one(
            |part, _| if let Part::Duration(own) = part { Some(own.clone()) } else { None },
        )
    }

    pub fn level(&mut self) -> Option<Quantity> {
        self.take_one(|part, _| if let Part::Level(own) = part { Some(own.clone()) } else { None })
    }

    pub fn heat(&mut self) -> Option<Temperature> {
        self.take_one(|part, _| if let Part::Heat(own, _) = part { Some(*own) } else { None })
    }

    pub fn end(&mut self) -> Option<Option<EndPoint>> {
        self.take_one(|part, _| if let Part::End(own) = part { Some(*own) } else { None })
    }

    pub fn value(&mut self) -> Option<Value> {
        self.take_one(|part, _| if let Part::Value(own) = part { Some(*own) } else { None })
    }

    /// Its first object, if that is a thing.
    pub fn thing(&self) -> Option<&Thing> {
        match self.parts.iter().find(|(part, _)| matches!(part, Part::Object(_))) {
            Some((Part::Object(Phrase::Thing(thing)), _)) => Some(thing),
            _ => None,
        }
    }

    pub fn push(&mut self, part: Part) {
        self.parts.push((part, self.verb_span));
    }

    pub fn times(&mut self) -> Option<usize> {
        self.take_one(|part, _| if let Part::Times(count) = part { Some(*count) } else { None })
    }

    pub fn until(&mut self, wanted: Ending) -> Option<()> {
        self.take(|part, _| matches!(part, Part::Until(own) if *own == wanted).then_some(())).pop()
    }

    pub fn particle(&mut self, words: &str) -> bool {
        let wanted = |word| super::lexicon::has(words, word);
        !self
            .take(|part, _| matches!(part, Part::Particle(word) if wanted(word)).then_some(()))
            .is_empty()
    }

    pub fn flag(&mut self, test: fn(&Part) -> bool) -> bool {
        !self.take(|part, _| test(part).then_some(())).is_empty()
    }

    /// The words that lie within `span`.
    pub fn words_at(&self, span: Span) -> String {
        let inside = |token: &&Token| {
            token.span.line == span.line
                && (span.column..span.column + span.length).contains(&token.span.column)
        };
        crate::text::quote(&self.tokens.iter().filter(inside).cloned().collect::<Vec<_>>())
    }

    /// Fails if a part is left that the verb did not take.
    pub fn finish(&self) -> Outcome {
        let is_remark = |(part, span): &&(Part, Span)| {
            let before = self.tokens.iter().take_while(|token| token.span <= *span);
            let depth: i32 =
                before.map(|own| i32::from(own.word == "(") - i32::from(own.word == ")")).sum();
            depth > 0
                && matches!(
                    part,
                    Part::Duration(_)
                        | Part::Heat(..)
                        | Part::Value(_)
                        | Part::End(_)
                        | Part::Level(_)
                        | Part::Until(_)
                )
        };
        let Some((part, span)) = self
            .parts
            .iter()
            .find(|own| !(is_remark(own) || self.is_lenient && own.0.is_incidental()))
        else {
            return Ok(());
        };
        let words = self.words_at(*span);
        Err(match part {
            Part::Until(..) | Part::Reading(_) | Part::End(_) => unknowable(*span, &words),
            _ => span.fault(
                Code::UnreadWords,
                format!("cannot use “{words}” with “{}”", self.word),
                format!("write it like `{}`", self.verb.example()),
            ),
        })
    }
}
