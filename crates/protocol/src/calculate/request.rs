//! A step that may call for a calculation, as the slots that its words fill, in whatever order.

use super::item::{Item, item};
use super::target::{BECOMES, CONCENTRATION, RESULTS, target};
use super::terms::{self, Dilution, Stated, dilution, stated};
use crate::diagnostic::Span;
use crate::grammar::lexicon::{self, CONNECTIVES};
use crate::grammar::strength::Strength;
use crate::grammar::{Cursor, Thing, quantity};
use crate::text::{Token, span_of};

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Verb {
    #[default]
    Prepare,
    Dilute,
    Dissolve,
    Add,
    /// As `Add`, with what it is added to as the object.
    Supplement,
    Mix,
}

pub(super) const VERBS: &[(&str, Verb)] = &[
    ("prepare|make|make up|mix up|create|set up|perform|do|carry out|generate", Verb::Prepare),
    ("dilute|dilute down", Verb::Dilute),
    ("dissolve|reconstitute|suspend|resuspend|solubilize|solubilise", Verb::Dissolve),
    ("add|pipette|pipet|stir in|mix in", Verb::Add),
    ("supplement|spike", Verb::Supplement),
    ("mix|combine|mix together|blend", Verb::Mix),
];

#[derive(Clone, Default)]
pub(super) struct Request {
    pub span: Span,
    pub verb: Verb,
    /// The verb's objects.
    pub items: Vec<Item>,
    /// What they go in or are mixed with.
    pub solvent: Option<Item>,
    pub stocks: Vec<Item>,
    /// What is to come of it.
    pub product: Option<Item>,
    /// What the product is said to contain.
    pub contents: Vec<Item>,
    /// The contents are additions to the product, and not all of it.
    pub is_supplemented: bool,
    /// Final, in millilitres.
    pub volume: Option<f64>,
    pub target: Option<Stated>,
    pub dilution: Option<Dilution>,
    pub ph: Option<f64>,
    pub vessel: Option<Thing>,
    pub is_serial: bool,
    /// Of dilutions in a series.
    pub count: Option<usize>,
    /// What is carried from one to the next, in millilitres.
    pub carried: Option<f64>,
    /// The volume is that of each part.
    pub is_each: bool,
    /// A series ends at this dilution.
    pub last_factor: Option<f64>,
}

pub(super) const VOLUME: &str = "a final volume of|a total volume of|a volume of|final volume|\
    total volume|a total of|final volume of|total volume of|the final volume of|final volumes of";
/// They change no amount.
const IDLE: &str = ",|(|)|by volume|fresh|freshly|before use|just before use|immediately before use|\
    prior to use|in advance|beforehand|ahead of time|on the day|on the day of use|the day before|\
    in a fume hood|in the fume cupboard|in a fume cupboard|in the fume hood|in the hood|under the hood|aseptically|as needed|\
    today|tomorrow|yesterday|this morning|this afternoon|of it|of this";
const CONTAINING: &str = "containing|that contains|which contains|consisting of|composed of|\
    made of|comprising|that is|:|of";

impl Request {
    /// None unless every word fills a slot.
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let mut request = Self { span: span_of(tokens), ..Self::default() };
        let mut cursor = Cursor::new(tokens);
        request.verb = loop {
            if let Some(verb) = cursor.pick(VERBS) {
                break verb;
            }
            if !(cursor.eat(CONNECTIVES) || cursor.eat("using c1v1 = c2v2|;|:|-")) {
                request.slot(&mut cursor, Verb::Add)?;
            }
        };
        // "To 100 mL of broth, add" has named no solvent of any other verb.
        request.objects(&mut cursor);
        while !cursor.is_done() {
            request.slot(&mut cursor, request.verb)?;
        }
        Some(request)
    }

    /// What a heading or the start of a sentence says is to be made.
    pub fn product(cursor: &mut Cursor) -> Option<Self> {
        let start = *cursor;
        let mut request = Self::default();
        request.objects(cursor);
        (request.product.is_some() || request.dilution.is_some()).then_some(())?;
        while cursor
            .attempt(|c| c.need_not(":").and_then(|()| request.slot(c, Verb::Prepare)))
            .is_some()
        {}
        request.span = cursor.span_since(start);
        Some(request)
    }

    fn objects(&mut self, cursor: &mut Cursor) {
        while lexicon::manner(cursor) {}
        if self.verb == Verb::Mix && cursor.eat("equal volumes|equal parts|equal amounts") {
            cursor.eat("of");
            self.list(cursor);
            let sides = vec![1.0; self.items.len()];
            self.dilution = Some(Dilution { sides, factor: 2.0, words: "equal parts".into() });
            return;
        }
        if self.verb == Verb::Prepare || self.verb == Verb::Add || self.verb == Verb::Mix {
            let mut noted = self.clone();
            if cursor.attempt(|cursor| noted.dilution_of(cursor)).is_some() {
                *self = noted;
                return;
            }
        }
        if self.verb == Verb::Prepare {
            // "50 mL of methanol and water (2:1)".
            let mut mixed = Self { verb: Verb::Mix, ..self.clone() };
            let in_ratio = |cursor: &mut Cursor| {
                mixed.volume = cursor.attempt(|c| terms::volume(c).inspect(|_| _ = c.eat("of")));
                cursor.eat("a mixture of|a mix of|a solution of");
                mixed.list(cursor)?;
                cursor.eat(",|(");
                mixed.ratio(cursor, Verb::Mix).filter(|()| mixed.items.len() > 1)
            };
            if cursor.attempt(in_ratio).is_some() {
                *self = mixed;
                return;
            }
            self.take_product(cursor);
            return;
        }
        self.list(cursor);
    }

    fn take_product(&mut self, cursor: &mut Cursor) -> Option<()> {
        let mut product = item(cursor)?;
        if let Some(ml) = product.ml() {
            (self.volume, product.dose) = (Some(ml), None);
        }
        self.product = Some(product);
        Some(())
    }

    /// Objects, each with any strength of its own that it is to reach.
    fn list(&mut self, cursor: &mut Cursor) -> Option<()> {
        let mut first = item(cursor)?;
        loop {
            let target =
                cursor.attempt(|c| self::target(c).filter(|_| c.probe(next_item).is_some()));
            // "3 mL of chloroform:IAA" is one thing.
            let is_one = first.dose.is_some() && cursor.sees(":|/");
            let next = cursor.attempt(|c| next_item(c).filter(|_| !is_one));
            if next.is_none() && self.items.iter().any(|own| own.target.is_some()) {
                first.target = first.target.or_else(|| cursor.attempt(self::target));
            }
            first.target = first.target.or(target);
            self.items.push(first);
            let Some(next) = next else { return Some(()) };
            first = next;
        }
    }

    /// "100 mL of a 1:10 dilution of bleach", "five tenfold serial dilutions", "a 3:1 mixture of".
    fn dilution_of(&mut self, cursor: &mut Cursor) -> Option<()> {
        cursor.attempt(|cursor| {
            cursor.eat("a|an");
            self.volume = Some(terms::volume(cursor)?);
            cursor.eat("of|each of");
            Some(())
        });
        cursor.eat("a series of|a|an");
        loop {
            if let Some(own) = dilution(cursor) {
                self.dilution = Some(own);
            } else if cursor.eat("serial|successive|sequential") {
                self.is_serial = true;
            } else if let Some(Strength::Fold(factor)) = cursor
                .attempt(|c| stated(c).filter(|_| c.sees("dilution|dilutions|serial")))
                .map(|own| own.value)
            {
                self.dilution =
                    Some(Dilution { sides: Vec::new(), factor, words: format!("{factor}X") });
            } else if let Some(count) = cursor.attempt(|c| {
                quantity::count(c).filter(|_| {
                    c.eat("- step|- point|- tube")
                        || c.sees("serial|dilutions|successive")
                        || c.probe(dilution).is_some()
                })
            }) {
                self.count = Some(count);
            } else if !cursor.eat(",") {
                break;
            }
        }
        self.is_serial |= cursor.sees("dilution series|series")
            || (self.count.is_some() && cursor.sees("dilutions"));
        if cursor.eat("dilution|dilutions|dilution series|series") {
            self.verb = if self.verb == Verb::Add { return None } else { Verb::Dilute };
            if let Some(own) = cursor.attempt(bracketed_dilution) {
                self.dilution = Some(own);
            }
            cursor.attempt(|c| c.need("of").and_then(|()| self.list(c)));
            return Some(());
        }
        self.dilution.as_ref()?;
        (self.verb != Verb::Add || self.volume.is_none()).then_some(())?;
        cursor.attempt(|c| c.need("mixture|mix|solution|blend|ratio").and_then(|()| c.need("of")));
        if self.verb == Verb::Prepare {
            self.verb = Verb::Mix;
        }
        self.list(cursor)
    }

    fn slot(&mut self, cursor: &mut Cursor, verb: Verb) -> Option<()> {
        type Rule = fn(&mut Request, &mut Cursor, Verb) -> Option<()>;
        const RULES: [Rule; 7] = [
            Request::series,
            Request::final_volume,
            Request::strength,
            Request::ratio,
            Request::place,
            Request::result,
            Request::substances,
        ];
        if cursor.eat("serially") {
            self.is_serial = true;
            return Some(());
        }
        for rule in RULES {
            let mut noted = self.clone();
            if cursor.attempt(|cursor| rule(&mut noted, cursor, verb)).is_some() {
                *self = noted;
                return Some(());
            }
        }
        let is_each = self.is_serial && cursor.eat("each|in each|per tube|in each tube|per well");
        // The batch is that volume.
        let is_batch = verb == Verb::Dissolve
            && cursor.eat("to that volume|to the final volume|to final volume");
        (is_each
            || is_batch
            || cursor.eat(IDLE)
            || lexicon::manner(cursor)
            || cursor.attempt(purpose).is_some())
        .then_some(())
    }

    /// "By transferring 1 mL from each tube to the next", "down to 10^-4".
    fn series(&mut self, cursor: &mut Cursor, _: Verb) -> Option<()> {
        self.is_serial.then_some(())?;
        if cursor
            .eat("by transferring|transferring|by carrying|carrying|by pipetting|carrying over")
        {
            self.carried = Some(terms::volume(cursor)?);
            cursor.eat("each time|at each step|from one tube to the next|from each tube to the next|from tube to tube|between tubes|into the next tube|to the next tube");
        } else if cursor.eat("to|down to|up to|out to") {
            let share = cursor.attempt(|c| {
                c.advance()?.number.filter(|own| *own < 1.0 && !quantity::is_unit(c.peek()))
            });
            self.last_factor =
                Some(share.map(f64::recip).or_else(|| Some(dilution(cursor)?.factor))?);
        } else {
            cursor.eat("in|over|for|with");
            let count = quantity::count(cursor)?;
            cursor.need("steps|times|dilutions|points")?;
            self.count = Some(count);
        }
        Some(())
    }

    /// "In a total volume of 1 mL", "to 100 mL", "1 mL each".
    fn final_volume(&mut self, cursor: &mut Cursor, _: Verb) -> Option<()> {
        let is_level = cursor.sees("to|up to|for") || cursor.sees(RESULTS);
        _ = cursor.eat(RESULTS) || cursor.eat("in|to|up to|with|at|each with|each");
        let is_named = cursor.eat(VOLUME);
        cursor.eat("=|:|of|is");
        let ml = terms::volume(cursor)?;
        self.is_each = cursor.sees("each|of each");
        let is_total = cursor.eat("total|in total|final volume|total volume|final|each|per tube|in each|of each|per dilution");
        let goes_on = cursor.sees("of") || cursor.probe(item).is_some();
        let is_alone = cursor.is_done() || cursor.sees(")");
        (is_named || is_total || (!goes_on && (is_level || is_alone))).then_some(())?;
        self.volume.replace(ml).is_none_or(|before| before == ml).then_some(())?;
        if goes_on && cursor.eat("of") {
            self.solvent = Some(item(cursor)?);
        }
        Some(())
    }

    /// "To a final concentration of 1 mM", "at 10 mg/mL", "to pH 8".
    fn strength(&mut self, cursor: &mut Cursor, _: Verb) -> Option<()> {
        // "Add ampicillin at 100 mg/mL" may give the strength of its stock.
        let is_strong = |own: Stated| {
            matches!(own.value, Strength::GramsPerMl(0.005..)) && own.words.contains("mg")
        };
        (!(self.verb == Verb::Add
            && cursor.probe(|c| c.eat("at") && stated(c).is_some_and(is_strong))))
        .then_some(())?;
        let is_bare = !cursor.sees("to|at")
            && !cursor.sees(RESULTS)
            && !cursor.sees(BECOMES)
            && !cursor.sees(CONCENTRATION);
        let said = target(cursor)
            .or_else(|| stated(cursor).filter(|_| is_bare && cursor.probe(item).is_none()))?;
        match said.value {
            Strength::Ph(ph) => self.ph = Some(ph),
            Strength::Ratio(..) => return None,
            // "Dilute it 10X".
            Strength::Fold(factor) if is_bare && self.verb == Verb::Dilute && factor > 1.0 => {
                self.dilution = Some(Dilution { sides: Vec::new(), factor, words: said.words });
            }
            _ => self.target.replace(said).is_none().then_some(())?,
        }
        Some(())
    }

    fn ratio(&mut self, cursor: &mut Cursor, _: Verb) -> Option<()> {
        if cursor.eat("in equal parts|in equal volumes|in equal proportions") {
            let sides = vec![1.0; self.items.len().max(2)];
            self.dilution = Some(Dilution { sides, factor: 2.0, words: "equal parts".into() });
            return Some(());
        }
        _ = cursor.eat(RESULTS) || cursor.eat("at|in|by|to|using");
        cursor.eat("a|an|the");
        cursor.eat("ratio of|ratio|dilution of|final dilution of|volume ratio of|proportion");
        let times = |c: &mut Cursor| {
            let factor = quantity::number(c).filter(|own| *own > 1.0 && c.eat("times"))?;
            Some(Dilution { sides: Vec::new(), factor, words: format!("{factor} times") })
        };
        let own =
            dilution(cursor).or_else(|| times(cursor).filter(|_| self.verb == Verb::Dilute))?;
        cursor.eat("ratio|dilution|mixture|mix|steps|volume ratio");
        self.dilution.replace(own).is_none().then_some(())
    }

    fn place(&mut self, cursor: &mut Cursor, _: Verb) -> Option<()> {
        cursor.need("in|into|to|across|through|over|using|along")?;
        self.vessel.replace(terms::vessel(cursor)?).is_none().then_some(())
    }

    /// "To make 200 mL of 1X".
    fn result(&mut self, cursor: &mut Cursor, verb: Verb) -> Option<()> {
        let is_bare = !cursor.eat(RESULTS);
        (!is_bare || (verb == Verb::Dilute && cursor.eat("to"))).then_some(())?;
        self.product.is_none().then(|| self.take_product(cursor))?
    }

    /// "In water", "from the 10X stock", "containing 50 mM Tris and 1 mM EDTA".
    fn substances(&mut self, cursor: &mut Cursor, verb: Verb) -> Option<()> {
        let is_diluent = cursor.sees("by diluting with|by dilution with");
        let is_stock = !is_diluent && cursor.eat("from|out of|starting from|starting with|by diluting|using|by dilution of|by dilution from");
        let is_content = !is_stock && verb == Verb::Prepare && cursor.eat(CONTAINING);
        let is_with = cursor.sees("with|supplemented with|plus|+");
        let is_more = cursor.sees("and|,|, and|/|;");
        if !is_stock && !is_content {
            // "Pen/Strep" is one name.
            let is_joined = matches!(cursor.rest(), [slash, next, ..] if slash.word == "/" && !slash.spaced && next.is_word());
            (!is_joined).then_some(())?;
            cursor.need("in|into|with|to|dissolved in|made up in|diluted in|made in|made with|diluting with|by diluting with|by dilution with|diluted with|supplemented with|plus|+|and|,|, and|/|;")?;
        }
        let own = item(cursor)?;
        // "IPTG, 100 mM" gives the strength of what has just been named.
        (!own.name.is_empty() || own.dose.is_some() || is_stock || own.is_definite).then_some(())?;
        let is_solute = own.strength.is_some()
            || own.target.is_some()
            || (own.dose.is_some() && !own.is_water());
        if own.is_water() && !(is_content && own.dose.is_some()) {
            cursor.eat("as the solvent|as solvent|as the diluent|as diluent");
            return self.solvent.replace(own).is_none().then_some(());
        }
        if is_stock && !cursor.eat("as the solvent|as solvent|as the diluent|as diluent")
            || (is_more && !self.stocks.is_empty())
        {
            self.stocks.push(own);
        } else if is_content || (verb == Verb::Prepare && (is_with || is_more) && is_solute) {
            self.is_supplemented |= is_with && self.contents.is_empty();
            self.contents.push(own);
        } else if verb == Verb::Supplement && (is_with || is_more) {
            self.contents.push(own);
        } else if verb == Verb::Mix && (is_with || is_more || own.parts.is_some()) {
            self.items.push(own);
        } else {
            (!is_more).then_some(())?;
            self.solvent.replace(own).is_none().then_some(())?;
        }
        Some(())
    }
}

fn next_item(cursor: &mut Cursor) -> Option<Item> {
    let is_tight = cursor.sees(":|/");
    cursor.need(",|and|, and|+|plus|:|/")?;
    item(cursor).filter(|own| !own.name.is_empty() && (!is_tight || own.dose.is_none()))
}

fn bracketed_dilution(cursor: &mut Cursor) -> Option<Dilution> {
    cursor.need("(")?;
    dilution(cursor).filter(|_| cursor.eat(")"))
}

/// "For the assay", "for later use".
fn purpose(cursor: &mut Cursor) -> Option<()> {
    cursor.need("for|before the|before tomorrow|before class|before lunch")?;
    cursor.need_not("each|every|all|both")?;
    while cursor.token().is_some_and(Token::is_word) {
        cursor.probe(quantity::number).is_none().then(|| cursor.advance())??;
    }
    cursor.is_done().then_some(())
}
