//! Sorts the pieces of an item into its name, its amounts and what is only said of it.

use labwright_world::Reagent;
use labwright_world::reagent::Dosed;

use super::pieces::{self, Kind, Piece, pieces};
use crate::grammar::Cursor;
use crate::grammar::lexicon::{at_name_word, has};
use crate::grammar::name::temperature;
use crate::text::{Token, quote};
use crate::verbs;

/// They may follow a comma or stand in brackets, and still be part of the name.
const DESCRIPTORS: &str = "anhydrous|monobasic|dibasic|tribasic|hydrate|hydrated|monohydrate|\
    dihydrate|trihydrate|tetrahydrate|pentahydrate|hexahydrate|heptahydrate|decahydrate|\
    dodecahydrate|disodium|sodium|salt|free|acid|base|glacial|concentrated|conc|absolute|sterile|\
    distilled|deionized|deionised|powder|solid|pellets|solution|aq|saturated";
/// Verbs that may begin a name.
const MODIFIERS: &str =
    "wash|dry|stop|tap|rinse|dilute|warm|cool|stock|sample|culture|test|blank|insert";

/// What has been made of an item's pieces so far.
#[derive(Default)]
pub(super) struct Parts<'a> {
    pub name: Vec<Token>,
    /// Words that are about it, and no part of its name.
    comment: Vec<&'a Token>,
    pub dose: Option<Piece<'a>>,
    /// Each with whether it is said to be final.
    pub strengths: Vec<(&'a [Token], Option<bool>)>,
    pub molar_mass: Option<Token>,
    /// Something other than a word has come since the name began.
    is_interrupted: bool,
    /// A comma or a dash has come since the name and the amount.
    is_parted: bool,
    is_named: bool,
}

impl<'a> Parts<'a> {
    pub fn take(&mut self, all: &[Piece<'a>], is_bracketed: bool) -> Option<()> {
        let has_own_dose = all.iter().any(Piece::is_dose);
        for (at, piece) in all.iter().enumerate() {
            let is_comment = is_bracketed || self.is_named;
            match piece.kind {
                Kind::Dose | Kind::Level if self.dose.is_none() => {
                    // "Bung in 5 g" has a verb for its name.
                    (!self.is_named
                        || is_bracketed
                        || self.says("for|stock|final|optional|free|grade"))
                    .then_some(())?;
                    (self.dose, self.is_parted) = (Some(*piece), false);
                    self.is_interrupted = !self.name.is_empty();
                }
                // "Water at 50 °C" is read as "50 °C water".
                Kind::Setting
                    if at > 0
                        && all[at - 1].is("at")
                        && !self.says("stirred|heated|warmed|kept|held")
                        && temperature(&mut Cursor::new(piece.tokens)).is_some() =>
                {
                    self.name.splice(..0, piece.tokens.iter().cloned());
                    self.is_named = false;
                }
                Kind::Dose | Kind::Level | Kind::Setting => is_bracketed.then_some(())?,
                Kind::Strength => {
                    // "Q5 2X master mix" is one name.
                    let is_fold = piece.tokens.last().is_some_and(|own| has("x|×", &own.word));
                    self.is_interrupted |=
                        !self.name.is_empty() && !is_bracketed && self.dose.is_none() && !is_fold;
                    self.strengths.push((piece.tokens, pieces::is_final(all, at)))
                }
                Kind::MolarMass => {
                    self.molar_mass = piece.tokens.iter().find(|own| own.number.is_some()).cloned()
                }
                Kind::Acidity
                    if !self.name.is_empty()
                        && self.comment.iter().all(|own| has("stock|of|at", &own.word)) =>
                {
                    self.name.extend(
                        piece
                            .tokens
                            .iter()
                            .filter(|own| !has("=|:", &own.word))
                            .map(|own| Token { spaced: own.word != "-", ..own.clone() }),
                    );
                }
                Kind::Acidity => self.comment.extend(piece.tokens),
                Kind::Word if self.name.is_empty() && !is_bracketed && piece.is("ph") => {
                    return None;
                }
                Kind::Bracket if is_bracketed => {}
                Kind::Bracket => self.bracket(piece, has_own_dose)?,
                Kind::Break => {
                    (self.is_interrupted, self.is_parted) =
                        (!self.name.is_empty(), !self.name.is_empty())
                }
                Kind::Word if is_comment => {
                    let is_order =
                        verbs::is_verb(&piece.tokens[0].word) && !piece.is("adjust|add|use|stock");
                    let is_other = !is_bracketed
                        && (is_order || self.says("of") && !piece.is("stock|solution|a|the"));
                    (!is_other).then_some(())?;
                    self.comment.extend(piece.tokens);
                }
                Kind::Word => self.word(piece, all.get(at + 1))?,
            }
        }
        Some(())
    }

    fn bracket(&mut self, piece: &Piece<'a>, has_own_dose: bool) -> Option<()> {
        let inside = &piece.tokens[1..piece.tokens.len() - 1];
        let is_descriptor = inside.iter().all(|own| has(DESCRIPTORS, &own.word));
        let is_synonym = inside.len() <= 3
            && inside.iter().all(Token::is_word)
            && !inside.is_empty()
            && known_as(inside)
                .is_some_and(|own| known_as(&self.name).is_none_or(|name| name == own));
        if (is_descriptor || is_synonym) && !self.name.is_empty() && !inside.is_empty() {
            self.name.extend_from_slice(if is_descriptor { inside } else { piece.tokens });
            let at =
                self.name.len() - if is_descriptor { inside.len() } else { piece.tokens.len() };
            self.name[at].spaced = true;
            return Some(());
        }
        let mut own = pieces(inside);
        if has_own_dose && own.iter().any(Piece::is_dose) {
            // The amount for another batch, or in another unit.
            own.retain(|piece| piece.kind == Kind::Strength);
        }
        self.take(&own, true)
    }

    fn word(&mut self, piece: &Piece<'a>, next: Option<&Piece>) -> Option<()> {
        let token = &piece.tokens[0];
        let goes_on = next.is_some_and(|own| own.kind == Kind::Word && own.tokens[0].is_word());
        // "2 x 5 mL" is twice that much.
        (!(has("x|×", &piece.tokens.last()?.word)
            && next.is_some_and(Piece::is_dose)
            && piece.tokens.len() < 3
            && self.dose.is_none()
            && (self.name.len() == 1 || piece.tokens.len() == 2)))
            .then_some(())?;
        (!has("goes|go|gets|takes|comes", &token.word)).then_some(())?;
        let is_compound = piece.tokens.len() > 1 || !token.is_word();
        let is_head = has("extract|mix|blend|concentrate|culture|sample|stock", &token.word);
        let fits = match verbs::is_verb(&token.word) {
            _ if is_compound => !self.name.is_empty() || piece.tokens.iter().any(Token::is_word),
            true if self.name.is_empty() => {
                has(MODIFIERS, &token.word) && (goes_on || is_head || self.dose.is_some())
            }
            true => is_head || (goes_on && has(MODIFIERS, &token.word)),
            // "Added 10 mL" tells of a step.
            false
                if self.name.is_empty()
                    && next.is_some_and(Piece::is_dose)
                    && verbs::from_past(&token.word).is_some() =>
            {
                false
            }
            false if self.name.is_empty() && verbs::misspelt(&token.word).is_some() => false,
            false => {
                at_name_word(Cursor::new(piece.tokens))
                    || (has("up|without", &token.word)
                        && goes_on
                        && !self.name.is_empty()
                        && !next?.is("to|with"))
                    || (token.text == "A" && !self.name.is_empty())
                    || (self.name.is_empty()
                        && goes_on
                        && token.word.ends_with("ly")
                        && self.dose.is_some())
            }
        };
        if self.name.is_empty()
            && ((token.word == "of"
                || (has("with|in", &token.word)
                    && self.dose.is_some_and(|own| own.kind == Kind::Level)))
                || (has("a|the", &token.word) && self.dose.is_some()))
        {
            return Some(());
        }
        let is_remark =
            has("final|stock", &token.word) && !self.name.is_empty() && !self.strengths.is_empty();
        if fits && !is_remark && (!self.is_interrupted || has(DESCRIPTORS, &token.word)) {
            self.name.extend_from_slice(piece.tokens);
            return Some(());
        }
        (!self.name.is_empty()).then_some(())?;
        // Whatever follows is a comment, unless it may be a step or another substance.
        let may_comment = self.is_parted
            || is_remark
            || has(
                "at|for|to|as|if|from|optional|only|in|of|final|total|qs|qsp|stock",
                &token.word,
            );
        let is_substance = known_as(piece.tokens).is_some()
            || (next.is_none() && has("in|to|of|from", &token.word));
        let is_amount = token.number.is_some();
        let is_order = verbs::is_verb(&token.word)
            && !(self.is_parted
                && next.is_some_and(|own| own.is("last|first|fresh|slowly|after|just|before")));
        (may_comment && !is_substance && !is_amount && !is_order).then_some(())?;
        self.is_named = true;
        self.comment.push(token);
        Some(())
    }

    pub fn says(&self, words: &str) -> bool {
        self.comment.iter().any(|own| has(words, &own.word))
    }
}

fn known_as(name: &[Token]) -> Option<&'static str> {
    Reagent::look_up(&quote(name), Dosed::Unsaid).known_as
}
