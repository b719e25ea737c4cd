//! What is said to be made: by a heading, by a note, or by the words that announce the steps.

use super::item::{Item, item};
use super::recipe::items;
use super::request::{Request, VOLUME, Verb};
use super::target::RESULTS;
use super::terms;
use crate::grammar::lexicon::{self, CONNECTIVES, has};
use crate::grammar::strength::Strength;
use crate::grammar::{self, Cursor};
use crate::ground::Draft;
use crate::text::{Token, quote, spoken};
use crate::verbs;

/// The substances that it is to hold, each with the strength that it is to have.
pub(super) fn solutes(request: &Request) -> Vec<Item> {
    let Some(product) = &request.product else { return Vec::new() };
    let target = product.target.clone().or(product.strength.clone()).or(request.target.clone());
    let own = Item { target, strength: None, ..product.clone() };
    let own = own.target.is_some().then_some(own).filter(|_| product.recipe.is_empty());
    let listed = product.recipe.iter().chain(&request.contents).map(|own| match own.dose {
        Some(_) => own.clone(),
        None if own.target.is_some() => own.clone(),
        None => Item { target: own.strength.clone(), strength: None, ..own.clone() },
    });
    // The 10X of "10X buffer containing …" is only part of its name.
    let is_name = |own: &Item| {
        !request.contents.is_empty()
            && !request.is_supplemented
            && own.target.as_ref().is_some_and(|own| matches!(own.value, Strength::Fold(2.0..)))
    };
    own.filter(|own| !is_name(own)).into_iter().chain(listed).collect()
}

/// "500 mL of 1 M Tris", "IPTG, 100 mM", "Lysis buffer (for 50 mL)".
pub(super) fn of_heading(tokens: &[Token]) -> Option<Request> {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("how to make|how to prepare|to make|to prepare|making|preparing|preparation of|make|prepare|recipe for|for|per|makes");
    let mut goal = Request::product(&mut cursor).unwrap_or_default();
    let rest = cursor.rest();
    goal.volume = goal.volume.or_else(|| items(rest).iter().find_map(Item::ml));
    // "Saline, 200 mL".
    let after_comma =
        tokens.rsplit(|own| has(",|-|:", &own.word)).next().filter(|own| own.len() < tokens.len());
    let alone = |own| Cursor::new(own).probe(|c| terms::volume(c).filter(|_| c.is_done()));
    goal.volume = goal.volume.or_else(|| alone(after_comma?));
    if let Some(product) =
        goal.product.as_mut().filter(|own| own.strength.is_none() && goal.target.is_none())
    {
        product.strength =
            items(rest).into_iter().find(Item::is_nameless).and_then(|own| own.strength);
    }
    let is_product = goal.product.as_ref().is_some_and(|own| own.says(grammar::naming::PRODUCTS));
    (goal.volume.is_some() || goal.dilution.is_some() || !solutes(&goal).is_empty() || is_product)
        .then_some(goal)
}

/// "Makes 500 mL", "the agar is used at 28 g per litre", "IPTG, 100 mM".
pub(super) fn take_note(goal: &mut Option<Request>, tokens: &[Token], title: Option<&Item>) {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("this recipe|this protocol|this|recipe|the");
    if let Some(ml) = grammar::wanted_ml(tokens) {
        goal.get_or_insert_default().volume = Some(ml);
    } else if cursor.eat("makes|yields|gives|yield|batch size|is for|for|volume|enough for")
        || cursor.eat(VOLUME)
    {
        cursor.eat("needed|required");
        cursor.eat(":|=|is");
        if let Some(ml) = terms::volume(&mut cursor) {
            goal.get_or_insert_default().volume = Some(ml);
        }
    } else if cursor.eat("stock conc|stock concentration|concentration|stock") && cursor.eat(":|=")
    {
        if let Some(strength) = terms::stated(&mut cursor) {
            let product = goal
                .get_or_insert_default()
                .product
                .get_or_insert_with(|| title.cloned().unwrap_or_default());
            product.strength.get_or_insert(strength);
        }
    } else if let Some(own) = usage(tokens) {
        *goal = Some(Request { volume: goal.as_ref().and_then(|own| own.volume), ..own });
    }
}

/// A sentence that only gives a substance's strength.
pub(super) fn usage(tokens: &[Token]) -> Option<Request> {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("use");
    let mut product = item(&mut cursor).filter(|own| own.dose.is_none() && !own.is_nameless())?;
    if product.strength.is_none() {
        cursor.need("is used at|is made at|is made up at|is prepared at|at|,|:")?;
        product.strength = Some(terms::stated(&mut cursor)?);
    }
    let is_strength = !matches!(
        product.strength.as_ref()?.value,
        Strength::Ph(_) | Strength::Ratio(..) | Strength::Other
    );
    (cursor.is_done() && is_strength).then(|| Request {
        product: Some(Item { is_definite: false, ..product }),
        ..Request::default()
    })
}

/// Takes off "To make 500 mL of X," and "Prepare X by", which ask for nothing themselves, and
/// gives the steps that are left.
pub(super) fn unannounced(draft: &mut Draft, tokens: &[Token]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(CONNECTIVES) || cursor.eat(",") {}
    let is_order = cursor.eat("prepare|make|make up|obtain");
    let is_size = !is_order && cursor.sees("for");
    (is_order || cursor.eat("to make|to prepare|to make up|to obtain|to get|in order to make|for|for making|for preparing")).then_some(())?;
    cursor.need_not("every|each")?;
    let start = cursor;
    let is_end = |at: usize| {
        let mut here = Cursor::new(&start.rest()[at..]);
        match is_order {
            true => here.sees("as follows|as below|as described below|like this|in the following way|using the following|according to the following")
                || here.attempt(|c| c.need("by").and_then(|()| { while lexicon::manner(c) || c.eat("first") {} verbs::gerund(c).filter(|verb| !(verb.is_thermal() || verb.is_agitation()) || verb.is("mix") || grammar::has_dose(c.rest())) })).is_some()
                || (here.eat(":") && (here.is_done() || at_verb(here))),
            false => at > 0 && at_verb(here) && !has("the|a|of|yeast|master|to", &start.rest()[at - 1].word) || here.sees(":"),
        }
    };
    let length = (0..start.rest().len())
        .find(|at| is_end(*at))
        .or((!is_order && !is_size).then_some(start.rest().len()))?;
    let (head, rest) = start.rest().split_at(length);
    let goal = of_heading(head);
    let names_vessel =
        (0..head.len()).any(|at| terms::vessel(&mut Cursor::new(&head[at..])).is_some());
    (!(is_size && names_vessel)).then_some(())?;
    // "For 100 mL of water, add 2 g" is a rate.
    let is_rate = goal.as_ref().is_some_and(|own| {
        let held = draft.vessels_in_use().first().and_then(|id| super::plan::held_ml(draft, *id));
        let is_host = own.product.as_ref().is_some_and(|own| own.is_water());
        is_size
            && (is_host
                || own.volume.zip(held).is_some_and(|(ml, held)| held > 1.15 * ml)
                    && !draft.recipe.is_sized
                    && own.product.as_ref().is_none_or(|own| own.strength.is_none())
                    && !items(rest).iter().any(|own| own.is_water() || own.says("stock")))
    });
    if is_rate {
        if let [id] = draft.vessels_in_use()[..] {
            draft.work_in(id);
        }
        let mut rated = tokens.to_vec();
        let at = tokens.len() - start.rest().len();
        rated.splice(at..at, spoken("every", start.token()?.span));
        return Some(rated);
    }
    let is_variant = goal
        .as_ref()
        .is_none_or(|own| own.volume.is_none() && (is_size || solutes(own).is_empty()));
    let has_dose = head.len() > 24 || goal.is_none() && grammar::has_dose(head);
    // "For plates, add agar" is a choice, and not an announcement.
    (!has_dose
        && (!is_variant || is_order || (!is_size && (goal.is_some() || draft.steps.is_empty()))))
    .then_some(())?;
    let mut rest = Cursor::new(rest);
    let is_gerund = rest.eat("by");
    if !is_gerund && is_order && !rest.sees(":") {
        while !rest.is_done() && !rest.sees(":|,") {
            rest.advance();
        }
    }
    while rest.eat(":|,|proceed as follows|do the following|you will need|you need") {}
    if let Some(mut goal) = goal {
        let other = draft.recipe.batch().zip(goal.volume).filter(|(one, other)| one != other);
        if is_size
            && other.is_some()
            && goal.product.as_ref().is_none_or(Item::is_nameless)
            && draft.recipe.is_sized
        {
            draft.assume_at(
                goal.span.line.max(tokens[0].span.line),
                format!("“{}” is for another size of batch, and is left out.", quote(tokens)),
            );
            return Some(Vec::new());
        }
        let vessel = goal.vessel.take();
        let is_sized = is_size && !rest.is_done();
        draft.recipe.aim_at(goal);
        draft.recipe.is_sized = is_sized;
        if let Some(vessel) = vessel
            && let Ok(ids) = draft.vessels(&vessel, Default::default())
        {
            ids.into_iter().for_each(|id| draft.work_in(id));
        }
    }
    Some(if is_gerund { imperatives(rest.rest()) } else { rest.rest().to_vec() })
}

fn at_verb(mut cursor: Cursor) -> bool {
    while cursor.eat(CONNECTIVES) || lexicon::manner(&mut cursor) {}
    !cursor.sees("stock|sample|culture|extract|concentrate|wash|rinse")
        && (cursor.sees("use|you will need") || verbs::verb(&mut cursor).is_some())
}

/// "Dissolving …, then adding …" as "dissolve …, then add …".
pub(super) fn imperatives(tokens: &[Token]) -> Vec<Token> {
    let mut may_be_verb = true;
    let word = |token: &Token| {
        let bare = (may_be_verb && token.word.ends_with("ing"))
            .then(|| verbs::bare_form(&token.word))
            .flatten();
        may_be_verb = has(",|;|and|then|first|finally", &token.word)
            || (may_be_verb && token.word.ends_with("ly"));
        bare.map_or_else(|| vec![token.clone()], |own| spoken(&own, token.span))
    };
    tokens.iter().flat_map(word).collect()
}

/// Whether the steps that follow say how it is made. `rest` is what is left of the sentence.
pub(super) fn is_spelled_out(draft: &Draft, goal: &Request, rest: &[Token]) -> bool {
    let wanted = solutes(goal);
    let later: Vec<_> = [rest].into_iter().chain(draft.recipe.later()).collect();
    let named: Vec<_> = later.iter().map(|own| items(own)).collect();
    let is_solvent = |own: &&Item| {
        own.is_water() || goal.solvent.as_ref().is_some_and(|solvent| solvent.is_akin(own))
    };
    let level = later.iter().find_map(|own| grammar::top_up(own, goal.volume));
    let poured: f64 = named.iter().flatten().filter_map(Item::ml).sum();
    let is_the_product = |own: &Item, solute: &Item| {
        let is_as_strong = own
            .strength
            .as_ref()
            .zip(solute.target.as_ref())
            .is_some_and(|(own, target)| own.value == target.value);
        own.ml().is_some()
            && (is_as_strong
                || (own.strength.is_none()
                    && own.is_definite
                    && own.says("solution|stock|buffer|mixture")))
    };
    let measures = |(tokens, items): (&&[Token], &Vec<Item>)| {
        let weighs = tokens.iter().any(|own| has("weigh|dissolve|weighed|dissolved", &own.word));
        items.iter().any(|own| {
            let is_it = own.name.is_empty()
                && (0..tokens.len()).any(|at| Cursor::new(&tokens[at..]).sees("weigh it out"));
            let is_solid = (own.is_the_solid() || is_it) && wanted.len() == 1;
            let is_measured = own.dose.is_some() || own.is_left_open || weighs || is_solid;
            let is_bare = own.name.is_empty() && !own.is_definite && own.ml().is_none() || is_solid;
            is_measured
                && wanted
                    .iter()
                    .any(|solute| (is_bare || own.is_akin(solute)) && !is_the_product(own, solute))
        })
    };
    let has_solvent = level.is_some() || named.iter().flatten().any(|own| is_solvent(&own));
    // The first step that measures anything would not use what is yet to be made.
    let first = named.iter().find(|items| items.iter().any(|own| own.dose.is_some()));
    let is_used = first.into_iter().flatten().any(|own| {
        let is_named = goal.product.as_ref().is_some_and(|product| own.is_akin(product));
        let is_it = own.is_definite
            && own.strength.is_none()
            && (is_named || (own.is_nameless() && !own.says("stock")));
        (own.ml().is_some() && is_it)
            || wanted.iter().any(|solute| own.is_akin(solute) && is_the_product(own, solute))
    });
    let comes_to =
        |ml: f64| goal.volume.map_or(ml > 0.0, |batch| (0.6 * batch..=1.15 * batch).contains(&ml));
    let has_other_doses = named.iter().flatten().any(|own| own.dose.is_some() && !is_solvent(&own));
    let is_calculable = wanted.iter().any(|own| {
        own.target.as_ref().is_some_and(|own| !matches!(own.value, Strength::Fold(_)))
            && !own.says("buffer")
    });
    let fills_the_batch = has_other_doses
        && (level.is_some_and(|own| comes_to(own.1))
            || comes_to(poured)
            || named.iter().flatten().filter_map(Item::ml).any(comes_to));
    (has_solvent && later.iter().zip(&named).any(measures))
        || (fills_the_batch && !is_calculable && !is_used)
}

/// "Calculate the mass of NaCl needed for 100 mL of a 0.5 M solution" says only what is to be made.
pub(super) fn of_exercise(clause: &[Token]) -> Option<Request> {
    let mut cursor = Cursor::new(clause);
    cursor.eat(CONNECTIVES);
    if let Some(goal) = Cursor::new(clause).attempt(wanted) {
        return Some(goal);
    }
    cursor.need("calculate|work out")?;
    cursor.need("the mass|the amount|the weight|the volume|how much")?;
    cursor.eat("of");
    let of = item(&mut cursor);
    cursor.eat("needed|required|is needed|you need");
    let mut goal = match cursor.eat(RESULTS) {
        true => Request::product(&mut cursor)?,
        false => Request::default(),
    };
    if let Some((product, of)) = goal.product.as_mut().filter(|own| own.is_nameless()).zip(of) {
        (product.name, product.grams_per_mol) = (of.name, of.grams_per_mol);
    }
    cursor.is_done().then_some(goal)
}

/// "We need 50 mL of 4 M urea".
fn wanted(cursor: &mut Cursor) -> Option<Request> {
    const NEEDING: &str = "we need|i need|we want|i want|need|you need|you will need|you'll need|\
        we will need|we'll need|each group needs|each pair needs|each student needs|the class needs";
    // "For Tuesday's class we need".
    let start = *cursor;
    while start.sees("for") && !cursor.sees(NEEDING) && cursor.advance().is_some() {}
    (!grammar::has_quantity(cursor.since(start))).then_some(())?;
    cursor.need(NEEDING)?;
    let goal = Request::product(cursor)?;
    let is_all = cursor.is_done() || cursor.sees("for") && !grammar::has_quantity(cursor.rest());
    (is_all && goal.volume.is_some() && !solutes(&goal).is_empty()).then_some(goal)
}

/// "For the spray bottle, prepare …" and "From it, make …" without their first words.
pub(super) fn unprefaced(tokens: &[Token]) -> Option<Vec<Token>> {
    let comma = tokens.iter().take(7).position(|own| own.word == ",")?;
    let (preface, rest) = (&tokens[..comma], &tokens[comma + 1..]);
    let is_idle = Cursor::new(preface)
        .sees("for the|for your|for our|for today's|for tomorrow|for tomorrow's|from it|from this")
        && preface.iter().all(|own| own.number.is_none());
    (is_idle && Cursor::new(rest).sees("prepare|make|dilute|weigh") && grammar::has_dose(rest))
        .then(|| rest.to_vec())
}

/// "You are given a 0.4 M stock of X".
pub(super) fn provision(tokens: &[Token]) -> Option<Item> {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("you are|you will be");
    cursor.need("given|give|provided with|supplied with|you have|we have")?;
    cursor.eat("a bottle of|a flask of|a tube of");
    item(&mut cursor).filter(|own| cursor.is_done() && own.strength.is_some() && own.dose.is_none())
}

/// "Dilute the dye 1:10 by adding 1 mL to 9 mL of water" as the steps that it spells out.
pub(super) fn by_its_means(tokens: &[Token]) -> Option<Vec<Token>> {
    let is_means = |at: &usize| {
        tokens[*at].word == "by" && verbs::gerund(&mut Cursor::new(&tokens[at + 1..])).is_some()
    };
    let by = (0..tokens.len()).find(is_means).filter(|at| grammar::has_dose(&tokens[*at..]))?;
    let request =
        Request::parse(&tokens[..by]).filter(|own| own.verb == Verb::Dilute && !own.is_serial)?;
    let [diluted] = &request.items[..] else { return None };
    let (mut steps, name) = (imperatives(&tokens[by + 1..]), super::plan::named(diluted));
    if let Some(size) = diluted.size() {
        let is_repeated = items(&steps)
            .iter()
            .any(|own| own.size() == Some(size) && (own.is_akin(diluted) || own.is_nameless()));
        if !is_repeated {
            return Some(
                [
                    spoken(&format!("add {size} of {name} to a new vessel, then"), diluted.span),
                    steps,
                ]
                .concat(),
            );
        }
    }
    let unnamed = (0..steps.len()).find_map(|at| {
        let mut cursor = Cursor::new(&steps[at..]);
        super::item::dose(&mut cursor)?;
        Some(cursor.sees("to|into|in|with").then(|| steps.len() - cursor.rest().len()))
    });
    if let Some(at) = unnamed.flatten() {
        steps.splice(at..at, spoken(&format!("of {name}"), diluted.span));
    }
    Some(steps)
}

/// "Prepare 50 mL of 1 M NaCl and 20 mL of 2 M KCl" with a verb for each.
pub(super) fn one_by_one(tokens: &[Token]) -> Option<Vec<Token>> {
    let is_solution = |own: &Item| own.ml().is_some() && own.strength.is_some();
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(CONNECTIVES) || cursor.eat(",") {}
    cursor.need("prepare|make|make up")?;
    let start = cursor;
    let first = item(&mut cursor).filter(is_solution)?;
    let each = first.size().filter(|_| cursor.since(start).iter().any(|own| own.word == "each"));
    let mut out = cursor.since(Cursor::new(tokens)).to_vec();
    while !cursor.is_done() && !cursor.sees("from|using|by|containing|with|:") && !at_verb(cursor) {
        let is_joined = cursor.sees(",|and");
        let token = cursor.advance()?;
        out.push(token.clone());
        match (cursor.probe(item).filter(|own| is_joined && own.strength.is_some()), each) {
            (Some(own), _) if is_solution(&own) => out.extend(spoken("prepare", token.span)),
            (Some(own), Some(size)) if !own.name.is_empty() => {
                out.extend(spoken(&format!("prepare {size} of"), token.span))
            }
            _ => {}
        }
    }
    out.extend_from_slice(cursor.rest());
    (out.len() > tokens.len()).then_some(out)
}
