//! How the hand gets at a seat that has walls round it or a roof over it.

use glamx::DVec3;
use labwright_world::catalogue::Seat;
use labwright_world::{Model, ObjectState};

use crate::motion::{WIDEST_HEADING, headings};

/// A seat, by the point in the base frame where something stands on it.
#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    /// None for the bench.
    pub holder: Option<&'a ObjectState>,
    pub base: DVec3,
}

impl Access<'_> {
    pub fn check_is_open(&self) -> Result<(), String> {
        match self.holder.filter(|own| own.model.door().is_some() && own.closed == Some(true)) {
            Some(holder) => Err(format!("the {} is shut", holder.name)),
            None => Ok(()),
        }
    }

    /// The holder's seat that is nearest.
    pub fn seat(&self) -> Option<Seat> {
        let away = |(frame, seat): &(glamx::DPose3, &Seat)| {
            frame.transform_point(seat.point()).distance(self.base)
        };
        self.holder?.seats().min_by(|a, b| away(a).total_cmp(&away(b))).map(|(_, seat)| *seat)
    }

    /// Level moves that each bring `load` out from under the roof. With no roof, one of no length.
    pub fn ways_out(&self, load: &Model) -> Vec<DVec3> {
        const CLEAR: f64 = 0.025;
        let Some((holder, local, roof)) = self.roofed() else { return vec![DVec3::ZERO] };
        let way = |towards: DVec3| {
            let overhead = holder.model.solids.iter().filter_map(|solid| {
                let half = solid.shape.half_extents();
                let is_overhead = solid.centre.z - half.z > local.z + roof - 1e-6;
                is_overhead.then(|| (solid.centre - local).dot(towards) + half.dot(towards.abs()))
            });
            let edge = overhead.fold(0.0, f64::max);
            // Towards the middle of a doorway, as it goes.
            let inwards = DVec3::Y * -0.4 * local.y * towards.x;
            holder.pose.transform_vector(towards * (edge + load.radius() + CLEAR) + inwards)
        };
        if has_one_way_in(&holder.model) {
            vec![way(DVec3::X)]
        } else {
            [DVec3::X, DVec3::Y, DVec3::NEG_Y].map(way).into()
        }
    }

    /// Headings to try there, best first.
    pub fn headings(&self, wanted: f64) -> Vec<f64> {
        let Some(inwards) = self.doorway() else { return headings(self.base, wanted) };
        let near = [0.0, 0.08, -0.08, 0.2, -0.2].map(|off| inwards + off);
        near.into_iter().filter(|heading| heading.abs() < WIDEST_HEADING).collect()
    }

    /// The heading that points straight in through a doorway.
    pub fn doorway(&self) -> Option<f64> {
        let (holder, ..) = self.roofed().filter(|(own, ..)| has_one_way_in(&own.model))?;
        Some(holder.pose.transform_vector(DVec3::NEG_X).truncate().to_angle())
    }

    /// The holder, the point in its frame, and the free height over that.
    fn roofed(&self) -> Option<(&ObjectState, DVec3, f64)> {
        let holder = self.holder.filter(|own| own.model.all_seats().next().is_some())?;
        let local = holder.pose.inverse_transform_point(self.base);
        Some((holder, local, holder.model.roof_over(local)?))
    }
}

/// A burette has its rod behind the seat, and its lever over one side.
fn has_one_way_in(holder: &Model) -> bool {
    holder.door().is_some() || holder.dispenses.is_some()
}
