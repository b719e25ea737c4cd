//! Turns of phrase that are rewritten, before a sentence is parsed, as plainer ones that mean the same.

use super::lexicon::{at_name_word, has};
use super::{Cursor, person, setting, shorthand};
use crate::text::{Token, span_of};

/// Each phrase, and what stands in its place.
const PLAINER: &[(&str, &str)] = &[
    (
        "drop by drop|drop-by-drop|drop-wise|drop wise|one drop at a time|a drop at a time",
        "dropwise",
    ),
    ("magnetically", "on the magnetic stirrer"),
    ("at rt|at r t|at ambient temperature|at room temp|@ rt", "at room temperature"),
    ("to rt|to ambient temperature|to room temp", "to room temperature"),
    (
        "with stirring|with constant stirring|with gentle stirring|with continuous stirring|\
         with occasional stirring|under stirring|with vigorous stirring|under constant stirring|\
         under vigorous stirring|under continuous stirring|with magnetic stirring|with agitation|\
         with frequent agitation|with gentle agitation|with constant mixing|with mixing",
        "while stirring",
    ),
    ("with swirling|with constant swirling|with gentle swirling", "while swirling"),
    (
        "with heating|with gentle heating|with heat|with the aid of heat|with the aid of gentle heat|with gentle warming|with warming",
        "while heating",
    ),
    ("changing tips|changing the tip|changing tip|changing the tips", "with a fresh tip"),
    (
        "between transfers|between tubes|between wells|between steps|between samples|\
         between additions|between each transfer|for each transfer|between dilutions",
        "each time",
    ),
    ("optical density|od", "absorbance"),
    ("a strip of ph paper|a piece of ph paper", "the ph paper"),
    ("as soon as", "once"),
    (
        "with the same tip|using the same tip|without changing the tip|without changing tips|without changing the tips|with the same pipette tip|using the same pipette tip|keeping the same tip",
        "again",
    ),
    ("followed by the addition of|followed by addition of|followed by adding", ", then add"),
    (
        "and so on until|and so on to|and so on through|and so on up to|and so forth until",
        ", continue to",
    ),
    ("and so on|and so forth", ", repeat for the remaining vessels"),
    ("in a similar way|similarly|in the same way|in the same manner", "likewise"),
    ("@", "at"),
    ("by naoh", "with NaOH"),
    ("by hcl", "with HCl"),
    ("pass it to|pass it into|funnel it into|give it in|give it into|give it to", "transfer it to"),
    ("the bar", "the stir bar"),
    ("the whole lot", "the lot"),
    ("make vortex", "vortex"),
    ("upto", "up to"),
    (
        "down the side of|down the sides of|down the wall of|down the inside of|along the side of|along the wall of|to the bottom of|into the bottom of",
        "into",
    ),
    (
        "half fill with|half-fill with|half fill it with|half-fill it with|fill halfway with|fill it halfway with|fill half way with|partially fill with|partly fill with",
        "add some",
    ),
    (
        "halfway with|half way with|half-way with|about halfway with|about half way with|half full with|\
         about half full with|roughly halfway with|partway with|part way with|about half-full with|half-full with",
        "with some",
    ),
    ("mix dry|dry mix them|dry-mix them", "mix"),
    ("and , last ,|and , lastly ,|and , finally ,|and last ,|and last of all", "and finally"),
    ("at last", "finally"),
    (", in this order ,|, in order ,|, in the following order ,", "in order"),
    ("with slow stirring|with rapid stirring|with moderate stirring", "while stirring"),
    ("bottle and autoclave", "autoclave"),
    ("attach a label|attach a hazard label|add a label|stick a label on it", "label it"),
    ("18 mω|18.2 mω|18 megohm|18.2 megohm", "ultrapure"),
    ("in one portion|in a single portion", "all at once"),
    ("and number them|and mark them", "and label them"),
    ("washing up liquid", "washing-up liquid"),
    ("get it stirring|start it stirring|set it stirring", "stir"),
    ("stirring fish|stir fish|stir flea|stirring magnet|stir magnet|spin bar", "stir bar"),
    ("with the aid of|with the help of", "with"),
    ("→|- >", "into"),
    ("ice cold|ice - cold", "ice-cold"),
    ("turn on the heat|switch on the heat|turn the heat on|apply heat", "heat"),
    ("at that temperature|at this temperature|at the same temperature|at temperature", "there"),
    ("at the boil|at a boil|at a gentle boil", "to the boil"),
    ("save it for|save this for|save the solution for|save this solution for", "keep it for"),
    (
        ", adding the washings|, adding the rinsings|, transferring the washings|, transferring the rinsings",
        "and add the washings",
    ),
    ("to make the product measure|to make the solution measure", "to make"),
    ("one of them|either of them|just one of them|only one of them", "the first one"),
    ("straight into|straight in to", "into"),
    ("just before you|right before you", "before you"),
    ("ph'd to|ph-ed to|ph'ed to", "adjust the ph to"),
    ("readjust to ph|re-adjust to ph", "adjust to ph"),
    ("a spatula at a time|one spatula at a time", "a bit at a time"),
    ("add no", "do not add"),
    ("so that each holds|so that each contains|until each holds", "to each to a final volume of"),
    ("the rinses|the rinse water", "the washings"),
    (
        "wooden stick|craft stick|lolly stick|popsicle stick|stirring stick|stir stick",
        "stirring rod",
    ),
    ("press tare|press zero|hit tare", "press the tare button"),
];
/// The same, where no more of a name follows: "on ice" is not "on ice cubes".
const AT_AN_END: &[(&str, &str)] = &[
    ("on ice|in ice|into ice|onto ice|on to ice|to ice|on the ice|in the ice", "in the ice bath"),
    ("from ice|from the ice|off ice|off the ice|out of the ice", "from the ice bath"),
    ("from heat|from the heat|off the heat", "from the heater"),
    ("off the heating|off the heat source", "off the heater"),
];
const MINERALS: &str = "aragonite|calcite|fluorite|galena|halite|quartz|pyrite|malachite|hematite|corundum|garnet|gypsum|sphalerite|\
    haematite|magnetite|feldspar|olivine|amethyst|obsidian|granite|basalt|barite|azurite";

/// `words`, standing where `old` stood.
pub(super) fn words(words: &str, old: &[Token]) -> Vec<Token> {
    let token = |word: &str| Token {
        own_nouns: Vec::new(),
        text: word.into(),
        word: word.to_lowercase(),
        number: word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit())),
        spaced: true,
        span: span_of(old),
    };
    words.split(' ').map(token).collect()
}

pub(super) fn plain(tokens: &[Token]) -> Vec<Token> {
    type Rule = fn(&mut Cursor, &[Token]) -> Option<Vec<Token>>;
    const RULES: &[Rule] = &[
        shorthand::wavelength,
        shorthand::volume_as_verb,
        shorthand::times_sign,
        shorthand::paste,
        setting::precedence,
        setting::care,
        setting::hood,
        setting::ice,
        setting::labels,
        setting::contents,
        shorthand::acid_by_amount,
        listed,
        stove,
        obstacles,
        side,
        mineral,
        counted_plate,
        range,
        owner,
        slid,
        spilled,
        shorthand::quantum_satis,
        shorthand::added_to_a_ph,
        shorthand::used_in,
        shorthand::bare_tags,
        shorthand::ph_as_verb,
        shorthand::with_unsaid,
        shorthand::ph_unsaid,
        shorthand::manner_with_a_number,
        shorthand::instalment,
        shorthand::summed_portions,
        shorthand::counted_portions,
        shorthand::level_as_result,
        shorthand::end_as_aim,
        shorthand::shared_unit,
        shorthand::per_vessel,
        shorthand::either_verb,
        shorthand::misspelt_verb,
    ];
    let (mut cursor, mut plain) = (Cursor::new(tokens), Vec::new());
    while let Some(token) = cursor.token() {
        match RULES.iter().find_map(|rule| cursor.attempt(|cursor| rule(cursor, &plain))) {
            Some(rewritten) => plain.extend(rewritten),
            None => {
                plain.push(token.clone());
                cursor.advance();
            }
        }
    }
    let plain = super::relay::spelled_out(plain);
    person::marked(&mixed_meanwhile(shorthand::solution_first(by_adding(was_spilled(plain)))))
}

pub(super) fn last_word(before: &[Token]) -> &str {
    before.last().map_or("", |token| &token.word)
}

fn listed(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    if has("turn|switch", last_word(before)) && cursor.eat("off the heat") {
        return Some(words("off the heater", cursor.since(start)));
    }
    if has("bench|table|surface|benchtop", last_word(before)) && cursor.eat("dry|clean") {
        return Some(Vec::new());
    }
    if cursor.probe(|c| c.eat("w /") && !c.sees("v|w|o")) && cursor.eat("w /") {
        return Some(words("with", cursor.since(start)));
    }
    let says = |words| before.iter().any(|own| has(words, &own.word));
    if says("ph")
        && cursor.eat("and the volume to|, and the volume to|and volume to|and the final volume to")
    {
        return Some(words(", then make up to", cursor.since(start)));
    }
    if says("heat|warm")
        && cursor.eat("on the stir plate|on a stir plate|on the stirrer|on a stirrer")
    {
        return Some(words("on the hot plate", cursor.since(start)));
    }
    // One that is poured into is what the recipe is made or kept in.
    let is_filled = before.iter().rev().take(3).any(|own| has("in|into|fill", &own.word));
    if is_filled && cursor.eat("squirt bottle|spray bottle") {
        return Some(words("bottle", cursor.since(start)));
    }
    // "1 mL of each of the following stocks: A, B and C".
    if cursor.sees("of each of the following|each of the following") {
        let colon = cursor.rest().iter().take(9).position(|own| own.word == ":");
        if let Some(colon) = colon.filter(|_| super::has_dose(before)) {
            (0..=colon).for_each(|_| _ = cursor.advance());
            return Some(words("each of", cursor.since(start)));
        }
    }
    // What is put together on ice is only kept cold meanwhile.
    let is_assembling = before.first().is_some_and(|own| has("assemble|combine", &own.word));
    if is_assembling
        && !says("keep|put|place|incubate|leave|store")
        && cursor.eat("on ice|, on ice")
    {
        return Some(Vec::new());
    }
    // The bench has no syringe, and measures as well without.
    if super::gives_amount(before)
        && says("add|transfer|measure")
        && cursor.eat("with a syringe|using a syringe")
    {
        return Some(Vec::new());
    }
    // "Half fill a flask with water".
    if cursor.eat("half fill|half-fill|partially fill|partly fill") {
        let with = cursor.rest().iter().take(8).position(|own| own.word == "with");
        if let Some(with) = with.filter(|at| *at > 1) {
            let vessel = &cursor.rest()[..=with];
            vessel.iter().for_each(|_| _ = cursor.advance());
            return Some([&words("fill", vessel), vessel, &words("some", vessel)].concat());
        }
        *cursor = start;
    }
    // "Cover it with 10 mL of oil" adds that.
    let is_covered_with_matter = |c: &mut Cursor| {
        let with = c.rest().iter().take(6).position(|own| own.word == "with");
        c.sees("cover")
            && with
                .is_some_and(|at| super::gives_amount(c.rest().get(at..at + 4).unwrap_or_default()))
    };
    if cursor.probe(is_covered_with_matter) && cursor.eat("cover") {
        return Some(words("overlay", cursor.since(start)));
    }
    if cursor.probe(|c| {
        c.eat("while stirring|whilst stirring|while swirling|while mixing|when dissolved|once dissolved")
            && (c.sees(super::name::ONLY_VERBS) || c.sees("make up|top up"))
    }) && cursor.eat("while|whilst|when|once")
    {
        cursor.advance();
        return Some([cursor.since(start), &words(",", cursor.since(start))].concat());
    }
    // What is kept in a bottle is stored, by whoever clears up.
    if cursor.probe(|c| {
        c.eat("keep in a|keep in an|keep it in a|keep it in an")
            && c.rest().iter().take(4).any(|own| has("bottle|jar|container", &own.word))
    }) && cursor.eat("keep")
    {
        return Some(words("store", cursor.since(start)));
    }
    let is_repeat = before.iter().any(|own| has("repeat|do", &own.word));
    if is_repeat && cursor.eat("but use|but using|but with|, but use|, but using|, but with|, this time with|, this time using|this time using|this time with|, using|, with") {
        return Some(words("with", cursor.since(start)));
    }
    let is_dosed = |c: &mut Cursor| super::quantity::quantity(c).is_some_and(|own| own.is_dose());
    if let Some(verb) = cursor.attempt(|c| {
        c.pick(&[
            ("scale|scale also|mass", "weigh"),
            ("pour off", "pour"),
            ("give", "add"),
            ("start by", "start with"),
        ])
        .filter(|_| c.probe(is_dosed) && !has("the|a|on|to", last_word(before)))
    }) {
        return Some(words(verb, cursor.since(start)));
    }
    // "For each tube, add …".
    if before.is_empty() && cursor.sees("for each|for every|for both") && cursor.eat("for") {
        return Some(words("to", cursor.since(start)));
    }
    let plainer = cursor
        .pick(PLAINER)
        .or_else(|| cursor.pick(AT_AN_END).filter(|_| !at_name_word(*cursor)))?;
    Some(words(plainer, cursor.since(start)))
}

/// "Over low heat" is on the hot plate. For stirring, it also says that the plate is hot.
fn stove(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    const LEVELS: &[(&str, u8)] =
        &[("low|gentle|medium-low", 50), ("medium|moderate", 70), ("high|medium-high", 90)];
    let start = *cursor;
    cursor.need("on|over|at|on a|over a")?;
    let celsius = cursor.pick(LEVELS)?;
    cursor.need("heat")?;
    let verb = before.iter().rfind(|token| crate::verbs::is_action(&token.word));
    let plain = match verb.is_some_and(|verb| has("stir|mix|whisk|dissolve", &verb.word)) {
        true => format!("on the hot plate at {celsius} ° c"),
        false => "on the hot plate".into(),
    };
    Some(words(&plain, cursor.since(start)))
}

/// "Without knocking over the other glassware".
fn obstacles(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need(
        "without knocking|without touching|without hitting|without bumping|without disturbing|\
         avoiding|while avoiding|past|around|through|between",
    )?;
    while cursor.eat("over|into|the|any|of|all|other|surrounding|nearby") {}
    cursor.need("anything|glassware|obstacles|clutter|objects|things|items|equipment")?;
    while cursor.eat("else|over|on the bench|on the table|in the way|on the way") {}
    Some(words("without collisions", cursor.since(start)))
}

/// A side of a balance is one of its pans.
fn side(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    const SIDES: &[(&str, &str)] = &[
        ("one side|one pan|the left side|the left-hand side|the left tray", "the left pan"),
        ("the right side|the right-hand side|the right tray", "the right pan"),
        ("the other side|the opposite side|the opposite pan|the other tray", "the other pan"),
    ];
    let start = *cursor;
    let at_end = |c: &Cursor| c.is_done() || c.sees(",|and|then");
    let alone = [("the left", "the left pan"), ("the right", "the right pan")];
    let has_pan = before.iter().any(|token| token.word == "pan");
    let pan =
        cursor.pick(SIDES).or_else(|| cursor.pick(&alone).filter(|_| has_pan && at_end(cursor)))?;
    let mut around = before.iter().chain(start.rest());
    let is_balance =
        around.any(|token| has("balance|scale|scales|pan", &token.word)) || !cursor.sees("of");
    (is_balance && has("on|onto|in|into", last_word(before)))
        .then(|| words(pan, cursor.since(start)))
}

/// "The galena" and "a piece of galena" are "the galena mineral".
fn mineral(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let is_piece = cursor.eat("piece of|lump of|chunk of|specimen of|crystal of|sample of|mineral");
    let name = cursor.advance().filter(|token| has(MINERALS, &token.word))?;
    let is_said =
        cursor.eat("crystal|sample|piece|mineral sample|mineral specimen|mineral|specimen");
    let is_one = has("the|a|an", last_word(before)) && !at_name_word(*cursor);
    let is_dosed = before.iter().rev().take(2).any(|token| token.word == "of") && !is_piece;
    (is_piece || is_said || (is_one && !is_dosed))
        .then(|| [vec![name.clone()], words("mineral", std::slice::from_ref(name))].concat())
}

/// The number in "96-well plate" is no count of plates.
fn counted_plate(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.advance()?.number?;
    cursor.eat("-");
    cursor.need("well plate|well microplate|wells plate")?;
    Some(words("well plate", cursor.since(start)))
}

/// "A1-A4" is one token, and means "A1 to A4".
fn range(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let token = cursor.advance()?;
    let (first, last) = token.text.split_once('-')?;
    let is_tag = |text: &str| {
        let mut letters = text.chars();
        letters.next().is_some_and(|own| own.is_ascii_uppercase())
            && letters.all(|own| own.is_ascii_digit())
    };
    let end = |text: &str| Token { text: text.into(), word: text.to_lowercase(), ..token.clone() };
    (is_tag(first) && is_tag(last)).then(|| vec![end(first), end("through"), end(last)])
}

/// "The vial's cap" is "the vial cap".
fn owner(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let token = cursor.advance()?;
    let word = token.word.strip_suffix("'s").filter(|_| cursor.sees("cap|lid|door|stopper"))?;
    Some(vec![Token { word: word.into(), ..token.clone() }])
}

/// "Pull the drawer open" is "open the drawer".
fn slid(cursor: &mut Cursor, _: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("pull|push|slide|swing|screw|twist")?;
    let verb = cursor.since(start);
    let ahead = cursor.rest().iter().take(5).take_while(|token| !has("and|,|then", &token.word));
    let (length, state) =
        ahead.enumerate().find(|(_, token)| has("open|shut|closed", &token.word))?;
    let between = &cursor.rest()[..length];
    (!has("the|an", last_word(between))).then_some(())?;
    (0..=length).for_each(|_| _ = cursor.advance());
    Some([&words(if state.word == "open" { "open" } else { "close" }, verb), between].concat())
}

/// "The spilled water" is "the spill of water".
fn spilled(cursor: &mut Cursor, before: &[Token]) -> Option<Vec<Token>> {
    let start = *cursor;
    cursor.need("spilled|spilt")?;
    (at_name_word(*cursor) || cursor.token()?.number.is_some()).then_some(())?;
    let article = if has("the|any|some", last_word(before)) { "" } else { "the " };
    Some(words(&format!("{article}spill of"), cursor.since(start)))
}

/// "Some water has been spilled on the bench" is "there is a spill of water on the bench".
fn was_spilled(tokens: Vec<Token>) -> Vec<Token> {
    let rewritten = (1..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.need("has been|have been|has|have|is|are|was|were|got")?;
        cursor.need("spilled|spilt")?;
        let mut subject = Cursor::new(&tokens[..at]);
        subject.eat("some|a little|the");
        let is_plain = !subject.rest().iter().any(|token| crate::verbs::is_action(&token.word));
        let opening = words("there is a spill of", &tokens[..at]);
        is_plain.then(|| [&opening, subject.rest(), cursor.rest()].concat())
    });
    rewritten.unwrap_or(tokens)
}

/// "Make a dilution by adding …" only names what the rest of it does.
fn by_adding(tokens: Vec<Token>) -> Vec<Token> {
    let rewritten = tokens.iter().position(|token| token.word == "by").and_then(|at| {
        let (aim, gerund) = (&tokens[..at], tokens.get(at + 1)?);
        let is_plain = has("make|prepare", &aim.first()?.word)
            && !aim.iter().any(|own| has("and|,|then", &own.word));
        let verb =
            crate::verbs::bare_form(&gerund.word).filter(|_| gerund.word.ends_with("ing"))?;
        (is_plain && !super::has_dose(aim))
            .then(|| [&words(&verb, std::slice::from_ref(gerund)), &tokens[at + 2..]].concat())
    });
    rewritten.unwrap_or(tokens)
}

/// In "add the base, swirling, until it turns pink", it is the adding that goes on until then.
fn mixed_meanwhile(tokens: Vec<Token>) -> Vec<Token> {
    let rewritten = (1..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.need(",|while|, while")?;
        let start = cursor;
        cursor.need("swirling|stirring|shaking|mixing")?;
        let verb = cursor.since(start);
        while cursor.eat("it|the flask|the beaker|,") || super::lexicon::manner(&mut cursor) {}
        let (until, comma) = (cursor, words(",", verb));
        cursor.sees("until").then_some(())?;
        super::targets::acidity(&mut { cursor }).or_else(|| super::targets::colour(&mut cursor))?;
        let length = until.rest().iter().position(|own| has(",|;|then|and", &own.word));
        let (end, rest) = until.rest().split_at(length.unwrap_or(until.rest().len()));
        Some([&tokens[..at], end, &comma, verb, rest].concat())
    });
    rewritten.unwrap_or(tokens)
}
