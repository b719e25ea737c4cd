//! A task in plain words.

use labwright_protocol::{Assumption, Goal, Step};
use labwright_robot::Rig;
use labwright_world::{Catalogue, SceneObject};
use serde::Serialize;

use super::Task;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Overview {
    pub name: String,
    pub instruction: String,
    pub goal: Goal,
    pub rig: Rig,
    pub hash: String,
    pub max_actions: usize,
    pub time_scale: f64,
    pub objects: Vec<ObjectOverview>,
    pub steps: Vec<StepOverview>,
    /// What may never happen.
    pub throughout: String,
    /// How the bench must be left.
    pub ending: String,
    pub assumptions: Vec<Assumption>,
}

/// As it starts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ObjectOverview {
    pub name: String,
    pub kind: String,
    pub model: String,
    pub on: String,
    pub contents: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StepOverview {
    /// Counted from 1.
    pub step: usize,
    pub line: usize,
    pub text: String,
    pub checks: String,
    pub skills: Vec<String>,
}

impl Task {
    pub fn overview(&self) -> Overview {
        Overview {
            name: self.name.clone(),
            instruction: self.instruction.clone(),
            goal: self.goal,
            rig: self.rig,
            hash: self.hash(),
            max_actions: self.max_actions,
            time_scale: self.scene.time_scale,
            objects: self
                .scene
                .objects
                .iter()
                .map(|own| object_overview(own, self.catalogue()))
                .collect(),
            steps: self.procedure.steps.iter().enumerate().map(|own| self.step(own)).collect(),
            throughout: self.specification.throughout.to_string(),
            ending: self.specification.ending.to_string(),
            assumptions: self.assumptions.clone(),
        }
    }

    fn step(&self, (index, step): (usize, &Step)) -> StepOverview {
        let check = self.specification.steps.get(index);
        let calls = self.program.skills.iter().filter(|call| call.step == index);
        StepOverview {
            step: index + 1,
            line: step.line,
            text: step.operation.to_string(),
            checks: check.map(|own| own.check.to_string()).unwrap_or_default(),
            skills: calls.map(|call| call.skill.to_string()).collect(),
        }
    }
}

fn object_overview(object: &SceneObject, catalogue: &Catalogue) -> ObjectOverview {
    let grams = |grams: f64| (grams * 100.0).round() / 100.0;
    let fillings = object.contents.iter().map(|filling| {
        let [least, most] = object.fill.unwrap_or([1.0; 2]).map(|own| grams(own * filling.grams));
        let range = if least < most { format!("{least} to {most}") } else { least.to_string() };
        format!("{range} g of {}", filling.substance)
    });
    ObjectOverview {
        name: object.name.clone(),
        kind: catalogue.get(&object.model).map(|model| model.kind.clone()).unwrap_or_default(),
        model: object.model.clone(),
        on: object.on.clone().unwrap_or_else(|| {
            if object.with_person { "the person's tray" } else { "bench" }.into()
        }),
        contents: fillings.collect::<Vec<_>>().join(", "),
    }
}
