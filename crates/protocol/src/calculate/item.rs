//! A substance with all that is said of its amount and strength: "100 mL of 1 M Tris (MW 121.14)".

use labwright_world::Reagent;
use labwright_world::reagent::{Dosed, is_water};

use super::figures::Size;
use super::terms::{self, Stated, stated};
use crate::diagnostic::Span;
use crate::grammar::lexicon::{self, Class, has};
use crate::grammar::strength::{Strength, basis};
use crate::grammar::{Cursor, Dimension, Quantity, quantity};
use crate::text::{Token, quote};
use crate::verbs;

#[derive(Clone, Default)]
pub(super) struct Item {
    pub span: Span,
    pub dose: Option<Quantity>,
    /// As in "3 parts".
    pub parts: Option<f64>,
    /// "Enough", "the required amount".
    pub is_left_open: bool,
    pub is_definite: bool,
    pub strength: Option<Stated>,
    /// Those before `strength` in "0.1, 0.2 and 0.5 M".
    pub other_strengths: Vec<Stated>,
    /// Empty for "it", and in "200 mL of 1X".
    pub name: Vec<Token>,
    /// Said to be that of its stock.
    pub stock: Option<Stated>,
    /// Said to be its final strength.
    pub target: Option<Stated>,
    pub grams_per_mol: Option<f64>,
    pub grams_per_ml: Option<f64>,
    pub ph: Option<f64>,
    /// What it is said, in brackets, to be made of.
    pub recipe: Vec<Item>,
}

/// They say what form a substance has, and not which it is.
const FORMS: &str = "solution|solutions|soln|stock|stocks|concentrate|working|aqueous|mixture|mix|\
    suspension|standard|standards|fresh|sterile|powder|solid|crystals|concentrated|conc|pure|neat|\
    absolute|liquid|contents|batch|gel|dilute|diluted|resulting|above|pellets|flakes|granules";
const OPEN: &str = "enough|sufficient|the required|the calculated|the appropriate|an appropriate|\
    the correct|the right|the necessary|the needed|the proper|required|appropriate";
/// They begin another part of the step.
const NOT_NAMES: &str = "final|total|ratio|volume|volumes|vol|parts|part|dilution|dilutions|series|\
    serial|fold|twofold|two-fold|threefold|three-fold|fivefold|five-fold|tenfold|ten-fold|\
    hundredfold|mw|fw|mr|molecular|molar|formula|ph|made|prepared|dissolved|supplemented|giving|\
    making|yielding|starting|concentration|consisting|composed|comprising|sure|certain|needed|\
    required|aliquots|aliquot|density|recipe|straight";
const VERBAL_NOUNS: &str = "extract|concentrate|sample|mix|culture|stock|stain|blend|bleach";

/// The words that say which substance a name is that of.
pub(super) fn core(name: &[Token]) -> Vec<&str> {
    name.iter().map(|own| own.word.as_str()).filter(|word| !has(FORMS, word)).collect()
}

impl Item {
    /// Without the words for its form, so that it can be looked up and weighed out.
    pub fn substance(&self) -> String {
        let is_form = |own: &&Token| has(FORMS, &own.word) && !has("powder|absolute", &own.word);
        quote(&self.name.iter().filter(|own| !is_form(own)).cloned().collect::<Vec<_>>())
    }

    /// As a step would name it.
    pub fn words(&self) -> String {
        let strength = self.strength.as_ref().map_or("", |own| &own.words);
        format!("{strength} {}", quote(&self.name)).trim().into()
    }

    pub fn says(&self, words: &str) -> bool {
        self.name.iter().any(|own| has(words, &own.word))
    }

    pub fn is_nameless(&self) -> bool {
        core(&self.name).is_empty()
    }

    /// "The pellets", "the anhydrous salt": it says only in what form the solute comes.
    pub fn is_the_solid(&self) -> bool {
        const SOLIDS: &str = "solid|powder|crystals|pellets|flakes|granules";
        let is_plain = self.is_nameless() && self.says(SOLIDS);
        let is_form = matches!(
            core(&self.name)[..],
            ["free", "acid" | "base"] | ["sodium" | "disodium", "salt"]
        );
        (is_plain || is_form || super::hydrates::is_only_a_form(self)) && self.strength.is_none()
    }

    pub fn is_water(&self) -> bool {
        !self.name.is_empty() && is_water(&quote(&self.name))
    }

    pub fn size(&self) -> Option<Size> {
        let dose = self.dose.as_ref()?;
        match dose.dimension {
            Dimension::Grams => Some(Size::Grams(dose.value)),
            Dimension::Ml => Some(Size::Ml(dose.value)),
            _ => None,
        }
    }

    pub fn ml(&self) -> Option<f64> {
        self.size().map(Size::ml).filter(|ml| *ml > 0.0)
    }

    /// Whether the two could be names of one substance.
    pub fn is_akin(&self, other: &Self) -> bool {
        let (own, others) = (core(&self.name), core(&other.name));
        if own.is_empty() || others.is_empty() {
            return false;
        }
        let known = |item: &Self| Reagent::look_up(&item.substance(), Dosed::ByMass).known_as;
        let within = |few: &[&str], many: &[&str]| {
            few.iter().all(|word| {
                many.iter().any(|own| own.split('-').next() == Some(word) || own == word)
            })
        };
        within(&own, &others)
            || within(&others, &own)
            || known(self).is_some_and(|own| Some(own) == known(other))
    }
}

pub(super) fn item(cursor: &mut Cursor) -> Option<Item> {
    cursor.attempt(|cursor| within(cursor, 0))
}

fn within(cursor: &mut Cursor, depth: usize) -> Option<Item> {
    let start = *cursor;
    let mut item = Item::default();
    cursor.attempt(|cursor| amount(cursor, &mut item));
    let after_amount = *cursor;
    let linked = cursor.since(start).last().is_some() && cursor.eat("of");
    let is_pronoun = cursor
        .attempt(|c| c.need("it|this").filter(|()| !at_name(*c, true) && c.probe(stated).is_none()))
        .is_some();
    item.is_definite = is_pronoun || cursor.eat("the|this|that|your");
    if !is_pronoun {
        cursor.eat("a|an");
        while cursor.eat("fresh|freshly prepared|sterile|aqueous|final") {}
        describe(cursor, &mut item, depth);
    }
    if item.name.is_empty() && item.strength.is_none() && !is_pronoun {
        (item.dose.is_some() || item.is_left_open).then_some(())?;
        *cursor = after_amount;
        (!linked).then_some(())?;
    }
    while cursor.attempt(|cursor| follower(cursor, &mut item, depth)).is_some() {}
    item.span = cursor.span_since(start);
    Some(item)
}

fn amount(cursor: &mut Cursor, item: &mut Item) -> Option<()> {
    if cursor.eat(OPEN) {
        cursor.eat("amount|amounts|mass|volume|quantity|weight");
        item.is_left_open = true;
    } else if let Some(parts) = cursor.attempt(|cursor| {
        let parts = quantity::number(cursor)?;
        cursor.need("part|parts|volume|volumes|vol|vols")?;
        cursor.eat("by volume|( by volume )");
        Some(parts)
    }) {
        item.parts = Some(parts);
    } else {
        cursor.eat("a|an|the|a total of");
        item.dose = Some(dose(cursor)?);
        cursor.eat("batch|each");
    }
    Some(())
}

/// A mass or a volume that is not the size of a vessel.
pub(super) fn dose(cursor: &mut Cursor) -> Option<Quantity> {
    cursor.attempt(|cursor| {
        let is_vessel = terms::vessel(&mut { *cursor }).is_some();
        quantity::quantity(cursor).filter(|own| own.is_dose() && !is_vessel)
    })
}

/// "0.5 M aqueous solution of NaCl".
fn describe(cursor: &mut Cursor, item: &mut Item, depth: usize) {
    if let Some(mut all) = terms::strengths(cursor) {
        item.strength = all.pop();
        item.other_strengths = all;
        cursor.eat("of");
    }
    item.name = name(cursor);
    // The basis of "5% solution (w/v) of".
    if item.is_nameless() && !item.name.is_empty() && depth == 0 {
        let inner = cursor.attempt(|cursor| {
            let basis = basis(cursor);
            cursor.need("of")?;
            let inner =
                within(cursor, 1).filter(|own| own.parts.is_none() && own.dose.is_none())?;
            Some((basis, inner))
        });
        if let Some((basis, mut inner)) = inner {
            inner.name.append(&mut item.name);
            if let Some(outer) = item.strength.take() {
                inner.stock = inner.stock.or(inner.strength.take());
                inner.strength = Some(outer.with_basis(basis));
                inner.other_strengths = std::mem::take(&mut item.other_strengths);
            }
            *item = Item {
                dose: item.dose.take(),
                parts: item.parts,
                is_definite: item.is_definite,
                ..inner
            };
        }
    }
}

fn at_name(cursor: Cursor, is_first: bool) -> bool {
    let Some(token) = cursor.token().filter(|own| own.is_word()) else { return false };
    let word = token.word.as_str();
    let mut after = cursor;
    let is_labware = lexicon::noun(&mut after).is_some_and(|(noun, _)| {
        matches!(noun.class, Class::Vessel(_)) || !lexicon::at_name_word(after)
    });
    let goes_on = cursor.probe(|c| c.advance().is_some() && lexicon::at_name_word(*c));
    let is_tag = !is_first && token.text == "A";
    let is_verb = verbs::is_verb(word) && !has(VERBAL_NOUNS, word) && !(goes_on && is_first);
    let is_unit = lexicon::is_unit(word) && is_first && token.text.chars().any(char::is_lowercase);
    is_tag
        || !(lexicon::is_function_word(word)
            || has(NOT_NAMES, word)
            || is_labware
            || is_verb
            || is_unit
            || (word == "diluted" && !is_first))
}

fn name(cursor: &mut Cursor) -> Vec<Token> {
    const MOST_WORDS: usize = 10;
    let start = *cursor;
    while cursor.since(start).len() < MOST_WORDS {
        let is_first = cursor.since(start).is_empty();
        if at_name(*cursor, is_first) {
            cursor.advance();
        } else if is_first || !(cursor.eat("( ii )|( iii )") || cursor.attempt(grade).is_some()) {
            break;
        }
    }
    cursor.since(start).to_vec()
}

/// The number of "Tween 20" and of "PEG 8000".
fn grade(cursor: &mut Cursor) -> Option<()> {
    let is_measure = cursor.probe(stated).is_some()
        || cursor.probe(quantity::quantity).is_some()
        || cursor.probe(terms::dilution).is_some()
        || cursor.probe(terms::molar_mass).is_some();
    let number = cursor.advance()?.number?;
    (!is_measure && number.fract() == 0.0 && number >= 20.0).then_some(())
}

fn follower(cursor: &mut Cursor, item: &mut Item, depth: usize) -> Option<()> {
    if let Some(basis) = basis(cursor) {
        item.strength = Some(item.strength.take()?.with_basis(Some(basis)));
        return Some(());
    }
    if cursor.eat("(|[") {
        let mut noted = item.clone();
        while !cursor.eat(")|]") {
            if !cursor.eat(",|;|and") {
                cursor.attempt(|cursor| remark(cursor, &mut noted, depth))?;
            }
        }
        // "NaCl (MW 58.44) solution".
        if cursor.sees("solution|stock") {
            noted.name.extend(name(cursor));
        }
        *item = noted;
        return Some(());
    }
    let is_parted = cursor.eat(",|at|with a|, with a");
    if let Some(grams) = terms::molar_mass(cursor) {
        item.grams_per_mol = Some(grams);
        return Some(());
    }
    let said = stated(cursor)?;
    match said.value {
        Strength::Ph(ph) => item.ph = Some(ph),
        Strength::Ratio(..) => return None,
        // "Ethanol 70%", "IPTG, 100 mM".
        _ if item.strength.is_none()
            && !is_parted
            && !item.name.is_empty()
            && !matches!(said.value, Strength::Fold(_))
            || item.strength.is_none() && item.says("stock") && cursor.is_done() && !is_parted =>
        {
            item.strength = Some(said);
        }
        _ => return None,
    }
    if cursor.sees("solution|stock|buffer") {
        item.name.extend(name(cursor));
    }
    Some(())
}

/// One of the things said in brackets.
fn remark(cursor: &mut Cursor, item: &mut Item, depth: usize) -> Option<()> {
    const FINAL: &str = "final|final concentration|final conc|f c|working concentration|working";
    const STOCK: &str = "stock|stock solution|stock concentration|stock is|from|from a|from the";
    if let Some(grams) = terms::molar_mass(cursor) {
        item.grams_per_mol = Some(grams);
    } else if cursor.eat("density|d|ρ|specific gravity|sg") {
        cursor.eat("=|:|of");
        item.grams_per_ml = Some(cursor.advance()?.number?);
        cursor.eat("g / ml|g / cm3");
    } else if cursor
        .attempt(|c| {
            c.need(FINAL).and_then(|()| {
                c.eat("=|:|of");
                item.target = Some(stated(c)?);
                Some(())
            })
        })
        .is_some()
    {
    } else if cursor
        .attempt(|c| {
            c.need(STOCK).and_then(|()| {
                c.eat("=|:|of|at");
                item.stock = Some(stated(c)?);
                Some(())
            })
        })
        .is_some()
    {
        name(cursor);
    } else if let Some(said) = cursor
        .attempt(|c| stated(c).filter(|_| c.sees(FINAL) || c.sees(STOCK) || !at_name(*c, true)))
    {
        match said.value {
            Strength::Ph(ph) => item.ph = Some(ph),
            Strength::Ratio(..) => return None,
            _ if cursor.eat(FINAL) => item.target = Some(said),
            _ if cursor.eat("stock|stock solution") || item.strength.is_some() => {
                item.stock = Some(said)
            }
            _ => item.strength = Some(said),
        }
    } else if cursor.eat(FINAL) {
        item.target = Some(item.strength.take()?);
    } else if let Some(dose) =
        cursor.attempt(|c| dose(c).filter(|_| !c.sees("of") && !at_name(*c, true)))
    {
        cursor.eat("total|in total|final volume|total volume|final");
        item.dose.get_or_insert(dose);
    } else {
        let inner = (depth == 0).then(|| cursor.attempt(|c| within(c, 1)))??;
        if inner.strength.is_some() || inner.dose.is_some() {
            item.recipe.push(inner);
        } else if inner.says("anhydrous")
            || inner.name.iter().any(|own| own.word.ends_with("hydrate"))
        {
            item.name.extend(inner.name.into_iter().map(|own| Token { spaced: true, ..own }));
        }
    }
    Some(())
}
