//! Joins the results of parts of one evaluation.

use std::collections::BTreeMap;

use super::compare::differences;
use super::{Key, Results, Settings};

/// The parts are shards, or ranges of episodes. Each comes with what messages call it.
pub fn merge(parts: Vec<(String, Results)>) -> Result<Results, String> {
    let Some((first_name, first)) = parts.first() else {
        return Err("there is nothing to merge".into());
    };
    let ranges = parts.iter().map(|(_, own)| (own.settings.first, own.settings.count as u64));
    let start = ranges.clone().map(|own| own.0).min().unwrap_or_default();
    let end = ranges.map(|(first, count)| first.saturating_add(count)).max().unwrap_or_default();
    let whole =
        |own: &Settings| Settings { first: start, count: (end - start) as usize, ..own.clone() };
    let settings = whole(&first.settings);
    if end - start > MOST_SPANNED {
        return Err(format!("the parts span episodes {start} to {end}, and are not of one run"));
    }
    for (name, own) in &parts {
        if let Some(own) = differences(&settings, &whole(&own.settings)).first() {
            return Err(format!("{first_name} and {name} are not parts of one run: {own}"));
        }
    }
    let mut found = BTreeMap::new();
    for (name, own) in parts {
        for episode in own.episodes {
            let key = Key::of(&episode);
            if let Some((other, _)) = found.insert(key.clone(), (name.clone(), episode)) {
                return Err(format!(
                    "episode {key} is a duplicate: it is in both {other} and {name}"
                ));
            }
        }
    }
    let (mut episodes, mut missing) = (Vec::new(), Vec::new());
    for key in settings.keys() {
        match found.remove(&key) {
            Some((_, episode)) => episodes.push(episode),
            None => missing.push(key),
        }
    }
    Ok(Results { missing, ..Results::new(settings, episodes) })
}

/// Each gap is listed, so their number is bounded.
const MOST_SPANNED: u64 = 1_000_000;
