//! A last look, apart from the grammar, for a substance that the text adds and no step has used.

use crate::diagnostic::{Code, Span};
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::{self, at_name_word, has};
use crate::grammar::{self, Cursor};
use crate::ground::{Act, Draft};
use crate::text::{Passage, Purpose, Token, quote, span_of};

/// One of these comes shortly before what is added.
const BEFORE: &str = "add|added|adding|plus|together with|along with|followed by|put in|pour in|\
    tip in|fold in|work in|mix in|mixing in|stir in|stirring in|throw in|comes|receive|receives|\
    fortified with|supplemented with|spiked with|treated with|squirt of|pinch of|dash of|splash of|\
    drop of|drops of|it with";
/// Or one of these just after it.
const AFTER: &str = "went in|goes in|go in|was added|were added|is added|are added|dropwise";
const IDLE: &str = "the|a|some|little|bit|of|now|more|also|powdered|solid";
/// A sentence with one of these may be about another day, another recipe or what is not done.
const UNSURE: &str = "not|no|never|don't|without|if|unless|optional|optionally|can|may|could|might|\
    or|instead|alternatively|some people|later|use|using|used|autoclaving|autoclave|fresh|freshly|\
    ph|original|other|others|always|rinse|wash|clean|wipe|spray|for";

pub(crate) fn report(draft: &mut Draft, passages: &[Passage]) {
    if draft.is_qualitative || !draft.faults.is_empty() {
        return;
    }
    let is_prose = |own: &&Passage| matches!(own.purpose, Purpose::Step | Purpose::Note);
    let found: Vec<_> =
        passages.iter().filter(is_prose).filter_map(|own| find(draft, own)).collect();
    for (span, name) in found {
        let message = format!("this adds “{name}”, and no step says how much");
        let hint = "give it an amount in a step of its own, or leave it out";
        draft.faults.push(span.fault(Code::MissingAmount, message, hint));
    }
}

fn find(draft: &Draft, passage: &Passage) -> Option<(Span, String)> {
    let tokens = &passage.tokens;
    let sees = |at: usize, phrases| Cursor::new(&tokens[at..]).sees(phrases);
    let line = span_of(tokens).line;
    let is_persons = |act: &Act| act.is_persons() && !matches!(act, Act::Clerical { .. });
    if (0..tokens.len()).any(|at| sees(at, UNSURE) && !sees(at + 1, "1|2|3|5|10"))
        || draft.steps.iter().any(|step| step.span.line == line && is_persons(&step.act))
    {
        return None;
    }
    (0..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let is_treated = |c: &mut Cursor| {
            let is_told = at > 0 && has("is|was|are|were", &tokens[at - 1].word);
            c.advance().filter(|own| is_told && own.word.ends_with("ed"))?;
            c.need("with|over")
        };
        let is_led = cursor.eat(BEFORE) || cursor.attempt(is_treated).is_some();
        while is_led && cursor.eat(IDLE) {}
        let start = cursor;
        while at_name_word(cursor) && cursor.probe(lexicon::noun).is_none() && !cursor.sees(AFTER) {
            cursor.advance();
        }
        let name = cursor.since(start);
        let is_whole = is_led || at == 0;
        let is_added = (is_led || cursor.sees(AFTER)) && cursor.probe(lexicon::noun).is_none();
        (is_whole && is_added && is_unused(draft, name) && !grammar::has_dose(cursor.rest()))
            .then(|| (span_of(name), quote(name)))
    })
}

fn is_unused(draft: &Draft, name: &[Token]) -> bool {
    let is_substance =
        |own: &Token| has("indicator|antifoam|detergent", &own.word) || is_reagent(&own.word);
    let is_known = is_reagent(&quote(name)) || name.iter().any(is_substance);
    !name.is_empty()
        && is_known
        && !name
            .iter()
            .any(|own| has("ice|acid|base|salt|salts|buffer|medium", &own.word) && name.len() == 1)
        && !draft.knows(&quote(name))
        && !name.iter().any(|own| own.word != "acid" && draft.knows(&own.word))
}
