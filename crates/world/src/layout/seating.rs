//! Stands things on the seats of their holders.

use glamx::{DPose3, DQuat, DVec2, DVec3};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::arrange::MOST_YAW;
use crate::catalogue::Seat;
use crate::seed::Stream;
use crate::{Model, ObjectState, Placed};

/// Something to be seated, and the index of its seat if the scene gives one.
pub(crate) type Load<'a> = (&'a Model, Option<usize>);

/// The index of each load's seat, or none if they do not all fit.
pub(crate) fn allot(holder: &Model, loads: &[Load]) -> Option<Vec<usize>> {
    allot_in_order(holder, (0..holder.all_seats().count()).collect(), loads)
}

/// Each gets the smallest free seat that takes it. Only when there is none do two share a surface.
fn allot_in_order(holder: &Model, mut order: Vec<usize>, loads: &[Load]) -> Option<Vec<usize>> {
    let seats: Vec<Seat> = holder.all_seats().copied().collect();
    order.sort_by(|&a, &b| holder.rank(seats[a]).total_cmp(&holder.rank(seats[b])));
    let mut given: Vec<Option<usize>> = vec![None; loads.len()];
    let mut turns: Vec<usize> = (0..loads.len()).collect();
    turns.sort_by_key(|&turn| loads[turn].1.is_none());
    for turn in turns {
        let (load, wanted) = loads[turn];
        let seated = || given.iter().zip(loads).filter_map(|(at, other)| Some(((*at)?, other.0)));
        // What stays put is never set down, but it may be given a surface to start on.
        let takes = |at: usize| match seats[at] {
            Seat::Surface { radius, .. } if load.fixed => load.radius() <= radius,
            seat => seat.takes(load),
        };
        let is_free = |at: usize| {
            seated().all(|(other, model)| match seats[at] {
                Seat::Socket { .. } => other != at,
                Seat::Surface { centre, .. } => {
                    centre.distance(seats[other].point()) >= model.radius() + load.radius()
                }
            })
        };
        let is_shared = |at: usize| {
            let there = seated().filter(|&(other, _)| other == at);
            let radii: f64 = there.map(|(_, model)| model.radius()).sum();
            let is_surface = matches!(seats[at], Seat::Surface { .. });
            is_surface && radii > 0.0 && radii + load.radius() <= seats[at].radius()
        };
        let allowed = |at: &usize| wanted.map_or(!load.fixed, |wanted| wanted == *at);
        let choices = || order.iter().copied().filter(allowed).filter(|&at| takes(at));
        let at = choices().find(|&at| is_free(at)).or_else(|| choices().find(|&at| is_shared(at)));
        given[turn] = Some(at?);
    }
    given.into_iter().collect()
}

/// A pose in the base frame for each load, or none if they do not all fit.
pub(super) fn seat(holder: &Placed, loads: &[Load], stream: &mut Stream) -> Option<Vec<DPose3>> {
    const JITTER: f64 = 0.008;
    let state = ObjectState::at_start(holder);
    let (frames, seats): (Vec<DPose3>, Vec<Seat>) = state.seats().map(|(at, s)| (at, *s)).unzip();
    let mut order: Vec<usize> = (0..seats.len()).collect();
    order.shuffle(stream);
    let given =
        allot_in_order(&holder.model, order, loads).or_else(|| allot(&holder.model, loads))?;
    let mut poses = Vec::new();
    for (turn, (&at, &(load, _))) in given.iter().zip(loads).enumerate() {
        let sharing = |count: usize| {
            let there = given.iter().zip(loads).take(count).filter(|(other, _)| **other == at);
            there.fold((0.0, 0.0), |(count, radii), (_, own)| (count + 1.0, radii + own.0.radius()))
        };
        let ((count, radii), (earlier, earlier_radii)) = (sharing(loads.len()), sharing(turn));
        let point = match seats[at] {
            Seat::Socket { floor, .. } => floor,
            Seat::Surface { centre, .. } if load.fixed && count == 1.0 => centre,
            Seat::Surface { centre, radius } if count == 1.0 => {
                let slack = JITTER.min(radius - radii) * stream.random::<f64>();
                let turn = stream.random_range(0.0..std::f64::consts::TAU);
                centre + (DVec2::from_angle(turn) * slack).extend(0.0)
            }
            // Several stand in a row across the view, from edge to edge.
            Seat::Surface { centre, radius } => {
                let along = 2.0 * (earlier_radii + earlier * (radius - radii) / (count - 1.0));
                centre + DVec3::Y * (along + load.radius() - radius)
            }
        };
        // On top of the holder's own turn, so a label still faces the front.
        let yaw = stream.random_range(-MOST_YAW..MOST_YAW) / 5.0;
        poses.push(frames[at] * DPose3::from_parts(point, DQuat::from_rotation_z(yaw)));
    }
    Some(poses)
}
