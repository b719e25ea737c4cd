//! A near miss: one inversion too few.

use labwright_expert::Skill;
use labwright_expert::skills::Invert;

use super::{Exemplar, Mistake, Planned};

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let one_short = |step: usize| {
        // The run ends there, since a later inversion would make up for it.
        let mut program = exemplar.program_before(step + 1);
        let mut own = program.skills.iter_mut().filter(|call| call.step == step);
        let times = own.find_map(|call| match &mut call.skill {
            Skill::Invert(Invert { times: Some(times @ 2..), until_dissolved: false }) => {
                Some(times)
            }
            _ => None,
        })?;
        *times -= 1;
        Some(Ok(Mistake::new(format!("step {} one inversion short", step + 1), step, program)))
    };
    (0..exemplar.count()).filter_map(one_short).collect()
}
