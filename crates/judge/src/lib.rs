//! The specification of a procedure, and the verdict on a run.
//!
//! A [`Specification`] says what must become so, in order and within what. A [`Judge`] holds it
//! against each `Truth` of a run. Neither knows who is driving the robot, or how.

mod accounts;
pub mod checks;
mod derive;
mod ending;
mod history;
mod judge;
mod ledger;
mod manners;
mod measurement;
mod specification;
mod throughout;
mod validate;
mod verdict;

pub use checks::{Check, Tolerance};
pub use ending::Ending;
pub use judge::Judge;
pub use manners::Attendance;
pub use measurement::{Measurement, Unit};
pub use specification::{Specification, Step};
pub use throughout::Throughout;
pub use validate::SpecificationError;
pub use verdict::{Failure, Reason, Status, StepVerdict, Verdict};
