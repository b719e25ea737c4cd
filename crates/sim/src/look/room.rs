//! The laboratory round the bench. All of it is out of the arm's reach.

use std::f64::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock};

use glamx::{DPose3, DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Material, Texture, Wrap, srgb};

use super::geometry::{Geometry, Vertex};
use super::noise::{cloud, lighter, speck};
use super::text::Canvas;

/// The thickness of every bench top.
pub(super) const WORKTOP: f64 = 0.03;
const FLOOR: f64 = -0.9;
const CEILING: f64 = 2.0;
/// From the robot to the wall behind it, to either side wall, and to the wall that it faces.
const BACK: f64 = 1.6;
const SIDE: f64 = 2.1;
const FRONT: f64 = 3.0;
const COUNTER_DEPTH: f64 = 0.55;

pub(super) static ITEMS: LazyLock<Vec<Item>> = LazyLock::new(|| {
    let middle = (FRONT - BACK) / 2.0;
    let half_length = (FRONT + BACK) / 2.0;
    let floor = Geometry::rectangle(
        DVec3::new(middle, 0.0, FLOOR),
        DVec3::X * half_length,
        DVec3::Y * SIDE,
    );
    let mut items = vec![floor.textured(|at| at.truncate() / 0.6).into_item(painted(&VINYL))];
    // Each wall is built standing at x = 0 and facing +x, and then put in its place.
    let walls = [
        (DVec3::X * -BACK, 0.0, SIDE),
        (DVec3::new(middle, -SIDE, 0.0), FRAC_PI_2, half_length),
        (DVec3::new(middle, SIDE, 0.0), -FRAC_PI_2, half_length),
        (DVec3::X * FRONT, 2.0 * FRAC_PI_2, SIDE),
    ];
    for (number, (foot, turn, half)) in (0..).zip(walls) {
        let mut own = wall(half);
        match number {
            0 => own.extend(furnishing(number, half)),
            // The side counters stop at the back one.
            1 | 2 => {
                let along =
                    DPose3::from_translation(DVec3::Y * -turn.signum() * COUNTER_DEPTH / 2.0);
                own.extend(
                    furnishing(number, half - COUNTER_DEPTH / 2.0)
                        .into_iter()
                        .map(|item| item.at(along)),
                );
            }
            _ => {}
        }
        let pose = DPose3::new(foot, DVec3::Z * turn);
        items.extend(
            own.into_iter()
                .map(|item| Item { world_from_mesh: pose * item.world_from_mesh, ..item }),
        );
    }
    items.into_iter().map(|item| Item { casts_shadow: false, ..item }).collect()
});

fn painted(texture: &Arc<Texture>) -> Material {
    Material::matte(Color::ONE).with_texture(texture.clone())
}

/// How far inside its cell of the unit square a point is, in cells of this size.
fn from_edge(at: Vec2) -> f32 {
    (Vec2::splat(0.5) - (at.fract() - 0.5).abs()).min_element()
}

static VINYL: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at| {
        let joint = if from_edge(at) < 0.005 { -14.0 } else { 0.0 };
        lighter([132, 142, 150], joint + 4.0 * cloud(at, 64, 64) + 2.0 * cloud(at, 6, 6))
    };
    Canvas::painted(128, paint).into_texture(Wrap::Repeat)
});

static TILES: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let cell = at * 4.0;
        let glaze = lighter([226, 235, 238], 6.0 * speck(cell.x as u32, cell.y as u32));
        if from_edge(cell) < 0.02 { [190, 200, 205] } else { glaze }
    };
    Canvas::painted(256, paint).into_texture(Wrap::Repeat)
});

/// One unit: a drawer over a door, shaded under the worktop, above a dark plinth.
static CUPBOARD: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let front = if at.y < 0.2 { [104, 142, 176] } else { [222, 226, 229] };
        lighter(front, -34.0 * (-at.y * 22.0).exp())
    };
    let mut canvas = Canvas::painted(256, paint);
    let (gap, steel) = ([96, 104, 112, 255], [236, 238, 240, 255]);
    let marks = [
        ([0.0, 0.0], [1.0, 256.0], gap),
        ([255.0, 0.0], [256.0, 256.0], gap),
        ([0.0, 50.5], [256.0, 52.0], gap),
        ([0.0, 226.0], [256.0, 256.0], [62, 68, 76, 255]),
        ([88.0, 26.0], [168.0, 32.0], [70, 100, 130, 255]),
        ([88.0, 24.0], [168.0, 29.0], steel),
        ([88.0, 70.0], [168.0, 75.0], [140, 147, 155, 255]),
    ];
    marks.into_iter().for_each(|(low, high, ink)| canvas.fill(low.into(), high.into(), ink));
    canvas.into_texture(Wrap::Repeat)
});

/// A block of cupboards from the floor up to a worktop whose middle is `centre`.
pub(super) fn cupboards(centre: DVec3, half: DVec2) -> Vec<Item> {
    const UNIT: f64 = 0.5;
    let up = DVec3::Z * (-WORKTOP - FLOOR) / 2.0;
    let side = |outward: DVec2| {
        let right = outward.perp() * half;
        let units = (2.0 * right.length() / UNIT).round().max(1.0);
        let middle = centre.with_z(FLOOR) + (outward * half).extend(up.z);
        let face = Geometry::rectangle(middle, right.extend(0.0), up);
        face.mapped(|v| Vertex { uv: v.uv * DVec2::new(units, 0.995), ..v })
    };
    let sides = Geometry::from_iter([DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(side));
    vec![Item { casts_shadow: false, ..sides.into_item(painted(&CUPBOARD)) }]
}

fn wall(half: f64) -> Vec<Item> {
    const TILED_TO: f64 = 1.05;
    let band = |low: f64, high: f64| {
        let up = DVec3::Z * (high - low) / 2.0;
        Geometry::rectangle(DVec3::Z * low + up, DVec3::Y * half, up)
    };
    vec![
        band(FLOOR, TILED_TO)
            .textured(|at| DVec2::new(at.y, at.z) / 0.6)
            .into_item(painted(&TILES)),
        band(TILED_TO, CEILING).into_item(Material::matte(srgb(236, 238, 236))),
    ]
}

/// A counter with two shelves of supplies over it.
fn furnishing(wall: u32, half: f64) -> Vec<Item> {
    const SHELVES: [f64; 2] = [0.36, 0.7];
    let slab = |depth: f64, top: f64, half: f64, thickness: f64| {
        let half = DVec3::new(depth / 2.0, half, thickness / 2.0);
        Geometry::block(DVec3::new(half.x, 0.0, top - half.z), half, 0.0, 0)
    };
    let mut items = cupboards(
        DVec3::X * (COUNTER_DEPTH / 2.0 - 0.015),
        DVec2::new(COUNTER_DEPTH / 2.0 - 0.015, half),
    );
    let counter = [slab(COUNTER_DEPTH, 0.0, half, WORKTOP), slab(0.02, 0.06, half, 0.06)];
    items.push(Geometry::from_iter(counter).into_item(Material::matte(srgb(150, 160, 168))));
    let shelves = SHELVES.map(|top| slab(0.22, top, half - 0.3, 0.025));
    items.push(Geometry::from_iter(shelves).into_item(Material::matte(srgb(200, 206, 210))));
    let rows = [(0.0, 0.2, 5), (SHELVES[0], 0.11, 7), (SHELVES[1], 0.11, 5)];
    for (row, (height, out, groups)) in (0..).zip(rows) {
        let mut supplies = Supplies::default();
        for group in 0..groups {
            let key = 100 * wall + 10 * row + group;
            let place =
                (f64::from(group) + 0.3 + 0.4 * f64::from(speck(key, 0))) / f64::from(groups);
            supplies.add(key, DVec3::new(out, (2.0 * place - 1.0) * (half - 0.4), height));
        }
        items.extend(supplies.items());
    }
    items
}

/// Stock bottles and cartons, sorted by their colour. All are closed, unlike what a task uses.
#[derive(Default)]
struct Supplies([Vec<Geometry>; 5]);

impl Supplies {
    const COLOURS: [[u8; 3]; 5] =
        [[240, 240, 236], [112, 70, 36], [176, 204, 214], [62, 108, 170], [58, 60, 66]];

    /// A few of one kind, side by side.
    fn add(&mut self, key: u32, at: DVec3) {
        let [white, amber, clear, blue, black] = [0, 1, 2, 3, 4];
        let scale = 0.8 + 0.45 * f64::from(speck(key, 1));
        let (body, cap, squat) = match (key + key / 10 + key / 100) % 5 {
            0 | 3 => (amber, black, 1.0),
            1 => (clear, blue, 1.0),
            2 => (white, blue, 0.72),
            _ => {
                let half = DVec3::new(0.06, 0.11, 0.04) * scale;
                for layer in [1.0, 3.02] {
                    let centre = at + DVec3::new(0.0, 0.008 * layer, layer * half.z);
                    self.0[white].push(Geometry::block(centre, half, 0.0, 0));
                    let stripe = half * DVec3::new(1.02, 0.3, 1.01);
                    self.0[blue].push(Geometry::block(centre - DVec3::Y * 0.04, stripe, 0.0, 0));
                }
                return;
            }
        };
        let pieces: [(usize, &[(f64, f64)]); 3] = [
            (body, &[(0.04, 0.0), (0.04, 0.115), (0.033, 0.135), (0.017, 0.15)]),
            (cap, &[(0.02, 0.148), (0.02, 0.175), (0.0, 0.175)]),
            (if body == white { clear } else { white }, &[(0.041, 0.035), (0.041, 0.09)]),
        ];
        let count = 2 + u32::from(speck(key, 2) > 0.6);
        for (colour, outline) in pieces {
            let sized = |&(out, up)| DVec2::new(out, up * squat) * scale;
            let piece = Geometry::turned(&outline.iter().map(sized).collect::<Vec<_>>(), 8);
            let along = |index| (f64::from(index) - f64::from(count - 1) / 2.0) * 0.1 * scale;
            self.0[colour]
                .extend((0..count).map(|i| piece.clone().shifted(at + DVec3::Y * along(i))));
        }
    }

    fn items(self) -> impl Iterator<Item = Item> {
        let used = self.0.into_iter().zip(Self::COLOURS).filter(|(pieces, _)| !pieces.is_empty());
        used.map(|(pieces, [red, green, blue])| {
            Geometry::from_iter(pieces).into_item(Material::plastic(srgb(red, green, blue), 0.6))
        })
    }
}
