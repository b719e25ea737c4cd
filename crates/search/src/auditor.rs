//! Judges a failed rollout from what the host recorded, whatever the program's verifiers said.

use serde::{Deserialize, Serialize};

use crate::Program;
use crate::recording::{Ending, Event, Recording, StageRecord};

/// In metres. Fingers that end nearer than this hold nothing.
const NOTHING: f64 = 0.0012;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    /// The earliest that went wrong, counted from 0. None if nothing shows which.
    pub stage: Option<usize>,
    /// `not-found`, `no-route`, `blocked`, `bumped`, `empty-grip`, `slipped`, `unverified`,
    /// `crashed` or `unexplained`.
    pub diagnosis: String,
    pub reason: String,
    /// For each stage of the program: `pass`, `fail` or `skipped`, which is a failure too.
    pub verdicts: Vec<String>,
}

pub(crate) fn audit(program: &Program, recording: &Recording) -> Audit {
    let findings: Vec<_> = recording.stages.iter().map(finding).collect();
    let last = recording.stages.len().saturating_sub(1);
    let ending = match &recording.ending {
        Ending::Finished => None,
        Ending::Unverified => Some("unverified"),
        Ending::Stopped { kind, .. } => Some(kind.as_str()),
        Ending::OutOfTime | Ending::Broken(_) => Some("crashed"),
    };
    let ending = ending.map(|own| (last, (own, recording.to_string())));
    // A bump may be harmless, so it is blamed only where nothing else is.
    let (grave, slight): (Vec<_>, Vec<_>) = findings
        .iter()
        .enumerate()
        .filter_map(|(at, own)| Some((at, own.clone()?)))
        .partition(|own| own.1.0 != "bumped");
    let first = grave.into_iter().chain(ending).chain(slight).next();
    let verdict = |at: usize| match &first {
        _ if at >= recording.stages.len() => "skipped",
        Some((blamed, _))
            if at == *blamed || (at == last && recording.ending != Ending::Finished) =>
        {
            "fail"
        }
        _ => "pass",
    };
    let verdicts = (0..program.stages.len()).map(|at| verdict(at).into()).collect();
    let unexplained = || {
        (
            "unexplained",
            "every stage was verified and shows no fault, and yet the task was not done".into(),
        )
    };
    let (diagnosis, reason) = first.clone().map_or_else(unexplained, |own| own.1);
    Audit { stage: first.map(|own| own.0), diagnosis: diagnosis.into(), reason, verdicts }
}

fn finding(stage: &StageRecord) -> Option<(&'static str, String)> {
    let name = &stage.name;
    let mut gripped = None;
    for event in &stage.events {
        match *event {
            Event::Slipped { from_m, to_m } => {
                return Some((
                    "slipped",
                    format!(
                        "in {name} the fingers closed from {:.1} to {:.1} mm during a move",
                        1e3 * from_m,
                        1e3 * to_m
                    ),
                ));
            }
            Event::Closed { width_m, .. } => gripped = Some(width_m),
            _ => {}
        }
    }
    // Shut fingers are also how a key is pressed, so only a stage that is to take something counts.
    if name.contains("_take_") && gripped.is_some_and(|own| own < NOTHING) {
        return Some(("empty-grip", format!("in {name} the fingers closed on nothing")));
    }
    if stage.is_something_there == Some(false) {
        return Some((
            "unverified",
            format!("after {name} nothing is seen where the fingers let go"),
        ));
    }
    let bumps = stage
        .events
        .iter()
        .filter_map(|own| if let Event::Bumped { newtons } = own { Some(*newtons) } else { None });
    bumps.reduce(f64::max).map(|own| ("bumped", format!("in {name} a free move met {own:.0} N")))
}
