//! Cancels an error of the time step that would walk a held thing out of the fingers.
//!
//! Within a step a hand moves along an arc and a free body along its tangent, and MuJoCo's
//! friction has no term for the difference. It adds up to millimetres in each swing, however hard
//! the grip. Each pad's surface is given the small velocity that makes up for it, so friction
//! aims at no slip over the whole step. The force stays within the friction cone.

use glamx::{DMat3, DVec3};
use mujoco_rs::mujoco_c::mj_jacDot;

use crate::engine::Data;
use crate::mjcf::{STICKING, TIMESTEP};

#[derive(Clone)]
pub(crate) struct Pads {
    geoms: Vec<usize>,
    jacobian: Vec<f64>,
}

impl Pads {
    pub fn new(geoms: Vec<usize>, data: &Data) -> Self {
        Self { geoms, jacobian: vec![0.0; 3 * data.qvel().len()] }
    }

    /// Sets up the next step from the contacts of the last.
    pub fn correct(&mut self, data: &mut Data) {
        // Half a step's worth, and what friction's finite rate lets through.
        const SECONDS: f64 = TIMESTEP / 2.0 + 1.0 / STICKING;
        for index in 0..self.geoms.len() {
            let pad = self.geoms[index];
            let pinch = data.contact().iter().find_map(|contact| {
                let other =
                    contact.geom[1 - contact.geom.iter().position(|&geom| geom == pad as i32)?];
                (contact.solreffriction[1] == -STICKING).then_some(other as usize)
            });
            let drift = pinch.map_or(DVec3::ZERO, |held| {
                let at = data.geom_xpos()[pad];
                self.centripetal(data, pad, &at) - self.centripetal(data, held, &at)
            });
            // MuJoCo's matrices are by rows, so this is the inverse.
            let local = DMat3::from_cols_array(&data.geom_xmat()[pad]) * drift * SECONDS;
            // SAFETY: a velocity changes; no size or index does.
            unsafe { data.model_mut() }.geom_surfacevel_mut()[pad][..3]
                .copy_from_slice(&local.to_array());
        }
    }

    /// The acceleration of a point fixed to a geom's body, if no joint changed its speed.
    fn centripetal(&mut self, data: &Data, geom: usize, point: &[f64; 3]) -> DVec3 {
        let (body, no_turning) = (data.model().geom_bodyid()[geom], std::ptr::null_mut());
        // SAFETY: `jacobian` has the 3 × nv numbers that are written, and the body is the model's.
        unsafe {
            mj_jacDot(
                data.model().ffi(),
                data.ffi(),
                self.jacobian.as_mut_ptr(),
                no_turning,
                point,
                body,
            )
        };
        let speeds = data.qvel();
        let along = |axis: usize| {
            self.jacobian[axis * speeds.len()..].iter().zip(speeds).map(|(j, v)| j * v).sum()
        };
        DVec3::new(along(0), along(1), along(2))
    }
}
