//! What happened in one trial: its commands, the pictures that it was given, and a video.

use std::io;

use labwright_agent::{Entry, File};
use labwright_robot::Mount;
use labwright_sim::look::{Channels, Image, Stage, View};
use labwright_world::Start;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::{Deserialize, Serialize};

use super::Media;
use super::film::paste;
use crate::trial::Conducted;
use crate::{AnyTask, Driver, Episode, EpisodeResult, Senses, Task};

const FRAMES_PER_SECOND: u32 = 10;
const MOST_FRAMES: usize = 120;
/// Holding still is filmed for this many ticks at most.
const LONGEST_PAUSE: usize = 25;
/// Width and height, in pixels. The wrist cameras' pictures are set into the main one's corner.
const MAIN: [u32; 2] = [640, 416];
const INSET: [u32; 2] = [176, 100];
/// On the page. The file has them all.
const MOST_ROWS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub version: u32,
    pub entries: Vec<Entry>,
    pub last_message: Option<String>,
    /// The robot's time at each frame of the video; empty if there is none.
    pub frames_s: Vec<f64>,
}

impl Timeline {
    pub const VERSION: u32 = 1;
    pub const FILE: &str = "timeline.json";

    /// The files of a trial's folder, with the timeline last.
    pub fn files(
        trial: &Conducted,
        task: &AnyTask,
        start: &Start,
        media: &dyn Media,
    ) -> io::Result<Vec<File>> {
        let thumbnails = trial.thumbnails.iter().enumerate();
        let mut files: Vec<File> =
            thumbnails.map(|(at, own)| (thumbnail(at), own.clone())).collect();
        let mut frames_s = Vec::new();
        if let Some((ticks, task)) = trial.played.actions.ticks.as_ref().zip(task.lab()) {
            frames_s = film(ticks, (task, start), media, &mut files)?;
        } else if let Some([mp4, last]) = super::footage(&trial.played.frames, media)? {
            frames_s = trial.played.frames.iter().map(|own| own.0).collect();
            files.extend([("end.jpg".into(), last), ("video.mp4".into(), mp4)]);
        }
        let (entries, last_message) = (trial.log.clone(), trial.last_message.clone());
        let timeline = Self { version: Self::VERSION, entries, last_message, frames_s };
        files.push((Self::FILE.into(), serde_json::to_vec_pretty(&timeline)?));
        Ok(files)
    }

    /// `folder` leads from the page to its files.
    pub(super) fn shown(&self, episode: &EpisodeResult, folder: &str) -> Value {
        let account = episode.account.as_ref();
        let wall_s = account.map_or(0.0, |own| own.time.wall_s).max(1e-3);
        let workspace = account.and_then(|own| own.workspace.rsplit('/').next());
        let row = |own: &Entry| {
            let frame = self.frames_s.partition_point(|at| *at <= own.robot_s[0]).saturating_sub(1);
            let pictures = own.pictures.iter().map(|seen| {
                context! { small => format!("{folder}/{}", thumbnail(seen.number)), file => seen.file.as_str() }
            });
            context! {
                entry => Serde(own),
                pictures => pictures.collect::<Vec<_>>(),
                video_s => frame as f64 / f64::from(FRAMES_PER_SECOND),
                shares => own.wall_s.map(|own| (own / wall_s).min(1.0)).to_vec(),
            }
        };
        context! {
            episode => Serde(episode),
            folder,
            workspace,
            has_video => !self.frames_s.is_empty(),
            last_message => self.last_message.as_deref(),
            rows => self.entries.iter().take(MOST_ROWS).map(row).collect::<Vec<_>>(),
            more => self.entries.len().saturating_sub(MOST_ROWS),
        }
    }
}

fn thumbnail(number: usize) -> String {
    format!("{:04}.jpg", number + 1)
}

/// Plays the ticks again. Adds the video and its last frame, and gives each frame's time.
pub(super) fn film(
    ticks: &[(usize, Vec<f32>)],
    (task, start): (&Task, &Start),
    media: &dyn Media,
    files: &mut Vec<File>,
) -> io::Result<Vec<f64>> {
    let (robot, layout) = (task.robot(), task.layout(start).map_err(io::Error::other)?);
    let mut episode = Episode::new(task, start).map_err(io::Error::other)?;
    let mut driver = Driver::new(&mut episode, Senses::default());
    let mut stage = Stage::new(&layout, &robot);
    let wrists = robot.cameras.iter().filter(|own| own.mount != Mount::Base);
    let mut views = vec![View::free(stage.hero(driver.episode().truth()), MAIN[0], MAIN[1])];
    views.extend(wrists.map(|own| View::named(&own.name, INSET[0], INSET[1])));
    views.iter_mut().for_each(|own| own.channels = Channels::Color);

    let (mut video, mut times) = (media.mp4(MAIN, FRAMES_PER_SECOND)?, Vec::new());
    let mut shoot = |episode: &Episode| -> io::Result<Image> {
        let mut images = stage.draw(episode.truth(), &views).map_err(io::Error::other)?;
        let mut frame = images.remove(0);
        (0..).zip(&images).for_each(|(at, own)| paste(&mut frame, own, 4 + at * (INSET[0] + 4), 4));
        times.push(episode.truth().seconds);
        video.push(&frame).map(|()| frame)
    };
    let filmed: usize = ticks.iter().map(|own| own.0.min(LONGEST_PAUSE)).sum();
    let (stride, mut counted) = (filmed.div_ceil(MOST_FRAMES).max(5), 0_usize);
    for (repeat, row) in ticks.iter().flat_map(|(count, row)| (0..*count).map(move |at| (at, row)))
    {
        if repeat < LONGEST_PAUSE {
            counted.is_multiple_of(stride).then(|| shoot(driver.episode())).transpose()?;
            counted += 1;
        }
        // If the physics broke, so it did in the trial.
        if driver.take(row).is_err() {
            break;
        }
    }
    files.push(("end.jpg".into(), media.jpeg(&shoot(driver.episode())?)?));
    files.push(("video.mp4".into(), video.finish()?));
    Ok(times)
}
