//! Stock bottles and cartons for the room's shelves. All are closed, unlike what a task uses.

use glamx::{DVec2, DVec3};
use labwright_render::{Item, Material, srgb};

use super::geometry::Geometry;
use super::noise::speck;

const COLOURS: [[u8; 3]; 6] = [
    [232, 233, 231],
    [118, 78, 46],
    [158, 192, 206],
    [70, 110, 164],
    [62, 66, 74],
    [108, 120, 130],
];
const WHITE: usize = 0;
const AMBER: usize = 1;
const CLEAR: usize = 2;
const BLUE: usize = 3;
const BLACK: usize = 4;
const SHADE: usize = 5;

/// Pieces, by their colour.
#[derive(Default)]
pub(super) struct Supplies([Vec<Geometry>; COLOURS.len()]);

impl Supplies {
    /// A few of one kind, which `key` chooses, side by side along y.
    pub fn add(&mut self, key: u32, at: DVec3) {
        let scale = 0.75 + 0.4 * f64::from(speck(key, 1));
        let count = 2 + u32::from(speck(key, 2) > 0.55);
        match (key + 2 * (key / 10) + key / 100) % 5 {
            0 | 3 => self.add_bottles([AMBER, BLACK, WHITE], DVec2::splat(scale), count, at),
            1 => self.add_bottles([CLEAR, BLUE, WHITE], DVec2::splat(scale), count, at),
            2 => self.add_bottles([WHITE, BLUE, CLEAR], DVec2::new(1.1, 0.75) * scale, count, at),
            _ => self.add_cartons(scale, at),
        }
    }

    pub fn items(self) -> impl Iterator<Item = Item> {
        self.0.into_iter().zip(COLOURS).map(|(pieces, [red, green, blue])| {
            Geometry::from_iter(pieces).into_item(Material::plastic(srgb(red, green, blue), 0.55))
        })
    }

    fn add_bottles(&mut self, [body, cap, label]: [usize; 3], scale: DVec2, count: u32, at: DVec3) {
        let pieces: [(usize, &[(f64, f64)]); 5] = [
            (SHADE, &[(0.047, 0.001), (0.0, 0.001)]),
            (body, &[(0.04, 0.0), (0.04, 0.035)]),
            (label, &[(0.04, 0.035), (0.04, 0.09)]),
            (body, &[(0.04, 0.09), (0.04, 0.118), (0.032, 0.137), (0.017, 0.15)]),
            (cap, &[(0.02, 0.147), (0.02, 0.175), (0.0, 0.175)]),
        ];
        for (colour, outline) in pieces {
            let outline: Vec<_> = outline.iter().map(|&point| DVec2::from(point) * scale).collect();
            let piece = Geometry::turned(&outline, 8);
            self.0[colour].extend((0..count).map(|index| {
                let along = (f64::from(index) - f64::from(count - 1) / 2.0) * 0.1 * scale.x;
                piece.clone().shifted(at + DVec3::Y * along)
            }));
        }
    }

    fn add_cartons(&mut self, scale: f64, at: DVec3) {
        let half = DVec3::new(0.06, 0.11, 0.04) * scale;
        for layer in [1.0, 3.04] {
            let centre = at + DVec3::new(0.0, 0.008 * layer, layer * half.z);
            let stripe = half * DVec3::new(1.02, 0.3, 1.01);
            self.0[WHITE].push(Geometry::block(centre, half, 0.0, 0));
            self.0[BLUE].push(Geometry::block(centre - DVec3::Y * 0.04, stripe, 0.0, 0));
        }
    }
}
