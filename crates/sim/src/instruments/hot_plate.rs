//! A hot plate that also stirs, and a stirrer that does not heat.

use glamx::DVec3;
use labwright_render::Item;
use labwright_world::catalogue::{Dial, Finish, Medium, Mixes, Seat, Setting, Solid, Tempers};
use labwright_world::{Model, ObjectState};

use super::panel::{self, HOUSING, Panel, SLATE};
use super::{Display, Instrument, Surroundings};
use crate::look::heat;

const PANEL: Panel = Panel { front: DVec3::new(0.115, 0.0, 0.0), width: 0.17 };
const TOP: f64 = 0.056;
/// The end of the id, and the plate's middle and radius. The large one is for tall vessels of a
/// litre or more, and stands back to leave the hand room at the knobs.
const SIZES: [(&str, f64, f64); 2] = [("", -0.04, 0.07), ("-large", -0.125, 0.105)];

pub(super) struct HotPlate;

impl Instrument for HotPlate {
    fn models(&self) -> Vec<Model> {
        let rpm = |least, initial| Setting {
            dial: Dial::Rpm,
            range: [least, 1500.0],
            step: 10.0,
            initial,
        };
        let celsius =
            Setting { dial: Dial::Celsius, range: [20.0, 300.0], step: 1.0, initial: 20.0 };
        let hot_plate = |size| Model {
            tempers: Some(Tempers { medium: Medium::Plate, celsius: [22.0, 300.0] }),
            settings: vec![celsius.clone(), rpm(0.0, 0.0)],
            ..body("hot plate", Finish::Steel, size)
        };
        let stirrer = |size| Model {
            settings: vec![rpm(50.0, 350.0)],
            ..body("magnetic stirrer", Finish::Plastic([246, 246, 244]), size)
        };
        let models = SIZES.into_iter().flat_map(|size| [hot_plate(size), stirrer(size)]);
        models.map(|model| PANEL.fit(model, &[])).collect()
    }

    fn respond(&self, _: &mut [f64], around: &mut Surroundings) {
        panel::respond(around);
    }

    fn display(&self, _: &Model) -> Option<Display> {
        Some(PANEL.display())
    }

    fn text(&self, own: &ObjectState) -> String {
        panel::text(own)
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let band = if model.tempers.is_some() { SLATE } else { Finish::Plastic([36, 92, 168]) };
        let (top, radius) = (model.seats[0].point(), model.seats[0].radius());
        let mut collar =
            Solid::cylinder(radius + 0.003, Panel::HEIGHT - 0.002, top.z - 0.008, band);
        collar.centre.x = top.x;
        [collar].into_iter().chain(PANEL.trim()).collect()
    }

    fn signs(&self, own: &ObjectState, _: f64) -> Vec<Option<Item>> {
        let heats = own.running && own.model.tempers.is_some();
        let plate = own.model.seats[0];
        vec![heats.then(|| heat::glow(plate.point(), plate.radius()))]
    }
}

fn body(kind: &str, top: Finish, (size, x, radius): (&str, f64, f64)) -> Model {
    let (side, joins) = (radius + 0.015, PANEL.front.x - Panel::DEPTH + 0.01);
    let centre = DVec3::new(x, 0.0, TOP);
    let mut plate = Solid::cylinder(radius, Panel::HEIGHT, centre.z, top);
    plate.centre.x = centre.x;
    Model {
        id: kind.replace(' ', "-") + size,
        kind: kind.into(),
        mass_kg: 2.5,
        fixed: true,
        solids: vec![
            Solid::block(
                [centre.x - radius - 0.005, -side, 0.0],
                [joins, side, Panel::HEIGHT],
                HOUSING,
            ),
            plate,
        ],
        seats: vec![Seat::Surface { centre, radius }],
        mixes: Some(Mixes::Magnetic),
        switches: true,
        ..Model::default()
    }
}
