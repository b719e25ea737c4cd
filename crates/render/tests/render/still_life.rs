//! A bench with an arm, filled glassware and steel: every kind of surface, in about 25,000
//! triangles.

use std::sync::Arc;

use glamx::{DPose3, DQuat, DVec3, Vec3};
use labwright_render::{Camera, Color, Item, Material, Scene, Texture, Wrap, srgb};

use crate::shapes::{band, capsule, cuboid, cylinder, lathe, sheet};

const LINKS: usize = 6;
const LINK_LENGTH: f64 = 0.17;

pub struct StillLife {
    pub scene: Scene,
    hand: DVec3,
}

impl StillLife {
    pub fn build() -> Self {
        let mut items = Vec::new();
        for link in 0..LINKS {
            let color = if link % 3 == 2 { srgb(45, 47, 52) } else { srgb(240, 240, 236) };
            let mesh = capsule(0.055 - 0.005 * link as f32, LINK_LENGTH as f32, 56);
            items.push(Item::new(mesh, Material::plastic(color, 0.6)));
        }
        items.extend(room());
        let liquids = [
            Material::liquid(srgb(215, 235, 245), 0.15),
            Material::liquid(srgb(40, 120, 225), 0.5),
            Material::liquid(srgb(245, 243, 235), 1.0),
            Material::liquid(srgb(235, 70, 140), 0.35),
            Material::liquid(srgb(245, 205, 50), 0.4),
        ];
        for (place, liquid) in (0..).zip(liquids) {
            let pose = DPose3::translation(
                0.5 + 0.06 * f64::from(place % 2),
                0.11 * f64::from(place - 2),
                0.0,
            );
            items.extend(beaker(liquid).map(|item| item.at(pose)));
        }
        items.extend(instruments());
        let items = items.into_iter().zip(1..).map(|(item, id)| item.with_id(id)).collect();
        let mut still_life = Self { scene: Scene { items, ..Scene::default() }, hand: DVec3::ZERO };
        still_life.swing_arm(0.0);
        still_life
    }

    /// Moves every link. The motion repeats when `phase` has grown by 2π.
    pub fn swing_arm(&mut self, phase: f64) {
        let mut pose = DPose3::rotation(DVec3::Z * 0.4 * phase.sin());
        for (link, bend) in self.scene.items.iter_mut().zip([0.0, 0.25, 0.4, 0.6, 0.7, 0.8]) {
            pose *= DPose3::rotation(DVec3::Y * (bend + 0.02 * phase.cos()));
            link.world_from_mesh = pose;
            pose *= DPose3::translation(0.0, 0.0, LINK_LENGTH);
        }
        self.hand = pose.translation;
    }

    /// Three that stand still, and one that moves with the hand.
    pub fn cameras(&self, width: u32, height: u32) -> [Camera; 4] {
        let fixed = |x, y, z| {
            Camera::looking_at(DVec3::new(x, y, z), DVec3::new(0.4, 0.0, 0.15), 0.8, width, height)
        };
        let eye = self.hand + DVec3::new(0.09, 0.0, 0.0);
        let wrist = Camera::looking_at(eye, eye + DVec3::new(-0.5, 0.0, -1.0), 1.2, width, height);
        [fixed(1.25, 0.0, 0.55), fixed(0.75, 0.85, 0.55), fixed(0.75, -0.85, 0.55), wrist]
    }
}

fn picture(
    width: u32,
    height: u32,
    wrap: Wrap,
    texel: impl Fn(u32, u32) -> [u8; 4],
) -> Arc<Texture> {
    let texels = (0..width * height).map(|index| texel(index % width, index / width)).collect();
    Arc::new(Texture::new(width, height, texels, wrap).unwrap())
}

fn room() -> [Item; 3] {
    let tiles = picture(128, 128, Wrap::Repeat, |x, y| {
        if x.min(y) < 3 { [165, 170, 172, 255] } else { [222, 228, 230, 255] }
    });
    let wall = sheet(Vec3::new(-0.4, -2.0, 2.0), Vec3::Y * 4.0, Vec3::Z * -2.0, 20.0);
    let bench = cuboid(Vec3::new(-0.4, -1.2, -0.04), Vec3::new(0.9, 1.2, 0.0));
    let mat = cuboid(Vec3::new(0.38, 0.05, -0.01), Vec3::new(0.7, 0.4, 0.0001));
    [
        Item {
            casts_shadow: false,
            ..Item::new(wall, Material::matte(Color::ONE).with_texture(tiles))
        },
        Item::new(bench, Material::plastic(srgb(205, 205, 198), 0.3)),
        Item::new(mat, Material::matte(srgb(50, 62, 72))),
    ]
}

fn beaker(liquid: Material) -> [Item; 3] {
    let (radius, height, wall) = (0.035, 0.095, 0.002);
    let outside = [
        (0.0, 0.0),
        (radius - 0.004, 0.0),
        (radius - 0.001, 0.001),
        (radius, 0.004),
        (radius, height - 0.005),
    ];
    let lip =
        [(radius + 0.003, height - 0.001), (radius + 0.0025, height), (radius + 0.001, height)];
    let inside = [
        (radius - wall, height - 0.005),
        (radius - wall, 0.005),
        (radius - 0.005, wall),
        (0.0, wall),
    ];
    let marks = picture(128, 128, Wrap::Clamp, |x, y| {
        let inked = y % 16 / 3 == 2 && (30..if y % 32 < 16 { 100 } else { 70 }).contains(&x);
        [250, 250, 250, if inked { 255 } else { 0 }]
    });
    let body = [
        (0.0, 0.0022),
        (radius - 0.0052, 0.0022),
        (radius - 0.0022, 0.0052),
        (radius - 0.0022, 0.05),
        (0.0, 0.05),
    ];
    [
        Item::new(
            lathe(&[&outside[..], &lip, &inside].concat(), 32),
            Material::glass(srgb(225, 240, 240), 0.03),
        ),
        Item::new(lathe(&body, 32), liquid),
        Item::new(band(radius + 0.0002, 0.015, 0.08), Material::decal(marks)),
    ]
}

fn instruments() -> [Item; 7] {
    let leaning = |x, y| DPose3::from_parts(DVec3::new(x, y, 0.006), DQuat::from_rotation_x(-0.5));
    let steel = Material::metal(srgb(215, 218, 222), 0.75);
    let stripes = picture(64, 32, Wrap::Clamp, |x, y| {
        if x % 16 > 9 && (6..26).contains(&y) { [80, 255, 140, 255] } else { [8, 20, 14, 255] }
    });
    let display = sheet(Vec3::new(0.381, -0.36, 0.05), Vec3::Y * 0.08, Vec3::Z * -0.035, 1.0);
    let bottle =
        [(0.0, 0.0), (0.03, 0.0), (0.03, 0.09), (0.025, 0.105), (0.013, 0.115), (0.013, 0.135)];
    [
        Item::new(capsule(0.003, 0.18, 12), Material::glass(srgb(225, 240, 240), 0.1))
            .at(leaning(0.56, -0.13)),
        Item::new(capsule(0.002, 0.18, 12), steel.clone()).at(leaning(0.56, 0.09)),
        Item::new(
            cuboid(Vec3::new(0.22, -0.4, 0.0), Vec3::new(0.38, -0.24, 0.06)),
            Material::plastic(srgb(40, 90, 160), 0.7),
        ),
        Item::new(display, Material::unlit(Color::ONE).with_texture(stripes)),
        Item::new(cylinder(0.025, 0.06, 0.12, 32), steel.clone())
            .at(DPose3::translation(0.3, -0.32, 0.0)),
        Item::new(capsule(0.03, 0.0, 44), steel).at(DPose3::translation(0.66, -0.03, 0.03)),
        Item::new(lathe(&bottle, 32), Material::glass(srgb(150, 80, 20), 0.6))
            .at(DPose3::translation(0.36, 0.17, 0.0)),
    ]
}
