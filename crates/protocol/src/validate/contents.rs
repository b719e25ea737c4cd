//! Checks on what is poured, scooped and mixed.

use labwright_world::Mixture;

use super::{Bench, Thing, require, require_time};
use crate::diagnostic::{Code, Outcome, Span};
use crate::ledger::{self};
use crate::wording::number;
use crate::{Amount, Motion, Until};

pub(crate) const LEAST_POURED_G: f64 = 2.0;
const LEAST_POURED_ML: f64 = 1.0;
const LEAST_SCOOPED_G: f64 = 0.2;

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
            Amount::Grams(value) | Amount::Ml(value) => value > 0.0 && value.is_finite(),
            Amount::Share(share) => share > 0.0 && share <= 1.0,
            _ => todo!(),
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
        self.moved = self.things[from].contents.take(share);
        self.things[to].contents.add(self.moved.clone());
        require(share < 1.0 || ledger::is_all(share), || {
            let held = if let Amount::Ml(_) = amount {
                Amount::Ml(source.volume_ml())
            } else {
                Amount::Grams(source.grams())
            };
            span.fault(
                Code::NotEnough,
                format!("{amount} is asked for, but the {name} holds only {held}"),
                "take less, or start with more",
            )
        })?;
        self.check_room(to, span)?;
        match tool {
            Some(tool) => {
                let can_scoop = self.things[tool].model.scoops && source.is_powder();
                require(can_scoop, || {
                    span.fault(
                        Code::WrongTool,
                        format!(
                            "the {} cannot carry what the {name} holds",
                            self.things[tool].name
                        ),
                        "only powder is scooped, with a spatula",
                    )
                })?;
            }
            None => self.carry(from, span)?,
        }
        let (moved, least) = match (source.is_powder(), tool) {
            (true, Some(_)) => {
                (self.moved.grams() / LEAST_SCOOPED_G, Amount::Grams(LEAST_SCOOPED_G))
            }
            (true, None) => (self.moved.grams() / LEAST_POURED_G, Amount::Grams(LEAST_POURED_G)),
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

    fn require_contents(&self, at: usize, span: Span) -> Outcome {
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
        let contents = &mut self.things[at].contents;
        ledger::agitate(contents, until);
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
        let Motion::Stir(tool) = motion else { return self.carry(at, span) };
        let own = self.things[self.find(tool, span)?].model;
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
