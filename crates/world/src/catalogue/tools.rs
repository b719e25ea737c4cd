//! Hand tools. They wait upright in a stand, working end down.

use glamx::DVec2;

use super::{Finish, Grip, Model, Solid};
use crate::Cavity;

pub(super) fn all() -> Vec<Model> {
    let others = [spatula(), micro_spatula(), super::funnel::model()];
    [200, 300, 400].map(glass_rod).into_iter().chain(others).collect()
}

fn glass_rod(length_mm: u32) -> Model {
    const RADIUS: f64 = 0.004;
    let length = f64::from(length_mm) / 1000.0;
    Model {
        id: format!("glass-rod-{length_mm}"),
        kind: "glass rod".into(),
        mass_kg: 0.112 * length,
        solids: vec![Solid::capsule(RADIUS, 0.0, length, Finish::Glass)],
        grips: vec![Grip { radius: RADIUS, low: length - 0.04, high: length - RADIUS }],
        needs_socket: Some(RADIUS),
        stirs: true,
        ..Model::default()
    }
}

/// A spoon spatula, cranked so that its bowl is level when its handle is upright.
fn spatula() -> Model {
    const BOWL: f64 = 0.010;
    let bowl = [(0.004, 0.0005), (0.0075, 0.003), (0.009, 0.006), (0.0095, BOWL)];
    Model {
        id: "spatula".into(),
        kind: "spatula".into(),
        mass_kg: 0.03,
        solids: vec![
            Solid::cylinder(BOWL, 0.0, BOWL, Finish::Steel),
            Solid::cylinder(0.002, BOWL, 0.05, Finish::Steel),
            Solid::capsule(0.008, 0.05, 0.19, Finish::Plastic([36, 92, 168])),
        ],
        grips: vec![Grip { radius: 0.008, low: 0.15, high: 0.185 }],
        cavity: Some(Cavity::new(bowl.map(DVec2::from).to_vec())),
        needs_socket: Some(BOWL),
        stirs: true,
        scoops: true,
        ..Model::default()
    }
}

/// The same for milligrams. Its bowl holds about a tenth of a millilitre.
fn micro_spatula() -> Model {
    const BOWL: f64 = 0.004;
    let bowl = [(0.0015, 0.0004), (0.003, 0.0015), (0.0035, BOWL)];
    Model {
        id: "spatula-micro".into(),
        uncommon: true,
        mass_kg: 0.02,
        solids: vec![
            Solid::cylinder(BOWL, 0.0, BOWL, Finish::Steel),
            Solid::cylinder(0.001, BOWL, 0.04, Finish::Steel),
            Solid::capsule(BOWL, 0.04, 0.19, Finish::Plastic([36, 92, 168])),
        ],
        grips: vec![Grip { radius: BOWL, low: 0.15, high: 0.185 }],
        cavity: Some(Cavity::new(bowl.map(DVec2::from).to_vec())),
        needs_socket: Some(BOWL),
        ..spatula()
    }
}
