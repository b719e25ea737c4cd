//! Stirring, shaking and swirling, told from the measured motion of tool and vessel.

use std::collections::VecDeque;
use std::f64::consts::PI;

use glamx::DVec3;
use labwright_world::{ObjectState, Truth};

use super::TICK_S;

/// A vessel's velocity over the last 0.8 s.
#[derive(Clone, Default)]
pub(super) struct Trail(VecDeque<DVec3>);

enum Oscillation {
    ToAndFro,
    Round,
}

impl Trail {
    const TICKS: usize = 40;

    pub fn record(&mut self, velocity: DVec3) {
        if self.0.len() == Self::TICKS {
            self.0.pop_front();
        }
        self.0.push_back(velocity);
    }

    /// Its kind and mean speed. Carrying a vessel, however far, turns its velocity too little.
    fn oscillation(&self) -> Option<(Oscillation, f64)> {
        const SLOWEST: f64 = 0.025;
        const LEAST_TURNING: f64 = 1.6 * PI;
        const LEAST_CIRCLING_PER_S: f64 = 3.0;
        let mean_speed = |ticks: usize| {
            self.0.iter().rev().take(ticks).map(|v| v.length()).sum::<f64>() / ticks as f64
        };
        if mean_speed(Self::TICKS / 4) < SLOWEST || mean_speed(Self::TICKS) < SLOWEST {
            return None;
        }
        let moving = self.0.iter().filter(|velocity| velocity.length() > SLOWEST / 2.0);
        let pairs = moving.clone().zip(moving.clone().skip(1));
        if pairs.clone().map(|(a, b)| a.angle_between(*b)).sum::<f64>() < LEAST_TURNING {
            return None;
        }
        let swept: f64 = pairs.map(|(a, b)| a.cross(*b).z).sum();
        let circling = swept.abs() / moving.map(|v| v.length_squared()).sum::<f64>() / TICK_S;
        let kind = if circling > LEAST_CIRCLING_PER_S {
            Oscillation::Round
        } else {
            Oscillation::ToAndFro
        };
        Some((kind, mean_speed(Self::TICKS)))
    }
}

/// Counts one tick of whatever agitates this vessel, and returns its strength: about 1 if brisk.
pub(super) fn tick(truth: &mut Truth, index: usize, trail: &Trail) -> f64 {
    const BRISK_SPEED: f64 = 0.1;
    const STRONGEST: f64 = 1.5;
    let vessel = &truth.objects[index];
    let stirring = (truth.objects.iter().enumerate())
        .filter(|&(other, tool)| tool.model.stirs && other != index)
        .find_map(|(other, tool)| Some((other, stirring_strength(tool, vessel)?)));
    let totals = &mut truth.objects[index].agitation;
    let mut strength = 0.0;
    if let Some((tool, stirred)) = stirring {
        totals.stirred_s += TICK_S;
        totals.stirrer = Some(tool);
        strength += stirred;
    }
    if let Some((kind, speed)) = trail.oscillation() {
        match kind {
            Oscillation::ToAndFro => totals.shaken_s += TICK_S,
            Oscillation::Round => totals.swirled_s += TICK_S,
        }
        strength += speed / BRISK_SPEED;
    }
    strength += super::mixers::tick(truth, index);
    strength.min(STRONGEST)
}

/// None unless the tool's end moves sideways in the contents, or on the floor of an empty vessel.
fn stirring_strength(tool: &ObjectState, vessel: &ObjectState) -> Option<f64> {
    const SLOWEST: f64 = 0.015;
    const NEAR_THE_FLOOR: f64 = 0.006;
    const BRISK_RADII_PER_S: f64 = 4.0;
    let speed = (tool.velocity - vessel.velocity).truncate().length();
    if speed < SLOWEST {
        return None;
    }
    let cavity = vessel.model.cavity.as_ref()?;
    let end = vessel.pose.inverse_transform_point(tool.pose.transform_point(DVec3::Z * 0.001));
    let dipped = vessel.surface.is_some_and(|surface| surface.depth_of(end) > 0.0)
        || end.z < cavity.floor() + NEAR_THE_FLOOR;
    (dipped && cavity.contains(end)).then(|| speed / cavity.radius_at(end.z) / BRISK_RADII_PER_S)
}
