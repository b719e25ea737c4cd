//! How fast contents leave a tilted vessel, and where they fall.

use std::f64::consts::{FRAC_PI_2, PI};

use glamx::{DPose3, DVec3};

use crate::cavity::{bisect, segment_area};
use crate::{Cavity, GRAVITY};

/// The steepest slope that a powder holds, in radians.
pub const REPOSE: f64 = 32.0 * PI / 180.0;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Outflow {
    pub ml_per_s: f64,
    /// At the lip, in metres a second.
    pub speed: f64,
    /// All that will leave if the tilt stays as it is.
    pub excess_ml: f64,
}

/// The flow over the lip as over a weir, at a tilt between the axis and effective gravity.
pub fn outflow(cavity: &Cavity, ml: f64, tilt: f64, powder: bool) -> Outflow {
    let (true_tilt, tilt) = (tilt, sliding_tilt(tilt, powder));
    let excess_ml = if ml > 0.0 { ml - cavity.held_ml(tilt, 0.0) } else { 0.0 };
    if excess_ml <= 0.0 {
        return Outflow::default();
    }
    let lip = cavity.lip();
    let deepest = lip.y + 2.0 * cavity.profile()[0].x.max(lip.x);
    // Searched by its root, so that a thin film is found as finely as a deep one.
    let head = bisect(0.0, deepest.sqrt(), |root| cavity.held_ml(tilt, root * root) >= ml).powi(2);
    let area = if tilt < FRAC_PI_2 {
        wetted_rim(lip.x, tilt, head)
    } else {
        segment_area(lip.x, head - lip.x)
    };
    let speed = lip_speed(cavity, head, true_tilt, powder);
    // A vessel filled over its brim sheds the excess all round, however level it is.
    let overfull = (ml - cavity.brim_ml()).max(0.0) * 20.0;
    Outflow { ml_per_s: area * speed * 1e6 + overfull, speed, excess_ml }
}

/// The speed at which contents that stand `head` over the lip cross it.
pub fn lip_speed(cavity: &Cavity, head: f64, tilt: f64, powder: bool) -> f64 {
    const DISCHARGE: f64 = 0.6;
    // Grains rub on each other and on the glass.
    const POWDER_DISCHARGE: f64 = 0.3;
    // The share of its drop along a downhill wall that speeds up the flow.
    const RUN_UP: f64 = 0.15;
    let drop = RUN_UP * cavity.lip().y * (-sliding_tilt(tilt, powder).cos()).max(0.0);
    let discharge = if powder { POWDER_DISCHARGE } else { DISCHARGE };
    discharge * (GRAVITY * (head + 2.0 * drop)).sqrt()
}

/// A powder lies as a liquid would in a vessel tilted less by its angle of repose.
fn sliding_tilt(tilt: f64, powder: bool) -> f64 {
    if powder { (tilt - REPOSE).max(0.0) } else { tilt }
}

/// The area of the sheet that crosses the rim: its depth, summed along the wetted arc.
fn wetted_rim(radius: f64, tilt: f64, head: f64) -> f64 {
    let rise = radius * tilt.sin();
    let half_arc = if rise < head / 2.0 { PI } else { (1.0 - head / rise).acos() };
    let sheet = 2.0 * radius * ((head - rise) * half_arc + rise * half_arc.sin());
    sheet.min(PI * radius * radius)
}

/// Where contents leave a posed vessel, and the level direction they take, given the way up.
pub fn spout(cavity: &Cavity, pose: &DPose3, up: DVec3) -> (DVec3, DVec3) {
    let local_up = pose.inverse_transform_vector(up);
    let low_side = (-local_up.truncate()).try_normalize().unwrap_or(glamx::DVec2::X);
    let lip = cavity.lip();
    let point = pose.transform_point((low_side * lip.x).extend(lip.y));
    // The wall's outward normal and the axis each vanish from the level at some tilt; never both.
    let leaning = pose.transform_vector(low_side.extend(0.0) * local_up.z + DVec3::Z);
    (point, leaning.with_z(0.0).normalize_or(DVec3::X))
}

/// A falling jet, in the base frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Jet {
    pub origin: DVec3,
    pub velocity: DVec3,
    pub ml_per_s: f64,
}

impl Jet {
    /// Seconds until it has fallen to `height`, if that is not above it.
    pub fn time_to(&self, height: f64) -> Option<f64> {
        let fall = self.origin.z - height;
        let rising = self.velocity.z;
        (fall >= 0.0).then(|| (rising + (rising * rising + 2.0 * GRAVITY * fall).sqrt()) / GRAVITY)
    }

    pub fn point_at(&self, seconds: f64) -> DVec3 {
        self.origin + self.velocity * seconds - DVec3::Z * (GRAVITY * seconds * seconds / 2.0)
    }

    /// It thins as it gathers speed.
    pub fn radius_at(&self, seconds: f64) -> f64 {
        let speed = (self.velocity - DVec3::Z * GRAVITY * seconds).length().max(0.1);
        (self.ml_per_s * 1e-6 / (PI * speed)).sqrt()
    }

    /// The share that enters a level, round mouth, and the seconds it takes to get there.
    pub fn share_entering(&self, centre: DVec3, radius: f64) -> Option<(f64, f64)> {
        let seconds = self.time_to(centre.z)?;
        let own = self.radius_at(seconds).max(1e-6);
        let inside = radius - self.point_at(seconds).distance(centre);
        let share = (segment_area(own, inside) / (PI * own * own)).min((radius / own).powi(2));
        (share > 0.0).then_some((if inside >= own { 1.0 } else { share }, seconds))
    }
}
