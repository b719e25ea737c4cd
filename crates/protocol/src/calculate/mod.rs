//! Amounts that the text implies and does not state.
//!
//! A clause that is about a strength or a ratio is read as a [`Request`], worked out, and spoken as
//! plain steps. Any other goes to the plain grammar, with its doses put as masses and volumes.

mod addition;
mod dilution;
pub(crate) mod figures;
mod goal;
mod hydrates;
mod implied;
mod item;
mod means;
mod need;
mod parts;
mod plan;
mod rates;
mod recipe;
mod remarks;
mod request;
mod solution;
mod statements;
mod target;
mod terms;

use addition::supplement;
use item::Item;
pub(crate) use recipe::Recipe;
use request::{Request, Verb};

use crate::diagnostic::Outcome;
use crate::grammar::Cursor;
use crate::grammar::lexicon::{self, CONNECTIVES, has};
use crate::grammar::naming::PRODUCTS;
use crate::ground::Draft;
use crate::read::plain_sentence;
use crate::text::Token;
use crate::verbs;

pub(crate) fn sentence(draft: &mut Draft, tokens: &[Token]) {
    draft.recipe.come_to(tokens, draft.steps.len());
    let tokens = hydrates::without_mention(tokens);
    if tokens.is_empty()
        || means::only_names_the_water(tokens)
        || recipe::stated_molar_mass(tokens).is_some()
    {
        return;
    }
    if let Some(goal) = goal::usage(tokens).filter(|_| draft.steps.is_empty()) {
        return draft.recipe.aim_at(goal);
    }
    if let Some(stock) = goal::provision(tokens) {
        return draft.recipe.note_stock(stock);
    }
    let tokens = &means::spelled_out(tokens)[..];
    let announced = goal::by_its_means(tokens)
        .or_else(|| goal::unprefaced(tokens))
        .or_else(|| goal::unannounced(draft, tokens))
        .or_else(|| goal::one_by_one(tokens));
    let tokens = &means::with_the_goals_figures(draft, announced.as_deref().unwrap_or(tokens))[..];
    let (mut plain, mut rest) = (Vec::new(), tokens);
    while !rest.is_empty() {
        let clause;
        (clause, rest) = rest.split_at(clause_length(rest));
        if let Some(goal) = goal::of_exercise(clause) {
            draft.recipe.aim_at(goal);
            continue;
        }
        let (request, manner) = read(draft, clause, rest);
        // "… then make up to 500 mL" is about what the clauses before it have begun.
        let request =
            request.filter(|own| !(is_unsaid(own) && crate::grammar::gives_amount(&plain)));
        // "1 mL each of A, B and C" gives every amount.
        let is_shared =
            clause.windows(2).any(|own| lexicon::is_unit(&own[0].word) && own[1].word == "each");
        let request = request.filter(|own| !(is_shared && own.verb == Verb::Add));
        let request = request.and_then(|own| Some((method(draft, &own, rest)?, own)));
        let done = if let Some((method, request)) = request {
            plain_sentence(draft, &std::mem::take(&mut plain));
            draft.span = request.span;
            plain = goal::imperatives(manner);
            method(draft, &request, rest)
        } else if implied::is_in(draft, clause) {
            plain_sentence(draft, &std::mem::take(&mut plain));
            implied::substituted(draft, clause, rest)
                .map(|own| plain = remarks::without_remarks(draft, &own))
        } else {
            plain.extend(remarks::without_remarks(draft, clause));
            Ok(())
        };
        draft.faults.extend(done.err());
    }
    plain_sentence(draft, &plain);
}

/// The volume that a title or an opening sentence says is to be made.
pub(crate) fn batch_ml(tokens: &[Token]) -> Option<f64> {
    let tokens = crate::grammar::voice::imperative(tokens);
    let is_made = |own: &Request| !goal::solutes(own).is_empty();
    let made = Cursor::new(&tokens).sees("make|prepare").then(|| goal::of_heading(&tokens));
    made.flatten().or_else(|| goal::of_exercise(&tokens)).filter(is_made)?.volume
}

/// "Final volume 500 mL", after the last step, is what the mixture is made up to.
pub(crate) fn closing_note(draft: &mut Draft, tokens: &[Token]) {
    let mut cursor = Cursor::new(tokens);
    let is_named = cursor.eat("final volume|final vol");
    cursor.eat(":|=");
    let Some(ml) = terms::volume(&mut cursor).filter(|_| is_named && cursor.is_done()) else {
        return;
    };
    let &[id] = &draft.vessels_in_use()[..] else { return };
    let is_short = plan::held_ml(draft, id).is_some_and(|held| (0.5..0.97).contains(&(held / ml)));
    let is_drawn_off = draft.entities.iter().filter(|own| own.received).count() > 1;
    if is_short && !is_drawn_off {
        let span = crate::text::span_of(tokens);
        draft.begin_sentence(span.line, None);
        plan::say(draft, &format!("Make it up to {}", figures::volume(ml)), span);
    }
}

/// The request that the clause makes, and any words like "while stirring" that it ends with.
fn read<'a>(draft: &Draft, clause: &'a [Token], rest: &[Token]) -> (Option<Request>, &'a [Token]) {
    let is_manner = |at: &usize| {
        has(",|by|while|with", &clause[*at].word)
            && verbs::gerund(&mut Cursor::new(&clause[at + 1..])).is_some()
    };
    match (Request::parse(clause), (0..clause.len()).find(is_manner)) {
        (None, Some(at)) if !crate::grammar::has_dose(&clause[at..]) => {
            (Request::parse(&clause[..at]), &clause[at + 1..])
        }
        // "Make 500 mL so that there is enough", before the steps that do so.
        (None, _) => {
            let mut cursor = Cursor::new(clause);
            let made = cursor.need("make|prepare").and_then(|()| Request::product(&mut cursor));
            let is_announced = |own: &Request| {
                own.verb == Verb::Prepare
                    && own.volume.is_some()
                    && !crate::grammar::has_dose(cursor.rest())
                    && goal::is_spelled_out(draft, own, rest)
            };
            (made.filter(is_announced), &[])
        }
        (request, _) => (request, &[]),
    }
}

/// Up to the joining words before the second verb.
fn clause_length(tokens: &[Token]) -> usize {
    let at_verb = |mut cursor: Cursor| {
        cursor.pick(request::VERBS).is_some() || verbs::verb(&mut cursor).is_some()
    };
    let (mut has_verb, mut depth) = (false, 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        let mut cursor = Cursor::new(&tokens[at..]);
        match token.word.as_str() {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            "," | ";" | "and" | "then" if has_verb => {
                while !at_verb(cursor)
                    && (cursor.eat(",|;")
                        || cursor.eat(CONNECTIVES)
                        || lexicon::manner(&mut cursor))
                {}
                if at_verb(cursor) && !cursor.sees("stock|concentrate|sample") {
                    return at;
                }
            }
            _ => {
                has_verb |= at_verb(cursor) && (at == 0 || !has("the|a|of|x", &tokens[at - 1].word))
            }
        }
    }
    tokens.len()
}

type Method = fn(&mut Draft, &Request, &[Token]) -> Outcome;

/// How the request is worked out; none if it leaves nothing to be calculated. `rest` is what is
/// left of the sentence.
fn method(draft: &Draft, request: &Request, rest: &[Token]) -> Option<Method> {
    let dilute: Method = |draft, request, _| dilution::dilute(draft, request);
    let dissolve: Method = |draft, request, _| solution::dissolve(draft, request);
    let is_open = |own: &Item| own.dose.is_none();
    let shares = parts::shares(request).filter(|own| own.iter().any(|own| is_open(&own.0)));
    if shares.is_some_and(|own| {
        request.verb == Verb::Mix
            || (own.iter().all(|own| own.0.parts.is_some())
                && (request.verb != Verb::Add || request.solvent.is_some()))
    }) {
        return Some(|draft, request, _| {
            parts::mix(draft, request, &parts::shares(request).unwrap_or_default())
        });
    }
    if request.items.iter().chain(&request.solvent).any(|own| own.parts.is_some()) {
        return None;
    }
    let aimed = solution::aimed(draft, request);
    let says_strength = request.target.is_some()
        || request.product.as_ref().is_some_and(|own| own.strength.is_some())
        || request.items.iter().any(|own| own.target.is_some());
    let lacks_solute = aimed
        .iter()
        .any(|own| is_open(own) && (own.target.is_some() || request.dilution.is_some()));
    let solvent = request.solvent.as_ref().or(request.items.iter().find(|own| own.is_water()));
    let lacks_solvent = solvent.is_none_or(is_open) && draft.recipe.later_level(rest).is_none();
    let is_in_vessel = || {
        aimed.len() <= 1
            && request.items.iter().all(is_open)
            && dilution::holder(
                draft,
                aimed.first().and(request.items.iter().find(|own| !own.is_water())),
            )
            .is_some()
    };
    let is_stated = says_strength || request.dilution.is_some();
    match request.verb {
        Verb::Prepare => preparation(draft, request, rest),
        Verb::Dilute if request.is_serial || dilution::is_of_a_part(draft, request) => Some(dilute),
        Verb::Dilute
            if aimed.len() == 1
                && !aimed.iter().any(is_open)
                && solvent.is_some_and(|own| !is_open(own))
                && !aimed[0].is_nameless()
                && !aimed[0].is_definite =>
        {
            Some(dissolve)
        }
        Verb::Dilute
            if is_stated
                && solvent.is_some_and(|own| !is_open(own))
                && (!lacks_solute && !aimed.is_empty() || is_in_vessel()) =>
        {
            None
        }
        Verb::Dilute
            if is_stated
                && request.volume.is_some()
                && aimed.is_empty()
                && request.stocks.is_empty() =>
        {
            None
        }
        Verb::Dilute if is_stated || (lacks_solute && !is_in_vessel()) => Some(dilute),
        Verb::Dilute => None,
        Verb::Supplement => supplement(request).map(|_| -> Method {
            |draft, request, rest| {
                addition::add(draft, &supplement(request).unwrap_or_default(), rest)
            }
        }),
        _ if says_strength
            && lacks_solvent
            && request.volume.is_none()
            && solvent.is_some()
            && is_in_vessel() =>
        {
            Some(dilute)
        }
        Verb::Dissolve
            if solvent.is_some_and(is_open)
                && draft
                    .recipe
                    .later_level(rest)
                    .is_none_or(|ml| Some(ml) == draft.recipe.batch())
                && !is_stated
                && request.volume.is_none()
                && request.vessel.is_none()
                && !draft.recipe.measured.is_empty()
                && draft.recipe.batch().is_some()
                && aimed.iter().all(|own| is_open(own) && own.is_definite) =>
        {
            Some(|draft, request, _| solution::to_batch(draft, request))
        }
        Verb::Add
            if says_strength
                && aimed.is_empty()
                && request.solvent.as_ref().is_some_and(|own| !is_open(own))
                && request.items.iter().all(is_open) =>
        {
            Some(|draft, request, _| {
                let (items, solvent) =
                    (request.solvent.iter().cloned().collect(), request.items.first().cloned());
                solution::dissolve(draft, &Request { items, solvent, ..request.clone() })
            })
        }
        Verb::Add
            if request
                .dilution
                .as_ref()
                .is_some_and(|own| aimed.len() > 1 || own.factor < 10.0) =>
        {
            None
        }
        Verb::Add if lacks_solute && is_stated => Some(addition::add),
        Verb::Dissolve | Verb::Mix
            if lacks_solute && is_stated && solvent.is_none() && request.volume.is_none() =>
        {
            Some(addition::add)
        }
        Verb::Dissolve | Verb::Mix
            if lacks_solute
                && !is_in_vessel()
                && (is_stated || (lacks_solvent && solvent.is_some())) =>
        {
            Some(dissolve)
        }
        Verb::Dissolve | Verb::Mix | Verb::Add => {
            let is_told = says_strength
                || (request.verb != Verb::Add
                    && request.volume.is_none()
                    && draft.recipe.batch().is_some()
                    && draft.steps.is_empty()
                    && draft.recipe.later().all(|own| !crate::grammar::has_dose(own)));
            let is_new = solvent.is_some_and(|own| !own.is_definite && !own.is_nameless())
                || (solvent.is_none()
                    && request.verb == Verb::Dissolve
                    && draft.vessels_in_use().is_empty());
            (is_told && lacks_solvent && is_new && !aimed.is_empty() && !aimed.iter().any(is_open))
                .then_some(dissolve)
        }
    }
}

/// Whether it asks for something to be made, and does not say what.
fn is_unsaid(request: &Request) -> bool {
    let product = request.product.clone().unwrap_or_default();
    let is_sized = request.volume.is_some() || product.dose.is_some();
    request.verb == Verb::Prepare
        && goal::solutes(request).is_empty()
        && (product.name.is_empty() || product.is_definite && is_sized)
}

fn preparation(draft: &Draft, request: &Request, rest: &[Token]) -> Option<Method> {
    let product = request.product.clone().unwrap_or_default();
    let is_sized = request.volume.is_some() || product.dose.is_some();
    let is_known = !goal::solutes(request).is_empty();
    let aim = draft.recipe.goal.as_ref();
    // "Make it up to 100 mL" is about what is there.
    let is_unsaid = is_unsaid(request);
    if is_unsaid && !draft.vessels_in_use().is_empty() {
        return None;
    }
    if (is_sized || is_known || product.says(PRODUCTS))
        && goal::is_spelled_out(draft, request, rest)
    {
        return Some(|draft, request, _| announce(draft, request));
    }
    if is_unsaid && aim.is_some_and(|own| parts::shares(own).is_some()) {
        return Some(|draft, request, _| {
            let aim = draft.recipe.goal.clone().unwrap_or_default();
            let volume = request.volume.or(aim.volume);
            let request =
                Request { span: request.span, volume, vessel: request.vessel.clone(), ..aim };
            parts::mix(draft, &request, &parts::shares(&request).unwrap_or_default())
        });
    }
    // "Make up 5 g of salt to 100 mL".
    if !is_known
        && product.dose.is_some()
        && !product.is_nameless()
        && (request.volume.is_some() || request.solvent.is_some())
    {
        return Some(|draft, request, _| {
            let items = request.product.iter().cloned().collect();
            solution::dissolve(draft, &Request { items, product: None, ..request.clone() })
        });
    }
    let is_aimed_at = aim.is_some_and(|own| !goal::solutes(own).is_empty());
    let is_asked = if is_unsaid { is_aimed_at } else { is_sized || is_known };
    is_asked.then_some(|draft, request, _| solution::prepare(draft, request))
}

fn announce(draft: &mut Draft, request: &Request) -> Outcome {
    if let Some(name) = request.product.as_ref().map(Item::words).filter(|own| !own.is_empty()) {
        draft.assume(format!("The steps that follow are taken to be how “{name}” is made."));
        draft.begin_making(name);
    }
    draft.recipe.aim_at(request.clone());
    if request.vessel.is_some() {
        let vessels = plan::free_vessels(draft, request.vessel.as_ref())?;
        vessels.into_iter().for_each(|id| draft.work_in(id));
    }
    Ok(())
}
