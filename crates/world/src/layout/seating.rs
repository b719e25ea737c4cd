//! Stands things on the seats of their holders.

use glamx::{DPose3, DQuat, DVec2, DVec3};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::arrange::MOST_YAW;
use crate::Model;
use crate::catalogue::Seat;
use crate::seed::Stream;

/// A pose in the holder's frame for each load, or none if they do not all fit.
pub(super) fn seat(holder: &Model, loads: &[&Model], stream: &mut Stream) -> Option<Vec<DPose3>> {
    const JITTER: f64 = 0.008;
    let mut free = holder.seats.clone();
    free.shuffle(stream);
    let standing = loads.iter().filter(|load| load.needs_socket.is_none());
    let (count, radii) = (standing.clone().count(), standing.map(|l| l.radius()).sum::<f64>());
    let mut along = 0.0;
    let mut poses = Vec::new();
    for load in loads {
        let at = free.iter().position(|seat| seat.takes(load))?;
        let point = match free[at] {
            Seat::Socket { .. } => free.remove(at).point(),
            Seat::Surface { centre, radius } if count == 1 => {
                let slack = JITTER.min(radius - radii) * stream.random::<f64>();
                let turn = stream.random_range(0.0..std::f64::consts::TAU);
                centre + (DVec2::from_angle(turn) * slack).extend(0.0)
            }
            // Several stand in a row across the view, from edge to edge.
            Seat::Surface { centre, radius } => {
                let y = along + load.radius() - radius;
                along += 2.0 * (load.radius() + (radius - radii) / (count - 1) as f64);
                centre + DVec3::Y * y
            }
        };
        // On top of the holder's own turn, so a label still faces the front.
        let yaw = stream.random_range(-MOST_YAW..MOST_YAW) / 5.0;
        poses.push(DPose3::from_parts(point, DQuat::from_rotation_z(yaw)));
    }
    Some(poses)
}
