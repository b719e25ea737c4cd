//! The words that a rewrite may use, and those that it may not lose.

use std::collections::BTreeSet;

use super::faithful::Context;
use super::figures::{Item, Kind};
use crate::grammar::lexicon::has;
use crate::verbs;

/// Beyond the protocol's own words, the reader's verbs, labware and the words of its grammar.
const PLAIN: &str = "note|solution|mixture|content|liquid|powder|solid|volume|temperature|room|\
    dissolved|mixed|final|total|fresh|new|clean|empty|speed|time|step|ph|absorbance|clear|boiling|\
    small|large|conical|volumetric|graduated|magnetic|closed|warm|cold|hot|reache|turn";
/// The ends of keys that tell one form of a salt from another.
const FORMS: [&str; 3] = ["hydrate", "hydrou", "basic"];
const MARKS: &str = ".|,|:|-|(|)";

/// Words that change an amount, or whether a step is done, with no number.
struct Sense {
    /// A rewrite may have one of these only if the line has one, or one of the `hints`.
    words: &'static str,
    hints: &'static str,
    /// And it must have one if the line has.
    is_kept: bool,
}

const fn sense(words: &'static str, hints: &'static str, is_kept: bool) -> Sense {
    Sense { words, hints, is_kept }
}

const SENSES: &[Sense] = &[
    sense("not|no|never|don't|dont|avoid|without|omit|skip", "nor|nothing|none|refrain", true),
    sense("if|unless|optional|optionally", "maybe|perhaps|desired|needed|necessary|wish", true),
    sense("or|either|alternatively|instead", "", true),
    sense("person|someone|somebody|human|colleague", "technician|operator|assistant", true),
    sense("repeat|repeated|again|redo", "more|same|ditto|likewise|another|times", true),
    sense("each|every|both|apiece", "all|per|respectively|them|these|those", false),
    sense(
        "all|everything|whole|entire|rest|remainder|remaining",
        "lot|left|each|every|both",
        false,
    ),
    sense("equal|same|equivalent", "much|likewise|ditto|matching", true),
    sense("double|triple|halve", "", true),
    sense("fill|full|mark|brim", "top|topped|line|filled|qs", false),
    sense("divide|split|distribute|aliquot", "share|between|among|portion|portions", false),
    sense("titrate", "titration|titrated|endpoint|end", false),
    sense("overnight", "night|morning", true),
    sense("pinch|dash|splash|spatula|spoon|spoonful|drop|drops|few|couple|several|some", "", false),
];

pub(super) fn check(was: &[Item], now: &[Item], context: &Context) -> Result<(), String> {
    let known = |item: &Item| match item.kind {
        Kind::Figure(_) | Kind::Labware | Kind::Word => true,
        Kind::Name => {
            let is_plain = item.is(PLAIN) || SENSES.iter().any(|own| item.is(own.words));
            is_plain || context.words.contains(&item.key) || verbs::is_verb(&item.key)
        }
        Kind::Mark => item.is(MARKS) || was.iter().any(|own| own.key == item.key),
    };
    if let Some(new) = now.iter().find(|item| !known(item)) {
        return Err(format!("“{}” is not in the protocol; use its own words", new.text));
    }
    // A vessel that is too small must not be dropped to get past the validator.
    let matters = |item: &&Item| {
        matches!(item.kind, Kind::Labware) || FORMS.iter().any(|end| item.key.ends_with(end))
    };
    if let Some(lost) =
        was.iter().filter(matters).find(|old| now.iter().all(|own| own.key != old.key))
    {
        return Err(format!("it leaves out “{}”", lost.text));
    }
    for Sense { words, hints, is_kept } in SENSES {
        match (find(was, words), find(now, words)) {
            (None, Some(new)) if find(was, hints).is_none() => {
                return Err(format!("the line does not say “{new}”"));
            }
            (Some(old), None) if *is_kept => return Err(format!("it leaves out “{old}”")),
            _ => {}
        }
    }
    Ok(())
}

/// The first of these words that is among the items, as written.
pub(super) fn find<'a>(items: &'a [Item], words: &str) -> Option<&'a str> {
    let mut texts = items.iter().map(|item| item.text.as_str());
    texts.find(|text| !words.is_empty() && has(words, &text.to_lowercase()))
}

pub(super) fn keys(items: &[Item]) -> BTreeSet<String> {
    items.iter().map(|item| item.key.clone()).collect()
}
