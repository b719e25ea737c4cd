//! Leaves a vessel's hollow walls out of the search for contacts while nothing is near them.
//!
//! MuJoCo measures every shape that can collide in every step, asleep or not, and a well plate
//! alone has three hundred staves.

use glamx::DVec3;

use crate::engine::Data;
use crate::mjcf::Class;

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
    body: usize,
    geoms: Vec<usize>,
    /// Its walls' `contype` and `conaffinity`.
    masks: [i32; 2],
    /// Of a ball around them, in the body's frame.
    middle: DVec3,
    radius: f64,
    is_on: bool,
}

impl Walls {
    pub fn new(data: &Data) -> Self {
        let model = data.model();
        let masks = |geom: usize| [model.geom_contype()[geom], model.geom_conaffinity()[geom]];
        let is_wall = |geom: &usize| {
            [Class::Wall, Class::TubeWall].iter().any(|own| own.bit() == masks(*geom)[0])
        };
        let (walls, others): (Vec<_>, Vec<_>) = (0..model.geom_bodyid().len()).partition(is_wall);
        let vessel = |geoms: &[usize]| {
            let places = geoms.iter().map(|&geom| DVec3::from(model.geom_pos()[geom]));
            let middle = places.clone().sum::<DVec3>() / geoms.len() as f64;
            let reaches = places
                .zip(geoms)
                .map(|(at, &geom)| at.distance(middle) + model.geom_rbound()[geom]);
            Vessel {
                body: model.geom_bodyid()[geoms[0]] as usize,
                geoms: geoms.to_vec(),
                masks: masks(geoms[0]),
                middle,
                radius: reaches.fold(0.0, f64::max),
                is_on: true,
            }
        };
        let by_body = walls.chunk_by(|a, b| model.geom_bodyid()[*a] == model.geom_bodyid()[*b]);
        let vessels: Vec<_> = by_body.map(vessel).collect();
        let meets = |geom: &usize| {
            let [kind, meets] = masks(*geom);
            vessels.iter().any(|own| (own.masks[0] & meets) | (own.masks[1] & kind) != 0)
        };
        Self { visitors: others.into_iter().filter(meets).collect(), vessels }
    }

    /// Sets up the next step from where things were in the last.
    pub fn watch(&mut self, data: &mut Data) {
        for vessel in &mut self.vessels {
            // MuJoCo's matrices are by rows.
            let turn = glamx::DMat3::from_cols_array(&data.xmat()[vessel.body]).transpose();
            let middle = DVec3::from(data.xpos()[vessel.body]) + turn * vessel.middle;
            let (places, model) = (data.geom_xpos(), data.model());
            let (bodies, radii) = (model.geom_bodyid(), model.geom_rbound());
            let is_near = self.visitors.iter().any(|&geom| {
                let reach = vessel.radius + radii[geom] + MARGIN;
                middle.distance_squared(places[geom].into()) < reach * reach
                    && bodies[geom] as usize != vessel.body
            });
            if std::mem::replace(&mut vessel.is_on, is_near) != is_near {
                let [kind, meets] = if is_near { vessel.masks } else { [0; 2] };
                // SAFETY: collision masks change; no size or index does.
                let model = unsafe { data.model_mut() };
                for &geom in &vessel.geoms {
                    model.geom_contype_mut()[geom] = kind;
                    model.geom_conaffinity_mut()[geom] = meets;
                }
            }
        }
    }
}
