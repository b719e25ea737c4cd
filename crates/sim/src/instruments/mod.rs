//! Things on the bench that respond. A new one is a file here and a line in [`INSTRUMENTS`].

mod balance;

use glamx::{DPose3, DVec2};
use labwright_world::catalogue::Solid;
use labwright_world::{Catalogue, Model};

const INSTRUMENTS: &[&dyn Instrument] = &[&balance::Balance];

/// All labware and all instruments.
pub fn catalogue() -> Catalogue {
    Catalogue::labware().with(INSTRUMENTS.iter().map(|instrument| instrument.model()))
}

pub(crate) fn instrument(model: &Model) -> Option<&'static dyn Instrument> {
    INSTRUMENTS.iter().copied().find(|instrument| instrument.id() == model.id)
}

pub(crate) trait Instrument: Sync {
    fn id(&self) -> &'static str;
    fn model(&self) -> Model;
    fn display(&self) -> Display;
    /// Thin panels on its housing, which show but do not collide.
    fn trim(&self) -> Vec<Solid>;
    /// What the display says for a reading.
    fn text(&self, reading: f64) -> String;
    /// Its state when switched on, under this load.
    fn start(&self, load_g: f64) -> Vec<f64>;
    /// Lets one tick pass, and returns the reading.
    fn respond(&self, state: &mut [f64], senses: &Senses) -> f64;
}

/// What reaches an instrument from outside during one tick.
pub(crate) struct Senses<'a> {
    pub seconds: f64,
    /// The force down on its first seat, as a mass.
    pub load_g: f64,
    /// For each button, whether it went down in this tick.
    pub pressed: &'a [bool],
}

/// A flat screen. In its frame x runs along the text, y up the text, and z out of the screen.
pub(crate) struct Display {
    pub model_from_screen: DPose3,
    pub half_size: DVec2,
}
