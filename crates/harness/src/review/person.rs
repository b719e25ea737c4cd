//! The cameras show when the person is at work, and when they have gone.

use labwright_sim::look::PERSON_ID;

use super::{Frame, LEAST_PIXELS, Seen};

pub(super) fn visit(during: &Frame, after: &Frame) -> Seen {
    let [during, after] = [during, after].map(|frame| {
        let each = frame.shots.iter().map(|shot| &shot.image.ids);
        each.map(|ids| ids.iter().filter(|id| **id == PERSON_ID).count()).max().unwrap_or(0)
    });
    Seen {
        ok: during >= LEAST_PIXELS && after == 0,
        detail: format!(
            "the person covers {during} pixels at work and {after} afterwards; {LEAST_PIXELS} and \
             then none are needed"
        ),
    }
}
