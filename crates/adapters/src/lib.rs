//! Outside formats that are costly to compile. Nothing here decides anything about a task.

pub mod chat;
pub mod document;
mod media;
mod still;
mod video;

pub use media::Encoders;
pub use still::{jpeg, png};
pub use video::Mp4Writer;
