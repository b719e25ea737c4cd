//! The clearance between the arm, with what it holds, and everything else.

use std::f64::consts::{FRAC_PI_2, TAU};

use glamx::{DPose3, DVec2, DVec3};
use labwright_robot::{Arm, LinkShape};
use labwright_world::catalogue::{Shape, Solid};
use labwright_world::{ObjectState, Truth};
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::query::distance;
use parry3d_f64::shape::SharedShape;

use super::Load;

/// The links from this one on can reach the bench and what stands on it.
const FIRST_FREE_LINK: usize = 2;

/// Contacts that a move is meant to make.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Touching<'a> {
    /// Objects that the load may touch or go inside.
    pub load: &'a [usize],
    pub load_on_bench: bool,
    /// An object that the fingers may touch.
    pub fingers: Option<usize>,
}

impl<'a> Touching<'a> {
    /// The load may touch these objects, and the bench.
    pub fn by_load(objects: &'a [usize]) -> Self {
        Self { load: objects, load_on_bench: true, fingers: None }
    }
}

#[derive(Clone)]
pub(crate) struct Obstacles {
    things: Vec<Thing>,
    /// The arm's own base and shoulder, which its hand and load must miss.
    shoulder: Vec<Piece>,
    links: Vec<Vec<Piece>>,
    hand: Vec<Piece>,
    finger: Vec<Piece>,
    load: Vec<Piece>,
    grasp_from_hand: DPose3,
    hand_from_last_link: DPose3,
}

#[derive(Clone)]
struct Thing {
    object: usize,
    /// The vessel that it covers, and so moves with.
    covers: Option<usize>,
    name: String,
    bounds: Aabb,
    pieces: Vec<(Piece, Aabb)>,
}

#[derive(Clone)]
struct Piece {
    shape: SharedShape,
    pose: DPose3,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Arm,
    Hand,
    Finger,
    Load,
}

impl Obstacles {
    pub fn new(arm: &Arm, truth: &Truth, load: Option<&Load>) -> Self {
        let pieces = |shapes: &[LinkShape]| shapes.iter().map(Piece::of_link).collect::<Vec<_>>();
        let others =
            truth.objects.iter().enumerate().filter(|(i, _)| load.is_none_or(|l| l.object != *i));
        let covers = |cover: usize| {
            truth.objects.iter().position(|own| own.closure == Some(cover) && own.is_covered())
        };
        let things = others
            .map(|(object, state)| Thing { covers: covers(object), ..Thing::of(object, state) });
        let things = things.filter(|thing| load.is_none_or(|load| !thing.goes_with(load.object)));
        let column = LinkShape::Capsule { from: DVec3::Z * 0.1, to: DVec3::Z * 0.38, radius: 0.13 };
        Self {
            things: things.collect(),
            shoulder: vec![Piece::of_link(&column).moved(&arm.mount)],
            links: arm.joints.iter().map(|joint| pieces(&joint.shapes)).collect(),
            hand: pieces(&arm.gripper.shapes),
            finger: pieces(&[arm.gripper.finger, arm.gripper.pad]),
            load: load.map(Piece::of_load).unwrap_or_default(),
            hand_from_last_link: arm.gripper.last_link_from_hand.inverse(),
            grasp_from_hand: DPose3::from_translation(DVec3::Z * -arm.gripper.reach),
        }
    }

    /// For an arm that is slighter than the Panda.
    pub fn with_slim_base(self, arm: &Arm) -> Self {
        let column = LinkShape::Capsule { from: DVec3::ZERO, to: DVec3::Z * 0.14, radius: 0.09 };
        Self { shoulder: vec![Piece::of_link(&column).moved(&arm.mount)], ..self }
    }

    pub fn without(&self, object: usize) -> Self {
        let mut rest = self.clone();
        rest.things.retain(|thing| !thing.goes_with(object));
        rest
    }

    /// With one object as it will be.
    pub fn with(&self, object: usize, state: &ObjectState) -> Self {
        let mut all = self.without(object);
        all.things.push(Thing::of(object, state));
        all
    }

    pub fn with_load(&self, load: &Load) -> Self {
        Self { load: Piece::of_load(load), ..self.without(load.object) }
    }

    pub fn with_load_left_at(&self, grasp: &DPose3) -> Self {
        let mut all = self.clone();
        let left = std::mem::take(&mut all.load).into_iter().map(|piece| piece.moved(grasp));
        all.things.push(Thing::new(usize::MAX, "object it has put down", left));
        all
    }

    /// The hand, the fingers and the load, for which no joints need be known.
    pub fn check_hand(
        &self,
        grasp: &DPose3,
        opening: f64,
        margin: f64,
        touching: Touching,
    ) -> Result<(), String> {
        let hand = *grasp * self.grasp_from_hand;
        let [left, right] = labwright_robot::finger_frames(&hand, opening);
        self.check(Part::Load, &self.load, grasp, margin, touching)?;
        self.check(Part::Hand, &self.hand, &hand, margin, touching)?;
        self.check(Part::Finger, &self.finger, &left, margin, touching)?;
        self.check(Part::Finger, &self.finger, &right, margin, touching)?;
        let wrist = hand * self.hand_from_last_link;
        self.check(Part::Hand, &self.links[self.links.len() - 1], &wrist, margin, touching)
    }

    pub fn check_links(&self, links: &[DPose3], margin: f64) -> Result<(), String> {
        let mut free = self.links.iter().zip(links).take(links.len() - 1).skip(FIRST_FREE_LINK);
        free.try_for_each(|(pieces, pose)| {
            self.check(Part::Arm, pieces, pose, margin, Touching::default())
        })
    }

    fn check(
        &self,
        part: Part,
        pieces: &[Piece],
        frame: &DPose3,
        margin: f64,
        touching: Touching,
    ) -> Result<(), String> {
        let hits = |what: &str| {
            let who = match part {
                Part::Arm => "the arm",
                Part::Hand => "the hand",
                Part::Finger => "a finger",
                Part::Load => "what is held",
            };
            Err(format!("{who} would hit the {what}"))
        };
        let meant = |thing: &Thing| match part {
            Part::Load => touching.load.iter().any(|&object| thing.goes_with(object)),
            Part::Finger => touching.fingers.is_some_and(|object| thing.goes_with(object)),
            Part::Arm | Part::Hand => false,
        };
        for piece in pieces {
            let pose = *frame * piece.pose;
            let reach = piece.shape.compute_aabb(&pose).loosened(margin);
            let near = |other: &Piece| {
                distance(&pose, &*piece.shape, &other.pose, &*other.shape)
                    .is_ok_and(|gap| gap.distance < margin)
            };
            let lowest = || {
                piece
                    .shape
                    .as_support_map()
                    .map_or(0.0, |map| map.support_point(&pose, DVec3::NEG_Z).z)
            };
            if reach.mins.z < 0.0
                && lowest() < margin
                && !(part == Part::Load && touching.load_on_bench)
            {
                return hits("bench");
            }
            for thing in self.things.iter().filter(|t| t.bounds.intersects(&reach) && !meant(t)) {
                if thing
                    .pieces
                    .iter()
                    .any(|(other, bounds)| bounds.intersects(&reach) && near(other))
                {
                    return hits(&thing.name);
                }
            }
            if part != Part::Arm
                && self.shoulder.iter().any(|own| own.bounds().intersects(&reach) && near(own))
            {
                return hits("arm's own base");
            }
        }
        Ok(())
    }
}

impl Thing {
    fn of(object: usize, state: &ObjectState) -> Self {
        let placed = state.solids().map(|(pose, solid)| Piece::of_solid(solid).moved(&pose));
        Self::new(object, &state.name, placed)
    }

    fn new(object: usize, name: &str, pieces: impl Iterator<Item = Piece>) -> Self {
        let pieces: Vec<_> = pieces.map(|piece| (piece.clone(), piece.bounds())).collect();
        let bounds = pieces.iter().fold(Aabb::new_invalid(), |all, (_, one)| all.merged(one));
        Self { object, covers: None, name: name.into(), bounds, pieces }
    }

    fn goes_with(&self, object: usize) -> bool {
        self.object == object || self.covers == Some(object)
    }
}

impl Piece {
    fn of_load(load: &Load) -> Vec<Self> {
        let solids = load.model.solids.iter();
        solids.map(|solid| Self::of_solid(solid).moved(&load.grasp_from_object)).collect()
    }

    fn of_link(shape: &LinkShape) -> Self {
        match *shape {
            LinkShape::Capsule { from, to, radius } => {
                Self { shape: SharedShape::capsule(from, to, radius), pose: DPose3::IDENTITY }
            }
            LinkShape::Box { centre, half } => Self {
                shape: SharedShape::cuboid(half.x, half.y, half.z),
                pose: DPose3::from_translation(centre),
            },
        }
    }

    fn of_solid(solid: &Solid) -> Self {
        let mut pose = DPose3::from_translation(solid.centre);
        let shape = match solid.shape {
            Shape::Box { half } => SharedShape::cuboid(half.x, half.y, half.z),
            Shape::Capsule { radius, half_height } => SharedShape::capsule_z(half_height, radius),
            Shape::Cylinder { radius, half_height } => {
                // parry's cylinders lie along y.
                pose *= DPose3::rotation(DVec3::X * FRAC_PI_2);
                SharedShape::cylinder(half_height, radius)
            }
            Shape::Frustum { bottom_radius, top_radius, half_height } => {
                let corners = (0..24).flat_map(|side| {
                    let outward = DVec2::from_angle(TAU * f64::from(side) / 24.0);
                    [
                        (outward * bottom_radius).extend(-half_height),
                        (outward * top_radius).extend(half_height),
                    ]
                });
                SharedShape::convex_hull(&corners.collect::<Vec<_>>())
                    .expect("a frustum has volume")
            }
        };
        Self { shape, pose }
    }

    fn moved(self, by: &DPose3) -> Self {
        Self { pose: *by * self.pose, ..self }
    }

    fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }
}
