//! The name of a mixture's colour.

use super::{Hue, Mixture};

impl Mixture {
    /// Of the liquid, seen through a small flask; or of the cloud in it, if that hides the rest.
    pub fn hue(&self) -> Hue {
        const PATH_M: f64 = 0.04;
        let look = self.appearance();
        let cloudy = look.cloudiness > 0.5;
        // Light that a cloud turns back has not gone far, and some cuts a corner of a dark liquid.
        let clearest = look.absorbance_per_m.into_iter().fold(f64::INFINITY, f64::min);
        let path = if cloudy { PATH_M / 8.0 } else { PATH_M };
        let path = path.min(0.7 / clearest.abs()).max(PATH_M / 40.0);
        let [red, green, blue]: [f64; 3] = std::array::from_fn(|channel| {
            let lit = if cloudy { f64::from(look.cloud_colour[channel]) / 255.0 } else { 1.0 };
            lit * (-look.absorbance_per_m[channel] * path).exp()
        });
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let degrees = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        let (pale, dull) = (least > 0.5, most < 0.65);
        match degrees.rem_euclid(360.0) {
            _ if most < 0.15 => Hue::Black,
            _ if most - least < 0.08 && cloudy => Hue::White,
            _ if most - least < 0.08 => Hue::Colourless,
            ..12.0 | 285.0.. if pale => Hue::Pink,
            ..12.0 | 335.0.. => Hue::Red,
            ..50.0 if dull => Hue::Brown,
            ..42.0 => Hue::Orange,
            ..72.0 => Hue::Yellow,
            ..165.0 => Hue::Green,
            ..255.0 => Hue::Blue,
            ..305.0 => Hue::Purple,
            _ => Hue::Pink,
        }
    }
}
