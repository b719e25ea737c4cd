//! Words within a step that ask for nothing: remarks in brackets, reasons and purposes.

use std::ops::Range;

use labwright_world::Reagent;
use labwright_world::reagent::Dosed;

use super::lexicon::{self, at_name_word, has};
use super::sentence::at_next_clause;
use super::{Cursor, Quantity, gives_amount, has_dose, quantity};
use crate::text::Token;
use crate::verbs::{self, Verb};

/// What a step may be said to be for, after "to".
const AIMS: &str = "ensure|make sure|avoid|prevent|minimize|minimise|maximize|maximise|remove|\
    help|aid|allow|keep|speed|speed up|facilitate|resuspend|re-suspend|suspend|pellet|sterilize|\
    sterilise|collect|reduce|increase|protect|stop|start|initiate|achieve|precipitate|lyse|\
    inactivate|denature|melt|degas|promote|improve|assist|accelerate|hasten|limit|maintain|\
    preserve|eliminate|get rid|release|separate|distribute|disperse|homogenize|homogenise|wet|\
    hydrate|rehydrate|solubilize|solubilise|break|clear|clarify|quench|activate|develop|settle|\
    equilibrate|reach equilibrium|incorporate|exclude|inhibit|kill|confirm|verify|see|check|finish|complete|\
    encourage|enable|guarantee|solidify|bring down|loosen|dislodge|serve|act|be|let|compensate|dilute|swell|\
    match|mimic|simulate|mask|chelate|buffer|neutralize|neutralise|acidify|stabilize|stabilise|\
    thicken|gel|fix|stain|colour|color|sweeten|select|induce|digest|drive|extend|lower|raise|wash down|rinse down";
const REASONS: &str = "so that|so as to|so as not to|in order to|in order not to|because|since|\
    as|which|making sure|ensuring|trying|being careful|being sure|taking care|avoiding|without|\
    according to|following the|per the|as per|e g|eg|i e|ie|for example|such as|otherwise|\
    or else|thus|thereby|giving|resulting in|yielding|forming|leaving|keeping|wearing|\
    letting each|allowing each";
const OCCASIONS: &str = "before|prior to|after|just before|right before|immediately before|\
    immediately after|right after|upon|on the day|once|when|for|during|while|whilst";
const SUBJECTS: &str = "it|this|that|they|there|the|you|we|these|some|a|no|its";
const FINITES: &str = "is|are|was|were|will|should|may|can|might|would|does|won't|takes|turns|\
    becomes|gets|dissolves|makes|gives|helps|prevents|keeps|forms|lasts|needs|has|it's|tends|\
    stays|remains|appears|goes";

/// The outermost brackets, each with its marks.
fn brackets(tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if has("(|[", &token.word) {
            open.push(at);
        } else if has(")|]", &token.word)
            && let Some(start) = open.pop().filter(|_| open.is_empty())
        {
            found.push(start..at + 1);
        }
    }
    found.extend(open.first().map(|start| *start..tokens.len()));
    found
}

/// Whether what is inside a bracket could change what ends up in a vessel.
pub(crate) fn may_add(inside: &[Token]) -> bool {
    let mut cursor = Cursor::new(inside);
    cursor.eat("(|[");
    let says = |words| inside.iter().any(|token| has(words, &token.word));
    let repeats = says("repeat|duplicate|triplicate")
        || cursor.probe(|c| quantity::times(c).is_some() && c.sees(")|]"))
        || cursor.sees("x|×|per|each|for each|to each") && !says("l|liter|litre|ml");
    let adds = cursor.sees("and|plus|+|then|with|followed by|containing|including|also")
        || verbs::is_action(cursor.peek()) && !cursor.sees("use|make|start");
    repeats || (adds && gives_amount(inside))
}

/// The sentence with fewer and fewer of its brackets, for when it cannot be read with them.
pub(super) fn without_brackets(tokens: &[Token]) -> Vec<Vec<Token>> {
    let remarks: Vec<_> =
        brackets(tokens).into_iter().filter(|own| !may_add(&tokens[own.clone()])).collect();
    let is_plain = |own: &Range<usize>| {
        let mut cursor = Cursor::new(&tokens[own.start + 1..own.end]);
        let is_dose = quantity::quantity(&mut cursor).is_some();
        while super::strength::strength(&mut cursor).is_some() || cursor.eat(",") {}
        (is_dose || cursor.rest().len() + 2 < own.len()) && cursor.eat(")")
    };
    let without = |dropped: &[&Range<usize>]| -> Vec<Token> {
        let is_kept = |(at, _): &(usize, &Token)| !dropped.iter().any(|own| own.contains(at));
        tokens.iter().enumerate().filter(is_kept).map(|(_, token)| token.clone()).collect()
    };
    let wordy: Vec<_> = remarks.iter().filter(|own| !is_plain(own)).collect();
    let is_dose = |own: &Range<usize>| is_plain(own) && has_dose(&tokens[own.clone()]);
    let undosed: Vec<_> = remarks.iter().filter(|own| !is_dose(own)).collect();
    // A dose in brackets is dropped only where another comes just before it.
    let is_second = |own: &Range<usize>| {
        let item = tokens[..own.start].rsplit(|t| has("and|,|in|to|with|into", &t.word)).next();
        item.is_some_and(gives_amount)
    };
    let all: Vec<_> = remarks.iter().filter(|own| !is_dose(own) || is_second(own)).collect();
    let mut choices = vec![wordy, undosed, all];
    choices.dedup();
    choices.iter().filter(|own| !own.is_empty()).map(|own| without(own)).collect()
}

pub(crate) fn is_reagent(word: &str) -> bool {
    Reagent::look_up(word, Dosed::Unsaid).known_as.is_some()
}

/// Whether the next word may bear on what is moved, or how much of it.
pub(super) fn is_weighty(cursor: Cursor) -> bool {
    const WEIGHTY: &str = "each|every|per|except|half|double|twice|times|rest|remaining|remainder|\
        both|all|more|less|fewer|excess|equal|same|separate|separately|minus|plus|containing|\
        volume|volumes|ph|not|if|unless|optional|(";
    cursor.sees(WEIGHTY)
        || cursor.sees("g of|mg of|ml of|ul of|grams of")
        || cursor.probe(|c| quantity::number(c).is_some() && !cursor.sees("one"))
        || cursor.probe(|c| c.eat("and|with|+") && is_reagent(c.peek()))
}

/// Takes the words up to the next clause, unless they may add an amount.
fn rest_of_clause(cursor: &mut Cursor) -> Option<()> {
    let start = *cursor;
    while !cursor.is_done() && !at_next_clause(*cursor) {
        cursor.advance();
    }
    let words = cursor.since(start);
    let adds = |token: &Token| {
        has("containing|with|plus|+|and", &token.word)
            || verbs::bare_form(&token.word).is_some_and(|own| {
                verbs::is_action(&own) && !has("hold|make|give|get|take|obtain", &own)
            })
    };
    let fills = words.iter().any(|own| has("filled|topped|made|brought|diluted", &own.word))
        && super::top_up(words, Some(1.0)).is_some();
    (!(fills || gives_amount(words) && words.iter().any(adds))).then_some(())
}

/// "To avoid clumps", "instead of glucose".
pub(super) fn aim(cursor: &mut Cursor) -> Option<()> {
    cursor.eat(",");
    if cursor.eat("instead of|rather than|in place of|not|and not|but not") {
        return rest_of_clause(cursor);
    }
    cursor.need("to")?;
    let place = cursor.probe(|c| super::thing::thing(c, super::Setting::default()));
    place.is_none_or(|own| own.noun.is_none_or(|noun| !noun.is_vessel())).then_some(())?;
    while cursor.probe(|c| !c.sees(AIMS)) && lexicon::manner(cursor) {}
    // "To complete medium" and "to wet sand" say where to.
    let is_adjective = cursor.sees("complete|wet|clear|stop|start|check");
    // "To buffer A" and "to lower chamber" do too.
    let is_noun = cursor.sees("buffer|gel|stain|fix|lower|colour|color|digest|mask");
    cursor.need(AIMS)?;
    (!(is_adjective && at_name_word(*cursor))).then_some(())?;
    (!is_noun || cursor.sees("the|it|them")).then_some(())?;
    rest_of_clause(cursor)
}

/// "As it foams", "before use", "- this takes a while".
pub(super) fn reason(cursor: &mut Cursor) -> Option<()> {
    cursor.eat(",");
    cursor.need_not(
        "as well as|as needed|as required|as desired|as much|as many|for each|for every",
    )?;
    let is_timed = |c: &mut Cursor| {
        // An unknown word must not hide the time of "for a good 3 s".
        let is_next = c.probe(|c| {
            c.eat("a");
            at_name_word(*c)
                && c.advance().is_some()
                && quantity::quantity(c).is_some_and(|own| own.is_duration())
        });
        is_next
            || c.eat("a while|a few|several|some")
            || quantity::quantity(c).is_some()
            || quantity::number(c).is_some()
    };
    // Nor must it hide the step of "while mildly heating".
    let hides_a_step = cursor.probe(|c| {
        c.eat("while|whilst|before")
            && at_name_word(*c)
            && verbs::gerund(&mut { *c }).is_none()
            && c.advance().is_some()
            && verbs::gerund(c).is_some()
    });
    let is_reason = cursor.eat(REASONS);
    let is_led = is_reason
        || (cursor.eat(OCCASIONS) && !cursor.probe(is_timed) && !hides_a_step)
        || (cursor.eat("so|-") && !verbs::is_verb(cursor.peek()));
    is_led.then_some(())?;
    let start = *cursor;
    rest_of_clause(cursor)?;
    // "One after the other" gives an order, and no occasion.
    let is_ordering = cursor.since(start).iter().any(|own| has("other|another", &own.word));
    (is_reason || !(is_ordering || gives_amount(cursor.since(start)))).then_some(())
}

/// A clause that only tells: "it will turn blue".
pub(super) fn remark(cursor: &mut Cursor) -> Option<()> {
    let is_own = |token: &&Token| !has(",|;|then|until", &token.word);
    let mut head = cursor.rest().iter().take(7).take_while(is_own);
    let has_subject =
        cursor.sees(SUBJECTS) || (at_name_word(*cursor) && !verbs::is_verb(cursor.peek()));
    (has_subject && head.any(|token| has(FINITES, &token.word))).then_some(())?;
    let start = *cursor;
    rest_of_clause(cursor)?;
    let obliges =
        cursor.since(start).iter().any(|token| has("added|add|goes|need|needs|gets", &token.word))
            && (gives_amount(cursor.since(start)) || !start.sees("it|this"));
    (!obliges).then_some(())
}

/// What comes before the verb, and only says when or what for: "once it has set,".
pub(super) fn preface(cursor: &mut Cursor) -> Option<()> {
    cursor.eat("only");
    let start = *cursor;
    let is_aim = cursor.eat("to make|to prepare|to obtain|to get|to use|for");
    let is_led = is_aim
        || cursor.eat(OCCASIONS)
        || cursor.eat(REASONS)
        || cursor.eat("the next day|the following day|the day before|next day|the next morning|meanwhile|in the meantime|at this point|at the same time|in parallel")
        || (cursor.eat("to") && cursor.eat(AIMS));
    if !is_led {
        return circumstance(cursor);
    }
    cursor.eat("use|using|pouring|starting|autoclaving");
    (!start.sees("for each|for every|for both")).then_some(())?;
    let ends = |c: &Cursor| {
        c.sees(",|:")
            || c.probe(|c| c.eat("i|we") && verbs::is_action(c.peek()))
            || (verbs::is_action(c.peek())
                && !has("to|is|has|been", last(c.since(start)))
                && !at_name_word(*c))
    };
    while !ends(cursor) {
        cursor.advance()?;
    }
    let words = cursor.since(start);
    let is_timed = (0..words.len()).any(|at| {
        quantity::quantity(&mut Cursor::new(&words[at..]))
            .as_ref()
            .is_some_and(Quantity::is_duration)
    });
    // What is to be done to each of several, or meanwhile, is a part of the step.
    let is_weighty = (0..words.len()).any(|at| {
        let mut rest = Cursor::new(&words[at..]);
        let is_shared = start.sees("for") && rest.sees("each of|both|all of|every");
        // A wait for the room's temperature, in words that were not understood.
        let is_cooling = start.sees("when|once")
            && words[at..].iter().any(|own| own.word == "temperature")
            && words[at..].split_first().is_some_and(|(first, rest)| {
                first.word == "room" && !Cursor::new(rest).sees("temperature|temp")
            });
        is_shared
            || is_cooling
            || (start.sees("while|whilst")
                && verbs::gerund(&mut rest).is_some_and(Verb::is_agitation))
    });
    cursor.eat(",|:");
    (!cursor.is_done() && !is_timed && !is_weighty && (is_aim || !gives_amount(words)))
        .then_some(())
}

/// "With the stirrer running,": all before a comma that has no verb, number or vessel in it.
fn circumstance(cursor: &mut Cursor) -> Option<()> {
    let is_led = cursor.sees("with|near|next to|at|on|under|in|by|using|as")
        || cursor.peek().ends_with("ing");
    (is_led && verbs::gerund(&mut { *cursor }).is_none()).then_some(())?;
    while !cursor.eat(",") {
        let is_vessel = cursor.probe(lexicon::noun).is_some_and(|own| own.0.is_vessel());
        (!is_vessel && !is_weighty(*cursor)).then_some(())?;
        cursor.advance()?;
    }
    (!cursor.is_done()).then_some(())
}

fn last(tokens: &[Token]) -> &str {
    tokens.last().map_or("", |token| &token.word)
}
