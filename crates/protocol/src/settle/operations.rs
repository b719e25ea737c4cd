//! From the steps of a settled draft to operations on named objects.

use labwright_world::person::Deed;

use super::Item;
use crate::grammar::Value;
use crate::grammar::lexicon::{Ability, Class};
use crate::ground::{Act, Agitation, Draft, Id, Measure, Spot, Temper, Transfer, Way};
use crate::{Motion, Operation, Place};

pub(super) struct Namer<'a> {
    pub draft: &'a Draft,
    pub items: &'a [Item],
    pub names: &'a [String],
}

impl Namer<'_> {
    fn name(&self, id: Id) -> Option<String> {
        self.items[id].model.as_ref().map(|_| self.names[id].clone())
    }

    /// None for a clerical step, and for one on something that the catalogue lacks.
    pub fn operation(&self, act: &Act) -> Option<Operation> {
        let name = |id| self.name(id);
        let attend = |deed| Operation::Attend { deed };
        Some(match *act {
            Act::Hold(id) => Operation::Hold { object: name(id)? },
            Act::Move(id, spot) => Operation::Move { object: name(id)?, to: self.place(id, spot)? },
            Act::Transfer(ref transfer) => self.transfer(transfer)?,
            Act::Agitate { vessel, motion, until } => {
                Operation::Agitate { vessel: name(vessel)?, motion: self.motion(motion)?, until }
            }
            Act::Tare(id) => {
                let is_balance = self.draft.entities[id].noun.class == Class::Balance;
                let button = if is_balance { "tare" } else { "zero" };
                Operation::Operate { instrument: name(id)?, button: button.into() }
            }
            Act::Measure { object, instrument } => {
                Operation::Measure { object: name(object)?, instrument: name(instrument)? }
            }
            Act::Probe { vessel, probe } => {
                Operation::Probe { vessel: name(vessel)?, probe: name(probe)? }
            }
            Act::Wait(seconds) => Operation::Await { seconds },
            Act::Set(id, dial, value) => Operation::Set { instrument: name(id)?, dial, value },
            Act::Switch(id, on) => Operation::Switch { instrument: name(id)?, on },
            Act::Shut(id, true) => Operation::Close { object: name(id)? },
            Act::Shut(id, false) => Operation::Open { object: name(id)? },
            Act::Temper(Temper { vessel, source, held, goal, seconds }) => {
                let source = if let Some(id) = source { Some(name(id)?) } else { None };
                Operation::Temper { vessel: name(vessel)?, source, held, goal, seconds }
            }
            Act::Spin { centrifuge, speed: Value::Rpm(rpm), seconds } => {
                Operation::Spin { centrifuge: name(centrifuge)?, rpm, seconds }
            }
            Act::Wipe(tool) => Operation::Wipe { tool: name(tool)? },
            Act::ChangeTip(pipette) => Operation::ChangeTip { pipette: name(pipette)? },
            Act::Light(id, lit) => attend(Deed::Light { lamp: name(id)?, lit }),
            Act::Swap { old, new } => attend(Deed::Swap { old: name(old)?, new: name(new)? }),
            Act::Chore { object, what } => {
                attend(Deed::Chore { object: name(object)?, what: what.into() })
            }
            Act::Spin { .. } | Act::Speed(..) | Act::FreshTip | Act::Clerical { .. } => {
                return None;
            }
        })
    }

    fn place(&self, id: Id, spot: Spot) -> Option<Place> {
        let entity = &self.draft.entities[id];
        let holder = match spot {
            Spot::Pan(balance, side) => return Some(Place::Pan(self.name(balance)?, side)),
            Spot::At(holder) => Some(holder),
            Spot::Start => entity.start.or(self.items[id].home),
            Spot::Bench => self.items[id].home,
        };
        let Some(holder) = holder else { return Some(Place::Bench) };
        Some(match self.draft.entities[holder].noun.class {
            Class::Mat | Class::Balance | Class::Vessel("burette") => Place::On(self.name(holder)?),
            class if class.has(Ability::FlatTop) => Place::On(self.name(holder)?),
            _ => Place::In(self.name(holder)?),
        })
    }

    fn transfer(&self, transfer: &Transfer) -> Option<Operation> {
        let Measure::Amount(amount) = transfer.measure else { return None };
        let (from, to) = (self.name(transfer.from.vessel()?)?, self.name(transfer.to)?);
        let reagent = transfer.substance.map(|own| &self.draft.substances[own].reagent);
        if transfer.way == Way::Person {
            let grams = crate::check::rounded(super::stocks::grams(transfer, reagent?));
            return Some(Operation::Attend { deed: Deed::Add { from, to, grams } });
        }
        let tool = if let Some(id) = transfer.tool { Some(self.name(id)?) } else { None };
        let substance = reagent.map(|own| own.name.clone());
        Some(Operation::Transfer { from, to, amount, substance, tool })
    }

    fn motion(&self, motion: Agitation) -> Option<Motion> {
        Some(match motion {
            Agitation::Stir(tool) => Motion::Stir(self.name(tool)?),
            Agitation::Shake => Motion::Shake,
            Agitation::Swirl => Motion::Swirl,
            Agitation::Magnetic(stirrer) => Motion::Magnetic(self.name(stirrer)?),
            Agitation::Vortex(mixer) => Motion::Vortex(self.name(mixer)?),
            Agitation::Invert => Motion::Invert,
            Agitation::Pipette(tool) => Motion::Pipette(self.name(tool?)?),
        })
    }
}
