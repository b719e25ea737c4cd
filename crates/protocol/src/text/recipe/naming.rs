//! Steps that call listed substances by their names.

use super::drawing::is_of_sort;
use super::lists::Listed;
use super::reference::{self, Sort};
use super::{Speller, names};
use crate::grammar::item::Portion;
use crate::grammar::lexicon::has;
use crate::text::labels::Section;
use crate::text::roles::Passage;
use crate::text::traits::{opens, says, unled};
use crate::text::{Token, quote, spoken};

impl Speller {
    /// A step that draws on no list as a whole, though it may name what one lists.
    pub(super) fn plain_step(&mut self, mut passage: Passage, next: Option<usize>) {
        passage.tokens = self.with_plurals_spelled(passage.tokens);
        let tokens = &passage.tokens.clone();
        let mentions = names::mentions(tokens);
        let only_water = mentions.iter().all(|own| own.called.is_water || own.dose.is_none())
            && self.said[self.at].level.is_none();
        let is_opening = only_water
            && (opens(unled(tokens), "take|get|obtain|start with|begin with|label|use")
                || self.said[self.at].water_ml() > 0.0
                    && reference::clause_end(tokens, 1) == tokens.len());
        if !is_opening {
            self.make_waiting();
        }
        let (mut named, mut renamed) = (Vec::new(), None);
        for mention in mentions.iter().filter(|own| own.is_dosed) {
            let is_later = |own: &Listed| {
                Some(own.list) == next
                    && mention.dose.is_none()
                    && self.open_lists().next().is_none()
                    && !mention.called.is_water
            };
            let is_here = |own: &Listed| {
                self.shown[own.list].is_some()
                    && self.at < self.lists[own.list].scope.end
                    && Some(own.list) != self.waiting
            };
            let open = self.listed.iter().enumerate().filter(|(_, own)| {
                !own.is_taken && !own.is_spent && (is_here(own) || is_later(own))
            });
            let found = mention.called.among(open.map(|(at, own)| (at, &own.called)));
            let generic = self
                .only_solid(&tokens[mention.at.clone()])
                .filter(|_| found.is_none() && mention.dose.is_none());
            let Some(at) = found.or(generic) else { continue };
            renamed = renamed.or(generic.map(|at| (at, mention.at.end - 1)));
            let list = self.listed[at].list;
            if self.listed[at].item.portion == Portion::UpTo
                || (mention.called.is_water
                    && (mention.dose.is_some() || self.said[self.at].level.is_some()))
            {
                continue;
            }
            self.show(list);
            self.listed[at].is_taken = true;
            self.listed[at].is_stated =
                mention.dose.is_some() || says(tokens, "optional|optionally|if|plates|desired");
            let item = &self.listed[at].item;
            if let Some((said, listed)) = mention.dose.as_ref().zip(item.quantity())
                && said.dimension == listed.dimension
                && (said.value > listed.value
                    || said.value < listed.value && self.lists[list].section != Section::Supplies)
            {
                passage.assumptions.push(format!(
                    "The list gives {}, and this step's own amount is followed.",
                    quote(&item.dose())
                ));
            }
            if mention.dose.is_none() && self.listed[at].is_measured() {
                self.lists[list].is_drawn_on = true;
                named.push((at, mention.at.clone()));
            }
        }
        let is_preparing = is_opening
            || !named.is_empty()
            || self.said[self.at].water_ml() > 0.0
            || (opens(
                unled(tokens),
                "stir|mix|dissolve|adjust|ph|heat|warm|swirl|check|titrate|once|when|do not",
            ) && !says(tokens, "autoclave|filter|store"));
        if !is_preparing {
            self.fill();
        }
        let is_calculated =
            named.iter().any(|own| self.listed[own.0].item.portion == Portion::Final);
        let solutes: Vec<_> =
            named.iter().filter(|own| !self.listed[own.0].called.is_water).collect();
        let is_run = solutes.windows(2).all(|own| {
            tokens[own[0].1.end..own[1].1.start]
                .iter()
                .all(|own| has(",|and|then", &own.word) || own.number.is_some())
        });
        let is_share = solutes
            .iter()
            .any(|own| own.1.start > 0 && has("of|half", &tokens[own.1.start - 1].word));
        let needs_water =
            solutes.first().is_some_and(|own| self.lacks_water(self.listed[own.0].list))
                && mentions.iter().any(|own| own.called.is_water && own.dose.is_none())
                && self.said[self.at].level.is_none();
        match (solutes.first(), solutes.last()) {
            (Some(first), Some(last)) if (is_calculated || needs_water) && is_run && !is_share => {
                let items: Vec<_> = solutes.iter().map(|own| own.0).collect();
                self.write(&passage, first.1.start..last.1.end, &items);
            }
            _ => {
                if let Some((item, at)) = renamed {
                    let span = tokens[at].span;
                    passage.tokens.splice(
                        at..=at,
                        self.listed[item].item.name.iter().map(|own| Token { span, ..own.clone() }),
                    );
                }
                self.unfilled = named.first().map(|own| self.listed[own.0].list).or(self.unfilled);
                self.found.push(passage);
            }
        }
    }

    /// "Both phosphates" as the names of those that are listed.
    fn with_plurals_spelled(&self, mut tokens: Vec<Token>) -> Vec<Token> {
        let spelled = |at: usize| {
            let single = tokens[at].word.strip_suffix('s').filter(|own| own.len() > 4)?;
            let before = &tokens[..at];
            let count = ["both the", "the two", "both", "the"].into_iter().find_map(|own| {
                let length = own.split(' ').count();
                opens(&before[at.checked_sub(length)?..], own).then_some(length)
            })?;
            let listed = self.open_lists().flat_map(|own| self.items_of(own)).map(|own| own.1);
            let span = tokens[at].span;
            let names: Vec<Vec<_>> = listed
                .filter(|own| !own.is_taken && own.is_measured() && own.called.has_word(single))
                .map(|own| {
                    let name = own.item.name.iter().map(|own| Token { span, ..own.clone() });
                    spoken("the", span).into_iter().chain(name).collect()
                })
                .collect();
            (names.len() > 1).then(|| Some((at - count..=at, super::in_a_row(names, span)?)))?
        };
        if let Some((words, names)) = (1..tokens.len()).find_map(spelled) {
            tokens.splice(words, names);
        }
        tokens
    }

    /// The only solid that is left, for "the dye" or "the powder".
    fn only_solid(&self, tokens: &[Token]) -> Option<usize> {
        says(
            &tokens[tokens.len() - 1..],
            "dye|stain|powder|solid|salt|compound|antibiotic|crystals|indicator|sugar",
        )
        .then_some(())?;
        let all = self.open_lists().flat_map(|own| self.items_of(own));
        let mut solids =
            all.filter(|(_, own)| !own.is_taken && own.is_measured() && is_of_sort(own, Sort::Dry));
        solids.next().filter(|_| solids.next().is_none() && tokens.len() <= 2).map(|own| own.0)
    }
}
