//! Steps that are understood, and that this bench has nothing to do with.

use super::{Frame, Verb};
use crate::diagnostic::{Code, Fault, Span};

pub(super) const VERBS: &[Verb] = &[Verb {
    words: "heat|reheat|warm|boil|simmer|cook|bake|melt|microwave|cool|chill|freeze|refrigerate|thaw|\
            incubate|evaporate|distil|distill|reflux|dry|light|ignite|burn|pipette|pipet|aspirate|\
            draw|titrate|adjust|neutralise|neutralize|centrifuge|spin|vortex|sonicate|filter|sieve|\
            autoclave|sterilise|sterilize|grind|crush|muddle|blend|whip|chop|cut|slice|peel|squeeze|\
            rinse|wash|clean|wipe|discard|dispose|open|close|shut|cover|uncover|seal|cap|uncap|\
            screw|unscrew|invert|flip|rotate|tilt|turn|switch|clamp|make|resuspend|extract",
    frame: Frame::Free,
    example: "Add 50 g of water to a beaker. Heat it",
    meaning: |_, clause| Err(beyond_bench(clause.verb_span, &format!("“{}”", clause.word))),
}];

pub(crate) fn beyond_bench(span: Span, what: &str) -> Fault {
    let hint = "the robot can pour, scoop, weigh, stir, shake, swirl, move things and wait; \
                it has vessels, a rack, a glass rod, a spatula, mats and a balance";
    span.fault(Code::BeyondBench, format!("{what} is beyond this bench"), hint)
}
