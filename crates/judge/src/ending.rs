//! How the bench must be left.

use std::fmt;

use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};
use serde::{Deserialize, Serialize};

use crate::validate::positive;
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    /// Of any object.
    pub most_speed_mm_per_s: f64,
    pub most_spin_deg_per_s: f64,
    /// Of any of the robot's joints.
    pub most_joint_deg_per_s: f64,
    /// From each grasp point to any object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub least_clearance_mm: Option<f64>,
    pub for_s: f64,
}

impl Default for Ending {
    fn default() -> Self {
        Self {
            most_speed_mm_per_s: 10.0,
            most_spin_deg_per_s: 15.0,
            most_joint_deg_per_s: 5.0,
            least_clearance_mm: None,
            for_s: 0.5,
        }
    }
}

impl Ending {
    /// Long enough for what only the hand held up to fall.
    pub(crate) fn withdrawn() -> Self {
        Self { least_clearance_mm: Some(50.0), for_s: 2.0, ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        positive(&[
            ("most_speed_mm_per_s", self.most_speed_mm_per_s),
            ("most_spin_deg_per_s", self.most_spin_deg_per_s),
            ("most_joint_deg_per_s", self.most_joint_deg_per_s),
            ("least_clearance_mm", self.least_clearance_mm.unwrap_or(1.0)),
            ("for_s", self.for_s),
        ])
    }

    /// Each of the worst object, which is named if it fails.
    pub(crate) fn measure(&self, truth: &Truth) -> Vec<Measurement> {
        let all = |measure: &dyn Fn(&ObjectState) -> Measurement| {
            let on_bench = truth.objects.iter().filter(|object| !object.with_person);
            let each = on_bench.map(|object| (object, measure(object)));
            let (object, mut worst) = each.max_by(|(_, a), (_, b)| {
                b.passed().cmp(&a.passed()).then(a.value.total_cmp(&b.value))
            })?;
            if !worst.passed() {
                worst.name = format!("{} (“{}”)", worst.name, object.name).into();
            }
            Some(worst)
        };
        let objects = [
            all(&|own| Measurement::fact("released", !own.held && !own.touched)),
            all(&|own| {
                Measurement::fact("supported", own.model.fixed || own.support != Support::Nothing)
            }),
            all(&|own| {
                Measurement::new("speed", own.velocity.length() * 1e3, Unit::MmPerSecond)
                    .at_most(self.most_speed_mm_per_s)
            }),
            all(&|own| {
                Measurement::new("spin", own.spin.to_degrees(), Unit::DegreesPerSecond)
                    .at_most(self.most_spin_deg_per_s)
            }),
        ];
        let joint = truth.arms.iter().map(|arm| arm.speed.to_degrees()).fold(0.0, f64::max);
        let joint = Measurement::new("joint speed", joint, Unit::DegreesPerSecond);
        let rest = [
            Measurement::fact("nothing flowing", truth.streams.is_empty()),
            joint.at_most(self.most_joint_deg_per_s),
        ];
        let pipettes = truth.objects.iter().filter(|own| own.model.takes_tips());
        let bare = pipettes.map(|own| !own.tips.worn).reduce(|all, own| all && own);
        let bare = bare.map(|is_so| Measurement::fact("every tip discarded", is_so));
        let clear = self.least_clearance_mm.map(|least| {
            Measurement::new("hand withdrawn by", clearance(truth) * 1e3, Unit::Mm).at_least(least)
        });
        objects.into_iter().flatten().chain(rest).chain(bare).chain(clear).collect()
    }
}

/// The least from any grasp point to a cloth, or to the cylinder round any other object.
fn clearance(truth: &Truth) -> f64 {
    let gaps = truth.arms.iter().flat_map(|arm| {
        truth.objects.iter().map(|own| {
            if let Some(cloth) = &own.cloth {
                return cloth.points.iter().map(|at| at.distance(arm.grasp)).fold(1.0, f64::min);
            }
            let (at, half) =
                (own.pose.inverse_transform_point(arm.grasp), own.model.height() / 2.0);
            let beside = (at.truncate().length() - own.model.radius()).max(0.0);
            beside.hypot(((at.z - half).abs() - half).max(0.0))
        })
    });
    gaps.fold(1.0, f64::min)
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clear = self.least_clearance_mm.map(|mm| format!(" and {mm} mm clear"));
        write!(
            f,
            "everything is released, supported, at rest and where it was last to be put, and the \
             arm is still{}, for {} s.",
            clear.unwrap_or_default(),
            self.for_s
        )
    }
}
