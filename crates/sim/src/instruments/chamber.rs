//! A drying oven and an incubator.

use labwright_world::Model;
use labwright_world::catalogue::{Finish, Solid};

use super::{Instrument, Surroundings, cabinet};

pub(super) struct Chamber;

impl Instrument for Chamber {
    fn models(&self) -> Vec<Model> {
        // Their doors hang on opposite sides, so that each has its own side of the bench.
        let ovens = cabinet::models("oven", 1.0, Finish::Plastic([74, 84, 98]));
        let incubators = cabinet::models("incubator", -1.0, Finish::Plastic([52, 126, 124]));
        [ovens, incubators].concat()
    }

    fn trim(&self, _: &Model) -> Vec<Solid> {
        cabinet::trim()
    }

    fn respond(&self, _: &mut [f64], _: &mut Surroundings) {}
}
