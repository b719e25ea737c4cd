//! The video: a camera that follows the work, with the robot's own cameras beside it.

use std::io;

use labwright_robot::ACTION_HZ;
use labwright_sim::look::{Channels, Image, LookAt, View};
use rayon::prelude::*;

use super::studio::Studio;
use super::tracking::track;
use crate::{Observer, Progress, Stage};

const FRAMES_PER_SECOND: u32 = 20;
/// A longer episode is played faster, so that a report's cost has a bound.
const MOST_FRAMES: usize = 360;
/// Width and height of the following camera's picture, in pixels.
const MAIN: [u32; 2] = [832, 544];
/// Pixels between two pictures.
const GAP: u32 = 2;

pub(super) struct Film {
    pub mp4: Vec<u8>,
    pub poster: Vec<u8>,
    pub size: [u32; 2],
    /// The names of the cameras beside the main picture, from the top.
    pub cameras: Vec<String>,
    /// Recorded moments for each frame.
    stride: usize,
}

impl Film {
    /// How many of the robot's seconds pass in one of the video's.
    pub fn speed(&self) -> f64 {
        self.stride as f64 * f64::from(FRAMES_PER_SECOND) / ACTION_HZ
    }

    /// When the video shows a recorded moment, in seconds.
    pub fn seconds_at(&self, moment: usize) -> f64 {
        (moment / self.stride) as f64 / f64::from(FRAMES_PER_SECOND)
    }
}

pub(super) fn shoot(studio: &Studio, progress: Observer) -> io::Result<Film> {
    let last = studio.showcase.truths.len() - 1;
    let stride = last.div_ceil(MOST_FRAMES).max(1);
    let moments: Vec<_> = (0..last).step_by(stride).chain([last]).collect();
    let shots: Vec<_> = moments.iter().copied().zip(track(studio, &moments, MAIN)).collect();
    let draw = |&(moment, camera): &(usize, LookAt)| frame(studio, moment, camera);

    let steps = &studio.showcase.moments;
    let middle_step = steps.get(steps.len() / 2).map_or(0, |step| step.telling);
    let poster = draw(&shots[middle_step / stride])?;
    let size = [poster.width, poster.height];
    let mut video = studio.media.mp4(size, FRAMES_PER_SECOND)?;
    // One batch is encoded while the next is drawn, so that only two are ever in memory.
    let batch_size = (4 * rayon::current_num_threads()).min(32);
    let mut drawn: Vec<Image> = Vec::new();
    for (index, batch) in shots.chunks(batch_size).chain([&[][..]]).enumerate() {
        let total = moments.len();
        progress(Progress { stage: Stage::Report, done: total.min(index * batch_size), total });
        let (encoded, next) = rayon::join(
            || drawn.iter().try_for_each(|frame| video.push(frame)),
            || batch.par_iter().with_max_len(1).map(draw).collect::<io::Result<_>>(),
        );
        encoded?;
        drawn = next?;
    }
    let cameras = studio.robot.cameras.iter().map(|camera| camera.name.clone()).collect();
    Ok(Film { mp4: video.finish()?, poster: studio.media.jpeg(&poster)?, size, cameras, stride })
}

fn frame(studio: &Studio, moment: usize, look_at: LookAt) -> io::Result<Image> {
    let [main_width, height] = MAIN;
    let cameras = &studio.robot.cameras;
    let pitch = height / cameras.len().max(4) as u32;
    let side = pitch - GAP;
    let mut views = vec![View::free(look_at, main_width, height)];
    views.extend(cameras.iter().map(|camera| View::named(&camera.name, side, side)));
    views.iter_mut().for_each(|view| view.channels = Channels::Color);
    let images = studio.draw(moment, &views)?;

    let width = main_width + pitch.next_multiple_of(2);
    let mut frame =
        Image { width, height, rgb: vec![16; 3 * (width * height) as usize], ..Image::default() };
    paste(&mut frame, &images[0], 0, 0);
    for (place, image) in (0..).zip(&images[1..]) {
        paste(&mut frame, image, main_width + GAP, place * pitch + GAP / 2);
    }
    Ok(frame)
}

pub(super) fn paste(frame: &mut Image, image: &Image, left: u32, top: u32) {
    for (row, pixels) in (top..).zip(image.rgb.chunks_exact(3 * image.width as usize)) {
        let start = 3 * frame.index(left, row);
        frame.rgb[start..start + pixels.len()].copy_from_slice(pixels);
    }
}
