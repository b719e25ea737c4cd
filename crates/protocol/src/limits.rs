//! How much a protocol may hold. Each limit is far above what people write.

use crate::diagnostic::{Code, Outcome, Span};
use crate::text::{Token, span_of};

const MOST_BYTES: usize = 500_000;
const MOST_LINES: usize = 10_000;
/// In words, numbers and marks.
pub(crate) const LONGEST_SENTENCE: usize = 600;
const DEEPEST_BRACKETS: usize = 10;
/// With repeats written out.
pub(crate) const MOST_STEPS: usize = 2000;
pub(crate) const MOST_REPEATS: usize = 100;
/// That the text names. Each well of a plate is one.
pub(crate) const MOST_THINGS: usize = 200;
/// That one phrase names, like "wells A1 to H12".
pub(crate) const MOST_AT_ONCE: usize = 96;
/// No one reads further than this, and later ones mostly follow from earlier ones.
pub(crate) const MOST_FAULTS: usize = 200;

/// What can be told of the text before any of it is read.
pub(crate) fn admit(text: &str) -> Outcome {
    let mut bytes = 0;
    for (own, line) in crate::lines(text).zip(1..) {
        bytes += own.len() + 1;
        let limit = match line {
            _ if bytes > MOST_BYTES => format!("{} kB", MOST_BYTES / 1000),
            ..=MOST_LINES => continue,
            _ => format!("{MOST_LINES} lines"),
        };
        let message = format!("the protocol goes on for more than {limit}");
        return Err(Span::whole_line(line).fault(Code::TooLong, message, "part it into several"));
    }
    Ok(())
}

/// The same for one sentence.
pub(crate) fn admit_sentence(tokens: &[Token]) -> Outcome {
    if tokens.len() > LONGEST_SENTENCE {
        let message = format!("this sentence has more than {LONGEST_SENTENCE} words");
        return Err(span_of(tokens).fault(Code::TooLong, message, "part it with full stops"));
    }
    let mut depth: usize = 0;
    for token in tokens {
        match token.word.as_str() {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST_BRACKETS {
            let message = format!("brackets go more than {DEEPEST_BRACKETS} deep here");
            return Err(token.span.fault(Code::TooLong, message, "close those that are open"));
        }
    }
    Ok(())
}
