//! Changes to a task that may let it certify. None touches the specification.

use labwright_expert::Style;
use labwright_protocol::Feat;
use labwright_world::Variation;

use crate::{Split, Start, Task};

/// In metres. The least gap between things on a roomier bench.
const ROOMY_SPACING: f64 = 0.12;
/// Starts on which the roomier layout must be possible, before it is insisted on.
const TRIAL_LAYOUTS: u64 = 20;

/// Each version to try, with what was changed in words.
pub(super) fn versions(task: &Task) -> Vec<(Task, String)> {
    // Folding has only one style.
    if task.procedure.feats().is_some_and(|own| matches!(own[0], Feat::Fold { .. })) {
        return Vec::new();
    }
    // Props are laid out by rules of their own.
    let roomier = match task.procedure.feats() {
        Some(_) => task.scene.variation.clone(),
        None => roomier(task),
    };
    let own_style = task.program.style;
    let bench = (roomier != task.scene.variation).then_some(own_style);
    let styles = Style::alternatives().into_iter().filter(|&style| style != own_style);
    let version = |style: Style| {
        let mut changed = task.clone();
        changed.program.style = style;
        changed.scene.variation = roomier.clone();
        let change = describe(task, &changed);
        (changed, change)
    };
    bench.into_iter().chain(styles).map(version).collect()
}

fn roomier(task: &Task) -> Variation {
    // Clutter is part of the task, and stays.
    let Variation { spacing, clutter, .. } = task.scene.variation;
    let mut scene = task.scene.clone();
    scene.variation = Variation { spacing: spacing.max(ROOMY_SPACING), distractors: 0, clutter };
    let start = |index| Start::new(Split::Train, index);
    let fits =
        (0..TRIAL_LAYOUTS).all(|index| scene.sample(task.catalogue(), &start(index)).is_ok());
    if fits { scene.variation } else { Variation { spacing, distractors: 0, clutter } }
}

fn describe(given: &Task, changed: &Task) -> String {
    let (was, is) = (&given.scene.variation, &changed.scene.variation);
    let changes = [
        (changed.program.style != given.program.style).then(|| changed.program.style.to_string()),
        (is.spacing != was.spacing)
            .then(|| format!("at least {:.0} mm between things", is.spacing * 1000.0)),
        (is.distractors != was.distractors).then(|| "no distractors".into()),
    ];
    changes.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
