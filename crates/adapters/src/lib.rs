//! Outside formats that are costly to compile. Nothing here decides anything about a task.

pub mod chat;
pub mod dataset;
pub mod document;
pub mod mcp;
mod media;
pub mod openpi;
pub mod python;
mod still;
mod video;
mod yuv;

pub use media::Encoders;
pub use still::{jpeg, png};
pub use video::{Audience, Mp4Writer};
