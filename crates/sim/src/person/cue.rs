//! Watches the bench for the signs of a cue, one after another.

use labwright_world::Truth;
use labwright_world::person::Sign;

use super::{TICK_S, is_calm, is_handling};

#[derive(Clone, Default)]
pub(super) struct Watch {
    seen: usize,
    /// For the sign that is next: the lab seconds so far, or the grams that were there last.
    tally: Option<f64>,
}

impl Watch {
    /// Takes one tick's look.
    pub fn has_seen(&mut self, cue: &[Sign], truth: &Truth) -> bool {
        while cue.get(self.seen).is_some_and(|sign| self.sees(sign, truth)) {
            *self = Self { seen: self.seen + 1, tally: None };
        }
        self.seen == cue.len()
    }

    pub fn is_pausing(&self, cue: &[Sign]) -> bool {
        matches!(cue.get(self.seen), Some(Sign::Pause { .. }))
    }

    pub fn numbers(&self) -> [f64; 2] {
        [self.seen as f64, self.tally.unwrap_or(-1.0)]
    }

    fn sees(&mut self, sign: &Sign, truth: &Truth) -> bool {
        match (sign, sign.object().and_then(|name| truth.object(name))) {
            (Sign::Pause { seconds }, _) => {
                let so_far = self.tally.get_or_insert(0.0);
                if is_calm(truth) || !is_handling(truth) {
                    *so_far += TICK_S * truth.time_scale;
                }
                *so_far >= *seconds
            }
            (_, None) => false,
            (Sign::Handled { .. }, Some(own)) => own.touched,
            (Sign::Filled { .. }, Some(own)) => {
                let grams = own.contents.grams();
                self.tally.replace(grams).is_some_and(|before| grams > before)
            }
            (Sign::Shut { shut, .. }, Some(own)) => own.closed == Some(*shut),
            (Sign::Running { on, .. }, Some(own)) => own.running == *on,
            (Sign::Whirling { on, .. }, Some(own)) => (own.agitation.whirl_rpm > 0.0) == *on,
            (Sign::Boiling { .. }, Some(own)) => {
                own.contents.boiling_celsius().is_some_and(|boils| own.celsius >= boils - 1.0)
            }
            (Sign::Tempered { celsius: [least, most], .. }, Some(own)) => {
                (*least..=*most).contains(&own.celsius)
            }
        }
    }
}
