use std::path::PathBuf;

use labwright_adapters::Encoders;
use labwright_harness::{Certificate, Certification, CertifyOptions, certify, report};
use serde::Serialize;

use super::MOST_EPISODES;
use crate::output::{File, Output};
use crate::stored::REPORT;
use crate::{Error, Model, Observer, Protocol, Source, count, json_bytes, model};

pub const DEFAULT_SEEDS: usize = 10;

pub(super) const CERTIFICATE: &str = "certificate.json";
const VIDEO: &str = "video.mp4";

#[derive(Debug, Clone)]
pub struct RunOptions {
    /// If none: a task folder's own, and otherwise a new folder named after the task.
    pub output: Option<PathBuf>,
    pub seeds: usize,
    /// Any text gives a private set of episodes.
    pub salt: String,
    /// A vision model that looks at each step too.
    pub reviewer: Option<Model>,
}

#[derive(Debug, Serialize)]
pub struct Ran {
    #[serde(flatten)]
    pub certificate: Certificate,
    /// The folder, if the command chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
    #[serde(skip)]
    pub protocol: Protocol,
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub report: PathBuf,
}

/// Compiles and certifies a task, and writes it with its certificate, report and video.
pub fn run(source: &Source, options: &RunOptions, observer: Observer) -> Result<Ran, Error> {
    let seeds = count("seeds", options.seeds, MOST_EPISODES)?;
    let reviewer = options.reviewer.as_ref().map(Model::client).transpose()?;
    let (protocol, task) = source.task()?;
    let given = options.output.as_deref();
    let own_folder = source.folder().filter(|own| {
        given.is_none_or(|given| given.canonicalize().ok() == own.canonicalize().ok())
    });
    let output = match own_folder {
        Some(folder) => Output::in_place(folder, &[VIDEO])?,
        None => {
            let names: Vec<_> = task
                .files()
                .iter()
                .map(|(name, _)| *name)
                .chain([VIDEO, REPORT, CERTIFICATE])
                .collect();
            let command = format!("run {}", protocol.identity);
            match given {
                Some(folder) => Output::claim(folder, &command, &names)?,
                None => Output::claim_default(&task.name, &command, &names)?,
            }
        }
    };

    let mut certification =
        certify(&task, &CertifyOptions { seeds, salt: options.salt.clone() }, observer);
    model::review(reviewer.as_ref(), &mut certification, observer)?;

    // In its own folder, a task's file keeps the user's comments unless a recovery changed it.
    let mut unchanged = task.files();
    unchanged.retain(|(name, _)| own_folder.is_some_and(|folder| folder.join(name).exists()));
    let changed = certification.task.files().into_iter().filter(|file| !unchanged.contains(file));
    let mut files: Vec<File> = changed.map(|(name, text)| (name.into(), text.into())).collect();
    files.extend(report_files(&certification, observer)?);
    files.push((CERTIFICATE.into(), json_bytes(&certification.certificate)));
    output.write(&files)?;
    let folder = output.folder().to_owned();

    Ok(Ran {
        certificate: certification.certificate,
        output: given.is_none().then(|| folder.display().to_string()),
        protocol,
        report: folder.join(REPORT),
        folder,
    })
}

pub(super) fn report_files(
    certification: &Certification,
    observer: Observer,
) -> Result<Vec<File>, Error> {
    let report = report::make(certification, &Encoders, observer)
        .map_err(|error| Error::Outside(format!("cannot make the report: {error}")))?;
    let video = report.video.map(|video| (VIDEO.into(), video));
    Ok(video.into_iter().chain([(REPORT.into(), report.html.into())]).collect())
}
