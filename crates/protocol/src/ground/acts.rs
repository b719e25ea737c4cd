//! The steps of a draft.

use labwright_world::EndPoint;
use labwright_world::catalogue::Dial;

use super::{Id, Spot};
use crate::diagnostic::Span;
use crate::grammar::Value;
use crate::{Amount, Temperature, Until};

#[derive(Clone)]
pub(crate) struct DraftStep {
    /// The words that ask for it.
    pub span: Span,
    pub act: Act,
}

#[derive(Clone)]
pub(crate) enum Act {
    Hold(Id),
    Move(Id, Spot),
    Transfer(Transfer),
    Agitate {
        vessel: Id,
        motion: Agitation,
        until: Until,
    },
    /// Of a balance, or of a spectrophotometer.
    Tare(Id),
    Measure {
        object: Id,
        instrument: Id,
    },
    Probe {
        vessel: Id,
        probe: Id,
    },
    Wait(f64),
    Set(Id, Dial, f64),
    /// Sets how fast it stirs or spins.
    Speed(Id, Value),
    Switch(Id, bool),
    /// Closes its door, lid or cap, or opens it.
    Shut(Id, bool),
    Temper(Temper),
    Spin {
        centrifuge: Id,
        speed: Value,
        seconds: f64,
    },
    Wipe(Id),
    /// Whichever pipette is used next is to have a fresh tip.
    FreshTip,
    ChangeTip(Id),
    /// A person lights it or switches it on, or does the reverse.
    Light(Id, bool),
    Swap {
        old: Id,
        new: Id,
    },
    Chore {
        object: Id,
        what: &'static str,
    },
    /// Left to a person, as it changes nothing on the bench.
    Clerical {
        verb: String,
        text: String,
    },
}

#[derive(Clone)]
pub(crate) struct Transfer {
    pub from: Source,
    pub to: Id,
    pub measure: Measure,
    /// Known if the source holds only one.
    pub substance: Option<usize>,
    pub way: Way,
    /// The spatula or the pipette, once one has been named or chosen.
    pub tool: Option<Id>,
    /// What it comes to, once the amounts on the bench are settled.
    pub ml: f64,
}

/// How the text says that it gets across.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Way {
    #[default]
    Any,
    Poured,
    /// In a pipette.
    Drawn,
    Drops,
    /// From a burette.
    Tap,
    Person,
}

#[derive(Clone, Copy)]
pub(crate) struct Temper {
    pub vessel: Id,
    pub source: Option<Id>,
    pub held: bool,
    pub goal: Temperature,
    pub seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Vessel(Id),
    /// As much of this substance as is needed.
    Stock(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Amount(Amount),
    /// Until the receiver holds this many millilitres.
    UpTo(f64),
    /// Until the receiver is as full as its size.
    Mark,
    /// Until the receiver turns: to this, or to whichever colour it does.
    Turn(Option<EndPoint>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Agitation {
    Stir(Id),
    Shake,
    Swirl,
    Magnetic(Id),
    Vortex(Id),
    Invert,
    /// None until a pipette has been named or chosen.
    Pipette(Option<Id>),
}

impl Agitation {
    fn tool(self) -> Option<Id> {
        match self {
            Self::Stir(tool) | Self::Magnetic(tool) | Self::Vortex(tool) => Some(tool),
            Self::Pipette(tool) => tool,
            Self::Shake | Self::Swirl | Self::Invert => None,
        }
    }
}

impl Source {
    pub fn vessel(self) -> Option<Id> {
        if let Self::Vessel(id) = self { Some(id) } else { None }
    }
}

impl Act {
    /// What the gripper picks up for it, if that is on the bench already.
    pub fn carried(&self) -> Option<Id> {
        match *self {
            Self::Hold(id)
            | Self::Move(id, _)
            | Self::Probe { probe: id, .. }
            | Self::Wipe(id)
            | Self::ChangeTip(id)
            | Self::Temper(Temper { vessel: id, held: true, .. })
            | Self::Transfer(Transfer { tool: Some(id), .. }) => Some(id),
            Self::Transfer(Transfer { from, way: Way::Any | Way::Poured, .. }) => from.vessel(),
            Self::Agitate { motion: Agitation::Magnetic(_), .. } => None,
            Self::Agitate {
                motion: motion @ (Agitation::Stir(_) | Agitation::Pipette(_)), ..
            } => motion.tool(),
            Self::Agitate { vessel, .. } => Some(vessel),
            _ => None,
        }
    }

    /// The vessels whose mouths have to be open for it.
    pub fn mouths(&self) -> Vec<Id> {
        match *self {
            Self::Transfer(Transfer { from, to, .. }) => {
                from.vessel().into_iter().chain([to]).collect()
            }
            Self::Probe { vessel, .. }
            | Self::Agitate {
                vessel, motion: Agitation::Stir(_) | Agitation::Pipette(_), ..
            }
            | Self::Move(_, Spot::At(vessel)) => vec![vessel],
            _ => Vec::new(),
        }
    }

    /// All that it is about, the chief thing first.
    pub fn things(&self) -> Vec<Id> {
        let all = match *self {
            Self::Hold(id)
            | Self::Tare(id)
            | Self::Set(id, ..)
            | Self::Speed(id, _)
            | Self::Switch(id, _)
            | Self::Shut(id, _)
            | Self::Spin { centrifuge: id, .. }
            | Self::Wipe(id)
            | Self::ChangeTip(id)
            | Self::Light(id, _)
            | Self::Chore { object: id, .. } => [Some(id), None, None],
            Self::Move(id, spot) => [Some(id), spot.holder(), None],
            Self::Transfer(Transfer { from, to, tool, .. }) => [Some(to), from.vessel(), tool],
            Self::Agitate { vessel, motion, .. } => [Some(vessel), motion.tool(), None],
            Self::Measure { object: one, instrument: other }
            | Self::Probe { vessel: one, probe: other }
            | Self::Swap { old: one, new: other } => [Some(one), Some(other), None],
            Self::Temper(Temper { vessel, source, .. }) => [Some(vessel), source, None],
            Self::Wait(_) | Self::FreshTip | Self::Clerical { .. } => [None; 3],
        };
        all.into_iter().flatten().collect()
    }

    /// The same step, about other things.
    pub fn with(&self, other: impl Fn(Id) -> Id) -> Self {
        let mut act = self.clone();
        match &mut act {
            Self::Transfer(Transfer { from: Source::Vessel(from), to, .. }) => {
                (*from, *to) = (other(*from), other(*to))
            }
            Self::Hold(id)
            | Self::Move(id, _)
            | Self::Shut(id, _)
            | Self::Transfer(Transfer { to: id, .. })
            | Self::Agitate { vessel: id, .. }
            | Self::Measure { object: id, .. }
            | Self::Probe { vessel: id, .. }
            | Self::Temper(Temper { vessel: id, .. })
            | Self::Chore { object: id, .. } => *id = other(*id),
            _ => {}
        }
        act
    }

    pub fn involves(&self, id: Id) -> bool {
        self.things().contains(&id)
    }

    pub fn is_persons(&self) -> bool {
        matches!(
            self,
            Self::Transfer(Transfer { way: Way::Person, .. })
                | Self::Light(..)
                | Self::Swap { .. }
                | Self::Chore { .. }
        )
    }
}
