//! What is told in the passive voice or the past tense is rewritten as an order.

use super::idioms::words;
use super::lexicon::{self, CONNECTIVES, at_name_word, has};
use super::{Cursor, Setting, phrase};
use crate::text::Token;
use crate::verbs;

const PAST: &str = "was|were|has been|have been|had been";
const OBLIGING: &str = "should be|must be|will be|shall be|is to be|are to be|needs to be|\
    need to be|has to be|have to be|should then be|must then be|can now be|can then be";
const FORBIDDING: &str = "should not be|must not be|should never be|must never be|cannot be|\
    was not|were not|is not|are not";
const PRESENT: &str = "is|are";
/// After one of these, a passive says when or why, and asks for nothing.
const SUBORDINATORS: &str = "until|till|once|when|after|before|while|if|unless|that|which|sure|\
    because|since|as|so|where|ensure";
const JOINS: &str = ",|;|and|then|whereupon";
/// Participles that describe a substance when its name follows.
const ADJECTIVAL: &str = "diluted|heated|chilled|cooled|boiled|dried|mixed|filtered|warmed|frozen|\
    autoclaved|sterilized|sterilised|used|melted|distilled|ground|crushed|prepared|preheated|\
    prewarmed|pre-warmed|cleaned|washed|labelled|labeled|capped|sealed|closed|covered|stirred";

pub(crate) fn imperative(tokens: &[Token]) -> Vec<Token> {
    let tokens = &goes_in(&receives(&unrelated(&unelided(tokens))))[..];
    let may_be_told = tokens.iter().any(|token| verbs::from_past(&token.word).is_some());
    if !may_be_told || super::names_a_person(tokens) || super::states(tokens) {
        return tokens.to_vec();
    }
    let (mut cursor, mut plain) = (Cursor::new(tokens), Vec::<Token>::new());
    // How much of `plain` there was when the last verb had been rewritten.
    let mut after_verb = None;
    let mut depth = 0_usize;
    while let Some(token) = cursor.token() {
        let rewritten = (depth == 0).then(|| {
            cursor
                .attempt(|cursor| passive(cursor, &mut plain, after_verb))
                .or_else(|| cursor.attempt(|c| active(c, &mut plain, after_verb.is_some())))
        });
        if rewritten.flatten().is_some() {
            after_verb = Some(plain.len());
            continue;
        }
        depth = (depth + usize::from(token.word == "(")).saturating_sub((token.word == ")").into());
        plain.extend(cursor.advance().cloned());
    }
    plain
}

/// "Water was added and the flask swirled" leaves out its second "was".
fn unelided(tokens: &[Token]) -> Vec<Token> {
    let (mut cursor, mut whole) = (Cursor::new(tokens), Vec::<Token>::new());
    let mut is_told = false;
    while let Some(token) = cursor.advance() {
        whole.push(token.clone());
        is_told |= has("was|were", &token.word);
        let start = cursor;
        let subject = |c: &mut Cursor| {
            c.need("the")?;
            if c.eat("volume|ph|final volume|total volume") {
                return c.sees("brought|adjusted|made up|set to|raised|lowered").then_some(());
            }
            (c.eat("solution|mixture|contents") || lexicon::noun(c).is_some()).then_some(())?;
            let verb = verbs::from_past(c.peek())?;
            // "The flask filled with water" may only describe it, and "the solution boiled" tells.
            has("swirl|shake|stir|invert|stopper|cap|mix|vortex", &verb).then_some(())
        };
        if is_told && has(JOINS, &token.word) && cursor.attempt(subject).is_some() {
            whole.extend([cursor.since(start), &words("was", cursor.since(start))].concat());
        }
    }
    whole
}

/// ", which was then filled" goes on with the story.
fn unrelated(tokens: &[Token]) -> Vec<Token> {
    // "For the stop bath we dissolved …" lacks a comma.
    let subject = tokens.iter().take(6).position(|own| has("i|we", &own.word));
    if let Some(at) = subject
        .filter(|at| *at > 2 && Cursor::new(tokens).sees("for the") && tokens[at - 1].word != ",")
    {
        return [&tokens[..at], &words(",", &tokens[at..=at]), &tokens[at..]].concat();
    }
    let is_yield = |at: &usize| {
        Cursor::new(&tokens[*at..]).sees(", which is enough for")
            && !super::has_dose(&tokens[*at..])
            && !tokens[at + 1..].iter().any(|own| has(JOINS, &own.word))
    };
    let tokens = &tokens[..(0..tokens.len()).find(is_yield).unwrap_or(tokens.len())];
    let goes_on = |at: &usize| {
        Cursor::new(&tokens[*at..]).probe(|c| {
            c.eat(", which was|, which is then") && {
                c.eat("then");
                c.sees("filled|topped|made up|diluted|stirred|shaken|swirled|heated|inverted|split|divided|transferred|poured")
            }
        })
    };
    match (0..tokens.len()).find(goes_on) {
        Some(at) => {
            [&tokens[..=at], &words("and it", &tokens[at + 1..=at + 1]), &tokens[at + 2..]].concat()
        }
        None => tokens.to_vec(),
    }
}

/// "The tube gets 5 mL of water" has that added to it.
fn receives(tokens: &[Token]) -> Vec<Token> {
    // "Cup 1 gets 2 g of salt, and cup 2 gets 4 g".
    let gets = |own: &Token| has("gets|got|receives|received", &own.word);
    let second = (0..tokens.len()).filter(|at| gets(&tokens[*at])).nth(1);
    let join = second.and_then(|at| tokens[..at].iter().rposition(|own| has(",|and|;", &own.word)));
    if let Some(join) = join.filter(|at| tokens[..*at].iter().any(gets)) {
        let then = words(", then", &tokens[join..=join]);
        return [receives(&tokens[..join]), then, receives(&tokens[join + 1..])].concat();
    }
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(CONNECTIVES) || cursor.eat(",") {}
    let start = cursor;
    let rewritten = super::thing::thing(&mut cursor, Setting::default()).and_then(|vessel| {
        let (subject, verb) = (cursor.since(start), cursor.rest().get(..1)?);
        cursor.eat("each|then|also");
        cursor.need("gets|get|got|receives|receive|received")?;
        let is_dosed =
            cursor.probe(|c| super::quantity::quantity(c).is_some_and(|own| own.is_dose()));
        let is_alone =
            !cursor.rest().iter().any(|own| has("gets|got|receives|received", &own.word));
        (vessel.names_vessel() && is_dosed && is_alone).then(|| {
            [&words("to", subject), subject, &words(", add", verb), cursor.rest()].concat()
        })
    });
    rewritten.unwrap_or_else(|| tokens.to_vec())
}

/// "5 mL of water goes in the tube" is added to it.
fn goes_in(tokens: &[Token]) -> Vec<Token> {
    let at = tokens
        .windows(2)
        .position(|pair| has("goes|go|went", &pair[0].word) && has("in|into", &pair[1].word));
    if let Some(at) = tokens
        .iter()
        .position(|own| has("go|goes", &own.word))
        .filter(|at| has("into|in", &tokens[0].word) && super::gives_amount(&tokens[*at..]))
    {
        return [&tokens[..at], &words("add", &tokens[at..=at]), &tokens[at + 1..]].concat();
    }
    match at.filter(|at| {
        super::gives_amount(&tokens[..*at])
            && !tokens[..*at].iter().any(|own| verbs::is_action(&own.word))
    }) {
        Some(at) => {
            let mut rest = Cursor::new(&tokens[at + 1..]);
            rest.attempt(|c| c.need("in last|in next").filter(|()| c.is_done() || c.sees(",")));
            [&tokens[..at], &words("is added", &tokens[at..=at]), rest.rest()].concat()
        }
        None => tokens.to_vec(),
    }
}

fn verb_of(cursor: &mut Cursor) -> Option<Vec<Token>> {
    let token = cursor.advance()?;
    Some(words(&verbs::from_past(&token.word)?, std::slice::from_ref(token)))
}

/// "(The salt) was slowly added" puts "slowly add" before the salt.
fn passive(cursor: &mut Cursor, plain: &mut Vec<Token>, after_verb: Option<usize>) -> Option<()> {
    let start = *cursor;
    let is_forbidden = cursor.eat(FORBIDDING);
    let is_present = !is_forbidden && !cursor.eat(OBLIGING) && !cursor.eat(PAST);
    (!is_present || cursor.eat(PRESENT)).then_some(())?;
    let is_plural = start.sees("were|are|have|need");
    let adverbs = *cursor;
    while cursor.eat("then|now|also|next|first|finally|subsequently|further|all|both|each|freshly")
        || lexicon::manner(cursor)
    {}
    let is_manner = |token: &&Token| !has("further|all|both|each|freshly", &token.word);
    let adverbs = cursor.since(adverbs).iter().filter(is_manner).cloned();
    cursor.need_not("given|provided|supplied")?;
    let verb = verb_of(cursor)?;
    let begins_with_order = verbs::is_verb(&plain.first()?.word)
        && !at_name_word(Cursor::new(&plain[1..]))
        && after_verb.is_none();
    let from = match after_verb {
        Some(verb) => verb + next_subject(&plain[verb..], is_plural)?,
        None if begins_with_order && is_present => return None,
        None if begins_with_order => next_subject(plain, is_plural)?,
        None => 0,
    };
    // In "to the flask was added salt", the subject comes last.
    let mut opening = Cursor::new(&plain[from..]);
    while opening.eat(CONNECTIVES) || opening.eat(",") {}
    let is_inverted = opening.sees("to|into")
        && cursor.probe(|c| {
            while lexicon::manner(c) || c.eat("dropwise|,") {}
            !c.is_done() && !c.sees("and|with|in|to|into|at|for|until|over|by|from|then")
        });
    let from = if is_inverted { plain.len() } else { from + fronted(&plain[from..]) };
    let is_subordinate = outside_brackets(&plain[from..]).any(|(_, own)| has(SUBORDINATORS, own));
    (!is_subordinate).then_some(())?;
    let subject = plain.split_off(from);
    if is_forbidden || subject.first().is_some_and(|own| has("nothing|no|none", &own.word)) {
        plain.extend(words("do not", start.rest().get(..1)?));
    }
    plain.extend(adverbs.chain(verb).chain(subject));
    Some(())
}

/// The words that are in no bracket, with their indices.
pub(super) fn outside_brackets(tokens: &[Token]) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter_map(move |(at, token)| {
        let was = depth;
        depth += usize::from(has("(|[", &token.word));
        depth = depth.saturating_sub(has(")|]", &token.word).into());
        (was == 0 && depth == 0).then_some((at, token.word.as_str()))
    })
}

/// Where the clause before ends, in the words between two verbs.
fn next_subject(tokens: &[Token], is_plural: bool) -> Option<usize> {
    let joins: Vec<_> = outside_brackets(tokens).filter(|(_, word)| has(JOINS, word)).collect();
    let follows_comma = |at: usize| at > 0 && tokens[at - 1].word == ",";
    let strong = joins.iter().rfind(|(at, word)| has(";|then", word) || follows_comma(*at));
    // A plural subject may have an "and" of its own.
    let chosen = if is_plural { strong.or(joins.first()) } else { joins.last() };
    chosen.map(|(at, _)| at + 1)
}

/// How many tokens come before the subject: "then", "to the flask", "after cooling,".
fn fronted(tokens: &[Token]) -> usize {
    let mut cursor = Cursor::new(tokens);
    loop {
        let rest = cursor.rest();
        let comma = outside_brackets(rest).find(|(_, word)| *word == ",").map(|(at, _)| at);
        let is_led = cursor.sees("after|before|once|when|while|upon|for|with|using|in|to|into|at");
        if let Some(comma) = comma.filter(|at| {
            is_led
                && !rest[..*at].iter().any(|own| {
                    verbs::is_action(&own.word) && !has("mix|clean|dry|stir|warm", &own.word)
                })
        }) {
            (0..=comma).for_each(|_| _ = cursor.advance());
            continue;
        }
        let place = |c: &mut Cursor| {
            c.need("to|into|in")?;
            phrase(c, Setting::default())
        };
        let is_ordinal = cursor.sees("first|second|third|last");
        let is_fronted = cursor.attempt(place).is_some()
            || cursor.eat(",|after which|separately|meanwhile")
            || (!is_ordinal && cursor.eat(CONNECTIVES))
            || cursor.eat("first ,");
        if !is_fronted {
            return tokens.len() - cursor.rest().len();
        }
    }
}

/// "We added", "Added 5 g", and the "heated" of "was stirred and heated".
fn active(cursor: &mut Cursor, plain: &mut Vec<Token>, is_told: bool) -> Option<()> {
    let mut before = plain.iter().rev().skip_while(|token| token.word.ends_with("ly"));
    let follows_join = before.next().is_some_and(|token| has(JOINS, &token.word));
    let is_manner = plain.iter().all(|token| token.word.ends_with("ly"));
    let opens = plain.len() < 20 && (is_manner || fronted(plain) == plain.len());
    let has_subject = (opens || follows_join) && cursor.eat("we|i");
    let is_dosing = cursor.probe(|c| {
        c.eat("added|stirred in|mixed in|poured in|weighed in|tipped in|dissolved|weighed|poured")
            && super::quantity::quantity(c).is_some_and(|own| own.is_dose())
    });
    let is_mixing = cursor.probe(|c| {
        c.eat("stirred|vortexed|swirled|shook") && {
            c.eat("for");
            super::quantity::quantity(c).is_some_and(|own| own.is_duration())
        }
    });
    (has_subject || opens || (follows_join && (is_told || is_dosing || is_mixing))).then_some(())?;
    if has_subject {
        while cursor.eat("then|also|first|next|have|had|now") || lexicon::manner(cursor) {}
    }
    let word = cursor.peek();
    (!verbs::is_verb(word) || has_subject).then_some(())?;
    let verb = verb_of(cursor)?;
    let is_subject = |(_, own): (usize, &str)| has("was|were", own);
    let describes = at_name_word(*cursor)
        && (has(ADJECTIVAL, word) || outside_brackets(cursor.rest()).take(6).any(is_subject));
    (has_subject || !describes).then(|| plain.extend(verb))
}
