//! A vortex mixer, which runs while its sprung cup is pressed down.

use glamx::DVec3;
use labwright_world::Model;
use labwright_world::catalogue::{Feel, Finish, Joint, Mixes, Part, Shape, Solid};

use super::panel::{HOUSING, SLATE};
use super::{Instrument, Surroundings};

const BODY_TOP: f64 = 0.06;
const COLLAR_TOP: f64 = 0.07;

pub(super) struct VortexMixer;

impl Instrument for VortexMixer {
    fn models(&self) -> Vec<Model> {
        let half_height = (BODY_TOP - 0.01) / 2.0;
        let body = Solid {
            shape: Shape::Frustum { bottom_radius: 0.058, top_radius: 0.042, half_height },
            centre: DVec3::Z * (BODY_TOP - half_height),
            finish: Finish::Plastic([38, 112, 150]),
        };
        // It gives way at 1 N, and bottoms out at 2.5 N.
        let cup = Part {
            name: "cup".into(),
            joint: Joint::Slide,
            axis: DVec3::NEG_Z,
            range: [0.0, 0.005],
            mass_kg: 0.03,
            solids: vec![Solid::cylinder(0.02, BODY_TOP, 0.08, Finish::Plastic([28, 28, 30]))],
            feel: Feel {
                stiffness: 300.0,
                preload: 1.0,
                damping: 12.0,
                armature: 0.2,
                ..Feel::default()
            },
            ..Part::default()
        };
        vec![Model {
            id: "vortex-mixer".into(),
            kind: "vortex mixer".into(),
            mass_kg: 2.0,
            fixed: true,
            solids: vec![
                Solid::cylinder(0.06, 0.0, 0.01, SLATE),
                body,
                Solid::cylinder(0.026, BODY_TOP, COLLAR_TOP, HOUSING),
            ],
            parts: vec![cup],
            mixes: Some(Mixes::Vortex),
            ..Model::default()
        }]
    }

    fn respond(&self, _: &mut [f64], around: &mut Surroundings) {
        let own = around.own();
        own.running = own.model.parts[0].share(own.parts[0]) > 0.25;
    }
}
