//! The parts of an object that never change.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use glamx::{DVec2, DVec3, Vec2};
use labwright_render::{Item, Material, Texture, Wrap, srgb};
use labwright_world::catalogue::{Finish, Shape, Solid};
use labwright_world::{Cavity, Placed};

use super::geometry::Geometry;
use super::text::Canvas;
use super::{glassware, marks, noise};

/// Steel turned on a lathe, whose fine rings catch the light in spokes.
static SPUN: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let paint = |at: Vec2| {
        let out = at - 0.5;
        let rings = noise::cloud(Vec2::new(out.length(), 0.0), 120, 1);
        let spokes =
            (2.0 * out.to_angle() + 1.0).cos().powi(3) + 0.4 * (6.0 * out.to_angle()).cos().powi(3);
        noise::lighter([222; 3], 4.0 * rings + 22.0 * spokes)
    };
    Canvas::painted(128, paint).into_texture(Wrap::Clamp)
});

/// In the object's frame.
pub(super) fn items(placed: &Placed) -> Vec<Item> {
    let model = &placed.model;
    if let Some(items) = super::pipetting::items(model) {
        return items;
    }
    if let Some(items) = super::props::items(placed).or_else(|| super::sundries::items(model)) {
        return items;
    }
    let label = placed.label.as_deref().filter(|text| !text.trim().is_empty());
    let mut items = match (&model.glassware, &model.cavity) {
        (Some(glass), Some(cavity)) => return glassware::items(glass, cavity, label),
        (None, Some(bowl)) if model.scoops => spoon(bowl, &model.solids, placed.colour),
        (None, Some(tube)) if model.dispenses.is_some() => super::volumetry::burette(model, tube),
        _ if model.funnels => super::volumetry::funnel(model),
        _ => solids(&model.solids, placed.colour),
    };

    if model.fixed && model.buttons.is_empty() {
        items.extend(label.and_then(|text| marks::tag(&model.solids, text)));
    }
    items
}

pub(crate) fn block(solid: Solid) -> Option<Item> {
    solids(&[solid], None).pop()
}

/// One item for each finish.
pub(super) fn solids(solids: &[Solid], colour: Option<[u8; 3]>) -> Vec<Item> {
    let first_of_its_finish = |&(index, solid): &(usize, &Solid)| {
        solids[..index].iter().all(|s| s.finish != solid.finish)
    };
    let item = |(_, first): (usize, &Solid)| {
        let alike = solids.iter().filter(|solid| solid.finish == first.finish);
        Geometry::from_iter(alike.map(bevelled)).into_lasting_item(material(first.finish, colour))
    };
    solids.iter().enumerate().filter(first_of_its_finish).map(item).collect()
}

pub(super) fn material(finish: Finish, colour: Option<[u8; 3]>) -> Material {
    match finish {
        Finish::Glass => Material::glass(srgb(176, 212, 212), 0.3),
        Finish::Steel => Material::metal(srgb(226, 229, 234), 0.6).with_texture(SPUN.clone()),
        Finish::Plastic([red, green, blue]) => Material::plastic(srgb(red, green, blue), 0.45),
        Finish::Coloured => {
            let [red, green, blue] = colour.unwrap_or([92, 100, 112]);
            Material::matte(srgb(red, green, blue))
        }
    }
}

fn bevelled(solid: &Solid) -> Geometry {
    let half = solid.shape.half_extents();
    let bevel = (0.25 * half.min_element()).min(0.005);
    let sides = 4 * (half.x.sqrt() * 40.0).round().clamp(3.0, 10.0) as u32;
    let centred = match solid.shape {
        Shape::Box { half } => {
            Geometry::block(DVec3::ZERO, half, bevel, if bevel > 0.003 { 3 } else { 1 })
        }
        Shape::Cylinder { radius, .. } => Geometry::cylinder(radius, -half.z, half.z, bevel, sides),
        Shape::Capsule { radius, .. } => {
            let end = |sign: f64, from: f64| {
                (0..=4).map(move |step| {
                    let around = DVec2::from_angle(from + PI / 8.0 * f64::from(step));
                    around * radius + DVec2::Y * sign * (half.z - radius)
                })
            };
            Geometry::turned(&end(-1.0, -PI / 2.0).chain(end(1.0, 0.0)).collect::<Vec<_>>(), sides)
        }
        Shape::Frustum { bottom_radius: low, top_radius: high, half_height: z } => {
            Geometry::turned(&[(0.0, -z), (low, -z), (high, z), (0.0, z)].map(DVec2::from), sides)
        }
    };
    centred.textured(|at| 0.5 + 0.5 * at.truncate() / half.truncate()).shifted(solid.centre)
}

/// The bowl is the cavity's skin. A shank curves from its back rim to the handle, the last solid.
fn spoon(bowl: &Cavity, all: &[Solid], colour: Option<[u8; 3]>) -> Vec<Item> {
    const SHEET: f64 = 0.0005;
    let Some(handle) = all.last() else { return Vec::new() };
    let inside = glassware::hollow(bowl);
    let mut profile: Vec<_> =
        inside.iter().map(|p| DVec2::new(p.x + SHEET.min(p.x), p.y - SHEET)).collect();
    profile.push(bowl.lip() + DVec2::X * SHEET);
    profile.extend(inside.iter().rev());

    let rim = DVec3::new(-bowl.lip().x, 0.0, bowl.lip().y - 0.002);
    let socket = handle.centre - DVec3::Z * (handle.shape.half_extents().z - 0.003);
    let shank = (0..=8).map(|step| {
        let share = f64::from(step) / 8.0;
        let inwards = (1.0 - (PI * share).cos()) / 2.0;
        let point = rim.lerp(socket, inwards).with_z(rim.lerp(socket, share).z);
        (point, 0.0009 + 0.0013 * share.sqrt())
    });
    let steel = [
        Geometry::turned(&profile, glassware::sides(bowl)),
        Geometry::tube(&shank.collect::<Vec<_>>(), 8),
    ];
    let mut items = solids(&[*handle], colour);
    items.push(
        Geometry::from_iter(steel)
            .into_item(Material { texture: None, ..material(Finish::Steel, None) }),
    );
    items
}
