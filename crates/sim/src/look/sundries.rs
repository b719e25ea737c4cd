//! Small things whose solids alone would not say what they are: caps, keyed holders and wipers.

use std::f64::consts::TAU;

use glamx::{DPose3, DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Material, Wrap, srgb};
use labwright_world::Model;
use labwright_world::catalogue::{Closure, Finish, Seat};

use super::geometry::Geometry;
use super::text::Canvas;
use super::{labware, noise, specimens};

/// In the object's frame, if it is one of these or a specimen.
pub(super) fn items(model: &Model) -> Option<Vec<Item>> {
    Some(match (model.crystal, &model.seats[..], &model.solids[..]) {
        (Some(crystal), ..) => specimens::mineral(model, crystal),
        _ if model.calibrated => specimens::weight(model),
        _ if model.covers == Some(Closure::Cap) => cap(model),
        _ if model.compares => pan_balance(model),
        (_, [Seat::Surface { .. }], _) if model.keyed => keyed_holder(model),
        (_, _, [_]) if model.wipes => sponge(model),
        _ if model.wipes => cloth(model),
        _ => return None,
    })
}

/// Ribbed, with a white bar across its top that shows it turning.
fn cap(model: &Model) -> Vec<Item> {
    let (radius, height) = (model.radius(), model.height());
    let rib = Geometry::block(
        DVec3::new(radius - 0.0003, 0.0, 0.5 * height),
        DVec3::new(0.0006, 0.0005, 0.38 * height),
        0.0,
        0,
    );
    let body = spokes(&rib, (radius * 2000.0) as u32).chain([Geometry::cylinder(
        radius - 0.0002,
        0.0,
        height,
        0.0012,
        24,
    )]);
    let bar = Geometry::rectangle(
        DVec3::new(0.35 * radius, 0.0, height + 0.0001),
        DVec3::X * 0.45 * radius,
        DVec3::Y * 0.12 * radius,
    );
    vec![
        body.collect::<Geometry>().into_item(labware::material(model.solids[0].finish, None)),
        bar.into_item(Material::matte(Color::ONE)),
    ]
}

fn keyed_holder(model: &Model) -> Vec<Item> {
    let radius = model.radius();
    let ridge = Geometry::block(
        DVec3::new(0.52 * radius, 0.0, model.height()),
        DVec3::new(0.36 * radius, 0.0008, 0.0003),
        0.0,
        0,
    );
    let mut items = labware::solids(&model.solids, None);
    items.push(
        spokes(&ridge, 16).collect::<Geometry>().into_item(Material::matte(srgb(70, 44, 30))),
    );
    items
}

pub(super) fn spokes(piece: &Geometry, count: u32) -> impl Iterator<Item = Geometry> {
    (0..count).map(move |number| {
        piece.clone().at(DPose3::rotation(DVec3::Z * TAU * f64::from(number) / f64::from(count)))
    })
}

/// Its base says which pan is which.
fn pan_balance(model: &Model) -> Vec<Item> {
    let half = model.solids[0].shape.half_extents();
    let mut canvas = Canvas::new(Vec2::new(512.0, 44.0), [255, 255, 255, 0]);
    for (word, x) in [("LEFT", 82.0), ("RIGHT", 430.0)] {
        canvas.write(word, 40.0, Vec2::new(x, 22.0), 0.5, [240, 232, 200, 255]);
    }
    let front = DVec3::new(half.x + 0.0002, 0.0, half.z);
    let print = Geometry::rectangle(front, DVec3::Y * half.y, DVec3::Z * half.z);
    let mut items = labware::solids(&model.solids, None);
    items.push(print.into_item(Material::decal(canvas.into_texture(Wrap::Clamp))));
    items
}

/// Full of holes, with a scouring pad on top.
fn sponge(model: &Model) -> Vec<Item> {
    let (radius, height, colour) = (model.radius(), model.height(), colour(model));
    let holes =
        |at: Vec2| noise::lighter(colour, -110.0 * (noise::cloud(at, 24, 24) - 0.3).max(0.0));
    let foam = Canvas::painted(128, holes).into_texture(Wrap::Repeat);
    let body = Geometry::cylinder(radius, 0.0, 0.78 * height, 0.003, 24);
    let body = body.mapped(|vertex| super::geometry::Vertex { uv: vertex.uv * 22.0, ..vertex });
    let pad = Geometry::cylinder(radius, 0.75 * height, height, 0.002, 24);
    vec![
        body.into_item(Material::matte(Color::ONE).with_texture(foam)),
        pad.into_item(Material::matte(srgb(34, 110, 70))),
    ]
}

/// Checked, and gathered in folds from its hem to its tuft.
fn cloth(model: &Model) -> Vec<Item> {
    const SIDES: u32 = 56;
    // Shares of its radius and its height, and the depth of the folds there.
    const RINGS: [(f64, f64, f64); 9] = [
        (0.92, 0.0, 0.08),
        (0.95, 0.07, 0.1),
        (0.8, 0.19, 0.14),
        (0.5, 0.3, 0.24),
        (0.3, 0.48, 0.25),
        (0.26, 0.72, 0.18),
        (0.31, 0.92, 0.25),
        (0.2, 1.0, 0.3),
        (0.0, 0.95, 0.0),
    ];
    let (radius, height, colour) = (model.radius(), model.height(), colour(model));
    let ring = |(out, up, depth): (f64, f64, f64)| {
        let point = |side: u32| {
            let angle = TAU * f64::from(side) / f64::from(SIDES);
            let fold = 0.65 * (7.0 * angle + 2.5 * up).sin() + 0.35 * (3.0 * angle).cos();
            (DVec2::from_angle(angle) * radius * out * (1.0 + depth * fold)).extend(height * up)
        };
        (0..SIDES).map(point).collect()
    };
    let checks = |at: Vec2| {
        let stripes = u8::from(at.x < 0.5) + u8::from(at.y < 0.5);
        noise::lighter(colour, 42.0 * (1.0 - f32::from(stripes)))
    };
    let weave = Canvas::painted(16, checks).into_texture(Wrap::Repeat);
    let skin = Geometry::lofted(&RINGS.map(ring)).textured(|at| {
        (at.truncate() + at.truncate().normalize_or_zero() * (height - at.z)) * 60.0
    });
    vec![skin.into_item(Material::matte(Color::ONE).with_texture(weave))]
}

fn colour(model: &Model) -> [u8; 3] {
    if let Finish::Plastic(colour) = model.solids[0].finish { colour } else { [220; 3] }
}
