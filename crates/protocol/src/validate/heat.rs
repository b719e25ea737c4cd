//! Checks on what is heated and cooled, and how warm things get as time passes.

use labwright_world::catalogue::Medium;
use labwright_world::heat::{leave, seconds_to};

use super::{Bench, Thing, require};
use crate::Temperature;
use crate::diagnostic::{Code, Outcome, Span};
use crate::wording::number;

impl Bench<'_> {
    /// Lets lab seconds pass with everything at rest.
    pub(super) fn pass(&mut self, seconds: f64) {
        self.seconds = self.seconds.max(seconds);
        self.things.iter_mut().for_each(|thing| thing.contents.advance(seconds, 0.0));
        self.exchange_heat(seconds);
    }

    /// Roughly: what is being heated is taken to warm at a steady rate until it gets there.
    pub(super) fn exchange_heat(&mut self, seconds: f64) {
        for at in 0..self.things.len() {
            let driven = self.source_of(at).and_then(|source| {
                let (source, thing) = (&self.things[source], &self.things[at]);
                let [coldest, hottest] = source.model.tempers?.celsius;
                let is_on = source.running || coldest == hottest;
                let goal = source
                    .celsius
                    .or((!source.model.switches).then_some(hottest))
                    .filter(|_| is_on)?;
                let goal = goal.min(thing.contents.boiling_celsius().unwrap_or(goal));
                Some((goal, seconds_to(thing.model, &thing.contents, Some(source.model), goal)?))
            });
            let Thing { model, contents, .. } = &mut self.things[at];
            match driven {
                _ if contents.grams() <= 0.0 => {}
                Some((goal, needed)) => {
                    let share = if needed > seconds { seconds / needed } else { 1.0 };
                    contents.set_celsius(contents.celsius() + share * (goal - contents.celsius()));
                }
                None => leave(model, contents, seconds),
            }
        }
    }

    /// What it stands on or in, or the lamp that is under the same tripod.
    fn source_of(&self, at: usize) -> Option<usize> {
        let holder = self.things[at].on?;
        let beside =
            (0..self.things.len()).filter(|own| *own != at && self.things[*own].on == Some(holder));
        [holder].into_iter().chain(beside).find(|own| self.things[*own].model.tempers.is_some())
    }

    pub(super) fn require_source(
        &mut self,
        at: usize,
        source: Option<usize>,
        held: bool,
        span: Span,
    ) -> Outcome {
        let Some(source) = source else {
            return require(!held, || {
                span.fault(Code::WrongTool, "there is nothing to hold it over", "name a lamp")
            });
        };
        self.require_able(source, |own| own.tempers.is_some(), "neither heats nor cools", span)?;
        let Thing { name, model, running, closed, .. } = self.things[source];
        let is_flame = model.tempers.is_some_and(|own| own.medium == Medium::Flame);
        require(running || !is_flame, || {
            span.fault(
                Code::CannotReach,
                format!("the {name} is not lit"),
                "first write `Wait until someone lights the lamp`",
            )
        })?;
        require(closed != Some(false), || {
            span.fault(Code::Closed, format!("the {name} is open"), "close it first")
        })?;
        if held {
            self.require_able(source, |_| is_flame, "has no flame to hold anything over", span)?;
            return self.carry(at, span);
        }
        if self.source_of(at) == Some(source) { Ok(()) } else { self.require_on(at, source, span) }
    }

    pub(super) fn temper(
        &mut self,
        at: usize,
        source: Option<usize>,
        goal: Temperature,
        seconds: f64,
        span: Span,
    ) -> Outcome {
        let Thing { name, model, ref contents, .. } = self.things[at];
        let (now, boils) = (contents.celsius(), contents.boiling_celsius());
        let celsius = match goal {
            Temperature::About(own) => own,
            Temperature::AtLeast(own) => own.max(now),
            Temperature::AtMost(own) => own.min(now),
            Temperature::Boiling => boils.ok_or_else(|| {
                span.fault(
                    Code::EmptyVessel,
                    format!("the {name} holds no liquid to boil"),
                    "put some in first",
                )
            })?,
        };
        require(celsius.is_finite() && seconds.is_finite() && seconds >= 0.0, || {
            span.fault(
                Code::BadAmount,
                "this is no temperature, or no time",
                "give a number for each",
            )
        })?;
        if let Some(boils) = boils.filter(|boils| celsius > boils + 1.0) {
            let message =
                format!("what the {name} holds boils at {} °C, and gets no hotter", number(boils));
            return Err(span.fault(
                Code::CannotReach,
                message,
                "ask for less, or write `Bring it to the boil`",
            ));
        }
        let heater = source.map(|own| &**self.things[own].model);
        let needed = seconds_to(model, contents, heater, celsius).ok_or_else(|| {
            let range = heater.and_then(|own| own.tempers).map(|own| own.celsius.map(number));
            let hint = match range {
                Some([least, most]) if least != most => {
                    format!("it works from {least} to {most} °C")
                }
                _ => "use the hot plate or a bath for more than room temperature, and ice for less"
                    .into(),
            };
            let by = source.map_or("room", |own| self.things[own].name);
            span.fault(
                Code::OutOfRange,
                format!("the {by} cannot bring the {name} to {goal}"),
                hint,
            )
        })?;
        let under = source.or_else(|| self.source_of(at)).map(|own| &mut self.things[own]);
        if let Some(under) = under.filter(|own| own.model.switches) {
            (under.running, under.celsius) = (source.is_some(), Some(celsius));
        }
        self.exchange_heat(needed);
        self.things[at].contents.set_celsius(celsius);
        self.pass(seconds);
        if self.source_of(at) != source {
            self.things[at].contents.set_celsius(celsius);
        }
        (self.moved, self.seconds) = (self.things[at].contents.clone(), needed.max(seconds));
        Ok(())
    }
}
