//! One page for an evaluation: its rates, where episodes failed, and videos of failures.

use std::io;

use labwright_robot::{ACTION_HZ, Picture};
use labwright_sim::look::Image;
use labwright_world::Start;
use minijinja::value::Serde;
use minijinja::{Value, context};

use super::film::paste;
use super::studio::data_url;
use super::{Media, Timeline, page};
use crate::score::{Key, Results, TaskTerms};
use crate::{Actions, Episode, EpisodeResult, Eyes, Task};

/// With these bounds, a page costs a few seconds whatever was scored.
const MOST_CLIPS: usize = 6;
const MOST_FRAMES: usize = 100;
const FRAMES_PER_SECOND: u32 = 10;
/// Of each camera's picture, in pixels.
const SIDE: u32 = 256;

/// A video of one episode through all of the robot's cameras.
pub struct Clip<'a> {
    episode: &'a EpisodeResult,
    mp4: Vec<u8>,
    poster: Vec<u8>,
    speed: Option<f64>,
}

/// One for each of the commonest ways to fail, and then any others.
pub fn worth_filming(results: &Results) -> Vec<&EpisodeResult> {
    // A trial has a video of its own.
    let failed =
        results.episodes.iter().filter(|own| own.simulated_s > 0.0 && own.account.is_none());
    let failed: Vec<_> = failed.filter_map(|own| Some((own, own.failure.as_ref()?))).collect();
    let typical = results.failures.iter().filter_map(|point| {
        failed
            .iter()
            .find(|(own, failure)| own.task == point.task && failure.message == point.example)
    });
    let mut chosen: Vec<&EpisodeResult> = Vec::new();
    for (episode, _) in typical.chain(&failed) {
        if chosen.len() < MOST_CLIPS && chosen.iter().all(|own| Key::of(own) != Key::of(episode)) {
            chosen.push(episode);
        }
    }
    chosen
}

/// A video of the pictures that were taken on the way, and the last of them; none if none were.
pub fn footage(frames: &[(f64, Picture)], media: &dyn Media) -> io::Result<Option<[Vec<u8>; 2]>> {
    let image = |own: &Picture| Image {
        width: own.width,
        height: own.height,
        rgb: own.rgb.clone(),
        ..Image::default()
    };
    let Some((_, last)) = frames.last() else { return Ok(None) };
    let mut video = media.mp4([last.width, last.height], FRAMES_PER_SECOND)?;
    frames.iter().try_for_each(|own| video.push(&image(&own.1)))?;
    Ok(Some([video.finish()?, media.jpeg(&image(last))?]))
}

impl<'a> Clip<'a> {
    fn shown(&self) -> Value {
        context! {
            name => Key::of(self.episode).to_string(),
            failure => Serde(&self.episode.failure),
            url => data_url("video/mp4", &self.mp4),
            poster => data_url("image/jpeg", &self.poster),
            speed => self.speed,
        }
    }

    /// From what [`footage`] gave.
    pub fn of(episode: &'a EpisodeResult, [mp4, poster]: [Vec<u8>; 2]) -> Self {
        Self { episode, mp4, poster, speed: None }
    }

    pub fn shoot(
        episode: &'a EpisodeResult,
        (task, start, actions): (&Task, &Start, &Actions),
        media: &dyn Media,
    ) -> io::Result<Self> {
        if let Some(ticks) = &actions.ticks {
            let mut files = Vec::new();
            super::timeline::film(ticks, (task, start), media, &mut files)?;
            let [poster, mp4] = [0, 1].map(|at| std::mem::take(&mut files[at].1));
            return Ok(Self::of(episode, [mp4, poster]));
        }
        let eyes = Eyes::new(&task.robot(), None, [SIDE; 2]).map_err(io::Error::other)?;
        let size = [2 * SIDE, eyes.cameras.len().div_ceil(2) as u32 * SIDE];
        let mut again = Episode::new(task, start).map_err(io::Error::other)?;
        let mut video = media.mp4(size, FRAMES_PER_SECOND)?;
        let stride = actions.rows.len().div_ceil(MOST_FRAMES).max(1);
        let mut frame = tiled(&mut again, &eyes, size);
        video.push(&frame)?;
        for rows in actions.rows.chunks(stride) {
            rows.iter()
                .try_for_each(|row| again.act(actions.space, row))
                .map_err(io::Error::other)?;
            frame = tiled(&mut again, &eyes, size);
            video.push(&frame)?;
        }
        let speed = Some(stride as f64 * f64::from(FRAMES_PER_SECOND) / ACTION_HZ);
        Ok(Self { episode, mp4: video.finish()?, poster: media.jpeg(&frame)?, speed })
    }
}

fn tiled(episode: &mut Episode, eyes: &Eyes, [width, height]: [u32; 2]) -> Image {
    let rgb = vec![0; 3 * (width * height) as usize];
    let mut frame = Image { width, height, rgb, ..Image::default() };
    for (place, picture) in (0..).zip(episode.look(eyes)) {
        let tile = Image { width: SIDE, height: SIDE, rgb: picture.rgb, ..Image::default() };
        paste(&mut frame, &tile, place % 2 * SIDE, place / 2 * SIDE);
    }
    frame
}

/// Each timeline comes with its episode, and with the way from the page to its folder.
pub fn scores(
    results: &Results,
    clips: &[Clip],
    timelines: &[(&EpisodeResult, String, Timeline)],
) -> io::Result<String> {
    let failures = results.failures.iter().map(|own| {
        context! { point => Serde(own), miss => own.miss.as_ref().map(ToString::to_string) }
    });
    let values = context! {
        summary => Serde(&results.summary),
        settings => Serde(&results.settings),
        shard => results.shard.map(|own| own.to_string()),
        bridges => results.settings.bridges(),
        missing => results.missing.len(),
        groupings => Serde([
            ("split", &results.by_split),
            ("family", &results.by_family),
            ("task", &results.by_task),
        ]),
        procedures => results.settings.tasks.iter().map(|own| procedure(results, own)).collect::<Vec<_>>(),
        failures => failures.collect::<Vec<_>>(),
        by_cycle => Serde(&results.by_cycle),
        trials => timelines.iter().map(|(episode, folder, own)| own.shown(episode, folder)).collect::<Vec<_>>(),
        clips => clips.iter().map(Clip::shown).collect::<Vec<_>>(),
    };
    page::fill("scores.html", values).map_err(io::Error::other)
}

/// The page of a search. `record` is what its `search.json` holds.
pub fn search(results: &Results, record: &serde_json::Value, clips: &[Clip]) -> io::Result<String> {
    let values = context! {
        search => Serde(record),
        summary => Serde(&results.summary),
        settings => Serde(&results.settings),
        bridges => results.settings.bridges(),
        clips => clips.iter().map(Clip::shown).collect::<Vec<_>>(),
    };
    page::fill("search.html", values).map_err(io::Error::other)
}

/// How many episodes got past each step.
fn procedure(results: &Results, task: &TaskTerms) -> Value {
    let episodes: Vec<_> = results.episodes.iter().filter(|own| own.task == task.name).collect();
    let steps = task.steps.iter().enumerate().map(|(at, text)| {
        context! { text, passed => episodes.iter().filter(|own| own.steps_passed > at).count() }
    });
    context! { task => Serde(task), episodes => episodes.len(), steps => steps.collect::<Vec<_>>() }
}
