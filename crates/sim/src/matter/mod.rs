//! Liquids and powders. They answer to geometry, motion and time, and none is ever lost.

mod agitation;
pub(crate) mod drawing;
mod erasing;
mod flow;
mod inverting;
mod mixers;
mod slosh;
mod wiping;

use glamx::DVec3;
use labwright_robot::TICK_HZ;
use labwright_world::cavity::Surface;
use labwright_world::{Cavity, Mixture, Truth};

pub(crate) use flow::dispense;
use slosh::Slosh;
pub(crate) use wiping::soaked;

const TICK_S: f64 = 1.0 / TICK_HZ;

#[derive(Clone)]
pub(crate) struct Matter {
    /// For each object that has a cavity.
    vessels: Vec<Option<Vessel>>,
    time_scale: f64,
}

#[derive(Clone)]
struct Vessel {
    slosh: Slosh,
    trail: agitation::Trail,
    /// The volume and the way up for which its surface was last worked out.
    settled_for: (f64, DVec3),
    /// Agitation, summed over the ticks since the slow processes last advanced.
    agitated: f64,
    /// As of the last tick. While it grows, a pipette is mixing the contents briskly.
    pipetted_s: f64,
}

impl Matter {
    pub fn new(truth: &Truth, time_scale: f64) -> Self {
        let vessel = |object: &labwright_world::ObjectState| {
            let middle = middle(object.model.cavity.as_ref()?);
            Some(Vessel {
                slosh: Slosh::at(object.pose.transform_point(middle)),
                trail: agitation::Trail::default(),
                settled_for: (f64::NAN, DVec3::Z),
                agitated: 0.0,
                pipetted_s: 0.0,
            })
        };
        Self { vessels: truth.objects.iter().map(vessel).collect(), time_scale }
    }

    /// Lets contents feel one tick's motion, and flow.
    pub fn tick(&mut self, truth: &mut Truth) {
        truth.streams.clear();
        wiping::tick(truth);
        erasing::tick(truth);
        for (index, vessel) in self.vessels.iter_mut().enumerate() {
            let Some(vessel) = vessel else { continue };
            let object = &truth.objects[index];
            let Some(cavity) = &object.model.cavity else { continue };
            if object.with_person {
                // They spill nothing, and do their own pouring.
                vessel.slosh = Slosh::at(object.pose.transform_point(middle(cavity)));
                vessel.slosh.heap(object);
                continue;
            }
            vessel.slosh.follow(object.pose.transform_point(middle(cavity)));
            vessel.slosh.heap(object);
            vessel.trail.record(vessel.slosh.velocity());
            let pipetted_s = object.agitation.pipetted_s;
            vessel.agitated +=
                f64::from(std::mem::replace(&mut vessel.pipetted_s, pipetted_s) < pipetted_s);
            vessel.agitated += agitation::tick(truth, index, &vessel.trail);
            vessel.agitated += inverting::tick(&mut truth.objects[index]);
            let model = &truth.objects[index].model;
            if model.dispenses.is_none() && model.draws.is_none() && !flow::scoop(truth, index) {
                flow::pour(truth, index, vessel.slosh.up());
            }
        }
    }

    /// Advances dissolving, heating and cooling over the last `ticks`.
    pub fn advance_processes(&mut self, truth: &mut Truth, ticks: u64) {
        for (vessel, object) in self.vessels.iter_mut().zip(&mut truth.objects) {
            let Some(vessel) = vessel else { continue };
            let agitation = std::mem::take(&mut vessel.agitated) / ticks as f64;
            object.contents.advance(ticks as f64 * TICK_S * self.time_scale, agitation);
        }
        labwright_world::heat::advance(&mut truth.objects, ticks as f64 * TICK_S * self.time_scale);
    }

    /// Finds each surface that has moved, and reports the weight under it.
    pub fn settle(&mut self, truth: &mut Truth, mut reweigh: impl FnMut(usize, Ballast)) {
        for (index, (vessel, object)) in self.vessels.iter_mut().zip(&mut truth.objects).enumerate()
        {
            if object.model.wipes {
                reweigh(index, soaked(&object.model, object.contents.grams()));
            }
            let (Some(vessel), Some(cavity)) = (vessel, &object.model.cavity) else { continue };
            let (ml, up) = (object.contents.volume_ml(), vessel.slosh.surface_normal(object));
            if ml == vessel.settled_for.0 && up.abs_diff_eq(vessel.settled_for.1, 1e-4) {
                continue;
            }
            vessel.settled_for = (ml, up);
            let surface = cavity.surface(ml, up);
            object.surface = (ml > 0.0).then_some(surface);
            reweigh(index, ballast(cavity, &object.contents, surface));
        }
    }
}

fn middle(cavity: &Cavity) -> DVec3 {
    DVec3::Z * (cavity.floor() + cavity.lip().y) / 2.0
}

/// Contents as a lump in their vessel's frame.
pub(crate) struct Ballast {
    pub kg: f64,
    pub centre: DVec3,
    pub gyration: f64,
}

/// The lump lies on the axis, at the height of the contents' centroid.
pub(crate) fn ballast(cavity: &Cavity, contents: &Mixture, surface: Surface) -> Ballast {
    // MuJoCo wants every body to have some mass.
    const LEAST_KG: f64 = 1e-9;
    Ballast {
        kg: (contents.grams() / 1000.0).max(LEAST_KG),
        centre: DVec3::Z * cavity.centroid_height(surface),
        gyration: cavity.radius_at(middle(cavity).z),
    }
}
