use std::path::Path;

use labwright_harness::{Episodes, Policy, Results};

use super::MOST_EPISODES;
use crate::output::Output;
use crate::{Error, Observer, Source, count, json_bytes};

pub const DEFAULT_EPISODES: usize = 30;

const RESULTS: &str = "results.json";

/// Scores a policy on a task, and writes `results.json` if there is an `output` folder.
pub fn evaluate(
    source: &Source,
    policy: Policy,
    episodes: &Episodes,
    output: Option<&Path>,
    observer: Observer,
) -> Result<Results, Error> {
    let number = count("episodes", episodes.count, MOST_EPISODES)?;
    if episodes.first.checked_add(number as u64).is_none() {
        return Err(Error::Usage(format!(
            "there are not {number} episodes after {}",
            episodes.first
        )));
    }
    let (_, task) = source.task()?;
    // The scores of another version of the task are not this command's to replace.
    let command = format!("eval {} {policy} {episodes:?}", task.hash());
    let output = output
        .map(|folder| Output::claim(Some(folder), &task.name, &command, &[RESULTS]))
        .transpose()?;
    let results = labwright_harness::evaluate(&task, policy, episodes, observer);
    if let Some(output) = output {
        output.write(&[(RESULTS.into(), json_bytes(&results))])?;
    }
    Ok(results)
}
