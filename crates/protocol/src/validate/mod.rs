//! Plays a procedure on its scene without physics, and finds what could not be done.

mod contents;
mod feats;
mod heat;
mod instruments;
mod places;

use std::sync::Arc;

use labwright_world::{Catalogue, Mixture, Model, Scene};

use crate::diagnostic::{Code, Fault, Outcome, Span};
use crate::{Diagnostic, Operation, Procedure};
pub(crate) use contents::{LEAST_POURED_G, LEAST_POURED_ML};
pub(crate) use places::can_lean_in;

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
    /// What the last step moved or heated.
    pub moved: Mixture,
    /// The longest stretch of lab time in the last step.
    pub seconds: f64,
    has_spill: bool,
}

pub(crate) struct Thing<'a> {
    pub name: &'a str,
    pub model: &'a Arc<Model>,
    pub on: Option<usize>,
    pub contents: Mixture,
    /// None if it has no door, lid or cap.
    pub closed: Option<bool>,
    /// It is with the person, and not on the bench.
    pub is_away: bool,
    running: bool,
    /// What its thermostat is set to.
    celsius: Option<f64>,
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
                closed: object.open.map(|open| !open).or(model.door().map(|_| true)),
                is_away: object.with_person,
                running: object.running,
                celsius: None,
                stated_ml: None,
                overflowed: false,
                too_wide: false,
            }
        });
        Self {
            things: things.collect(),
            moved: Mixture::default(),
            seconds: 0.0,
            has_spill: !scene.spills.is_empty(),
        }
    }

    /// Does as much of it as can be done, so that later steps are judged fairly.
    pub fn play(&mut self, operation: &Operation, span: Span) -> Outcome {
        self.seconds = 0.0;
        let find = |name: &str| self.find(name, span);
        match *operation {
            Operation::Hold { ref object } => self.carry(find(object)?, span),
            Operation::Move { ref object, ref to } => self.put(find(object)?, to, span),
            Operation::Transfer { ref from, ref to, amount, ref tool, .. } => {
                let tool = tool.as_deref().map(find).transpose()?;
                let ends = [self.vessel(from, span)?, self.vessel(to, span)?];
                self.transfer(ends, amount, tool, span)
            }
            Operation::Agitate { ref vessel, ref motion, until } => {
                self.agitate(self.vessel(vessel, span)?, motion, until, span)
            }
            Operation::Operate { ref instrument, ref button } => {
                self.press(find(instrument)?, button, span)
            }
            Operation::Measure { ref object, ref instrument } => {
                self.measure(find(object)?, find(instrument)?, span)
            }
            Operation::Probe { ref vessel, ref probe } => {
                self.probe(self.vessel(vessel, span)?, find(probe)?, span)
            }
            Operation::Await { seconds } => {
                require_time(seconds, span)?;
                self.pass(seconds);
                Ok(())
            }
            Operation::Set { ref instrument, dial, value } => {
                self.set(find(instrument)?, dial, value, span)
            }
            Operation::Switch { ref instrument, on } => self.switch(find(instrument)?, on, span),
            Operation::Open { ref object } => self.shut(find(object)?, false, span),
            Operation::Close { ref object } => self.shut(find(object)?, true, span),
            Operation::Temper { ref vessel, ref source, held, goal, seconds } => {
                let (vessel, source) = (find(vessel)?, source.as_deref().map(find).transpose()?);
                self.require_source(vessel, source, held, span)?;
                self.temper(vessel, source, goal, seconds, span)
            }
            Operation::Spin { ref centrifuge, rpm, seconds } => {
                self.spin(find(centrifuge)?, rpm, seconds, span)
            }
            Operation::Wipe { ref tool } => self.wipe(find(tool)?, span),
            Operation::ChangeTip { ref pipette } => {
                self.require_able(find(pipette)?, Model::takes_tips, "takes no tips", span)
            }
            Operation::Attend { ref deed } => self.attend(deed, span),
            Operation::Handle { ref feat } => self.handle(feat, span),
        }
    }

    /// `lack` says what is wrong with it if it fails the test.
    fn require_able(
        &self,
        at: usize,
        test: impl Fn(&Model) -> bool,
        lack: &str,
        span: Span,
    ) -> Outcome {
        let Thing { name, model, .. } = self.things[at];
        require(test(model), || {
            span.fault(
                Code::WrongTool,
                format!("the {name} {lack}"),
                "name something that can do this",
            )
        })
    }

    /// One that is on the bench.
    fn find(&self, name: &str, span: Span) -> Outcome<usize> {
        let at = self.find_anywhere(name, span)?;
        require(!self.things[at].is_away, || {
            let message = format!("the {name} is with the person at this point");
            span.fault(Code::UnknownObject, message, "use it only while it is on the bench")
        })?;
        Ok(at)
    }

    fn find_anywhere(&self, name: &str, span: Span) -> Outcome<usize> {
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
        require(model.cavity.is_some() && !model.scoops && model.draws.is_none(), || {
            span.fault(Code::WrongTool, format!("the {name} is not a vessel"), "name a vessel")
        })?;
        Ok(at)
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
