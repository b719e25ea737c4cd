//! H.264 video in an MP4 file, as browsers play it.

use std::io::{self, Write};

use labwright_render::Image;
use muxide::api::{Muxer, MuxerBuilder, VideoCodec};
use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Complexity, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange,
    RateControlMode, VuiConfig,
};
use openh264::formats::YUVSlices;

use crate::yuv::{self, BT601, BT709, Matrix};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    People,
    /// Their decoders read single frames at random, and many assume BT.601 whatever the file says.
    Learners,
}

/// Compresses each frame as it arrives, so that only the compressed video is held in memory.
///
/// The file's index comes before its frames, so it plays while it is still loading.
pub struct Mp4Writer<W> {
    encoder: Encoder,
    muxer: Muxer<W>,
    size: [u32; 2],
    frames_per_second: u32,
    frames: u32,
    matrix: Matrix,
    planes: [Vec<u8>; 3],
}

impl<W: Write> Mp4Writer<W> {
    /// Starts a video whose `size` is width and height in pixels, both even.
    pub fn new(output: W, size: [u32; 2], frames_per_second: u32) -> io::Result<Self> {
        Self::for_audience(Audience::People, output, size, frames_per_second)
    }

    pub(crate) fn for_audience(
        audience: Audience,
        output: W,
        size: [u32; 2],
        frames_per_second: u32,
    ) -> io::Result<Self> {
        // The quantiser runs from 0 (finest) to 51. A reader can seek only to a key frame.
        let (quantiser, key_frame_gap, matrix, colours) = match audience {
            Audience::People => {
                (QpRange::new(24, 26), 2 * frames_per_second, BT709, VuiConfig::srgb())
            }
            Audience::Learners => (QpRange::new(18, 20), 4, BT601, VuiConfig::bt601()),
        };
        let [width, height] = size;
        if size.iter().any(|side| *side < 16 || side % 2 == 1) || frames_per_second == 0 {
            return Err(invalid(format!(
                "a video needs even sides of 16 pixels or more and a frame rate above zero, \
                 not {width}×{height} at {frames_per_second} Hz"
            )));
        }
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(quantiser)
            .bitrate(BitRate::from_bps(8_000_000))
            .complexity(Complexity::Low)
            .scene_change_detect(audience == Audience::People)
            .skip_frames(false)
            .adaptive_quantization(false)
            // Blocks that change slowly, such as a rising liquid, must not be skipped.
            .background_detection(false)
            .max_frame_rate(FrameRate::from_hz(frames_per_second as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(key_frame_gap))
            .vui(colours.full_range(false));
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config)
            .map_err(io::Error::other)?;
        let muxer = MuxerBuilder::new(output)
            .video(VideoCodec::H264, width, height, frames_per_second.into())
            .with_fast_start(true)
            .build()
            .map_err(io::Error::other)?;
        Ok(Self {
            encoder,
            muxer,
            size,
            frames_per_second,
            frames: 0,
            matrix,
            planes: Default::default(),
        })
    }

    /// Appends the colours of `image`, which has the video's size.
    pub fn push(&mut self, image: &Image) -> io::Result<()> {
        let [width, height] = self.size.map(|side| side as usize);
        if [image.width, image.height] != self.size || image.rgb.len() != 3 * width * height {
            return Err(invalid(format!(
                "a frame of {}×{} does not fit a video of {width}×{height}",
                image.width, image.height
            )));
        }
        yuv::convert(&image.rgb, width, self.matrix, &mut self.planes);
        let [y, u, v] = &self.planes;
        let planes = YUVSlices::new((y, u, v), (width, height), (width, width / 2, width / 2));
        let coded = self.encoder.encode(&planes).map_err(io::Error::other)?;
        // Each time comes from the frame's number, so that no rounding builds up.
        let seconds = f64::from(self.frames) / f64::from(self.frames_per_second);
        self.frames += 1;
        self.muxer
            .write_video(seconds, &coded.to_vec(), coded.frame_type() == FrameType::IDR)
            .map_err(io::Error::other)
    }

    /// Writes the file, and gives its output back.
    pub fn finish(mut self) -> io::Result<W> {
        if self.frames == 0 {
            return Err(invalid("a video needs at least one frame".into()));
        }
        self.muxer.finish_in_place().map_err(io::Error::other)?;
        Ok(self.muxer.into_writer())
    }
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
