//! What a scene must be, whether the compiler wrote it or a person edited it.

use std::sync::Arc;

use super::{Filling, Scene, SceneObject};
use crate::catalogue::Role;
use crate::ink;
use crate::layout::allot;
use crate::{Catalogue, Mixture, Model};

/// Everything that is wrong, one sentence each.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", problems.join("\n"))]
pub struct SceneError {
    pub problems: Vec<String>,
}

impl From<String> for SceneError {
    fn from(problem: String) -> Self {
        Self { problems: vec![problem] }
    }
}

impl Scene {
    pub fn validate(&self, catalogue: &Catalogue) -> Result<(), SceneError> {
        let mut problems = self.own_problems();
        for object in &self.objects {
            let found = match catalogue.get(&object.model) {
                Ok(model) if self.has_props(catalogue) => {
                    vec![
                        self.check_contents(object, model),
                        self.check_prop(object, model, catalogue),
                    ]
                }
                Ok(model) => {
                    vec![
                        self.check_contents(object, model),
                        self.check_seat(object, model, catalogue),
                    ]
                }
                Err(unknown) => vec![Err(format!("cannot be made: {unknown}"))],
            };
            let named = |problem| format!("object `{}` {problem}", object.name);
            problems.extend(found.into_iter().filter_map(Result::err).map(named));
        }
        for (number, errand) in (1..).zip(&self.errands) {
            let named = |problem| format!("in errand {number}, the person {problem}");
            problems.extend(errand.check(self, catalogue).err().map(named));
        }
        if problems.is_empty() { Ok(()) } else { Err(SceneError { problems }) }
    }

    /// It is for a dexterity task.
    pub(crate) fn has_props(&self, catalogue: &Catalogue) -> bool {
        self.objects.iter().any(|own| catalogue.get(&own.model).is_ok_and(|own| own.prop.is_some()))
    }

    pub fn object(&self, name: &str) -> Option<&SceneObject> {
        self.objects.iter().find(|object| object.name == name)
    }

    /// What an object starts with, at this factor on its amounts.
    pub fn contents(&self, object: &SceneObject, factor: f64) -> Mixture {
        let mut contents = Mixture::default();
        for filling in &object.contents {
            if let Some(reagent) = self.reagents.iter().find(|own| own.name == filling.substance) {
                contents.add(Mixture::of(Arc::new(reagent.clone()), filling.grams * factor));
            }
        }
        contents
    }

    /// All that is on the bench at the start.
    pub fn spilled(&self) -> Mixture {
        self.contents(&SceneObject { contents: self.spills.clone(), ..SceneObject::default() }, 1.0)
    }

    fn own_problems(&self) -> Vec<String> {
        const MOST_DISTRACTORS: u32 = 20;
        let rules = [
            (self.time_scale.is_finite() && self.time_scale > 0.0, "`time_scale` must be above 0"),
            ((0.0..=0.5).contains(&self.variation.spacing), "`spacing` must be from 0 to 0.5 m"),
            (self.variation.distractors <= MOST_DISTRACTORS, "`distractors` must be 20 at most"),
            (self.variation.clutter <= MOST_DISTRACTORS, "`clutter` must be 20 at most"),
            (self.objects.iter().all(|own| !own.name.trim().is_empty()), "an object has no name"),
        ];
        let broken = rules.into_iter().filter(|(kept, _)| !kept);
        let mut problems: Vec<_> = broken.map(|(_, problem)| problem.to_owned()).collect();
        for (what, names) in [("objects", self.object_names()), ("reagents", self.reagent_names())]
        {
            let repeats = names.iter().enumerate().filter(|(at, name)| names[..*at].contains(name));
            problems.extend(repeats.map(|(_, name)| format!("two {what} are called `{name}`")));
        }
        for Filling { substance, grams } in &self.spills {
            if !self.reagent_names().contains(&substance.as_str()) {
                let known = listed(&self.reagent_names());
                problems
                    .push(format!("the spilled `{substance}` is no reagent; there is: {known}"));
            }
            if !(*grams > 0.0 && *grams <= 100.0) {
                problems
                    .push(format!("the spilled `{substance}` needs `grams` above 0, up to 100"));
            }
        }
        for reagent in &self.reagents {
            let named = |problem| format!("reagent `{}` {problem}", reagent.name);
            problems.extend(reagent.problem().map(named));
        }
        problems
    }

    fn check_contents(&self, object: &SceneObject, model: &Model) -> Result<(), String> {
        let [least, most] = object.fill.unwrap_or([1.0; 2]);
        if !(least > 0.0 && least <= most && most.is_finite()) {
            return Err("needs a `fill` of two numbers above 0, the smaller first".into());
        }
        for filling in &object.contents {
            let (substance, known) = (filling.substance.as_str(), self.reagent_names());
            if !known.contains(&substance) {
                let known = listed(&known);
                return Err(format!("holds `{substance}`, which is no reagent; there is: {known}"));
            }
            if !(filling.grams.is_finite() && filling.grams > 0.0) {
                return Err(format!("needs `grams` above 0 for `{substance}`"));
            }
        }
        let ml = self.contents(object, most).volume_ml();
        match &model.cavity {
            None if !object.contents.is_empty() => {
                Err(format!("has contents, but a {} holds nothing", model.kind))
            }
            Some(cavity) if ml > cavity.brim_ml() => Err(format!(
                "starts with up to {ml:.1} mL, but `{}` is full at {:.1} mL",
                model.id,
                cavity.brim_ml()
            )),
            _ => Ok(()),
        }
    }

    fn check_prop(
        &self,
        object: &SceneObject,
        model: &Model,
        catalogue: &Catalogue,
    ) -> Result<(), String> {
        let role = model.role().ok_or("is labware, which cannot share a bench with props")?;
        if role == Role::Board && !object.label.as_deref().is_none_or(ink::can_be_written) {
            return Err(format!("needs a `label` of 1 to {} capitals", ink::MOST_LETTERS));
        }
        if role == Role::Towel && self.objects.len() > 1 {
            return Err("is a towel, which needs the bench to itself".into());
        }
        let Some(on) = &object.on else { return Ok(()) };
        let base = self.object(on).and_then(|base| catalogue.get(&base.model).ok());
        let is_alone = self.objects.iter().filter(|own| own.on == object.on).count() == 1;
        let fits = is_alone && base.and_then(|base| model.seat_on(base)).is_some();
        fits.then_some(())
            .ok_or_else(|| format!("is on `{on}`, but only a part starts on its own base"))
    }

    fn check_seat(
        &self,
        object: &SceneObject,
        model: &Model,
        catalogue: &Catalogue,
    ) -> Result<(), String> {
        if object.with_person {
            return object
                .on
                .as_ref()
                .map_or(Ok(()), |on| Err(format!("is with the person, and so not on `{on}`")));
        }
        let holders = || {
            let fit = catalogue.models().filter(|own| own.has_room_for(model));
            listed(&fit.map(|own| own.id.as_str()).collect::<Vec<_>>())
        };
        let Some(on) = &object.on else {
            return match model.needs_socket {
                Some(_) => Err(format!("cannot stand alone; put it `on` one of: {}", holders())),
                None => Ok(()),
            };
        };
        let Some(holder) = self.object(on) else {
            let known = listed(&self.object_names());
            return Err(format!("is on `{on}`, which is no object; there is: {known}"));
        };
        let beneath = |own: &&SceneObject| self.object(own.on.as_ref()?);
        if std::iter::successors(Some(holder), beneath).nth(self.objects.len()).is_some() {
            return Err(format!("is on `{on}`, but nothing under it stands on the bench"));
        }
        // An unknown model is reported with its own object.
        let Ok(holder) = catalogue.get(&holder.model) else { return Ok(()) };
        let seats = holder.all_seats().count();
        if let Some(seat) = object.seat.filter(|&seat| seat >= seats) {
            return Err(format!("is in seat {seat} of `{on}`, which has {seats}, counted from 0"));
        }
        let fits = model.fixed || holder.has_room_for(model);
        if !fits || allot(holder, &[(model, object.seat)]).is_none() {
            return Err(format!("does not fit on `{on}`; it fits on: {}", holders()));
        }
        let others = self.objects.iter().filter(|other| other.on == object.on);
        let others = others.filter_map(|own| Some((&**catalogue.get(&own.model).ok()?, own.seat)));
        let room = allot(holder, &others.collect::<Vec<_>>()).is_some();
        if room { Ok(()) } else { Err(format!("has no room on `{on}` beside the others there")) }
    }

    fn object_names(&self) -> Vec<&str> {
        self.objects.iter().map(|object| object.name.as_str()).collect()
    }

    fn reagent_names(&self) -> Vec<&str> {
        self.reagents.iter().map(|reagent| reagent.name.as_str()).collect()
    }
}

fn listed(names: &[&str]) -> String {
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}
