//! Puts listed substances into a step, and sees that the mixture gets its water once.

use std::ops::Range;

use super::lists::Said;
use super::{Called, Speller, in_a_row, names, reference, wording};
use crate::diagnostic::Span;
use crate::grammar::Dimension;
use crate::grammar::item::{Item, Portion};
use crate::text::labels::{self, Section};
use crate::text::roles::{Passage, Purpose};
use crate::text::traits::{find, names_product, opens, says};
use crate::text::{Token, quote, span_of, spoken};
use crate::wording::number;

/// The share of the final volume in which things are dissolved, where the text gives none.
const FIRST_SHARE: f64 = 0.8;
/// About the most room that a dissolved powder takes up.
const ML_PER_GRAM: f64 = 0.75;

impl Speller {
    /// The entry at which the list's mixture is done with: another begins, or some of it is used.
    fn end_of(&self, list: usize) -> usize {
        let own = &self.lists[list];
        let heading = own.heading.map(|at| Called::new(&self.entries[at].passage.tokens));
        let names = || self.items_of(list).map(|(at, own)| (at, &own.called));
        let is_over = |at: &usize| {
            let Passage { purpose, tokens, .. } = &self.entries[*at].passage;
            let is_used = |mention: &names::Mention| {
                let is_it = heading.as_ref().is_some_and(|own| mention.called.likeness(own) > 0)
                    || names_product(&tokens[mention.at.clone()]);
                mention.dose.is_some()
                    && is_it
                    && !mention.called.is_water
                    && mention.called.among(names()).is_none()
                    && !opens(tokens, "add")
                    && self.said[*at].level.is_none_or(|_| tokens.len() > 8)
            };
            match purpose {
                Purpose::Heading => names_product(tokens) && labels::label(tokens).is_none(),
                _ => {
                    self.said[*at].mentions.iter().any(is_used)
                        || find(
                            tokens,
                            "of this|of it|of the above solution|to use|for use|working solution",
                        )
                        .is_some()
                }
            }
        };
        let from = own.scope.start.max(self.at + usize::from(self.is_drawing));
        (from..own.scope.end).find(is_over).unwrap_or(own.scope.end).max(from).min(self.said.len())
    }

    /// The steps that make the list's mixture.
    fn steps_around(&self, list: usize) -> &[Said] {
        let heading =
            self.lists[list].heading.filter(|at| names_product(&self.entries[*at].passage.tokens));
        &self.said[heading.unwrap_or(0).min(self.at)..self.end_of(list)]
    }

    fn later_level(&self, list: usize) -> Option<f64> {
        let end = self.end_of(list);
        let says_volume = |at: usize| {
            let Passage { purpose, tokens, .. } = &self.entries[at].passage;
            *purpose == Purpose::Step
                && find(tokens, "to volume|final volume|total volume|desired volume").is_some()
        };
        let batch = self.lists[list].batch.as_ref().map(|own| own.0);
        let sequels = (list + 1..self.lists.len()).filter(|own| {
            self.lists[*own].heading.is_none() && self.lists[*own].entries.start < end
        });
        let listed = sequels
            .filter(|_| !self.has_own_level(list))
            .flat_map(|own| self.items_of(own))
            .find(|own| own.1.item.portion == Portion::UpTo);
        let stated =
            (self.at..end).find_map(|at| self.said[at].level.or(batch.filter(|_| says_volume(at))));
        stated.or(listed.and_then(|own| own.1.item.ml()))
    }

    fn has_own_level(&self, list: usize) -> bool {
        self.items_of(list).any(|own| own.1.item.portion == Portion::UpTo)
    }

    /// Whether neither the list nor a step gives an amount of water.
    pub(super) fn lacks_water(&self, list: usize) -> bool {
        let is_listed =
            self.items_of(list).any(|(_, own)| own.called.is_water && own.is_measured());
        !is_listed
            && self.steps_around(list).iter().all(|own| own.water_ml() == 0.0 && !own.has_water)
    }

    /// Writes the step with these items in place of its words at `gap`.
    pub(super) fn write(&mut self, passage: &Passage, gap: Range<usize>, items: &[usize]) {
        let Some(list) = items.first().map(|at| self.listed[*at].list) else { return };
        // Two lists that each have a final volume are two mixtures.
        if self.unfilled.is_some_and(|own| own != list && self.has_own_level(own))
            && self.has_own_level(list)
        {
            self.fill();
        }
        let mut passage = passage.clone();
        let span = passage
            .tokens
            .get(gap.start)
            .or(passage.tokens.last())
            .map_or(Span::default(), |own| own.span);
        let end = reference::clause_end(&passage.tokens, gap.end);
        let (before, mut after) =
            (passage.tokens[..gap.start].to_vec(), passage.tokens[gap.end..end].to_vec());
        let rest = passage.tokens[end..].to_vec();
        let (mut doses, mut later) = (Vec::new(), Vec::new());
        // "Water first" only gives the order.
        let names_water = [&after, &before].into_iter().any(|words| {
            let is_solvent = |own: &names::Mention| {
                own.called.is_water && !opens(&words[own.at.end..], "first|last")
            };
            names::mentions(words).iter().any(is_solvent)
        });
        for &at in items {
            let own = &self.listed[at];
            let (item, is_water) = (own.item.clone(), own.called.is_water);
            self.lists[own.list].is_drawn_on = true;
            match item.portion {
                Portion::Total | Portion::UpTo => continue,
                _ if item.is_aid => continue,
                Portion::Dose if is_water => {
                    if !self.takes_water(at, names_water, &mut passage) {
                        continue;
                    }
                    doses.push(self.listed[at].item.dose());
                }
                Portion::Dose if item.hedge.is_none() => doses.push(item.dose()),
                Portion::Dose | Portion::Final => later.push(wording::addition(&item)),
                Portion::Unread => passage.faults.push(wording::unread(&item)),
                _ if is_water || item.hedge.is_some() || self.is_named_by_a_step(at) => continue,
                _ => passage.faults.push(wording::unmeasured(&item)),
            }
            (self.listed[at].is_taken, self.listed[at].is_spent) = (true, true);
        }
        let has_solvent = crate::grammar::gives_amount(&after)
            && !opens(&after, "to make|to a final")
            || opens(&before, "to|in|into")
                && names::mentions(&before).iter().any(|own| own.dose.is_some());
        let dissolves = says(&before, "dissolve|mix|stir|suspend|whisk")
            || (says(&rest, "dissolve|dissolved|stir|mix|heat") && !rest.is_empty());
        if let Some(water) =
            self.first_water(list, span).filter(|_| (names_water || dissolves) && !has_solvent)
        {
            passage.assumptions.push(format!(
                "It is first dissolved in {}, to leave room for making it up.",
                quote(&water[..2])
            ));
            match names::mentions(&after).into_iter().find(|own| own.called.is_water) {
                Some(own) => _ = after.splice(own.at, water),
                None => doses.insert(0, water),
            }
            self.said[self.at].has_water = true;
        }
        let is_only_filled = doses.is_empty() && later.is_empty();
        let mut sentences = match in_a_row(doses, span) {
            Some(doses) if later.is_empty() => vec![[before, doses, after, rest].concat()],
            Some(doses) => [vec![[before, doses, after].concat()], later, vec![rest]].concat(),
            None => {
                let (opening, closing) = wording::without_object(&before, &after, span);
                [vec![opening], later, vec![closing, rest]].concat()
            }
        };
        sentences.retain(|own| !own.is_empty());
        if sentences.is_empty() && !(passage.faults.is_empty() && passage.assumptions.is_empty()) {
            self.found.push(Passage { purpose: Purpose::Note, ..passage.clone() });
        }
        for tokens in sentences {
            self.found.push(Passage { tokens, ..passage.clone() });
            (passage.assumptions, passage.faults) = (Vec::new(), Vec::new());
        }
        self.unfilled = Some(list);
        if is_only_filled || self.is_dry(list) {
            self.fill();
        }
    }

    /// Nothing can be stirred or adjusted before it is made up.
    fn is_dry(&self, list: usize) -> bool {
        let is_all_in = self.items_of(list).all(|(_, own)| own.is_taken || !own.is_measured());
        is_all_in && self.lacks_water(list)
    }

    fn is_named_by_a_step(&self, item: usize) -> bool {
        let own = &self.listed[item];
        let is_titrant = says(&own.item.name, "hcl|naoh|koh|acid|hydroxide")
            && self.steps_of(own.list).any(|own| says(&own.0.passage.tokens, "ph"));
        is_titrant
            || self
                .steps_around(own.list)
                .iter()
                .flat_map(|own| &own.mentions)
                .any(|mention| mention.called.likeness(&own.called) > 0)
    }

    /// Whether the listed water goes in with the rest. It does not if the steps add their own.
    fn takes_water(&mut self, item: usize, is_named: bool, passage: &mut Passage) -> bool {
        let list = self.listed[item].list;
        let (own, level) = (self.listed[item].item.clone(), self.later_level(list));
        let listed = own.quantity().map_or(0.0, |own| own.value);
        let steps = self.steps_around(list);
        let stated: f64 = steps.iter().map(Said::water_ml).sum();
        let is_by_name = steps
            .iter()
            .filter(|own| own.level.is_none())
            .flat_map(|own| &own.mentions)
            .any(|own| own.called.is_water && own.is_dosed && own.dose.is_none());
        let is_sole = self.items_of(list).all(|own| own.1.called.is_water)
            || self.entries[self.at].leads && !is_named;
        let to_come: f64 = self.said[self.at..]
            .iter()
            .take(self.end_of(list).saturating_sub(self.at))
            .map(Said::water_ml)
            .sum();
        if stated > 0.0
            && stated < listed
            && to_come == 0.0
            && level.is_none()
            && !is_by_name
            && !is_sole
            && self.at >= self.lists[list].scope.start
        {
            self.listed[item].item.amount =
                spoken(&format!("{} mL", number(listed - stated)), own.span);
            passage.assumptions.push("The rest of the listed water goes in here.".into());
            return true;
        }
        // Water that came before a list is not the list's.
        let is_apart = self.lists[list].section == Section::Steps
            && to_come == 0.0
            && self.said[self.lists[list].scope.start.min(self.at)..self.at]
                .iter()
                .all(|own| own.water_ml() == 0.0);
        if stated > 0.0 && !is_sole && !is_apart {
            if level.is_none() && !is_by_name && (stated - listed).abs() > 0.01 * listed {
                passage.faults.push(wording::unequal_water(&own, stated));
            }
            passage.assumptions.push("The water of the list is that which the steps add.".into());
            self.listed[item].is_taken = true;
            return false;
        }
        if level.is_some_and(|ml| listed >= ml) {
            self.listed[item].item.portion = Portion::UpTo;
            return false;
        }
        self.listed[item].is_taken = true;
        !(is_named || (is_by_name && !is_sole))
    }

    /// The water to dissolve things in, where only the final volume is given.
    fn first_water(&self, list: usize, span: Span) -> Option<Vec<Token>> {
        let solvent = self.items_of(list).find(|own| own.1.item.portion == Portion::UpTo);
        let ml = self
            .later_level(list)
            .filter(|ml| ml.is_finite())
            .or(self.lists[list].batch.as_ref().map(|own| own.0))?;
        let liquids =
            self.items_of(list).filter(|own| own.1.is_measured()).map(|own| own.1.item.ml());
        let solids = self.items_of(list).filter_map(|own| own.1.item.quantity());
        let grams: f64 =
            solids.filter(|own| own.dimension == Dimension::Grams).map(|own| own.value).sum();
        let room = ml - liquids.clone().flatten().sum::<f64>();
        let has_solids = liquids.clone().any(|own| own.is_none());
        let has_stocks = self
            .items_of(list)
            .any(|own| own.1.item.portion == Portion::Final && own.1.item.name[0].number.is_some());
        let name = solvent.map_or_else(|| spoken("water", span), |own| own.1.item.name.clone());
        let is_bulky = grams * ML_PER_GRAM > (1.0 - FIRST_SHARE) * room / 2.0;
        let room = if is_bulky { room - grams * ML_PER_GRAM } else { room };
        let share = if has_stocks { FIRST_SHARE / 2.0 } else { FIRST_SHARE };
        (self.lacks_water(list) && room > 0.05 * ml && (has_solids || solvent.is_some()))
            .then(|| [spoken(&format!("{} mL of", number(room * share)), span), name].concat())
    }

    /// Makes the mixture up to the volume that its list gives, unless a step does that.
    pub(super) fn fill(&mut self) {
        let Some(list) = self.unfilled.take() else { return };
        let solvent = self
            .items_of(list)
            .find(|own| own.1.item.portion == Portion::UpTo && !own.1.is_spent)
            .map(|own| own.0);
        let is_filled = self.said
            [self.lists[list].entries.start.saturating_sub(1).min(self.at)..self.at]
            .iter()
            .any(|own| own.level.is_some());
        let is_continued = self.with_open_sequel(list);
        if is_filled || is_continued || self.later_level(list).is_some() {
            return;
        }
        let last = self.found.iter().rfind(|own| own.purpose == Purpose::Step);
        let span = last.and_then(|own| own.tokens.iter().map(|own| own.span).max());
        let mut passage = Passage::new(Purpose::Step, None, Vec::new());
        let (name, mut volume) = match solvent {
            Some(at) => {
                self.listed[at].is_spent = true;
                let Item { name, amount, .. } = &self.listed[at].item;
                (name.clone(), amount.clone())
            }
            None => {
                let Some((ml, words)) = self.lists[list].batch.clone() else { return };
                let doses = self.items_of(list).filter(|own| own.1.is_measured());
                let liquids: f64 = doses.clone().filter_map(|own| own.1.item.ml()).sum();
                let is_calculated = doses.clone().any(|own| own.1.item.portion == Portion::Final);
                let is_short = liquids < 0.5 * ml
                    || (liquids < 0.98 * ml
                        && self.items_of(list).any(|own| own.1.called.is_water));
                let is_wet =
                    self.items_of(list).any(|own| own.1.called.is_water && own.1.is_measured())
                        || self.steps_around(list).iter().any(|own| own.water_ml() > 0.0);
                if !is_calculated && (is_wet || !is_short) {
                    return;
                }
                passage.assumptions.push(format!(
                    "The list is for {}, so it is made up to that with water.",
                    quote(&words)
                ));
                (spoken("water", span_of(&words)), words)
            }
        };
        volume.iter_mut().take(1).for_each(|own| own.spaced = true);
        let span = span.unwrap_or_default().max(span_of(&volume));
        passage.tokens =
            [spoken("Bring the volume to", span), volume, spoken("with", span), name].concat();
        self.lists[list].batch = None;
        self.found.push(passage);
    }

    /// Whether the next list is more of the same mixture, under a subheading.
    fn with_open_sequel(&self, list: usize) -> bool {
        let has_solvent = self.has_own_level(list);
        self.lists.get(list + 1).is_some_and(|next| {
            let between = &self.entries[self.lists[list].entries.end..next.entries.start];
            !has_solvent
                && next.batch.is_some()
                && between.iter().all(|own| {
                    own.passage.purpose != Purpose::Step
                        && !names_product(&own.passage.tokens)
                        && !opens(&own.passage.tokens, "for|per|to make|optional")
                        && !crate::grammar::has_dose(&own.passage.tokens)
                })
        })
    }
}
