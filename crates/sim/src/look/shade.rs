//! The soft shade where something meets the bench. Without it, glass seems to float.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock};

use glamx::{DPose3, DVec2, DVec3, Vec2};
use labwright_render::{Item, Material, Texture, Wrap};
use labwright_world::Model;
use labwright_world::catalogue::{Role, Shape};

use super::geometry::{Geometry, Vertex};
use super::text::Canvas;

/// Lifted by this much, a thing leaves no shade.
const GONE_AT: f64 = 0.02;

/// In the base frame. None if the model is off the bench, or does not stand by itself.
pub(super) fn under(model: &Model, pose: DPose3) -> Option<Item> {
    if model.rolls() || model.is_cube() {
        return under_any_side(model, pose);
    }
    under_upright(model, pose).filter(|_| model.role() != Some(Role::Towel))
}

/// A cube or a ball is shaded as the same thing would be, standing upright in its place.
fn under_any_side(model: &Model, pose: DPose3) -> Option<Item> {
    let half = model.height() / 2.0;
    let base = pose.transform_point(DVec3::Z * half) - DVec3::Z * half;
    let sides = [DVec3::X, DVec3::Y].map(|axis| pose.transform_vector(axis).truncate());
    let level = if sides[0].length() > sides[1].length() { sides[0] } else { sides[1] };
    match model.rolls() {
        true => (base.z < GONE_AT).then(|| {
            fading(DVec2::splat(0.4 * half), 0.4 * half, 0.6 * half, base.z.max(0.0) / GONE_AT)
                .at(DPose3::from_translation(base.with_z(0.0)))
        }),
        false => under_upright(model, DPose3::new(base, DVec3::Z * level.to_angle())),
    }
}

fn under_upright(model: &Model, pose: DPose3) -> Option<Item> {
    let tilt = pose.transform_vector(DVec3::Z).truncate().length();
    let gap = pose.translation.z.max(0.0) + 0.05 * tilt;
    if gap >= GONE_AT || pose.transform_vector(DVec3::Z).z < 0.0 || model.needs_socket.is_some() {
        return None;
    }
    let bottom = |centre: DVec3, shape: Shape| centre.z - shape.half_extents().z;
    let sole = model.solids.iter().find(|solid| bottom(solid.centre, solid.shape) < 1e-6)?;
    let (half, radius) = match sole.shape {
        Shape::Box { half } => (half.truncate(), 0.004),
        Shape::Frustum { bottom_radius, .. } => (DVec2::splat(bottom_radius), bottom_radius),
        round => (round.half_extents().truncate(), round.half_extents().x),
    };
    let reach = (0.8 * sole.shape.half_extents().z).clamp(0.004, 0.016);
    let heading = pose.transform_vector(DVec3::X).truncate().to_angle();
    let middle = pose.transform_point(sole.centre.with_z(0.0)).with_z(0.0);
    Some(fading(half, radius, reach, gap / GONE_AT).at(DPose3::new(middle, DVec3::Z * heading)))
}

/// It fades over `reach` from a rectangle with corners of this radius, and is fainter by `faded`.
fn fading(half: DVec2, radius: f64, reach: f64, faded: f64) -> Item {
    const STEPS: u32 = 5;
    static FADE: LazyLock<Arc<Texture>> = LazyLock::new(|| {
        let mut canvas = Canvas::new(Vec2::new(64.0, 1.0), [0; 4]);
        for texel in 0..63_u8 {
            let (x, left) = (f32::from(texel), 1.0 - f32::from(texel) / 63.0);
            let alpha = (105.0 * left * left) as u8;
            canvas.fill(Vec2::new(x, 0.0), Vec2::new(x + 1.0, 1.0), [0, 0, 0, alpha]);
        }
        canvas.into_texture(Wrap::Clamp)
    });
    let ring = |beyond: f64, fade: f64| {
        let vertex = |index: u32| {
            let (corner, step) = (f64::from(index / (STEPS + 1) % 4), index % (STEPS + 1));
            let outward =
                DVec2::from_angle(TAU / 4.0 * (corner + f64::from(step) / f64::from(STEPS)));
            let core = DVec2::from_angle(TAU / 4.0 * (corner + 0.5)).signum() * (half - radius);
            Vertex {
                position: (core + outward * (radius + beyond).max(0.0)).extend(0.0001),
                normal: DVec3::Z,
                uv: DVec2::new(fade.max(faded), 0.5),
            }
        };
        (0..=4 * (STEPS + 1)).map(vertex).collect()
    };
    let rings = vec![ring(reach, 1.0), ring(-0.002, 0.0), ring(-reach, 0.7)];
    Geometry::sheet(rings).into_item(Material::decal(FADE.clone()))
}
