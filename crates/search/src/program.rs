//! A program: one Python file for each stage, and the routines that they call.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
const ROUTINES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/routines.rs"));
const MANIFEST: &str = "program.toml";
const VERSION: u32 = 1;

/// A path within a folder, and the text.
pub type File = (String, String);

/// The files of the `routines` package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Routines(pub Vec<File>);

#[derive(Debug, Clone, PartialEq)]
pub struct Program {
    /// What it was written for. It is not held to it.
    pub instruction: String,
    pub stages: Vec<Stage>,
    /// It has its own copy, so that later routines do not change what it does.
    pub routines: Routines,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Stage {
    /// Its file's, without `.py`. They run in the order of these.
    pub name: String,
    pub code: String,
    /// None unless the built-in coder wrote it.
    pub choice: Option<Choice>,
}

/// How a stage reaches its aim, and what was known of its things.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Choice {
    pub aim: String,
    pub strategy: String,
    /// For each parameter that is not at its usual level, which level it is at.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub traits: BTreeMap<String, bool>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(default)]
    instruction: String,
    #[serde(default)]
    stages: BTreeMap<String, Choice>,
}

impl Default for Routines {
    fn default() -> Self {
        Self(ROUTINES.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect())
    }
}

impl Routines {
    pub fn read(folder: &Path) -> Result<Self, String> {
        texts_in(folder).map(Self)
    }

    /// What can be called: each public function's and class's first line, and the first of its docstring.
    pub(crate) fn summary(&self) -> String {
        let exported = self.0.iter().find(|own| own.0 == "__init__.py").map_or("", |own| &own.1);
        let pattern = regex::Regex::new(
            r#"(?m)^def (\w+)(\([^#]*?\))(?: -> [^\n]*)?:\n(?:    """([^\n"]*))?"#,
        )
        .expect("it is a pattern");
        let hints = regex::Regex::new(r#": [\w\[\] |]+?( =|,|\)|\n)"#).expect("it is a pattern");
        let found = self
            .0
            .iter()
            .flat_map(|own| pattern.captures_iter(&own.1))
            .filter(|own| exported.contains(&format!("\"{}\"", &own[1])));
        let line = |own: regex::Captures| {
            let arguments =
                hints.replace_all(&own[2], "$1").split_whitespace().collect::<Vec<_>>().join(" ");
            format!("{}{arguments}  # {}\n", &own[1], own.get(3).map_or("", |own| own.as_str()))
        };
        found.map(line).collect()
    }
}

impl Program {
    /// Its stages are the Python files whose names begin with a digit. Without a folder of
    /// `routines`, it gets the built-in ones.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut program = Self::from_files(&texts_in(folder)?)
            .map_err(|why| format!("{} {why}", folder.display()))?;
        if folder.join("routines").is_dir() {
            program.routines = Routines::read(&folder.join("routines"))?;
        }
        Ok(program)
    }

    pub(crate) fn from_files(files: &[File]) -> Result<Self, String> {
        let manifest = files
            .iter()
            .find(|own| own.0 == MANIFEST)
            .map(|own| labwright_formats::from_toml::<Manifest>(&own.1, VERSION));
        let manifest =
            manifest.transpose().map_err(|why| format!("has a {MANIFEST} that {why}"))?;
        let (instruction, mut choices) =
            manifest.map(|own| (own.instruction, own.stages)).unwrap_or_default();
        let stages = files.iter().filter_map(|(name, code)| {
            let name = name
                .strip_suffix(".py")
                .filter(|own| own.starts_with(|own: char| own.is_ascii_digit()))?;
            Some(Stage { name: name.into(), code: code.clone(), choice: choices.remove(name) })
        });
        let stages: Vec<_> = stages.collect();
        if stages.is_empty() {
            return Err("holds no program: it has no stage, which is a file like 01_look.py".into());
        }
        Ok(Self { instruction, stages, routines: Routines::default() })
    }

    /// All that its folder holds.
    pub fn files(&self) -> Vec<File> {
        let routines =
            self.routines.0.iter().map(|(name, text)| (format!("routines/{name}"), text.clone()));
        routines.chain(self.own_files()).collect()
    }

    /// Without its routines.
    pub(crate) fn own_files(&self) -> Vec<File> {
        let choices =
            self.stages.iter().filter_map(|own| Some((own.name.clone(), own.choice.clone()?)));
        let manifest =
            Manifest { instruction: self.instruction.clone(), stages: choices.collect() };
        let stages = self.stages.iter().map(|own| (format!("{}.py", own.name), own.code.clone()));
        stages.chain([(MANIFEST.into(), labwright_formats::to_toml(&manifest, VERSION))]).collect()
    }

    /// With the library.
    pub(crate) fn runnable(&self) -> impl Iterator<Item = File> {
        self.files()
            .into_iter()
            .chain(LIBRARY.iter().map(|(name, text)| (format!("library/{name}"), text.to_string())))
    }

    /// Of all its code.
    pub fn hash(&self) -> String {
        let stages = self.stages.iter().flat_map(|own| [&own.name, &own.code]);
        crate::hash(stages.chain(self.routines.0.iter().flat_map(|own| [&own.0, &own.1])))
    }

    /// As far as that stage.
    pub(crate) fn through(&self, stage: usize) -> Self {
        Self { stages: self.stages.iter().take(stage + 1).cloned().collect(), ..self.clone() }
    }
}

/// A stage's name, from its place and any words.
pub(crate) fn stage_name(at: usize, of: usize, words: &str) -> String {
    format!("{:0width$}_{}", at + 1, identifier(words), width = of.to_string().len().max(2))
}

/// Only lower-case ASCII letters, digits and underscores.
pub(crate) fn identifier(words: &str) -> String {
    let plain = words.to_lowercase().replace('µ', "u");
    let parts: Vec<_> = plain
        .split(|own: char| !own.is_ascii_alphanumeric())
        .filter(|own| !own.is_empty())
        .collect();
    parts.join("_").chars().take(48).collect()
}

/// Its Python and TOML files, in the order of their names.
pub(crate) fn texts_in(folder: &Path) -> Result<Vec<File>, String> {
    let unread =
        |path: &Path, error: std::io::Error| format!("cannot read {}: {error}", path.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|own| unread(folder, own))? {
        let path = entry.map_err(|own| unread(folder, own))?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if (name.ends_with(".py") || name.ends_with(".toml"))
            && !name.starts_with('.')
            && path.is_file()
        {
            let text = fs::read_to_string(&path).map_err(|own| unread(&path, own))?;
            files.push((name, text.trim_start_matches('\u{feff}').replace('\r', "")));
        }
    }
    files.sort();
    Ok(files)
}
