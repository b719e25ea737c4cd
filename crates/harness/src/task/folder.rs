//! A task as a folder of files that a person can read and edit.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use labwright_expert::SkillProgram;
use labwright_formats::{from_toml, to_toml};
use labwright_judge::Specification;
use labwright_protocol::assist::Rewrite;
use labwright_protocol::{Assumption, Goal, Procedure};
use labwright_robot::Rig;
use labwright_world::Scene;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Edits, Labware, MOST_ACTIONS, Task, actions_allowed};
use crate::fingerprint::hash;

/// Of each file's format.
const VERSION: u32 = 1;

const MANIFEST: &str = "task.toml";
const PROTOCOL: &str = "protocol.txt";
const PROCEDURE: &str = "procedure.toml";
const SCENE: &str = "scene.toml";
const SPECIFICATION: &str = "specification.toml";
const PROGRAM: &str = "program.toml";

#[derive(Debug, thiserror::Error)]
pub enum TaskError {
    #[error("cannot use {}: {source}", file.display())]
    Io { file: PathBuf, source: io::Error },
    /// `problems` has one sentence each.
    #[error("{}: {}", file.display(), problems.join("\n  "))]
    Invalid { file: PathBuf, problems: Vec<String> },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    name: String,
    title: Option<String>,
    instruction: String,
    /// None for text.
    goal: Option<Goal>,
    /// None for the Panda.
    rig: Option<Rig>,
    max_actions: Option<usize>,
    /// Of the text that the other files were compiled from.
    protocol_hash: String,
    scale: Option<f64>,
    #[serde(default, rename = "rewrite", skip_serializing_if = "Vec::is_empty")]
    rewrites: Vec<Rewrite>,
    #[serde(default, rename = "assumption", skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<Assumption>,
}

impl Task {
    pub fn is_folder(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    /// Each file's name and text. The one that marks a folder as a task comes last.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        let manifest = Manifest {
            name: self.name.clone(),
            title: self.title.clone(),
            instruction: self.instruction.clone(),
            goal: Some(self.goal).filter(|own| *own != Goal::Text),
            rig: self.other_rig(),
            max_actions: Some(self.max_actions),
            protocol_hash: protocol_hash(&self.protocol),
            scale: self.edits.scale,
            rewrites: self.edits.rewrites.clone(),
            assumptions: self.assumptions.clone(),
        };
        let derived = "Delete this file to derive it afresh from the procedure.";
        let checks = format!("What the judge checks, one entry a step.\n# {derived}");
        let skills = format!("What the expert does. Here `step` counts from 0.\n# {derived}");
        let additions = self.labware.additions().map(|text| (Labware::FILE, text.to_owned()));
        let files = [
            (PROTOCOL, self.protocol.clone()),
            (PROCEDURE, page("What the protocol was read to mean.", &self.procedure)),
            (SCENE, page("What is on the bench. Each start gives it a place.", &self.scene)),
            (SPECIFICATION, page(&checks, &self.specification)),
            (PROGRAM, page(&skills, &self.program)),
            (MANIFEST, page("A labwright task. Run this folder to certify it again.", &manifest)),
        ];
        additions.into_iter().chain(files).collect()
    }

    /// Of all that decides how an episode goes, and so not of names, comments or layout.
    pub fn hash(&self) -> String {
        let additions = self.labware.additions().and_then(|text| text.parse::<toml::Table>().ok());
        let own = [
            self.instruction.clone(),
            self.max_actions.to_string(),
            toml_text(&self.procedure),
            toml_text(&self.scene),
            toml_text(&self.specification),
            toml_text(&self.program),
        ];
        let rig = self.other_rig().map(String::from);
        hash(own.into_iter().chain(additions.iter().map(toml_text)).chain(rig))
    }

    fn other_rig(&self) -> Option<Rig> {
        Some(self.rig).filter(|own| *own != Rig::default())
    }

    /// Reads and validates a folder whose files may have been edited.
    pub fn load(folder: &Path) -> Result<Self, TaskError> {
        let mut folder = Folder { path: folder, labware: Labware::default() };
        let manifest = folder.manifest()?;
        let protocol = folder.protocol(&manifest)?;
        folder.labware = folder.labware()?;
        let scene = folder.scene()?;
        let procedure = folder.procedure(&scene)?;
        let specification = folder.specification(&procedure, &scene)?;
        let program = folder.program(&procedure, &scene)?;
        let Manifest {
            name,
            title,
            instruction,
            goal,
            rig,
            max_actions,
            scale,
            rewrites,
            assumptions,
            ..
        } = manifest;
        Ok(Self {
            name,
            title,
            protocol,
            edits: Edits { scale, rewrites },
            instruction,
            goal: goal.unwrap_or_default(),
            rig: rig.unwrap_or_default(),
            max_actions: max_actions.unwrap_or_else(|| actions_allowed(&program, &scene)),
            procedure,
            scene,
            specification,
            program,
            assumptions,
            labware: folder.labware,
        })
    }
}

struct Folder<'a> {
    path: &'a Path,
    labware: Labware,
}

impl Folder<'_> {
    fn manifest(&self) -> Result<Manifest, TaskError> {
        let manifest: Manifest = self.required(MANIFEST, self.parse(MANIFEST)?)?;
        let wild = manifest.max_actions.filter(|most| !(1..=MOST_ACTIONS).contains(most));
        let range = |most| format!("`max_actions` is {most}, but must be 1 to {MOST_ACTIONS}");
        self.refuse(MANIFEST, wild.map(range))?;
        Ok(manifest)
    }

    fn protocol(&self, manifest: &Manifest) -> Result<String, TaskError> {
        let protocol = self.required(PROTOCOL, self.read(PROTOCOL)?)?;
        let stale = "it is cut short, or has changed since the other files were compiled from it; \
                     run this file itself to compile it afresh";
        let edited = protocol_hash(&protocol) != manifest.protocol_hash;
        self.refuse(PROTOCOL, edited.then(|| stale.into()))?;
        Ok(protocol)
    }

    fn labware(&self) -> Result<Labware, TaskError> {
        let Some(text) = self.read(Labware::FILE)? else { return Ok(Labware::default()) };
        Labware::with(&text).map_err(|problems| self.invalid(Labware::FILE, problems))
    }

    fn scene(&self) -> Result<Scene, TaskError> {
        let scene: Scene = self.required(SCENE, self.parse(SCENE)?)?;
        self.refuse(
            SCENE,
            scene.validate(self.labware.catalogue()).err().into_iter().flat_map(|e| e.problems),
        )?;
        Ok(scene)
    }

    fn procedure(&self, scene: &Scene) -> Result<Procedure, TaskError> {
        let procedure: Procedure = self.required(PROCEDURE, self.parse(PROCEDURE)?)?;
        let diagnostics = labwright_protocol::validate(&procedure, scene, self.labware.catalogue());
        let problems = diagnostics.iter().map(|own| {
            format!("the step of line {} cannot be done in {SCENE}: {}", own.line, own.message)
        });
        self.refuse(PROCEDURE, problems)?;
        let asked = procedure.steps.iter().filter_map(|step| match &step.operation {
            labwright_protocol::Operation::Attend { deed } => Some(deed),
            _ => None,
        });
        let apart =
            format!("its `attend` steps must have the deeds of the errands in {SCENE}, in order");
        self.refuse(
            PROCEDURE,
            asked.ne(scene.errands.iter().map(|errand| &errand.deed)).then_some(apart),
        )?;
        Ok(procedure)
    }

    fn specification(
        &self,
        procedure: &Procedure,
        scene: &Scene,
    ) -> Result<Specification, TaskError> {
        let own = self.parse(SPECIFICATION)?.unwrap_or_else(|| Specification::of(procedure, scene));
        let (checks, steps) = (own.steps.len(), procedure.steps.len());
        let uneven = format!("it has {checks} steps, but {PROCEDURE} has {steps}");
        let invalid = own
            .validate(scene, self.labware.catalogue())
            .err()
            .into_iter()
            .flat_map(|e| e.problems);
        self.refuse(SPECIFICATION, invalid.chain((checks != steps).then_some(uneven)))?;
        Ok(own)
    }

    fn program(&self, procedure: &Procedure, scene: &Scene) -> Result<SkillProgram, TaskError> {
        let program = self
            .parse(PROGRAM)?
            .unwrap_or_else(|| SkillProgram::of(procedure, scene, self.labware.catalogue()));
        let mut problems = program.validate(scene, self.labware.catalogue());
        let steps = procedure.steps.len();
        let served = program.skills.iter().map(|call| call.step);
        if !served.clone().is_sorted() || served.max().is_some_and(|last| last >= steps) {
            problems.push(format!("each `step` must be under {steps}, and none under the last"));
        }
        self.refuse(PROGRAM, problems)?;
        Ok(program)
    }

    /// None if there is no such file.
    fn read(&self, name: &str) -> Result<Option<String>, TaskError> {
        let file = self.path.join(name);
        match fs::read_to_string(&file) {
            Ok(text) => Ok(Some(text)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Err(self.invalid(name, vec!["it is not UTF-8 text".into()]))
            }
            Err(source) => Err(TaskError::Io { file, source }),
        }
    }

    fn parse<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, TaskError> {
        let parsed = self.read(name)?.map(|text| from_toml(&text, VERSION)).transpose();
        parsed.map_err(|why| self.invalid(name, vec![format!("it {why}")]))
    }

    fn required<T>(&self, name: &str, found: Option<T>) -> Result<T, TaskError> {
        found.ok_or_else(|| self.invalid(name, vec!["the file is missing".into()]))
    }

    /// Fails if there are any problems.
    fn refuse(
        &self,
        name: &str,
        problems: impl IntoIterator<Item = String>,
    ) -> Result<(), TaskError> {
        let problems: Vec<_> = problems.into_iter().collect();
        if problems.is_empty() { Ok(()) } else { Err(self.invalid(name, problems)) }
    }

    fn invalid(&self, name: &str, problems: Vec<String>) -> TaskError {
        TaskError::Invalid { file: self.path.join(name), problems }
    }
}

/// An editor or a checkout may change the line endings.
fn protocol_hash(text: &str) -> String {
    hash(labwright_protocol::lines(text.trim_end()).map(str::trim_end))
}

fn page(heading: &str, value: &impl Serialize) -> String {
    format!("# {heading}\n\n{}", to_toml(value, VERSION))
}

fn toml_text(value: &impl Serialize) -> String {
    toml::to_string(value).expect("a task holds only tables, lists, text and numbers")
}
