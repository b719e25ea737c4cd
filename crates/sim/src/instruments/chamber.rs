//! A drying oven and an incubator, each with its console on the roof.

use glamx::DVec3;
use labwright_world::catalogue::{Dial, Finish, Medium, Setting, Solid, Tempers};
use labwright_world::{Model, ObjectState, ROOM_CELSIUS};

use super::panel::{self, Panel};
use super::{Display, Instrument, Surroundings, cabinet};

const PANEL: Panel = Panel { front: DVec3::new(0.06, 0.0, cabinet::TOP), width: 0.16 };

pub(super) struct Chamber;

impl Instrument for Chamber {
    fn models(&self) -> Vec<Model> {
        let ovens = cabinet::models("oven", Finish::Plastic([74, 84, 98]));
        let incubators = cabinet::models("incubator", Finish::Plastic([52, 126, 124]));
        let ovens = ovens.into_iter().map(|body| heated(body, 250.0));
        ovens.chain(incubators.into_iter().map(|body| heated(body, 80.0))).collect()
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

    fn trim(&self, _: &Model) -> Vec<Solid> {
        [cabinet::trim(), PANEL.trim()].concat()
    }
}

fn heated(body: Model, hottest: f64) -> Model {
    let model = Model {
        tempers: Some(Tempers { medium: Medium::Air, celsius: [ROOM_CELSIUS, hottest] }),
        settings: vec![Setting {
            dial: Dial::Celsius,
            range: [20.0, hottest],
            step: 1.0,
            initial: 20.0,
        }],
        switches: true,
        ..body
    };
    PANEL.fit(model, &[])
}
