//! Minerals as clusters of crystals, and weights with their masses on them.

use std::f64::consts::{PI, SQRT_2, TAU};

use glamx::{DMat3, DQuat, DVec2, DVec3, Vec2};
use labwright_render::{Item, Material, Wrap, srgb};
use labwright_world::Model;
use labwright_world::catalogue::{Crystal, Finish, Habit};

use super::geometry::{Geometry, Vertex, filleted};
use super::noise::speck;
use super::text::{Canvas, Paragraph};

/// Corners, ring by ring from the bottom.
type Polyhedron = Vec<Vec<DVec3>>;

/// The crystals fill the cylinder that collides. Half are darker, so that their faces stand apart.
pub(super) fn mineral(model: &Model, crystal: Crystal) -> Vec<Item> {
    const CRYSTALS: u32 = 16;
    let size = DVec2::new(model.radius(), model.height());
    let seed = crystal.colour.iter().fold(0, |seed, &channel| 31 * seed + u32::from(channel));
    let core = [(0.0, 0.0), (0.95, 0.0), (0.85, 0.35), (0.5, 0.62), (0.0, 0.7)];
    let core = polyhedron(&core.map(|point| DVec2::from(point) * size), 7);
    let grown = |number: u32| {
        let chance = |purpose: u32| f64::from(speck(seed + number, purpose));
        let share = f64::from(number) / f64::from(CRYSTALS - 1);
        faceted(&kept_within(grow(crystal.habit, size, number, share, chance), size))
    };
    let [red, green, blue] = crystal.colour;
    let material = |shade: f32| match crystal.metallic {
        true => Material { metallic: 0.6, ..Material::metal(srgb(red, green, blue) * shade, 0.7) },
        false => Material::plastic(srgb(red, green, blue) * shade, 0.85),
    };
    let every_other = |first: u32| (first..CRYSTALS).step_by(2).map(grown);
    vec![
        every_other(0).chain([faceted(&core)]).collect::<Geometry>().into_item(material(0.72)),
        every_other(1).collect::<Geometry>().into_item(material(1.0)),
    ]
}

/// One crystal of a spiral that rises with `share`, and closes in to the top.
fn grow(
    habit: Habit,
    size: DVec2,
    number: u32,
    share: f64,
    chance: impl Fn(u32) -> f64,
) -> Polyhedron {
    const CUBE: &[(f64, f64)] = &[(0.0, -1.0), (SQRT_2, -1.0), (SQRT_2, 1.0), (0.0, 1.0)];
    let shear = DMat3::from_cols(DVec3::X, DVec3::new(0.3, 1.0, 0.0), DVec3::new(0.35, 0.3, 0.85));
    let flatten = DMat3::from_diagonal(DVec3::new(0.35, 1.3, 1.0));
    // The profile, its sides, its distortion, and how far it may lean.
    let (profile, sides, strain, lean): (&[(f64, f64)], _, _, _) = match habit {
        Habit::Cubes => (CUBE, 4, DMat3::IDENTITY, 0.35),
        Habit::Rhombs => (CUBE, 4, shear, 0.9),
        Habit::Octahedra => (&[(0.0, -1.7), (1.7, 0.0), (0.0, 1.7)], 4, DMat3::IDENTITY, 1.2),
        Habit::Points => {
            (&[(0.0, -2.4), (0.8, -2.4), (0.8, 1.3), (0.0, 2.4)], 6, DMat3::IDENTITY, 0.4)
        }
        Habit::Columns => {
            (&[(0.0, -1.7), (0.9, -1.7), (0.9, 1.7), (0.0, 1.7)], 6, DMat3::IDENTITY, 0.8)
        }
        Habit::Blades => (&[(0.0, -2.0), (1.0, -1.2), (1.0, 1.2), (0.0, 2.0)], 4, flatten, 0.7),
        Habit::Nodules => (
            &[(0.0, -1.3), (0.9, -0.9), (1.3, 0.0), (0.9, 0.9), (0.0, 1.3)],
            8,
            DMat3::IDENTITY,
            1.0,
        ),
    };
    // The golden angle spreads them evenly.
    let bearing = 2.4 * f64::from(number);
    let turn = DQuat::from_rotation_z(bearing)
        * DQuat::from_rotation_y(lean * (0.3 + 0.7 * chance(0)))
        * DQuat::from_rotation_z(TAU * chance(1));
    let out = DVec2::from_angle(bearing) * size.x * 0.7 * (1.0 - share.powi(6));
    let (centre, scale) = (out.extend(size.y * share), size.x * (0.34 + 0.14 * chance(2)));
    let mut rings = polyhedron(&profile.iter().map(|&p| p.into()).collect::<Vec<_>>(), sides);
    rings.iter_mut().flatten().for_each(|at| *at = centre + turn * (strain * *at) * scale);
    rings
}

fn kept_within(mut rings: Polyhedron, size: DVec2) -> Polyhedron {
    for _ in 0..3 {
        let inwards = |at: &DVec3| {
            at.truncate().clamp_length_max(size.x).extend(at.z.clamp(0.0, size.y)) - *at
        };
        let shifts = rings.iter().flatten().map(inwards);
        let shift = shifts.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        rings.iter_mut().flatten().for_each(|at| *at += shift);
    }
    rings
}

fn polyhedron(profile: &[DVec2], sides: u32) -> Polyhedron {
    let around = |side: u32| DVec2::from_angle(TAU * f64::from(side) / f64::from(sides));
    let ring = |point: &DVec2| (0..=sides).map(|s| (around(s) * point.x).extend(point.y)).collect();
    profile.iter().map(ring).collect()
}

fn faceted(rings: &Polyhedron) -> Geometry {
    let faces = rings.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    let face = |(low, high): (&[DVec3], &[DVec3])| {
        let normal = (high[1] - low[0]).cross(high[0] - low[1]);
        let row = |edge: &[DVec3]| edge.iter().map(|&at| Vertex::new(at, normal)).collect();
        Geometry::sheet(vec![row(low), row(high)])
    };
    faces.map(face).collect()
}

/// Its solids are the body and the knob. The mass is printed on its front and its back.
pub(super) fn weight(model: &Model) -> Vec<Item> {
    let [body, knob] = &model.solids[..] else { return Vec::new() };
    let (radius, knob_radius) = (body.shape.half_extents().x, knob.shape.half_extents().x);
    let (shoulder, top) = (2.0 * body.centre.z, model.height());
    let waist = shoulder + 0.45 * (top - shoulder);
    let outline = [
        (0.0, 0.0),
        (radius, 0.0),
        (radius, shoulder),
        (0.6 * knob_radius, shoulder),
        (0.6 * knob_radius, waist),
        (knob_radius, waist),
        (knob_radius, top),
        (0.0, top),
    ];
    let turned = Geometry::turned(&filleted(&outline.map(DVec2::from), 0.15 * radius, 3), 24);
    let [red, green, blue] = if let Finish::Plastic(own) = body.finish { own } else { [214; 3] };
    let metal = Material { metallic: 0.6, ..Material::metal(srgb(red, green, blue), 0.6) };

    let mut canvas = Canvas::new(Vec2::new(128.0, 80.0), [20, 20, 24, 0]);
    let text = format!("{}g", (model.mass_kg * 1000.0).round());
    let text = Paragraph::fitted(&text, canvas.size(), 12.0, 72.0);
    canvas.write_centred(&text, canvas.size() / 2.0, [20, 20, 24, 255]);
    let print = |facing: f64| {
        let row = |v: f64| {
            let vertex = |column: u32| {
                let u = f64::from(column) / 8.0;
                let around = DVec2::from_angle(facing + 2.1 * (u - 0.5));
                let height = shoulder / 2.0 + 1.5 * radius * (0.5 - v);
                let position = (around * (1.01 * radius + 0.0001)).extend(height);
                Vertex { position, normal: around.extend(0.0), uv: DVec2::new(u, v) }
            };
            (0..=8).map(vertex).collect()
        };
        Geometry::sheet(vec![row(1.0), row(0.0)])
    };
    let ink = Material::decal(canvas.into_texture(Wrap::Clamp));
    vec![turned.into_item(metal), Geometry::from_iter([0.0, PI].map(print)).into_item(ink)]
}
