//! Calculated amounts, carried out as plain steps.

use labwright_world::reagent::{Dosed, Phase};

use super::figures::{Size, volume};
use super::item::Item;
use crate::Amount;
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::Thing;
use crate::ground::{Act, Draft, Id, Measure, Source, Transfer, Want, Way};
use crate::text::spoken;

pub(super) struct Portion {
    pub size: Size,
    pub from: Origin,
    pub span: Span,
}

pub(super) enum Origin {
    /// As a step would name it.
    Named(String),
    Vessel(Id),
}

/// How much solvent there is to be.
#[derive(Clone, Copy)]
pub(super) enum Fill {
    None,
    Ml(f64),
    UpTo(f64),
}

pub(super) struct Plan {
    pub span: Span,
    pub portions: Vec<Portion>,
    /// Water if none.
    pub solvent: Option<Item>,
    pub fill: Fill,
    pub ph: Option<f64>,
}

pub(super) fn say(draft: &mut Draft, words: &str, span: Span) {
    crate::read::plain_sentence(draft, &spoken(words, span));
}

/// With the article, if it had one.
pub(super) fn named(item: &Item) -> String {
    let ph = item.ph.map_or(String::new(), |ph| format!(" pH {ph}"));
    format!("{}{}{ph}", if item.is_definite { "the " } else { "" }, item.words())
}

/// The vessels that the text names, or else one that is free.
pub(super) fn free_vessels(draft: &mut Draft, thing: Option<&Thing>) -> Outcome<Vec<Id>> {
    if let Some(thing) = thing {
        return draft.vessels(thing, Want { supplied: true, ..Want::default() });
    }
    let is_free = |id: &Id| {
        let own = &draft.entities[*id];
        own.is_vessel() && own.is_empty() && !own.with_person && !is_spent(draft, *id)
    };
    let mut free = (0..draft.entities.len()).filter(is_free);
    let waiting = free.next().filter(|_| free.next().is_none());
    Ok(vec![waiting.unwrap_or_else(|| draft.supply_beaker())])
}

fn is_spent(draft: &Draft, id: Id) -> bool {
    draft.steps.iter().any(|step| matches!(&step.act, Act::Transfer(_)) && step.act.involves(id))
}

/// In millilitres; none if the text has left an amount open.
pub(super) fn held_ml(draft: &Draft, id: Id) -> Option<f64> {
    let is_open = |id: Id| draft.entities[id].initial.iter().any(|own| own.grams.is_none());
    let takes_all = |step: &crate::ground::DraftStep| matches!(step.act, Act::Transfer(Transfer { from: Source::Vessel(from), to, measure: Measure::Amount(Amount::All | Amount::Share(_)), .. }) if to == id && is_open(from));
    let mixture = draft.forecast(id);
    let ml = if mixture.is_powder() { 0.0 } else { mixture.volume_ml() };
    (!is_open(id) && !draft.steps.iter().any(takes_all)).then_some(ml)
}

impl Portion {
    pub fn add(&self, draft: &mut Draft, to: Id) -> Outcome {
        draft.work_in(to);
        match self.from {
            Origin::Named(ref name) => {
                say(draft, &format!("Add {} of {name}", self.size), self.span)
            }
            Origin::Vessel(from) => {
                draft.span = self.span;
                let amount = match self.size {
                    Size::Grams(grams) => Amount::Grams(grams),
                    Size::Ml(ml) => Amount::Ml((ml * 1e5).round() / 1e5),
                };
                let (from, measure) = (Source::Vessel(from), Measure::Amount(amount));
                draft.perform(Act::Transfer(Transfer {
                    from,
                    to,
                    measure,
                    substance: None,
                    way: Way::Any,
                    tool: None,
                    ml: 0.0,
                }))?;
            }
        }
        Ok(())
    }
}

impl Plan {
    pub fn carry_out(&self, draft: &mut Draft, vessel: Id) -> Outcome {
        let solvent = self.solvent.as_ref().map_or("water".into(), named);
        draft.span = self.span;
        if self.solvent.is_none() && !matches!(self.fill, Fill::None) {
            draft.assume("No solvent is named, so it is water.".into());
        }
        let solid = |own: &Portion| match (&own.from, own.size) {
            (Origin::Named(name), Size::Grams(grams)) => {
                Some((draft.catalogue.look_up(name, Dosed::ByMass).reagent, grams))
            }
            _ => None,
        };
        let weighed: Vec<_> = self.portions.iter().filter_map(solid).collect();
        let liquid_ml: f64 = self.portions.iter().map(|own| own.size.ml()).sum();
        let weighed_ml: f64 = weighed
            .iter()
            .map(|(own, grams)| {
                grams
                    * own.dissolves.as_ref().map_or(own.grams_per_ml.recip(), |own| own.ml_per_gram)
            })
            .sum();
        let is_aqueous =
            draft.catalogue.look_up(&solvent, Dosed::ByVolume).reagent.water_share > 0.5;
        let mut powders = weighed.iter().filter(|own| own.0.phase == Phase::Powder).peekable();
        let dissolves =
            is_aqueous && powders.peek().is_some() && powders.all(|own| own.0.dissolves.is_some());
        let has_mark = draft.entities[vessel].noun == crate::grammar::lexicon::VOLUMETRIC_FLASK;
        let (first_ml, level) = match self.fill {
            Fill::None => (0.0, None),
            Fill::Ml(ml) => (ml, None),
            Fill::UpTo(ml) => {
                let room = ml - liquid_ml - weighed_ml - held_ml(draft, vessel).unwrap_or(0.0);
                if room < -0.002 * ml {
                    let message = format!("what is to go in takes up more than {}", volume(ml));
                    return Err(self.span.fault(
                        Code::Overflow,
                        message,
                        "use stronger stocks, or lower concentrations",
                    ));
                }
                match weighed.is_empty() && self.ph.is_none() && !has_mark {
                    true => (room, None),
                    // A strong solution needs nearly all of its water to dissolve.
                    false => (
                        round_down(
                            room * if weighed_ml > 0.05 * ml && self.ph.is_none() {
                                0.96
                            } else {
                                0.8
                            },
                        ),
                        Some(ml),
                    ),
                }
            }
        };
        if first_ml > 0.002 * liquid_ml {
            let span = self.solvent.as_ref().map_or(self.span, |own| own.span);
            Portion { size: Size::Ml(first_ml), from: Origin::Named(solvent.clone()), span }
                .add(draft, vessel)?;
        }
        self.portions.iter().try_for_each(|own| own.add(draft, vessel))?;
        let mut steps = Vec::new();
        steps.extend(self.ph.map(|ph| format!("Mix. Adjust the pH to {ph}")));
        steps.extend(dissolves.then(|| "Mix until dissolved".into()));
        steps.extend(level.map(|ml| format!("Make it up to {} with {solvent}", volume(ml))));
        steps.push("Mix".into());
        for step in steps.iter().flat_map(|own| own.split(". ")) {
            draft.work_in(vessel);
            say(draft, step, self.span);
        }
        Ok(())
    }
}

/// To two significant figures.
fn round_down(ml: f64) -> f64 {
    let step = 10f64.powf(ml.log10().floor() - 1.0);
    if ml > 0.0 { (ml / step + 1e-9).floor() * step } else { 0.0 }
}
