//! Adds a piece to a tower or a pyramid.

use glamx::{DQuat, DVec2, DVec3};
use labwright_protocol::feat::{is_structure, place_in};
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::dexterity::{Delivery, headings, roomiest, turned};
use crate::performer::{Outcome, Performer};

/// Between neighbours in a row, in metres.
const SEAM: f64 = 0.004;

/// For the second piece, the first is moved to where there is room to build.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    pub piece: String,
    pub rows: Vec<Vec<String>>,
    /// How far out of true it is put.
    #[serde(default)]
    pub aside_mm: f64,
}

impl Behaviour for Stack {
    fn describe(&self) -> String {
        format!("stack the {}", self.piece)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        self.rows.iter().flatten().map(|piece| (piece.as_str(), Need::Pinched)).collect()
    }

    fn fault(&self) -> Option<String> {
        let is_sound = is_structure(&self.rows) && place_in(&self.rows, &self.piece).is_some();
        (!is_sound).then(|| "`rows` must make a tower or a pyramid that has the piece".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        if self.is_second() { 20.0 } else { 10.0 }
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let pieces = self.rows.iter().flatten().map(|name| performer.find(name));
        let pieces: Vec<_> = pieces.collect::<Outcome<_>>()?;
        let model = performer.object(pieces[0]).model.clone();
        let pitch = model.stacking_pitch().ok_or("it does not stack")?;
        let (stride, length) = (pitch + SEAM, self.rows[0].len() as f64);
        let lay = |performer: &mut Performer, piece: usize, at: DVec2, level: usize| {
            let own = performer.object(piece);
            let middle = at.extend(pitch * level as f64 + model.height() / 2.0);
            // Square to the bench, on whichever face it stands.
            let sides = [DVec3::X, DVec3::Y].map(|axis| own.pose.transform_vector(axis).truncate());
            let yaw = sides[usize::from(sides[0].length() < 0.7)].to_angle();
            let square = DQuat::from_rotation_z(-yaw) * own.pose.rotation;
            let turns = headings(if model.is_cube() { 4 } else { 12 });
            let goals = turns.map(|turn| turned(own, middle, turn * square));
            let onto = pieces.iter().copied().take_while(|&other| other != piece).collect();
            // Past any neighbour in its row.
            let descent = if length > 1.0 { pitch + 0.012 } else { 0.025 };
            let delivery = Delivery { onto, descent, ..Delivery::to(goals) };
            performer.carry(piece, &delivery)
        };
        if self.is_second() {
            let half = DVec2::new(0.0, (length - 1.0) * stride / 2.0) + model.radius();
            let room = 0.06 + 0.3 * pitch * self.rows.len() as f64;
            let site = roomiest(performer.truth(), pieces[0], half, room)[0];
            lay(performer, pieces[0], site - DVec2::Y * (length - 1.0) * stride / 2.0, 0)?;
        }
        let [level, along] = place_in(&self.rows, &self.piece).ok_or("it is in no row")?;
        let shift = if length > 1.0 { along as f64 + level as f64 / 2.0 } else { 0.0 };
        let first = performer.object(pieces[0]).middle().truncate();
        let at = first + DVec2::new(self.aside_mm / 1e3, shift * stride);
        lay(performer, performer.find(&self.piece)?, at, level)
    }
}

impl Stack {
    fn is_second(&self) -> bool {
        self.rows.iter().flatten().nth(1) == Some(&self.piece)
    }
}
