//! Props: pips, hollows, ridges and ink.

use std::f64::consts::{PI, TAU};

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_render::{Item, Material, srgb};
use labwright_world::catalogue::{FACES, Outside, Role, Wall};
use labwright_world::ink::SPOT_RADIUS;
use labwright_world::{Model, ObjectState, Placed};

use super::geometry::{Geometry, Vertex, filleted};
use super::labware::{material, solids};
use super::sundries::spokes;

/// Ink is drawn in so many strengths.
pub(super) const SHADES: u8 = 4;

/// In the object's frame, if it is a prop.
pub(super) fn items(Placed { model, colour, .. }: &Placed) -> Option<Vec<Item>> {
    let (prop, (last, rest)) = (model.prop?, model.solids.split_last()?);
    let finish = material(last.finish, *colour);
    Some(match (prop.role, prop.wall) {
        (_, Some(wall)) => [solids(rest, *colour), vec![hollow(wall).into_item(finish)]].concat(),
        (Role::Towel, _) => Vec::new(),
        (Role::Block, _) => vec![cube(model).into_item(finish)],
        (Role::Die, _) => {
            let is_dark = colour.is_none_or(|own| own[1] < 140);
            let ink = if is_dark { srgb(244, 244, 240) } else { srgb(24, 26, 34) };
            vec![cube(model).into_item(finish), pips(model).into_item(Material::matte(ink))]
        }
        (Role::Ball, _) => vec![globe(model, 0.0).into_item(finish)],
        (Role::Potato, _) => vec![globe(model, 0.07).into_item(finish)],
        _ => solids(&model.solids, *colour),
    })
}

fn cube(model: &Model) -> Geometry {
    let half = model.height() / 2.0;
    Geometry::block(DVec3::Z * half, DVec3::splat(half), 0.002, 2)
}

fn pips(model: &Model) -> Geometry {
    // The middle, and one of each opposite pair, with the faces that have it.
    const PLACES: [([f64; 2], &[u8]); 4] = [
        ([0.0, 0.0], &[1, 3, 5]),
        ([1.0, 1.0], &[2, 3, 4, 5, 6]),
        ([1.0, -1.0], &[4, 5, 6]),
        ([1.0, 0.0], &[6]),
    ];
    let half = model.height() / 2.0;
    let pip = Geometry::cylinder(0.18 * half, half - 0.001, half + 0.0003, 0.0, 16);
    let mut all = Vec::new();
    for (count, normal) in (1..).zip(FACES) {
        let turn = match normal {
            DVec3::NEG_Z => DQuat::from_rotation_x(PI),
            normal => DQuat::from_rotation_arc(DVec3::Z, normal),
        };
        for (place, _) in PLACES.into_iter().filter(|own| own.1.contains(&count)) {
            let at = DVec2::from(place).extend(0.0) * 0.52 * half;
            let both = [at, -at].map(|at| pip.clone().shifted(at));
            let own = both.into_iter().take(if at == DVec3::ZERO { 1 } else { 2 });
            all.extend(own.map(|own| own.at(DPose3::from_parts(DVec3::Z * half, turn))));
        }
    }
    all.into_iter().collect()
}

/// With lumps of this share of its radius.
fn globe(model: &Model, lumps: f64) -> Geometry {
    let radius = model.height() / 2.0;
    let meridian = (0..=14).map(|step| DVec2::from_angle(PI * (f64::from(step) / 14.0 - 0.5)));
    let lumpy = |vertex: Vertex| {
        let DVec3 { x, y, z } = vertex.position;
        let swell = 2.0 * x * x - 0.6 + 0.5 * (4.0 * y + 1.0).sin() * (3.0 * z).cos();
        Vertex { position: (vertex.position * (1.0 + lumps * swell) + DVec3::Z) * radius, ..vertex }
    };
    Geometry::smoothly_turned(&meridian.collect::<Vec<_>>(), 28).mapped(lumpy)
}

fn hollow(Wall { inside: [foot, rim], thickness, outside }: Wall) -> Geometry {
    const RIDGE: f64 = 0.0012;
    let out = DVec2::X * (thickness - if outside == Outside::Ridged { RIDGE } else { 0.0 });
    let outline = [foot, foot + out, rim + out, rim, foot];
    let (radius, height) = (foot.x + thickness, rim.y - foot.y);
    match outside {
        Outside::Smooth => Geometry::turned(&filleted(&outline, 0.0008, 2), 48),
        Outside::Ridged => {
            let half = DVec3::new(RIDGE, 0.0018, height / 2.0);
            let ridge = Geometry::block(DVec3::new(radius - RIDGE, 0.0, half.z), half, 0.0, 0);
            spokes(&ridge, 24).chain([Geometry::turned(&outline, 48)]).collect()
        }
        Outside::Hexagonal => {
            // A ring, pushed out to meet six flats.
            let squared = |vertex: Vertex| {
                let at = vertex.position.truncate();
                let from_flat = at.to_angle().rem_euclid(TAU / 6.0) - TAU / 12.0;
                let stretch = if at.length() > radius - 1e-6 { 1.0 / from_flat.cos() } else { 1.0 };
                Vertex { position: (at * stretch).extend(vertex.position.z), ..vertex }
            };
            let ring = Geometry::turned(&[rim + out, rim, foot, foot + out], 48).mapped(squared);
            let (across, up) = (DVec3::Y * radius * (TAU / 12.0).tan(), DVec3::Z * height / 2.0);
            let flat = Geometry::rectangle(DVec3::X * radius + up, across, up);
            spokes(&flat.at(DPose3::rotation(DVec3::Z * TAU / 12.0)), 6).chain([ring]).collect()
        }
    }
}

/// For each spot, from 0 for none to [`SHADES`].
pub(super) fn shades(board: &ObjectState) -> Vec<u8> {
    board.ink.iter().map(|spot| (spot.left * f64::from(SHADES)).ceil() as u8).collect()
}

/// The spots of one shade.
pub(super) fn ink(board: &ObjectState, shade: u8) -> Option<Item> {
    // Darker ink lies higher, so that no two shades share a plane.
    let top = board.model.height() + 0.00005 * f64::from(1 + shade);
    let disc = Geometry::turned(&[DVec2::new(SPOT_RADIUS, top), DVec2::new(0.0, top)], 8);
    let spots = board.ink.iter().zip(shades(board)).filter(|own| own.1 == shade);
    let spots: Vec<_> = spots.map(|(spot, _)| disc.clone().shifted(spot.at.extend(0.0))).collect();
    let colour = srgb(246, 246, 246).lerp(srgb(20, 30, 96), f32::from(shade) / f32::from(SHADES));
    (!spots.is_empty()).then(|| Geometry::from_iter(spots).into_item(Material::matte(colour)))
}
