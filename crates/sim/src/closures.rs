//! Caps on their threads and lids on their rims: which vessels are covered, and which are closed.
//!
//! A thread is a stiff hinge on the vessel. A cap that meets it is welded to it, at the height that
//! its angle gives, until it has been turned past the thread's end.

use glamx::{DPose3, DQuat, DVec3};
use labwright_world::catalogue::{Closure, THREAD_LEAD, THREAD_TURN};
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

use crate::mjcf;
use crate::rigid::{Coupling, Rigid};

/// Radians from its stop within which a cap is tight.
const TIGHT: f64 = 0.35;
/// Radians past the thread's end at which a cap comes free.
const FREE: f64 = 0.1;
/// How far off the axis, in metres, and how far tilted, in radians, a cap or a lid still seats.
const MOST_OFFSET: f64 = 0.002;
const MOST_TILT: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Closures(Vec<Fitting>);

#[derive(Clone)]
struct Fitting {
    vessel: usize,
    cover: usize,
    /// None for a lid.
    thread: Option<Thread>,
}

#[derive(Clone)]
struct Thread {
    part: usize,
    weld: Coupling,
    /// Where the weld holds the cap.
    thread_from_cap: DPose3,
    /// It has only just come free, and must be lifted or let go before it can catch again.
    just_freed: bool,
}

impl Closures {
    pub fn new(truth: &Truth, rigid: &Rigid) -> Self {
        let fitting = |(vessel, state): (usize, &ObjectState)| {
            let threaded = state.model.thread().zip(rigid.coupling(&mjcf::thread_weld(vessel)));
            let seated = DVec3::Z * Closure::Cap.seated_at(&state.model);
            let thread = threaded.map(|(part, weld)| Thread {
                part,
                weld,
                thread_from_cap: DPose3::from_translation(seated),
                just_freed: false,
            });
            Some(Fitting { vessel, cover: state.closure?, thread })
        };
        Self(truth.objects.iter().enumerate().filter_map(fitting).collect())
    }

    /// Comes after the poses and the contacts have been read.
    pub fn tick(&mut self, truth: &mut Truth, rigid: &mut Rigid) {
        for Fitting { vessel, cover, thread } in &mut self.0 {
            let key = truth.key_of(*vessel);
            let Ok([own, top]) = truth.objects.get_disjoint_mut([*vessel, *cover]) else {
                continue;
            };
            let at = own.pose.inv_mul(&top.pose);
            let is_shut = match thread {
                None => is_seated(&at, own.model.height(), 0.002),
                Some(thread) => {
                    rigid.stop_turning(*vessel, key.is_some());
                    let is_on = thread.follow(*vessel, own, top, rigid);
                    if is_on {
                        join(*vessel, own, top, key);
                    }
                    is_on && own.parts[thread.part] < TIGHT
                }
            };
            own.covered = is_over_the_mouth(own, top, at.translation);
            // In between, it stays as it was: loosened is not yet open, nor is laid on closed.
            own.closed = Some(is_shut || (own.covered && own.closed == Some(true)));
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        let threads = self.0.iter().filter_map(|fitting| fitting.thread.as_ref());
        threads.map(|thread| f64::from(u8::from(thread.just_freed)))
    }
}

impl Thread {
    /// Engages, carries or frees the cap. Returns whether it is on.
    fn follow(
        &mut self,
        index: usize,
        vessel: &mut ObjectState,
        cap: &ObjectState,
        rigid: &mut Rigid,
    ) -> bool {
        // Of the way to its true place in each tick, so that a cap that catches is not jerked there.
        const CENTRING: f64 = 0.4;
        let height = |angle: f64| Closure::Cap.seated_at(&vessel.model) + THREAD_LEAD * angle;
        let (angle, entry) = (vessel.parts[self.part], height(THREAD_TURN));
        if !rigid.is_engaged(self.weld) {
            let at = vessel.pose.inv_mul(&cap.pose);
            self.just_freed &= cap.held && at.translation.z < entry + 0.003;
            if self.just_freed || !is_seated(&at, entry - 0.002, 0.003) {
                return false;
            }
            // The thread starts wherever the cap meets it.
            rigid.set_part(index, self.part, THREAD_TURN);
            vessel.parts[self.part] = THREAD_TURN;
            self.thread_from_cap = vessel.part_pose(self.part).inv_mul(&cap.pose);
        } else if angle > THREAD_TURN + FREE {
            rigid.release(self.weld);
            self.just_freed = true;
            return false;
        } else {
            let facing = (self.thread_from_cap.rotation * DVec3::X).truncate().to_angle();
            let true_place =
                DPose3::from_parts(DVec3::Z * height(angle), DQuat::from_rotation_z(facing));
            self.thread_from_cap = self.thread_from_cap.lerp(&true_place, CENTRING);
        }
        rigid.engage(self.weld, &self.thread_from_cap);
        true
    }
}

/// Whether a cover, posed in its vessel's frame, is square on the axis and near this height.
fn is_seated(at: &DPose3, height: f64, within: f64) -> bool {
    at.translation.truncate().length() < MOST_OFFSET
        && (at.translation.z - height).abs() < within
        && (at.rotation * DVec3::Z).z > MOST_TILT.cos()
}

fn is_over_the_mouth(vessel: &ObjectState, cover: &ObjectState, at: DVec3) -> bool {
    const HEADROOM: f64 = 0.005;
    let heights = -cover.model.height()..HEADROOM;
    at.truncate().length() < cover.model.radius()
        && heights.contains(&(at.z - vessel.model.height()))
}

/// A cap on its thread is one thing with its vessel: to hold it is to hold that.
fn join(index: usize, vessel: &mut ObjectState, cap: &mut ObjectState, key: Option<usize>) {
    cap.support = Support::Object(index);
    vessel.held |= cap.held;
    vessel.touched |= cap.touched;
    // Turning the cap may take its weight, without drawing it out of the key.
    if let (Some(holder), Support::Nothing, true) = (key, vessel.support, cap.held) {
        vessel.support = Support::Object(holder);
    }
}
