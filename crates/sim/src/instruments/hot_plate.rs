//! A hot plate that also stirs, and a stirrer that does not heat.

use glamx::DVec3;
use labwright_render::Item;
use labwright_world::catalogue::{Dial, Finish, Medium, Mixes, Seat, Setting, Solid, Tempers};
use labwright_world::{Model, ObjectState};

use super::panel::{self, HOUSING, Panel, SLATE};
use super::{Display, Instrument, Surroundings};
use crate::look::heat;

const PANEL: Panel = Panel { front: DVec3::new(0.115, 0.0, 0.0), width: 0.17 };
const BACK: f64 = -0.115;
const TOP: DVec3 = DVec3::new(-0.04, 0.0, 0.056);
const RADIUS: f64 = 0.07;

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
        let hot_plate = Model {
            tempers: Some(Tempers { medium: Medium::Plate, celsius: [22.0, 300.0] }),
            settings: vec![celsius, rpm(0.0, 0.0)],
            ..body("hot plate", Finish::Steel)
        };
        let stirrer = Model {
            settings: vec![rpm(50.0, 350.0)],
            ..body("magnetic stirrer", Finish::Plastic([246, 246, 244]))
        };
        [hot_plate, stirrer].map(|model| PANEL.fit(model, &[])).into()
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
        let mut collar =
            Solid::cylinder(RADIUS + 0.003, Panel::HEIGHT - 0.002, TOP.z - 0.008, band);
        collar.centre.x = TOP.x;
        [collar].into_iter().chain(PANEL.trim()).collect()
    }

    fn signs(&self, own: &ObjectState, _: f64) -> Vec<Option<Item>> {
        let heats = own.running && own.model.tempers.is_some();
        vec![heats.then(|| heat::glow(TOP, RADIUS))]
    }
}

fn body(kind: &str, top: Finish) -> Model {
    let (side, joins) = (PANEL.width / 2.0, PANEL.front.x - Panel::DEPTH + 0.01);
    let mut plate = Solid::cylinder(RADIUS, Panel::HEIGHT, TOP.z, top);
    plate.centre.x = TOP.x;
    Model {
        id: kind.replace(' ', "-"),
        kind: kind.into(),
        mass_kg: 2.5,
        fixed: true,
        solids: vec![
            Solid::block([BACK, -side, 0.0], [joins, side, Panel::HEIGHT], HOUSING),
            plate,
        ],
        seats: vec![Seat::Surface { centre: TOP, radius: RADIUS }],
        mixes: Some(Mixes::Magnetic),
        switches: true,
        ..Model::default()
    }
}
