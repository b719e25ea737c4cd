//! The words that name a section, and the labels that run into a line.

use super::token::Token;
use super::traits::{
    doses, names_product, names_vessel, opens, says, starts_like_step, starts_with_verb,
};
use crate::grammar::item;
use crate::grammar::lexicon::{self, has};
use crate::grammar::{self, Cursor};
use crate::verbs;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Section {
    Steps,
    /// What must be at hand.
    Supplies,
    /// What goes into the product.
    Ingredients,
    Notes,
    /// Nothing in it is a step, however it reads.
    Sources,
    Title,
}

const SECTIONS: &[(&str, Section)] = &[
    (
        "materials|material|equipment|reagents|apparatus|chemicals|supplies|glassware|consumables|\
         you will need|you need|you'll need|what you need|what you will need|what you'll need|\
         requirements|tools|stock solutions|stocks|hardware|labware|things you need|prerequisites|\
         bill of materials|reactives",
        Section::Supplies,
    ),
    (
        "ingredients|components|composition|formulation|formula|contents|final concentrations|\
         final composition|recipe|amounts|final",
        Section::Ingredients,
    ),
    (
        "note|notes|nb|obs|precaution|reminder|tip|tips|pro tip|hint|hints|warning|warnings|caution|cautions|danger|safety|\
         hazard|hazards|important|attention|critical|critical step|remark|remarks|comment|comments|\
         background|introduction|purpose|aim|aims|goal|objective|objectives|description|summary|\
         abstract|overview|principle|scope|about|yield|yields|makes|serves|servings|author|authors|\
         date|version|revision|source|sources|\
         license|licence|\
         keywords|tags|category|contact|result|results|observation|observations|discussion|\
         conclusion|conclusions|expected result|expected results|troubleshooting|time|prep time|\
         total time|duration|timing|estimated time|difficulty|storage|stability|shelf life|expiry|\
         expiration|final concentration|final conc|working concentration|stock concentration|\
         concentration|final ph|expected ph|mw|fw|molecular weight|molar mass|formula weight|cas|\
         cat|catalog|catalogue|supplier|vendor|lot|calculation|calculations|ppe|precautions|\
         disposal|waste disposal|usage|uses|application|applications|appearance|footnotes|\
         pause point|example|last updated|updated|created|by|doi|url|guidelines|why|volume needed|volume required|stock conc|working conc",
        Section::Notes,
    ),
    (
        "procedure|procedures|method|methods|steps|instructions|directions|protocol|preparation|\
         task|command|instruction|experimental|how to make it|what to do",
        Section::Steps,
    ),
    (
        "reference|references|citation|bibliography|literature|links|see also|further reading|\
         acknowledgements|acknowledgments|credits|changelog|change log|history|revision history",
        Section::Sources,
    ),
    ("title|name|experiment", Section::Title),
];
const FILLERS: &str = "and|&|/|,|needed|required|list|used|information|info|conditions|considerations|\
    general|additional|other|necessary|of|the|solutions|no|number|#|handling|special|technical|please";

/// `Materials`, or `Note: …`: the section, the label's own words, and what follows on the line.
pub(super) fn label(tokens: &[Token]) -> Option<(Section, &[Token], &[Token])> {
    let start = Cursor::new(tokens);
    let mut cursor = start;
    cursor.attempt(|c| {
        c.advance().filter(|own| !own.is_word() && own.number.is_none() && own.word != "(")
    });
    while cursor.probe(|c| c.pick(SECTIONS).is_none()) && cursor.eat(FILLERS) {}
    let mut section = cursor.pick(SECTIONS)?;
    loop {
        match cursor.pick(SECTIONS) {
            Some(Section::Steps) if section != Section::Notes => section = Section::Steps,
            None if !cursor.eat(FILLERS) => break,
            _ => {}
        }
    }
    // "Note 2", "Ingredients (for 1 L)", "Recipe per litre".
    cursor.attempt(|c| c.advance()?.number.filter(|_| section == Section::Notes && c.sees(":")));
    if section != Section::Notes && cursor.sees("(|for|per|to make") {
        let length = cursor.rest().iter().take(12).take_while(|own| own.word != ":").count();
        let is_batch = says(&cursor.rest()[..length], "l|litre|liter|ml|ul") || cursor.sees("(");
        (is_batch && !names_product(&cursor.rest()[..length])).then_some(())?;
        (0..length).for_each(|_| _ = cursor.advance());
    }
    let words = cursor.since(start);
    if section == Section::Sources && !cursor.is_done() {
        section = Section::Notes;
    }
    let is_strength =
        opens(words, "working conc|working concentration|stock conc|stock concentration")
            && cursor.probe(|c| grammar::strength::strength(c).is_some() && c.is_done());
    let is_marked =
        is_strength || cursor.eat(":") || (section == Section::Notes && cursor.eat("-|=|!"));
    (is_marked || cursor.is_done()).then(|| (section, words, cursor.rest()))
}

/// The index of the colon in `Gimlet: add …`, `Day 1: …` or `Buffer A = 5 g of …`.
pub(super) fn run_in(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    let is_mark = |at: &usize| {
        let (mark, next) = (&tokens[*at], tokens.get(at + 1));
        depth += i32::from(mark.word == "(") - i32::from(mark.word == ")");
        let is_ratio = next.is_some_and(|own| !own.spaced && own.number.is_some())
            && tokens[at - 1].number.is_some()
            && !says(&tokens[..*at], "#");
        depth <= 0 && ((mark.word == ":" && !is_ratio) || (has("-|=", &mark.word) && mark.spaced))
    };
    let colon = (1..tokens.len().min(24)).find(is_mark)?;
    let (whole, rest) = (&tokens[..colon], &tokens[colon + 1..]);
    let title = whole.split(|own| own.word == "(").next()?;
    let is_hedged = says(whole, "optional|optionally|alternatively|if|never|not|option")
        || says(title, "or|each|following|when|once|after|before|while|is|are")
        || (opens(title, "for|to") && says(title, "plates|solid|agar|slants"));
    // "Wash #1", "Mix A", "Wash buffer", and "Dissolve" before the step that says how.
    let is_name = match title {
        [verb] => starts_with_verb(rest) || !doses(verb) && item::items(rest).is_some(),
        [_, tag] if tag.number.is_some() || tag.text.len() == 1 => true,
        [first, second, ..] => !doses(first) && has("#|buffer|solution|step|mix", &second.word),
        [] => return None,
    };
    let is_aim = opens(title, "for|to make|to prepare|per|makes");
    let is_item = item::items(tokens).is_some_and(|own| {
        own.len() == 1
            || !names_product(title)
                && grammar::has_dose(&rest[..rest.len().min(2)])
                && !begins_name(rest.get(2..).unwrap_or_default())
    });
    let is_dose =
        grammar::has_dose(title) && !is_aim && !names_product(title) && title[0].number.is_some();
    let is_place =
        opens(title, "in|into|to") && !is_aim || (names_vessel(title) && title.len() <= 3);
    let is_plain = !is_hedged
        && !is_item
        && !is_dose
        && !is_place
        && (!starts_like_step(title) || is_name)
        && !title.iter().skip(1).any(|own| doses(own) && !has("mix|dilute", &own.word));
    let is_text =
        starts_with_verb(rest) || (opens(rest, "to|in|into|using|for a") && rest.iter().any(doses));
    let is_told = rest.iter().any(|own| verbs::from_past(&own.word).is_some() && doses(own));
    let is_list = super::terse::leading_items(rest).is_some();
    (is_plain && (is_text || is_list || is_told)).then_some(colon)
}

/// As "water" and "10x TBS" do, and "1 M stock" does not.
fn begins_name(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    let has_strength = grammar::strength::strength(&mut cursor).is_some();
    cursor.token().is_some_and(Token::is_word) && !(has_strength && cursor.sees("stock|solution"))
}

/// Whether the first sentence of a text, which others follow on its line, only names the product.
pub(super) fn is_run_in_title(tokens: &[Token]) -> bool {
    let title = tokens.split(|own| own.word == "(").next().unwrap_or_default();
    let is_verb = |own: &Token| {
        (verbs::is_action(&own.word) && !has("mix|dry|dilute", &own.word) && !own.is_capitalised())
            || has("is|are|was|were|holds|hold|contains|has|have|sits|stands|:", &own.word)
    };
    let is_capitalised =
        |token: &Token| token.is_capitalised() || lexicon::is_function_word(&token.word);
    let is_titled = title.len() > 1 && title.iter().all(is_capitalised) && !doses(&title[0]);
    (1..=14).contains(&title.len())
        && !opens(title, "a|an|the|there|in|into|to|you|we|i")
        && (!starts_like_step(title) || is_titled && !starts_with_verb(title))
        && !title.iter().any(is_verb)
        && verbs::from_past(&title[0].word).is_none()
        && !says(tokens, ":|=")
        && !super::traits::has_passive(tokens)
        && !grammar::gives_amount(title)
        && tokens
            .iter()
            .rposition(|own| own.word == ")")
            .is_none_or(|at| !grammar::has_dose(&tokens[at..]))
        && !grammar::states(tokens)
        && !grammar::names_a_person(tokens)
        && !names_vessel(title)
}

/// Whether it is like "Control: liver", a fact with no amount and no verb.
pub(super) fn is_field(tokens: &[Token]) -> bool {
    let colon = tokens.iter().take(4).position(|own| own.word == ":");
    let is_verb = |own: &Token| {
        verbs::is_verb(&own.word) && !has("balance|stir|tape", &own.word)
            || verbs::is_inflected(&own.word)
    };
    colon.is_some_and(|at| {
        let (label, rest) = (&tokens[..at], &tokens[at + 1..]);
        let is_counted = rest.first().is_some_and(|own| own.number.is_some())
            && !says(label, "table|bench|fixative|page");
        at > 0
            && !rest.is_empty()
            && rest.len() <= 16
            && !is_counted
            && !says(label, "optional")
            && !says(rest, "tbd|tbc")
            && !grammar::has_quantity(tokens)
            && !tokens.iter().any(is_verb)
            && !starts_like_step(rest)
            && !super::traits::orders(rest)
            && !names_vessel(label)
    })
}
