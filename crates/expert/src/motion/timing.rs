//! Smooth timing of a move: minimum-jerk legs, which may overlap to round their corners.

use glamx::{DVec2, DVec3};
use labwright_robot::ACTION_HZ;

use super::Stance;

/// Peak speeds and accelerations of the hand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    speed: f64,
    acceleration: f64,
    turning: f64,
    turning_acceleration: f64,
}

impl Pace {
    pub const EMPTY_HANDED: Self =
        Self { speed: 0.75, acceleration: 2.2, turning: 2.0, turning_acceleration: 5.0 };
    /// An open liquid leans by 8° at most.
    pub const CARRYING: Self =
        Self { speed: 0.55, acceleration: 1.3, turning: 1.5, turning_acceleration: 3.0 };
    /// Onto or off a seat, or round an object.
    pub const CLOSE: Self =
        Self { speed: 0.25, acceleration: 0.9, turning: 1.0, turning_acceleration: 2.0 };

    /// The same path, `factor` times as fast.
    pub fn times(self, factor: f64) -> Self {
        Self {
            speed: self.speed * factor,
            acceleration: self.acceleration * factor * factor,
            turning: self.turning * factor,
            turning_acceleration: self.turning_acceleration * factor * factor,
        }
    }

    fn seconds(self, metres: f64, radians: f64) -> f64 {
        // The peaks of the minimum-jerk curve's first two derivatives.
        let needs = |way: f64, speed: f64, acceleration: f64| {
            (1.875 * way / speed).max((5.774 * way / acceleration).sqrt())
        };
        needs(metres, self.speed, self.acceleration).max(needs(
            radians,
            self.turning,
            self.turning_acceleration,
        ))
    }
}

pub(crate) fn ease(share: f64) -> f64 {
    let s = share.clamp(0.0, 1.0);
    s * s * s * (10.0 - 15.0 * s + 6.0 * s * s)
}

/// The times of the actions that fill at least `seconds`, stretched to end on it.
fn action_times(seconds: f64) -> impl Iterator<Item = f64> {
    let count = (seconds * ACTION_HZ).ceil().max(1.0);
    (1..=count as u32).map(move |index| seconds * f64::from(index) / count)
}

fn between(from: &Stance, to: &Stance, share: f64) -> Stance {
    let angles = from.angles().lerp(to.angles(), share);
    Stance {
        position: from.position.lerp(to.position, share),
        heading: angles.x,
        roll: angles.y,
        pitch: angles.z,
    }
}

pub(super) fn straight(from: &Stance, to: &Stance, pace: Pace) -> Vec<Stance> {
    let (metres, radians) =
        (from.position.distance(to.position), from.angles().distance(to.angles()));
    shares(metres, radians, pace).map(|share| between(from, to, share)).collect()
}

/// For each action of a move of this length, the share of it that is done.
pub(super) fn shares(metres: f64, radians: f64, pace: Pace) -> impl Iterator<Item = f64> {
    let seconds = pace.seconds(metres, radians).max(0.1);
    action_times(seconds).map(move |time| ease(time / seconds))
}

/// The shape of a move across the bench.
#[derive(Debug, Clone, Copy)]
pub(super) struct Route {
    /// Above the higher of its ends.
    pub extra: f64,
    /// The share of its rise and its fall that are made while it goes across.
    pub overlap: f64,
    /// How much further from the arm's base it is half way across.
    pub bulge: f64,
}

/// Up, round the arm's base, and down.
pub(super) fn over(from: &Stance, to: &Stance, route: Route, pace: Pace) -> Vec<Stance> {
    let Route { extra, overlap, bulge } = route;
    let height = from.position.z.max(to.position.z) + extra;
    let polar = |at: DVec3| DVec2::new(at.truncate().length(), at.y.atan2(at.x));
    let (start, end) = (polar(from.position), polar(to.position));
    let around = DVec2::new(end.x - start.x, (end.y - start.y) * start.x.max(end.x)).length();
    let (rise, fall) = (height - from.position.z, height - to.position.z);
    let (up_s, down_s) = (pace.seconds(rise, 0.0), pace.seconds(fall, 0.0));
    let across_s =
        pace.seconds(around + 3.0 * bulge.abs(), from.angles().distance(to.angles())).max(0.1);
    let across_at = up_s - overlap * up_s.min(across_s);
    let down_at = (across_at + across_s - overlap * down_s.min(across_s)).max(up_s);
    let leg = |time: f64, starts: f64, lasts: f64| ease((time - starts) / lasts.max(1e-9));
    let stance_at = |time: f64| {
        let across = leg(time, across_at, across_s);
        let place = start.lerp(end, across) + DVec2::X * 4.0 * bulge * across * (1.0 - across);
        let z = from.position.z + rise * leg(time, 0.0, up_s) - fall * leg(time, down_at, down_s);
        Stance {
            position: (DVec2::from_angle(place.y) * place.x).extend(z),
            ..between(from, to, across)
        }
    };
    action_times(down_at + down_s).map(stance_at).collect()
}
