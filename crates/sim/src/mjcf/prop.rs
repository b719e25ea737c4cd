//! A prop: its true shape, with each hollow as a ring of staves.

use std::f64::consts::{PI, TAU};

use glamx::{DPose3, DQuat, DVec3};
use labwright_world::Model;
use labwright_world::catalogue::{Outside, Role, Wall};

use super::object::{form_of, solid_geom, write_pad_contacts};
use super::{Class, Sections, inertial, placement, vector};

const STAVES: u32 = 12;

pub(super) fn write_shapes(out: &mut Sections, index: usize, model: &Model) {
    let wall = model.prop.and_then(|prop| prop.wall);
    let whole = &model.solids[..model.solids.len() - usize::from(wall.is_some())];
    let solids = whole.iter().enumerate().map(|(number, solid)| {
        let name = solid_geom(index, number);
        let form = match model.role() {
            Some(Role::Block) => mesh_of_box(out, &name, solid.shape.half_extents()),
            _ => form_of(out, &name, solid),
        };
        format!("{form} pos=\"{}\"", vector(solid.centre))
    });
    let shapes: Vec<_> = solids.chain(wall.into_iter().flat_map(staves)).collect();
    let class = if model.fixed { Class::Fixed } else { Class::Hull };
    let surface = match model.role() {
        // Without resistance to rolling, a ball would never come to rest.
        _ if model.rolls() => r#"condim="6" friction="0.6 0.005 0.001""#,
        // It gives as an eraser's felt would, by about a millimetre.
        Some(Role::Board) => r#"priority="1" friction="0.3 0.005 0.0001" solimp="0.6 0.85 0.002""#,
        _ => "",
    };
    for (number, shape) in shapes.iter().enumerate() {
        let name = solid_geom(index, number);
        out.bodies += &format!("<geom name=\"{name}\" {shape} {surface} {class}/>\n");
        if !model.fixed {
            write_pad_contacts(out, &name, model.mass_kg);
        }
    }
}

/// MuJoCo's own contacts between boxes can keep a pyramid trembling for ever.
fn mesh_of_box(out: &mut Sections, name: &str, half: DVec3) -> String {
    let corner =
        |bits: u8| DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    let corners: Vec<_> = (0..8).map(|bits| vector(half * corner(bits))).collect();
    out.assets += &format!("<mesh name=\"{name}\" vertex=\"{}\"/>\n", corners.join(" "));
    format!(r#"type="mesh" mesh="{name}""#)
}

/// As if it were solid. A base has most of its mass in its foot.
pub(super) fn mass(model: &Model) -> String {
    let (radius, height) = (model.radius(), model.height());
    let share = if matches!(model.role(), Some(Role::Base { .. })) { 0.35 } else { 0.5 };
    let gyration = (radius * radius / 4.0 + height * height / 12.0).sqrt();
    inertial(model.mass_kg, DVec3::Z * height * share, gyration)
}

/// Their inner faces touch the hollow's circle, so a round shaft has just its true clearance.
fn staves(Wall { inside: [foot, rim], thickness, outside }: Wall) -> impl Iterator<Item = String> {
    let (middle, along) = ((foot + rim) / 2.0, rim - foot);
    let lean = DQuat::from_rotation_y(along.x.atan2(along.y));
    (0..STAVES).map(move |number| {
        // Six thick ones are a nut's flats. The others only round off its hole.
        let (depth, sides) = match outside {
            Outside::Hexagonal if number % 2 == 1 => (thickness, 6),
            Outside::Hexagonal => (thickness / 2.0, STAVES),
            Outside::Smooth | Outside::Ridged => (thickness, STAVES),
        };
        let half_width = (rim.x + depth) * (PI / f64::from(sides)).tan();
        let half = vector(DVec3::new(depth / 2.0, half_width, along.length() / 2.0));
        let stave = DPose3::from_parts(DVec3::new(middle.x + depth / 2.0, 0.0, middle.y), lean);
        let turn = DPose3::rotation(DVec3::Z * TAU * f64::from(number) / f64::from(STAVES));
        format!("type=\"box\" size=\"{half}\" {}", placement(&(turn * stave)))
    })
}
