//! What shows of heat, cold and whirling: flames, ice, bubbles, steam, a stir bar and its vortex.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use glamx::{DPose3, DVec2, DVec3};
use labwright_render::{Color, Item, Material, srgb};
use labwright_world::heat::FLAME_HEIGHT;
use labwright_world::{Cavity, Mixture, ObjectState};

use super::contents;
use super::geometry::Geometry;
use super::noise::speck;

/// A flickering flame on a wick whose top is at this height, and its blue foot.
pub(crate) fn flame(wick: f64, seconds: f64) -> [Item; 2] {
    let height =
        FLAME_HEIGHT * (1.05 + 0.06 * (23.0 * seconds).sin() + 0.04 * (37.0 * seconds).sin());
    let tongue = |from: f64, height: f64, radius: f64| {
        let outline = (0..=10).map(|step| {
            let share = f64::from(step) / 10.0;
            DVec2::new(radius * (PI * share.powf(0.6)).sin().max(0.0), wick + from + height * share)
        });
        Geometry::smoothly_turned(&outline.collect::<Vec<_>>(), 12)
    };
    // Overbright, so that it glows whatever light falls on it.
    let lit = |shape, colour: Color| airy(shape, Material::liquid(colour * 1.6, 0.9));
    [
        lit(tongue(0.0, height, 0.0085), srgb(255, 176, 46)),
        lit(tongue(-0.004, 0.014, 0.0075), srgb(84, 132, 255)),
    ]
}

/// A red ring round the top of a plate that is switched on.
pub(crate) fn glow(top: DVec3, radius: f64) -> Item {
    let ring = [(radius + 0.0004, -0.007), (radius + 0.0004, -0.002)].map(DVec2::from);
    let ring = Geometry::turned(&ring, 40).shifted(top);
    Item { casts_shadow: false, ..ring.into_item(Material::unlit(srgb(255, 72, 32))) }
}

/// Liquid between two heights in a square tub.
pub(crate) fn pool(contents: &Mixture, half: f64, heights: [f64; 2]) -> Item {
    let (colour, opacity) = contents::tint(contents, heights[1] - heights[0]);
    slab(half, heights, Material::liquid(colour, opacity + 0.15))
}

/// Melt water between two heights in a square tub, and the cubes that float in it.
pub(crate) fn ice(half: f64, heights: [f64; 2]) -> [Item; 2] {
    const ROWS: u32 = 8;
    static ICE: OnceLock<[Item; 2]> = OnceLock::new();
    let cube = |index: u32| {
        let random = |which| f64::from(speck(index, which)) - 0.5;
        let cell = DVec2::new((index % ROWS).into(), (index / ROWS).into());
        let at = ((cell + 0.5) / f64::from(ROWS) * 2.0 - 1.0) * (half - 0.004);
        let at = at + DVec2::new(random(0), random(1)) * 0.005;
        let turn = DVec3::new(random(2), random(3), 3.0 * random(4));
        let pose = DPose3::new(at.extend(heights[1] - 0.002), turn);
        Geometry::block(DVec3::ZERO, DVec3::splat(0.0072), 0.002, 1).at(pose)
    };
    let build = || {
        let cubes: Geometry = (0..ROWS * ROWS).map(cube).collect();
        [
            slab(half, heights, Material::liquid(srgb(190, 224, 244), 0.5)),
            cubes.into_item(Material::plastic(srgb(232, 243, 250), 0.7)),
        ]
    };
    ICE.get_or_init(build).clone()
}

/// In a vessel's frame: its stir bar, the dimple of a whirl, and the bubbles and steam of a boil.
pub(super) fn signs(vessel: &ObjectState, cavity: &Cavity, seconds: f64) -> [Option<Item>; 4] {
    let (rpm, liquid) = (vessel.agitation.whirl_rpm, !vessel.contents.is_powder());
    let level = vessel.surface.filter(|_| liquid && vessel.tilt() < 0.3).map(|top| top.level);
    let boils = vessel.contents.boiling_celsius().is_some_and(|own| vessel.celsius > own - 1.0);
    // Far slower than it really turns, so that frames a tenth of a second apart follow it.
    let angle = if rpm > 0.0 { 9.0 * seconds } else { 0.0 };
    [
        vessel.stir_bar.then(|| bar(cavity, angle)),
        level.filter(|_| rpm > 0.0).map(|level| dimple(cavity, level, rpm, angle)),
        level.filter(|_| boils).map(|level| bubbles(cavity, level, seconds)),
        level.filter(|_| boils).map(|_| steam(cavity, seconds)),
    ]
}

fn bar(cavity: &Cavity, angle: f64) -> Item {
    let half = (0.55 * cavity.radius_at(cavity.floor() + 0.001)).min(0.02);
    let radius = (0.25 * half).min(0.004);
    let (middle, along) = (DVec3::Z * (cavity.floor() + radius), DVec2::from_angle(angle) * half);
    let bar = Geometry::bar(
        middle - along.extend(0.0),
        middle + along.extend(0.0),
        radius,
        0.8 * radius,
        10,
    );
    bar.into_item(Material::plastic(srgb(226, 60, 48), 0.4))
}

/// A twisted funnel of air, deeper the faster the liquid turns.
fn dimple(cavity: &Cavity, level: f64, rpm: f64, angle: f64) -> Item {
    let depth = (level - cavity.floor()) * (0.25 + rpm / 1000.0).min(0.85);
    let mouth = 0.7 * cavity.radius_at(level);
    let path = (0..=10).map(|step| {
        let down = f64::from(step) / 10.0;
        let aside = DVec2::from_angle(angle + 7.0 * down) * 0.08 * mouth * down;
        (aside.extend(level - depth * down), mouth * (0.05 + 0.95 * (1.0 - down).powi(3)))
    });
    airy(Geometry::tube(&path.collect::<Vec<_>>(), 14), Material::liquid(srgb(70, 104, 140), 0.45))
}

fn bubbles(cavity: &Cavity, level: f64, seconds: f64) -> Item {
    let bubble = |index: u32| {
        let random = |which| f64::from(speck(index, which));
        let risen = (random(0) + 1.7 * seconds).fract();
        let z = cavity.floor() + (level - cavity.floor()) * risen;
        let room = cavity.radius_at(z);
        let at = DVec2::from_angle(TAU * random(1)) * 0.75 * room * random(2).sqrt();
        ball(at.extend(z), (0.15 * room).min(0.003) * (0.5 + 0.5 * risen))
    };
    airy((0..24).map(bubble).collect(), Material::glass(Color::ONE, 0.6))
}

fn steam(cavity: &Cavity, seconds: f64) -> Item {
    let puff = |index: u32| {
        let risen = (f64::from(index) / 7.0 + 0.5 * seconds).fract();
        let aside = DVec2::from_angle(TAU * f64::from(speck(index, 3))) * 0.45 * cavity.lip().x;
        let radius = 0.6 * cavity.lip().x.clamp(0.01, 0.025) * (PI * risen).sin().sqrt();
        ball(aside.extend(cavity.lip().y + 0.06 * risen), radius.max(1e-4))
    };
    airy((0..7).map(puff).collect(), Material::liquid(Color::ONE, 0.22))
}

fn ball(centre: DVec3, radius: f64) -> Geometry {
    let outline =
        (0..=6).map(|step| DVec2::from_angle(PI * (f64::from(step) / 6.0 - 0.5)) * radius);
    Geometry::smoothly_turned(&outline.collect::<Vec<_>>(), 10).shifted(centre)
}

fn slab(half: f64, [low, high]: [f64; 2], material: Material) -> Item {
    let half = DVec3::new(half, half, (high - low).max(1e-4) / 2.0);
    airy(Geometry::block(DVec3::Z * (low + half.z), half, 2e-5, 1), material)
}

/// It shows in colour, but not in depth or ids.
fn airy(shape: Geometry, material: Material) -> Item {
    Item { solid: false, casts_shadow: false, ..shape.into_item(material) }
}
