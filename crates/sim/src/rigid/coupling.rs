//! Welds that engage and let go, for couplings that really exist, such as a cap on its thread.
//!
//! Whoever owns one decides from geometry and force when it holds. Engaging moves nothing.

use glamx::{DPose3, DQuat, DVec3};
use mujoco_rs::prelude::*;

use super::Rigid;

/// A weld written by [`mjcf::weld`](crate::mjcf::weld).
#[derive(Debug, Clone, Copy)]
pub(crate) struct Coupling(usize);

impl Rigid {
    pub fn coupling(&self, name: &str) -> Option<Coupling> {
        self.data.model().name_to_id(MjtObjBase::mjOBJ_EQUALITY, name).map(Coupling)
    }

    pub fn is_engaged(&self, Coupling(weld): Coupling) -> bool {
        self.data.eq_active()[weld]
    }

    /// Joins the two bodies as they stand now.
    pub fn engage(&mut self, Coupling(weld): Coupling) {
        let model = self.data.model();
        let [first, second] = [model.eq_obj1id()[weld], model.eq_obj2id()[weld]].map(|body| {
            let [w, x, y, z] = self.data.xquat()[body as usize];
            DPose3::from_parts(self.data.xpos()[body as usize].into(), DQuat::from_xyzw(x, y, z, w))
        });
        let DPose3 { translation: at, rotation: turn, .. } = first.inv_mul(&second);
        // SAFETY: a pose changes; no size or index does.
        let numbers = unsafe { self.data.model_mut().eq_data_mut() };
        numbers[weld][3..10].copy_from_slice(&[at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z]);
        self.data.eq_active_mut()[weld] = true;
    }

    pub fn release(&mut self, Coupling(weld): Coupling) {
        self.data.eq_active_mut()[weld] = false;
    }

    /// The force that it exerts on its second body, in the base frame.
    pub fn pull_n(&self, Coupling(weld): Coupling) -> DVec3 {
        let mut rows = self.data.efc_type().iter().zip(self.data.efc_id());
        let first = rows
            .position(|(&kind, &id)| kind == MjtConstraint::mjCNSTR_EQUALITY && id == weld as i32);
        // SAFETY: every step that makes constraints also solves for their forces.
        first
            .map_or(DVec3::ZERO, |row| -DVec3::from_slice(&unsafe { self.data.efc_force() }[row..]))
    }

    pub(super) fn coupling_numbers(&self) -> impl Iterator<Item = f64> {
        let engaged = self.data.eq_active().iter().map(|&on| f64::from(u8::from(on)));
        engaged.chain(self.data.model().eq_data().as_flattened().iter().copied())
    }
}
