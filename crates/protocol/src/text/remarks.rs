//! Sentences that describe, and ask for nothing.

use super::token::Token;
use super::traits::{
    doses, find, names_labware, opens, orders, says, starts_like_step, starts_with_verb, unled,
};
use crate::grammar::lexicon::{self, has};
use crate::grammar::{self, Cursor};
use crate::verbs;

const AUXILIARIES: &str = "is|are|was|were|will|won't|should|shouldn't|must|can|cannot|can't|could|may|\
    might|would|has|have|had|does|doesn't|isn't|aren't|it's|that's|they're|you'll|needs|tends|tend";
/// Verbs of the third person that tell how things are or go.
const TELLING: &str = "takes|took|keeps|lasts|makes|yields|gives|serves|prepares|produces|helps|\
    prevents|ensures|causes|allows|avoids|reduces|improves|works|worked|turns|turned|becomes|became|\
    changes|looks|looked|appears|appeared|fizzes|foams|tastes|smells|dissolves|forms|precipitates|\
    degrades|stays|remains|contains|corresponds|equals|depends|varies|means|results|releases|\
    generates|describes|provides|seems|occurs|happens|expires|oxidizes|oxidises|evaporates|\
    solidifies|sets|burns|stains|absorbs|requires|uses|gets|goes|clears|drops|rises|matters|\
    lives|grows|reacts|creates|kills|inhibits|likes|sticks|settles|crashes";
/// What a mixture does by itself.
const CHANGES: &str = "turn|become|change|look|appear|fizz|foam|bubble|taste|smell|dissolve|take|\
    keep|give|make|get|go|read|be|remain|stay|form|last|have|feel|see|yield|precipitate|work|need";
/// Participles that tell where something is from, or what is usual.
const STATIVE: &str = "adapt|adapted|modified|described|obtained|purchased|developed|used|tested|\
    observed|based|recommended|required|needed|expected|intended|designed|optimized|optimised|\
    preferred|supplied|provided|shown|listed|given|called|calculated|derived|published|\
    concentrated|saturated|colored|coloured|red|left|finished|done|completed|suited|considered";
const ADVICE: &str = "see|refer to|be careful|be aware|be patient|take care|beware|remember that|\
    note that|please note|please see|please refer|notice that|keep in mind|bear in mind|expect|\
    good luck|cheers|done|that's it|don't worry|do not worry|adapted from|modified from|based on|\
    taken from|recipe from|protocol from|courtesy of|copyright|©|last updated|written by|created by|\
    prepared by|table|figure|fig|for more|for further|for details|for example|eg|\
    use fresh|use immediately|use at|use as|use the same day|handle|work in|work under|\
    work quickly|work on|always prepare fresh|always make fresh|always wear|\
    always handle|always work|scale up|scale down|scale as|end of|no need|ready|much easier|\
    much better|much cheaper|calculated concentration|actual concentration|exact concentration|\
    transition range|use the hood|use the fume hood|use a fume hood|\
    discard any that|discard any unused|discard any leftover|discard unused|discard leftover";
/// Any amount after these is that of a batch.
const CHAT: &str = "we go through|we get through|we buy|we order|here's how|here is how|this is how|\
    let me know";
const OTHER_DAYS: &str = "next lesson|next class|next lab|next period|next week|tomorrow";
const CHECKS: &str = "make sure|be sure|ensure";
/// A few words with one of these and no verb say what the product is like.
const QUALITIES: &str = "stable|unstable|sensitive|light-sensitive|toxic|corrosive|flammable|harmful|\
    hazardous|irritant|carcinogen|carcinogenic|mutagen|neurotoxin|exothermic|hygroscopic|good|\
    enough|sufficient|suitable|shelf|expiry|useful|used|al|page|version|safe|\
    reusable|hot|viscous|sticky|smelly|fragile|expensive|sterile";
/// A sentence with an amount and one of these tells of the result.
const YIELDS: &str = "volume|yield|yields|makes|make|enough|sufficient|total|gives|give|produces|\
    prepares|corresponds|equals|equivalent|recipe|protocol|aliquots|have|approximately|weighs|\
    weigh|concentration|results|serves|amounts|quantities|typically|usually|uses";
const SUBORDINATORS: &str =
    "once|when|after|before|while|until|to|for|in|using|with|as|since|because|at|on";
/// A verb after one of these is no order.
const GUARDS: &str = "to|will|can|may|should|not|the|a|an|of|this|must|might|is|are|be|it|they|you|\
    we|does|master|would|could|in|for|with|very|too|and|or";

/// It describes, and nothing in it could be asking for something to be done.
pub(super) fn is_remark(tokens: &[Token]) -> bool {
    let tokens = unbracketed(tokens);
    if tokens.is_empty() || grammar::names_a_person(tokens) || says(tokens, "spilled|spilt") {
        return false;
    }
    if grammar::wanted_ml(tokens).is_some() {
        return true;
    }
    let has_dose = grammar::gives_amount(tokens);
    let is_another_time = find(tokens, "next time|last time|in future|in the future").is_some()
        && find(tokens, "this time|same as|as last time|like last time").is_none()
        || opens(tokens, "you will|you'll|we will|we'll") && find(tokens, OTHER_DAYS).is_some();
    if is_another_time && !(has_dose && tokens.iter().any(doses)) {
        return true;
    }
    // "Thin it with water so that it pours" is an order, whatever its second half says.
    let opening =
        tokens.split(|own| has(",|;|so|because|until", &own.word)).next().unwrap_or(tokens);
    if opening.len() < tokens.len()
        && finite(opening).is_none()
        && grammar::unmeasured::is_added(opening)
    {
        return false;
    }
    let outside = tokens.split(|own| own.word == "(").next().unwrap_or(tokens);
    if opens(outside, "no")
        && find(outside, "this time").is_some()
        && outside.len() < 8
        && !grammar::has_quantity(outside)
    {
        return true;
    }
    let is_about_a_gel = says(tokens, "bp|kb") && says(tokens, "runs|run|migrates");
    if !has_dose
        && (is_about_a_gel || opens(tokens, "good for|stable for|keeps for|lasts for"))
        && !orders_later(tokens)
    {
        return true;
    }
    // "2 mol/L x 0.1 L x 68 g/mol = 13.6 g".
    let is_sum = says(tokens, "=")
        && says(tokens, "x|×|*")
        && says(tokens, "mol")
        && !tokens.iter().any(doses);
    if is_sum || (opens(tokens, "reusable") && !has_dose) {
        return true;
    }
    if opens(tokens, CHAT) && !says(tokens, ":|add|dissolve|mix|weigh") {
        return true;
    }
    // "Weigh it in the hood" is about how the steps that follow are to be done.
    if opens(tokens, "weigh it|weigh this|weigh them")
        && says(tokens, "hood")
        && !grammar::has_quantity(tokens)
        && !says(tokens, "add|into|dissolve")
    {
        return true;
    }
    let is_advice = opens(tokens, ADVICE) && !opens(tokens, "table salt|table sugar");
    if is_advice || (opens(tokens, CHECKS) && !opens(tokens, "make sure to|be sure to|ensure to")) {
        let is_state = !is_advice && says(tokens, "closed|open|on|off|capped|tared|shut|empty");
        let is_caption = opens(tokens, "table|figure|fig|eg|for example|use at");
        return (!has_dose || is_caption) && !is_state && (is_caption || !orders_later(tokens));
    }
    if opens(tokens, "if|optional|optionally|alternatively|otherwise|unless|ie") {
        return false;
    }
    let is_repeat = opens(tokens, "did") && says(tokens, "times|twice|thrice|again");
    if opens(tokens, "what|what's|why|how|does|did|which|no")
        && !has_dose
        && !orders_later(tokens)
        && !opens(tokens, "no more than|no longer than")
        && !is_repeat
    {
        return true;
    }
    let Some(finite) = finite(tokens) else {
        let is_plain =
            !starts_like_step(tokens) && !tokens.iter().any(doses) && !orders_later(tokens);
        let is_yield = opens(tokens, "enough|sufficient");
        return is_plain
            && (!has_dose || is_yield)
            && ((says(&tokens[..tokens.len().min(3)], QUALITIES)
                || opens(&tokens[tokens.len() - 1..], QUALITIES))
                && !orders(tokens)
                || is_idle(tokens));
    };
    let is_noun = finite <= 3
        && tokens[1..finite.max(1)]
            .iter()
            .all(|own| !lexicon::is_function_word(&own.word) && own.number.is_none());
    let is_order = verbs::verb(&mut Cursor::new(unled(tokens))).is_some() && !is_noun
        || (starts_with_verb(tokens) && opens(tokens, "you|we"));
    if is_order
        || opens(tokens, lexicon::NEGATIONS)
        || orders_later(tokens)
        || grammar::states(tokens)
    {
        return false;
    }
    let is_itself = opens(
        tokens,
        "this protocol|this recipe|this experiment|this procedure|this method|the recipe|the protocol",
    );
    let mut finites = (finite..tokens.len()).filter(|at| has(AUXILIARIES, &tokens[*at].word));
    let asks = finites.any(|at| asks(&tokens[..at], &tokens[at..]));
    let is_told = tokens
        .windows(2)
        .any(|own| has("we|i", &own[0].word) && verbs::from_past(&own[1].word).is_some());
    let is_listed = has("contains|comprises|uses", &tokens[finite].word)
        && grammar::item::items(&tokens[finite + 1..]).is_some();
    let is_moved = is_listed
        || has("goes|gets|needs|requires", &tokens[finite].word)
            && (names_labware(tokens) || opens(&tokens[finite..], "goes in|goes into"))
            && !says(tokens, QUALITIES);
    let is_passive = tokens.windows(2).any(|own| {
        has("is|are|was|were|be|then", &own[0].word)
            && verbs::from_past(&own[1].word).is_some()
            && !has("stored|kept|left", &own[1].word)
    });
    let is_yield = !is_passive
        && says(tokens, YIELDS)
        && !tokens.iter().any(|own| doses(own) && !has("mix|weigh", &own.word));
    is_itself || (!asks && !is_told && !is_moved && (!has_dose || is_yield))
}

fn unbracketed(tokens: &[Token]) -> &[Token] {
    match tokens {
        [open, inside @ .., close]
            if open.word == "(" && close.word == ")" && !says(inside, "(") =>
        {
            inside
        }
        _ => tokens,
    }
}

/// Like "A classic": it has a subject, and no verb, amount or labware.
fn is_idle(tokens: &[Token]) -> bool {
    opens(tokens, "this|these|that|it|the|a|an|you|we|your|our|here|they|its")
        && !tokens.iter().any(|own| {
            verbs::is_action_in_any_form(&own.word) || verbs::from_past(&own.word).is_some()
        })
        && !grammar::has_quantity(tokens)
        && !names_labware(tokens)
}

/// The index of the first verb that has a subject, outside any bracket.
fn finite(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    // The verb of "dry it until it is crisp" is that of a condition.
    let end =
        tokens.iter().skip(1).position(|own| has("until|while|since|because|if|when", &own.word));
    (0..end.map_or(tokens.len(), |at| at + 1)).find(|&at| {
        let word = tokens[at].word.as_str();
        depth += i32::from(word == "(") - i32::from(word == ")");
        let before = at.checked_sub(1).map_or("", |at| tokens[at].word.as_str());
        let is_counted = at > 0 && tokens[at - 1].number.is_some() && word == "drops";
        let after_subject =
            has("this|it", before) && at == 1 && word.ends_with('s') && word.len() > 3;
        let recommends = has("we|i", before)
            && has("recommend|suggest|find|found|prefer|usually|typically|normally|like", word);
        depth <= 0
            && !is_counted
            && (has(AUXILIARIES, word) || has(TELLING, word) || after_subject || recommends)
    })
}

/// Whether a clause after the first is an order.
pub(super) fn orders_later(tokens: &[Token]) -> bool {
    let is_fronted = opens(tokens, SUBORDINATORS);
    let is_modal = says(tokens, "will|can|may|should|might|would|to");
    let end = find(tokens, "so|therefore|(").filter(|at| {
        !grammar::has_quantity(&tokens[*at..]) && tokens[*at..].iter().all(|own| own.word != "then")
    });
    let end = end.filter(|at| tokens[*at].word != "(" || tokens[tokens.len() - 1].word == ")");
    (1..end.unwrap_or(tokens.len())).any(|at| {
        let before = tokens[at - 1].word.as_str();
        let is_joined = has(",|;|:|-|then|so|but", before) || (before == "and" && !is_modal);
        let is_next = (is_joined && starts_with_verb(&tokens[at..]))
            || (is_fronted && !has(GUARDS, before) && verbs::is_action(&tokens[at].word));
        is_next && !(has("cool|warm|dry|clean", &tokens[at].word) && at + 1 == tokens.len())
    })
}

/// Whether the verb that `rest` begins with says that something is to be done, or was.
fn asks(subject: &[Token], rest: &[Token]) -> bool {
    let auxiliary = rest[0].word.as_str();
    let is_subordinate =
        subject.iter().rev().take_while(|own| own.word != ",").any(|own| {
            has("that|which|until|when|once|if|because|as|since|after|before", &own.word)
        });
    let is_hopeful =
        has("can|could|may|might|would|cannot|can't|won't|shouldn't|tends|tend", auxiliary);
    if is_subordinate
        || subject.rsplit(|own| own.word == ";").next().is_some_and(|own| opens(own, "no"))
        || subject.last().is_some_and(|own| has(AUXILIARIES, &own.word))
    {
        return false;
    }
    let mut cursor = Cursor::new(&rest[1..]);
    let mut is_passive = has("is|are|was|were", auxiliary);
    loop {
        let is_be = cursor.eat("be|been");
        is_passive |= is_be;
        if !is_be
            && !cursor.eat("then|now|also|to|need|have|first|next|all")
            && !lexicon::manner(&mut cursor)
        {
            break;
        }
    }
    let is_past = has("was|were|has|have|had", auxiliary);
    // An adverb that no list has must not turn "was … poured" into a remark.
    cursor.attempt(|c| {
        let adverb = c.advance().filter(|own| is_past && is_passive && own.is_word())?;
        let is_other = verbs::from_past(&adverb.word).is_none()
            && !lexicon::is_function_word(&adverb.word)
            && !has("not|never|already|previously|well", &adverb.word);
        verbs::from_past(c.peek()).filter(|_| is_other)
    });
    let word = cursor.peek();
    let obliges = has("must|should|needs|has|have", auxiliary);
    if is_hopeful {
        return says(&rest[..rest.len().min(3)], "now|then") && !says(rest, "used|stored|kept");
    }
    if !is_passive {
        return verbs::is_action(word)
            && !has(CHANGES, word)
            && (obliges || opens(subject, "you|we|i"));
    }
    let is_kept = has("stored|kept|made|prepared|protected|handled|discarded|worn|disposed", word);
    let is_placed = obliges && names_labware(subject) && has("in|on|closed|open|empty", word);
    let is_done =
        verbs::from_past(word).is_some() || (word.ends_with("ed") && (is_past || obliges));
    is_placed || (is_done && !has(STATIVE, word) && (!is_kept || is_past))
}

/// Parts a step from the remark that follows it after a dash, a semicolon or a comma.
pub(super) fn parted(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    (1..tokens.len().min(300)).find(|&at| {
        let (mark, rest) = (&tokens[at], &tokens[at + 1..]);
        depth += i32::from(mark.word == "(") - i32::from(mark.word == ")");
        let is_strong = mark.word == ";"
            || (mark.word == "-" && mark.spaced && rest.first().is_some_and(Token::is_word));
        let is_weak = mark.word == ","
            && opens(rest, "this|it|they|there|takes|should take|which takes")
            && !opens(tokens, SUBORDINATORS);
        depth == 0
            && (is_strong || is_weak)
            && is_remark(rest) != is_remark(&tokens[..at])
            && (starts_with_verb(if is_remark(rest) { tokens } else { rest })
                || is_strong && is_remark(rest) && verbs::from_past(&tokens[0].word).is_some())
    })
}
