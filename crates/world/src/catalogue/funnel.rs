//! A funnel. It holds nothing: what falls into its mouth leaves at once by its stem.

use glamx::DVec3;

use super::{Finish, Grip, Model, Shape, Solid};
use crate::{ObjectState, Truth};

const STEM_RADIUS: f64 = 0.0062;
const MOUTH_RADIUS: f64 = 0.03;
/// The heights at which the cone begins and ends, and that of the collar's rim.
const HEIGHTS: [f64; 3] = [0.04, 0.075, 0.095];

pub(super) fn model() -> Model {
    let ([throat, collar, rim], finish) = (HEIGHTS, Finish::Glass);
    let half_height = (collar - throat) / 2.0;
    let cone = Shape::Frustum { bottom_radius: STEM_RADIUS, top_radius: MOUTH_RADIUS, half_height };
    Model {
        id: "funnel".into(),
        kind: "funnel".into(),
        mass_kg: 0.03,
        solids: vec![
            Solid::capsule(STEM_RADIUS, 0.0, throat + STEM_RADIUS, finish),
            Solid { shape: cone, centre: DVec3::Z * (throat + half_height), finish },
            Solid::cylinder(MOUTH_RADIUS, collar, rim, finish),
        ],
        grips: vec![Grip { radius: MOUTH_RADIUS, low: collar, high: rim }],
        needs_socket: Some(STEM_RADIUS),
        funnels: true,
        ..Model::default()
    }
}

impl Model {
    /// If this is a funnel whose cone can sit in the vessel's mouth: the height of the end of its
    /// stem in that vessel.
    pub fn rests_in(&self, vessel: &Model) -> Option<f64> {
        const PLAY: f64 = 0.0015;
        let cavity =
            vessel.cavity.as_ref().filter(|_| self.funnels && vessel.glassware.is_some())?;
        let lip = cavity.lip();
        let height = self.solids.iter().find_map(|solid| {
            let Shape::Frustum { bottom_radius: stem, top_radius: mouth, half_height } =
                solid.shape
            else {
                return None;
            };
            let up_the_cone = (lip.x - stem) / (mouth - stem);
            let seated = lip.y - solid.centre.z - half_height * (2.0 * up_the_cone - 1.0);
            (stem + PLAY..mouth - 3.0 * PLAY).contains(&lip.x).then_some(seated)
        })?;
        (height > cavity.floor() + PLAY && vessel.needs_socket.is_none()).then_some(height)
    }
}

impl Truth {
    /// The funnel that has its stem in this vessel.
    pub fn funnel_in(&self, vessel: usize) -> Option<&ObjectState> {
        let vessel = &self.objects[vessel];
        let cavity = vessel.model.cavity.as_ref()?;
        self.objects.iter().find(|own| {
            own.model.funnels
                && cavity.contains(vessel.pose.inverse_transform_point(own.pose.translation))
        })
    }
}

impl ObjectState {
    /// The centre of a funnel's mouth, and its radius as seen from above.
    pub fn funnel_mouth(&self) -> (DVec3, f64) {
        let centre = self.pose.transform_point(DVec3::Z * self.model.height());
        (centre, (self.model.radius() - 0.001) * self.tilt().cos().max(0.0))
    }
}
