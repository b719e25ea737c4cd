//! The closed classes of words. Verbs are in [`crate::verbs`].

use super::Cursor;
pub(crate) use super::abilities::Ability;
pub(crate) use super::nouns::*;
pub(crate) use super::quantity::is_unit;
use crate::verbs;

/// Whether `word` is one of `words`, which are parted by bars.
pub(crate) fn has(words: &str, word: &str) -> bool {
    words.contains(word) && words.split('|').any(|own| own == word)
}

/// They say only that a step comes next.
pub(crate) const CONNECTIVES: &str = "and|then|next|now|first|firstly|second|secondly|third|\
    thirdly|finally|lastly|last|afterwards|afterward|after that|after this|after which|\
    subsequently|also|please|to begin|to start|to finish|at the end|once done|when done|\
    once finished|when finished|once that is done|following that|following this|you should|\
    you must|you|we|the robot should|the robot must|have the robot|make sure to|be sure to|\
    remember to|do not forget to|don't forget to|proceed to|go on to|just|simply|only then|\
    you will|you need to|you will need to|you have to|make sure you|be sure you|i|additionally|\
    in addition|in the end|after this step|always";

pub(crate) const NEGATIONS: &str = "do not|don't|dont|did not|didn't|never|avoid|there is no need to|no need to|\
    be careful not to|take care not to|try not to|make sure not to";

/// A line that ends in one of these goes on in the next.
pub(crate) const LEADS_ON: &str = "a|an|the|of|to|into|onto|from|with|and|or|then|for|until|by|\
    in|on|using|,|(|its|that|which|about";

/// They change nothing that the bench can show.
const MANNERS: &str = "well|gently|carefully|slowly|quickly|vigorously|thoroughly|briefly|\
    briskly|lightly|rapidly|steadily|evenly|equally|completely|fully|entirely|continuously|\
    constantly|immediately|directly|accurately|precisely|exactly|gradually|firmly|softly|hard|\
    fast|very|again|once more|once again|one more time|once|together|too|as well|also|upright|\
    vertically|smoothly|safely|securely|neatly|properly|cautiously|straight|by hand|in turn|\
    one by one|one at a time|one after the other|one after another|in order|in that order|\
    in sequence|sequentially|successively|all at once|in one go|a little at a time|bit by bit|\
    little by little|with care|without spilling|without spilling it|without spilling any|\
    without spilling anything|without splashing|taking care not to spill|\
    being careful not to spill|making sure not to spill|making sure not to spill any|taking care not to spill any|at room temperature|undisturbed|still|clockwise|anticlockwise|\
    counterclockwise|from side to side|side to side|up and down|in circles|in a circle|\
    in a circular motion|a few times|several times|a couple of times|a little|a bit|slightly|\
    to mix|to mix it|to mix them|to mix the contents|to mix its contents|to mix the solution|\
    to mix the solutions|to mix everything|to combine|to combine them|to blend|please|first|\
    each time|every time|tightly|loosely|all the way|occasionally|end over end|\
    without collisions|quantitatively|\
    on top|over the top|afterwards|at the end|when done|when finished|respectively|separately|\
    in the following order|in the order listed|in the order given|in this order|\
    in the listed order|in the order shown|in order listed|in portions|in small portions|\
    portionwise|portion-wise|in small amounts|a bit at a time|a few at a time|a few pellets at a time|\
    a spoonful at a time|aseptically|\
    under sterile conditions|under aseptic conditions|using sterile technique|\
    using aseptic technique|with caution|in the dark|thorough|good|as before|as above|until use|\
    until needed|until ready to use|fresh|a few more times|many times|all together|\
    in small increments|for a bit|for a while|\
    beforehand|throughout|the rest of the way|slow|in advance";

const FUNCTION_WORDS: &str = "a|an|the|this|that|these|those|it|its|them|their|they|you|we|which|\
    what|who|where|when|while|whilst|if|unless|until|till|once|after|before|then|than|and|or|nor|\
    but|so|as|not|no|never|of|to|into|onto|in|on|at|by|for|from|with|within|without|using|via|\
    over|under|above|below|beneath|beside|behind|between|among|across|through|near|next|inside|\
    outside|out|off|up|down|back|aside|away|around|per|plus|minus|except|instead|each|every|both|\
    all|any|some|either|neither|another|other|more|less|most|enough|half|only|also|again|too|\
    twice|thrice|times|is|are|was|were|be|been|has|have|had|will|should|must|may|can|could|do|\
    does|holds|hold|holding|contains|contain|containing|filled|followed|there|here|now|later|\
    yet|first|well|together|about|approximately|overnight|dropwise|tomorrow|today|optional|\
    labelled|labeled|marked|sitting|standing|resting|placed|located|along|during|upon|towards|\
    toward|like|one|two|three|four|five|six|seven|eight|nine|ten|contents|please|afterwards|\
    fast|hard|undisturbed|alone|someone|against|underneath|halfway|upside|sideways|left|right|apiece|\
    since|because|although|though|whereas|nothing|went";
const NOT_ADVERBS: &str = "jelly|lily|holly|chilly|bubbly|italy|sicily|oily|poly|finely|freshly|coarsely|previously|assembly|supply|apply|gly|firefly";
/// Verbs that also turn up in the names of substances.
const ALSO_NOUNS: &str = "mix|blend|shake|cool|dry|warm|dilute|clean|spray|rinse|wash|filter|\
    steam|roast|smoke|brew|grind|drink|extract|concentrate|sample|whip|cap|top|zero|light|fresh|\
    spin|stock|dip|sprinkle|table|crush|chill|culture|squash|open|rest|test|store|\
    balance|blank|waste|wrap|spread|harvest|melt|parafilm|shield|complete|supplement|spike|\
    pool|portion|aliquot|overlay|quench|stop|start|number|insert";

pub(crate) fn is_function_word(word: &str) -> bool {
    has(FUNCTION_WORDS, word) || (word.ends_with("ly") && !has(NOT_ADVERBS, word))
}

/// Whether the next token could be part of the name of a substance.
pub(crate) fn at_name_word(cursor: Cursor) -> bool {
    cursor.token().is_some_and(|token| {
        let word = token.word.as_str();
        token.is_word()
            && !cursor
                .sees("several times|many times|bit by bit|little by little|beforehand|throughout")
            && !is_function_word(word)
            && (!verbs::is_verb(word) || has(ALSO_NOUNS, word))
    })
}

/// Where a step may be said to be done, which makes no difference to it.
pub(crate) const SURROUNDINGS: &str = "in a fume hood|in the fume hood|in fume hood|in the hood|\
    in a hood|under the hood|under a hood|under a fume hood|under the fume hood|\
    in a fume cupboard|in the fume cupboard|in a chemical hood|in a laminar flow hood|\
    in a biosafety cabinet|in the biosafety cabinet|in a sterile hood|near a flame|\
    next to a flame|at the bench";
/// They say how much or how often, or whether at all.
const WEIGHTY_ADVERBS: &str = "only|approximately|roughly|nearly|optionally|alternatively|serially|\
    partially|partly|hourly|daily|weekly|repeatedly|doubly|previously|commercially|highly";

pub(crate) fn manner(cursor: &mut Cursor) -> bool {
    // "Fresh medium" is a substance.
    if cursor.sees("fresh|good|thorough")
        && cursor
            .probe(|c| c.advance().is_some() && !c.is_done() && !c.sees(",|and|before|each|on"))
    {
        return false;
    }
    let word = cursor.peek();
    let is_adverb = word.len() > 4
        && word.ends_with("ly")
        && !has(NOT_ADVERBS, word)
        && !has(WEIGHTY_ADVERBS, word);
    cursor.eat(MANNERS) || (is_adverb && cursor.advance().is_some())
}

/// sRGB.
pub(crate) const COLOURS: &[(&str, [u8; 3])] = &[
    ("green", [52, 150, 84]),
    ("blue", [48, 102, 200]),
    ("red", [200, 52, 48]),
    ("yellow", [236, 200, 48]),
    ("orange", [236, 130, 40]),
    ("purple", [128, 70, 168]),
    ("pink", [236, 140, 176]),
    ("cyan", [56, 190, 204]),
    ("brown", [132, 90, 56]),
    ("black", [36, 36, 40]),
    ("white", [240, 240, 238]),
    ("grey", [132, 136, 142]),
    ("gray", [132, 136, 142]),
    ("violet", [140, 90, 200]),
];
