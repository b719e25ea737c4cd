//! Episodes, certification, evaluation and reports.
//!
//! Whatever plays many episodes does so on rayon's current pool, with the same results at any
//! thread count.

mod certify;
mod episode;
mod evaluate;
mod fingerprint;
mod manners;
mod moments;
mod policy;
mod progress;
pub mod report;
pub mod review;
pub mod suite;
mod task;

pub use certify::{
    Certificate, Certification, CertifyOptions, Recovery, Showcase, Skipped, WrongRun, certify,
};
pub use episode::{Episode, EpisodeResult, Failure, Outcome, Played, Recording};
pub use evaluate::{Episodes, Results, Settings, Summary, evaluate};
pub use fingerprint::{Engine, engine};
pub use labwright_expert::Stopped;
pub use labwright_world::{Split, Start};
pub use manners::Manners;
pub use moments::Moments;
pub use policy::{Policy, RandomActions, UnknownPolicy};
pub use progress::{Observer, Progress, Stage};
pub use review::Finding;
pub use task::{
    Edits, Labware, ObjectOverview, Overview, StartError, StepOverview, Task, TaskError, check,
};
