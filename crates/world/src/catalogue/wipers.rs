//! What spills are wiped up with. They are rigid: a cloth is a pad with a tuft to hold it by.

use super::{Finish, Grip, Model, Solid};

pub(super) fn all() -> Vec<Model> {
    let (blue, yellow) = (Finish::Plastic([120, 176, 222]), Finish::Plastic([244, 208, 70]));
    let cloth = Model {
        id: "cloth".into(),
        kind: "cloth".into(),
        mass_kg: 0.02,
        solids: vec![
            Solid::cylinder(0.036, 0.0, 0.008, blue),
            Solid::cylinder(0.011, 0.008, 0.042, blue),
        ],
        grips: vec![Grip { radius: 0.011, low: 0.026, high: 0.038 }],
        wipes: true,
        ..Model::default()
    };
    let sponge = Model {
        id: "sponge".into(),
        kind: "sponge".into(),
        mass_kg: 0.015,
        solids: vec![Solid::cylinder(0.026, 0.0, 0.032, yellow)],
        grips: vec![Grip { radius: 0.026, low: 0.018, high: 0.028 }],
        wipes: true,
        ..Model::default()
    };
    vec![cloth, sponge]
}

impl Model {
    /// The most that it soaks up: most of its own volume.
    pub fn soaks_up_ml(&self) -> f64 {
        const PORES: f64 = 0.8;
        let volume = |solid: &Solid| {
            std::f64::consts::TAU * solid.shape.half_extents().element_product() * 1e6
        };
        if self.wipes { PORES * self.solids.iter().map(volume).sum::<f64>() } else { 0.0 }
    }
}
