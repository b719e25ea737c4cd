//! The command line.

mod agents;
mod arguments;
mod bridges;
mod diagnostics;
mod meter;
mod page;
mod replies;
mod scores;
mod searches;
mod signals;
mod suites;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::Parser;
use serde::Serialize;

use crate::{
    Asked, Error, Merged, Observer, RunOptions, Source, SuiteOptions, json_bytes, with_threads,
};
use arguments::{Arguments, Command};
pub use meter::Meter;

/// A command's answer, both for scripts and for people.
struct Answer {
    status: u8,
    json: Vec<u8>,
    text: String,
}

impl Answer {
    fn new<T: Serialize>(yes: bool, reply: &T, describe: impl Fn(&T) -> String) -> Self {
        Self { status: u8::from(!yes), json: json_bytes(reply), text: describe(reply) }
    }
}

/// Does what `arguments` ask, of which the first is the program's name, and gives the exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let Arguments { command, json, jobs } = match Arguments::try_parse_from(&arguments) {
        Ok(parsed) => parsed,
        Err(error) => return explain_usage(&error, arguments.iter().any(|word| word == "--json")),
    };
    let is_raw = json || matches!(command, Command::Work | Command::Robot { .. });
    // Standard output is then the MCP client's.
    let is_mcp = matches!(&command, Command::Serve { options, .. } if options.mcp);
    let _scratch = command.aftermath().and_then(|aftermath| {
        signals::stop_cleanly(move || {
            drop(Meter::default());
            refuse(&Error::Interrupted(aftermath), json);
        })
    });
    let meter = Meter::default();
    let work = || with_threads(jobs, || answer(command, json, &|progress| meter.show(progress)));
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Outside("labwright stopped on a fault of its own".into())));
    crate::output::wait_if_stopping();
    drop(meter);

    match outcome {
        Ok(answer) if is_mcp => print(anstream::stderr(), answer.text, answer.status),
        Ok(answer) if is_raw => print(io::stdout(), answer.json, answer.status),
        Ok(answer) => print(anstream::stdout(), answer.text, answer.status),
        Err(error) => refuse(&error, json && !is_mcp),
    }
}

fn refuse(error: &Error, json: bool) -> u8 {
    match json {
        true => print(io::stdout(), json_bytes(&error.to_json()), error.exit_status()),
        false => print(anstream::stderr(), diagnostics::error(error), error.exit_status()),
    }
}

fn answer(command: Command, json: bool, observer: Observer) -> Result<Answer, Error> {
    Ok(match command {
        Command::Check { task } => {
            let checked = crate::check(&task.into())?;
            Answer::new(checked.check.ok, &checked, replies::checked)
        }
        Command::Run { task, output, seeds, salt, reviewer } => {
            let (salt, reviewer) = (salt.unwrap_or_default(), reviewer.into());
            let options = RunOptions { output, seeds, salt, reviewer };
            let ran = crate::run(&task.into(), &options, observer)?;
            Answer::new(ran.certificate.certified, &ran, replies::ran)
        }
        Command::List { suite } => Answer::new(true, &crate::list(suite)?, suites::listed),
        Command::Certify { suite, output, only, seeds, salt, reports, reviewer, placement } => {
            let asked =
                Asked { seeds, salt: salt.unwrap_or_default(), reports, reviewer: reviewer.into() };
            let options = SuiteOptions { suite, only, asked, placement };
            let reply = crate::certify(&options, &output, observer)?;
            Answer::new(reply.certified, &reply, suites::certified)
        }
        Command::Show { task, output, start, bridge } => {
            let (source, start, output) = (Source::from(task), start.into(), output.as_deref());
            if bridge.bridge.is_some() || source.outside().is_some() {
                return Ok(Answer::new(
                    true,
                    &crate::show_bridged(&source, &start, output, &bridge)?,
                    bridges::shown,
                ));
            }
            let shown = crate::show(&source, &start, output)?;
            Answer::new(true, &shown, replies::shown)
        }
        Command::Demos { tasks, options } => {
            Answer::new(true, &crate::demos(&tasks.sources(), &options, observer)?, scores::dataset)
        }
        Command::Eval { tasks, options } => {
            let results = crate::evaluate(&tasks.sources(), &options, observer)?;
            Answer::new(true, &results, |own| scores::evaluated(own, options.output.as_deref()))
        }
        Command::Trial { sources, reading, options } => {
            let sources: Vec<_> = sources.given().map(|own| reading.source(own)).collect();
            let results = crate::trial(&sources, &options, &signals::interruption(), observer)?;
            Answer::new(true, &results, |own| scores::evaluated(own, Some(&options.output)))
        }
        Command::Search { source, reading, options } => {
            let searched = crate::search(&reading.source(source.given()), &options, observer)?;
            Answer::new(true, &searched, |own| searches::searched(own, &options.output))
        }
        Command::Knowledge { command } => {
            Answer::new(true, &crate::knowledge(&command, observer)?, searches::known)
        }
        Command::Serve { task, options } => {
            let ready = |path: &_| agents::announce(path, json || options.mcp);
            let results =
                crate::serve(&task.into(), &options, (&signals::interruption(), &ready), observer)?;
            Answer::new(true, &results, |own| scores::evaluated(own, options.output.as_deref()))
        }
        Command::Robot { command, arguments, arm, workspace } => {
            agents::relayed(crate::robot(workspace.as_deref(), &arm, &command, &arguments))
        }
        Command::Freeze { folder } => Answer::new(true, &crate::freeze(&folder)?, agents::frozen),
        Command::Compare { a, b } => {
            Answer::new(true, &crate::compare(&a, &b)?, |own| scores::compared(own, [&a, &b]))
        }
        Command::Merge { parts, output } => {
            let merged = crate::merge(&parts, output.as_deref(), observer)?;
            Answer::new(merged.is_whole(), &merged, |own| match own {
                Merged::Results(own) => scores::evaluated(own, output.as_deref()),
                Merged::Dataset(own) => scores::dataset(own),
                Merged::Suite(own) => suites::certified(own),
            })
        }
        Command::Replay { folder, bridge } => {
            let replayed = crate::replay(&folder, &bridge, observer)?;
            Answer::new(replayed.ok, &replayed, scores::replayed)
        }
        Command::Install { suite, python } => Answer::new(
            true,
            &crate::install(suite, python.as_deref(), observer)?,
            bridges::installed,
        ),
        Command::Conform { sources, start, bridge } => {
            let sources: Vec<_> = sources.given().map(Source::from).collect();
            let conformance = crate::conform(&sources, &start.into(), &bridge)?;
            Answer::new(conformance.ok, &conformance, bridges::conformed)
        }
        Command::Bridge { sources, reading } => {
            crate::bridge(&sources.given().map(|own| reading.source(own)).collect::<Vec<_>>())?;
            Answer::new(true, &serde_json::json!({ "ok": true }), |_| String::new())
        }
        Command::Work => Answer { status: 0, json: crate::job::work()?, text: String::new() },
        Command::Export { task, output, start } => {
            let exported = crate::export(&task.into(), &start.into(), &output)?;
            Answer::new(true, &exported, replies::exported)
        }
        Command::Doctor => {
            let health = crate::doctor();
            let status = if health.ok { 0 } else { 3 };
            Answer { status, ..Answer::new(true, &health, replies::health) }
        }
    })
}

/// Covers `--help` and `--version` too, which are no errors.
fn explain_usage(error: &clap::Error, json: bool) -> u8 {
    let text = error.render();
    if !error.use_stderr() {
        return print(anstream::stdout(), text.ansi().to_string(), 0);
    }
    let usage = Error::Usage(text.to_string().trim_start_matches("error: ").trim_end().into());
    if json {
        print(io::stdout(), json_bytes(&usage.to_json()), usage.exit_status())
    } else {
        print(anstream::stderr(), text.ansi().to_string(), usage.exit_status())
    }
}

/// Gives `status` back unless the answer was lost. A reader that has had enough lost nothing.
fn print(mut stream: impl Write, answer: impl AsRef<[u8]>, status: u8) -> u8 {
    match stream.write_all(answer.as_ref()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let error = Error::Outside(format!("cannot print the answer: {error}"));
            write!(anstream::stderr(), "{}", diagnostics::error(&error)).ok();
            error.exit_status()
        }
        _ => status,
    }
}
