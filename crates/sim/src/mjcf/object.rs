//! A thing on the bench: its solids, hollow walls, buttons, parts, and the weight of its contents.

use std::f64::consts::{PI, TAU};

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_world::catalogue::{Button, Joint, Part, Role, Shape, Solid};
use labwright_world::{Cavity, Model, Placed};

use super::{Class, Dressing, STICKING, Sections, inertial, placement, prop, vector};
use crate::matter::{Ballast, ballast, soaked};

pub(crate) fn object_body(object: usize) -> String {
    format!("object{object}")
}

pub(crate) fn solid_geom(object: usize, solid: usize) -> String {
    format!("object{object}_solid{solid}")
}

pub(crate) fn contents_body(object: usize) -> String {
    format!("object{object}_contents")
}

pub(crate) fn walls_body(object: usize) -> String {
    format!("object{object}_walls")
}

pub(crate) fn button_body(object: usize, button: usize) -> String {
    format!("object{object}_button{button}")
}

pub(crate) fn part_body(object: usize, part: usize) -> String {
    format!("object{object}_part{part}")
}

pub(super) fn write(
    out: &mut Sections,
    index: usize,
    object: &Placed,
    hollow: bool,
    dressing: &dyn Dressing,
) {
    let (model, name) = (&*object.model, object_body(index));
    out.bodies += &format!("<body name=\"{name}\" {}>\n", placement(&object.pose));
    if model.role() == Some(Role::Towel) {
        out.bodies += &(dressing.inside(&name) + "</body>\n");
        return super::cloth::write(out, index, object);
    }
    if !model.fixed {
        out.bodies += &format!("<freejoint name=\"{name}\"/>\n");
        out.bodies += &if model.prop.is_some() { prop::mass(model) } else { shell_inertial(model) };
    }
    let (hull, wall) = classes(model);
    if model.prop.is_some() {
        prop::write_shapes(out, index, model);
    }
    for (number, solid) in model.solids.iter().enumerate().filter(|_| model.prop.is_none()) {
        let geom = solid_geom(index, number);
        write_solid(out, &geom, solid, hull);
        if !model.fixed {
            write_pad_contacts(out, &geom, model.mass_kg + object.contents.grams() / 1000.0);
        }
    }
    if let Some(cavity) = &model.cavity {
        if let Some(wall) = wall.filter(|_| hollow) {
            // MuJoCo softens a contact by how easily its body's centre gives way, so the walls
            // have the vessel's centre, and none of its mass.
            let (body, centre) = (walls_body(index), inertial(0.0, shell_centre(model), 0.0));
            out.bodies +=
                &format!("<body name=\"{body}\">\n{centre}{}</body>\n", walls(cavity, wall));
        }
        let level = cavity.surface(object.contents.volume_ml(), DVec3::Z);
        out.bodies += &contents(index, ballast(cavity, &object.contents, level));
    } else if model.wipes {
        out.bodies += &contents(index, soaked(model, 0.0));
    }
    if model.covers == Some(labwright_world::catalogue::Closure::Cap) {
        out.bodies += &super::closure::liner(&name, model.radius(), model.height());
    }
    for (number, button) in model.buttons.iter().enumerate() {
        out.bodies += &sprung_key(&button_body(index, number), button, dressing);
    }
    for (number, part) in model.parts.iter().enumerate() {
        write_part(out, &part_body(index, number), part, dressing);
        if let Some((leader, ratio)) = part.follows {
            out.equalities += &format!(
                "<joint joint1=\"{}\" joint2=\"{}\" polycoef=\"0 {ratio} 0 0 0\" solref=\"0.01 1\" solimp=\"0.999 0.999 0.001\"/>\n",
                part_body(index, number),
                part_body(index, leader),
            );
        }
    }
    out.bodies += &(dressing.inside(&name) + "</body>\n");
}

fn contents(object: usize, weight: Ballast) -> String {
    let (name, at) = (contents_body(object), vector(weight.centre));
    let inertial = inertial(weight.kg, DVec3::ZERO, weight.gyration);
    format!("<body name=\"{name}\" pos=\"{at}\">{inertial}</body>\n")
}

fn write_part(out: &mut Sections, name: &str, part: &Part, dressing: &dyn Dressing) {
    let feel = part.feel;
    let kind = if part.joint == Joint::Hinge { "hinge" } else { "slide" };
    let slack_at = if feel.stiffness > 0.0 { -feel.preload / feel.stiffness } else { 0.0 };
    out.bodies += &format!(
        r#"<body name="{name}" gravcomp="{}">
<joint name="{name}" type="{kind}" pos="{}" axis="{}" range="{} {}" frictionloss="{}" damping="{}" armature="{}" stiffness="{}" springref="{slack_at}"/>
"#,
        u8::from(!feel.swings),
        vector(part.pivot),
        vector(part.axis),
        part.range[0],
        part.range[1],
        feel.friction,
        feel.damping,
        feel.armature,
        feel.stiffness,
    );
    let centre = part.solids.first().map_or(part.pivot, |solid| solid.centre);
    let size = part.solids.first().map_or(0.01, |solid| solid.shape.half_extents().length());
    out.bodies += &inertial(part.mass_kg, centre, size / 2.0);
    for (number, solid) in part.solids.iter().enumerate() {
        write_solid(out, &format!("{name}_solid{number}"), solid, Class::Button);
    }
    out.bodies += &(dressing.inside(name) + "</body>\n");
}

fn classes(model: &Model) -> (Class, Option<Class>) {
    match (model.fixed, &model.glassware, model.needs_socket) {
        _ if model.is_lump() => (Class::Lump, None),
        _ if model.covers.is_some() || model.wipes => (Class::Cover, None),
        (true, Some(_), Some(_)) => (Class::Hull, Some(Class::Wall)),
        (true, ..) => (Class::Fixed, None),
        (_, Some(_), Some(_)) => (Class::TubeHull, Some(Class::TubeWall)),
        (_, None, Some(_)) => (Class::Tool, None),
        (_, glassware, None) => (Class::Hull, glassware.as_ref().map(|_| Class::Wall)),
    }
}

/// A vessel's floor or foot puts its centre of mass below the middle.
fn shell_centre(model: &Model) -> DVec3 {
    let footed = model.glassware.as_ref().is_some_and(|glassware| glassware.foot.is_some());
    let share = match model.needs_socket {
        Some(_) => 0.5,
        None if footed => 0.3,
        None => 0.4,
    };
    DVec3::Z * model.height() * share
}

fn shell_inertial(model: &Model) -> String {
    let (radius, height) = (model.radius(), model.height());
    let gyration = (radius * radius / 2.0 + height * height / 12.0).sqrt();
    inertial(model.mass_kg, shell_centre(model), gyration)
}

fn write_solid(out: &mut Sections, name: &str, solid: &Solid, class: Class) {
    let (form, at) = (form_of(out, name, solid), vector(solid.centre));
    out.bodies += &format!("<geom name=\"{name}\" {form} pos=\"{at}\" {class}/>\n");
}

/// The attributes that give its shape. A mesh is added to the assets under this name.
pub(super) fn form_of(out: &mut Sections, name: &str, solid: &Solid) -> String {
    const SIDES: u32 = 16;
    match solid.shape {
        Shape::Capsule { radius, half_height: ..1e-9 } => {
            format!(r#"type="sphere" size="{radius}""#)
        }
        Shape::Box { half } => format!(r#"type="box" size="{}""#, vector(half)),
        Shape::Cylinder { radius, half_height } => {
            format!(r#"type="cylinder" size="{radius} {half_height}""#)
        }
        Shape::Capsule { radius, half_height } => {
            format!(r#"type="capsule" size="{radius} {half_height}""#)
        }
        Shape::Frustum { bottom_radius, top_radius, half_height } => {
            let corners = (0..SIDES).flat_map(|side| {
                let outward = DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES));
                [(bottom_radius, -half_height), (top_radius, half_height)]
                    .map(|(radius, z)| vector((outward * radius).extend(z)))
            });
            let corners = corners.collect::<Vec<_>>().join(" ");
            out.assets += &format!("<mesh name=\"{name}\" vertex=\"{corners}\"/>\n");
            format!(r#"type="mesh" mesh="{name}""#)
        }
    }
}

/// Rubber on glass. MuJoCo scales a contact's give by the inverse of the mass, which is undone here:
/// light things would sink into the pads, and heavy ones lose touch with them at the least jolt.
pub(super) fn write_pad_contacts(out: &mut Sections, geom: &str, kg: f64) {
    const GIVE_PER_KG: f64 = 0.06;
    let impedance = 1.0 / (1.0 + GIVE_PER_KG * kg);
    for pad in &out.pads {
        out.contacts += &format!(
            "<pair geom1=\"{pad}\" geom2=\"{geom}\" condim=\"4\" friction=\"1 1 0.005 0 0\" solref=\"0.01 1\" solreffriction=\"0 -{STICKING}\" solimp=\"{impedance} {impedance} 0.001\"/>\n"
        );
    }
}

/// A floor and rings of staves, whose inner faces follow the cavity.
fn walls(cavity: &Cavity, class: Class) -> String {
    const STAVES: u32 = 12;
    const HALF_THICKNESS: f64 = 0.001;
    // A rounded bottom is left to the floor.
    const SHORTEST: f64 = 0.005;
    let stretches =
        || cavity.profile().windows(2).filter(|pair| pair[0].distance(pair[1]) > SHORTEST);
    let half_floor = stretches().next().map_or(cavity.lip().x, |pair| pair[0].x);
    let half_depth = cavity.floor() / 2.0;
    let mut xml = format!(
        "<geom type=\"cylinder\" size=\"{half_floor} {half_depth}\" pos=\"0 0 {half_depth}\" {class}/>\n"
    );
    for pair in stretches() {
        let (middle, along) = ((pair[0] + pair[1]) / 2.0, pair[1] - pair[0]);
        let half_width = pair[0].x.max(pair[1].x) * (PI / f64::from(STAVES)).tan();
        let half = vector(DVec3::new(HALF_THICKNESS, half_width, along.length() / 2.0));
        let stave = DPose3::from_parts(
            DVec3::new(middle.x + HALF_THICKNESS, 0.0, middle.y),
            DQuat::from_rotation_y(along.x.atan2(along.y)),
        );
        for number in 0..STAVES {
            let turn = DPose3::rotation(DVec3::Z * TAU * f64::from(number) / f64::from(STAVES));
            xml += &format!(
                "<geom type=\"box\" size=\"{half}\" {} {class}/>\n",
                placement(&(turn * stave))
            );
        }
    }
    xml
}

/// It starts to move at 1 N, and bottoms out at 2.5 N.
fn sprung_key(name: &str, button: &Button, dressing: &dyn Dressing) -> String {
    let stiffness = 1.5 / button.travel;
    format!(
        r#"<body name="{name}" pos="{top}" gravcomp="1">
<joint name="{name}" type="slide" axis="0 0 -1" range="0 {travel}" stiffness="{stiffness}" springref="{preload}" armature="0.2" damping="15"/>
{inertial}<geom type="box" size="{half} {half} 0.005" pos="0 0 -0.005" {class}/>
{more}</body>
"#,
        top = vector(button.top),
        travel = button.travel,
        preload = -1.0 / stiffness,
        inertial = inertial(0.005, DVec3::ZERO, button.radius),
        half = button.radius * 0.85,
        class = Class::Button,
        more = dressing.inside(name),
    )
}
