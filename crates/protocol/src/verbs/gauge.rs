//! Measuring temperature, pH and absorbance.

use labwright_world::catalogue::Dial;

use super::operands::{property, read_as, station, vessels};
use super::{Frame, Verb};
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Preposition::{For, On, With};
use crate::grammar::lexicon::{CUVETTE, Class, PH_METER, SPECTROPHOTOMETER, THERMOMETER};
use crate::grammar::{Clause, Ending, Part, Phrase, Thing, Value};
use crate::ground::{Act, Draft, Id};

pub(super) const VERBS: &[Verb] = &[
    Verb {
        words: "test|monitor",
        frame: Frame::Free,
        example: "Add 40 mL of vinegar to a beaker. Test it with pH paper",
        meaning: |draft, clause| match is_gauged(clause) {
            true => read_as(draft, clause, "measure"),
            false => {
                Err(clause.fault(clause.span, Code::UnreadWords, "this does not say for what"))
            }
        },
    },
    Verb {
        words: "blank",
        frame: Frame::With,
        example: "A cuvette holds 3 mL of water. Blank the spectrophotometer with the cuvette",
        meaning: blank,
    },
];

const USUAL_NM: f64 = 600.0;
const CUVETTE_ML: f64 = 2.0;

pub(super) fn is_gauged(clause: &Clause) -> bool {
    clause.says("ph|acidity|temperature|temperatures|absorbance|absorbances|thermometer|litmus|spectrophotometer|meter|nm")
        && !clause.says("room")
}

pub(super) fn is_probe(thing: &Thing) -> bool {
    matches!(thing.class(), Some(Class::Tool("thermometer" | "pH meter" | "pH paper")))
}

pub(super) fn is_spectrophotometer(thing: &Thing) -> bool {
    thing.noun == Some(SPECTROPHOTOMETER)
}

pub(super) fn gauge(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.until(Ending::Steady);
    let is_instrument = |own: &Thing| is_probe(own) || is_spectrophotometer(own);
    let mut named = Vec::new();
    while let Some(thing) = station(clause, is_instrument).or_else(|| {
        clause.take_one(|part, _| match part {
            Part::Object(Phrase::Thing(own)) | Part::After(_, Phrase::Thing(own))
                if is_instrument(own) =>
            {
                Some(own.clone())
            }
            _ => None,
        })
    }) {
        named.push(draft.single(&thing)?);
    }
    let asked = [
        (property(clause, "temperature|temperatures"), THERMOMETER),
        (property(clause, "ph|acidity"), PH_METER),
        (property(clause, "absorbance|absorbances") || clause.says("nm"), SPECTROPHOTOMETER),
    ];
    property(clause, "reading|display|value");
    let mut instruments = Vec::new();
    for (_, usual) in asked.into_iter().filter(|(is_asked, _)| *is_asked) {
        let reads = |class: Class| {
            class == usual.class || (usual == PH_METER && class == Class::Tool("pH paper"))
        };
        let known = named.iter().copied().find(|id| reads(draft.entities[*id].noun.class));
        if known.is_none() && named.len() == 1 && instruments.is_empty() {
            let message = format!("the {} does not measure this", draft.name(named[0]));
            return Err(clause.span.fault(
                Code::WrongTool,
                message,
                format!("use the {}", usual.name),
            ));
        }
        let known = known.or_else(|| draft.latest(|own| reads(own.noun.class)));
        instruments.push(known.unwrap_or_else(|| draft.the_only(usual)));
    }
    if instruments.is_empty() {
        instruments = named;
    }
    if instruments.is_empty() {
        return Err(clause.fault(clause.span, Code::UnreadWords, "cannot tell what is measured"));
    }
    let nanometres = clause.take_one(|part, _| match part {
        Part::Value(Value::Nanometres(nm)) => Some(*nm),
        _ => None,
    });
    let mut ids = vessels(draft, clause)?;
    ids.dedup();
    clause.finish()?;
    for &vessel in &ids {
        for &instrument in &instruments {
            if draft.entities[instrument].is_station() {
                let cuvette = loaded(draft, vessel, instrument, nanometres)?;
                draft.weigh(cuvette, instrument)?;
            } else {
                draft.probe(vessel, instrument, clause.says("again"))?;
            }
        }
    }
    draft.group(&ids);
    Ok(())
}

/// Sets the wavelength and puts it in: the vessel, or a cuvette of what it holds.
fn loaded(
    draft: &mut Draft,
    mut vessel: Id,
    instrument: Id,
    nanometres: Option<f64>,
) -> Outcome<Id> {
    if draft.entities[vessel].implied && draft.entities[vessel].about_ml.is_some_and(|ml| ml <= 3.5)
    {
        draft.entities[vessel].noun = CUVETTE;
    }
    if draft.entities[vessel].noun != CUVETTE {
        let ml = draft.entities[vessel]
            .about_ml
            .map_or(CUVETTE_ML, |ml| CUVETTE_ML.min((8.0 * ml).floor() / 10.0));
        draft.assume(format!(
            "{ml} mL from the {} is put in a cuvette, to be read.",
            draft.name(vessel)
        ));
        vessel = draft.sample(vessel, ml)?;
    }
    let was_set = draft.steps.iter().rev().find_map(|step| match step.act {
        Act::Set(id, Dial::Nanometres, nm) if id == instrument => Some(nm),
        _ => None,
    });
    if nanometres.is_none() && was_set.is_none() {
        draft.assume(format!("No wavelength is given, so it is read at {USUAL_NM} nm."));
    }
    let wanted = nanometres.or(was_set).unwrap_or(USUAL_NM);
    if was_set != Some(wanted) {
        draft.perform(Act::Set(instrument, Dial::Nanometres, wanted))?;
    }
    draft.load(vessel, instrument)?;
    Ok(vessel)
}

/// "Zero the spectrophotometer with the cuvette of water".
pub(super) fn blank(draft: &mut Draft, clause: &mut Clause) -> Outcome {
    clause.take(|part, _| matches!(part, Part::Object(Phrase::Thing(own)) if is_spectrophotometer(own) || own.is_it()).then_some(()));
    let instrument = draft.the_only(SPECTROPHOTOMETER);
    let nanometres = clause.take_one(|part, _| match part {
        Part::Value(Value::Nanometres(nm)) => Some(*nm),
        _ => None,
    });
    let mut blanks = clause.after(&[With, On, For]);
    blanks.extend(clause.objects());
    if blanks.is_empty()
        && let Some(cuvette) = draft.latest(|own| own.noun == CUVETTE && !own.is_empty())
    {
        loaded(draft, cuvette, instrument, nanometres)?;
    }
    for blank in blanks {
        for vessel in draft.holders(&blank.into_matter(), &[])? {
            loaded(draft, vessel, instrument, nanometres)?;
        }
    }
    draft.tare(instrument)
}
