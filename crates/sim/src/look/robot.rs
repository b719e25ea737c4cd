//! Dresses a robot.

use glamx::DVec3;
use labwright_render::{Item, Material, srgb};
use labwright_robot::{Arm, Description, LinkShape, Mount};

use super::geometry::Geometry;
use super::{Anchor, Part, ROBOT_ID, panda};

pub(super) fn shell() -> Material {
    Material::plastic(srgb(244, 246, 249), 0.6)
}

pub(super) fn grey() -> Material {
    Material::plastic(srgb(122, 128, 138), 0.5)
}

pub(super) fn dark() -> Material {
    Material::plastic(srgb(48, 51, 57), 0.4)
}

pub(super) fn parts(robot: &Description) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut add = |anchor, items: Vec<Item>| {
        parts.extend(items.into_iter().map(|item| Part { anchor, item: item.with_id(ROBOT_ID) }));
    };
    for (index, arm) in robot.arms.iter().enumerate() {
        let mut links = links(&robot.name, arm).into_iter();
        add(Anchor::Base { arm: index }, links.next().unwrap_or_default());
        links.enumerate().for_each(|(link, items)| add(Anchor::Link { arm: index, link }, items));
        add(Anchor::Hand { arm: index }, hand(robot, index));
        let finger = vec![
            rounded(arm.gripper.finger, 0.002, 1).into_lasting_item(dark()),
            rounded(arm.gripper.pad, 0.001, 1).into_lasting_item(Material::matte(srgb(28, 28, 30))),
        ];
        (0..2).for_each(|side| add(Anchor::Finger { arm: index, side }, finger.clone()));
    }
    parts
}

/// The pedestal, then each link. An arm without a shell of its own shows what collides.
fn links(name: &str, arm: &Arm) -> Vec<Vec<Item>> {
    if name == "panda" {
        return panda::SHELL.to_vec();
    }
    let plain = |shapes: &Vec<LinkShape>| {
        shapes.iter().map(|&shape| rounded(shape, 0.01, 3).into_lasting_item(shell())).collect()
    };
    [&arm.pedestal].into_iter().chain(arm.joints.iter().map(|j| &j.shapes)).map(plain).collect()
}

/// The first shape is the palm. One beside a camera is its case, and any other the fingers' rail.
fn hand(robot: &Description, arm: usize) -> Vec<Item> {
    const BESIDE: f64 = 0.02;
    let cameras = robot.cameras.iter().filter(|camera| camera.mount == Mount::Hand(arm));
    let eyes: Vec<_> = cameras.map(|camera| camera.mount_from_camera.translation).collect();
    let dress = |(index, &shape): (usize, &LinkShape)| match shape {
        LinkShape::Box { centre, half } if eyes.iter().any(|e| e.distance(centre) < BESIDE) => {
            camera_case(centre, half)
        }
        LinkShape::Box { centre, half } if index > 0 => rail(centre, half),
        palm => vec![rounded(palm, 0.016, 4).into_lasting_item(shell())],
    };
    robot.arms[arm].gripper.shapes.iter().enumerate().flat_map(dress).collect()
}

fn camera_case(centre: DVec3, half: DVec3) -> Vec<Item> {
    let face = centre + DVec3::Z * (half.z - 0.001);
    let window = Geometry::block(face, (half - 0.005).with_z(0.0014), 0.0014, 1);
    let lenses = [-0.42, 0.42].map(|side| {
        Geometry::cylinder(0.25 * half.y, 0.0, 0.0017, 0.0, 12)
            .shifted(face + DVec3::Y * side * half.y)
    });
    vec![
        Geometry::block(centre, half, 0.006, 2).into_lasting_item(grey()),
        Geometry::block(centre * DVec3::new(0.6, 0.6, 1.0), half * 0.7, 0.002, 1)
            .into_lasting_item(dark()),
        window.into_lasting_item(Material::plastic(srgb(14, 16, 20), 0.8)),
        Geometry::from_iter(lenses).into_lasting_item(Material::plastic(srgb(44, 64, 104), 0.9)),
    ]
}

/// It reaches back into the palm, so that no gap opens under the palm's rounded edge.
fn rail(centre: DVec3, half: DVec3) -> Vec<Item> {
    let longer = DVec3::Z * 0.007;
    let face = centre + DVec3::Z * (half.z + 0.0001);
    let slot = Geometry::rectangle(face, DVec3::X * 0.55 * half.x, DVec3::Y * 0.62 * half.y);
    let body = Geometry::block(centre - longer, half + longer, 0.007, 2);
    vec![
        body.into_lasting_item(Material::plastic(srgb(214, 218, 224), 0.5)),
        slot.into_lasting_item(dark()),
    ]
}

fn rounded(shape: LinkShape, bevel: f64, steps: u32) -> Geometry {
    match shape {
        LinkShape::Box { centre, half } => Geometry::block(centre, half, bevel, steps),
        LinkShape::Capsule { from, to, radius } => {
            let tip = (to - from).normalize_or(DVec3::Z) * radius;
            Geometry::bar(from - tip, to + tip, radius, radius, 20)
        }
    }
}
