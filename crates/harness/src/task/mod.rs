//! A scene, a specification and a skill program, with the protocol that they came from.

mod edits;
mod folder;
mod labware;
mod overview;

use labwright_expert::SkillProgram;
use labwright_judge::{Specification, SpecificationError};
use labwright_protocol::{Arms, Assumption, Check, Compiled, Goal, Procedure, compile};
use labwright_robot::{ACTION_HZ, Description, Rig};
use labwright_sim::{Sim, SimError};
use labwright_world::layout::Reach;
use labwright_world::{Catalogue, Layout, Scene, SceneError, Start, Truth};

pub use edits::Edits;
pub use folder::TaskError;
pub use labware::Labware;
pub use overview::{ObjectOverview, Overview, StepOverview};

/// Nearly three hours of the robot's time.
const MOST_ACTIONS: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub name: String,
    pub title: Option<String>,
    /// The text that was compiled.
    pub protocol: String,
    pub edits: Edits,
    /// What a solver is told.
    pub instruction: String,
    /// Unless it is text, the instruction does not say what the goal shows.
    pub goal: Goal,
    pub labware: Labware,
    pub rig: Rig,
    pub procedure: Procedure,
    pub scene: Scene,
    pub specification: Specification,
    pub program: SkillProgram,
    /// An episode that has not succeeded after this many 10 Hz actions has failed.
    pub max_actions: usize,
    pub assumptions: Vec<Assumption>,
}

/// Why an episode cannot begin.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error(transparent)]
    Sim(#[from] SimError),
    #[error(transparent)]
    Specification(#[from] SpecificationError),
}

/// Reads, grounds and checks a protocol without physics.
pub fn check(text: &str, labware: &Labware) -> Check {
    compile(text, labware.catalogue()).check
}

impl Task {
    /// A protocol with diagnostics is refused, with all that was understood of it.
    pub fn compile(name: &str, text: &str) -> Result<Self, Box<Check>> {
        Self::compile_with(name, text, Labware::default())
    }

    /// The same, with what a user has added to the catalogue.
    pub fn compile_with(name: &str, text: &str, labware: Labware) -> Result<Self, Box<Check>> {
        let Compiled { title, instruction, goal, arms, procedure, scene, check } =
            compile(text, labware.catalogue());
        if !check.ok {
            return Err(Box::new(check));
        }
        let assumptions = check.assumptions;
        let rig = arms.map_or(Rig::Panda, |arms| match arms {
            Arms::Yam => Rig::Yam,
            Arms::TwoYams => Rig::YamPair,
            Arms::WidowX => Rig::WidowX,
        });
        Ok(Self {
            title,
            instruction,
            goal,
            rig,
            assumptions,
            ..Self::derive(name, text, procedure, scene, labware)
        })
    }

    /// Derives the specification and, separately, the skill program.
    pub fn new(name: &str, protocol: &str, procedure: Procedure, scene: Scene) -> Self {
        Self::derive(name, protocol, procedure, scene, Labware::default())
    }

    fn derive(
        name: &str,
        protocol: &str,
        procedure: Procedure,
        scene: Scene,
        labware: Labware,
    ) -> Self {
        let program = SkillProgram::of(&procedure, &scene, labware.catalogue());
        Self {
            name: name.into(),
            title: None,
            protocol: protocol.into(),
            edits: Edits::default(),
            instruction: protocol.trim().into(),
            goal: Goal::Text,
            specification: Specification::of(&procedure, &scene),
            max_actions: actions_allowed(&program, &scene),
            program,
            labware,
            rig: Rig::default(),
            procedure,
            scene,
            assumptions: Vec::new(),
        }
    }

    /// Records how its protocol came from the text that was given.
    pub fn with_edits(mut self, edits: Edits) -> Self {
        edits.state_among(&mut self.assumptions);
        Self { edits, ..self }
    }

    pub fn catalogue(&self) -> &Catalogue {
        self.labware.catalogue()
    }

    /// What a solver can make of its instruction alone.
    pub fn reading(&self) -> Result<labwright_protocol::Reading, String> {
        labwright_protocol::reading(&self.instruction, self.catalogue())
    }

    pub fn robot(&self) -> Description {
        self.rig.description()
    }

    /// Things stand nearer to a smaller arm.
    pub fn layout(&self, start: &Start) -> Result<Layout, SceneError> {
        let reach = match self.rig {
            Rig::Panda => Reach::default(),
            Rig::Yam | Rig::YamPair | Rig::WidowX => {
                let second_arm =
                    self.robot().arms.get(1).map(|own| own.mount.translation.truncate());
                Reach { nearer: 0.12, headroom: 0.3, second_arm }
            }
        };
        self.scene.sample_within(reach, self.catalogue(), start)
    }

    /// One episode's layout, and the truth once it has settled.
    pub fn start(&self, start: &Start) -> Result<(Layout, Truth), StartError> {
        let layout = self.layout(start)?;
        let truth = Sim::new(&layout, &self.robot())?.truth().clone();
        Ok((layout, truth))
    }
}

fn actions_allowed(program: &SkillProgram, scene: &Scene) -> usize {
    ((program.seconds_allowed(scene) * ACTION_HZ).ceil() as usize).min(MOST_ACTIONS)
}
