//! What a vessel holds: its cavity, cut by the true surface.

use std::sync::{Arc, LazyLock};

use glamx::{DPose3, DVec2, DVec3, Vec3};
use labwright_render::{Color, Item, Material, Texture, Wrap, srgb};
use labwright_world::cavity::Surface;
use labwright_world::{Cavity, Mixture};

use super::geometry::{Geometry, Vertex};
use super::text::Canvas;
use super::{glassware, noise};

/// Real water shows by bending light, which is not drawn, so it is given this tint instead.
const WATER: Color = Color::new(0.5, 0.76, 0.96);
/// How often the texture of grains repeats in a metre.
pub(super) const GRAIN_REPEATS: f64 = 22.0;

/// The bed of grains, the liquid, its top and its meniscus.
pub(super) type Items = [Option<Item>; 4];

/// In the vessel's frame.
pub(super) fn items(cavity: &Cavity, contents: &Mixture, surface: Surface) -> Items {
    let bed = |surface| {
        // Grains touch the glass, so they show even under a cloudy liquid.
        let body = Filling::new(cavity, surface, 0.0);
        let grains = Geometry::from_iter([body.top(), body.wetted]);
        grains.mapped(|v| Vertex { uv: v.uv * GRAIN_REPEATS, ..v }).into_item(powder(contents))
    };
    if contents.is_powder() {
        return [Some(bed(surface)), None, None, None];
    }
    let sediment_ml = contents.sediment_ml();
    let sediment = (sediment_ml > 1e-3).then(|| bed(cavity.surface(sediment_ml, surface.up)));

    let body = Filling::new(cavity, surface, 0.0002);
    let path = 1.5 * cavity.radius_at((cavity.floor() + cavity.lip().y) / 2.0);
    let (colour, opacity) = tint(contents, path);
    // The top mirrors the bright ceiling, and the meniscus bends light away.
    let top = Material::liquid(colour.lerp(Color::ONE, 0.15), opacity.max(0.4) + 0.03);
    let line = Material::liquid(colour * (0.3 + 0.4 * opacity), 0.5);
    let unseen = |item| Item { solid: false, casts_shadow: false, ..item };
    [
        sediment,
        Some(body.wetted.clone().into_item(Material::liquid(colour, opacity))),
        Some(body.top().into_item(top)),
        Some(unseen(body.meniscus(cavity.lip().x).into_item(line))),
    ]
}

/// The colour of a liquid that is `path` metres through, and how much it hides.
pub(super) fn tint(contents: &Mixture, path: f64) -> (Color, f32) {
    let look = contents.appearance();
    let passed = (DVec3::from(look.absorbance_per_m) * -path).exp().as_vec3();
    let strength = 1.0 - passed.min_element();
    // The stand-in tint gives way to any real colour, which must show as it is.
    let clear = WATER.lerp(Vec3::ONE, (4.0 * strength).min(1.0)) * passed;
    let [red, green, blue] = look.cloud_colour;
    let cloudy = srgb(red, green, blue) * passed.powf(0.5);
    let (cloudiness, opacity) = (look.cloudiness as f32, 0.27 + 0.2 * strength);
    (clear.lerp(cloudy, cloudiness), opacity + (0.95 - opacity) * cloudiness)
}

pub(super) fn powder(contents: &Mixture) -> Material {
    static GRAINS: LazyLock<Arc<Texture>> = LazyLock::new(|| {
        let grain = |at| 13.0 * noise::cloud(at, 64, 64) + 4.0 * noise::cloud(at, 12, 12);
        Canvas::painted(128, |at| noise::lighter([244; 3], grain(at))).into_texture(Wrap::Repeat)
    });
    let [red, green, blue] = contents.appearance().powder_colour;
    Material::matte(srgb(red, green, blue)).with_texture(GRAINS.clone())
}

/// The part of a cavity that is under a surface.
struct Filling {
    wetted: Geometry,
    shore: Vec<[Vertex; 2]>,
    up: DVec3,
    /// Level, and square to the vessel's axis. The filling is its own mirror image along this.
    sideways: DVec3,
}

impl Filling {
    /// It stands `inset` inside the wall.
    fn new(cavity: &Cavity, surface: Surface, inset: f64) -> Self {
        let mut profile = glassware::hollow(cavity);
        profile.push(DVec2::new(0.0, cavity.lip().y));
        profile.iter_mut().for_each(|point| point.x = (point.x - inset).max(0.0));
        let tilted = surface.up.truncate().length() > 1e-3;
        let uphill = if tilted { surface.up.truncate().to_angle() } else { 0.0 };
        let turn = DPose3::rotation(DVec3::Z * uphill);
        let (wetted, shore) =
            Geometry::turned(&profile, glassware::sides(cavity)).at(turn).cut(surface);
        let sideways = turn.transform_vector(DVec3::Y).reject_from(surface.up).normalize();
        Self { wetted, shore, up: surface.up, sideways }
    }

    /// Strips from the shore to the mirror line, which fill even the waisted top in a tilted bottle.
    fn top(&self) -> Geometry {
        let along = self.sideways.cross(self.up);
        let flat = |position: DVec3| Vertex {
            position,
            normal: self.up,
            uv: DVec2::new(position.dot(along), position.dot(self.sideways)),
        };
        let strip = |edge: &[Vertex; 2]| {
            let outer = edge.map(|end| flat(end.position));
            let inner = edge.map(|end| flat(end.position.reject_from_normalized(self.sideways)));
            Geometry::sheet(vec![outer.to_vec(), inner.to_vec()])
        };
        self.shore.iter().map(strip).collect()
    }

    /// A narrow band just under the shore, seen from outside, and another on the top beside it.
    fn meniscus(&self, radius: f64) -> Geometry {
        let width = (0.05 * radius).clamp(0.0007, 0.0014);
        let bands = self.shore.iter().flat_map(|edge| {
            let moved = |down: f64, out: f64| {
                let end = |end: Vertex| {
                    let outward = end.normal.reject_from(self.up).normalize_or_zero();
                    let wall = self.up.reject_from(end.normal).normalize_or_zero();
                    Vertex { position: end.position + outward * out - wall * down, ..end }
                };
                edge.map(end).to_vec()
            };
            let on_top = |end: Vertex| Vertex::new(end.position + self.up * 0.00005, self.up);
            [
                Geometry::sheet(vec![moved(width, 0.0001), moved(0.0, 0.0001)]),
                Geometry::sheet(vec![moved(0.0, 0.0), moved(0.0, -width)]).mapped(on_top),
            ]
        });
        bands.collect()
    }
}
