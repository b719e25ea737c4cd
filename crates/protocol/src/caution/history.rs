//! What each vessel holds at the start, and after each addition.

use labwright_world::person::Deed;
use labwright_world::{Catalogue, Mixture};

use crate::Operation;
use crate::diagnostic::Span;
use crate::settle::Settled;
use crate::validate::Bench;

pub(super) struct History {
    /// In the order of the steps.
    pub states: Vec<State>,
}

pub(super) struct State {
    pub vessel: String,
    /// With all that can dissolve dissolved.
    pub contents: Mixture,
    /// The line of the step that brought it about, and the millilitres that the step moved.
    pub addition: Option<(usize, f64)>,
}

impl History {
    pub fn of(settled: &Settled, catalogue: &Catalogue) -> Self {
        let state = |vessel: &str, contents: &Mixture, addition| {
            let mut contents = contents.clone();
            contents.settle();
            State { vessel: vessel.into(), contents, addition }
        };
        let mut bench = Bench::new(&settled.scene, catalogue, 0.5);
        let filled = bench.things.iter().filter(|thing| thing.contents.grams() > 0.0);
        let mut states: Vec<_> = filled.map(|own| state(own.name, &own.contents, None)).collect();
        for step in &settled.procedure.steps {
            // Its faults are found later.
            let _ = bench.play(&step.operation, Span::default());
            if let Operation::Transfer { to, .. } | Operation::Attend { deed: Deed::Add { to, .. } } =
                &step.operation
                && let Some(thing) = bench.things.iter().find(|thing| thing.name == to)
            {
                states.push(state(to, &thing.contents, Some((step.line, bench.moved.volume_ml()))));
            }
        }
        Self { states }
    }
}

impl State {
    pub fn is_mixture(&self) -> bool {
        self.contents.portions().len() > 1
    }

    /// The volumes of the liquids that went in, which is all that some recipes count.
    pub fn liquids_ml(&self) -> f64 {
        self.contents.portions().iter().filter_map(|portion| portion.ml()).sum()
    }
}
