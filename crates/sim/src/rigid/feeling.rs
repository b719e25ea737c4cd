//! What an arm's own sensors tell of the forces on it.

use glamx::DVec3;

use super::{Owner, Rigid};

pub(crate) struct Feeling {
    pub torques: Vec<f64>,
    pub grip_force: f64,
    pub contact_force: DVec3,
}

impl Rigid {
    pub fn feeling(&self, arm: usize) -> Feeling {
        let first: usize = self.arm_joints[..arm].iter().map(|count| count + 2).sum();
        let (torques, fingers) = self.data.qfrc_actuator()[first..].split_at(self.arm_joints[arm]);
        let model = self.data.model();
        let root = model.body_rootid()[model.dof_bodyid()[first] as usize];
        let is_own = |geom: i32| {
            matches!(self.owner_of(geom), Owner::Arm | Owner::Finger(_))
                && model.body_rootid()[model.geom_bodyid()[geom as usize] as usize] == root
        };
        let pushes = self.data.contact().iter().enumerate().map(|(id, contact)| {
            match contact.geom.map(is_own) {
                [false, true] => self.force_on_second(id),
                [true, false] => -self.force_on_second(id),
                _ => DVec3::ZERO,
            }
        });
        Feeling {
            torques: torques.to_vec(),
            grip_force: (-(fingers[0] + fingers[1]) / 2.0).max(0.0),
            contact_force: pushes.sum(),
        }
    }

    /// Of a contact's two shapes.
    fn force_on_second(&self, contact: usize) -> DVec3 {
        let (local, frame) =
            (self.data.contact_force(contact), &self.data.contact()[contact].frame);
        (0..3).map(|axis| DVec3::from_slice(&frame[3 * axis..]) * local[axis]).sum()
    }
}
