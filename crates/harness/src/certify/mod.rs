//! A task is certified when the expert passes, wrong runs fail and the pictures agree.

mod certificate;
mod diagnose;
mod mistakes;
mod recovery;
mod round;
mod wrong_run;

use labwright_world::Split;

use crate::{Observer, Start, Task};
pub use certificate::{Certificate, Certification, Recovery, Showcase, Skipped, WrongRun};
pub(crate) use diagnose::expert_passes;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CertifyOptions {
    pub seeds: usize,
    /// Any text but the empty one gives a private set of episodes.
    pub salt: String,
}

impl Default for CertifyOptions {
    fn default() -> Self {
        Self { seeds: 10, salt: String::new() }
    }
}

/// Certifies the task, or failing that a version of it with another style or a roomier bench.
///
/// If no version passes, the answer is about the task as it was given.
pub fn certify(task: &Task, options: &CertifyOptions, observer: Observer) -> Certification {
    let round = |task: Task, round: u32| {
        let (count, salt) = (options.seeds.max(1), options.salt.clone());
        let episodes = Episodes { split: Split::Certification(round), count, salt };
        round::certify(task, &episodes, observer)
    };
    let mut first = round(task.clone(), 0);
    let mut problem = diagnose::curable(&first.certificate);
    let mut recoveries = Vec::new();
    for (number, (changed, change)) in (1..).zip(recovery::versions(task)) {
        let Some(cured) = problem else { break };
        let mut next = round(changed, number);
        recoveries.push(Recovery { problem: cured, change, worked: next.certificate.certified });
        if next.certificate.certified {
            next.certificate.recoveries = recoveries;
            return next;
        }
        problem = diagnose::curable(&next.certificate);
    }
    first.certificate.recoveries = recoveries;
    first
}

/// The first `count` of a split.
struct Episodes {
    split: Split,
    count: usize,
    salt: String,
}

impl Episodes {
    fn start(&self, index: usize) -> Start {
        Start { split: self.split, index: index as u64, salt: self.salt.clone() }
    }
}
