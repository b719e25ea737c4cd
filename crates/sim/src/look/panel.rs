//! An instrument's buttons, display and trim.

use glamx::{DVec2, DVec3, Vec2};
use labwright_render::{Color, Item, Material, Wrap, srgb};
use labwright_world::Model;
use labwright_world::catalogue::Button;

use super::geometry::Geometry;
use super::labware;
use super::text::{Canvas, Paragraph};
use crate::instruments::{Display, Instrument};

/// How far the screen stands out from the housing.
const PROUD: f64 = 0.0008;

/// In the button's frame, whose origin is the middle of its top. It is read from +x.
pub(super) fn button(button: &Button) -> Vec<Item> {
    const WHITE: [u8; 4] = [255; 4];
    let body = Geometry::cylinder(button.radius, -0.01, 0.0, 0.002, 20);
    // One digit can stand twice as tall as a word.
    let tall = if button.name.len() == 1 { 1.0 } else { 0.5 };
    let mut canvas = Canvas::new(Vec2::new(64.0 / tall as f32, 64.0), [255, 255, 255, 0]);
    let name = Paragraph::fitted(&button.name.to_uppercase(), canvas.size(), 12.0, 64.0);
    canvas.write_centred(&name, canvas.size() / 2.0, WHITE);
    let half = 0.8 * button.radius;
    let print = Geometry::rectangle(DVec3::Z * 0.0001, DVec3::Y * half, DVec3::X * -half * tall);
    vec![
        body.into_lasting_item(Material::plastic(srgb(226, 92, 30), 0.4)),
        print.into_item(Material::decal(canvas.into_texture(Wrap::Clamp))),
    ]
}

/// The unit and the pointer on top of this part, if it is a knob.
pub(super) fn knob_print(model: &Model, part: usize) -> Vec<Item> {
    const WHITE: [u8; 4] = [255; 4];
    let setting = model.settings.iter().find(|own| model.knob(own.dial) == Some(part));
    let (Some(setting), Some(body)) = (setting, model.parts[part].solids.first()) else {
        return Vec::new();
    };
    let mut canvas = Canvas::new(Vec2::splat(96.0), [255, 255, 255, 0]);
    let unit = Paragraph::fitted(setting.dial.unit(), Vec2::new(84.0, 56.0), 12.0, 56.0);
    canvas.write_centred(&unit, Vec2::new(48.0, 58.0), WHITE);
    canvas.fill(Vec2::new(43.0, 0.0), Vec2::new(53.0, 28.0), WHITE);
    let half = body.shape.half_extents();
    let (top, side) = (body.centre + DVec3::Z * (half.z + 0.0001), 0.78 * half.x);
    let print = Geometry::rectangle(top, DVec3::Y * side, DVec3::X * -side);
    vec![print.into_item(Material::decal(canvas.into_texture(Wrap::Clamp)))]
}

/// In the instrument's frame: its trim, and the bezel round its screen.
pub(super) fn trim(instrument: &dyn Instrument, model: &Model) -> Vec<Item> {
    let mut items = labware::solids(&instrument.trim(model), None);
    let Some(Display { model_from_screen, half_size }) = instrument.display(model) else {
        return items;
    };
    let half = (half_size + DVec2::splat(0.002)).extend(0.003);
    let bezel = Geometry::block(DVec3::Z * (PROUD - 0.0002 - half.z), half, 0.0015, 1);

    items.push(bezel.at(model_from_screen).into_item(Material::plastic(srgb(30, 33, 38), 0.5)));
    items
}

/// In the instrument's frame.
pub(super) fn screen(display: &Display, text: &str) -> Item {
    const ROWS: f64 = 72.0;
    let size = (display.half_size * ROWS / display.half_size.y).as_vec2();
    let mut canvas = Canvas::new(size, [10, 22, 26, 255]);
    let margin = 0.2 * size.y;
    let height = (1.05 * size.y).min((size.x - 2.0 * margin) / super::text::width(text));
    let end = Vec2::new(size.x - margin, 0.45 * size.y);
    canvas.write(text, height, end, 1.0, [140, 255, 214, 255]);
    let [right, up] = [DVec3::X * display.half_size.x, DVec3::Y * display.half_size.y];
    let lit = Material::unlit(Color::ONE).with_texture(canvas.into_texture(Wrap::Clamp));
    let item = Geometry::rectangle(DVec3::Z * PROUD, right, up).at(display.model_from_screen);
    Item { casts_shadow: false, ..item.into_item(lit) }
}
