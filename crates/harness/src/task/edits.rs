//! How the text that was compiled differs from the text that was given.

use labwright_protocol::Assumption;
use labwright_protocol::assist::Rewrite;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Edits {
    /// What every amount was multiplied by, after the rewrites.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<Rewrite>,
}

impl Edits {
    /// Adds one for each edit, in the order of the lines.
    pub fn state_among(&self, assumptions: &mut Vec<Assumption>) {
        let scaled = self.scale.map(|factor| Assumption {
            line: 1,
            message: format!(
                "The recipe is scaled by {}. Concentrations, times and temperatures are as given.",
                format!("{factor:.6}").trim_end_matches('0').trim_end_matches('.')
            ),
        });
        let own = scaled.into_iter().chain(self.rewrites.iter().map(Rewrite::assumption));
        assumptions.splice(0..0, own);
        assumptions.sort_by_key(|assumption| assumption.line);
    }
}
