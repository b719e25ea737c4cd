//! Which numbers of a text are amounts, and which are the sizes of vessels.

use std::collections::{BTreeMap, BTreeSet};

use labwright_world::Catalogue;

use crate::diagnostic::Span;
use crate::grammar::lexicon::{self, Noun, has};
use crate::grammar::quantity::{self, UNITS};
use crate::grammar::strength::{MOLES, strength};
use crate::grammar::{Cursor, Dimension, Quantity, Setting, thing};
use crate::text::{self, Token, quote, span_of, spoken};

pub(super) struct Amount {
    /// Its number, in digits or in words.
    pub number: Span,
    /// In its own unit.
    pub value: f64,
    /// Where a metric unit follows a single number, so that another may be chosen: where it ends,
    /// and its size in grams or millilitres.
    pub unit: Option<(Span, Dimension, f64)>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Dose,
    Drops,
    /// Either side of "10 g … per litre".
    Rate,
    Vessel(&'static Noun),
}

struct Search {
    lines: Vec<Vec<char>>,
    /// By line and column.
    found: BTreeMap<(usize, usize), Amount>,
    seen: BTreeSet<Span>,
}

pub(super) fn find(text: &str, catalogue: &Catalogue) -> Vec<Amount> {
    let lines = text::lines(text).map(|line| line.chars().collect()).collect();
    let mut search = Search { lines, found: BTreeMap::new(), seen: BTreeSet::new() };
    let mut passages = text::passages(text);
    lexicon::teach(passages.iter_mut().flat_map(|own| &mut own.tokens), catalogue);
    passages.iter().for_each(|own| search.scan(&own.tokens, false));
    // A table's headers and totals reach no passage.
    let tokens = passages.iter().flat_map(|own| &own.tokens);
    search.seen = tokens.filter(|own| search.is_written(own)).map(|own| own.span).collect();
    for at in 0..search.lines.len() {
        search.scan(&Token::of_line(&search.lines[at], at + 1), true);
    }
    search.found.into_values().collect()
}

impl Search {
    /// Whether the file has it, and the reader has not made it up.
    fn is_written(&self, token: &Token) -> bool {
        let Span { line, column, length } = token.span;
        let line = line.checked_sub(1).and_then(|at| self.lines.get(at));
        let written =
            line.zip(column.checked_sub(1)).and_then(|(line, at)| line.get(at..at + length));
        written.is_some_and(|own| own.iter().copied().eq(token.text.chars()))
    }

    fn note(
        &mut self,
        tokens: &[Token],
        value: f64,
        unit: Option<(Span, Dimension, f64)>,
        role: Role,
    ) {
        let number = span_of(tokens);
        let is_new = |own: &Token| {
            self.is_written(own) && own.span.line == number.line && !self.seen.contains(&own.span)
        };
        if !tokens.is_empty() && tokens.iter().all(is_new) {
            self.found.entry((number.line, number.column)).or_insert(Amount {
                number,
                value,
                unit,
                role,
            });
        }
    }

    fn scan(&mut self, tokens: &[Token], is_raw: bool) {
        let is_rate = |at: usize| {
            let is_strength = at > 0 && lexicon::is_unit(&tokens[at - 1].word);
            !is_strength && per(&mut Cursor::new(&tokens[at..]))
        };
        let rate = (0..tokens.len()).find(|at| is_rate(*at));
        let has_dose = |at: usize| crate::grammar::has_dose(&tokens[..at]);
        let is_rated = !is_raw && rate.is_some_and(|at| has_dose(at) || tokens[at].word == "for");
        let (mut cursor, mut size) = (Cursor::new(tokens), None);
        while !cursor.is_done() {
            let at = tokens.len() - cursor.rest().len();
            let mut after = cursor;
            if let Some(own) = thing::thing(&mut after, Setting::default())
                && let Some(value) = own.description.capacity_ml.or(own.description.grams)
            {
                size = Some((value, own.noun.filter(|_| own.names_vessel()), after.rest().len()));
            }
            size = size.filter(|own| cursor.rest().len() > own.2);
            let start = cursor;
            let is_host = at > 0 && has("to|in|into", &tokens[at - 1].word);
            let role = if is_rated && !is_host { Role::Rate } else { Role::Dose };
            if strength(&mut cursor).is_some() {
                continue;
            }
            if let Some(dose) = quantity::quantity(&mut cursor) {
                match size.take_if(|own| own.0 == dose.value) {
                    Some((_, Some(noun), _)) => {
                        self.take(cursor.since(start), &dose, Role::Vessel(noun))
                    }
                    None if dose.is_dose() => {
                        let is_listed = self.take_list(&tokens[..at], role);
                        self.take(
                            cursor.since(start),
                            &dose,
                            if dose.is_counted { Role::Drops } else { role },
                        );
                        if is_listed {
                            self.found
                                .entry((tokens[at].span.line, tokens[at].span.column))
                                .and_modify(|own| own.unit = None);
                        }
                    }
                    _ => {}
                }
            } else if let Some(number) = cursor.attempt(|c| {
                c.advance().filter(|own| own.number.is_some() && c.pick(MOLES).is_some())
            }) {
                self.note(
                    std::slice::from_ref(number),
                    number.number.unwrap_or_default(),
                    None,
                    role,
                );
            } else if is_rate(at)
                && cursor.eat("per")
                && cursor.token().is_some_and(|own| own.number.is_none())
            {
                // "Per litre" has no number of its own.
                let (unit, picked) = (cursor.token(), cursor.pick(UNITS));
                if let Some((unit, (dimension, ml))) = unit.zip(picked) {
                    self.note(
                        std::slice::from_ref(unit),
                        1.0,
                        Some((unit.span, dimension, ml)),
                        role,
                    );
                }
            } else if cursor.since(start).is_empty() {
                cursor.advance();
            }
        }
    }

    fn take(&mut self, tokens: &[Token], dose: &Quantity, role: Role) {
        let mut cursor = Cursor::new(tokens);
        let at_size = |c: Cursor| {
            c.probe(quantity::multiplier).is_some()
                || c.probe(|c| c.eat("a|an") && lexicon::is_unit(c.peek()))
        };
        while !at_size(cursor) && cursor.advance().is_some() {}
        let tokens = cursor.rest();
        let is_unit = |at: &usize| {
            lexicon::is_unit(&tokens[*at].word)
                || Cursor::new(&tokens[*at..]).pick(UNITS).is_some()
                || has("-|more|level|heaped|additional|extra", &tokens[*at].word)
                    && tokens.get(at + 1).is_some_and(|own| own.number.is_none())
        };
        let (number, unit) = tokens.split_at((0..tokens.len()).find(is_unit).unwrap_or(0));
        let is_single = !tokens.iter().enumerate().any(|(at, own)| {
            has("±|+|to|or|~", &own.word)
                || (has("-|and", &own.word)
                    && tokens.get(at + 1).is_some_and(|own| own.number.is_some()))
        });
        let one = quantity::quantity(&mut Cursor::new(&spoken(
            &format!("1 {} of it", quote(unit)),
            dose.span,
        )));
        match one.filter(|_| is_single) {
            Some(one) => {
                let last = unit.last().filter(|own| {
                    self.is_written(own)
                        && own.span.line == span_of(number).line
                        && own.span.column > span_of(number).column
                });
                let is_adjacent = unit.first().is_some_and(|own| {
                    own.span.column <= span_of(number).column + span_of(number).length + 1
                });
                let is_free = is_adjacent
                    && (!dose.is_household || dose.is_counted)
                    && dose.dimension != Dimension::Ounces
                    && !unit.iter().any(|own| has("more|additional|extra", &own.word));
                let unit =
                    last.filter(|_| is_free).map(|own| (own.span, dose.dimension, one.value));
                self.note(number, dose.value / one.value, unit, role);
            }
            None => {
                for (at, own) in tokens.iter().enumerate() {
                    let is_share = tokens.get(at + 1).is_some_and(|own| own.word == "%");
                    own.number
                        .filter(|_| !is_share)
                        .into_iter()
                        .for_each(|value| self.note(&tokens[at..=at], value, None, role));
                }
            }
        }
    }

    /// The 5 and the 10 of "5, 10 and 15 mL", and whether there are any.
    fn take_list(&mut self, mut before: &[Token], role: Role) -> bool {
        let (mut numbers, mut is_joined) = (Vec::new(), false);
        while let [rest @ .., last] = before {
            match last.number {
                Some(value) if std::mem::take(&mut is_joined) => numbers.push((last, value)),
                _ if has(",|and", &last.word) => is_joined = true,
                _ => break,
            }
            before = rest;
        }
        // After a noun they are labels, and after a name they are part of it.
        let is_led = before.last().is_none_or(|own| {
            crate::verbs::is_verb(&own.word)
                || lexicon::is_function_word(&own.word)
                || !own.is_word()
                || crate::verbs::is_inflected(&own.word)
        });
        let is_listed = is_led && !numbers.is_empty();
        for (token, value) in numbers.into_iter().filter(|_| is_listed) {
            self.note(std::slice::from_ref(token), value, None, role);
        }
        is_listed
    }
}

/// Whether "per litre" or "for every 100 mL" comes next.
fn per(cursor: &mut Cursor) -> bool {
    cursor.eat("per|for every|for each") && {
        quantity::number(cursor);
        cursor.pick(UNITS).is_some_and(|unit| unit.0 == Dimension::Ml)
            && lexicon::noun(cursor).is_none()
    }
}
