//! Turns a die by quarter turns: taken with the hand leaning one way, and put down leaning the other.

use std::f64::consts::FRAC_PI_2;

use glamx::{DQuat, DVec2, DVec3};
use labwright_world::Scene;
use labwright_world::catalogue::{FACES, face_up};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::dexterity::{Delivery, headings, roomiest, turned};
use crate::performer::{Halt, Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Roll {
    pub die: String,
    pub face: u8,
}

impl Behaviour for Roll {
    fn describe(&self) -> String {
        format!("turn the {} to show {}", self.die, self.face)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.die, Need::Pinched)]
    }

    fn fault(&self) -> Option<String> {
        (!(1..=6).contains(&self.face)).then(|| "the face must be from 1 to 6".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        16.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        // From straight away from the arm, one for each move that may be needed.
        const FACINGS: [f64; 6] = [1.4, -1.4, 0.7, -0.7, 2.0, -2.0];
        let die = performer.find(&self.die)?;
        for facing in FACINGS {
            let own = performer.object(die).clone();
            if face_up(own.pose.rotation).0 == self.face {
                return Ok(());
            }
            let roomy = roomiest(performer.truth(), die, DVec2::splat(own.model.radius()), 0.12)[0];
            let lying = |at: DVec2, turns: &[DQuat]| {
                let middle = at.extend(own.model.height() / 2.0);
                let turns = turns.iter().flat_map(|turn| headings(12).map(move |yaw| yaw * *turn));
                Delivery::to(turns.map(|turn| turned(&own, middle, turn * own.pose.rotation)))
            };
            let normals = FACES.map(|normal| own.pose.transform_vector(normal));
            let wanted = normals[usize::from(self.face - 1)];
            let raised = normals
                .into_iter()
                .filter(|normal| normal.z.abs() < 0.5 && (wanted.z < -0.5 || *normal == wanted));
            let tips: Vec<_> =
                raised.map(|normal| DQuat::from_rotation_arc(normal, DVec3::Z)).collect();
            // With no room to lean, it is first moved, and its face turned aside.
            let facing = wanted
                .truncate()
                .try_normalize()
                .map_or(FRAC_PI_2, |own| own.angle_to(roomy) + facing);
            let moved = turned(
                &own,
                roomy.extend(own.middle().z),
                DQuat::from_rotation_z(facing) * own.pose.rotation,
            );
            let ways = [
                lying(own.middle().truncate(), &tips),
                lying(roomy, &tips),
                Delivery::to([moved]),
                lying(roomy, &[DQuat::IDENTITY]),
            ];
            let mut outcome = Ok(());
            for delivery in &ways {
                outcome = performer.carry(die, delivery);
                if !matches!(outcome, Err(Halt::Cannot(_))) || performer.held.is_some() {
                    break;
                }
            }
            outcome?;
        }
        Err("it keeps showing another face".into())
    }
}
