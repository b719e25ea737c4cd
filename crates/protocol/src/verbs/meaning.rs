//! Which meaning a clause has. Its verb decides, unless who does it or what it is done to says more.

use super::handle::{self, is_dosed, onto_vortex};
use super::heat::{self, Aim};
use super::operands::names_station;
use super::pipette::{self, is_pipette};
use super::{chores, controls, gauge, mix, person, shut};
use crate::diagnostic::Outcome;
use crate::grammar::Preposition::{Into, Over, With};
use crate::grammar::lexicon::{Class, LAMP, TRIPOD, VORTEX_MIXER};
use crate::grammar::{Clause, Part, Phrase, Thing};
use crate::ground::{Act, Draft};

pub(super) type Meaning = fn(&mut Draft, &mut Clause) -> Outcome;

pub(super) fn of(draft: &Draft, clause: &Clause) -> Meaning {
    let handles = handle::VERBS.iter().any(|own| own.words == clause.verb.words);
    let object = clause.thing();
    match object.and_then(Thing::class) {
        _ if clause.by_person => person::deed,
        Some(Class::Tip) => pipette::tip,
        Some(Class::Piece(_)) if clause.verb.is("add") => {
            |draft, clause| handle::put(draft, clause, false)
        }
        Some(Class::Closure) if handles || clause.verb.is("change") || clause.verb.is("press") => {
            shut::handle
        }
        Some(Class::Station("drawer")) if clause.verb.is("press") || clause.says("pull|slide") => {
            shut::handle
        }
        Some(Class::Station("magnetic stirrer")) if clause.says("bar|flea") => mix::stir_bar,
        None if handles && draft.holds_a_lid && object.is_some_and(Thing::is_it) => shut::handle,
        None if handles && shut::lays_the_lid_down(draft, clause) => shut::handle,
        _ if handles => of_handling(draft, clause),
        _ => clause.verb.meaning,
    }
}

/// Verbs like "put" and "take" do duty for many others: "hold it at 60 °C", "take its temperature".
fn of_handling(draft: &Draft, clause: &Clause) -> Meaning {
    let has = |test: fn(&Part) -> bool| clause.has(test);
    let (is_heat, is_timed) =
        (has(|own| matches!(own, Part::Heat(..))), has(|own| matches!(own, Part::Duration(_))));
    let is_taken = ["pick", "take", "remove"].iter().any(|word| clause.verb.is(word));
    let is_held = clause.word == "hold";
    let is_matter = has(|own| matches!(own, Part::Object(Phrase::Matter(_))));
    let by_source =
        |test: fn(&Thing) -> bool| names_station(clause, test) && (is_held || !is_taken);
    let over_it = has(|own| matches!(own, Part::After(Over, Phrase::Thing(it)) if it.is_it()))
        && draft.latest(|own| own.noun == LAMP).is_some();
    let with_pipette = clause.has(
        |own| matches!(own, Part::After(With | Into, Phrase::Thing(tool)) if is_pipette(tool)),
    ) || (draft.tool_in_hand().is_some() && is_dosed(clause))
        || (draft.tool_in_hand().is_some_and(|id| draft.entities[id].draws())
            && clause.word.starts_with("take")
            && clause.says("from"));
    match () {
        () if !is_taken && pipette::is_aimed(draft, clause) => pipette::aim,
        () if clause.thing().is_some_and(|own| own.noun == Some(LAMP))
            && names_station(clause, |own| own.noun == Some(TRIPOD)) =>
        {
            heat::under_tripod
        }
        () if controls::is_setting(clause) && !clause.says("bring|hold") => controls::set,
        () if has(|own| matches!(own, Part::End(_))) => pipette::adjust,
        () if is_taken
            && !is_dosed(clause)
            && has(|own| matches!(own, Part::Level(_) | Part::Mark)) =>
        {
            super::volume::fill
        }
        () if is_taken
            && gauge::is_gauged(clause)
            && is_matter
            && !is_held
            && !is_dosed(clause)
            && clause.says("ph|temperature|absorbance|reading") =>
        {
            gauge::gauge
        }
        () if by_source(chores::is_elsewhere) => chores::store,
        () if by_source(|own| own.noun == Some(VORTEX_MIXER)) => onto_vortex,
        () if is_heat && clause.word == "bring" => {
            |draft, clause| heat::temper(draft, clause, Aim::Heat)
        }
        () if is_heat
            || over_it
            || by_source(|own| own.noun == Some(LAMP) || own.celsius.is_some())
            || (is_timed && by_source(heat::is_source))
            || (is_held && is_timed && matches!(draft.last_act(), Some(Act::Temper(_)))) =>
        {
            |draft, clause| heat::temper(draft, clause, Aim::Keep)
        }
        () if is_taken && with_pipette && is_matter => pipette::draw,
        () => clause.verb.meaning,
    }
}
