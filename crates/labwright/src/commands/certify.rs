use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use labwright_adapters::Encoders;
use labwright_harness::report::{self, Exhibit};
use labwright_harness::score::Shard;
use labwright_harness::suite::{Entry, Listing, Scorecard, Suite, Tally};
use labwright_harness::{CertifyOptions, Stage, Task, engine};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::run::{CERTIFICATE, report_files};
use super::{MOST_EPISODES, list};
use crate::job::Job;
use crate::output::{File, Output, files_in};
use crate::stored::REPORT;
use crate::{Error, Model, Observer, Placement, VERSION, count, json_bytes, model, stored};

const GALLERY: &str = "index.html";
pub(super) const SUMMARY: &str = "suite.json";
const THUMBNAIL: &str = "thumbnail.jpg";
const RECEIPT: &str = "scorecard.json";
/// Of the summary and the receipts.
const FORMAT: u32 = 1;

#[derive(Debug, Clone)]
pub struct SuiteOptions {
    pub suite: Suite,
    /// If there are any, only the tasks whose family is one of these or whose name begins with one.
    pub only: Vec<String>,
    pub asked: Asked,
    pub placement: Placement,
}

/// What is asked of each task.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asked {
    pub seeds: usize,
    /// Any text gives a private set of episodes.
    pub salt: String,
    /// It gets its report and video too.
    pub reports: bool,
    /// A vision model that looks at each step too.
    pub reviewer: Option<Model>,
}

#[derive(Debug, Serialize)]
pub struct Certified {
    #[serde(flatten)]
    pub scope: Scope,
    /// Every task is, and none is missing.
    pub certified: bool,
    pub summary: Tally,
    /// After a merge, the tasks that no part had.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// How many tasks an earlier run had finished.
    #[serde(skip)]
    pub resumed: usize,
    #[serde(skip)]
    pub gallery: PathBuf,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Scope {
    version: u32,
    pub suite: Suite,
    pub only: Vec<String>,
    pub tasks: Vec<Scorecard>,
}

/// Written last in a task's folder. A later run with the same terms takes the task as done.
#[derive(Serialize, Deserialize)]
struct Receipt {
    version: u32,
    terms: Terms,
    card: Scorecard,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Terms {
    labwright: String,
    engine_hash: String,
    /// Before any recovery.
    task_hash: String,
    seeds: usize,
    salt: String,
    report: bool,
    reviewer: Option<String>,
}

/// Certifies each task of a suite in a folder of its own, unless that is done, and writes a gallery.
pub fn certify(
    options: &SuiteOptions,
    folder: &Path,
    observer: Observer,
) -> Result<Certified, Error> {
    let SuiteOptions { suite, only, asked, placement } = options;
    if suite.peer().is_some() {
        return Err(Error::Refused(format!(
            "{suite} has no expert to certify it\n`labwright conform` tries its bridge."
        )));
    }
    count("seeds", asked.seeds, MOST_EPISODES)?;
    asked.reviewer.as_ref().map(Model::client).transpose()?;
    let entries = Shard::share(placement.shard, chosen(*suite, only)?);
    let output = claim(folder, *suite)?;

    let is_done = |entry: &Entry| {
        let is_alike =
            |own: Receipt| entry.task().is_ok_and(|task| own.terms == asked.terms(&task));
        receipt(&folder.join(&entry.name)).is_ok_and(is_alike)
    };
    let waiting: Vec<_> = entries.par_iter().filter(|own| !is_done(own)).collect();
    placement.spread(
        (Stage::Tasks, waiting.len(), observer),
        |at| Job::Certification { name: waiting[at].name.clone(), asked: asked.clone() },
        |at| by_name(&waiting[at].name, asked),
        |at, files| keep(folder, &waiting[at].name, &files),
    )?;
    let tasks = entries
        .iter()
        .map(|own| Ok(receipt(&folder.join(&own.name))?.card))
        .collect::<Result<_, Error>>()?;
    let scope = Scope { version: FORMAT, suite: *suite, only: only.clone(), tasks };
    Ok(Certified { resumed: entries.len() - waiting.len(), ..conclude(output, scope, Vec::new())? })
}

pub(super) fn merge(parts: &[PathBuf], folder: &Path) -> Result<Certified, Error> {
    let (mut homes, mut common) = (BTreeMap::new(), None);
    for part in parts {
        let Scope { suite, only, tasks, .. } = stored::read(&part.join(SUMMARY), FORMAT)?;
        for name in tasks.into_iter().map(|own| own.listing.name) {
            let Receipt { terms, card, .. } = receipt(&part.join(&name))?;
            let terms = (suite, only.clone(), Terms { task_hash: String::new(), ..terms });
            if common.as_ref().is_some_and(|common| *common != terms) {
                let why = "the suite, --only, seeds, salt, reports, reviewer or engine differs";
                return Err(Error::Refused(format!(
                    "{} is not a part of the same run: {why}",
                    part.display()
                )));
            }
            common = Some(terms);
            if let Some((other, _)) = homes.insert(name.clone(), (part, card)) {
                return Err(Error::Refused(format!(
                    "{name} is a duplicate: it is in both {} and {}",
                    other.display(),
                    part.display()
                )));
            }
        }
    }
    let (suite, only, _) = common.ok_or_else(|| Error::Refused("the parts have no task".into()))?;
    let (output, mut tasks, mut missing) = (claim(folder, suite)?, Vec::new(), Vec::new());
    for Entry { name, .. } in chosen(suite, &only)? {
        let Some((part, card)) = homes.remove(name) else {
            missing.push(name.clone());
            continue;
        };
        let mut files = files_in(&part.join(name))?;
        files.sort_by_key(|(name, _)| name == RECEIPT);
        keep(folder, name, &files)?;
        tasks.push(card);
    }
    conclude(output, Scope { version: FORMAT, suite, only, tasks }, missing)
}

fn claim(folder: &Path, suite: Suite) -> Result<Output, Error> {
    Output::claim(folder, &format!("certify {suite}"), &[GALLERY, SUMMARY])
}

fn conclude(output: Output, scope: Scope, missing: Vec<String>) -> Result<Certified, Error> {
    let exhibits: Vec<_> = scope.tasks.iter().map(|card| exhibit(card, output.folder())).collect();
    let page = report::gallery(scope.suite, &exhibits)
        .map_err(|error| Error::Outside(format!("cannot make the gallery: {error}")))?;
    let certified = Certified {
        certified: missing.is_empty() && scope.tasks.iter().all(|card| card.certified),
        summary: Tally::of(&scope.tasks),
        scope,
        missing,
        resumed: 0,
        gallery: output.folder().join(GALLERY),
    };
    output.write(&[(GALLERY.into(), page.into()), (SUMMARY.into(), json_bytes(&certified))])?;
    Ok(certified)
}

fn chosen(suite: Suite, only: &[String]) -> Result<Vec<&'static Entry>, Error> {
    let fits = |entry: &Entry, word: &String| entry.family == word || entry.name.starts_with(word);
    if let Some(word) = only.iter().find(|word| !suite.entries().any(|entry| fits(entry, word))) {
        return Err(Error::Refused(format!(
            "`{word}` is no family of the {suite} suite, and begins no task's name\n\
             `labwright list --suite {suite}` shows them."
        )));
    }
    let wanted = |entry: &&Entry| only.is_empty() || only.iter().any(|word| fits(entry, word));
    Ok(suite.entries().filter(wanted).collect())
}

impl Asked {
    fn terms(&self, task: &Task) -> Terms {
        Terms {
            labwright: VERSION.into(),
            engine_hash: engine().hash,
            task_hash: task.hash(),
            seeds: self.seeds,
            salt: self.salt.clone(),
            report: self.reports,
            reviewer: self.reviewer.as_ref().map(|own| own.name.clone()),
        }
    }
}

/// Certifies a built-in task, and gives the files of its folder.
pub(crate) fn by_name(name: &str, asked: &Asked) -> Result<Vec<File>, Error> {
    let entry = Entry::named(name)
        .ok_or_else(|| Error::Refused(format!("there is no task called {name}")))?;
    let (task, reviewer) =
        (list::compile(entry)?, asked.reviewer.as_ref().map(Model::client).transpose()?);
    let options = CertifyOptions { seeds: asked.seeds, salt: asked.salt.clone() };
    let mut certification = labwright_harness::certify(&task, &options, &|_| ());
    model::review(reviewer.as_ref(), &mut certification, &|_| ())?;
    let thumbnail = report::thumbnail(&certification, &Encoders)
        .map_err(|error| Error::Outside(format!("cannot draw {name}: {error}")))?;
    let card = Scorecard::of(Listing::of(entry, &task), &certification.certificate);

    let own = certification.task.files().into_iter();
    let mut files: Vec<File> = own.map(|(name, text)| (name.into(), text.into())).collect();
    files.extend(thumbnail.map(|jpeg| (THUMBNAIL.into(), jpeg)));
    if asked.reports {
        files.extend(report_files(&certification, &|_| ())?);
    }
    files.push((CERTIFICATE.into(), json_bytes(&certification.certificate)));
    files.push((
        RECEIPT.into(),
        json_bytes(&Receipt { version: FORMAT, terms: asked.terms(&task), card }),
    ));
    Ok(files)
}

fn keep(folder: &Path, name: &str, files: &[File]) -> Result<(), Error> {
    Output::claim(&folder.join(name), &format!("certify {name}"), &[])?.write(files)
}

fn receipt(folder: &Path) -> Result<Receipt, Error> {
    stored::read(&folder.join(RECEIPT), FORMAT)
}

fn exhibit<'a>(card: &'a Scorecard, folder: &Path) -> Exhibit<'a> {
    let link = |file: &str| format!("{}/{file}", card.listing.name);
    let existing = |file: &str| Some(link(file)).filter(|link| folder.join(link).exists());
    Exhibit {
        card,
        thumbnail: existing(THUMBNAIL),
        link: existing(REPORT).unwrap_or_else(|| link(CERTIFICATE)),
    }
}
