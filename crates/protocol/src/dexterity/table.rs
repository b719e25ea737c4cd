//! What has been read so far.

use labwright_world::SceneObject;

use super::words::Colour;
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::text::{Token, quote, span_of};
use crate::{Arms, Assumption, Feat, Goal};

/// More would not lie within a small arm's reach.
const MOST_THINGS: usize = 10;

#[derive(Default)]
pub(super) struct Table {
    pub things: Vec<SceneObject>,
    pub steps: Vec<(Span, Feat)>,
    /// Those that give steps.
    pub sentences: Vec<String>,
    /// The lines of those that say how the task is posed.
    pub settings: Vec<usize>,
    pub goal: Goal,
    /// As stated, and as the first step suggests.
    pub arms: Option<Arms>,
    pub usual_arms: Option<Arms>,
    pub assumptions: Vec<Assumption>,
    pub faults: Vec<Fault>,
    /// Of the sentence that is being read.
    pub span: Span,
    pub example: &'static str,
    words: String,
    /// How many things and steps there were before it.
    before: [usize; 2],
}

impl Table {
    pub fn begin(&mut self, tokens: &[Token], example: &'static str) {
        (self.span, self.example, self.words) = (span_of(tokens), example, quote(tokens));
        self.before = [self.things.len(), self.steps.len()];
    }

    /// A sentence that is refused leaves nothing behind.
    pub fn end(&mut self, read: Outcome) {
        let [things, steps] = self.before;
        let crowded = format!("at most {MOST_THINGS} things lie within the arm's reach");
        match read.and_then(|()| {
            self.require(self.things.len() <= MOST_THINGS, Code::CannotPlace, &crowded)
        }) {
            Ok(()) if self.steps.len() > steps => self.sentences.push(format!("{}.", self.words)),
            Ok(()) => self.settings.push(self.span.line),
            Err(fault) => {
                self.things.truncate(things);
                self.steps.truncate(steps);
                self.faults.push(fault);
            }
        }
    }

    pub fn fault(&self, code: Code, message: &str) -> Fault {
        self.span.fault(code, message, format!("write it like `{}`", self.example))
    }

    pub fn require(&self, is_so: bool, code: Code, message: &str) -> Outcome {
        if is_so { Ok(()) } else { Err(self.fault(code, message)) }
    }

    pub fn assume(&mut self, message: impl Into<String>) {
        self.assumptions.push(Assumption { line: self.span.line, message: message.into() });
    }

    pub fn ask(&mut self, arms: Arms, feat: Feat) {
        self.usual_arms.get_or_insert(arms);
        self.steps.push((self.span, feat));
    }

    /// Another of its kind, and its name.
    pub fn add(&mut self, kind: &str, model: &str, colour: Option<Colour>) -> String {
        let plain = called(kind, colour);
        let mut names = [plain.clone()].into_iter().chain((2..).map(|n| format!("{plain} {n}")));
        let name = names.find(|name| self.thing(name).is_none()).expect("numbers do not run out");
        self.things.push(SceneObject {
            name: name.clone(),
            model: model.into(),
            colour: colour.map(|own| own.1),
            ..SceneObject::default()
        });
        name
    }

    /// The first of its kind, which is added if there is none.
    pub fn the(&mut self, kind: &str, model: &str, colour: Option<Colour>) -> String {
        let name = called(kind, colour);
        if self.thing(&name).is_some() { name } else { self.add(kind, model, colour) }
    }

    pub fn thing(&mut self, name: &str) -> Option<&mut SceneObject> {
        self.things.iter_mut().find(|own| own.name == name)
    }

    /// For a thing whose colour is no part of its name.
    pub fn paint(&mut self, name: &str, colour: Colour) {
        self.thing(name).into_iter().for_each(|own| own.colour = Some(colour.1));
    }
}

fn called(kind: &str, colour: Option<Colour>) -> String {
    colour.map_or(kind.into(), |own| format!("{} {kind}", own.0))
}
