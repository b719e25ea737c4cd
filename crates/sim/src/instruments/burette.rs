//! A burette on its stand. Its tap is a level lever with an upright knob, and it lets out drops.

use glamx::{DVec2, DVec3};
use labwright_world::catalogue::{Dispenses, Feel, Finish, Joint, Part, Seat, Shape, Solid};
use labwright_world::dispensing::through_tap;
use labwright_world::{Cavity, DROP_ML, Model};

use super::{Instrument, Surroundings};
use crate::matter::dispense;

const PLATE: f64 = 0.006;
const TIP: f64 = 0.176;
const TAP: f64 = 0.228;
/// Where the tube is at its full width.
const TUBE: f64 = 0.25;
const WALL: f64 = 0.001;
const ROD_X: f64 = -0.08;
const SLATE: Finish = Finish::Plastic([58, 66, 78]);
const BLUE: Finish = Finish::Plastic([36, 92, 168]);

pub(super) struct Burette;

impl Instrument for Burette {
    fn models(&self) -> Vec<Model> {
        vec![model(50.0, 0.009), model(100.0, 0.0128)]
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let (clamp, radius) = (model.solids[2].centre.z, model.solids[3].shape.half_extents().x);
        let tile = Finish::Plastic([246, 246, 242]);
        vec![
            Solid::block([-0.056, -0.056, 0.002], [0.056, 0.056, PLATE + 0.0003], tile),
            Solid::cylinder(radius + 0.002, clamp - 0.004, clamp + 0.004, SLATE),
            Solid::block(
                [ROD_X - 0.01, -0.01, clamp - 0.01],
                [ROD_X + 0.01, 0.01, clamp + 0.01],
                SLATE,
            ),
        ]
    }

    /// The millilitres that have gathered towards the next drop.
    fn start(&self, _: &mut Surroundings) -> Vec<f64> {
        vec![0.0]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        let [gathered] = state else { unreachable!("`start` gives one number") };
        let seconds = around.seconds;
        let own = around.own();
        let head = own.surface.map_or(0.0, |surface| surface.level - TIP);
        let ml_per_s = through_tap(own.model.parts[0].share(own.parts[0]), head);
        own.running = ml_per_s > 0.0;
        *gathered += ml_per_s * seconds;
        let falling = (*gathered / DROP_ML).floor() * DROP_ML;
        *gathered -= falling;
        dispense(around.truth, around.index, falling);
    }
}

fn model(nominal_ml: f64, bore: f64) -> Model {
    const MOUTH: f64 = 0.016;
    let zero = TUBE + nominal_ml * 1e-6 / (std::f64::consts::PI * bore * bore);
    let (neck, top) = (zero + 0.014, zero + 0.026);
    let inside = [(0.002, TUBE - 0.008), (bore, TUBE), (bore, neck), (MOUTH, top)];
    let cone = |bottom_radius, top_radius, low: f64, high: f64| Solid {
        shape: Shape::Frustum { bottom_radius, top_radius, half_height: (high - low) / 2.0 },
        centre: DVec3::Z * (high + low) / 2.0,
        finish: Finish::Glass,
    };
    let mut rod = Solid::cylinder(0.005, PLATE, neck + 0.008, Finish::Steel);
    rod.centre.x = ROD_X;
    let clamp = neck - 0.005;
    Model {
        id: format!("burette-{nominal_ml}"),
        kind: "burette".into(),
        mass_kg: 1.6,
        fixed: true,
        solids: vec![
            Solid::block([ROD_X - 0.015, -0.065, 0.0], [0.075, 0.065, PLATE], SLATE),
            rod,
            Solid::block([ROD_X, -0.004, clamp - 0.004], [-bore, 0.004, clamp + 0.004], SLATE),
            Solid::cylinder(bore + WALL, TUBE - 0.008, neck, Finish::Glass),
            cone(bore + WALL, MOUTH + WALL, neck, top),
            Solid::cylinder(0.007, TAP - 0.011, TUBE - 0.008, Finish::Plastic([238, 238, 232])),
            cone(0.001, 0.0035, TIP, TAP - 0.011),
        ],
        seats: vec![Seat::Surface { centre: DVec3::Z * PLATE, radius: 0.056 }],
        parts: vec![tap()],
        cavity: Some(Cavity::new(inside.map(DVec2::from).to_vec())),
        dispenses: Some(Dispenses::Tap),
        graduated_ml: Some(nominal_ml),
        ..Model::default()
    }
}

/// Its knob comes first. Seen from above, it opens anticlockwise, towards the front.
fn tap() -> Part {
    const REACH: f64 = 0.05;
    let mut knob = Solid::cylinder(0.006, TAP - 0.003, TAP + 0.026, BLUE);
    knob.centre.y = -REACH;
    Part {
        name: "tap".into(),
        joint: Joint::Hinge,
        pivot: DVec3::Z * TAP,
        axis: DVec3::Z,
        range: [0.0, 0.8],
        mass_kg: 0.01,
        solids: vec![
            knob,
            Solid::block([-0.004, -REACH, TAP - 0.003], [0.004, 0.0, TAP + 0.001], BLUE),
        ],
        feel: Feel { friction: 0.02, damping: 0.02, armature: 0.001, ..Feel::default() },
        ..Part::default()
    }
}
