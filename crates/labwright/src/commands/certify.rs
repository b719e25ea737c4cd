use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use labwright_adapters::Encoders;
use labwright_adapters::chat::Client;
use labwright_harness::report::{self, Exhibit};
use labwright_harness::suite::{Entry, Listing, Scorecard, Suite, Tally};
use labwright_harness::{CertifyOptions, Progress, Stage, engine};
use serde::{Deserialize, Serialize};

use super::run::{CERTIFICATE, REPORT, report_files};
use super::{MOST_EPISODES, list};
use crate::output::{File, Output};
use crate::{Error, Model, Observer, VERSION, count, json_bytes, model};

const GALLERY: &str = "index.html";
const SUMMARY: &str = "suite.json";
const THUMBNAIL: &str = "thumbnail.jpg";
const RECEIPT: &str = "scorecard.json";

#[derive(Debug, Clone)]
pub struct SuiteOptions {
    pub suite: Suite,
    /// If there are any, only the tasks whose family is one of these or whose name begins with one.
    pub only: Vec<String>,
    pub seeds: usize,
    /// Any text gives a private set of episodes.
    pub salt: String,
    /// Each task gets its report and video too.
    pub reports: bool,
    /// A vision model that looks at each step too.
    pub reviewer: Option<Model>,
}

#[derive(Debug, Serialize)]
pub struct Certified {
    pub suite: Suite,
    /// Every task is.
    pub certified: bool,
    pub summary: Tally,
    pub tasks: Vec<Scorecard>,
    /// How many tasks an earlier run had finished.
    #[serde(skip)]
    pub resumed: usize,
    #[serde(skip)]
    pub gallery: PathBuf,
}

/// Written last in a task's folder. A later run with the same terms takes the task as done.
#[derive(Serialize, Deserialize)]
struct Receipt {
    terms: Terms,
    card: Scorecard,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Terms {
    version: String,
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
    count("seeds", options.seeds, MOST_EPISODES)?;
    let reviewer = options.reviewer.as_ref().map(Model::client).transpose()?;
    let entries = chosen(options)?;
    let command = format!("certify {}", options.suite);
    let output = Output::claim(Some(folder), "", &command, &[GALLERY, SUMMARY])?;

    let done = in_turn(&entries, observer, |entry| {
        certify_task(entry, options, reviewer.as_ref(), &folder.join(&entry.name))
    })?;
    let resumed = done.iter().filter(|(_, resumed)| *resumed).count();
    let tasks: Vec<_> = done.into_iter().map(|(card, _)| card).collect();
    let exhibits: Vec<_> = tasks.iter().map(|card| exhibit(card, folder)).collect();
    let page = report::gallery(options.suite, &exhibits)
        .map_err(|error| Error::Outside(format!("cannot make the gallery: {error}")))?;
    let certified = Certified {
        suite: options.suite,
        certified: tasks.iter().all(|card| card.certified),
        summary: Tally::of(&tasks),
        tasks,
        resumed,
        gallery: folder.join(GALLERY),
    };
    output.write(&[(GALLERY.into(), page.into()), (SUMMARY.into(), json_bytes(&certified))])?;
    Ok(certified)
}

fn chosen(SuiteOptions { suite, only, .. }: &SuiteOptions) -> Result<Vec<&'static Entry>, Error> {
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

/// Each thread takes up one entry at a time, so that memory stays flat and an interruption loses
/// little. The first error stops the rest.
fn in_turn<T: Send>(
    entries: &[&Entry],
    observer: Observer,
    job: impl Fn(&Entry) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    const UNPOISONED: &str = "nothing panics while it holds the lock";
    let (waiting, done) = (Mutex::new(0..entries.len()), Mutex::new(Vec::new()));
    let next = || waiting.lock().expect(UNPOISONED).next();
    let tell = |done| observer(Progress { stage: Stage::Tasks, done, total: entries.len() });
    tell(0);
    rayon::broadcast(|_| {
        while let Some(index) = next() {
            let outcome = job(entries[index]);
            if outcome.is_err() {
                *waiting.lock().expect(UNPOISONED) = 0..0;
            }
            let mut done = done.lock().expect(UNPOISONED);
            done.push((index, outcome));
            tell(done.len());
        }
    });
    let mut done = done.into_inner().expect(UNPOISONED);
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

/// Also says whether it was done already.
fn certify_task(
    entry: &Entry,
    options: &SuiteOptions,
    reviewer: Option<&Client>,
    folder: &Path,
) -> Result<(Scorecard, bool), Error> {
    let task = list::compile(entry)?;
    let terms = Terms {
        version: VERSION.into(),
        engine_hash: engine().hash,
        task_hash: task.hash(),
        seeds: options.seeds,
        salt: options.salt.clone(),
        report: options.reports,
        reviewer: reviewer.map(|own| own.model().into()),
    };
    let receipt = fs::read(folder.join(RECEIPT)).unwrap_or_default();
    if let Ok(earlier) = serde_json::from_slice::<Receipt>(&receipt)
        && earlier.terms == terms
    {
        return Ok((earlier.card, true));
    }
    let names: Vec<_> = task.files().iter().map(|(name, _)| *name).chain([CERTIFICATE]).collect();
    let output = Output::claim(Some(folder), "", &format!("certify {}", entry.name), &names)?;

    let asked = CertifyOptions { seeds: options.seeds, salt: options.salt.clone() };
    let mut certification = labwright_harness::certify(&task, &asked, &|_| ());
    model::review(reviewer, &mut certification, &|_| ())?;
    let thumbnail = report::thumbnail(&certification, &Encoders)
        .map_err(|error| Error::Outside(format!("cannot draw {}: {error}", entry.name)))?;
    let card = Scorecard::of(Listing::of(entry, &task), &certification.certificate);
    let receipt = Receipt { terms, card };

    let own = certification.task.files().into_iter();
    let mut files: Vec<File> = own.map(|(name, text)| (name.into(), text.into())).collect();
    files.extend(thumbnail.map(|jpeg| (THUMBNAIL.into(), jpeg)));
    if options.reports {
        files.extend(report_files(&certification, &|_| ())?);
    }
    files.push((CERTIFICATE.into(), json_bytes(&certification.certificate)));
    files.push((RECEIPT.into(), json_bytes(&receipt)));
    output.write(&files)?;
    Ok((receipt.card, false))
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
