//! Stands the held object on a seat, lets go and backs away. Shared by the skills that release.

use glamx::{DVec2, DVec3};
use labwright_world::catalogue::Seat;
use labwright_world::{Model, ObjectState, Truth};

use super::pick::{FINGER_ROOM, stand_off};
use crate::motion::{Plan, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    /// Where the object's base comes to rest.
    pub base: DVec3,
    /// How far above that its base is clear of the seat.
    pub depth: f64,
    /// None for the bench.
    pub seat: Option<usize>,
    /// In a vessel: how far its foot goes from the middle, and its tilt when it rests on the rim.
    pub lean: Option<(f64, f64)>,
}

impl Spot {
    pub fn on_bench(at: DVec2) -> Self {
        Self { base: at.extend(0.0), depth: 0.0, seat: None, lean: None }
    }

    /// The seats of `holder` that take this object and are empty, nearest to `near` first.
    pub fn free_seats(truth: &Truth, holder: usize, object: usize, near: DVec3) -> Vec<Self> {
        let (state, model) = (&truth.objects[holder], &truth.objects[object].model);
        let spot = |seat: &Seat| Self {
            base: state.pose.transform_point(seat.point()),
            depth: match *seat {
                Seat::Socket { depth, .. } => depth,
                Seat::Surface { .. } => 0.0,
            },
            seat: Some(holder),
            lean: None,
        };
        let taken = |spot: &Self| {
            others(truth, object).any(|other| {
                !other.model.fixed
                    && other.pose.translation.distance(spot.base)
                        < other.model.radius() + model.radius()
            })
        };
        let mut spots: Vec<_> =
            state.model.seats.iter().filter(|seat| seat.takes(model)).map(spot).collect();
        spots.retain(|spot| !taken(spot));
        spots.sort_by(|a, b| a.base.distance(near).total_cmp(&b.base.distance(near)));
        spots
    }

    /// Roomy places on the bench, best first.
    pub fn free_bench(truth: &Truth, object: usize, near: DVec3) -> Vec<Self> {
        const ROOMY: f64 = 0.09;
        let model = &truth.objects[object].model;
        let rings = [0.44, 0.5, 0.56, 0.62].into_iter();
        let grid = rings.flat_map(|radius| {
            (-13..=13).map(move |step| DVec2::from_angle(0.1 * f64::from(step)) * radius)
        });
        let cost = |at: &DVec2| {
            8.0 * (ROOMY - room(truth, object, model, *at)).max(0.0) + at.distance(near.truncate())
        };
        let mut places: Vec<_> = grid.filter(|at| room(truth, object, model, *at) > 0.02).collect();
        places.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        places.into_iter().take(6).map(Self::on_bench).collect()
    }
}

fn others(truth: &Truth, object: usize) -> impl Iterator<Item = &ObjectState> {
    truth
        .objects
        .iter()
        .enumerate()
        .filter(move |(index, _)| *index != object)
        .map(|(_, other)| other)
}

fn room(truth: &Truth, object: usize, model: &Model, at: DVec2) -> f64 {
    let gap =
        |other: &ObjectState| other.pose.translation.truncate().distance(at) - other.model.radius();
    others(truth, object).map(gap).fold(f64::MAX, f64::min) - model.radius()
}

/// At the first of the spots that can be reached.
pub(super) fn set_down(performer: &mut Performer, spots: &[Spot]) -> Outcome {
    const HOVER: f64 = 0.015;
    let held = performer.holding()?;
    let start = performer.plan()?;
    if spots.is_empty() {
        return Err("there is no free place for it".into());
    }
    // The heading it was picked up with keeps its label facing the same way.
    let ways = spots.iter().flat_map(|spot| {
        let kept = [held.origin_heading].into_iter();
        kept.chain(headings(spot.base, held.origin_heading)).map(move |heading| (spot, heading))
    });
    let starts = [start.clone(), start.tightly()];
    let ways = starts.iter().flat_map(|start| ways.clone().map(move |way| (start, way)));
    let (spot, carry) = first_that_works(ways, |(start, (spot, heading))| {
        let carry =
            start.travel(start.load()?.upright(spot.base, heading).raised(spot.depth + HOVER))?;
        lower_and_leave(&carry, spot).map(|_| (spot, carry))
    })?;
    performer.run(&carry)?;

    // It may have turned a little in the hand on the way, and a socket leaves no room for that.
    let mut above = performer.plan()?.tightly();
    let aligned =
        above.load()?.upright(spot.base, above.stance().heading).raised(spot.depth + HOVER);
    if spot.depth > 0.0 {
        above = above.line(aligned, Touching::default())?;
    }
    performer.run(&lower_and_leave(&above, spot)?)?;
    performer.held = None;
    Ok(())
}

fn lower_and_leave(above: &Plan, spot: &Spot) -> Result<Plan, String> {
    // Enough for the seat to take the weight before the fingers open.
    const PRESS: f64 = 0.0003;
    let (load, heading) = (above.load()?, above.stance().heading);
    let mut seated = load.upright(spot.base, heading).raised(-PRESS);
    let touching = Touching::by_load(spot.seat.as_slice());
    let width = above.opening();
    let mut lowered = above.clone();
    if let Some((aside, tilt)) = spot.lean {
        lowered = lowered.line(seated.raised(0.002), touching)?;
        // A rounded end stays on the floor if it turns about the middle of its curve.
        let knuckle = DVec3::Z * load.model.needs_socket.unwrap_or(0.0);
        let foot = spot.base + knuckle - seated.forward() * aside;
        seated = load.tilted(tilt, heading, |pose| foot - pose.transform_point(knuckle));
    }
    let released = lowered.line(seated, touching)?.grip(width + 2.0 * FINGER_ROOM).emptied();
    released.line(seated.withdrawn(stand_off(width / 2.0)), Touching::default())
}
