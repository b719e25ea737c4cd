//! What a vessel holds.

use std::sync::Arc;

use crate::reagent::Phase;
use crate::{ROOM_CELSIUS, Reagent};

#[derive(Debug, Clone, PartialEq)]
pub struct Portion {
    pub reagent: Arc<Reagent>,
    /// All that is present, dissolved or not.
    pub grams: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mixture {
    portions: Vec<Portion>,
    celsius: f64,
}

impl Default for Mixture {
    fn default() -> Self {
        Self { portions: Vec::new(), celsius: ROOM_CELSIUS }
    }
}

impl Mixture {
    pub fn of(reagent: Arc<Reagent>, grams: f64) -> Self {
        Self { celsius: reagent.celsius, portions: vec![Portion { reagent, grams }] }
    }

    pub fn portions(&self) -> &[Portion] {
        &self.portions
    }

    pub fn celsius(&self) -> f64 {
        self.celsius
    }

    pub fn grams(&self) -> f64 {
        self.portions.iter().map(|portion| portion.grams).sum()
    }

    /// The room it takes up, with the air between the grains of a powder.
    pub fn volume_ml(&self) -> f64 {
        self.portions.iter().map(|portion| portion.grams / portion.reagent.grams_per_ml).sum()
    }

    /// It heaps and slides rather than flows.
    pub fn is_powder(&self) -> bool {
        self.portions.iter().all(|portion| portion.reagent.phase == Phase::Powder)
    }

    /// Removes the same share of everything, from 0 to 1.
    pub fn take(&mut self, share: f64) -> Self {
        let mut taken = self.clone();
        for (kept, taken) in self.portions.iter_mut().zip(&mut taken.portions) {
            taken.grams *= share;
            kept.grams -= taken.grams;
        }
        taken
    }

    pub fn add(&mut self, other: Self) {
        for portion in other.portions {
            match self.portions.iter_mut().find(|own| own.reagent.name == portion.reagent.name) {
                Some(own) => own.grams += portion.grams,
                None => self.portions.push(portion),
            }
        }
    }

    /// Lets `lab_seconds` pass. `agitation` is 0 at rest and about 1 under brisk stirring.
    pub fn advance(&mut self, lab_seconds: f64, _agitation: f64) {
        self.celsius += (ROOM_CELSIUS - self.celsius) * (1.0 - (-lab_seconds / 1500.0).exp());
    }
}
