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
        let pedestal = links.next().into_iter().flatten();
        add(Anchor::World, pedestal.map(|item| item.at(arm.mount)).collect());
        links.enumerate().for_each(|(link, items)| add(Anchor::Link { arm: index, link }, items));
        add(Anchor::Hand { arm: index }, hand(robot, index));
        let finger = vec![
            rounded(arm.gripper.finger, 0.002, 1).into_item(dark()),
            rounded(arm.gripper.pad, 0.001, 1).into_item(Material::matte(srgb(28, 28, 30))),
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
        shapes.iter().map(|&shape| rounded(shape, 0.01, 3).into_item(shell())).collect()
    };
    [&arm.pedestal].into_iter().chain(arm.joints.iter().map(|j| &j.shapes)).map(plain).collect()
}

/// The first shape is the palm. A shape beside a camera is that camera's case, and gets a lens.
fn hand(robot: &Description, arm: usize) -> Vec<Item> {
    const BESIDE: f64 = 0.02;
    let cameras = robot.cameras.iter().filter(|camera| camera.mount == Mount::Hand(arm));
    let eyes: Vec<_> = cameras.map(|camera| camera.mount_from_camera.translation).collect();
    let mut items = Vec::new();
    for (index, &shape) in robot.arms[arm].gripper.shapes.iter().enumerate() {
        match shape {
            LinkShape::Box { centre, half } if eyes.iter().any(|e| e.distance(centre) < BESIDE) => {
                let case = Material::plastic(srgb(92, 98, 108), 0.5);
                items.push(rounded(shape, 0.006, 2).into_item(case));
                let glass = Geometry::block(
                    centre + DVec3::Z * (half.z - 0.001),
                    (half - 0.005).with_z(0.0014),
                    0.0014,
                    1,
                );
                items.push(glass.into_item(Material::plastic(srgb(12, 14, 22), 0.9)));
            }
            _ if index == 0 => items.push(rounded(shape, 0.014, 3).into_item(shell())),
            _ => items.push(reaching_into_palm(shape).into_item(shell())),
        }
    }
    items
}

/// Drawn longer towards the wrist, so that no gap opens under the palm's rounded edge.
fn reaching_into_palm(shape: LinkShape) -> Geometry {
    let longer = DVec3::Z * 0.006;
    match shape {
        LinkShape::Box { centre, half } => {
            Geometry::block(centre - longer, half + longer, 0.005, 2)
        }
        capsule => rounded(capsule, 0.0, 0),
    }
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
