//! A last look, apart from the grammar, for what the text adds and no step has used.

use crate::diagnostic::{Code, Span};
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::{self, at_name_word, has};
use crate::grammar::quantity::quantity;
use crate::grammar::unmeasured::at_substance;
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

/// An assumption with one of these tells why an amount on its line is in no step.
const EXPLANATIONS: [&str; 5] =
    ["Calculated", "left out", "othing is done", "first choice", "end point"];
const NO_DOSE_AFTER: &str = "per|/|make|makes|for|give|gives|not|than|the|each|every|-|.";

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
    let steps = passages.iter().filter(|own| own.purpose == Purpose::Step);
    let lost: Vec<_> = steps.filter_map(|own| lost_dose(draft, &own.tokens)).collect();
    for words in lost {
        let message = format!("cannot tell what is to be done with “{}”", quote(words));
        let hint = "give it a step of its own, or leave it out";
        draft.faults.push(span_of(words).fault(Code::UnreadWords, message, hint));
    }
}

/// A dose of a named substance that is in no step, and of which nothing has been said.
fn lost_dose<'a>(draft: &Draft, tokens: &'a [Token]) -> Option<&'a [Token]> {
    let line = span_of(tokens).line;
    let is_persons = |act: &Act| act.is_persons() || matches!(act, Act::Clerical { .. });
    let is_explained = |(at, message): &(usize, String)| {
        *at == line && EXPLANATIONS.iter().any(|own| message.contains(own))
    };
    if draft.steps.iter().any(|step| step.span.line == line && is_persons(&step.act))
        || draft.assumptions.iter().any(is_explained)
    {
        return None;
    }
    (0..tokens.len()).filter(|at| tokens[*at].number.is_some()).find_map(|at| {
        let start = Cursor::new(&tokens[at..]);
        let mut cursor = start;
        let before = at.checked_sub(1).map_or("", |at| &tokens[at].word);
        let dose =
            quantity(&mut cursor).filter(|own| own.is_dose() && !has(NO_DOSE_AFTER, before))?;
        let is_used = draft.has_measured(&dose);
        // The last of "(5, 10 and 20 mL)".
        if before == "and" && cursor.sees(")") {
            return (!is_used).then(|| cursor.since(start));
        }
        cursor.eat("of");
        at_substance(cursor).then_some(())?;
        let words = cursor;
        while at_name_word(cursor) && cursor.probe(lexicon::noun).is_none() {
            cursor.advance();
        }
        is_unused(draft, cursor.since(words))
            .then(|| cursor.since(start))
            .filter(|_| !is_used || has("received|gets|got", before))
    })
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
        let has_lost_its_number = (at == 0 || tokens[at - 1].number.is_none())
            && !grammar::has_dose(&tokens[at.saturating_sub(4)..=at])
            && cursor.eat("g of|mg of|ml of|ul of");
        let is_led =
            has_lost_its_number || cursor.eat(BEFORE) || cursor.attempt(is_treated).is_some();
        while is_led && cursor.eat(IDLE) {}
        let start = cursor;
        while at_name_word(cursor) && cursor.probe(lexicon::noun).is_none() && !cursor.sees(AFTER) {
            cursor.advance();
        }
        let name = cursor.since(start);
        let is_whole = is_led || at == 0;
        let is_added = (is_led || cursor.sees(AFTER)) && cursor.probe(lexicon::noun).is_none();
        (is_whole
            && is_added
            && (is_unused(draft, name) || has_lost_its_number && !name.is_empty())
            && !grammar::has_dose(cursor.rest()))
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
