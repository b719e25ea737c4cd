mod chat;
mod document;
mod server;

use std::io::Cursor;

use labwright_adapters::{Mp4Writer, jpeg, png};
use labwright_render::Image;
use openh264::decoder::Decoder;
use openh264::formats::YUVSource;

const SIZE: [u32; 2] = [64, 48];

/// Red at the top left, green at the top right, blue at the bottom left, and grey.
fn quarters(grey: u8) -> Image {
    let [width, height] = SIZE;
    let colours = [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [grey; 3]]];
    let rgb = (0..width * height)
        .flat_map(|i| {
            colours[usize::from(i / width >= height / 2)][usize::from(i % width >= width / 2)]
        })
        .collect();
    Image { width, height, rgb, ..Image::default() }
}

fn video(frames: u8) -> Vec<u8> {
    let mut writer = Mp4Writer::new(Vec::new(), SIZE, 10).unwrap();
    (0..frames).for_each(|frame| writer.push(&quarters(10 * frame)).unwrap());
    writer.finish().unwrap()
}

fn find(bytes: &[u8], name: &[u8; 4]) -> usize {
    bytes.windows(4).position(|window| window == name).unwrap() + 4
}

/// The H.264 stream of an MP4 file with one track, read by ISO 14496-15.
fn elementary_stream(mp4: &[u8]) -> Vec<Vec<u8>> {
    let mut units = Vec::new();
    let mut take = |rest: &mut &[u8], length_bytes: usize| {
        let length =
            rest[..length_bytes].iter().fold(0, |sum, byte| sum * 256 + usize::from(*byte));
        units.push([&[0, 0, 0, 1], &rest[length_bytes..length_bytes + length]].concat());
        *rest = &rest[length_bytes + length..];
    };
    let mut parameters = &mp4[find(mp4, b"avcC") + 6..];
    take(&mut parameters, 2);
    take(&mut &parameters[1..], 2);
    let mut samples = &mp4[find(mp4, b"mdat")..];
    while !samples.is_empty() {
        take(&mut samples, 4);
    }
    units
}

#[test]
fn every_frame_decodes_upright_with_the_colours_of_bt709() {
    let mut decoder = Decoder::new().unwrap();
    let mut frames = 0;
    for unit in elementary_stream(&video(25)) {
        let Some(frame) = decoder.decode(&unit).unwrap() else { continue };
        let (luma_row, chroma_row, _) = frame.strides();
        let grey = 16 + (f64::from(frames) * 10.0 * 219.0 / 255.0).round() as u8;
        // The standard's colour bars.
        let expected = [
            (16, 12, [63, 102, 240]),
            (48, 12, [173, 42, 26]),
            (16, 36, [32, 240, 118]),
            (48, 36, [grey, 128, 128]),
        ];
        for (x, y, wanted) in expected {
            let chroma = y / 2 * chroma_row + x / 2;
            let found = [frame.y()[y * luma_row + x], frame.u()[chroma], frame.v()[chroma]];
            assert!(
                (0..3).all(|i| found[i].abs_diff(wanted[i]) <= 2),
                "frame {frames}: {found:?}, not {wanted:?}"
            );
        }
        frames += 1;
    }
    assert_eq!(frames, 25);
}

#[test]
fn the_index_comes_first_and_the_bytes_repeat() {
    let mp4 = video(3);
    assert!(find(&mp4, b"moov") < find(&mp4, b"mdat"));
    assert_eq!(mp4, video(3));
}

#[test]
fn a_video_that_could_not_play_is_refused() {
    assert!(Mp4Writer::new(Vec::new(), [65, 48], 10).is_err());
    assert!(Mp4Writer::new(Vec::new(), SIZE, 0).is_err());
    let mut writer = Mp4Writer::new(Vec::new(), [32, 32], 10).unwrap();
    assert!(writer.push(&quarters(0)).unwrap_err().to_string().contains("64×48"));
    assert!(writer.finish().is_err());
}

#[test]
fn a_png_holds_the_exact_pixels() {
    let image = quarters(77);
    let mut reader = png::Decoder::new(Cursor::new(png(&image).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; image.rgb.len()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    assert_eq!(([frame.width, frame.height], pixels), (SIZE, image.rgb));
}

#[test]
fn a_jpeg_states_its_size() {
    let bytes = jpeg(&quarters(77)).unwrap();
    let frame_header = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    assert_eq!(bytes[frame_header + 5..][..4], [0, 48, 0, 64]);
}
