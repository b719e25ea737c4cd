//! Whether the robot keeps out of the person's way, and how soon it goes on once they have gone.

use labwright_world::Truth;
use serde::{Deserialize, Serialize};

use crate::verdict::Fault;
use crate::{Check, Measurement, Reason, Specification, Unit};

/// The robot has let go once it has touched nothing for this long, and has stood back once it has
/// also been out of the person's space for this long. Until then it is still ending the step before.
const LET_GO_S: f64 = 0.5;
const STOOD_BACK_S: f64 = 1.5;

/// How one wait for the person went.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attendance {
    /// An index into the steps.
    pub step: usize,
    /// The robot touched something, or entered the person's space, too early.
    pub premature: bool,
    /// It did not go on in time.
    pub late: bool,
    /// From the person's going to its next touch, if that was needed and came in time.
    pub latency_s: Option<f64>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Manners {
    pub attendances: Vec<Attendance>,
    /// When the robot last touched anything, and when it was last in the person's space.
    touched_s: Option<f64>,
    crowded_s: Option<f64>,
    /// When the person went, and the seconds allowed for the response that is yet to come.
    awaited: Option<(f64, f64)>,
}

impl Manners {
    /// The step of this index has just passed.
    pub fn pass(&mut self, step: usize, check: &Check, seconds: f64) {
        if let Check::Attended(own) = check {
            self.attendance(step);
            self.awaited = own.respond_within_s.map(|limit| (seconds, limit));
        }
    }

    pub fn follow(
        &mut self,
        truth: &Truth,
        specification: &Specification,
        due: usize,
    ) -> Option<Fault> {
        let (now, person) = (truth.seconds, truth.person);
        let touched = truth.objects.iter().find(|object| object.touched || object.held);
        let since = |last: Option<f64>| last.map_or(f64::INFINITY, |last| now - last);
        let (free_s, clear_s) = (since(self.touched_s), since(self.crowded_s));
        self.touched_s = touched.map(|_| now).or(self.touched_s);
        // Until the person is cued, there is no saying where their space will be.
        self.crowded_s =
            (person.crowded || (!person.cued && now > 0.0)).then_some(now).or(self.crowded_s);
        if let Some(late) = self.follow_response(now, touched.is_some()) {
            return Some(late);
        }
        let is_next =
            |check: &Check| matches!(check, Check::Attended(own) if own.errand == person.done);
        let step = specification.steps.iter().position(|step| is_next(&step.check))?;
        let present = person.hand.is_some();
        if step != due && !present {
            return None;
        }
        let let_go = person.cued && free_s > LET_GO_S;
        let stood_back = let_go && free_s.min(clear_s) > STOOD_BACK_S;
        let attendance = self.attendance(step);
        let what = match touched {
            Some(object) if present || let_go => format!("touched “{}”", object.name),
            _ if person.crowded && (present || stood_back) => "entered the person's space".into(),
            _ => return None,
        };
        attendance.premature = true;
        Some(Fault {
            reason: Reason::Premature,
            message: format!("the robot {what} before the person had finished"),
            measured: Measurement::fact("kept out of the way", false),
        })
    }

    /// The latest response, once there has been one, and the step that it belongs to.
    pub fn response(&self, specification: &Specification) -> Option<(usize, Measurement)> {
        let last = self.attendances.last()?;
        let Check::Attended(own) = &specification.steps[last.step].check else { return None };
        Some((last.step, latency(last.latency_s?, own.respond_within_s?)))
    }

    fn follow_response(&mut self, now: f64, touches: bool) -> Option<Fault> {
        let ((gone_s, limit), last) = (self.awaited?, self.attendances.last_mut()?);
        let measured = latency(now - gone_s, limit);
        if measured.is_over() {
            last.late = true;
            let message = "the robot did not go on in time after the person had gone".into();
            return Some(Fault { reason: Reason::TooLate, message, measured });
        }
        if touches {
            (last.latency_s, self.awaited) =
                (Some(crate::measurement::figure(measured.value)), None);
        }
        None
    }

    fn attendance(&mut self, step: usize) -> &mut Attendance {
        let at = self.attendances.iter().position(|own| own.step == step).unwrap_or_else(|| {
            self.attendances.push(Attendance {
                step,
                premature: false,
                late: false,
                latency_s: None,
            });
            self.attendances.len() - 1
        });
        &mut self.attendances[at]
    }
}

fn latency(seconds: f64, limit: f64) -> Measurement {
    Measurement::new("response latency", seconds, Unit::Seconds).at_most(limit)
}
