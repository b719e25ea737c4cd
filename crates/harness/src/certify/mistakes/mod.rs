//! The ways of getting a task wrong, as altered skill programs. Each kind is one file.

mod amount;
mod controls;
mod feats;
mod inversion;
mod omission;
mod person;
mod swap;
mod temperature;
mod vessel;

use std::ops::RangeInclusive;

use labwright_expert::{Call, SkillProgram};
use labwright_protocol::{Operation, Procedure, Step, Until};
use labwright_world::{Scene, Truth};

use super::Skipped;
use crate::{Moments, Task};
pub(super) use amount::Figure;

pub(super) struct Mistake {
    pub name: String,
    /// The index of the step that is altered.
    pub step: usize,
    /// The steps at which the judge may fail it: that one, and any whose effect is bound up with it.
    pub blamed: RangeInclusive<usize>,
    pub program: SkillProgram,
    /// Once this many of its skills are done, the wrong thing has been done.
    pub committed_after: usize,
    /// The task's scene with spares added, if it needs any.
    pub scene: Option<Scene>,
    /// The number in the program that is to be set wrong.
    pub figure: Option<Figure>,
    /// Why it may turn out to be no mistake, where that depends on how the run goes.
    pub excuse: Option<&'static str>,
    /// There is no certificate unless this, or its fallback, has been made and rejected.
    pub essential: bool,
    /// A blunter form, for when the expert cannot make this one.
    pub fallback: Option<Box<Mistake>>,
}

/// Or else why it cannot be made.
pub(super) type Planned = Result<Mistake, Skipped>;

/// A task, and an episode in which the expert did it right.
#[derive(Clone, Copy)]
pub(super) struct Exemplar<'a> {
    pub task: &'a Task,
    pub truths: &'a [Truth],
    pub moments: &'a [Moments],
}

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let kinds = [
        omission::plan,
        swap::plan,
        vessel::plan,
        amount::plan,
        controls::plan,
        temperature::plan,
        inversion::plan,
        person::plan,
        feats::plan,
        feats::miscoloured,
    ];
    kinds.into_iter().flat_map(|plan| plan(exemplar)).collect()
}

impl Mistake {
    /// All of `program` is the wrong thing.
    fn new(name: String, step: usize, program: SkillProgram) -> Self {
        Self {
            name,
            step,
            blamed: step..=step,
            committed_after: program.skills.len(),
            program,
            scene: None,
            figure: None,
            excuse: None,
            essential: false,
            fallback: None,
        }
    }
}

fn skipped(name: String, reason: impl Into<String>) -> Planned {
    Err(Skipped { name, reason: reason.into() })
}

impl<'a> Exemplar<'a> {
    fn count(self) -> usize {
        self.task.procedure.steps.len()
    }

    fn operation(self, step: usize) -> &'a Operation {
        &self.task.procedure.steps[step].operation
    }

    fn is_the_persons(self, step: usize) -> bool {
        matches!(self.operation(step), Operation::Attend { .. })
    }

    /// The truth as the step fell due.
    fn before(self, step: usize) -> &'a Truth {
        &self.truths[self.moments[step].start]
    }

    /// What the steps before leave in the hand, unless the expert puts it back.
    fn in_hand_before(self, step: usize) -> Option<&'a str> {
        let mut earlier = (0..step).map(|step| self.operation(step));
        match earlier.rfind(|operation| !matches!(operation, Operation::Await { .. }))? {
            Operation::Move { .. } => None,
            last => last.in_hand(),
        }
    }

    /// Whether a later step has the effect that this one is judged by.
    fn is_repeated(self, step: usize) -> bool {
        self.takes_first_tip(step)
            || (step + 1..self.count())
                .any(|later| stands_in(self.operation(later), self.operation(step)))
    }

    /// Whether the step gives a bare pipette its tip, which its next use would take anyway.
    fn takes_first_tip(self, step: usize) -> bool {
        let Operation::ChangeTip { pipette } = self.operation(step) else { return false };
        self.before(step).object(pipette).is_some_and(|own| !own.tips.worn)
    }

    /// The task's own program, up to the skills of `step`.
    fn program_before(self, step: usize) -> SkillProgram {
        let mut program = self.task.program.clone();
        program.skills.retain(|call| call.step < step);
        program
    }

    /// These steps as they are, for [`Self::program_of`].
    fn steps(self, indices: impl IntoIterator<Item = usize>) -> Vec<(usize, Operation)> {
        indices.into_iter().map(|step| (step, self.operation(step).clone())).collect()
    }

    /// These steps as done on the wrong contents, which may never dissolve: mixing is cut short.
    fn steps_gone_wrong(self, indices: impl IntoIterator<Item = usize>) -> Vec<(usize, Operation)> {
        const PATIENCE_S: f64 = 10.0;
        let mut steps = self.steps(indices);
        for (_, operation) in &mut steps {
            if let Operation::Agitate { until: until @ Until::Dissolved, .. } = operation {
                *until = Until::SecondsOrDissolved(PATIENCE_S * self.task.scene.time_scale);
            }
        }
        steps
    }

    /// The program of an altered procedure, whose steps keep their own indices.
    ///
    /// Where the alteration leaves a step's skills alone they are the task's own, which a user
    /// may have edited to make them work.
    fn program_of(self, steps: &[(usize, Operation)]) -> SkillProgram {
        let Task { procedure, scene, program, .. } = self.task;
        let step = |(_, operation): &(_, Operation)| Step { line: 0, operation: operation.clone() };
        let altered = Procedure { steps: steps.iter().map(step).collect() };
        let (altered, usual) = (
            SkillProgram::of(&altered, scene, self.task.catalogue()),
            SkillProgram::of(procedure, scene, self.task.catalogue()),
        );
        let skills_of = |program: &SkillProgram, step: usize| -> Vec<_> {
            let calls = program.skills.iter().filter(|call| call.step == step);
            calls.map(|call| call.skill.clone()).collect()
        };
        let calls = steps.iter().enumerate().flat_map(|(place, &(step, _))| {
            let derived = skills_of(&altered, place);
            let unaltered = derived == skills_of(&usual, step);
            let skills = if unaltered { skills_of(program, step) } else { derived };
            skills.into_iter().map(move |skill| Call { step, skill })
        });
        SkillProgram { style: program.style, skills: calls.collect() }
    }
}

/// It comes about by itself, with the robot standing still, once any source of heat is started.
fn is_passive(operation: &Operation) -> bool {
    matches!(
        operation,
        Operation::Await { .. }
            | Operation::Temper { held: false, .. }
            | Operation::Measure { .. }
            | Operation::Attend { .. }
    )
}

/// Whether doing `other` could count as doing `own`.
fn stands_in(other: &Operation, own: &Operation) -> bool {
    use Operation::{Agitate, Hold, Move, Operate, Transfer};
    match (own, other) {
        (Hold { object } | Move { object, .. }, _) => other.in_hand() == Some(object),
        (Transfer { from, to, .. }, Transfer { from: source, to: receiver, .. }) => {
            (from, to) == (source, receiver)
        }
        (Agitate { vessel, .. }, Agitate { vessel: mixed, .. }) => vessel == mixed,
        (Operate { .. }, Operate { .. }) => own == other,
        (Operation::Temper { vessel, source, .. }, _) => {
            other.objects().iter().any(|name| name == vessel || Some(*name) == source.as_deref())
        }
        (Operation::Wipe { .. }, Operation::Wipe { .. })
        | (Operation::Handle { .. }, Operation::Handle { .. }) => true,
        // Using an instrument may imply setting and starting it.
        (Operation::Set { instrument, .. } | Operation::Switch { instrument, .. }, _) => {
            other.objects().contains(&instrument.as_str())
        }
        (Operation::ChangeTip { .. }, _) => own == other,
        (Operation::Probe { .. }, _) => own == other,
        (Operation::Open { .. } | Operation::Close { .. }, _) => own == other,
        (Operation::Spin { .. }, _) => matches!(other, Operation::Spin { .. }),
        _ => false,
    }
}
