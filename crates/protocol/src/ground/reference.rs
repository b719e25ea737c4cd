//! Which things a phrase means: ones already on the bench, or new ones.

use super::substances::known_as;
use super::{Draft, Id};
use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::lexicon::{
    BEAKER, BURETTE, Class, VESSEL, VOLUMETRIC_FLASK, WASTE, WELL, WELL_PLATE, has,
};
use crate::grammar::{Description, Determiner, Matter, Name, Thing, is_well_tag};
use crate::verbs;

pub(super) use crate::limits::{MOST_AT_ONCE, MOST_THINGS};

/// What the verb needs of the thing, which helps to tell which is meant.
#[derive(Clone, Copy, Default)]
pub(crate) struct Want<'a> {
    /// These have another part in the same step.
    pub not: &'a [Id],
    /// It is to be poured from or mixed.
    pub contents: bool,
    /// It may be a vessel that was supplied earlier, which the text now names.
    pub supplied: bool,
}

impl Draft {
    pub fn resolve(&mut self, thing: &Thing, want: Want) -> Outcome<Vec<Id>> {
        match thing.class() {
            Some(Class::Absent) => return Err(verbs::beyond_bench(thing.span, "this equipment")),
            Some(Class::Elsewhere) => return Err(verbs::beyond_bench(thing.span, "this place")),
            Some(Class::Closure | Class::Tip | Class::Button) => {
                let message = "this is part of something else, and cannot be used like that";
                return Err(thing.span.fault(Code::WrongTool, message, "name the thing itself"));
            }
            _ => {}
        }
        let mut ids = if thing.determiner == Determiner::Pronoun {
            self.pronoun(thing, want)?
        } else if thing.plural {
            self.several(thing, want)?
        } else {
            vec![self.one(thing, want)?]
        };
        if let Some(except) = thing.except.as_deref() {
            let spared = self.resolve(except, Want::default())?;
            ids.retain(|id| !spared.contains(id));
        }
        self.group(&ids);
        Ok(ids)
    }

    /// As [`Self::resolve`], for things that must be vessels.
    pub fn vessels(&mut self, thing: &Thing, want: Want) -> Outcome<Vec<Id>> {
        let ids = self.resolve(thing, want)?;
        match ids.iter().find(|id| !self.entities[**id].is_vessel()) {
            None => Ok(ids),
            Some(id) => {
                let message = format!("the {} is not a vessel, and holds nothing", self.name(*id));
                Err(thing.span.fault(Code::WrongTool, message, "name a vessel, like `the beaker`"))
            }
        }
    }

    /// Remembers the things of one clause as "them".
    pub fn group(&mut self, ids: &[Id]) {
        let first_times = ids.iter().enumerate().filter(|(at, id)| !ids[..*at].contains(id));
        let ids: Vec<Id> = first_times.map(|(_, id)| *id).collect();
        if ids.len() > 1 {
            self.focus.group = ids;
        }
    }

    fn pronoun(&mut self, thing: &Thing, want: Want) -> Outcome<Vec<Id>> {
        let is_sort = |own: &super::Entity| own.is_vessel() || (own.is_piece() && !want.contents);
        let free = |id: &Id| {
            is_sort(&self.entities[*id]) && !self.entities[*id].is_gone && !want.not.contains(id)
        };
        let filled = |id: &Id| !want.contents || !self.entities[*id].is_empty();
        if !thing.plural {
            return self.likeliest(want).map(|id| vec![id]).ok_or_else(|| unclear(thing));
        }
        let group = &self.focus.group;
        let still_apart = group.iter().all(|id| filled(id) || self.entities[*id].is_unknown());
        let is_current = self.recent().find(free).is_some_and(|id| group.contains(&id));
        if group.len() > 1 && group.iter().all(free) && still_apart && is_current {
            return Ok(group.clone());
        }
        let all: Vec<Id> = (0..self.entities.len()).filter(free).filter(filled).collect();
        match all.len() {
            // Two substances in one vessel are still "them".
            1 | 2 => Ok(all),
            _ if group.len() > 1 && group.iter().all(free) && still_apart => Ok(group.clone()),
            3.. if all.iter().all(|id| self.entities[*id].noun == self.entities[all[0]].noun) => {
                Ok(all)
            }
            _ => Err(unclear(thing)),
        }
    }

    /// The vessel that "it" stands for.
    pub(super) fn likeliest(&self, want: Want) -> Option<Id> {
        let is_sort =
            |own: &super::Entity| own.is_vessel() && ![BURETTE, WASTE].contains(&own.noun);
        let free = |id: &Id| is_sort(&self.entities[*id]) && !want.not.contains(id);
        let filled = |id: &Id| !self.entities[*id].is_empty();
        let unknown = |id: &Id| self.entities[*id].is_unknown() && !self.entities[*id].changed;
        if !want.contents {
            return self.focus.held.filter(free).or_else(|| self.recent().find(free));
        }
        let held = self.focus.held.filter(|id| free(id) && (filled(id) || unknown(id)));
        let latest = self.recent().find(free).filter(|id| self.is_qualitative && unknown(id));
        let first = |test: &dyn Fn(&Id) -> bool| self.recent().filter(free).find(|id| test(id));
        held.or(latest)
            .or_else(|| first(&filled))
            .or_else(|| first(&unknown))
            .or_else(|| first(&|_| true))
    }

    fn several(&mut self, thing: &Thing, want: Want) -> Outcome<Vec<Id>> {
        let single = Thing { plural: false, count: None, ..thing.clone() };
        if thing.count.unwrap_or(thing.variants.len()) > MOST_AT_ONCE {
            let message = format!("the bench has room for {MOST_AT_ONCE} of these at most");
            return Err(thing.span.fault(Code::TooLong, message, "use fewer"));
        }
        if !thing.variants.is_empty() {
            if thing.count.is_some_and(|count| count != thing.variants.len()) {
                return Err(unclear(thing));
            }
            let own = |single: &Thing| {
                let is_named =
                    single.description.tag.is_some() || single.description.ordinal.is_some();
                let determiner = if is_named { Determiner::Definite } else { single.determiner };
                self.one(&Thing { determiner, ..single.clone() }, want)
            };
            return thing.singles().iter().map(own).collect();
        }
        let mut ids = match thing.determiner {
            Determiner::Indefinite | Determiner::Another => Vec::new(),
            _ => self.matches(thing, want),
        };
        if thing.determiner == Determiner::Other {
            let latest = self.recent().find(|id| ids.contains(id)).filter(|_| want.not.is_empty());
            ids.retain(|id| Some(*id) != latest);
        }
        let listed = self.list.count_like(thing);
        let count =
            thing.count.unwrap_or(if ids.len() > 1 { ids.len() } else { ids.len() + listed });
        if ids.len() > count
            && self.focus.group.len() == count
            && self.focus.group.iter().all(|id| ids.contains(id))
        {
            return Ok(self.focus.group.clone());
        }
        if ids.len() > count || count < 2 {
            let hint = "say how many there are, like `the two beakers`, or name each";
            return Err(thing.span.fault(
                Code::UnclearReference,
                "cannot tell which ones are meant",
                hint,
            ));
        }
        // "Two tubes of oil and water" does not say which holds what.
        if thing.holding.len() > 1 && ids.len() < count && thing.holding.len() != count {
            return Err(unclear(thing));
        }
        while ids.len() < count {
            let own = thing.holding.get(ids.len()).filter(|_| thing.holding.len() > 1);
            let holding = own.map_or_else(|| thing.holding.clone(), |own| vec![own.clone()]);
            ids.push(self.introduce(&Thing { holding, ..single.clone() })?);
        }
        Ok(ids)
    }

    fn one(&mut self, thing: &Thing, want: Want) -> Outcome<Id> {
        self.number_off(thing);
        self.pick_from_a_set(thing, want);
        let known = self.known(thing, want).or_else(|| self.first_supplied(thing, want));
        let id = match known.map_or_else(|| self.of_the_set(thing, want), |id| Ok(Some(id)))? {
            Some(id) => {
                let rivals =
                    self.matches(thing, want).len() > 1 && thing.description.ordinal.is_none();
                if rivals
                    && thing.determiner == Determiner::Definite
                    && self.entities[id].is_vessel()
                {
                    let noun = thing.noun.map_or("vessel", |noun| noun.name);
                    self.assume(format!("“The {noun}” is taken to be the {}.", self.name(id)));
                }
                self.learn(id, thing)?;
                id
            }
            None => {
                let twice = |id: &Id| {
                    self.entities[*id].description == thing.description
                        && Some(self.entities[*id].noun) == thing.noun
                        && !self.entities[*id].implied
                };
                let plain = thing.determiner == Determiner::Definite
                    && thing.holding.is_empty()
                    && !thing.empty
                    && thing.at.is_none();
                if plain && let Some(id) = want.not.iter().find(|id| twice(id)) {
                    let message = format!("this is the {} again", self.name(*id));
                    return Err(thing.span.fault(
                        Code::UnclearReference,
                        message,
                        "for a second one, write `another` or `the other`",
                    ));
                }
                self.introduce(thing)?
            }
        };
        self.mention(id);
        Ok(id)
    }

    /// Takes in what a later mention adds.
    fn learn(&mut self, id: Id, thing: &Thing) -> Outcome {
        let entity = &mut self.entities[id];
        if let Some(noun) = thing.noun.filter(|noun| {
            *noun != VESSEL && ((entity.implied && entity.is_vessel()) || entity.noun == VESSEL)
        }) {
            (entity.noun, entity.description) = (noun, thing.description.clone());
            (entity.implied, entity.is_staging) = (false, false);
        }
        entity.description.ordinal = entity.description.ordinal.or(thing.description.ordinal);
        entity.said_empty |= thing.empty;
        entity.is_exact |= thing.is_exact;
        self.learn_state(id, thing);
        match thing.at.as_deref() {
            Some(place) if self.place_of(id).is_none() => self.start_at(id, place),
            _ => Ok(()),
        }
    }

    pub(super) fn introduce(&mut self, thing: &Thing) -> Outcome<Id> {
        if self.entities.len() >= MOST_THINGS {
            let message = format!("this makes more than {MOST_THINGS} things on the bench");
            return Err(thing.span.fault(Code::TooLong, message, "split the protocol in parts"));
        }
        let well = thing.description.tag.as_deref().filter(|tag| is_well_tag(tag)).map(|_| WELL);
        let Some(noun) = thing.noun.or(well).or_else(|| self.understood_noun(thing)) else {
            let hint = "name it with its kind, like `beaker A`";
            return Err(thing.span.fault(
                Code::UnclearReference,
                "cannot tell what this stands for",
                hint,
            ));
        };
        if let (Some(words), Class::Balance | Class::Station(_)) =
            (&thing.description.epithet, noun.class)
        {
            self.assume(format!("The {words} {0} is taken as an ordinary {0}.", noun.name));
        }
        // After a volumetric flask, "a second 100 mL flask" is one too.
        let is_further =
            thing.description.ordinal > Some(1) || thing.determiner == Determiner::Another;
        let last = self.recent().map(|id| self.entities[id].noun).find(|own| noun.covers(own));
        let is_volumetric =
            is_further && !thing.is_exact && thing.description.capacity_ml.is_some();
        let noun = last.filter(|own| is_volumetric && *own == VOLUMETRIC_FLASK).unwrap_or(noun);
        // In "from one small beaker into the other", both are small.
        let like = self
            .recent()
            .find(|id| self.entities[*id].noun == noun)
            .filter(|_| thing.noun.is_none() && thing.determiner == Determiner::Other);
        let mut thing = Thing { noun: Some(noun), ..thing.clone() };
        thing.description.size =
            thing.description.size.or(like.and_then(|id| self.entities[id].description.size));
        self.list.complete(&mut thing);
        let is_drinkware = has("cup|glass|shaker|jug|bowl", noun.name);
        let names_contents = |epithet: &mut String| {
            let is_known =
                (0..self.substances.len()).any(|own| self.is_called(own, epithet, false));
            !is_drinkware
                && (is_known || known_as(epithet).is_some() || epithet.ends_with("solution"))
        };
        if thing.holding.is_empty()
            && !thing.empty
            && matches!(noun.class, Class::Vessel(_) | Class::Spill)
            && let Some(text) = thing.description.epithet.take_if(names_contents)
        {
            let name = Some(Name { text, celsius: None });
            thing.holding.push(Matter { span: thing.span, name, ..Matter::default() });
        }
        let id = self.add(noun, thing.description.clone());
        let entity = &mut self.entities[id];
        entity.span = thing.span;
        (entity.named, entity.said_empty) = (thing.determiner == Determiner::Definite, thing.empty);
        entity.is_exact = thing.is_exact;
        self.learn_state(id, &thing);
        if noun == WELL && thing.at.is_none() {
            self.entities[id].start = Some(self.the_only(WELL_PLATE));
        }
        self.mention(id);
        for matter in &thing.holding {
            self.stock_with(id, matter)?;
        }
        if let Some(place) = &thing.at {
            self.start_at(id, place)?;
            self.mention(id);
        }
        Ok(id)
    }

    /// Takes a statement such as "the flask holds water" as being about a known vessel if it can.
    pub fn declare(&mut self, thing: &Thing) -> Outcome<Vec<Id>> {
        let bare = Thing { holding: Vec::new(), ..thing.clone() };
        let is_pronoun = thing.determiner == Determiner::Pronoun;
        let known = match thing.determiner {
            _ if thing.holding.is_empty() && !is_pronoun => Vec::new(),
            Determiner::Pronoun => self.resolve(&bare, Want::default())?,
            Determiner::One => self
                .matches(&bare, Want::default())
                .into_iter()
                .filter(|id| self.entities[*id].is_unknown())
                .take(1)
                .collect(),
            _ if thing.plural && thing.determiner == Determiner::Definite => {
                self.matches(&bare, Want::default())
            }
            _ if thing.plural => Vec::new(),
            _ => self.known(&bare, Want::default()).into_iter().collect(),
        };
        if known.is_empty() {
            return self.resolve(thing, Want::default());
        }
        for &id in &known {
            self.learn(id, &bare)?;
            if self.entities[id].is_unknown() {
                thing.holding.iter().try_for_each(|matter| self.stock_with(id, matter))?;
            } else if !self.is_in_state(id, thing)
                || thing.holding.iter().any(|own| own.dose.is_some())
            {
                let message =
                    format!("what the {} holds follows from the steps before", self.name(id));
                return Err(thing.span.fault(
                    Code::UnclearReference,
                    message,
                    "leave this out, or write `another` for a second one",
                ));
            }
        }
        Ok(known)
    }

    /// Gives the tag to a vessel that has none yet, if the phrase fits one.
    pub fn label(&mut self, thing: &Thing) -> Outcome<Vec<Id>> {
        let description = Description { tag: None, ..thing.description.clone() };
        let bare = Thing { description, variants: Vec::new(), ..thing.clone() };
        let mut untagged = self.matches(&bare, Want::default());
        untagged.retain(|id| self.entities[*id].description.tag.is_none());
        let tags: Vec<_> =
            thing.singles().into_iter().filter_map(|own| own.description.tag).collect();
        if thing.determiner == Determiner::Definite && untagged.len() >= tags.len() {
            let first = untagged.len() - tags.len();
            for (id, tag) in untagged[first..].iter().zip(tags) {
                self.entities[*id].description.tag = Some(tag);
            }
        }
        self.resolve(thing, Want { supplied: true, ..Want::default() })
    }

    /// A beaker for a step that names no vessel.
    pub fn supply_beaker(&mut self) -> Id {
        let id = self.supply(BEAKER);
        self.entities[id].said_empty = true;
        id
    }
}

pub(super) fn unclear(thing: &Thing) -> Fault {
    thing.span.fault(
        Code::UnclearReference,
        "cannot tell what this stands for",
        "name it, like `the small beaker`",
    )
}
