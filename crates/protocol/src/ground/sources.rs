//! Where the substance that a phrase names is to be found.

use super::reference::unclear;
use super::substances::{are_synonyms, known_as, no_amount, says_solution};
use super::{Draft, Id, Manner, Source, Want};
use crate::Amount;
use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::lexicon::{BOTTLE, JAR};
use crate::grammar::{Determiner, Dose, Matter, Name, Phrase, Thing};

/// Something to be moved, and where from.
#[derive(Clone)]
pub(super) struct Draw {
    pub from: Source,
    pub amount: Amount,
    pub span: Span,
    /// The text names only this one of the several substances in the source.
    pub only: Option<String>,
    /// A share is of what is left, and not of what the sentence began with.
    pub of_the_rest: bool,
}

impl Draft {
    /// `avoid` are the vessels that it is going into.
    pub(super) fn draws(
        &mut self,
        matter: &Matter,
        avoid: &[Id],
        manner: Manner,
    ) -> Outcome<Vec<Draw>> {
        let unplaced = matter.within.is_none() && !matter.definite;
        match matter.dose {
            Some(Dose::Bare(_) | Dose::Vague) => return Err(no_amount(matter)),
            Some(Dose::Part) if unplaced && matter.name.is_some() => return Err(no_amount(matter)),
            None if matter.countable => return Err(no_amount(matter)),
            _ => {}
        }
        if let Some(listed) = self.listed_doses(matter, avoid) {
            let is_unmeasured = |own: &super::Listed| own.matter.exact().is_none();
            if matter.name.is_none()
                && (self.list_is_partial || self.listed_matter.iter().any(is_unmeasured))
            {
                let message = "the list of materials does not give an amount for each of these";
                return Err(matter.span.fault(
                    Code::MissingAmount,
                    message,
                    "list each like `20 g of sugar`",
                ));
            }
            self.draws_on_list = true;
            let draws = listed.iter().map(|own| self.draws(own, avoid, manner));
            return Ok(draws.collect::<Outcome<Vec<_>>>()?.concat());
        }
        let sources = match (&matter.within, &matter.name) {
            (None, Some(name)) if matter.exact().is_some() => {
                vec![self.supply_of(matter, name, avoid, manner)?]
            }
            (None, Some(name)) => {
                vec![Source::Vessel(self.vessel_of(matter, name, avoid, manner)?)]
            }
            _ => match self.same_source(matter, avoid, manner) {
                Some(source) => vec![source],
                None => self.holders(matter, avoid)?.into_iter().map(Source::Vessel).collect(),
            },
        };
        sources.into_iter().map(|from| self.draw(matter, from)).collect()
    }

    fn draw(&mut self, matter: &Matter, from: Source) -> Outcome<Draw> {
        let held = match from {
            Source::Stock(substance) => vec![substance],
            Source::Vessel(id) => self.entities[id].holds.clone(),
        };
        let amount = match (&matter.dose, from) {
            (Some(Dose::Exact(dose)), _) => {
                self.amount(dose, held.first().copied().filter(|_| held.len() == 1))?
            }
            (_, Source::Stock(_)) => return Err(no_amount(matter)),
            (Some(Dose::Share(share)), _) if !(*share > 0.0 && *share <= 1.0) => {
                return Err(matter.span.fault(
                    Code::BadAmount,
                    "this is not a part of what there is",
                    "give a share up to 100%",
                ));
            }
            (Some(Dose::Share(share)), _) => Amount::Share(*share),
            (Some(Dose::Part), _) => {
                self.assume("“Some” is taken as half.".into());
                Amount::Share(0.5)
            }
            _ => Amount::All,
        };
        let name = matter.name.as_ref().map(|name| name.text.clone());
        let singled_out = |name: &String| {
            held.len() > 1
                && !says_solution(name)
                && (matter.within.is_none() || matter.exact().is_some())
        };
        let only = name.filter(singled_out).filter(|name| {
            !self.is_qualitative && held.iter().any(|own| self.is_called(*own, name, true))
        });
        Ok(Draw { from, amount, span: matter.span, only, of_the_rest: matter.remaining })
    }

    /// "The rest", "10 g more", and a second "20 mL of it", all come from where the last came from.
    fn same_source(&self, matter: &Matter, avoid: &[Id], manner: Manner) -> Option<Source> {
        let (source, was_unnamed) = self.focus.source?;
        let by_pronoun = matter.within.as_deref().is_some_and(Thing::is_it);
        let unsaid = matter.within.is_none() && !matter.definite && matter.dose.is_some();
        let held = self.focus.held.filter(|id| !self.entities[*id].is_empty());
        let is_meant = match source {
            Source::Vessel(id) => {
                let remaining = matter.remaining && (by_pronoun || matter.within.is_none());
                let just_drawn = matches!(self.last_act(), Some(super::Act::Transfer(_)));
                let again = by_pronoun && was_unnamed && just_drawn && matter.dose.is_some();
                let is_free = !self.entities[id].is_empty() && !avoid.contains(&id);
                (unsaid || remaining || again) && is_free && held.is_none_or(|held| held == id)
            }
            // "Pour 20 mL into a flask" is of what has just been made.
            Source::Stock(_) => {
                unsaid && held.is_none() && (matter.more || manner.as_before || !manner.pours)
            }
        };
        is_meant.then_some(source)
    }

    /// What "the salt" or "the ingredients" stand for in a list of materials.
    fn listed_for(&self, matter: &Matter, avoid: &[Id]) -> Vec<usize> {
        if matter.within.is_some() || matter.exact().is_some() {
            return Vec::new();
        }
        let words = |name: &Name| {
            name.text.to_lowercase().split(' ').map(str::to_owned).collect::<Vec<_>>()
        };
        let nothing_else =
            self.entities.iter().enumerate().all(|(id, own)| own.is_empty() || avoid.contains(&id));
        let mut found: Vec<usize> = (0..self.listed_matter.len())
            .filter(|at| {
                let listed = &self.listed_matter[*at];
                let is_meant = match (&matter.name, &listed.matter.name) {
                    (Some(said), Some(own)) => {
                        words(said).iter().all(|word| words(own).contains(word))
                            || are_synonyms(&said.text, &own.text)
                    }
                    (None, Some(_)) => matter.definite && (matter.plural || nothing_else),
                    _ => false,
                };
                is_meant && listed.left > 0.0 && listed.matter.exact().is_some()
            })
            .collect();
        if let Some(said) = &matter.name
            && found.len() > 1
        {
            found.retain(|at| {
                self.listed_matter[*at]
                    .matter
                    .name
                    .as_ref()
                    .is_some_and(|own| words(own) == words(said))
            });
            found.truncate(1);
        }
        found
    }

    /// The same, as doses.
    fn listed_doses(&self, matter: &Matter, avoid: &[Id]) -> Option<Vec<Matter>> {
        let share = if let Some(Dose::Share(share)) = matter.dose { share } else { 1.0 };
        let dose = |at: usize| {
            let listed = &self.listed_matter[at];
            let mut own = Matter { span: matter.span, ..listed.matter.clone() };
            if let Some(Dose::Exact(dose)) = &mut own.dose {
                dose.value *=
                    if matter.remaining { share * listed.left } else { share.min(listed.left) };
            }
            own
        };
        let doses: Vec<_> = self.listed_for(matter, avoid).into_iter().map(dose).collect();
        (!doses.is_empty()).then_some(doses)
    }

    /// Counts a dose against the list of materials, so that "the rest" is right.
    fn use_listed(&mut self, matter: &Matter, name: &Name) {
        let Some(dose) = matter.exact() else { return };
        let said = name.text.to_lowercase();
        for listed in self.listed_matter.iter_mut().filter(|own| own.left > 0.0) {
            let is_same =
                listed.matter.name.as_ref().is_some_and(|own| own.text.to_lowercase() == said);
            if let Some(whole) = listed.matter.exact().filter(|_| is_same) {
                let part =
                    if whole.dimension == dose.dimension { dose.value / whole.value } else { 1.0 };
                listed.left = if part > listed.left - 1e-9 { 0.0 } else { listed.left - part };
                return;
            }
        }
    }

    /// The latest vessel that holds it; first of all, one that holds nothing else.
    fn holder_named(&self, name: &str, loosely: bool, avoid: &[Id]) -> Option<Id> {
        let order = self.focus.held.into_iter().chain(self.recent());
        let order: Vec<Id> = order.filter(|id| !avoid.contains(id)).collect();
        let find = |loosely: bool, pure: bool| {
            let fits = |id: &&Id| {
                self.holds_named(**id, name, loosely)
                    && (!pure || self.entities[**id].holds.len() == 1)
            };
            order.iter().find(fits).copied()
        };
        // "The salt solution" is the one that was made, and not the jar of salt.
        let is_dry =
            |id: &Id| self.entities[*id].holds.iter().all(|own| self.substances[*own].is_powder());
        let wet = |id: &Id| !(says_solution(name) && is_dry(id));
        let made =
            || order.iter().copied().find(|id| wet(id) && self.holds_named(*id, name, loosely));
        find(false, true).filter(wet).or_else(|| find(loosely, true).filter(wet)).or_else(made)
    }

    /// Where a stated amount of a named substance comes from.
    fn supply_of(
        &mut self,
        matter: &Matter,
        name: &Name,
        avoid: &[Id],
        manner: Manner,
    ) -> Outcome<Source> {
        let own_stock = (0..self.substances.len())
            .find(|own| self.substances[*own].reagent.name.eq_ignore_ascii_case(&name.text));
        let holder = self.holder_named(&name.text, matter.definite, avoid).filter(|id| {
            let entity = &self.entities[*id];
            let pure = entity.holds.len() == 1;
            let declared = pure && !entity.received;
            let is_store = [BOTTLE, JAR].contains(&entity.noun)
                || entity.changed
                || self.focus.held == Some(*id);
            let has_stock = own_stock.is_some_and(|own| self.substances[own].stock_is_definite)
                || self.listed_matter.iter().any(|own| {
                    own.matter
                        .name
                        .as_ref()
                        .is_some_and(|own| own.text.eq_ignore_ascii_case(&name.text))
                });
            let set_aside = entity.implied || self.focus.held == Some(*id);
            let made = !pure && says_solution(&name.text) && own_stock.is_none();
            made || (declared && (matter.definite || manner.pours || is_store))
                || (pure && matter.definite && (set_aside || (manner.pours && !has_stock)))
        });
        if let Some(id) = holder {
            self.assume(format!("The {} comes from the {}.", name.text, self.name(id)));
            return Ok(Source::Vessel(id));
        }
        let shortened = (0..self.substances.len())
            .filter(|own| self.is_called(*own, &name.text, true))
            .collect::<Vec<_>>();
        let earlier = shortened
            .first()
            .copied()
            .filter(|_| shortened.len() == 1 && own_stock.is_none() && matter.definite);
        let mixture =
            self.recent().find(|id| self.entities[*id].holds.len() > 1 && !avoid.contains(id));
        let is_new = earlier.is_none()
            && own_stock.is_none()
            && !self.listed_matter.iter().any(|own| {
                own.matter
                    .name
                    .as_ref()
                    .is_some_and(|own| own.text.eq_ignore_ascii_case(&name.text))
            });
        if let Some(id) = mixture
            .filter(|_| matter.definite && is_new && self.focus.working != avoid.first().copied())
        {
            let message =
                format!("cannot tell whether “{}” is what the {} holds", name.text, self.name(id));
            return Err(matter.span.fault(
                Code::UnclearReference,
                message,
                "write `of the mixture`, or leave out `the` for a new substance",
            ));
        }
        if let Some(id) = self.focus.held.filter(|id| {
            manner.pours
                && self.entities[*id].is_unknown()
                && !self.entities[*id].changed
                && self.entities[*id].named
                && !avoid.is_empty()
                && !avoid.contains(id)
        }) && matter.definite
        {
            self.stock_with(id, &Matter { dose: None, ..matter.clone() })?;
            return Ok(Source::Vessel(id));
        }
        self.use_listed(matter, name);
        let substance = earlier.unwrap_or_else(|| self.substance(name, matter.exact()));
        self.substances[substance].stock_is_definite |= matter.definite;
        Ok(Source::Stock(substance))
    }

    /// The vessel that holds a named substance, of which no amount is stated.
    fn vessel_of(
        &mut self,
        matter: &Matter,
        name: &Name,
        avoid: &[Id],
        manner: Manner,
    ) -> Outcome<Id> {
        let is_meant = matter.definite || manner.pours;
        if let Some(id) = self
            .holder_named(&name.text, true, avoid)
            .filter(|id| matter.definite || (is_meant && !self.entities[*id].received))
        {
            return Ok(id);
        }
        let plain = Matter { dose: None, ..matter.clone() };
        let held =
            self.focus.held.filter(|id| self.entities[*id].is_vessel() && !avoid.contains(id));
        if let Some(id) = held.filter(|id| {
            is_meant
                && self.entities[*id].is_unknown()
                && (self.is_qualitative || self.entities[*id].named)
        }) {
            self.stock_with(id, &plain)?;
            return Ok(id);
        }
        let is_used_up =
            (0..self.substances.len()).any(|own| self.is_called(own, &name.text, true));
        let is_formula =
            name.text.contains(|c: char| c.is_ascii_digit()) || says_solution(&name.text);
        let nothing_made = self.entities.iter().all(|own| own.holds.len() < 2)
            && held.is_none_or(|id| self.entities[id].is_empty());
        let is_distinct = nothing_made || known_as(&name.text).is_some_and(|_| is_formula);
        let pours_a_vessel = manner.pours || (is_formula && self.is_qualitative);
        if !(matter.definite && self.is_qualitative && pours_a_vessel && is_distinct) || is_used_up
        {
            return Err(no_amount(matter));
        }
        let id = self.supply_beaker();
        self.entities[id].said_empty = false;
        self.stock_with(id, &plain)?;
        if self.substances[self.entities[id].holds[0]].is_powder() {
            self.entities[id].noun = JAR;
        } else {
            self.entities[id].noun = BOTTLE;
        }
        self.mention(id);
        Ok(id)
    }

    /// The vessels that hold what the phrase names. They may be new, but they are not empty.
    pub fn holders(&mut self, matter: &Matter, avoid: &[Id]) -> Outcome<Vec<Id>> {
        let pronoun = Thing {
            span: matter.span,
            determiner: Determiner::Pronoun,
            plural: matter.plural,
            ..Thing::default()
        };
        let thing = match (matter.within.as_deref(), &matter.name) {
            (Some(thing), _) => thing,
            (None, None) => &pronoun,
            (None, Some(name)) => {
                let manner = Manner { pours: true, ..Manner::default() };
                let found = self.holder_named(&name.text, true, avoid);
                let made = self.focus.working.filter(|id| {
                    self.entities[*id].holds.len() > 1
                        && matter.definite
                        && known_as(&name.text).is_none_or(|_| !self.is_qualitative)
                });
                if let Some(id) = found.or(made.filter(|id| {
                    avoid.is_empty()
                        && !(0..self.substances.len())
                            .any(|own| self.is_called(own, &name.text, true))
                        && *id < self.entities.len()
                })) {
                    return Ok(vec![id]);
                }
                return match self.vessel_of(matter, name, avoid, manner) {
                    Ok(id) if says_solution(&name.text) || known_as(&name.text).is_some() => {
                        Ok(vec![id])
                    }
                    _ => {
                        let message = format!("there is no “{}” on the bench", name.text);
                        Err(matter.span.fault(Code::UnknownObject, message, "the bench has vessels, a rack, a rod, a spatula, mats and a balance; say which vessel holds a substance"))
                    }
                };
            }
        };
        let want = Want { not: avoid, contents: true, supplied: false };
        let ids = match (&matter.name, thing.determiner) {
            (None, Determiner::Pronoun) if !thing.plural => {
                let any = Want { not: &[], ..want };
                let has_some =
                    |id: &Id| !self.entities[*id].is_empty() || self.entities[*id].is_unknown();
                let held = self
                    .focus
                    .held
                    .filter(|id| self.entities[*id].is_vessel() && !self.entities[*id].is_empty());
                let best = self.focus.staged.or(held.filter(|id| {
                    !avoid.contains(id)
                        || self.likeliest(want).is_none_or(|own| self.entities[own].is_empty())
                }));
                let best = best.or(self.likeliest(want).filter(has_some)).or(self.likeliest(any));
                vec![best.ok_or_else(|| unclear(thing))?]
            }
            (Some(name), _) => self.holders_named(matter, name, thing, want)?,
            _ => self.vessels(thing, want)?,
        };
        ids.iter().try_for_each(|id| self.require_contents(*id))?;
        Ok(ids)
    }

    /// For "the water in the flask".
    fn holders_named(
        &mut self,
        matter: &Matter,
        name: &Name,
        thing: &Thing,
        want: Want,
    ) -> Outcome<Vec<Id>> {
        let plain = Matter { dose: None, within: None, countable: false, ..matter.clone() };
        let holding = Thing { holding: vec![plain.clone()], ..thing.clone() };
        let is_new = !(0..self.substances.len()).any(|own| self.is_called(own, &name.text, true));
        if thing.holding.is_empty() && !thing.plural && thing.determiner != Determiner::Pronoun {
            // "The oil from the tube", after another tube has been emptied, is a second tube.
            let spent = self.known(thing, want).is_some_and(|id| {
                self.entities[id].is_empty()
                    && !self.entities[id].is_unknown()
                    && !self.entities[id].received
                    && !self.entities[id].initial.is_empty()
            });
            let holds_it = self.known(&holding, want).is_some();
            if holds_it || (spent && is_new) {
                return self.vessels(&holding, want);
            }
        }
        let ids = self.vessels(thing, want)?;
        for &id in &ids {
            let entity = &self.entities[id];
            if entity.is_unknown() && !(entity.changed && entity.is_empty()) {
                if matter.exact().is_some() {
                    self.substance(name, matter.exact());
                }
                self.stock_with(id, &plain)?;
            } else if entity.is_empty() || self.holds_named(id, &name.text, true) {
                continue;
            } else if is_new && (entity.holds.len() > 1 || known_as(&name.text).is_none()) {
                self.assume(format!(
                    "“{}” is taken to be what the {} holds.",
                    name.text,
                    self.name(id)
                ));
            } else {
                let message = format!("the {} holds no {} at this point", self.name(id), name.text);
                return Err(matter.span.fault(
                    Code::NotEnough,
                    message,
                    "name the vessel that holds it",
                ));
            }
        }
        Ok(ids)
    }

    /// Whether the phrase stands for amounts in the list of materials that are still to be used.
    pub fn is_listed(&self, phrase: &Phrase) -> bool {
        matches!(phrase, Phrase::Matter(matter) if !self.listed_for(matter, &[]).is_empty())
    }

    /// Whether the phrase is about all of something that is in a vessel already.
    pub(super) fn already_in(&self, matter: &Matter) -> bool {
        let recalled = matter.definite
            && matter.exact().is_some()
            && matter.name.is_some()
            && matter.within.is_none();
        let whole = matches!(matter.dose, None | Some(Dose::All)) || recalled;
        let name = matter.name.as_ref().filter(|_| matter.within.is_none());
        whole
            && self.listed_for(matter, &[]).is_empty()
            && name.is_none_or(|name| self.holder_named(&name.text, true, &[]).is_some())
    }
}
