//! Screw caps and loose lids, each made to fit its vessel, and the holders that keep a vessel from
//! turning with its cap.

use std::f64::consts::TAU;

use glamx::DVec3;
use serde::Deserialize;

use super::{Feel, Finish, Grip, Joint, Model, Part, Seat, Solid};

/// Radians from tight to where a cap leaves its thread.
pub const THREAD_TURN: f64 = TAU;
/// Metres that a cap rises in a radian: 3 mm a turn.
pub const THREAD_LEAD: f64 = 0.003 / TAU;

const CAP_HEIGHT: f64 = 0.015;
/// How far a tight cap reaches down the neck.
const SKIRT: f64 = 0.012;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Closure {
    /// It screws on, and seals.
    Cap,
    /// It lies on the rim.
    Lid,
}

impl Closure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cap => "cap",
            Self::Lid => "lid",
        }
    }

    /// The height of its base on this vessel, when that is shut.
    pub fn seated_at(self, vessel: &Model) -> f64 {
        match self {
            Self::Cap => vessel.height() - SKIRT,
            Self::Lid => vessel.height(),
        }
    }

    /// The one for this vessel.
    pub fn model(self, vessel: &Model) -> Model {
        let outside = vessel.glassware.as_ref().and_then(|glassware| glassware.outside.last());
        let mouth = outside.map_or(vessel.radius(), |lip| lip.x);
        let (mass_kg, solids, grip) = match self {
            Self::Cap => {
                let radius = mouth + 0.002;
                let shell =
                    Solid::cylinder(radius, 0.0, CAP_HEIGHT, Finish::Plastic([30, 96, 196]));
                let grip = Grip { radius, low: CAP_HEIGHT - 0.003, high: CAP_HEIGHT };
                (0.002 + 8.0 * radius * radius, vec![shell], grip)
            }
            Self::Lid => {
                const PLATE: f64 = 0.003;
                const KNOB: f64 = 0.007;
                // A little inside the wall, so that fingers round the vessel miss it.
                let plate = Solid::cylinder(mouth - 0.0005, 0.0, PLATE, Finish::Glass);
                let knob = Solid::cylinder(KNOB, PLATE, 0.02, Finish::Plastic([236, 238, 240]));
                let grip = Grip { radius: KNOB, low: 0.016, high: 0.018 };
                (0.003 + 14.0 * mouth * mouth, vec![plate, knob], grip)
            }
        };
        Model {
            id: format!("{}-of-{}", self.name(), vessel.id),
            kind: self.name().into(),
            mass_kg,
            solids,
            grips: vec![grip],
            covers: Some(self),
            ..Model::default()
        }
    }
}

impl Model {
    /// The index of the part that its cap turns with, which is at 0 when the cap is tight.
    pub fn thread(&self) -> Option<usize> {
        self.parts.iter().position(|part| part.name == "thread")
    }

    /// This vessel and its cap or lid as one shape.
    pub fn with_closure_on(&self) -> Self {
        let mut model = self.clone();
        if let Some(closure) = self.closure {
            let lift = DVec3::Z * closure.seated_at(self);
            let raised = |solid: Solid| Solid { centre: solid.centre + lift, ..solid };
            model.solids.extend(closure.model(self).solids.into_iter().map(raised));
        }
        model
    }

    /// This vessel as it is when it has a cap: with a thread, and held below that where it can be.
    pub fn threaded(&self) -> Self {
        const SHORTEST_GRIP: f64 = 0.028;
        let (mut model, cap_base) = (self.clone(), Closure::Cap.seated_at(self));
        for grip in model.grips.iter_mut().filter(|grip| cap_base - grip.low >= SHORTEST_GRIP) {
            grip.high = grip.high.min(cap_base);
        }
        model.parts.push(Part {
            name: "thread".into(),
            joint: Joint::Hinge,
            pivot: DVec3::Z * cap_base,
            axis: DVec3::Z,
            range: [0.0, THREAD_TURN + 1.0],
            mass_kg: 1e-6,
            feel: Feel { friction: 0.03, damping: 0.004, armature: 0.002, ..Feel::default() },
            ..Part::default()
        });
        model
    }
}

/// Ridged pucks, into which the knurled base of a vial or a bottle keys.
pub(super) fn holders() -> Vec<Model> {
    const TOP: f64 = 0.012;
    let holder = |across_mm: u32| {
        let radius = f64::from(across_mm) / 2000.0;
        Model {
            id: format!("keyed-holder-{across_mm}"),
            kind: "keyed holder".into(),
            mass_kg: 0.4,
            fixed: true,
            solids: vec![Solid::cylinder(radius, 0.0, TOP, Finish::Plastic([226, 122, 40]))],
            seats: vec![Seat::Surface { centre: DVec3::Z * TOP, radius }],
            keyed: true,
            ..Model::default()
        }
    };
    [50, 80, 120, 160].map(holder).into()
}
