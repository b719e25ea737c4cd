//! The props' sizes. Holes and shafts are as Agent as Policy published them.

use glamx::{DVec2, DVec3};

use super::{Finish, Model, Outside, Pinch, Prop, Role, Shape, Solid, Wall};
use crate::cloth;

const BLUE: Finish = Finish::Plastic([44, 104, 204]);
const WHITE: Finish = Finish::Plastic([236, 236, 232]);
/// Of the end of each shaft.
const CHAMFER: f64 = 0.0015;

pub(super) fn all() -> Vec<Model> {
    let toys = [
        cube("block", Role::Block, 0.05, 0.06),
        cube("die", Role::Die, 0.04, 0.035),
        ball("ball", Role::Ball, Finish::Coloured),
        ball("potato", Role::Potato, Finish::Plastic([196, 152, 96])),
        bowl("bowl-120", [0.046, 0.056], 0.035),
        bowl("bowl-180", [0.06, 0.086], 0.06),
        dish(),
        eraser(),
        board(),
        towel(),
    ];
    let pairs = [
        ring("ridged ring", (0, 0.012), [0.03741, 0.05, 0.025], Outside::Ridged),
        post("broad base", 0, [0.064, 0.012], [0.03586, 0.05]),
        ring("hex nut", (1, 0.014), [0.02818, 0.0475, 0.018], Outside::Hexagonal),
        post("post", 1, [0.048, 0.014], [0.0258, 0.078]),
        ring("smooth sleeve", (2, 0.03), [0.04286, 0.052, 0.03], Outside::Smooth),
        post("stepped cylinder", 2, [0.052, 0.03], [0.0372, 0.08]),
    ];
    toys.into_iter().chain(pairs).chain(pin_and_tube()).collect()
}

fn prop(kind: &str, role: Role, mass_kg: f64, solids: Vec<Solid>) -> Model {
    Model {
        id: kind.replace(' ', "-"),
        kind: kind.into(),
        mass_kg,
        solids,
        prop: Some(Prop { role, pinch: None, wall: None }),
        ..Model::default()
    }
}

impl Model {
    fn pinched(mut self, height: f64, width: f64, headings: u32) -> Self {
        let pinch = Some(Pinch { height, width, headings });
        self.prop = self.prop.map(|prop| Prop { pinch, ..prop });
        self
    }

    fn walled(mut self, wall: Wall, finish: Finish) -> Self {
        let corners = if wall.outside == Outside::Hexagonal { 2.0 / 3_f64.sqrt() } else { 1.0 };
        let [foot, rim] = wall.inside.map(|own| own.with_x((own.x + wall.thickness) * corners));
        self.solids.push(match foot.x == rim.x {
            true => Solid::cylinder(foot.x, foot.y, rim.y, finish),
            false => taper(foot, rim, finish),
        });
        self.prop = self.prop.map(|prop| Prop { wall: Some(wall), ..prop });
        self
    }
}

/// Between two of (radius, height).
fn taper(low: DVec2, high: DVec2, finish: Finish) -> Solid {
    let half_height = (high.y - low.y) / 2.0;
    let shape = Shape::Frustum { bottom_radius: low.x, top_radius: high.x, half_height };
    Solid { shape, centre: DVec3::Z * (low.y + half_height), finish }
}

fn upright_wall([hole, across]: [f64; 2], heights: [f64; 2], outside: Outside) -> Wall {
    let inside = heights.map(|height| DVec2::new(hole / 2.0, height));
    Wall { inside, thickness: (across - hole) / 2.0, outside }
}

fn cube(kind: &str, role: Role, side: f64, mass_kg: f64) -> Model {
    let half = side / 2.0;
    let solid = Solid::block([-half, -half, 0.0], [half, half, side], Finish::Coloured);
    prop(kind, role, mass_kg, vec![solid]).pinched(half, side, 4)
}

fn ball(kind: &str, role: Role, finish: Finish) -> Model {
    const RADIUS: f64 = 0.02;
    let solid = Solid::capsule(RADIUS, 0.0, 2.0 * RADIUS, finish);
    prop(kind, role, 0.03, vec![solid]).pinched(RADIUS, 2.0 * RADIUS, 12)
}

fn bowl(id: &str, [floor, rim]: [f64; 2], height: f64) -> Model {
    const THICKNESS: f64 = 0.004;
    let inside = [DVec2::new(floor, THICKNESS), DVec2::new(rim, height)];
    let floor = Solid::cylinder(floor + THICKNESS, 0.0, THICKNESS, Finish::Coloured);
    let wall = Wall { inside, thickness: THICKNESS, outside: Outside::Smooth };
    let bowl = prop("bowl", Role::Bowl, 0.3, vec![floor]).walled(wall, Finish::Coloured);
    Model { id: id.into(), fixed: true, ..bowl }
}

fn dish() -> Model {
    const FOOT: f64 = 0.005;
    const ACROSS: f64 = 0.066;
    let solids = vec![
        Solid::cylinder(0.025, 0.0, FOOT, Finish::Coloured),
        Solid::cylinder(ACROSS / 2.0, FOOT, 0.008, Finish::Coloured),
    ];
    let wall = upright_wall([0.06, ACROSS], [0.008, 0.026], Outside::Smooth);
    let dish = prop("stacking dish", Role::Dish { foot: FOOT }, 0.06, solids);
    dish.walled(wall, Finish::Coloured).pinched(0.02, ACROSS, 12)
}

fn eraser() -> Model {
    let solids = vec![
        Solid::block([-0.032, -0.02, 0.0], [0.032, 0.02, 0.007], Finish::Plastic([52, 52, 56])),
        Solid::block([-0.032, -0.02, 0.007], [0.032, 0.02, 0.034], Finish::Coloured),
    ];
    prop("eraser", Role::Eraser, 0.04, solids).pinched(0.021, 0.04, 2)
}

fn board() -> Model {
    let solids = vec![
        Solid::block([-0.08, -0.17, 0.0], [0.08, 0.17, 0.007], Finish::Plastic([120, 126, 134])),
        Solid::block([-0.074, -0.164, 0.0], [0.074, 0.164, 0.008], Finish::Plastic([246; 3])),
    ];
    Model { fixed: true, ..prop("board", Role::Board, 0.5, solids) }
}

fn towel() -> Model {
    let half = cloth::SIZE / 2.0;
    let flat =
        Solid::block([-half.x, -half.y, 0.0], [half.x, half.y, cloth::THICKNESS], Finish::Coloured);
    Model { fixed: true, ..prop("bath towel", Role::Towel, 0.12, vec![flat]) }
}

fn ring(
    kind: &str,
    (pair, seated_at): (u8, f64),
    [hole, across, height]: [f64; 3],
    outside: Outside,
) -> Model {
    let headings = if outside == Outside::Hexagonal { 6 } else { 12 };
    prop(kind, Role::Part { pair, seated_at }, 0.025, Vec::new())
        .walled(upright_wall([hole, across], [0.0, height], outside), BLUE)
        .pinched((0.6 * height).max(0.015), across, headings)
}

/// The foot and the shaft are each a diameter and the height of its top.
fn post(kind: &str, pair: u8, [foot, shoulder]: [f64; 2], [shaft, top]: [f64; 2]) -> Model {
    let (radius, neck) = (shaft / 2.0, top - CHAMFER);
    let solids = vec![
        Solid::cylinder(foot / 2.0, 0.0, shoulder, WHITE),
        Solid::cylinder(radius, shoulder, neck, WHITE),
        taper(DVec2::new(radius, neck), DVec2::new(radius - CHAMFER, top), WHITE),
    ];
    prop(kind, Role::Base { pair }, 0.06, solids)
}

fn pin_and_tube() -> [Model; 2] {
    const RADIUS: f64 = 0.01654 / 2.0;
    const FLOOR: f64 = 0.005;
    let solids = vec![
        taper(DVec2::new(RADIUS - CHAMFER, 0.0), DVec2::new(RADIUS, CHAMFER), BLUE),
        Solid::cylinder(RADIUS, CHAMFER, 0.062, BLUE),
    ];
    let pin = prop("pin", Role::Part { pair: 3, seated_at: FLOOR }, 0.015, solids);
    let floor = vec![Solid::cylinder(0.022, 0.0, FLOOR, WHITE)];
    let wall = upright_wall([0.01801, 0.03], [FLOOR, 0.045], Outside::Smooth);
    let tube = prop("pin tube", Role::Base { pair: 3 }, 0.04, floor).walled(wall, WHITE);
    [pin.pinched(0.054, 2.0 * RADIUS, 12), tube]
}
