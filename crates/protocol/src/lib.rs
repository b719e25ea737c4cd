//! Protocol text to a grounded procedure and its scene, with diagnostics.
//!
//! `text` finds the sentences and `grammar` parses them. The `verbs` build a draft, in which
//! `ground` works out what each phrase refers to. `settle` gives the draft sizes, stocks and names,
//! and `validate` plays the result. `dexterity` takes the place of the verbs in a task with props.

pub mod assist;
mod calculate;
mod caution;
mod check;
mod dexterity;
mod diagnostic;
pub mod feat;
mod grammar;
mod ground;
mod handover;
mod harmless;
mod ledger;
mod lenience;
mod limits;
mod outfit;
mod overlooked;
pub mod procedure;
mod read;
mod reading;
mod remark;
mod scale;
mod settle;
mod summary;
#[cfg(test)]
#[path = "../tests/protocol/bench.rs"]
mod testing;
mod text;
mod validate;
mod verbs;
mod wording;

pub use labwright_world::catalogue::Dial;
pub use labwright_world::person::Deed;
use labwright_world::{Catalogue, Scene};

pub use check::{
    Actor, Assumption, Check, Content, Held, Line, Material, Object, Role, StepSummary,
};
pub use diagnostic::Diagnostic;
pub use feat::{Arms, Feat, Fold, Goal};
pub use harmless::harmless;
pub use outfit::outfit;
pub use procedure::Side;
pub use procedure::{Amount, Motion, Operation, Place, Procedure, Step, Temperature, Until};
pub use reading::{Dose, Mention, ReadStep, Reading, reading};
pub use remark::Remark;
pub use scale::rescale;
use text::{Purpose, quote};
pub use text::{SOFT_BREAK, lines};
pub use validate::validate;
pub use verbs::vocabulary;

/// The procedure and the scene are fit to run only if `check.ok`.
#[derive(Debug, Clone, PartialEq)]
pub struct Compiled {
    pub title: Option<String>,
    /// The protocol's steps in its own words, as one paragraph: what a solver is told.
    pub instruction: String,
    /// Unless it is text, the instruction does not say what the goal shows.
    pub goal: Goal,
    /// None for the usual arm.
    pub arms: Option<Arms>,
    pub procedure: Procedure,
    pub scene: Scene,
    pub check: Check,
}

impl Compiled {
    /// With none of its lines read.
    fn refused(text: &str, diagnostic: Diagnostic) -> Self {
        let with_text = lines(text).zip(1..).filter(|(own, _)| !own.trim().is_empty());
        let unread = |(own, line): (&str, _)| Line {
            line,
            role: Role::Unsupported,
            text: own.trim_end().into(),
        };
        let lines = with_text.map(unread).collect();
        Self {
            title: None,
            instruction: String::new(),
            goal: Goal::Text,
            arms: None,
            procedure: Procedure::default(),
            scene: Scene::default(),
            check: Check { lines, diagnostics: vec![diagnostic], ..Check::default() },
        }
    }
}

pub fn compile(text: &str, catalogue: &Catalogue) -> Compiled {
    if let Err(fault) = limits::admit(text) {
        return Compiled::refused(text, fault.into());
    }
    let mut passages = text::passages(text);
    if let Some(compiled) = dexterity::compile(text, &passages, catalogue) {
        return compiled;
    }
    grammar::lexicon::teach(passages.iter_mut().flat_map(|own| &mut own.tokens), catalogue);
    let mut draft = read::read(&passages, catalogue);
    remark::heed(text, &mut draft);
    let settled = settle::settle(&mut draft, catalogue);
    caution::review(text, &passages, &mut draft, &settled, catalogue);
    let check = summary::check(text, &passages, &draft, &settled, catalogue);

    // A list of materials may hold the amounts that the steps only allude to.
    let tells = |passage: &&text::Passage| match passage.purpose {
        Purpose::Step | Purpose::Ingredient => true,
        Purpose::Material => draft.list.is_drawn_on,
        Purpose::Title | Purpose::Heading | Purpose::Note => false,
    };
    let sentences: Vec<_> =
        passages.iter().filter(tells).map(|own| quote(&own.tokens) + ".").collect();
    Compiled {
        title: title_of(&passages),
        instruction: sentences.join(" "),
        goal: Goal::Text,
        arms: None,
        procedure: settled.procedure,
        scene: settled.scene,
        check,
    }
}

fn title_of(passages: &[text::Passage]) -> Option<String> {
    let title = passages.iter().find(|own| own.purpose == Purpose::Title)?;
    Some(quote(&title.tokens).trim_end_matches([':', '.']).into())
}
