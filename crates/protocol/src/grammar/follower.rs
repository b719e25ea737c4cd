//! What may follow the name of a thing: its tag, what it holds, and where it is.

use super::lexicon::{self, Class, at_name_word, has};
use super::matter::{self, Matter};
use super::thing::{Description, Thing, capacity, thing};
use super::{Cursor, Setting, quantity};

pub(super) const HOLDING: &str = "containing|holding|with|of|filled with|full of|holds|contains|\
    has|hold|contain|have|is filled with|are filled with|is full of|is holding|\
    already containing|already holding|already contains|already holds|pre-filled with|prefilled with";
const LOCATED: &str = "that is|which is|that are|which are|sitting|standing|resting|placed|located|\
    that sits|that stands|currently";

pub(super) fn is_letter(text: &str) -> bool {
    text.len() == 1 && text.starts_with(|letter: char| letter.is_ascii_alphabetic())
}

fn tag(cursor: &mut Cursor) -> Option<String> {
    cursor.attempt(|cursor| {
        cursor.eat("#|no|number");
        if cursor.probe(|c| quantity::quantity(c).is_some() || quantity::times(c).is_some())
            && !cursor.sees("a")
            // "Beaker 1 to 50 °C" has no range.
            && !cursor.probe(|c| c.advance().is_some() && c.eat("to") && quantity::quantity(c).is_some_and(|own| !own.is_duration() && !at_name_word(*c) && !c.sees("of")))
        {
            return None;
        }
        let in_digits = cursor.token()?.number.is_some();
        if let Some(number) = cursor.attempt(|c| {
            if in_digits { c.advance()?.number } else { quantity::count(c).map(|n| n as f64) }
        }) {
            let alone = !at_name_word(*cursor) && !cursor.sees("of|%|at a time|by one|after|more");
            return (alone && number.fract() == 0.0).then(|| number.to_string());
        }
        let token = cursor.advance()?;
        let is_article = token.text == "a"
            && (at_name_word(*cursor)
                || cursor.sees("second|third|half|hundred")
                || cursor.token().is_some_and(|t| t.number.is_some()));
        let (letter, digits) = token.text.split_at_checked(1)?;
        let is_tag = is_letter(letter) && digits.chars().all(|digit| digit.is_ascii_digit());
        (is_tag && !is_article).then(|| token.text.to_uppercase())
    })
}

/// The tags after `first` and up to `last`: of "1 to 4", "A to D", "A1 to A4" or "A1 to C1".
fn run(first: &str, last: &str) -> Option<Vec<String>> {
    let parts = |tag: &str| {
        let letter = tag.chars().next().filter(char::is_ascii_alphabetic);
        (letter, tag[usize::from(letter.is_some())..].parse::<usize>().ok())
    };
    let tags: Vec<String> = match (parts(first), parts(last)) {
        ((row, Some(low)), (same, Some(high))) if row == same => {
            let row = row.map(String::from).unwrap_or_default();
            (low..=high).skip(1).take(50).map(|own| format!("{row}{own}")).collect()
        }
        ((Some(low), column), (Some(high), same)) if column == same => {
            (low..=high).skip(1).map(|own| format!("{own}{}", &first[1..])).collect()
        }
        _ => return None,
    };
    (!tags.is_empty()).then_some(tags)
}

/// Like `B3`.
pub(crate) fn is_well_tag(text: &str) -> bool {
    text.starts_with(|row| ('A'..='H').contains(&row))
        && text[1..].parse::<u8>().is_ok_and(|column| (1..=12).contains(&column))
}

pub(super) fn tags(cursor: &mut Cursor, thing: &mut Thing) {
    let named =
        cursor.probe(|c| c.eat("labelled|labeled|marked|called|named")).then(|| cursor.advance());
    if !thing.plural {
        let word = |cursor: &mut Cursor| {
            at_name_word(*cursor).then(|| cursor.advance()).flatten().map(|t| t.text.clone())
        };
        let bracketed = |c: &mut Cursor| c.need("(").and_then(|()| tag(c)).filter(|_| c.eat(")"));
        thing.description.tag = tag(cursor)
            .or_else(|| cursor.attempt(bracketed))
            .or_else(|| named.and_then(|_| word(cursor)));
        return;
    }
    let mut next = cursor.attempt(|cursor| {
        cursor.eat(",");
        cursor.need_not("one")?;
        tag(cursor)
    });
    while let Some(first) = next {
        let last = cursor.attempt(|cursor| {
            cursor.need("-|to|through")?;
            run(&first, &tag(cursor)?)
        });
        let tags = [first].into_iter().chain(last.into_iter().flatten());
        thing
            .variants
            .extend(tags.map(|tag| Description { tag: Some(tag), ..thing.description.clone() }));
        next = cursor.attempt(|cursor| cursor.need(",|and|, and").and_then(|()| tag(cursor)));
    }
}

/// One phrase after the noun that says what it holds, how big it is or where it is.
pub(super) fn follower(cursor: &mut Cursor, thing: &mut Thing, setting: Setting) -> Option<()> {
    let class = thing.noun.map(|noun| noun.class);
    let is_vessel = matches!(class, None | Some(Class::Vessel(_) | Class::Spill));
    let bracketed = cursor.eat("(");
    let aside = bracketed || cursor.eat(",");
    if is_vessel && let Some(ml) = cursor.attempt(|c| {
        c.need("of|capable of holding|that holds at least|that can hold|with a capacity of|large enough to hold|large enough for")?;
        capacity(c).filter(|_| c.eat("capacity") || !(at_name_word(*c) || c.sees("of") || c.token().is_some_and(|own| own.number.is_some())))
    }) {
        thing.description.capacity_ml = Some(ml);
    } else if is_vessel && cursor.attempt(stir_bar).is_some() {
        thing.has_stir_bar = true;
    } else if is_vessel && cursor.eat("of appropriate size|of suitable size|of a suitable size|of an appropriate size|of your choice|with a lid|with a cap|with a screw cap|wrapped in foil|wrapped in aluminum foil|wrapped in aluminium foil") {
    } else if thing.plural
        && let Some(each) = cursor.attempt(|c| one_and_the_other(c, setting))
    {
        (thing.count, thing.holding) = (thing.count.or(Some(each.len())), each);
    } else if bracketed && let Some(ml) = cursor.attempt(|c| capacity(c).filter(|_| c.sees(")"))) {
        thing.description.capacity_ml = Some(ml);
    } else if bracketed
        && is_vessel
        && !cursor.sees(HOLDING)
        && !cursor.sees("which|that|on|in|empty")
    {
        thing.holding = matter::contents(cursor, setting)
            .filter(|own| own.iter().all(Matter::is_plainly_a_substance))?;
    } else if cursor.eat("which is empty|that is empty") || (bracketed && cursor.eat("empty")) {
        thing.empty = true;
    } else if let Some(at) = cursor.attempt(|c| location(c, class, setting, aside)) {
        thing.at.is_none().then(|| thing.at = Some(Box::new(at)))?;
    } else {
        let relative = cursor.eat("that|which|that is|which is");
        let finite = has("holds|contains|has|hold|contain|have|is|are", cursor.peek())
            || cursor.sees("already contains|already holds|each hold|each contain|each have");
        let verbs_own = cursor.sees("with") && (setting.with_pending || aside);
        (is_vessel && thing.holding.is_empty() && (relative || !finite) && !verbs_own)
            .then_some(())?;
        cursor.eat("each");
        cursor.need(HOLDING)?;
        thing.holding = matter::contents(cursor, setting)?;
    }
    if aside && !bracketed {
        cursor.attempt(|c| {
            c.need(",").filter(|()| c.sees("on|onto|into|in|to|from|with|for|out|off|back"))
        });
    }
    if bracketed { cursor.need(")") } else { Some(()) }
}

/// "With a stir bar".
fn stir_bar(cursor: &mut Cursor) -> Option<()> {
    cursor.need("with|containing|equipped with|fitted with")?;
    cursor.eat("a");
    cursor.eat("magnetic");
    cursor.need("stir bar|stirbar|stirring bar|stirrer bar|flea")?;
    cursor.eat("in it|inside");
    Some(())
}

/// "One with oil and the other with water".
fn one_and_the_other(cursor: &mut Cursor, setting: Setting) -> Option<Vec<Matter>> {
    let item = |cursor: &mut Cursor| {
        cursor.need("one|the other|another|the first|the second|the third")?;
        cursor.need(HOLDING)?;
        matter::contents(cursor, setting).filter(|own| own.len() == 1)?.pop()
    };
    let mut each = vec![item(cursor)?];
    while let Some(more) = cursor.attempt(|c| c.need(",|and|, and").and_then(|()| item(c))) {
        each.push(more);
    }
    (each.len() > 1).then_some(each)
}

fn location(
    cursor: &mut Cursor,
    class: Option<Class>,
    setting: Setting,
    aside: bool,
) -> Option<Thing> {
    let said = cursor.eat(LOCATED);
    let is_part = matches!(
        class,
        Some(Class::Button | Class::Closure | Class::Tip | Class::Station("pan balance"))
    );
    let is_well = matches!(class, None | Some(Class::Vessel("well")));
    let of_plate = is_well
        && cursor.probe(|c| {
            c.eat("of|on|in")
                && thing(c, setting)
                    .is_some_and(|own| own.class() == Some(Class::Station("well plate")))
        });
    let of_instrument = (is_part && cursor.eat("of")) || (of_plate && cursor.eat("of|on|in"));
    // "The cap on the vial" is where it is put, and no description of it.
    (of_instrument || !matches!(class, Some(Class::Closure | Class::Tip))).then_some(())?;
    if !of_instrument {
        cursor.need("on|in|on top of|inside")?;
    }
    let place = thing(cursor, Setting { with_pending: true, ..setting })?;
    let holds = of_instrument
        || matches!(
            place.noun?.class,
            Class::Mat | Class::Rack | Class::Balance | Class::Bench | Class::Station(_)
        );
    let attaches = said
        || of_instrument
        || (!aside && (!setting.goal_pending || goal_follows(*cursor, "on|in")));
    (holds && attaches).then_some(place)
}

/// Whether the verb's destination is still to come, before the clause ends.
pub(super) fn goal_follows(mut cursor: Cursor, also: &str) -> bool {
    while !cursor.is_done() && !cursor.sees("and|then|,|;|followed|until|while|before|after") {
        let purpose = cursor.probe(|c| c.eat("to") && crate::verbs::is_verb(c.peek()))
            || cursor.probe(super::parts::adverbial).is_some();
        if !purpose
            && !cursor.probe(lexicon::manner)
            && (cursor.sees("into|onto|to") || cursor.sees(also))
        {
            return true;
        }
        cursor.advance();
    }
    false
}
