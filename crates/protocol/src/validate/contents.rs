//! Checks on what is poured, scooped and mixed.

use labwright_world::catalogue::{Closure, Dispenses, Mixes};
use labwright_world::{DROP_ML, EndPoint, Mixture, Model};

use super::{Bench, Thing, require, require_time};
use crate::diagnostic::{Code, Outcome, Span};
use crate::ledger::{self, out_of_reach_ml};
use crate::wording::number;
use crate::{Amount, Motion, Until};

pub(crate) const LEAST_POURED_G: f64 = 2.0;
pub(crate) const LEAST_POURED_ML: f64 = 1.0;
const LEAST_SQUIRTED_ML: f64 = 0.5;

/// More would take the robot minutes.
const MOST_FILLINGS: f64 = 12.0;

impl Bench<'_> {
    pub(super) fn transfer(
        &mut self,
        [from, to]: [usize; 2],
        amount: Amount,
        tool: Option<usize>,
        span: Span,
    ) -> Outcome {
        let (name, source) = (self.things[from].name, self.things[from].contents.clone());
        require(from != to, || {
            span.fault(
                Code::UnclearReference,
                format!("the {name} cannot be poured into itself"),
                "name two vessels",
            )
        })?;
        let is_sound = match amount {
            Amount::All => true,
            Amount::Until(EndPoint::Ph(ph)) => (0.0..=14.0).contains(&ph),
            Amount::Until(EndPoint::Colour(_)) => true,
            Amount::Grams(value) | Amount::Ml(value) | Amount::UpToMl(value) => {
                value > 0.0 && value.is_finite()
            }
            Amount::Share(share) => share > 0.0 && share <= 1.0,
        };
        require(is_sound, || {
            span.fault(
                Code::BadAmount,
                "this is no amount at all",
                "give a mass or a volume above 0, or a share up to 1",
            )
        })?;
        self.moved = Mixture::default();
        self.require_contents(from, span)?;
        let share = amount.share_of(&source, &self.things[to].contents);
        require(share.is_finite() && share > 0.0, || {
            let message = format!("adding from the {name} cannot go on {amount}");
            span.fault(
                Code::CannotReach,
                message,
                "it must start short of that, and what is added must take it there",
            )
        })?;
        self.moved = self.things[from].contents.take(share);
        self.things[to].contents.pour_in(self.moved.clone());
        [from, to].into_iter().try_for_each(|at| self.require_open(at, span))?;
        require(share < 1.0 || ledger::is_all(share), || {
            let (amount, held) = match amount {
                Amount::Grams(_) => (amount, Amount::Grams(source.grams())),
                _ => (Amount::Ml(share * source.volume_ml()), Amount::Ml(source.volume_ml())),
            };
            span.fault(
                Code::NotEnough,
                format!("{amount} is asked for, but the {name} holds only {held}"),
                "take less, or start with more",
            )
        })?;
        self.check_room(to, span)?;
        self.require_able(to, |own| own.dispenses.is_none(), "cannot be poured into", span)?;
        let dispenses = self.things[from].model.dispenses;
        match tool {
            Some(tool) if self.things[tool].model.draws.is_some() && !source.is_powder() => {
                self.require_drawn([from, tool], amount, span)?;
                return self.check_weight(to, span);
            }
            Some(tool) => {
                let can_scoop = self.things[tool].model.scoops && source.is_powder();
                require(can_scoop, || {
                    let message = format!(
                        "the {} cannot carry what the {name} holds",
                        self.things[tool].name
                    );
                    span.fault(
                        Code::WrongTool,
                        message,
                        "powder is scooped with a spatula, and liquid drawn with a pipette",
                    )
                })?;
                let (spatula, vessel) = (self.things[tool].model, self.things[from].model);
                let lip = vessel.cavity.as_ref().map(|own| own.lip()).unwrap_or_default();
                require(spatula.radius() + 0.001 < lip.x && lip.y < spatula.height(), || {
                    let message = format!("the spatula does not go into the {name}");
                    span.fault(Code::WrongTool, message, "keep the powder in a jar or a beaker")
                })?;
            }
            None if dispenses == Some(Dispenses::Tap) => self.require_on(to, from, span)?,
            None => self.carry(from, span)?,
        }
        require(dispenses.is_none() || amount != Amount::All, || {
            span.fault(
                Code::MissingAmount,
                format!("the {name} cannot be emptied"),
                "give an amount",
            )
        })?;
        let (moved, least) = match (source.is_powder(), tool) {
            (true, Some(tool)) => {
                let least_g = self.things[tool].model.least_scooped_g().unwrap_or(LEAST_POURED_G);
                (self.moved.grams() / least_g, Amount::Grams(least_g))
            }
            (true, None) => (self.moved.grams() / LEAST_POURED_G, Amount::Grams(LEAST_POURED_G)),
            (false, _) if dispenses.is_some() && matches!(amount, Amount::Until(_)) => {
                (1.0, amount)
            }
            (false, _) if dispenses == Some(Dispenses::Squeeze) => {
                (self.moved.volume_ml() / LEAST_SQUIRTED_ML, Amount::Ml(LEAST_SQUIRTED_ML))
            }
            // A gram of a dense liquid passes for a millilitre.
            (false, _) => (
                self.moved.volume_ml().max(self.moved.grams()) / LEAST_POURED_ML,
                Amount::Ml(LEAST_POURED_ML),
            ),
        };
        require(amount == Amount::All || moved > 0.999, || {
            span.fault(
                Code::TooSmall,
                format!("this is less than the {least} that the robot can measure out"),
                "scale the protocol up",
            )
        })?;
        self.check_weight(to, span)
    }

    /// Whether the pipette can have moved what the last transfer did.
    fn require_drawn(&self, [from, tool]: [usize; 2], amount: Amount, span: Span) -> Outcome {
        let (source, Thing { name, model, .. }) = (&self.things[from], &self.things[tool]);
        let (Some(draws), Some(cavity)) = (&model.draws, &source.model.cavity) else {
            return Ok(());
        };
        let (ml, [least, most]) = (self.moved.volume_ml(), draws.ml);
        let is_stated = matches!(amount, Amount::Ml(_) | Amount::Grams(_) | Amount::Share(_));
        require(!is_stated || ml >= 0.999 * least, || {
            let message = format!(
                "this is less than the {} that the {name} can measure out",
                Amount::Ml(least)
            );
            span.fault(
                Code::TooSmall,
                message,
                "scale the protocol up, or leave the tool to be chosen",
            )
        })?;
        let drops = ml / DROP_ML;
        require(
            !(is_stated && draws.drops) || (drops - drops.round()).abs() <= 0.04 * drops,
            || {
                let message = format!("{} is no whole number of drops", Amount::Ml(ml));
                span.fault(Code::WrongTool, message, "count the drops, or use a micropipette")
            },
        )?;
        require(ml <= MOST_FILLINGS * most, || {
            let message =
                format!("the {name} would have to be filled more than {MOST_FILLINGS} times");
            span.fault(Code::WrongTool, message, "pour it, or use a larger pipette")
        })?;
        let is_reached = match amount {
            Amount::All => out_of_reach_ml(model, cavity) <= 0.05 * ml,
            _ => out_of_reach_ml(model, cavity) <= source.contents.volume_ml() + 0.01 * ml,
        };
        require(is_reached, || {
            let message = format!("the {name} cannot draw this much from the {}", source.name);
            span.fault(
                Code::NotEnough,
                message,
                "start with more, in a narrower or lower vessel, or pour it",
            )
        })
    }

    pub fn check_room(&mut self, at: usize, span: Span) -> Outcome {
        let thing = &mut self.things[at];
        let stated = thing.stated_ml.map_or(f64::MAX, |ml| ml * ledger::OVER_NOMINAL);
        let ml = thing.contents.volume_ml();
        if ml <= ledger::capacity_ml(thing.model).min(stated) + 1e-6
            || std::mem::replace(&mut thing.overflowed, true)
        {
            return Ok(());
        }
        let size = thing.stated_ml.or(thing.model.nominal_ml()).unwrap_or(0.0);
        let message = format!(
            "the {} would hold {} mL, and its size is {} mL",
            thing.name,
            number(ml),
            number(size)
        );
        Err(span.fault(Code::Overflow, message, "use a larger vessel, or less"))
    }

    pub(super) fn check_weight(&self, at: usize, span: Span) -> Outcome {
        let thing = &self.things[at];
        let Some(most) = thing.on.and_then(|on| self.things[on].model.weighs_up_to_g) else {
            return Ok(());
        };
        let grams = thing.model.mass_kg * 1000.0 + thing.contents.grams();
        require(grams <= most, || {
            span.fault(
                Code::Overflow,
                format!(
                    "the {} would weigh {} g, and the balance takes {most} g",
                    thing.name,
                    number(grams)
                ),
                "use less",
            )
        })
    }

    pub(super) fn require_contents(&self, at: usize, span: Span) -> Outcome {
        let thing = &self.things[at];
        require(thing.contents.grams() > 1e-9, || {
            span.fault(
                Code::EmptyVessel,
                format!("the {} is empty at this point", thing.name),
                "put something in it first",
            )
        })
    }

    pub(super) fn agitate(
        &mut self,
        at: usize,
        motion: &Motion,
        until: Until,
        span: Span,
    ) -> Outcome {
        let Thing { name, model, .. } = self.things[at];
        if let Until::Seconds(seconds) | Until::SecondsOrDissolved(seconds) = until {
            require_time(seconds, span)?;
        }
        self.require_contents(at, span)?;
        require(until != Until::Times(0), || {
            span.fault(Code::BadAmount, "this is no time at all", "give a count above 0")
        })?;
        let seconds = ledger::agitate(&mut self.things[at].contents, until);
        // What is counted takes as long as the arm needs.
        if !matches!(until, Until::Times(_)) {
            self.seconds = seconds;
        }
        let contents = &mut self.things[at].contents;
        if until == Until::Dissolved {
            let mut settled = contents.clone();
            settled.settle();
            require(contents.can_all_dissolve(), || {
                let message = format!(
                    "{} g in the {name} cannot dissolve",
                    number(settled.undissolved_grams())
                );
                span.fault(
                    Code::CannotDissolve,
                    message,
                    "use more water or less powder, or stir for a set time",
                )
            })?;
            *contents = settled;
        }
        self.exchange_heat(seconds);
        let tool = motion.tool().map(|tool| self.find(tool, span)).transpose()?;
        let Some(tool) = tool else {
            let has_cap =
                |own: &Model| *motion != Motion::Invert || own.closure == Some(Closure::Cap);
            self.require_able(at, has_cap, "takes no cap, and cannot be turned over", span)?;
            require(*motion != Motion::Invert || self.things[at].closed != Some(false), || {
                span.fault(Code::Closed, format!("the {name} is open"), "close it first")
            })?;
            return self.carry(at, span);
        };
        match motion {
            Motion::Magnetic(_) => {
                self.require_able(
                    tool,
                    |own| own.mixes == Some(Mixes::Magnetic),
                    "stirs nothing",
                    span,
                )?;
                return self.require_on(at, tool, span);
            }
            Motion::Vortex(_) => {
                self.require_able(
                    tool,
                    |own| own.mixes == Some(Mixes::Vortex),
                    "is no vortex mixer",
                    span,
                )?;
                return self.carry(at, span);
            }
            Motion::Pipette(_) => {
                self.require_able(tool, |own| own.draws.is_some(), "draws nothing up", span)?;
                return self.require_open(at, span);
            }
            _ => self.require_open(at, span)?,
        }
        let Thing { name: tool, model: own, .. } = self.things[tool];
        require(own.stirs, || {
            span.fault(
                Code::WrongTool,
                format!("the {tool} cannot be stirred with"),
                "use a glass rod",
            )
        })?;
        let mouth = model.cavity.as_ref().map_or(0.0, |cavity| cavity.lip().x);
        require(own.radius() + 0.001 < mouth && own.height() > model.height() + 0.005, || {
            span.fault(
                Code::WrongTool,
                format!("the {tool} does not reach into the {name}"),
                "use the glass rod and a wider or lower vessel, or swirl it",
            )
        })
    }
}
