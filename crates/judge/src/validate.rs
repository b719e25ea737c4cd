//! What a specification must be, whether it was derived or a person edited it.

use labwright_world::{Catalogue, Model, Scene};

use crate::Specification;

/// Everything that is wrong, one sentence each.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", problems.join("\n"))]
pub struct SpecificationError {
    pub problems: Vec<String>,
}

impl Specification {
    /// Objects whose models the catalogue lacks are for the scene's own validator to report.
    pub fn validate(&self, scene: &Scene, catalogue: &Catalogue) -> Result<(), SpecificationError> {
        let objects = scene.objects.iter().filter_map(|object| {
            Some((object.name.as_str(), &**catalogue.get(&object.model).ok()?))
        });
        self.validate_on(&Bench(objects.collect()))
    }

    pub(crate) fn validate_on(&self, bench: &Bench) -> Result<(), SpecificationError> {
        let steps = (1..).zip(&self.steps).filter_map(|(number, step)| {
            let problem = step.check.predicate().validate(bench).err()?;
            Some(format!("step {number} (line {}): {problem}", step.line))
        });
        let rest = [
            require(!self.steps.is_empty(), "there are no steps, so doing nothing would pass"),
            self.throughout.validate().map_err(|problem| format!("throughout: {problem}")),
            self.ending.validate().map_err(|problem| format!("ending: {problem}")),
        ];
        let problems: Vec<_> = steps.chain(rest.into_iter().filter_map(Result::err)).collect();
        if problems.is_empty() { Ok(()) } else { Err(SpecificationError { problems }) }
    }
}

/// The objects that a specification may name.
pub(crate) struct Bench<'a>(pub Vec<(&'a str, &'a Model)>);

impl Bench<'_> {
    /// The named object's model, if it can do what is needed.
    pub fn able(
        &self,
        name: &str,
        to: &str,
        can: impl Fn(&Model) -> bool,
    ) -> Result<&Model, String> {
        let Some(&(_, model)) = self.0.iter().find(|(own, _)| *own == name) else {
            let known: Vec<_> = self.0.iter().map(|(name, _)| *name).collect();
            return Err(format!(
                "there is no object called `{name}`; there is: {}",
                known.join(", ")
            ));
        };
        if can(model) { Ok(model) } else { Err(format!("`{name}` cannot {to}")) }
    }

    pub fn carried(&self, name: &str) -> Result<&Model, String> {
        self.able(name, "be carried", Model::can_be_carried)
    }

    pub fn vessel(&self, name: &str) -> Result<&Model, String> {
        self.able(name, "hold liquid or powder", |model| model.cavity.is_some())
    }
}

pub(crate) fn require(is_so: bool, problem: &str) -> Result<(), String> {
    if is_so { Ok(()) } else { Err(problem.to_owned()) }
}

pub(crate) fn positive(fields: &[(&str, f64)]) -> Result<(), String> {
    match fields.iter().find(|(_, value)| !(value.is_finite() && *value > 0.0)) {
        Some((name, value)) => Err(format!("`{name}` must be above 0, and is {value}")),
        None => Ok(()),
    }
}
