//! Which listed substance the words of a step name.

use std::ops::Range;

use labwright_world::Reagent;
use labwright_world::reagent::{Dosed, is_water};

use crate::grammar::lexicon::{self, at_name_word, has};
use crate::grammar::naming::PRODUCTS;
use crate::grammar::quantity::quantity;
use crate::grammar::strength::strength;
use crate::grammar::{Cursor, Quantity};
use crate::text::traits::doses;
use crate::text::{Token, quote};

/// They do not tell one substance from another.
const IDLE: &str = "solution|solutions|stock|powder|sterile|remaining|weighed|of|ph|m|mm|x|w|v|\
    autoclaved|filtered|filter|sterilized|sterilised|cold|warm|hot|solid|pellets|crystals";

/// A name, in the forms in which it is compared.
#[derive(Clone)]
pub(crate) struct Called {
    words: Vec<String>,
    known_as: Option<&'static str>,
    pub is_water: bool,
}

impl Called {
    pub(crate) fn new(tokens: &[Token]) -> Self {
        Self::of(&quote(tokens))
    }

    pub(crate) fn of(name: &str) -> Self {
        let lower = name.to_lowercase();
        let is_main = |word: &&str| word.starts_with(char::is_alphabetic) && !has(IDLE, word);
        let words = lower.split([' ', '(', ')', '-', '/', ',', '·', '.']).filter(is_main);
        let known_as = Reagent::look_up(name, Dosed::Unsaid).known_as;
        let is_water = is_water(&lower)
            || (lower.ends_with(" water") && known_as.is_none_or(|own| own == "water"));
        Self { words: words.map(String::from).collect(), known_as, is_water }
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// How surely these words mean the listed name: 0 if they do not.
    pub(crate) fn likeness(&self, listed: &Self) -> u8 {
        let within =
            |part: &Self, whole: &Self| part.words.iter().all(|own| whole.words.contains(own));
        let is_general = self.words.iter().all(|own| has(PRODUCTS, own));
        let is_same = !is_general && self.known_as.is_some() && self.known_as == listed.known_as;
        let shares = self.words.iter().any(|own| listed.words.contains(own));
        // Gin and rum share a row of the table, and neither is a formula.
        let is_formula = |own: &Self| {
            own.words.iter().any(|word| {
                word.contains(|c: char| c.is_ascii_digit())
                    || word.len() <= 5 && !word.contains(['i', 'u', 'e'])
            })
        };
        match () {
            () if self.is_water && listed.is_water && self.words == listed.words => 4,
            () if self.is_water || listed.is_water => {
                3 * u8::from(self.is_water == listed.is_water)
            }
            () if self.words.is_empty() || listed.words.is_empty() => 0,
            () if self.words == listed.words => 4,
            () if is_same
                && (shares
                    || is_formula(self)
                    || is_formula(listed)
                    || self.words.len() != listed.words.len()
                    || self.words[0].len() > 6) =>
            {
                3
            }
            () if within(self, listed) => 2,
            () if within(listed, self)
                && (self.known_as.is_none() || listed.known_as.is_none()) =>
            {
                1
            }
            () => 0,
        }
    }

    /// The one of `listed` that these words mean most surely, if there is just one.
    pub(crate) fn among<'a>(
        &self,
        listed: impl Iterator<Item = (usize, &'a Self)>,
    ) -> Option<usize> {
        let scored: Vec<_> = listed.map(|(at, own)| (self.likeness(own), at)).collect();
        let best = scored.iter().map(|own| own.0).max().filter(|best| *best > 0)?;
        let mut found = scored.iter().filter(|own| own.0 == best);
        found
            .next()
            .filter(|_| best >= 4 || self.is_water || found.next().is_none())
            .map(|own| own.1)
    }
}

/// A substance that a step names.
pub(super) struct Mention {
    /// With its article or its amount.
    pub at: Range<usize>,
    pub called: Called,
    pub dose: Option<Quantity>,
    /// The step puts it somewhere, or puts something in it.
    pub is_dosed: bool,
}

pub(super) fn mentions(tokens: &[Token]) -> Vec<Mention> {
    let (mut cursor, mut found) = (Cursor::new(tokens), Vec::new());
    let place = |cursor: &Cursor| tokens.len() - cursor.rest().len();
    let main = tokens.split(|own| own.word == "until").next().unwrap_or(tokens);
    let is_passive = main.iter().any(|own| doses(own) && own.word.ends_with("ed"))
        && main.iter().any(|own| has("was|were|is|are|be", &own.word));
    let mut is_dosing = is_passive;
    while let Some(token) = cursor.token() {
        let from = place(&cursor);
        let is_verb =
            from == 0 || !at_name_word(cursor) || has(",|and|then|;", &tokens[from - 1].word);
        let mention = cursor.attempt(|cursor| {
            (!(is_verb && crate::verbs::is_verb(&token.word)) && token.word != "help")
                .then_some(())?;
            cursor.eat("the");
            let dose = cursor.attempt(|c| quantity(c).filter(Quantity::is_dose));
            cursor.eat("of|of the");
            cursor.attempt(strength);
            let start = *cursor;
            while (at_name_word(*cursor) || cursor.sees("extract"))
                && cursor.probe(lexicon::noun).is_none()
                && !cursor.token().is_some_and(|own| doses(own) && own.word != "mix")
            {
                cursor.advance();
            }
            let name = cursor.since(start);
            let after = cursor
                .attempt(|c| c.need("(").and_then(|()| quantity(c)).filter(Quantity::is_dose));
            (!name.is_empty()).then(|| (Called::new(name), dose.or(after)))
        });
        if let Some((called, dose)) = mention {
            // ", water first" only gives the order.
            let is_ordered = from > 0 && tokens[from - 1].word == "," && cursor.sees("first|last");
            let is_dosed = (is_dosing && !is_ordered) || dose.is_some();
            found.push(Mention { at: from..place(&cursor), called, dose, is_dosed });
            continue;
        }
        if doses(token) || has("fill|heat|boil|warm|take", &token.word) {
            is_dosing = true;
        } else if has("until|once|when|adjust|except|excluding|so|because|help", &token.word)
            || crate::verbs::is_verb(&token.word)
        {
            is_dosing = is_passive;
        }
        cursor.advance();
    }
    found
}
