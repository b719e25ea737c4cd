//! Scores: what was asked for, how each episode went, and what follows from those.

mod compare;
mod failures;
mod merge;
mod settings;
mod summary;

use serde::{Deserialize, Serialize};

use crate::EpisodeResult;
pub use compare::{Comparison, Difference, Paired, compare};
pub use failures::{FailurePoint, Miss};
pub use merge::merge;
pub use settings::{AgentTerms, Interface, Key, Settings, Shard, TaskTerms};
pub use summary::{AgentSummary, Summary};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// Of this format.
    pub version: u32,
    pub summary: Summary,
    pub by_task: Vec<Group>,
    pub by_family: Vec<Group>,
    pub by_split: Vec<Group>,
    /// For trials that wrote to a store of experience.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_cycle: Vec<Group>,
    /// The commonest first.
    pub failures: Vec<FailurePoint>,
    pub settings: Settings,
    /// Which part of the settings' episodes these are, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// After a merge, the episodes that no part had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Key>,
    pub episodes: Vec<EpisodeResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    #[serde(flatten)]
    pub summary: Summary,
}

impl Results {
    pub const VERSION: u32 = 1;

    pub fn new(settings: Settings, episodes: Vec<EpisodeResult>) -> Self {
        let family =
            |own: &EpisodeResult| settings.task(&own.task).map_or("", |task| &task.family).into();
        let cycle = |own: &EpisodeResult| {
            let cycle = own.account.as_ref().and_then(|own| own.experience.as_ref()?.cycle);
            cycle.map(|own| own.to_string()).unwrap_or_default()
        };
        let mut by_cycle = groups(&episodes, cycle);
        by_cycle.retain(|own| !own.name.is_empty());
        Self {
            by_cycle,
            version: Self::VERSION,
            summary: Summary::of(&episodes),
            by_task: groups(&episodes, |own| own.task.clone()),
            by_family: groups(&episodes, family),
            by_split: groups(&episodes, |own| own.split.to_string()),
            failures: FailurePoint::all(&settings, &episodes),
            settings,
            shard: None,
            missing: Vec::new(),
            episodes,
        }
    }
}

fn groups(episodes: &[EpisodeResult], name: impl Fn(&EpisodeResult) -> String) -> Vec<Group> {
    let group = |(name, members)| Group { name, summary: Summary::of(members) };
    grouped(episodes, |own| name(own)).into_iter().map(group).collect()
}

/// In the order in which each key first comes.
fn grouped<T, K: Ord + Clone>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut places, mut groups) = (std::collections::BTreeMap::new(), Vec::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert_with_key(|key: &K| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
