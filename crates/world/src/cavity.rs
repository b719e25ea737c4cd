//! The inside of a vessel, and how much of it lies under a flat surface.

use std::f64::consts::PI;

use glamx::{DVec2, DVec3};

const ML_PER_M3: f64 = 1e6;

/// A hollow of revolution about z, open at the top, in the vessel's frame.
#[derive(Debug, Clone)]
pub struct Cavity {
    profile: Vec<DVec2>,
    /// The same hollow as stacked cylinders, whose cut volumes have a closed form.
    slices: Vec<Slice>,
}

#[derive(Debug, Clone, Copy)]
struct Slice {
    radius: f64,
    low: f64,
    high: f64,
    /// The true radii at those two heights.
    wall: [f64; 2],
}

/// A flat surface in a vessel's frame. Points with `up · p < level` are under it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surface {
    pub up: DVec3,
    pub level: f64,
}

impl Surface {
    pub fn depth_of(&self, point: DVec3) -> f64 {
        self.level - self.up.dot(point)
    }
}

impl Cavity {
    /// `profile` is (radius, height), rising from the floor to the lip.
    pub fn new(profile: Vec<DVec2>) -> Self {
        let radius_step = (profile[profile.len() - 1].x / 10.0).min(0.0015);
        let mut slices = Vec::new();
        for pair in profile.windows(2) {
            let count = ((pair[1].x - pair[0].x).abs() / radius_step).ceil().max(1.0);
            for index in 0..count as u32 {
                let at = |step: u32| pair[0].lerp(pair[1], f64::from(step) / count);
                let (a, b) = (at(index), at(index + 1));
                // The cylinder with the volume of this frustum.
                let radius = ((a.x * a.x + a.x * b.x + b.x * b.x) / 3.0).sqrt();
                slices.push(Slice { radius, low: a.y, high: b.y, wall: [a.x, b.x] });
            }
        }
        Self { profile, slices }
    }

    /// (radius, height), rising from the floor to the lip.
    pub fn profile(&self) -> &[DVec2] {
        &self.profile
    }

    pub fn floor(&self) -> f64 {
        self.profile[0].y
    }

    /// The mouth's radius and height.
    pub fn lip(&self) -> DVec2 {
        self.profile[self.profile.len() - 1]
    }

    pub fn radius_at(&self, height: f64) -> f64 {
        let Some(pair) = self.profile.windows(2).find(|pair| height <= pair[1].y) else {
            return self.lip().x;
        };
        pair[0].lerp(pair[1], ((height - pair[0].y) / (pair[1].y - pair[0].y)).max(0.0)).x
    }

    pub fn contains(&self, point: DVec3) -> bool {
        (self.floor()..=self.lip().y).contains(&point.z)
            && point.truncate().length() <= self.radius_at(point.z)
    }

    pub fn brim_ml(&self) -> f64 {
        self.ml_under(Surface { up: DVec3::Z, level: self.lip().y })
    }

    pub fn ml_under(&self, surface: Surface) -> f64 {
        let tilt = sin_cos(surface.up);
        self.slices.iter().map(|slice| slice.volume_under(tilt, surface.level)).sum::<f64>()
            * ML_PER_M3
    }

    /// The surface of `ml` when `up` is the way up in the vessel's frame.
    pub fn surface(&self, ml: f64, up: DVec3) -> Surface {
        let tilt = sin_cos(up);
        let (low, high) = self.slices.iter().fold((f64::MAX, f64::MIN), |(low, high), slice| {
            (low.min(slice.lowest(tilt)), high.max(slice.highest(tilt)))
        });
        let level = bisect(low, high, |level| self.ml_under(Surface { up, level }) >= ml);
        Surface { up, level }
    }

    /// The height of the surface of `ml` in the upright vessel.
    pub fn level(&self, ml: f64) -> f64 {
        self.surface(ml, DVec3::Z).level
    }

    /// How far up the axis the middle of all that is under a surface lies.
    pub fn centroid_height(&self, surface: Surface) -> f64 {
        const THICKEST: f64 = 0.015;
        let tilt = sin_cos(surface.up);
        let (mut volume, mut moment) = (0.0, 0.0);
        for slice in &self.slices {
            let count = ((slice.high - slice.low) / THICKEST).ceil();
            let thickness = (slice.high - slice.low) / count;
            for low in (0..count as u32).map(|index| slice.low + thickness * f64::from(index)) {
                let under = Slice { low, high: low + thickness, ..*slice }
                    .volume_under(tilt, surface.level);
                volume += under;
                moment += under * (low + thickness / 2.0);
            }
        }
        if volume > 0.0 { moment / volume } else { self.floor() }
    }

    /// What stays in at a tilt from upright, with `head` standing over every crest on the way out.
    pub fn held_ml(&self, tilt: f64, head: f64) -> f64 {
        let tilt = DVec2::new(tilt.sin().abs(), tilt.cos());
        let mut crest = f64::MIN;
        let mut volume = 0.0;
        for slice in self.slices.iter().rev() {
            let low_side = |height: f64, radius: f64| height * tilt.y - radius * tilt.x;
            let (inner, outer) =
                (low_side(slice.low, slice.wall[0]), low_side(slice.high, slice.wall[1]));
            crest = crest.max(outer);
            let pool = slice.volume_under(tilt, crest + head);
            volume += if inner > outer {
                // A wall that runs downhill keeps only a film, and not the step that slicing made.
                let film =
                    segment_area(slice.radius, head - slice.radius) * (slice.high - slice.low);
                (pool - slice.volume_under(tilt, outer)).max(film)
            } else {
                pool
            };
            crest = crest.max(inner);
        }
        volume * ML_PER_M3
    }
}

fn sin_cos(up: DVec3) -> DVec2 {
    DVec2::new(up.truncate().length(), up.z)
}

/// The least value between `low` and `high` that is `enough`, given that more is never less so.
pub fn bisect(mut low: f64, mut high: f64, mut enough: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..24 {
        let middle = (low + high) / 2.0;
        if enough(middle) { high = middle } else { low = middle }
    }
    high
}

impl Slice {
    fn lowest(&self, tilt: DVec2) -> f64 {
        (self.low * tilt.y).min(self.high * tilt.y) - self.radius * tilt.x
    }

    fn highest(&self, tilt: DVec2) -> f64 {
        (self.low * tilt.y).max(self.high * tilt.y) + self.radius * tilt.x
    }

    /// `tilt` is the sine and cosine of the angle between the axis and the surface's normal.
    fn volume_under(&self, tilt: DVec2, level: f64) -> f64 {
        let (radius, height) = (self.radius, self.high - self.low);
        if level <= self.lowest(tilt) {
            return 0.0;
        }
        if level >= self.highest(tilt) {
            return PI * radius * radius * height;
        }
        if tilt.x < 1e-6 {
            return PI * radius * radius * (level - self.lowest(tilt)).min(height);
        }
        let chord = |z: f64| (level - z * tilt.y) / tilt.x;
        let (a, b) = (chord(self.low), chord(self.high));
        if (a - b).abs() < 1e-9 {
            return segment_area(radius, a) * height;
        }
        (segment_integral(radius, a) - segment_integral(radius, b)) / (a - b) * height
    }
}

/// The area of a disc where x is less than `chord`.
pub(crate) fn segment_area(radius: f64, chord: f64) -> f64 {
    let u = (chord / radius).clamp(-1.0, 1.0);
    radius * radius * ((-u).acos() + u * (1.0 - u * u).sqrt())
}

/// The integral of [`segment_area`] over the chord.
fn segment_integral(radius: f64, chord: f64) -> f64 {
    let u = (chord / radius).clamp(-1.0, 1.0);
    let root = (1.0 - u * u).sqrt();
    let within = radius.powi(3) * (u * (-u).acos() + root - root.powi(3) / 3.0);
    within + PI * radius * radius * (chord - radius).max(0.0)
}
