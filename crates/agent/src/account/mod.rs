//! What a trial spent: commands, tokens, money and time.

mod effort;
mod prices;
mod time;
mod trace;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Claim, Isolation};
pub use effort::Effort;
pub use prices::{Bill, Prices};
pub use time::Time;
pub use trace::Trace;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Account {
    pub claimed: Option<Claim>,
    pub commands_used: usize,
    pub workspace: String,
    pub isolation: Isolation,
    /// None if the host ended it. A signal is 128 and its number.
    pub exit_status: Option<i32>,
    /// How often each command was sent, free ones too.
    pub requests: BTreeMap<String, usize>,
    /// How often each error code was the answer.
    pub refusals: BTreeMap<String, usize>,
    /// None if the agent printed no trace.
    pub tokens: Option<Tokens>,
    /// Its trace ended before the totals came, so the counts may be short.
    pub tokens_partial: bool,
    /// None unless every model that it used has a price.
    pub cost_usd: Option<f64>,
    pub models: Vec<String>,
    pub time: Time,
    pub experience: Option<Experience>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Experience {
    /// Of the store as the trial found it.
    pub hash: String,
    /// Counted from 1 over the store's life; none if it was only read.
    pub cycle: Option<usize>,
    /// Of the store as the trial left it, if that was committed.
    pub committed: Option<String>,
    /// Why it was not.
    pub not_committed: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Tokens {
    /// All of it, cached or not.
    pub input: u64,
    pub cached: u64,
    pub cache_write: u64,
    /// With the reasoning.
    pub output: u64,
    pub reasoning: u64,
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl std::iter::Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, own| Self {
            input: sum.input.saturating_add(own.input),
            cached: sum.cached.saturating_add(own.cached),
            cache_write: sum.cache_write.saturating_add(own.cache_write),
            output: sum.output.saturating_add(own.output),
            reasoning: sum.reasoning.saturating_add(own.reasoning),
        })
    }
}
