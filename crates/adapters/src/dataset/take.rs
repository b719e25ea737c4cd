//! One demonstration, with its pictures compressed, before it has a place in a dataset.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use labwright_harness::{ACTION_HZ, EpisodeResult, Eyes, Frame};
use labwright_render::Image;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::{Audience, Mp4Writer};

const VERSION: u32 = 1;
/// Colours are counted in every so many frames.
pub(super) const COUNTED_FRAME_GAP: usize = 5;

#[derive(Debug, Serialize, Deserialize)]
pub struct Take {
    version: u32,
    /// The name and length of each of its other files.
    reels: Vec<(String, u64)>,
    pub episode: EpisodeResult,
    /// The starts that were tried for its place before it, and failed.
    pub discarded: Vec<EpisodeResult>,
    /// For each frame, the index of the step that is due.
    pub steps: Vec<usize>,
    /// One frame's numbers after another's.
    pub(super) states: Vec<f32>,
    pub(super) actions: Vec<f32>,
    /// For each camera and channel, how often each level came.
    pub(super) levels: Vec<[Vec<u64>; 3]>,
}

pub struct Recorder {
    cameras: Vec<(String, Reel)>,
    steps: Vec<usize>,
    states: Vec<f32>,
    actions: Vec<f32>,
    levels: Vec<[Vec<u64>; 3]>,
}

enum Reel {
    Video(Box<Mp4Writer<Vec<u8>>>),
    /// Each frame's zlib stream, after its length in four bytes.
    Lossless(Vec<u8>),
}

impl Take {
    /// Written last, so a folder that has it is whole.
    pub const FILE: &str = "take.json";

    pub fn read(folder: &Path) -> io::Result<Self> {
        let refuse = |name: &str, why: String| {
            io::Error::new(
                io::ErrorKind::InvalidData,
                format!("{} {why}", folder.join(name).display()),
            )
        };
        let bytes = fs::read(folder.join(Self::FILE));
        let bytes =
            bytes.map_err(|error| refuse(Self::FILE, format!("cannot be read: {error}")))?;
        let take: Self = labwright_formats::from_json(&bytes, VERSION)
            .map_err(|why| refuse(Self::FILE, why.to_string()))?;
        let is_whole = |(name, length): &(String, u64)| {
            fs::metadata(folder.join(name)).is_ok_and(|own| own.len() == *length)
        };
        match take.reels.iter().find(|own| !is_whole(own)) {
            Some((name, _)) => Err(refuse(name, "is missing or cut short".into())),
            None => Ok(take),
        }
    }

    pub(super) fn reel(folder: &Path, camera: &str) -> PathBuf {
        folder.join(reel_name(camera))
    }
}

fn reel_name(camera: &str) -> String {
    format!("{camera}.reel")
}

/// The zlib streams of a lossless reel.
pub(super) fn frames(mut reel: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = reel.split_first_chunk()?;
        let (frame, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        reel = rest;
        Some(frame)
    })
}

impl Recorder {
    pub fn new(format: Format, eyes: &Eyes) -> io::Result<Self> {
        let video =
            || Mp4Writer::for_audience(Audience::Learners, Vec::new(), eyes.size, ACTION_HZ as u32);
        let camera = |name: &String| {
            let reel = match format {
                Format::Hdf5 => Reel::Lossless(Vec::new()),
                _ => Reel::Video(Box::new(video()?)),
            };
            Ok((name.clone(), reel))
        };
        Ok(Self {
            cameras: eyes.cameras.iter().map(camera).collect::<io::Result<_>>()?,
            steps: Vec::new(),
            states: Vec::new(),
            actions: Vec::new(),
            levels: vec![std::array::from_fn(|_| vec![0; 256]); eyes.cameras.len()],
        })
    }

    pub fn push(&mut self, frame: Frame) -> io::Result<()> {
        let is_counted = self.steps.len().is_multiple_of(COUNTED_FRAME_GAP);
        let cameras = self.cameras.iter_mut().zip(&mut self.levels);
        for (picture, ((_, reel), levels)) in frame.pictures.into_iter().zip(cameras) {
            for pixel in picture.rgb.as_chunks::<3>().0.iter().take_while(|_| is_counted) {
                levels
                    .iter_mut()
                    .zip(pixel)
                    .for_each(|(counts, level)| counts[usize::from(*level)] += 1);
            }
            match reel {
                Reel::Video(video) => {
                    let (width, height) = (picture.width, picture.height);
                    video.push(&Image { width, height, rgb: picture.rgb, ..Image::default() })?;
                }
                Reel::Lossless(bytes) => {
                    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
                    encoder.write_all(&picture.rgb)?;
                    let packed = encoder.finish()?;
                    bytes.extend((packed.len() as u32).to_le_bytes());
                    bytes.extend(packed);
                }
            }
        }
        self.steps.push(frame.step);
        self.states.extend(frame.state);
        self.actions.extend(frame.action);
        Ok(())
    }

    /// The files of the take's folder, in the order in which to write them.
    pub fn finish(
        self,
        episode: EpisodeResult,
        discarded: Vec<EpisodeResult>,
    ) -> io::Result<Vec<(String, Vec<u8>)>> {
        let Self { cameras, steps, states, actions, levels } = self;
        let mut files = Vec::new();
        for (camera, reel) in cameras {
            let bytes = match reel {
                Reel::Video(video) => video.finish()?,
                Reel::Lossless(bytes) => bytes,
            };
            files.push((reel_name(&camera), bytes));
        }
        let reels = files.iter().map(|(name, bytes)| (name.clone(), bytes.len() as u64)).collect();
        let take =
            Take { version: VERSION, reels, episode, discarded, steps, states, actions, levels };
        files.push((Take::FILE.into(), serde_json::to_vec(&take)?));
        Ok(files)
    }
}
