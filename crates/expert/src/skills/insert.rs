//! Stands the held object in a socket, or inside a vessel.

use glamx::DVec3;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::set_down::{Spot, set_down};
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Insert {
    pub into: String,
}

impl Behaviour for Insert {
    fn describe(&self) -> String {
        format!("insert it into the {}", self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Releases
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.into, Need::SocketOrHollow)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        8.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let spots = spots_in(performer, performer.find(&self.into)?)?;
        set_down(performer, &spots)
    }
}

/// Where the held object can stand on or in `holder`, nearest to where it came from first.
pub(super) fn spots_in(performer: &Performer, holder: usize) -> Outcome<Vec<Spot>> {
    let (held, state) = (performer.holding()?, performer.object(holder));
    let has_seats = state.seats().next().is_some();
    let Some(cavity) = state.model.cavity.as_ref().filter(|_| !has_seats) else {
        return Ok(Spot::free_seats(
            performer.truth(),
            holder,
            held.object,
            held.origin.translation,
        ));
    };
    let model = &performer.object(held.object).model;
    if model.funnels {
        let height = model.rests_in(&state.model).ok_or("the funnel does not sit in that mouth")?;
        let base = state.pose.transform_point(DVec3::Z * height);
        return Ok(vec![Spot {
            base,
            depth: cavity.lip().y - height,
            seat: Some(holder),
            ..Spot::on_bench(base.truncate())
        }]);
    }
    if state.model.is_dish_for(&performer.object(held.object).model) {
        return Ok(super::load_pan::spots_in_dish(performer.truth(), holder, held.object));
    }
    let fits = performer
        .object(held.object)
        .model
        .needs_socket
        .filter(|&radius| radius + 0.002 < cavity.lip().x);
    let radius = fits.ok_or("it does not go in")?;
    let depth = cavity.lip().y - cavity.floor();
    // Let go upright, it would fall against the wall and might knock the vessel over.
    let aside =
        (cavity.radius_at(cavity.floor() + radius) - radius - 0.002).min(2.0 * cavity.lip().x);
    let (across, up) = (aside + cavity.lip().x - 0.001, depth - radius);
    let tilt = across.atan2(up) - (radius / across.hypot(up)).asin();
    let base = state.pose.transform_point(DVec3::Z * cavity.floor());
    Ok(vec![Spot { base, depth, seat: Some(holder), lean: Some((aside, tilt)) }])
}
