//! The coder that needs no model. It holds nothing about any particular task.

use std::collections::{BTreeMap, BTreeSet};

use super::composing::Composer;
use super::{Coder, Revision, Situation, Wanted};
use crate::auditor::Audit;
use crate::goal::{Goal, Step};
use crate::grounding::{Grounding, TRAITS};
use crate::knowledge::Base;
use crate::program::Choice;
use crate::{Program, Routines, Strategies};

pub struct BuiltIn<'a> {
    instruction: &'a str,
    goal: Goal,
    routines: &'a Routines,
    strategies: Strategies,
    base: &'a Base,
    has_stages: bool,
    /// It orders whatever knowledge leaves equal.
    seed: u64,
    /// The hashes of all that it has written, each with the things that it looks closer at.
    written: BTreeMap<String, BTreeSet<usize>>,
    /// Each change that it has proposed, with the diagnosis that it was to answer.
    proposed: BTreeSet<(usize, Choice, String)>,
}

/// One stage done otherwise, and in words what is different.
type Change = (usize, Choice, String);

impl<'a> BuiltIn<'a> {
    /// An error says what it cannot do.
    pub fn new(
        (instruction, goal): (&'a str, Goal),
        routines: &'a Routines,
        base: &'a Base,
        has_stages: bool,
        seed: u64,
    ) -> Result<Self, String> {
        let strategies = Strategies::of(routines)?;
        if let Some(step) =
            goal.steps.iter().find(|own| strategies.reaching(own.aim).next().is_none())
        {
            return Err(format!("no routine has the aim `{}`, for: {}", step.aim, step.intent));
        }
        Ok(Self {
            instruction,
            goal,
            routines,
            strategies,
            base,
            has_stages,
            seed,
            written: BTreeMap::new(),
            proposed: BTreeSet::new(),
        })
    }

    /// What the instruction tells of a step, and what has been measured of its thing and its place.
    fn traits(&self, step: &Step, grounding: &Grounding) -> BTreeMap<String, bool> {
        let of = |role: &str, prefix: &'static str| {
            let measured =
                step.things.get(role).map(|own| grounding.traits(&self.goal.variable(*own)));
            measured.into_iter().flatten().map(move |(name, own)| (format!("{prefix}{name}"), own))
        };
        let measured = of("thing", "")
            .filter(|_| step.aim == "take")
            .chain(of("place", "place-").filter(|_| step.aim == "put-on"));
        step.traits.clone().into_iter().chain(measured).collect()
    }

    /// A way for each strategy of its aim, the likeliest first, with how far knowledge backs it.
    fn ways(&self, at: usize, grounding: &Grounding) -> Vec<(Choice, Option<f64>)> {
        let step = &self.goal.steps[at];
        let traits = self.traits(step, grounding);
        let way = |name: &String| {
            let plain = Choice {
                aim: step.aim.into(),
                strategy: name.clone(),
                levels: BTreeMap::new(),
                traits: traits.clone(),
            };
            self.base.advise(&plain).map_or((plain.clone(), None), |(levels, belief)| {
                (Choice { levels, ..plain }, Some(belief))
            })
        };
        let mut ways: Vec<_> =
            self.strategies.reaching(step.aim).map(|own| way(&own.name)).collect();
        ways.sort_by_cached_key(|own| self.draw(&format!("{} {}", step.intent, own.0.strategy)));
        // What nothing is known of comes before what is known to fail.
        ways.sort_by(|a, b| b.1.unwrap_or(0.3).total_cmp(&a.1.unwrap_or(0.3)));
        ways
    }

    fn draw(&self, what: &str) -> String {
        crate::hash([&self.seed.to_string(), what])
    }

    /// None if it has written the same before.
    fn compose(
        &mut self,
        grounding: &Grounding,
        choices: &[Choice],
        closer: BTreeSet<usize>,
    ) -> Option<Program> {
        let composer = Composer {
            goal: &self.goal,
            strategies: &self.strategies,
            grounding,
            has_verifiers: self.has_stages,
            closer: &closer,
        };
        let program = Program {
            instruction: self.instruction.into(),
            stages: composer.stages(choices),
            routines: self.routines.clone(),
        };
        self.written.insert(program.hash(), closer).is_none().then_some(program)
    }

    /// For one stage: other levels of the parameters that bear on the diagnosis, and other strategies.
    fn changes(
        &self,
        at: usize,
        now: &Choice,
        audit: &Audit,
        grounding: &Grounding,
    ) -> Vec<Change> {
        let parameters =
            self.strategies.named(&now.strategy).into_iter().flat_map(|own| &own.parameters);
        let parameters =
            parameters.filter(|own| !self.has_stages || own.1.answers.contains(&audit.diagnosis));
        let mut levels: Vec<_> = parameters
            .flat_map(|(name, own)| {
                (0..own.levels.len()).map(move |level| (level, name, own.levels[level]))
            })
            .collect();
        levels.sort_by_key(|own| own.0);
        let levels = levels.into_iter().map(|(level, name, value)| {
            let mut choice = now.clone();
            choice.levels.insert(name.clone(), level);
            choice.levels.retain(|_, own| *own > 0);
            (at, choice, format!("`{name}` of {} is at {value}", now.strategy))
        });
        let ways = self.ways(at, grounding);
        let is_backed = ways
            .iter()
            .any(|own| own.0.strategy == now.strategy && own.1.is_some_and(|own| own > 0.5));
        let others = ways.into_iter().filter(|own| own.0.strategy != now.strategy);
        let others = others.map(|(own, _)| {
            (at, own.clone(), format!("{} takes the place of {}", own.strategy, now.strategy))
        });
        // Where knowledge backs the strategy, its tuning is the likelier fault.
        let (levels, others): (Vec<_>, Vec<_>) =
            (levels.filter(|own| own.1 != *now).collect(), others.collect());
        if is_backed { interleaved(vec![levels, others]) } else { [others, levels].concat() }
    }

    /// The stage that is blamed, and the one that a grasp ties to it. Failing that, all from the last.
    fn suspects(&self, audit: &Audit) -> Vec<usize> {
        let steps = &self.goal.steps;
        let Some(at) = audit.stage.filter(|own| *own < steps.len()) else {
            return (0..steps.len()).rev().collect();
        };
        let grasp = steps[..at]
            .iter()
            .rposition(|own| own.aim == "take")
            .filter(|own| steps[*own].things.get("thing") == steps[at].things.get("thing"));
        match (steps[at].aim, audit.diagnosis.as_str()) {
            // It rehearses the next stage too.
            ("take", "no-route" | "not-found") => (at..steps.len()).take(2).collect(),
            ("take", _) => vec![at],
            (_, "slipped") => grasp.into_iter().chain([at]).collect(),
            _ => [at].into_iter().chain(grasp).collect(),
        }
    }
}

impl Coder for BuiltIn<'_> {
    /// Only what the entries for each aim leave open, and what sets a parameter.
    fn probe(&self) -> Option<(Program, Wanted)> {
        let mut wanted = Wanted::new();
        for step in &self.goal.steps {
            let scales = self
                .strategies
                .reaching(step.aim)
                .flat_map(|own| own.parameters.values())
                .filter_map(|own| own.of.clone());
            let conditions = self.base.conditions(step.aim).flat_map(|name| {
                let (role, name) =
                    name.strip_prefix("place-").map_or(("", name), |own| ("place.", own));
                TRAITS
                    .iter()
                    .filter(move |own| own.0 == name)
                    .flat_map(|own| own.1)
                    .map(move |own| format!("{role}{own}"))
            });
            for quantity in
                scales.chain(conditions).chain(self.base.open_quantities(step.aim).cloned())
            {
                let (role, quantity) = quantity.split_once('.').unwrap_or(("thing", &quantity));
                if let Some(thing) =
                    step.things.get(role).filter(|own| !self.goal.things[**own].is_hidden)
                {
                    wanted.entry(self.goal.variable(*thing)).or_default().insert(quantity.into());
                }
            }
        }
        let composer = Composer {
            goal: &self.goal,
            strategies: &self.strategies,
            grounding: &Grounding::default(),
            has_verifiers: true,
            closer: &BTreeSet::new(),
        };
        let program = Program {
            instruction: self.instruction.into(),
            stages: composer.probe(&wanted),
            routines: self.routines.clone(),
        };
        (!wanted.is_empty()).then_some((program, wanted))
    }

    fn write(
        &mut self,
        Situation { grounding, .. }: &Situation,
    ) -> Result<(Program, String), String> {
        let (mut choices, mut counts) = (Vec::new(), [0; 3]);
        for at in 0..self.goal.steps.len() {
            let (way, belief) = self.ways(at, grounding).swap_remove(0);
            let verified = self
                .base
                .verified(&way)
                .filter(|own| self.strategies.named(&own.strategy).is_some());
            counts[if verified.is_some() {
                0
            } else if belief.is_some() {
                1
            } else {
                2
            }] += 1;
            choices.push(verified.cloned().unwrap_or(way));
        }
        let closer = (0..self.goal.things.len())
            .filter(|own| grounding.needs_closer_look(&self.goal.variable(*own)))
            .collect();
        let program = self
            .compose(grounding, &choices, closer)
            .ok_or("the first program was written twice")?;
        let [reused, advised, guessed] = counts;
        Ok((
            program,
            format!(
                "of its stages, {reused} are as in verified programs, {advised} follow entries, and {guessed} have nothing to go by"
            ),
        ))
    }

    fn revise(
        &mut self,
        Situation { grounding, .. }: &Situation,
        program: &Program,
        audit: &Audit,
    ) -> Result<Option<Revision>, String> {
        let choices: Vec<_> = program.stages.iter().filter_map(|own| own.choice.clone()).collect();
        let closer = self.written.get(&program.hash()).cloned().unwrap_or_default();
        let mut changes = interleaved(
            self.suspects(audit)
                .into_iter()
                .map(|at| self.changes(at, &choices[at], audit, grounding))
                .collect(),
        );
        if !self.has_stages {
            changes.sort_by_cached_key(|own| {
                self.draw(&format!("{} {} {}", program.hash(), own.0, own.2))
            });
        }
        // What did not mend an earlier program is tried on this one only after all else.
        let proposal = |(at, choice, _): &Change| (*at, choice.clone(), audit.diagnosis.clone());
        changes.sort_by_key(|own| self.proposed.contains(&proposal(own)));
        for change in changes {
            let (proposal, (at, choice, what)) = (proposal(&change), change);
            // Later stages that do the same to the same thing would fail alike.
            let is_alike = |other: usize| {
                other >= at
                    && choices[other] == choices[at]
                    && self.goal.steps[other].things == self.goal.steps[at].things
            };
            let changed: Vec<_> = choices
                .iter()
                .enumerate()
                .map(|(other, own)| if is_alike(other) { &choice } else { own }.clone())
                .collect();
            if let Some(revised) = self.compose(grounding, &changed, closer.clone()) {
                self.proposed.insert(proposal);
                return Ok(Some(Revision {
                    change: format!(
                        "In {}, {what}, because {}",
                        program.stages[at].name, audit.reason
                    ),
                    program: revised,
                }));
            }
        }
        // Last, what the survey shows may be too little.
        let things = self
            .suspects(audit)
            .into_iter()
            .flat_map(|at| self.goal.steps[at].things.values().copied())
            .filter(|_| !grounding.0.is_empty());
        let closer = closer.into_iter().chain(things).collect();
        let change = format!("Its things are looked at from above first, because {}", audit.reason);
        Ok(self.compose(grounding, &choices, closer).map(|program| Revision { program, change }))
    }
}

/// The first of each, then the second of each, and so on.
fn interleaved<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut ranked: Vec<_> =
        lists.into_iter().flat_map(|own| own.into_iter().enumerate()).collect();
    ranked.sort_by_key(|own| own.0);
    ranked.into_iter().map(|own| own.1).collect()
}
