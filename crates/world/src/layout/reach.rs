//! The part of the bench that a robot works on.

use glamx::DVec2;

/// The default is the Panda's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    /// How much nearer to the arm things stand than they would to a Panda, in metres.
    pub nearer: f64,
    /// The height of what can stand under the hand as it starts.
    pub headroom: f64,
    /// Where a second arm stands.
    pub second_arm: Option<DVec2>,
}

impl Default for Reach {
    fn default() -> Self {
        Self { nearer: 0.0, headroom: 0.42, second_arm: None }
    }
}
