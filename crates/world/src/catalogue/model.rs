//! One item of the catalogue. Its frame has the origin at the middle of its base, and z up.

use glamx::{DVec2, DVec3};
use serde::Deserialize;

use super::{Closure, Crystal, Prop};
use super::{Dial, Dispenses, Draws, Mixes, Part, Sense, Setting, Tempers};
use crate::Cavity;

#[derive(Debug, Clone, Default)]
pub struct Model {
    /// Unique, like `beaker-250`.
    pub id: String,
    /// What people call it, like `beaker` or `test tube`.
    pub kind: String,
    pub mass_kg: f64,
    /// It is supplied only where the text gives its size, or where no usual one would do.
    pub uncommon: bool,
    /// Stays where it is put, whatever pushes it.
    pub fixed: bool,
    /// What collides. Anything but a vessel is also drawn from these.
    pub solids: Vec<Solid>,
    /// Where the gripper may hold it. With none, it is not carried.
    pub grips: Vec<Grip>,
    /// Where other things may be put on or in it.
    pub seats: Vec<Seat>,
    pub buttons: Vec<Button>,
    pub parts: Vec<Part>,
    pub settings: Vec<Setting>,
    /// Which of the simulator's instruments gives it its behaviour.
    pub instrument: Option<usize>,
    /// It holds liquid or powder.
    pub cavity: Option<Cavity>,
    /// It is a vessel, drawn from this.
    pub glassware: Option<Glassware>,
    /// It cannot stand by itself, and needs a socket at least this wide in radius.
    pub needs_socket: Option<f64>,
    /// Its lower end stirs.
    pub stirs: bool,
    /// Its cavity fills when dipped.
    pub scoops: bool,
    /// It shows the weight on its first seat, up to this many grams.
    pub weighs_up_to_g: Option<f64>,
    /// It tips towards the heavier of its two pans.
    pub compares: bool,
    pub draws: Option<Draws>,
    pub tips: Option<super::TipSupply>,
    /// It is a plate, whose seats hold this many rows and columns of wells.
    pub wells: Option<[u32; 2]>,
    pub dispenses: Option<Dispenses>,
    /// A burette's size: what it holds between the first mark and the last.
    pub graduated_ml: Option<f64>,
    /// Stood in a vessel's mouth, it widens it.
    pub funnels: bool,
    pub senses: Option<Sense>,
    /// Its reading is this coarse, as a test paper's is.
    pub reads_in_steps_of: Option<f64>,
    pub tempers: Option<Tempers>,
    pub mixes: Option<Mixes>,
    pub spins_up_to_rpm: Option<f64>,
    /// It can be on or off.
    pub switches: bool,
    /// It soaks up what it is rubbed over.
    pub wipes: bool,
    /// What can close its mouth.
    pub closure: Option<Closure>,
    /// It is a cap or a lid.
    pub covers: Option<Closure>,
    /// What stands in its seats cannot turn, so that one hand can work a cap.
    pub keyed: bool,
    /// It is a reference weight, marked with its mass.
    pub calibrated: bool,
    /// It is a mineral specimen, drawn from this.
    pub crystal: Option<Crystal>,
    /// It is for a dexterity task, and no labware.
    pub prop: Option<Prop>,
}

impl Model {
    pub fn can_be_carried(&self) -> bool {
        !self.fixed && !self.grips.is_empty()
    }

    /// It is small and solid, and may share a pan.
    pub fn is_lump(&self) -> bool {
        self.calibrated || self.crystal.is_some()
    }

    /// Whether `load` can be set down on its floor: the fingers must stay above its rim.
    pub fn is_dish_for(&self, load: &Self) -> bool {
        // From the grasp point to the pads' lower edge, and some room.
        const FINGERS: f64 = 0.012;
        let held_at = load.grips.iter().map(|grip| grip.high).fold(0.0, f64::max);
        let floor = self.cavity.as_ref().filter(|_| self.glassware.is_some());
        load.is_lump()
            && self.needs_socket.is_none()
            && held_at - FINGERS > self.height()
            && floor.is_some_and(|cavity| cavity.profile()[0].x > load.radius() + 0.002)
    }

    /// The index of its door, drawer or hinged lid among its parts.
    pub fn door(&self) -> Option<usize> {
        self.parts.iter().position(|part| part.closes)
    }

    /// The index among its settings.
    pub fn setting(&self, dial: Dial) -> Option<usize> {
        self.settings.iter().position(|setting| setting.dial == dial)
    }

    /// Its own, then those of its parts at position 0.
    pub fn all_seats(&self) -> impl Iterator<Item = &Seat> + Clone {
        self.seats.iter().chain(self.parts.iter().flat_map(|part| &part.seats))
    }

    pub fn height(&self) -> f64 {
        self.solids.iter().map(|s| s.centre.z + s.shape.half_extents().z).fold(0.0, f64::max)
    }

    /// The radius of the upright cylinder that contains it.
    pub fn radius(&self) -> f64 {
        self.radius_below(f64::INFINITY)
    }

    /// The same, of the solids that come lower than `height`.
    fn radius_below(&self, height: f64) -> f64 {
        let is_low = |solid: &&Solid| solid.centre.z - solid.shape.half_extents().z < height;
        let reach = |solid: &Solid| match solid.shape {
            Shape::Box { half } => (solid.centre.truncate().abs() + half.truncate()).length(),
            round => solid.centre.truncate().length() + round.half_extents().x,
        };
        self.solids.iter().filter(is_low).map(reach).fold(0.0, f64::max)
    }

    /// The least powder that it measures out, if it is a spatula.
    pub fn least_scooped_g(&self) -> Option<f64> {
        const SMALL_BOWL_ML: f64 = 0.5;
        let bowl = self.cavity.as_ref().filter(|_| self.scoops)?;
        Some(if bowl.brim_ml() < SMALL_BOWL_ML { 0.001 } else { 0.1 })
    }

    /// The size printed on a vessel.
    pub fn nominal_ml(&self) -> Option<f64> {
        self.glassware.as_ref().map(|glassware| glassware.nominal_ml).or(self.graduated_ml)
    }
}

/// A convex piece, with its axes along the model's.
#[derive(Debug, Clone, Copy)]
pub struct Solid {
    pub shape: Shape,
    pub centre: DVec3,
    pub finish: Finish,
}

impl Solid {
    /// A box between two corners.
    pub fn block(low: [f64; 3], high: [f64; 3], finish: Finish) -> Self {
        let (low, high) = (DVec3::from(low), DVec3::from(high));
        Self { shape: Shape::Box { half: (high - low) / 2.0 }, centre: (high + low) / 2.0, finish }
    }

    /// A cylinder on the model's axis, between two heights.
    pub fn cylinder(radius: f64, low: f64, high: f64, finish: Finish) -> Self {
        let shape = Shape::Cylinder { radius, half_height: (high - low) / 2.0 };
        Self { shape, centre: DVec3::Z * (high + low) / 2.0, finish }
    }

    /// A capsule on the model's axis, with its tips at two heights.
    pub fn capsule(radius: f64, low: f64, high: f64, finish: Finish) -> Self {
        let shape = Shape::Capsule { radius, half_height: (high - low) / 2.0 - radius };
        Self { shape, centre: DVec3::Z * (high + low) / 2.0, finish }
    }
}

/// Round shapes have their axis along z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Box {
        half: DVec3,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
    },
    /// `half_height` is that of the straight part.
    Capsule {
        radius: f64,
        half_height: f64,
    },
    Frustum {
        bottom_radius: f64,
        top_radius: f64,
        half_height: f64,
    },
}

impl Shape {
    pub fn half_extents(self) -> DVec3 {
        let round = |radius, half_height| DVec3::new(radius, radius, half_height);
        match self {
            Self::Box { half } => half,
            Self::Cylinder { radius, half_height } => round(radius, half_height),
            Self::Capsule { radius, half_height } => round(radius, half_height + radius),
            Self::Frustum { bottom_radius, top_radius, half_height } => {
                round(bottom_radius.max(top_radius), half_height)
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    #[default]
    Glass,
    Steel,
    /// sRGB.
    Plastic([u8; 3]),
    /// Matt, in the colour that the scene gives the object.
    Coloured,
}

/// A straight stretch of the model's axis that the fingers may close on.
#[derive(Debug, Clone, Copy)]
pub struct Grip {
    pub radius: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy)]
pub enum Seat {
    /// A level top, with room within `radius` of its centre.
    Surface { centre: DVec3, radius: f64 },
    /// An upright hole that holds something slender.
    Socket { floor: DVec3, radius: f64, depth: f64 },
}

impl Seat {
    /// Where the base of what it holds comes to rest.
    pub fn point(self) -> DVec3 {
        match self {
            Self::Surface { centre, .. } => centre,
            Self::Socket { floor, .. } => floor,
        }
    }

    pub fn radius(self) -> f64 {
        match self {
            Self::Surface { radius, .. } | Self::Socket { radius, .. } => radius,
        }
    }

    /// Whether `model` can be set down here and stay upright.
    pub fn takes(self, model: &Model) -> bool {
        // In a wider hole it would lean too far to be picked up again.
        const MOST_PLAY: f64 = 0.003;
        // In a deeper one the fingers could not get at it.
        const LEAST_PROUD: f64 = 0.014;
        // What is higher than this, as a wash bottle's nozzle is, may reach beyond the edge.
        const OVERHANG: f64 = 0.1;
        match (self, model.needs_socket) {
            (Self::Surface { radius, .. }, None) => {
                !model.fixed && model.radius_below(OVERHANG) <= radius
            }
            (Self::Socket { radius, depth, .. }, Some(needed)) => {
                let stands_out = |grip: &Grip| grip.high >= depth + LEAST_PROUD;
                (needed..needed + MOST_PLAY).contains(&radius)
                    && (model.grips.is_empty() || model.grips.iter().any(stands_out))
            }
            _ => false,
        }
    }
}

/// A round, sprung key that travels straight down.
#[derive(Debug, Clone)]
pub struct Button {
    pub name: String,
    /// The middle of its top face, when it is not pressed.
    pub top: DVec3,
    pub radius: f64,
    pub travel: f64,
}

#[derive(Debug, Clone)]
pub struct Glassware {
    pub nominal_ml: f64,
    /// The outside as (radius, height), from the base to the lip.
    pub outside: Vec<DVec2>,
    /// A solid foot as (radius, height).
    pub foot: Option<DVec2>,
    /// The step between marks, which run up to the nominal size.
    pub graduation_ml: Option<f64>,
    pub finish: Finish,
}
