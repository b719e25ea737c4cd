//! A towel: point masses joined by threads that do not stretch, under a skin that shears and bends.
//!
//! MuJoCo keeps 50 contacts between a flex and any one thing, itself included, which is too few to
//! lie flat or in layers. So each point has a ball of its own, which meets the bench and the skin.

use glamx::DVec3;
use labwright_robot::Gripper;
use labwright_world::Placed;
use labwright_world::cloth::{Cloth, THICKNESS};

use super::{Class, Sections, vector};

/// Newton's method is too slow for so many points.
pub(super) const OPTIONS: &str = r#"integrator="discrete" cone="elliptic" solver="CG" jacobian="sparse" iterations="60" ls_iterations="20" tolerance="1e-6""#;

const CONTACT: &str = r#"solref="0.01 1" solimp="0.95 0.99 0.001""#;
/// Each is Young's modulus of a sheet 5 mm thick, in pascals, and its damping in seconds.
const SHEARING: [f64; 2] = [3e3, 0.001];
const BENDING: [f64; 2] = [2e4, 0.15];
/// The share of its speed that the air takes from each point in a second.
const DRAG: f64 = 2.0;

pub(crate) fn point_body(object: usize, point: usize) -> String {
    format!("object{object}_point{point}")
}

pub(super) fn write(out: &mut Sections, index: usize, towel: &Placed) {
    let (points, radius) = (Cloth::flat(&towel.pose).points, THICKNESS / 2.0);
    for (point, at) in points.iter().enumerate() {
        // Half way to equal masses, since contacts and threads are as soft as their points are light.
        let kg = towel.model.mass_kg * (Cloth::share_of(point) + 1.0 / points.len() as f64) / 2.0;
        let slide = |axis| {
            format!(r#"<joint type="slide" axis="{}" damping="{}"/>"#, vector(axis), kg * DRAG)
        };
        out.bodies += &format!(
            r#"<body name="{}" pos="{}"><inertial pos="0 0 0" mass="{kg}" diaginertia="1e-9 1e-9 1e-9"/>{}<geom size="{radius}" priority="1" friction="0.5" {}/></body>
"#,
            point_body(index, point),
            vector(*at),
            DVec3::AXES.map(slide).concat(),
            Class::Stitch,
        );
    }
    let bodies: Vec<_> = (0..points.len()).map(|point| point_body(index, point)).collect();
    let flex = |name: &str, dimensions: u8, elements: Vec<usize>, inside: &str| {
        let elements: Vec<_> = elements.iter().map(usize::to_string).collect();
        format!(
            "<flex name=\"object{index}_{name}\" group=\"3\" dim=\"{dimensions}\" radius=\"{radius}\" body=\"{}\" vertex=\"{}\" element=\"{}\">{inside}</flex>\n",
            bodies.join(" "),
            "0 0 0 ".repeat(points.len()),
            elements.join(" "),
        )
    };
    let elastic = |[young, damping]: [f64; 2], way: &str| {
        format!(
            r#"<elasticity young="{young}" poisson="0" thickness="0.005" damping="{damping}" elastic2d="{way}"/>"#
        )
    };
    let ghost = r#"<contact contype="0" conaffinity="0" selfcollide="none"/>"#;
    let skin = format!(
        r#"<contact {} selfcollide="none" priority="2" friction="1.6" {CONTACT}/>"#,
        Class::Skin
    );
    let triangles = || Cloth::triangles().flatten().collect();
    out.flexes += &flex("skin", 2, triangles(), &(skin + &elastic(SHEARING, "stretch")));
    out.flexes += &flex("bending", 2, triangles(), &(ghost.to_owned() + &elastic(BENDING, "bend")));
    out.flexes += &flex("threads", 1, Cloth::threads().flatten().collect(), ghost);
    out.equalities += &format!(
        "<flex flex=\"object{index}_threads\" solref=\"0.01 1\" solimp=\"0.9 0.95 0.001\"/>\n"
    );
}

/// A finger as cloth meets it, in its own frame. Triangles would pass through its boxes.
pub(super) fn fingertip(gripper: &Gripper) -> String {
    const RADIUS: f64 = 0.005;
    let (tip, root) = (gripper.reach + 0.01 - RADIUS, gripper.reach - 0.06);
    let rod = |x: f64| {
        format!(
            "<geom type=\"capsule\" size=\"{RADIUS}\" fromto=\"{x} {RADIUS} {tip} {x} {RADIUS} {root}\" priority=\"3\" friction=\"2\" solimp=\"0.99 0.998 0.002\" {}/>\n",
            Class::Fingertip
        )
    };
    [-0.004, 0.004].map(rod).concat()
}
