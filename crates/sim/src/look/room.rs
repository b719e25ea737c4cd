//! The laboratory round the bench. All of it is out of the arm's reach.
//!
//! Light and shade are painted onto its flat surfaces, which is softer than a lamp and cheaper.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::{Arc, LazyLock};

use glamx::{DPose3, DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Material, Surface, Texture, Wrap, srgb};

use super::bench;
use super::geometry::{Geometry, Vertex};
use super::noise::{cloud, lighter, speck};
use super::supplies::Supplies;
use super::text::Canvas;

const FLOOR: f64 = -0.9;
const CEILING: f64 = 2.0;
const TILE: f64 = 0.12;
const TILED_TO: f64 = 9.0 * TILE;
/// From the robot to the wall behind it, to either side wall, and to the wall that it faces.
const BACK: f64 = 1.7;
const SIDE: f64 = 2.2;
const FRONT: f64 = 3.0;
const COUNTER_DEPTH: f64 = 0.55;
const SHELF_DEPTH: f64 = 0.2;
const SHELF_THICKNESS: f64 = 0.025;
/// The heights of their tops.
const SHELVES: [f64; 2] = [0.38, 0.74];

/// Under light of this colour.
pub(super) fn items(cast: Color) -> impl Iterator<Item = Item> {
    static ROOM: LazyLock<Vec<Item>> = LazyLock::new(build);
    ROOM.iter().cloned().map(move |mut item| {
        if item.material.surface == Surface::Unlit {
            item.material.color *= cast;
        }
        Item { casts_shadow: false, ..item }
    })
}

fn build() -> Vec<Item> {
    let (middle, half_length) = ((FRONT - BACK) / 2.0, (FRONT + BACK) / 2.0);
    let centre = DVec3::new(middle, 0.0, FLOOR);
    let floor = Geometry::rectangle(centre, DVec3::X * half_length, DVec3::Y * SIDE);
    let mut items = vec![floor.textured(|at| at.truncate() / 0.6).into_item(painted(&VINYL, 1.0))];
    for outward in [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y] {
        let half = bench::HALF - 0.04;
        let foot = bench::CENTRE.truncate() + outward * half;
        items.push(cupboards(foot, outward.perp() * half, 0.85 + 0.15 * outward.x as f32));
    }
    // Each wall is built standing at x = 0 and facing +x, and then put in its place.
    let walls = [
        (DVec3::X * -BACK, 0.0, SIDE, 1.0),
        (DVec3::new(middle, -SIDE, 0.0), FRAC_PI_2, half_length, 0.86),
        (DVec3::new(middle, SIDE, 0.0), -FRAC_PI_2, half_length, 0.86),
        (DVec3::X * FRONT, PI, SIDE, 0.94),
    ];
    for (number, (foot, turn, half, brightness)) in (0..).zip(walls) {
        let own = wall(half, brightness).into_iter().chain(stock(number, half));
        items.extend(own.map(|item| item.at(DPose3::new(foot, DVec3::Z * turn))));
    }
    items
}

fn painted(texture: &Arc<Texture>, brightness: f32) -> Material {
    Material::unlit(Color::splat(brightness)).with_texture(texture.clone())
}

/// How far inside its unit cell a point is.
fn from_edge(at: Vec2) -> f32 {
    (Vec2::splat(0.5) - (at.fract() - 0.5).abs()).min_element()
}

static VINYL: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at| {
        let joint = if from_edge(at) < 0.005 { -14.0 } else { 0.0 };
        lighter([124, 134, 143], joint + 4.0 * cloud(at, 64, 64) + 2.0 * cloud(at, 6, 6))
    };
    Canvas::painted(128, paint).into_texture(Wrap::Repeat)
});

/// From the top of the tiles down to the counter. They are darker than the robot, to set it off.
static TILES: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let (cell, height) = (at * (TILED_TO / TILE) as f32, (1.0 - at.y) * TILED_TO as f32);
        let grout = (1.6 - from_edge(cell) / 0.016).clamp(0.0, 1.0);
        let glaze = 5.0 * speck(cell.x as u32, cell.y as u32);
        let falling = |gap: f32, reach: f32| if gap < 0.0 { 0.0 } else { (-gap / reach).exp() };
        let shade = |top: f64| {
            let above = height - top as f32;
            34.0 * falling(-above, 0.075) + 9.0 * falling(above, 0.04)
        };
        let shade: f32 = [0.0, SHELVES[0], SHELVES[1]].map(shade).iter().sum();
        lighter([178, 197, 203], glaze + 20.0 * grout - shade)
    };
    Canvas::painted(512, paint).into_texture(Wrap::Repeat)
});

/// One unit: a drawer over a door, shaded under the worktop, above a dark plinth.
static CUPBOARD: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let front = if at.y < 0.2 { [88, 118, 148] } else { [200, 207, 213] };
        lighter(front, -36.0 * (-at.y * 24.0).exp() - 26.0 * at.y)
    };
    let mut canvas = Canvas::painted(256, paint);
    let gap = [72, 84, 98, 255];
    let marks = [
        ([0.0, 0.0], [1.0, 256.0], gap),
        ([255.0, 0.0], [256.0, 256.0], gap),
        ([0.0, 50.5], [256.0, 52.0], gap),
        ([0.0, 226.0], [256.0, 256.0], [54, 60, 68, 255]),
        ([94.0, 26.0], [162.0, 31.5], [62, 86, 112, 255]),
        ([94.0, 24.0], [162.0, 28.0], [196, 204, 212, 255]),
        ([94.0, 70.0], [162.0, 74.0], [128, 136, 146, 255]),
    ];
    marks.into_iter().for_each(|(low, high, ink)| canvas.fill(low.into(), high.into(), ink));
    canvas.into_texture(Wrap::Repeat)
});

/// The fronts of a row of cupboards, from the floor up to a worktop. `right` is half its length.
fn cupboards(foot: DVec2, right: DVec2, brightness: f32) -> Item {
    const UNIT: f64 = 0.5;
    let up = DVec3::Z * (-bench::THICKNESS - FLOOR) / 2.0;
    let units = (2.0 * right.length() / UNIT).round().max(1.0);
    Geometry::rectangle(foot.extend(FLOOR) + up, right.extend(0.0), up)
        .mapped(|corner| Vertex { uv: corner.uv * DVec2::new(units, 0.995), ..corner })
        .into_item(painted(&CUPBOARD, brightness))
}

/// A tiled wall, with a counter and two shelves along it.
fn wall(half: f64, brightness: f32) -> Vec<Item> {
    let upright = |out: f64, low: f64, high: f64| {
        let up = DVec3::Z * (high - low) / 2.0;
        Geometry::rectangle(DVec3::new(out, 0.0, low) + up, DVec3::Y * half, up)
    };
    // Mitred, so that the tops along two walls meet in a corner and do not overlap.
    let level = |depth: f64, height: f64| {
        let row = |out: f64| {
            [-1.0, 1.0]
                .map(|end| Vertex::new(DVec3::new(out, end * (half - out), height), DVec3::Z))
        };
        Geometry::sheet(vec![row(depth).to_vec(), row(0.0).to_vec()])
    };
    let plain = |pieces: &[Geometry], [red, green, blue]: [u8; 3], brightness: f32| {
        let colour = srgb(red, green, blue) * brightness;
        Geometry::from_iter(pieces.iter().cloned()).into_item(Material::unlit(colour))
    };
    let tiles =
        upright(0.0, 0.0, TILED_TO).textured(|at| DVec2::new(at.y, TILED_TO - at.z) / TILED_TO);
    let edges = SHELVES.map(|top| upright(SHELF_DEPTH, top - SHELF_THICKNESS, top));
    let undersides = SHELVES.map(|top| level(SHELF_DEPTH, top - SHELF_THICKNESS).reversed());
    vec![
        tiles.into_item(painted(&TILES, brightness)),
        plain(&[upright(0.0, TILED_TO, CEILING)], [220, 225, 227], brightness),
        cupboards(
            DVec2::X * (COUNTER_DEPTH - 0.03),
            DVec2::Y * (half - COUNTER_DEPTH + 0.03),
            brightness,
        ),
        plain(&[level(COUNTER_DEPTH, 0.0)], [148, 160, 170], 1.0),
        plain(&[upright(COUNTER_DEPTH, -bench::THICKNESS, 0.0)], [116, 128, 139], brightness),
        plain(&SHELVES.map(|top| level(SHELF_DEPTH, top)), [196, 204, 210], 1.0),
        plain(&edges, [216, 222, 226], brightness),
        plain(&undersides, [142, 154, 164], 1.0),
    ]
}

/// What stands on one wall's counter and shelves. Nothing looks at the fourth wall for long.
fn stock(wall: u32, half: f64) -> Vec<Item> {
    let (counter, lower, upper) = [(4, 7, 5), (3, 5, 3), (3, 5, 3), (0, 0, 0)][wall as usize];
    let rows = [(0.0, 0.17, counter), (SHELVES[0], 0.1, lower), (SHELVES[1], 0.1, upper)];
    let mut supplies = Supplies::default();
    for (row, (height, out, groups)) in (0..).zip(rows) {
        for group in 0..groups {
            let key = 100 * wall + 10 * row + group;
            let place = f64::from(group) + 0.3 + 0.4 * f64::from(speck(key, 0));
            let along = (2.0 * place / f64::from(groups) - 1.0) * (half - 0.35);
            supplies.add(key, DVec3::new(out, along, height));
        }
    }
    supplies.items().collect()
}
