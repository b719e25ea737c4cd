//! One page for a whole suite, with a thumbnail of each task.

use std::io;

use labwright_protocol::{Feat, Step};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::{Media, Studio, page};
use crate::suite::{Scorecard, Suite, Tally};
use crate::{Certification, Moments, engine};

const THUMBNAIL_SIZE: [u32; 2] = [480, 320];

/// A task on the page. Its files are given as links from the page.
#[derive(Debug, Serialize)]
pub struct Exhibit<'a> {
    pub card: &'a Scorecard,
    pub thumbnail: Option<String>,
    pub link: String,
}

/// A JPEG of the task's longest step at its most telling moment; none if no episode could start.
pub fn thumbnail(certification: &Certification, media: &dyn Media) -> io::Result<Option<Vec<u8>>> {
    let Certification { task, showcase: Some(showcase), .. } = certification else {
        return Ok(None);
    };
    let studio = Studio::new(task, showcase, media);
    let steps = task.procedure.steps.iter().zip(&showcase.moments);
    let busy = steps.filter(|(step, _)| !step.operation.objects().is_empty());
    // Of the stages of a dexterity task, the last shows most.
    let rank = |(step, moments): &(&Step, &Moments)| match step.operation.feat() {
        Some(Feat::Stow { .. }) => 0,
        Some(Feat::Erase { letter, .. }) => 9 - letter.abs_diff(3),
        Some(_) => 1,
        None => moments.end - moments.start,
    };
    let (moment, look_at) = match busy.max_by_key(rank) {
        Some((step, moments)) => (moments.telling, studio.action(moments.telling, &step.operation)),
        None => (0, studio.whole_bench()),
    };
    studio.jpeg(moment, look_at, THUMBNAIL_SIZE).map(Some)
}

/// The exhibits of one family stand together.
pub fn gallery(suite: Suite, exhibits: &[Exhibit]) -> io::Result<String> {
    let families = exhibits.chunk_by(|a, b| a.card.listing.family == b.card.listing.family);
    let families = families.map(|family| {
        context! {
            name => &family[0].card.listing.family,
            tally => Serde(Tally::of(family.iter().map(|exhibit| exhibit.card))),
            exhibits => Serde(family),
        }
    });
    let values = context! {
        suite => suite.to_string(),
        tally => Serde(Tally::of(exhibits.iter().map(|exhibit| exhibit.card))),
        families => families.collect::<Vec<_>>(),
        version => env!("CARGO_PKG_VERSION"),
        engine => engine().hash,
    };
    page::fill("gallery.html", values).map_err(io::Error::other)
}
