//! Things on the bench that respond. A new one is a file here and a line in [`INSTRUMENTS`].

mod balance;
mod bath;
mod burette;
mod cabinet;
mod centrifuge;
mod chamber;
mod hot_plate;
mod lamp;
mod pan_balance;
mod panel;
mod pipette;
mod probe;
mod spectrophotometer;
mod vortex;
mod wash_bottle;

use glamx::{DPose3, DVec2};
use labwright_render::Item;
use labwright_world::catalogue::Solid;
use labwright_world::{Catalogue, Model, ObjectState, Truth};

use crate::rigid::Rigid;

const INSTRUMENTS: &[&dyn Instrument] = &[
    // Each on a line of its own.
    &balance::Balance,
    &hot_plate::HotPlate,
    &bath::WaterBath,
    &bath::IceBath,
    &lamp::Lamp,
    &vortex::VortexMixer,
    &burette::Burette,
    &probe::Meter,
    &probe::Paper,
    &spectrophotometer::Spectrophotometer,
    &wash_bottle::WashBottle,
    &chamber::Chamber,
    &centrifuge::Centrifuge,
    &pan_balance::PanBalance,
];

/// All labware and all instruments.
pub fn catalogue() -> Catalogue {
    let models = INSTRUMENTS.iter().enumerate().flat_map(|(index, instrument)| {
        instrument.models().into_iter().map(move |own| Model { instrument: Some(index), ..own })
    });
    Catalogue::labware().with(models)
}

pub(crate) fn instrument(model: &Model) -> Option<&'static dyn Instrument> {
    model.instrument.map(|index| INSTRUMENTS[index]).or_else(|| pipette::behaviour(model))
}

pub(crate) trait Instrument: Sync {
    /// Its sizes, smallest first.
    fn models(&self) -> Vec<Model>;

    /// Its own numbers at the start.
    fn start(&self, _around: &mut Surroundings) -> Vec<f64> {
        Vec::new()
    }

    /// Lets one tick pass.
    fn respond(&self, state: &mut [f64], around: &mut Surroundings);

    fn display(&self, _model: &Model) -> Option<Display> {
        None
    }

    /// What the display says.
    fn text(&self, _own: &ObjectState) -> String {
        String::new()
    }

    /// Thin panels on its housing, which show but do not collide.
    fn trim(&self, _model: &Model) -> Vec<Solid> {
        Vec::new()
    }

    /// What comes and goes on it, in its own frame: a flame, a lamp. Always as many.
    fn signs(&self, _own: &ObjectState, _seconds: f64) -> Vec<Option<Item>> {
        Vec::new()
    }
}

/// What an instrument feels and acts on during one tick. Nothing here knows the task.
pub(crate) struct Surroundings<'a> {
    /// Its own index among the objects.
    pub index: usize,
    /// The tick's length in the robot's time. Times the truth's `time_scale`, it is the lab's.
    pub seconds: f64,
    /// For each button, whether it went down in this tick.
    pub pressed: &'a [bool],
    pub truth: &'a mut Truth,
    pub rigid: &'a mut Rigid,
}

impl Surroundings<'_> {
    pub fn own(&mut self) -> &mut ObjectState {
        &mut self.truth.objects[self.index]
    }
}

/// A flat screen. In its frame x runs along the text, y up the text, and z out of the screen.
pub(crate) struct Display {
    pub model_from_screen: DPose3,
    pub half_size: DVec2,
}
