//! Where the robot departs from the text, to keep a stock clean or to get into a vessel.

use super::Warning;
use crate::grammar::Cursor;
use crate::ground::{Act, Draft, DraftStep};
use crate::text::{Passage, span_of};

const KEPT_TIP: &str = "same tip|same pipette tip|one tip|single tip|keep the tip|keeping the tip|\
    reuse the tip|reusing the tip|without changing tips|without changing the tip|\
    without changing the tips|without changing tip|not change tips|not change the tip|\
    not change the tips|no need to change tips|no need to change the tip";
const FORBIDS: &str = "never|avoid|not use|not reuse|not keep|don't|dont";

/// The text keeps a tip that would carry something into a vessel that lacks it.
pub(super) fn kept_tips(passages: &[Passage], draft: &Draft) -> Vec<Warning> {
    let warning = |passage: &Passage| {
        let says = |phrases| {
            (0..passage.tokens.len()).any(|at| Cursor::new(&passage.tokens[at..]).sees(phrases))
        };
        (says(KEPT_TIP) && !says(FORBIDS)).then_some(())?;
        let (first, last) = (span_of(&passage.tokens), passage.tokens.last()?.span);
        let steps = &draft.steps[draft.steps.iter().position(|own| own.span >= first)?..];
        // Said by itself, it is about all that follows.
        let own = steps.iter().take_while(|own| own.span <= last).count();
        let steps = if own > 0 { &steps[..own] } else { steps };
        let at = steps.iter().position(|own| matches!(own.act, Act::ChangeTip(_)))?;
        let (line, source) = steps[at..].iter().find_map(|own| match &own.act {
            Act::Transfer(transfer) => Some((own.span.line, transfer.from.vessel()?)),
            Act::Agitate { vessel, .. } => Some((own.span.line, *vessel)),
            _ => None,
        })?;
        let name = draft.name(source);
        Some((
            line,
            format!("the text keeps a tip that would contaminate the {name}, so it is changed."),
        ))
    };
    passages.iter().filter_map(warning).collect()
}

/// The text pours from or into a vessel that it has capped and not opened.
pub(super) fn capped_vessels(draft: &Draft) -> Vec<Warning> {
    // A step that is only implied has the words of the step that needs it.
    let needed_by = |at: usize| {
        let span = draft.steps[at].span;
        let alike = draft.steps[at..].iter().take_while(move |own| own.span == span);
        alike.filter(|own| !matches!(own.act, Act::Shut(..) | Act::Move(..) | Act::Hold(_)))
    };
    let mut is_capped: Vec<_> =
        draft.entities.iter().map(|own| own.starts_closed == Some(true)).collect();
    let mut warnings = Vec::new();
    for (at, step) in draft.steps.iter().enumerate() {
        let Act::Shut(id, shut) = step.act else { continue };
        let pours = |own: &DraftStep| matches!(own.act, Act::Transfer(_)) && own.act.involves(id);
        if !shut && is_capped[id] && needed_by(at).any(pours) {
            let message =
                format!("the {} is still capped here, so it is opened first.", draft.name(id));
            warnings.push((step.span.line, message));
        }
        is_capped[id] = shut && needed_by(at).next().is_none();
    }
    warnings
}
