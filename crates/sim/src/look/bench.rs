//! The bench, and the light on it.

use std::sync::{Arc, OnceLock};

use glamx::{DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Light, Material, Texture, Wrap};
use labwright_world::layout::{BenchSurface, Lighting};

use super::geometry::Geometry;
use super::noise::{cloud, lighter, speck};

use super::text::Canvas;

pub(super) const CENTRE: DVec3 = DVec3::new(0.3, 0.0, 0.0);
pub(super) const HALF: DVec2 = DVec2::new(0.65, 0.95);
pub(super) const THICKNESS: f64 = 0.03;

pub(crate) fn is_over_bench(at: DVec3) -> bool {
    (at - CENTRE).truncate().abs().cmple(HALF).all()
}

pub(super) fn top(surface: BenchSurface) -> Item {
    let half = HALF.extend(THICKNESS / 2.0);
    let top = Geometry::block(CENTRE - DVec3::Z * half.z, half, 0.006, 2);
    let (texture, metres) = texture(surface);
    let material = match surface {
        BenchSurface::Steel => Material { metallic: 0.3, ..Material::plastic(Color::ONE, 0.4) },
        _ => Material::matte(Color::ONE),
    };
    let top = top.textured(|at| DVec2::new(at.y, at.x + at.z) / metres);
    Item { casts_shadow: false, ..top.into_item(material.with_texture(texture)) }
}

/// Its grain runs along the bench. With it, the metres after which it repeats.
fn texture(surface: BenchSurface) -> (Arc<Texture>, f64) {
    static PAINTED: [OnceLock<Arc<Texture>>; 4] = [const { OnceLock::new() }; 4];
    // Middle tones, so that white powder, dark liquids and clear glass all stand out.
    let (paint, metres): (fn(Vec2) -> [u8; 3], f64) = match surface {
        BenchSurface::Laminate => (
            |at| lighter([138, 150, 160], 3.5 * cloud(at, 200, 200) + 1.2 * cloud(at, 24, 24)),
            0.3,
        ),
        BenchSurface::Epoxy => {
            (|at| lighter([86, 94, 103], 4.0 * cloud(at, 220, 220) + 1.2 * cloud(at, 10, 10)), 0.3)
        }
        BenchSurface::Steel => {
            (|at| lighter([150, 154, 159], 5.0 * cloud(at, 5, 256) + 2.5 * cloud(at, 2, 40)), 0.3)
        }
        BenchSurface::Wood => (beech, 0.72),
    };
    let paint = || Canvas::painted(512, paint).into_texture(Wrap::Repeat);
    (PAINTED[surface as usize].get_or_init(paint).clone(), metres)
}

/// Staves glued edge to edge.
fn beech(at: Vec2) -> [u8; 3] {
    let stave = (at.y * 12.0) as u32;
    let own = at + Vec2::X * speck(stave, 0);
    let wavy = own + Vec2::Y * 0.006 * cloud(own, 4, 24);
    let grain = 5.0 * cloud(wavy, 4, 170) + 3.0 * cloud(wavy, 2, 48) + 2.0 * cloud(own, 60, 256);
    lighter([190, 162, 128], grain + 12.0 * (speck(stave, 1) - 0.5))
}

/// The colour and the strength that all light takes, about white.
pub(super) fn cast(lighting: &Lighting) -> Color {
    let warmth = lighting.warmth as f32;
    Color::new(1.0 + 0.05 * warmth, 1.0, 1.0 - 0.07 * warmth) * lighting.brightness as f32
}

pub(crate) fn light(lighting: &Lighting) -> Light {
    let cast = cast(lighting);
    let towards = lighting.towards;
    Light {
        key_direction: towards,
        key_color: Color::new(0.56, 0.545, 0.51) * cast,
        // From the front, where the cameras are, and from the side that the key leaves dark.
        fill_direction: DVec3::new(1.0, -0.55 * towards.y.signum(), 0.25),
        fill_color: Color::new(0.27, 0.28, 0.3) * cast,
        sky_color: Color::new(0.52, 0.53, 0.56) * cast,
        ground_color: Color::new(0.39, 0.39, 0.39) * cast,
        shadow_center: DVec3::new(0.25, 0.0, 0.1),
        shadow_radius: 0.95,
    }
}
