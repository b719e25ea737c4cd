//! Takes a vessel's cap or lid off, and puts it back on.

use glamx::{DVec2, DVec3};
use labwright_world::Scene;
use labwright_world::catalogue::{Closure, THREAD_LEAD, THREAD_TURN};
use labwright_world::truth::Support;
use serde::{Deserialize, Serialize};

use super::screwing::screw;
use super::set_down::{Spot, set_down};
use super::{Behaviour, Hand, Need, Pick, PutBack};
use crate::Grasp;
use crate::motion::Touching;
use crate::performer::{Held, Outcome, Performer};

/// About how long either takes with a cap, and a trip to its holder.
const SECONDS: f64 = 35.0;

/// It leaves the cap or lid on the bench nearby.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Uncover {
    pub vessel: String,
}

impl Behaviour for Uncover {
    fn describe(&self) -> String {
        format!("open the {}", self.vessel)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Closure)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        SECONDS
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        take_off(performer, performer.find(&self.vessel)?)
    }
}

/// It screws a cap down tight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cover {
    pub vessel: String,
}

impl Behaviour for Cover {
    fn describe(&self) -> String {
        format!("close the {}", self.vessel)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.vessel, Need::Closure)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        SECONDS
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        put_on(performer, performer.find(&self.vessel)?)
    }
}

fn take_off(performer: &mut Performer, vessel: usize) -> Outcome {
    let (cover, closure) = closure_of(performer, vessel)?;
    if !performer.object(vessel).is_covered() {
        return Ok(());
    }
    let lay_aside = |performer: &mut Performer| {
        let near = performer.object(vessel).pose.translation;
        set_down(performer, &Spot::free_bench(performer.truth(), cover, near))
    };
    if closure == Closure::Lid {
        pick_from_above(performer, cover)?;
        return lay_aside(performer);
    }
    while_keyed(performer, vessel, |performer| {
        screw(performer, vessel, cover, THREAD_TURN + 0.2)?;
        performer.held = Some(Held {
            to_tip: false,
            object: cover,
            origin: performer.object(cover).pose,
            origin_support: Support::Object(vessel),
            origin_heading: performer.stance().heading.clamp(-1.5, 1.5),
        });
        let (free, seat) = (performer.plan()?.tightly(), [vessel]);
        let up = performer.object(vessel).pose.rotation * DVec3::Z * 0.03;
        performer.run(&free.line(free.stance().shifted(up), Touching::by_load(&seat))?)?;
        lay_aside(performer)
    })
}

fn put_on(performer: &mut Performer, vessel: usize) -> Outcome {
    let (cover, closure) = closure_of(performer, vessel)?;
    if performer.object(vessel).is_sealed() {
        return Ok(());
    }
    let lay_on = |performer: &mut Performer, rise: f64| {
        pick_from_above(performer, cover)?;
        let state = performer.object(vessel);
        let height = closure.seated_at(&state.model) + rise;
        set_down(
            performer,
            &[Spot {
                base: state.pose.transform_point(DVec3::Z * height),
                depth: state.model.height() - height + 0.002,
                seat: Some(vessel),
                ..Spot::on_bench(DVec2::ZERO)
            }],
        )
    };
    if closure == Closure::Lid {
        return lay_on(performer, 0.0);
    }
    while_keyed(performer, vessel, |performer| {
        lay_on(performer, THREAD_LEAD * THREAD_TURN)?;
        if performer.object(cover).support != Support::Object(vessel) {
            return Err("the cap missed the thread".into());
        }
        screw(performer, vessel, cover, 0.05)?;
        let tight = performer.plan()?.tightly();
        let open = tight.grip(2.0 * performer.object(cover).model.radius() + 0.01);
        let fingers = Touching { fingers: Some(vessel), ..Touching::default() };
        performer.run(&open.line(open.stance().withdrawn(0.035), fingers)?)
    })
}

fn closure_of(performer: &Performer, vessel: usize) -> Outcome<(usize, Closure)> {
    let state = performer.object(vessel);
    Ok(state.closure.zip(state.model.closure).ok_or("it has no cap or lid in this scene")?)
}

fn pick_from_above(performer: &mut Performer, object: usize) -> Outcome {
    let usual = std::mem::replace(&mut performer.style.grasp, Grasp::Steep);
    let picked = pick(performer, object);
    performer.style.grasp = usual;
    picked
}

fn pick(performer: &mut Performer, object: usize) -> Outcome {
    // Where a later skill leaves what it holds has no bearing on this grasp.
    performer.bound_for = None;
    Pick { object: performer.object(object).name.clone(), to_tip: false }.perform(performer)
}

/// A vessel that stands anywhere else is taken to a keyed holder for the work, and brought back.
fn while_keyed(
    performer: &mut Performer,
    vessel: usize,
    work: impl FnOnce(&mut Performer) -> Outcome,
) -> Outcome {
    if performer.truth().key_of(vessel).is_some() {
        return work(performer);
    }
    pick(performer, vessel)?;
    let (came_from, truth) = (performer.holding()?, performer.truth());
    let holders = (0..truth.objects.len()).filter(|&holder| truth.objects[holder].model.keyed);
    let near = came_from.origin.translation;
    let spots = holders.flat_map(|holder| Spot::free_seats(truth, holder, vessel, near));
    let spots: Vec<_> = spots.collect();
    if spots.is_empty() {
        return Err("there is no free keyed holder or rack to stop it turning".into());
    }
    set_down(performer, &spots)?;
    work(performer)?;
    pick(performer, vessel)?;
    performer.held = Some(came_from);
    PutBack {}.perform(performer)
}
