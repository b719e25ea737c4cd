//! A micropipette takes a fresh tip.

use labwright_world::Model;
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::Bench;
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TipChanged {
    pub pipette: String,
}

impl TipChanged {
    fn fresh_tips(&self, view: &View) -> u32 {
        let (then, now) = view.tracks(&self.pipette);
        now.tips_taken - then.tips_taken
    }
}

impl Predicate for TipChanged {
    fn describe(&self) -> String {
        format!("“{}” takes a fresh tip.", self.pipette)
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.able(&self.pipette, "take a tip", Model::takes_tips).map(drop)
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        vec![
            Measurement::new("fresh tips", self.fresh_tips(view).into(), Unit::Count).at_least(1.0),
        ]
    }

    fn has_begun(&self, view: &View) -> bool {
        self.fresh_tips(view) > 0
    }
}
