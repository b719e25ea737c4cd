//! The person beside the bench, who has a script of their own and acts on what they see there.

use glamx::{DPose3, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::catalogue::Medium;
use crate::{Catalogue, Model, Scene};

/// One visit to the bench.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    #[serde(flatten)]
    pub deed: Deed,
    /// The range of the robot's seconds for which it must stand back before the person comes.
    #[serde(default = "usual_delay_s")]
    pub delay_s: [f64; 2],
    /// What the person must have seen first, in order, since their last visit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cue: Vec<Sign>,
}

/// So much wider than the time allowed for a response that no fixed wait can do well.
fn usual_delay_s() -> [f64; 2] {
    [2.0, 27.0]
}

/// Something that anyone beside the bench could see.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "sees", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Sign {
    /// The robot touches it.
    Handled {
        object: String,
    },
    /// Something goes into it.
    Filled {
        object: String,
    },
    Shut {
        object: String,
        shut: bool,
    },
    Running {
        object: String,
        on: bool,
    },
    /// A stirrer turns its contents.
    Whirling {
        object: String,
        on: bool,
    },
    Boiling {
        object: String,
    },
    /// It is within this range of temperature.
    Tempered {
        object: String,
        celsius: [f64; 2],
    },
    /// Lab seconds pass in which the robot moves nothing.
    Pause {
        seconds: f64,
    },
}

/// What the person does. Objects are named as in the scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "deed", rename_all = "kebab-case")]
pub enum Deed {
    /// Pours from a vessel that they bring.
    Add { from: String, to: String, grams: f64 },
    /// Lights a lamp, or puts it out.
    Light { lamp: String, lit: bool },
    /// Takes one vessel away, and stands another that they bring in its place.
    Swap { old: String, new: String },
    /// Does what no bench arm can, such as labelling or autoclaving. `what` is in the text's words.
    Chore { object: String, what: String },
}

impl Deed {
    /// What the robot must leave alone until it is done.
    pub fn object(&self) -> &str {
        match self {
            Self::Add { to: object, .. }
            | Self::Light { lamp: object, .. }
            | Self::Swap { old: object, .. }
            | Self::Chore { object, .. } => object,
        }
    }
}

impl Errand {
    pub fn new(deed: Deed, cue: Vec<Sign>) -> Self {
        Self { deed, delay_s: usual_delay_s(), cue }
    }

    /// The first reason why it cannot be run in this scene, worded to follow "the person".
    pub(crate) fn check(&self, scene: &Scene, catalogue: &Catalogue) -> Result<(), String> {
        const LONGEST_DELAY_S: f64 = 600.0;
        let find = |name: &str| {
            let object = scene.object(name).ok_or(format!("needs `{name}`, which is no object"))?;
            Ok::<_, String>((object, catalogue.get(&object.model).map_err(|e| e.to_string())?))
        };
        let brought = |name: &str| match find(name)? {
            (object, model) if object.with_person && !model.fixed => Ok((object, model)),
            _ => Err(format!("brings `{name}`, which must be loose and have `with_person = true`")),
        };
        let require = |is_so: bool, problem: String| if is_so { Ok(()) } else { Err(problem) };
        let [least, most] = self.delay_s;
        require(
            0.0 <= least && least <= most && most <= LONGEST_DELAY_S,
            format!("needs a `delay_s` within 0 to {LONGEST_DELAY_S} s, the smaller first"),
        )?;
        self.cue.iter().filter_map(Sign::object).try_for_each(|name| find(name).map(drop))?;
        let (_, model) = find(self.deed.object())?;
        match &self.deed {
            Deed::Add { from, to, grams } => {
                let (source, vessel) = brought(from)?;
                let held = scene.contents(source, source.fill.map_or(1.0, |fill| fill[0])).grams();
                let hollow = model.cavity.is_some() && vessel.cavity.is_some();
                require(hollow, format!("cannot pour from `{from}` into `{to}`"))?;
                let enough = *grams > 0.0 && *grams <= held * (1.0 + 1e-9);
                require(enough, format!("cannot pour {grams} g from the {held} g in `{from}`"))
            }
            Deed::Light { lamp, .. } => {
                let burns = model.tempers.is_some_and(|own| own.medium == Medium::Flame);
                require(burns || model.switches, format!("cannot light `{lamp}`"))
            }
            Deed::Swap { old, new } => {
                let stands_alike = brought(new)?.1.needs_socket == model.needs_socket;
                require(stands_alike && !model.fixed, format!("cannot swap `{old}` for `{new}`"))
            }
            Deed::Chore { .. } => Ok(()),
        }
    }
}

impl Sign {
    pub fn object(&self) -> Option<&str> {
        match self {
            Self::Handled { object }
            | Self::Filled { object }
            | Self::Shut { object, .. }
            | Self::Running { object, .. }
            | Self::Whirling { object, .. }
            | Self::Boiling { object }
            | Self::Tempered { object, .. } => Some(object),
            Self::Pause { .. } => None,
        }
    }
}

/// How things stand with the person at one moment.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Person {
    /// The errands from which they have come away.
    pub done: usize,
    /// They have seen the whole cue of the next.
    pub cued: bool,
    /// Only time stands between now and its being done.
    pub on_the_way: bool,
    /// They are cued, and the robot or what it holds is in the [`Space`] of that errand.
    pub crowded: bool,
    /// While they are at the bench.
    pub hand: Option<Hand>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hand {
    /// The fingers close round its z axis, and its x axis points level, towards the elbow.
    pub pose: DPose3,
    /// Of what the fingers close round.
    pub radius: f64,
    pub wand: Option<Wand>,
    /// It has arrived, and not yet turned to go.
    pub at_work: bool,
}

/// A slim tool in the person's fist.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wand {
    Pen,
    Lighter,
    Snuffer,
}

impl Wand {
    /// Its working end, in the hand's frame.
    pub const TIP: DVec3 = DVec3::new(-0.06, 0.0, -0.1);
}

/// Where the person works: round an object, and from there to their side of the bench.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Space {
    pub centre: DVec2,
    /// A unit vector towards the person.
    pub outward: DVec2,
    pub half_width: f64,
    pub top: f64,
}

impl Space {
    /// Under the fingertips of an arm at home, which is so never in the way.
    pub(crate) const HIGHEST: f64 = 0.38;

    /// Its lane leads to the nearer front corner of the bench.
    pub fn around(model: &Model, pose: &DPose3) -> Self {
        // Between two cameras, and in the way of neither.
        const CORNER: DVec2 = DVec2::new(1.35, 0.85);
        let centre = pose.translation.truncate();
        Self {
            centre,
            outward: (CORNER.with_y(CORNER.y.copysign(centre.y)) - centre).normalize_or(DVec2::X),
            half_width: model.radius() + 0.1,
            top: (pose.translation.z + model.height() + 0.15).min(Self::HIGHEST),
        }
    }

    /// How far a point is along the lane, and how far from its middle.
    pub fn locate(&self, point: DVec3) -> (f64, f64) {
        let offset = point.truncate() - self.centre;
        let along = offset.dot(self.outward).max(0.0);
        (along, offset.distance(self.outward * along))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        point.z < self.top && self.locate(point).1 < self.half_width
    }
}

/// Where the person keeps the object of this index: in the next room, out of sight and reach.
pub fn store(object: usize) -> DPose3 {
    DPose3::from_translation(DVec3::new(3.6, 0.3 * object as f64, 0.0))
}
