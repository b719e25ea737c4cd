//! The physics of a layout as MuJoCo XML. Bodies are named by number, never by users' text.

mod arm;
mod closure;
mod cloth;
mod collision;
mod object;
mod prop;

use glamx::{DPose3, DVec3};
use labwright_robot::Description;
use labwright_world::Layout;
use labwright_world::catalogue::Role;

pub(crate) use arm::pad_geom;
pub(crate) use arm::{base_body, finger_body, hand_body, link_body};
pub(crate) use closure::thread_weld;
pub(crate) use cloth::point_body;
use collision::Class;
pub(crate) use object::solid_geom;
pub(crate) use object::{button_body, contents_body, object_body, part_body, walls_body};

pub(crate) const TIMESTEP: f64 = 0.004;

/// How fast friction at a pad damps out slip, per second. The discrete integrator allows any rate.
pub(crate) const STICKING: f64 = 5000.0;

/// Elliptic cones with a high `impratio` keep a pinched vessel from creeping. So does the discrete
/// integrator: under the others, contacts are solved without the servos' damping, and slip.
pub(crate) const OPTIONS: &str = r#"integrator="discrete" cone="elliptic" impratio="100" tolerance="1e-7" sleep_tolerance="5e-4""#;

/// More XML for the same model, such as what only shows.
pub(crate) trait Dressing {
    /// Elements for the inside of the named body, or of `world`.
    fn inside(&self, _body: &str) -> String {
        String::new()
    }

    /// Whole sections, such as `<asset>`.
    fn sections(&self) -> String {
        String::new()
    }
}

/// Physics alone.
pub(crate) struct Bare;

impl Dressing for Bare {}

#[derive(Default)]
struct Sections {
    assets: String,
    bodies: String,
    equalities: String,
    actuators: String,
    contacts: String,
    flexes: String,
    has_cloth: bool,
    /// The names of the finger pads written so far.
    pads: Vec<String>,
}

/// Joints come in this order: each arm's and its two fingers', then each object's.
pub(crate) fn document(layout: &Layout, robot: &Description, dressing: &dyn Dressing) -> String {
    let has_cloth = layout.objects.iter().any(|own| own.model.role() == Some(Role::Towel));
    let (options, memory, sleep) =
        if has_cloth { (cloth::OPTIONS, 24, "disable") } else { (OPTIONS, 8, "enable") };
    let mut sections = Sections { has_cloth, ..Sections::default() };
    for (index, arm) in robot.arms.iter().enumerate() {
        arm::write(&mut sections, collision::Limb { index, of: robot.arms.len() }, arm, dressing);
    }
    // Hollow walls double the cost of a step, so they are there only if something can go inside.
    let goes_inside =
        |model: &labwright_world::Model| model.needs_socket.is_some() || model.is_lump();
    let hollow = layout.objects.iter().any(|object| goes_inside(&object.model));
    for (index, object) in layout.objects.iter().enumerate() {
        object::write(&mut sections, index, object, hollow, dressing);
    }
    closure::write_threads(&mut sections, layout);
    let Sections { assets, bodies, equalities, actuators, contacts, flexes, .. } = sections;
    format!(
        r#"<mujoco model="labwright">
<compiler angle="radian"/>
<size memory="{memory}M"/>
<option timestep="{TIMESTEP}" {options}><flag sleep="{sleep}"/></option>
<default><geom group="3" friction="0.6 0.005 0.0001" solref="0.01 1" solimp="0.95 0.99 0.001"/></default>
<asset>
{assets}</asset>
<worldbody>
<geom name="bench" type="plane" size="1 1 0.1" {bench}/>
{world}{bodies}</worldbody>
<deformable>
{flexes}</deformable>
<contact>
{contacts}</contact>
<equality>
{equalities}</equality>
<actuator>
{actuators}</actuator>
{more}</mujoco>
"#,
        bench = Class::Fixed,
        world = dressing.inside("world"),
        more = dressing.sections(),
    )
}

/// A coupling between two bodies, for the equalities. One that starts engaged holds them as laid out.
pub(crate) fn weld(name: &str, first: &str, second: &str, engaged: bool) -> String {
    format!(
        "<weld name=\"{name}\" body1=\"{first}\" body2=\"{second}\" active=\"{engaged}\" torquescale=\"1\" solref=\"0.008 1\" solimp=\"0.999 0.9999 0.001\"/>\n"
    )
}

pub(crate) fn vector(v: DVec3) -> String {
    format!("{} {} {}", v.x, v.y, v.z)
}

/// The `pos` and `quat` attributes.
pub(crate) fn placement(pose: &DPose3) -> String {
    let q = pose.rotation;
    format!(r#"pos="{}" quat="{} {} {} {}""#, vector(pose.translation), q.w, q.x, q.y, q.z)
}

fn inertial(mass: f64, centre: DVec3, gyration: f64) -> String {
    let inertia = vector(DVec3::splat(mass * gyration * gyration));
    format!("<inertial pos=\"{}\" mass=\"{mass}\" diaginertia=\"{inertia}\"/>\n", vector(centre))
}
