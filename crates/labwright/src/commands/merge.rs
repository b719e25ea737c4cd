use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use labwright_adapters::dataset::Take;
use labwright_harness::score::{self, Key, Results};
use serde::Serialize;

use super::{Certified, Dataset, certify, demos, evaluate};
use crate::output::files_in;
use crate::stored::{self, Kept, Manifest, TRIALS, sitting};
use crate::{Error, Observer};

/// What the command would have given, had it been run whole.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Merged {
    Results(Box<Results>),
    Dataset(Box<Dataset>),
    Suite(Certified),
}

impl Merged {
    /// It has no gap, and a suite is certified.
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Results(own) => own.missing.is_empty(),
            Self::Dataset(_) => true,
            Self::Suite(own) => own.certified,
        }
    }
}

/// Joins the shards of `eval`, `demos` or `certify`. They are left as they are.
pub fn merge(
    parts: &[PathBuf],
    output: Option<&Path>,
    observer: Observer,
) -> Result<Merged, Error> {
    let first = parts.first().ok_or_else(|| Error::Usage("there is nothing to merge".into()))?;
    let needed =
        || output.ok_or_else(|| Error::Usage("say with -o where to write the whole".into()));
    if Manifest::is_in(first) {
        datasets(parts, needed()?).map(|own| Merged::Dataset(own.into()))
    } else if first.join(certify::SUMMARY).is_file() {
        certify::merge(parts, needed()?).map(Merged::Suite)
    } else {
        results(parts, output, observer).map(|own| Merged::Results(own.into()))
    }
}

fn results(parts: &[PathBuf], output: Option<&Path>, observer: Observer) -> Result<Results, Error> {
    let named = parts.iter().map(|own| Ok((own.display().to_string(), stored::results(own)?)));
    let named = named.collect::<Result<Vec<_>, Error>>()?;
    let homes = named
        .iter()
        .zip(parts)
        .flat_map(|((_, own), home)| own.episodes.iter().map(move |own| (Key::of(own), home)));
    let homes: Vec<_> = homes.collect();
    for (key, home) in homes.iter().filter(|(key, home)| home.join(Kept::name(key)).exists()) {
        Kept::read(home, key)?;
    }
    let results = score::merge(named).map_err(Error::Refused)?;
    let Some(folder) = output else { return Ok(results) };

    let output = sitting::claim(
        folder,
        &format!("merge {}", serde_json::json!(results.settings)),
        &[TRIALS],
    )?;
    // Results may have been handed on without their actions and tasks.
    for (key, home) in &homes {
        let names = Kept::footage(key).into_iter().chain([Kept::name(key)]);
        let files = names.filter_map(|name| fs::read(home.join(&name)).ok().map(|own| (name, own)));
        output.put_all("", &files.collect::<Vec<_>>())?;
        let trial = stored::trial_folder(key);
        if home.join(&trial).is_dir() {
            output.put_all(&format!("{trial}/"), &files_in(&home.join(&trial))?)?;
        }
    }
    for terms in &results.settings.tasks {
        let task = parts.iter().find_map(|own| stored::task(own, terms).ok());
        task.map(|own| stored::keep_task(&output, &own)).transpose()?;
    }
    evaluate::conclude(&output, &results, observer)?;
    Ok(results)
}

fn datasets(parts: &[PathBuf], folder: &Path) -> Result<Dataset, Error> {
    let refuse = |why: String| Err(Error::Refused(why));
    let (plan, mut homes) = (Manifest::read(&parts[0])?.plan, BTreeMap::new());
    for part in parts {
        let (manifest, name) = (Manifest::read(part)?, part.display());
        if manifest.shard.is_none() {
            return refuse(format!(
                "{name} is a whole dataset, and no shard\n`demos` takes several tasks at once."
            ));
        }
        if manifest.plan != plan {
            return refuse(format!(
                "{} and {name} are not shards of one command: their {} differ",
                parts[0].display(),
                Manifest::FILE
            ));
        }
        for own in manifest.episodes {
            if let Some(other) = homes.insert(own.episode_index, part) {
                return refuse(format!(
                    "episode {} is a duplicate: it is in both {} and {name}",
                    own.episode_index,
                    other.display()
                ));
            }
        }
    }
    let total = plan.count * plan.schema.tasks.len();
    let missing: Vec<_> = (0..total).filter(|own| !homes.contains_key(own)).collect();
    if !missing.is_empty() {
        return refuse(format!(
            "{} of {total} episodes are missing, beginning with {:?}",
            missing.len(),
            &missing[..missing.len().min(10)]
        ));
    }
    for (at, part) in &homes {
        Take::read(&demos::take_folder(part, *at))
            .map_err(|why| Error::Refused(why.to_string()))?;
    }
    plan.schema.tasks.iter().try_for_each(|terms| stored::task(&parts[0], terms).map(drop))?;
    let output = demos::claim(folder, &plan, None)?;
    for terms in &plan.schema.tasks {
        let within = stored::task_folder(Path::new(""), terms);
        output.put_all(&format!("{}/", within.display()), &files_in(&parts[0].join(&within))?)?;
    }
    let takes: Vec<_> =
        homes.into_iter().map(|(at, part)| (at, demos::take_folder(part, at))).collect();
    Ok(Dataset::of(folder, 0, demos::conclude(&output, plan, None, &takes)?))
}
