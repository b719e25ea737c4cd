//! A picture's colours as PNG, and its depth and masks as NumPy files.

use std::io;

use labwright_robot::{Masks, Picture};

/// NumPy pads its header to a multiple of 64 bytes.
const NPY_HEADER: usize = 128;

/// Quick rather than small: an agent waits for it.
pub(super) fn png(picture: &Picture) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.rgb)?;
    writer.finish()?;
    Ok(bytes)
}

/// Where nothing was measured it has 0.
pub(super) fn npy(picture: &Picture) -> Vec<u8> {
    let depths = picture.depth.iter().map(|own| if own.is_finite() { *own } else { 0.0 });
    array(picture, "<f4", depths.flat_map(f32::to_le_bytes))
}

pub(super) fn masks_npy(picture: &Picture, masks: &Masks) -> Vec<u8> {
    array(picture, "<u2", masks.numbers.iter().flat_map(|own| own.to_le_bytes()))
}

fn array(picture: &Picture, kind: &str, values: impl Iterator<Item = u8>) -> Vec<u8> {
    let (rows, columns) = (picture.height, picture.width);
    let about =
        format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let mut bytes = b"\x93NUMPY\x01\x00".to_vec();
    bytes.extend((NPY_HEADER as u16 - 10).to_le_bytes());
    bytes.extend(format!("{about:width$}\n", width = NPY_HEADER - 11).bytes());
    bytes.extend(values);
    bytes
}

/// From a file that [`npy`] made, at this place in the order of rows.
pub(super) fn depth_in(npy: &[u8], index: usize) -> Option<f32> {
    Some(f32::from_le_bytes(*npy.get(NPY_HEADER + 4 * index..)?.first_chunk()?))
}
