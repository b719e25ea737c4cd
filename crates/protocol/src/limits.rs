//! How much a protocol may hold. Each limit is far above what people write.

use crate::diagnostic::Outcome;

/// What can be told of the text before any of it is read.
pub(crate) fn admit(_text: &str) -> Outcome {
    Ok(())
}
