//! What carries over from one search to the next: entries about classes of things, and below
//! them the programs that were verified.

mod demonstration;
mod entry;
mod store;

use std::collections::{BTreeMap, BTreeSet};

use crate::Program;
use crate::program::{Choice, File};
pub use demonstration::{distil, moments_to_see};
pub use entry::{Entry, Origin};
pub use store::{Store, StoreError};

const STARTING: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/knowledge.rs"));

#[derive(Debug, Clone, Default)]
pub struct Base {
    /// By their files' names, without the ending.
    pub entries: BTreeMap<String, Entry>,
    pub programs: BTreeMap<String, Program>,
}

/// One use of a strategy.
#[derive(Debug, Clone, PartialEq)]
pub struct Lesson {
    pub choice: Choice,
    pub worked: bool,
}

impl Base {
    /// The one that labwright comes with.
    pub fn starting() -> Self {
        let files: Vec<_> =
            STARTING.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        Self::from_files(&files).expect("the built-in base is tested")
    }

    /// An error names the file, and says what is wrong with it.
    pub fn from_files(files: &[File]) -> Result<Self, String> {
        let (mut base, mut programs) = (Self::default(), BTreeMap::<&str, Vec<File>>::new());
        for (path, text) in files {
            match path.split('/').collect::<Vec<_>>()[..] {
                ["entries", file] => {
                    let entry = Entry::read(text).map_err(|why| format!("{path} {why}"))?;
                    base.entries.insert(file.trim_end_matches(".toml").into(), entry);
                }
                ["programs", name, file] => {
                    programs.entry(name).or_default().push((file.into(), text.clone()))
                }
                _ => {}
            }
        }
        for (name, files) in programs {
            base.programs.insert(
                name.into(),
                Program::from_files(&files).map_err(|why| format!("programs/{name} {why}"))?,
            );
        }
        Ok(base)
    }

    pub fn files(&self) -> Vec<File> {
        let entries =
            self.entries.iter().map(|(name, own)| (format!("entries/{name}.toml"), own.text()));
        let programs = self.programs.iter().flat_map(|(name, own)| {
            own.own_files()
                .into_iter()
                .map(move |(file, text)| (format!("programs/{name}/{file}"), text))
        });
        entries.chain(programs).collect()
    }

    pub fn hash(&self) -> String {
        crate::hash(self.files().into_iter().flat_map(<[String; 2]>::from))
    }

    /// Adds the evidence of one search or set of demonstrations, unless it has it already.
    /// `source` says which, and names no task.
    pub fn learn(&mut self, source: &str, lessons: &[Lesson]) {
        let mut counts = BTreeMap::<&Choice, [usize; 2]>::new();
        lessons
            .iter()
            .for_each(|own| counts.entry(&own.choice).or_default()[usize::from(!own.worked)] += 1);
        if self.entries.values().any(|own| own.cites(source)) {
            return;
        }
        for (choice, count) in counts.into_iter().filter(|own| own.0.aim != "survey") {
            let fitting = self
                .entries
                .iter()
                .filter(|own| own.1.offers(choice) && own.1.is_known_to_apply(&choice.traits));
            let name = fitting
                .max_by_key(|own| own.1.when.len())
                .map(|own| own.0.clone())
                .unwrap_or_else(|| {
                    let (name, entry) = Entry::from_experience(choice);
                    self.entries.entry(name.clone()).or_insert(entry);
                    name
                });
            self.entries
                .get_mut(&name)
                .into_iter()
                .for_each(|own| own.add_evidence(choice, source, count));
        }
    }

    /// It has passed every training scene that it was tried on.
    pub fn keep(&mut self, program: &Program) {
        let name = crate::hash(program.stages.iter().map(|own| &own.code));
        self.programs.insert(name, program.clone());
    }

    /// The levels that have worked best with a strategy, and the belief that it works, if an
    /// entry that may apply offers it.
    pub(crate) fn advise(&self, way: &Choice) -> Option<(BTreeMap<String, usize>, f64)> {
        let advice = self
            .entries
            .values()
            .filter(|own| own.aim == way.aim)
            .filter_map(|own| own.advise(way));
        advice.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How a verified program did the same to things of which the same was known.
    pub(crate) fn verified(&self, way: &Choice) -> Option<&Choice> {
        let choices =
            self.programs.values().flat_map(|own| &own.stages).flat_map(|own| &own.choice);
        choices.into_iter().find(|own| own.aim == way.aim && own.traits == way.traits)
    }

    /// The traits that the entries for an aim go by.
    pub(crate) fn conditions(&self, aim: &str) -> impl Iterator<Item = &str> {
        self.entries
            .values()
            .filter(move |own| own.aim == aim)
            .flat_map(|own| own.conditions().map(|own| own.0))
    }

    pub(crate) fn open_quantities(&self, aim: &str) -> impl Iterator<Item = &String> {
        self.entries.values().filter(move |own| own.aim == aim).flat_map(|own| &own.measure)
    }

    pub(crate) fn in_words(&self) -> Vec<String> {
        self.entries
            .values()
            .filter(|own| !own.notes.is_empty())
            .map(|own| format!("{}: {}", own.class, own.notes))
            .collect()
    }

    /// That whose instruction shares most words with this one.
    pub(crate) fn nearest_program(&self, instruction: &str) -> Option<&Program> {
        let words = |text: &str| {
            text.to_lowercase().split_whitespace().map(String::from).collect::<BTreeSet<_>>()
        };
        self.programs
            .values()
            .max_by_key(|own| words(&own.instruction).intersection(&words(instruction)).count())
    }
}
