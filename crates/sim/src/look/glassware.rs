//! An empty vessel, from its profiles.

use std::f64::consts::TAU;

use glamx::DVec2;
use labwright_render::{Item, Material, srgb};
use labwright_world::Cavity;
use labwright_world::catalogue::{Finish, Glassware};

use super::geometry::{Geometry, filleted};
use super::{labware, marks, volumetry};

/// Facets round a vessel of this radius, and round what it holds.
pub(super) fn sides(cavity: &Cavity) -> u32 {
    let radius = cavity.profile().iter().map(|point| point.x).fold(0.0, f64::max);
    4 * (radius.sqrt() * 40.0).round().clamp(4.0, 10.0) as u32
}

pub(super) fn items(glassware: &Glassware, cavity: &Cavity, label: Option<&str>) -> Vec<Item> {
    let mut items = body(glassware, cavity);
    if volumetry::has_one_mark(glassware) {
        items.extend(volumetry::mark(glassware, cavity));
    } else {
        items.extend(marks::graduations(glassware, cavity, label.is_some()));
    }
    items.extend(label.into_iter().flat_map(|text| marks::label(glassware, cavity, text)));
    items
}

fn body(glassware: &Glassware, cavity: &Cavity) -> Vec<Item> {
    let sides = sides(cavity);
    let (base, lip) = (glassware.outside[0], glassware.outside[glassware.outside.len() - 1]);
    let wall = lip.x - cavity.lip().x;
    let flat = base.y + wall / 2.0 < cavity.floor() && base.x > cavity.profile()[0].x + 0.9 * wall;

    // A round bottom's profile starts beside its lowest point, not at it.
    let bottom = if flat { base.y } else { 0.0 };
    let bead = (0.8 * wall).max(0.001);
    let mut outside = vec![DVec2::new(0.0, bottom)];
    outside.extend(&glassware.outside);
    outside.last_mut().expect("it has points").y -= bead;
    let outside = filleted(&outside, 2.0 * wall, 3);

    let (thin, thick) = materials(glassware.finish);
    let mut walls = vec![Geometry::turned(&outside, sides)];
    if glassware.finish != Finish::Glass {
        walls.push(Geometry::turned(&hollow(cavity), sides).reversed());
    }

    // Where sight runs through much glass it shows: at the rim, and round the floor.
    let middle = DVec2::new(cavity.lip().x + bead * 0.9, lip.y - bead);
    let rim = (0..=6).map(|step| middle + DVec2::from_angle(TAU * f64::from(step) / 6.0) * bead);
    let mut edges = vec![Geometry::smoothly_turned(&rim.collect::<Vec<_>>(), sides)];
    if flat {
        let (inner, floor) = (cavity.profile()[0].x, cavity.floor());
        let heel =
            [(inner - wall, base.y + 0.0003), (inner + 0.5 * wall, floor), (inner, floor + wall)];
        edges.push(Geometry::smoothly_turned(&heel.map(DVec2::from), sides));
    }
    // What an opaque vessel holds would show through a coarse wall.
    let is_clear = glassware.finish == Finish::Glass;
    let dress = if is_clear { Geometry::into_lasting_item } else { Geometry::into_item };
    let mut items =
        vec![dress(Geometry::from_iter(walls), thin), dress(Geometry::from_iter(edges), thick)];
    items.extend(glassware.foot.map(|foot| {
        let plastic = Material::plastic(srgb(38, 98, 182), 0.5);
        Geometry::cylinder(foot.x, 0.0, foot.y, 0.0025, 28).into_lasting_item(plastic)
    }));
    items
}

/// The cavity's outline from the middle of its floor to its lip.
pub(super) fn hollow(cavity: &Cavity) -> Vec<DVec2> {
    [DVec2::new(0.0, cavity.floor())].into_iter().chain(cavity.profile().iter().copied()).collect()
}

/// For the wall, and for the thick edges.
fn materials(finish: Finish) -> (Material, Material) {
    match finish {
        Finish::Glass => (
            Material::glass(srgb(226, 242, 246), 0.085),
            Material::glass(srgb(206, 230, 234), 0.42),
        ),
        other => (labware::material(other, None), labware::material(other, None)),
    }
}
