//! What can stand on the bench. Skills and checks ask a [`Model`] what it can do, never its name.

mod ability;
mod additions;
pub mod apparatus;
mod closures;
mod controls;
mod funnel;
mod holders;
mod microware;
mod model;
mod part;
mod pipette_stand;
mod pipettes;
mod prop;
mod props;
mod room;
mod rotor;
mod specimens;
mod tools;
mod vessels;
mod wipers;

use std::sync::Arc;

pub use ability::{Dial, Dispenses, Draws, Medium, Mixes, Sense, Setting, Tempers};
pub use closures::{Closure, THREAD_LEAD, THREAD_TURN};
pub use microware::{well_name, well_seat};
pub use model::{Button, Finish, Glassware, Grip, Model, Seat, Shape, Solid};
pub use part::{Feel, Handle, Joint, Part};
pub use prop::{FACES, Outside, Pinch, Prop, Role, Wall, face_up};
pub use specimens::{Crystal, Habit};

pub use pipette_stand::{KEYS, TipSupply};
pub use pipettes::{BULB_N, HOLDING_N, TIP_SOLIDS, TRIGGER_N};

/// The widest thing that the gripper may carry, in metres.
pub const WIDEST_GRIP: f64 = 0.072;

#[derive(Debug, thiserror::Error)]
pub enum CatalogueError {
    #[error("there is no labware called `{id}`; there is: {}", known.join(", "))]
    Unknown { id: String, known: Vec<String> },
    #[error("cannot read the labware table: {0}")]
    Unreadable(#[from] toml::de::Error),
    #[error("labware `{id}` {problem}")]
    Invalid { id: String, problem: &'static str },
}

#[derive(Debug, Clone)]
pub struct Catalogue {
    models: Vec<Arc<Model>>,
    /// Those that a user has added.
    reagents: Vec<crate::reagent::Entry>,
}

impl Catalogue {
    /// Everything passive: vessels, tools, holders and props. The simulator adds its instruments.
    pub fn labware() -> Self {
        let vessels = vessels::from_toml(include_str!("../../data/vessels.toml"))
            .expect("the built-in vessel table is tested");
        let models = vessels.into_iter().chain(tools::all()).chain(holders::all());
        let models = models.chain(specimens::all()).chain(wipers::all()).chain(closures::holders());
        let models =
            models.chain(microware::all()).chain(pipettes::all()).chain(pipette_stand::all());
        let models = models.chain(apparatus::all()).chain(props::all());
        Self { models: models.map(Arc::new).collect(), reagents: Vec::new() }
    }

    pub fn with(mut self, models: impl IntoIterator<Item = Model>) -> Self {
        self.models.extend(models.into_iter().map(Arc::new));
        self
    }

    pub fn get(&self, id: &str) -> Result<&Arc<Model>, CatalogueError> {
        self.models.iter().find(|model| model.id == id).ok_or_else(|| CatalogueError::Unknown {
            id: id.to_owned(),
            known: self.models.iter().map(|model| model.id.clone()).collect(),
        })
    }

    /// Within one kind, smallest first.
    pub fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        self.models.iter()
    }
}
