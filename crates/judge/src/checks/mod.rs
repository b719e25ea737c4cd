//! The kinds of check that a step can be. A new one is a file here and a variant of [`Check`].

mod agitated;
mod attended;
mod dialled;
mod held;
mod inverted;
mod measured;
mod placed;
mod pressed;
mod probed;
mod shut;
mod spun;
mod staged;
mod switched;
mod tempered;
mod tip_changed;
mod transferred;
mod waited;
mod wiped;

use std::fmt;

use labwright_world::{ObjectState, Truth};
use serde::{Deserialize, Serialize};

pub use agitated::{Agitated, Dissolved, Duration};
pub use attended::Attended;
pub use dialled::Dialled;
pub use held::Held;
pub use inverted::Inverted;
pub use measured::Measured;
pub use placed::Placed;
pub use pressed::Pressed;
pub use probed::Probed;
pub use shut::Shut;
pub use spun::Spun;
pub use staged::{Aim, Folded, Staged, Structures};
pub use switched::Switched;
pub use tempered::Tempered;
pub use tip_changed::TipChanged;
pub use transferred::Transferred;
pub use waited::Waited;
pub use wiped::Wiped;

use crate::accounts::Account;
use crate::history::{History, Track};
use crate::validate::Bench;
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "check", rename_all = "kebab-case")]
pub enum Check {
    Held(Held),
    Placed(Placed),
    Transferred(Transferred),
    TipChanged(TipChanged),
    Agitated(Agitated),
    Inverted(Inverted),
    Wiped(Wiped),
    Pressed(Pressed),
    Dialled(Dialled),
    Switched(Switched),
    Tempered(Tempered),
    Shut(Shut),
    Spun(Spun),
    Measured(Measured),
    Probed(Probed),
    Waited(Waited),
    Attended(Attended),
    Staged(Staged),
}

/// How far a step's figure may be missed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tolerance {
    /// This share of a dose, either way; or, of a source that is emptied, this share left behind.
    Share(f64),
    /// In the robot's seconds. A duration may be exceeded freely.
    Duration { seconds: f64, short_by_s: f64 },
    /// Strokes or inversions, of which none may be missed.
    Times(u32),
}

impl Check {
    /// None for a step without an amount or a duration.
    pub fn tolerance(&self) -> Option<Tolerance> {
        self.predicate().tolerance()
    }

    pub(crate) fn predicate(&self) -> &dyn Predicate {
        match self {
            Self::Held(own) => own,
            Self::Placed(own) => own,
            Self::Transferred(own) => own,
            Self::TipChanged(own) => own,
            Self::Agitated(own) => own,
            Self::Inverted(own) => own,
            Self::Wiped(own) => own,
            Self::Pressed(own) => own,
            Self::Dialled(own) => own,
            Self::Switched(own) => own,
            Self::Tempered(own) => own,
            Self::Shut(own) => own,
            Self::Spun(own) => own,
            Self::Measured(own) => own,
            Self::Probed(own) => own,
            Self::Waited(own) => own,
            Self::Attended(own) => own,
            Self::Staged(own) => own,
        }
    }

    pub(crate) fn transfer(&self) -> Option<&Transferred> {
        if let Self::Transferred(own) = self { Some(own) } else { None }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.predicate().describe())
    }
}

pub(crate) trait Predicate {
    /// One sentence, with its figures.
    fn describe(&self) -> String;
    fn validate(&self, bench: &Bench) -> Result<(), String>;
    /// The step is met while all of these pass. The most telling comes first.
    fn measure(&self, view: &View) -> Vec<Measurement>;

    /// How long it must stay met.
    fn dwell_s(&self) -> f64 {
        0.0
    }

    /// Its dwell is time that the protocol asks for, so the next step cannot begin in it.
    fn lasts(&self) -> bool {
        false
    }

    /// Whether time alone is bringing it nearer.
    fn is_under_way(&self, _view: &View) -> bool {
        false
    }

    /// Whether its effect has begun, which a wait before it forbids.
    fn has_begun(&self, _view: &View) -> bool {
        false
    }

    fn tolerance(&self) -> Option<Tolerance> {
        None
    }
}

/// All that a check may know.
pub(crate) struct View<'a> {
    pub truth: &'a Truth,
    pub now: &'a History,
    /// As it was when the step before was done.
    pub then: &'a History,
    pub account: &'a Account,
}

impl View<'_> {
    fn index(&self, name: &str) -> usize {
        self.truth.index_of(name).expect("the judge has validated every name")
    }

    fn object(&self, name: &str) -> &ObjectState {
        &self.truth.objects[self.index(name)]
    }

    /// Then and now.
    fn tracks(&self, name: &str) -> (&Track, &Track) {
        let index = self.index(name);
        (&self.then.tracks[index], &self.now.tracks[index])
    }

    fn picked_up(&self, name: &str) -> bool {
        let (then, now) = self.tracks(name);
        now.pick_ups > then.pick_ups
    }
}

pub(crate) fn dwell(seconds: f64, needed_s: f64) -> Measurement {
    Measurement::new("stayed so for", seconds, Unit::Seconds).at_least(needed_s)
}
