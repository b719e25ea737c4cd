//! What can be told of the person's steps only once all the later steps are known.

use super::{Pour, Taking};
use crate::Assumption;
use crate::diagnostic::Code;
use crate::ground::{Act, Draft, Id};

pub(crate) fn close(draft: &mut Draft) {
    for taking in std::mem::take(&mut draft.handed.takings) {
        require_unused(draft, &taking);
    }
    for pour in std::mem::take(&mut draft.handed.pours).iter().rev() {
        settle_pour(draft, pour);
    }
}

/// The vessels whose contents the step needs to know.
fn relied_on(act: &Act) -> Vec<Id> {
    match act {
        Act::Transfer(_)
        | Act::Agitate { .. }
        | Act::Temper(_)
        | Act::Measure { .. }
        | Act::Probe { .. } => act.things(),
        _ => Vec::new(),
    }
}

fn require_unused(draft: &mut Draft, taking: &Taking) {
    // "The flask" of a later step may be the one that the person filled.
    let is_unknown = |id: &Id| {
        taking.vessels.contains(id)
            || taking.later_from.is_some_and(|first| *id >= first && draft.is_taken_as_known(*id))
    };
    let Some(&vessel) = taking.vessels.first() else { return };
    let later = draft.steps.iter().skip(taking.at).find_map(|step| {
        let spun = matches!(step.act, Act::Spin { .. }).then_some(vessel);
        Some((step.span.line, relied_on(&step.act).into_iter().find(is_unknown).or(spun)?))
    });
    let (words, line) = (&taking.words, taking.span.line);
    match later {
        Some((later, id)) => {
            let message = format!(
                "“{words}” on line {line} is beyond this bench, and the step on line {later} needs \
                 to know what it leaves in the {}",
                draft.name(id)
            );
            let hint = "end the protocol here, and begin another by saying what the vessel holds";
            draft.faults.push(taking.span.fault(Code::BeyondBench, message, hint));
        }
        None => draft.assume_at(
            line,
            format!(
                "{}“{words}” is left to a person and is not simulated, so the {} is shown as it was \
                 before.",
                Assumption::WARNING,
                draft.name(vessel)
            ),
        ),
    }
}

/// The robot pours the filtrate across only if it has more to do with it.
fn settle_pour(draft: &mut Draft, &Pour { at, from, to, is_new, ref words }: &Pour) {
    let Some((pour, later)) = draft.steps.get_mut(at..).and_then(<[_]>::split_first_mut) else {
        return;
    };
    let line = pour.span.line;
    let is_used =
        |act: &Act| !matches!(act, Act::Chore { .. }) && (act.involves(to) || act.involves(from));
    if !is_new || later.iter().any(|step| is_used(&step.act)) {
        let message =
            format!("Once it is filtered, the robot pours it into the {}.", draft.name(to));
        return draft.assume_at(line, message);
    }
    pour.act = Act::Clerical { verb: "collect".into(), text: format!("Collect it in {words}") };
    for step in later {
        match &mut step.act {
            Act::Chore { object, .. } if *object == to => *object = from,
            _ => {}
        }
    }
    draft.entities[to].implied = true;
    let name = draft.name(from);
    draft.assume_at(
        line,
        format!("The robot has no more to do with the filtrate, so it is shown in the {name}."),
    );
}
