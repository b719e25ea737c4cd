use std::path::Path;

use labwright_harness::score::{self, Comparison};

use crate::{Error, stored};

/// A paired test of two evaluations. Each is a `results.json`, or the folder that has one.
pub fn compare(a: &Path, b: &Path) -> Result<Comparison, Error> {
    score::compare(&stored::results(a)?, &stored::results(b)?).map_err(|why| {
        Error::Refused(format!("{} and {} cannot be compared: {why}", a.display(), b.display()))
    })
}
