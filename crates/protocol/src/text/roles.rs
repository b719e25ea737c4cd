//! What each sentence is for. When in doubt it is a step, so that none is lost in silence.

use super::layout::{Block, Marker, blocks, sentences};
use super::token::Token;
use crate::grammar::lexicon::{self, has};
use crate::grammar::{self, Cursor};
use crate::verbs;

/// A sentence, a heading or an item of a list of materials.
pub(crate) struct Passage {
    pub purpose: Purpose,
    /// The number of the list item that it is in.
    pub number: Option<usize>,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Title,
    Heading,
    /// Under a heading that says so.
    Material,
    /// A bare amount of something, under no such heading.
    Ingredient,
    Note,
    Step,
}

const SECTIONS: &[(&str, Purpose)] = &[
    (
        "materials|material|ingredients|equipment|reagents|apparatus|chemicals|supplies|glassware|\
         you will need|you need|you'll need|what you need|what you will need|requirements|tools",
        Purpose::Material,
    ),
    (
        "note|notes|nb|tip|tips|hint|warning|warnings|caution|safety|hazards|important|remark|\
         remarks|background|introduction|purpose|aim|goal|objective|description|summary|overview|\
         yield|yields|serves|servings|author|date|source|references|result|results|observations|\
         expected result|expected results|time|prep time|difficulty",
        Purpose::Note,
    ),
    (
        "procedure|method|methods|steps|instructions|directions|protocol|preparation|task|command|\
         instruction|recipe",
        Purpose::Step,
    ),
    ("title|name|experiment", Purpose::Title),
];
const SUBJECTS: &str = "this|these|that|it|the|a|an|you|we|your|our|here|they|its";
const YIELDS: &str = "makes|yields|gives|serves|prepares|produces|keeps|lasts";
const CHANGES: &str = "turn|turns|become|becomes|change|changes|look|looks|appear|appears|fizz|\
                       fizzes|foam|foams|bubble|bubbles|taste|tastes|smell|smells";

pub(crate) fn passages(text: &str) -> Vec<Passage> {
    let blocks = blocks(text);
    let mut passages = Vec::new();
    let mut section = Purpose::Step;
    let begins_steps = |block: &Block| {
        matches!(block.marker, Marker::Number(_))
            || section_label(&block.tokens)
                .is_some_and(|(own, _)| matches!(own, Purpose::Step | Purpose::Material))
    };
    // With no list to show where the steps begin, only the paragraph under a title may be prose.
    let has_title = blocks.len() > 2 && blocks[0].marker == Marker::Heading;
    let preamble = blocks.iter().position(begins_steps).unwrap_or(if has_title { 2 } else { 0 });
    for (index, block) in blocks.iter().enumerate() {
        let number = if let Marker::Number(number) = block.marker { Some(number) } else { None };
        let mut push = |purpose, tokens: &[Token]| {
            passages.push(Passage { purpose, number, tokens: tokens.to_vec() });
        };
        let mut tokens = block.tokens.as_slice();
        let mut within = if block.marker == Marker::Quote { Purpose::Note } else { section };
        if let Some((purpose, rest)) = section_label(tokens) {
            if rest.is_empty() {
                section = purpose;
                push(Purpose::Heading, tokens);
                continue;
            }
            (tokens, within) = (rest, purpose);
            if purpose == Purpose::Step {
                section = purpose;
            }
        } else if is_heading(block, &blocks[index + 1..], index == 0) {
            push(if index == 0 { Purpose::Title } else { Purpose::Heading }, tokens);
            if section != Purpose::Material || block.marker == Marker::Heading {
                section = Purpose::Step;
            }
            continue;
        } else if let Some(colon) =
            run_in_title(tokens, index == 0).filter(|_| within == Purpose::Step)
        {
            push(if index == 0 { Purpose::Title } else { Purpose::Heading }, &tokens[..colon]);
            tokens = &tokens[colon + 1..];
        }
        for sentence in sentences(tokens) {
            let purpose = match purpose_of(&sentence, within, number.is_some()) {
                Purpose::Step if index < preamble && introduces(&sentence) => Purpose::Note,
                purpose => purpose,
            };
            if purpose == Purpose::Step {
                section = Purpose::Step;
            }
            push(purpose, &sentence);
        }
    }
    passages
}

/// `Materials`, or `Note: …`, and what follows it on the line.
fn section_label(tokens: &[Token]) -> Option<(Purpose, &[Token])> {
    let mut cursor = Cursor::new(tokens);
    let purpose = cursor.pick(SECTIONS)?;
    while cursor.eat("and|&|/|needed|required|list|used") || cursor.pick(SECTIONS).is_some() {}
    (cursor.eat(":") || cursor.is_done()).then(|| (purpose, cursor.rest()))
}

/// The index of the colon in `Gimlet: add …`.
fn run_in_title(tokens: &[Token], is_first: bool) -> Option<usize> {
    let colon = tokens.iter().take(10).position(|token| has(":|.|-", &token.word))?;
    let (title, rest) = (&tokens[..colon], &tokens[colon + 1..]);
    let is_capitalised =
        |token: &Token| token.is_capitalised() || lexicon::is_function_word(&token.word);
    (tokens[colon].word == ":"
        || (is_first && title.len() > 1 && title.iter().all(is_capitalised)))
    .then_some(())?;
    let hedged =
        title.iter().any(|t| has("optional|optionally|alternatively|if|or|never|not", &t.word));
    let plain = !title.is_empty() && !hedged && !starts_like_step(title) && !names_labware(title);
    (plain && !grammar::has_dose(title) && starts_with_verb(rest)).then_some(colon)
}

/// A marked heading that reads as a step is one, unless the text under it spells the step out.
fn is_marked_heading(tokens: &[Token], later: &[Block], is_first: bool) -> bool {
    let is_text = |block: &&Block| block.marker != Marker::Heading;
    let body: Vec<_> =
        later.iter().take_while(|block| is_first || is_text(block)).filter(is_text).collect();
    let spells_it_out =
        !grammar::has_quantity(tokens) || body.iter().any(|own| grammar::has_quantity(&own.tokens));
    let is_order = if is_first { commands(tokens) } else { starts_like_step(tokens) };
    !is_order || (!body.is_empty() && spells_it_out)
}

fn is_heading(block: &Block, later: &[Block], is_first: bool) -> bool {
    let tokens = block.tokens.as_slice();
    if block.marker == Marker::Heading {
        return is_marked_heading(tokens, later, is_first);
    }
    if later.is_empty() {
        return false;
    }
    let ends_with = |marks| tokens.last().is_some_and(|token| has(marks, &token.word));
    if block.marker != Marker::None || !(is_first || ends_with(":")) || tokens.len() > 14 {
        return false;
    }
    if tokens
        .iter()
        .any(|t| has("optional|optionally|alternatively|if|or|each|times|twice", &t.word))
    {
        return false;
    }
    let is_main = |token: &&Token| token.is_word() && !lexicon::is_function_word(&token.word);
    let main_words: Vec<_> = tokens.iter().filter(is_main).collect();
    let title_case = main_words.iter().all(|token| token.is_capitalised());
    let announces =
        Cursor::new(tokens).sees("how to|to make|to prepare|making|preparing|preparation of");
    let makes = Cursor::new(tokens).sees("make|prepare") && !names_labware(tokens);
    if announces || makes || Cursor::new(tokens).sees("for the") {
        return !tokens.iter().skip(3).any(|token| verbs::is_verb(&token.word));
    }
    if starts_like_step(tokens) {
        let concrete = grammar::has_quantity(tokens) || names_labware(tokens);
        let describes =
            has("dry|light|warm|cool", &tokens[0].word) && main_words.len() == tokens.len();
        return (title_case || describes) && main_words.len() > 1 && !concrete && !ends_with(".");
    }
    let one_sentence = sentences(tokens).len() == 1;
    let titled = title_case && main_words.len() > 1;
    let gerund = tokens[0].word.ends_with("ing") && !has("using|holding", &tokens[0].word);
    let about_the_bench =
        names_labware(tokens) && main_words.len() < tokens.len() && !titled && !gerund;
    let acts = !titled && tokens.iter().skip(1).any(|token| verbs::is_action(&token.word));
    let dosed = grammar::has_dose(tokens)
        && (tokens[0].number.is_some() || !tokens.iter().any(|t| has("(|,|-|:", &t.word)));
    one_sentence && !about_the_bench && !dosed && !acts && (!ends_with(".") || title_case)
}

fn purpose_of(tokens: &[Token], within: Purpose, numbered: bool) -> Purpose {
    let commands = commands(tokens);
    let concrete = grammar::has_quantity(tokens) || names_labware(tokens);
    let doses_later =
        || grammar::has_dose(tokens) && tokens.iter().any(|t| verbs::is_action(&t.word));
    let warns = Cursor::new(tokens).sees(lexicon::NEGATIONS);
    match within {
        Purpose::Title if !(commands && grammar::has_quantity(tokens)) => Purpose::Title,
        Purpose::Material
            if !starts_like_step(tokens) && !doses_later() && !grammar::states(tokens) =>
        {
            Purpose::Material
        }
        Purpose::Material
            if lexicon::noun(&mut Cursor::new(tokens)).is_some()
                && (tokens.len() <= 3 || grammar::materials(tokens).is_some()) =>
        {
            Purpose::Material
        }
        Purpose::Note
            if warns || !(commands && concrete || doses_later() || numbered && commands) =>
        {
            Purpose::Note
        }
        _ if is_remark(tokens) => Purpose::Note,
        _ if !numbered && is_ingredient(tokens) => Purpose::Ingredient,
        _ => Purpose::Step,
    }
}

/// It describes, and nothing in it could be asking for something to be done.
fn is_remark(tokens: &[Token]) -> bool {
    let any = |words| tokens.iter().any(|token| has(words, &token.word));
    if grammar::names_a_person(tokens) || any("spilled|spilt") {
        return false;
    }
    if Cursor::new(tokens).sees("be careful|take care|make sure not to|cheers|done") {
        return !grammar::has_quantity(tokens) && !any("and|then|;");
    }
    let opens =
        has(SUBJECTS, &tokens[0].word) || tokens.iter().take(2).any(|own| has(YIELDS, &own.word));
    let acts = tokens
        .iter()
        .any(|token| verbs::is_action_in_any_form(&token.word) && !has(CHANGES, &token.word));
    let concrete = grammar::has_quantity(tokens) || names_labware(tokens);
    let obliges = any("must|needs|need|should|goes|go|gets|requires") && !any(CHANGES);
    let about_itself =
        Cursor::new(tokens).sees("this protocol|this recipe|this experiment|this procedure");
    let describes = !concrete || any(YIELDS) || (any(CHANGES) && !grammar::has_dose(tokens));
    opens && !grammar::states(tokens) && (about_itself || (!acts && !obliges && describes))
}

/// Before the steps proper, it is prose unless it reads as a step or says what is on the bench.
fn introduces(tokens: &[Token]) -> bool {
    let acts = tokens.iter().any(|token| verbs::is_verb(&token.word))
        && (grammar::has_dose(tokens) || names_labware(tokens));
    let says_how = names_labware(tokens) || tokens.iter().any(|token| token.word == "by");
    let makes = Cursor::new(tokens).sees("make|prepare") && !says_how;
    let is_passive = tokens.iter().any(|token| verbs::is_inflected(&token.word))
        && grammar::has_dose(tokens)
        && names_labware(tokens);
    let tells = grammar::states(tokens)
        || grammar::names_a_person(tokens)
        || tokens.iter().any(|token| has("spilled|spilt", &token.word));
    makes || !(starts_like_step(tokens) || tells || acts || is_passive)
}

fn is_ingredient(tokens: &[Token]) -> bool {
    let plain = !tokens.iter().any(|token| verbs::is_action_in_any_form(&token.word));
    plain
        && !starts_like_step(tokens)
        && grammar::has_dose(tokens)
        && !names_labware(tokens)
        && grammar::materials(tokens).is_some()
}

fn starts_with_verb(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(lexicon::CONNECTIVES) || cursor.eat(",") || lexicon::manner(&mut cursor) {}
    verbs::verb(&mut cursor).is_some()
}

/// It starts with a verb that the robot can do.
fn commands(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat(lexicon::CONNECTIVES) || cursor.eat(",") || lexicon::manner(&mut cursor) {}
    verbs::is_action(cursor.peek())
}

/// It starts with a verb, or with an unknown word that takes an object as a verb would.
fn starts_like_step(tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return starts_with_verb(tokens) };
    let takes_object = has("the|a|an|it|them|some", &second.word) && !second.is_capitalised();
    let unknown = first.is_word() && !lexicon::is_function_word(&first.word);
    starts_with_verb(tokens) || (unknown && takes_object && !first.word.ends_with("ing"))
}

fn names_labware(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| lexicon::noun(&mut Cursor::new(&tokens[at..])).is_some())
}
