//! A task of ours or of a bridge's, played in the same ways.

use labwright_robot::{Description, Exposure, Robot};
use labwright_world::Start;

use crate::bridged::{BridgedEpisode, BridgedTask};
use crate::score::TaskTerms;
use crate::{Driver, Episode, Outcome, Perception, Played, Sensors, Solver, Task};

#[derive(Clone)]
pub enum AnyTask {
    Lab(Box<Task>),
    Bridged(BridgedTask),
}

/// What a solver's cameras are like.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Senses {
    pub sensors: Sensors,
    pub perception: Perception,
}

/// The outcome and its cause, unless the judge decides otherwise.
pub type Conclusion = (Outcome, Option<String>);

impl Senses {
    pub(crate) fn allowed(self, exposures: &[Exposure]) -> Vec<Exposure> {
        let has_masks = self.perception == Perception::Masks;
        exposures
            .iter()
            .map(|own| Exposure { masks: own.masks && has_masks, ..own.clone() })
            .collect()
    }
}

impl AnyTask {
    pub fn name(&self) -> &str {
        match self {
            Self::Lab(own) => &own.name,
            Self::Bridged(own) => &own.name,
        }
    }

    pub fn lab(&self) -> Option<&Task> {
        if let Self::Lab(own) = self { Some(own) } else { None }
    }

    pub fn terms(&self) -> TaskTerms {
        match self {
            Self::Lab(own) => TaskTerms::of(own),
            Self::Bridged(own) => own.terms(),
        }
    }

    /// A bridge has to set up a scene in order to say.
    pub fn robot(&self) -> Result<Description, String> {
        match self {
            Self::Lab(own) => Ok(own.robot()),
            Self::Bridged(own) => own.survey(|robot| Ok(robot.description().clone())),
        }
    }

    /// For a solver that is stopped once it has succeeded.
    pub fn play(&self, start: &Start, solver: &dyn Solver) -> Played {
        match self {
            Self::Lab(own) => Episode::play(own, start, |episode| solver.drive(own, episode)),
            Self::Bridged(own) => {
                BridgedEpisode::play(own, start, |episode| solver.drive_bridged(own, episode))
            }
        }
    }

    /// For a solver that says itself when it has finished. The bench is judged as it leaves it.
    pub fn drive(
        &self,
        start: &Start,
        senses: Senses,
        solver: impl FnOnce(&mut dyn Robot) -> Conclusion,
    ) -> Played {
        match self {
            Self::Lab(own) => Episode::play(own, start, |episode| {
                let mut driver = Driver::new(episode, senses);
                let (outcome, cause) = solver(&mut driver);
                driver.conclude(outcome, cause);
            }),
            Self::Bridged(own) => BridgedEpisode::play(own, start, |episode| {
                if episode.sense(senses) {
                    let conclusion = solver(episode);
                    episode.conclude(conclusion);
                }
            }),
        }
    }
}
