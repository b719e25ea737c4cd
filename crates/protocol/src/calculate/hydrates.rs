//! The hydrate that one sentence names, of a salt whose mass is calculated in another.

use labwright_world::Reagent;
use labwright_world::reagent::{Dosed, Phase};

use super::item::{Item, core, item};
use super::recipe::items;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::lexicon::has;
use crate::grammar::{Cursor, has_dose};
use crate::text::{Purpose, Token};

const MOST_MENTIONS: usize = 40;
/// How many sentences away the salt of "use the dihydrate" may be.
const REACH: usize = 3;

#[derive(Default)]
pub(super) struct Hydrates(Vec<Mention>);

struct Mention {
    /// The salt's whole name, or only the form, as in "the dihydrate".
    said: Item,
    /// What it may be said of.
    salts: Vec<Item>,
}

impl Hydrates {
    pub fn survey(passages: &[(Purpose, Vec<Token>)]) -> Self {
        let salts_near = |at: usize| {
            let earlier = passages[..=at].iter().rev().take(REACH + 1);
            let near = earlier.chain(passages[at + 1..].iter().take(REACH));
            near.map(|own| salts(&own.1)).find(|own| !own.is_empty()).unwrap_or_default()
        };
        let mention = |at: usize, said: Item| {
            let salts = match states_hydrate(&said) {
                _ if said.dose.is_some() || said.strength.is_some() => return None,
                _ if is_only_a_form(&said) => salts_near(at),
                Some(true) => vec![said.clone()],
                _ => return None,
            };
            Some(Mention { said, salts })
        };
        let asserted = passages.iter().map(|own| asserted(&own.1)).enumerate();
        let hinting = asserted.filter(|(_, own)| {
            own.iter().any(|own| is_form(&own.word) || own.word.ends_with("h2o"))
        });
        let said = hinting.flat_map(|(at, own)| items(own).into_iter().map(move |own| (at, own)));
        Self(said.filter_map(|(at, own)| mention(at, own)).take(MOST_MENTIONS).collect())
    }

    /// `source`, with the hydrate that the text names for it, if its own name states none.
    pub fn applied_to(&self, source: &Item) -> Outcome<Item> {
        let is_about = |own: &&Mention| own.salts.iter().any(|own| own.is_akin(source));
        let mentions: Vec<_> = self.0.iter().filter(is_about).collect();
        let is_open = |_: &&&Mention| states_hydrate(source) == Some(false);
        let Some(first) = mentions.first().filter(is_open) else { return Ok(source.clone()) };
        let salt = first.naming(source);
        let weight = |own: &Item| Reagent::look_up(&own.substance(), Dosed::ByMass).molar_mass;
        let agrees =
            |own: &&Mention| own.salts.len() == 1 && weight(&own.naming(source)) == weight(&salt);
        if !mentions.iter().all(agrees) {
            let message = format!("cannot tell which hydrate of “{}” is meant", source.substance());
            let hint = "name the hydrate with its salt, like `0.1 M CaCl2 dihydrate`";
            return Err(source.span.fault(Code::UnclearReference, message, hint));
        }
        Ok(salt)
    }
}

impl Mention {
    fn naming(&self, source: &Item) -> Item {
        let form = self.said.name.iter().filter(|own| is_form(&own.word));
        let name = match is_only_a_form(&self.said) {
            true => source.name.iter().chain(form).collect::<Vec<_>>(),
            false => self.said.name.iter().collect(),
        };
        let spaced =
            |own: &Token| Token { spaced: own.spaced || is_form(&own.word), ..own.clone() };
        Item { name: name.into_iter().map(spaced).collect(), ..source.clone() }
    }
}

/// Without an ending like "; we have the dihydrate", which asks for no step.
pub(super) fn without_mention(tokens: &[Token]) -> &[Token] {
    let is_cut = |at: &usize| has(";|,|-", &tokens[*at].word) && only_names_one(&tokens[at + 1..]);
    let end = only_names_one(tokens).then_some(0).or_else(|| (0..tokens.len()).find(is_cut));
    &tokens[..end.unwrap_or(tokens.len())]
}

/// "Use the dihydrate, not the anhydrous salt".
fn only_names_one(tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    while cursor.eat("we|i|you|only|be sure to|make sure to|make sure you") {}
    let said = cursor.need("use|have|have got").and_then(|()| item(&mut cursor));
    let is_all = cursor.is_done()
        || cursor.sees(", not|not|( not|rather than|instead of") && !has_dose(cursor.rest());
    said.is_some_and(|own| {
        let is_hydrate = is_only_a_form(&own) || states_hydrate(&own) == Some(true);
        is_all && is_hydrate && own.dose.is_none() && own.strength.is_none()
    })
}

/// What comes before a denial or a condition. A choice asserts nothing.
fn asserted(tokens: &[Token]) -> &[Token] {
    const DOUBTS: &str = "not|no|never|don't|avoid|if|unless|instead|rather";
    let end = tokens.iter().position(|own| has(DOUBTS, &own.word)).unwrap_or(tokens.len());
    let is_choice = tokens[..end].iter().any(|own| own.word == "or")
        || tokens.get(end).is_some_and(|own| has("if|unless", &own.word));
    if is_choice { &[] } else { &tokens[..end] }
}

fn is_form(word: &str) -> bool {
    const COUNTS: &str = "hemi|mono|sesqui|di|tri|tetra|penta|hexa|hepta|octa|nona|deca|dodeca";
    word == "anhydrous" || word.strip_suffix("hydrate").is_some_and(|own| has(COUNTS, own))
}

pub(super) fn is_only_a_form(item: &Item) -> bool {
    let words = core(&item.name);
    words.iter().any(|own| is_form(own))
        && words.iter().all(|own| is_form(own) || has("salt|form|one|version|kind", own))
}

/// None if it is not a solid of known molar mass.
fn states_hydrate(item: &Item) -> Option<bool> {
    let found = Reagent::look_up(&item.substance(), Dosed::ByMass);
    found.molar_mass.filter(|_| found.neat.phase == Phase::Powder).map(|own| own.states_hydrate)
}

/// The different solids that the words name, and whose hydrate they leave open.
fn salts(tokens: &[Token]) -> Vec<Item> {
    let mut found: Vec<Item> = Vec::new();
    for salt in items(tokens).into_iter().filter(|own| states_hydrate(own) == Some(false)) {
        if !found.iter().any(|own| own.is_akin(&salt)) {
            found.push(salt);
        }
    }
    found
}
