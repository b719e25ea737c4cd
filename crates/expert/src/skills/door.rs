//! Opens or shuts a door, a drawer or a hinged lid, by its handle.

use std::f64::consts::PI;

use glamx::DVec3;
use labwright_world::catalogue::{Joint, Part};
use labwright_world::{ObjectState, Scene};
use serde::{Deserialize, Serialize};

use super::pick::FINGER_ROOM;
use super::{Behaviour, Hand, Need};
use crate::motion::{Stance, Touching, WIDEST_HEADING, first_that_works};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Open {
    pub object: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Close {
    pub object: String,
}

impl Behaviour for Open {
    fn describe(&self) -> String {
        format!("open the {}", self.object)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.object, Need::Opens)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        // Short of the stop, which the hand would strain against.
        swing(performer, performer.find(&self.object)?, 0.99)
    }
}

impl Behaviour for Close {
    fn describe(&self) -> String {
        format!("close the {}", self.object)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.object, Need::Opens)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        swing(performer, performer.find(&self.object)?, 0.0)
    }
}

/// Takes the object's door to this share of its way.
fn swing(performer: &mut Performer, index: usize, share: f64) -> Outcome {
    const HOVER: f64 = 0.04;
    const CLOSE_BY: f64 = 0.25;
    let object = performer.object(index).clone();
    let door = object.model.door().ok_or("it has no door")?;
    let part = &object.model.parts[door];
    let handle = part.handle.ok_or("it has no handle")?;
    let (from, to) = (object.parts[door], share * part.range[1]);
    if part.share(to - from).abs() < 0.015 {
        return Ok(());
    }
    let at = |along: f64| {
        let mut moved = object.clone();
        moved.parts[door] = from + (to - from) * along;
        moved
    };
    let place = |moved: &ObjectState| moved.part_pose(door).transform_point(handle.at);
    // The hand turns with a door, so that the bar does not roll between the fingers.
    let turn = if part.joint == Joint::Hinge { part.axis.z * (to - from) } else { 0.0 };
    let middle = place(&at(0.5));
    let metres = place(&at(0.0)).distance(middle) + middle.distance(place(&at(1.0)));

    let gap = 2.0 * (handle.radius + FINGER_ROOM);
    let start = performer.plan()?.opening_to(gap);
    let (nothing, touching) =
        (Touching::default(), Touching { fingers: Some(index), ..Touching::default() });
    let headings = middle_headings(&object, part, middle, start.stance().heading, turn);
    // Leaning the hand lends the arm a little reach.
    let ways = [0.0, -0.35, 0.35]
        .into_iter()
        .flat_map(|pitch| headings.iter().map(move |&heading| (pitch, heading)));
    let plan = first_that_works(ways, |(pitch, heading)| {
        let path = |along: f64| {
            let moved = at(along);
            let heading = heading + turn * (along - 0.5);
            (Stance { position: place(&moved), heading, roll: 0.0, pitch }, moved)
        };
        let (first, last) = (path(0.0).0, path(1.0).0);
        start.clears(&first, gap, 0.0, nothing)?;
        // A hand that is close under an open lid must back away before it can rise or turn.
        let here = start.stance();
        let away = (here.position - first.position).with_z(0.0).normalize_or_zero();
        let backed = |reason| match here.position.distance(first.position) < CLOSE_BY {
            true => start
                .line(here.shifted(away * 0.08).raised(HOVER), nothing)?
                .travel(first.raised(HOVER)),
            false => Err(reason),
        };
        let holding = start
            .travel(first.raised(HOVER))
            .or_else(backed)?
            .grip(gap)
            .line(first, nothing)?
            .grip(0.0);
        let moved = holding.guiding(index, path, (metres, turn.abs()), touching)?;
        moved.grip(gap).line(last.raised(HOVER), nothing)
    })?;
    performer.run(&plan)
}

/// The hand's headings to try for the middle of the way, easiest for the wrist first.
fn middle_headings(object: &ObjectState, part: &Part, at: DVec3, now: f64, turn: f64) -> Vec<f64> {
    let facing = object.pose.transform_vector(DVec3::X).truncate().to_angle();
    // A lid's knob pivots between the fingers only if they close along its hinge.
    let is_lid = part.joint == Joint::Hinge && part.axis.z.abs() < 0.5;
    let step = if is_lid { PI } else { PI / 6.0 };
    let all = (-12..=12).map(|count| facing + step * f64::from(count));
    let mut headings: Vec<_> =
        all.filter(|heading| heading.abs() + turn.abs() / 2.0 < WIDEST_HEADING).collect();
    let outward = at.truncate().to_angle();
    let cost = |heading: f64| (heading - outward).powi(2) + 0.5 * (heading - now).abs();
    headings.sort_by(|a, b| cost(*a).total_cmp(&cost(*b)));
    headings
}
