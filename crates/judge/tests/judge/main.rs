//! The judge against made-up runs, on both sides of each threshold.

mod agitating;
mod closures;
mod doors;
mod ending;
mod filling;
mod handling;
mod instruments;
mod pipetting;
mod run;
mod scooping;
mod specification;
mod throughout;
mod transferring;
mod waiting;
mod wiping;
