use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{io, thread};

use labwright_bridge::conformance::{self, Check};
use labwright_bridge::{Bridge, Launch, offer, offer_to_host, person};
use labwright_harness::bridged::{self, Lab};
use labwright_harness::{AnyTask, Start, Task};
use serde::Serialize;

use crate::{BridgeOptions, Error, Source};

#[derive(Debug, Serialize)]
pub struct Conformance {
    /// No check has failed.
    pub ok: bool,
    pub tasks: Vec<Conformed>,
}

#[derive(Debug, Serialize)]
pub struct Conformed {
    pub task: String,
    pub checks: Vec<Check>,
}

/// Tries whether each task's back end does what the bridge protocol says.
pub fn conform(
    sources: &[Source],
    start: &Start,
    options: &BridgeOptions,
) -> Result<Conformance, Error> {
    let mut tasks = Vec::new();
    for task in options.tasks(sources)? {
        let checks = match &task {
            AnyTask::Lab(own) => ours(own, start),
            AnyTask::Bridged(own) => {
                own.admit(start, 2).map_err(Error::Refused)?;
                if own.pool.hello.real
                    && !person::prepare_bench("a trial of each joint, the fingers and the cameras")
                {
                    return Err(Error::Refused("the bench was not set up".into()));
                }
                own.pool
                    .with(&own.listed.name, |bridge| conformance::run(bridge, &own.reset(start)))
            }
        };
        tasks.push(Conformed { task: task.name().into(), checks: checks.map_err(Error::Outside)? });
    }
    Ok(Conformance {
        ok: tasks.iter().flat_map(|own| &own.checks).all(|own| own.ok != Some(false)),
        tasks,
    })
}

/// Offers our own tasks to the host that started this process, until it goes.
pub fn bridge(sources: &[Source]) -> Result<(), Error> {
    offer_to_host(Lab::new(Source::tasks(sources)?)).map_err(Error::Usage)
}

/// Through the protocol, like any other.
fn ours(task: &Task, start: &Start) -> Result<Vec<Check>, String> {
    let pair = || UnixStream::pair().map_err(|own: io::Error| own.to_string());
    let [(robot, its_robot), (referee, its_referee)] = [pair()?, pair()?];
    thread::scope(|scope| {
        scope.spawn(|| offer(Lab::new(vec![task.clone()]), [its_robot, its_referee]));
        let mut bridge =
            Bridge::over([robot, referee], Duration::from_secs_f64(Launch::USUAL_TIMEOUT_S))?;
        Ok(conformance::run(&mut bridge, &bridged::reset(&task.name, start)))
    })
}
