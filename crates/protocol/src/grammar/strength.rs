//! Concentrations.

use super::Cursor;

const STRENGTHS: &str =
    "m|mm|um|n|molar|%|percent|x|×|proof|mol / l|g / l|mg / ml|g / ml|mol / dm3";

/// A concentration, or a pH, which is part of a name.
pub(crate) fn strength(cursor: &mut Cursor) -> Option<()> {
    cursor.attempt(|cursor| {
        let acidity = cursor.eat("ph");
        cursor.advance()?.number?;
        let ratio = cursor.attempt(|c| c.need(":").and_then(|()| c.advance()?.number)).is_some();
        (acidity || ratio || cursor.eat(STRENGTHS)).then_some(())?;
        cursor.eat("w / v|v / v|w / w|( w / v )|( v / v )|( w / w )");
        Some(())
    })
}
