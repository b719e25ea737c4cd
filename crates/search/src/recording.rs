//! What the host saw of one run of a program.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::grounding::Measurement;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Recording {
    /// Those that were begun.
    pub stages: Vec<StageRecord>,
    pub measurements: Vec<Measurement>,
    pub ending: Ending,
    /// The start of what it printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub printed: String,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct StageRecord {
    pub name: String,
    /// The robot's time at its start and at its end.
    pub seconds: [f64; 2],
    pub events: Vec<Event>,
    /// At its end, the width of what the fingers were pressing on.
    pub held_m: f64,
    /// Whether the host itself then saw anything where the fingers had let go.
    pub is_something_there: Option<bool>,
    /// The bench at its end.
    #[serde(skip)]
    pub frame: Option<Frame>,
}

/// RGB, top row first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame(pub Vec<u8>);

impl Frame {
    pub const SIZE: [u32; 2] = [480, 360];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Looked {
        points: usize,
    },
    Closed {
        asked_m: f64,
        width_m: f64,
    },
    Released {
        arm: usize,
        at: [f64; 3],
    },
    /// The fingers closed further during a move.
    Slipped {
        from_m: f64,
        to_m: f64,
    },
    /// In a move that expected no contact.
    Bumped {
        newtons: f64,
    },
    /// What the program's own verifier said.
    Verified {
        ok: bool,
        evidence: String,
    },
}

impl Event {
    /// More than anything that is picked up weighs.
    pub(crate) const BUMP_N: f64 = 15.0;
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    #[default]
    Finished,
    /// A verifier said no.
    Unverified,
    /// By an exception. The kind is `not-found`, `no-route`, `blocked`, `empty-grip` or `crashed`.
    Stopped {
        kind: String,
        message: String,
    },
    OutOfTime,
    /// The robot, the segmenter or the host broke down.
    Broken(String),
}

impl fmt::Display for Recording {
    /// How it ended.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = self.stages.last();
        let name = stage.map_or("the program", |own| &own.name);
        match (&self.ending, stage.and_then(|own| own.events.last())) {
            (Ending::Finished, _) => write!(f, "every stage ran"),
            (Ending::Unverified, Some(Event::Verified { evidence, .. })) => {
                write!(f, "{name} was not verified: {evidence}")
            }
            (Ending::Unverified, _) => write!(f, "{name} was not verified"),
            (Ending::Stopped { message, .. }, _) => write!(f, "{name} stopped: {message}"),
            (Ending::OutOfTime, _) => write!(f, "{name} ran out of time"),
            (Ending::Broken(why), _) => f.write_str(why),
        }
    }
}
