//! Checks that the robot's cameras show what the simulator says is so.

mod change;
mod door;
mod model;
mod person;
mod shot;
mod spill;
mod standing;
mod tally;

use labwright_protocol::{Feat, Operation, Procedure};
use labwright_robot::{Description, Mount};
use labwright_sim::look::{Stage, View};
use labwright_world::person::Deed;
use labwright_world::{Layout, Truth};
use rayon::prelude::*;
use serde::Serialize;

use crate::moments::Moments;
pub use model::{Opinion, Reviewer, Sight, Verdict, consult};
pub use shot::Shot;
pub use tally::Review;

/// Pixels along a picture's side. One pixel is then about 3 mm on the bench.
const SIDE: u32 = 320;
/// A vessel that is at most this in radius, in metres, is four pixels wide, and needs twice as many.
const TINY: f64 = 0.006;
/// An object is in view when one camera gives it this many pixels.
const LEAST_PIXELS: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// Counted from 1.
    pub step: usize,
    pub line: usize,
    pub check: Aspect,
    pub ok: bool,
    /// What was measured, against what.
    pub detail: String,
    /// If it is a model's.
    #[serde(flatten)]
    pub opinion: Option<Opinion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    InView,
    Change,
    /// Nothing floats or is sunk in.
    Standing,
    /// A vision model finds that the pictures show the step.
    Model,
}

impl std::fmt::Display for Aspect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::InView => "in view",
            Self::Change => "change",
            Self::Standing => "standing",
            Self::Model => "model",
        })
    }
}

/// Takes one picture of a moment through each of the robot's cameras.
pub fn photographer(
    layout: &Layout,
    robot: &Description,
) -> impl FnMut(&Truth) -> Vec<Shot> + use<> {
    let mut stage = Stage::new(layout, robot);
    let mut vessels = layout.objects.iter().filter(|own| own.model.glassware.is_some());
    let side = if vessels.any(|own| own.model.radius() <= TINY) { 2 * SIDE } else { SIDE };
    // With only one fixed camera, all of its width is needed.
    let is_alone = robot.cameras.iter().filter(|own| own.mount == Mount::Base).count() == 1;
    let [width, height] = if is_alone { [side * 8 / 3, side * 3 / 2] } else { [side; 2] };
    let views: Vec<_> = robot.cameras.iter().map(|c| View::named(&c.name, width, height)).collect();
    move |truth| {
        let own = "the views are the robot's own cameras";
        let images = stage.draw(truth, &views).expect(own);
        let cameras = views.iter().map(|view| stage.camera(truth, view).expect(own));
        cameras.zip(images).map(|(camera, image)| Shot { camera, image }).collect()
    }
}

/// Reviews the frames before, during and after each step that has its `moments` in `truths`.
/// `hire` makes a [`photographer`] for each thread.
pub fn review<P: FnMut(&Truth) -> Vec<Shot>>(
    procedure: &Procedure,
    truths: &[Truth],
    moments: &[Moments],
    hire: impl Fn() -> P + Sync + Send,
) -> Vec<Finding> {
    let steps = procedure.steps.par_iter().zip(moments).enumerate();
    let by_step = steps.map_init(hire, |photograph, (index, (step, moments))| {
        let mut frame = |at: usize| Frame { truth: &truths[at], shots: photograph(&truths[at]) };
        let mut frames = vec![frame(moments.start), frame(moments.telling), frame(moments.end)];
        if index + 1 == procedure.steps.len() {
            // What the last step still held has been put down by now.
            frames.push(frame(truths.len() - 1));
        }
        let finding = |(check, Seen { ok, detail })| Finding {
            step: index + 1,
            line: step.line,
            check,
            ok,
            detail,
            opinion: None,
        };
        review_step(&step.operation, &frames, photograph).into_iter().map(finding).collect()
    });
    by_step.collect::<Vec<Vec<_>>>().concat()
}

struct Frame<'a> {
    truth: &'a Truth,
    shots: Vec<Shot>,
}

struct Seen {
    ok: bool,
    detail: String,
}

fn review_step(
    operation: &Operation,
    frames: &[Frame],
    photograph: &mut impl FnMut(&Truth) -> Vec<Shot>,
) -> Vec<(Aspect, Seen)> {
    let mut names = operation.objects();
    // From above, a structure hides its lower pieces.
    if matches!(operation.feat(), Some(Feat::Stack { .. })) {
        names.truncate(1);
    }
    let objects: Vec<_> = names.iter().filter_map(|name| frames[0].truth.index_of(name)).collect();
    let shown = objects
        .iter()
        .filter(|&&object| !frames.iter().all(|frame| door::is_shut_in(frame.truth, object)));
    let in_view = shown.map(|&object| (Aspect::InView, in_view(frames, object)));
    let mut seen: Vec<_> = in_view.collect();
    if let Operation::Attend { .. } = operation {
        seen.push((Aspect::Change, person::visit(&frames[1], &frames[2])));
    }
    let stays = |object: &&usize| !frames[2].truth.objects[**object].with_person;
    let moved = objects.iter().filter(stays).filter_map(|&object| change::movement(frames, object));
    seen.extend(moved.map(|moved| (Aspect::Change, moved)));
    let swung = objects.iter().filter_map(|&object| door::swing(frames, object));
    seen.extend(swung.map(|swung| (Aspect::Change, swung)));
    if let Operation::Transfer { to, .. } | Operation::Attend { deed: Deed::Add { to, .. } } =
        operation
        && let Some(vessel) = frames[0].truth.index_of(to)
    {
        let filled = change::filling(&frames[0], &frames[2], vessel, photograph);
        seen.extend(filled.map(|filled| (Aspect::Change, filled)));
    }
    if let Operation::Open { object } | Operation::Close { object } = operation
        && let Some(cover) = frames[0].truth.object(object).and_then(|vessel| vessel.closure)
    {
        seen.extend(change::movement(frames, cover).map(|moved| (Aspect::Change, moved)));
    }
    if matches!(operation, Operation::Wipe { .. }) {
        let wiped = spill::wiping(&frames[0], &frames[2], photograph);
        seen.extend(wiped.map(|wiped| (Aspect::Change, wiped)));
    }
    if let (Operation::Handle { .. }, Some(&object)) = (operation, objects.first()) {
        let marked = change::markings(&frames[0], &frames[2], object, photograph);
        seen.extend(marked.map(|marked| (Aspect::Change, marked)));
    }
    seen.push((Aspect::Standing, standing::check(frames)));
    seen
}

fn in_view(frames: &[Frame], object: usize) -> Seen {
    let shots = frames.iter().flat_map(|frame| &frame.shots);
    let pixels = shots.map(|shot| shot.pixels_of(object).count()).max().unwrap_or(0);
    let name = &frames[0].truth.objects[object].name;
    Seen {
        ok: pixels >= LEAST_PIXELS,
        detail: format!("the {name} covers {pixels} pixels at best; {LEAST_PIXELS} are needed"),
    }
}
