//! One self-contained page that shows what a certification found, and its video.

mod film;
mod gallery;
mod ledger;
mod page;
mod scores;
mod steps;
mod studio;
mod timeline;
mod tracking;
mod trials;

use std::io;

use labwright_sim::look::Image;

use crate::{Certification, Observer};
pub use gallery::{Exhibit, gallery, thumbnail};
pub use ledger::amount;
pub use scores::{Clip, footage, scores, search, worth_filming};
use studio::Studio;
pub use timeline::Timeline;
pub use trials::{Trial, trials};

/// Encodes pictures in formats that browsers show.
pub trait Media: Sync {
    fn jpeg(&self, image: &Image) -> io::Result<Vec<u8>>;
    fn png(&self, image: &Image) -> io::Result<Vec<u8>>;
    /// `size` is width and height in pixels.
    fn mp4(&self, size: [u32; 2], frames_per_second: u32) -> io::Result<Box<dyn Video>>;
}

/// A video that is being written.
pub trait Video: Send {
    fn push(&mut self, frame: &Image) -> io::Result<()>;
    /// The whole file.
    fn finish(self: Box<Self>) -> io::Result<Vec<u8>>;
}

#[derive(Debug)]
pub struct Report {
    pub html: String,
    /// The MP4 file that the page also holds; none if no episode could start.
    pub video: Option<Vec<u8>>,
}

/// Draws the certification's showcase episode, on rayon's current pool, and lays out the page.
pub fn make(
    certification: &Certification,
    media: &dyn Media,
    progress: Observer,
) -> io::Result<Report> {
    let Certification { task, showcase, .. } = certification;
    let (mut film, mut frames) = (None, Vec::new());
    if let Some(showcase) = showcase {
        let studio = Studio::new(task, showcase, media);
        frames = steps::frames(&studio)?;
        film = Some(film::shoot(&studio, progress)?);
    }
    let html = page::render(certification, film.as_ref(), &frames).map_err(io::Error::other)?;
    Ok(Report { html, video: film.map(|film| film.mp4) })
}
