//! Which sentences are the lines of a list.

use super::{Entry, LONGEST, Purpose, Reader};
use crate::grammar;
use crate::grammar::item::{self, Item, Portion};
use crate::grammar::lexicon::has;
use crate::text::labels::Section;
use crate::text::layout::Form;
use crate::text::traits::{
    doses, names_labware, names_vessel, opens, says, starts_like_step, starts_with_verb,
};
use crate::text::{Token, spoken, terse};

impl Reader<'_> {
    pub(super) fn list(&mut self, tokens: &[Token], mut items: Vec<Item>) {
        let hedge = self.hedge;
        items.iter_mut().for_each(|own| own.hedge = own.hedge.or(hedge));
        self.push(Purpose::Material, tokens).items = items;
    }

    /// Takes the sentence as a line of a list of substances, if it is one.
    pub(super) fn listed(&mut self, tokens: &[Token], within: Section) -> bool {
        let last = self.entries.last();
        let follows_item = last.is_some_and(|own| !own.items.is_empty());
        let is_in_list =
            follows_item || last.is_some_and(|own| own.leads) || within != Section::Steps;
        let is_optional = opens(tokens, "optional :");
        let mut items = item::items(&tokens[if is_optional { 2 } else { 0 }..]).filter(|own| {
            // "Dilute HCl 5 mL" is an item only among others.
            let is_dosed =
                own.iter().all(|own| own.portion != Portion::UpTo && own.portion != Portion::Total);
            !starts_with_verb(tokens)
                || (is_dosed
                    && (is_in_list || self.next_is_item())
                    && !opens(tokens, "warm|cool|dilute|rinse")
                    || is_in_list && is_dosed && !says(tokens, "to|with"))
        });
        items
            .iter_mut()
            .flatten()
            .filter(|_| is_optional)
            .for_each(|own| own.hedge = Some("Optional:"));
        let block = &self.blocks[self.at];
        let is_like =
            self.at > 0 && self.blocks[self.at - 1].form == block.form && !block.after_gap;
        let may_be_bare = (within != Section::Steps
            || (is_in_list
                && (is_like || block.form == Form::Bullet)
                && (!block.ends_with(".") || says(tokens, "qs")))
            || (block.form == Form::Bullet && self.next_is_item()))
            && !starts_like_step(tokens);
        // "0.05 KCl" has lost its unit.
        let is_unitless = (matches!(tokens, [number, name, ..] if number.number.is_some() && name.is_word())
            || matches!(tokens, [.., mark, number] if number.number.is_some() && has(",|:|=|-", &mark.word) && follows_item && is_like && !says(tokens, "ph")))
            && tokens.len() <= 6
            && (follows_item || self.next_is_item())
            && within != Section::Supplies
            && !grammar::has_quantity(tokens)
            && !names_labware(tokens)
            && grammar::strength::strength(&mut grammar::Cursor::new(tokens)).is_none();
        let items = items.or_else(|| is_unitless.then(|| vec![Item::unread(tokens)]));
        let items = items.or_else(|| may_be_bare.then(|| item::bare(tokens))?.map(|own| vec![own]));
        items.map(|items| self.list(tokens, items)).is_some()
    }

    /// Takes "5 g NaCl into a flask, stir" as a list and a step, if it is that.
    pub(super) fn listed_first(&mut self, tokens: &[Token]) -> bool {
        let Some((items, rest)) = terse::leading_items(tokens).filter(|own| !own.1.is_empty())
        else {
            return false;
        };
        let listed = &tokens[..tokens.len() - rest.len()];
        if let Some(step) = terse::placing(rest) {
            let hedge = spoken(self.hedge.unwrap_or_default(), rest[0].span);
            self.push(Purpose::Step, &[hedge, step].concat()).leads = true;
            self.list(listed, items);
            // What is listed next goes elsewhere.
            self.entries.last_mut().into_iter().for_each(|own| own.ends_list = true);
        } else {
            self.list(listed, items);
            self.push(Purpose::Step, &rest[1..]);
        }
        true
    }

    /// Takes "to 100 mL of water" as the end of the step that led into the list above it.
    pub(super) fn carries_on(&mut self, tokens: &[Token]) -> bool {
        let is_goal = |own: &Token| has("in|into|to", &own.word);
        let lead = self.entries.iter_mut().rev().take(LONGEST).find(|own| own.items.is_empty());
        let is_open = |lead: &&mut Entry| {
            let words = &lead.passage.tokens;
            let verb = words
                .iter()
                .position(doses)
                .filter(|_| lead.leads && lead.passage.purpose == Purpose::Step);
            verb.is_some_and(|at| !words[at..].iter().any(is_goal))
                && !opens(words, "to a|to the|in|into")
        };
        let is_placed = is_goal(&tokens[0])
            && !tokens[0].is_capitalised()
            && !says(tokens, "with")
            && self.blocks[self.at].form == Form::Paragraph
            && (tokens[0].word != "to" || tokens.len() > 3);
        lead.filter(is_open)
            .filter(|_| is_placed)
            .map(|lead| lead.passage.tokens.extend_from_slice(tokens))
            .is_some()
    }

    fn next_is_item(&self) -> bool {
        self.blocks.get(self.at + 1).is_some_and(|own| item::items(&own.tokens).is_some())
    }

    /// Takes "Combine these in a flask: 5 g NaCl, …" as a step and a list, if it is that.
    pub(super) fn led_list(&mut self, tokens: &[Token]) -> bool {
        let is_mark = |at: &usize| {
            has(":|contains|comprises", &tokens[*at].word)
                || opens(&tokens[at - 1..], "consists of|composed of")
        };
        let marks = (1..tokens.len()).filter(is_mark).filter(|at| {
            tokens.get(at + 1).is_some_and(|own| {
                own.spaced || own.number.is_some() && tokens[at - 1].number.is_none()
            }) && !grammar::states(tokens)
        });
        let by_mark =
            marks.take(2).find_map(|at| Some((at, at + 1, item::items(&tokens[at + 1..])?)));
        // "Add 5g NaCl 5g tryptone".
        let run_on = || {
            let items =
                item::items(tokens.get(1..)?).filter(|own| own.len() > 1 && doses(&tokens[0]))?;
            (!says(tokens, ",|and|to|in|with|+|;")).then_some((1, 1, items))
        };
        let Some((end, start, items)) = by_mark.or_else(run_on) else { return false };
        let lead = &tokens[..end];
        let is_step = starts_with_verb(lead)
            || lead.iter().any(doses)
            || names_vessel(lead)
            || opens(lead, "in|into|to");
        if says(lead, "optional|if|or|alternatively")
            || (!is_step
                && !says(
                    &tokens[..=end],
                    "contains|comprises|consists|composed|need|needs|requires|recipe",
                ))
        {
            return false;
        }
        self.push(if is_step { Purpose::Step } else { Purpose::Note }, lead).leads = true;
        self.list(&tokens[start..], items);
        true
    }
}
