//! Drawers, baskets and stands: they hold things, and do nothing else.

use glamx::{DVec2, DVec3};

use super::{Feel, Finish, Handle, Joint, Model, Part, Seat, Solid};

const IRON: Finish = Finish::Plastic([44, 48, 56]);

/// Sockets for tubes of these widths in millimetres, as (width, radius).
pub const TUBE_SOCKETS: [(u32, f64); 4] = [(11, 0.007), (16, 0.0095), (18, 0.0105), (25, 0.014)];

pub(super) fn all() -> Vec<Model> {
    let mut models = vec![drawer("drawer", 0.115), drawer("drawer-deep", 0.19), basket(), tripod()];
    let sockets = [(8, 0.0055)].into_iter().chain(TUBE_SOCKETS);
    models.extend(sockets.map(|(width_mm, radius)| retort_stand(width_mm, radius)));
    models
}

/// An upright cylinder that stands at `at`.
pub fn post(at: [f64; 2], radius: f64, heights: [f64; 2], finish: Finish) -> Solid {
    let solid = Solid::cylinder(radius, heights[0], heights[1], finish);
    Solid { centre: solid.centre + DVec2::from(at).extend(0.0), ..solid }
}

/// Four walls of this thickness, round the space between two corners.
pub fn walls(low: [f64; 3], high: [f64; 3], thick: f64, finish: Finish) -> [Solid; 4] {
    let ([x0, y0, z0], [x1, y1, z1]) = (low, high);
    [
        Solid::block([x0 - thick, y0 - thick, z0], [x0, y1 + thick, z1], finish),
        Solid::block([x1, y0 - thick, z0], [x1 + thick, y1 + thick, z1], finish),
        Solid::block([x0, y0 - thick, z0], [x1, y0, z1], finish),
        Solid::block([x0, y1, z0], [x1, y1 + thick, z1], finish),
    ]
}

/// A socket, and the walls that make it. Something else must be its floor.
pub fn sleeve(floor: DVec3, radius: f64, depth: f64, finish: Finish) -> (Seat, [Solid; 4]) {
    let across = DVec3::new(radius, radius, 0.0);
    let (low, high) = (floor - across, floor + across + DVec3::Z * depth);
    (Seat::Socket { floor, radius, depth }, walls(low.into(), high.into(), 0.004, finish))
}

/// A cabinet with one drawer, which takes things up to about `headroom` tall.
fn drawer(id: &str, headroom: f64) -> Model {
    const CASE: Finish = Finish::Plastic([206, 210, 214]);
    const FRONT: Finish = Finish::Plastic([62, 104, 150]);
    const TRAY: Finish = Finish::Plastic([236, 236, 230]);
    // Of the inside of the case.
    const HALF: DVec2 = DVec2::new(0.1, 0.131);
    const SHEET: f64 = 0.008;
    const FLOOR: f64 = 0.018;
    let (x, y, ceiling) = (HALF.x, HALF.y, FLOOR + headroom);
    let (top, outside) = (ceiling + SHEET, y + SHEET);
    let solids = vec![
        Solid::block([-x - SHEET, -outside, 0.0], [x, outside, SHEET], CASE),
        Solid::block([-x - SHEET, -outside, ceiling], [x, outside, top], CASE),
        Solid::block([-x - SHEET, -outside, SHEET], [-x, outside, ceiling], CASE),
        Solid::block([-x, -outside, SHEET], [x, -y, ceiling], CASE),
        Solid::block([-x, y, SHEET], [x, outside, ceiling], CASE),
    ];

    let (back, side, face) = (0.004 - x, y - 0.006, x + 0.012);
    let bar = face + 0.04;
    let mut tray = vec![
        Solid::block([back, -side - 0.004, FLOOR - 0.008], [x, side + 0.004, FLOOR], TRAY),
        Solid::block([x + 0.001, -outside, 0.004], [face, outside, top], FRONT),
        post([bar, 0.0], 0.007, [top - 0.075, top - 0.003], Finish::Steel),
        Solid::block([face, -0.005, top - 0.07], [bar, 0.005, top - 0.055], Finish::Steel),
    ];
    let sides = walls([back + 0.004, -side, FLOOR], [x - 0.004, side, FLOOR + 0.04], 0.004, TRAY);
    tray.extend(sides);
    let seat = |(y, radius)| Seat::Surface { centre: DVec3::new(0.005, y, FLOOR), radius };
    let places = [(0.0, 0.085), (-0.056, 0.05), (0.056, 0.05)];
    let narrow = [-0.066, 0.0, 0.066].map(|y| (y, 0.028));
    let drawer = Part {
        name: "drawer".into(),
        joint: Joint::Slide,
        axis: DVec3::X,
        range: [0.0, 0.19],
        mass_kg: 0.6,
        solids: tray,
        seats: places.into_iter().chain(narrow).map(seat).collect(),
        feel: Feel { friction: 2.5, damping: 8.0, ..Feel::default() },
        closes: true,
        handle: Some(Handle { at: DVec3::new(bar, 0.0, top - 0.018), radius: 0.007 }),
        ..Part::default()
    };
    Model {
        id: id.into(),
        kind: "drawer".into(),
        mass_kg: 4.0,
        fixed: true,
        solids,
        parts: vec![drawer],
        ..Model::default()
    }
}

fn basket() -> Model {
    const FINISH: Finish = Finish::Plastic([52, 128, 190]);
    const HALF: f64 = 0.112;
    const RAIL: f64 = 0.005;
    const FLOOR: f64 = 0.005;
    const RIM: f64 = 0.04;
    let edge = HALF + RAIL;
    let mut solids = vec![Solid::block([-edge, -edge, 0.0], [edge, edge, FLOOR], FINISH)];
    for (low, high) in [(0.016, 0.021), (RIM - 0.007, RIM)] {
        solids.extend(walls([-HALF, -HALF, low], [HALF, HALF, high], RAIL, FINISH));
    }
    let stave = |at: DVec2| post(at.into(), 0.002, [FLOOR, RIM - 0.002], FINISH);
    for side in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let along = [-1.0, -0.5, 0.0, 0.5].map(|share| side + side.perp() * share);
        solids.extend(along.map(|at| stave(at * (HALF + RAIL / 2.0))));
    }
    let seat = |at: DVec2, radius| Seat::Surface { centre: at.extend(FLOOR), radius };
    let quarters = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
        .map(|signs| seat(DVec2::from(signs) * 0.052, 0.048));
    Model {
        id: "basket".into(),
        kind: "basket".into(),
        mass_kg: 0.3,
        fixed: true,
        solids,
        seats: [seat(DVec2::ZERO, HALF)].into_iter().chain(quarters).collect(),
        ..Model::default()
    }
}

/// With a gauze on top. Its second seat, underneath, is for a lamp.
fn tripod() -> Model {
    const TOP: f64 = 0.115;
    const TRAY: f64 = 0.002;
    const RADIUS: f64 = 0.068;
    let mut solids = vec![
        Solid::cylinder(RADIUS + 0.004, 0.0, TRAY, IRON),
        Solid::cylinder(RADIUS + 0.004, TOP - 0.009, TOP - 0.003, IRON),
        Solid::cylinder(RADIUS, TOP - 0.003, TOP, Finish::Plastic([214, 210, 200])),
    ];
    // The gap between two legs faces the front.
    let feet = [60.0, 180.0, -60.0].map(|degrees: f64| DVec2::from_angle(degrees.to_radians()));
    solids.extend(feet.map(|at| post((at * RADIUS).into(), 0.004, [0.0, TOP - 0.006], IRON)));
    Model {
        id: "tripod".into(),
        kind: "tripod".into(),
        mass_kg: 0.4,
        fixed: true,
        solids,
        seats: vec![
            Seat::Surface { centre: DVec3::Z * TOP, radius: RADIUS },
            Seat::Surface { centre: DVec3::Z * TRAY, radius: 0.035 },
        ],
        ..Model::default()
    }
}

/// Its arm ends in a cup, in which something slender stands clear of the base.
fn retort_stand(width_mm: u32, radius: f64) -> Model {
    const CLAMP: Finish = Finish::Plastic([178, 62, 48]);
    const ROD: f64 = -0.055;
    let floor = DVec3::new(0.035, 0.0, 0.05);
    // A microtube must stand out of it, and a thermometer must not lean.
    let depth = if width_mm == 11 { 0.018 } else { 0.06 };
    let (seat, cup) = sleeve(floor, radius, depth, CLAMP);
    let (outside, arm) = (radius + 0.004, floor.z + depth / 2.0);
    let mut solids = vec![
        Solid::block([-0.075, -0.05, 0.0], [0.075, 0.05, 0.012], IRON),
        post([ROD, 0.0], 0.005, [0.012, 0.28], Finish::Steel),
        Solid::block([ROD - 0.011, -0.011, arm - 0.012], [ROD + 0.011, 0.011, arm + 0.012], IRON),
        Solid::block([ROD, -0.004, arm - 0.004], [floor.x - outside, 0.004, arm + 0.004], IRON),
        Solid::block(
            [floor.x - outside, -outside, floor.z - 0.006],
            [floor.x + outside, outside, floor.z],
            CLAMP,
        ),
    ];
    solids.extend(cup);
    Model {
        id: format!("retort-stand-{width_mm}"),
        kind: "retort stand".into(),
        mass_kg: 1.5,
        fixed: true,
        solids,
        seats: vec![seat],
        ..Model::default()
    }
}
