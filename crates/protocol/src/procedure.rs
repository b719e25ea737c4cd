//! A grounded procedure: every verb expanded into a few operations on named objects of the scene.

use std::ops::Range;

use labwright_world::catalogue::Dial;
use labwright_world::person::Deed;
use labwright_world::{EndPoint, Mixture};
use serde::{Deserialize, Serialize};

use crate::Feat;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Procedure {
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The protocol's line that asks for it, counted from 1.
    pub line: usize,
    #[serde(flatten)]
    pub operation: Operation,
}

/// Taking hold of a thing, and putting it back afterwards, is implied wherever it is needed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Operation {
    /// Pick it up and hold it clear of what it stood on.
    Hold {
        object: String,
    },
    /// Leave it standing somewhere, released.
    Move {
        object: String,
        to: Place,
    },
    Transfer {
        from: String,
        to: String,
        amount: Amount,
        /// The protocol's name for what is moved, if it is one substance.
        substance: Option<String>,
        /// What carries it across, if it is not poured.
        tool: Option<String>,
    },
    Agitate {
        vessel: String,
        motion: Motion,
        until: Until,
    },
    /// Press one of an instrument's buttons.
    Operate {
        instrument: String,
        button: String,
    },
    /// Leave the object, which is already on the instrument, alone until the reading is steady.
    Measure {
        object: String,
        instrument: String,
    },
    /// Let lab seconds pass.
    Await {
        seconds: f64,
    },
    /// Dip a thermometer, an electrode or a test paper in the contents until it reads steadily.
    Probe {
        vessel: String,
        probe: String,
    },
    Set {
        instrument: String,
        dial: Dial,
        value: f64,
    },
    Switch {
        instrument: String,
        on: bool,
    },
    /// Its door, drawer, lid or cap.
    Open {
        object: String,
    },
    Close {
        object: String,
    },
    /// Bring the contents to a temperature, and keep them there for lab seconds. Setting the source
    /// and switching it on are implied.
    Temper {
        vessel: String,
        /// The room, if none.
        source: Option<String>,
        /// It is held over the source. Otherwise it is on or in it already.
        held: bool,
        goal: Temperature,
        seconds: f64,
    },
    /// Run a loaded, shut centrifuge for lab seconds, and let it stop.
    Spin {
        centrifuge: String,
        rpm: f64,
        seconds: f64,
    },
    /// Soak up what is spilled on the bench.
    Wipe {
        tool: String,
    },
    /// Taking the first tip, and discarding the last, are implied. No other change is.
    ChangeTip {
        pipette: String,
    },
    /// Keep out of the way until the person has done this.
    Attend {
        #[serde(flatten)]
        deed: Deed,
    },
    /// A stage of a dexterity task.
    Handle {
        #[serde(flatten)]
        feat: Feat,
    },
}

impl Procedure {
    /// Each step's, if it is a dexterity task.
    pub fn feats(&self) -> Option<Vec<&Feat>> {
        let feats: Option<Vec<_>> = self.steps.iter().map(|step| step.operation.feat()).collect();
        feats.filter(|own| !own.is_empty())
    }

    /// The steps round this one whose feats may be done in any order.
    pub fn group_of(&self, step: usize) -> Range<usize> {
        let feat = |at: usize| self.steps[at].operation.feat();
        let mut first = 0;
        for next in 1..self.steps.len() {
            let is_free = |at| feat(at).zip(feat(next)).is_some_and(|(a, b)| !a.is_ordered_with(b));
            if !(first..next).all(is_free) {
                if next > step {
                    return first..next;
                }
                first = next;
            }
        }
        first..self.steps.len()
    }
}

impl Operation {
    pub fn feat(&self) -> Option<&Feat> {
        if let Self::Handle { feat } = self { Some(feat) } else { None }
    }

    /// What has to be in the robot's hand for it.
    pub fn in_hand(&self) -> Option<&str> {
        match self {
            Self::Hold { object }
            | Self::Move { object, .. }
            | Self::Probe { probe: object, .. }
            | Self::Wipe { tool: object }
            | Self::ChangeTip { pipette: object }
            | Self::Temper { vessel: object, held: true, .. } => Some(object),
            Self::Transfer { from, tool, .. } => Some(tool.as_ref().unwrap_or(from)),
            Self::Agitate { vessel, motion, .. } => match motion {
                Motion::Stir(tool) | Motion::Pipette(tool) => Some(tool),
                Motion::Magnetic(_) => None,
                Motion::Shake | Motion::Swirl | Motion::Vortex(_) | Motion::Invert => Some(vessel),
            },
            _ => None,
        }
    }

    /// Whether it cannot be done without touching something.
    pub fn needs_touch(&self) -> bool {
        use Operation::{Attend, Await, Measure, Temper};
        !matches!(self, Await { .. } | Measure { .. } | Attend { .. } | Temper { held: false, .. })
    }

    /// The objects on the bench that it is about, the chief one first.
    pub fn objects(&self) -> Vec<&str> {
        match self {
            Self::Hold { object }
            | Self::Move { object, to: Place::Bench }
            | Self::Operate { instrument: object, .. }
            | Self::Set { instrument: object, .. }
            | Self::Switch { instrument: object, .. }
            | Self::Open { object }
            | Self::Close { object }
            | Self::Spin { centrifuge: object, .. }
            | Self::Wipe { tool: object }
            | Self::ChangeTip { pipette: object } => vec![object],
            Self::Move {
                object,
                to: Place::On(other) | Place::In(other) | Place::Pan(other, _),
            }
            | Self::Measure { object, instrument: other }
            | Self::Probe { vessel: object, probe: other } => vec![object, other],
            Self::Transfer { from, to, tool, .. } => {
                [from, to].into_iter().chain(tool).map(String::as_str).collect()
            }
            Self::Agitate { vessel, motion, .. } => {
                [vessel.as_str()].into_iter().chain(motion.tool()).collect()
            }
            Self::Temper { vessel, source, .. } => {
                [vessel].into_iter().chain(source).map(String::as_str).collect()
            }
            Self::Attend { deed } => vec![deed.object()],
            Self::Handle { feat } => feat.objects(),
            Self::Await { .. } => Vec::new(),
        }
    }
}

/// In degrees Celsius.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Temperature {
    About(f64),
    AtLeast(f64),
    AtMost(f64),
    Boiling,
}

impl Temperature {
    /// The degrees by which it may be missed.
    pub fn tolerance(self) -> f64 {
        match self {
            Self::About(celsius) => (0.05 * celsius).clamp(1.5, 3.0),
            _ => 1.0,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    Bench,
    /// On a surface of this object: a mat, a balance.
    On(String),
    /// In a socket of this object, or standing inside this vessel.
    In(String),
    /// On one pan of this two-pan balance.
    Pan(String, Side),
}

impl Place {
    /// None for the bench.
    pub fn holder(&self) -> Option<&str> {
        match self {
            Self::Bench => None,
            Self::On(name) | Self::In(name) | Self::Pan(name, _) => Some(name),
        }
    }
}

/// As seen from the front. As a number, it is the index of that pan among the balance's parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Amount {
    All,
    Grams(f64),
    Ml(f64),
    /// This share, between 0 and 1, of what the source holds when the step begins.
    Share(f64),
    /// As much as brings the receiver's contents to this volume.
    UpToMl(f64),
    /// As much as brings the receiver's contents to this pH or colour.
    Until(EndPoint),
}

impl Amount {
    /// The share of `source` that it is; above 1 if there is not enough.
    pub fn share_of(self, source: &Mixture, receiver: &Mixture) -> f64 {
        let of_ml = |ml: f64| ml / source.volume_ml().max(1e-12);
        match self {
            Self::All => 1.0,
            Self::Share(share) => share,
            Self::Grams(grams) => grams / source.grams().max(1e-12),
            Self::Ml(ml) => of_ml(ml),
            Self::UpToMl(ml) => of_ml((ml - receiver.airless_ml()).max(0.0)),
            Self::Until(end) => end
                .ml_needed(receiver, source, EndPoint::MOST_TITRANT_ML)
                .map_or(f64::INFINITY, of_ml),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    /// With this tool.
    Stir(String),
    Shake,
    Swirl,
    /// By a bar, on this stirrer, where the vessel already stands. Starting and stopping it are implied.
    Magnetic(String),
    /// Pressed onto this mixer.
    Vortex(String),
    /// Upside down and back, closed.
    Invert,
    /// Up and down in this pipette.
    Pipette(String),
}

impl Motion {
    /// The tool or instrument that does it.
    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::Stir(tool) | Self::Magnetic(tool) | Self::Vortex(tool) | Self::Pipette(tool) => {
                Some(tool)
            }
            Self::Shake | Self::Swirl | Self::Invert => None,
        }
    }
}

/// Durations are in lab seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    Seconds(f64),
    Dissolved,
    /// Whichever comes first.
    SecondsOrDissolved(f64),
    /// Inversions, or strokes up and down.
    Times(u32),
}

impl Until {
    /// How many inversions it asks for, unless only dissolving ends them.
    pub fn inversions(self, time_scale: f64) -> Option<u32> {
        // Of the robot's time.
        const EACH_S: f64 = 4.0;
        match self {
            Self::Times(times) => Some(times),
            Self::Seconds(seconds) | Self::SecondsOrDissolved(seconds) => {
                Some((seconds / time_scale / EACH_S).ceil().max(1.0) as u32)
            }
            Self::Dissolved => None,
        }
    }
}
