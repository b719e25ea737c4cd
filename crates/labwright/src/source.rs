//! What a user may give as a task.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use labwright_adapters::document;
use labwright_harness::suite::Entry;
use labwright_harness::{Edits, Labware, Task, TaskError};
use labwright_protocol::assist::{Assisted, assist};
use labwright_protocol::{Check, Diagnostic, Role, rescale};
use rayon::prelude::*;

use crate::{Checked, Error, Model};

pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    ("aliquots", include_str!("../../../examples/aliquots.md")),
    ("dilution", include_str!("../../../examples/dilution.md")),
    ("saline", include_str!("../../../examples/saline.md")),
    ("tidy", include_str!("../../../examples/tidy.md")),
];

/// From litres to microlitres, and back.
const SCALES: RangeInclusive<f64> = 1e-6..=1e6;

#[derive(Debug, Clone)]
pub enum Given {
    /// A protocol file or a task's folder; failing both, a built-in task's name.
    Named(PathBuf),
    /// What a protocol file would hold.
    Text(String),
    StandardInput,
}

#[derive(Debug, Clone)]
pub struct Source {
    pub given: Given,
    /// A TOML file of vessels and reagents, in place of any `labware.toml` beside the protocol.
    pub labware: Option<PathBuf>,
    /// What to multiply the amounts by.
    pub scale: f64,
    /// It rewrites the lines that the reader cannot parse. Without one, nothing leaves the machine.
    pub model: Option<Model>,
}

#[derive(Debug, Clone)]
pub struct Protocol {
    /// The name of its task.
    pub name: String,
    /// Where it came from, as messages call it.
    pub origin: String,
    /// As it is compiled: out of its file's format, and with the edits made.
    pub text: String,
    pub edits: Edits,
    pub labware: Labware,
    /// Tells one task from another. A file stays the same task when it is edited.
    pub(crate) identity: String,
}

impl From<Given> for Source {
    fn from(given: Given) -> Self {
        Self { given, labware: None, scale: 1.0, model: None }
    }
}

impl Source {
    /// The tasks of all of them, each under a name of its own.
    pub(crate) fn tasks(sources: &[Self]) -> Result<Vec<Task>, Error> {
        let compiled: Vec<_> = sources.par_iter().map(Self::task).collect();
        let (mut tasks, mut hashes) = (Vec::<Task>::new(), BTreeSet::new());
        for own in compiled {
            let (protocol, mut task) = own?;
            let name = task.name.clone();
            if !hashes.insert((name.clone(), task.hash())) {
                return Err(Error::Usage(format!("{} is given twice", protocol.origin)));
            }
            let mut number = 1;
            while tasks.iter().any(|other| other.name == task.name) {
                number += 1;
                task.name = format!("{name}-{number}");
            }
            tasks.push(task);
        }
        if tasks.is_empty() { Err(Error::Usage("no task is given".into())) } else { Ok(tasks) }
    }

    /// For what has one set of cameras and one layout of actions.
    pub(crate) fn require_one_rig<'a>(
        tasks: impl IntoIterator<Item = &'a Task>,
    ) -> Result<(), Error> {
        let tasks: Vec<_> = tasks.into_iter().collect();
        let Some(other) = tasks.iter().find(|own| own.rig != tasks[0].rig) else { return Ok(()) };
        Err(Error::Usage(format!(
            "{} is for the {} and {} for the {}; give the tasks of one rig at a time",
            tasks[0].name, tasks[0].rig, other.name, other.rig
        )))
    }

    pub(crate) fn check(&self) -> Result<Checked, Error> {
        Ok(match self.load()? {
            Some((protocol, _)) => protocol.checked(),
            None => match self.prepare()? {
                Ok(protocol) => protocol.checked(),
                Err(refused) => *refused,
            },
        })
    }

    pub(crate) fn task(&self) -> Result<(Protocol, Task), Error> {
        if let Some(loaded) = self.load()? {
            return Ok(loaded);
        }
        let protocol = self.prepare()?.map_err(Error::Protocol)?;
        match Task::compile_with(&protocol.name, &protocol.text, protocol.labware.clone()) {
            Ok(task) => {
                let task = task.with_edits(protocol.edits.clone());
                Ok((protocol, task))
            }
            Err(check) => Err(Error::Protocol(Box::new(protocol.with(*check)))),
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.given {
            Given::Named(path) if Task::is_folder(path) => Some(path),
            _ => None,
        }
    }

    /// None unless it is a task's folder.
    fn load(&self) -> Result<Option<(Protocol, Task)>, Error> {
        let Some(folder) = self.folder() else { return Ok(None) };
        if self.labware.is_some() {
            return Err(Error::Usage(format!(
                "a task's folder has its own labware; put it in {}",
                folder.join(Labware::FILE).display()
            )));
        }
        // Compiling its text again would lose, in silence, whatever was edited in its other files.
        if self.scale()?.is_some() {
            return Err(Error::Usage(format!(
                "a task's folder is compiled already, and cannot be scaled\n\
                 Give its text in its place: {}",
                folder.join("protocol.txt").display()
            )));
        }
        let task = Task::load(folder).map_err(|error| match error {
            TaskError::Io { .. } => Error::Outside(error.to_string()),
            _ => Error::Refused(error.to_string()),
        })?;
        let protocol = Protocol {
            name: task.name.clone(),
            edits: task.edits.clone(),
            labware: task.labware.clone(),
            ..Protocol::at(folder, task.protocol.clone())
        };
        Ok(Some((protocol, task)))
    }

    /// The protocol with its edits made, or the diagnostics that kept one from being made.
    fn prepare(&self) -> Result<Result<Protocol, Box<Checked>>, Error> {
        let scale = self.scale()?;
        let client = self.model.as_ref().map(Model::client).transpose()?;
        let mut protocol = self.read()?;
        // The model comes first, so that it is held to the numbers that the user wrote.
        if let Some(client) = client {
            let assisted = assist(&protocol.text, protocol.labware.catalogue(), &client);
            let Assisted { text, rewrites, refusals } = assisted.map_err(Error::Outside)?;
            (protocol.text, protocol.edits.rewrites) = (text, rewrites);
            if !refusals.is_empty() {
                return Ok(Err(protocol.refused(refusals)));
            }
        }
        if let Some(factor) = scale {
            match rescale(&protocol.text, factor, protocol.labware.catalogue()) {
                Ok(text) => protocol.text = text,
                Err(diagnostics) => return Ok(Err(protocol.refused(diagnostics))),
            }
            protocol.edits.scale = scale;
            protocol.identity += &format!(" times {factor}");
        }
        Ok(Ok(protocol))
    }

    /// None if the amounts stay as they are.
    fn scale(&self) -> Result<Option<f64>, Error> {
        if SCALES.contains(&self.scale) {
            return Ok(Some(self.scale).filter(|factor| *factor != 1.0));
        }
        let (least, most, scale) = (SCALES.start(), SCALES.end(), self.scale);
        Err(Error::Usage(format!("the scale must be from {least} to {most}, not {scale}")))
    }

    fn read(&self) -> Result<Protocol, Error> {
        if let Some((peer, _)) = self.outside() {
            return Err(Error::Refused(format!(
                "{peer}'s tasks have no protocol and no expert\nThey are for show, eval, trial, serve and conform."
            )));
        }
        let mut beside = None;
        let protocol = match &self.given {
            Given::Text(text) => Protocol::unnamed("the protocol", text.as_bytes())?,
            Given::StandardInput => {
                let bytes = bounded(io::stdin().lock())
                    .map_err(|error| Error::io("read", "standard input".as_ref(), error))?;
                Protocol::unnamed("standard input", &bytes)?
            }
            Given::Named(path) => match path.to_str().and_then(built_in) {
                Some(text) if !path.is_file() => Protocol::at(path, text.into()),
                _ => {
                    beside = Some(path.with_file_name(Labware::FILE)).filter(|own| own.exists());
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let text = document::read(&read_file(path)?, Some(&name));
                    Protocol::at(path, text.map_err(|error| refusal(path, error))?)
                }
            },
        };
        let file = self.labware.as_deref().or(beside.as_deref());
        Ok(Protocol { labware: file.map(labware).transpose()?.unwrap_or_default(), ..protocol })
    }
}

impl Protocol {
    pub(crate) fn at(path: &Path, text: String) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            origin: path.display().to_string(),
            text,
            edits: Edits::default(),
            labware: Labware::default(),
            identity: match path.canonicalize() {
                Ok(whole) => format!("path {whole:?}"),
                Err(_) => format!("name {path:?}"),
            },
        }
    }

    fn unnamed(origin: &str, bytes: &[u8]) -> Result<Self, Error> {
        let text = document::read(bytes, None).map_err(|error| refusal(origin.as_ref(), error))?;
        let identity = format!("text {text:?}");
        Ok(Self { name: "protocol".into(), identity, ..Self::at(origin.as_ref(), text) })
    }

    fn checked(self) -> Checked {
        let check = labwright_harness::check(&self.text, &self.labware);
        self.with(check)
    }

    fn with(self, mut check: Check) -> Checked {
        self.edits.state_among(&mut check.assumptions);
        Checked { protocol: self, check }
    }

    /// With these diagnostics after the reader's own on the same lines.
    fn refused(self, diagnostics: Vec<Diagnostic>) -> Box<Checked> {
        let mut checked = Box::new(self.checked());
        let check = &mut checked.check;
        for diagnostic in diagnostics {
            if let Some(line) = check.lines.iter_mut().find(|own| own.line == diagnostic.line) {
                line.role = Role::Unsupported;
            }
            if !check.diagnostics.contains(&diagnostic) {
                check.diagnostics.push(diagnostic);
            }
        }
        check.diagnostics.sort_by_key(|diagnostic| diagnostic.line);
        check.ok = false;
        checked
    }
}

fn built_in(name: &str) -> Option<&'static str> {
    let example = BUILT_IN.iter().find(|(own, _)| *own == name).map(|(_, text)| *text);
    example.or_else(|| Some(&Entry::named(name)?.protocol))
}

fn labware(file: &Path) -> Result<Labware, Error> {
    if !file.is_file() {
        return Err(Error::Refused(format!("there is no labware file called {}", file.display())));
    }
    let text = document::read_plain(&read_file(file)?).map_err(|error| refusal(file, error))?;
    let refuse = |problems| TaskError::Invalid { file: file.into(), problems }.to_string();
    Labware::with(&text).map_err(|problems| Error::Refused(refuse(problems)))
}

fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    fs::File::open(path).and_then(bounded).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => refusal(
            path,
            format!(
                "is not a file, a task's folder or a built-in task\n\
                 The built-in tasks are {}, and those that `labwright list` shows. \
                 A protocol's own text goes after -e.",
                BUILT_IN.map(|(name, _)| name).join(", ")
            ),
        ),
        ErrorKind::IsADirectory => refusal(
            path,
            "is a folder that holds no task\n`labwright run FILE -o FOLDER` writes one.",
        ),
        _ => Error::io("read", path, error),
    })
}

/// One byte more than a document may have, so that an endless one is refused and not read.
fn bounded(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(document::MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn refusal(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::Refused(format!("{} {why}", path.display()))
}
