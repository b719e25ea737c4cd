//! Makes a scene behave and look like a lab.
