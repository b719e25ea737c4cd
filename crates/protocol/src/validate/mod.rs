//! Plays a procedure on its scene without physics, and finds what could not be done.

mod contents;

use std::sync::Arc;

use labwright_world::{Catalogue, Mixture, Model, Scene};

use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::wording::number;
use crate::{Diagnostic, Operation, Place, Procedure};
pub(crate) use contents::LEAST_POURED_G;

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
                for thing in &mut self.things {
                    thing.contents.advance(*seconds, 0.0);
                    labwright_world::heat::leave(thing.model, &mut thing.contents, *seconds);
                }
                Ok(())
            }
            _ => todo!(),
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
