//! Protocol text to a grounded procedure and its scene, with diagnostics.

pub mod procedure;

pub use procedure::{Amount, Motion, Operation, Place, Procedure, Step, Until};
