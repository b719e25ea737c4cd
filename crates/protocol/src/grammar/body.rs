//! All that follows the verb of a clause.

use super::clause::{Clause, Part, Preposition};
use super::lexicon::{self, CONNECTIVES, Class, at_name_word};
use super::parts::{self, PREPOSITIONS};
use super::sentence::{JOINS, at_next_clause, skip_to_next_clause};
use super::{Cursor, Phrase, Setting, asides, phrase, quantity};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::text::quote;
use crate::verbs::{self, Frame};

/// Each is tried in turn, and gives the next part.
const RULES: &[fn(&mut Cursor, &Clause) -> Option<Part>] =
    &[bare_ph, alternative, prepositional, |cursor, _| parts::particle(cursor), list_item];

pub(super) fn body(cursor: &mut Cursor, clause: &mut Clause) -> Outcome {
    while !cursor.is_done() && !at_next_clause(*cursor) {
        let start = *cursor;
        let mut part = parts::adverbial(cursor);
        if part.is_none() {
            if cursor.attempt(|cursor| filler(cursor, clause)).is_some() {
                continue;
            }
            if cursor.attempt(purpose).is_some() {
                break;
            }
            if cursor.attempt(asides::aim).is_some() {
                continue;
            }
            part = RULES.iter().find_map(|rule| cursor.attempt(|cursor| rule(cursor, clause)));
        }
        if part.is_none() && cursor.attempt(asides::reason).is_some() {
            continue;
        }
        if part.is_none() && cursor.sees(JOINS) && !cursor.sees(":") {
            break;
        }
        let part = part.or_else(|| cursor.attempt(|cursor| object(cursor, clause)));
        // The next step may follow with nothing between.
        if part.is_none() && !clause.parts.is_empty() && cursor.sees(super::name::ONLY_VERBS) {
            break;
        }
        let part = match part {
            Some(part) => part,
            None => {
                let fault = unread(*cursor, clause);
                match cursor.attempt(|cursor| unused(cursor, clause)) {
                    Some(()) => Part::Unused(Box::new(fault)),
                    None => return Err(fault),
                }
            }
        };
        clause.parts.push((part, cursor.span_since(start)));
    }
    Ok(())
}

/// The "to 7" of "adjust the pH to 7".
fn bare_ph(cursor: &mut Cursor, clause: &Clause) -> Option<Part> {
    let is_ph = |own: &super::Name| own.text.to_lowercase().ends_with("ph");
    clause
        .has(|part| matches!(part, Part::Object(Phrase::Matter(own)) if own.name.as_ref().is_some_and(is_ph)))
        .then_some(())?;
    cursor.need("to|up to|down to|at|until")?;
    Some(Part::End(Some(labwright_world::EndPoint::Ph(super::targets::ph(cursor)?))))
}

/// "Or 10 g of glucose", "or overnight at 4 °C".
fn alternative(cursor: &mut Cursor, clause: &Clause) -> Option<Part> {
    cursor.need("or|, or|and / or")?;
    let is_phrase =
        matches!(clause.parts.last()?.0, Part::Object(_) | Part::After(..) | Part::Alternative(_));
    let is_verb = cursor.probe(|c| verbs::verb(c).is_some());
    let other = cursor.attempt(|c| {
        (is_phrase && !is_verb && c.probe(parts::adverbial).is_none()).then_some(())?;
        c.pick(PREPOSITIONS);
        phrase_in(c, clause, None)
    });
    if other.is_none() {
        skip_to_next_clause(cursor);
    }
    Some(Part::Alternative(other))
}

fn has_object(clause: &Clause) -> bool {
    clause.has(|part| matches!(part, Part::Object(_)))
}

/// For the phrase that comes next, after `preposition` or as an object.
fn setting(clause: &Clause, preposition: Option<Preposition>) -> Setting {
    let is_at_goal = preposition.is_some_and(Preposition::is_goal);
    let after_goal =
        is_at_goal || clause.has(|part| matches!(part, Part::After(own, _) if own.is_goal()));
    let comes_first = preposition.is_none()
        && !clause.has(|part| matches!(part, Part::After(Preposition::With, _)));
    Setting {
        goal_pending: clause.verb.frame != Frame::Plain && !after_goal,
        with_pending: clause.verb.frame == Frame::With && (comes_first || is_at_goal),
        after_goal,
        at_pending: clause.verb.is_thermal() || clause.verb.is("put"),
        depth: 0,
    }
}

/// Words that ask for nothing: of manner, or naming the result, and the marks around them.
fn filler(cursor: &mut Cursor, clause: &Clause) -> Option<()> {
    if cursor.attempt(parts::result).is_some()
        || cursor.eat(")|from there")
        || cursor
            .attempt(|c| c.need("only|alone").filter(|()| c.is_done() || at_next_clause(*c)))
            .is_some()
    {
        return Some(());
    }
    if cursor
        .attempt(|c| {
            c.need("each|apiece")
                .filter(|()| has_object(clause) && (c.is_done() || at_next_clause(*c)))
        })
        .is_some()
    {
        return Some(());
    }
    let moves = ["put", "move", "keep", "return", "dry", "take", "remove"]
        .iter()
        .any(|word| clause.verb.is(word));
    if !moves && cursor.eat(lexicon::SURROUNDINGS) {
        return Some(());
    }
    // "Dissolve the dye, 0.3 g, in ethanol".
    let is_placed = clause.has(
        |part| matches!(part, Part::After(own, _) if own.is_goal() || *own == Preposition::With),
    );
    if !is_placed && has_object(clause) && cursor.sees(", in|, into|, to") {
        return cursor.need(",");
    }
    // "Out of the flask and into the beaker".
    if !setting(clause, None).after_goal && cursor.sees("and into|and onto") {
        return cursor.need("and");
    }
    if cursor.eat(",|(|and") {
        let is_manner = cursor.probe(|c| {
            lexicon::manner(c) && !c.sees("the|a|an|of") && quantity::number(c).is_none()
        });
        let is_part = cursor.probe(|c| parts::adverbial(c).is_some())
            || cursor.sees("using|with|,|into|to a|to the|to each|in a|in the");
        return (cursor.is_done() || is_part || (is_manner && !cursor.sees(CONNECTIVES)))
            .then_some(());
    }
    // "Still water" and "a little salt" are objects.
    let may_begin_object =
        !has_object(clause) && cursor.sees("still|a little|a bit|hard|fast|first|very");
    cursor.need_not("on top of|together with|as well as|well plate")?;
    (!super::thing::at_well(*cursor)).then_some(())?;
    lexicon::manner(cursor).then_some(())?;
    (!(may_begin_object && (at_name_word(*cursor) || cursor.sees("of|more")))).then_some(())
}

/// The "to" of "to weigh it", which begins another clause.
fn purpose(cursor: &mut Cursor) -> Option<()> {
    cursor.need("to|in order to")?;
    // "To warm water" is where something goes.
    cursor
        .probe(|c| {
            verbs::verb(c)
                .filter(|verb| verb.is_purpose() && !(verb.is_thermal() && at_name_word(*c)))
        })
        .map(drop)
}

fn object(cursor: &mut Cursor, clause: &Clause) -> Option<Part> {
    cursor.eat(":");
    phrase_in(cursor, clause, None).filter(|_| !has_object(clause)).map(Part::Object)
}

fn phrase_in(
    cursor: &mut Cursor,
    clause: &Clause,
    preposition: Option<Preposition>,
) -> Option<Phrase> {
    let setting = setting(clause, preposition);
    // "Shake the flask with water" says which flask; "with 5 mL of water" adds to it.
    let told_apart = cursor.attempt(|cursor| {
        let phrase = phrase(cursor, Setting { with_pending: false, ..setting })?;
        let is_undosed = matches!(&phrase, Phrase::Thing(thing) if thing.holding.iter().all(|own| own.dose.is_none()));
        (clause.verb.is_agitation() && is_undosed).then_some(phrase)
    });
    told_apart.or_else(|| phrase(cursor, setting))
}

fn prepositional(cursor: &mut Cursor, clause: &Clause) -> Option<Part> {
    let says_at = cursor.sees("at|for|through|via|under");
    let preposition = cursor.pick(PREPOSITIONS)?;
    let mut setting = setting(clause, Some(preposition));
    // In "mix it with the water in the flask", the flask is where the water is.
    setting.goal_pending &= !(preposition == Preposition::With && cursor.sees("the"));
    let phrase =
        phrase(cursor, setting).filter(|own| !says_at || matches!(own, Phrase::Thing(_)))?;
    // "Pour in 20 mL of water" has a particle and an object, and no destination.
    let is_cargo = match &phrase {
        Phrase::Matter(matter) => {
            !(clause.verb.is("dissolve") || clause.verb.is("stir") && matter.name.is_none())
        }
        Phrase::Thing(thing) => !thing.holding.is_empty() && clause.verb.is("pour"),
    };
    let may_be_particle = matches!(preposition, Preposition::In | Preposition::Over)
        && clause.verb.frame != Frame::Plain;
    (!(may_be_particle && is_cargo && !has_object(clause)))
        .then_some(Part::After(preposition, phrase))
}

/// One more of whatever came last, as in "to the beaker and the flask".
fn list_item(cursor: &mut Cursor, clause: &Clause) -> Option<Part> {
    let is_joined = cursor.eat("and|,|, and|plus|+|&|as well as|along with|together with");
    let is_dose = cursor.probe(|c| quantity::quantity(c).is_some_and(|own| own.is_dose()));
    let last = clause.parts.iter().rfind(|own| !matches!(own.0, Part::Alternative(_)))?;
    (is_joined || (is_dose && matches!(&last.0, Part::Object(Phrase::Matter(own)) if own.exact().is_some() && own.name.is_some()))).then_some(())?;
    let (preposition, last) = match &last.0 {
        Part::Object(last) => (None, last),
        Part::After(preposition, last) => (Some(*preposition), last),
        _ => return None,
    };
    // In "add 1 mL of detergent, pipetting slowly", the gerund is no substance.
    cursor.probe(|c| verbs::gerund(c).is_none() || at_name_word(*c)).then_some(())?;
    cursor.need_not(
        "making sure|making certain|being careful|being sure|taking care|avoiding|ensuring|trying",
    )?;
    let repeated = cursor.attempt(|c| c.pick(PREPOSITIONS).filter(|own| Some(*own) == preposition));
    let next = phrase_in(cursor, clause, preposition)?;
    // In "and frobnicate the tube", the bare word is no substance.
    let is_bare = matches!(&next, Phrase::Matter(own) if own.dose.is_none() && !own.definite);
    if cursor.sees("holds|contains|has|is|are|will|should|may|can|takes|was|were")
        || (is_bare && cursor.sees("the|it|a|an|them"))
    {
        return None;
    }
    let Some(preposition) = preposition else { return Some(Part::Object(next)) };
    let is_alike = matches!(last, Phrase::Thing(_)) == matches!(next, Phrase::Thing(_));
    // In "on the red mat and the flask on the blue mat", the flask is a new object.
    let has_own_place = matches!(&next, Phrase::Thing(thing) if thing.at.is_some())
        || cursor.probe(|c| {
            c.eat("back|down");
            c.pick(PREPOSITIONS).is_some_and(|own| own.is_goal() || own == Preposition::From)
                && phrase(c, Setting::default()).is_some()
        });
    let shares_place = !preposition.is_goal()
        && clause.verb.frame != Frame::Plain
        && !setting(clause, None).after_goal;
    (is_alike && (repeated.is_some() || shares_place || !has_own_place))
        .then_some(Part::After(preposition, next))
}

/// Skips to where the clause can go on, over words that have no bearing on any amount.
fn unused(cursor: &mut Cursor, clause: &Clause) -> Option<()> {
    let has_goal = clause.has(|part| matches!(part, Part::After(own, _) if own.is_goal()));
    let moves = verbs::moves_matter(clause.verb.words.split('|').next()?, *cursor);
    // What cannot be read straight after such a verb is likely what it moves.
    (!(moves && clause.parts.is_empty())).then_some(())?;
    // "To the first" says where it goes.
    let is_goal = cursor.probe(|c| c.eat("to|into") && c.sees("the|each|both|another|one"));
    let is_substance = super::unmeasured::at_substance(*cursor) || cursor.sees("tap water");
    (!(moves && (is_substance || is_goal && !has_goal))).then_some(())?;
    let start = *cursor;
    loop {
        let is_vessel = cursor.probe(lexicon::noun).is_some_and(|own| own.0.is_vessel());
        let is_weighty = asides::is_weighty(*cursor)
            && (moves || cursor.probe(|c| quantity::number(c).is_some()));
        (!is_weighty && !(is_vessel && (!has_goal || !moves))).then_some(())?;
        let word = &cursor.advance()?.word;
        (!(verbs::is_verb(word)
            && cursor.since(start).len() == 1
            && verbs::moves_matter(word, *cursor)))
        .then_some(())?;
        let resumes = cursor
            .probe(|c| parts::adverbial(c).is_some_and(|own| !matches!(own, Part::Until(_))))
            || cursor.probe(|c| {
                (c.eat("into|to|in")
                    && super::thing::thing(c, Setting::default())
                        .is_some_and(|own| own.names_vessel())
                    && !has_goal)
                    || (c.eat("and|,|, and") && quantity::quantity(c).is_some())
            });
        if cursor.is_done() || at_next_clause(*cursor) || resumes {
            return Some(());
        }
    }
}

/// Why the clause cannot go on from here.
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
    let (tokens, span) = (cursor.since(start), cursor.span_since(start));
    let words = quote(tokens);
    let is_absent = |at: usize| {
        let noun = lexicon::noun(&mut Cursor::new(&tokens[at..]));
        noun.is_some_and(|(noun, _)| noun.class == Class::Absent)
    };
    if (0..tokens.len()).any(is_absent) {
        return verbs::beyond_bench(span, &format!("“{words}”"));
    }
    if start.sees(
        "to taste|as needed|as required|as desired|for a while|for a few|for several|for some",
    ) {
        return super::clause::unknowable(span, &words);
    }
    let hint = format!("leave these words out, or write it like `{}`", clause.verb.example());
    span.fault(Code::UnreadWords, format!("cannot read “{words}”"), hint)
}
