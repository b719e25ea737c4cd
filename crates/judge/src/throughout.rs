//! What must not happen at any time.

use std::fmt;

use labwright_world::truth::Support;
use labwright_world::{Model, ObjectState, Truth};
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::measurement::figure;
use crate::validate::positive;
use crate::verdict::Fault;
use crate::{Measurement, Reason, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Throughout {
    pub most_spilled_ml: f64,
    /// By any one route that the step which is due does not ask for.
    pub most_stray_ml: f64,
    /// Of either, out of a pipette or a microtube, in a task that pipettes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_lost_in_pipetting_ml: Option<f64>,
    /// Of a vessel that is neither held nor standing inside another.
    pub most_tilt_deg: f64,
    pub most_fall_mm: f64,
}

impl Throughout {
    pub(crate) fn new(transferred_ml: f64, least_pipetted_ml: f64, least_other_ml: f64) -> Self {
        // The tolerance of the smallest dose.
        let fine_ml = figure(0.05 * least_pipetted_ml).max(1e-4);
        Self {
            most_lost_in_pipetting_ml: (fine_ml < 0.1).then_some(fine_ml),
            most_spilled_ml: figure((0.005 * transferred_ml).max(0.2)),
            // A pinch of powder must not pass for a stray trace.
            most_stray_ml: figure((0.25 * least_other_ml).clamp(1e-4, 0.1)),
            most_tilt_deg: 30.0,
            most_fall_mm: 25.0,
        }
    }

    /// The limit on what may stray out of this object.
    pub(crate) fn most_stray_from(&self, model: &Model) -> f64 {
        self.most_lost_in_pipetting_ml.filter(|_| is_fine(model)).unwrap_or(self.most_stray_ml)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        positive(&[
            ("most_spilled_ml", self.most_spilled_ml),
            ("most_stray_ml", self.most_stray_ml),
            ("most_lost_in_pipetting_ml", self.most_lost_in_pipetting_ml.unwrap_or(1.0)),
            ("most_tilt_deg", self.most_tilt_deg),
            ("most_fall_mm", self.most_fall_mm),
        ])
    }
}

impl fmt::Display for Throughout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { most_spilled_ml, most_stray_ml, most_tilt_deg, most_fall_mm, .. } = self;
        let fine = self.most_lost_in_pipetting_ml.map_or(String::new(), |ml| {
            format!(" ({} µL out of a pipette or a microtube)", figure(ml * 1000.0))
        });
        write!(
            f,
            "at most {most_spilled_ml} mL is spilled and {most_stray_ml} mL goes astray{fine}, no \
             vessel tips past {most_tilt_deg}° by itself, and nothing falls more than \
             {most_fall_mm} mm."
        )
    }
}

/// The worst so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mishaps {
    fall: Worst,
    tilt: Worst,
    spilled_ml: f64,
    /// The part of it that came out of pipettes and microtubes.
    finely_spilled_ml: f64,
}

#[derive(Debug, Clone, Default)]
struct Worst {
    value: f64,
    object: usize,
}

impl Worst {
    fn note(&mut self, value: f64, object: usize) {
        if value > self.value {
            *self = Self { value, object };
        }
    }
}

impl Mishaps {
    pub fn follow(&mut self, truth: &Truth, history: &History) {
        self.spilled_ml = truth.spilled_ml();
        let spills = truth.flows.iter().filter(|flow| flow.to.is_none());
        let fine = spills.filter(|flow| is_fine(&truth.objects[flow.from].model));
        self.finely_spilled_ml = fine.map(|flow| flow.ml).sum();
        for (index, (object, track)) in truth.objects.iter().zip(&history.tracks).enumerate() {
            self.fall.note(track.fallen * 1e3, index);
            if should_stand(object, truth) {
                self.tilt.note(object.tilt().to_degrees(), index);
            }
        }
    }

    /// Causes come before their effects: what falls may topple, and what topples may spill.
    pub fn measure(&self, limits: &Throughout) -> [Measurement; 3] {
        let (spilled_ml, most_ml) = match limits.most_lost_in_pipetting_ml {
            Some(most_ml) if self.finely_spilled_ml > most_ml => (self.finely_spilled_ml, most_ml),
            _ => (self.spilled_ml, limits.most_spilled_ml),
        };
        [
            Measurement::new("longest fall", self.fall.value, Unit::Mm)
                .at_most(limits.most_fall_mm),
            Measurement::new("greatest tilt when not held", self.tilt.value, Unit::Degrees)
                .at_most(limits.most_tilt_deg),
            Measurement::new("spilled", spilled_ml, Unit::Ml).at_most(most_ml),
        ]
    }

    pub fn fault(&self, limits: &Throughout, truth: &Truth) -> Option<Fault> {
        let reasons = [Reason::Dropped, Reason::Toppled, Reason::Spilled];
        let (reason, measured) =
            reasons.into_iter().zip(self.measure(limits)).find(|(_, own)| !own.passed())?;
        let name = |index: usize| &truth.objects[index].name;
        let message = match reason {
            Reason::Dropped => format!("“{}” was dropped", name(self.fall.object)),
            Reason::Toppled => format!("“{}” toppled", name(self.tilt.object)),
            _ => {
                let spills = truth.flows.iter().filter(|flow| flow.to.is_none());
                format!("“{}” spilled", name(spills.max_by(|a, b| a.ml.total_cmp(&b.ml))?.from))
            }
        };
        Some(Fault { reason, message, measured })
    }
}

/// It deals in microlitres.
fn is_fine(model: &Model) -> bool {
    model.draws.is_some() || model.nominal_ml().is_some_and(|ml| ml <= 2.0)
}

fn should_stand(object: &ObjectState, truth: &Truth) -> bool {
    let borne = match object.support {
        // One finger may lose touch for a moment in the middle of a pour.
        Support::Nothing => object.touched,
        Support::Bench => false,
        Support::Object(holder) => truth.objects[holder].model.glassware.is_some(),
    };
    object.model.glassware.is_some() && !object.held && !borne && !object.with_person
}
