//! Doses in other terms than a mass or a volume. They are put in those terms where they stand.

use super::figures::{Size, figure, volume};
use super::item::{self, Item, item};
use super::need::{need, of_moles};
use super::plan::held_ml;
use super::rates::{find_per, scaled};
use super::recipe::items;
use super::solution::no_volume;
use super::target::RESULTS;
use super::{goal, terms};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::{self, has};
use crate::grammar::naming::PRODUCTS;
use crate::grammar::strength::{MOLES, Strength};
use crate::grammar::{Cursor, Quantity, quantity};
use crate::ground::{Draft, Want};
use crate::text::{Token, quote, span_of, spoken};

/// A dose as it is given, up to the name of its substance.
enum Implied {
    Moles(f64),
    /// Times the volume that is there.
    Volumes(f64),
    /// "2 x 5 mL".
    Multiple(Size),
    /// So much for each millilitre.
    PerMl(Size),
    /// "The required amount", or no amount at all, of what the goal gives a strength for.
    Required,
    /// A dose that names no substance.
    Nameless,
}

pub(super) const DOSING: &str = "add|weigh|weigh out|dissolve|measure|measure out|pipette|pipet|transfer|mix|\
    combine|put|place|pour|suspend|dilute|precipitate|take|stir in";

pub(super) fn size(dose: &Quantity) -> Option<Size> {
    Item { dose: Some(dose.clone()), ..Item::default() }.size()
}

fn implied(cursor: &mut Cursor, follows_verb: bool) -> Option<Implied> {
    let moles = |c: &mut Cursor| {
        Some(Implied::Moles(
            quantity::number(c)? * c.pick(MOLES).filter(|_| !c.sees("/|per|l-1|dm-3"))?,
        ))
    };
    let volumes = |c: &mut Cursor| {
        let is_mutual = c.sees("equal volumes");
        let count = match c.eat("an equal|equal|the same") {
            true => 1.0,
            false => c
                .pick(&[
                    ("twice the|twice its|twice that|double the|double that", 2.0),
                    ("half the|half its|half a", 0.5),
                ])
                .or_else(|| quantity::multiplier(c))?,
        };
        c.eat("x|×|times the|times its|th|of a|of the|sample");
        c.need("volume|volumes|vol|vols").filter(|()| !is_mutual)?;
        c.need_not("%|/")?;
        Some(Implied::Volumes(count))
    };
    let multiple = |c: &mut Cursor| {
        let count = quantity::count(c).filter(|_| c.eat("x|×"))?;
        let each = size(&item::dose(c)?)?;
        c.need_not("portions|aliquots|washes")?;
        Some(Implied::Multiple(each.times(count as f64)))
    };
    // "5 g/L" is a dose, where "5 mg/mL" is the strength of a stock.
    let per_litre = |c: &mut Cursor| {
        let said = terms::stated(c).filter(|own| {
            follows_verb
                && own.words.to_lowercase().ends_with(['l', 'e', 'r'])
                && !own.words.to_lowercase().replace(' ', "").ends_with("/ml")
                && own.words.contains(['/', 'p'])
                && !own.words.to_lowercase().ends_with("µl")
                && !own.words.to_lowercase().ends_with("ul")
        })?;
        match said.value {
            Strength::GramsPerMl(grams) => Some(Implied::PerMl(Size::Grams(grams))),
            Strength::Percent(parts, _) => Some(Implied::PerMl(Size::Ml(parts / 100.0))),
            _ => None,
        }
    };
    cursor
        .attempt(moles)
        .or_else(|| cursor.attempt(volumes))
        .or_else(|| cursor.attempt(multiple))
        .or_else(|| cursor.attempt(per_litre))
}

/// The implied doses of a clause, by the tokens that each replaces.
fn find(draft: &Draft, tokens: &[Token]) -> Vec<(std::ops::Range<usize>, Implied, Item)> {
    let mut wanted = draft.recipe.goal.as_ref().map(goal::solutes).unwrap_or_default();
    wanted.retain(|solute| !draft.recipe.measured.iter().any(|own| own.is_akin(solute)));
    // What is taken from the freezer is only fetched.
    wanted
        .retain(|_| !tokens.iter().any(|own| has("freezer|fridge|refrigerator|shelf", &own.word)));
    let (mut cursor, mut found) = (Cursor::new(tokens), Vec::new());
    let at = |cursor: &Cursor| tokens.len() - cursor.rest().len();
    let (mut depth, mut follows_verb, mut verb) = (0_usize, false, "");
    while let Some(token) = cursor.token() {
        let start = at(&cursor);
        let is_open = std::mem::replace(&mut follows_verb, false);
        if depth == 0 && (verb.is_empty() || is_open) && cursor.eat(DOSING) {
            (follows_verb, verb) = (true, &token.word);
            continue;
        }
        if let Some(own) =
            cursor.attempt(|c| implied(c, is_open).filter(|_| depth == 0 && !verb.is_empty()))
        {
            // Stated amounts come before calculated ones.
            if let Some(dose) =
                cursor.attempt(|c| c.need("(").and_then(|()| item::dose(c)).filter(|_| c.eat(")")))
            {
                found.extend(
                    size(&dose)
                        .map(|own| (start..at(&cursor), Implied::Multiple(own), Item::default())),
                );
                continue;
            }
            let of = cursor
                .probe(|c| {
                    c.eat("of");
                    item(c)
                })
                .filter(|own| !own.name.is_empty());
            found.extend(
                of.map(|of| (start..at(&cursor), of.size().map_or(own, Implied::Multiple), of)),
            );
        } else if let Some(mut own) = cursor.attempt(|c| item(c).filter(|_| is_open)) {
            // "Weigh it out" has nothing else to be about.
            let is_unsaid = !own.is_definite || (verb == "weigh" && transfers(draft) == 0);
            let is_by_its_kind = matches!(item::core(&own.name)[..], ["dye"])
                || own.is_definite
                    && own.dose.is_none()
                    && matches!(item::core(&own.name)[..], ["sugar" | "salt"]);
            if is_by_its_kind
                && !wanted.iter().any(|solute| solute.is_akin(&own))
                && (wanted.len() == 1 || titled_dye(draft, &own))
            {
                own.name = spoken("powder", own.span);
            }
            let is_the_solid =
                own.is_the_solid() && !draft.substances.iter().any(|own| own.is_powder());
            let only = wanted.first().filter(|_| {
                wanted.len() == 1
                    && (own.name.is_empty() && is_unsaid || is_the_solid)
                    && own.strength.is_none()
                    && (own.dose.is_some() || !draft.recipe.doses_later(&wanted[0]))
            });
            let made = cursor.attempt(|c| {
                c.need(RESULTS)?;
                item(c).filter(|made| {
                    own.dose.is_none()
                        && !own.is_water()
                        && made.ml().is_some()
                        && made.strength.is_some()
                })
            });
            if let Some(made) = made {
                let name = if own.is_nameless() { made.name } else { own.name };
                let own = Item { name, target: made.strength, dose: made.dose, ..own };
                found.push((start..at(&cursor), Implied::Required, own));
                continue;
            }
            // "100 mg of the powder" is of what the title names.
            let titled = draft.recipe.title().filter(|_| is_the_solid && own.dose.is_some());
            let only = only.or(titled);
            // "The required amount of Tris base", for Tris-HCl.
            let stem = |own: &Item| Some(own.name.first()?.word.split('-').next()?.to_owned());
            let is_its_source = |solute: &&Item| {
                own.is_left_open
                    && wanted.len() == 1
                    && solute.name.len() == 1
                    && stem(solute) == stem(&own)
            };
            let only = only.or(wanted.first().filter(is_its_source));
            let solute = wanted.iter().find(|solute| solute.is_akin(&own)).or(only);
            let is_there = own.is_definite
                && draft.substances.iter().any(|held| {
                    items(&spoken(&held.reagent.name, own.span))
                        .iter()
                        .any(|held| held.is_akin(&own))
                });
            let is_asked = own.dose.is_none()
                && own.parts.is_none()
                && !is_there
                && !draft.recipe.lists_amount_of(&own)
                || own.is_left_open;
            let is_bare = only.is_some() && matches!(own.size(), Some(Size::Grams(_))) && draft.steps.iter().all(|step| !matches!(&step.act, crate::ground::Act::Transfer(own) if own.substance.is_some_and(|own| draft.substances[own].is_powder())));
            if let Some(solute) = solute.filter(|_| is_asked || is_bare) {
                if own.name.is_empty() || is_the_solid {
                    let said = std::mem::replace(&mut own.name, solute.name.clone());
                    own.name.retain(|own| !item::core(std::slice::from_ref(own)).is_empty());
                    let form = said.into_iter().filter(|own| {
                        !item::core(std::slice::from_ref(own)).is_empty()
                            && !has("form|one", &own.word)
                    });
                    own.name.extend(form.filter(|form| !solute.says(&form.word)));
                }
                let batch = cursor.attempt(|c| {
                    c.need("for|to make").and_then(|()| terms::volume(c)).filter(|_| !c.sees("of"))
                });
                let dose = batch
                    .map(|ml| Quantity::ml(ml, own.span))
                    .filter(|_| is_asked)
                    .or(own.dose.clone());
                let grams_per_mol = own.grams_per_mol.or(solute.grams_per_mol);
                let own = Item { target: solute.target.clone(), grams_per_mol, dose, ..own };
                found.push((
                    start..at(&cursor),
                    if is_asked { Implied::Required } else { Implied::Nameless },
                    own,
                ));
            } else if let Some(moles) = moles_after(&mut cursor).filter(|_| own.dose.is_none()) {
                found.push((
                    start..at(&cursor),
                    Implied::Moles(moles),
                    Item { is_left_open: true, ..own },
                ));
            }
        } else {
            cursor.advance();
            depth = match token.word.as_str() {
                "(" => depth + 1,
                ")" => depth.saturating_sub(1),
                _ => depth,
            };
            follows_verb = depth == 0
                && !verb.is_empty()
                && (has(",|and", &token.word)
                    || (is_open
                        && lexicon::is_function_word(&token.word)
                        && token.word.ends_with("ly")));
        }
    }
    found
}

/// Whether it is the "0.1 g of dye" of a recipe whose title is that dye's name.
fn titled_dye(draft: &Draft, item: &Item) -> bool {
    let is_a_name = |own: &Item| {
        !own.says(PRODUCTS)
            && !own.says("dye")
            && own.name.len() <= 3
            && is_reagent(&own.substance())
    };
    item.says("dye")
        && matches!(item.size(), Some(Size::Grams(_)))
        && draft.recipe.title().is_some_and(is_a_name)
}

/// The bracket of "NaCl (10 mmol)".
fn moles_after(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        cursor.need("(")?;
        let moles = quantity::number(cursor)? * cursor.pick(MOLES)?;
        cursor.need(")").map(|()| moles)
    })
}

pub(super) fn is_in(draft: &Draft, tokens: &[Token]) -> bool {
    find_per(tokens).is_some() || !find(draft, tokens).is_empty()
}

/// The millilitres in the vessel that the clause adds to.
pub(super) fn present_ml(draft: &mut Draft, tokens: &[Token]) -> Option<f64> {
    let at_goal = |at: usize| {
        Cursor::new(&tokens[at..]).probe(|c| c.need("to|into").and_then(|()| terms::vessel(c)))
    };
    let ids = match (0..tokens.len()).find_map(at_goal) {
        Some(thing) if thing.determiner != crate::grammar::Determiner::Definite => return None,
        Some(thing) => draft.vessels(&thing, Want::default()).ok()?,
        None => draft.vessels_in_use(),
    };
    let all = ids.iter().map(|id| held_ml(draft, *id)).collect::<Option<Vec<_>>>()?;
    all.first()
        .copied()
        .filter(|first| *first > 0.0 && all.iter().all(|own| (own - first).abs() < 0.01 * first))
}

/// The volume that a concentration is of. `rest` is what is left of the sentence.
pub(super) fn final_ml(draft: &mut Draft, tokens: &[Token], rest: &[Token]) -> Option<f64> {
    let host = (0..tokens.len()).find_map(|at| {
        Cursor::new(&tokens[at..]).probe(|c| c.need("to|in|into").and_then(|()| item(c)?.ml()))
    });
    let level = draft.recipe.later_level(rest);
    level.or(host).or_else(|| present_ml(draft, tokens))
}

/// The clause with each dose as a mass or a volume.
pub(super) fn substituted(
    draft: &mut Draft,
    tokens: &[Token],
    rest: &[Token],
) -> Outcome<Vec<Token>> {
    draft.span = span_of(tokens);
    if let Some((range, ml, of)) = find_per(tokens) {
        return scaled(draft, tokens, rest, range, ml, of);
    }
    let (mut out, mut from) = (Vec::new(), 0);
    for (range, implied, of) in find(draft, tokens) {
        let (span, said) = (span_of(&tokens[range.clone()]), quote(&tokens[range.clone()]));
        let words = match implied {
            Implied::Multiple(size) => size.to_string(),
            Implied::Moles(moles) => {
                let (size, working) = of_moles(draft, &of, moles)?;
                draft.assume(format!("Calculated: {working} gives {size} of {}.", of.words()));
                if of.is_left_open { format!("{size} of {}", of.words()) } else { size.to_string() }
            }
            Implied::Volumes(count) => {
                let stated =
                    items(tokens).iter().filter(|own| own.parts.is_none()).find_map(Item::ml);
                let is_equal =
                    said.to_lowercase().contains("equal") || said.to_lowercase().contains("same");
                let before = draft
                    .recipe
                    .last_volume
                    .filter(|own| transfers(draft) == own.1 && !is_equal)
                    .map(|own| own.0);
                let Some(ml) = stated.or(before).or_else(|| present_ml(draft, tokens)) else {
                    if is_equal {
                        continue;
                    }
                    let message = format!("“{said}” has no known volume to go by");
                    return Err(span.fault(
                        Code::MissingAmount,
                        message,
                        "give the volume of what it is added to",
                    ));
                };
                draft.recipe.last_volume = Some((
                    ml,
                    transfers(draft)
                        + items(tokens)
                            .iter()
                            .filter(|own| own.parts.is_some() || own.dose.is_some())
                            .count()
                            .max(1),
                ));
                draft.assume(format!(
                    "Calculated: “{said}” is {} × {} = {}.",
                    figure(count),
                    volume(ml),
                    volume(count * ml)
                ));
                volume(count * ml)
            }
            Implied::PerMl(size) => {
                let ml = final_ml(draft, tokens, rest).ok_or_else(|| no_volume(span))?;
                draft.assume(format!(
                    "Calculated for {}: {said} gives {}.",
                    volume(ml),
                    size.times(ml)
                ));
                size.times(ml).to_string()
            }
            Implied::Nameless => {
                draft.assume(format!("“{said}” is taken to be of {}.", of.substance()));
                draft.recipe.measured.push(of.clone());
                format!("{} of {}", of.size().map_or(said, |own| own.to_string()), of.substance())
            }
            Implied::Required => {
                let Some(target) = &of.target else { continue };
                let ml = of.ml().or(draft.recipe.batch()).or_else(|| final_ml(draft, tokens, rest));
                let ml = ml.ok_or_else(|| no_volume(span))?;
                let need = need(draft, &Item { is_definite: false, ..of.clone() }, target)?;
                let size = need.per_ml.times(ml);
                draft.assume(format!(
                    "Calculated for {}: {} gives {size} of {}.",
                    volume(ml),
                    need.working,
                    need.source
                ));
                draft.recipe.goal.get_or_insert_default().volume = Some(ml);
                draft.recipe.measured.push(of);
                format!("{size} of {}", need.source)
            }
        };
        out.extend_from_slice(&tokens[from..range.start]);
        out.extend(spoken(&words, span));
        from = range.end;
    }
    out.extend_from_slice(&tokens[from..]);
    Ok(out)
}

fn transfers(draft: &Draft) -> usize {
    draft.steps.iter().filter(|own| matches!(own.act, crate::ground::Act::Transfer(_))).count()
}
