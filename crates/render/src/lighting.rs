//! How much light each kind of surface sends to the eye. Colours are linear; directions are unit
//! vectors in the world frame.
//!
//! Reflections show an imagined room: a bright ceiling, a dim floor, the key light, and two tall
//! windows on the sides of the key and the fill light, which draw streaks down glass and steel.

use glamx::{Vec2, Vec3};

use crate::simd::{Lanes, Row, V3};
use crate::{Color, Light, Material, Surface, tone};

/// A material's numbers, one material in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Paint<F> {
    pub color: V3<F>,
    specular: F,
    /// One over the spread of a highlight, which is measured as one minus a cosine.
    sharpness: F,
    /// How much more is reflected edge on.
    sheen: F,
    metallic: F,
    /// A mask.
    pub unlit: F,
}

/// The record that a [`Paint`] is read from.
pub(crate) fn paint_record(material: &Material) -> Row {
    let Color { x: red, y: green, z: blue } = material.color;
    let (gloss, metallic) = (material.gloss.clamp(0.0, 1.0), material.metallic.clamp(0.0, 1.0));
    let specular = material.specular.max(metallic);
    let sharpness = 1.0 / (0.012 + 0.5 * (1.0 - gloss).powi(2));
    let unlit = f32::from_bits(if material.surface == Surface::Unlit { u32::MAX } else { 0 });
    Row([red, green, blue, specular, sharpness, 0.6 * gloss * gloss, metallic, unlit])
}

impl<F: Lanes> Paint<F> {
    #[inline(always)]
    pub fn from_fields(
        [red, green, blue, specular, sharpness, sheen, metallic, unlit]: [F; 8],
    ) -> Self {
        Self { color: V3::new(red, green, blue), specular, sharpness, sheen, metallic, unlit }
    }

    /// In every lane.
    #[inline(always)]
    pub fn is_matte(&self) -> bool {
        !F::zero().lt(self.specular).any()
    }
}

/// Eight points of surfaces, as the eye and the key light meet them.
#[derive(Clone, Copy)]
pub(crate) struct Spot<F> {
    pub normal: V3<F>,
    /// From the eye towards the point.
    pub ray: V3<F>,
    /// The share of the key light that is not shadowed.
    pub key_share: F,
    /// The same for the ambient and the fill light.
    pub sky_share: F,
}

/// What a translucent surface does to the light from behind it.
#[derive(Clone, Copy)]
pub(crate) struct Veil<F> {
    pub added: V3<F>,
    /// The share of each primary that it takes away.
    pub stopped: V3<F>,
}

/// A [`Light`], made ready for shading.
#[derive(Clone, Copy)]
pub(crate) struct Lighting {
    key: Vec3,
    key_color: Color,
    fill: Vec3,
    fill_color: Color,
    /// Ambient light on an upright surface, and how much more falls on one that faces up.
    level_ambient: Color,
    upward_ambient: Color,
    /// The same for the room that reflections show.
    room_horizon: Color,
    room_upward: Color,
    /// Horizontal directions.
    windows: [Vec2; 2],
    window_color: Color,
}

impl Lighting {
    pub fn new(light: &Light) -> Self {
        let key = light.key_direction.normalize_or_zero().as_vec3();
        let fill = light.fill_direction.normalize_or_zero().as_vec3();
        Self {
            key,
            key_color: light.key_color,
            fill,
            fill_color: light.fill_color,
            level_ambient: 0.5 * (light.sky_color + light.ground_color),
            upward_ambient: 0.5 * (light.sky_color - light.ground_color),
            room_horizon: 0.75 * (light.sky_color + light.ground_color),
            room_upward: 0.75 * light.sky_color - 0.25 * light.ground_color,
            windows: [key.truncate().normalize_or(Vec2::X), fill.truncate().normalize_or(Vec2::Y)],
            window_color: 0.5 * (light.key_color + light.sky_color + light.fill_color),
        }
    }

    #[inline(always)]
    pub fn opaque<F: Lanes>(&self, paint: &Paint<F>, spot: &Spot<F>) -> V3<F> {
        let irradiance = self.irradiance(spot);
        let mut light = paint.color * irradiance;
        if !paint.is_matte() {
            let mirror = self.mirror(paint.sharpness, spot);
            let grazing = mirror.slant.squared().squared() * mirror.slant;
            let reflectance = grazing.mul_add(paint.sheen, F::splat(0.08)) * paint.specular;
            light = light.lerp(mirror.room.plus(mirror.lamps, F::splat(5.0)), reflectance);
            if F::zero().lt(paint.metallic).any() {
                let reflected =
                    mirror.room.plus(mirror.lamps, F::splat(0.8)).lerp(irradiance, F::splat(0.25));
                light = light.lerp(paint.color * reflected, paint.metallic);
            }
        }
        // Light beyond white would spread over the whole of a pixel that it only touches.
        light.clamp(0.0, tone::WHITE)
    }

    /// `curvature` runs from 0 where the surface is flat across a pixel to 1 where it turns right
    /// round, as at a rim.
    #[inline(always)]
    pub fn glass<F: Lanes>(
        &self,
        paint: &Paint<F>,
        opacity: f32,
        curvature: F,
        spot: &Spot<F>,
    ) -> Veil<F> {
        let white = V3::grey(F::one());
        let tint = white.lerp(paint.color, F::splat((2.0 * opacity).min(1.0)));
        // Clear glass absorbs more than it scatters, which keeps the colours behind it deep.
        let scattered = opacity * (0.3 + 2.0 * opacity).min(1.0);
        self.clear_body(paint, scattered, tint.scaled(F::splat(1.0 - opacity)), curvature, spot)
    }

    #[inline(always)]
    pub fn liquid<F: Lanes>(
        &self,
        paint: &Paint<F>,
        opacity: f32,
        curvature: F,
        spot: &Spot<F>,
    ) -> Veil<F> {
        self.clear_body(
            paint,
            opacity,
            paint.color.scaled(F::splat(1.0 - opacity)),
            curvature,
            spot,
        )
    }

    /// Where it is faced, it sends back the share `scattered` of the light on it, and lets `passed`
    /// through.
    #[inline(always)]
    fn clear_body<F: Lanes>(
        &self,
        paint: &Paint<F>,
        scattered: f32,
        passed: V3<F>,
        curvature: F,
        spot: &Spot<F>,
    ) -> Veil<F> {
        // A highlight narrower than a pixel would sparkle, so it is spread as far as the surface
        // turns.
        let sharpness = paint.sharpness / (paint.sharpness * curvature).affine(0.5, 1.0);
        let mirror = self.mirror(sharpness, spot);
        // Towards a silhouette, and at a rim, light from behind is reflected or bent out of the
        // way, and the room shows instead: first as a pale sheen, then as a dark line, so that the
        // outline reads against a bench of any shade.
        let edge = mirror.slant.squared().squared().max(curvature);
        let turned = edge.affine(0.7, 0.004) * paint.specular.min(F::one());
        let body = (paint.color * self.irradiance(spot)).scaled(F::splat(scattered));
        let room = (mirror.room + V3::splat(self.room_horizon)) * paint.color;
        let room = room.scaled((edge + curvature).affine(-1.5, 1.1).max(F::splat(0.18)));
        let added =
            body.lerp(room, turned).plus(mirror.lamps, edge.affine(0.2, 0.12) * paint.specular);
        let passed = passed.scaled(turned.complement());
        Veil { added: added.clamp(0.0, tone::WHITE), stopped: V3::grey(F::one()) - passed }
    }

    /// The light that a white matte surface sends back.
    #[inline(always)]
    pub fn irradiance<F: Lanes>(&self, spot: &Spot<F>) -> V3<F> {
        V3::splat(self.level_ambient)
            .plus(V3::splat(self.upward_ambient), spot.normal.z)
            .plus(V3::splat(self.fill_color), spot.normal.along(self.fill).max(F::zero()))
            .scaled(spot.sky_share)
            .plus(
                V3::splat(self.key_color),
                spot.normal.along(self.key).max(F::zero()) * spot.key_share,
            )
    }

    #[inline(always)]
    fn mirror<F: Lanes>(&self, sharpness: F, spot: &Spot<F>) -> Mirror<F> {
        let cosine = spot.ray.dot(spot.normal);
        let bounce = spot.ray.plus(spot.normal, cosine * -2.0);

        let upward = (bounce.z * sharpness.affine(0.04, 1.0)).clamp(-1.0, 1.0);
        let room = V3::splat(self.room_horizon).plus(V3::splat(self.room_upward), upward);

        let off_key = bounce.along(self.key).complement() * sharpness;
        let key = sharpness.affine(0.06, 0.3) * spot.key_share / off_key.mul_add(off_key, F::one());
        let mut lamps = V3::splat(self.key_color).scaled(key);

        let upright = spot.normal.z.squared().complement();
        if F::splat(1e-4).lt(upright).any() {
            let level_squared = bounce.x.mul_add(bounce.x, bounce.y.squared());
            let per_level = level_squared.max(F::splat(1e-4)).sqrt().recip();
            let mut streaks = F::zero();
            for (window, strength) in [(self.windows[0], 1.0), (self.windows[1], 0.6)] {
                let towards = bounce.x.mul_add(F::splat(window.x), bounce.y * window.y) * per_level;
                let streak = (towards.complement() * sharpness).affine(-0.22, 1.0).max(F::zero());
                streaks = streak.squared().mul_add(F::splat(strength), streaks);
            }
            let shown =
                upright * (level_squared * 4.0).min(F::one()) * sharpness.affine(0.035, 0.15);
            lamps = lamps.plus(V3::splat(self.window_color), streaks * shown);
        }
        Mirror { room, lamps, slant: cosine.abs().complement() }
    }
}

/// What a surface would show if it reflected all light.
struct Mirror<F> {
    room: V3<F>,
    /// The key light and the windows.
    lamps: V3<F>,
    /// From 0 where the surface faces the eye to 1 where it is seen edge on.
    slant: F,
}
