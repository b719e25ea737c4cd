//! The expert's plan: skills that name objects, never coordinates.

use labwright_world::{Catalogue, Scene};
use serde::{Deserialize, Serialize};

use crate::skills::{Hand, Need, Skill};
use crate::style::Style;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillProgram {
    #[serde(default)]
    pub style: Style,
    #[serde(default, rename = "skill")]
    pub skills: Vec<Call>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The index of the procedure's step that it serves.
    pub step: usize,
    #[serde(flatten)]
    pub skill: Skill,
}

impl SkillProgram {
    /// Every reason why it could not be performed on this scene.
    pub fn validate(&self, scene: &Scene, catalogue: &Catalogue) -> Vec<String> {
        let mut problems = Vec::new();
        if !(0.2..=1.0).contains(&self.style.pace) {
            problems.push(format!("the pace is {}, but must be from 0.2 to 1", self.style.pace));
        }
        let mut held = None;
        for (index, call) in self.skills.iter().enumerate() {
            let skill = call.skill.behaviour();
            let mut found: Vec<_> = skill.fault().into_iter().collect();
            let mut needs = skill.needs();
            match (skill.hand(), held) {
                (Hand::Takes(_) | Hand::Empty, Some(name)) => {
                    found.push(format!("the hand still holds the {name}"));
                }
                (Hand::Uses(_) | Hand::Releases, None) => found.push("the hand is empty".into()),
                (Hand::Uses(need), Some(name)) => needs.push((name, need)),
                (Hand::Wields(name, _), Some(other)) if other != name => {
                    found.push(format!("the hand still holds the {other}"));
                }
                (Hand::Wields(name, need), _) => {
                    held = Some(name);
                    needs.push((name, need));
                }
                (Hand::Takes(name), None) => held = Some(name),
                (Hand::Releases, Some(_)) => held = None,
                (Hand::Empty, None) | (Hand::Either, _) => {}
            }
            found.extend(
                needs.iter().filter_map(|(name, need)| unmet(name, need, scene, catalogue)),
            );
            let located = |problem| format!("skill {} ({}): {problem}", index + 1, call.skill);
            problems.extend(found.into_iter().map(located));
        }
        problems
    }

    /// What the first skill to let go, from this one on, leaves its load on or in.
    pub(crate) fn destination(&self, from: usize) -> Option<&str> {
        let mut skills = self.skills[from..].iter().map(|call| call.skill.behaviour());
        let release = skills.find(|skill| matches!(skill.hand(), Hand::Releases))?;
        release.needs().first().map(|(name, _)| *name)
    }

    /// The robot's seconds within which any fair performance ends.
    pub fn seconds_allowed(&self, scene: &Scene) -> f64 {
        const SLACK: f64 = 2.0;
        let usual: f64 = self.skills.iter().map(|call| call.skill.behaviour().seconds(scene)).sum();
        SLACK * (usual + 5.0)
    }
}

fn unmet(name: &str, need: &Need, scene: &Scene, catalogue: &Catalogue) -> Option<String> {
    let Some(object) = scene.objects.iter().find(|object| object.name == name) else {
        let known: Vec<_> = scene.objects.iter().map(|object| object.name.as_str()).collect();
        return Some(format!("there is no `{name}` in the scene; there is: {}", known.join(", ")));
    };
    match catalogue.get(&object.model) {
        Ok(model) => need.lacking_in(model).map(|lack| format!("the {name} {lack}")),
        Err(error) => Some(error.to_string()),
    }
}
