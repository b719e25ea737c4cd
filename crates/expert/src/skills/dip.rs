//! Lowers the held tool upright into a vessel. Shared by the skills that work inside one.

use glamx::DVec3;
use labwright_world::ObjectState;
use labwright_world::truth::Support;

use super::regrasp::with_any_grasp;
use crate::motion::{Plan, Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// Brings the tool's end to `height` on the vessel's axis, by a way on which `then` also works.
/// Returns the stance above the mouth.
pub(super) fn dip(
    performer: &mut Performer,
    vessel: usize,
    height: f64,
    then: impl Fn(&Plan) -> Result<(), String>,
) -> Outcome<Stance> {
    const ABOVE_THE_LIP: f64 = 0.02;
    let state = performer.object(vessel);
    let end = state.pose.transform_point(DVec3::Z * height);
    let mouth = state.pose.transform_point(DVec3::Z * (state.model.height() + ABOVE_THE_LIP));
    let around = vessel_and_seat(performer, vessel);
    let inside = Touching::by_load(&around);
    let descend = |above: &Plan| {
        let (load, heading) = (above.load()?, above.stance().heading);
        above
            .line(load.upright(mouth, heading), Touching::default())?
            .line(load.upright(end, heading), inside)
    };
    let carry = with_any_grasp(performer, |performer| {
        let start = performer.plan()?;
        Ok(first_that_works(headings(end, start.stance().heading), |heading| {
            start.clears(&start.load()?.upright(end, heading), start.opening(), 0.006, inside)?;
            let carry = start.travel(start.load()?.upright(mouth, heading))?;
            then(&descend(&carry)?).map(|()| carry)
        })?)
    })?;
    performer.run(&carry)?;
    let above = performer.plan()?;
    performer.run(&descend(&above)?)?;
    Ok(above.stance())
}

/// A tool inside a vessel also comes close to what the vessel stands on or in.
pub(super) fn vessel_and_seat(performer: &Performer, vessel: usize) -> Vec<usize> {
    let (own, all) = (performer.object(vessel), &performer.truth().objects);
    // A well is fixed in its plate, so nothing bears it.
    let has_it = |plate: &ObjectState| {
        plate.model.wells.is_some()
            && plate.seats().any(|(pose, seat)| {
                pose.transform_point(seat.point()).distance(own.pose.translation) < 1e-3
            })
    };
    match own.support {
        Support::Object(seat) => vec![vessel, seat],
        Support::Bench | Support::Nothing => {
            [vessel].into_iter().chain(all.iter().position(has_it)).collect()
        }
    }
}

/// Straight up and out again.
pub(super) fn withdraw(performer: &mut Performer, vessel: usize, above: Stance) -> Outcome {
    let around = vessel_and_seat(performer, vessel);
    let inside = Touching::by_load(&around);
    let plan = performer.plan()?.line(above, inside)?;
    performer.run(&plan)
}
