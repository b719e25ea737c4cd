//! Plays a procedure on its scene without physics, and finds what could not be done.

use std::sync::Arc;

use labwright_world::{Catalogue, Mixture, Model, Scene};

use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::ledger::{self, share_of};
use crate::wording::number;
use crate::{Amount, Diagnostic, Motion, Operation, Place, Procedure, Until};

pub(crate) const LEAST_POURED_G: f64 = 2.0;
const LEAST_POURED_ML: f64 = 1.0;
const LEAST_SCOOPED_G: f64 = 0.2;

/// Why this procedure cannot be done on this scene; either may have been edited by hand.
/// The scene's own faults are for [`Scene::validate`] to find.
pub fn validate(procedure: &Procedure, scene: &Scene, catalogue: &Catalogue) -> Vec<Diagnostic> {
    let spans: Vec<_> = procedure.steps.iter().map(|step| Span::whole_line(step.line)).collect();
    let mut faults = faults(procedure, &spans, |end| Bench::new(scene, catalogue, end));
    if procedure.steps.is_empty() {
        faults.push(no_steps(1));
    }
    faults.into_iter().map(Diagnostic::from).collect()
}

pub(crate) fn no_steps(line: usize) -> Fault {
    let hint = "write a step, like `Add 50 mL of water to a beaker`";
    Span::whole_line(line).fault(Code::NoSteps, "there is nothing for the robot to do", hint)
}

/// At most one for each step, from playing it with the least and with the most in every vessel.
pub(crate) fn faults<'a>(
    procedure: &Procedure,
    spans: &[Span],
    bench: impl Fn(f64) -> Bench<'a>,
) -> Vec<Fault> {
    let (mut least, mut most) = (bench(0.0), bench(1.0));
    let steps = procedure.steps.iter().zip(spans);
    let found = steps.filter_map(|(step, span)| {
        let outcomes = [&mut least, &mut most].map(|bench| bench.play(&step.operation, *span));
        outcomes.into_iter().find_map(Result::err)
    });
    found.collect()
}

pub(crate) struct Bench<'a> {
    pub things: Vec<Thing<'a>>,
    /// What the last transfer moved.
    pub moved: Mixture,
}

pub(crate) struct Thing<'a> {
    pub name: &'a str,
    pub model: &'a Arc<Model>,
    pub on: Option<usize>,
    pub contents: Mixture,
    /// The size that the text gives it, where the model is only the nearest.
    pub stated_ml: Option<f64>,
    /// It has been reported as too full, or too wide, which need not be said again.
    overflowed: bool,
    too_wide: bool,
}

impl<'a> Bench<'a> {
    /// `end` runs from 0, the least that each vessel can start with, to 1, the most.
    pub fn new(scene: &'a Scene, catalogue: &'a Catalogue, end: f64) -> Self {
        let known: Vec<_> = scene
            .objects
            .iter()
            .filter_map(|own| Some((own, catalogue.get(&own.model).ok()?)))
            .collect();
        let things = known.iter().map(|&(object, model)| {
            let [least, most] = object.fill.unwrap_or([1.0; 2]);
            Thing {
                name: &object.name,
                model,
                on: known.iter().position(|(other, _)| Some(&other.name) == object.on.as_ref()),
                contents: scene.contents(object, least + end * (most - least)),
                stated_ml: None,
                overflowed: false,
                too_wide: false,
            }
        });
        Self { things: things.collect(), moved: Mixture::default() }
    }

    /// Does as much of it as can be done, so that later steps are judged fairly.
    pub fn play(&mut self, operation: &Operation, span: Span) -> Outcome {
        match operation {
            Operation::Hold { object } => self.carry(self.find(object, span)?, span),
            Operation::Move { object, to } => self.put(self.find(object, span)?, to, span),
            Operation::Transfer { from, to, amount, tool, .. } => {
                let tool = tool.as_ref().map(|tool| self.find(tool, span)).transpose()?;
                self.transfer(
                    [self.vessel(from, span)?, self.vessel(to, span)?],
                    *amount,
                    tool,
                    span,
                )
            }
            Operation::Agitate { vessel, motion, until } => {
                self.agitate(self.vessel(vessel, span)?, motion, *until, span)
            }
            Operation::Operate { instrument, button } => {
                let buttons = &self.things[self.find(instrument, span)?].model.buttons;
                let names: Vec<_> = buttons.iter().map(|own| own.name.as_str()).collect();
                require(names.contains(&button.as_str()), || {
                    span.fault(
                        Code::UnknownObject,
                        format!("the {instrument} has no `{button}` button"),
                        format!("it has: {}", listed(&names)),
                    )
                })
            }
            Operation::Measure { object, instrument } => {
                let (thing, scale) = (self.find(object, span)?, self.find(instrument, span)?);
                require(self.things[scale].model.weighs_up_to_g.is_some(), || {
                    span.fault(
                        Code::WrongTool,
                        format!("the {instrument} measures nothing"),
                        "name a balance",
                    )
                })?;
                require(self.things[thing].on == Some(scale), || {
                    span.fault(
                        Code::CannotPlace,
                        format!("the {object} is not on the {instrument}"),
                        "move it there first",
                    )
                })
            }
            Operation::Await { seconds } => {
                require_time(*seconds, span)?;
                self.things.iter_mut().for_each(|thing| thing.contents.advance(*seconds, 0.0));
                Ok(())
            }
        }
    }

    fn find(&self, name: &str, span: Span) -> Outcome<usize> {
        self.things.iter().position(|thing| thing.name == name).ok_or_else(|| {
            let names: Vec<_> = self.things.iter().map(|thing| thing.name).collect();
            span.fault(
                Code::UnknownObject,
                format!("there is no `{name}` in the scene"),
                format!("there is: {}", listed(&names)),
            )
        })
    }

    fn vessel(&self, name: &str, span: Span) -> Outcome<usize> {
        let at = self.find(name, span)?;
        let model = self.things[at].model;
        require(model.cavity.is_some() && !model.scoops, || {
            span.fault(Code::WrongTool, format!("the {name} is not a vessel"), "name a vessel")
        })?;
        Ok(at)
    }

    fn carry(&mut self, at: usize, span: Span) -> Outcome {
        let Thing { name, model, too_wide, .. } = self.things[at];
        self.things[at].too_wide = true;
        require(model.can_be_carried() || too_wide, || {
            match model.nominal_ml() {
            Some(ml) => span.fault(
                Code::CannotCarry,
                format!("the {name} would have to be carried, and a {} mL {} is too big for the gripper", number(ml), model.kind),
                "use a beaker of up to 400 mL or a flask of up to 500 mL, or let this vessel stay where it is",
            ),
            None => span.fault(Code::CannotCarry, format!("the {name} cannot be carried"), "the robot carries vessels and tools"),
        }
        })?;
        match self.things.iter().find(|other| other.on == Some(at)) {
            None => Ok(()),
            Some(other) => Err(span.fault(
                Code::CannotCarry,
                format!("the {} is still in the {name}", other.name),
                "take it out first",
            )),
        }
    }

    fn put(&mut self, at: usize, place: &Place, span: Span) -> Outcome {
        let Thing { name, model, .. } = self.things[at];
        let (Place::On(holder) | Place::In(holder)) = place else {
            self.things[at].on = None;
            self.carry(at, span)?;
            return require(model.needs_socket.is_none(), || {
                span.fault(
                    Code::CannotPlace,
                    format!("the {name} cannot stand on the bench"),
                    "put it in its rack or stand",
                )
            });
        };
        let seat = self.find(holder, span)?;
        let own = self.things[seat].model;
        let others = self
            .things
            .iter()
            .enumerate()
            .filter(|(other, thing)| *other != at && thing.on == Some(seat))
            .count();
        self.things[at].on = (seat != at).then_some(seat);
        self.carry(at, span)?;
        let is_socket = matches!(place, Place::In(_));
        let room = match &own.cavity {
            Some(cavity) => {
                let passes =
                    model.needs_socket.is_some() && model.radius() + 0.001 < cavity.lip().x;
                let stays_in =
                    cavity.lip().y > 0.2 * model.height() && model.height() > cavity.lip().y;
                usize::from(is_socket && passes && stays_in && seat != at)
            }
            None => own
                .seats
                .iter()
                .filter(|seat| seat.takes(model) && is_socket == model.needs_socket.is_some())
                .count(),
        };
        require(room > 0, || {
            span.fault(Code::CannotPlace, format!("the {name} does not fit {place}"), "a tube goes in a rack of its size, and a tool in its stand or in a vessel that is shorter than it")
        })?;
        require(others < room, || {
            span.fault(
                Code::CannotPlace,
                format!("there is no room left {place}"),
                "move something away first",
            )
        })?;
        self.check_weight(at, span)
    }

    fn transfer(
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
        let share = share_of(&source, amount);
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

    fn check_weight(&self, at: usize, span: Span) -> Outcome {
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

    fn agitate(&mut self, at: usize, motion: &Motion, until: Until, span: Span) -> Outcome {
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

fn require(holds: bool, fault: impl FnOnce() -> Fault) -> Outcome {
    if holds { Ok(()) } else { Err(fault()) }
}

fn require_time(seconds: f64, span: Span) -> Outcome {
    require(seconds > 0.0 && seconds.is_finite(), || {
        span.fault(Code::BadAmount, "this is no time at all", "give a time above 0 s")
    })
}

fn listed(names: &[&str]) -> String {
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}
