//! What the rest of the protocol says that a calculation needs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::hydrates::Hydrates;
use super::item::{Item, item};
use super::request::Request;
use super::terms::{self, Stated};
use super::{goal, need, statements};
use crate::grammar::lexicon::has;
use crate::grammar::{self, Cursor};
use crate::ground::{Act, Draft};
use crate::text::{Passage, Purpose, Token};

/// How far ahead a step looks, and how many stocks and molar masses are kept in mind.
const HORIZON: usize = 40;
const LONGEST_PASSAGE: usize = 300;

#[derive(Default)]
pub(crate) struct Recipe {
    passages: Rc<[(Purpose, Vec<Token>)]>,
    /// For each passage, as each is looked at from many steps before it.
    bearings: Vec<OnceCell<Bearing>>,
    /// The index of the first passage after the one being read.
    next: usize,
    /// What a heading or a step has said is being made.
    pub(super) goal: Option<Request>,
    /// The solutes of the goal for which an amount has been calculated.
    pub(super) measured: Vec<Item>,
    /// From lists of materials, and what has been made, each with whether it was listed.
    stocks: Vec<(Item, bool)>,
    /// A sentence like "For 1 L, add …" has made the goal.
    pub(super) is_sized: bool,
    /// The substance that the title names.
    title: Option<Item>,
    /// What lists give an amount of.
    listed: Vec<Item>,
    /// How many steps there were before the sentence being read, and before the goal was named.
    steps: usize,
    named_at: Option<usize>,
    /// With what they are of, if that is said.
    molar_masses: Vec<(Option<Item>, f64)>,
    pub(super) hydrates: Hydrates,
    /// The volume that "3 volumes" last stood for, and how many steps there were after it.
    pub(super) last_volume: Option<(f64, usize)>,
}

/// What a step says of the level in the vessel in use.
#[derive(Clone, Copy)]
enum Bearing {
    None,
    Level(f64),
    /// It is made up to a mark whose volume the step does not give.
    Mark,
    /// The work goes on in another vessel.
    DrawsOff,
}

impl Bearing {
    fn of(tokens: &[Token]) -> Self {
        const DRAWS_OFF: &str =
            "aliquot|dispense|divide|split|another|separate|new|second|discard|centrifuge";
        let says = |words| tokens.iter().any(|own| has(words, &own.word));
        let is_part = |own: &Item| own.ml().is_some() && own.is_definite && own.is_nameless();
        if says(DRAWS_OFF)
            || (says("transfer|take|remove|pipette|dilute") && items(tokens).iter().any(is_part))
        {
            return Self::DrawsOff;
        }
        match grammar::top_up(tokens, grammar::mark_ml(tokens).or(Some(f64::NAN))) {
            Some((_, ml)) if ml.is_nan() => Self::Mark,
            Some((_, ml)) => Self::Level(ml),
            None => Self::None,
        }
    }
}

/// Each substance that the words name, in order.
pub(super) fn items(tokens: &[Token]) -> Vec<Item> {
    let (mut cursor, mut found) = (Cursor::new(tokens), Vec::new());
    while !cursor.is_done() {
        if crate::verbs::is_verb(cursor.peek()) && !cursor.sees("stock|concentrate") {
            cursor.advance();
        } else if terms::vessel(&mut cursor).is_none() {
            match item(&mut cursor) {
                Some(own) => found.push(own),
                None => _ = cursor.advance(),
            }
        }
    }
    found
}

/// "The molar mass of NaCl is 58.44 g/mol", "MW = 238.3".
pub(super) fn stated_molar_mass(tokens: &[Token]) -> Option<(Option<Item>, f64)> {
    let mut cursor = Cursor::new(tokens);
    cursor.eat("the|its");
    let alone = |c: &mut Cursor| terms::molar_mass(c).filter(|_| c.is_done());
    if let Some(grams) = cursor.attempt(alone) {
        return Some((None, grams));
    }
    let is_led = cursor.eat(terms::MOLAR_MASS);
    cursor.eat("of|for|(");
    let of = item(&mut cursor).filter(|own| own.dose.is_none())?;
    cursor.eat(")");
    cursor.eat("is|=|:|has a|-");
    let grams = of.grams_per_mol.filter(|_| cursor.is_done()).or_else(|| cursor.attempt(alone));
    let grams =
        grams.or_else(|| cursor.advance()?.number.filter(|_| is_led && cursor.is_done()))?;
    Some((Some(of), grams))
}

impl Recipe {
    pub fn survey(passages: &[Passage]) -> Self {
        let tokens = |own: &Passage| own.tokens.iter().take(LONGEST_PASSAGE).cloned().collect();
        let passages: Rc<[_]> = passages.iter().map(|own| (own.purpose, tokens(own))).collect();
        let bearings = vec![OnceCell::new(); passages.len()];
        let mut recipe = Self { passages: Rc::clone(&passages), bearings, ..Self::default() };
        recipe.hydrates = Hydrates::survey(&passages);
        for (at, (purpose, tokens)) in passages.iter().enumerate() {
            if *purpose == Purpose::Note && recipe.stocks.len() < HORIZON {
                let beside =
                    passages.get(at.checked_sub(1).unwrap_or(1)).map_or(&[][..], |own| &own.1);
                recipe.stocks.extend(statements::stock(tokens, beside).map(|own| (own, true)));
            }
            if *purpose == Purpose::Title {
                recipe.title = item(&mut Cursor::new(tokens));
            }
            let has_mass = (0..tokens.len()).any(|at| {
                Cursor::new(&tokens[at..]).sees("mol|mole|mol-1|da")
                    || Cursor::new(&tokens[at..]).sees(terms::MOLAR_MASS)
            });
            if has_mass && recipe.molar_masses.len() < HORIZON {
                let named =
                    items(tokens).into_iter().filter_map(|own| Some((own.grams_per_mol?, own)));
                recipe.molar_masses.extend(named.map(|(grams, own)| (Some(own), grams)));
                recipe.molar_masses.extend(stated_molar_mass(tokens));
            }
            if matches!(purpose, Purpose::Material | Purpose::Ingredient)
                && recipe.listed.len() < HORIZON
            {
                recipe.listed.extend(items(tokens).into_iter().filter(|own| own.dose.is_some()));
            }
            if *purpose == Purpose::Material && recipe.stocks.len() < HORIZON {
                let stocks = items(tokens).into_iter().filter_map(|own| {
                    Some(Item {
                        strength: Some(own.stock.clone().or(own.strength.clone())?),
                        ..own
                    })
                });
                recipe.stocks.extend(stocks.map(|own| (own, true)));
            }
        }
        recipe
    }

    /// Finds the step that these words are from, and takes in the headings and notes before it.
    pub(super) fn come_to(&mut self, tokens: &[Token], steps: usize) {
        self.steps = steps;
        let passages = Rc::clone(&self.passages);
        let steps =
            passages.iter().enumerate().skip(self.next).filter(|(_, own)| own.0 == Purpose::Step);
        let is_source =
            |own: &[Token]| tokens.iter().any(|token| own.iter().any(|own| own.span == token.span));
        let Some((at, _)) = steps.take(HORIZON).find(|(_, own)| is_source(&own.1)) else { return };
        for (purpose, tokens) in &passages[self.next..at] {
            match purpose {
                Purpose::Title | Purpose::Heading => {
                    if let Some(mut goal) = goal::of_heading(tokens) {
                        // "Stock: 50 mg/mL" is about what the title names.
                        let unnamed = goal
                            .product
                            .as_mut()
                            .filter(|own| own.is_nameless() && own.strength.is_some());
                        if let Some((product, title)) = unnamed.zip(self.title.as_ref()) {
                            product.name.clone_from(&title.name);
                        }
                        self.aim_at(goal);
                    }
                }
                Purpose::Note => match statements::definition(tokens) {
                    Some(goal) if statements::only_gives_a_size(&passages[at].1) => {
                        self.aim_at(goal)
                    }
                    _ => goal::take_note(&mut self.goal, tokens, self.title.as_ref()),
                },
                _ => {}
            }
        }
        self.next = at + 1;
    }

    pub(super) fn aim_at(&mut self, mut goal: Request) {
        // "For 500 mL" gives the size of what the title names.
        if let Some(named) = self.goal.take().filter(|_| {
            goal::solutes(&goal).is_empty()
                && goal.dilution.is_none()
                && goal.product.as_ref().is_none_or(Item::is_nameless)
        }) {
            goal = Request { volume: goal.volume.or(named.volume), ..named };
        } else {
            self.named_at = Some(self.steps);
        }
        self.goal = Some(goal);
        self.measured.clear();
        self.is_sized = false;
    }

    /// Whether nothing has been measured out since the goal was named.
    pub(super) fn is_yet_to_begin(&self, draft: &Draft) -> bool {
        let since = self.named_at.and_then(|at| draft.steps.get(at..));
        since.is_some_and(|steps| !steps.iter().any(|own| matches!(own.act, Act::Transfer(_))))
    }

    pub(super) fn lists_amount_of(&self, item: &Item) -> bool {
        self.listed.iter().any(|own| own.is_akin(item))
    }

    /// Whether a list or a step to come gives an amount of it.
    pub(super) fn doses_later(&self, item: &Item) -> bool {
        let is_dose = |own: &Item| own.dose.is_some() && own.is_akin(item);
        self.lists_amount_of(item) || self.later().any(|own| items(own).iter().any(is_dose))
    }

    pub(super) fn title(&self) -> Option<&Item> {
        self.title.as_ref().filter(|own| !own.is_nameless())
    }

    /// In millilitres.
    pub(crate) fn batch(&self) -> Option<f64> {
        self.goal.as_ref()?.volume
    }

    pub(super) fn note_stock(&mut self, stock: Item) {
        if self.stocks.len() >= 2 * HORIZON {
            self.stocks.remove(0);
        }
        self.stocks.push((stock, false));
    }

    /// The strength of the stock of this substance. One that was made earlier is meant only if the
    /// text says that it is a stock or a solution.
    pub(super) fn stock_of(&self, source: &Item, target: &Stated, is_stock: bool) -> Option<&Item> {
        let suits = |(own, is_listed): &&(Item, bool)| {
            let share = own.strength.as_ref().and_then(|own| need::share(own.value, target.value));
            let is_meant = own.is_akin(source) || source.is_nameless();
            let is_only_way = matches!(target.value, grammar::strength::Strength::Fold(_));
            is_meant
                && (*is_listed || is_stock || is_only_way || source.is_nameless())
                && share.map_or(!source.is_nameless(), |own| own < 1.0)
        };
        let mut found = self.stocks.iter().filter(suits);
        let stock = &found.next()?.0;
        let first = stock.strength.as_ref()?;
        found
            .all(|own| own.0.strength.as_ref().is_some_and(|own| own.value == first.value))
            .then_some(stock)
    }

    pub(super) fn molar_mass_of(&self, source: &Item) -> Option<f64> {
        let is_same = |own: &Item| own.is_akin(source);
        let named = self.molar_masses.iter().find(|(of, _)| of.as_ref().is_some_and(is_same));
        // One that stands alone is that of the only substance that the recipe is for.
        let alone = || match (
            &self.molar_masses[..],
            &self.goal.as_ref().map(goal::solutes).unwrap_or_default()[..],
        ) {
            ([(None, grams)], [only]) if is_same(only) => Some(*grams),
            _ => None,
        };
        named.map(|own| own.1).or_else(alone)
    }

    /// The steps still to come of what is being made.
    pub(super) fn later(&self) -> impl Iterator<Item = &[Token]> {
        self.later_indices().map(|at| &self.passages[at].1[..])
    }

    fn later_indices(&self) -> impl Iterator<Item = usize> {
        let begins_another = |(purpose, tokens): &(Purpose, Vec<Token>)| match purpose {
            Purpose::Title | Purpose::Heading => goal::of_heading(tokens)
                .is_some_and(|own| own.product.is_some_and(|own| !own.is_nameless())),
            Purpose::Step => Cursor::new(tokens).sees("prepare|to prepare|to make"),
            _ => false,
        };
        (self.next..self.passages.len())
            .take(HORIZON)
            .take_while(move |at| !begins_another(&self.passages[*at]))
            .filter(|at| matches!(self.passages[*at].0, Purpose::Step | Purpose::Ingredient))
    }

    /// What the vessel in use is later made up to. `rest` is what is left of the sentence.
    pub(super) fn later_level(&self, rest: &[Token]) -> Option<f64> {
        let later = self
            .later_indices()
            .map(|at| *self.bearings[at].get_or_init(|| Bearing::of(&self.passages[at].1)));
        for bearing in [Bearing::of(rest)].into_iter().chain(later) {
            match bearing {
                Bearing::DrawsOff => return None,
                Bearing::Level(ml) => return Some(ml),
                Bearing::Mark if self.batch().is_some() => return self.batch(),
                Bearing::Mark | Bearing::None => {}
            }
        }
        None
    }

    /// The millilitres that the steps straight after this one add to the same vessel.
    pub(super) fn later_additions(&self) -> f64 {
        let added = |tokens: &[Token]| {
            let request =
                Request::parse(tokens).filter(|own| own.verb == super::request::Verb::Add)?;
            let is_here = request.vessel.is_none() && request.solvent.is_none();
            is_here.then(|| request.items.iter().filter_map(Item::ml).sum::<f64>())
        };
        self.later().map_while(added).sum()
    }
}
