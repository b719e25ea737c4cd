//! What verbs of several families take from their clauses.

use super::{apply, mix};
use crate::diagnostic::Outcome;
use crate::grammar::Preposition::{In, Into, Of, On, Onto, Over, To, Under, With};
use crate::grammar::lexicon::has;
use crate::grammar::{Clause, Cursor, Matter, Name, Part, Phrase, Thing, clauses};
use crate::ground::{Draft, Id};
use crate::text::Token;

/// The instrument that the clause names: as a part of its own, or as where something else is.
pub(super) fn station(clause: &mut Clause, test: impl Fn(&Thing) -> bool) -> Option<Thing> {
    clause.thing_after(&[On, Onto, In, Into, Over, With, To, Under], &test).or_else(|| {
        clause.parts.iter_mut().find_map(|(part, _)| {
            let thing = match part {
                Part::Object(Phrase::Thing(own)) | Part::After(_, Phrase::Thing(own)) => own,
                Part::Object(Phrase::Matter(own)) | Part::After(_, Phrase::Matter(own)) => {
                    own.within.as_deref_mut()?
                }
                _ => return None,
            };
            thing.at.take_if(|place| test(place)).map(|place| *place)
        })
    })
}

/// Whether [`station`] would find one.
pub(super) fn names_station(clause: &Clause, test: impl Fn(&Thing) -> bool) -> bool {
    station(&mut clause.clone(), test).is_some()
}

/// The vessels that the clause is about, once any doses that it names are in them.
pub(super) fn vessels(draft: &mut Draft, clause: &mut Clause) -> Outcome<Vec<Id>> {
    // In "heat 150 mL of water in a beaker to 60 °C", the beaker is where the water goes.
    let is_drawn_off = clause.says("from|out");
    let place = clause.parts.iter_mut().find_map(|(part, _)| match part {
        Part::Object(Phrase::Matter(own)) if own.exact().is_some() && !own.definite => {
            own.within.take_if(|_| !is_drawn_off)
        }
        _ => None,
    });
    if let Some(place) = place {
        clause.push(Part::After(In, Phrase::Thing(*place)));
    }
    let ids = mix::gather(draft, clause)?;
    draft.span = clause.span;
    mix::require_some(draft, &ids)?;
    Ok(ids)
}

/// Takes out "the pH of" or the like, and leaves what it is of as the object.
pub(super) fn property(clause: &mut Clause, words: &str) -> bool {
    let mut is_said = false;
    for (part, span) in std::mem::take(&mut clause.parts) {
        let Part::Object(Phrase::Matter(matter @ Matter { name: Some(name), dose: None, .. })) =
            &part
        else {
            clause.parts.push((part, span));
            continue;
        };
        let is_own = |word: &&str| has(words, &word.to_lowercase());
        if !name.text.split(' ').any(|word| is_own(&word)) {
            clause.parts.push((part, span));
            continue;
        }
        is_said = true;
        // "The water temperature" is that of the water.
        let is_idle = |word: &&str| {
            has("final|initial|new|total|value|reading|solution|sample|end|desired", word)
        };
        let rest: Vec<_> =
            name.text.split(' ').filter(|own| !is_own(own) && !is_idle(own)).collect();
        let name = (!rest.is_empty()).then(|| Name { text: rest.join(" "), celsius: None });
        let owner = match (name, &matter.within) {
            (None, Some(thing)) => Some(Phrase::Thing((**thing).clone())),
            (None, None) => None,
            (name, _) => Some(Phrase::Matter(Matter { name, definite: true, ..matter.clone() })),
        };
        clause.parts.extend(owner.map(|owner| (Part::Object(owner), span)));
    }
    if is_said {
        clause.after(&[Of]).into_iter().for_each(|owner| clause.push(Part::Object(owner)));
    }
    is_said
}

/// The words before its verb, and those after.
pub(super) fn around_verb(clause: &Clause) -> (&[Token], &[Token]) {
    let tokens = clause.tokens.as_slice();
    let split = (0..tokens.len()).find_map(|at| {
        let mut cursor = Cursor::new(&tokens[at..]);
        let verb = super::verb(&mut cursor).or_else(|| super::gerund(&mut cursor))?;
        (verb.words == clause.verb.words).then(|| (&tokens[..at], cursor.rest()))
    });
    split.unwrap_or((&[], tokens))
}

/// Reads the clause again with another verb, which must not be one that is read like this itself.
pub(super) fn read_as(draft: &mut Draft, clause: &Clause, verb: &str) -> Outcome {
    let (before, after) = around_verb(clause);
    let word = Token {
        own_nouns: Vec::new(),
        text: verb.into(),
        word: verb.into(),
        number: None,
        spaced: true,
        span: clause.verb_span,
    };
    for own in clauses(&[before, &[word], after].concat()) {
        apply(
            draft,
            Clause {
                word: clause.word.clone(),
                followed: clause.followed,
                ..own.map_err(|unread| unread.fault)?
            },
        )?;
    }
    Ok(())
}
