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
const WATER: Color = Color::new(0.58, 0.78, 0.94);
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
    let (colour, opacity) = tint(contents, path(cavity));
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

/// How far light typically runs through what a cavity holds, in metres.
pub(super) fn path(cavity: &Cavity) -> f64 {
    1.5 * cavity.radius_at((cavity.floor() + cavity.lip().y) / 2.0)
}

/// The colour of a liquid that is `path` metres through, and how much it hides.
pub(super) fn tint(contents: &Mixture, path: f64) -> (Color, f32) {
    let look = contents.appearance();
    let through = |metres: f64| (DVec3::from(look.absorbance_per_m) * -metres).exp().as_vec3();
    // Some light only cuts a corner, which is why even a very dark liquid shows its hue.
    let corner = through(path.min(0.7 / DVec3::from(look.absorbance_per_m).min_element().abs()));
    let hue = (corner - corner.min_element()) * (1.0 - through(path).max_element());
    let passed = through(path) + 0.4 * hue;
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
        let grain = |at| 17.0 * noise::cloud(at, 64, 64) + 4.0 * noise::cloud(at, 12, 12);
        Canvas::painted(128, |at| noise::lighter([242; 3], grain(at))).into_texture(Wrap::Repeat)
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

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use labwright_world::{Catalogue, Dosed, Reagent};

    use super::*;

    /// By the divergence theorem about `origin`, which matters only if the mesh is not closed.
    fn enclosed_ml(filling: Filling, origin: DVec3) -> f64 {
        let whole = Geometry::from_iter([filling.top(), filling.wetted]);
        let mesh = whole.into_item(Material::matte(Color::ONE)).mesh;
        let pyramid = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|at| mesh.positions()[at as usize].as_dvec3() - origin);
            a.dot(b.cross(c)) / 6.0
        };
        mesh.triangles().iter().map(pyramid).sum::<f64>() * 1e6
    }

    #[test]
    fn a_liquid_too_dark_to_see_through_keeps_its_hue_and_black_stays_black() {
        let shown = |absorbance_per_m| {
            let water = Reagent::look_up("water", Dosed::ByVolume).reagent;
            tint(&Mixture::of(Arc::new(Reagent { absorbance_per_m, ..water }), 50.0), 0.05).0
        };
        let weak = shown([2.0, 30.0, 30.0]);
        assert!(weak.abs_diff_eq(Color::new(-0.1, -1.5, -1.5).exp(), 0.03), "{weak}");
        let strong = shown([200.0, 3000.0, 3000.0]);
        assert!(strong.x > 0.15 && strong.y < 0.01, "{strong}");
        assert!(shown([3000.0; 3]).max_element() < 0.01);
    }

    #[test]
    fn every_filling_is_closed_and_holds_its_volume_at_any_tilt() {
        for model in Catalogue::labware().models() {
            let Some(cavity) = &model.cavity else { continue };
            let facet = TAU / f64::from(glassware::sides(cavity));
            let polygon_per_circle = facet.sin() / facet;
            // A cavity reckons a sloping wall in steps; these are too fine to matter.
            let steps = cavity
                .profile()
                .windows(2)
                .flat_map(|pair| (0..50).map(|step| pair[0].lerp(pair[1], f64::from(step) / 50.0)));
            let smooth = Cavity::new(steps.chain([cavity.lip()]).collect());
            for (share, degrees) in [0.2, 0.5, 0.9].into_iter().flat_map(|share| {
                [0.0_f64, 0.01, 3.0, 45.0, 90.0, 115.0, 180.0].map(|degrees| (share, degrees))
            }) {
                let (sin, cos) = degrees.to_radians().sin_cos();
                let up = (DVec2::from_angle(2.0) * sin).extend(cos);
                let surface = cavity.surface(share * cavity.brim_ml(), up);
                let ml = smooth.ml_under(surface);
                let filling = || Filling::new(cavity, surface, 0.0);
                let drawn = enclosed_ml(filling(), DVec3::ZERO);
                let case = format!("{}, {share} full at {degrees} degrees: {drawn} mL", model.id);

                assert!((drawn / polygon_per_circle - ml).abs() < 0.02 * ml, "{case}");
                let elsewhere = enclosed_ml(filling(), DVec3::new(0.3, -0.2, 0.4));
                assert!((elsewhere / drawn - 1.0).abs() < 1e-3, "{case}, or {elsewhere}");
            }
        }
    }
}
