//! Which listed substances each step draws on.

use super::lists::Listed;
use super::reference::{self, Reference, Sort};
use super::{Speller, in_a_row, names, wording};
use crate::diagnostic::Code;
use crate::grammar::item::Portion;
use crate::grammar::lexicon::has;
use crate::grammar::{self, Dimension};
use crate::text::roles::{Entry, Passage, Purpose};
use crate::text::traits::{doses, find, names_product, opens, says};
use crate::text::{Token, quote, span_of, spoken};

impl Speller {
    pub(super) fn step(&mut self, mut passage: Passage) {
        let (at, mut tokens) = (self.at, passage.tokens.clone());
        let next = self.lists.iter().position(|own| own.entries.start > at);
        let is_quiet = |own: &Entry| own.passage.purpose != Purpose::Step;
        let adjacent = next.filter(|own| {
            self.entries[at + 1..self.lists[*own].entries.start].iter().take(20).all(is_quiet)
        });
        let leads = self.entries[at].leads;
        if self.only_points(&tokens, adjacent.is_some()) {
            return self.found.push(Passage { purpose: Purpose::Note, ..passage });
        }
        let points = leads || find(&tokens, "following|follows|below|table|above|recipe").is_some();
        if !self.entries[at].is_filling
            && (points || opens(&tokens, "set up|prepare|make up") && says(&tokens, "and"))
            && self.entries[at + 1..]
                .iter()
                .take(4)
                .find(|own| !is_quiet(own))
                .is_some_and(|own| own.is_filling)
            && self.said[at].mentions.iter().all(|own| own.dose.is_none())
            && (!opens(&tokens, "label|take|get|number") || tokens.iter().any(doses))
        {
            return self.lead_rows(passage);
        }
        if points
            && let Some(list) = adjacent
                .or(self.open_lists().last().filter(|_| says(&tokens, "table|above|recipe")))
                .or(next.filter(|_| says(&tokens, "table|below")))
            && let Some((aim, order)) = wording::aim_and_order(&tokens)
        {
            self.make_waiting();
            self.found.push(Passage { purpose: Purpose::Heading, tokens: aim, ..passage.clone() });
            passage.assumptions.clear();
            tokens = order;
            if reference::find(&tokens).is_none() {
                return self.draw_unsaid(Passage { tokens, ..passage }, vec![list]);
            }
        }
        passage.tokens = self.with_volume(tokens);
        let reference =
            reference::find(&passage.tokens).filter(|_| !wording::offers(&passage.tokens));
        if let Some(reference) = reference {
            let ahead = adjacent.filter(|_| leads || reference.looks_ahead);
            let open: Vec<_> = self.open_lists().collect();
            let later =
                next.filter(|_| (open.is_empty() && !reference.is_vague) || reference.looks_ahead);
            let lists = ahead.or(later).map_or(open, |own| self.with_sequels(own));
            let is_meant = !reference.is_vague
                || ahead.is_some()
                || lists.iter().all(|own| {
                    !self.lists[*own].is_drawn_on
                        || says(&passage.tokens[reference.at.clone()], "else|rest")
                });
            if is_meant && self.draw(&passage, &reference, &lists, ahead.is_some()) {
                return;
            }
        } else if let Some(list) = adjacent.filter(|_| leads && !wording::offers(&passage.tokens)) {
            return self.draw_unsaid(passage, self.with_sequels(list));
        } else if let Some(list) = self.waiting.filter(|_| wording::lacks_object(&passage.tokens)) {
            self.waiting = None;
            return self.draw_unsaid(passage, vec![list]);
        }
        self.plain_step(passage, next);
    }

    /// Whether it says no more than that the lists below, or the rows above, are to be followed.
    fn only_points(&self, tokens: &[Token], precedes_list: bool) -> bool {
        let follows_rows = self.at > 0
            && self.entries[self.at - 1].is_filling
            && !self.entries[self.at].is_filling;
        let is_about_rows = follows_rows
            && find(tokens, "shown|table|volumes|above|listed").is_some()
            && (tokens.iter().any(doses) || opens(tokens, "prepare|make|set up"));
        if self.at > 0
            && !self.entries[self.at - 1].items.is_empty()
            && super::lists::only_sizes(tokens)
        {
            return true;
        }
        let is_about_lists = precedes_list
            && opens(tokens, "make|prepare")
            && says(tokens, "each|both|two|three|separate|separately")
            && says(tokens, "own|separate|separately|solutions|stocks");
        (is_about_lists || (is_about_rows && reference::clause_end(tokens, 1) == tokens.len()))
            && !grammar::gives_amount(tokens)
    }

    /// The list, and those that follow it under mere subheadings.
    fn with_sequels(&self, first: usize) -> Vec<usize> {
        let follows = |list: &usize| {
            let between =
                &self.entries[self.lists[list - 1].entries.end..self.lists[*list].entries.start];
            between.iter().all(|own| {
                own.passage.purpose != Purpose::Step
                    && !names_product(&own.passage.tokens)
                    && !grammar::has_dose(&own.passage.tokens)
            }) && self.lists[*list].section == self.lists[first].section
        };
        [first].into_iter().chain((first + 1..self.lists.len()).take_while(follows)).collect()
    }

    /// Those above that have something left for this step.
    pub(super) fn open_lists(&self) -> impl Iterator<Item = usize> {
        let is_open = |own: &Listed| {
            !own.is_taken
                && !own.is_spent
                && (own.is_measured() || own.item.portion == Portion::Unread)
        };
        (0..self.lists.len()).filter(move |list| {
            self.shown[*list].is_some()
                && self.at < self.lists[*list].scope.end
                && self.items_of(*list).any(|own| is_open(own.1))
        })
    }

    /// "To volume" is the volume that the list gives.
    fn with_volume(&self, mut tokens: Vec<Token>) -> Vec<Token> {
        const VOLUME: &str = "to volume|to final volume|to the final volume|to the total volume|to the desired volume|to the required volume|to the full volume";
        let batch = self
            .lists
            .iter()
            .rfind(|own| own.scope.contains(&self.at))
            .and_then(|own| own.batch.as_ref());
        if let Some((at, (_, words))) = find(&tokens, VOLUME).zip(batch)
            && let Some(end) = (at..tokens.len()).find(|at| tokens[*at].word == "volume")
            && !opens(&tokens[end + 1..], "of|(")
            && tokens.get(end + 1).is_none_or(|own| own.number.is_none())
        {
            let span = tokens[end].span;
            tokens.splice(at + 1..=end, spoken(&quote(words), span));
        }
        tokens
    }

    /// The rows of the table say all that the step does, but for what it goes on to.
    fn lead_rows(&mut self, mut passage: Passage) {
        if opens(&passage.tokens, "label|take|get|number") {
            let rest = passage.tokens.split_off(reference::clause_end(&passage.tokens, 1));
            self.found.push(passage.clone());
            passage.tokens = rest;
        }
        let end = reference::clause_end(&passage.tokens, 1);
        let last = (self.at + 1..self.entries.len())
            .skip_while(|at| !self.entries[*at].is_filling)
            .take_while(|at| self.entries[*at].is_filling)
            .last();
        if let Some(last) = last.filter(|_| end < passage.tokens.len()) {
            let rest = &wording::of_one(&passage.tokens[end..]);
            let rows = &mut self.entries[self.at + 1..=last];
            rows.iter_mut()
                .filter(|own| own.is_filling)
                .for_each(|own| own.passage.tokens.extend_from_slice(rest));
        }
        self.found.push(Passage { purpose: Purpose::Note, ..passage });
    }

    /// For a step that leads into its lists with no word for them.
    fn draw_unsaid(&mut self, mut passage: Passage, lists: Vec<usize>) {
        let (before, order, at) = wording::with_gap(&passage.tokens);
        if !before.is_empty() {
            self.found.push(Passage { tokens: before, ..passage.clone() });
        }
        passage.tokens = order;
        let reference = Reference {
            at: at..at,
            sort: Sort::Any,
            looks_ahead: true,
            first: None,
            is_shared: false,
            is_vague: false,
        };
        if !self.draw(&passage, &reference, &lists, true) {
            self.found.push(passage);
        }
    }

    /// Whether there was anything for the reference to stand for. `is_whole` takes all of the lists.
    fn draw(
        &mut self,
        passage: &Passage,
        reference: &Reference,
        lists: &[usize],
        is_whole: bool,
    ) -> bool {
        if self.waiting.is_some_and(|own| lists.contains(&own)) {
            self.waiting = None;
        }
        self.make_waiting();
        let mut passage = passage.clone();
        let all = || lists.iter().flat_map(|own| self.items_of(*own));
        let mut items: Vec<_> = all()
            .filter(|(_, own)| !own.is_taken && !own.is_spent && is_of_sort(own, reference.sort))
            .map(|own| own.0)
            .collect();
        let mut named: Vec<_> = names::mentions(&passage.tokens)
            .into_iter()
            .filter(|own| {
                own.is_dosed && !own.called.is_water && !reference.at.contains(&(own.at.end - 1))
            })
            .map(|own| (own, false))
            .collect();
        if let Some((whole, words)) = reference::exception(&passage.tokens, reference.at.end) {
            named = names::mentions(&passage.tokens[words])
                .into_iter()
                .map(|own| (own, true))
                .collect();
            let is_listed = |own: &names::Mention| {
                own.called.among(all().map(|(at, own)| (at, &own.called))).is_some()
            };
            let words: Vec<_> = passage.tokens.drain(whole).collect();
            if named.is_empty() || !named.iter().all(|own| is_listed(&own.0)) {
                let hint = "name what is left out as the list names it";
                passage.faults.push(span_of(&words).fault(
                    Code::UnclearReference,
                    "cannot tell which of the listed substances this leaves out",
                    hint,
                ));
            }
        }
        for (mention, _) in named.iter().filter(|own| own.1 || (own.0.dose.is_none() && !is_whole))
        {
            let at = mention.called.among(all().map(|(at, own)| (at, &own.called)));
            items.retain(|own| Some(*own) != at);
        }
        // What a later step adds by name is not added twice.
        if !is_whole {
            items.retain(|at| !self.is_added_from(self.at + 1, *at));
        }
        let is_shared = reference.is_shared
            && reference.at.start > 0
            && grammar::has_dose(
                &passage.tokens[reference.at.start.saturating_sub(3)..reference.at.start],
            );
        if is_shared {
            return self.share(passage, reference, &items);
        }
        items.truncate(reference.first.unwrap_or(items.len()));
        let is_sure = |own: &Listed| {
            own.is_measured() || matches!(own.item.portion, Portion::Unread | Portion::UpTo)
        };
        if !items.iter().any(|at| is_sure(&self.listed[*at])) {
            return false;
        }
        lists.iter().for_each(|own| self.show(*own));
        self.is_drawing = true;
        self.write(&passage, reference.at.clone(), &items);
        true
    }

    /// Whether a step, at this entry or after it, adds the listed substance by name.
    pub(super) fn is_added_from(&self, entry: usize, item: usize) -> bool {
        let own = &self.listed[item];
        let names = || self.items_of(own.list).map(|(at, own)| (at, &own.called));
        let later = entry..self.lists[own.list].scope.end;
        let adds = |at: &usize| {
            self.entries[*at]
                .passage
                .tokens
                .iter()
                .any(|own| doses(own) && !has("stir|mix|dissolve|pour|transfer", &own.word))
        };
        later.filter(adds).flat_map(|at| &self.said[at].mentions).any(|mention| {
            let is_all =
                mention.dose.as_ref().is_none_or(|dose| {
                    own.item.quantity().is_none_or(|own| own.value == dose.value)
                }) && self.lists[own.list]
                    .scope
                    .contains(&entry.max(self.lists[own.list].scope.start));
            mention.is_dosed
                && is_all
                && !mention.called.is_water
                && mention.called.among(names()) == Some(item)
        })
    }

    /// "5 g of each of the following".
    fn share(&mut self, mut passage: Passage, reference: &Reference, items: &[usize]) -> bool {
        let span = span_of(&passage.tokens[reference.at.clone()]);
        let names = items.iter().map(|at| self.listed[*at].item.name.clone()).collect();
        let Some(names) = in_a_row(names, span) else { return false };
        let from =
            reference.at.start - usize::from(passage.tokens[reference.at.start - 1].word == "of");
        passage.tokens.splice(from..reference.at.end, [spoken("each of", span), names].concat());
        for &at in items {
            self.listed[at].is_spent = true;
            self.show(self.listed[at].list);
        }
        self.found.push(passage);
        true
    }
}

pub(super) fn is_of_sort(own: &Listed, sort: Sort) -> bool {
    let is_liquid = match own.item.quantity() {
        Some(quantity) => quantity.dimension == Dimension::Ml,
        None => own.called.is_water || own.item.name[0].number.is_some(),
    };
    match sort {
        Sort::Any => true,
        Sort::Dry => !is_liquid,
        Sort::Liquid => is_liquid,
        Sort::Stock => is_liquid && !own.called.is_water,
    }
}
