//! Which of the things on the bench fit a phrase, and which of those is the likeliest.

use super::{Draft, Entity, Id, Spot, Want};
use crate::grammar::lexicon::{self, BURETTE, Class, Noun, RACK, VESSEL};
use crate::grammar::{Description, Determiner, Matter, Size, Thing};

impl Draft {
    /// The thing on the bench that the phrase means, if it means one.
    pub(super) fn known(&self, thing: &Thing, want: Want) -> Option<Id> {
        let mut ids = self.matches(thing, want);
        let entity = |id: &Id| &self.entities[*id];
        let unused = |id: &&Id| !entity(id).used && entity(id).initial.is_empty();
        let latest = |ids: &[Id]| self.recent().find(|id| ids.contains(id)).or(ids.last().copied());
        let is_only = thing.noun.is_some_and(|noun| {
            noun == BURETTE
                || matches!(
                    noun.class,
                    Class::Balance
                        | Class::Bench
                        | Class::Spatula
                        | Class::Rod
                        | Class::Tool(_)
                        | Class::Station(_)
                        | Class::Spill
                )
        });
        if let Some(ordinal) = thing.description.ordinal {
            let own = ids.iter().find(|id| entity(id).description.ordinal == Some(ordinal));
            let unnumbered =
                |id: &&Id| entity(id).description.ordinal.is_none() && !want.not.contains(id);
            let mut all = self.matches(thing, Want { not: &[], ..want });
            // They are counted within the set that has been counted so far.
            let numbered = self
                .recent()
                .find(|id| all.contains(id) && entity(id).description.ordinal.is_some());
            let in_set = |id: &Id| numbered.is_some_and(|own| entity(&own).span == entity(id).span);
            if all.iter().filter(|id| in_set(id)).count() >= ordinal.max(2) {
                all.retain(in_set);
            }
            let counted = all.get(ordinal - 1).filter(unnumbered);
            let is_new = thing.determiner == Determiner::Indefinite
                && counted.is_none_or(|id| entity(id).used);
            return own.or(counted).copied().filter(|_| !is_new);
        }
        match thing.determiner {
            _ if is_only && thing.class() == Some(Class::Balance) => ids.first().copied(),
            _ if is_only => latest(&ids),
            Determiner::Pronoun => self.likeliest(want),
            Determiner::Indefinite if thing.description.tag.is_none() => None,
            Determiner::Another => {
                ids.iter().filter(|id| self.focus.group.contains(id)).find(unused).copied()
            }
            Determiner::One => ids.iter().find(|id| !entity(id).used).copied(),
            Determiner::Last => ids.into_iter().max_by_key(|id| self.rank(*id)),
            Determiner::Other => {
                // It is other than the one in this step, or else than the latest of its sort.
                let bare = Thing {
                    holding: Vec::new(),
                    empty: false,
                    at: None,
                    description: Description::default(),
                    ..thing.clone()
                };
                let sort = self.matches(&bare, Want::default());
                let this =
                    sort.iter().copied().find(|id| want.not.contains(id)).or_else(|| latest(&sort));
                ids.retain(|id| Some(*id) != this);
                latest(&ids)
            }
            Determiner::Definite | Determiner::Indefinite => {
                let narrow = |ids: &mut Vec<Id>, test: &dyn Fn(&Entity) -> bool| {
                    if ids.iter().any(|id| test(entity(id))) {
                        ids.retain(|id| test(entity(id)));
                    }
                };
                narrow(&mut ids, &|own| !want.contents || !own.is_empty() || own.is_unknown());
                narrow(&mut ids, &|own| own.named && own.description == thing.description);
                narrow(&mut ids, &|own| own.named && Some(own.noun) == thing.noun);
                narrow(&mut ids, &|own| !want.contents || !own.is_empty());
                latest(&ids).or_else(|| self.supplied(thing, want))
            }
        }
    }

    /// A vessel supplied for an earlier step, which this phrase could be naming.
    fn supplied(&self, thing: &Thing, want: Want) -> Option<Id> {
        let is_vessel = thing.names_vessel();
        let may = (want.supplied || want.contents) && is_vessel && thing.description.tag.is_none();
        let fits = |id: &Id| {
            let entity = &self.entities[*id];
            let set_aside = entity.is_staging && !want.contents;
            entity.implied
                && entity.is_vessel()
                && !set_aside
                && !want.not.contains(id)
                && self.is_in_state(*id, thing)
        };
        self.focus.working.filter(|id| may && fits(id))
    }

    /// All that fit the phrase, in the order of their first mention.
    pub(super) fn matches(&self, thing: &Thing, want: Want) -> Vec<Id> {
        let noun = thing.noun.or_else(|| self.understood_noun(thing));
        let fits = |id: &Id| {
            let entity = &self.entities[*id];
            let sort = match noun {
                Some(noun) if noun != VESSEL => {
                    entity.noun == noun
                        || (noun.covers(entity.noun) && !thing.is_exact)
                        || (noun == RACK
                            && entity.noun.class == Class::Station("retort stand")
                            && !thing.is_exact)
                        || (entity.noun == VESSEL
                            && matches!(noun.class, Class::Vessel(_))
                            && thing.description == Description::default()
                            && entity.description.tag.is_none())
                }
                _ => entity.is_vessel(),
            };
            let named = !(entity.implied && entity.is_vessel())
                || thing.description.tag.is_some()
                || noun == Some(VESSEL)
                || noun == Some(BURETTE);
            let free = !entity.is_gone && entity.twin_of.is_none() && !want.not.contains(id);
            sort && named
                && free
                && self.is_described(*id, &thing.description)
                && self.is_in_state(*id, thing)
        };
        (0..self.entities.len()).filter(fits).collect()
    }

    /// The vessels of its sort, itself included, by their tags, or as they were first mentioned.
    pub fn like(&self, id: Id) -> Vec<Id> {
        let own = &self.entities[id];
        let is_like = |other: &Entity| {
            other.noun == own.noun
                && other.description.tag.is_some() == own.description.tag.is_some()
                && !other.is_gone
        };
        let mut ids: Vec<Id> =
            (0..self.entities.len()).filter(|other| is_like(&self.entities[*other])).collect();
        ids.sort_by_key(|id| self.rank(*id));
        ids
    }

    /// Puts "A2" before "A10".
    fn rank(&self, id: Id) -> (Option<char>, Option<usize>) {
        let tag = self.entities[id].description.tag.as_deref().unwrap_or_default();
        let digits = tag.trim_start_matches(char::is_alphabetic);
        (
            tag.chars().next().filter(|own| own.is_alphabetic() && tag.len() <= digits.len() + 1),
            digits.parse().ok(),
        )
    }

    /// The noun that "the other one" leaves out.
    pub(super) fn understood_noun(&self, thing: &Thing) -> Option<&'static Noun> {
        let has_sizes = self.entities.iter().any(|own| own.description.size.is_some());
        let is_sort = |id: &Id| {
            let entity = &self.entities[*id];
            if thing.description.colour.is_some() {
                entity.description.colour.is_some()
            } else {
                entity.is_vessel()
                    && !entity.implied
                    && (thing.description.size.is_none()
                        || entity.description.size.is_some()
                        || !has_sizes)
            }
        };
        let grouped = self
            .focus
            .group
            .first()
            .copied()
            .filter(|_| thing.description == Description::default());
        let id = grouped
            .or_else(|| self.recent().find(is_sort))
            .filter(|_| thing.description.tag.is_none())?;
        Some(self.entities[id].noun)
    }

    fn is_described(&self, id: Id, said: &Description) -> bool {
        let entity = &self.entities[id];
        let own = &entity.description;
        if !entity.is_vessel()
            && !matches!(entity.noun.class, Class::Mat | Class::Rack | Class::Piece(_))
        {
            return true;
        }
        let by_capacity =
            own.capacity_ml.map(|ml| if ml > 200.0 { Size::Large } else { Size::Small });
        let size = said.size.is_none() || said.size == own.size.or(by_capacity);
        let colour = said
            .colour
            .is_none_or(|colour| own.colour == Some(colour) || self.holds_named(id, colour, true));
        let epithet = said.epithet.as_deref().is_none_or(|epithet| {
            own.epithet.as_deref().is_some_and(|own| variety(own) == variety(epithet))
                || own.tag.as_deref().is_some_and(|tag| tag.eq_ignore_ascii_case(epithet))
                || self.holds_named(id, epithet, true)
        });
        let capacity = said.capacity_ml.is_none() || said.capacity_ml == own.capacity_ml;
        size && colour
            && epithet
            && capacity
            && (said.grams.is_none() || said.grams == own.grams)
            && (said.tag.is_none() || said.tag == own.tag)
    }

    pub(super) fn is_in_state(&self, id: Id, thing: &Thing) -> bool {
        let entity = &self.entities[id];
        let holds = |matter: &Matter| match &matter.name {
            Some(name) => {
                let started_with = |own: &super::Initial| {
                    entity.is_empty() && self.is_called(own.substance, &name.text, false)
                };
                self.holds_named(id, &name.text, true) || entity.initial.iter().any(started_with)
            }
            None => !entity.is_empty(),
        };
        let is_at = |place: &Thing| match (self.place_of(id), place.class()) {
            _ if !entity.is_portable() => true,
            (Some(own), _) => self
                .matches(place, Want::default())
                .contains(&self.entities[own].twin_of.unwrap_or(own)),
            (None, Some(Class::Bench)) => true,
            (None, _) => entity.spot == Spot::Start,
        };
        thing.holding.iter().all(holds)
            && (!thing.empty || entity.is_empty())
            && thing.at.as_deref().is_none_or(is_at)
    }
}

/// One word for each variety of vessel that has several.
fn variety(epithet: &str) -> String {
    let epithet = epithet.to_lowercase();
    if lexicon::has("erlenmeyer|conical", &epithet) { "conical".into() } else { epithet }
}
