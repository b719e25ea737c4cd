//! Which reviews ran.

use serde::Serialize;

use super::{Finding, Verdict};

/// The sum of one reviewer's findings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Review {
    /// `geometric` or `model`.
    pub kind: &'static str,
    pub model: Option<String>,
    pub agreed: usize,
    pub disagreed: usize,
    pub unsure: usize,
}

impl Review {
    /// One for each review that ran.
    pub fn all_in(findings: &[Finding]) -> Vec<Self> {
        let model = |finding: &Finding| finding.opinion.as_ref().map(|own| own.model.clone());
        let verdict = |finding: &Finding| match &finding.opinion {
            Some(opinion) => opinion.verdict,
            None if finding.ok => Verdict::Agrees,
            None => Verdict::Disagrees,
        };
        let sum = |own: &[Finding]| {
            let count = |wanted| own.iter().filter(|own| verdict(own) == wanted).count();
            Self {
                kind: if own[0].opinion.is_some() { "model" } else { "geometric" },
                model: model(&own[0]),
                agreed: count(Verdict::Agrees),
                disagreed: count(Verdict::Disagrees),
                unsure: count(Verdict::Unsure),
            }
        };
        findings.chunk_by(|one, next| model(one) == model(next)).map(sum).collect()
    }
}
