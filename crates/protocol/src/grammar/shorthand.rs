//! A notebook's shorthand, spelled out. Each rule sees the words that come before it.

use super::idioms::{last_word, words};
use super::lexicon::{self, at_name_word, has};
use super::{Cursor, Setting, matter, quantity};
use crate::text::Token;
use crate::verbs;

/// The words of the clause so far.
fn in_clause(before: &[Token]) -> &[Token] {
    before.rsplit(|token| has(",|;|and|then|:", &token.word)).next().unwrap_or_default()
}

fn has_verb(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| verbs::is_action(&token.word))
}

/// "q.s. to 1 L" is "make up to 1 L", and in "water q.s. 1 L" it is only "to".
pub(super) fn quantum_satis(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    let is_latin = cursor.eat("q s|qs|q . s|q . s .|q s p|qsp|quantum satis");
    (is_latin || cursor.eat("ad")).then_some(())?;
    cursor.eat("ad");
    let is_bare = cursor.probe(|c| quantity::quantity(c).is_some());
    (is_latin || is_bare).then_some(())?;
    let clause = in_clause(before);
    let is_with_verb = has_verb(clause) && !has("to", last_word(before)) && clause.len() <= 4;
    let names_an_end = cursor.rest().iter().any(|own| has("to|until", &own.word));
    let plain = match (is_with_verb, is_bare) {
        (true, true) => "to",
        (true, false) => return Some(Vec::new()),
        (false, true) => ", make up to",
        (false, false) if cursor.sees("with") && !names_an_end => ", make up to volume",
        (false, false) => ", make up",
    };
    Some(words(plain, cursor.since(start)))
}

/// The ", NaOH to pH 7.5" of a list is added until then.
pub(super) fn added_to_a_ph(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    (before.is_empty() || last_word(before) == ",").then_some(())?;
    let start = *cursor;
    cursor.attempt(super::strength::strength);
    cursor.need("naoh|koh|hcl|conc hcl")?;
    let name = cursor.since(start);
    cursor.sees("to ph").then(|| [&words("then add", name), name].concat())
}

/// "I use 2.5 g of milk powder in 50 mL of TBST" is to mix them.
pub(super) fn used_in(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("use")?;
    let setting = Setting { goal_pending: true, ..Setting::default() };
    let is_dosed = |c: &mut Cursor| {
        matter::matter(c, setting).is_some_and(|own| own.exact().is_some() && own.name.is_some())
    };
    let is_recipe = cursor.probe(|c| is_dosed(c) && c.eat("in") && is_dosed(c) && c.is_done());
    is_recipe.then(|| words("mix", cursor.since(start)))
}

/// After "from tube 1 to tube 2", "from 2 to 3" is about tubes too.
pub(super) fn bare_tags(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let is_tag = |own: &&Token| {
        own.number.is_some_and(|own| own.fract() == 0.0)
            || own.text.len() == 1 && own.is_capitalised()
    };
    let start = *cursor;
    has(",|then|and|repeat", last_word(before)).then_some(())?;
    cursor.eat("from");
    let from = cursor.advance().filter(is_tag)?;
    cursor.need("to|into")?;
    let to = cursor.advance().filter(is_tag)?;
    (cursor.is_done() || cursor.sees(",|;|and|then")).then_some(())?;
    let earlier = before.windows(3).rfind(|own| own[0].word == "from" && is_tag(&&own[2]))?;
    lexicon::noun(&mut Cursor::new(&earlier[1..2])).filter(|own| own.0.is_vessel())?;
    let (noun, said) = (&earlier[1].word, cursor.since(start));
    Some(words(&format!("from {noun} {} to {noun} {}", from.text, to.text), said))
}

/// "Acidify it with 1 mL of acid" names no pH, and asks only for that amount.
pub(super) fn acid_by_amount(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("acidify|basify")?;
    let is_to_a_ph = cursor.rest().iter().any(|own| has("ph|until", &own.word));
    (!is_to_a_ph && super::gives_amount(cursor.rest())).then(|| words("treat", cursor.since(start)))
}

/// "pH to 8 with HCl" has "pH" for a verb.
pub(super) fn ph_as_verb(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    const ADJUSTING: &str = "adjust|set|bring|correct|check|raise|lower|increase|decrease|reduce|\
        titrate|measure|get|until|the|its|fix|readjust|re-adjust|take";
    let start = *cursor;
    cursor.need("ph")?;
    let is_said = in_clause(before).iter().rev().take(3).any(|own| has(ADJUSTING, &own.word));
    (!is_said).then_some(())?;
    cursor.eat("adjust");
    cursor.eat("the");
    cursor.eat("it|solution|buffer|medium|media|mixture");
    let is_alone = before.is_empty() && cursor.token().is_some_and(|own| own.number.is_some());
    let has_tool = |c: &mut Cursor| c.advance().is_some() && c.sees("with|using");
    let tail = if is_alone && cursor.probe(has_tool) { " to" } else { "" };
    (cursor.sees("to|with|using") || !tail.is_empty()).then_some(())?;
    Some(words(&format!(", adjust the ph{tail}"), cursor.since(start)))
}

/// "Volume to 200 mL", "final volume 100 mL with water".
pub(super) fn volume_as_verb(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    in_clause(before).is_empty().then_some(())?;
    cursor.eat("final|total");
    cursor.need("volume|vol")?;
    let is_to = cursor.eat("to|up to");
    cursor.eat(":|=|of");
    let is_meant = cursor.probe(|c| {
        quantity::quantity(c).is_some_and(|own| own.is_dose()) && (is_to || c.sees("with|using"))
    });
    is_meant.then(|| words("make up to", cursor.since(start)))
}

/// "x5" is five times.
pub(super) fn times_sign(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let token = cursor.advance()?;
    let count: u8 = token.word.strip_prefix('x')?.parse().ok()?;
    let is_mixing = in_clause(before)
        .iter()
        .any(|own| has("invert|mix|pipette|pipet|vortex|shake|flick|inverting", &own.word));
    (is_mixing && !at_name_word(*cursor) && !super::has_dose(in_clause(before)))
        .then(|| words(&format!("{count} times"), std::slice::from_ref(token)))
}

/// "Make a paste of 1 g of starch with 10 mL of water" is to mix them.
pub(super) fn paste(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("make a|prepare a|form a")?;
    cursor.eat("smooth|thin|thick");
    cursor.need("paste|slurry")?;
    cursor.need("of|from|with|by mixing")?;
    Some(words("mix", cursor.since(start)))
}

/// "OD595" is the absorbance at 595 nm.
pub(super) fn wavelength(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    let word = &cursor.advance()?.word;
    let digits = word
        .strip_prefix("od")
        .or_else(|| word.strip_prefix("abs"))
        .or_else(|| word.strip_prefix('a'))?;
    let nm =
        if word == "od" { cursor.advance()?.number? } else { digits.parse::<u16>().ok()?.into() };
    cursor.eat("nm");
    (190.0..=1100.0)
        .contains(&nm)
        .then(|| words(&format!("absorbance at {nm} nm"), cursor.since(start)))
}

/// "Fill up to 1 L water" leaves out "with".
pub(super) fn with_unsaid(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let fills = |own: &Token| has("fill|bring|make|top|complete|adjust", &own.word);
    let clause = in_clause(before);
    let is_led = has("make|bring|fill|top|complete|adjust|up|off|volume|it", last_word(before));
    (clause.iter().any(fills) && is_led).then_some(())?;
    let start = *cursor;
    cursor.need("to")?;
    quantity::quantity(cursor).filter(|own| own.is_dose())?;
    let level = cursor.since(start);
    cursor.eat("of");
    let is_level = cursor.sees("mark|line|total|final|volume|graduation|calibration|w");
    let is_vessel = cursor.probe(|c| super::thing::thing(c, Setting::default()).is_some());
    (at_name_word(*cursor) && !is_level && !is_vessel)
        .then(|| [level, &words("with", level)].concat())
}

/// What is adjusted to a small number with no unit is the pH.
pub(super) fn ph_unsaid(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("adjust to|adjust it to|bring it to|bring to|readjust to")?;
    let is_ph = cursor.probe(|c| {
        quantity::quantity(c).is_none()
            && c.probe(|c| super::strength::strength(c).is_none())
            && super::targets::ph(c).is_some_and(|ph| ph <= 14.0)
    });
    let is_said = start.sees("adjust|readjust")
        || cursor.rest().iter().any(|own| has("hcl|naoh|koh", &own.word));
    (is_ph && is_said).then(|| words("adjust the ph to", cursor.since(start)))
}

/// "In two portions" and "in a 1:1 ratio" say nothing that the amounts do not.
pub(super) fn manner_with_a_number(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    cursor.need("in|at")?;
    let portions = |c: &mut Cursor| {
        quantity::count(c)?;
        c.eat("equal|small");
        c.need("portions|lots|batches|goes|additions").filter(|()| !c.sees("of"))
    };
    let ratio = |c: &mut Cursor| {
        c.need("a")?;
        super::strength::strength(c)?;
        c.need("ratio")
    };
    let is_dosed =
        super::has_dose(before) && !before.iter().any(|own| has("divide|split|aliquot", &own.word));
    cursor
        .attempt(portions)
        .or_else(|| cursor.attempt(ratio))
        .filter(|()| is_dosed)
        .map(|()| Vec::new())
}

/// In "add 90 mL of water, 30 mL at a time", the second amount is a part of the first.
pub(super) fn instalment(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    cursor.eat(",");
    let is_led = cursor.eat("in|in portions of|in steps of|in increments of|in aliquots of");
    quantity::quantity(cursor).filter(|own| own.is_dose())?;
    let is_trailed = cursor.eat("at a time|at once|at each go")
        || (is_led && cursor.eat("portions|increments|steps|lots"));
    cursor.attempt(|c| c.need(",").filter(|()| c.sees("to|into")));
    let is_added =
        !before.iter().any(|own| has("divide|split|aliquot|dispense|store|freeze", &own.word));
    (is_trailed && is_added && super::gives_amount(in_clause(before))).then(Vec::new)
}

/// "Add NaOH in four 5 g portions" adds 20 g.
pub(super) fn summed_portions(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let (start, clause) = (*cursor, in_clause(before));
    (clause.iter().any(|own| own.word == "add") && !super::has_dose(clause)).then_some(())?;
    cursor.need("in")?;
    let count = quantity::count(&mut Cursor::new(cursor.rest().get(..1)?))?;
    cursor.advance();
    let is_led = cursor.eat("portions of");
    let each = quantity::quantity(cursor).filter(|own| own.is_dose())?;
    (is_led || cursor.eat("portions")).then_some(())?;
    let unit = if each.dimension == super::Dimension::Ml { "mL" } else { "g" };
    Some(words(&format!("( {} {unit} )", count as f64 * each.value), cursor.since(start)))
}

/// "Three 20 mL portions to separate flasks" is 20 mL to each of three flasks.
pub(super) fn counted_portions(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    has("transfer|pipette|pipet|pour|measure", last_word(before)).then_some(())?;
    let count = cursor.advance().filter(|own| {
        quantity::count(&mut Cursor::new(std::slice::from_ref(own))).is_some_and(|own| own > 1)
    })?;
    let start = *cursor;
    quantity::quantity(cursor).filter(|own| own.is_dose())?;
    let dose = cursor.since(start);
    cursor.need("portions|aliquots")?;
    cursor.need("to separate|into separate")?;
    Some([dose, &words("of it into each of", dose), std::slice::from_ref(count)].concat())
}

/// "Add water, bringing it to 100 mL" says where the adding ends.
pub(super) fn level_as_result(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.eat(",");
    cursor.need("bringing|making|taking|topping")?;
    cursor.eat("it|the volume|the total volume|the final volume|the total");
    cursor.eat("up");
    cursor.need("to")?;
    let is_level = cursor.probe(|c| quantity::quantity(c).is_some_and(|own| own.is_dose()));
    let clause = in_clause(before);
    (is_level && has_verb(clause) && !super::has_dose(clause))
        .then(|| words("to a final volume of", cursor.since(start)))
}

/// In "add NaOH to bring the pH to 8", that is where the adding ends.
pub(super) fn end_as_aim(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("to")?;
    cursor.need(
        "bring|adjust|raise|lower|get|reach|achieve|set|obtain|give|make|take|increase|reduce|top",
    )?;
    cursor.eat("up|down");
    cursor.eat("the|a|its|it");
    while cursor.eat("final|total|solution") {}
    let plain = cursor.pick(&[("ph", "until ph"), ("volume", "to a final volume of")])?;
    cursor.eat("up|down");
    cursor.eat("to|of");
    let is_used = before.first().is_some_and(|own| own.word == "use");
    (!is_used
        && !at_name_word(*cursor)
        && cursor.rest().iter().take(3).any(|own| own.number.is_some()))
    .then(|| words(plain, cursor.since(start)))
}

/// "1, 2 and 3 mL" is "1 mL, 2 mL and 3 mL".
pub(super) fn shared_unit(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let is_tag = !before.is_empty()
        && (lexicon::noun(&mut Cursor::new(&before[before.len() - 1..])).is_some()
            || has("step|steps|ph|labelled|labeled|-|to|well|#|no", last_word(before))
            || at_name_word(Cursor::new(&before[before.len() - 1..])));
    let is_within =
        matches!(before, [.., number, comma] if number.number.is_some() && comma.word == ",");
    (!is_within && (!is_tag || verbs::is_action(last_word(before)))).then_some(())?;
    let mut numbers = Vec::new();
    while cursor.probe(|c| quantity::quantity(c).is_none()) {
        numbers.push(cursor.advance().filter(|own| own.number.is_some())?);
        cursor.need(",|and|, and|&")?;
    }
    let last = *cursor;
    quantity::quantity(cursor).filter(|own| own.is_dose() && !numbers.is_empty())?;
    let (number, unit) = cursor.since(last).split_first()?;
    number.number?;
    let item = |number: &Token| {
        let unit = unit.iter().map(|own| Token { span: number.span, ..own.clone() });
        let comma = words(",", std::slice::from_ref(number));
        [number.clone()].into_iter().chain(unit).chain(comma).collect::<Vec<_>>()
    };
    Some(numbers.into_iter().flat_map(item).chain(cursor.since(last).iter().cloned()).collect())
}

/// "5 mL per tube" is "5 mL to each tube".
pub(super) fn per_vessel(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("per|/")?;
    let is_vessel = cursor.sees("well")
        || cursor.probe(lexicon::noun).is_some_and(|(noun, _)| noun.is_vessel());
    (is_vessel && super::has_dose(before)).then_some(())?;
    let has_goal = |tokens: &[Token]| tokens.iter().any(|own| has("to|into", &own.word));
    if has_goal(in_clause(before)) || has_goal(cursor.rest()) {
        cursor.attempt(lexicon::noun).map(drop).or_else(|| cursor.need("well"))?;
        return Some(Vec::new());
    }
    Some(words("to each", cursor.since(start)))
}

/// Of "vortex or shake it", the first will do.
pub(super) fn either_verb(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let first = cursor.advance().filter(|own| verbs::is_action(&own.word))?;
    cursor.need("or|/|and / or")?;
    verbs::verb(cursor).filter(|own| own.is_agitation() || own.is("pipette") || own.is("pour"))?;
    cursor.eat("up and down");
    Some(vec![first.clone()])
}

/// A verb with one letter wrong, at the start of a sentence.
pub(super) fn misspelt_verb(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let is_first = before.is_empty() || has("and|then", last_word(before));
    let token = cursor.advance().filter(|own| is_first && own.is_word())?;
    let verb = verbs::misspelt(&token.word)?;
    let has_object = cursor.sees("the|it|in|into|to|with|out|until|for|well")
        || cursor.token().is_some_and(|own| own.number.is_some());
    has_object.then(|| words(verb, std::slice::from_ref(token)))
}

/// "Add a solution of 5 g of salt in 50 mL of water" has that made first.
pub(super) fn solution_first(tokens: Vec<Token>) -> Vec<Token> {
    let setting = Setting { goal_pending: true, ..Setting::default() };
    let dosed = |c: &mut Cursor| matter::matter(c, setting).filter(|own| own.exact().is_some());
    let rewritten = (0..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.need("a|an")?;
        while cursor.eat("stirred|stirring|aqueous|fresh|freshly prepared|cold|warm|hot") {}
        let verb =
            cursor.pick(&[("solution of", "dissolve"), ("suspension of|mixture of", "mix")])?;
        let start = cursor;
        dosed(&mut cursor)?;
        let mut count = 1;
        while cursor.attempt(|c| c.need("and|,|, and|in").and_then(|()| dosed(c))).is_some() {
            count += 1;
        }
        let (before, recipe) = (&tokens[..at], cursor.since(start));
        let verbs = before.iter().filter(|own| verbs::is_action(&own.word)).count();
        let is_held = has("containing|holding|holds|contains|with", last_word(before));
        (count > 1 && verbs <= 1 && !is_held).then_some(())?;
        let made = [&words(verb, &tokens[at..=at]), recipe].concat();
        if has("make|prepare", last_word(before)) {
            return Some([&before[..at - 1], &made, cursor.rest()].concat());
        }
        let (then, it) = (words(", then", recipe), words("the solution", &tokens[at..=at]));
        Some([&made, &then, before, &it, cursor.rest()].concat())
    });
    rewritten.unwrap_or(tokens)
}
