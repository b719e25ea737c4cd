//! Words that cannot be used, and that cannot change what ends up in a vessel.
//!
//! Recipes are full of housekeeping and chat. Where a protocol gives amounts, such words are
//! passed over with a warning. Where it gives none, its handling is all that there is to it.

use crate::diagnostic::{Code, Outcome};
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::{self, has};
use crate::grammar::{self, Cursor, Unread, unmeasured};
use crate::ground::{Act, Draft};
use crate::text::{Token, quote, span_of};
use crate::verbs;

/// Gives the fault back, unless its words can be passed over.
pub(crate) fn excuse(draft: &mut Draft, Unread { tokens, fault }: Unread) -> Outcome {
    use Code::{BeyondBench, CannotCarry, CannotPlace, EmptyVessel, MissingAmount, MissingUnit};
    use Code::{UnclearReference, UnknownObject, UnknownVerb, UnreadWords, WrongTool};
    let span = span_of(&tokens);
    let is_about_words = [UnknownVerb, UnreadWords, BeyondBench, MissingAmount, MissingUnit]
        .into_iter()
        .chain([UnclearReference, UnknownObject, WrongTool, CannotCarry])
        .any(|code| code == fault.code);
    let mut head = Cursor::new(&tokens);
    while head.eat(lexicon::CONNECTIVES) || head.eat(",") || lexicon::manner(&mut head) {}
    let is_fetching = head.sees("get|take|grab|obtain|fetch|find|use|tare|zero|leave");
    let is_early = draft.entities.iter().all(|own| own.is_empty());
    let is_excusable = is_about_words
        || (fault.code == CannotPlace && is_fetching)
        || (fault.code == EmptyVessel && is_early && draft.faults.is_empty());
    let mut begun = draft.steps.iter().rev().take_while(|step| step.span >= span);
    let has_moved = begun.any(|step| matches!(step.act, Act::Transfer(_)));
    let mut lacking = Cursor::new(&tokens);
    while lacking
        .token()
        .is_some_and(|own| own.span < fault.span && own.span.column != fault.span.column)
    {
        lacking.advance();
    }
    lacking.eat("the|some");
    let lacks_a_dose = fault.code == MissingAmount
        && unmeasured::at_substance(lacking)
        && !unmeasured::leaves_no_trace(head)
        && !head.sees("get|take|grab|obtain|fetch|find|prepare|make");
    if draft.is_qualitative
        || lacks_a_dose
        || !is_excusable
        || has_moved
        || !is_harmless(draft, &tokens, head, is_early)
    {
        return Err(fault);
    }
    draft.pass_over(span, &quote(&tokens));
    Ok(())
}

fn is_harmless(draft: &Draft, tokens: &[Token], head: Cursor, is_early: bool) -> bool {
    let says = |words| tokens.iter().any(|token| has(words, &token.word));
    if grammar::gives_amount(tokens) {
        return is_usage(draft, tokens) || tells_of_an_amount(tokens, head);
    }
    let is_ph =
        says("ph") && says("adjust|bring|set|to") && tokens.iter().any(|own| own.number.is_some());
    if grammar::top_up(tokens, Some(1.0)).is_some() || is_ph || grammar::names_a_person(tokens) {
        return false;
    }
    let is_to_a_level = says("volume|mark|line") && says("bring|make|fill|top|adjust|dilute|qs");
    if (is_to_a_level && !head.sees(lexicon::NEGATIONS)) || unmeasured::is_added(tokens) {
        return false;
    }
    if says("same|equal") && says("mass|volume|amount|weight") && says("of") {
        return false;
    }
    // "Put both dyes in a tube" may be about what is listed.
    if head.sees("put|place|tip") && says("in|into") && draft.has_unused_amounts() {
        return false;
    }
    let repeats = says("did|repeated") && says("times|twice|thrice|again");
    if repeats || takes_some_out(tokens, head) {
        return false;
    }
    let is_open_wait = head.sees("wait") && !says("until|that|till");
    let mut making = head;
    if making.eat("prepare|make|make up") || (is_early && says("made") && says("we|i")) {
        while lexicon::manner(&mut making) {}
        // What is made with no word of how, before anything else is, is a stock.
        let is_unnamed = making.is_done() || making.sees("on|before|just|it|this|them|each|sure");
        return is_unnamed
            || (is_early
                && !grammar::has_quantity(tokens)
                && !tokens.iter().any(|own| own.number.is_some()));
    }
    if is_early && head.sees("split|divide") {
        return true;
    }
    if is_open_wait || says("containing|holding") {
        return false;
    }
    // "Continue with the gel protocol".
    if head.sees("continue with|continue to the|continue at")
        && says("protocol|page|procedure|section|casting")
    {
        return true;
    }
    if head.sees(lexicon::NEGATIONS) {
        return !says("stop|forget");
    }
    let is_order =
        |at: usize| at == 0 || has(",|;|:|-|and|then|so|to|you|please", &tokens[at - 1].word);
    let moves_matter = tokens.iter().enumerate().any(|(at, token)| {
        let is_told = token.word.ends_with("ed")
            && tokens[..at].iter().any(|own| has("is|are|was|were|be|been", &own.word));
        let is_in_order =
            verbs::is_verb(&token.word) && (is_order(at) || at + head.rest().len() == tokens.len());
        let object = Cursor::new(&tokens[at + 1..]);
        (is_told || is_in_order)
            && verbs::bare_form(&token.word).is_some_and(|own| verbs::moves_matter(&own, object))
    });
    let is_process = head.probe(verbs::verb).is_some_and(|own| {
        own.is_agitation()
            || (own.is_thermal() && !own.is("keep") && !own.is("dry"))
            || own.is("centrifuge")
            || own.is("muddle")
    });
    !moves_matter
        && !brings_in(draft, tokens)
        && (!is_process || is_early)
        && !is_unknown_order(draft, head)
}

/// "Siphon off the excess", "set a portion aside".
fn takes_some_out(tokens: &[Token], head: Cursor) -> bool {
    const TAKING: &str = "pour|poured|siphon|siphoned|bleed|bled|scoop|scooped|draw|drew|drain|\
        drained|skim|skimmed|decant|decanted|reserve|reserved|withdraw|aside|tip|tipped";
    const SOME: &str = "excess|portion|sample|some|bit|little|enough|part|half";
    let says = |words| tokens.iter().any(|token| has(words, &token.word));
    let is_counted = head.probe(|c| {
        c.eat("remove|take|take out") && grammar::quantity::number(c).is_some() && c.is_done()
    });
    is_counted || (says(TAKING) && says(SOME) && !head.sees(lexicon::NEGATIONS))
}

/// "Tip the borax in": a verb that can move matter, and a substance that no step has used.
fn brings_in(draft: &Draft, tokens: &[Token]) -> bool {
    const MOVING: &str = "tip|load|float|top|put|place|drop|throw|work|fold|whisk|stir|mix|blend|\
        include|feed|follow|sweep|wash|rinse|sift";
    let moves = |own: &Token| verbs::bare_form(&own.word).is_some_and(|verb| has(MOVING, &verb));
    let is_new = |(at, own): (usize, &Token)| {
        let is_tool = at > 0 && has("with|of|from", &tokens[at - 1].word)
            || lexicon::noun(&mut Cursor::new(&tokens[at + 1..])).is_some();
        let names = (at..tokens.len().min(at + 3)).map(|end| quote(&tokens[at..=end]));
        own.is_word()
            && !is_tool
            && !has("water|ice|air|oil", &own.word)
            && !draft.knows(&own.word)
            && names.into_iter().any(|name| is_reagent(&name) && !draft.knows(&name))
    };
    let mut head = Cursor::new(tokens);
    while head.eat(lexicon::CONNECTIVES) || head.eat(",") {}
    if head.eat("put|place|drop|include|apply") && unmeasured::at_substance(head) {
        return true;
    }
    let is_inward = tokens.iter().any(|own| has("in|into", &own.word));
    is_inward && tokens.iter().any(moves) && tokens.iter().enumerate().any(is_new)
}

/// Whether no amount in it says what it is an amount of.
fn is_nameless(tokens: &[Token]) -> bool {
    let named = (0..tokens.len())
        .filter(|at| *at == 0 || !has("per|each|every|treats", &tokens[at - 1].word))
        .any(|at| {
            let mut cursor = Cursor::new(&tokens[at..]);
            let is_dose = grammar::quantity::quantity(&mut cursor).is_some_and(|own| own.is_dose());
            cursor.eat("of|more|more of");
            let is_told = cursor.sees("treats|makes|does|lasts|line|mark|tank|batch");
            is_dose
                && !is_told
                && (lexicon::at_name_word(cursor)
                    || cursor.sees("the|it")
                    || cursor.token().is_some_and(|own| own.number.is_some()))
                && cursor.rest().get(1).is_none_or(|own| own.word != "left")
        });
    !named
}

/// "We use 1 mL per litre of medium" is for another day.
pub(crate) fn is_usage(draft: &Draft, tokens: &[Token]) -> bool {
    let says = |words| tokens.iter().any(|token| has(words, &token.word));
    let is_rate = says("per") || (says("for") && says("each|every"));
    let first_verb = tokens.iter().find_map(|own| verbs::bare_form(&own.word));
    is_rate
        && first_verb.is_some_and(|own| has("use|load", &own))
        && is_nameless(tokens)
        && draft.entities.iter().any(|own| own.received)
}

/// "Each filter will need 7 mL" has a subject that is not on the bench, and orders nothing.
fn tells_of_an_amount(tokens: &[Token], head: Cursor) -> bool {
    const TELLING: &str =
        "need|needs|takes|is|are|will|treats|has|have|uses|lasts|there's|it'll|makes|does";
    let Some(verb) = tokens.iter().position(|own| has(TELLING, &own.word)) else { return false };
    let is_on_bench = |at: usize| {
        has("solution|mixture|volume|total|it", &tokens[at].word)
            || lexicon::noun(&mut Cursor::new(&tokens[at..])).is_some_and(|own| own.0.is_vessel())
    };
    let moves = |(at, own): (usize, &Token)| {
        verbs::bare_form(&own.word).is_some_and(|verb| {
            !has("make|change|do|top", &verb)
                && verbs::moves_matter(&verb, Cursor::new(&tokens[at + 1..]))
        })
    };
    !verbs::is_action(head.peek())
        && !(0..verb).any(is_on_bench)
        && !tokens.iter().enumerate().any(moves)
        && is_nameless(tokens)
        && grammar::top_up(tokens, None).is_none()
}

/// An unknown word that does something to what is on the bench.
fn is_unknown_order(draft: &Draft, mut head: Cursor) -> bool {
    let is_unknown = head.advance().is_some_and(|own| {
        own.is_word()
            && !lexicon::is_function_word(&own.word)
            && verbs::bare_form(&own.word).is_none()
    });
    let is_bare = head.is_done() || head.sees("with");
    let is_timed = head.probe(|c| c.eat("for|at") && grammar::quantity::quantity(c).is_some());
    // "Zap in 5 of NaCl" may well put some of it somewhere.
    let has_cargo = head.probe(|c| {
        c.eat("in|out|off|up");
        c.eat("some|more");
        let is_counted = c.attempt(grammar::quantity::number).is_some() && c.eat("of");
        is_counted || is_reagent(c.peek()) || c.sees("half|all|most|part|the rest")
    });
    let has_object = head.sees("it|them|everything")
        || (head.eat("the|a|each|both|all") | head.probe(lexicon::noun).is_some())
            && head.rest().iter().take(3).enumerate().any(|(at, own)| {
                let is_vessel = lexicon::noun(&mut Cursor::new(&head.rest()[at..]))
                    .is_some_and(|own| own.0.is_vessel());
                is_vessel
                    || has("mixture|solution|contents|liquid|sample|samples", &own.word)
                    || draft.knows(&own.word)
            });
    is_unknown && (has_object || has_cargo || is_timed || is_bare)
}
