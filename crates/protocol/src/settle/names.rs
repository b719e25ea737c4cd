//! A name for each thing, and whatever a camera needs to tell it from its like.

use super::Item;
use crate::grammar::Size;
use crate::grammar::lexicon::{COLOURS, Class, VESSEL};
use crate::ground::{Draft, Entity, Id};
use crate::wording::number;

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

fn ordinal(number: usize) -> String {
    ORDINALS.get(number - 1).map_or_else(|| format!("no. {number}"), |word| (*word).into())
}

fn first_content(draft: &Draft, entity: &Entity) -> Option<String> {
    let initial = entity.initial.first().filter(|_| !entity.presumed)?;
    Some(draft.substances[initial.substance].reagent.name.clone())
}

fn plain_name(draft: &Draft, entity: &Entity, item: &Item) -> String {
    if let Some(substance) = item.stock_of {
        let name = &draft.substances[substance].reagent.name;
        return match entity.with_person {
            true => format!("person's {name}"),
            false if name.rsplit(' ').next() == Some("stock") => name.clone(),
            false => format!("{name} stock"),
        };
    }
    let own = &entity.description;
    let size = own.size.map(|size| match size {
        Size::Small => "small",
        Size::Medium => "medium",
        Size::Large => "large",
    });
    let noun = match (entity.noun.class, &item.model) {
        (Class::Rack | Class::Station(_), Some(model)) => model.kind.as_str(),
        _ if entity.noun == VESSEL => "beaker",
        _ => entity.noun.name,
    };
    let is_described = entity.is_vessel()
        || matches!(entity.noun.class, Class::Mat | Class::Rack | Class::Piece(_));
    let draws = item.model.as_ref().and_then(|own| own.draws.as_ref());
    if let Some(draws) = draws.filter(|own| own.tip.is_some() && entity.implied) {
        return format!("{} µL {noun}", number(draws.ml[1] * 1000.0));
    }
    if item.model.as_ref().is_some_and(|own| own.scoops && own.uncommon) {
        return format!("micro {noun}");
    }
    if !is_described {
        return noun.into();
    }
    let words = [
        entity.replaces.map(|_| "new".into()),
        own.ordinal.filter(|_| own.tag.is_none()).map(ordinal),
        own.grams.map(|grams| format!("{} g", number(grams))),
        size.map(Into::into),
        own.capacity_ml.map(|ml| format!("{} mL", number(ml))),
        own.colour.map(Into::into),
        own.epithet.clone(),
        Some(noun.into()),
        own.tag.clone(),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Unique among the things that are in the scene.
pub(super) fn assign(draft: &Draft, items: &[Item]) -> Vec<String> {
    let mut names: Vec<_> = draft
        .entities
        .iter()
        .zip(items)
        .map(|(entity, item)| plain_name(draft, entity, item))
        .collect();
    let namesakes = |names: &[String], id: Id| -> Vec<Id> {
        (0..names.len())
            .filter(|own| items[*own].model.is_some() && names[*own] == names[id])
            .collect()
    };
    let plain = names.clone();
    for (id, entity) in draft.entities.iter().enumerate() {
        let like = namesakes(&plain, id);
        let content = first_content(draft, entity).filter(|own| {
            like.iter()
                .filter(|other| {
                    first_content(draft, &draft.entities[**other]).as_ref() == Some(own)
                })
                .count()
                == 1
        });
        if let Some(content) = content.filter(|_| like.len() > 1 || entity.implied) {
            names[id] = format!("{} of {content}", plain[id]);
        }
    }
    let by_content = names.clone();
    for id in 0..names.len() {
        let like = namesakes(&by_content, id);
        // The text may have counted all of a set but one.
        let is_of_a_set =
            like.len() > 1 || by_content.contains(&format!("{} {}", ORDINALS[0], by_content[id]));
        let Some(place) = like.iter().position(|own| *own == id).filter(|_| is_of_a_set) else {
            continue;
        };
        let free = (place + 1..)
            .map(|number| format!("{} {}", ordinal(number), by_content[id]))
            .find(|name| !names.contains(name));
        names[id] = free.unwrap_or_default();
    }
    names
}

/// What is written on a vessel, where its shape alone would not say which it is.
pub(super) fn label(draft: &Draft, items: &[Item], names: &[String], id: Id) -> Option<String> {
    let (entity, item) = (&draft.entities[id], &items[id]);
    let (own, model) =
        (&entity.description, item.model.as_ref().filter(|own| entity.is_vessel() && !own.fixed)?);
    if let Some(substance) = item.stock_of {
        return Some(draft.substances[substance].reagent.name.clone());
    }
    let is_rival = |other: &Id| {
        *other != id
            && items[*other].stock_of.is_none()
            && items[*other].model.as_ref().is_some_and(|other| other.kind == model.kind)
    };
    let has_rival = (0..items.len()).any(|other| is_rival(&other));
    let numbered =
        ORDINALS.iter().position(|word| names[id].starts_with(word)).map(|at| (at + 1).to_string());
    let by_noun =
        (has_rival && !model.kind.contains(entity.noun.name)).then(|| entity.noun.name.to_owned());
    let marks = [own.tag.clone().or(numbered), first_content(draft, entity)];
    let marks: Vec<_> = marks.into_iter().flatten().collect();
    let other = || {
        own.colour.map(Into::into).or_else(|| own.epithet.clone().filter(|_| has_rival)).or(by_noun)
    };
    if marks.is_empty() { other() } else { Some(marks.join(" ")) }
}

/// sRGB for each mat. One of no stated colour gets one that no other has.
pub(super) fn colours(draft: &Draft) -> Vec<Option<[u8; 3]>> {
    let is_taken =
        |name: &str| draft.entities.iter().any(|own| own.description.colour == Some(name));
    let mut spare =
        COLOURS.iter().filter(|(name, _)| !is_taken(name)).chain(COLOURS.iter().cycle());
    let colour = |entity: &Entity| {
        let said = COLOURS.iter().find(|(name, _)| Some(*name) == entity.description.colour);
        (entity.noun.class == Class::Mat)
            .then(|| said.or_else(|| spare.next()))?
            .map(|(_, srgb)| *srgb)
    };
    draft.entities.iter().map(colour).collect()
}
