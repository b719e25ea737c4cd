//! Plain data: reagents, labware, scenes and their variation, and [`Truth`].
//!
//! Geometry is in metres, in the robot's base frame: origin on the bench top, x forward, y left,
//! z up. Chemical amounts carry their unit in their name.

pub mod catalogue;
pub mod cavity;
pub mod cloth;
pub mod dispensing;
pub mod heat;
pub mod ink;
pub mod layout;
pub mod mixture;
pub mod person;
pub mod pouring;
pub mod reagent;
pub mod scene;
pub mod seed;
mod sensing;
pub mod truth;

pub use catalogue::{Catalogue, Model};
pub use cavity::Cavity;
pub use layout::{Layout, Placed};
pub use mixture::{EndPoint, Hue, Mixture, Portion};
pub use reagent::{Dosed, Reagent};
pub use scene::{Scene, SceneError, SceneObject, Variation};
pub use seed::{Split, Start};
pub use truth::{ObjectState, Truth};

/// Metres per second squared.
pub const GRAVITY: f64 = 9.81;
/// The temperature of the room and of everything not said to be hot or cold.
pub const ROOM_CELSIUS: f64 = 22.0;
/// One drop, from a dropper or a burette.
pub const DROP_ML: f64 = 0.05;
