//! The scene as one distant light sees it.
//!
//! A texel is a float: the height of the highest opaque surface along one ray of the light. Its
//! lowest byte is replaced by how much light reaches that surface through the glass and liquid
//! above it.

use glamx::{DMat4, DVec3};

use super::draw;
use super::lookup::Axes;
use crate::damage::Damage;
use crate::geometry::{Arrangement, Geometry, Projection};
use crate::simd::Instructions;
use crate::tiles::TileSet;
use crate::{Item, Light, Scene, Surface};

/// Heights run from 1 to 2 over this many shadow radii, so that all have the same precision.
const HEIGHT_SPAN: f64 = 8.0;

/// How many texels a shadow's edge is spread over.
#[derive(Debug, Clone, Copy)]
pub(super) enum Filter {
    /// 4×4.
    Narrow,
    /// 6×6.
    Wide,
}

#[derive(Debug)]
pub(crate) struct ShadowMap {
    /// Texels along a side: whole tiles.
    pub(super) side: usize,
    /// Where 4×4 filters are centred around a point, in texels.
    pub(super) filters: &'static [[f32; 2]],
    pub(super) texels: Vec<u32>,
    /// Texels from one summary to the next. Each covers twice as many, so all of a point's filters
    /// lie in one.
    pub(super) summary_step: usize,
    /// For squares of texels, as floats: the lowest, and the highest or, if any is dimmed,
    /// infinity.
    pub(super) summaries: Vec<[u32; 2]>,
    /// `None` while shadows are off.
    pub(super) axes: Option<Axes>,
    /// Texels by which a mesh's stand-in may stray.
    tolerance: f64,
    projection: Option<Projection>,
    pub(super) damage: Damage,
    pub(super) arrangement: Arrangement,
    /// The tiles whose texels differ from the last frame's.
    pub changed: TileSet,
}

impl ShadowMap {
    pub(super) fn new(side: usize, filter: Filter, tolerance: f64) -> Self {
        let (summary_step, filters): (_, &[_]) = match filter {
            Filter::Narrow => (4, &[[0.0, 0.0]]),
            Filter::Wide => (8, &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]),
        };
        Self {
            side,
            filters,
            texels: Vec::new(),
            summary_step,
            summaries: Vec::new(),
            axes: None,
            tolerance,
            projection: None,
            damage: Damage::default(),
            arrangement: Arrangement::default(),
            changed: TileSet::default(),
        }
    }

    /// `direction` points towards the light.
    pub(super) fn update(
        &mut self,
        direction: DVec3,
        instructions: Instructions,
        geometry: &mut Geometry,
        scene: &Scene,
        changed: &[bool],
    ) {
        self.changed.reset([self.side; 2], false);
        let before = std::mem::replace(
            &mut self.projection,
            project_along(direction, &scene.light, self.side, self.tolerance),
        );
        self.axes = self.projection.as_ref().map(Axes::new);
        let Some(projection) = self.projection else { return };
        self.texels.resize(self.side * self.side, 0);
        self.summaries.resize((self.side / self.summary_step).pow(2), [0; 2]);

        let casts = |item: &Item| item.casts_shadow && item.material.surface != Surface::Decal;
        let changed = (before == self.projection).then_some(changed);
        self.damage.assess(&projection, &scene.items, changed, casts);
        let means = (instructions, &mut *geometry);
        self.arrangement.update::<false>(means, &projection, &scene.items, &mut self.damage);
        instructions.run(draw::DrawTiles { map: self, bins: &geometry.bins, items: &scene.items });
    }
}

/// Depth is 1 everywhere, and nearness is height.
fn project_along(
    direction: DVec3,
    light: &Light,
    side: usize,
    tolerance: f64,
) -> Option<Projection> {
    let towards = direction.try_normalize().filter(|_| light.shadow_radius > 0.0)?;
    let across = DVec3::X.reject_from_normalized(towards).normalize_or(DVec3::Y);
    // Measured along z, a bench has one height all over, and its summaries show at once that it is
    // lit.
    let up = if towards.z > 0.3 { DVec3::Z } else { towards };
    let row = |axis: DVec3, at_center: f64| axis.extend(at_center - axis.dot(light.shadow_center));
    let (middle, per_metre) = (0.5 * side as f64, 0.5 * side as f64 / light.shadow_radius);
    let rows = DMat4::from_cols(
        row(across * per_metre, middle),
        row(across.cross(towards) * per_metre, middle),
        row(DVec3::ZERO, 1.0),
        row(up / (HEIGHT_SPAN * light.shadow_radius), 1.5),
    );
    Some(Projection {
        image_from_world: rows.transpose(),
        near: 0.0,
        size: [side; 2],
        sample_reach: 1e-3,
        tolerance: tolerance / per_metre,
    })
}
