//! The person's gloved hand, in the sleeve of a lab coat.

use glamx::{DPose3, DQuat, DVec2, DVec3};
use labwright_render::{Item, Material, srgb};
use labwright_world::person::{Hand, Wand};

use super::geometry::Geometry;

const FINGER: f64 = 0.009;

/// In the base frame.
pub(super) fn items(hand: &Hand) -> Vec<Item> {
    let around = hand.radius.max(0.008) + FINGER;
    let wrist = DVec3::new(around + 0.07, 0.45 * around, 0.0);
    let outward = hand.pose.transform_vector(DVec3::X).truncate().to_angle();
    let arm = DPose3::from_parts(hand.pose.transform_point(wrist), DQuat::from_rotation_z(outward));
    let nitrile = Material::plastic(srgb(104, 122, 226), 0.3);
    let cuff = limb(&[(DVec3::X * -0.004, 0.027), (DVec3::new(0.06, 0.0, 0.012), 0.03)]);
    let mut items = vec![
        glove(around, wrist).into_item(nitrile.clone()).at(hand.pose),
        cuff.into_item(nitrile).at(arm),
        sleeve().into_item(Material::matte(srgb(246, 246, 243))).at(arm),
    ];
    items.extend(hand.wand.into_iter().flat_map(wand).map(|item| item.at(hand.pose)));
    items
}

/// Four fingers on one side and the thumb on the other, with their middles on a circle.
fn glove(around: f64, wrist: DVec3) -> Geometry {
    // Each finger's height and length.
    const FINGERS: [(f64, f64); 4] =
        [(0.028, 0.076), (0.009, 0.084), (-0.01, 0.078), (-0.028, 0.062)];
    const KNUCKLES_AT: f64 = 1.15;
    let on_circle = |angle: f64, z: f64| (DVec2::from_angle(angle) * around).extend(z);
    let curl = |from: f64, length: f64, z: f64, thick: f64| {
        (0..=6).map(move |step| {
            let share = f64::from(step) / 6.0;
            let sweep = (length / around).clamp(-1.5, 3.0);
            (on_circle(from + sweep * share, z), thick * (1.0 - 0.2 * share))
        })
    };
    let fingers = FINGERS.into_iter().flat_map(|(z, length)| {
        let knuckle = on_circle(KNUCKLES_AT, z) + DVec3::new(0.003, 0.003, 0.0);
        let palm = limb(&[(wrist.with_z(0.4 * z), 0.019), (knuckle, 0.0125)]);
        [palm, limb(&curl(KNUCKLES_AT, length, z, FINGER * 1.05).collect::<Vec<_>>())]
    });
    let ball = (wrist + DVec3::new(-0.015, -0.008, 0.01), 0.02);
    let root = (on_circle(-0.15, 0.026) + DVec3::X * 0.014, 0.014);
    let thumb = [ball, root].into_iter().chain(curl(-0.7, -0.04, 0.031, 0.011));
    fingers.chain([limb(&thumb.collect::<Vec<_>>())]).collect()
}

/// From the wrist, past the elbow and up out of sight.
fn sleeve() -> Geometry {
    let path = [
        (0.05, 0.01, 0.028),
        (0.051, 0.01, 0.04),
        (0.075, 0.017, 0.04),
        (0.08, 0.018, 0.044),
        (0.15, 0.04, 0.049),
        (0.19, 0.052, 0.048),
        (0.25, 0.072, 0.054),
        (0.3, 0.095, 0.056),
        (0.34, 0.13, 0.055),
        (0.55, 0.36, 0.06),
        (1.1, 0.95, 0.065),
    ];
    Geometry::tube(&path.map(|(x, z, radius)| (DVec3::new(x, 0.0, z), radius)), 16)
}

fn wand(wand: Wand) -> Vec<Item> {
    let along = |share: f64| Wand::TIP * share;
    let bar = |from, to, radius| Geometry::bar(along(from), along(to), radius, 0.001, 12);
    let plastic = |red, green, blue| Material::plastic(srgb(red, green, blue), 0.5);
    let steel = || Material::metal(srgb(200, 204, 210), 0.6);
    let handle = bar(-0.4, 0.45, 0.008);
    match wand {
        Wand::Pen => vec![
            bar(-0.4, 0.85, 0.006).into_item(plastic(30, 32, 36)),
            bar(0.85, 1.0, 0.002).into_item(plastic(20, 20, 22)),
        ],
        Wand::Lighter => vec![
            handle.into_item(plastic(206, 44, 36)),
            bar(0.45, 0.92, 0.003).into_item(steel()),
            limb(&[(along(0.97), 0.004), (along(0.97) + DVec3::Z * 0.013, 0.001)])
                .into_item(Material::unlit(srgb(255, 190, 60))),
        ],
        Wand::Snuffer => {
            let cone = [(0.0, -0.006), (0.011, -0.006), (0.003, 0.014), (0.0, 0.014)];
            let cone = Geometry::turned(&cone.map(DVec2::from), 16).shifted(Wand::TIP);
            let metal = Geometry::from_iter([bar(0.45, 0.95, 0.002), cone]);
            vec![handle.into_item(plastic(30, 32, 36)), metal.into_item(steel())]
        }
    }
}

/// A tube along a path of (centre, radius), with round ends.
fn limb(path: &[(DVec3, f64)]) -> Geometry {
    let dome = |(end, radius): (DVec3, f64), (inner, _): (DVec3, f64)| {
        let ahead = (end - inner).normalize_or(DVec3::Z);
        [0.5_f64, 1.05, 1.55].map(|turn| (end + ahead * radius * turn.sin(), radius * turn.cos()))
    };
    let ([first, second, ..], [.., before, last]) = (path, path) else {
        return Geometry::default();
    };
    let start = dome(*first, *second).into_iter().rev();
    let whole: Vec<_> = start.chain(path.iter().copied()).chain(dome(*last, *before)).collect();
    Geometry::tube(&whole, 10)
}
