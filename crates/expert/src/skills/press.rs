//! Pushes a button down with the shut fingers.

use labwright_robot::LinkShape;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Press {
    pub instrument: String,
    pub button: String,
}

impl Behaviour for Press {
    fn describe(&self) -> String {
        format!("press {} on the {}", self.button, self.instrument)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.instrument, Need::Button(&self.button))]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        6.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const HOVER: f64 = 0.03;
        let index = performer.find(&self.instrument)?;
        let start = performer.plan()?.opening_to(0.0);
        let instrument = performer.object(index);
        let button = instrument.model.buttons.iter().find(|button| button.name == self.button);
        let button = button.ok_or("there is no such button")?;
        let bottom =
            instrument.pose.transform_point(button.top.with_z(button.top.z - button.travel));
        let LinkShape::Box { half: pad, .. } = performer.arm().gripper.pad else {
            return Err("these fingers have no flat tip".into());
        };
        let headings = headings(bottom, start.stance().heading);
        let ways = [0.0, -0.5, 0.5]
            .into_iter()
            .flat_map(|pitch: f64| headings.iter().map(move |&heading| (pitch, heading)));
        let touching = Touching { fingers: Some(index), ..Touching::default() };
        let (down, above) = first_that_works(ways, |(pitch, heading)| {
            let to_lowest_edge = pad.z * pitch.cos() + pad.x * pitch.sin().abs();
            let pressed =
                Stance { position: bottom, heading, roll: 0.0, pitch }.raised(to_lowest_edge);
            start.clears(&pressed, 0.0, 0.0, touching)?;
            let above = pressed.raised(HOVER);
            Ok((start.travel(above)?.grip(0.0).line(pressed, touching)?, above))
        })?;
        performer.run(&down)?;
        performer.hold_still(0.2)?;
        let back_up = performer.plan()?.line(above, touching)?;
        performer.run(&back_up)
    }
}
