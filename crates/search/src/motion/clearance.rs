//! Whether an arm, and what it carries, keeps clear of what the cameras have seen.

use glamx::{DPose3, DVec3, Vec3};
use labwright_robot::{Arm, LinkShape};
use rustc_hash::FxHashSet;

use crate::geometry::{Cell, Point, cell_of};

/// In metres: the spacing of an obstacle's points, and the cells in which a load looks for them.
const GRAIN: f32 = 0.004;
const CELL: f64 = 0.006;
/// From what is only passed, and from what is being worked on.
const BERTH: f64 = 0.006;
const WORKING_BERTH: f64 = 0.001;

/// One shape of a robot, in its place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Body {
    local_from_base: DPose3,
    shape: LinkShape,
    /// A ball round it.
    middle: DVec3,
    radius: f64,
    lowest: f64,
    part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Arm,
    Hand,
    Finger,
}

pub(crate) struct Obstacle {
    points: Vec<DVec3>,
    cells: FxHashSet<Cell>,
    bounds: [DVec3; 2],
}

pub(crate) struct Surroundings<'a> {
    /// Each with its number, and whether the fingers and the load may touch it.
    pub obstacles: Vec<(usize, &'a Obstacle, bool)>,
    /// Its points, in the grasp frame.
    pub load: Vec<DVec3>,
    /// Between the fingers, in metres.
    pub opening: f64,
}

impl Body {
    pub fn all(arm: &Arm, joints: &[f64], opening: f64) -> Vec<Self> {
        let (frames, hand) = (arm.frames(joints), &arm.gripper);
        let links = arm.joints.iter().zip(&frames.links).flat_map(|(joint, pose)| {
            joint.shapes.iter().map(|own| Self::new(*pose, *own, Part::Arm))
        });
        let palm = hand.shapes.iter().map(|own| Self::new(frames.hand, *own, Part::Hand));
        let fingers = frames
            .fingers(opening)
            .into_iter()
            .flat_map(|pose| [hand.finger, hand.pad].map(|own| Self::new(pose, own, Part::Finger)));
        let has_fingers = hand.max_opening > 0.0;
        links.chain(palm.chain(fingers).filter(|_| has_fingers)).collect()
    }

    /// With all that its pedestal may be drawn as.
    pub fn foot(arm: &Arm) -> impl Iterator<Item = Self> {
        let wider = |shape: &LinkShape| match *shape {
            LinkShape::Box { centre, half } => LinkShape::Box { centre, half: half + 0.02 },
            other => other,
        };
        arm.pedestal.iter().map(move |own| Self::new(arm.mount, wider(own), Part::Arm))
    }

    fn new(pose: DPose3, shape: LinkShape, part: Part) -> Self {
        let (middle, radius, lowest) = match shape {
            LinkShape::Capsule { from, to, radius } => {
                let [from, to] = [from, to].map(|own| pose.transform_point(own));
                (from.midpoint(to), from.distance(to) / 2.0 + radius, from.z.min(to.z) - radius)
            }
            LinkShape::Box { centre, half } => {
                let (middle, up) =
                    (pose.transform_point(centre), pose.rotation.inverse() * DVec3::Z);
                (middle, half.length(), middle.z - up.abs().dot(half))
            }
        };
        Self { local_from_base: pose.inverse(), shape, middle, radius, lowest, part }
    }

    /// 0 or less inside it. Beyond a few centimetres it may be too little.
    pub fn distance(&self, point: DVec3) -> f64 {
        const FAR: f64 = 0.03;
        if point.distance_squared(self.middle) > (self.radius + FAR).powi(2) {
            return FAR;
        }
        let point = self.local_from_base.transform_point(point);
        match self.shape {
            LinkShape::Capsule { from, to, radius } => {
                let share = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12))
                    .clamp(0.0, 1.0);
                point.distance(from.lerp(to, share)) - radius
            }
            LinkShape::Box { centre, half } => {
                ((point - centre).abs() - half).max(DVec3::ZERO).length()
            }
        }
    }
}

impl Obstacle {
    pub fn of(seen: &[Point]) -> Self {
        let mut taken = FxHashSet::default();
        let points = seen.iter().filter(|own| taken.insert(cell_of(own.at, Vec3::splat(GRAIN))));
        let points: Vec<_> = points.map(|own| own.at.as_dvec3()).collect();
        let bounds =
            points.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], own| {
                [low.min(*own), high.max(*own)]
            });
        Self { cells: points.iter().map(|own| cell(*own)).collect(), points, bounds }
    }

    /// As a load, in the frame that holds it. Its unseen side is taken to mirror the other.
    pub fn held_by(&self, grasp: &DPose3) -> Vec<DVec3> {
        let twice_middle = self.bounds[0] + self.bounds[1];
        let sides = self
            .points
            .iter()
            .step_by(3)
            .flat_map(|own| [*own, (twice_middle - *own).with_z(own.z)]);
        sides.map(|own| grasp.inverse_transform_point(own)).collect()
    }

    fn is_within(&self, point: DVec3, reach: f64) -> bool {
        point.distance_squared(point.max(self.bounds[0]).min(self.bounds[1])) < reach * reach
    }
}

impl Surroundings<'_> {
    /// An error says what would hit what, and gives the obstacle's number.
    pub fn admit(&self, arm: &Arm, joints: &[f64]) -> Result<(), (String, Option<usize>)> {
        let name = |part: Part| format!("{part:?}").to_lowercase();
        for body in Body::all(arm, joints, self.opening) {
            if body.lowest < if body.part == Part::Finger { -0.001 } else { BERTH / 2.0 } {
                return Err((format!("the {} would hit the bench", name(body.part)), None));
            }
            for &(number, obstacle, is_touched) in &self.obstacles {
                let berth = if is_touched { WORKING_BERTH } else { BERTH };
                let is_near = !(is_touched && body.part == Part::Finger)
                    && obstacle.is_within(body.middle, body.radius + berth);
                if is_near && obstacle.points.iter().any(|own| body.distance(*own) < berth) {
                    return Err((
                        format!("the {} would hit something", name(body.part)),
                        Some(number),
                    ));
                }
            }
        }
        let (grasp, reach) = (
            arm.frames(joints).grasp,
            self.load.iter().map(|own| own.length()).fold(0.0, f64::max),
        );
        for &(number, obstacle, is_touched) in &self.obstacles {
            let is_near = !is_touched && obstacle.is_within(grasp.translation, reach + CELL);
            if is_near
                && self
                    .load
                    .iter()
                    .any(|own| obstacle.cells.contains(&cell(grasp.transform_point(*own))))
            {
                return Err(("the load would hit something".into(), Some(number)));
            }
        }
        Ok(())
    }
}

fn cell(point: DVec3) -> Cell {
    cell_of(point.as_vec3(), Vec3::splat(CELL as f32))
}
