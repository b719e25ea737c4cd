//! Each dose of a clause, with the substance that it belongs to.

use super::clauses::Part;
use super::measures::{Measure, ends_with, lead};
use super::names;
use super::verbs::Family;
use crate::diagnostic::Span;
use crate::grammar::Cursor;
use crate::grammar::lexicon::has;
use crate::grammar::quantity::Dimension;
use crate::text::Token;

#[derive(Clone)]
pub(crate) struct Dose {
    /// In millilitres or grams.
    pub value: f64,
    pub is_volume: bool,
    pub substance: Option<String>,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Plain,
    /// "Up to 100 mL".
    Level,
    /// "In 1 mL aliquots".
    Portion,
    /// "2 µL per reaction".
    Rate,
    /// "The 50 mL of broth".
    Recalled,
}

const PORTIONS: &str = "aliquot|aliquots|portions|lots|amounts|volumes|fractions|batches|\
    single-use aliquots|working aliquots|each|stocks";
const LEVELS: &str = "to|volume of|volume is|volume reaches|total of|qs|until|ad";
/// What a dose is reckoned by is no dose.
const BASES: &str = "per|every|for each|for|for a|of each";

pub(super) fn doses(part: &Part, measures: &[Measure]) -> Vec<Dose> {
    let tokens = part.tokens.as_slice();
    let amounts: Vec<_> = measures.iter().filter(|own| is_dose(part, own)).collect();
    let is_name_first = amounts.len() > 1
        && amounts.first().is_some_and(|own| before(part, own).is_some())
        && amounts.last().is_some_and(|own| after(tokens, own).is_none());
    let is_paired = tokens.iter().any(|own| own.word == "respectively");
    let mut doses: Vec<Dose> = Vec::new();
    for series in amounts.chunk_by(|one, other| one.at == other.at) {
        let measure = series[0];
        let rest = &tokens[measure.at.end..];
        let is_each = Cursor::new(rest).sees("each of|of each|each");
        let list = if is_paired || is_each { listed(part, measure) } else { Vec::new() };
        let (early, late) = (before(part, measure), after(tokens, measure));
        let is_bracketed = ends_with(lead(tokens, measure), "(")
            && Cursor::new(rest).sees(")|,|;")
            && !Cursor::new(rest).sees(") of");
        let name = if is_name_first || is_bracketed { early.or(late) } else { late.or(early) };
        let kind = kind(tokens, measure);
        let dose = |own: &Measure, substance| Dose {
            value: own.value,
            is_volume: own.dimension == Dimension::Ml,
            substance,
            kind,
            span: own.span,
        };
        match series {
            [one] if is_each && list.len() > 1 => {
                doses.extend(list.into_iter().map(|name| dose(one, Some(name))));
            }
            _ if list.len() == series.len() && list.len() > 1 => {
                doses.extend(series.iter().zip(list).map(|(own, name)| dose(own, Some(name))));
            }
            _ => doses.extend(series.iter().map(|own| dose(own, name.clone()))),
        }
    }
    doses
}

fn is_dose(part: &Part, measure: &Measure) -> bool {
    let tokens = part.tokens.as_slice();
    let (lead, rest) = (lead(tokens, measure), &tokens[measure.at.end..]);
    let is_spun = part.verb.iter().chain(&part.means).any(|own| own.family == Family::Spin);
    let is_force = measure.dimension == Dimension::Grams
        && (ends_with(lead, "at|x|×|@") || (is_spun && measure.value >= 50.0));
    let is_size = measure.dimension == Dimension::Ml
        && (names::begins_container(rest) && !Cursor::new(rest).sees("mark|line")
            || matches!(lead, [.., vessel, open] if open.word == "(" && names::is_container(vessel) && Cursor::new(rest).sees(")")));
    let opens = lead.len() == 1 && part.verb.is_none();
    matches!(measure.dimension, Dimension::Ml | Dimension::Grams)
        && !is_force
        && !is_size
        && (opens || !ends_with(lead, BASES))
}

fn kind(tokens: &[Token], measure: &Measure) -> Kind {
    let (lead, rest) = (lead(tokens, measure), Cursor::new(&tokens[measure.at.end..]));
    let is_named = after(tokens, measure).is_some();
    match () {
        () if (rest.sees(PORTIONS) && !rest.sees("each of"))
            || ends_with(lead, "aliquots of|aliquots (|portions of") =>
        {
            Kind::Portion
        }
        () if rest.sees("mark|line|total|final|in total")
            || (ends_with(lead, LEVELS) && !is_named) =>
        {
            Kind::Level
        }
        () if rest.rest().iter().take(6).any(|own| has("per|/|every", &own.word))
            && !ends_with(lead, "to")
            && rest.rest().iter().take(6).all(|own| !has("mg|ug|w|v|g", &own.word)) =>
        {
            Kind::Rate
        }
        () if ends_with(lead, "the|all|entire|whole") => Kind::Recalled,
        () => Kind::Plain,
    }
}

/// "5 g of salt", "5 g (0.1 mol) salt", "100 µL per well of buffer".
fn after(tokens: &[Token], measure: &Measure) -> Option<String> {
    let mut cursor = Cursor::new(&tokens[measure.at.end..]);
    cursor.need_not("mark|line|total|final|in total")?;
    if !ends_with(lead(tokens, measure), "(") || cursor.sees(") of") {
        cursor.eat(")");
    }
    names::skip_bracket(&mut cursor);
    cursor.attempt(|c| {
        c.need("/|per")
            .and_then(|()| c.advance())
            .filter(|_| c.sees("of") || c.token().is_some_and(|own| !names::is_stop(own)))
    });
    // "10 mL, methanol; 5 mL, water".
    if matches!(lead(tokens, measure).last(), Some(own) if has(";|:", &own.word))
        || measure.at.start == 0
    {
        cursor.eat(",|:|-");
    }
    let (name, rest) = names::leading(cursor.rest());
    let text = names::text(name)?;
    let mut rest = Cursor::new(rest);
    let other = rest.need("or").map(|()| names::leading(rest.rest()).0);
    let other =
        other.filter(|own| own.len() + name.len() < 8 && !own.iter().any(names::is_container));
    Some(other.and_then(names::text).map_or(text.clone(), |other| format!("{text} or {other}")))
}

/// "Salt (5 g)", "salt: 5 g", "salt 5 g".
fn before(part: &Part, measure: &Measure) -> Option<String> {
    let lead = lead(&part.tokens, measure);
    let lead = if lead.len() >= part.at.end { &lead[part.at.end..] } else { lead };
    let lead = match lead {
        [rest @ .., mark] if has("(|,|:|-|=", &mark.word) => rest,
        _ => lead,
    };
    let name = names::trailing(lead);
    // An amount before it is that of the name before.
    let unit = name
        .iter()
        .rposition(|own| has("g|mg|ml|ul|l", &own.word) && !name.iter().any(|own| own.word == "/"));
    let name = &name[unit.map_or(0, |at| at + 1)..];
    let is_vague = name.last().is_none_or(|own| {
        names::is_container(own) || has("of|volume|aliquot|aliquots|following", &own.word)
    });
    // "After you have concentrated 4 L".
    let is_verb = matches!(name, [own] if own.word.ends_with("ed"));
    names::text(name).filter(|_| !is_vague && !is_verb)
}

/// The names that a series of amounts is shared among.
fn listed(part: &Part, measure: &Measure) -> Vec<String> {
    let late = names::listed(&part.tokens[measure.at.end..]);
    let is_bracketed = ends_with(lead(&part.tokens, measure), "(");
    let from = if part.is_passive { 0 } else { part.at.end };
    if is_bracketed { names::listed(&part.tokens[from..]) } else { late }
}
