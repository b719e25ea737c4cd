//! The skill program of a procedure, and its performance.
