//! A volumetric flask's mark, a burette's scale, and a funnel.

use glamx::{DVec2, Vec2};
use labwright_render::{Item, Material, Wrap, srgb};
use labwright_world::catalogue::{Finish, Glassware, Solid};
use labwright_world::cavity::Surface;
use labwright_world::{Cavity, Model};

use super::geometry::Geometry;
use super::marks::{ENAMEL, Patch, number};
use super::text::{self, Canvas};

const TEXELS_PER_METRE: f64 = 5000.0;
const CLEAR: [u8; 4] = [ENAMEL[0], ENAMEL[1], ENAMEL[2], 0];

/// Its one graduation is its size.
pub(super) fn has_one_mark(glassware: &Glassware) -> bool {
    glassware.graduation_ml == Some(glassware.nominal_ml)
}

/// A ring round the neck, with the size printed above it.
pub(super) fn mark(glassware: &Glassware, cavity: &Cavity) -> [Item; 2] {
    const HALF_LINE: f64 = 0.0006;
    let level = cavity.level(glassware.nominal_ml);
    let radius = glassware.outside[glassware.outside.len() - 1].x;
    let ring = [-HALF_LINE, HALF_LINE].map(|up| DVec2::new(radius + 0.0002, level + up));
    let enamel = Material::matte(srgb(ENAMEL[0], ENAMEL[1], ENAMEL[2]));

    let size = format!("{} mL", number(glassware.nominal_ml));
    let patch = Patch { low: level + 0.008, high: level + 0.018, width: 1.9 * radius, facing: 0.0 };
    let mut canvas = blank(patch);
    let height = (canvas.size().x / text::width(&size)).min(canvas.size().y);
    canvas.write(&size, height, canvas.size() / 2.0, 0.5, ENAMEL);
    [Geometry::turned(&ring, 24).into_item(enamel), printed(patch, &glassware.outside, canvas)]
}

/// Its tube is drawn as a thin wall, so that the level shows, and the rest as its solids.
pub(super) fn burette(model: &Model, tube: &Cavity) -> Vec<Item> {
    let is_tube = |solid: &&Solid| solid.finish == Finish::Glass && solid.centre.z > tube.floor();
    let rest: Vec<_> = model.solids.iter().filter(|solid| !is_tube(solid)).copied().collect();
    let outside: Vec<_> = tube.profile().iter().map(|point| *point + DVec2::X * 0.001).collect();
    let mut items = super::labware::solids(&rest, None);
    items
        .push(Geometry::turned(&outside, 20).into_item(Material::glass(srgb(226, 242, 246), 0.14)));
    items.extend(model.graduated_ml.map(|ml| burette_scale(tube, ml)));
    items
}

/// It counts down the tube, and ends where the tube narrows.
fn burette_scale(cavity: &Cavity, nominal_ml: f64) -> Item {
    const MARKS: u32 = 50;
    const FIGURES: f64 = 0.0085;
    let last = cavity.profile()[1];
    let under_the_last_ml = cavity.ml_under(Surface { up: glamx::DVec3::Z, level: last.y });
    let (zero, radius) = (cavity.level(under_the_last_ml + nominal_ml), last.x + 0.001);
    let patch =
        Patch { low: last.y - FIGURES, high: zero + FIGURES, width: 2.0 * radius, facing: 0.0 };
    let mut canvas = blank(patch);
    let size = canvas.size();
    for mark in 0..=MARKS {
        let share = f64::from(mark) / f64::from(MARKS);
        let down = (FIGURES + share * (zero - last.y)) / (patch.high - patch.low);
        let (y, main) = (down as f32 * size.y, mark % 5 == 0);
        let (length, half) = if main { (0.42, 2.0) } else { (0.25, 1.2) };
        canvas.fill(Vec2::new(0.0, y - half), Vec2::new(length * size.x, y + half), ENAMEL);
        if main {
            let figure = number(share * nominal_ml);
            let height =
                (0.54 * size.x / text::width("00")).min(0.54 * size.x / text::width(&figure));
            canvas.write(&figure, height, Vec2::new(0.45 * size.x, y), 0.0, ENAMEL);
        }
    }
    printed(patch, &[DVec2::new(radius, 0.0), DVec2::new(radius, patch.high)], canvas)
}

/// Open at both ends. Its solids are the stem, the cone and the collar.
pub(super) fn funnel(model: &Model) -> Vec<Item> {
    const RIM: f64 = 0.0012;
    let [stem, cone, collar] = model.solids[..] else { return Vec::new() };
    let (narrow, wide) = (stem.shape.half_extents().x, collar.shape.half_extents().x);
    let (middle, half, top) = (cone.centre.z, cone.shape.half_extents().z, model.height());
    let outline = [
        (0.7 * narrow, 0.0),
        (narrow, 0.008),
        (narrow, middle - half),
        (wide, middle + half),
        (wide, top),
    ];
    let rim = [(0.0, -2.0), (1.0, -1.0), (0.0, 0.0), (-1.0, -1.0), (0.0, -2.0)];
    let rim = rim.map(|point| DVec2::new(wide, top) + DVec2::from(point) * RIM);
    vec![
        Geometry::turned(&outline.map(DVec2::from), 28)
            .into_item(Material::glass(srgb(222, 238, 242), 0.22)),
        Geometry::smoothly_turned(&rim, 28).into_item(Material::glass(srgb(206, 230, 234), 0.5)),
    ]
}

fn blank(patch: Patch) -> Canvas {
    let size = DVec2::new(patch.width, patch.high - patch.low) * TEXELS_PER_METRE;
    Canvas::new(size.as_vec2(), CLEAR)
}

fn printed(patch: Patch, outside: &[DVec2], canvas: Canvas) -> Item {
    patch.geometry(outside, 0.0002).into_item(Material::decal(canvas.into_texture(Wrap::Clamp)))
}
