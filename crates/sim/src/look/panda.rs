//! The shell of the Panda's arm, in the frames of its links.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_render::{Item, Material, srgb};

use super::geometry::{Geometry, filleted};
use super::robot::{dark, grey, shell};

const SIDES: u32 = 24;
const RADIUS: f64 = 0.056;
const ELBOW_OFFSET: f64 = 0.0825;
const WRIST_OFFSET: f64 = 0.088;
/// Half the width of the dark seam at a joint.
const SEAM: f64 = 0.004;

/// The pedestal, then the seven links.
pub(super) static SHELL: LazyLock<[Vec<Item>; 8]> = LazyLock::new(|| {
    let turned = |x, y, z| DPose3::from_rotation(DQuat::from_mat3(&DMat3::from_cols(x, y, z)));
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    [
        pedestal(),
        shoulder(0.192).at(turned(-x, -y, z)).items(),
        shoulder(0.195).at(turned(-x, z, y)).items(),
        elbow(0.121).items(),
        elbow(0.124).at(turned(x, z, -y).append_translation(x * -ELBOW_OFFSET)).items(),
        forearm().items(),
        wrist().items(),
        flange(),
    ]
});

/// The pieces of one link, by colour.
#[derive(Default)]
struct Link {
    white: Vec<Geometry>,
    grey: Vec<Geometry>,
    dark: Vec<Geometry>,
}

impl Link {
    fn at(self, pose: DPose3) -> Self {
        let posed = |all: Vec<Geometry>| all.into_iter().map(|piece| piece.at(pose)).collect();
        Self { white: posed(self.white), grey: posed(self.grey), dark: posed(self.dark) }
    }

    fn items(self) -> Vec<Item> {
        [(self.white, shell()), (self.grey, grey()), (self.dark, dark())]
            .into_iter()
            .filter(|(pieces, _)| !pieces.is_empty())
            .map(|(pieces, material)| Geometry::from_iter(pieces).into_lasting_item(material))
            .collect()
    }

    /// A motor's housing, from its joint's seam at `hub` out to a domed end with a ringed cap.
    fn with_housing(mut self, hub: DVec3, axis: DVec3, radius: f64, depth: f64) -> Self {
        let pose = DPose3::from_parts(hub, DQuat::from_rotation_arc(DVec3::Z, axis));
        let turned = |profile: &[DVec2]| Geometry::turned(profile, SIDES).at(pose);
        let points = |points: &[(f64, f64)]| points.iter().map(|&p| p.into()).collect::<Vec<_>>();
        let (cap, ring) = (0.52 * radius, 0.62 * radius);
        let mut wall = points(&[(radius, SEAM), (radius, depth), (ring - 0.003, depth)]);
        wall = filleted(&wall, 0.4 * radius, 4);
        wall.insert(0, DVec2::new(radius - 0.004, SEAM));
        self.white.push(turned(&wall));
        self.dark.push(turned(&points(&[(radius - 0.002, 0.0), (radius - 0.002, SEAM)])));
        self.dark.push(turned(&points(&[(ring, depth - 0.001), (cap, depth + 0.001)])));
        let dome = [(cap, depth + 0.001), (0.6 * cap, depth + 0.003), (0.0, depth + 0.004)];
        self.grey.push(turned(&points(&dome)));
        self
    }

    /// The seam of a joint that turns about z, at this height.
    fn with_seam(mut self, height: f64, radius: f64) -> Self {
        let profile = [height - SEAM - 0.001, height + SEAM + 0.001].map(|z| DVec2::new(radius, z));
        self.dark.push(Geometry::turned(&profile, SIDES));
        self
    }
}

/// One cut through a body that rises along z: x and z of its middle, its lean towards +x in
/// radians, its half width, its least and greatest y, and how square it is (2 for an ellipse).
type Section = [f64; 7];

fn round(z: f64, radius: f64) -> Section {
    [0.0, z, 0.0, radius, -radius, radius, 2.0]
}

fn ring([x, z, lean, half, low, high, squareness]: Section) -> Vec<DVec3> {
    let point = |side| {
        let around = DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES));
        let at = around / around.abs().powf(squareness).element_sum().powf(1.0 / squareness);
        let across = at.x * half;
        let y = (low + high + at.y * (high - low)) / 2.0;
        DVec3::new(x + across * lean.cos(), y, z - across * lean.sin())
    };
    (0..SIDES).map(point).collect()
}

/// A skin that runs smoothly through the sections, as a Catmull-Rom spline.
fn swept(sections: &[Section], steps: u32) -> Geometry {
    let last = sections.len() - 1;
    let between = |step: u32| {
        let (index, t) = ((step / steps) as usize, f64::from(step % steps) / f64::from(steps));
        let near = [index.saturating_sub(1), index, index + 1, index + 2];
        ring(std::array::from_fn(|field| {
            let [a, b, c, d] = near.map(|at| sections[at.min(last)][field]);
            let (square, cube) = (2.0 * a - 5.0 * b + 4.0 * c - d, 3.0 * (b - c) + d - a);
            b + t * (c - a + t * (square + t * cube)) / 2.0
        }))
    };
    Geometry::lofted(&(0..=last as u32 * steps).map(between).collect::<Vec<_>>())
}

fn pedestal() -> Vec<Item> {
    const TOP: f64 = 0.141;
    let cut = |z, back: f64, front: f64, half: f64, squareness| {
        [(back + front) / 2.0, z, 0.0, (front - back) / 2.0, -half, half, squareness]
    };
    let foot = |z, inset: f64| cut(z, inset - 0.15, 0.07 - inset, 0.09 - inset, 3.2);
    let body = [
        foot(0.012, 0.002),
        cut(0.045, -0.146, 0.066, 0.082, 3.0),
        cut(0.078, -0.132, 0.062, 0.07, 2.7),
        cut(0.1, -0.085, 0.059, 0.061, 2.2),
        round(0.122, RADIUS + 0.001),
        round(TOP - SEAM, RADIUS),
    ];
    let cable = (0..=8).map(|step| {
        let turn = PI / 2.0 * f64::from(step) / 8.0;
        (DVec3::new(-0.14 - 0.075 * turn.sin(), 0.0, -0.02 + 0.06 * turn.cos()), 0.008)
    });
    let link = Link {
        white: vec![swept(&body, 2)],
        dark: vec![
            Geometry::lofted(&[foot(0.0, 0.0), foot(0.011, 0.0), foot(0.013, 0.004)].map(ring)),
            Geometry::tube(&cable.collect::<Vec<_>>(), 8),
        ],
        ..Link::default()
    };
    let light = [0.122, 0.127].map(|z| ring(round(z, RADIUS + 0.0018)));
    let mut items = link.items();
    items.push(Geometry::lofted(&light).into_item(Material::unlit(srgb(70, 170, 255))));
    items
}

/// Rises from a round joint, and swerves to one side of the hinge at the origin.
fn shoulder(length: f64) -> Link {
    let neck = [
        round(SEAM - length, RADIUS),
        [0.0, -0.155, 0.0, RADIUS, -0.054, 0.06, 2.0],
        [0.0, -0.11, 0.0, 0.055, -0.04, 0.08, 2.1],
        [0.0, -0.066, 0.0, 0.054, -0.004, 0.101, 2.4],
        [0.0, -0.03, 0.0, 0.055, 0.007, 0.108, 3.0],
        [0.0, 0.0, 0.0, 0.0555, 0.008, 0.107, 3.6],
    ];
    Link { white: vec![swept(&neck, 2)], ..Link::default() }
        .with_housing(DVec3::ZERO, DVec3::Y, RADIUS, 0.116)
        .with_seam(-length, RADIUS - 0.002)
}

/// Like the shoulder, but it also bends over to a hinge that is offset along x.
fn elbow(length: f64) -> Link {
    let neck = [
        round(SEAM - length, RADIUS),
        [0.004, -0.092, 0.2, RADIUS, -0.053, 0.061, 2.0],
        [0.02, -0.062, 0.52, 0.054, -0.036, 0.078, 2.1],
        [0.041, -0.038, 0.76, 0.053, -0.005, 0.093, 2.4],
        [0.062, -0.018, 0.85, 0.053, 0.007, 0.098, 3.0],
        [ELBOW_OFFSET, 0.0, 0.85, 0.0535, 0.008, 0.097, 3.6],
    ];
    Link { white: vec![swept(&neck, 2)], ..Link::default() }
        .with_housing(DVec3::X * ELBOW_OFFSET, DVec3::Y, 0.054, 0.106)
        .with_seam(-length, RADIUS - 0.002)
}

fn forearm() -> Link {
    let body = [
        round(SEAM - 0.26, RADIUS),
        [0.0, -0.222, 0.0, 0.055, -0.054, 0.058, 2.0],
        [0.0, -0.182, 0.0, 0.049, -0.034, 0.07, 2.1],
        [0.0, -0.14, 0.0, 0.038, 0.018, 0.088, 2.4],
        [0.0, -0.09, 0.0, 0.035, 0.044, 0.103, 2.7],
        [0.0, -0.042, 0.0, 0.042, 0.046, 0.108, 3.0],
        [0.0, 0.0, 0.0, 0.0465, 0.046, 0.106, 3.6],
    ];
    Link { white: vec![swept(&body, 3)], ..Link::default() }.with_housing(
        DVec3::Y * 0.038,
        DVec3::Y,
        0.047,
        0.075,
    )
}

fn wrist() -> Link {
    let half = DVec3::new(WRIST_OFFSET / 2.0 + 0.02, 0.04, 0.034);
    let bridge = Geometry::block(DVec3::new(WRIST_OFFSET / 2.0, 0.004, 0.003), half, 0.028, 3);
    Link { white: vec![bridge], ..Link::default() }
        .with_housing(DVec3::Z * -0.038, DVec3::Z, 0.047, 0.082)
        .with_housing(DVec3::new(WRIST_OFFSET, -0.052, 0.0), DVec3::Y, 0.044, 0.128)
}

fn flange() -> Vec<Item> {
    let body = [(0.04, 0.056), (0.044, 0.056), (0.044, 0.09), (0.03, 0.09)].map(DVec2::from);
    let body = Geometry::turned(&filleted(&body, 0.004, 2), SIDES);
    let link = Link { white: vec![body], ..Link::default() };
    let plate = Geometry::turned(&[0.088, 0.108].map(|z| DVec2::new(0.03, z)), SIDES);
    let mut items = link.with_seam(0.052, 0.042).items();
    items.push(plate.into_item(Material::metal(srgb(176, 180, 186), 0.6)));
    items
}
