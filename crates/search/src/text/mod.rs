//! Reads labels, keys and displays, by comparing them with one bold sans-serif typeface.

mod glyphs;
mod line;
mod matching;
mod sheet;

use glamx::{DVec2, DVec3};
use labwright_robot::Picture;
use serde::Deserialize;

use crate::geometry::project;
use matching::Matcher;
use sheet::Sheet;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ink {
    /// On white paper.
    Dark,
    /// On a coloured key.
    White,
    /// Glowing green, on a screen.
    Lit,
}

/// Where the text may be.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(crate) enum Surface {
    /// From its middle to its right edge, and to its top edge.
    Flat { centre: DVec3, right: DVec3, up: DVec3 },
    /// The side of something round that faces the camera. The profile has heights and radii.
    Round { axis: DVec2, profile: Vec<[f64; 2]> },
}

/// How like each of `texts` it is, from 0 to 1. Any of them may be broken into lines.
pub(crate) fn likeness(
    picture: &Picture,
    surface: &Surface,
    ink: Ink,
    texts: &[String],
) -> Vec<f64> {
    let (sheet, cell) = inked(picture, surface, ink);
    // How far apart words and lines may be, in metres.
    let gaps = [0.001, 0.002, 0.004, 0.008].map(|own| (own / cell) as usize);
    let ways = [Matcher::new(&sheet, &gaps), Matcher::new(&sheet.turned(), &gaps)];
    let best = |text: &String| {
        let prints = glyphs::layouts(text);
        ways.iter().flat_map(|way| prints.iter().map(|own| way.likeness(own))).fold(0.0, f32::max)
    };
    texts.iter().map(|own| f64::from(best(own))).collect()
}

/// One line of these characters, and how well they account for the ink, from 0 to 1.
pub(crate) fn read(
    picture: &Picture,
    surface: &Surface,
    ink: Ink,
    characters: &str,
) -> (String, f64) {
    let (sheet, _) = inked(picture, surface, ink);
    sheet.trimmed().map_or((String::new(), 0.0), |own| line::read(&own, characters))
}

/// The surface laid flat, and the side of a cell in metres.
fn inked(picture: &Picture, surface: &Surface, ink: Ink) -> (Sheet, f64) {
    const ARC: f64 = 2.7;
    const MOST_CELLS: f64 = 400.0;
    let eye = picture.base_from_camera.translation;
    let size = match surface {
        Surface::Flat { right, up, .. } => 2.0 * DVec2::new(right.length(), up.length()),
        Surface::Round { profile, .. } => {
            let ends =
                profile.first().zip(profile.last()).map_or(0.0, |(low, high)| high[0] - low[0]);
            DVec2::new(ARC * profile.iter().map(|own| own[1]).fold(0.0, f64::max), ends)
        }
    };
    let cell = (size.max_element() / MOST_CELLS).max(0.00025);
    let [width, height] =
        (size / cell).to_array().map(|own| (own as usize).clamp(1, MOST_CELLS as usize));
    // From the middle, rightwards and upwards.
    let place = |along: DVec2| match surface {
        Surface::Flat { centre, right, up } => {
            Some(*centre + right.normalize() * along.x + up.normalize() * along.y)
        }
        Surface::Round { axis, profile } => {
            let z = profile.first()?[0] + size.y / 2.0 + along.y;
            let radius =
                profile[profile.partition_point(|own| own[0] < z).min(profile.len() - 1)][1];
            let angle = Some(along.x / radius).filter(|own| own.abs() < ARC / 2.0)?;
            Some(
                (*axis
                    + DVec2::from_angle(angle).rotate((eye.truncate() - *axis).normalize())
                        * radius)
                    .extend(z),
            )
        }
    };
    let colours = (0..width * height).map(|at| {
        let along = DVec2::new((at % width) as f64 + 0.5, -((at / width) as f64) - 0.5) * cell
            + size * DVec2::new(-0.5, 0.5);
        place(along).and_then(|own| sample(picture, project(picture, own)?))
    });
    let level = |[red, green, blue]: [f32; 3]| match ink {
        // Blue bands and graduations are pale in this.
        Ink::Dark => blue,
        Ink::White => red.min(green).min(blue),
        Ink::Lit => (green - red) * f32::from(blue > red),
    };
    // What is out of sight is neither ink nor paper.
    let sheet =
        Sheet { width, height, cells: colours.map(|own| own.map_or(f32::NAN, level)).collect() };
    let sheet = match ink {
        // No stroke is wider than this, in metres.
        Ink::Dark => sheet.darker_than_paper((0.0035 / cell) as usize / 2),
        Ink::White => sheet.above(0.45),
        Ink::Lit => sheet.above(0.15),
    };
    (sheet, cell)
}

/// Between pixels, from 0 to 1.
fn sample(picture: &Picture, at: DVec2) -> Option<[f32; 3]> {
    let (width, corner) = (picture.width as usize, at.floor());
    if picture.rgb.is_empty()
        || !(corner.min_element() >= 0.0
            && corner.x + 1.0 < width as f64
            && corner.y + 1.0 < f64::from(picture.height))
    {
        return None;
    }
    let (first, [right, down]) =
        (corner.y as usize * width + corner.x as usize, (at - corner).as_vec2().to_array());
    let weights = [
        (0, (1.0 - right) * (1.0 - down)),
        (1, right * (1.0 - down)),
        (width, (1.0 - right) * down),
        (width + 1, right * down),
    ];
    Some([0, 1, 2].map(|channel| {
        weights
            .iter()
            .map(|(step, weight)| {
                weight * f32::from(picture.rgb[3 * (first + step) + channel]) / 255.0
            })
            .sum()
    }))
}

#[cfg(test)]
mod tests;
