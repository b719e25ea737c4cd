//! What is spilled on the bench is soaked up.

use labwright_world::Mixture;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::measurement::figure;
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wiped {
    pub tool: String,
    /// In all the puddles together.
    pub most_left_ml: f64,
    /// In the tool, so that wiping with something else does not count.
    pub least_soaked_g: f64,
}

impl Wiped {
    pub(crate) fn new(tool: String, spilled: &Mixture) -> Self {
        const SHARE_LEFT: f64 = 0.03;
        // No less than the robot may itself have spilled, perhaps where no cloth reaches.
        let most_left_ml =
            (SHARE_LEFT * spilled.volume_ml()).max(0.2).min(spilled.volume_ml() / 2.0);
        Self {
            tool,
            most_left_ml: if spilled.grams() > 0.0 { figure(most_left_ml) } else { 0.2 },
            least_soaked_g: figure(spilled.grams() / 2.0),
        }
    }
}

impl Predicate for Wiped {
    fn describe(&self) -> String {
        let Self { tool, most_left_ml, least_soaked_g } = self;
        format!(
            "At most {most_left_ml} mL is left on the bench, and “{tool}” has soaked up at least \
             {least_soaked_g} g."
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.tool, "wipe", |model| model.wipes)?;
        positive(&[("most_left_ml", self.most_left_ml)])?;
        require(self.least_soaked_g >= 0.0, "`least_soaked_g` must be 0 or more")
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let left = view.truth.puddles.iter().fold(0.0, |ml, own| ml + own.contents.volume_ml());
        let soaked = view.object(&self.tool).contents.grams();
        vec![
            Measurement::new("left on the bench", left, Unit::Ml).at_most(self.most_left_ml),
            Measurement::new("soaked up", soaked, Unit::Grams).at_least(self.least_soaked_g),
        ]
    }

    fn has_begun(&self, view: &View) -> bool {
        view.picked_up(&self.tool)
    }
}
