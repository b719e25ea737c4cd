//! What the reader must know of a station before a model of it has been chosen.

use std::sync::{Mutex, PoisonError};

use labwright_world::Model;
use labwright_world::catalogue::Seat;

use super::lexicon::Class;
use Ability::{Door, FlatTop, OneLoad, Switch, Tempering};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ability {
    /// Things go on it, and not in it.
    FlatTop,
    OneLoad,
    Door,
    Switch,
    /// It heats or cools.
    Tempering,
}

const OF_NAMED_STATIONS: &[(&str, &[Ability])] = &[
    ("alcohol lamp", &[Switch, Tempering]),
    ("centrifuge", &[Door, Switch]),
    ("drawer", &[Door]),
    ("hot plate", &[FlatTop, OneLoad, Switch, Tempering]),
    ("ice bath", &[Tempering]),
    ("incubator", &[Door, Switch, Tempering]),
    ("magnetic stirrer", &[FlatTop, OneLoad, Switch]),
    ("oven", &[Door, Switch, Tempering]),
    ("pan balance", &[FlatTop]),
    ("retort stand", &[OneLoad]),
    ("spectrophotometer", &[OneLoad]),
    ("tripod", &[FlatTop, OneLoad]),
    ("water bath", &[Switch, Tempering]),
];

/// Of instruments that have no noun of their own. Their list is fixed when the program is built.
static LEARNED: Mutex<Vec<(String, Ability)>> = Mutex::new(Vec::new());

impl Class {
    pub fn has(self, ability: Ability) -> bool {
        let Self::Station(kind) = self else { return false };
        match OF_NAMED_STATIONS.iter().find(|own| own.0 == kind) {
            Some((_, abilities)) => abilities.contains(&ability),
            None => {
                let learned = LEARNED.lock().unwrap_or_else(PoisonError::into_inner);
                learned.iter().any(|own| own.0 == kind && own.1 == ability)
            }
        }
    }
}

pub(super) fn learn(model: &Model) {
    let found = [
        (
            FlatTop,
            matches!(model.seats.first(), Some(Seat::Surface { .. })) && model.door().is_none(),
        ),
        (OneLoad, model.all_seats().count() == 1),
        (Door, model.door().is_some()),
        (Switch, model.switches),
        (Tempering, model.tempers.is_some()),
    ];
    let mut learned = LEARNED.lock().unwrap_or_else(PoisonError::into_inner);
    for (ability, _) in found.into_iter().filter(|own| own.1) {
        let entry = (model.kind.clone(), ability);
        if !learned.contains(&entry) {
            learned.push(entry);
        }
    }
}
