//! Environments of one task, stepped together on threads of their own.

use std::sync::Arc;

use labwright_harness::score::TaskTerms;
use labwright_harness::{ACTION_HZ, Environment, Eyes, Moment, Picture, Setup, Split};
use rayon::ThreadPool;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Error, Sight, Source, count};

#[derive(Debug, Clone, Deserialize)]
pub struct EnvironmentOptions {
    #[serde(flatten)]
    pub sight: Sight,
    pub split: Split,
    pub salt: String,
    /// In place of the task's own limit.
    pub max_steps: Option<usize>,
    pub depth: bool,
    pub count: usize,
    /// If none: as many as there are cores.
    pub jobs: Option<usize>,
}

pub struct Environments {
    setup: Setup,
    members: Vec<Environment>,
    threads: usize,
    /// With the process that made it, as a fork leaves the threads behind.
    pool: Option<(u32, ThreadPool)>,
}

impl Environments {
    pub fn new(source: &Source, options: &EnvironmentOptions) -> Result<Self, Error> {
        let members = count("environments", options.count, 4096)?;
        let (_, mut task) = source.task()?;
        task.max_actions =
            count("steps", options.max_steps.unwrap_or(task.max_actions), usize::MAX)?;
        let (eyes, space) =
            (options.sight.eyes(&task.robot())?, options.sight.action_space.unwrap_or_default());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let setup = Setup {
            task: Arc::new(task),
            split: options.split,
            salt: options.salt.clone(),
            space,
            eyes,
            depth: options.depth,
        };
        Ok(Self {
            members: (0..members).map(|_| Environment::new(setup.clone())).collect(),
            threads: count("threads", options.jobs.unwrap_or(cores), 1024)?.min(members),
            setup,
            pool: None,
        })
    }

    pub fn describe(&self) -> Value {
        let Setup { task, space, eyes, .. } = &self.setup;
        json!({
            "task": TaskTerms::of(task),
            "control_hz": ACTION_HZ,
            "cameras": eyes.cameras,
            "size": eyes.size,
            "action_space": space,
            "action": space.dimensions(&task.robot()),
            "state": space.of_state().dimensions(&task.robot()),
        })
    }

    /// Each member begins the episode that it is given, or else takes the action that it is given.
    /// If any action is refused, none moves.
    pub fn advance(
        &mut self,
        orders: &[(Option<u64>, Option<Vec<f32>>)],
    ) -> Result<Vec<Option<Moment>>, Error> {
        if orders.len() != self.members.len() {
            return Err(Error::Usage(format!(
                "there are {} environments, not {}",
                self.members.len(),
                orders.len()
            )));
        }
        for (member, order) in self.members.iter().zip(orders) {
            if let (None, Some(action)) = order {
                member.admit(action).map_err(Error::Usage)?;
            }
        }
        let advance =
            |member: &mut Environment, order: &(Option<u64>, Option<Vec<f32>>)| match order {
                (Some(index), _) => member.reset(*index).map(Some),
                (None, action) => action.as_ref().map(|own| member.step(own)).transpose(),
            };
        self.each(orders, advance)
    }

    /// One picture of each member, through its rig's first camera.
    pub fn look(&mut self, size: [u32; 2]) -> Result<Vec<Picture>, Error> {
        let robot = self.setup.task.robot();
        let eyes = Eyes::new(&robot, Some(&[robot.cameras[0].name.clone()]), size)
            .map_err(Error::Usage)?;
        self.each(&vec![(); self.members.len()], |own, ()| Ok(own.look(&eyes)?.remove(0)))
    }

    /// Frees the simulators and the threads. A reset makes new ones.
    pub fn close(&mut self) {
        self.members.fill_with(|| Environment::new(self.setup.clone()));
        self.forget_lost_threads();
        self.pool = None;
    }

    fn forget_lost_threads(&mut self) {
        std::mem::forget(self.pool.take_if(|(maker, _)| *maker != std::process::id()));
    }

    /// Has each member work on its own order.
    fn each<O: Sync, T: Send>(
        &mut self,
        orders: &[O],
        work: impl Fn(&mut Environment, &O) -> Result<T, String> + Sync,
    ) -> Result<Vec<T>, Error> {
        let work = |(member, order)| work(member, order).map_err(Error::Refused);
        if self.threads == 1 {
            return self.members.iter_mut().zip(orders).map(work).collect();
        }
        self.forget_lost_threads();
        let (_, pool) = match &mut self.pool {
            Some(own) => own,
            none => none.insert((std::process::id(), crate::pool(self.threads)?)),
        };
        pool.install(|| self.members.par_iter_mut().zip(orders).with_max_len(1).map(work).collect())
    }
}
