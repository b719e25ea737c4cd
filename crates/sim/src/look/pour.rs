//! What is falling, and what has been spilled.

use std::f64::consts::{PI, TAU};

use glamx::{DVec2, DVec3, Vec2};
use labwright_render::{Item, Material};
use labwright_world::ObjectState;
use labwright_world::pouring::REPOSE;
use labwright_world::truth::{Puddle, Stream};

use super::contents::{self, GRAIN_REPEATS};
use super::geometry::{Geometry, Vertex};
use super::noise;

/// Drawn at least `thinnest` in radius, so that a trickle does not fall between pixels.
pub(super) fn stream(stream: &Stream, source: &ObjectState, now: f64, thinnest: f64) -> Item {
    const RINGS: u32 = 12;
    let contents = &source.contents;
    let radius = |seconds| stream.jet.radius_at(seconds).max(thinnest);
    if contents.is_powder() {
        return grains(stream, now, radius).into_item(contents::powder(contents));
    }
    let ring = |index| {
        let seconds = stream.seconds * f64::from(index) / f64::from(RINGS);
        // Ripples that run down it show in a video that it flows.
        let ripple = 1.0 + 0.6 * seconds.min(0.15) * (150.0 * (seconds - now)).sin();
        (stream.jet.point_at(seconds), radius(seconds) * ripple)
    };
    // Judged over its source's path, not its own, so that the two are seen to be the same liquid.
    let (colour, opacity) =
        contents::tint(contents, source.model.cavity.as_ref().map_or(0.0, contents::path));
    let path: Vec<_> = (0..=RINGS).map(ring).collect();
    Geometry::tube(&path, 10).into_item(Material::liquid(colour * 0.85, opacity.max(0.5)))
}

fn grains(stream: &Stream, now: f64, radius: impl Fn(f64) -> f64) -> Geometry {
    const GRAINS: u32 = 90;
    let grain = |index| {
        let chance = |purpose| f64::from(noise::speck(index, purpose));
        let share = (chance(0) + 7.3 * now).fract();
        let seconds = stream.seconds * share.powf(0.6);
        let spread = radius(seconds) * (0.7 + 0.9 * share);
        let aside = DVec2::from_angle(TAU * chance(1)) * chance(2).sqrt() * spread;
        let size = radius(seconds).clamp(0.001, 0.002) * (0.35 + 0.35 * chance(3));
        let outline = [(0.0, -2.0), (1.0, 0.0), (0.0, 2.0)].map(|point| DVec2::from(point) * size);
        Geometry::smoothly_turned(&outline, 3)
            .shifted(stream.jet.point_at(seconds) + aside.extend(0.0))
    };
    let core = (0..=8).map(|ring| {
        let share = f64::from(ring) / 8.0;
        let seconds = stream.seconds * share;
        (stream.jet.point_at(seconds), radius(seconds) * (0.9 - 0.45 * share))
    });
    (0..GRAINS).map(grain).chain([Geometry::tube(&core.collect::<Vec<_>>(), 6)]).collect()
}

/// A shallow pool, or a heap at its angle of repose, of the true volume.
pub(super) fn puddle(puddle: &Puddle) -> Item {
    const DEPTH: f64 = Puddle::DEPTH;
    let volume = puddle.contents.volume_ml().max(1e-3) * 1e-6;
    let shift = puddle.centre.truncate().as_vec2() * 37.0;
    let uneven = |by: f64| {
        move |vertex: Vertex| {
            let around = vertex.position.truncate().normalize_or_zero().as_vec2();
            let reach = 1.0 + by * f64::from(noise::cloud(shift + around * Vec2::splat(0.2), 6, 6));
            let position = (vertex.position.truncate() * reach).extend(vertex.position.z);
            Vertex { position, ..vertex }
        }
    };
    let (shape, material) = if puddle.contents.is_powder() {
        let radius = (3.0 * volume / (PI * REPOSE.tan())).cbrt();
        let slope = [(1.15, 0.0), (0.8, 0.2), (0.2, 0.8), (0.0, 0.88)];
        let slope = slope.map(|(out, up)| DVec2::new(out, up * REPOSE.tan()) * radius);
        let heap = Geometry::smoothly_turned(&slope, 20).mapped(uneven(0.1));
        (heap.textured(|at| at.truncate() * GRAIN_REPEATS), contents::powder(&puddle.contents))
    } else {
        let radius = (volume / (PI * DEPTH)).sqrt();
        let depth = DEPTH.min(radius / 2.0);
        let outline = [
            (radius, 0.0),
            (radius - 0.6 * depth, 0.8 * depth),
            (radius - 2.0 * depth, depth),
            (0.0, depth),
        ];
        let (colour, opacity) = contents::tint(&puddle.contents, 0.015);
        let pool = Geometry::turned(&outline.map(DVec2::from), 36).mapped(uneven(0.22));
        (pool, Material::liquid(colour * 0.85, opacity))
    };
    let item = shape.shifted(puddle.centre + DVec3::Z * 0.0001).into_item(material);
    Item { casts_shadow: puddle.contents.is_powder(), ..item }
}
