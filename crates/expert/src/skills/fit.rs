//! Puts a part on its base, and takes it off.

use std::f64::consts::FRAC_PI_2;

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::dexterity::{Delivery, headings, roomiest, turned};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fit {
    pub part: String,
    pub base: String,
    /// It is only left on top: a ring on its side, or a pin on the rim.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub perched: bool,
}

impl Behaviour for Fit {
    fn describe(&self) -> String {
        format!("fit the {} to the {}", self.part, self.base)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.part, Need::Pinched), (&self.base, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (part, base) = (performer.find(&self.part)?, performer.find(&self.base)?);
        let (own, under) = (performer.object(part), performer.object(base));
        let seat = own.model.seat_on(&under.model).ok_or("the two are no pair")?;
        let top = under.model.height();
        let wall = under.model.prop.and_then(|own| own.wall);
        let (place, descent) = match (self.perched, wall) {
            (false, _) => (DPose3::from_translation(DVec3::Z * seat), top - seat),
            (true, Some(wall)) => {
                let rim = wall.inside[1] + DVec2::X * wall.thickness / 2.0;
                (DPose3::from_translation(DVec3::new(rim.x, 0.0, rim.y)), 0.0)
            }
            (true, None) => {
                let middle = DVec3::Z * (top + own.model.radius());
                (turned(own, middle, DQuat::from_rotation_y(FRAC_PI_2)), 0.0)
            }
        };
        let goals = headings(24).map(|turn| under.pose * DPose3::from_rotation(turn) * place);
        let delivery =
            Delivery { descent: descent + 0.012, onto: vec![base], ..Delivery::to(goals) };
        performer.carry(part, &delivery)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unfit {
    pub part: String,
    pub base: String,
}

impl Behaviour for Unfit {
    fn describe(&self) -> String {
        format!("take the {} off the {}", self.part, self.base)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.part, Need::Pinched), (&self.base, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let part = performer.find(&self.part)?;
        let half = DVec2::splat(performer.object(part).model.radius());
        let place = roomiest(performer.truth(), part, half, 0.08)[0].extend(0.0);
        performer
            .carry(part, &Delivery::to(headings(24).map(|turn| DPose3::from_parts(place, turn))))
    }
}
