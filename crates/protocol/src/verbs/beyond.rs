//! Steps that are understood, and that this bench has nothing to do with.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Fault, Span};

pub(super) const VERBS: &[Verb] = &[Verb {
    words: "muddle|melt|burn|whip|peel|tilt|clamp",
    frame: Frame::Free,
    example: "Add 50 g of water to a beaker. Muddle it",
    meaning: |_, clause| Err(beyond_bench(clause.verb_span, &format!("“{}”", clause.word))),
}];

pub(crate) fn beyond_bench(span: Span, what: &str) -> Fault {
    let hint = "the robot can pour, pipette, titrate, weigh, mix, spin, heat, cool, measure, open, \
                close, wipe, move things and wait";
    span.fault(Code::BeyondBench, format!("{what} is beyond this bench"), hint)
}
