//! An alcohol lamp. Only a person can light it or put it out.

use glamx::DVec3;
use labwright_render::Item;
use labwright_world::catalogue::{Finish, Grip, Medium, Shape, Solid, Tempers};
use labwright_world::{Model, ObjectState};

use super::{Instrument, Surroundings};
use crate::look::heat;

const RADIUS: f64 = 0.032;
const SHOULDER: f64 = 0.042;
const NECK: f64 = 0.058;
const WICK: Finish = Finish::Plastic([236, 228, 208]);

pub(super) struct Lamp;

impl Instrument for Lamp {
    fn models(&self) -> Vec<Model> {
        let half_height = (NECK - SHOULDER) / 2.0;
        let shoulder = Solid {
            shape: Shape::Frustum { bottom_radius: RADIUS, top_radius: 0.012, half_height },
            centre: DVec3::Z * (SHOULDER + half_height),
            finish: Finish::Glass,
        };
        vec![Model {
            id: "alcohol-lamp".into(),
            kind: "alcohol lamp".into(),
            mass_kg: 0.2,
            solids: vec![
                Solid::cylinder(RADIUS, 0.0, SHOULDER, Finish::Glass),
                shoulder,
                Solid::cylinder(0.012, NECK, 0.069, Finish::Steel),
                Solid::cylinder(0.004, 0.069, 0.08, WICK),
            ],
            grips: vec![Grip { radius: RADIUS, low: 0.0, high: SHOULDER }],
            tempers: Some(Tempers { medium: Medium::Flame, celsius: [22.0, 300.0] }),
            ..Model::default()
        }]
    }

    fn respond(&self, _: &mut [f64], _: &mut Surroundings) {}

    fn trim(&self, _: &Model) -> Vec<Solid> {
        let spirit =
            Solid::cylinder(RADIUS - 0.003, 0.003, 0.026, Finish::Plastic([168, 140, 214]));
        vec![spirit, Solid::cylinder(0.003, 0.02, NECK, WICK)]
    }

    fn signs(&self, own: &ObjectState, seconds: f64) -> Vec<Option<Item>> {
        heat::flame(own.model.height(), seconds).map(|item| own.running.then_some(item)).into()
    }
}
