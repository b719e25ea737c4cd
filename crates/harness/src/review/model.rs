//! A vision model's review, beside the geometric one.

use labwright_sim::look::{Image, Stage, View};
use serde::{Deserialize, Serialize};

use super::{Aspect, Finding};
use crate::{Certification, Observer, Progress};

/// Of each picture, in pixels.
const SIZE: [u32; 2] = [640, 480];

pub trait Reviewer {
    fn name(&self) -> &str;
    /// Its verdict, and what it saw. An error is a sentence on why there is no answer.
    fn look(&self, sight: &Sight) -> Result<(Verdict, String), String>;
}

/// One step, as a reviewer is shown it.
pub struct Sight<'a> {
    /// In plain words.
    pub step: String,
    pub objects: Vec<&'a str>,
    /// Close-ups of those objects: before, during and after.
    pub pictures: Vec<(&'static str, Image)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Agrees,
    Disagrees,
    /// It does not count against the task.
    Unsure,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Opinion {
    pub model: String,
    pub verdict: Verdict,
    pub said: String,
}

/// Shows the reviewer each step that has something to see, and adds its findings to the certificate.
/// It can deny a certificate and never grant one, so it is not asked about a task that has failed.
pub fn consult(
    reviewer: &dyn Reviewer,
    certification: &mut Certification,
    observer: Observer,
) -> Result<(), String> {
    let Certification { task, certificate, showcase } = &*certification;
    let Some(showcase) = showcase.as_ref().filter(|_| certificate.certified) else { return Ok(()) };
    let mut stage = Stage::new(&showcase.layout, &task.robot());
    let (total, mut findings) = (showcase.moments.len(), Vec::new());
    for (index, (step, moments)) in task.procedure.steps.iter().zip(&showcase.moments).enumerate() {
        observer(Progress { stage: crate::Stage::Review, done: index, total });
        let objects = step.operation.objects();
        if objects.is_empty() {
            continue;
        }
        let photograph = |(when, at): (_, usize)| {
            let truth = &showcase.truths[at];
            let shown: Vec<_> = objects.iter().filter_map(|name| truth.index_of(name)).collect();
            let view = View::free(stage.close_up(truth, &shown), SIZE[0], SIZE[1]).fine();
            let mut images = stage.draw(truth, &[view]).expect("a free view needs no camera");
            (when, images.remove(0))
        };
        let times =
            [("Before", moments.start), ("During", moments.telling), ("After", moments.end)];
        let pictures = times.map(photograph).into();
        let (verdict, said) =
            reviewer.look(&Sight { step: step.operation.to_string(), objects, pictures })?;
        let opinion = Opinion { model: reviewer.name().into(), verdict, said };
        findings.push(Finding {
            step: index + 1,
            line: step.line,
            check: Aspect::Model,
            ok: verdict != Verdict::Disagrees,
            detail: opinion.to_string(),
            opinion: Some(opinion),
        });
    }
    certification.add_to_review(findings);
    Ok(())
}

impl std::fmt::Display for Opinion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict = match self.verdict {
            Verdict::Agrees => "agrees",
            Verdict::Disagrees => "disagrees",
            Verdict::Unsure => "is unsure",
        };
        write!(f, "{} {verdict}: {}", self.model, self.said)
    }
}
