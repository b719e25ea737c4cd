//! The command line.

mod arguments;
mod diagnostics;
mod meter;
mod page;
mod replies;
mod suites;

use std::ffi::OsString;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::Parser;
use labwright_harness::Start;
use serde::Serialize;

use crate::{Episodes, Error, Observer, RunOptions, SuiteOptions, json_bytes, with_threads};
use arguments::{Arguments, Command};
use meter::Meter;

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
    let meter = Meter::new();
    let work = || with_threads(jobs, || answer(command, &|progress| meter.show(progress)));
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Outside("labwright stopped on a fault of its own".into())));
    drop(meter);

    match outcome {
        Ok(answer) if json => print(io::stdout(), answer.json, answer.status),
        Ok(answer) => print(anstream::stdout(), answer.text, answer.status),
        Err(error) if json => {
            print(io::stdout(), json_bytes(&error.to_json()), error.exit_status())
        }
        Err(error) => print(anstream::stderr(), diagnostics::error(&error), error.exit_status()),
    }
}

fn answer(command: Command, observer: Observer) -> Result<Answer, Error> {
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
        Command::Certify { suite, output, only, seeds, salt, reports, reviewer } => {
            let (salt, reviewer) = (salt.unwrap_or_default(), reviewer.into());
            let options = SuiteOptions { suite, only, seeds, salt, reports, reviewer };
            let reply = crate::certify(&options, &output, observer)?;
            Answer::new(reply.certified, &reply, suites::certified)
        }
        Command::Show { task, output, start } => {
            let shown = crate::show(&task.into(), &start.into(), output.as_deref())?;
            Answer::new(true, &shown, replies::shown)
        }
        Command::Eval { task, policy, episodes, output, start } => {
            let Start { split, index, salt } = start.into();
            let episodes = Episodes { split, first: index, count: episodes, salt };
            let output = output.as_deref();
            let results = crate::evaluate(&task.into(), policy, &episodes, output, observer)?;
            Answer::new(true, &results, |results| replies::evaluated(results, policy, output))
        }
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
