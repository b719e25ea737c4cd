//! Stands the held object on a seat, lets go and backs away. Shared by the skills that release.

use glamx::{DPose3, DVec2, DVec3};
use labwright_world::catalogue::Seat;
use labwright_world::layout::Footprint;
use labwright_world::{ObjectState, Truth};

use super::access::Access;
use super::pick::{FINGER_ROOM, stand_off};
use super::{Behaviour, Pick};
use crate::motion::{Plan, Touching, first_that_works};
use crate::performer::{Halt, Outcome, Performer};

/// How high over a seat the load is carried in.
const HOVER: f64 = 0.015;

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

    pub fn access<'a>(&self, truth: &'a Truth) -> Access<'a> {
        Access { holder: self.seat.map(|seat| &truth.objects[seat]), base: self.base }
    }

    /// The seats of `holder` that take this object and are empty: the one at `near`, then the
    /// smallest, which leaves room for more, and among like ones the nearest.
    pub fn free_seats(truth: &Truth, holder: usize, object: usize, near: DVec3) -> Vec<Self> {
        let (state, model) = (&truth.objects[holder], &truth.objects[object].model);
        let spot = |frame: DPose3, seat: &Seat| Self {
            base: frame.transform_point(seat.point()),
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
        let seats = state.seats().filter(|(_, seat)| seat.takes(model));
        let mut spots: Vec<_> = seats.map(|(frame, seat)| (spot(frame, seat), *seat)).collect();
        spots.retain(|(spot, _)| !taken(spot));
        let cost = |(spot, seat): &(Self, Seat)| match spot.base.distance(near) {
            ..0.012 => 0.0,
            away => state.model.rank(*seat) + 0.001 * away,
        };
        spots.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let mut spots = spots.into_iter().map(|(spot, _)| spot).collect();
        super::balance::keep_balancing(&mut spots, truth, holder, object);
        spots
    }

    /// Roomy places on the bench, best first.
    pub fn free_bench(truth: &Truth, object: usize, near: DVec3) -> Vec<Self> {
        const ROOMY: f64 = 0.09;
        let radius = truth.objects[object].model.radius();
        let feet: Vec<_> =
            others(truth, object).map(|own| Footprint::of(&own.model, &own.pose)).collect();
        let room = |at: DVec2| {
            let own = Footprint::round(at, radius);
            feet.iter().map(|other| other.gap(&own)).fold(f64::MAX, f64::min)
        };
        let rings = [0.38, 0.44, 0.5, 0.56, 0.62, 0.68].into_iter();
        let grid = rings.flat_map(|radius| {
            (-16..=16).map(move |step| DVec2::from_angle(0.1 * f64::from(step)) * radius)
        });
        let cost = |at: DVec2, room: f64| {
            let awkward = ((at.length() - 0.53).abs() - 0.1).max(0.0)
                + 0.2 * (at.to_angle().abs() - 1.3).max(0.0);
            8.0 * (ROOMY - room).max(0.0) + 4.0 * awkward + at.distance(near.truncate())
        };
        let free = grid.map(|at| (at, room(at))).filter(|&(_, room)| room > 0.02);
        let mut places: Vec<_> = free.map(|(at, room)| (at, cost(at, room))).collect();
        places.sort_by(|a, b| a.1.total_cmp(&b.1));
        places.into_iter().take(8).map(|(at, _)| Self::on_bench(at)).collect()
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

/// At the first of the spots that can be reached. If the grasp suits none, it stands the object on
/// the bench and takes hold of it afresh.
pub(super) fn set_down(performer: &mut Performer, spots: &[Spot]) -> Outcome {
    let (held, before) = (performer.holding()?, performer.stance());
    let first = spots.first().ok_or("there is no free place for it")?;
    first.access(performer.truth()).check_is_open()?;
    let refusal = match set_down_as_held(performer, spots) {
        Err(Halt::Cannot(reason)) if performer.stance() == before => reason,
        outcome => return outcome,
    };
    let object = performer.object(held.object).clone();
    let Some(holder) = first.seat.filter(|_| object.model.needs_socket.is_none()) else {
        return Err(refusal.into());
    };
    // In the middle of the bench the hand has the most ways to come at it.
    let aside = Spot::free_bench(performer.truth(), held.object, DVec3::X * 0.52);
    performer.bound_for = Some(performer.object(holder).name.clone());
    let afresh = set_down_as_held(performer, &aside)
        .and_then(|()| Pick { object: object.name, to_tip: false }.perform(performer))
        .and_then(|()| set_down_as_held(performer, spots));
    afresh.map_err(|halt| if let Halt::Stopped = halt { halt } else { refusal.into() })
}

fn set_down_as_held(performer: &mut Performer, spots: &[Spot]) -> Outcome {
    // A way that only just worked may fail once the load has settled in the hand.
    let lowering = match bring_over(performer, spots)? {
        Ok(lowering) => lowering,
        Err(_) => bring_over(performer, spots)??,
    };
    performer.run(&lowering)?;
    performer.held = None;
    Ok(())
}

/// Carries the load to just above a spot. Returns the rest of the way, or why there is none.
fn bring_over(performer: &mut Performer, spots: &[Spot]) -> Outcome<Result<Plan, String>> {
    let held = performer.holding()?;
    let start = performer.plan()?;
    let (truth, heading) = (performer.truth(), held.origin_heading);
    let (spot, out, carry) = carry_to(&start.directly(), truth, spots, heading)
        .or_else(|_| carry_to(&start, truth, spots, heading))
        .or_else(|_| carry_to(&start.tightly(), truth, spots, heading))?;
    performer.run(&carry)?;

    // It may have turned a little in the hand on the way, and a socket leaves no room for that.
    let above = performer.plan()?.tightly();
    let aligned =
        above.load()?.upright(spot.base, above.stance().heading).raised(spot.depth + HOVER);
    let above = if spot.depth > 0.0 { above.line(aligned, Touching::default()) } else { Ok(above) };
    Ok(above.and_then(|above| lower_and_leave(&above, spot, out)))
}

/// To just above the first spot at which the load can be left, with the level move that then takes
/// the hand out. `heading` is the one with which the load was picked up.
pub(super) fn carry_to<'a>(
    start: &Plan,
    truth: &Truth,
    spots: &'a [Spot],
    heading: f64,
) -> Result<(&'a Spot, DVec3, Plan), String> {
    let model = start.load()?.model.clone();
    // Once it is let go, the load is in nothing's way.
    let all: Vec<_> = (0..truth.objects.len()).collect();

    let ways = spots.iter().flat_map(|spot| {
        let access = spot.access(truth);
        // The heading it was picked up with keeps its label facing the same way.
        let kept = access.doorway().is_none().then_some(heading);
        let headings: Vec<_> = kept.into_iter().chain(access.headings(heading)).collect();
        let outs = access.ways_out(&model).into_iter();
        outs.flat_map(move |out| {
            headings.clone().into_iter().map(move |heading| (spot, heading, out))
        })
    });
    first_that_works(ways, |(spot, heading, out)| {
        let seated = start.load()?.upright(spot.base, heading);
        if spot.lean.is_none() {
            let gap = start.opening() + 2.0 * FINGER_ROOM;
            start.clears(&seated, gap, 0.0, Touching::by_load(spot.seat.as_slice()))?;
            let away = seated.withdrawn(stand_off(start.opening() / 2.0));
            start.clears(&away, gap, 0.0, Touching::by_load(&all))?;
        }
        let above = seated.raised(spot.depth + HOVER);
        let carry = start.travel(above.shifted(out))?.sliding(-out, Touching::default())?;
        lower_and_leave(&carry, spot, out).map(|_| (spot, out, carry))
    })
}

fn lower_and_leave(above: &Plan, spot: &Spot, out: DVec3) -> Result<Plan, String> {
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
    released
        .line(seated.withdrawn(stand_off(width / 2.0)), Touching::default())?
        .sliding(out, Touching::default())
}
