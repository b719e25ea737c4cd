//! Phrases that name substance: "20 g more of the hot water", "half of its contents".

use labwright_world::Reagent;
use labwright_world::reagent::Dosed;

use super::follower::goal_follows;
use super::lexicon::{self, at_name_word, has};
use super::name::{COMPOUNDS, Name, name, strength, temperature};
use super::quantity::{self, Dimension, Quantity};
use super::thing::{self, Determiner, Thing};
use super::{Cursor, Setting};
use crate::diagnostic::Span;
use crate::text::quote;
use crate::verbs;

#[derive(Debug, Clone, Default)]
pub(crate) struct Matter {
    pub span: Span,
    pub dose: Option<Dose>,
    /// None for "the mixture", "its contents" and the like, and where the name is left out.
    pub name: Option<Name>,
    /// The "sample" or "solution" that stands in place of a name.
    pub generic: Option<String>,
    /// It is said to be known already.
    pub definite: bool,
    /// "The solutions", "the ingredients".
    pub plural: bool,
    /// "The rest": it is in whatever was last poured from.
    pub remaining: bool,
    /// "10 g each of salt and sugar": the dose holds for what is listed after it.
    pub each: bool,
    /// "10 g more".
    pub more: bool,
    /// It counts things, as in "a coin".
    pub countable: bool,
    pub within: Option<Box<Thing>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Dose {
    Exact(Quantity),
    /// Between 0 and 1.
    Share(f64),
    All,
    /// "An equal amount", by volume or by mass if it says which.
    Same(Option<Dimension>),
    /// "Some".
    Part,
    /// "A few drops".
    Drops,
    /// "A pinch", "enough".
    Vague,
    /// A number with no unit.
    Bare(Span),
}

impl Matter {
    pub fn inside(thing: Thing) -> Self {
        Self { span: thing.span, definite: true, within: Some(Box::new(thing)), ..Self::default() }
    }

    /// It could not be some other remark in brackets.
    pub(super) fn is_plainly_a_substance(&self) -> bool {
        let is_known = |name: &Name| Reagent::look_up(&name.text, Dosed::Unsaid).known_as.is_some();
        self.exact().is_some() || self.name.as_ref().is_some_and(is_known)
    }

    pub fn exact(&self) -> Option<&Quantity> {
        if let Some(Dose::Exact(quantity)) = &self.dose { Some(quantity) } else { None }
    }
}

const VAGUE: &str = "enough|sufficient|excess|plenty|lots|a lot|a little|a bit|a few|several|\
    a pinch|a dash|a splash|a handful|a spoonful|a scoop|a sprinkle|a squeeze|a drizzle|a touch|\
    a couple|a small amount|a large amount|an appropriate amount|a suitable amount|an amount|\
    the right amount|as much|most|minimal|a minimum|a minimal amount|the minimum amount|\
    a small volume|a small quantity|the appropriate amount|the required amount|the desired amount|\
    a tiny bit|a little bit|a small bit|a tiny amount";
const EQUALS: &[(&str, Option<Dimension>)] = &[
    ("an equal amount|the same amount|an equal quantity|the same quantity", None),
    ("an equal volume|the same volume", Some(Dimension::Ml)),
    ("an equal mass|the same mass|an equal weight|the same weight", Some(Dimension::Grams)),
];
/// They stand for whatever a vessel holds.
const GENERIC: &str = "solution|mixture|contents|content|liquid|mix|drink|cocktail|suspension|\
    result|fluid|solid|powder|everything|sample|blend|slurry|paste|dilution|rinsings|washings|rinse|lot";
const GENERIC_PLURAL: &str = "solutions|liquids|ingredients|solids|powders|reagents|above|components|chemicals|salts|\
    dry ingredients|constituents";
const BACKWARD: &str = "resulting|combined|mixed|final|whole|entire|same|prepared|stirred|shaken|\
    weighed|measured|new|finished|dissolved|two|three|heated|cooled|warmed|autoclaved|stirring|\
    weighed out|filtered|sterilized|sterilised";

pub(crate) fn matter(cursor: &mut Cursor, setting: Setting) -> Option<Matter> {
    let setting = setting.inner()?;
    cursor.attempt(|cursor| {
        let start = *cursor;
        let mut matter = Matter::default();
        amount(cursor, &mut matter);
        let linked = matter.dose.is_some() && cursor.eat("of");
        if cursor.attempt(|cursor| substance(cursor, &mut matter, setting, false)).is_none() {
            (matter.dose.is_some() && !linked).then_some(())?;
        }
        matter.span = cursor.span_since(start);
        while cursor.attempt(|cursor| follower(cursor, &mut matter, setting)).is_some() {}
        Some(matter)
    })
}

/// What a vessel is said to hold.
pub(super) fn contents(cursor: &mut Cursor, setting: Setting) -> Option<Vec<Matter>> {
    let is_put = setting.goal_pending && setting.at_pending;
    let setting = Setting { goal_pending: true, ..setting };
    let item = |cursor: &mut Cursor| {
        let is_thing = thing::thing(&mut { *cursor }, setting).is_some();
        // What follows the name, such as "from the rack", is about the vessel.
        let mut matter = Matter::default();
        let start = *cursor;
        amount(cursor, &mut matter);
        cursor.eat("of");
        (!is_thing).then(|| substance(cursor, &mut matter, setting, true))??;
        cursor.attempt(|cursor| aside(cursor, &mut matter, setting));
        matter.span = cursor.span_since(start);
        matter.within.is_none().then_some(matter)
    };
    cursor.eat("a mixture of|a mix of");
    let mut items = vec![cursor.attempt(item)?];
    while let Some(more) = cursor.attempt(|cursor| {
        cursor.need("and|,|, and|plus")?;
        let is_clause =
            verbs::verb(&mut { *cursor }).is_some() || cursor.sees(lexicon::CONNECTIVES);
        let more = item(cursor).filter(|more| !is_clause && more.name.is_some())?;
        let own_place = cursor.sees("from") && more.dose.is_none()
            || cursor.sees("to|into|in") && !cursor.sees("in it") && setting.after_goal;
        let unlike = more.exact().is_some() != items[0].exact().is_some()
            || (more.definite && !items[0].definite);
        (!own_place && !unlike).then_some(more)
    }) {
        items.push(more);
    }
    // In "put the tube of dye in it", that is where the tube goes.
    cursor.attempt(|c| {
        let may_be_goal = is_put && !c.sees("each|already");
        c.need("in it|inside it|in them|each|already in it")
            .filter(|()| !may_be_goal || goal_follows(*c, "on|in"))
    });
    Some(items)
}

fn amount(cursor: &mut Cursor, matter: &mut Matter) {
    const WHOLES: &str = "all|the whole|the entirety|the whole lot";
    const RESTS: &str = "the rest|the remainder|the other half|the second half|the remaining half|\
        what is left|what remains|whatever is left|the last";
    let exact = cursor.attempt(|cursor| {
        matter.remaining = cursor.sees("the remaining|the other|the last");
        matter.definite =
            cursor.eat("the|the remaining|the other|the last|those|these|all|all the");
        let start = *cursor;
        cursor.eat("another|an additional|an extra|a further|additional|a total of|only");
        // The article of "a 5 mL portion" is no number.
        let is_portion = |c: &mut Cursor| {
            c.eat("a|an") && quantity::quantity(c).is_some() && c.sees("portion|aliquot")
        };
        if cursor.probe(is_portion) {
            cursor.advance();
        }
        let quantity = quantity::quantity(cursor).filter(Quantity::is_dose)?;
        cursor.attempt(conversion);
        cursor.eat("more|extra|portion|aliquot|portions|aliquots");
        matter.more = cursor
            .since(start)
            .iter()
            .any(|t| has("more|another|additional|extra|further", &t.word));
        matter.each = cursor.eat("each");
        Some(quantity)
    });
    if let Some(quantity) = exact {
        matter.dose = Some(Dose::Exact(quantity));
        return;
    }
    (matter.remaining, matter.definite) = (false, false);
    matter.dose = if cursor.eat(RESTS) {
        matter.remaining = true;
        Some(Dose::All)
    } else if let Some(share) = quantity::share(cursor) {
        Some(Dose::Share(share))
    } else if let Some(dimension) = cursor.pick(EQUALS) {
        Some(Dose::Same(dimension))
    } else if cursor.eat("a few drops|several drops|a couple of drops|some drops") {
        Some(Dose::Drops)
    } else if cursor.eat(VAGUE) {
        cursor.eat("drops|more|grams|ml|spoonfuls");
        Some(Dose::Vague)
    } else if cursor.eat("some|part|a part|a portion|some more|an aliquot|a sample of") {
        Some(Dose::Part)
    } else if cursor.eat("more") {
        Some(Dose::Vague)
    } else if cursor.eat(WHOLES) {
        matter.definite = true;
        Some(Dose::All)
    } else if cursor.probe(|c| {
        strength(c).is_some()
            || c.sees(COMPOUNDS)
            || quantity::quantity(c).is_some()
            || quantity::times(c).is_some()
    }) {
        None
    } else {
        let start = *cursor;
        quantity::number(cursor).map(|_| {
            // With what may be a unit that is not known here.
            cursor.attempt(|c| c.advance().filter(|token| token.is_word() && c.sees("of")));
            Dose::Bare(cursor.span_since(start))
        })
    };
}

/// The same amount again in another unit, in brackets.
fn conversion(cursor: &mut Cursor) -> Option<()> {
    cursor.need("(")?;
    if quantity::quantity(cursor).is_none() {
        quantity::number(cursor)?;
        cursor.need("mol|mmol|moles|eq|equiv")?;
    }
    cursor.need(")")
}

/// `is_expected` says that nothing but a substance could come here.
fn substance(
    cursor: &mut Cursor,
    matter: &mut Matter,
    setting: Setting,
    is_expected: bool,
) -> Option<()> {
    let measured = matter.dose.is_some();
    if measured
        && let Some(vessel) = cursor.attempt(|c| {
            thing::thing(c, setting)
                .filter(|t| t.description.capacity_ml.is_none() || t.noun.is_some())
                .filter(|t| t.noun.is_none() || t.names_vessel())
                // "50 mL of E3" is of a medium.
                .filter(|t| {
                    t.noun.is_some()
                        || !t.description.tag.as_deref().is_some_and(super::is_well_tag)
                })
        })
    {
        matter.definite = true;
        matter.within = Some(Box::new(vessel));
        return Some(());
    }
    if cursor.sees("its|their") {
        let (span, plural) = (cursor.token()?.span, cursor.sees("their"));
        let owner = Thing { span, determiner: Determiner::Pronoun, plural, ..Thing::default() };
        matter.within = Some(Box::new(owner));
    } else if let Some(owner) = cursor.attempt(owner) {
        matter.within = Some(Box::new(owner));
    }
    matter.plural = cursor.sees("both");
    matter.plural |= cursor.sees("everything");
    matter.definite |= cursor.eat("the|this|that|these|those|its|their|your|our|both|both the")
        || matter.within.is_some();
    let indefinite = cursor.eat("a|an");
    if cursor.attempt(|c| c.need("additional|further|more").filter(|()| at_name_word(*c))).is_some()
    {
        matter.more = true;
    }
    matter.remaining |= cursor.eat("remaining|leftover");
    if matter.definite {
        cursor.eat(BACKWARD);
    }
    let form = cursor.attempt(|cursor| {
        cursor.need("solution of|aqueous solution of")?;
        (!cursor.sees("the")).then(|| name(cursor, true))?
    });
    let word = cursor.peek();
    let generic = cursor.attempt(|cursor| {
        // A measured part of what stands over a pellet is a part of the contents, but all of it is not.
        if matter.definite && matter.exact().is_some() && cursor.eat("supernatant") {
            return Some(false);
        }
        if matter.definite
            && !measured
            && cursor.eat("pellets|crystals|flakes|granules")
            && !at_name_word(*cursor)
        {
            return Some(false);
        }
        let plural = cursor.sees(GENERIC_PLURAL);
        let whole = cursor.sees("everything|contents|ingredients");
        (cursor.eat(GENERIC) || cursor.eat(GENERIC_PLURAL)).then_some(())?;
        let named = at_name_word(*cursor)
            || cursor.probe(|c| {
                quantity::quantity(c).is_none()
                    && quantity::times(c).is_none()
                    && c.advance().is_some_and(|own| own.number.is_some())
            })
            || cursor.token().is_some_and(|t| t.text.len() == 1 && t.is_capitalised());
        (form.is_none() && !named && (matter.definite || whole || !measured)).then_some(plural)
    });
    if let Some(plural) = generic {
        matter.generic = Some(word.into());
        matter.plural |= plural;
        matter.definite |= !indefinite;
    } else if let Some(solute) = form {
        matter.name = Some(Name { text: format!("{} solution", solute.text), ..solute });
    } else {
        let name = name(cursor, is_expected || matter.definite || matter.dose.is_some())?;
        matter.countable = indefinite && !name.text.ends_with("solution");
        matter.name = Some(name);
    }
    Some(())
}

/// "The beaker's".
fn owner(cursor: &mut Cursor) -> Option<Thing> {
    let length = cursor.rest().iter().take(5).position(|token| token.word.ends_with("'s"))? + 1;
    let mut tokens = cursor.rest()[..length].to_vec();
    let last = &mut tokens[length - 1].word;
    last.truncate(last.len() - 2);
    let mut plain = Cursor::new(&tokens);
    let thing = thing::thing(&mut plain, Setting::default()).filter(|_| plain.is_done())?;
    (0..length).for_each(|_| _ = cursor.advance());
    Some(thing)
}

/// A dose, a strength or a temperature that comes after the name.
fn aside(cursor: &mut Cursor, matter: &mut Matter, setting: Setting) -> Option<()> {
    if cursor.attempt(|cursor| particulars(cursor, matter)).is_some() {
        return Some(());
    }
    let start = *cursor;
    let bracketed = cursor.eat("(");
    let at = (bracketed || !setting.at_pending) && cursor.eat("at");
    let name = matter.name.as_mut()?;
    if (bracketed || at)
        && let Some(celsius) = temperature(cursor)
    {
        name.celsius = Some(celsius);
        name.text = format!("{} at {} °C", name.text, crate::wording::number(celsius));
    } else if !bracketed || at {
        return None;
    } else if let Some(dose) = cursor.attempt(|c| quantity::quantity(c).filter(Quantity::is_dose)) {
        matter.dose.get_or_insert(Dose::Exact(dose));
    } else {
        // Another name for it, or its strength.
        if strength(cursor).is_none() {
            self::name(cursor, false).filter(|gloss| {
                let is_name_of_all = gloss.text.to_lowercase().starts_with("solution ");
                !is_name_of_all
                    && (!gloss.text.split(' ').any(verbs::is_inflected) || gloss.text == "chilled")
            })?;
        }
        cursor.need(")")?;
        name.text = format!("{} {}", name.text, quote(cursor.since(start)));
        return Some(());
    }
    if bracketed { cursor.need(")") } else { Some(()) }
}

/// "(2.04 g, 10 mmol)", "(1 M, 5 mL)", "(5 mL of a 1 M solution)".
fn particulars(cursor: &mut Cursor, matter: &mut Matter) -> Option<()> {
    cursor.need("(")?;
    let length = cursor.rest().iter().position(|token| has("(|)", &token.word))?;
    let inside = &cursor.rest()[..length];
    let items: Vec<_> = inside.split(|token| has(",|;|of|=", &token.word)).collect();
    let dose = items.iter().find_map(|item| {
        let mut item = Cursor::new(item);
        quantity::quantity(&mut item).filter(|own| own.is_dose() && item.is_done())
    });
    let dose = dose
        .filter(|_| items.len() > 1 && matter.dose.is_none() && !super::asides::may_add(inside))?;
    let name = matter.name.as_mut()?;
    for item in items {
        let mut item = Cursor::new(item);
        item.eat("a|an");
        let start = item;
        if strength(&mut item).is_some() {
            name.text = format!("{} ({})", name.text, quote(item.since(start)));
        }
    }
    matter.dose = Some(Dose::Exact(dose));
    (0..length).for_each(|_| _ = cursor.advance());
    cursor.need(")")
}

fn follower(cursor: &mut Cursor, matter: &mut Matter, setting: Setting) -> Option<()> {
    if cursor.attempt(|cursor| aside(cursor, matter, setting)).is_some() {
        return Some(());
    }
    // "NaCl 5 g", "NaCl: 5 g".
    if matches!(matter.dose, None | Some(Dose::Vague | Dose::Part))
        && matter.name.is_some()
        && let Some(dose) = cursor.attempt(|c| {
            c.eat(":|,|-|=");
            let dose = quantity::quantity(c).filter(Quantity::is_dose)?;
            (!at_name_word(*c)
                && !c.sees("of|each")
                && c.probe(|c| strength(c).is_none() && lexicon::noun(c).is_none()))
            .then_some(dose)
        })
    {
        matter.dose = Some(Dose::Exact(dose));
        return Some(());
    }
    // "1 mL from the 1 M stock", "from step 2".
    if cursor
        .attempt(|c| {
            c.eat("made|prepared");
            c.need("from step|in step|above|earlier|below")?;
            c.attempt(|c| c.advance()?.number);
            (c.probe(|c| quantity::quantity(c).is_none() && !c.sees("the|a"))).then_some(())
        })
        .is_some()
    {
        matter.definite = true;
        return Some(());
    }
    if let Some(source) = cursor.attempt(|c| {
        c.need("from")?;
        (c.probe(|c| thing::thing(c, setting)).is_none())
            .then(|| self::matter(c, setting))?
            .filter(|own| own.dose.is_none())
    }) {
        matter.definite |= source.definite && matter.name.is_none();
        (matter.name, matter.within) = (matter.name.take().or(source.name), source.within);
        return Some(());
    }
    matter.within.is_none().then_some(())?;
    let said = cursor.eat("that is|which is|contained|held|remaining|left");
    let is_source = cursor.eat("from|out of|from inside") || (matter.definite && cursor.eat("of"));
    if !is_source {
        cursor.need("in|inside")?;
    }
    let vessel = thing::thing(cursor, setting)?;
    let is_vessel = vessel.noun.is_none() || vessel.names_vessel();
    // "Pour the water in the flask and the oil in the tube into the beaker."
    let shares_goal = matter.definite
        && cursor.sees("and")
        && cursor.probe(|c| {
            c.advance();
            c.sees("the") && goal_follows(*c, "")
        });
    let attaches =
        is_source || said || !setting.goal_pending || shares_goal || goal_follows(*cursor, "in");
    (is_vessel && attaches).then(|| matter.within = Some(Box::new(vessel)))
}
