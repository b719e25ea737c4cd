//! Shadows, which all cameras share.

mod draw;
mod lookup;
mod map;

use std::f64::consts::TAU;

use glamx::{DVec2, DVec3};

use crate::geometry::Geometry;
use crate::simd::Instructions;
use crate::{Quality, Scene};
pub(crate) use lookup::{Reads, Receivers};
use map::Filter;
pub(crate) use map::ShadowMap;

/// Directions, halfway up the sky, from which fine images shade the ambient light.
pub(crate) const SKY_MAPS: usize = 6;

#[derive(Debug)]
pub(crate) struct Shadows {
    pub key: ShadowMap,
    /// Coarse, so that together they give soft shade around whatever stands on something.
    pub sky: Vec<ShadowMap>,
}

impl Shadows {
    pub fn new(quality: Quality) -> Self {
        let map = |side, filter| ShadowMap::new(side, filter, quality.tolerance());
        match quality {
            Quality::Standard => Self { key: map(640, Filter::Narrow), sky: Vec::new() },
            Quality::Fine => Self {
                key: map(1280, Filter::Wide),
                sky: (0..SKY_MAPS).map(|_| map(176, Filter::Narrow)).collect(),
            },
        }
    }

    /// The key light's first.
    pub fn maps(&self) -> impl Iterator<Item = &ShadowMap> {
        std::iter::once(&self.key).chain(&self.sky)
    }

    /// `changed` says of each item whether it differs from the last frame's.
    pub fn update(
        &mut self,
        instructions: Instructions,
        geometry: &mut Geometry,
        scene: &Scene,
        changed: &[bool],
    ) {
        self.key.update(scene.light.key_direction, instructions, geometry, scene, changed);
        for (index, map) in self.sky.iter_mut().enumerate() {
            let direction: DVec3 =
                DVec2::from_angle(TAU * index as f64 / SKY_MAPS as f64).extend(1.0);
            map.update(direction, instructions, geometry, scene, changed);
        }
    }
}
