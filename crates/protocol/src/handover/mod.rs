//! Steps that are beyond the bench go to the person, where the rest can still be simulated.

pub(crate) mod gist;

use crate::diagnostic::Outcome;
use crate::grammar::{Clause, Unread};
use crate::ground::Draft;

/// What has been left to the person so far.
#[derive(Default)]
pub(crate) struct Handed {}

/// Takes a clause that is the person's by its words, before the robot's reader can mistake it.
pub(crate) fn claim(_draft: &mut Draft, _clause: &Clause) -> Option<Outcome> {
    None
}

/// Leaves to the person a clause that the robot cannot do, or gives its fault back.
pub(crate) fn instead(_draft: &mut Draft, unread: Unread) -> Outcome {
    Err(unread.fault)
}

pub(crate) fn close(_draft: &mut Draft) {}
