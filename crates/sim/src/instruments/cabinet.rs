//! The body of an oven or an incubator: a box on a plinth, with a windowed door at the front.

use glamx::DVec3;
use labwright_world::Model;
use labwright_world::catalogue::apparatus::{TUBE_SOCKETS, post, sleeve};
use labwright_world::catalogue::{Feel, Finish, Handle, Part, Seat, Solid};

pub(super) const FRONT: f64 = 0.085;
pub(super) const TOP: f64 = CEILING + WALL;
const FLOOR: f64 = 0.05;
/// The hand, at a slant, needs about 0.1 m above what it holds, and as much to each side.
const CEILING: f64 = 0.36;
const SIDE: f64 = 0.156;
const WALL: f64 = 0.012;
const CASE: Finish = Finish::Plastic([228, 230, 232]);

/// One with a bare shelf, and then one with a rack for each width of tube.
pub(super) fn models(kind: &str, door: Finish) -> Vec<Model> {
    let (back, side) = (-FRONT - WALL, SIDE + WALL);
    let body = Model {
        id: kind.into(),
        kind: kind.into(),
        mass_kg: 18.0,
        fixed: true,
        solids: vec![
            Solid::block([back, -side, 0.0], [FRONT, side, FLOOR], CASE),
            Solid::block([back, -side, CEILING], [FRONT, side, TOP], CASE),
            Solid::block([back, -side, FLOOR], [-FRONT, side, CEILING], CASE),
            Solid::block([-FRONT, -side, FLOOR], [FRONT, -SIDE, CEILING], CASE),
            Solid::block([-FRONT, SIDE, FLOOR], [FRONT, side, CEILING], CASE),
        ],
        parts: vec![hung(door)],
        ..Model::default()
    };
    let places = [(0.0, 0.0, 0.08), (0.03, -0.05, 0.045), (0.03, 0.05, 0.045)];
    let seat = |(x, y, radius)| Seat::Surface { centre: DVec3::new(x, y, FLOOR), radius };
    let mut models = vec![Model { seats: places.map(seat).into(), ..body.clone() }];
    for (width_mm, radius) in TUBE_SOCKETS {
        let mut model = Model { id: format!("{kind}-rack-{width_mm}"), ..body.clone() };
        let depth = if width_mm < 16 { 0.018 } else { 0.045 };
        for y in [0.0, -0.048, 0.048] {
            let (seat, walls) = sleeve(DVec3::new(0.035, y, FLOOR), radius, depth, door);
            model.seats.push(seat);
            model.solids.extend(walls);
        }
        models.push(model);
    }
    models
}

/// A steel lining, and a dark foot.
pub(super) fn trim() -> Vec<Solid> {
    const SKIN: f64 = 0.0004;
    let (steel, slate) = (Finish::Plastic([150, 156, 164]), Finish::Plastic([58, 66, 78]));
    let (mouth, side) = (FRONT - 0.004, SIDE + WALL + SKIN);
    vec![
        Solid::block([-FRONT, -SIDE, FLOOR - 0.002], [mouth, SIDE, FLOOR + SKIN], steel),
        Solid::block([-FRONT - 0.002, -SIDE, FLOOR], [SKIN - FRONT, SIDE, CEILING], steel),
        Solid::block([-FRONT, -SIDE - 0.002, FLOOR], [mouth, SKIN - SIDE, CEILING], steel),
        Solid::block([-FRONT, SIDE - SKIN, FLOOR], [mouth, SIDE + 0.002, CEILING], steel),
        Solid::block([-FRONT - WALL - SKIN, -side, 0.0], [FRONT + SKIN, side, 0.004], slate),
    ]
}

/// It hangs on the +y side, which stands it on the left of the bench, where the wrist reaches in best.
fn hung(finish: Finish) -> Part {
    const FRAME: f64 = 0.05;
    let (inner, outer, side) = (FRONT + 0.001, FRONT + 0.015, SIDE + WALL);
    let (pane, sill, lintel) = (side - FRAME, FLOOR + 0.02, TOP - FRAME);
    let (bar, edge) = (outer + 0.04, 0.03 - side);
    let bracket = |z: f64| {
        Solid::block([outer, edge - 0.005, z], [bar, edge + 0.005, z + 0.012], Finish::Steel)
    };
    Part {
        name: "door".into(),
        pivot: DVec3::new(inner, side, 0.0),
        axis: DVec3::Z,
        range: [0.0, 92f64.to_radians()],
        mass_kg: 1.2,
        solids: vec![
            Solid::block(
                [inner + 0.004, -pane, sill],
                [outer - 0.004, pane, lintel],
                Finish::Glass,
            ),
            Solid::block([inner, -side, FLOOR - 0.002], [outer, -pane, TOP], finish),
            Solid::block([inner, pane, FLOOR - 0.002], [outer, side, TOP], finish),
            Solid::block([inner, -pane, FLOOR - 0.002], [outer, pane, sill], finish),
            Solid::block([inner, -pane, lintel], [outer, pane, TOP], finish),
            post([bar, edge], 0.007, [TOP - 0.19, TOP - 0.003], Finish::Steel),
            bracket(TOP - 0.07),
            bracket(TOP - 0.175),
        ],
        feel: Feel { friction: 0.5, damping: 0.3, ..Feel::default() },
        closes: true,
        handle: Some(Handle { at: DVec3::new(bar, edge, TOP - 0.018), radius: 0.007 }),
        ..Part::default()
    }
}
