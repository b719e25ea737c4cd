//! Phrases that name labware: "the other small beaker, which contains water".

use super::lexicon::{self, COLOURS, Class, Noun, at_name_word, has};
use super::matter::{self, Matter};
use super::quantity::{self, Dimension};
use super::{Cursor, Setting};
use crate::diagnostic::Span;
use crate::text::quote;

#[derive(Debug, Clone, Default)]
pub(crate) struct Thing {
    pub span: Span,
    pub determiner: Determiner,
    /// None for a pronoun, and for "the other one".
    pub noun: Option<&'static Noun>,
    pub plural: bool,
    pub count: Option<usize>,
    pub description: Description,
    /// One for each, as in "tubes A and B" and "the red and blue mats".
    pub variants: Vec<Description>,
    pub empty: bool,
    pub holding: Vec<Matter>,
    /// What it is said to be on or in.
    pub at: Option<Box<Thing>>,
}

impl Thing {
    /// "It", for a clause that leaves it out.
    pub fn it(span: Span) -> Self {
        Self { span, determiner: Determiner::Pronoun, ..Self::default() }
    }

    pub fn is_it(&self) -> bool {
        self.determiner == Determiner::Pronoun && !self.plural
    }

    /// A phrase for each of its variants, or else itself.
    pub fn singles(&self) -> Vec<Self> {
        let single = |description: &Description| Self {
            description: description.clone(),
            plural: false,
            count: None,
            variants: Vec::new(),
            ..self.clone()
        };
        if self.variants.is_empty() {
            vec![self.clone()]
        } else {
            self.variants.iter().map(single).collect()
        }
    }

    pub fn class(&self) -> Option<Class> {
        self.noun.map(|noun| noun.class)
    }

    pub fn names_vessel(&self) -> bool {
        matches!(self.class(), Some(Class::Vessel(_)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Determiner {
    /// "The", or none at all.
    #[default]
    Definite,
    Indefinite,
    Other,
    Another,
    /// "One of the tubes".
    One,
    Last,
    Pronoun,
}

/// What tells a thing from others of its sort, and stays true of it.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Description {
    pub ordinal: Option<usize>,
    pub size: Option<Size>,
    pub capacity_ml: Option<f64>,
    pub colour: Option<&'static str>,
    /// Any other words before the noun, as in "waste beaker".
    pub epithet: Option<String>,
    pub tag: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Size {
    Small,
    Medium,
    Large,
}

const DETERMINERS: &[(&str, Determiner)] = &[
    ("the|this|that|these|those|its|their|your|the same|that same", Determiner::Definite),
    ("a|an", Determiner::Indefinite),
    ("the other|other|the remaining", Determiner::Other),
    ("another|a different|a separate|a new|a fresh|one more", Determiner::Another),
    ("the last|the final", Determiner::Last),
];
const SIZES: &[(&str, Size)] = &[
    ("small|little|smaller|smallest|tiny|small-sized", Size::Small),
    ("medium|medium-sized|medium sized|mid-sized|mid-size|medium-size|middle|mid", Size::Medium),
    ("large|big|larger|bigger|largest|biggest|large-sized", Size::Large),
];
const ORDINALS: &[(&str, usize)] = &[
    ("first|1 st", 1),
    ("second|2 nd", 2),
    ("third|3 rd", 3),
    ("fourth|4 th", 4),
    ("fifth|5 th", 5),
    ("sixth|6 th", 6),
];
/// True of everything that they could describe here.
const IDLE: &str = "clean|dry|open|graduated|measuring|electronic|digital|analytical|kitchen|lab|\
    laboratory|glass|plastic|metal|steel|clear|transparent|coloured|colored|standard|suitable|\
    single|same|original|full|filled|identical|separate|new|fresh|pyrex";
pub(super) const HOLDING: &str = "containing|holding|with|of|filled with|full of|holds|contains|\
    has|hold|contain|have|is filled with|are filled with|is full of|is holding|\
    already containing|already holding|already contains|already holds|pre-filled with|prefilled with";
const LOCATED: &str = "that is|which is|that are|which are|sitting|standing|resting|placed|located|\
    that sits|that stands|currently";

pub(super) fn thing(cursor: &mut Cursor, setting: Setting) -> Option<Thing> {
    let setting = setting.inner()?;
    cursor.attempt(|cursor| {
        let start = *cursor;
        let mut thing = cursor.attempt(head).or_else(|| pronoun(cursor))?;
        thing.span = cursor.span_since(start);
        if thing.determiner != Determiner::Pronoun {
            while cursor.attempt(|cursor| follower(cursor, &mut thing, setting)).is_some() {}
        }
        Some(thing)
    })
}

fn pronoun(cursor: &mut Cursor) -> Option<Thing> {
    const PRONOUNS: &[(&str, bool)] = &[
        ("it|this|that", false),
        (
            "them|both|each|the two|these|those|them both|them all|both of them|each of them|each one|all of them",
            true,
        ),
    ];
    cursor.attempt(|cursor| {
        let modifies = !cursor.sees("it|them");
        let plural = cursor.pick(PRONOUNS)?;
        let thing = Thing { determiner: Determiner::Pronoun, plural, ..Thing::default() };
        (!(modifies && (at_name_word(*cursor) || cursor.sees("of|the|two|contents"))))
            .then_some(thing)
    })
}

/// All up to the noun, and its tags.
fn head(cursor: &mut Cursor) -> Option<Thing> {
    let mut thing = Thing::default();
    let bare = *cursor;
    let tag_alone =
        cursor.token().is_some_and(|token| is_letter(&token.text) && token.is_capitalised());
    if tag_alone
        && cursor.probe(|c| {
            c.advance().is_some()
                && !at_name_word(*c)
                && quantity::number(c).is_none()
                && !c.sees("first|second|third")
        })
    {
        thing.description.tag = Some(cursor.advance()?.text.clone());
        return Some(thing);
    }
    let one_of = cursor.eat("one of|either of");
    let both = cursor.sees("both");
    let every = cursor.sees("each|every");
    cursor.eat("each of|both of|all of|all|both|each|every");
    let determiner = cursor.pick(DETERMINERS);
    thing.determiner = determiner.unwrap_or_default();
    thing.count = cursor.attempt(|cursor| {
        let count = cursor
            .attempt(|c| {
                c.advance()?
                    .number
                    .map(|n| n as usize)
                    .filter(|_| c.token().is_some_and(|t| t.number.is_some()))
            })
            .or_else(|| quantity::count(cursor))?;
        let is_measure = quantity::is_unit(cursor.peek()) && !cursor.sees("cup|cups|shot");
        let is_measure = is_measure || cursor.sees("-|%|st|nd|rd|th|m|mm|x|more");
        (!is_measure).then_some(count)
    });
    let mut epithet = Vec::new();
    let found = loop {
        let mut ahead = *cursor;
        let noun = lexicon::noun(&mut ahead);
        if let Some(noun) = noun.filter(|_| !at_name_word(ahead) || is_letter(ahead.peek())) {
            *cursor = ahead;
            break Some(noun);
        }
        if epithet.is_empty() && adjective(cursor, &mut thing).is_some() || cursor.eat(IDLE) {
            cursor.attempt(|cursor| {
                cursor.need(",|and")?;
                (cursor.sees(IDLE) || cursor.sees("empty")).then_some(())
            });
            if thing.description != Description::default() && cursor.attempt(variant).is_some() {
                thing.variants.push(std::mem::take(&mut thing.description));
            }
        } else if epithet.len() < 3 && (at_name_word(*cursor) || cursor.sees("left|right")) {
            epithet.push(cursor.advance()?.clone());
        } else {
            break None;
        }
    };
    if !epithet.is_empty() {
        thing.description.epithet = Some(quote(&epithet));
    }
    match found {
        Some((noun, plural)) => {
            if !thing.variants.is_empty() {
                thing.variants.push(std::mem::take(&mut thing.description));
            }
            (thing.noun, thing.plural) = (Some(noun), plural || !thing.variants.is_empty());
            // "5 g" of something is a dose, whatever comes after it.
            if thing.count.is_some_and(|count| count > 1) && !plural {
                return None;
            }
            tags(cursor, &mut thing);
        }
        None => headless(cursor, &mut thing, bare)?,
    }
    if both {
        thing.count = thing.count.or(Some(2));
    }
    if one_of || (thing.count == Some(1) && determiner.is_none()) {
        (thing.determiner, thing.plural, thing.count) = (Determiner::One, false, None);
    } else if thing.count.is_some() && determiner.is_none() && !both && !every && !bare.sees("all")
    {
        thing.determiner = Determiner::Indefinite;
    }
    thing.plural |= every;
    Some(thing)
}

/// The "and" of "the red and blue mats".
fn variant(cursor: &mut Cursor) -> Option<()> {
    cursor.need("and|,|, and")?;
    cursor.eat("the");
    cursor.probe(|c| {
        adjective(c, &mut Thing::default())
            .filter(|()| c.sees("and|,") || lexicon::noun(c).is_some())
    })
}

/// "The other", "the large one", "one".
fn headless(cursor: &mut Cursor, thing: &mut Thing, start: Cursor) -> Option<()> {
    let Description { epithet, capacity_ml, ordinal, size, .. } = &thing.description;
    let picks_out =
        matches!(thing.determiner, Determiner::Other | Determiner::Another | Determiner::Last)
            || ((ordinal.is_some() || size.is_some()) && start.sees("the|a"));
    let ends = cursor.eat("one")
        || (thing.count == Some(1) && start.sees("one|the one"))
        || (picks_out && capacity_ml.is_none() && thing.count.is_none());
    let more_follows = cursor.sees("half|of|third|quarter|contents")
        || cursor.probe(|c| quantity::number(c).is_some());
    (ends && epithet.is_none() && thing.variants.is_empty() && !more_follows).then_some(())
}

fn adjective(cursor: &mut Cursor, thing: &mut Thing) -> Option<()> {
    let description = &mut thing.description;
    if let Some(size) = cursor.pick(SIZES) {
        description.size = Some(size);
    } else if let Some(ordinal) = cursor.pick(ORDINALS) {
        description.ordinal = Some(ordinal);
    } else if let Some((colour, _)) = cursor.pick_by(COLOURS, |row| row.0) {
        description.colour = Some(colour);
    } else if cursor.eat("empty|now empty|now-empty|emptied") {
        thing.empty = true;
    } else {
        description.capacity_ml = Some(capacity(cursor)?);
    }
    Some(())
}

fn capacity(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let size = quantity::quantity(cursor)?;
        (size.dimension == Dimension::Ml && !size.is_household).then_some(size.value)
    })
}

fn is_letter(text: &str) -> bool {
    text.len() == 1 && text.starts_with(|letter: char| letter.is_ascii_alphabetic())
}

fn tag(cursor: &mut Cursor) -> Option<String> {
    cursor.attempt(|cursor| {
        cursor.eat("#|no|number");
        if cursor.probe(|c| quantity::quantity(c).is_some() || quantity::times(c).is_some())
            && !cursor.sees("a")
        {
            return None;
        }
        let in_digits = cursor.token()?.number.is_some();
        if let Some(number) = cursor.attempt(|c| {
            if in_digits { c.advance()?.number } else { quantity::count(c).map(|n| n as f64) }
        }) {
            let alone = !at_name_word(*cursor) && !cursor.sees("of|%|at a time|by one|after|more");
            return (alone && number.fract() == 0.0).then(|| number.to_string());
        }
        let token = cursor.advance()?;
        let is_article = token.text == "a"
            && (at_name_word(*cursor)
                || cursor.sees("second|third|half|hundred")
                || cursor.token().is_some_and(|t| t.number.is_some()));
        let (letter, digits) = token.text.split_at_checked(1)?;
        let is_tag = is_letter(letter) && digits.chars().all(|digit| digit.is_ascii_digit());
        (is_tag && !is_article).then(|| token.text.to_uppercase())
    })
}

fn tags(cursor: &mut Cursor, thing: &mut Thing) {
    let named =
        cursor.probe(|c| c.eat("labelled|labeled|marked|called|named")).then(|| cursor.advance());
    if !thing.plural {
        let word = |cursor: &mut Cursor| {
            at_name_word(*cursor).then(|| cursor.advance()).flatten().map(|t| t.text.clone())
        };
        let bracketed = |c: &mut Cursor| c.need("(").and_then(|()| tag(c)).filter(|_| c.eat(")"));
        thing.description.tag = tag(cursor)
            .or_else(|| cursor.attempt(bracketed))
            .or_else(|| named.and_then(|_| word(cursor)));
        return;
    }
    let mut next = cursor.attempt(|cursor| {
        cursor.eat(",");
        cursor.need_not("one")?;
        tag(cursor)
    });
    while let Some(first) = next {
        let last = cursor.attempt(|cursor| {
            cursor.need("-|to|through")?;
            let (first, last): (usize, usize) = (first.parse().ok()?, tag(cursor)?.parse().ok()?);
            (first < last && last - first < 50).then_some(first + 1..=last)
        });
        let tags = [first].into_iter().chain(last.into_iter().flatten().map(|own| own.to_string()));
        thing
            .variants
            .extend(tags.map(|tag| Description { tag: Some(tag), ..thing.description.clone() }));
        next = cursor.attempt(|cursor| cursor.need(",|and|, and").and_then(|()| tag(cursor)));
    }
}

/// One phrase after the noun that says what it holds, how big it is or where it is.
fn follower(cursor: &mut Cursor, thing: &mut Thing, setting: Setting) -> Option<()> {
    let class = thing.noun.map(|noun| noun.class);
    let is_vessel = matches!(class, None | Some(Class::Vessel(_)));
    let bracketed = cursor.eat("(");
    let aside = bracketed || cursor.eat(",");
    if thing.plural
        && let Some(each) = cursor.attempt(|c| one_and_the_other(c, setting))
    {
        (thing.count, thing.holding) = (thing.count.or(Some(each.len())), each);
    } else if bracketed && let Some(ml) = cursor.attempt(|c| capacity(c).filter(|_| c.sees(")"))) {
        thing.description.capacity_ml = Some(ml);
    } else if bracketed
        && is_vessel
        && !cursor.sees(HOLDING)
        && !cursor.sees("which|that|on|in|empty")
    {
        thing.holding = matter::contents(cursor, setting)
            .filter(|own| own.iter().all(Matter::is_plainly_a_substance))?;
    } else if cursor.eat("which is empty|that is empty") || (bracketed && cursor.eat("empty")) {
        thing.empty = true;
    } else if let Some(at) = cursor.attempt(|c| location(c, class, setting, aside)) {
        thing.at.is_none().then(|| thing.at = Some(Box::new(at)))?;
    } else {
        let relative = cursor.eat("that|which|that is|which is");
        let finite = has("holds|contains|has|hold|contain|have|is|are", cursor.peek())
            || cursor.sees("already contains|already holds");
        let verbs_own = cursor.sees("with") && (setting.with_pending || aside);
        (is_vessel && thing.holding.is_empty() && (relative || !finite) && !verbs_own)
            .then_some(())?;
        cursor.eat("each");
        cursor.need(HOLDING)?;
        thing.holding = matter::contents(cursor, setting)?;
    }
    if aside && !bracketed {
        cursor.attempt(|c| {
            c.need(",").filter(|()| c.sees("on|onto|into|in|to|from|with|for|out|off|back"))
        });
    }
    if bracketed { cursor.need(")") } else { Some(()) }
}

/// "One with oil and the other with water".
fn one_and_the_other(cursor: &mut Cursor, setting: Setting) -> Option<Vec<Matter>> {
    let item = |cursor: &mut Cursor| {
        cursor.need("one|the other|another|the first|the second|the third")?;
        cursor.need(HOLDING)?;
        matter::contents(cursor, setting).filter(|own| own.len() == 1)?.pop()
    };
    let mut each = vec![item(cursor)?];
    while let Some(more) = cursor.attempt(|c| c.need(",|and|, and").and_then(|()| item(c))) {
        each.push(more);
    }
    (each.len() > 1).then_some(each)
}

fn location(
    cursor: &mut Cursor,
    class: Option<Class>,
    setting: Setting,
    aside: bool,
) -> Option<Thing> {
    let said = cursor.eat(LOCATED);
    let of_instrument = class == Some(Class::Button) && cursor.eat("of");
    if !of_instrument {
        cursor.need("on|in|on top of|inside")?;
    }
    let place = thing(cursor, Setting { with_pending: true, ..setting })?;
    let holds =
        matches!(place.noun?.class, Class::Mat | Class::Rack | Class::Balance | Class::Bench);
    let attaches = said
        || of_instrument
        || (!aside && (!setting.goal_pending || goal_follows(*cursor, "on|in")));
    (holds && attaches).then_some(place)
}

/// Whether the verb's destination is still to come, before the clause ends.
pub(super) fn goal_follows(mut cursor: Cursor, also: &str) -> bool {
    while !cursor.is_done() && !cursor.sees("and|then|,|;|followed|until|while|before|after") {
        let purpose = cursor.probe(|c| c.eat("to") && crate::verbs::is_verb(c.peek()));
        if !purpose
            && !cursor.probe(lexicon::manner)
            && (cursor.sees("into|onto|to") || cursor.sees(also))
        {
            return true;
        }
        cursor.advance();
    }
    false
}
