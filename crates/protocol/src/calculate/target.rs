//! The words for a strength that is to be reached.

use super::item::item;
use super::terms::{Stated, stated};
use crate::grammar::{Cursor, quantity};

pub(super) const RESULTS: &str = "to make|to give|to obtain|to get|to yield|to produce|to prepare|to reach|\
    to achieve|to create|to form|giving|making|yielding|for|so as to give|in order to make";

pub(super) const CONCENTRATION: &str = "a final concentration of|final concentration of|\
    the final concentration of|a concentration of|final concentration|a working concentration of|\
    a final conc of|final conc|a final|final concentrations of|a strength of|a rate of|\
    a final working concentration of|an end concentration of";

pub(super) const BECOMES: &str = "until it is|to make it|to bring it to|to bring the concentration to|\
    to bring the final concentration to|so that the final concentration is|\
    so that the concentration is|so the final concentration is|until the concentration is";

/// "To 150 mM", "to give a final concentration of 1% SDS", "at 5 g/L".
pub(super) fn target(cursor: &mut Cursor) -> Option<Stated> {
    cursor.attempt(|cursor| {
        let is_led = cursor.eat(BECOMES) || cursor.eat(RESULTS) || cursor.eat("to|at|down to|up to");
        let is_named = cursor.eat(CONCENTRATION);
        (is_led || is_named).then_some(())?;
        cursor.eat("=|:|is");
        cursor.eat(quantity::ROUGHLY);
        let said = stated(cursor)?;
        let is_final = cursor.eat("final|final concentration|( final )|( final concentration )|working concentration|concentration|strength");
        // Otherwise "to 1 M NaCl" names what is added to, or what is made.
        let name = cursor.attempt(item);
        let is_clear = name.as_ref().is_none_or(|own| (is_named || is_final) && own.dose.is_none() && own.strength.is_none());
        is_clear.then_some(said)
    })
}
