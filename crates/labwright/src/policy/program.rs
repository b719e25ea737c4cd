//! A program as a policy.

use std::path::PathBuf;
use std::time::Duration;

use labwright_adapters::python::{self, Interpreter};
use labwright_agent::{Cell, Python};
use labwright_harness::{AnyTask, Outcome, Perception, Picture, Played, Senses, Start};
use labwright_search::{Brief, Ending, Program, Recording, Runner, Segmenter};

use crate::Error;

/// Runs programs, each in a confined process of its own.
pub(crate) struct Stagehand {
    pub runner: Runner,
    segmenter: Option<Plugged>,
    senses: Senses,
}

struct Plugged(python::Segmenter);

impl Segmenter for Plugged {
    fn segment(&self, picture: &Picture, phrase: &str) -> Result<Vec<Vec<bool>>, String> {
        self.0.segment(picture, phrase)
    }
}

impl Stagehand {
    pub fn new(
        python: &Interpreter,
        perception: Perception,
        segmenter: Option<&str>,
        patience: Duration,
    ) -> Result<Self, Error> {
        let found = Python::find(python.program.as_deref()).map_err(Error::Outside)?;
        let load = |given: &str| {
            let target = given
                .strip_prefix("python:")
                .ok_or_else(|| Error::Usage("a segmenter is python:MODULE:NAME".into()))?;
            python::Segmenter::load(target, python).map(Plugged).map_err(Error::Outside)
        };
        let hidden: Vec<PathBuf> = crate::commands::simulator();
        let runner = Runner { cell: Cell::new(found, hidden, true), patience };
        Ok(Self {
            runner,
            segmenter: segmenter.map(load).transpose()?,
            senses: Senses { perception, ..Senses::default() },
        })
    }

    pub fn play(
        &self,
        program: &Program,
        (task, start): (&AnyTask, &Start),
        is_audited: bool,
    ) -> (Played, Recording) {
        let (instruction, time_scale) = match task {
            AnyTask::Lab(own) => (&own.instruction, own.scene.time_scale),
            AnyTask::Bridged(own) => (&own.listed.instruction, 1.0),
        };
        let brief = Brief {
            instruction,
            time_scale,
            segmenter: self.segmenter.as_ref().map(|own| own as _),
            is_audited,
        };
        let mut recording = Recording::default();
        let played = task.drive(start, self.senses, |robot| {
            recording = self.runner.run(program, robot, brief);
            match recording.ending {
                Ending::Finished => (Outcome::Failure, None),
                Ending::Broken(_) => (Outcome::Infrastructure, Some(recording.to_string())),
                _ => (Outcome::Failure, Some(recording.to_string())),
            }
        });
        // Why the world broke down is the host's to know.
        if matches!(played.result.outcome, Outcome::Infrastructure | Outcome::Intervention) {
            recording.ending =
                Ending::Broken(format!("the episode ended as {}", played.result.outcome));
        }
        (played, recording)
    }
}
