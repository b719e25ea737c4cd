//! Turns a cap along its thread from above, in as many strokes as the wrist needs.

use glamx::{DQuat, DVec3};
use labwright_robot::ACTION_HZ;
use labwright_world::ObjectState;
use labwright_world::catalogue::{Closure, THREAD_LEAD};
use labwright_world::truth::Support;

use crate::motion::{Plan, Stance, Touching, first_that_works};
use crate::performer::{Outcome, Performer};

/// Turns until the thread stands at `goal`, or the cap comes free. The fingers are left shut on it.
pub(super) fn screw(performer: &mut Performer, vessel: usize, cap: usize, goal: f64) -> Outcome {
    const MOST_STROKES: usize = 14;
    const NEAR_ENOUGH: f64 = 0.07;
    let thread = performer.object(vessel).model.thread().ok_or("it has no thread")?;
    for number in 0..MOST_STROKES {
        let start = performer.plan()?.tightly();
        let state = performer.object(vessel);
        let angle = state.parts[thread];
        let is_free = performer.object(cap).support != Support::Object(vessel);
        if number > 0 && (is_free || (goal - angle).abs() < NEAR_ENOUGH) {
            return Ok(());
        }
        let model = &performer.object(cap).model;
        let stroke = Stroke {
            vessel: state,
            touching: Touching { fingers: Some(vessel), ..Touching::default() },
            height: Closure::Cap.seated_at(&state.model) + model.height() - 0.003,
            width: 2.0 * model.radius(),
            angle,
            pace: performer.style.pace,
        };
        let plan = first_that_works(windows(state, goal - angle), |window| {
            stroke.after(&start, number == 0, window)
        })?;
        performer.run(&plan)?;
    }
    Err("the cap does not turn".into())
}

/// Headings between which the wrist might turn, widest first.
fn windows(vessel: &ObjectState, owed: f64) -> impl Iterator<Item = [f64; 2]> {
    // Beyond this the action's rotation vector would come close to wrapping.
    const WIDEST: f64 = 2.9;
    let outward = vessel.pose.translation.truncate().to_angle();
    let windows = [3.3, 2.2, 1.65, 1.1, 0.55].into_iter().flat_map(move |span: f64| {
        let half = owed / (owed.abs() / span).ceil().max(1.0) / 2.0;
        let middles = [0.4, 0.0, 0.8, -0.2, 1.2, -0.6, 1.6, -1.0, 2.0].map(|off| outward + off);
        middles.map(|middle| [middle - half, middle + half])
    });
    windows.filter(|ends| ends.iter().all(|heading| heading.abs() < WIDEST))
}

struct Stroke<'a> {
    vessel: &'a ObjectState,
    touching: Touching<'a>,
    /// Of the grasp point on the vessel's axis, when the cap is tight.
    height: f64,
    /// Of the cap.
    width: f64,
    /// The thread's, before the stroke.
    angle: f64,
    pace: f64,
}

impl Stroke<'_> {
    /// Brings the open fingers round the cap at one heading, shuts them, and turns to the other.
    fn after(&self, start: &Plan, from_afar: bool, [from, to]: [f64; 2]) -> Result<Plan, String> {
        const FINGER_ROOM: f64 = 0.005;
        // About 20 N on each finger.
        const SQUEEZE: f64 = 0.01;
        let (gap, around) = (self.width + 2.0 * FINGER_ROOM, self.stance(from, 0.0));
        let ready = if from_afar {
            let above = start.opening_to(gap).travel(around.withdrawn(0.035))?;
            above.grip(gap).line(around, self.touching)?
        } else {
            let back = self.sweep(start.stance().heading, from).map(|at| self.stance(at, 0.0));
            start.grip(gap).through(&back.collect::<Vec<_>>(), self.touching)?
        };
        let helix = self.sweep(from, to).map(|heading| self.stance(heading, heading - from));
        ready
            .grip((self.width - SQUEEZE).max(0.0))
            .through(&helix.collect::<Vec<_>>(), self.touching)
    }

    /// Along the vessel's axis however it leans, once the cap has been turned by so much more.
    fn stance(&self, heading: f64, turned: f64) -> Stance {
        let axis = DQuat::from_rotation_z(-heading) * self.vessel.pose.rotation * DVec3::Z;
        let height = self.height + THREAD_LEAD * (self.angle + turned);
        Stance {
            position: self.vessel.pose.transform_point(DVec3::Z * height),
            heading,
            roll: (-axis.y).atan2(axis.z),
            pitch: axis.x.asin(),
        }
    }

    /// A heading for each action, at a steady speed between two short ramps.
    fn sweep(&self, from: f64, to: f64) -> impl Iterator<Item = f64> {
        const RADIANS_PER_S: f64 = 2.1;
        const RAMP: u32 = 3;
        let steady = ((to - from).abs() * ACTION_HZ / (RADIANS_PER_S * self.pace)).ceil() as u32;
        let count = steady.max(RAMP) + RAMP - 1;
        let stride = move |beat: u32| f64::from(beat.min(count + 1 - beat).min(RAMP));
        let whole: f64 = (1..=count).map(stride).sum();
        (1..=count).scan(from, move |heading, beat| {
            *heading += (to - from) * stride(beat) / whole;
            Some(*heading)
        })
    }
}
