//! How well a solver worked beside the person.

use labwright_judge::Attendance;
use serde::{Deserialize, Serialize};

/// Over one episode, or over many.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manners {
    /// The waits for the person that were reached.
    pub waits: usize,
    /// Those in which the robot touched something, or entered the person's space, too early.
    pub premature: usize,
    pub premature_violation_rate: f64,
    /// Those after which it went on in time, and those after which it did not.
    pub responses: usize,
    pub late: usize,
    /// The mean over those responses, from the person's going to the robot's next touch.
    pub response_latency_s: Option<f64>,
}

impl Manners {
    /// None if no wait for the person was reached.
    pub fn of<'a>(attendances: impl IntoIterator<Item = &'a Attendance>) -> Option<Self> {
        let all: Vec<_> = attendances.into_iter().collect();
        let premature = all.iter().filter(|own| own.premature).count();
        let latencies: Vec<_> = all.iter().filter_map(|own| own.latency_s).collect();
        let mean = latencies.iter().sum::<f64>() / latencies.len() as f64;
        (!all.is_empty()).then(|| Self {
            waits: all.len(),
            premature,
            premature_violation_rate: premature as f64 / all.len() as f64,
            responses: latencies.len(),
            late: all.iter().filter(|own| own.late).count(),
            response_latency_s: (!latencies.is_empty()).then_some(mean),
        })
    }
}
