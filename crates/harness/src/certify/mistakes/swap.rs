//! Doing a step ahead of the one before it, where one depends on the other.

use labwright_judge::Check;
use labwright_protocol::{Amount, Operation};
use labwright_world::Truth;
use labwright_world::truth::Support;

use super::{Exemplar, Mistake, Planned, is_passive, skipped, stands_in};

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let deeds = (0..exemplar.count()).filter(|&step| subject(exemplar.operation(step)).is_some());
    let deeds: Vec<_> = deeds.collect();
    let pairs = deeds.windows(2).map(|pair| (pair[0], pair[1]));
    // To go past the person is not to wait for them, which is a mistake of its own.
    let pairs =
        pairs.filter(|&(first, second)| !(first..second).any(|own| exemplar.is_the_persons(own)));
    let dependent = pairs.filter(|&(first, second)| {
        concerns(exemplar, first, second) || concerns(exemplar, second, first)
    });
    dependent.map(|(first, second)| swapped(exemplar, first, second)).collect()
}

/// The object that it leaves changed.
fn subject(operation: &Operation) -> Option<&str> {
    match operation {
        Operation::Move { object, .. } => Some(object),
        Operation::Open { object } | Operation::Close { object } => Some(object),
        Operation::Spin { centrifuge, .. } => Some(centrifuge),
        Operation::Transfer { to, .. } => Some(to),
        Operation::ChangeTip { pipette } => Some(pipette),
        Operation::Wipe { tool } => Some(tool),
        Operation::Agitate { vessel, .. } => Some(vessel),
        Operation::Operate { instrument, .. } => Some(instrument),
        Operation::Probe { probe, .. } => Some(probe),
        Operation::Temper { vessel, held, .. } => held.then_some(vessel),
        // They are judged by the state that they leave, whenever that came about.
        Operation::Set { .. } | Operation::Switch { .. } => None,
        Operation::Attend { .. } | Operation::Handle { .. } => None,
        Operation::Hold { .. } | Operation::Measure { .. } | Operation::Await { .. } => None,
    }
}

/// Whether one step changes what the other uses, or what that stands on.
fn concerns(exemplar: Exemplar, changing: usize, using: usize) -> bool {
    let truth = exemplar.before(using);
    let support = |name: &str| match truth.object(name)?.support {
        Support::Object(holder) => Some(truth.objects[holder].name.as_str()),
        Support::Bench | Support::Nothing => None,
    };
    let changed = subject(exemplar.operation(changing));
    let mut used = exemplar.operation(using).objects().into_iter();
    used.any(|name| changed == Some(name) || changed == support(name))
}

fn swapped(exemplar: Exemplar, first: usize, second: usize) -> Planned {
    let name = format!("steps {} and {} swapped", first + 1, second + 1);
    if is_harmless(exemplar, first, second) {
        return skipped(name, "either order has both effects in the order asked for");
    }
    if is_shut_out(exemplar.operation(first), exemplar.operation(second)) {
        return skipped(name, "nothing goes in or out while it is shut");
    }
    if matches!(
        (exemplar.operation(first), exemplar.operation(second)),
        (Operation::Close { .. }, Operation::Spin { .. })
            | (Operation::Spin { .. }, Operation::Open { .. })
    ) {
        return skipped(name, "a centrifuge does not run with its lid open");
    }
    if lacks_contents(exemplar.operation(second), exemplar.before(first)) {
        return skipped(name, "there is too little in the vessel before the first of them");
    }
    // The run ends with the pair, since a later step might make up for it.
    let early = (first + 1..=second).filter(|&step| !is_passive(exemplar.operation(step)));
    let steps =
        [exemplar.steps(0..first), exemplar.steps_gone_wrong(early), exemplar.steps([first])];
    let program = exemplar.program_of(&steps.concat());
    Ok(Mistake { blamed: first..=second, ..Mistake::new(name, first, program) })
}

/// Whether the other order would have one of them reach into something that is shut.
fn is_shut_out(earlier: &Operation, later: &Operation) -> bool {
    use Operation::{Close, Hold, Move, Open, Probe, Transfer};
    let reaches_in =
        |own: &Operation| matches!(own, Hold { .. } | Move { .. } | Transfer { .. } | Probe { .. });
    match (earlier, later) {
        // A vessel is moved as well with its cap on.
        (Open { object }, deed) | (deed, Close { object }) => {
            reaches_in(deed) && (deed.in_hand() != Some(object) || matches!(deed, Transfer { .. }))
        }
        _ => false,
    }
}

fn is_harmless(exemplar: Exemplar, first: usize, second: usize) -> bool {
    let (earlier, later) = (exemplar.operation(first), exemplar.operation(second));
    // Putting back what is in the hand may be the very move that is asked for.
    let moved_anyway = |step: usize| match &exemplar.task.specification.steps[step].check {
        Check::Placed(placed) => {
            !placed.must_be_moved || exemplar.in_hand_before(step) == Some(&placed.object)
        }
        _ => false,
    };
    match (earlier, later) {
        (Operation::Move { .. }, Operation::Move { .. })
            if earlier.in_hand() == later.in_hand() =>
        {
            earlier == later || moved_anyway(first) || moved_anyway(second)
        }
        (Operation::ChangeTip { .. }, _) if exemplar.takes_first_tip(first) => true,
        (Operation::Move { .. }, _) => moved_anyway(first) || moved_anyway(second),
        _ => stands_in(later, earlier) || moved_anyway(second),
    }
}

fn lacks_contents(operation: &Operation, truth: &Truth) -> bool {
    let (vessel, amount) = match operation {
        Operation::Transfer { from, amount, .. } => (from, *amount),
        Operation::Agitate { vessel, .. } => (vessel, Amount::All),
        Operation::Probe { vessel, .. } => (vessel, Amount::All),
        _ => return false,
    };
    truth.object(vessel).is_some_and(|vessel| match amount {
        Amount::Grams(grams) => vessel.contents.grams() < grams,
        Amount::Ml(ml) => vessel.contents.volume_ml() < ml,
        Amount::All | Amount::Share(_) => vessel.contents.grams() <= 0.0,
        Amount::UpToMl(_) | Amount::Until(_) => {
            let receiver = operation.objects().get(1).and_then(|to| truth.object(to));
            receiver.is_none_or(|to| amount.share_of(&vessel.contents, &to.contents) > 1.0)
        }
    })
}
