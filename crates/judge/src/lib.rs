//! The specification of a procedure, and the verdict on a run.
