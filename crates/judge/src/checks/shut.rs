//! A door, a drawer, a lid or a cap is opened or shut.

use labwright_world::Model;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shut {
    pub object: String,
    /// False if it is to be open.
    pub shut: bool,
    /// It was otherwise before this step, so a cap or a lid that was worked too soon does not count.
    #[serde(default)]
    pub must_change: bool,
    /// Of its whole way, for a door or a drawer to count as open.
    pub least_open_percent: f64,
    pub for_s: f64,
}

impl Shut {
    pub(crate) fn new(object: String, shut: bool, must_change: bool) -> Self {
        Self { object, shut, must_change, least_open_percent: 70.0, for_s: 0.2 }
    }

    /// Whether it stands as it should, however it came to.
    pub(crate) fn standing(&self, view: &View) -> Measurement {
        let object = view.object(&self.object);
        match object.model.door() {
            _ if self.shut => Measurement::fact("shut", object.closed == Some(true)),
            None => Measurement::fact("open", object.closed == Some(false)),
            Some(door) => {
                let share = object.model.parts[door].share(object.parts[door]);
                Measurement::new("open", share.max(0.0) * 100.0, Unit::Percent)
                    .at_least(self.least_open_percent)
            }
        }
    }
}

impl Predicate for Shut {
    fn describe(&self) -> String {
        let Self { object, least_open_percent, .. } = self;
        if self.shut {
            return format!("“{object}” is shut, and let go.");
        }
        format!("“{object}” is open (a door by {least_open_percent}% of its way), and let go.")
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        let opens = |model: &Model| model.door().is_some() || model.closure.is_some();
        bench.able(&self.object, "be opened or shut", opens)?;
        positive(&[("least_open_percent", self.least_open_percent), ("for_s", self.for_s)])
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let object = view.object(&self.object);
        let cover = object.closure.map(|cover| &view.truth.objects[cover]);
        let released = [object].into_iter().chain(cover).all(|own| !own.held && !own.touched);
        let mut found = vec![self.standing(view), Measurement::fact("released", released)];
        if let Some(cover) = cover.filter(|_| self.must_change) {
            let (then, now) = view.tracks(&self.object);
            found.push(Measurement::fact("done in its turn", now.closings > then.closings));
            if !self.shut {
                // A lid that is swept off lands softly enough to pass all else.
                let is_lifted = view.tracks(&cover.name).0.in_hand || view.picked_up(&cover.name);
                found.push(Measurement::fact("lifted off", is_lifted));
            }
        }
        found
    }

    fn dwell_s(&self) -> f64 {
        self.for_s
    }

    fn has_begun(&self, view: &View) -> bool {
        let (then, now) = view.tracks(&self.object);
        now.closed != then.closed
    }
}
