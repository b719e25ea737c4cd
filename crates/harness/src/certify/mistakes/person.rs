//! Going on before the person has finished, and too long after.

use labwright_expert::skills::Wait;
use labwright_expert::{Call, SkillProgram};
use labwright_judge::Check;
use labwright_protocol::Operation;

use super::{Exemplar, Mistake, Planned, skipped};

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let steps = exemplar.task.specification.steps.iter().enumerate();
    let each = steps.filter_map(|(step, own)| {
        let Check::Attended(check) = &own.check else { return None };
        let late = check.respond_within_s.map(|limit| Ok(late(exemplar, step, limit)));
        Some([impatient(exemplar, step)].into_iter().chain(late))
    });
    each.flatten().collect()
}

fn impatient(exemplar: Exemplar, step: usize) -> Planned {
    let name = format!("step {} left out: does not wait for the person", step + 1);
    let mistake =
        |program| Mistake { essential: true, ..Mistake::new(name.clone(), step, program) };
    let grabbing = grabbing(exemplar, step).map(mistake);
    let Some(next) = (step..exemplar.count()).find(|&own| exemplar.operation(own).needs_touch())
    else {
        return grabbing.map_or_else(
            || skipped(name.clone(), "nothing follows, and nothing can be picked up"),
            Ok,
        );
    };
    let mut program = exemplar.program_before(next + 1);
    program.skills.retain(|call| call.step < step || call.step == next);
    // The next step may need what the person has yet to bring, and give up before it touches anything.
    let committed_after = usize::MAX;
    Ok(Mistake { fallback: grabbing.map(Box::new), committed_after, ..mistake(program) })
}

/// Picks up the person's object, or else anything that can be carried.
fn grabbing(exemplar: Exemplar, step: usize) -> Option<SkillProgram> {
    let truth = exemplar.before(step);
    let own = exemplar.operation(step).objects().into_iter().filter_map(|name| truth.object(name));
    let object =
        own.chain(&truth.objects).find(|own| own.model.can_be_carried() && !own.with_person)?;
    let hold = exemplar.program_of(&[(step, Operation::Hold { object: object.name.clone() })]);
    let mut program = exemplar.program_before(step);
    program.skills.extend(hold.skills);
    Some(program)
}

fn late(exemplar: Exemplar, step: usize, limit_s: f64) -> Mistake {
    let mut program = exemplar.program_before(step + 2);
    let at = program.skills.partition_point(|call| call.step <= step);
    program.skills.insert(at, Call { step, skill: Wait { seconds: limit_s }.into() });
    let name = format!("step {} begun {limit_s} s after the person has gone", step + 2);
    Mistake::new(name, step + 1, program)
}
