//! What joins a screw cap to its vessel.

use labwright_world::Layout;
use labwright_world::catalogue::Closure;

use super::{Sections, object_body, part_body, weld};

pub(crate) fn thread_weld(vessel: usize) -> String {
    format!("object{vessel}_thread")
}

/// The underside of a cap's top. It is all of the cap that its own vessel meets, since the rest
/// goes round the neck.
pub(super) fn liner(cap: &str, radius: f64, height: f64) -> String {
    const HALF_THICKNESS: f64 = 0.001;
    format!(
        "<geom name=\"{cap}_liner\" type=\"cylinder\" size=\"{radius} {HALF_THICKNESS}\" pos=\"0 0 {}\" contype=\"0\" conaffinity=\"0\"/>\n",
        height - HALF_THICKNESS,
    )
}

pub(super) fn write_threads(out: &mut Sections, layout: &Layout) {
    for (index, placed) in layout.objects.iter().enumerate() {
        let (Some(cap), Some(part)) = (placed.closure, placed.model.thread()) else { continue };
        let (vessel, cap, is_on) =
            (object_body(index), object_body(cap), placed.open == Some(false));
        out.equalities += &weld(&thread_weld(index), &part_body(index, part), &cap, is_on);
        out.contacts += &format!("<exclude body1=\"{vessel}\" body2=\"{cap}\"/>\n");
        let mut solids = placed.model.solids.iter();
        let seated = Closure::Cap.seated_at(&placed.model);
        if let Some(neck) = solids.rposition(|s| s.centre.z + s.shape.half_extents().z > seated) {
            out.contacts +=
                &format!("<pair geom1=\"{vessel}_solid{neck}\" geom2=\"{cap}_liner\"/>\n");
        }
    }
}
