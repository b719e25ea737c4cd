//! Microtubes and their rack, and well plates with their wells.

use glamx::{DVec2, DVec3};

use super::pipette_stand::{frame, grid};
use super::{Closure, Finish, Glassware, Grip, Model, Seat, Solid};
use crate::Cavity;

const WALL: f64 = 0.0009;
const TUBE: f64 = 0.0054;

/// Rows and columns, the pitch and the inner radius of the wells, and the millilitres that one holds.
const PLATES: [([u32; 2], f64, f64, f64); 3] =
    [([4, 6], 0.0193, 0.0078, 3.0), ([3, 4], 0.026, 0.011, 6.0), ([2, 3], 0.039, 0.0174, 15.0)];

pub(super) fn all() -> Vec<Model> {
    let mut models = vec![microtube(1.5, 0.019), microtube(2.0, 0.007), rack()];
    models.extend(PLATES.map(|(counts, pitch, radius, _)| plate(counts, pitch, radius + WALL)));
    models.extend(PLATES.map(|([rows, columns], _, radius, ml)| well(rows * columns, radius, ml)));
    models
}

/// Its hull is flat below, so that it stands straight in a shallow hole as its flange would make it.
fn microtube(nominal_ml: f64, cone: f64) -> Model {
    const HEIGHT: f64 = 0.041;
    let outside = [(0.0024, 0.0), (TUBE, cone), (TUBE, HEIGHT)];
    Model {
        id: format!("microtube-{nominal_ml}"),
        kind: "microtube".into(),
        mass_kg: 0.0012,
        closure: Some(Closure::Cap),
        grips: vec![Grip { radius: TUBE, low: 0.023, high: HEIGHT }],
        ..vessel(&outside, nominal_ml, Some(0.5))
    }
}

fn well(of: u32, radius: f64, nominal_ml: f64) -> Model {
    Model {
        id: format!("well-{of}"),
        kind: "well".into(),
        mass_kg: 0.002,
        fixed: true,
        ..vessel(&[(radius + WALL, 0.0), (radius + WALL, 0.018)], nominal_ml, None)
    }
}

fn vessel(outside: &[(f64, f64)], nominal_ml: f64, graduation_ml: Option<f64>) -> Model {
    let outside: Vec<_> = outside.iter().copied().map(DVec2::from).collect();
    let inside = outside.iter().map(|point| DVec2::new(point.x - WALL, point.y.max(WALL)));
    let lip = outside[outside.len() - 1];
    Model {
        solids: vec![Solid::cylinder(lip.x, 0.0, lip.y, Finish::Glass)],
        cavity: Some(Cavity::new(inside.collect())),
        needs_socket: Some(lip.x),
        glassware: Some(Glassware {
            nominal_ml,
            outside,
            foot: None,
            graduation_ml,
            finish: Finish::Glass,
        }),
        ..Model::default()
    }
}

/// It stands the tubes on a plinth, to give the hand room, and is open to show what is in them.
fn rack() -> Model {
    const FLOOR: f64 = 0.03;
    const DEPTH: f64 = 0.015;
    const HOLE: f64 = TUBE + 0.0011;
    const RAIL: f64 = 0.003;
    let finish = Finish::Plastic([226, 229, 232]);
    let centres: Vec<_> = grid(DVec2::ZERO, [1, 6], 0.036).collect();
    let (wide, inner) = (HOLE + RAIL, HOLE - centres[0].y);
    let long = inner + 0.008;
    let mut solids = vec![
        Solid::block([-0.024, -long, 0.0], [0.024, long, FLOOR], Finish::Plastic([232, 122, 52])),
        Solid::block([-wide, -long, FLOOR], [wide, -inner, FLOOR + DEPTH], finish),
        Solid::block([-wide, inner, FLOOR], [wide, long, FLOOR + DEPTH], finish),
    ];
    for (low, high) in [(FLOOR, FLOOR + 0.002), (FLOOR + DEPTH - RAIL, FLOOR + DEPTH)] {
        solids.push(Solid::block([-wide, -inner, low], [-HOLE, inner, high], finish));
        solids.push(Solid::block([HOLE, -inner, low], [wide, inner, high], finish));
        solids.extend(centres.windows(2).map(|pair| {
            Solid::block([-HOLE, pair[0].y + HOLE, low], [HOLE, pair[1].y - HOLE, high], finish)
        }));
    }
    let socket = |at: &DVec2| Seat::Socket { floor: at.extend(FLOOR), radius: HOLE, depth: DEPTH };
    Model {
        id: "microtube-rack".into(),
        kind: "rack".into(),
        mass_kg: 0.25,
        fixed: true,
        solids,
        seats: centres.iter().map(socket).collect(),
        keyed: true,
        ..Model::default()
    }
}

/// Its seats run along each row, from A1 at the back left.
fn plate(counts: [u32; 2], pitch: f64, well_radius: f64) -> Model {
    const SLAB: f64 = 0.002;
    let (half, white) = (DVec3::new(0.053, 0.074, 0.0), Finish::Plastic([240, 241, 242]));
    let mut solids = vec![Solid::block((-half).into(), half.with_z(SLAB).into(), white)];
    solids.extend(frame(DVec2::ZERO, DVec2::new(0.041, 0.062), 0.001, [SLAB, 0.005], white));
    let socket = |at: DVec2| Seat::Socket {
        floor: at.extend(SLAB),
        radius: well_radius + 0.001,
        depth: 0.014,
    };
    Model {
        id: format!("well-plate-{}", counts[0] * counts[1]),
        kind: "well plate".into(),
        mass_kg: 0.05,
        fixed: true,
        solids,
        seats: grid(DVec2::ZERO, counts, pitch).map(socket).collect(),
        wells: Some(counts),
        ..Model::default()
    }
}

/// Like `B3`, for one of a plate's seats.
pub fn well_name(plate: &Model, seat: usize) -> Option<String> {
    let columns = plate.wells?[1] as usize;
    let row = ('A'..='Z').nth(seat / columns).filter(|_| seat < plate.seats.len())?;
    Some(format!("{row}{}", seat % columns + 1))
}

/// The seat of the well called `B3` or `b3`, if the plate has one.
pub fn well_seat(plate: &Model, name: &str) -> Option<usize> {
    (0..plate.seats.len())
        .find(|&seat| well_name(plate, seat).is_some_and(|own| own.eq_ignore_ascii_case(name)))
}
