//! A plain snapshot of all that is so. The judge and the expert read it; no other solver may.

use std::sync::Arc;

use glamx::{DPose3, DVec3};

use crate::catalogue::{Dial, Role, Seat, Solid};
use crate::cavity::Surface;
use crate::cloth::Cloth;
use crate::ink::{self, Spot};
use crate::person::Person;
use crate::pouring::Jet;
use crate::{Mixture, Model, Placed};

#[derive(Debug, Clone, Default)]
pub struct Truth {
    /// The robot's time since the start.
    pub seconds: f64,
    /// Lab seconds in one of the robot's.
    pub time_scale: f64,
    pub arms: Vec<ArmPosture>,
    /// In the layout's order. An object is referred to by its index here.
    pub objects: Vec<ObjectState>,
    /// Running totals since the start, one for each route that matter has taken.
    pub flows: Vec<Flow>,
    /// What is falling now.
    pub streams: Vec<Stream>,
    pub puddles: Vec<Puddle>,
    pub person: Person,
}

impl Truth {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.name == name)
    }

    pub fn object(&self, name: &str) -> Option<&ObjectState> {
        self.index_of(name).map(|index| &self.objects[index])
    }

    /// All that has gone from one object straight into another.
    pub fn flow(&self, from: usize, to: usize) -> Flow {
        let route = Flow { from, to: Some(to), grams: 0.0, ml: 0.0 };
        self.flows.iter().copied().find(|f| (f.from, f.to) == (from, Some(to))).unwrap_or(route)
    }

    /// The micropipette that hangs in this stand.
    pub fn pipette_in(&self, stand: usize) -> Option<usize> {
        const HANGS_WITHIN: f64 = 0.015;
        let stand = &self.objects[stand];
        let hook = stand
            .pose
            .transform_point(stand.model.tips.as_ref().and(stand.model.seats.first())?.point());
        self.objects.iter().position(|own| {
            own.model.takes_tips() && own.pose.translation.distance(hook) < HANGS_WITHIN
        })
    }

    /// The keyed holder or rack that this object stands in, and so cannot turn in.
    pub fn key_of(&self, object: usize) -> Option<usize> {
        // How far it may be lifted before it is out of the key.
        const DEPTH: f64 = 0.005;
        let base = self.objects[object].pose.translation;
        self.objects.iter().position(|holder| {
            holder.model.keyed
                && holder.seats().any(|(frame, seat)| {
                    let off = frame.inverse_transform_point(base) - seat.point();
                    off.z.abs() < DEPTH && off.truncate().length() < seat.radius()
                })
        })
    }

    pub fn spilled_ml(&self) -> f64 {
        self.flows.iter().filter(|flow| flow.to.is_none()).fold(0.0, |sum, flow| sum + flow.ml)
    }
}

#[derive(Debug, Clone, Default)]
pub struct ArmPosture {
    pub joints: Vec<f64>,
    /// Between the finger pads, in metres.
    pub opening: f64,
    /// The fastest joint's, in radians a second.
    pub speed: f64,
    /// The point between the pads.
    pub grasp: DVec3,
}

#[derive(Debug, Clone)]
pub struct ObjectState {
    pub name: String,
    pub model: Arc<Model>,
    /// sRGB, for a model that takes a colour.
    pub colour: Option<[u8; 3]>,
    pub pose: DPose3,
    pub velocity: DVec3,
    /// Radians a second.
    pub spin: f64,
    /// Both fingers press on it.
    pub held: bool,
    /// The force of the finger that presses on it less, in newtons.
    pub squeeze_n: f64,
    /// Some part of the robot touches it.
    pub touched: bool,
    /// The person has it, in the hand or away from the bench, or has only just put it down.
    pub with_person: bool,
    /// What bears its weight from below.
    pub support: Support,
    /// The upward force of that support, in newtons.
    pub borne_n: f64,
    /// How it was moving when the robot last ceased to touch it.
    pub launch: Option<Launch>,
    /// What is written on a board.
    pub ink: Vec<Spot>,
    /// Of a towel, whose `velocity` is then the mean of its points' speeds along each axis.
    pub cloth: Option<Cloth>,
    pub contents: Mixture,
    /// Its own temperature, which its contents share: of the air, for an oven.
    pub celsius: f64,
    /// All that has boiled away from it.
    pub vapour: Mixture,
    /// A magnetic bar lies on its floor.
    pub stir_bar: bool,
    /// The top of the contents in the object's frame, if there are any.
    pub surface: Option<Surface>,
    pub agitation: Agitation,
    /// One for each of the model's buttons.
    pub buttons: Vec<ButtonState>,
    pub tips: Tips,
    /// What an instrument's display shows: grams, for one that weighs.
    pub reading: Option<f64>,
    /// For each of the model's parts, its position in radians or metres.
    pub parts: Vec<f64>,
    /// The value of each of the model's settings.
    pub settings: Vec<f64>,
    /// Switched on, or lit.
    pub running: bool,
    /// It was switched on, and would not run.
    pub refused: bool,
    /// Whether its door, lid or cap is shut, if it has one.
    pub closed: Option<bool>,
    /// The index of its cap or lid, wherever that is now.
    pub closure: Option<usize>,
    /// That is on its mouth, tight or not.
    pub covered: bool,
}

impl ObjectState {
    /// As it is laid out, before anything has settled.
    pub fn at_start(placed: &Placed) -> Self {
        let model = &placed.model;
        let position = |part: &crate::catalogue::Part| {
            if part.closes && placed.open == Some(true) { part.range[1] } else { 0.0 }
        };
        let word = placed.label.as_deref().filter(|_| model.role() == Some(Role::Board));
        Self {
            name: placed.name.clone(),
            model: model.clone(),
            colour: placed.colour,
            pose: placed.pose,
            velocity: DVec3::ZERO,
            spin: 0.0,
            held: false,
            squeeze_n: 0.0,
            touched: false,
            with_person: placed.with_person,
            support: Support::Bench,
            borne_n: 0.0,
            launch: None,
            ink: word.map(ink::written).unwrap_or_default(),
            cloth: (model.role() == Some(Role::Towel)).then(|| Cloth::flat(&placed.pose)),
            contents: placed.contents.clone(),
            celsius: placed.contents.celsius(),
            vapour: Mixture::default(),
            stir_bar: placed.stir_bar,
            surface: None,
            agitation: Agitation::default(),
            buttons: vec![ButtonState::default(); model.buttons.len()],
            tips: Tips::default(),
            reading: None,
            parts: model.parts.iter().map(position).collect(),
            settings: model.settings.iter().map(|setting| setting.initial).collect(),
            running: placed.running,
            refused: false,
            closure: placed.closure,
            covered: placed.closure.is_some() && placed.open == Some(false),
            closed: placed.open.or(model.door().map(|_| false)).map(|open| !open),
        }
    }

    /// It is closed by a cap or a lid, so nothing can come out.
    pub fn is_sealed(&self) -> bool {
        self.covered && self.closed == Some(true)
    }

    /// Nothing can go in by its mouth.
    pub fn is_covered(&self) -> bool {
        self.covered
    }

    pub fn setting(&self, dial: Dial) -> Option<f64> {
        self.model.setting(dial).map(|index| self.settings[index])
    }

    /// Takes the geometry of one of its parts to the base frame.
    pub fn part_pose(&self, part: usize) -> DPose3 {
        self.pose * self.model.parts[part].motion(self.parts[part])
    }

    /// Its own and its parts', each with the pose that takes it to the base frame.
    pub fn solids(&self) -> impl Iterator<Item = (DPose3, &Solid)> {
        let parts = self.model.parts.iter().enumerate();
        let groups = parts.map(|(index, part)| (self.part_pose(index), &part.solids));
        let groups = [(self.pose, &self.model.solids)].into_iter().chain(groups);
        groups.flat_map(|(pose, solids)| solids.iter().map(move |solid| (pose, solid)))
    }

    /// Its own and its parts', each with the pose that takes it to the base frame.
    pub fn seats(&self) -> impl Iterator<Item = (DPose3, &Seat)> {
        let parts = self.model.parts.iter().enumerate();
        let groups = parts.map(|(index, part)| (self.part_pose(index), &part.seats));
        let groups = [(self.pose, &self.model.seats)].into_iter().chain(groups);
        groups.flat_map(|(pose, seats)| seats.iter().map(move |seat| (pose, seat)))
    }

    /// Half way up its axis.
    pub fn middle(&self) -> DVec3 {
        self.pose.transform_point(DVec3::Z * self.model.height() / 2.0)
    }

    /// Radians between its axis and the vertical.
    pub fn tilt(&self) -> f64 {
        (self.pose.rotation * DVec3::Z).z.clamp(-1.0, 1.0).acos()
    }
}

/// Of an object's middle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Launch {
    pub from: DVec3,
    pub velocity: DVec3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Support {
    Nothing,
    Bench,
    /// It rests on or in this object.
    Object(usize),
}

/// Running totals of the robot's seconds for which the contents were moved in each way.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Agitation {
    /// A tool's end moved to and fro or round, under the surface.
    pub stirred_s: f64,
    /// The vessel went to and fro.
    pub shaken_s: f64,
    /// The vessel went round in level circles.
    pub swirled_s: f64,
    /// A stirrer turned the bar in it.
    pub spun_s: f64,
    /// It was pressed onto a vortex mixer.
    pub vortexed_s: f64,
    /// How fast either of those whirls the contents now, in turns a minute.
    pub whirl_rpm: f64,
    /// How often, closed, it has gone from upright to upside down or back: two for an inversion.
    pub half_turns: u32,
    /// The tool that stirred it last.
    pub stirrer: Option<usize>,
    /// Its liquid went up and down in a pipette: for how long, and how often.
    pub pipetted_s: f64,
    pub strokes: u32,
}

/// Of a micropipette, or of its stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Tips {
    /// The pipette has one on.
    pub worn: bool,
    /// How many the pipette has put on, or the stand's bin has been given.
    pub count: u32,
    /// A bit for each place in the stand's box that is empty.
    pub taken: u64,
}

impl Tips {
    /// Whether this place in the stand's box still has its tip.
    pub fn has(self, place: usize) -> bool {
        self.taken & (1 << place) == 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct ButtonState {
    /// Metres below its rest.
    pub depth: f64,
    pub presses: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flow {
    pub from: usize,
    /// None for a spill.
    pub to: Option<usize>,
    pub grams: f64,
    /// As it was in the source.
    pub ml: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stream {
    pub from: usize,
    pub jet: Jet,
    /// How long it falls before it meets contents, a floor or the bench.
    pub seconds: f64,
}

#[derive(Debug, Clone)]
pub struct Puddle {
    pub centre: DVec3,
    pub contents: Mixture,
}

impl Puddle {
    /// Of a liquid on the bench, in metres.
    pub const DEPTH: f64 = 0.0015;

    /// Of a liquid's pool.
    pub fn radius(&self) -> f64 {
        (self.contents.volume_ml() * 1e-6 / (std::f64::consts::PI * Self::DEPTH)).sqrt()
    }
}
