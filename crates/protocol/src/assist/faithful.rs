//! Whether a rewrite has its line's numbers, each with its own substance, and no others.

use std::collections::{BTreeMap, BTreeSet};

use labwright_world::Catalogue;
use labwright_world::reagent::Dosed;

use super::figures::{Figure, Item, Kind, Unit, figures, items};
use super::vocabulary;
use crate::grammar::Dimension;
use crate::{Check, Role};

/// With one of these, a line may be spelt out with what another line says.
const REFERS_BACK: &str = "same|again|before|above|likewise|ditto|previous|previously|earlier|\
    repeat|similarly|lot|everything|remaining";
/// A rewrite may be this many times as long as its line, and this many bytes more.
const LONGEST: (usize, usize) = (6, 200);

/// What the protocol as a whole says.
pub(super) struct Context<'a> {
    pub catalogue: &'a Catalogue,
    /// The keys of its items.
    pub words: BTreeSet<String>,
    /// Each with whether it is in a list of materials.
    figures: Vec<(Figure, bool)>,
}

impl<'a> Context<'a> {
    pub fn new(check: &Check, catalogue: &'a Catalogue) -> Self {
        let mut context = Self { catalogue, words: BTreeSet::new(), figures: Vec::new() };
        for line in &check.lines {
            let items = items(&line.text);
            context.words.extend(vocabulary::keys(&items));
            let is_listed = line.role == Role::Material;
            context.figures.extend(figures(&items).into_iter().map(|own| (own, is_listed)));
        }
        context
    }

    /// How many numbers and known substances the words hold.
    pub fn facts_in(&self, text: &str) -> usize {
        let items = items(text);
        figures(&items).iter().filter(|own| !is_idle(own)).count() + self.substances(&items).len()
    }

    /// Those that the table of reagents knows, by one word or by two, with how each is written.
    fn substances(&self, items: &[Item]) -> BTreeMap<&'a str, String> {
        let names = items.windows(2).chain(items.windows(1));
        let names = names.filter(|own| own.iter().all(|item| matches!(item.kind, Kind::Name)));
        let known = names.filter_map(|own| {
            let name = own.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(" ");
            Some((self.catalogue.look_up(&name, Dosed::Unsaid).known_as?, name))
        });
        known.collect()
    }
}

/// An error says what is wrong, for the model and for the user.
pub(super) fn check(was: &str, now: &str, context: &Context) -> Result<(), String> {
    if now.len() > LONGEST.0 * was.len() + LONGEST.1 {
        return Err("it is far longer than the line".into());
    }
    let (was, now) = (items(was), items(now));
    let line = Line {
        figures: figures(&was),
        refers_back: vocabulary::find(&was, REFERS_BACK).is_some(),
        items: &was,
        context,
    };
    let rewritten = figures(&now);
    line.check_figures(&rewritten)?;
    line.check_order(&rewritten)?;
    vocabulary::check(&was, &now, context)?;

    let (before, after) = (context.substances(&was), context.substances(&now));
    let is_spelt_in = |items: &[Item], name: &str| {
        name.split(' ').all(|word| items.iter().any(|own| own.text.eq_ignore_ascii_case(word)))
    };
    let lacking = |these: &BTreeMap<_, String>, those: &BTreeMap<_, _>, items: &[Item]| {
        let mut own = these.iter().filter(|(known, _)| !those.contains_key(*known));
        own.find(|(_, name)| !is_spelt_in(items, name)).map(|(_, name)| name.clone())
    };
    if let Some(name) = lacking(&before, &after, &now) {
        return Err(format!("it leaves out the {name}"));
    }
    match lacking(&after, &before, &was) {
        Some(name) if !line.refers_back => Err(format!("the line does not speak of {name}")),
        _ => Ok(()),
    }
}

struct Line<'a> {
    items: &'a [Item],
    figures: Vec<Figure>,
    refers_back: bool,
    context: &'a Context<'a>,
}

impl Line<'_> {
    fn check_figures(&self, rewritten: &[Figure]) -> Result<(), String> {
        if let Some(new) = rewritten.iter().find(|new| !self.gives(new) && !self.may_borrow(new)) {
            return Err(format!("the line does not give “{}”", new.text));
        }
        // For each of the line's figures, those of the rewrite that stand for it.
        let mut heirs: Vec<Vec<&Figure>> = vec![Vec::new(); self.figures.len()];
        for new in rewritten {
            let alike = || (0..heirs.len()).filter(|at| self.figures[*at].value.is(new.value));
            let fitting = alike().filter(|at| {
                let old = &self.figures[*at];
                self.misfit(old, new).is_none()
                    && heirs[*at].iter().all(|own| may_recur(old, own, new))
            });
            match (fitting.min_by_key(|at| heirs[*at].len()), alike().next()) {
                (Some(at), _) => heirs[at].push(new),
                (None, None) => {}
                (None, Some(at)) => {
                    let why = self.misfit(&self.figures[at], new);
                    let why = why.unwrap_or("is used more often than in the line");
                    return Err(format!("“{}” {why}", new.text));
                }
            }
        }
        let pairs = || self.figures.iter().zip(&heirs);
        if let Some((lost, _)) = pairs().find(|(old, heirs)| heirs.is_empty() && !is_idle(old)) {
            return Err(format!("it leaves out “{}”", lost.text));
        }
        let in_rows =
            pairs().filter(|(old, _)| old.is_in_row && old.value.is_dose() && !old.is_level);
        let mut reached = 0;
        for new in in_rows.flat_map(|(_, heirs)| heirs) {
            let place = self.place_of(&new.name, reached);
            reached = place.ok_or_else(|| format!("“{}” {ELSEWHERE}", new.text))?;
        }
        Ok(())
    }

    /// A time or a temperature has no name, and is known only by its place among the others.
    fn check_order(&self, rewritten: &[Figure]) -> Result<(), String> {
        let in_order = |figures: &[Figure], unit: Unit| {
            let alike = figures.iter().filter(|own| own.value.unit == unit && self.gives(own));
            let mut values: Vec<_> = alike.map(|own| own.value).collect();
            values.dedup_by(|next, first| next.is(*first));
            values
        };
        let is_kept = self.figures.iter().filter(|own| own.value.is_setting()).all(|own| {
            let [old, new] =
                [&self.figures[..], rewritten].map(|all| in_order(all, own.value.unit));
            old.iter().zip(new).all(|(old, new)| old.is(new))
        });
        if is_kept { Ok(()) } else { Err("its times or settings are in another order".into()) }
    }

    fn gives(&self, new: &Figure) -> bool {
        self.figures.iter().any(|old| old.value.is(new.value))
    }

    /// Why the rewrite's figure does not mean what the line's does, though their values agree.
    fn misfit(&self, old: &Figure, new: &Figure) -> Option<&'static str> {
        let is_strength = matches!(old.value.unit, Unit::Strength(..));
        if old.is_negated != new.is_negated {
            Some("is negated in one of them and not in the other")
        } else if is_strength {
            (old.is_named && new.is_named && !is_part_of(&new.name, &old.name)).then_some(ELSEWHERE)
        } else if !old.value.is_dose() {
            None
        } else if old.is_level != new.is_level {
            Some("is an amount to add in one of them, and a final volume in the other")
        } else if new.is_bracketed && !old.is_bracketed {
            Some("is put in brackets")
        } else if old.is_level {
            None
        } else if old.is_in_row || old.is_shared {
            self.place_of(&new.name, 0).is_none().then_some(ELSEWHERE)
        } else {
            let is_kept =
                is_part_of(&new.name, &old.name) && !(old.is_named && new.name.is_empty());
            (!is_kept).then_some(ELSEWHERE)
        }
    }

    /// Where the line next has this name, in one piece.
    fn place_of(&self, name: &[String], from: usize) -> Option<usize> {
        let keys: Vec<_> =
            self.items.iter().filter(|own| !own.is("-")).map(|own| &own.key).collect();
        (from..keys.len()).find(|at| keys[*at..].iter().copied().take(name.len()).eq(name))
    }

    /// Whether another line gives it, for a thing that this line speaks of.
    fn may_borrow(&self, new: &Figure) -> bool {
        let is_dose = new.value.is_dose() && !new.is_size;

        let mut sources = self.context.figures.iter().filter(|(old, _)| old.value.is(new.value));
        sources.any(|(old, is_listed)| {
            let is_of_the_same = !new.name.is_empty() && is_part_of(&new.name, &old.name);
            let is_spoken_of = || *is_listed && self.place_of(&new.name, 0).is_some();
            match (new.value.is_setting(), is_dose) {
                (true, _) => self.refers_back,
                (_, true) => is_of_the_same && (self.refers_back || is_spoken_of()),
                _ => is_of_the_same,
            }
        })
    }
}

const ELSEWHERE: &str = "is given to something other than in the line";

/// Whether a figure that the rewrite has used as `earlier` may be used again as `new`.
fn may_recur(old: &Figure, earlier: &Figure, new: &Figure) -> bool {
    match old.value.unit {
        _ if old.value.is_dose() => old.is_size || (old.is_shared && earlier.name != new.name),
        Unit::Of(Dimension::Seconds) => false,
        _ => true,
    }
}

/// The "one" of "the other one" counts nothing.
fn is_idle(figure: &Figure) -> bool {
    figure.text.eq_ignore_ascii_case("one")
}

fn is_part_of(words: &[String], whole: &[String]) -> bool {
    words.iter().all(|word| whole.contains(word))
}
