//! Takes hold of an object, and lifts it just clear of its seat.

use glamx::{DQuat, DVec3};
use labwright_world::Scene;
use labwright_world::catalogue::{Grip, HOLDING_N, Seat};
use labwright_world::truth::Support;
use labwright_world::{Model, ObjectState, Truth};
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::set_down::{Spot, carry_to};
use super::{Behaviour, Hand, Need};
use crate::Grasp;
use crate::motion::{Load, Plan, Stance, Touching, first_that_works};
use crate::performer::{Held, Outcome, Performer, gap_for};

/// The gap at each side of an object as the fingers come round it.
pub(super) const FINGER_ROOM: f64 = 0.011;
/// Room round the closed hand, so that the object can be put down even if it has turned a little.
const CLEARANCES: [f64; 2] = [0.006, 0.0];
/// Degrees below the horizontal. A low hand stays furthest back from what stands beside its load.
const THROUGH_A_DOORWAY: [f64; 5] = [22.0, 32.0, 15.0, 42.0, 60.0];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    pub object: String,
    /// It will be poured from, which wants a grasp from the side.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub to_tip: bool,
}

impl Behaviour for Pick {
    fn describe(&self) -> String {
        format!("pick up the {}", self.object)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Takes(&self.object)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.object, Need::Carried)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        7.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        self.slanting(performer, None)
    }
}

impl Pick {
    /// With the hand at these degrees below the horizontal, if that can be done.
    pub(super) fn slanting(&self, performer: &mut Performer, degrees: Option<f64>) -> Outcome {
        let index = performer.find(&self.object)?;
        let start = performer.plan()?;
        let object = performer.object(index).clone();
        let truth = performer.truth();
        let holder =
            if let Support::Object(at) = object.support { Some(&truth.objects[at]) } else { None };
        let access = Access { holder, base: object.pose.translation };
        access.check_is_open()?;
        let (exit, goals) = (way_out(access, &object), goals(performer, index));
        let search = Search { start, truth, index, access, exit, goals };
        let ways = self.ways(&search, performer.style.grasp, degrees);
        // Detours are slow to try, so at first only the best few ways may take one.
        let (plan, out) = search.best(&ways, 3).or_else(|_| search.best(&ways, usize::MAX))?;
        performer.run(&plan)?;
        performer.held = Some(Held {
            object: index,
            origin: object.pose,
            origin_support: object.support,
            origin_heading: plan.stance().heading,
            to_tip: self.to_tip,
        });

        let closed = performer.plan()?;
        let seat = match object.support {
            Support::Object(seat) => vec![seat],
            Support::Bench | Support::Nothing => Vec::new(),
        };
        let touching = Touching::by_load(&seat);
        performer.run(&closed.tightly().sliding(exit, touching)?.sliding(out, Touching::default())?)
    }
}

/// One way to try of taking hold.
#[derive(Clone, Copy)]
struct Way {
    clearance: f64,
    /// Of the hand, below the horizontal.
    degrees: f64,
    heading: f64,
    grip: Grip,
    height: f64,
    /// The level move that brings the object out from under a roof.
    out: DVec3,
}

struct Search<'a> {
    start: Plan,
    truth: &'a Truth,
    /// Of the object.
    index: usize,
    access: Access<'a>,
    exit: DVec3,
    goals: Vec<Spot>,
}

impl Search<'_> {
    /// The plan as far as the shut fingers, and its `out`. A grasp with which the object cannot be
    /// put down is the last resort. Only the first `patience` ways with room may take a detour.
    fn best(&self, ways: &[Way], mut patience: usize) -> Result<(Plan, DVec3), String> {
        let (object, nothing) = (&self.truth.objects[self.index], Touching::default());
        let on_it = Touching { fingers: Some(self.index), ..nothing };
        let (mut unsuited, mut last_resort) = (Vec::new(), None);
        let suited =
            first_that_works(ways, |&Way { clearance, degrees, heading, grip, height, out }| {
                let is_left = heading > self.access.base.truncate().to_angle();
                if unsuited.contains(&(degrees, height, is_left)) {
                    return Err("it could not be put down".into());
                }
                let grasp = grasp(object, height, heading, degrees);
                let start = self.start.opening_to(2.0 * (grip.radius + FINGER_ROOM));
                start.clears(&grasp, start.opening_to_come(), 0.0, nothing)?;
                start.clears(&grasp, 2.0 * grip.radius, clearance, on_it)?;
                let start = if patience > 0 { start } else { start.directly() };
                patience = patience.saturating_sub(1);
                let gap = if object.model.is_squeezed() { gap_for(grip, HOLDING_N) } else { 0.0 };
                let plan = reach(&start, self.index, grip, grasp, [self.exit, out])?.grip(gap);
                if let Err(reason) = self.put_down(&plan, out) {
                    unsuited.push((degrees, height, is_left));
                    last_resort.get_or_insert((plan, out));
                    return Err(reason);
                }
                Ok((plan, out))
            });
        suited.or_else(|reason| last_resort.ok_or(reason))
    }

    /// Whether the object, so held, could go on to where it is to be left.
    fn put_down(&self, holding: &Plan, out: DVec3) -> Result<(), String> {
        if self.goals.is_empty() {
            return Ok(());
        }
        let (object, grasp) = (&self.truth.objects[self.index], holding.stance());
        let load = Load::new(self.index, object, grasp.pose().inv_mul(&object.pose));
        let lifted = holding.moving_with(self.index).sliding(self.exit, Touching::default())?;
        let carrying = lifted.sliding(out, Touching::default())?.carrying(load).directly();
        carry_to(&carrying, self.truth, &self.goals, grasp.heading).map(drop)
    }
}

impl Pick {
    /// Best first.
    fn ways(&self, search: &Search, style: Grasp, first: Option<f64>) -> Vec<Way> {
        let Search { truth, access, goals, .. } = search;
        let (object, heading) = (&truth.objects[search.index], search.start.stance().heading);
        let outs = access.ways_out(&object.model);
        let doorway =
            goals.first().and_then(|goal| Some((goal.base, goal.access(truth).doorway()?)));
        // The wrist should be turned here as it must be there.
        let wanted = doorway.map_or(heading, |(at, inwards)| {
            inwards - at.truncate().to_angle() + access.base.truncate().to_angle()
        });
        let headings = access.headings(wanted);
        let must_slant = doorway.is_some() || outs[0] != DVec3::ZERO;
        let holds = holds(&object.model, self.to_tip, must_slant);
        let steepness = if must_slant && !self.to_tip {
            THROUGH_A_DOORWAY
        } else {
            self.steepness(style, &object.model)
        };
        let mut ways = Vec::new();
        for (clearance, degrees) in CLEARANCES
            .into_iter()
            .flat_map(|own| first.into_iter().chain(steepness).map(move |at| (own, at)))
        {
            for &heading in &headings {
                for &(grip, height) in &holds {
                    let way = |&out| Way { clearance, degrees, heading, grip, height, out };
                    ways.extend(outs.iter().map(way));
                }
            }
        }
        ways
    }

    /// The hand's angles below the horizontal to try, in degrees.
    fn steepness(&self, style: Grasp, model: &Model) -> [f64; 5] {
        match style {
            Grasp::Level => [15.0, 25.0, 40.0, 60.0, 90.0],
            Grasp::Steep if self.to_tip => [45.0, 35.0, 60.0, 20.0, 90.0],
            Grasp::Steep => [90.0, 70.0, 55.0, 35.0, 20.0],
            Grasp::Suited if self.to_tip => [30.0, 15.0, 45.0, 60.0, 90.0],
            // Held high and flat, a pipette would straighten the wrist until it flips over.
            Grasp::Suited if model.draws.is_some() => [60.0, 75.0, 45.0, 90.0, 30.0],
            // A slanting hand so near the bench leaves the wrist no room to rub.
            Grasp::Suited if model.wipes => [90.0, 70.0, 55.0, 40.0, 25.0],
            // A long tool held from above would put the wrist out of reach.
            Grasp::Suited if model.stirs || model.senses.is_some() => {
                [55.0, 35.0, 75.0, 20.0, 90.0]
            }
            Grasp::Suited => [40.0, 25.0, 60.0, 15.0, 90.0],
        }
    }
}

/// The seats on which the object is to be left, if it is not going back or onto the bench.
fn goals(performer: &Performer, object: usize) -> Vec<Spot> {
    let truth = performer.truth();
    let Some(holder) = performer.bound_for.as_ref().and_then(|name| truth.index_of(name)) else {
        return Vec::new();
    };
    let mut spots = Spot::free_seats(truth, holder, object, truth.objects[object].pose.translation);

    spots.retain(|spot| spot.access(truth).check_is_open().is_ok());
    // Two are enough to judge a grasp by.
    spots.truncate(2);
    spots
}

/// Heights at which to close, best first: near the weight, where it has least leverage.
fn holds(model: &Model, to_tip: bool, must_slant: bool) -> Vec<(Grip, f64)> {
    const HALF_A_PAD: f64 = 0.0145;
    // On a short stretch the pads would ride up the slope beside it.
    let long_enough = |grip: &&Grip| grip.high - grip.low > 0.024 || model.grips.len() == 1;
    let mut grips: Vec<_> = model.grips.iter().filter(long_enough).collect();
    grips.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let heights = |grip: &Grip| {
        let middle = (grip.low + grip.high) / 2.0;
        let top = (grip.high - HALF_A_PAD).max(middle);
        let best = match (model.needs_socket, to_tip) {
            (Some(_), true) => top - 0.02,
            (Some(_), false) => top,
            (None, _) => model.height() / 2.0,
        };
        let best = best.clamp(middle.min(grip.low + HALF_A_PAD), top);
        [best, (best + top) / 2.0, top, grip.high - 0.001].map(|height| (*grip, height))
    };
    // The corner of a slanting pad would touch the bench beside something as low as a dish.
    let lowest = if must_slant { 0.0175 } else { 0.0135 };
    let low = model.grips.iter().filter(|grip| grip.high < if must_slant { 0.025 } else { 0.015 });
    let over_the_rim = low.map(|grip| (*grip, (grip.high + 0.001).max(lowest)));
    grips.into_iter().flat_map(heights).chain(over_the_rim).collect()
}

/// On the object's axis, with the pads parallel to it however it leans.
fn grasp(object: &ObjectState, height: f64, heading: f64, steepness_degrees: f64) -> Stance {
    let axis = DQuat::from_rotation_z(-heading) * object.pose.rotation * DVec3::Z;
    Stance {
        position: object.pose.transform_point(DVec3::Z * height),
        heading,
        roll: (-axis.y).atan2(axis.z),
        pitch: (steepness_degrees - 90.0).to_radians() + axis.x.asin(),
    }
}

/// The straight move that frees an object from what it stands on or in.
fn way_out(access: Access, object: &ObjectState) -> DVec3 {
    const CLEAR: f64 = 0.02;
    let Some(seat) = access.holder else { return DVec3::Z * CLEAR };
    if seat.model.cavity.is_some() && access.seat().is_none() {
        let axis = object.pose.rotation * DVec3::Z;
        let rise =
            seat.pose.translation.z + seat.model.height() + CLEAR - object.pose.translation.z;
        return axis * rise / axis.z.max(0.3);
    }
    match access.seat() {
        Some(Seat::Socket { depth, .. }) => object.pose.rotation * DVec3::Z * (depth + CLEAR),
        _ => DVec3::Z * CLEAR,
    }
}

fn reach(
    start: &Plan,
    object: usize,
    grip: Grip,
    grasp: Stance,
    [exit, out]: [DVec3; 2],
) -> Result<Plan, String> {
    let gap = start.opening_to_come();
    let nothing = Touching::default();

    let ready = grasp.withdrawn(stand_off(grip.radius));
    let around =
        start.travel(ready.shifted(out))?.grip(gap).sliding(-out, nothing)?.line(grasp, nothing)?;
    // The way out must be within reach too.
    around.moving_with(object).sliding(exit, nothing)?.sliding(out, nothing)?;
    Ok(around)
}

/// How far back the fingers are clear of an object of this radius.
pub(super) fn stand_off(radius: f64) -> f64 {
    radius + 0.03
}
