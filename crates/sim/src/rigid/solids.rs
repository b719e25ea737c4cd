//! Solids that pass from one object to another, such as a tip, and the force that passes them.

use glamx::DVec3;
use mujoco_rs::prelude::*;

use super::{Owner, Rigid};
use crate::mjcf;

impl Rigid {
    /// The force that `other` exerts on an object, in the base frame.
    pub fn force_on(&self, object: usize, other: usize) -> DVec3 {
        let touches = self.touches(object).filter(|touch| touch.by == Owner::Object(other));
        touches.map(|touch| touch.force).sum()
    }

    /// Whether one of an object's solids collides. It must have been compiled as one that does.
    pub fn set_solid(&mut self, object: usize, solid: usize, present: bool) {
        let (model, body) = (self.data.model(), self.objects[object].body);
        let geom = model.name_to_id(MjtObjBase::mjOBJ_GEOM, &mjcf::solid_geom(object, solid));
        let geom = geom.expect("every solid is written under this name");
        let [kind, meets] = [model.body_contype()[body], model.body_conaffinity()[body]]
            .map(|bits| if present { bits } else { 0 });
        // SAFETY: collision masks change; no size or index does.
        let model = unsafe { self.data.model_mut() };
        model.geom_contype_mut()[geom] = kind;
        model.geom_conaffinity_mut()[geom] = meets;
    }
}
