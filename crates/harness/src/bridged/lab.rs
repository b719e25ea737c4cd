//! Our own lab behind the bridge protocol, for other hosts and for the conformance test.

use labwright_bridge::Backend;
use labwright_bridge::wire::{self, Hello, Judgement, PROTOCOL, Ray, Reset, Trace};
use labwright_robot::{ACTION_HZ, Fault, Robot};
use labwright_world::Start;

use crate::{Driver, Episode, Outcome, Perception, Senses, Task, engine};

pub struct Lab {
    tasks: Vec<Task>,
    driver: Option<Driver<Episode>>,
}

impl Lab {
    pub fn new(tasks: Vec<Task>) -> Self {
        Self { tasks, driver: None }
    }

    fn driver(&mut self) -> Result<&mut Driver<Episode>, Fault> {
        self.driver.as_mut().ok_or_else(|| Fault::BadRequest("it has not been reset".into()))
    }
}

impl Backend for Lab {
    fn hello(&self) -> Hello {
        Hello {
            protocol: PROTOCOL,
            name: "lab".into(),
            versions: [("engine".into(), engine().hash)].into(),
            real: false,
        }
    }

    fn tasks(&self) -> Vec<wire::Task> {
        let listed = |own: &Task| wire::Task {
            name: own.name.clone(),
            instruction: own.instruction.clone(),
            seconds: Some(own.max_actions as f64 / ACTION_HZ),
            ..wire::Task::default()
        };
        self.tasks.iter().map(listed).collect()
    }

    fn reset(&mut self, Reset { task, split, index, salt, .. }: &Reset) -> Result<(), Fault> {
        let unknown = || Fault::BadRequest(format!("there is no task called `{task}`"));
        let task = self.tasks.iter().find(|own| own.name == *task).ok_or_else(unknown)?;
        let split = split.parse().map_err(|own| Fault::BadRequest(format!("{own}")))?;
        let episode = Episode::new(task, &Start { split, index: *index, salt: salt.clone() });
        let episode = episode.map_err(|own| Fault::BadRequest(own.to_string()))?;
        self.driver = Some(Driver::new(
            episode,
            Senses { perception: Perception::Masks, ..Senses::default() },
        ));
        Ok(())
    }

    fn judge(&mut self) -> Result<Judgement, Fault> {
        let driver = self.driver()?;
        let (result, state_hash) = (driver.foresee(), Some(driver.episode().sim().state_hash()));
        Ok(Judgement {
            success: result.outcome == Outcome::Success,
            detail: result.failure.map(|own| own.message),
            state_hash,
        })
    }

    fn trace(&mut self, rays: &[Ray]) -> Result<Trace, Fault> {
        let sim = self.driver()?.episode().sim();
        let distances = rays.iter().map(|[from, along]| sim.trace((*from).into(), (*along).into()));
        // Ours come from the same kinematics, so they would prove nothing.
        Ok(Trace { distances: distances.collect(), grasp_points: Vec::new() })
    }

    fn robot(&mut self) -> Result<&mut dyn Robot, Fault> {
        Ok(self.driver()?)
    }
}
