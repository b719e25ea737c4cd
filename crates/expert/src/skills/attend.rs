//! Stands back until the person has come, done their errand, and gone.

use glamx::DVec3;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand};
use crate::motion::{Progress, first_that_works};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attend {
    /// Its place among the scene's errands, counted from 0.
    pub errand: usize,
}

impl Behaviour for Attend {
    fn describe(&self) -> String {
        "stand back until the person has finished".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        const RETREAT_AND_VISIT_S: f64 = 15.0;
        RETREAT_AND_VISIT_S + scene.errands.get(self.errand).map_or(0.0, |own| own.delay_s[1])
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const LOOK_S: f64 = 0.1;
        const PATIENCE_S: f64 = 5.0;
        go_home(performer)?;
        let mut in_vain_s = 0.0;
        while performer.truth().person.done <= self.errand {
            in_vain_s = if performer.truth().person.on_the_way { 0.0 } else { in_vain_s + LOOK_S };
            if in_vain_s > PATIENCE_S {
                return Err("the person has not seen what they are waiting for".into());
            }
            performer.hold_still(LOOK_S)?;
        }
        Ok(())
    }
}

/// Up first, so as not to sweep through the person's space on the way.
fn go_home(performer: &mut Performer) -> Outcome {
    let (here, home) = (performer.stance(), Progress::at_home(performer.arm()).command.stance);
    if here == home {
        return Ok(());
    }
    let plan = performer.plan()?;
    let inward = -here.position.with_z(0.0).normalize_or(DVec3::X);
    let rise = (home.position.z - here.position.z).max(0.0);
    let ways = [(1.0, 0.0), (1.0, 0.08), (0.6, 0.0), (0.6, 0.15), (0.0, 0.0)];
    let plan = first_that_works(ways, |(share, drawn_in)| {
        plan.travel(here.raised(share * rise).shifted(inward * drawn_in))?.travel(home)
    })?;
    performer.run(&plan)
}
