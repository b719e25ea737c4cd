//! The lists of a protocol, and what its other words say of each.

use std::ops::Range;

use labwright_world::reagent::is_water;

use super::names::{Called, Mention, mentions};
use crate::grammar;
use crate::grammar::item::{Item, Portion};
use crate::text::labels::Section;
use crate::text::roles::{Entry, LONGEST, Purpose};
use crate::text::traits::{find, names_product, opens, says, volumes};
use crate::text::{Token, quote, spoken};

/// How many entries away from a list its heading or its yield may be.
const NEAR: usize = 6;
const PER_LITRE: &str = "per litre|per liter|per l|per 1 l|per 1000 ml|each litre|each liter";

pub(super) struct Listed {
    pub item: Item,
    pub called: Called,
    pub list: usize,
    /// Some step has used it.
    pub is_taken: bool,
    /// That step gives its own amount, or may not be done.
    pub is_stated: bool,
    /// It has been written into a step, or is not to be.
    pub is_spent: bool,
}

impl Listed {
    /// It has an amount to go into the mixture.
    pub fn is_measured(&self) -> bool {
        matches!(self.item.portion, Portion::Dose | Portion::Final) && !self.item.is_aid
    }
}

pub(super) struct List {
    pub entries: Range<usize>,
    pub items: Range<usize>,
    /// The entries after it, up to the next recipe.
    pub scope: Range<usize>,
    pub section: Section,
    /// The entry that is its heading.
    pub heading: Option<usize>,
    /// The volume that it makes, in millilitres and as written.
    pub batch: Option<(f64, Vec<Token>)>,
    /// Some step takes an amount from it.
    pub is_drawn_on: bool,
}

/// What a step says, as far as lists are concerned.
#[derive(Default)]
pub(super) struct Said {
    pub mentions: Vec<Mention>,
    /// The volume that it brings the mixture up to.
    pub level: Option<f64>,
    /// Water has been written into it.
    pub has_water: bool,
}

impl Said {
    pub fn of(entry: &Entry) -> Self {
        let tokens = &entry.passage.tokens;
        if entry.passage.purpose != Purpose::Step
            || tokens.len() > LONGEST
            || opens(tokens, grammar::lexicon::NEGATIONS)
        {
            return Self::default();
        }
        let level = grammar::top_up(tokens, Some(f64::NAN)).map(|own| own.1);
        Self { mentions: mentions(tokens), level, has_water: false }
    }

    /// The water that it measures out.
    pub fn water_ml(&self) -> f64 {
        let water = self.mentions.iter().filter(|own| own.called.is_water);
        water.filter_map(|own| own.dose.as_ref()).map(|own| own.value).sum()
    }
}

pub(super) fn gather(entries: &[Entry]) -> (Vec<List>, Vec<Listed>) {
    let (mut lists, mut listed) = (Vec::<List>::new(), Vec::new());
    let (mut is_open, mut heading) = (false, None);
    for (at, entry) in entries.iter().enumerate() {
        match entry.passage.purpose {
            Purpose::Title | Purpose::Heading => (is_open, heading) = (false, Some(at)),
            Purpose::Step => (is_open, heading) = (false, None),
            _ if entry.items.is_empty() => {}
            _ => {
                if !std::mem::replace(&mut is_open, true) {
                    let (items, section) = (listed.len()..listed.len(), entry.section);
                    let scope = at..entries.len();
                    lists.push(List {
                        entries: at..at,
                        items,
                        scope,
                        section,
                        heading,
                        batch: None,
                        is_drawn_on: false,
                    });
                }
                let index = lists.len() - 1;
                (is_open, heading) = (!entry.ends_list, heading.filter(|_| !entry.ends_list));
                listed.extend(entry.items.iter().map(|item| Listed {
                    called: Called::new(&item.name),
                    item: item.clone(),
                    list: index,
                    is_taken: false,
                    is_stated: false,
                    is_spent: false,
                }));
                let list = &mut lists[index];
                (list.entries.end, list.scope.start, list.items.end) =
                    (at + 1, at + 1, listed.len());
            }
        }
    }
    for list in &mut lists {
        let mut has_steps = false;
        let is_next = |at: &usize| {
            let passage = &entries[*at].passage;
            has_steps |= passage.purpose == Purpose::Step;
            has_steps
                && passage.purpose == Purpose::Heading
                && names_product(&passage.tokens)
                && entries[at + 1..].iter().take(3).any(|own| !own.items.is_empty())
        };
        list.scope.end = list.scope.clone().find(is_next).unwrap_or(entries.len());
        list.batch = batch(list, &listed[list.items.clone()], entries);
        settle_strengths(list, &mut listed[list.items.clone()]);
    }
    take_stocks(&lists, &mut listed);
    (lists, listed)
}

/// What is listed by its final concentration comes from the stock of it that is listed nearby.
fn take_stocks(lists: &[List], listed: &mut [Listed]) {
    for at in 0..listed.len() {
        let own = &listed[at];
        let is_stock = |other: &&Listed| {
            other.item.portion == Portion::Unsaid
                && other.item.name[0].number.is_some()
                && lists[other.list].section == Section::Supplies
                && own.called.likeness(&other.called) > 1
        };
        let is_open = own.item.portion == Portion::Final && own.item.name[0].number.is_none();
        if let Some(stock) = listed.iter().filter(|_| is_open).find(is_stock) {
            listed[at].item.name = stock.item.name.clone();
        }
    }
}

/// The words around a list that are about it, the nearest first.
fn around<'a>(list: &List, entries: &'a [Entry]) -> impl Iterator<Item = &'a [Token]> {
    let mut is_near = true;
    let above = entries[..list.entries.start]
        .iter()
        .rev()
        .take(NEAR)
        .take_while(|own| own.items.is_empty());
    let above = above.take_while(move |own| {
        let is_aim = own.leads || opens(&own.passage.tokens, "make|prepare");
        std::mem::replace(&mut is_near, own.passage.purpose != Purpose::Step)
            && (own.passage.purpose != Purpose::Step || is_aim)
    });
    let is_yield = |own: &&Entry| {
        says(&own.passage.tokens, "make|prepare|makes|yield|yields|total|final|per|batch|for")
    };
    let below = entries[list.entries.end..]
        .iter()
        .take(2)
        .take_while(|own| own.passage.purpose == Purpose::Note || only_sizes(&own.passage.tokens))
        .filter(is_yield);
    let title = entries.first().filter(|own| own.passage.purpose == Purpose::Title);
    above.chain(below).chain(title).map(|own| own.passage.tokens.as_slice())
}

fn batch(list: &List, items: &[Listed], entries: &[Entry]) -> Option<(f64, Vec<Token>)> {
    let row = |portion| items.iter().find(|own| own.item.portion == portion);
    if let Some(Listed { item, .. }) = row(Portion::UpTo).or(row(Portion::Total)) {
        return Some((item.ml()?, item.amount.clone()));
    }
    around(list, entries).find_map(|tokens| {
        // "These are per litre, but you only need 250 mL".
        let needed =
            find(tokens, "only need|just need").and_then(|at| volumes(&tokens[at..]).next());
        if let Some((ml, words)) = needed {
            return Some((ml, words.to_vec()));
        }
        // A step's own water is not what it makes.
        let end = find(tokens, "add|dissolve|combine|mix the|in|into")
            .filter(|at| *at > 0 || tokens.len() > 2);
        let aim = &tokens[..end.unwrap_or(tokens.len())];
        let aim = if opens(aim, "to") && !opens(aim, "to make|to prepare") { &[] } else { aim };
        let mut found = volumes(aim).filter(|_| find(aim, PER_LITRE).is_none());
        found.next().filter(|_| found.next().is_none()).map(|(ml, words)| (ml, words.to_vec()))
    })
}

/// Among supplies, or beside weighed amounts, "1 M HCl" is a stock and not what is to be made.
fn settle_strengths(list: &List, items: &mut [Listed]) {
    let count = |test: &dyn Fn(&Listed) -> bool| items.iter().filter(|own| test(own)).count();
    let doses = count(&|own| own.item.portion == Portion::Dose && !own.called.is_water);
    let strengths = count(&|own| matches!(own.item.portion, Portion::Strength | Portion::Final));
    let is_supplies = list.section == Section::Supplies;
    // A line of concentrations may head the amounts that give them.
    let is_dosed = |own: &Listed| {
        let mut doses = items.iter().filter(|other| other.item.portion == Portion::Dose);
        matches!(own.item.portion, Portion::Strength | Portion::Final)
            && doses.any(|other| own.called.likeness(&other.called) > 0)
    };
    let described: Vec<_> = items.iter().map(is_dosed).collect();
    for (Listed { item, .. }, is_described) in items.iter_mut().zip(described) {
        item.is_aid |= is_described;
        let is_stock = match item.portion {
            Portion::Strength => is_supplies || doses >= strengths,
            Portion::Final => is_supplies && list.batch.is_none(),
            _ => continue,
        };
        if is_stock && item.name[0].number.is_none() {
            item.name = [std::mem::take(&mut item.amount), item.name.clone()].concat();
        }
        item.portion = if is_stock { Portion::Unsaid } else { Portion::Final };
    }
}

/// Turns amounts for a litre into amounts for what the steps make. Returns what it assumed.
pub(super) fn scale(
    list: &mut List,
    items: &mut [Listed],
    entries: &[Entry],
    said: &[Said],
) -> Option<String> {
    if let Some(count) = reactions(list, entries) {
        items
            .iter_mut()
            .filter(|own| own.item.quantity().is_some())
            .for_each(|own| multiply(&mut own.item, count));
        list.batch = items
            .iter()
            .find(|own| matches!(own.item.portion, Portion::UpTo | Portion::Total))
            .and_then(|own| Some((own.item.ml()?, own.item.amount.clone())));
        return Some(format!("The amounts are for one reaction, and are multiplied by {count}."));
    }
    let is_per_litre = around(list, entries).any(|own| find(own, PER_LITRE).is_some());
    let is_scaled = |own: &Item| {
        own.portion == Portion::PerLitre
            || (is_per_litre && matches!(own.portion, Portion::Dose | Portion::UpTo))
    };
    items.iter().any(|own| is_scaled(&own.item)).then_some(())?;
    let steps = || said[list.entries.start.saturating_sub(1)..list.scope.end].iter();
    let level = steps().find_map(|own| own.level.filter(|ml| ml.is_finite()));
    let listed = items
        .iter()
        .filter(|own| own.called.is_water && !is_scaled(&own.item))
        .find_map(|own| own.item.ml());
    // Nearly a litre of water is meant for a litre of the recipe.
    let water = steps()
        .map(Said::water_ml)
        .find(|ml| *ml > 0.0)
        .or(listed)
        .filter(|ml| !(800.0..1000.0).contains(ml));
    let ml = level
        .or(list.batch.as_ref().map(|own| own.0).filter(|ml| *ml != 1000.0 || !is_per_litre))
        .or(water)
        .unwrap_or(1000.0);
    for Listed { item, .. } in items.iter_mut().filter(|own| is_scaled(&own.item)) {
        multiply(item, ml / 1000.0);
        if item.portion == Portion::PerLitre {
            item.portion = Portion::Dose;
        }
    }
    let words = format!("{} mL", crate::wording::number(ml));
    if list.batch.as_ref().is_none_or(|own| own.0 != ml) {
        list.batch = Some((ml, spoken(&words, items[items.len() - 1].item.span)));
    }
    (ml != 1000.0).then(|| format!("The amounts are for a litre, and are scaled to {words}."))
}

fn multiply(item: &mut Item, factor: f64) {
    for token in item.amount.iter_mut().filter(|_| factor != 1.0) {
        let Some(value) = token.number.map(|own| own * factor) else { continue };
        let text = crate::wording::number(value);
        *token = Token { word: text.clone(), text, number: Some(value), ..token.clone() };
    }
}

/// How many reactions a list that is for one is to be made for.
fn reactions(list: &List, entries: &[Entry]) -> Option<f64> {
    const EACH: &str = "per reaction|per rxn|/ rxn|/ reaction|1 rxn|1 reaction|one reaction|each reaction|per sample|per well|single reaction";
    around(list, entries).find(|own| find(own, EACH).is_some())?;
    let below = entries[list.entries.end..].iter().take(2).map(|own| own.passage.tokens.as_slice());
    around(list, entries).chain(below).flat_map(|own| own.windows(2)).find_map(|pair| {
        pair[0].number.filter(|own| *own > 1.0 && says(&pair[1..], "reactions|rxns|samples|wells"))
    })
}

/// Whether it is like "Make 250 mL", and says no more.
pub(super) fn only_sizes(tokens: &[Token]) -> bool {
    let mut cursor = grammar::Cursor::new(tokens);
    while cursor.eat("we|i|normally|usually|typically") {}
    let is_all = |(_, size): (f64, &[Token])| {
        let rest = cursor.rest().get(1 + size.len()..).unwrap_or_default();
        let is_in_water = opens(rest, "in|with") && is_water(&quote(&rest[1..]));
        rest.is_empty() || is_in_water
    };
    let is_sized = cursor.rest().get(1).is_some_and(|own| own.number.is_some());
    cursor.sees("make|prepare") && is_sized && volumes(tokens).next().is_some_and(is_all)
}
