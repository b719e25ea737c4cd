//! Which blocks are titles and headings.

use super::layout::{Block, Form};
use super::sentences::sentences;
use super::token::Token;
use super::traits::{
    commands, doses, has_passive, names_labware, names_product, opens, says, starts_like_step,
    volumes,
};
use crate::grammar;
use crate::grammar::item::{self, Item, Portion};
use crate::grammar::lexicon::{self, has};
use crate::verbs;

/// How many blocks ahead a heading's text is looked at.
const AHEAD: usize = 40;

/// A marked heading that reads as a step is one, unless the text under it spells the step out.
fn is_marked_heading(tokens: &[Token], later: &[Block], is_first: bool) -> bool {
    let is_text = |block: &&Block| block.form != Form::Heading;
    let body: Vec<_> =
        later.iter().take_while(|block| is_first || is_text(block)).filter(is_text).collect();
    let spells_it_out =
        !grammar::has_quantity(tokens) || body.iter().any(|own| grammar::has_quantity(&own.tokens));
    let is_aim = opens(tokens, "make|prepare") && grammar::has_dose(tokens);
    let is_order = if is_first && !is_aim { commands(tokens) } else { starts_like_step(tokens) };
    let is_name = tokens.get(1).is_some_and(|own| has("buffer|solution|mix|medium", &own.word));
    let leads = says(tokens, "following")
        || (tokens.iter().any(doses)
            && grammar::gives_amount(tokens)
            && !is_first
            && body.iter().all(|own| item::items(&own.tokens).is_some()));
    !is_order || is_name || (!body.is_empty() && spells_it_out && !leads)
}

pub(super) fn is_heading(block: &Block, later: &[Block], is_first: bool) -> bool {
    let (tokens, later) = (block.tokens.as_slice(), &later[..later.len().min(AHEAD)]);
    if block.form == Form::Heading {
        return is_marked_heading(tokens, later, is_first);
    }
    let Some(next) = later.first().filter(|_| tokens.len() <= 45) else { return false };
    let stands_out = is_first || block.ends_with(":") || block.form == Form::Bold;
    let is_plain = matches!(block.form, Form::Paragraph | Form::Bold);
    let starts_list =
        item::items(&next.tokens).is_some() || matches!(next.form, Form::Row | Form::Caption);
    if !is_plain
        && !(starts_list
            && block.form != Form::Row
            && (block.ends_with(":") || names_product(tokens) && block.form == Form::Numbered))
    {
        return false;
    }
    // "Urea (3 g) was placed in a flask" has its verb after the bracket.
    if has_passive(tokens) && grammar::gives_amount(tokens) {
        return false;
    }
    let outside: Vec<_> = tokens.iter().take_while(|own| own.word != "(").cloned().collect();
    if says(&outside, "optionally|alternatively|if|each|times|twice")
        || says(&outside, "or") && !is_first
    {
        return false;
    }
    let is_aim = opens(
        tokens,
        "how to|to make|to prepare|making|preparing|preparation of|for|per|recipe for",
    );
    if is_aim || (opens(tokens, "make|prepare") && !names_labware(tokens)) {
        let is_stated =
            !is_aim && grammar::has_dose(tokens) && (block.ends_with(".") || !starts_list);
        let acts = tokens.iter().skip(2).any(|own| doses(own) && !has("mix|dilute", &own.word))
            || tokens.iter().skip(3).any(|own| {
                verbs::is_verb(&own.word)
                    && !own.is_capitalised()
                    && !has("mix|wash|extract|use", &own.word)
            });
        let has_text = later.iter().any(|own| {
            grammar::has_quantity(&own.tokens) || own.tokens.iter().any(|own| own.number.is_some())
        });
        let is_noted = opens(tokens, "making|preparing")
            && !block.ends_with(".")
            && !grammar::has_dose(&outside);
        return (stands_out || starts_list || is_noted)
            && !is_stated
            && !acts
            && (is_aim || has_text || !tokens.iter().any(|own| own.number.is_some()))
            && !says(tokens, "following");
    }
    if let Some([own]) = item::items(tokens).as_deref() {
        return is_product(own, block, later, is_first);
    }
    let is_main = |token: &&Token| {
        token.is_word() && !lexicon::is_function_word(&token.word) && !lexicon::is_unit(&token.word)
    };
    let main_words: Vec<_> = outside.iter().filter(is_main).collect();
    let title_case = main_words.iter().all(|token| token.text.contains(char::is_uppercase));
    if starts_like_step(tokens) {
        let is_name = tokens.get(1).is_some_and(|own| has("buffer|solution|medium|#", &own.word))
            && !doses(&tokens[0])
            && outside.len() <= 4
            || is_first && is_named_for_a_verb(&outside);
        let concrete = grammar::has_quantity(tokens) || names_labware(tokens);
        let describes =
            has("dry|light|warm|cool", &tokens[0].word) && main_words.len() == tokens.len();
        let is_titled = (title_case || describes)
            && main_words.len() > 1
            && !concrete
            && !block.ends_with(".|:");
        let is_stage = block.form == Form::Bold
            && !concrete
            && next.form != Form::Bold
            && !block.ends_with(".|:");
        // "Quench for ChIP", "Spray bottle for the lab".
        let is_noun = is_first
            && !grammar::has_quantity(tokens)
            && !block.ends_with(".|:")
            && lexicon::at_name_word(grammar::Cursor::new(tokens))
            && tokens.iter().take(3).any(|own| own.word == "for")
            && !has("mix|shake|spin|cool|warm|dry|rest|chill|store|rinse|wash", &tokens[0].word);
        return (stands_out || block.after_gap)
            && (is_noun || is_name || (is_first && is_titled) || is_stage);
    }
    let titled = title_case && main_words.len() > 1;
    let is_one = sentences(tokens).len() == 1;
    if tokens.iter().any(|own| own.word == "=")
        || super::terse::leading_items(tokens).is_some_and(|own| {
            !own.1.is_empty() && tokens[0].number.is_some() && !names_product(tokens)
        })
        || super::labels::run_in(tokens).is_some() && grammar::gives_amount(tokens)
    {
        return false;
    }
    let gerund = tokens[0].word.ends_with("ing") && !has("using|holding", &tokens[0].word);
    let is_led = opens(tokens, "in|into|to|with|using|on");
    let is_named =
        is_first && next.after_gap && !block.ends_with(".|:") && !grammar::states(tokens);
    let about_the_bench = is_led
        || (names_labware(&outside) && says(&outside, "the|a|an") && !titled && !gerund)
        || (names_labware(&outside)
            && block.ends_with(":")
            && outside.len() <= 4
            && !says(&outside, "plates"));
    let is_verb = |own: &Token| {
        verbs::is_action(&own.word) && !has("mix|stop|dry|run|shake|transfer|heat", &own.word)
            || has("was|were|is|are", &own.word)
    };
    let acts = !titled
        && outside.iter().skip(1).any(is_verb)
        && (grammar::has_quantity(&outside) || !is_first || says(&outside, "the|it"));
    let is_told = verbs::from_past(&tokens[0].word).is_some()
        && (grammar::has_quantity(&outside) || says(&outside, "the"));
    let doses = (0..outside.len())
        .filter(|at| {
            outside[*at].number.is_some()
                && grammar::has_dose(&outside[*at..outside.len().min(at + 2)])
        })
        .count();
    let is_weighed = matches!(tokens, [.., number, unit] if number.number.is_some() && (has("g|mg", &unit.word) || has("ml|ul", &unit.word) && !block.after_gap));
    let dosed = (is_weighed && !is_first)
        || doses > 1
        || (doses == 1 && tokens[0].number.is_some() && !names_product(tokens));
    let may_be_stopped = title_case
        || (is_first
            && outside.len() <= 12
            && !grammar::states(tokens)
            && !grammar::names_a_person(tokens)
            && !grammar::has_dose(&outside));
    let is_set_off = block.after_gap
        && !block.ends_with(".")
        && outside.len() <= 8
        && (names_product(tokens)
            || titled
            || starts_list
            || next.number == Some(1)
            || gerund
            || opens(tokens, "day|part"));
    let is_stage = outside.len() <= 4 && opens(tokens, "day|part|the day|next day|the next day");
    (stands_out
        || is_set_off
        || is_stage
        || (starts_list && names_product(tokens) && !block.ends_with(".")))
        && is_one
        && (!about_the_bench || is_named)
        && !dosed
        && !acts
        && !is_told
        && (!block.ends_with(".") || may_be_stopped)
}

/// Whether a line like "1 M Tris (500 mL)" names what is made, and not what goes into it.
fn is_product(own: &Item, block: &Block, later: &[Block], is_first: bool) -> bool {
    let may_name = block.after_gap
        && (own.name[0].number.is_some()
            || own.quantity().is_none()
            || names_product(&block.tokens)
            || block.form == Form::Bold
            || later[0].form != block.form);
    if !(is_first || may_name || block.ends_with(":")) {
        return false;
    }
    let list: Vec<_> = later.iter().map_while(|own| item::items(&own.tokens)).flatten().collect();
    let is_set_off = block.ends_with(":")
        || block.form == Form::Bold
        || (block.after_gap
            && (later[0].after_gap
                && !later.get(1).is_some_and(|own| {
                    own.after_gap && !list.is_empty() && own.form == Form::Paragraph
                })
                || later[0].form != block.form));
    let is_water = |tokens: &[Token]| super::Called::new(tokens).is_water;
    if own.portion == Portion::Total || own.portion == Portion::UpTo || is_water(&own.name) {
        return false;
    }
    let is_named =
        names_product(&block.tokens) || (says(&own.amount, "x|×") && !own.amount.is_empty());
    let Some(quantity) = own.quantity() else {
        let is_like = |other: &Item| matches!(other.portion, Portion::Strength | Portion::Final);
        return !list.first().is_some_and(is_like) && (is_first || is_set_off || !list.is_empty())
            || is_named
            || is_set_off && is_first
            || block.ends_with(":");
    };
    if own.portion == Portion::PerLitre || quantity.dimension != grammar::Dimension::Ml {
        // "Iron standard, 200 mg/L", above the steps that make it.
        let is_title =
            own.portion == Portion::PerLitre && is_first && is_set_off && list.is_empty();
        return is_title || (block.ends_with(":") && list.len() > 1);
    }
    let liquids: f64 =
        list.iter().filter(|own| own.portion == Portion::Dose).filter_map(Item::ml).sum();
    let is_made_up = later.iter().any(|block| {
        volumes(&block.tokens).any(|(ml, _)| ml == quantity.value)
            && says(&block.tokens, "to|total|volume|ad")
    });
    let has_water = later.iter().any(|block| block.tokens.chunks(1).any(is_water));
    let has_solute = list.iter().any(|own| !is_water(&own.name)) || list.is_empty();
    let is_bracketed = says(&block.tokens, "(|for|makes")
        && block.tokens[0].number.is_none_or(|_| block.tokens[0].span != own.amount[0].span);
    let has_strength = own.name[0].number.is_some();
    // So much of one liquid, and no water for several solids, is what they make.
    let is_calculated = list
        .iter()
        .any(|own| matches!(own.portion, Portion::Strength | Portion::Final | Portion::PerLitre));
    let needs_water = is_calculated || list.iter().filter(|own| own.ml().is_none()).count() > 2;
    let is_whole = liquids <= quantity.value * 1.05
        && has_solute
        && (has_water || is_made_up || needs_water || liquids >= quantity.value * 0.95);
    let is_like_the_rest = !list.is_empty()
        && !is_set_off
        && !is_named
        && !is_bracketed
        && !has_strength
        && !is_made_up
        && !needs_water
        && (block.tokens[0].span == own.amount[0].span) == later[0].tokens[0].number.is_some();
    block.ends_with(":")
        || (is_bracketed && is_first && (is_set_off || is_whole || list.is_empty()))
        || (is_whole && !is_like_the_rest && (is_first || is_set_off))
}

/// "Transfer buffer (1 L)" measures out nothing.
fn is_named_for_a_verb(outside: &[Token]) -> bool {
    matches!(outside, [verb, product] if verb.word == "transfer" && product.word == "buffer")
}
