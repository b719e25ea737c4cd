//! From pictures to points, and from points to shapes. All is in the base frame, whose z = 0 is the bench top.

mod clustering;
mod footprint;
mod outline;
mod points;
mod shape;

pub(crate) use clustering::{Cell, cell_of, levels, split};
pub(crate) use footprint::{core, holes};
pub(crate) use points::{Point, Selection, back_project, project};
pub(crate) use shape::{Shape, profile};

#[cfg(test)]
mod tests;
