//! Where a trial's wall time went.

use serde::{Deserialize, Serialize};

/// The four parts add up to the first.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Time {
    pub wall_s: f64,
    /// No tool was running.
    pub model_s: f64,
    /// A tool was running, but not the robot. For an agent with no trace, all of its own time.
    pub tools_s: f64,
    /// The host was answering a request.
    pub robot_s: f64,
    /// After the agent's closing `report`.
    pub report_s: f64,
}

impl Time {
    /// Spans are from and to, in seconds since the start, and may overlap.
    pub fn split(
        wall_s: f64,
        reported_s: Option<f64>,
        robot: &[[f64; 2]],
        tools: Option<&[[f64; 2]]>,
    ) -> Self {
        let task_s = reported_s.unwrap_or(wall_s).min(wall_s);
        let robot_s = covered(robot.into(), task_s);
        let busy_s = tools.map_or(task_s, |own| covered([own, robot].concat(), task_s));
        let [wall_s, task_s, busy_s, robot_s] =
            [wall_s, task_s, busy_s, robot_s].map(|own| (1e3 * own).round());
        Self {
            wall_s: wall_s / 1e3,
            model_s: (task_s - busy_s) / 1e3,
            tools_s: (busy_s - robot_s) / 1e3,
            robot_s: robot_s / 1e3,
            report_s: (wall_s - task_s) / 1e3,
        }
    }
}

/// How much of the time until `end` any of them covers.
fn covered(mut spans: Vec<[f64; 2]>, end: f64) -> f64 {
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut total, mut reached) = (0.0, 0.0_f64);
    for [from, to] in spans {
        total += (to.min(end) - from.max(reached)).max(0.0);
        reached = reached.max(to);
    }
    total
}
