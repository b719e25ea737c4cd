//! Where the hand must be, at each tilt, for the held vessel's stream to fall into a mouth.
//!
//! The vessel tips away from the hand, so the hand passes over the top and never under the lip.

use glamx::{DVec2, DVec3};
use labwright_world::pouring::{lip_speed, spout};
use labwright_world::{Cavity, GRAVITY, ObjectState, Truth};

use crate::motion::{Load, Plan, Stance, Touching};

const KNOT_SPACING: f64 = 0.1;

/// A level, round opening.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mouth {
    pub centre: DVec3,
    pub radius: f64,
}

impl Mouth {
    /// A vessel's own, or that of the funnel which stands in it.
    pub fn of(truth: &Truth, vessel: usize) -> Result<Self, String> {
        let state = &truth.objects[vessel];
        let lip = state.model.cavity.as_ref().ok_or("it has no mouth")?.lip();
        let own = (state.pose.transform_point(DVec3::Z * lip.y), lip.x);
        let (centre, radius) = truth.funnel_in(vessel).map_or(own, ObjectState::funnel_mouth);
        Ok(Self { centre, radius })
    }
}

#[derive(Clone)]
pub(super) struct PourPath {
    pub load: Load,
    pub cavity: Cavity,
    pub powder: bool,
    pub mouth: Mouth,
    pub heading: f64,
    /// The least and the greatest tilt.
    pub tilts: [f64; 2],
    /// The lip's height over the mouth, at evenly spaced tilts from the least.
    heights: Vec<f64>,
}

impl PourPath {
    /// The path on which the lip stays as low as is clear.
    pub fn new(
        plan: &Plan,
        powder: bool,
        mouth: Mouth,
        heading: f64,
        tilts: [f64; 2],
    ) -> Result<Self, String> {
        const LOWEST: f64 = 0.008;
        const MARGIN: f64 = 0.006;
        let load = plan.load()?.clone();
        let cavity = load.model.cavity.clone().ok_or("it holds nothing")?;
        let mut path = Self { load, cavity, powder, mouth, heading, tilts, heights: Vec::new() };
        let knots = ((tilts[1] - tilts[0]) / KNOT_SPACING).ceil() as u32 + 1;
        let mut height: f64 = LOWEST;
        for knot in 0..=knots {
            let tilt = tilts[0] + f64::from(knot) * KNOT_SPACING;
            let clear = |height| {
                plan.clears(
                    &path.stance_at(tilt, height),
                    plan.opening(),
                    MARGIN,
                    Touching::default(),
                )
            };
            height = (height - 0.04).max(LOWEST);
            while let Err(reason) = clear(height) {
                height += 0.004;
                if height > 0.3 {
                    return Err(reason);
                }
            }
            path.heights.push(height);
        }
        // A spline through these stays above the true ones only if each is raised to its neighbours.
        let raised = |knot: usize| {
            path.heights[knot.saturating_sub(1)..]
                .iter()
                .take(if knot == 0 { 2 } else { 3 })
                .copied()
                .fold(0.0, f64::max)
        };
        path.heights = (0..path.heights.len()).map(raised).collect();
        Ok(path)
    }

    pub fn stance(&self, tilt: f64) -> Stance {
        self.stance_at(tilt, self.fall(tilt))
    }

    /// The lip's height over the mouth, as a quadratic B-spline.
    pub fn fall(&self, tilt: f64) -> f64 {
        let place = ((tilt - self.tilts[0]) / KNOT_SPACING).max(0.0);
        let (knot, off) = (place.round(), place - place.round());
        let at = |knot: f64| self.heights[(knot.max(0.0) as usize).min(self.heights.len() - 1)];
        at(knot - 1.0) * (0.5 - off).powi(2) / 2.0
            + at(knot) * (0.75 - off * off)
            + at(knot + 1.0) * (0.5 + off).powi(2) / 2.0
    }

    /// The speed at the lip beyond which the stream would pass the far side of the mouth.
    pub fn fastest(&self, tilt: f64) -> f64 {
        self.speeds(tilt, self.fall(tilt)).y
    }

    /// The slowest and the fastest stream to allow for.
    fn speeds(&self, tilt: f64, fall: f64) -> DVec2 {
        const DEEPEST_HEAD: f64 = 0.015;
        let [slowest, fastest] =
            [0.0, DEEPEST_HEAD].map(|head| lip_speed(&self.cavity, head, tilt, self.powder));
        let spread = (1.1 * self.mouth.radius - 0.002) / falling_time(fall);
        DVec2::new(slowest, fastest.min(slowest + spread))
    }

    fn stance_at(&self, tilt: f64, fall: f64) -> Stance {
        let throw = self.speeds(tilt, fall).element_sum() / 2.0 * falling_time(fall);
        self.load.tilted(tilt, self.heading, |pose| {
            // Leaning the way up keeps the lip's low point defined when the vessel is upright.
            let backward = -DVec2::from_angle(self.heading).extend(0.0);
            let (lip, outward) =
                spout(&self.cavity, pose, (DVec3::Z + backward * 0.05).normalize());
            self.mouth.centre + DVec3::Z * fall - outward * throw - lip
        })
    }
}

fn falling_time(height: f64) -> f64 {
    (2.0 * height / GRAVITY).sqrt()
}
