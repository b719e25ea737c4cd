//! What can be measured of some points: their box, their rim, their hollow and their colour.

use std::f64::consts::PI;

use glamx::DVec2;
use serde::Serialize;

use super::Point;
use super::outline::Outline;
use super::points::hsv;

/// The depth of what counts as its rim, in metres.
const RIM: f64 = 0.004;

/// Lengths are metres, and angles degrees.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Shape {
    pub count: usize,
    pub base: f64,
    pub top: f64,
    /// Of the smallest box round it as seen from above. `yaw` is the direction of its length.
    pub centre: DVec2,
    pub yaw: f64,
    pub length: f64,
    pub width: f64,
    pub area: f64,
    /// The smallest circle round its top.
    pub axis: DVec2,
    pub rim_radius: f64,
    /// The share of that circle that the top fills: near 1 for a round, and 0.64 for a square.
    pub roundness: f64,
    /// How far its furthest point is from that axis.
    pub radius: f64,
    /// The height of what is seen in the middle of its rim; none if nothing is.
    pub floor: Option<f64>,
    /// Hue, saturation and value of its median colour.
    pub colour: [f32; 3],
    /// The commonest number in the masks.
    pub instance: u16,
}

impl Shape {
    /// There is at least one point.
    pub fn of(points: &[Point]) -> Self {
        let flat = |own: &Point| own.at.truncate().as_dvec2();
        let heights = points.iter().map(|own| f64::from(own.at.z));
        let (base, top) = heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), own| {
            (low.min(own), high.max(own))
        });
        let outline = Outline::of(points.iter().map(flat));
        let rim =
            Outline::of(points.iter().filter(|own| f64::from(own.at.z) >= top - RIM).map(flat));
        let (rectangle, (axis, rim_radius)) = (outline.rectangle(), rim.circle());
        let middle = points.iter().filter(|own| flat(own).distance(axis) < 0.5 * rim_radius);
        Self {
            count: points.len(),
            base,
            top,
            centre: rectangle.centre,
            yaw: (rectangle.along.to_angle().to_degrees() + 90.0).rem_euclid(180.0) - 90.0,
            length: rectangle.length,
            width: rectangle.width,
            area: outline.area(),
            axis,
            rim_radius,
            roundness: rim.area() / (PI * rim_radius * rim_radius).max(1e-12),
            radius: points.iter().map(|own| flat(own).distance(axis)).fold(0.0, f64::max),
            floor: middle.map(|own| f64::from(own.at.z)).reduce(f64::max),
            colour: hsv([0, 1, 2].map(|channel| median(points.iter().map(|own| own.rgb[channel])))),
            instance: median(points.iter().map(|own| own.instance)),
        }
    }
}

/// Its greatest distance from an upright axis in each slice that has points, as heights and radii
/// from the bottom up.
pub(crate) fn profile(points: &[Point], axis: DVec2) -> Vec<[f64; 2]> {
    const SLICE: f64 = 0.003;
    let mut slices = std::collections::BTreeMap::<i64, f64>::new();
    for own in points.iter().map(|own| own.at.as_dvec3()) {
        let radius = slices.entry((own.z / SLICE).floor() as i64).or_default();
        *radius = radius.max(own.truncate().distance(axis));
    }
    slices.into_iter().map(|(slice, radius)| [(slice as f64 + 0.5) * SLICE, radius]).collect()
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<_> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable(middle).1
}
