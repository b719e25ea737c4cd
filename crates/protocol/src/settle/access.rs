//! Opens what a step has to get into, and shuts what has to be shut for it.

use crate::ground::{Act, Agitation, Draft, DraftStep, Id, Spot, Temper};

pub(super) fn open_and_shut(draft: &mut Draft) {
    for id in 0..draft.entities.len() {
        draft.entities[id].starts_closed = starts_closed(draft, id);
    }
    let mut closed: Vec<_> = draft.entities.iter().map(|own| own.starts_closed).collect();
    let mut places: Vec<_> = draft.entities.iter().map(|own| own.start).collect();
    for step in std::mem::take(&mut draft.steps) {
        draft.span = step.span;
        for (id, shut) in needs(&step.act, &places) {
            if closed[id] == Some(!shut) {
                closed[id] = Some(shut);
                draft.assume(format!(
                    "The {} is {} first.",
                    draft.name(id),
                    if shut { "closed" } else { "opened" }
                ));
                draft.steps.push(DraftStep { span: step.span, act: Act::Shut(id, shut) });
            }
        }
        match step.act {
            Act::Shut(id, shut) if closed[id] == Some(shut) => {
                draft.assume(format!(
                    "The {} is {} already.",
                    draft.name(id),
                    if shut { "closed" } else { "open" }
                ));
                continue;
            }
            Act::Shut(id, shut) => closed[id] = Some(shut),
            Act::Move(id, Spot::Start) => places[id] = draft.entities[id].start,
            Act::Move(id, spot) => places[id] = spot.holder(),
            _ => {}
        }
        draft.steps.push(step);
    }
}

/// What has to be shut for it, or open, if it can be either.
fn needs(act: &Act, places: &[Option<Id>]) -> Vec<(Id, bool)> {
    let shut = match *act {
        Act::Temper(Temper { source: Some(id), .. })
        | Act::Spin { centrifuge: id, .. }
        | Act::Switch(id, true)
        | Act::Agitate { vessel: id, motion: Agitation::Invert, .. } => Some(id),
        _ => None,
    };
    let open = act.carried().and_then(|id| places[id]).into_iter().chain(act.mouths());
    open.map(|id| (id, false)).chain(shut.map(|id| (id, true))).collect()
}

/// None for what has no door, and for a vessel that never has a cap on.
fn starts_closed(draft: &Draft, id: Id) -> Option<bool> {
    let entity = &draft.entities[id];
    let acts = || draft.steps.iter().map(|step| &step.act);
    let first = acts().position(|act| matches!(*act, Act::Shut(own, _) if own == id));
    let is_entered = |count| acts().take(count).any(|act| act.mouths().contains(&id));
    let closes_first = first.is_some_and(|at| matches!(draft.steps[at].act, Act::Shut(_, true)));
    if entity.has_door() {
        let is_taken_out =
            |act: &Act| act.carried().is_some_and(|own| draft.entities[own].start == Some(id));
        let is_used =
            first.is_some_and(|count| is_entered(count) || acts().take(count).any(is_taken_out));
        return entity.starts_closed.or(Some(is_used || !closes_first));
    }
    let inverted = acts().position(|act| matches!(*act, Act::Agitate { vessel, motion: Agitation::Invert, .. } if vessel == id));
    match (entity.starts_closed, first, inverted) {
        _ if !entity.is_vessel() => None,
        (Some(true), ..) => Some(true),
        (_, None, None) => None,
        (Some(false), ..) => Some(false),
        (None, Some(_), _) => Some(!closes_first),
        (None, None, Some(at)) => Some(!is_entered(at)),
    }
}
