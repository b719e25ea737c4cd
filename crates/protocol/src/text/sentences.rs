//! A block's tokens to sentences.

use super::token::Token;
use crate::grammar::Cursor;
use crate::grammar::asides::is_reagent;
use crate::grammar::lexicon::{self, has};
use crate::verbs;

/// A full stop after one of these never ends a sentence.
const SHORTENED: &str = "approx|appr|ca|mr|mrs|dr|prof|st|cat|fig|figs|ref|vs|cf|resp|incl|abt";
/// After one of these it does only if a new sentence plainly follows.
const MAY_BE_SHORTENED: &str = "no|conc|aq|dil|deg|vol|wt|mol|temp|soln|sol|max|etc|al|inc|ltd|co|\
    sp|spp|sat|dist|dest|bidest|demin|anhyd|anh|abs|eq|equiv|pp|eg|ie|qs|rt|mw|fw|di";
/// Written with a full stop after each letter.
const DOTTED: &str = "eg|ie|qs|qsp|nb|rt|on|od|mw|fw|di|aka|rpm|am|pm|usp|cc";
/// Verbs that begin a step wherever they are capitalised.
const PLAIN_VERBS: &str = "add|adjust|allow|autoclave|bring|centrifuge|combine|discard|dissolve|\
    fill|incubate|invert|keep|label|let|make|measure|place|pour|put|remove|repeat|stir|store|\
    swirl|vortex|wait|weigh|shake|sterilize|sterilise|boil|aliquot|dilute|pipette|resuspend";
/// After any other verb, these show that it is no part of a name.
const AFTER_A_VERB: &str =
    "well|the|it|until|thoroughly|gently|briefly|up|down|sterilize|sterilise";

/// Each sentence, without the mark that ends it.
pub(super) fn sentences(tokens: &[Token]) -> Vec<Vec<Token>> {
    let tokens = undotted(tokens);
    let mut sentences = vec![Vec::<Token>::new()];
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 && sentences.last().is_some_and(|own| begins_anew(own, &tokens[at..])) {
            sentences.push(Vec::new());
        }
        let sentence = sentences.last_mut().expect("there is always one");
        match token.word.as_str() {
            "(" => depth += usize::from(tokens[at..].iter().take(60).any(|t| t.word == ")")),
            ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !has(".|!|?", &token.word) {
            sentence.push(token.clone());
        } else if depth == 0 && !abbreviates(sentence.last(), &tokens[at + 1..]) {
            sentences.push(Vec::new());
        }
    }
    for sentence in &mut sentences {
        while sentence.pop_if(|last| has(",|;", &last.word)).is_some() {}
    }
    if sentences.len() > 1 {
        sentences.pop_if(|last| is_signature(last));
    }
    // A dash may part a title from its text.
    for sentence in
        sentences.iter_mut().filter(|own| own.first().is_some_and(|own| own.word == "-"))
    {
        sentence.remove(0);
    }
    sentences.retain(|sentence| sentence.iter().any(|own| own.is_word() || own.number.is_some()));
    sentences
}

/// "- Dana".
fn is_signature(tokens: &[Token]) -> bool {
    matches!(tokens, [dash, name] if dash.word == "-"
        && name.is_capitalised()
        && !verbs::is_verb(&name.word)
        && !is_reagent(&name.text))
}

/// Makes one token of "e.g.", and of the "E." of "E. coli".
fn undotted(tokens: &[Token]) -> Vec<Token> {
    let is_letter = |own: &Token| own.is_word() && own.text.chars().count() == 1;
    let (mut found, mut at) = (Vec::<Token>::new(), 0);
    while let Some(token) = tokens.get(at) {
        let (mut word, mut end) = (String::new(), at);
        while word.len() < 3
            && tokens.get(end).is_some_and(|own| is_letter(own) && (end == at || !own.spaced))
        {
            word += &tokens[end].word;
            end += 1 + usize::from(tokens.get(end + 1).is_some_and(|own| own.word == "."));
        }
        let is_measured = found.last().is_some_and(|own| own.number.is_some() || own.word == "°");
        let is_genus = matches!(&tokens[at..], [genus, stop, species, ..]
            if is_letter(genus) && genus.is_capitalised() && stop.word == "." && !is_measured
                && species.text.len() > 3 && species.text.chars().all(char::is_lowercase)
                && !verbs::is_verb(&species.word) && !lexicon::is_function_word(&species.word)
                && !found.last().is_some_and(|own| has("tube|flask|solution|buffer|beaker", &own.word)));
        if is_genus {
            end = at + 2;
        } else if word.len() < 2 || !has(DOTTED, &word) {
            found.push(token.clone());
            at += 1;
            continue;
        }
        let text = tokens[at..end].iter().map(|own| own.text.as_str()).collect();
        let span = token.span.to(tokens[end - 1].span);
        found.push(Token {
            text,
            word: if is_genus { token.word.clone() } else { word },
            span,
            ..token.clone()
        });
        // The last full stop may also end the sentence.
        let may_end = !is_genus && !has("eg|ie|aka|qs|qsp|nb", &found[found.len() - 1].word);
        at = end - usize::from(may_end && tokens[end - 1].word == ".");
    }
    found
}

pub(super) fn always_shortens(before: &Token, after: &Token) -> bool {
    has(SHORTENED, &before.word) && !verbs::is_verb(&after.word)
}

/// Whether the full stop between them only shortens the word before it.
fn abbreviates(before: Option<&Token>, rest: &[Token]) -> bool {
    let (Some(before), Some(after)) = (before, rest.first()) else { return false };
    let starts_step = verbs::is_verb(&after.word)
        || has("keeps|lasts|makes|yields|stable", &after.word)
        || (Cursor::new(rest).sees(lexicon::CONNECTIVES) && after.word != "and");
    let is_mark = has(",|;|:|)|/|=", &after.word);
    let is_plain = after.is_capitalised() && after.text.chars().skip(1).all(char::is_lowercase);
    let is_sentence = is_plain && lexicon::is_function_word(&after.word);
    let is_mass = has("g|gm|gr|mg|ml|oz|tsp|tbsp|fl", &before.word);
    // Either "5 g. NaCl", or the end of a sentence.
    let is_named = is_mass
        && rest.iter().take(4).all(|own| !has("is|are|was|will|should|can", &own.word))
        && !is_plain;
    let is_last_word = is_plain && has("etc|rt|vol|temp|soln", &before.word);
    always_shortens(before, after)
        || is_mark
        || (!after.spaced && has("com|org|io|edu|net|md|html|pdf|txt|xlsx", &after.word))
        || (has(MAY_BE_SHORTENED, &before.word) && !(starts_step || is_sentence || is_last_word))
        || (lexicon::is_unit(&before.word)
            && after.is_word()
            && !starts_step
            && (!after.is_capitalised() || is_named || has("oz|tsp|tbsp|fl", &before.word)))
}

/// Whether a sentence begins at `rest`, though no full stop has ended the one before.
fn begins_anew(sentence: &[Token], rest: &[Token]) -> bool {
    let (Some(last), [first, after @ ..]) = (sentence.last(), rest) else { return false };
    if !first.is_capitalised() {
        return false;
    }
    let next = after.first().map_or("", |own| own.word.as_str());
    let is_label = has("note|notes|nb|tip|warning|caution|important|optional", &first.word);
    let is_aside = sentence[0].word == "(" && last.word == ")" && sentence.len() > 4;
    if (is_label && next == ":" && sentence.len() > 2) || is_aside {
        return true;
    }
    let is_ordinary = first.text.chars().skip(1).all(char::is_lowercase);
    let leads_on = (lexicon::is_function_word(&last.word)
        && !has(
            "well|overnight|times|twice|it|them|thoroughly|gently|briefly|completely",
            &last.word,
        ))
        || has(":|-|(|/|=|;|&|+", &last.word)
        || Cursor::new(std::slice::from_ref(last)).sees(lexicon::CONNECTIVES);
    let recent = &sentence[sentence.len().saturating_sub(60)..];
    if !is_ordinary || leads_on || !recent.iter().any(|own| verbs::is_verb(&own.word)) {
        return false;
    }
    // In "Mix Well And Store Cold", capitals mean nothing.
    let words = recent.iter().filter(|own| own.is_word() && !lexicon::is_unit(&own.word));
    let is_title_case = words.clone().all(Token::is_capitalised)
        && after.first().is_none_or(Token::is_capitalised)
        && recent.iter().all(|own| own.number.is_none());
    let is_noun =
        Cursor::new(rest).probe(|c| lexicon::noun(c).is_some() && c.rest().len() < after.len());
    let is_named = has("buffer|solution|mix|medium|reagent|bar", next);
    let is_verb = has(PLAIN_VERBS, &first.word)
        && !(first.word == "dilute" && lexicon::is_unit(&last.word))
        || (verbs::is_verb(&first.word)
            && (has(AFTER_A_VERB, next)
                || has("heat|cool|transfer", &first.word) && has("to|at|for", next)));
    let is_opener = has("then|once|this", &first.word) || (first.word == "do" && next == "not");
    !is_title_case
        && !is_noun
        && !is_named
        && (is_verb || is_opener)
        && (sentence.len() > 1 || verbs::is_verb(&last.word))
}
