//! Sentences that say how the goal is to be made, and leave its amounts to be calculated.

use super::item::{Item, item};
use super::request::Request;
use super::{figures, goal};
use crate::grammar::lexicon::{CONNECTIVES, has};
use crate::grammar::{Cursor, has_dose, has_quantity};
use crate::ground::Draft;
use crate::text::{Token, spoken};

pub(super) fn spelled_out(tokens: &[Token]) -> Vec<Token> {
    by_adding(tokens).or_else(|| used_and_dissolved(tokens)).unwrap_or(tokens.to_vec())
}

/// "Make 400 mL of 5% acid by adding glacial acid to water" is to make it from that, in water.
fn by_adding(tokens: &[Token]) -> Option<Vec<Token>> {
    let by = tokens.iter().position(|own| own.word == "by")?;
    Request::parse(&tokens[..by]).filter(|own| !goal::solutes(own).is_empty())?;
    let mut cursor = Cursor::new(&tokens[by..]);
    cursor.need("by adding|by mixing")?;
    let start = cursor;
    item(&mut cursor).filter(|own| own.dose.is_none() && !own.is_water() && !own.is_left_open)?;
    let stock = cursor.since(start);
    cursor.need("to|into|with|and")?;
    let solvent = cursor.rest();
    item(&mut cursor).filter(|own| own.dose.is_none() && own.is_water() && cursor.is_done())?;
    let say = |words| spoken(words, tokens[by].span);
    Some([&tokens[..by], &say("from"), stock, &say("in"), solvent].concat())
}

/// "Use Tris base, dissolve it in …".
fn used_and_dissolved(tokens: &[Token]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(tokens);
    cursor.need("use")?;
    let start = cursor;
    item(&mut cursor).filter(|own| own.dose.is_none())?;
    let solute = cursor.since(start);
    cursor.need(",|;|and|, and")?;
    let verb = cursor.rest().get(..1)?;
    cursor.need("dissolve|dissolve it")?;
    cursor.sees("in").then(|| [verb, solute, cursor.rest()].concat())
}

/// "Top up", "pH with HCl" and "a volumetric flask" mean the volume and the pH that are aimed at.
pub(super) fn with_the_goals_figures(draft: &Draft, tokens: &[Token]) -> Vec<Token> {
    const FLASKS_ML: [f64; 8] = [10.0, 25.0, 50.0, 100.0, 200.0, 250.0, 500.0, 1000.0];
    let Some(goal) = &draft.recipe.goal else { return tokens.to_vec() };
    let ph = goal.ph.or(goal.product.as_ref().and_then(|own| own.ph));
    let (mut cursor, mut out) = (Cursor::new(tokens), Vec::<Token>::new());
    while let Some(token) = cursor.token() {
        let opens = out.last().is_none_or(|own| has(",|;|and|then", &own.word));
        let says_no_more = |c: &Cursor| !has_quantity(c.rest()) && !has_level(c.rest());
        let level = |c: &mut Cursor| {
            let ml = figures::volume(goal.volume?);
            let is_after = c.eat("before topping up|before topping it up|before making up");
            (is_after || opens && c.eat("top up|top it up|make up the volume|bring up the volume"))
                .then_some(())?;
            let joint = if is_after { ", then " } else { "" };
            says_no_more(c).then(|| format!("{joint}top up to {ml}"))
        };
        let acidity = |c: &mut Cursor| {
            c.need("ph|ph it|adjust the ph|adjust ph")
                .filter(|()| opens && c.sees("with|using"))?;
            let is_said = c.rest().iter().any(|own| has("to|until", &own.word));
            ph.filter(|_| !is_said).map(|ph| format!("adjust the pH to {ph}"))
        };
        let flask = |c: &mut Cursor| {
            let ml = goal.volume.filter(|ml| FLASKS_ML.contains(ml))?;
            c.need("a volumetric flask").filter(|()| !c.sees("(|of"))?;
            Some(format!("a {ml} mL volumetric flask"))
        };
        let words = cursor.attempt(level).or_else(|| cursor.attempt(acidity));
        match words.or_else(|| cursor.attempt(flask)) {
            Some(words) => out.extend(spoken(&words, token.span)),
            None => out.extend(cursor.advance().cloned()),
        }
    }
    out
}

fn has_level(tokens: &[Token]) -> bool {
    tokens.iter().any(|own| has("to|until|till", &own.word))
}

/// "Use distilled water for the dilutions" says what is done anyway.
pub(super) fn only_names_the_water(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    cursor.eat(CONNECTIVES);
    let water = cursor.need("use").and_then(|()| item(&mut cursor)).filter(Item::is_water);
    let uses = "throughout|as the solvent|as the diluent|as solvent|as diluent|for the dilutions|\
        for the dilution|for all dilutions|for all solutions|for everything";
    water.is_some() && cursor.eat(uses) && cursor.is_done() && !has_dose(tokens)
}
