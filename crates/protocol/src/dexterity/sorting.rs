//! Getting balls into bowls, by sorting or by throwing.

use super::words::{Colour, Word, colour, lots, spelled_out, totals, words};
use super::{Sentence, Table};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Cursor;
use crate::{Arms, Feat};

pub(super) const THROW: Sentence = Sentence {
    verbs: "throw|toss|lob",
    nouns: "potato|ball",
    example: "Throw the toy potato into the bowl",
    read: throw,
};

pub(super) const SORT: Sentence = Sentence {
    verbs: "sort|put|place|drop|move",
    nouns: "ball|balls",
    example: "Sort two red balls and two green balls into the bowls of their colours",
    read: sort,
};

const MOST_IN_A_BOWL: usize = 3;

fn throw(cursor: Cursor, table: &mut Table) -> Outcome {
    let keys = [("potato", "potato"), ("ball", "ball"), ("bowl", "bowl")];
    let idle = "toy|into|in|so that it lands in|so that it comes to rest in";
    let said = words(cursor, &keys, idle, table.example)?;
    let (own, kind, rest) = coloured(&said);
    let (bowls, into, rest) = coloured(rest);
    let is_clear = matches!(kind, "potato" | "ball") && into == "bowl" && rest.is_empty();
    table.require(is_clear, Code::UnclearReference, "it must name one thing, and then a bowl")?;
    let object = table.add(kind, kind, own.filter(|_| kind == "ball"));
    let into = table.the("wide bowl", "bowl-180", bowls);
    table.paint(&object, own.unwrap_or(colour("orange")));
    table.paint(&into, bowls.unwrap_or(colour("white")));
    table.ask(Arms::Yam, Feat::Throw { object, into });
    Ok(())
}

/// Any colour at the start, the key after it, and the rest.
fn coloured<'a>(said: &'a [Word<&'a str>]) -> (Option<Colour>, &'a str, &'a [Word<&'a str>]) {
    match said {
        [Word::Colour(None, own), Word::Key(key), rest @ ..] => (Some(*own), key, rest),
        [Word::Key(key), rest @ ..] => (None, key, rest),
        rest => (None, "", rest),
    }
}

fn sort(cursor: Cursor, table: &mut Table) -> Outcome {
    let idle =
        "ball|balls|bowl|bowls|by|colour|color|colours|colors|their|its|own|same|matching|ones";
    let said = words(cursor, &[("in|into", ())], idle, table.example)?;
    let mut halves = said.split(|own| *own == Word::Key(()));
    let (balls, bowls) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    table.require(
        halves.next().is_none(),
        Code::UnclearReference,
        "give each bowl a sentence of its own",
    )?;
    let (mut colours, kinds) = (spelled_out(&lots(balls)), lots(balls).len());
    if colours.is_empty() {
        colours = vec![colour("red"), colour("green")];
        table.assume("The balls are red and green, as no colours are given.");
    }
    if let Some(total) = totals(balls).first().copied().or((kinds == 0).then_some(4)) {
        let fits =
            total == colours.len() || (colours.len() <= kinds.max(2) && total > colours.len());
        table.require(
            fits,
            Code::BadAmount,
            "the number of balls does not agree with their colours",
        )?;
        colours = colours.into_iter().cycle().take(total.min(100)).collect();
    }
    let named = spelled_out(&lots(bowls));
    let is_clear = named.len() <= 1 || colours.iter().all(|own| named.contains(own));
    table.require(
        is_clear,
        Code::UnclearReference,
        "it does not say which ball goes in which bowl",
    )?;
    for own in colours {
        let object = table.add("ball", "ball", Some(own));
        let into =
            table.the("bowl", "bowl-120", Some(if let [only] = named[..] { only } else { own }));
        let there = table.steps.iter().filter(|(_, feat)| feat.objects().get(1) == Some(&&*into));
        let full = format!("the {into} holds {MOST_IN_A_BOWL} balls at most");
        table.require(there.count() < MOST_IN_A_BOWL, Code::Overflow, &full)?;
        table.ask(Arms::WidowX, Feat::Put { object, into });
    }
    Ok(())
}
