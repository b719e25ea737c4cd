//! A soft, closed bottle, which sends a jet straight down from its nozzle while it is squeezed.

use glamx::{DVec2, DVec3};
use labwright_world::catalogue::{Dispenses, Finish, Glassware, Grip, Shape, Solid};
use labwright_world::dispensing::from_squeeze;
use labwright_world::{Cavity, Model};

use super::{Instrument, Surroundings};
use crate::matter::dispense;

const BLUE: Finish = Finish::Plastic([36, 110, 200]);

pub(super) struct WashBottle;

impl Instrument for WashBottle {
    fn models(&self) -> Vec<Model> {
        vec![model(250.0, 0.028, 0.116), model(500.0, 0.033, 0.162)]
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let Some(cavity) = &model.cavity else { return Vec::new() };
        let lip = cavity.lip();
        vec![
            Solid::cylinder(lip.x + 0.003, lip.y - 0.013, lip.y + 0.002, BLUE),
            Solid::cylinder(0.003, lip.y, model.height(), BLUE),
            Solid::cylinder(0.002, 0.004, lip.y, Finish::Plastic([236, 238, 240])),
            model.solids[model.solids.len() - 2],
            model.solids[model.solids.len() - 1],
        ]
    }

    fn respond(&self, _: &mut [f64], around: &mut Surroundings) {
        let ml = from_squeeze(around.own().squeeze_n) * around.seconds;
        dispense(around.truth, around.index, ml);
    }
}

fn model(nominal_ml: f64, radius: f64, shoulder: f64) -> Model {
    const WALL: f64 = 0.001;
    const NECK: f64 = 0.014;
    const NOZZLE_X: f64 = 0.075;
    let (neck, lip, spout) = (shoulder + 0.014, shoulder + 0.028, shoulder + 0.042);
    let outside = [(radius, 0.0), (radius, shoulder), (NECK, neck), (NECK, lip)].map(DVec2::from);
    let inside = outside.map(|at| DVec2::new(at.x - WALL, at.y.max(WALL)));
    let half_height = (lip - shoulder) / 2.0;
    let top = Shape::Frustum { bottom_radius: radius, top_radius: NECK, half_height };
    let nozzle = Shape::Frustum { bottom_radius: 0.001, top_radius: 0.003, half_height: 0.012 };
    Model {
        id: format!("wash-bottle-{nominal_ml}"),
        kind: "wash bottle".into(),
        mass_kg: 0.02 + nominal_ml * 1e-4,
        solids: vec![
            Solid::cylinder(radius, 0.0, shoulder, Finish::Glass),
            Solid {
                shape: top,
                centre: DVec3::Z * (shoulder + half_height),
                finish: Finish::Glass,
            },
            Solid::block([-0.003, -0.003, spout - 0.006], [NOZZLE_X + 0.003, 0.003, spout], BLUE),
            Solid { shape: nozzle, centre: DVec3::new(NOZZLE_X, 0.0, spout - 0.017), finish: BLUE },
        ],
        grips: vec![Grip { radius, low: 0.0, high: shoulder }],
        cavity: Some(Cavity::new(inside.to_vec())),
        glassware: Some(Glassware {
            nominal_ml,
            outside: outside.to_vec(),
            foot: None,
            graduation_ml: None,
            finish: Finish::Glass,
        }),
        dispenses: Some(Dispenses::Squeeze),
        ..Model::default()
    }
}
