//! Things that other things are put on or in.

use glamx::DVec3;

use super::{Finish, Model, Seat, Solid};

const WHITE: Finish = Finish::Plastic([226, 229, 232]);
const SLATE: Finish = Finish::Plastic([70, 78, 90]);

pub(super) fn all() -> Vec<Model> {
    vec![
        mat(),
        holder("rack-16", "rack", 4, 0.0095, 0.055, WHITE),
        holder("rack-18", "rack", 4, 0.0105, 0.07, WHITE),
        holder("rack-25", "rack", 4, 0.014, 0.07, WHITE),
        holder("rack-30", "rack", 4, 0.016, 0.055, WHITE),
        holder("rod-stand", "stand", 1, 0.006, 0.09, SLATE),
        holder("spatula-stand", "stand", 1, 0.0115, 0.09, SLATE),
        holder("cuvette-rack", "rack", 4, 0.0075, 0.028, WHITE),
        holder("funnel-stand", "stand", 1, 0.0075, 0.038, SLATE),
    ]
}

fn mat() -> Model {
    const HALF: f64 = 0.07;
    const THICKNESS: f64 = 0.004;
    Model {
        id: "mat".into(),
        kind: "mat".into(),
        mass_kg: 0.09,
        fixed: true,
        solids: vec![Solid::block([-HALF, -HALF, 0.0], [HALF, HALF, THICKNESS], Finish::Coloured)],
        seats: vec![Seat::Surface { centre: DVec3::Z * THICKNESS, radius: HALF }],
        ..Model::default()
    }
}

/// A row of square holes along y, through two decks.
fn holder(id: &str, kind: &str, holes: u32, radius: f64, depth: f64, finish: Finish) -> Model {
    // Wide enough for a finger between two tubes.
    const PITCH: f64 = 0.05;
    const FLOOR: f64 = 0.006;
    const DECK: f64 = 0.006;
    const RAIL: f64 = 0.007;
    let centres: Vec<f64> =
        (0..holes).map(|hole| (f64::from(hole) - f64::from(holes - 1) / 2.0) * PITCH).collect();
    let (wide, long) = (radius + RAIL, -centres[0] + radius + RAIL);
    let (foot, top) = (wide + 0.014, FLOOR + depth);
    let mut solids = vec![
        Solid::block([-foot, -long - 0.012, 0.0], [foot, long + 0.012, FLOOR], finish),
        Solid::block([-wide, -long, FLOOR], [wide, RAIL - long, top], finish),
        Solid::block([-wide, long - RAIL, FLOOR], [wide, long, top], finish),
    ];
    for (low, high) in [(FLOOR, FLOOR + 0.014), (top - DECK, top)] {
        let inner = long - RAIL;
        solids.push(Solid::block([-wide, -inner, low], [-radius, inner, high], finish));
        solids.push(Solid::block([radius, -inner, low], [wide, inner, high], finish));
        solids.extend(centres.windows(2).map(|pair| {
            Solid::block([-radius, pair[0] + radius, low], [radius, pair[1] - radius, high], finish)
        }));
    }
    let socket = |&y: &f64| Seat::Socket { floor: DVec3::new(0.0, y, FLOOR), radius, depth };
    Model {
        id: id.into(),
        kind: kind.into(),
        mass_kg: 0.3,
        fixed: true,
        solids,
        seats: centres.iter().map(socket).collect(),
        keyed: true,
        ..Model::default()
    }
}
