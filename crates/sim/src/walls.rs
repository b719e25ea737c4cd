//! Leaves a vessel's hollow walls out of the search for contacts while nothing is near them.
//!
//! In each step MuJoCo measures every shape of every body that can collide, asleep or not, and a
//! well plate alone has three hundred staves.

use glamx::DVec3;

use crate::engine::Data;

/// Further than anything moves in one step.
const MARGIN: f64 = 0.02;

#[derive(Clone)]
pub(crate) struct Walls {
    vessels: Vec<Vessel>,
    /// The shapes that can meet a wall.
    visitors: Vec<usize>,
}

#[derive(Clone)]
struct Vessel {
    /// That of its walls alone.
    body: usize,
    /// Its `contype` and `conaffinity`.
    masks: [i32; 2],
    /// Of a ball around them, in the body's frame.
    middle: DVec3,
    radius: f64,
}

impl Walls {
    pub fn new(bodies: &[usize], data: &Data) -> Self {
        let model = data.model();
        let vessel = |&body: &usize| {
            let first = model.body_geomadr()[body] as usize;
            let geoms = first..first + model.body_geomnum()[body] as usize;
            let places = geoms.clone().map(|geom| DVec3::from(model.geom_pos()[geom]));
            let middle = places.clone().sum::<DVec3>() / geoms.len() as f64;
            let reaches =
                places.zip(geoms).map(|(at, geom)| at.distance(middle) + model.geom_rbound()[geom]);
            let masks = [model.body_contype()[body], model.body_conaffinity()[body]];
            Vessel { body, masks, middle, radius: reaches.fold(0.0, f64::max) }
        };
        let vessels: Vec<_> = bodies.iter().map(vessel).collect();
        let visits = |&geom: &usize| {
            let (kind, meets) = (model.geom_contype()[geom], model.geom_conaffinity()[geom]);
            vessels.iter().any(|own| (own.masks[0] & meets) | (own.masks[1] & kind) != 0)
        };
        Self { visitors: (0..model.geom_bodyid().len()).filter(visits).collect(), vessels }
    }

    /// Sets up the next step from where things were in the last.
    pub fn watch(&self, data: &mut Data) {
        for vessel in &self.vessels {
            // MuJoCo's matrices are by rows.
            let turn = glamx::DMat3::from_cols_array(&data.xmat()[vessel.body]).transpose();
            let middle = DVec3::from(data.xpos()[vessel.body]) + turn * vessel.middle;
            let (places, model) = (data.geom_xpos(), data.model());
            let (bodies, radii) = (model.geom_bodyid(), model.geom_rbound());
            let own = model.body_parentid()[vessel.body];
            let is_near = self.visitors.iter().any(|&geom| {
                let reach = vessel.radius + radii[geom] + MARGIN;
                middle.distance_squared(places[geom].into()) < reach * reach && bodies[geom] != own
            });
            let [kind, meets] = if is_near { vessel.masks } else { [0; 2] };
            // SAFETY: collision masks change; no size or index does.
            let model = unsafe { data.model_mut() };
            model.body_contype_mut()[vessel.body] = kind;
            model.body_conaffinity_mut()[vessel.body] = meets;
        }
    }
}
