//! What `list` says of a task.

use labwright_protocol::{Amount, Operation, Until};
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::Task;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub suite: String,
    pub family: String,
    pub scenario: String,
    /// A person has a part in it.
    pub human: bool,
    pub instruction: String,
    pub steps: usize,
    /// It is judged on an amount, a temperature or a time.
    pub measured: bool,
    pub core: bool,
}

impl Listing {
    pub fn of(entry: &Entry, task: &Task) -> Self {
        let operations = || task.procedure.steps.iter().map(|step| &step.operation);
        Self {
            name: entry.name.clone(),
            suite: entry.suite().to_string(),
            family: entry.family.into(),
            scenario: entry.scenario.into(),
            human: operations().any(|operation| matches!(operation, Operation::Attend { .. })),
            instruction: task.instruction.clone(),
            steps: task.procedure.steps.len(),
            measured: operations().any(is_measured),
            core: entry.is_core(),
        }
    }
}

fn is_measured(operation: &Operation) -> bool {
    match operation {
        Operation::Transfer { amount, .. } => *amount != Amount::All,
        Operation::Agitate { until, .. } => matches!(until, Until::Seconds(_)),
        Operation::Await { .. } | Operation::Temper { .. } | Operation::Spin { .. } => true,
        _ => false,
    }
}
