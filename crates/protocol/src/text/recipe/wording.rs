//! The words of the steps that lists are written into.

use super::reference::clause_end;
use crate::diagnostic::{Code, Fault, Span};
use crate::grammar::item::{Item, Portion};
use crate::grammar::lexicon::has;
use crate::grammar::{self, Cursor, Phrase};
use crate::text::traits::{doses, find, names_vessel, opens, says, starts_with_verb, unled};
use crate::text::{Token, quote, span_of, spoken};
use crate::verbs;

const MAKING: &str = "prepare|make|set up|set-up|setup|assemble|create|use";

/// "A, b and c".
pub(in crate::text) fn in_a_row(parts: Vec<Vec<Token>>, span: Span) -> Option<Vec<Token>> {
    let (count, mut tokens) = (parts.len(), Vec::new());
    for (at, mut part) in parts.into_iter().enumerate() {
        if at > 0 {
            let mut join = spoken(if at + 1 == count { "and" } else { "," }, span);
            join[0].spaced = at + 1 == count;
            tokens.extend(join);
        }
        part.first_mut()?.spaced = true;
        tokens.extend(part);
    }
    (count > 0).then_some(tokens)
}

/// The step for an item that cannot stand in a row with others.
pub(super) fn addition(item: &Item) -> Vec<Token> {
    let say = |words: &str| spoken(words, item.span);
    let add = [say(item.hedge.unwrap_or_default()), say("Add")].concat();
    if item.portion == Portion::Dose {
        return [add, item.dose()].concat();
    }
    let mass = item
        .molar_mass
        .iter()
        .flat_map(|own| [say("("), vec![Token { spaced: false, ..own.clone() }], say("g/mol)")]);
    let mass = mass.flatten().collect();
    [add, item.name.clone(), mass, say("to a final concentration of"), item.amount.clone()].concat()
}

pub(super) fn unread(item: &Item) -> Fault {
    let is_bare =
        !grammar::has_dose(&item.name) && item.name.iter().any(|own| own.number.is_some());
    let code = if is_bare { Code::MissingUnit } else { Code::UnreadWords };
    let words: Vec<_> = item.name.iter().filter(|own| own.word != "=").cloned().collect();
    let message = format!("cannot read “{}” as a substance and its amount", quote(&words));
    item.span.fault(code, message, "list it like `8 g of NaCl` or `NaCl: 8 g`")
}

pub(super) fn unequal_water(item: &Item, stated_ml: f64) -> Fault {
    let message = format!(
        "the list gives {} of water, and the steps add {} mL",
        quote(&item.amount),
        crate::wording::number(stated_ml)
    );
    let hint = "say when the rest is added, or bring the mixture to its final volume";
    item.span.fault(Code::UnclearReference, message, hint)
}

pub(super) fn unmeasured(item: &Item) -> Fault {
    let message = format!("the list gives no amount of {}", quote(&item.name));
    item.span.fault(Code::MissingAmount, message, "list it like `8 g of NaCl` or `NaCl: 8 g`")
}

/// Parts "Prepare the buffer in a flask as follows" into what is made, and an order to make it.
pub(super) fn aim_and_order(tokens: &[Token]) -> Option<(Vec<Token>, Vec<Token>)> {
    let verb = find(tokens, MAKING)
        .filter(|at| *at == tokens.len() - unled(tokens).len() || has(",", &tokens[at - 1].word))?;
    (!opens(&tokens[verb..], "make up to|make it up|make sure")).then_some(())?;
    let span = tokens[verb].span;
    if let Some(by) =
        (verb..tokens.len() - 1).find(|at| tokens[*at].word == "by" && doses(&tokens[at + 1]))
    {
        let order = spoken(&verbs::bare_form(&tokens[by + 1].word)?, tokens[by + 1].span);
        return Some((
            tokens[verb..by].to_vec(),
            [&tokens[..verb], &order, &tokens[by + 2..]].concat(),
        ));
    }
    let end = clause_end(tokens, verb + 1);
    let is_goal = |at: &usize| {
        has("in|into", &tokens[*at].word)
            && (names_vessel(&tokens[*at..end.min(at + 7)])
                || grammar::has_dose(&tokens[*at..end.min(at + 4)]))
    };
    let pointer = |from: usize| {
        from + find(&tokens[from..end], "as follows|as shown|as described|as listed|as in|as below|according to|using the|with the following|from the|in the following order|in the order").unwrap_or(end - from)
    };
    let goal = (verb..end).find(is_goal).map_or(end..end, |at| at..pointer(at));
    let aim = &tokens[verb..pointer(verb).min(goal.start).max(verb + 1)];
    (!tokens[verb + 1..end].iter().any(|own| doses(own) && own.word != "mix")).then_some(())?;
    let order = [&tokens[..verb], &spoken("Combine", span), &tokens[goal], &tokens[end..]].concat();
    Some((aim.to_vec(), order))
}

/// "And mix each tube" as it is said after one row of a table.
pub(super) fn of_one(tokens: &[Token]) -> Vec<Token> {
    let Some(at) =
        find(tokens, "each|them").filter(|at| *at > 0 && verbs::is_verb(&tokens[at - 1].word))
    else {
        return tokens.to_vec();
    };
    let mut cursor = Cursor::new(&tokens[at + 1..]);
    cursor.attempt(|c| grammar::lexicon::noun(c).map(drop).or_else(|| c.need("one|all")));
    [&tokens[..at], cursor.rest()].concat()
}

/// Whether it leaves a choice among what is listed.
pub(super) fn offers(tokens: &[Token]) -> bool {
    find(tokens, "either|one of|any of|choose|choice|whichever").is_some()
        || tokens.last().is_some_and(|own| own.word == "or")
}

/// Whether it is like "Dissolve in 100 mL of water", and does not say what.
pub(super) fn lacks_object(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(unled(tokens));
    let is_dosing = cursor.eat("dissolve|add|weigh|weigh out|combine|mix|suspend|measure|vortex together|stir together|shake together");
    let is_dosing = is_dosing
        || cursor.probe(|c| c.eat("vortex|shake|stir") && c.sees("in a|in an"))
            && cursor.advance().is_some();
    while grammar::lexicon::manner(&mut cursor) {}
    let is_level = grammar::top_up(tokens, None).is_some() && !cursor.sees("in|into");
    is_dosing
        && !is_level
        && (cursor.sees("in|into|to") && !cursor.sees("to dissolve")
            || opens(unled(tokens), "combine")
                && (cursor.is_done() || cursor.sees("and|,|under|on")))
}

/// Finds where a list goes in the step that leads into it. Gives the words of any step that must
/// come first, those of the step itself, and the place in them.
pub(super) fn with_gap(tokens: &[Token]) -> (Vec<Token>, Vec<Token>, usize) {
    let span = span_of(tokens);
    let mut tokens = tokens.to_vec();
    while let Some(at) = find(
        &tokens,
        "as follows|in order|in this order|in the following order|in the order|( in order )",
    ) {
        let mut cursor = Cursor::new(&tokens[at..]);
        cursor.eat(
            "as follows|in order|in this order|in the following order|in the order|( in order )",
        );
        cursor.eat("listed|given|shown");
        tokens.drain(at..tokens.len() - cursor.rest().len());
    }
    while tokens.pop_if(|own| own.word == ",").is_some() {}
    let is_open = |at: &usize| {
        let mut cursor = Cursor::new(&tokens[at + 1..]);
        cursor.eat("out|up");
        while grammar::lexicon::manner(&mut cursor) {}
        doses(&tokens[*at])
            && (cursor.is_done() || cursor.sees("in|into|to|and|,|on|for|per|with|while|under"))
            && !cursor.sees("to dissolve")
    };
    if let Some(verb) = (0..tokens.len()).find(is_open) {
        let is_particle = tokens.get(verb + 1).is_some_and(|own| {
            has("out|up", &own.word) || own.word == "in" && verb + 2 == tokens.len()
        });
        return (Vec::new(), tokens, verb + 1 + usize::from(is_particle));
    }
    if tokens.last().is_some_and(|own| has("with|of|and", &own.word)) {
        let at = tokens.len();
        return (Vec::new(), tokens, at);
    }
    if starts_with_verb(&tokens) || tokens.is_empty() {
        return (tokens, spoken("Add", span), 1);
    }
    // "In 800 mL of water:", "Tube 1:".
    let verb = if opens(&tokens, "in") && !names_vessel(&tokens) { "Dissolve" } else { "Add" };
    let lead = if opens(&tokens, "in|into|to") { verb.into() } else { format!("{verb} to") };
    (Vec::new(), [spoken(&lead, span), tokens].concat(), 1)
}

/// What is left of "Dissolve … in 800 mL of water" when each substance has a step of its own: a
/// step to come before those, and one to come after.
pub(super) fn without_object(
    before: &[Token],
    after: &[Token],
    span: Span,
) -> (Vec<Token>, Vec<Token>) {
    let verb = before.iter().rposition(doses).unwrap_or(before.len());
    let is_place = |own: &[Token]| {
        own.len() > 1 && opens(own, "in|into|to|with") && !opens(own, "to make|to prepare")
    };
    let fronted = before[..verb]
        .split_last()
        .map_or(&[][..], |(last, rest)| if last.word == "," { rest } else { &before[..verb] });
    let goal = [after, fronted].into_iter().find(|own| is_place(own)).map(|own| &own[1..]);
    let opening = match goal {
        Some(goal) if matches!(grammar::leading_phrases(goal).first(), Some(Phrase::Thing(_))) => {
            [&spoken("Take", span), goal].concat()
        }
        Some(goal) => [&spoken("Add", span), goal].concat(),
        None if starts_with_verb(fronted) => fronted
            .iter()
            .take(fronted.len() - usize::from(has("and|then", &fronted[fronted.len() - 1].word)))
            .cloned()
            .collect(),
        None => Vec::new(),
    };
    let stirs = goal.is_some_and(|own| !names_vessel(own) || grammar::gives_amount(own))
        && says(&before[verb..], "dissolve");
    (opening, if stirs { spoken("Stir until dissolved", span) } else { Vec::new() })
}
