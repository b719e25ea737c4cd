//! What is printed or stuck on a vessel: graduations and its label.

use glamx::{DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Material, Wrap};
use labwright_world::Cavity;
use labwright_world::catalogue::{Glassware, Shape, Solid};

use super::geometry::{Geometry, Vertex};
use super::text::{self, Canvas, Paragraph, Rgba};

pub(super) const ENAMEL: Rgba = [22, 78, 160, 255];
const PAPER: Rgba = [252, 251, 246, 255];
const INK: Rgba = [16, 18, 24, 255];
const TEXELS_PER_METRE: f64 = 8000.0;
/// Texels of paper round a label's text.
const MARGIN: f32 = 9.0;
/// In texels.
const SMALLEST_TEXT: f32 = 17.0;
/// Radians of the vessel that a label may cover. The contents show on either side of it.
const LABEL_ARC: f64 = 1.85;
/// A label goes above the graduations if there is this much room.
const HEADROOM: f64 = 0.03;

/// A patch of the outside wall, `width` metres round it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    pub low: f64,
    pub high: f64,
    pub width: f64,
    /// Radians from +x to its middle.
    pub facing: f64,
}

impl Patch {
    /// It stands `lift` off the wall.
    pub fn geometry(self, outside: &[DVec2], lift: f64) -> Geometry {
        const COLUMNS: u32 = 8;
        let inner = outside.iter().map(|p| p.y).filter(|&z| self.low < z && z < self.high);
        let mut heights: Vec<_> = inner.chain([self.low, self.high]).collect();
        if radius_at(outside, self.low) != radius_at(outside, self.high) {
            heights
                .extend((1..5).map(|row| self.low + (self.high - self.low) * f64::from(row) / 5.0));
        }
        heights.sort_by(f64::total_cmp);
        let row = |z: f64| {
            let radius = radius_at(outside, z);
            let taper = (radius_at(outside, z - 0.001) - radius_at(outside, z + 0.001)) / 0.002;
            let vertex = |column| {
                let u = f64::from(column) / f64::from(COLUMNS);
                let around = DVec2::from_angle(self.facing + (u - 0.5) * self.width / radius);
                Vertex {
                    position: (around * (radius + lift)).extend(z),
                    normal: around.extend(taper),
                    uv: DVec2::new(u, (self.high - z) / (self.high - self.low)),
                }
            };
            (0..=COLUMNS).map(vertex).collect()
        };
        Geometry::sheet(heights.into_iter().map(row).collect())
    }
}

fn radius_at(outside: &[DVec2], height: f64) -> f64 {
    let pair = outside.windows(2).find(|pair| height <= pair[1].y);
    pair.map_or(outside[outside.len() - 1].x, |pair| {
        pair[0].lerp(pair[1], ((height - pair[0].y) / (pair[1].y - pair[0].y)).max(0.0)).x
    })
}

/// The height of the highest mark, if a label fits above it on a straight wall.
fn headroom(glassware: &Glassware, cavity: &Cavity) -> Option<f64> {
    let top_mark = glassware.graduation_ml.map(|_| cavity.level(glassware.nominal_ml))?;
    let slender = cavity.lip().y > 8.0 * cavity.profile()[0].x;
    (slender && cavity.lip().y - top_mark > HEADROOM).then_some(top_mark)
}

/// A scale whose marks stand at the true levels. It faces +x, unless a label does.
pub(super) fn graduations(glassware: &Glassware, cavity: &Cavity, labelled: bool) -> Option<Item> {
    let step = glassware.graduation_ml.filter(|&step| step > 0.0)?;
    let count = (glassware.nominal_ml / step + 1e-9).min(100.0) as u32;
    let top = cavity.level(glassware.nominal_ml);
    let pitch = (top - cavity.floor()) / f64::from(count.max(1));
    let radius = radius_at(&glassware.outside, top);
    let widest = (1..=count).map(|mark| text::width(&number(step * f64::from(mark))));
    let widest = f64::from(widest.fold(1.0, f32::max));
    let size = (0.85 * pitch).min(0.0085).min(1.25 * radius / widest);
    let tick = (0.5 * radius).min(0.011);
    let patch = Patch {
        low: cavity.floor(),
        high: (top + 1.8 * size).min(cavity.lip().y - 0.002),
        width: tick + (widest + 0.3) * size,
        facing: 0.0,
    };

    let scale = (36.0 / size).min(2000.0 / (patch.high - patch.low));
    let clear = [ENAMEL[0], ENAMEL[1], ENAMEL[2], 0];
    let mut canvas =
        Canvas::new((DVec2::new(patch.width, patch.high - patch.low) * scale).as_vec2(), clear);
    let rows = f64::from(canvas.size().y);
    let row = |height: f64| ((patch.high - height) / (patch.high - patch.low) * rows) as f32;
    let texels = |metres: f64| (metres * scale) as f32;
    let parts = if pitch > 0.012 && glassware.foot.is_some() { 5 } else { 2 };
    for mark in 1..=count * parts {
        let ml = step * f64::from(mark) / f64::from(parts);
        let (y, main) = (row(cavity.level(ml)), mark % parts == 0);
        let (start, half) = if main { (0.0, 0.0004) } else { (0.45 * tick, 0.00025) };
        let (low, high) =
            (Vec2::new(texels(start), y - texels(half)), Vec2::new(texels(tick), y + texels(half)));
        canvas.fill(low, high, ENAMEL);
        if main {
            canvas.write(
                &number(ml),
                texels(size),
                Vec2::new(texels(tick + 0.2 * size), y),
                0.0,
                ENAMEL,
            );
        }
    }
    if patch.high > top + 1.5 * size {
        let at = Vec2::new(texels(tick + 0.2 * size), row(top + size));
        canvas.write("mL", texels(0.75 * size), at, 0.0, ENAMEL);
    }

    let aside = (LABEL_ARC + patch.width / radius_at(&glassware.outside, top / 2.0)) / 2.0 + 0.06;
    let beside_label = labelled && headroom(glassware, cavity).is_none();
    let facings = if beside_label { vec![-aside, aside] } else { vec![0.0] };
    let scales = facings
        .into_iter()
        .map(|facing| Patch { facing, ..patch }.geometry(&glassware.outside, 0.0002));
    Some(Geometry::from_iter(scales).into_item(Material::decal(canvas.into_texture(Wrap::Clamp))))
}

pub(super) fn number(ml: f64) -> String {
    ((ml * 1000.0).round() / 1000.0).to_string()
}

/// Both sides of a paper label facing +x, cut to the size of its text. On a slender vessel the text may run upwards.
pub(super) fn label(glassware: &Glassware, cavity: &Cavity, text: &str) -> [Item; 2] {
    const BAND: Rgba = [34, 104, 190, 255];
    let (low, high) = label_zone(glassware, cavity);
    let radius = radius_at(&glassware.outside, high).min(radius_at(&glassware.outside, low));
    let most = DVec2::new((LABEL_ARC * radius).min(0.085), (high - low).min(0.06));
    let most = (most * TEXELS_PER_METRE).as_vec2();
    let fit = |room: Vec2| Paragraph::fitted(text, room - 2.0 * MARGIN, SMALLEST_TEXT, 130.0);
    let (across, upwards) = (fit(most), fit(Vec2::new(most.y, most.x)));
    let on_end = upwards.size > 1.3 * across.size;
    let (paragraph, most) =
        if on_end { (upwards, Vec2::new(most.y, most.x)) } else { (across, most) };

    let needed = Vec2::new(paragraph.width(), paragraph.height()) + 2.0 * MARGIN;
    let band = if on_end { 0.0 } else { (most.y - needed.y).clamp(0.0, 22.0) };
    let size = (needed + Vec2::new(24.0, band + 12.0)).max(most * Vec2::new(0.6, 0.0)).min(most);
    let mut canvas = Canvas::new(size, PAPER);
    canvas.fill(Vec2::ZERO, size.with_y(band), BAND);
    canvas.write_centred(&paragraph, (size + Vec2::Y * band) / 2.0, INK);
    let canvas = if on_end { canvas.on_end() } else { canvas };

    let size = canvas.size().as_dvec2() / TEXELS_PER_METRE;
    let patch = Patch { low: high - size.y, high, width: size.x, facing: 0.0 };
    let paper = Material::matte(Color::splat(0.85));
    let front = Material::matte(Color::ONE).with_texture(canvas.into_texture(Wrap::Clamp));
    let sheet = patch.geometry(&glassware.outside, 0.0004);
    [sheet.clone().into_item(front), sheet.reversed().into_item(paper)]
}

/// The heights between which a label may lie: the upper part of the longest stretch of wall.
fn label_zone(glassware: &Glassware, cavity: &Cavity) -> (f64, f64) {
    // On the bulb, since the neck must be left clear round its mark.
    if let (true, [_, low, _, high, _, _]) =
        (super::volumetry::has_one_mark(glassware), &glassware.outside[..])
    {
        return (low.y, (low.y + 3.0 * high.y) / 4.0);
    }
    if let Some(top_mark) = headroom(glassware, cavity) {
        return (top_mark + 0.012, cavity.lip().y - 0.004);
    }
    let stretches = glassware.outside.windows(2).map(|pair| (pair[0], pair[1]));
    let area = |(low, high): &(DVec2, DVec2)| (high.y - low.y) * (low.x + high.x);
    let (low, high) = stretches.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
    let (from, to) = match high.y - low.y {
        _ if high.x < low.x => (0.2, 0.55),
        short if short < 0.03 => (0.15, 0.85),
        long if long > 8.0 * low.x => (0.48, 0.86),
        _ => (0.42, 0.88),
    };
    (low.lerp(high, from).y, low.lerp(high, to).y)
}

/// A label that lies on the front edge of a holder's lowest box, to be read from +x.
pub(super) fn tag(solids: &[Solid], text: &str) -> Option<Item> {
    let base = solids.first()?;
    let Shape::Box { half } = base.shape else { return None };
    let room = DVec2::new(1.6 * half.y, (0.3 * half.x).clamp(0.01, 0.018));
    let most = (room * TEXELS_PER_METRE).as_vec2();
    let paragraph = Paragraph::fitted(text, most - 2.0 * MARGIN, SMALLEST_TEXT, most.y);
    let mut canvas = Canvas::new(most.with_x(paragraph.width() + 5.0 * MARGIN).min(most), PAPER);
    canvas.write_centred(&paragraph, canvas.size() / 2.0, INK);
    let size = canvas.size().as_dvec2() / TEXELS_PER_METRE;
    let centre = base.centre + DVec3::new(half.x - size.y / 2.0 - 0.002, 0.0, half.z + 0.0002);
    let sheet = Geometry::rectangle(centre, DVec3::Y * size.x / 2.0, DVec3::X * -size.y / 2.0);
    Some(sheet.into_item(Material::decal(canvas.into_texture(Wrap::Clamp))))
}
