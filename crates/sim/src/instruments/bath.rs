//! A heated water bath and a tub of ice. Each has a rack of three, and room for a beaker or flask.

use std::f64::consts::PI;

use glamx::{DVec2, DVec3};
use labwright_render::Item;
use labwright_world::catalogue::{Dial, Finish, Medium, Seat, Setting, Solid, Tempers};
use labwright_world::{Cavity, Model, ObjectState};

use super::panel::{self, Panel};
use super::{Display, Instrument, Surroundings};
use crate::look::heat;

/// Half the inside of the square tub.
const HALF: f64 = 0.085;
const WALL: f64 = 0.006;
const FLOOR: f64 = 0.006;
/// Low enough for the hand to reach a small beaker.
const RIM: f64 = 0.046;
const PANEL: Panel =
    Panel { front: DVec3::new(HALF + WALL + Panel::DEPTH, 0.0, 0.0), width: 2.0 * (HALF + WALL) };

/// The widest tube that it takes in millimetres; its sockets' radius, floor and depth.
const RACKS: [(u32, f64, f64, f64); 4] = [
    (18, 0.0105, FLOOR, 0.055),
    (25, 0.014, FLOOR, 0.055),
    (30, 0.0165, FLOOR, 0.055),
    (11, 0.0065, 0.02, 0.018),
];

pub(super) struct WaterBath;

impl Instrument for WaterBath {
    fn models(&self) -> Vec<Model> {
        // Round, with the tub's area, so that the level is true.
        let radius = 2.0 * HALF / PI.sqrt();
        let model = |rack| Model {
            tempers: Some(Tempers { medium: Medium::Bath, celsius: [22.0, 100.0] }),
            cavity: Some(Cavity::new(vec![DVec2::new(radius, FLOOR), DVec2::new(radius, RIM)])),
            settings: vec![Setting {
                dial: Dial::Celsius,
                range: [20.0, 100.0],
                step: 1.0,
                initial: 20.0,
            }],
            switches: true,
            ..tub("water bath", Finish::Steel, rack)
        };
        RACKS.map(|rack| PANEL.fit(model(rack), &[])).into()
    }

    fn respond(&self, _: &mut [f64], around: &mut Surroundings) {
        panel::respond(around);
    }

    fn display(&self, _: &Model) -> Option<Display> {
        Some(PANEL.display())
    }

    fn text(&self, own: &ObjectState) -> String {
        panel::text(own)
    }

    fn trim(&self, _: &Model) -> Vec<Solid> {
        PANEL.trim()
    }

    fn signs(&self, own: &ObjectState, _: f64) -> Vec<Option<Item>> {
        vec![own.surface.map(|top| heat::pool(&own.contents, HALF, [FLOOR, top.level]))]
    }
}

pub(super) struct IceBath;

impl Instrument for IceBath {
    fn models(&self) -> Vec<Model> {
        let model = |rack| Model {
            tempers: Some(Tempers { medium: Medium::Bath, celsius: [0.0; 2] }),
            ..tub("ice bath", Finish::Plastic([40, 104, 186]), rack)
        };
        RACKS.map(model).into()
    }

    fn respond(&self, _: &mut [f64], _: &mut Surroundings) {}

    fn signs(&self, _: &ObjectState, _: f64) -> Vec<Option<Item>> {
        heat::ice(HALF, [FLOOR, RIM - 0.02]).map(Some).into()
    }
}

fn tub(kind: &str, finish: Finish, (size, radius, floor, depth): (u32, f64, f64, f64)) -> Model {
    const RACK_X: f64 = -0.05;
    const HOLES: [f64; 3] = [-0.05, 0.0, 0.05];
    const RAIL: f64 = 0.005;
    const RACK: Finish = Finish::Plastic([226, 229, 232]);
    let outer = HALF + WALL;
    let mut solids = vec![
        Solid::block([-outer, -outer, 0.0], [outer, outer, FLOOR], finish),
        Solid::block([-outer, -outer, 0.0], [-HALF, outer, RIM], finish),
        Solid::block([HALF, -outer, 0.0], [outer, outer, RIM], finish),
        Solid::block([-outer, -outer, 0.0], [outer, -HALF, RIM], finish),
        Solid::block([-outer, HALF, 0.0], [outer, outer, RIM], finish),
    ];
    let (back, front, top) = (RACK_X - radius, RACK_X + radius, floor + depth);
    let end = HOLES[2] + radius + RAIL;
    if floor > FLOOR {
        solids.push(Solid::block([back - RAIL, -end, FLOOR], [front + RAIL, end, floor], RACK));
    }
    // Two decks of rails, held by the blocks between the holes.
    for (low, high) in [(floor, floor + depth / 4.0), (top - 0.006, top)] {
        solids.push(Solid::block([back - RAIL, -end, low], [back, end, high], RACK));
        solids.push(Solid::block([front, -end, low], [front + RAIL, end, high], RACK));
    }
    let edges = HOLES.into_iter().flat_map(|y| [y - radius, y + radius]);
    let edges: Vec<_> = [-end].into_iter().chain(edges).chain([end]).collect();
    let between = |pair: &[f64]| Solid::block([back, pair[0], floor], [front, pair[1], top], RACK);
    solids.extend(edges.chunks(2).map(between));

    let sockets =
        HOLES.map(|y| Seat::Socket { floor: DVec3::new(RACK_X, y, floor), radius, depth });
    let standing = Seat::Surface { centre: DVec3::new(0.028, 0.0, FLOOR), radius: 0.05 };
    Model {
        id: format!("{}-{size}", kind.replace(' ', "-")),
        kind: kind.into(),
        mass_kg: 2.0,
        fixed: true,
        solids,
        seats: sockets.into_iter().chain([standing]).collect(),
        ..Model::default()
    }
}
