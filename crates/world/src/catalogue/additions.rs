//! The vessels and reagents that a user adds in a TOML file.

use std::sync::Arc;

use serde::Deserialize;

use super::{Catalogue, Model, Seat, vessels};
use crate::Reagent;
use crate::reagent::{Dosed, Entry, Identified};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    vessel: Vec<vessels::Entry>,
    #[serde(default)]
    reagent: Vec<toml::Table>,
}

impl Catalogue {
    /// With what the file adds; or else all that is wrong with the file, one sentence each.
    pub fn with_additions(mut self, text: &str) -> Result<Self, Vec<String>> {
        let file: File = labwright_formats::from_users_toml(text, VERSION)
            .map_err(|why| vec![format!("it {why}")])?;
        let mut problems = Vec::new();
        for entry in file.vessel {
            let model = entry.into_model().map_err(|error| error.to_string());
            problems.extend(model.and_then(|model| self.add_vessel(model)).err());
        }
        for (number, row) in (1..).zip(file.reagent) {
            let name = row.get("name").and_then(toml::Value::as_str);
            let called = name.map_or(format!("number {number}"), |name| format!("`{name}`"));
            let added = Entry::read(row).and_then(|entry| self.add_reagent(entry));
            problems.extend(added.err().map(|problem| format!("reagent {called} {problem}")));
        }
        if problems.is_empty() { Ok(self) } else { Err(problems) }
    }

    /// As [`Reagent::look_up`], with a user's reagents ahead of the built-in ones.
    pub fn look_up(&self, name: &str, dosed: Dosed) -> Identified<'_> {
        Reagent::look_up_with(name, dosed, &self.reagents)
    }

    fn add_reagent(&mut self, entry: Entry) -> Result<(), String> {
        if let Some(other) = self.reagents.iter().find(|other| other.shares_a_name_with(&entry)) {
            return Err(format!("shares a name with `{}`", other.reagent.name));
        }
        self.reagents.push(entry);
        Ok(())
    }

    /// It goes ahead of a built-in one of the same kind and size, and is so chosen first.
    fn add_vessel(&mut self, model: Model) -> Result<(), String> {
        let refuse = |problem: String| Err(format!("labware `{}` {problem}", model.id));
        let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphabetic);
        let alike = || self.models.iter().filter(|other| other.kind == model.kind);
        if model.id.is_empty() || self.get(&model.id).is_ok() {
            return refuse("needs an `id` that nothing else has".into());
        }
        if !model.kind.split([' ', '-']).all(is_word) || model.kind != model.kind.to_lowercase() {
            return refuse(
                "needs a `kind` in lower-case words, as a protocol would call it".into(),
            );
        }
        if alike()
            .any(|other| other.glassware.is_none() || other.fixed || other.dispenses.is_some())
        {
            return refuse(format!("cannot be a {}, which is more than a vessel", model.kind));
        }
        if alike().any(|other| other.needs_socket.is_some() != model.needs_socket.is_some()) {
            return refuse(format!(
                "must have a `round_bottom` if, and only if, every other {} has",
                model.kind
            ));
        }
        let racks = || self.models.iter().filter(|own| own.kind == "rack");
        // In a tighter hole it would jam.
        let takes = |seat: &Seat| seat.takes(&model) && seat.radius() >= model.radius() + 0.001;
        if model.needs_socket.is_some() && !racks().flat_map(|rack| &rack.seats).any(takes) {
            let width = |seat: &Seat| format!("{:.0}", 2000.0 * seat.radius());
            let widths: Vec<_> = racks().filter_map(|rack| rack.seats.first().map(width)).collect();
            return refuse(format!(
                "has a round bottom, and so must be 2 to 5 mm narrower than the holes of a rack, \
                 which are {} mm wide",
                widths.join(", ")
            ));
        }
        let is_after = |other: &Arc<Model>| {
            other.kind == model.kind && other.nominal_ml() >= model.nominal_ml()
        };
        let at = self.models.iter().position(is_after).unwrap_or(self.models.len());
        self.models.insert(at, Arc::new(model));
        Ok(())
    }
}
