//! A sentence is a chain of clauses, in the order in which they are to be done.

use super::clause::{Clause, Part, Preposition};
use super::lexicon::{self, CONNECTIVES, Class, NEGATIONS};
use super::parts::{self, PREPOSITIONS};
use super::thing::{self, HOLDING};
use super::{Cursor, Phrase, Setting, matter, phrase, quantity};
use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::text::{Token, quote, span_of};
use crate::verbs::{self, Frame, Verb};

const JOINS: &str =
    ",|;|:|-|and|then|&|but|followed by|plus|as well as|along with|together with|so";

/// Reading goes on after a fault, at the next clause.
pub(crate) fn clauses(tokens: &[Token]) -> Vec<Outcome<Clause>> {
    let mut cursor = Cursor::new(tokens);
    let mut found: Vec<Outcome<Clause>> = Vec::new();
    // "Before adding …" waits for the clause after it.
    let mut postponed = None;
    loop {
        while cursor.eat(JOINS) {}
        if cursor.is_done() {
            break;
        }
        let start = cursor;
        let first = found.is_empty();
        let previous = found.last().and_then(|last| last.as_ref().ok());
        let mut clause = clause(&mut cursor, previous);
        if clause.is_err() {
            cursor = start;
            cursor.advance();
            skip_to_next_clause(&mut cursor);
        }
        if let Ok(clause) = &mut clause {
            clause.followed = !cursor.is_done();
        }
        let subordinate =
            start.probe(|c| c.eat("before|after|while|whilst") && verbs::gerund(c).is_some());
        match start.peek() {
            "before" | "while" | "whilst" if subordinate && first => postponed = Some(clause),
            "after" if subordinate && !first && cursor.is_done() => {
                found.insert(found.len() - 1, clause)
            }
            _ => found.extend([clause].into_iter().chain(postponed.take())),
        }
    }
    found.extend(postponed);
    found
}

/// Whether the sentence says what is on the bench.
pub(crate) fn states(tokens: &[Token]) -> bool {
    statement(&mut Cursor::new(tokens)).is_some()
}

fn openers(cursor: &mut Cursor) {
    loop {
        let is_verb =
            cursor.probe(|c| verbs::verb(c).is_some()) || cursor.probe(|c| statement(c).is_some());
        if is_verb || !(cursor.eat(CONNECTIVES) || lexicon::manner(cursor) || cursor.eat(",")) {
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
    if cursor.probe(|c| c.eat("before|after|while|whilst") && verbs::gerund(c).is_some()) {
        return true;
    }
    openers(&mut cursor);
    joined && (cursor.sees(NEGATIONS) || cursor.probe(|c| verbs::verb(c).is_some()))
}

fn skip_to_next_clause(cursor: &mut Cursor) {
    while !cursor.is_done() && !at_next_clause(*cursor) {
        cursor.advance();
    }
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
    }
}

fn clause(cursor: &mut Cursor, previous: Option<&Clause>) -> Outcome<Clause> {
    let gapped = previous.filter(|last| !last.negated && last.verb.frame != Frame::Free);
    let gapped = gapped.filter(|_| {
        cursor.probe(|c| {
            openers(c);
            !c.sees(NEGATIONS) && head(c).is_err()
        })
    });
    openers(cursor);
    let start = *cursor;
    let mut clause = match gapped {
        _ if cursor.sees(NEGATIONS) => negation(cursor)?,
        Some(last) if continues(*cursor) => {
            Clause { parts: Vec::new(), gapped: true, meanwhile: false, ..last.clone() }
        }
        _ => head(cursor)?,
    };
    if clause.verb.frame == Frame::Free || clause.negated {
        skip_to_next_clause(cursor);
    } else {
        body(cursor, &mut clause)?;
    }
    clause.tokens = cursor.since(start).to_vec();
    clause.span = cursor.span_since(start);
    Ok(clause)
}

/// Whether what comes next could be more objects or places for the verb before.
fn continues(mut cursor: Cursor) -> bool {
    let placed = cursor.pick(PREPOSITIONS).is_some();
    match phrase(&mut cursor, Setting { goal_pending: true, ..Setting::default() }) {
        Some(Phrase::Thing(_)) => true,
        Some(Phrase::Matter(matter)) => placed || matter.dose.is_some() || matter.definite,
        None => false,
    }
}

/// All up to the verb, with any parts that come before it.
fn head(cursor: &mut Cursor) -> Outcome<Clause> {
    let start = *cursor;
    if let Some(things) = cursor.attempt(statement) {
        let parts = things.into_iter().map(|thing| (thing.span(), thing));
        let parts = parts.map(|(span, thing)| (Part::Object(thing), span)).collect();
        return Ok(Clause { parts, ..begin(verbs::STATEMENT, cursor.since(start)) });
    }
    if cursor.attempt(|c| c.need("once|when|after").and_then(|()| parts::ending(c))).is_some() {
        return Ok(begin(verbs::CONDITION, cursor.since(start)));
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
        let phrase = phrase(cursor, setting)?;
        let span = cursor.span_since(start);
        (!uses || cursor.eat("to|and")).then_some((Part::After(preposition, phrase), span))
    }) {
        parts.push(part);
        openers(cursor);
    }
    let meanwhile = cursor.sees("while|whilst");
    let inflected = cursor
        .eat("before|after|while|whilst|continue|keep|start|begin|finish by|start by|begin by");
    while cursor.probe(|c| verbs::verb(c).is_none()) && lexicon::manner(cursor) {}
    let at_verb = *cursor;
    let gerund = cursor.attempt(|c| {
        verbs::gerund(c).filter(|verb| inflected || verb.is_agitation() && !at_name_word(*c))
    });
    let verb = gerund.or_else(|| {
        if inflected && !cursor.eat("to") {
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

fn at_name_word(cursor: Cursor) -> bool {
    lexicon::at_name_word(cursor)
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
        if at_next_clause(*cursor) && (contrasts || !listed) {
            break;
        }
        if cursor.sees("stop|until|unless|without|before|except|instead")
            && !cursor.sees("without spilling")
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
            } else if cursor
                .eat("is|are|sits|sit|stands|stand|rests|rest|starts|is standing|is sitting")
                && cursor.eat("on|in")
            {
                thing.at = Some(Box::new(thing::thing(cursor, setting)?));
            } else {
                return None;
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

/// All the parts after the verb.
fn body(cursor: &mut Cursor, clause: &mut Clause) -> Outcome {
    let frame = clause.verb.frame;
    // What a list would go on with: objects, or the phrases after a preposition.
    let mut open: Option<Option<Preposition>> = None;
    while !cursor.is_done() && !at_next_clause(*cursor) {
        let start = *cursor;
        let has = |test: fn(&Part) -> bool| clause.parts.iter().any(|(part, _)| test(part));
        let has_object = has(|part| matches!(part, Part::Object(_)));
        let after_goal = has(|part| matches!(part, Part::After(own, _) if is_goal(*own)));
        let setting = Setting {
            goal_pending: frame != Frame::Plain && !after_goal,
            with_pending: frame == Frame::With && !has_object,
            after_goal,
            depth: 0,
        };
        let after = |cursor: &mut Cursor, preposition| {
            let goal = is_goal(preposition);
            let setting = Setting {
                goal_pending: setting.goal_pending && !goal,
                after_goal: after_goal || goal,
                with_pending: frame == Frame::With && goal,
                ..setting
            };
            phrase(cursor, setting).map(|phrase| Part::After(preposition, phrase))
        };
        let part = if let Some(part) = parts::adverbial(cursor) {
            part
        } else if cursor.attempt(parts::result).is_some()
            || cursor.attempt(|c| plain_manner(c, has_object)).is_some()
        {
            continue;
        } else if cursor.probe(|c| {
            c.eat("to|in order to") && verbs::verb(c).is_some_and(|verb| verb.is_purpose())
        }) {
            cursor.eat("to|in order to");
            break;
        } else if let Some(part) = cursor.attempt(|cursor| {
            let preposition = cursor.pick(PREPOSITIONS)?;
            let part = after(cursor, preposition)?;
            // "Pour in 20 mL of water" has no destination.
            let is_particle = matches!(preposition, Preposition::In | Preposition::Over)
                && !has_object
                && frame != Frame::Plain
                && match &part {
                    Part::After(_, Phrase::Matter(_)) => !clause.verb.is("dissolve"),
                    Part::After(_, Phrase::Thing(thing)) => {
                        !thing.holding.is_empty() && clause.verb.is("pour")
                    }
                    _ => false,
                };
            (!is_particle).then_some(part)
        }) {
            part
        } else if let Some(part) = parts::particle(cursor) {
            part
        } else if let Some(part) = cursor.attempt(|cursor| {
            cursor.need("and|,|, and|plus|&|as well as|along with|together with")?;
            match open? {
                None => phrase(cursor, setting)
                    .filter(|next| !is_subject(*cursor) && !takes_object(*cursor, next))
                    .map(Part::Object),
                Some(preposition) => {
                    let repeated =
                        cursor.attempt(|c| c.pick(PREPOSITIONS).filter(|own| *own == preposition));
                    let part = after(cursor, preposition)?;
                    let Part::After(_, next) = &part else { return None };
                    let alike = matches!(
                        (next, clause.parts.last()),
                        (Phrase::Thing(_), Some((Part::After(_, Phrase::Thing(_)), _)))
                            | (Phrase::Matter(_), Some((Part::After(_, Phrase::Matter(_)), _)))
                    );
                    let own_place = matches!(next, Phrase::Thing(thing) if thing.at.is_some())
                        || cursor.probe(|c| {
                            c.pick(PREPOSITIONS).is_some_and(is_goal)
                                && phrase(c, setting).is_some()
                        });
                    let shared = preposition == Preposition::From && frame != Frame::Plain;
                    (alike
                        && !is_subject(*cursor)
                        && (repeated.is_some() || shared || !own_place)
                        && !(takes_object(*cursor, next)))
                    .then_some(part)
                }
            }
        }) {
            part
        } else if cursor.probe(|c| {
            c.eat(",|(|)")
                && (c.is_done()
                    || c.probe(|c| parts::adverbial(c).is_some())
                    || c.probe(lexicon::manner) && !c.sees(CONNECTIVES)
                    || c.sees("using|with|,"))
        }) || cursor.sees(")")
        {
            cursor.advance();
            continue;
        } else if cursor.probe(|c| {
            c.eat("and")
                && lexicon::manner(c)
                && !c.sees("the|a|an")
                && quantity::number(c).is_none()
        }) && !cursor.probe(|c| c.eat("and") && c.sees(CONNECTIVES))
        {
            cursor.advance();
            continue;
        } else if cursor.sees(JOINS) && !cursor.sees(":") {
            break;
        } else if !has_object
            && let Some(object) = cursor.attempt(|c| {
                c.eat(":");
                phrase(c, setting)
            })
        {
            Part::Object(object)
        } else {
            return Err(unread(*cursor, clause));
        };
        open = match &part {
            Part::Object(_) => Some(None),
            Part::After(preposition, _) => Some(Some(*preposition)),
            _ => None,
        };
        clause.parts.push((part, cursor.span_since(start)));
    }
    Ok(())
}

/// A word of manner, unless it begins the object, as in "still water" or "a little salt".
fn plain_manner(cursor: &mut Cursor, has_object: bool) -> Option<()> {
    let may_begin_object = !has_object && cursor.sees("still|a little|a bit|hard|fast|first|very");
    lexicon::manner(cursor).then_some(())?;
    (!(may_begin_object && (at_name_word(*cursor) || cursor.sees("of|more")))).then_some(())
}

fn is_goal(preposition: Preposition) -> bool {
    use Preposition::{In, Into, On, Onto, Over, To};
    matches!(preposition, Into | Onto | To | In | On | Over)
}

fn is_subject(cursor: Cursor) -> bool {
    cursor.sees("holds|contains|has|is|are")
}

/// Whether what was read as a bare name is more likely an unknown verb, as in "and frob the tube".
fn takes_object(cursor: Cursor, phrase: &Phrase) -> bool {
    let bare =
        matches!(phrase, Phrase::Matter(matter) if matter.dose.is_none() && !matter.definite);
    bare && cursor.sees("the|it|a|an|them")
}

fn unread(mut cursor: Cursor, clause: &Clause) -> Fault {
    let start = cursor;
    if let Some(span) = cursor.attempt(|cursor| {
        cursor.eat("for");
        let at = *cursor;
        quantity::number(cursor)?;
        (cursor.is_done() || at_next_clause(*cursor)).then(|| cursor.span_since(at))
    }) {
        return span.fault(
            Code::MissingUnit,
            "this number has no unit",
            "write it like `30 s`, `5 g` or `20 mL`",
        );
    }
    cursor.advance();
    skip_to_next_clause(&mut cursor);
    let (words, span) = (cursor.since(start), cursor.span_since(start));
    let absent = (0..words.len()).any(|at| {
        lexicon::noun(&mut Cursor::new(&words[at..]))
            .is_some_and(|(noun, _)| noun.class == Class::Absent)
    });
    if absent
        || words.iter().any(|token| lexicon::has("ph|°|degrees|rpm|ice|heat|dropwise", &token.word))
    {
        return verbs::beyond_bench(span, &format!("“{}”", quote(words)));
    }
    if start.sees("to taste|as needed|as required|as desired|for a while|for a few|for several|for some|overnight") {
        let message = format!("there is no way to know how much or how long “{}” is", quote(words));
        return span.fault(Code::MissingAmount, message, "give an amount or a time, like `20 mL` or `for 30 s`");
    }
    let hint = format!("leave these words out, or write it like `{}`", clause.verb.example());
    span.fault(Code::UnreadWords, format!("cannot read “{}”", quote(words)), hint)
}
