//! One start of a scene: everything placed, filled and lit.

mod arrange;
mod distractors;
mod footprint;
mod loose;
mod reach;
mod reshape;
mod sample;
mod seating;
mod suiting;
mod tabletop;

use std::sync::Arc;

use glamx::{DPose3, DVec3};

pub use footprint::Footprint;
pub use reach::Reach;
pub(crate) use seating::allot;

use crate::person::Errand;
use crate::{Mixture, Model};

#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The scene's objects in its order, then the distractors, then caps and lids.
    pub objects: Vec<Placed>,
    /// What is spilled from the start.
    pub puddles: Vec<crate::truth::Puddle>,
    pub time_scale: f64,
    pub lighting: Lighting,
    pub surface: BenchSurface,
    /// Each with the delay that was drawn for it, in seconds.
    pub errands: Vec<(Errand, f64)>,
}

#[derive(Debug, Clone, Default)]
pub struct Placed {
    pub name: String,
    pub model: Arc<Model>,
    /// Upright, but for a die. Its label, display and buttons face along its +x.
    pub pose: DPose3,
    pub label: Option<String>,
    pub colour: Option<[u8; 3]>,
    pub contents: Mixture,
    pub distractor: bool,
    /// As in [`SceneObject`](crate::SceneObject).
    pub open: Option<bool>,
    pub running: bool,
    pub with_person: bool,
    pub stir_bar: bool,
    /// The index of its cap or lid among the layout's objects.
    pub closure: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub struct Lighting {
    /// A unit vector towards the key light.
    pub towards: DVec3,
    /// About 1.
    pub brightness: f64,
    /// From -1, cool, to 1, warm.
    pub warmth: f64,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { towards: DVec3::new(0.35, 0.3, 0.9).normalize(), brightness: 1.0, warmth: 0.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum BenchSurface {
    #[default]
    Laminate,
    Epoxy,
    Steel,
    Wood,
}
