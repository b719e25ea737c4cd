//! One episode, for an agent that someone else starts.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use labwright_adapters::mcp::Server;
use labwright_agent::{Session, Workspace};
use labwright_harness::score::Results;

use super::bench::{Bench, Driving};
use super::options::{ServeOptions, prices};
use crate::commands::evaluate::conclude;
use crate::{Error, Observer, Source};

/// Serves a workspace until it is stopped, and then judges the bench. `ready` is told its path.
pub fn serve(
    source: &Source,
    options: &ServeOptions,
    (interrupted, ready): (&AtomicBool, &dyn Fn(&Path)),
    observer: Observer,
) -> Result<Results, Error> {
    let bench = Bench::new(std::slice::from_ref(source), &options.conditions)?;
    if bench.tasks.len() > 1 {
        return Err(Error::Usage("`serve` takes one task, and that is a family of them".into()));
    }
    if options.mcp && bench.tasks[0].terms().bridge.is_some_and(|own| own.real) {
        return Err(Error::Usage("a real bench needs standard input for its prompts; drop --mcp, and have the agent start robot_mcp.py in the workspace".into()));
    }
    let mut settings = bench.settings("served".into(), 1);
    settings.agent.iter_mut().for_each(|own| own.mcp = options.mcp);
    bench.try_layouts(&settings)?;
    let workspace = fresh(&options.workspace)?;
    let output =
        options.output.as_ref().map(|own| bench.open(own, &settings, false)).transpose()?;

    let prices = prices(None)?;
    let driving = Driving {
        launcher: None,
        prices: &prices,
        experience: None,
        interrupted,
        observer: &|_| (),
    };
    let stop_file = workspace.path().join(Session::STOP_FILE);
    let stop = move || _ = fs::write(stop_file, "");
    let start = || {
        let server = Server::start(workspace.path(), options.mcp.then(|| Box::new(stop) as _));
        server.inspect(|_| ready(workspace.path()))
    };
    let trial = bench.conduct(&settings.keys()[0], &workspace, driving, start);
    let Some(output) = output else { return Ok(Results::new(settings, vec![trial.played.result])) };
    let results = Results::new(settings, vec![bench.keep(&output, trial)?]);
    conclude(&output, &results, observer).map(|()| results)
}

fn fresh(folder: &Path) -> Result<Workspace, Error> {
    let failed = |error| Error::io("write to", folder, error);
    fs::create_dir_all(folder).map_err(failed)?;
    if fs::read_dir(folder).map_err(failed)?.next().is_some() {
        let folder = folder.display();
        return Err(Error::Refused(format!(
            "{folder} is not empty\nGive a new folder to --workspace."
        )));
    }
    Workspace::open(folder).map_err(failed)
}
