//! The items of a list of materials.

mod parts;
mod pieces;

use labwright_world::Reagent;
use labwright_world::reagent::{Dosed, Phase};

use super::lexicon::{self, at_name_word, has};
use super::{Cursor, Dimension, Dose, Matter, Phrase, Quantity, Setting, phrase, quantity};
use crate::diagnostic::Span;
use crate::text::{Token, quote, span_of, spoken};
use parts::Parts;
use pieces::{Kind, Piece, pieces};

/// A line with more tokens than this is no list.
const LONGEST: usize = 250;
const TOTALS: &str = "total|total volume|final volume|volume|total vol|final vol|sum|batch size|\
    total reaction volume|reaction volume|batch volume|in total|final";
/// One substance of a recipe.
#[derive(Clone)]
pub(crate) struct Item {
    /// With the strength of its stock.
    pub name: Vec<Token>,
    pub portion: Portion,
    /// As written.
    pub amount: Vec<Token>,
    pub molar_mass: Option<Token>,
    /// The words that go before its step, if it is not always added.
    pub hedge: Option<&'static str>,
    /// It is for adjusting the pH, for cleaning or the like, and no part of the mixture.
    pub is_aid: bool,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Portion {
    Dose,
    PerLitre,
    /// A concentration, with nothing to say whether it is that of a stock.
    Strength,
    Final,
    /// As much as brings the mixture to this volume.
    UpTo,
    /// No substance, but the volume of them all.
    Total,
    Unsaid,
    /// It has an amount that could not be read.
    Unread,
}

impl Item {
    pub fn unread(tokens: &[Token]) -> Self {
        Self {
            name: tokens.to_vec(),
            portion: Portion::Unread,
            amount: Vec::new(),
            molar_mass: None,
            hedge: None,
            is_aid: false,
            span: span_of(tokens),
        }
    }

    pub fn quantity(&self) -> Option<Quantity> {
        quantity::quantity(&mut Cursor::new(&self.amount)).filter(Quantity::is_dose)
    }

    pub fn ml(&self) -> Option<f64> {
        self.quantity().filter(|own| own.dimension == Dimension::Ml).map(|own| own.value)
    }

    /// Like "8 g of NaCl".
    pub fn dose(&self) -> Vec<Token> {
        [self.amount.clone(), spoken("of", span_of(&self.amount)), self.name.clone()].concat()
    }
}

/// The noun phrases of a line, if all of it can be read.
pub(crate) fn materials(tokens: &[Token]) -> Option<Vec<Phrase>> {
    let mut cursor = Cursor::new(tokens);
    let mut items = Vec::new();
    while !cursor.is_done() {
        items.push(phrase(&mut cursor, Setting::default())?);
        if !cursor.eat(",|;|and|, and") && !cursor.is_done() {
            return None;
        }
    }
    Some(items)
}

/// The substances of a line, if it gives an amount or a concentration for each, and says no more.
pub(crate) fn items(tokens: &[Token]) -> Option<Vec<Item>> {
    (tokens.len() <= LONGEST
        && tokens.iter().any(|own| own.number.is_some() || has("a|one|two|half", &own.word)))
    .then_some(())?;
    let is_per_litre = |at: &usize| {
        Cursor::new(&tokens[*at..]).probe(|c| c.eat("per litre|per liter|per l") && c.is_done())
    };
    if let Some(end) =
        (3..tokens.len()).find(is_per_litre).filter(|at| !lexicon::is_unit(&tokens[at - 1].word))
    {
        let scaled = |own: Item| {
            (own.portion == Portion::Dose).then_some(Item { portion: Portion::PerLitre, ..own })
        };
        return items(&tokens[..end])?.into_iter().map(scaled).collect();
    }
    // "NaCl (g): 5".
    if let [name @ .., open, unit, close, _, number] | [name @ .., open, unit, close, number] =
        tokens
        && (open.word.as_str(), close.word.as_str()) == ("(", ")")
        && lexicon::is_unit(&unit.word)
        && number.number.is_some()
    {
        return items(&[name, &spoken("=", open.span), &[number.clone(), unit.clone()]].concat());
    }
    let mut all = pieces(tokens);
    while all.pop_if(|last| last.kind == Kind::Break || last.is("and|.")).is_some() {}
    let is_announced = Cursor::new(tokens).sees("to make|to prepare|for|starting|uses|using");
    (!is_announced).then_some(())?;
    let has_doses = all.iter().any(Piece::is_dose);
    let is_anchor =
        |own: &Piece| if has_doses { own.is_dose() } else { own.kind == Kind::Strength };
    let read = |groups: Vec<&[Piece]>| -> Option<Vec<Item>> {
        groups
            .into_iter()
            .map(|own| single(own).filter(|own| own.portion != Portion::Unsaid))
            .collect()
    };
    let parts = |own: &Piece| own.is(",|;|+|&|/|and|plus|in|with");
    let parted: Vec<_> = all.split(parts).filter(|own| !own.is_empty()).collect();
    // In "PBS, Ca/Mg free: 50 mL", the second part describes the first.
    let describes = |own: &&[Piece]| {
        own.iter().rfind(|own| own.kind == Kind::Word).is_some_and(|own| own.is("free|grade"))
    };
    let is_parted = parted.len() > 1 && !parted.iter().skip(1).any(describes);
    let found = is_parted.then(|| read(parted)).flatten();
    found
        .or_else(|| read(by_position(&all, is_anchor)))
        .or_else(|| read(vec![&all]))
        .filter(|own| !own.is_empty())
}

/// A substance that is listed with no amount.
pub(crate) fn bare(tokens: &[Token]) -> Option<Item> {
    (tokens.len() <= LONGEST)
        .then(|| single(&pieces(tokens)))?
        .filter(|own| own.portion == Portion::Unsaid)
}

/// Parts "5 g NaCl 3 g KCl" before each amount, and "NaCl 5 g KCl 3 g" after each.
fn by_position<'a>(
    all: &'a [Piece<'a>],
    is_anchor: impl Fn(&Piece) -> bool,
) -> Vec<&'a [Piece<'a>]> {
    let anchors: Vec<_> = (0..all.len()).filter(|at| is_anchor(&all[*at])).collect();
    let is_first =
        anchors.first().is_some_and(|at| all[..*at].iter().all(|own| own.kind != Kind::Word));
    let cut = |pair: &[usize]| match (is_first, all[pair[1]].kind) {
        (true, Kind::Level)
            if all.get(pair[1] + 1).is_some_and(|own| own.kind == Kind::Word)
                && !anchors.contains(&(pair[1] + 2))
                && all[pair[0]..pair[1]].iter().all(|own| own.kind != Kind::Break) =>
        {
            pair[1]
        }
        (true, Kind::Level) => (pair[0]..pair[1])
            .rfind(|at| all[*at].kind == Kind::Break && at + 1 < pair[1])
            .unwrap_or(pair[1] - 1),
        (true, _) => pair[1],
        (false, _) => {
            pair[0]
                + 1
                + all[pair[0] + 1..].iter().take_while(|own| own.kind == Kind::Bracket).count()
        }
    };
    let cuts: Vec<_> =
        [0].into_iter().chain(anchors.windows(2).map(cut)).chain([all.len()]).collect();
    let trimmed = |pair: &[usize]| {
        let mut group = &all[pair[0]..pair[1].max(pair[0])];
        let joins = |own: &Piece| own.kind == Kind::Break || own.is("and|plus");
        while let [first, rest @ ..] = group
            && joins(first)
        {
            group = rest;
        }
        while let [rest @ .., last] = group
            && joins(last)
        {
            group = rest;
        }
        group
    };
    cuts.windows(2).map(trimmed).collect()
}

fn single(all: &[Piece]) -> Option<Item> {
    let mut parts = Parts::default();
    parts.take(all, false)?;
    let tokens = || all.iter().flat_map(|own| own.tokens);
    let mut outside = all.iter().filter(|own| own.kind == Kind::Word).flat_map(|own| own.tokens);
    let is_sentence = outside.any(|own| {
        has("is|are|was|were|be|will|should|can|per|each|or|times|and|then|into", &own.word)
            && own.spaced
            && !parts.name.iter().any(|name| name.span == own.span)
    });
    let is_placed = all.iter().any(|own| own.is("in|to|from|on"))
        && (0..all.len()).any(|at| {
            all[at].kind == Kind::Word
                && lexicon::noun(&mut Cursor::new(all[at].tokens)).is_some_and(|own| !own.1)
        });
    let is_labware = (0..parts.name.len()).any(|at| {
        Cursor::new(&parts.name[at..]).probe(|c| lexicon::noun(c).is_some() && !at_name_word(*c))
    });
    (!parts.name.is_empty()
        && parts.name.len() <= 14
        && !is_sentence
        && !is_labware
        && !is_placed
        && !parts.says("each|twice"))
    .then_some(())?;

    let is_total = Cursor::new(&parts.name).probe(|c| c.eat(TOTALS) && c.is_done());
    let mut item = Item {
        portion: Portion::Unsaid,
        molar_mass: parts.molar_mass.clone(),
        hedge: match () {
            () if parts.says("plates|solid|slants") => Some("For plates,"),
            () => parts.says("optional|optionally|if").then_some("If desired,"),
        },
        is_aid: parts.says("adjust|adjusting|adjustment|cleaning|rinsing|titration")
            || (parts.says("ph") && parts.says("for|to")),
        span: tokens().map(|own| own.span).min()?,
        ..Item::unread(&parts.name)
    };
    let stock = measure(&mut item, &parts)?;
    if is_total {
        item.ml()?;
        item.portion = Portion::Total;
    }
    item.name = readable(stock, parts.name);
    Some(item)
}

/// Gives the item its amount, and returns the strength of its stock.
fn measure<'a>(item: &mut Item, parts: &Parts<'a>) -> Option<&'a [Token]> {
    let marked = |mark| parts.strengths.iter().find(|own| own.1 == mark).map(|own| own.0);
    let unmarked = parts.strengths.iter().filter(|own| own.1.is_none()).map(|own| own.0);
    let strongest = unmarked
        .clone()
        .reduce(|one, other| if pieces::is_stronger(other, one) { other } else { one });
    let Some(dose) = parts.dose else {
        // A row may give the grams for a litre beside the molarity that they make.
        let by_mass =
            parts.strengths.iter().find_map(|own| pieces::per_litre(own.0).and(Some(own.0)));
        let (stock, last) = match (marked(Some(false)), marked(Some(true))) {
            (None, _) if by_mass.is_some() && parts.strengths.len() > 1 => (None, by_mass),
            (stock, Some(last)) => (stock.or(strongest), Some(last)),
            (Some(stock), None) => (Some(stock), strongest),
            (None, None) => (unmarked.count() < 2).then_some((None, strongest))?,
        };
        if let Some(last) = last {
            let is_first = parts.name[0].span > last[0].span;
            let per_litre = pieces::per_litre(last).filter(|_| stock.is_none());
            item.amount = per_litre.unwrap_or(last).to_vec();
            item.portion = match () {
                () if per_litre.is_some() => Portion::PerLitre,
                () if is_first && stock.is_none() && marked(Some(true)).is_none() => {
                    Portion::Strength
                }
                () => Portion::Final,
            };
        }
        return Some(stock.unwrap_or_default());
    };
    let from = dose
        .tokens
        .iter()
        .position(|own| own.number.is_some())
        .or_else(|| {
            (0..dose.tokens.len())
                .find(|at| quantity::quantity(&mut Cursor::new(&dose.tokens[*at..])).is_some())
        })
        .filter(|_| dose.kind == Kind::Level);
    item.amount = dose.tokens[from.unwrap_or(0)..].to_vec();
    let is_level = dose.kind == Kind::Level
        || (parts.says("qs|qsp") || parts.says("final|total") && parts.says("volume"));
    item.portion = if is_level { Portion::UpTo } else { Portion::Dose };
    // What is weighed is neat, so a strength beside it is the one that it makes.
    let is_neat = item.quantity()?.dimension == Dimension::Grams
        && Reagent::look_up(&quote(&parts.name), Dosed::ByMass).reagent.phase == Phase::Powder;
    let is_made = |own: &&[Token]| is_neat && !has("x|×", &own[own.len() - 1].word);
    Some(marked(Some(false)).or(strongest).filter(|own| !is_made(own)).unwrap_or_default())
}

/// The name in a form that a sentence can hold: as one token, if its words would trip the grammar.
fn readable(stock: &[Token], mut name: Vec<Token>) -> Vec<Token> {
    name[0].spaced = true;
    let mut stock = stock.to_vec();
    stock.iter_mut().take(1).for_each(|own| own.spaced = true);
    let plain = [stock.clone(), name.clone()].concat();
    let dosed = [spoken("1 g of", name[0].span), plain.clone()].concat();
    let is_whole = |matter: &Matter| {
        matter.within.is_none()
            && matches!(matter.dose, Some(Dose::Exact(_)))
            && matter.name.as_ref().is_some_and(|own| own.text == quote(&plain))
    };
    if matches!(materials(&dosed).as_deref(), Some([Phrase::Matter(own)]) if is_whole(own)) {
        return plain;
    }
    let fused = |tokens: &[Token]| {
        let text = quote(tokens);
        let word = format!(
            "{}_",
            text.to_lowercase().trim_start_matches(|own: char| !own.is_alphanumeric())
        );
        Token { text, word, number: None, span: span_of(&name), ..name[0].clone() }
    };
    let is_plain =
        Cursor::new(&stock).probe(|c| super::strength::strength(c).is_some() && c.is_done());
    if is_plain { [stock, vec![fused(&name)]].concat() } else { vec![fused(&plain)] }
}
