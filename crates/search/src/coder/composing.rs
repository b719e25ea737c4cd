//! Writes the Python of a goal's stages, from a strategy for each.

use std::collections::BTreeSet;

use super::Wanted;
use crate::goal::{Goal, Step, quoted};
use crate::grounding::Grounding;
use crate::program::{Choice, Stage, stage_name};
use crate::strategies::Strategies;

const IMPORT: &str = "from routines import *\n\n";

pub(super) struct Composer<'a> {
    pub goal: &'a Goal,
    pub strategies: &'a Strategies,
    pub grounding: &'a Grounding,
    pub has_verifiers: bool,
    /// The things that are looked at from above before they are used.
    pub closer: &'a BTreeSet<usize>,
}

impl Composer<'_> {
    pub fn stages(&self, choices: &[Choice]) -> Vec<Stage> {
        let (steps, mut found) = (&self.goal.steps, BTreeSet::new());
        let stage = |(at, (step, choice)): (usize, (&Step, &Choice))| {
            let strategy =
                self.strategies.named(&choice.strategy).expect("it was chosen from these");
            let mut lines = self.finding(at, &mut found);
            let next = steps.get(at + 1).zip(choices.get(at + 1));
            let ahead = next.and_then(|(step, own)| {
                Some(self.filled(self.strategies.named(&own.strategy)?.ahead.as_ref()?, step, own))
            });
            lines.push(self.filled(
                &strategy.code.replace("{then}", ahead.as_deref().unwrap_or("None")),
                step,
                choice,
            ));
            let check = strategy.check.as_ref().map(|own| self.filled(own, step, choice));
            // A survey does its work in its check.
            lines.extend(
                check
                    .filter(|_| self.has_verifiers || strategy.code.is_empty())
                    .map(|own| if self.has_verifiers { format!("verify({own})") } else { own }),
            );
            lines.retain(|own| !own.is_empty());
            let subject = step.things.get("thing").map_or("", |own| &self.goal.things[*own].name);
            let heading = format!(
                "# Intended: {}.\n# {}.\n",
                step.intent.replace(char::is_control, " "),
                strategy.about.replace('\n', " ")
            );
            let name = stage_name(at, steps.len(), &format!("{} {subject}", step.aim));
            Stage {
                name,
                code: format!("{heading}{IMPORT}{}\n", lines.join("\n")),
                choice: Some(choice.clone()),
            }
        };
        steps.iter().zip(choices).enumerate().map(stage).collect()
    }

    /// It surveys, and measures each thing that can be seen.
    pub fn probe(&self, wanted: &Wanted) -> Vec<Stage> {
        let mut lines = vec!["verify(survey())".to_owned()];
        lines.extend(self.visible().map(|own| self.find(own, false)));
        let list = |names: &BTreeSet<String>| {
            names.iter().map(|own| quoted(own)).collect::<Vec<_>>().join(", ")
        };
        lines.extend(
            wanted.iter().map(|(thing, own)| {
                format!("measure({}, {thing}, [{}])", quoted(thing), list(own))
            }),
        );
        vec![Stage {
            name: "01_measure".into(),
            code: format!("{IMPORT}{}\n", lines.join("\n")),
            choice: None,
        }]
    }

    /// Those with labels come first, so that none is taken for one without, and loads before
    /// what they hide.
    fn visible(&self) -> impl Iterator<Item = usize> {
        let things = &self.goal.things;
        let mut all: Vec<_> = (0..things.len()).filter(|own| !things[*own].is_hidden).collect();
        all.sort_by_key(|own| (things[*own].label.is_none(), things[*own].on.is_none()));
        all.into_iter()
    }

    /// All that can be seen is found before anything is moved, and the rest when it is needed.
    fn finding(&self, at: usize, found: &mut BTreeSet<usize>) -> Vec<String> {
        let step = &self.goal.steps[at];
        found.extend(step.things.get("new"));
        let visible = self.visible().filter(|_| !step.things.is_empty());
        let due: Vec<_> =
            visible.chain(step.things.values().copied()).filter(|own| found.insert(*own)).collect();
        let is_ill_seen = |own| {
            let target = &self.goal.things[own];
            self.closer.contains(&own) || target.is_hidden || target.is_intricate
        };
        due.into_iter().map(|own| self.find(own, is_ill_seen(own))).collect()
    }

    fn find(&self, thing: usize, closer: bool) -> String {
        let target = &self.goal.things[thing];
        let mut arguments = vec![quoted(&target.name)];
        arguments.extend(target.kind.iter().map(|own| format!("kind={}", quoted(own))));
        arguments.extend(target.label.iter().map(|own| format!("label={}", quoted(own))));
        arguments.extend(target.which.iter().map(|(relation, marks)| {
            format!("which=({}, {})", quoted(relation), serde_json::json!(marks))
        }));
        arguments.extend(target.on.iter().map(|own| format!("on={}", quoted(own))));
        let others = self
            .goal
            .things
            .iter()
            .filter(|own| own.kind == target.kind && own.label != target.label);
        let labels: Vec<_> = others.filter_map(|own| own.label.as_ref()).collect();
        if target.label.is_some() && !labels.is_empty() {
            arguments.push(format!("besides={}", serde_json::json!(labels)));
        }
        arguments.extend(closer.then(|| "closer=True".into()));
        format!("{} = find({})", self.goal.variable(thing), arguments.join(", "))
    }

    /// In one pass, so that no value is taken for a further blank.
    fn filled(&self, template: &str, step: &Step, choice: &Choice) -> String {
        let measured = |quantity: &str| {
            let (role, quantity) = quantity.split_once('.').unwrap_or(("thing", quantity));
            self.grounding.value(&self.goal.variable(*step.things.get(role)?), quantity)
        };
        let parameters = self.strategies.named(&choice.strategy).map(|own| &own.parameters);
        let value = |blank: &regex::Captures| {
            let name = &blank[1];
            let parameter = parameters.and_then(|own| own.get(name)).map(|own| {
                own.value(choice.levels.get(name).copied().unwrap_or(0), measured).to_string()
            });
            let thing = step.things.get(name).map(|own| self.goal.variable(*own));
            parameter
                .or(thing)
                .or_else(|| step.values.get(name).cloned())
                .unwrap_or_else(|| blank[0].into())
        };
        static BLANK: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(r"\{(\w+)\}").expect("it is a pattern"));
        BLANK.replace_all(template, value).into()
    }
}
