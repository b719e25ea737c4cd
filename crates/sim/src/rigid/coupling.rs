//! Couplings that really exist: a weld for a cap on its thread, and the key that holds its vessel.
//!
//! Whoever owns one decides from geometry when it holds.

use glamx::DPose3;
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

    /// Holds its second body at this pose in the frame of its first.
    pub fn engage(&mut self, Coupling(weld): Coupling, pose: &DPose3) {
        let (at, turn) = (pose.translation, pose.rotation);
        // SAFETY: a pose changes; no size or index does.
        let numbers = unsafe { self.data.model_mut().eq_data_mut() };
        numbers[weld][3..10].copy_from_slice(&[at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z]);
        self.data.eq_active_mut()[weld] = true;
    }

    pub fn release(&mut self, Coupling(weld): Coupling) {
        // Steps for which a body must be still before it sleeps, counted up from below 0.
        const FULLY_AWAKE: i32 = -11;
        self.data.eq_active_mut()[weld] = false;
        // One that the weld held still would otherwise fall asleep at once, in mid-air.
        let model = self.data.model();
        let bodies = [model.eq_obj1id()[weld], model.eq_obj2id()[weld]];
        for tree in bodies.map(|body| model.body_treeid()[body as usize] as usize) {
            // SAFETY: only a countdown is set back; no link between sleeping trees changes.
            let countdown = unsafe { &mut self.data.tree_asleep_mut()[tree] };
            if *countdown < 0 {
                *countdown = FULLY_AWAKE;
            }
        }
    }

    pub fn set_part(&mut self, object: usize, part: usize, position: f64) {
        self.data.qpos_mut()[self.objects[object].parts[part]] = position;
    }

    /// Keeps an object from turning about its own axis, and leaves it otherwise free.
    pub fn stop_turning(&mut self, object: usize, stopped: bool) {
        // Newton metre seconds: a cap's friction turns it by a fifth of a degree a second.
        const DAMPING: f64 = 10.0;
        let Some((_, speeds)) = self.objects[object].free else { return };
        // SAFETY: a coefficient changes; no size or index does.
        unsafe { self.data.model_mut() }.dof_damping_mut()[speeds + 5] =
            if stopped { DAMPING } else { 0.0 };
    }

    pub(super) fn coupling_numbers(&self) -> impl Iterator<Item = f64> {
        let engaged = self.data.eq_active().iter().map(|&on| f64::from(u8::from(on)));
        engaged.chain(self.data.model().eq_data().as_flattened().iter().copied())
    }
}
