//! Checks on what is pressed, set, switched, spun and read.

use labwright_world::Model;
use labwright_world::catalogue::{Dial, Sense};

use super::{Bench, Thing, listed, require, require_time};
use crate::diagnostic::{Code, Outcome, Span};
use crate::wording::number;

/// The beam passes through a cuvette that holds this much.
const LEAST_READ_ML: f64 = 0.6;

impl Bench<'_> {
    pub(super) fn press(&self, at: usize, button: &str, span: Span) -> Outcome {
        let Thing { name, model, .. } = self.things[at];
        let names: Vec<_> = model.buttons.iter().map(|own| own.name.as_str()).collect();
        require(names.contains(&button), || {
            let message = format!("the {name} has no `{button}` button");
            span.fault(Code::UnknownObject, message, format!("it has: {}", listed(&names)))
        })
    }

    pub(super) fn measure(&self, at: usize, instrument: usize, span: Span) -> Outcome {
        let is_optical = |own: &Model| own.senses == Some(Sense::Absorbance);
        self.require_able(
            instrument,
            |own| own.weighs_up_to_g.is_some() || is_optical(own),
            "measures nothing that is put on it",
            span,
        )?;
        self.require_on(at, instrument, span)?;
        let Thing { name, contents, .. } = &self.things[at];
        require(
            !is_optical(self.things[instrument].model) || contents.liquid_ml() >= LEAST_READ_ML,
            || {
                let message = format!("the {name} holds too little for the beam to pass through");
                span.fault(Code::TooSmall, message, format!("put {LEAST_READ_ML} mL or more in it"))
            },
        )
    }

    pub(super) fn probe(&self, at: usize, probe: usize, span: Span) -> Outcome {
        self.require_able(
            probe,
            |own| own.senses.is_some() && own.can_be_carried(),
            "is not dipped to read anything",
            span,
        )?;
        self.require_contents(at, span)?;
        self.require_open(at, span)?;
        let (vessel, tool) = (&self.things[at], &self.things[probe]);
        require(!vessel.contents.is_powder() || tool.model.senses != Some(Sense::Ph), || {
            span.fault(Code::WrongTool, "a dry powder has no pH", "dissolve it first")
        })?;
        let mouth = vessel.model.cavity.as_ref().map_or(0.0, |cavity| cavity.lip().x);
        require(tool.model.needs_socket.unwrap_or(0.0) + 0.001 < mouth, || {
            let message = format!("the {} does not go into the {}", tool.name, vessel.name);
            span.fault(Code::WrongTool, message, "use a wider vessel")
        })
    }

    pub(super) fn set(&mut self, at: usize, dial: Dial, value: f64, span: Span) -> Outcome {
        let lack = format!("cannot be set in {}", dial.unit());
        self.require_able(at, |own| own.setting(dial).is_some(), &lack, span)?;
        let Thing { name, model, .. } = self.things[at];
        if dial == Dial::Celsius {
            self.things[at].celsius = Some(value);
        }
        let [least, most] = model.setting(dial).map_or([value; 2], |own| model.settings[own].range);
        require((least..=most).contains(&value), || {
            let (value, unit) = (number(value), dial.unit());
            let hint = format!("it goes from {} to {} {unit}", number(least), number(most));
            span.fault(
                Code::OutOfRange,
                format!("the {name} cannot be set to {value} {unit}"),
                hint,
            )
        })
    }

    pub(super) fn switch(&mut self, at: usize, on: bool, span: Span) -> Outcome {
        self.things[at].running = on;
        self.require_able(at, |own| own.switches, "has no switch", span)
    }

    pub(super) fn spin(&mut self, at: usize, rpm: f64, seconds: f64, span: Span) -> Outcome {
        self.require_able(at, |own| own.spins_up_to_rpm.is_some(), "is no centrifuge", span)?;
        require_time(seconds, span)?;
        self.pass(seconds);
        let Thing { name, model, closed, .. } = self.things[at];
        let most = model.spins_up_to_rpm.unwrap_or(0.0);
        require(rpm > 0.0 && rpm <= most, || {
            let message = format!("the {name} cannot spin at {} rpm", number(rpm));
            span.fault(
                Code::OutOfRange,
                message,
                format!("with these tubes it goes up to {} rpm", number(most)),
            )
        })?;
        require(closed != Some(false), || {
            span.fault(Code::Closed, format!("the {name} is open"), "close it first")
        })?;
        require(self.things.iter().any(|own| own.on == Some(at)), || {
            span.fault(
                Code::EmptyVessel,
                format!("there is nothing in the {name}"),
                "put a tube in it first",
            )
        })
    }

    pub(super) fn wipe(&mut self, tool: usize, span: Span) -> Outcome {
        self.require_able(tool, |own| own.wipes, "soaks nothing up", span)?;
        require(std::mem::take(&mut self.has_spill), || {
            span.fault(Code::EmptyVessel, "there is no spill to wipe up", "leave this step out")
        })?;
        self.carry(tool, span)
    }
}
