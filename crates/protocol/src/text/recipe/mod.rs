//! Writes the amounts of lists and tables into the steps that draw on them.

mod drawing;
mod lists;
mod names;
mod naming;
mod reference;
mod wording;
mod writing;

use lists::{List, Listed, Said};
pub(crate) use names::Called;
pub(super) use wording::in_a_row;

use super::labels::Section;
use super::roles::{Entry, LONGEST, MOST_ITEMS, Passage, Purpose};
use super::token::{quote, spoken};
use super::traits::{opens, says};
use crate::diagnostic::{Code, Fault};
use crate::grammar;
use crate::grammar::item::Portion;

struct Speller {
    entries: Vec<Entry>,
    /// For each entry.
    said: Vec<Said>,
    lists: Vec<List>,
    listed: Vec<Listed>,
    /// The lists that have been written out, with where their items are in `found`.
    shown: Vec<Option<usize>>,
    found: Vec<Passage>,
    /// The list whose mixture has yet to be made up to its volume.
    unfilled: Option<usize>,
    /// A list that no step draws on, and which waits for its vessel or its water.
    waiting: Option<usize>,
    /// The entry that is being written out.
    at: usize,
    /// That entry is a step that draws on a list.
    is_drawing: bool,
}

pub(super) fn spell_out(mut entries: Vec<Entry>) -> Vec<Passage> {
    let items = || entries.iter().flat_map(|own| &own.items);
    let excess = items().nth(MOST_ITEMS).map(|own| own.span);
    if let Some(span) = excess {
        let message = format!("the lists have more than {MOST_ITEMS} items");
        entries[0].passage.faults.push(span.fault(
            Code::TooLong,
            message,
            "make one recipe at a time",
        ));
    }
    if excess.is_some() || entries.iter().all(|own| own.items.is_empty() && !own.is_filling) {
        return entries.into_iter().map(|own| own.passage).collect();
    }
    let (mut lists, mut listed) = lists::gather(&entries);
    let said: Vec<_> = entries.iter().map(Said::of).collect();
    for list in &mut lists {
        let items = &mut listed[list.items.clone()];
        let assumption = lists::scale(list, items, &entries, &said);
        entries[list.entries.start].passage.assumptions.extend(assumption);
    }
    let shown = vec![None; lists.len()];
    let mut speller = Speller {
        entries,
        said,
        lists,
        listed,
        shown,
        found: Vec::new(),
        unfilled: None,
        waiting: None,
        at: 0,
        is_drawing: false,
    };
    for at in 0..speller.entries.len() {
        (speller.at, speller.is_drawing) = (at, false);
        speller.entry();
    }
    speller.finish()
}

impl Speller {
    fn entry(&mut self) {
        let (at, passage) = (self.at, self.entries[self.at].passage.clone());
        if let Some(list) = self.lists.iter().position(|own| own.entries.contains(&at)) {
            self.show(list);
            if at + 1 == self.lists[list].entries.end && self.stands_alone(list) {
                self.make_waiting();
                self.waiting = Some(list);
            }
            return;
        }
        match passage.purpose {
            Purpose::Step if passage.tokens.len() <= LONGEST => self.step(passage),
            Purpose::Title | Purpose::Heading
                if (super::traits::names_product(&passage.tokens)
                    || grammar::naming::of_heading(&passage.tokens).is_some()
                    || is_lettered(&passage.tokens))
                    && super::labels::label(&passage.tokens).is_none() =>
            {
                self.make_waiting();
                self.fill();
                self.found.push(passage);
            }
            _ => self.found.push(passage),
        }
    }

    /// Writes out a list, before any step that draws on it.
    fn show(&mut self, list: usize) {
        if self.shown[list].is_some() {
            return;
        }
        self.shown[list] = Some(self.found.len());
        let List { entries, items, .. } = &self.lists[list];
        let mut items = self.listed[items.clone()].iter();
        let mut others = Vec::new();
        for entry in &self.entries[entries.clone()] {
            let mut whole = Some(entry.passage.clone());
            for Listed { item, .. } in items.by_ref().take(entry.items.len()) {
                let mut own = whole
                    .take()
                    .unwrap_or_else(|| Passage::new(Purpose::Material, None, item.name.clone()));
                if item.portion == Portion::Dose {
                    own.tokens = item.dose();
                }
                self.found.push(own);
            }
            others.extend(whole);
        }
        self.found.extend(others);
    }

    fn steps_of(&self, list: usize) -> impl Iterator<Item = (&Entry, &Said)> {
        let scope = self.lists[list].scope.clone();
        let all = self.entries[scope.clone()].iter().zip(&self.said[scope]);
        all.filter(|(own, _)| {
            own.passage.purpose == Purpose::Step && own.passage.tokens.len() <= LONGEST
        })
    }

    fn items_of(&self, list: usize) -> impl Iterator<Item = (usize, &Listed)> + Clone {
        self.lists[list].items.clone().map(|at| (at, &self.listed[at]))
    }

    /// Whether one of these steps puts the listed substance somewhere.
    fn is_used_by<'a>(&self, item: usize, steps: impl IntoIterator<Item = &'a Said>) -> bool {
        let own = &self.listed[item];
        let is_it = |mention: &names::Mention| {
            let is_same_dose = || {
                mention.dose.as_ref().zip(own.item.quantity()).is_some_and(|(one, other)| {
                    one.value == other.value && one.dimension == other.dimension
                })
            };
            let names = || self.items_of(own.list).map(|(at, own)| (at, &own.called));
            mention.is_dosed
                && !mention.called.is_water
                && mention.called.among(names()).map_or_else(is_same_dose, |at| at == item)
        };
        steps.into_iter().any(|said| said.mentions.iter().any(is_it))
    }

    /// Whether the list is itself the order to mix what it lists.
    fn stands_alone(&self, list: usize) -> bool {
        let own = &self.lists[list];
        let open = || self.items_of(list).filter(|(_, own)| !own.is_taken && !own.is_spent);
        let solutes = || open().filter(|(_, own)| own.is_measured() && !own.called.is_water);
        let has_level = open().any(|(_, own)| own.item.portion == Portion::UpTo);
        let before = &self.entries[..own.entries.start];
        let is_offered = before.last().is_some_and(|last| {
            last.leads
                && last.passage.purpose == Purpose::Step
                && wording::offers(&last.passage.tokens)
        });
        let is_referred = self.steps_of(list).any(|(step, _)| {
            reference::find(&step.passage.tokens).is_some_and(|own| {
                !own.looks_ahead && !step.leads && (!own.is_vague || !self.has_own_doses(list))
            })
        });
        // What is added "last", or after autoclaving, goes into what the rest of the list has made.
        let is_late = |step: &Entry| {
            says(&step.passage.tokens, "last|autoclave|autoclaving|autoclaved|fresh|freshly")
                || super::traits::find(
                    &step.passage.tokens,
                    "before use|just before|immediately before|prior to",
                )
                .is_some()
                    && own.section != Section::Supplies
        };
        let early = || self.steps_of(list).take_while(|own| !is_late(own.0));
        let first_late = self.steps_of(list).find(|own| is_late(own.0)).filter(|own| {
            !says(&own.0.passage.tokens, "last")
                && own.1.mentions.iter().filter(|own| own.is_dosed && !own.called.is_water).count()
                    >= solutes().count()
        });
        let is_named = solutes()
            .any(|(at, _)| self.is_used_by(at, early().chain(first_late).map(|own| own.1)));
        let is_earlier =
            |(at, _): (usize, &Listed)| self.is_used_by(at, &self.said[..own.entries.start]);
        let is_calculated = solutes().all(|(_, own)| own.item.portion == Portion::Final);
        let is_bare = own
            .heading
            .is_none_or(|at| !super::traits::names_product(&self.entries[at].passage.tokens));
        let sums_up = solutes().count() > 0
            && solutes().all(is_earlier)
            && (is_calculated
                || (is_bare && (own.section != Section::Steps || solutes().count() > 1)));
        let has_volume =
            own.batch.is_some() || self.steps_of(list).any(|own| own.1.level.is_some());
        // A line of concentrations may head the list of amounts that give them.
        let is_listed_later = |(_, item): (usize, &Listed)| {
            let later = self.listed.iter().filter(|other| other.list > list);
            let mut doses = later.filter(|other| other.item.portion == Portion::Dose);
            doses.any(|other| item.called.likeness(&other.called) > 0)
        };
        let is_summary = is_calculated
            && solutes().count() > 0
            && solutes().all(is_listed_later)
            && self.lists.get(list + 1).is_some_and(|next| next.entries.start < own.scope.end);
        let only_describes = is_summary
            || (own.section == Section::Supplies || (is_calculated && !has_volume))
                && self.has_own_doses(list);
        let is_water = solutes().count() == 0 && own.section != Section::Steps;
        !own.is_drawn_on
            && (open().any(|(_, own)| own.is_measured()) || has_level)
            && !(is_offered || is_referred || is_named || sums_up || only_describes || is_water)
    }

    /// Whether the steps measure out something other than water by themselves.
    fn has_own_doses(&self, list: usize) -> bool {
        let is_dose = |own: &names::Mention| own.dose.is_some() && !own.called.is_water;
        let adds = |entry: &Entry| {
            !says(&entry.passage.tokens, "store|aliquot|aliquots|pour|dispense|optional|plates")
        };
        self.steps_of(list).any(|(entry, said)| adds(entry) && said.mentions.iter().any(is_dose))
    }

    /// Makes the list that no step draws on.
    fn make_waiting(&mut self) {
        let Some(list) = self.waiting.take() else { return };
        let items: Vec<_> = self
            .items_of(list)
            .filter(|own| !own.1.is_taken && !self.is_added_from(self.at, own.0))
            .map(|own| own.0)
            .collect();
        let Some(first) = items.first().map(|at| self.listed[*at].item.span) else { return };
        let number = self.entries[self.lists[list].entries.start].passage.number;
        let mut passage = Passage::new(Purpose::Step, number, spoken("Add", first));
        if let Some(other) = (0..list).find(|own| self.is_same_recipe(*own, list)) {
            let line = self.listed[self.lists[other].items.start].item.span.line;
            passage.assumptions.push(format!(
                "This is the recipe of line {line} in another size, and only that is made."
            ));
            items.iter().for_each(|at| self.listed[*at].is_spent = true);
            return self.found.push(Passage { purpose: Purpose::Note, ..passage });
        }
        if self.items_of(list).any(|own| own.1.is_measured()) {
            passage.assumptions.push(
                "No step says what to do with this list, so it is made up in one vessel.".into(),
            );
        }
        if self.is_another_mixture(list) {
            passage.tokens.extend(spoken("to a new beaker", first));
        }
        self.write(&passage, 1..1, &items);
    }

    /// Whether it and the list before each have a heading and water, though no name says so.
    fn is_another_mixture(&self, list: usize) -> bool {
        let has_water = |list: usize| self.items_of(list).any(|own| own.1.called.is_water);
        let is_unnamed = |at: usize| {
            let tokens = &self.entries[at].passage.tokens;
            grammar::naming::of_heading(tokens).is_none() && super::labels::label(tokens).is_none()
        };
        list > 0
            && self.lists[list - 1].is_drawn_on
            && has_water(list - 1)
            && has_water(list)
            && self.lists[list].heading.is_some_and(is_unnamed)
    }

    /// Whether they list the same substances for batches of different sizes.
    fn is_same_recipe(&self, one: usize, other: usize) -> bool {
        let batch = |list: usize| self.lists[list].batch.as_ref().map(|own| own.0);
        let is_size = self.lists[other].heading.is_some_and(|at| {
            let tokens = &self.entries[at].passage.tokens;
            opens(tokens, "for|per|to make|makes") || tokens.len() <= 4 && grammar::has_dose(tokens)
        });
        is_size
            && batch(one) != batch(other)
            && self.lists[one].items.len() == self.lists[other].items.len()
            && self
                .items_of(one)
                .zip(self.items_of(other))
                .all(|(one, other)| one.1.called.likeness(&other.1.called) > 2)
    }

    fn finish(mut self) -> Vec<Passage> {
        self.make_waiting();
        self.fill();
        for list in 0..self.lists.len() {
            let Some(first) = self.shown[list] else { continue };
            let List { is_drawn_on, section, .. } = self.lists[list];
            let is_used = self.items_of(list).any(|own| own.1.is_taken && !own.1.called.is_water);
            let must_be_used = is_drawn_on
                || section != Section::Supplies
                || (!is_used && self.items_of(list).filter(|own| own.1.is_measured()).count() > 1);
            let stated: f64 = self.steps_of(list).map(|own| own.1.water_ml()).sum();
            let is_filled = self.steps_of(list).any(|own| own.1.level.is_some());
            for (index, at) in self.lists[list].items.clone().enumerate() {
                let (own, passage) = (&self.listed[at], &mut self.found[first + index]);
                if own.is_spent {
                    passage.tokens = [own.item.name.clone(), spoken(":", own.item.span)].concat();
                    continue;
                }
                let is_due = must_be_used && !own.item.is_aid && own.item.hedge.is_none();
                match own.item.portion {
                    Portion::Dose if own.called.is_water && (stated > 0.0 || is_filled) => {
                        let is_short = own.item.ml().is_some_and(|ml| stated < 0.99 * ml);
                        if is_short && is_drawn_on && !is_filled && !own.is_taken {
                            passage.faults.push(wording::unequal_water(&own.item, stated));
                        }
                    }
                    Portion::Dose if is_due && !own.is_stated => {
                        passage.purpose = Purpose::Ingredient
                    }
                    Portion::Final if is_due && is_drawn_on => passage.faults.push(unused(own)),
                    Portion::Unread if is_due && !own.is_taken && (is_drawn_on || !is_used) => {
                        passage.faults.push(wording::unread(&own.item))
                    }
                    _ => {}
                }
            }
        }
        self.found
    }
}

/// "Fehling's B".
fn is_lettered(heading: &[super::Token]) -> bool {
    matches!(heading, [name, letter] if name.word.ends_with("'s") && letter.text.len() == 1)
}

fn unused(own: &Listed) -> Fault {
    let message = format!("no step adds the {}", quote(&own.item.name));
    own.item.span.fault(Code::MissingAmount, message, "add it in a step, or take it off the list")
}
