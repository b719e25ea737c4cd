//! Back-projection, with the bench and the robot taken out, and choosing among the points.

use glamx::{DVec2, DVec3, Vec2, Vec3};
use labwright_robot::Picture;
use serde::Deserialize;

use crate::motion::Body;

/// What is no higher than this, in metres, is the bench itself.
const BENCH: f32 = 0.0012;
/// A robot is drawn a little larger than its shapes.
const SKIN: f64 = 0.008;
/// The least upward part of a level surface's normal.
const LEVEL: f32 = 0.97;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Point {
    pub at: Vec3,
    pub rgb: [u8; 3],
    /// Its surface faces up.
    pub is_level: bool,
    /// Its number in the masks, or 0.
    pub instance: u16,
}

/// What stands on the bench within `reach` of any of `mounts`. With `keep_bench`, the bench too.
pub(crate) fn back_project(
    picture: &Picture,
    robot: &[Body],
    (mounts, reach): (&[DVec2], f64),
    keep_bench: bool,
) -> Vec<Point> {
    let ([fx, fy, cx, cy], width) =
        (picture.intrinsics.map(|own| own as f32), picture.width as usize);
    let pose = picture.base_from_camera;
    let (eye, [right, down, forward]) =
        (pose.translation.as_vec3(), DVec3::AXES.map(|own| (pose.rotation * own).as_vec3()));
    let place = |at: usize| {
        let (row, column) = ((at / width) as f32, (at % width) as f32);
        eye + (right * ((column - cx) / fx) + down * ((row - cy) / fy) + forward)
            * picture.depth[at]
    };
    let is_robot = |number: u16| {
        picture
            .masks
            .as_ref()
            .zip(number.checked_sub(1))
            .is_some_and(|(own, at)| own.names[usize::from(at)] == "robot")
    };
    let point = |at: usize| {
        let (here, instance) = (place(at), picture.masks.as_ref().map_or(0, |own| own.numbers[at]));
        let floor = if keep_bench || instance > 0 { -0.01 } else { BENCH };
        if !(here.is_finite() && here.z > floor) || is_robot(instance) {
            return None;
        }
        let is_near = mounts.iter().any(|own| own.distance(here.truncate().as_dvec2()) < reach);
        if !is_near
            || (instance == 0 && robot.iter().any(|own| own.distance(here.as_dvec3()) < SKIN))
        {
            return None;
        }
        // Either side will do, so that a point at an edge is judged by the surface that it is on.
        let is_flat = |step: usize| {
            let sides =
                [at.checked_sub(step), Some(at + step).filter(|own| *own < picture.depth.len())];
            sides.into_iter().flatten().any(|own| {
                let along = place(own) - here;
                along.z * along.z < (1.0 - LEVEL * LEVEL) * along.length_squared()
            })
        };
        let rgb =
            picture.rgb.get(3 * at..3 * at + 3).map_or([0; 3], |own| [own[0], own[1], own[2]]);
        Some(Point { at: here, rgb, is_level: is_flat(1) && is_flat(width), instance })
    };
    (0..picture.depth.len()).filter_map(point).collect()
}

/// The pixel that shows a point, if it is in front of the camera.
pub(crate) fn project(picture: &Picture, at: DVec3) -> Option<DVec2> {
    let ([fx, fy, cx, cy], seen) =
        (picture.intrinsics, picture.base_from_camera.inverse_transform_point(at));
    (seen.z > 1e-3).then(|| DVec2::new(fx * seen.x / seen.z + cx, fy * seen.y / seen.z + cy))
}

/// Hue in degrees, then saturation and value from 0 to 1.
pub(crate) fn hsv(rgb: [u8; 3]) -> [f32; 3] {
    let [red, green, blue] = rgb.map(|own| f32::from(own) / 255.0);
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let spread = (most - least).max(1e-6);
    let sixths = match most {
        _ if most == red => (green - blue) / spread,
        _ if most == green => (blue - red) / spread + 2.0,
        _ => (red - green) / spread + 4.0,
    };
    [(60.0 * sixths).rem_euclid(360.0), (most - least) / most.max(1e-6), most]
}

/// Each pair is a least and a greatest value. A point must meet all that is given.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Selection {
    pub height: Option<[f32; 2]>,
    /// From an upright axis through x and y: x, y, and the two distances.
    pub ring: Option<[f32; 4]>,
    /// Along level directions: each has the direction's x and y, and the two values.
    pub slabs: Vec<[f32; 4]>,
    /// It may run through 0.
    pub hue: Option<[f32; 2]>,
    pub saturation: Option<[f32; 2]>,
    pub value: Option<[f32; 2]>,
    pub level: Option<bool>,
    pub instance: Option<u16>,
    /// Takes all the others instead.
    pub invert: bool,
}

impl Selection {
    pub fn takes(&self, point: &Point) -> bool {
        let within = |range: Option<[f32; 2]>, value: f32| {
            range.is_none_or(|[low, high]| (low..=high).contains(&value))
        };
        let flat = point.at.truncate();
        let has_colour = || {
            let [hue, saturation, value] = hsv(point.rgb);
            self.hue.is_none_or(|[low, high]| (hue - low).rem_euclid(360.0) <= high - low)
                && within(self.saturation, saturation)
                && within(self.value, value)
        };
        let meets = within(self.height, point.at.z)
            && self.ring.is_none_or(|[x, y, low, high]| {
                within(Some([low, high]), flat.distance(Vec2::new(x, y)))
            })
            && self
                .slabs
                .iter()
                .all(|&[x, y, low, high]| within(Some([low, high]), flat.dot(Vec2::new(x, y))))
            && self.level.is_none_or(|own| own == point.is_level)
            && self.instance.is_none_or(|own| own == point.instance)
            && (self.hue.or(self.saturation).or(self.value).is_none() || has_colour());
        meets != self.invert
    }
}
