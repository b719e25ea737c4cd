//! Linear colour and its sRGB encoding.

use glamx::Vec3;

/// Red, green and blue in linear light. A surface's colour lies in 0..=1; a light's may exceed 1.
pub type Color = Vec3;

/// The linear colour that an 8-bit sRGB triple (as in CSS or a PNG) stands for.
pub fn srgb(red: u8, green: u8, blue: u8) -> Color {
    Color::from_array([red, green, blue].map(|byte| decode(f32::from(byte) / 255.0)))
}

/// The 8-bit sRGB triple nearest to a linear colour.
pub fn to_srgb(color: Color) -> [u8; 3] {
    color.to_array().map(|linear| (encode(linear.clamp(0.0, 1.0)) * 255.0).round() as u8)
}

pub(crate) fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
