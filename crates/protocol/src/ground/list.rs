//! The list of materials, from which steps may take sizes and amounts.

use labwright_world::reagent::is_water;

use super::Draft;

use crate::diagnostic::Code;
use crate::grammar::{self, Dose, Matter, Name, Phrase, Thing};
use crate::text::{Called, Passage, Token, span_of};

#[derive(Default)]
pub(crate) struct List {
    /// Some step takes its amount from it.
    pub is_drawn_on: bool,
    /// Those that no step has mentioned yet.
    things: Vec<Thing>,
    substances: Vec<Listed>,
}

struct Listed {
    matter: Matter,
    /// In lower case.
    name: String,
    called: Called,
    /// The share of it that no step has used.
    left: f64,
    /// Nothing says that it is only a material, so it is a fault if no step uses it.
    may_be_a_step: bool,
}

impl List {
    pub(super) fn has(&self, name: &Name) -> bool {
        self.substances.iter().any(|own| own.name == name.text.to_lowercase())
    }

    pub(super) fn count_like(&self, thing: &Thing) -> usize {
        self.things.iter().filter(|own| own.noun == thing.noun).count()
    }

    /// Counts a dose against the list, so that "the rest" is right.
    pub(super) fn count_off(&mut self, matter: &Matter, name: &Name) {
        let lower = name.text.to_lowercase();
        let is_it = |own: &&mut Listed| {
            own.left > 0.0 && (own.name == lower || (own.called.is_water && is_water(&lower)))
        };
        let Some(listed) = self.substances.iter_mut().find(is_it) else { return };
        let (Some(dose), Some(whole)) = (matter.exact(), listed.matter.exact()) else { return };
        let part = if whole.dimension == dose.dimension { dose.value / whole.value } else { 1.0 };
        listed.left = if part > listed.left - 1e-9 { 0.0 } else { listed.left - part };
    }

    /// Fills in a first mention from the item that agrees with it.
    pub(super) fn complete(&mut self, thing: &mut Thing) {
        let contents = |thing: &Thing| -> Vec<_> {
            let names = thing.holding.iter().flat_map(|matter| &matter.name);
            names.map(|name| name.text.to_lowercase()).collect()
        };
        let agrees = |listed: &Thing| {
            let (said, own) = (&thing.description, &listed.description);
            listed.noun == thing.noun
                && (said.capacity_ml.is_none() || said.capacity_ml == own.capacity_ml)
                && (said.size.is_none() || said.size == own.size)
                && (said.colour.is_none() || said.colour == own.colour)
                && (own.tag.is_none() || said.tag == own.tag)
                && (thing.holding.is_empty() || contents(thing) == contents(listed))
        };
        let Some(at) = self.things.iter().position(agrees) else { return };
        let listed = self.things.remove(at);
        let (said, own) = (&mut thing.description, listed.description);
        (said.capacity_ml, said.size, said.colour) = (own.capacity_ml, own.size, own.colour);
        said.epithet = said.epithet.take().or(own.epithet);
        if !listed.holding.is_empty() && !thing.empty {
            thing.holding = listed.holding;
        }
    }
}

impl Draft {
    /// Reports what was chosen, or could not be, in laying out the passage at this index.
    pub fn come_to(&mut self, passages: &[Passage], at: usize) {
        let Passage { tokens, assumptions, faults, .. } = &passages[at];
        self.faults.extend(faults.iter().cloned());
        for message in assumptions {
            self.assume_at(span_of(tokens).line, message.clone());
        }
    }

    pub fn add_to_list(&mut self, tokens: &[Token], may_be_a_step: bool) {
        let items = grammar::materials(tokens).unwrap_or_default();
        for item in items {
            match item {
                Phrase::Thing(thing) => {
                    let copies = thing.count.unwrap_or(1).min(super::reference::MOST_AT_ONCE);
                    self.list.things.extend(std::iter::repeat_n(thing, copies));
                }
                Phrase::Matter(matter) => {
                    let Some(name) = matter.name.as_ref().map(|own| own.text.to_lowercase()) else {
                        continue;
                    };
                    let called = Called::of(
                        &matter.name.as_ref().map_or(String::new(), |own| own.text.clone()),
                    );
                    self.list.substances.push(Listed {
                        matter,
                        name,
                        called,
                        left: 1.0,
                        may_be_a_step,
                    });
                }
            }
        }
    }

    /// Accounts for each listed amount that no step has used.
    pub(super) fn close_list(&mut self) {
        for Listed { matter, name, may_be_a_step, .. } in std::mem::take(&mut self.list.substances)
        {
            if matter.exact().is_none() || self.has_met(&name) {
                continue;
            }
            if may_be_a_step {
                let message = format!("nothing is done with the {name}");
                let hint = "add it in a step, or take it off the list";
                self.faults.push(matter.span.fault(Code::UnknownVerb, message, hint));
            } else {
                self.assume_at(matter.span.line, format!("No step uses the {name}."));
            }
        }
    }

    /// Whether the phrase stands for listed amounts that are still to be used.
    pub fn is_listed(&self, phrase: &Phrase) -> bool {
        matches!(phrase, Phrase::Matter(matter) if self.listed_for(matter).is_some())
    }

    /// Whether the list gives an amount of something that no step has used yet.
    pub fn has_unused_amounts(&self) -> bool {
        let is_unused = |own: &Listed| own.matter.exact().is_some() && !self.has_met(&own.name);
        self.list.substances.iter().any(is_unused)
    }

    /// What "the salt" stands for.
    fn listed_for(&self, matter: &Matter) -> Option<&Listed> {
        let is_open = matter.within.is_none() && matter.exact().is_none();
        let name = matter.name.as_ref().filter(|_| is_open && !self.list.substances.is_empty())?;
        let all = self.list.substances.iter().enumerate();
        let unused = all.filter(|(_, own)| own.left > 0.0 && own.matter.exact().is_some());
        let at = Called::of(&name.text).among(unused.map(|(at, own)| (at, &own.called)))?;
        Some(&self.list.substances[at])
    }

    /// The same, as stated doses.
    pub(super) fn listed_doses(&mut self, matter: &Matter) -> Vec<Matter> {
        let share = if let Some(Dose::Share(share)) = matter.dose { share } else { 1.0 };
        let dose = |listed: &Listed| {
            let mut own = Matter { span: matter.span, ..listed.matter.clone() };
            if let Some(Dose::Exact(dose)) = &mut own.dose {
                dose.value *=
                    if matter.remaining { share * listed.left } else { share.min(listed.left) };
            }
            own
        };
        let doses: Vec<_> = self.listed_for(matter).into_iter().map(dose).collect();
        self.list.is_drawn_on |= !doses.is_empty();
        doses
    }
}
