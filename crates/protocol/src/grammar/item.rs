//! The items of a list of materials.

use super::{Cursor, Dose, Matter, Phrase, Quantity, Setting, phrase, quantity};
use crate::text::Token;

/// The items of a line in a list of materials, if all of it can be read.
pub(crate) fn materials(tokens: &[Token]) -> Option<Vec<Phrase>> {
    let mut cursor = Cursor::new(tokens);
    let mut items = Vec::new();
    while !cursor.is_done() {
        let mut item = phrase(&mut cursor, Setting::default())?;
        // As in "Sugar: 20 g".
        if let Phrase::Matter(matter @ Matter { dose: None, .. }) = &mut item {
            matter.dose = cursor.attempt(|cursor| {
                cursor.eat(":|,|-|=");
                let amount = quantity::quantity(cursor).filter(Quantity::is_dose)?;
                (cursor.is_done() || cursor.sees(",|;")).then_some(Dose::Exact(amount))
            });
        }
        items.push(item);
        if !cursor.eat(",|;|and|, and") && !cursor.is_done() {
            return None;
        }
    }
    Some(items)
}
