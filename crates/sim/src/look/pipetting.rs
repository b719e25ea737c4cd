//! Pipettes, their tips and stands, and the lettering of a well plate.

use glamx::{DPose3, DQuat, DVec2, DVec3, Vec2};
use labwright_render::{Item, Material, Wrap, srgb};
use labwright_world::catalogue::{Finish, Solid, TIP_SOLIDS, TipSupply};
use labwright_world::truth::Tips;
use labwright_world::{Cavity, Model};

use super::geometry::Geometry;
use super::labware::{material, solids};
use super::noise::speck;
use super::text::Canvas;

const WHITE: Finish = Finish::Plastic([232, 234, 236]);
const SLATE: Finish = Finish::Plastic([70, 78, 90]);
const INK: [u8; 4] = [30, 34, 42, 255];

/// What never changes, if the model is one of these.
pub(super) fn items(model: &Model) -> Option<Vec<Item>> {
    match (&model.cavity, &model.tips, model.wells) {
        (Some(_), ..) if model.takes_tips() => Some(micropipette(model)),
        (Some(bore), ..) if model.draws.is_some() => Some(bulb_pipette(model, bore)),
        (_, Some(supply), _) => Some(stand(model, supply)),
        (.., Some(counts)) => Some(plate(model, counts)),
        _ => None,
    }
}

/// The tip that a pipette has on, or those in a stand's box and bin.
pub(super) fn tips(model: &Model, tips: Tips) -> Option<Item> {
    let plastic = Material::glass(srgb(226, 232, 238), 0.5);
    let Some(supply) = &model.tips else {
        let bore = model.cavity.as_ref().filter(|_| tips.worn)?;
        let mut outside = wall(bore, 0.0004);
        let mouth = outside[outside.len() - 1];
        outside.extend([DVec2::new(0.0006, 0.0), DVec2::new(0.0006, 0.006)].map(|by| mouth + by));
        return Some(Geometry::turned(&outside, 12).into_item(plastic));
    };
    let half = model.solids.last()?.shape.half_extents();
    let (radius, length) = (half.x, 2.0 * half.z);
    let outline = [(0.0005, 0.0), (0.7 * radius, 0.45 * length), (radius, length - 0.006)];
    let collar = [(radius + 0.0006, length - 0.006), (radius + 0.0006, length + 0.002)];
    let outline: Vec<_> = outline.into_iter().chain(collar).map(DVec2::from).collect();
    // Only the necks of those in the box stand out of it.
    let neck = [DVec2::new(radius, length - 0.018), outline[2], outline[3], outline[4]];
    let waiting = (0..supply.tips.len()).filter(|&place| tips.has(place));
    let waiting = waiting.map(|place| Geometry::turned(&neck, 8).shifted(supply.tips[place]));
    let discarded = (0..tips.count).map(|number| {
        let way = DVec2::from_angle(2.4 * f64::from(number));
        let across = (0.021 - radius) * (0.7 + 0.3 * f64::from(speck(number, 1)));
        let lean = DQuat::from_axis_angle(way.perp().extend(0.0), (2.0 * across / length).asin());
        let foot = supply.bin - (way * across).extend(0.003);
        Geometry::turned(&outline, 6).at(DPose3::from_parts(foot, lean))
    });
    let opaque = Material::plastic(srgb(226, 232, 238), 0.6);
    Some(Geometry::from_iter(waiting.chain(discarded)).into_item(opaque))
}

fn wall(bore: &Cavity, thickness: f64) -> Vec<DVec2> {
    bore.profile().iter().map(|point| *point + DVec2::X * thickness).collect()
}

fn ends(solid: &Solid) -> (f64, f64, f64) {
    let half = solid.shape.half_extents();
    (half.x, solid.centre.z - half.z, solid.centre.z + half.z)
}

fn turned(outline: &[(f64, f64)], finish: Finish) -> Item {
    let outline: Vec<_> = outline.iter().copied().map(DVec2::from).collect();
    Geometry::turned(&outline, 20).into_lasting_item(material(finish, None))
}

/// A nozzle, an ejector sleeve, a handle with a soft grip, and a button in the colour of its size.
fn micropipette(model: &Model) -> Vec<Item> {
    let [nozzle, sleeve, handle] = [0, 1, 2].map(|at| &model.solids[TIP_SOLIDS + at]);
    let (colour, grip) = (handle.finish, model.grips[0]);
    let ((thin, end, _), (thick, cuff, _), (wide, shoulder, top)) =
        (ends(nozzle), ends(sleeve), ends(handle));
    let (low, high, crown) = (grip.low - 0.008, grip.high, top - 0.012);
    let band = |from: f64, to: f64, finish| turned(&[(wide, from), (wide, to)], finish);
    vec![
        turned(&[(0.0, end), (0.7 * thin, end), (thin, end + 0.012), (thin, cuff)], WHITE),
        turned(&[(thin, cuff), (thick, cuff + 0.004), (thick, shoulder)], SLATE),
        turned(&[(thick, shoulder), (wide - 0.002, shoulder), (wide, shoulder + 0.003)], SLATE),
        band(shoulder + 0.003, shoulder + 0.011, colour),
        band(shoulder + 0.011, low, WHITE),
        band(low, high, SLATE),
        turned(&[(wide, high), (wide, crown - 0.004), (wide - 0.004, crown), (0.0, crown)], WHITE),
        turned(&[(0.004, crown), (0.004, top - 0.006)], Finish::Steel),
        turned(&[(0.0, top - 0.006), (0.01, top - 0.006), (0.009, top), (0.0, top)], colour),
    ]
}

/// Graduated glass under its bulb.
fn bulb_pipette(model: &Model, bore: &Cavity) -> Vec<Item> {
    const WALL: f64 = 0.0006;
    let glass = Geometry::turned(&wall(bore, WALL), 12).into_item(material(Finish::Glass, None));
    let most_ml = model.draws.as_ref().map_or(0.0, |draws| draws.ml[1]);
    let (radius, top) = (bore.lip().x + WALL + 0.0001, bore.lip().y);
    let ring = |low: f64, high: f64, radius: f64| {
        Geometry::turned(&[DVec2::new(radius, low), DVec2::new(radius, high)], 12)
    };
    let marks = (1..=10).map(|tenth| bore.level(most_ml * f64::from(tenth) / 10.0));
    let marks = Geometry::from_iter(marks.map(|level| ring(level, level + 0.0008, radius)));
    let bulb = &model.solids[model.solids.len() - 1..];
    let neck = ring(top - 0.008, top + 0.004, radius + 0.001);
    let mut items = solids(bulb, None);
    items.push(neck.into_item(material(bulb[0].finish, None)));
    items.extend([glass, marks.into_item(Material::matte(srgb(36, 62, 130)))]);
    items
}

/// All but the tips, with a deck in their box.
fn stand(model: &Model, supply: &TipSupply) -> Vec<Item> {
    let mut body = model.solids[..model.solids.len() - supply.tips.len()].to_vec();
    if let (Some(wall), [first, .., last]) = (body.last().copied(), &supply.tips[..]) {
        let (top, margin) = (ends(&wall).2, DVec3::new(0.01, 0.01, 0.0));
        let (low, high) = (first.with_z(top - 0.003) - margin, last.with_z(top - 0.001) + margin);
        body.push(Solid::block(low.into(), high.into(), wall.finish));
    }
    solids(&body, None)
}

/// With letters down its left edge, and numbers along its front.
fn plate(model: &Model, [rows, columns]: [u32; 2]) -> Vec<Item> {
    const TEXELS_PER_METRE: f64 = 3000.0;
    const INSET: f64 = 0.006;
    let half = model.solids[0].shape.half_extents();
    let texel = |x: f64, y: f64| (DVec2::new(y + half.y, x + half.x) * TEXELS_PER_METRE).as_vec2();
    let mut canvas = Canvas::new(texel(half.x, half.y), [30, 34, 42, 0]);
    let mut print = |text: String, at: Vec2| canvas.write(&text, 34.0, at, 0.5, INK);
    for (row, letter) in (0..rows).zip('A'..) {
        let seat = model.seats[(row * columns) as usize].point();
        print(letter.into(), texel(seat.x, INSET - half.y));
    }
    for (number, seat) in (1..=columns).zip(&model.seats) {
        print(number.to_string(), texel(half.x - INSET, seat.point().y));
    }
    let top = DVec3::Z * (2.0 * half.z + 0.0002);
    let sheet = Geometry::rectangle(top, DVec3::Y * half.y, DVec3::X * -half.x);
    let mut items = solids(&model.solids, None);
    items.push(sheet.into_item(Material::decal(canvas.into_texture(Wrap::Clamp))));
    items
}
