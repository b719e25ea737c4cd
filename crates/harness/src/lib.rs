//! Episodes, certification, evaluation and reports.
//!
//! Whatever plays many episodes does so on rayon's current pool, with the same results at any
//! thread count.

mod any_task;
pub mod bridged;
mod certify;
mod demonstrate;
mod environment;
mod episode;
mod fingerprint;
mod manners;
mod moments;
mod progress;
pub mod report;
pub mod review;
pub mod score;
mod solver;
pub mod suite;
mod task;
pub mod trial;

pub use any_task::{AnyTask, Conclusion, Senses};
pub use certify::{
    Certificate, Certification, CertifyOptions, Recovery, Showcase, Skipped, WrongRun, certify,
};
pub use demonstrate::{Frame, RESTING_FRAMES, demonstrate};
pub use environment::{Environment, Moment, Setup, Standing};
pub use episode::{
    ActionSpace, Actions, BadAction, Dimension, Driver, Episode, EpisodeResult, Eyes, Failure,
    Outcome, Perception, Played, Recording, Sensors,
};
pub use fingerprint::{Engine, engine, hash};
pub use labwright_expert::Stopped;
pub use labwright_robot::{ACTION_HZ, Description, Exposure, Picture, Rig, Robot};
pub use labwright_world::{Split, Start};
pub use manners::Manners;
pub use moments::Moments;
pub use progress::{Observer, Progress, Stage, in_turn};
pub use review::Finding;
pub use score::Summary;
pub use solver::{
    Actor, Baseline, Briefing, Connect, Lapse, Learned, Observation, RandomActions, Solver, Stepped,
};
pub use task::{
    Edits, Labware, ObjectOverview, Overview, StartError, StepOverview, Task, TaskError, check,
};
