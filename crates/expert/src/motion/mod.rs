//! Paths that are checked, before they are taken, against the arm's limits and all that is in the way.

mod load;
mod obstacles;
mod plan;
mod stance;
mod timing;

pub(crate) use load::Load;
pub(crate) use obstacles::{Obstacles, Touching};
pub(crate) use plan::{Command, Plan, Progress};
pub(crate) use stance::{Stance, WIDEST_HEADING, headings};
pub(crate) use timing::ease;

/// Takes the first of several ways that works, or else gives the commonest reason why none did.
pub(crate) fn first_that_works<Way, T>(
    ways: impl IntoIterator<Item = Way>,
    mut attempt: impl FnMut(Way) -> Result<T, String>,
) -> Result<T, String> {
    let mut reasons = Vec::new();
    for way in ways {
        match attempt(way) {
            Ok(found) => return Ok(found),
            Err(reason) => reasons.push(reason),
        }
    }
    let count = |reason: &&String| reasons.iter().filter(|other| other == reason).count();
    Err(reasons.iter().max_by_key(count).map_or("there is no way to try".into(), String::clone))
}
