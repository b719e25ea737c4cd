//! Phrases that name labware: "the other small beaker, which contains water".

use super::follower::{follower, is_letter, is_well_tag, tags};
use super::lexicon::{self, COLOURS, Class, Noun, WELL, at_name_word};
use super::matter::Matter;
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
    /// Whether it is said to be shut or capped, or to be open.
    pub closed: Option<bool>,
    /// Whether it is said to be on or lit, or not to be.
    pub running: Option<bool>,
    /// As in "a 37 °C water bath".
    pub celsius: Option<f64>,
    /// It is said to be clean or new, or to be cluttered.
    pub is_fresh: bool,
    pub is_cluttered: bool,
    pub has_stir_bar: bool,
    /// Its words rule out the things that its noun may stand for: a "test tube" is no microtube.
    pub is_exact: bool,
    pub holding: Vec<Matter>,
    /// "All tubes but the last".
    pub except: Option<Box<Thing>>,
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
    /// Of a weight.
    pub grams: Option<f64>,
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
pub(super) const SHUT: &[(&str, bool)] = &[
    ("closed|shut|capped|sealed|stoppered|covered|lidded|screw-capped", true),
    ("open|opened|uncapped|uncovered|unstoppered", false),
];
/// True of everything that they could describe here.
const IDLE: &str = "clean|dry|sterile|graduated|measuring|electronic|digital|analytical|kitchen|lab|\
    laboratory|glass|plastic|metal|steel|clear|transparent|coloured|colored|standard|suitable|\
    single|same|original|full|filled|identical|separate|new|fresh|pyrex|preheated|unused|\
    autoclaved|autoclavable|sterilized|sterilised|labeled|labelled|chilled|pre-chilled|\
    prechilled|cold|tared|pre-weighed|amber|media|reagent|storage|duran|schott|nalgene|corning|\
    kimax|wheaton|screw top|screw-top|screw cap|screw-cap|screwcap|polypropylene|borosilicate|\
    baffled|heat-proof|heatproof|heat-resistant|microwavable|microwave-safe|autoclave safe|\
    autoclave-safe|acid-washed|acid washed|rnase-free|nuclease-free|dark|foil-wrapped|\
    light-protected|airtight|appropriate|appropriately sized|suitably sized|large enough|\
    wide-mouth|disposable|mixed|prepared|individual|different|numbered|class a";
pub(crate) fn thing(cursor: &mut Cursor, setting: Setting) -> Option<Thing> {
    let setting = setting.inner()?;
    cursor.attempt(|cursor| {
        let start = *cursor;
        let mut thing = cursor.attempt(head).or_else(|| pronoun(cursor))?;
        thing.span = cursor.span_since(start);
        if thing.determiner != Determiner::Pronoun {
            while cursor.attempt(|cursor| follower(cursor, &mut thing, setting)).is_some() {}
        }
        thing.except = cursor.attempt(|cursor| {
            let is_bracketed = cursor.eat("(");
            cursor.eat(",");
            cursor
                .need("except|except for|but|but not|apart from|other than|excluding")
                .filter(|()| thing.plural)?;
            self::thing(cursor, setting).filter(|_| !is_bracketed || cursor.eat(")")).map(Box::new)
        });
        Some(thing)
    })
}

/// Whether "well" comes next, and is the noun of "well A1".
pub(super) fn at_well(mut cursor: Cursor) -> bool {
    cursor.eat("well")
        && cursor.token().is_some_and(|token| is_well_tag(&token.text.to_uppercase()))
}

fn pronoun(cursor: &mut Cursor) -> Option<Thing> {
    const PRONOUNS: &[(&str, bool)] = &[
        ("it|this|that", false),
        (
            "them|both|each|the two|these|those|them both|them all|both of them|each of them|each one|all of them|\
             all three|all four|all five|all six",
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

fn at_lone_tag(mut cursor: Cursor) -> bool {
    cursor.advance().is_some_and(|own| is_letter(&own.text) && own.is_capitalised())
        && cursor.sees(",|and|-|to|through")
}

/// All up to the noun, and its tags.
fn head(cursor: &mut Cursor) -> Option<Thing> {
    let mut thing = Thing::default();
    let bare = *cursor;
    let tag_alone = cursor.token().is_some_and(|token| {
        (is_letter(&token.text) && token.is_capitalised()) || is_well_tag(&token.text)
    });
    if tag_alone
        && cursor.probe(|c| {
            c.advance().is_some()
                && !at_name_word(*c)
                && c.probe(|c| quantity::times(c).is_some() || quantity::number(c).is_none())
                && !c.sees("first|second|third|well|lit|open")
                && c.probe(lexicon::noun).is_none()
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
    // "Each of A1 to A4" has no noun.
    if every && cursor.token().is_some_and(|token| is_well_tag(&token.text)) {
        (thing.noun, thing.plural) = (Some(WELL), true);
        tags(cursor, &mut thing);
        return Some(thing);
    }
    // Nor has "each of B, C and D".
    if bare.sees("each of|both of|all of") && at_lone_tag(*cursor) {
        thing.plural = true;
        tags(cursor, &mut thing);
        return Some(thing);
    }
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
        let is_measure = is_measure || cursor.sees("-|%|st|nd|rd|th|m|mm|x|more|°|c|degrees");
        (!is_measure).then_some(count)
    });
    let mut epithet = Vec::new();
    let found = loop {
        let mut ahead = *cursor;
        let noun = lexicon::noun(&mut ahead);
        let is_tagged = |ahead: Cursor| {
            ahead.token().is_some_and(|next| is_letter(&next.text) || is_well_tag(&next.text))
        };
        // The "screw cap" of a "screw cap bottle" is no cap.
        if cursor.probe(|c| {
            c.eat("screw cap|screw-cap|storage|autoclave safe") && lexicon::noun(c).is_some()
        }) && noun.is_none_or(|own| !own.0.is_vessel())
        {
            cursor.eat(IDLE);
            continue;
        }
        let part = lexicon::noun(&mut { ahead })
            .filter(|(own, _)| matches!(own.class, Class::Closure | Class::Button));
        if let (Some((owner, _)), Some(_)) = (noun, part) {
            // "The oven door" is the door of the oven.
            let description = std::mem::take(&mut thing.description);
            thing.at = Some(Box::new(Thing {
                span: ahead.span_since(bare),
                noun: Some(owner),
                description,
                ..Thing::default()
            }));
            *cursor = ahead;
            continue;
        }
        if let Some(noun) = noun.filter(|own| {
            !at_name_word(ahead)
                || is_tagged(ahead)
                || (ends_surely(own.0)
                    && ahead.probe(lexicon::noun).is_none()
                    && !ahead.sees("top|brush|opener"))
        }) {
            thing.is_exact = cursor.peek().starts_with("test")
                || (noun.0.class == Class::Rack && !cursor.sees("stand|holder"));
            *cursor = ahead;
            break Some(noun);
        }
        let is_picked = epithet.is_empty() && (every || bare.sees("the|a|another|one"));
        if (at_well(*cursor) || is_picked) && cursor.eat("well") {
            break Some((WELL, false));
        }
        thing.is_fresh |= cursor.sees("clean|new|fresh|unused");
        if epithet.is_empty() && adjective(cursor, &mut thing).is_some() || cursor.eat(IDLE) {
            cursor.attempt(|cursor| {
                cursor.need(",|and")?;
                (cursor.sees(IDLE)
                    || cursor.sees("empty")
                    || cursor.probe(|c| capacity(c).is_some() && !c.sees("of")))
                .then_some(())
            });
            if thing.description != Description::default() && cursor.attempt(variant).is_some() {
                thing.variants.push(std::mem::take(&mut thing.description));
            }
        } else if epithet.is_empty()
            && bare.sees("the")
            && let Some(words) = cursor.attempt(|c| {
                let start = *c;
                super::strength::strength(c).map(|_| c.since(start))
            })
        {
            epithet.extend_from_slice(words);
        } else if epithet.len() < 3 + usize::from(epithet.iter().any(|own| own.number.is_some()))
            && (at_name_word(*cursor) || cursor.sees("left|right"))
        {
            epithet.push(cursor.advance()?.clone());
        } else {
            break None;
        }
    };
    thing.is_fresh |= bare.sees("a new|a fresh");
    let takes_celsius =
        found.is_some_and(|(noun, _)| matches!(noun.class, Class::Station(_) | Class::Elsewhere));
    let takes_grams = found.is_some_and(|(noun, _)| matches!(noun.class, Class::Piece(_)));
    if (thing.celsius.is_some() && !takes_celsius)
        || (thing.description.grams.is_some() && !takes_grams)
    {
        return None;
    }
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

/// These are never part of the name of a substance, whatever word follows.
fn ends_surely(noun: &Noun) -> bool {
    lexicon::has(
        "beaker|flask|tube|bottle|cylinder|vial|microtube|centrifuge tube|volumetric flask",
        noun.name,
    )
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
            || ((ordinal.is_some() || size.is_some_and(|own| own != Size::Medium))
                && start.sees("the|a"));
    let ends = cursor.eat("one")
        || (thing.count == Some(1)
            && (start.sees("one|the one") || thing.determiner == Determiner::Another))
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
    } else if let Some(closed) = cursor.pick(SHUT) {
        thing.closed = Some(closed);
    } else if let Some(running) = cursor.pick(&[("lit|burning|lighted", true), ("unlit", false)]) {
        thing.running = Some(running);
    } else if cursor.eat("cluttered|crowded") {
        thing.is_cluttered = true;
    } else if let Some(celsius) = super::name::temperature(cursor) {
        thing.celsius = Some(celsius);
    } else if cursor.sees("boiling water bath") && cursor.eat("boiling") {
        thing.celsius = Some(100.0);
    } else if let Some(mass) =
        cursor.attempt(|c| quantity::quantity(c).filter(|own| own.dimension == Dimension::Grams))
    {
        description.grams = Some(mass.value);
    } else {
        description.capacity_ml = Some(capacity(cursor)?);
    }
    Some(())
}

pub(super) fn capacity(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let size = quantity::quantity(cursor)?;
        (size.dimension == Dimension::Ml && !size.is_household).then_some(size.value)
    })
}
