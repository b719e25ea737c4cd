//! Stands the held object on one pan of a two-pan balance.

use std::f64::consts::FRAC_PI_2;

use glamx::DVec2;
use labwright_protocol::Side;
use labwright_world::{ObjectState, Scene, Truth};
use serde::{Deserialize, Serialize};

use super::set_down::{Spot, set_down};
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoadPan {
    pub balance: String,
    pub side: Side,
}

impl Behaviour for LoadPan {
    fn describe(&self) -> String {
        format!("place it on the {} pan of the {}", self.side.name(), self.balance)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Releases
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.balance, Need::Compares)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        8.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (balance, object) = (performer.find(&self.balance)?, performer.holding()?.object);
        let spots = spots(performer.truth(), balance, self.side, object);
        set_down(performer, &spots)
    }
}

/// Where no pan is named: an empty one, or else the one whose load is most like this object.
pub(super) fn spots_on_either(truth: &Truth, balance: usize, object: usize) -> Vec<Spot> {
    let is_weight = truth.objects[object].model.calibrated;
    let mut sides = if is_weight { [Side::Right, Side::Left] } else { [Side::Left, Side::Right] };
    sides.sort_by_key(|&side| {
        let loads = loads(truth, balance, side, object);
        (!loads.is_empty(), loads.iter().any(|load| load.model.calibrated != is_weight))
    });
    sides.into_iter().flat_map(|side| spots(truth, balance, side, object)).collect()
}

/// The free ones. Small things go round the middle, and leave room for each other.
fn spots(truth: &Truth, balance: usize, side: Side, object: usize) -> Vec<Spot> {
    const OFF_CENTRE: f64 = 0.033;
    let Some((pose, seat)) = truth.objects[balance].seats().nth(side as usize) else {
        return Vec::new();
    };
    let (model, loads) = (&truth.objects[object].model, loads(truth, balance, side, object));
    let ring = [0.0, 2.0, 1.0, 3.0].map(|at| DVec2::from_angle(at * FRAC_PI_2) * OFF_CENTRE);
    let ring = ring.into_iter().filter(|_| model.is_lump());
    let offsets = ring.chain(seat.takes(model).then_some(DVec2::ZERO));
    let bases = offsets.map(|offset| pose.transform_point(seat.point() + offset.extend(0.0)));
    let free = bases.filter(|base| {
        let gap = |load: &ObjectState| load.pose.translation.distance(*base) - load.model.radius();
        loads.iter().all(|load| gap(load) > model.radius() + 0.002)
    });
    free.map(|base| Spot { base, seat: Some(balance), ..Spot::on_bench(DVec2::ZERO) }).collect()
}

/// The free places on the floor of a shallow vessel, from the middle outwards.
pub(super) fn spots_in_dish(truth: &Truth, dish: usize, object: usize) -> Vec<Spot> {
    let (state, radius) = (&truth.objects[dish], truth.objects[object].model.radius());
    let Some(cavity) = &state.model.cavity else { return Vec::new() };
    let aside = cavity.profile()[0].x - radius - 0.002;
    let ring = [0.0, 2.0, 1.0, 3.0].map(|at| DVec2::from_angle(at * FRAC_PI_2) * aside);
    let offsets = [DVec2::ZERO].into_iter().chain(ring);
    let bases = offsets.map(|offset| state.pose.transform_point(offset.extend(cavity.floor())));
    let others =
        truth.objects.iter().enumerate().filter(|(at, own)| *at != object && own.model.is_lump());
    let free = bases.filter(|base| {
        others
            .clone()
            .all(|(_, own)| own.pose.translation.distance(*base) > own.model.radius() + radius)
    });
    let depth = cavity.lip().y - cavity.floor();
    free.map(|base| Spot { base, depth, seat: Some(dish), ..Spot::on_bench(DVec2::ZERO) }).collect()
}

/// What else stands on a pan.
fn loads(truth: &Truth, balance: usize, side: Side, object: usize) -> Vec<&ObjectState> {
    let pan = truth.objects[balance].seats().nth(side as usize);
    let on_pan = |other: &ObjectState| {
        pan.is_some_and(|(pose, seat)| {
            other.pose.translation.distance(pose.transform_point(seat.point())) < seat.radius()
        })
    };
    let others = truth.objects.iter().enumerate().filter(|(index, _)| *index != object);
    others.map(|(_, other)| other).filter(|other| on_pan(other)).collect()
}
