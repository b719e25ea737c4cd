//! The many ways to say that a person does something. All are rewritten as "someone" and a bare verb.

use super::Cursor;
use super::idioms::words;
use super::lexicon::{NEGATIONS, has};
use crate::text::Token;
use crate::verbs;

/// Stands before the verb of whatever a person does.
pub(super) const MARK: &str = "someone";
const PEOPLE: &str = "person|human|colleague|assistant|technician|operator|partner|coworker|\
    co-worker|teacher|student|researcher|scientist|chemist|user|experimenter|helper|supervisor|\
    instructor|demonstrator|human operator|human partner|human colleague|human assistant";
const WAITING: &str = "wait for|wait until|wait till|wait while|pause until|pause for|await|\
    stand by until|stand by while|stand back while|keep clear while|keep clear until|hold off until";
const WHEN: &str = "once|when|after|until";
const ASKING: &str = "ask|have|let|get|allow|tell";
const AUXILIARIES: &str = "to|has|have|will|is going to|is about to|is|are|then|now|first|next|\
    also|just|must|should|needs to|come and|comes and|comes to|come to|manually|carefully|slowly";
const FINISHING: &str = "finished|finishes|finish|done|be done|left|leaves|leave|gone|withdrawn|\
    withdraws|withdraw|stepped back|steps back|step back|stepped away|steps away|step away|\
    moved away|moves away|move away|clear|out of the way";
/// What may be awaited with no word of who does it.
const DEEDS: &str = "lit|lighted|ignited|filled|refilled|added|swapped|replaced|exchanged|labelled|\
    labeled|autoclaved|topped|poured|extinguished";

/// "A colleague", "somebody".
fn person(cursor: &mut Cursor) -> Option<()> {
    cursor.attempt(|cursor| {
        if cursor.eat("someone|somebody|someone else") {
            return Some(());
        }
        cursor.need("a|an|the|your|another")?;
        cursor.eat("lab|laboratory|second|same");
        cursor.need(PEOPLE)
    })
}

pub(crate) fn names_a_person(tokens: &[Token]) -> bool {
    marked(tokens).iter().any(|token| token.word == MARK)
}

pub(super) fn marked(tokens: &[Token]) -> Vec<Token> {
    let (mut cursor, mut marked) = (Cursor::new(tokens), Vec::<Token>::new());
    let mut is_told = false;
    // What "it" stands for in a deed that comes first, though it is told second.
    let mut named_first = None;
    while let Some(token) = cursor.token() {
        let opens =
            marked.last().is_none_or(|last| has(",|;|:|and|then|but|first|now", &last.word));
        // In "stir it after someone has added the dye", the order is not that of the words.
        let is_forbidden = Cursor::new(tokens).sees(NEGATIONS) && cursor.sees("until");
        let is_late = !opens && (cursor.sees("once|when|after") || is_forbidden);
        let rewritten = cursor
            .attempt(|cursor| active(cursor, is_late, is_told).filter(|_| opens || is_late))
            .or_else(|| opens.then(|| cursor.attempt(passive))?)
            .or_else(|| cursor.attempt(|cursor| goes_on(cursor).filter(|_| opens && is_told)));
        if is_late && rewritten.is_some() {
            named_first = last_thing(&marked);
        }
        if token.word == "it"
            && let Some(thing) = named_first.take()
        {
            marked.extend(thing);
            cursor.advance();
            continue;
        }
        is_told |= rewritten.is_some();
        marked.extend(rewritten.unwrap_or_else(|| {
            cursor.advance();
            vec![token.clone()]
        }));
    }
    marked
}

/// "The small beaker", if the words end with such a phrase.
fn last_thing(tokens: &[Token]) -> Option<Vec<Token>> {
    let phrase = &tokens[tokens.iter().rposition(|token| token.word == "the")?..];
    matches!(super::materials(phrase)?[..], [super::Phrase::Thing(_)]).then(|| phrase.to_vec())
}

fn deed(verb: &str, old: &[Token]) -> Vec<Token> {
    let mut tokens = words(MARK, old);
    tokens.extend(words(verb, &old[old.len().saturating_sub(1)..]));
    tokens
}

/// "Wait until a person has added".
fn active(cursor: &mut Cursor, is_late: bool, is_told: bool) -> Option<Vec<Token>> {
    let start = *cursor;
    let is_led = cursor.eat(WAITING) || cursor.eat(WHEN) || cursor.eat(ASKING);

    if person(cursor).is_none() {
        // "Let them cool" is about things.
        let is_things = !is_told
            && ((!is_led && cursor.sees("they"))
                || start.sees("let|allow|get")
                || !cursor
                    .rest()
                    .iter()
                    .take(3)
                    .any(|own| has(FINISHING, &own.word) || has(DEEDS, &own.word))
                    && cursor.rest().get(3).is_none_or(|own| own.word != "finished")
                    && start.sees(WHEN));
        (!is_things).then_some(())?;
        cursor.need(if is_led { "they|them|he|she|him|her" } else { "they|he|she" })?;
    }
    while cursor.eat(AUXILIARIES) {}
    // "Have quite finished".
    cursor.attempt(|c| {
        c.need_not("not|never|been|nearly|almost|half")?;
        c.advance().filter(|own| own.is_word() && c.sees("finished"))
    });
    let is_over = cursor.eat(FINISHING);
    let verb = match verbs::bare_form(cursor.peek())
        .filter(|_| !is_over || cursor.peek().ends_with("ing"))
    {
        Some(verb) => cursor.advance().map(|_| verb)?,
        None if is_over => {
            cursor.eat("their hand|their hands|the bench|of the bench|from the bench|doing so");
            verbs::FINISH.into()
        }
        None => return None,
    };
    let lead = if is_late { words("after", cursor.since(start)) } else { Vec::new() };
    Some([lead, deed(&verb, cursor.since(start))].concat())
}

/// The "lights" of "a person fills the bath and lights the lamp".
fn goes_on(cursor: &mut Cursor) -> Option<Vec<Token>> {
    let token =
        cursor.advance().filter(|own| !verbs::is_verb(&own.word) && !own.word.ends_with("ing"))?;
    let verb = verbs::bare_form(&token.word).filter(|_| {
        cursor.sees("the|it|a|an|them|some")
            || cursor.token().is_some_and(|next| next.number.is_some())
    })?;
    Some(deed(&verb, std::slice::from_ref(token)))
}

/// "Wait until the bath has been filled with water (by a person)".
fn passive(cursor: &mut Cursor) -> Option<Vec<Token>> {
    let start = *cursor;
    let is_awaited = cursor.eat(WAITING);
    let is_when = !is_awaited && cursor.eat(WHEN);
    let subject = *cursor;
    let ends = |cursor: Cursor| cursor.is_done() || cursor.sees(",|;|then|and then|before");
    while !cursor.sees("has been|have been|is|are|to be|gets|will be") {
        (!ends(*cursor) && !verbs::is_action(cursor.peek())).then(|| cursor.advance())?;
    }
    let subject = cursor.since(subject);
    cursor.eat("has been|have been|is|are|to be|gets|will be");
    let participle = &cursor.advance()?.word;
    let is_lit = has("lit|burning|alight", participle);
    let verb = if is_lit { "light".into() } else { verbs::bare_form(participle)? };
    let mut tokens = [&deed(&verb, cursor.since(start)), subject].concat();
    let mut is_persons =
        (is_awaited && has(DEEDS, participle)) || (is_lit && (is_awaited || is_when));
    while !ends(*cursor) && !super::sentence::at_next_clause(*cursor) {
        match cursor.attempt(|cursor| cursor.need("by").and_then(|()| person(cursor))) {
            Some(()) => is_persons = true,
            None => tokens.extend(cursor.advance().cloned()),
        }
    }
    (is_persons && !subject.is_empty()).then_some(tokens)
}
