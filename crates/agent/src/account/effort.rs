//! The mean of several trials' accounts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Account, Time};

/// All but `trials` are means.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub trials: usize,
    pub commands: f64,
    pub requests: BTreeMap<String, f64>,
    /// In and out, over the trials that have a count.
    pub tokens: Option<f64>,
    /// Over the trials that have one.
    pub cost_usd: Option<f64>,
    #[serde(flatten)]
    pub time: Time,
}

impl Effort {
    pub fn of(accounts: &[&Account]) -> Option<Self> {
        let some = |part: &dyn Fn(&Account) -> Option<f64>| {
            let known: Vec<_> = accounts.iter().filter_map(|own| part(own)).collect();
            (!known.is_empty()).then(|| known.iter().sum::<f64>() / known.len() as f64)
        };
        let mut requests = BTreeMap::new();
        for (name, count) in accounts.iter().flat_map(|own| &own.requests) {
            *requests.entry(name.clone()).or_insert(0.0) += *count as f64;
        }
        requests.values_mut().for_each(|own| *own /= accounts.len() as f64);
        Some(Self {
            trials: accounts.len(),
            commands: some(&|own| Some(own.commands_used as f64))?,
            requests,
            tokens: some(&|own| Some(own.tokens?.total() as f64)),
            cost_usd: some(&|own| own.cost_usd),
            time: Time {
                wall_s: some(&|own| Some(own.time.wall_s))?,
                model_s: some(&|own| Some(own.time.model_s))?,
                tools_s: some(&|own| Some(own.time.tools_s))?,
                robot_s: some(&|own| Some(own.time.robot_s))?,
                report_s: some(&|own| Some(own.time.report_s))?,
            },
        })
    }
}
