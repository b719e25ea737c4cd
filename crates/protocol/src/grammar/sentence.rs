//! A sentence is a chain of clauses, in the order in which they are to be done.

use super::clause::{Clause, Part, Preposition};
use super::follower::HOLDING;
use super::lexicon::{self, CONNECTIVES, NEGATIONS, at_name_word};
use super::parts::{self, PREPOSITIONS};
use super::person::MARK;
use super::thing::{self, Determiner};
use super::{Cursor, Phrase, Setting, asides, matter, phrase, quantity};
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::text::{Token, quote, span_of};
use crate::verbs::{self, Frame, Verb};

pub(super) const JOINS: &str =
    ",|;|:|-|and|then|&|but|followed by|plus|as well as|along with|together with|so";

/// Words that make no clause, and why.
pub(crate) struct Unread {
    pub tokens: Vec<Token>,
    pub fault: Fault,
}

/// Reading goes on after a fault, at the next clause.
pub(crate) fn clauses(tokens: &[Token]) -> Vec<Result<Clause, Unread>> {
    let unread = |found: &[Result<Clause, Unread>]| {
        let is_partial = |own: &&Clause| own.has(|part| matches!(part, Part::Unused(_)));
        (
            found.iter().filter(|own| own.is_err()).count(),
            found.iter().flatten().filter(is_partial).count(),
        )
    };
    let mut best = as_written(tokens);
    if unread(&best) > (0, 0) {
        for plainer in asides::without_brackets(tokens) {
            let found = as_written(&plainer);
            if unread(&found) < unread(&best) {
                best = found;
            }
        }
    }
    best
}

fn as_written(tokens: &[Token]) -> Vec<Result<Clause, Unread>> {
    let tokens = super::idioms::plain(tokens);
    let mut cursor = Cursor::new(&tokens);
    let mut found: Vec<Result<Clause, Unread>> = Vec::new();
    // "Before adding …" waits for the clause after it.
    let mut postponed = None;
    loop {
        while cursor.eat(JOINS) {}
        if cursor.is_done() {
            break;
        }
        let first = found.is_empty();
        if !first && cursor.probe(statement).is_none() && cursor.attempt(asides::remark).is_some() {
            continue;
        }
        let start = cursor;
        let previous = found.last().and_then(|last| last.as_ref().ok());
        let mut clause = clause(&mut cursor, previous).map_err(|fault| {
            cursor = start;
            cursor.advance();
            skip_to_next_clause(&mut cursor);
            Unread { tokens: cursor.since(start).to_vec(), fault }
        });
        if let Ok(clause) = &mut clause {
            clause.followed = !cursor.is_done();
        }
        let subordinate = start.probe(|c| {
            c.eat("before|after|while|whilst") && (c.sees(MARK) || verbs::gerund(c).is_some())
        });
        if let Ok(clause) = &mut clause {
            clause.is_recalled = subordinate && start.sees("after|before");
        }
        // What is stirred "while heating" is made hot first.
        let is_heating = clause.as_ref().is_ok_and(|own| own.verb.is_thermal());
        match start.peek() {
            "while" | "whilst" if subordinate && is_heating => {
                found.insert(found.len().saturating_sub(1), clause)
            }
            "before" | "while" | "whilst" if subordinate && first => postponed = Some(clause),
            "after" if subordinate && !first && cursor.is_done() => {
                found.insert(found.len() - 1, clause)
            }
            _ => found.extend([clause].into_iter().chain(postponed.take())),
        }
    }
    found.extend(postponed);
    for at in (1..found.len()).rev() {
        if let [Ok(first), Ok(second)] = &mut found[at - 1..=at] {
            share_goal(first, second);
            share_settings(first, second);
        }
    }
    found
}

/// In "the oil and then the water into a beaker", both go into the same beaker.
fn share_goal(first: &mut Clause, second: &mut Clause) {
    let is_goal = |part: &Part| matches!(part, Part::After(own, _) if own.is_goal());
    let has_object = |clause: &Clause| clause.has(|part| matches!(part, Part::Object(_)));
    let is_placed = first.has(|part| {
        is_goal(part) || matches!(part, Part::Particle("back" | "down" | "in") | Part::Home)
    });
    if !second.gapped
        || second.verb.frame != Frame::Goal
        || is_placed
        || !has_object(first)
        || !has_object(second)
    {
        return;
    }
    first.parts.extend(second.parts.iter().filter(|(part, _)| is_goal(part)).cloned());
    for (part, _) in second.parts.iter_mut().filter(|(part, _)| is_goal(part)) {
        if let Part::After(_, Phrase::Thing(thing)) = part
            && !thing.is_it()
        {
            thing.determiner = Determiner::Definite;
        }
    }
}

/// In "heat the water in a beaker and the oil in a flask to 50 °C", both are heated so far.
fn share_settings(first: &mut Clause, second: &Clause) {
    let is_setting =
        |part: &Part| matches!(part, Part::Heat(..) | Part::Duration(_) | Part::Value(_));
    let has_own = first.has(is_setting) || first.has(|part| matches!(part, Part::Until(_)));
    let is_process =
        second.verb.is_thermal() || second.verb.is_agitation() || second.verb.is("centrifuge");
    if second.gapped && is_process && !has_own && second.has(|part| matches!(part, Part::Object(_)))
    {
        first.parts.extend(second.parts.iter().filter(|(part, _)| is_setting(part)).cloned());
    }
}

/// Whether the sentence says what is on the bench.
pub(crate) fn states(tokens: &[Token]) -> bool {
    statement(&mut Cursor::new(&super::idioms::plain(tokens))).is_some()
}

fn openers(cursor: &mut Cursor) {
    loop {
        let is_verb =
            cursor.probe(|c| verbs::verb(c).is_some()) || cursor.probe(|c| statement(c).is_some());
        if is_verb
            || cursor.probe(condition).is_some()
            || !(cursor.eat(CONNECTIVES)
                || lexicon::manner(cursor)
                || cursor.eat(lexicon::SURROUNDINGS)
                || cursor.eat(",|:"))
        {
            break;
        }
    }
}

/// Whether a joining word and then another verb come next.
pub(super) fn at_next_clause(mut cursor: Cursor) -> bool {
    let mut joined = false;
    while cursor.eat(JOINS) {
        joined = true;
    }
    if cursor.sees("someone|after someone")
        || cursor.probe(|c| c.eat("before|after|while|whilst") && verbs::gerund(c).is_some())
        || (joined && cursor.probe(|c| c.eat("continue|keep") && verbs::gerund(c).is_some()))
    {
        return true;
    }
    openers(&mut cursor);
    let goes_on_mixing = cursor.probe(|c| {
        verbs::gerund(c).is_some_and(|own| {
            own.is_agitation() || (own.is_thermal() && c.sees("to|gently|at|it"))
        }) && !at_name_word(*c)
            && lexicon::noun(c).is_none()
    });
    joined
        && (cursor.sees(NEGATIONS)
            || cursor.sees(MARK)
            || cursor.probe(leads_a_verb)
            || goes_on_mixing
            || cursor.probe(statement).is_some()
            || cursor.probe(|c| verbs::verb(c).is_some()))
}

/// The "with a fresh tip" of ", then with a fresh tip transfer …".
fn leads_a_verb(cursor: &mut Cursor) -> bool {
    let setting = Setting { goal_pending: true, ..Setting::default() };
    let is_goal = cursor.sees("to|into|in");
    cursor.eat("with|using|to|into|in")
        && phrase(cursor, setting).is_some_and(|own| is_goal || matches!(own, Phrase::Thing(_)))
        && cursor.probe(|c| {
            let is_parted = c.eat(",");
            while lexicon::manner(c) {}
            if is_goal {
                return c.sees("add|pipette|pour|weigh") && !is_parted;
            }
            verbs::is_action(c.peek()) && !verbs::verb(c).is_some_and(Verb::is_agitation)
        })
}

pub(super) fn skip_to_next_clause(cursor: &mut Cursor) {
    while !cursor.is_done() && !at_next_clause(*cursor) {
        cursor.advance();
    }
}

/// The "and frobnicate it" that a verb which takes any words must not swallow.
fn at_unknown_step(mut cursor: Cursor) -> bool {
    let is_later = cursor.sees("then|and then");
    let at_dose = |c: &mut Cursor| {
        c.attempt(verbs::verb);
        super::quantity::quantity(c).is_some_and(|own| own.is_dose())
    };
    cursor.eat("and|then|and then")
        && at_name_word(cursor)
        && cursor.advance().is_some()
        && (cursor.sees("it|them")
            || (is_later && cursor.probe(at_dose))
            || cursor.probe(|c| verbs::verb(c).is_some() && c.sees("it|them|the")))
}

fn begin(verb: &'static Verb, written: &[Token]) -> Clause {
    Clause {
        verb,
        word: quote(written).to_lowercase(),
        verb_span: span_of(written),
        tokens: Vec::new(),
        span: Span::default(),
        parts: Vec::new(),
        negated: false,
        gapped: false,
        meanwhile: false,
        followed: false,
        is_recalled: false,
        is_lenient: false,
        by_person: false,
    }
}

fn clause(cursor: &mut Cursor, previous: Option<&Clause>) -> Outcome<Clause> {
    let gapped = previous.filter(|last| !last.negated && last.verb.frame != Frame::Free);
    let gapped = gapped.filter(|_| {
        cursor.probe(|c| {
            openers(c);
            // In "and from B to C, mixing each time", the places are not those of the mixing.
            !c.sees(NEGATIONS)
                && head(c).ok().is_none_or(|own| own.meanwhile && !own.parts.is_empty())
        })
    });
    let before = *cursor;
    openers(cursor);
    if cursor.is_done() {
        return Err(no_verb(before));
    }
    let start = *cursor;
    let mut clause = match gapped {
        _ if cursor.sees(NEGATIONS) => negation(cursor)?,
        Some(last) if continues(*cursor, last.by_person) => {
            Clause { parts: Vec::new(), gapped: true, meanwhile: false, ..last.clone() }
        }

        _ => match cursor.attempt(|c| head(c).ok().filter(|own| is_head(own, *c, before))) {
            Some(clause) => clause,
            None => {
                // "Once" may have been taken for "one time".
                let mut early = before;
                while early.eat(CONNECTIVES) || early.eat(",") {}
                match cursor
                    .attempt(prefaced)
                    .or_else(|| early.attempt(prefaced).inspect(|_| *cursor = early))
                {
                    Some(clause) => clause,
                    None => head(cursor)?,
                }
            }
        },
    };
    if clause.verb.frame == Frame::Free || clause.negated {
        while !cursor.is_done() && !at_next_clause(*cursor) && !at_unknown_step(*cursor) {
            cursor.advance();
        }
    } else {
        super::body::body(cursor, &mut clause)?;
    }
    // In "10 mL to the beaker, then to the flask", the dose is said only once.
    if let Some(last) = gapped.filter(|_| {
        clause.gapped
            && !clause.has(|part| matches!(part, Part::Object(_) | Part::Particle("back")))
    }) {
        let is_pipetted = last.says("pipette|micropipette|dropper");
        let is_dose = |(part, _): &&(Part, Span)| matches!(part, Part::Object(Phrase::Matter(own)) if own.exact().is_some() || is_pipetted);
        clause.parts.extend(last.parts.iter().filter(is_dose).cloned());
    }
    clause.tokens = cursor.since(start).to_vec();
    clause.span = cursor.span_since(start);
    Ok(clause)
}

/// Whether it is no part of a preface, as in "before pouring add …" and "once it has set, …".
fn is_head(clause: &Clause, rest: Cursor, opening: Cursor) -> bool {
    let is_statement =
        clause.verb.words.is_empty() && clause.has(|part| matches!(part, Part::Object(_)));
    let is_gerund = clause.word.ends_with("ing") && !clause.word.ends_with("bring");
    !(is_gerund && rest.sees(super::name::ONLY_VERBS) || is_statement && opening.sees("once"))
}

/// A head that comes after words which only say when, or what for.
fn prefaced(cursor: &mut Cursor) -> Option<Clause> {
    let part =
        cursor.attempt(parts::adverbial).filter(|own| matches!(own, Part::End(_) | Part::Level(_)));
    let span = cursor.token()?.span;
    if part.is_none() {
        asides::preface(cursor)?;
    }
    openers(cursor);
    let mut clause = if cursor.sees(NEGATIONS) { negation(cursor) } else { head(cursor) }.ok()?;
    clause.parts.extend(part.map(|own| (own, span)));
    Some(clause)
}

/// Whether what comes next could be more objects or places for the verb before.
/// What a person adds needs no amount.
fn continues(mut cursor: Cursor, by_person: bool) -> bool {
    let back = cursor.eat("back|back again");
    if back && (cursor.is_done() || at_next_clause(cursor)) {
        return true;
    }
    cursor.eat("from there");
    cursor.attempt(|c| c.need("on").filter(|()| c.sees("into")));
    let placed = cursor.pick(PREPOSITIONS).is_some();
    match phrase(&mut cursor, Setting { goal_pending: true, ..Setting::default() }) {
        Some(Phrase::Thing(_)) => true,
        Some(Phrase::Matter(matter)) => {
            placed
                || matter.dose.is_some()
                || matter.definite
                || (by_person && cursor.sees("to|into"))
                || matches!(parts::adverbial(&mut cursor), Some(Part::Level(_) | Part::Mark))
        }
        None => false,
    }
}

/// All up to the verb, with any parts that come before it.
fn head(cursor: &mut Cursor) -> Outcome<Clause> {
    let start = *cursor;
    if cursor.attempt(|c| c.need("someone|after someone").filter(|()| !c.is_done())).is_some() {
        return head(cursor).map(|clause| Clause { by_person: true, ..clause });
    }
    if let Some(things) = cursor.attempt(statement) {
        let parts = things.into_iter().map(|thing| (thing.span(), thing));
        let parts = parts.map(|(span, thing)| (Part::Object(thing), span)).collect();
        return Ok(Clause { parts, ..begin(verbs::STATEMENT, cursor.since(start)) });
    }
    if let Some(part) = cursor.attempt(condition) {
        let verb = if let Part::Heat(..) = part { verbs::WAIT } else { verbs::CONDITION };
        let parts = vec![(part, cursor.span_since(start))];
        return Ok(Clause { parts, ..begin(verb, cursor.since(start)) });
    }
    if let Some(wait) = cursor.attempt(|c| {
        c.need("after").and_then(|()| quantity::quantity(c)).filter(|own| own.is_duration())
    }) {
        let parts = vec![(Part::Duration(wait), cursor.span_since(start))];
        return Ok(Clause { parts, ..begin(verbs::WAIT, cursor.since(start)) });
    }
    let mut parts = Vec::new();
    let setting = Setting { with_pending: false, ..Setting::default() };
    while let Some(part) = cursor.attempt(|cursor| {
        let start = *cursor;
        let uses = cursor.eat("use");
        let preposition = if uses { Preposition::With } else { cursor.pick(PREPOSITIONS)? };
        (preposition != Preposition::For).then_some(())?;
        let phrase = phrase(cursor, setting)?;
        let span = cursor.span_since(start);
        (!uses || cursor.eat("to|and")).then_some((Part::After(preposition, phrase), span))
    }) {
        parts.push(part);
        openers(cursor);
    }
    let meanwhile = cursor.sees("while|whilst");
    let inflected = cursor.eat(
        "before|after|while|whilst|continue|keep|start|begin|finish|finish by|start by|begin by",
    );
    while cursor.probe(|c| verbs::verb(c).is_none()) && lexicon::manner(cursor) {}
    let at_verb = *cursor;
    let gerund = cursor.attempt(|c| {
        verbs::gerund(c).filter(|verb| {
            inflected || (verb.is_agitation() || verb.is_thermal()) && !at_name_word(*c)
        })
    });
    let verb = gerund.or_else(|| {
        if inflected && !(cursor.eat("to") && verbs::is_verb(cursor.peek())) {
            *cursor = start;
        }
        verbs::verb(cursor)
    });
    match verb {
        Some(verb) => {
            let written = if cursor.rest().len() < at_verb.rest().len()
                && !cursor.since(at_verb).is_empty()
            {
                cursor.since(at_verb)
            } else {
                cursor.since(start)
            };
            let meanwhile = meanwhile || (gerund.is_some() && !inflected);
            Ok(Clause { parts, meanwhile, ..begin(verb, written) })
        }
        None => Err(no_verb(if at_verb.is_done() { start } else { at_verb })),
    }
}

/// "Once it has dissolved".
fn condition(cursor: &mut Cursor) -> Option<Part> {
    cursor.need_not("once done|when done|once finished|when finished|once that is done")?;
    cursor.need("once|when|after")?;
    cursor.attempt(parts::ending).map(Part::Until).or_else(|| super::targets::reached(cursor))
}

fn no_verb(mut cursor: Cursor) -> Fault {
    let start = cursor;
    let hint = format!("start each step with a verb such as {}", verbs::examples());
    if at_name_word(cursor)
        && let Some(token) = cursor.advance()
    {
        return token.span.fault(
            Code::UnknownVerb,
            format!("“{}” is not a verb that the reader knows", token.text),
            hint,
        );
    }
    cursor.advance();
    skip_to_next_clause(&mut cursor);
    let message = format!("cannot read “{}” as a step", quote(cursor.since(start)));
    cursor.span_since(start).fault(Code::UnreadWords, message, hint)
}

/// "Do not shake or stir it."
fn negation(cursor: &mut Cursor) -> Outcome<Clause> {
    let start = *cursor;
    cursor.eat(NEGATIONS);
    let clause = Clause { negated: true, ..begin(verbs::STATEMENT, cursor.since(start)) };
    let listed = cursor.rest().iter().any(|token| lexicon::has("or|nor", &token.word));
    while !cursor.is_done() {
        let contrasts = cursor.sees(";|but|then|, but|, then|, just|, instead|and then|-");
        if at_next_clause(*cursor) && (contrasts || !listed || cursor.sees("after someone")) {
            break;
        }

        if cursor.sees("stop|until|unless|without|before|except|instead")
            && !cursor.sees("without spilling|before they|until then")
        {
            let message = "cannot tell what this asks for, as it says only what not to do";
            return Err(span_of(start.rest()).fault(
                Code::UnreadWords,
                message,
                "say what is to be done",
            ));
        }
        cursor.advance();
    }
    Ok(clause)
}

/// "A flask holds 80 mL of water", "the beaker is on the mat".
fn statement(cursor: &mut Cursor) -> Option<Vec<Phrase>> {
    const RUNNING: &[(&str, bool)] = &[
        ("on|switched on|turned on|running|lit|burning|alight", true),
        ("off|switched off|turned off|unlit|not lit", false),
    ];
    let setting = Setting { after_goal: true, ..Setting::default() };
    let mut thing = thing::thing(cursor, setting)?;
    let mut said = false;
    loop {
        let more = cursor.attempt(|cursor| {
            if said {
                cursor.eat("and|, and");
            }
            cursor.eat("each|both|initially|also");
            if cursor.eat("is empty|are empty|starts empty") {
                thing.empty = true;
                return Some(());
            }
            cursor.need("is|are|sits|sit|stands|stand|rests|rest|starts|is standing|is sitting")?;
            cursor.eat("already|still");
            if let Some(place) =
                cursor.attempt(|c| c.need("on|in|inside").and_then(|()| thing::thing(c, setting)))
            {
                thing.at = Some(Box::new(place));
            } else if let Some(closed) = cursor.pick(thing::SHUT) {
                thing.closed = Some(closed);
            } else if let Some(running) = cursor.pick(RUNNING) {
                thing.running = Some(running);
            } else {
                thing.is_cluttered = cursor.need("cluttered|crowded").is_some();
                thing.is_cluttered.then_some(())?;
            }
            Some(())
        });
        let holds = || {
            cursor.attempt(|cursor| {
                if said {
                    cursor.eat("and|, and");
                }
                cursor.eat("each|both|initially|also");
                (!cursor.sees("with|of|containing|holding") && thing.holding.is_empty())
                    .then_some(())?;
                cursor.need(HOLDING)?;
                thing.holding = matter::contents(cursor, setting)?;
                Some(())
            })
        };
        if more.or_else(holds).is_none() {
            return said.then(|| vec![Phrase::Thing(thing)]);
        }
        said = true;
    }
}
