//! What each vessel will hold, before any has a size.

use std::collections::BTreeSet;

use labwright_world::mixture::Portion;
use labwright_world::{Dosed, EndPoint, Mixture, Reagent};

use super::Item;
use crate::grammar::lexicon::Class;
use crate::ground::{Act, Agitation, Draft, Id, Measure, Source, Temper, Transfer};
use crate::{Amount, Temperature, Until, ledger};

#[derive(Clone, Default)]
pub(super) struct Load {
    /// The most that it holds, as a share of the size that is comfortable for what is then done.
    pub comfortable_ml: f64,
    pub peak_ml: f64,
    /// The least that it holds while it is stirred.
    pub stirred_ml: Option<f64>,
    /// All that is measured out of it.
    pub drawn_grams: f64,
    pub is_carried: bool,
    pub is_poured_into: bool,
    pub is_inverted: bool,
    /// All that it is ever on or in.
    pub places: Vec<Id>,
    /// The vessels whose open amounts it gets some of, itself included.
    pub fed_by: Vec<Id>,
}

/// What one step comes to.
#[derive(Clone, Copy, Default)]
pub(super) struct Result {
    /// None for an end point that never comes, and for anything but a transfer.
    pub amount: Option<Amount>,
    /// What is moved, or what is mixed.
    pub ml: f64,
    pub grams: f64,
    pub is_powder: bool,
    /// Of what is heated.
    pub boils_celsius: Option<f64>,
    /// Of what is mixed until it has dissolved.
    pub dissolving: Dissolving,
    /// What the receiver holds beforehand, or the vessel that is probed.
    pub had_ml: f64,
    pub had_ph: Option<f64>,
    /// It holds a powder or several liquids, so that its true pH is not well known.
    pub is_complex: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Dissolving {
    #[default]
    Done,
    /// A dose at the edge of its tolerance would leave some grains.
    Barely,
    /// There is too much of one powder for the water.
    NotInWater,
    /// Another solvent or solute may well take it up, which is not simulated.
    NotAsModelled,
}

pub(super) struct Forecast {
    /// For each entity.
    pub loads: Vec<Load>,
    /// For each step.
    pub results: Vec<Result>,
}

/// How full a vessel may be, as a share of its nominal size.
const STANDING: f64 = 0.85;
const CARRIED: f64 = 0.7;
const SHAKEN: f64 = 0.5;
const MOST_TITRANT_ML: f64 = 1000.0;

struct Bench<'a> {
    draft: &'a Draft,
    held: Vec<Mixture>,
    loads: Vec<Load>,
}

/// With the most that open amounts can be.
pub(super) fn play(draft: &Draft, items: &[Item]) -> Forecast {
    let start = |item: &Item| {
        let factor = item.fill.map_or(1.0, |fill| fill[1]);
        let mut mixture = Mixture::default();
        for (substance, grams) in &item.contents {
            mixture.add(Mixture::of(draft.substances[*substance].reagent.clone(), grams * factor));
        }
        mixture
    };
    let (held, loads) = (items.iter().map(start).collect(), vec![Load::default(); items.len()]);
    let mut bench = Bench { draft, held, loads };
    for (id, item) in items.iter().enumerate() {
        bench.note(id, STANDING);
        bench.loads[id].fed_by.extend(item.fill.map(|_| id));
        bench.loads[id].places.extend(draft.entities[id].start);
    }
    let results = draft.steps.iter().map(|step| bench.play(&step.act)).collect();
    Forecast { loads: bench.loads, results }
}

impl Bench<'_> {
    fn note(&mut self, id: Id, share: f64) {
        // These are made to be filled to their size.
        let is_exact = matches!(
            self.draft.entities[id].noun.class,
            Class::Vessel("volumetric flask" | "burette" | "cuvette" | "microtube")
        );
        let (load, ml) = (&mut self.loads[id], self.held[id].volume_ml());
        load.peak_ml = load.peak_ml.max(ml);
        load.comfortable_ml = load.comfortable_ml.max(if is_exact { ml } else { ml / share });
    }

    fn play(&mut self, act: &Act) -> Result {
        if let Some(id) = act.carried() {
            self.loads[id].is_carried = true;
            self.note(id, CARRIED);
        }
        let mut result = Result::default();
        match *act {
            Act::Transfer(ref transfer) => return self.transfer(transfer),
            Act::Move(id, spot) => self.loads[id].places.extend(spot.holder()),
            Act::Probe { vessel, .. } => result.had_ml = self.held[vessel].volume_ml(),
            Act::Agitate { vessel, motion, until } => {
                result.ml = self.held[vessel].volume_ml();
                let is_stirred = matches!(motion, Agitation::Stir(_) | Agitation::Magnetic(_));
                let is_gentle =
                    is_stirred || matches!(motion, Agitation::Pipette(_) | Agitation::Invert);
                self.note(vessel, if is_gentle { CARRIED } else { SHAKEN });
                let load = &mut self.loads[vessel];
                load.is_inverted |= motion == Agitation::Invert;
                if is_stirred {
                    load.stirred_ml = Some(load.stirred_ml.unwrap_or(f64::MAX).min(result.ml));
                }
                result.dissolving = dissolving(&self.held[vessel]);
                match until {
                    Until::Dissolved => self.held[vessel].settle(),
                    _ => drop(ledger::agitate(&mut self.held[vessel], until)),
                }
            }
            Act::Temper(Temper { vessel, goal, .. }) => {
                let held = &mut self.held[vessel];
                result.boils_celsius = held.boiling_celsius();
                held.set_celsius(match goal {
                    Temperature::About(own)
                    | Temperature::AtLeast(own)
                    | Temperature::AtMost(own) => own,
                    Temperature::Boiling => result.boils_celsius.unwrap_or(held.celsius()),
                });
            }
            _ => {}
        }
        result
    }

    fn transfer(&mut self, transfer: &Transfer) -> Result {
        let (to, receiver) = (transfer.to, &self.held[transfer.to]);
        let source = match transfer.from {
            Source::Stock(own) => Mixture::of(self.draft.substances[own].reagent.clone(), 1e4),
            Source::Vessel(id) => self.held[id].clone(),
        };
        let mut amount = match transfer.measure {
            Measure::Amount(amount) => Some(amount),
            Measure::UpTo(ml) => Some(Amount::UpToMl(ml)),
            Measure::Turn(end) => {
                end.or_else(|| first_change(receiver, &source)).map(Amount::Until)
            }
            Measure::Mark => None,
        };
        let share = amount.map(|own| own.share_of(&source, receiver)).filter(|own| own.is_finite());
        let before = Result {
            had_ml: receiver.airless_ml(),
            had_ph: matches!(transfer.measure, Measure::Turn(_))
                .then(|| settled_ph(receiver))
                .flatten(),
            is_complex: receiver.solids_grams() > 0.0 || receiver.portions().len() > 2,
            ..Result::default()
        };
        let Some(share) = share else { return before };
        let portion = match transfer.from {
            Source::Stock(_) => source.scaled(share),
            Source::Vessel(id) => {
                let fed_by = self.loads[id].fed_by.clone();
                let is_stated = matches!(amount, Some(Amount::Grams(_) | Amount::Ml(_)));
                if fed_by.is_empty() && is_stated && ledger::is_all(share) {
                    amount = Some(Amount::All);
                }
                if matches!(amount, Some(Amount::All | Amount::Share(_))) {
                    let own = &mut self.loads[to].fed_by;
                    let all: BTreeSet<_> = fed_by.into_iter().chain(own.iter().copied()).collect();
                    *own = all.into_iter().collect();
                } else {
                    self.loads[id].drawn_grams += share * source.grams();
                }
                // A source of open amount will be made big enough.
                self.held[id].take(share);
                source.scaled(if self.loads[id].fed_by.is_empty() { share.min(1.0) } else { share })
            }
        };
        let result = Result {
            amount,
            ml: portion.volume_ml(),
            grams: portion.grams(),
            is_powder: source.is_powder(),
            ..before
        };
        self.held[to].pour_in(portion);
        self.loads[to].is_poured_into = true;
        self.note(to, STANDING);
        result
    }
}

fn settled_ph(mixture: &Mixture) -> Option<f64> {
    let mut own = mixture.clone();
    own.settle();
    own.ph()
}

fn dissolving(mixture: &Mixture) -> Dissolving {
    // What the errors of a powder's dose and the water's can add up to.
    const MARGIN: f64 = 0.03;
    let parts = || mixture.portions().iter().filter(|own| own.grams > 0.0);
    let mut stronger = mixture.clone();
    for own in parts().filter(|own| own.undissolved_grams > 0.0) {
        stronger.add(Mixture::of(own.reagent.clone(), MARGIN * own.grams));
    }
    let (liquids, powders): (Vec<_>, Vec<_>) = parts().partition(|own| own.ml().is_some());
    let is_water = liquids.iter().all(|own| own.reagent.water_share > 0.999);
    match (stronger.can_all_dissolve(), mixture.can_all_dissolve()) {
        (true, _) => Dissolving::Done,
        (false, true) => Dissolving::Barely,
        _ if liquids.is_empty() => Dissolving::NotInWater,
        _ if is_water && matches!(powders[..], [own] if is_hopeless(own, mixture)) => {
            Dissolving::NotInWater
        }
        _ => Dissolving::NotAsModelled,
    }
}

/// It is well known, and even hot water would not take it up with ease.
fn is_hopeless(powder: &Portion, mixture: &Mixture) -> bool {
    const EASE: f64 = 1.5;
    const LIGHTEST_MINERAL: f64 = 2.0;
    let reagent = &powder.reagent;
    let room_g = reagent.solubility(100.0) * (mixture.grams() - powder.grams) / 100.0;
    let is_known = || Reagent::look_up(&reagent.name, Dosed::ByMass).known_as.is_some();
    match reagent.dissolves {
        Some(_) => room_g < EASE * powder.grams && is_known(),
        // Starch and flour are "dissolved" into a suspension, and sand is not.
        None => reagent.grams_per_ml >= LIGHTEST_MINERAL,
    }
}

/// The colour that an indicator has just past its end point.
fn first_change(mixture: &Mixture, titrant: &Mixture) -> Option<EndPoint> {
    let after = |ml: f64| {
        let mut both = mixture.clone();
        both.add(titrant.scaled(ml / titrant.volume_ml().max(1e-12)));
        both.hue()
    };
    let rising = std::iter::successors(Some(0.05), |ml| Some(ml * 1.1));
    let ml =
        rising.take_while(|ml| *ml < MOST_TITRANT_ML).find(|ml| after(*ml) != mixture.hue())?;
    Some(EndPoint::Colour(after(1.1 * ml)))
}
