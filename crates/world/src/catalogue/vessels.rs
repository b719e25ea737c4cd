//! Vessels, from their profiles in TOML.

use std::f64::consts::FRAC_PI_2;

use glamx::{DVec2, DVec3};
use serde::Deserialize;

use super::{CatalogueError, Closure, Finish, Glassware, Grip, Model, Shape, Solid, WIDEST_GRIP};
use crate::Cavity;

/// The widest mouth whose cap the fingers can get round, in metres.
const WIDEST_THREAD: f64 = 0.06;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    vessel: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    id: String,
    kind: String,
    nominal_ml: f64,
    mass_g: f64,
    wall_mm: f64,
    /// The outside as [diameter, height], from the base to the lip.
    profile_mm: Vec<[f64; 2]>,
    foot_mm: Option<[f64; 2]>,
    graduation_ml: Option<f64>,
    #[serde(default)]
    round_bottom: bool,
    /// The height of a conical bottom, which stands and collides as a round one does.
    cone_mm: Option<f64>,
    /// If none: a cap for a tube or a narrow neck, and otherwise a lid.
    closure: Option<Closure>,
    /// Too heavy to pour from by the only part that fits the gripper.
    #[serde(default)]
    stays_put: bool,
    #[serde(default)]
    uncommon: bool,
    #[serde(default)]
    finish: Finish,
}

pub(super) fn from_toml(text: &str) -> Result<Vec<Model>, CatalogueError> {
    toml::from_str::<Table>(text)?.vessel.into_iter().map(Entry::into_model).collect()
}

impl Entry {
    pub fn into_model(self) -> Result<Model, CatalogueError> {
        let invalid = |problem| CatalogueError::Invalid { id: self.id.clone(), problem };
        let to_metres = |[diameter, height]: [f64; 2]| DVec2::new(diameter / 2.0, height) / 1000.0;
        let profile: Vec<_> = self.profile_mm.iter().copied().map(to_metres).collect();
        let (wall, foot) = (self.wall_mm / 1000.0, self.foot_mm.map(to_metres));
        if profile.len() < 2 || !profile.windows(2).all(|pair| pair[0].y < pair[1].y) {
            return Err(invalid("needs a profile of two or more points that rise"));
        }
        if !(wall > 0.0 && self.mass_g > 0.0 && profile.iter().all(|point| point.x > wall)) {
            return Err(invalid("needs a mass, and a wall that is thinner than its radius"));
        }

        if let Some(problem) = self.implausible() {
            return Err(invalid(problem));
        }
        let fits = |cone_mm: f64| cone_mm > self.wall_mm && cone_mm < self.profile_mm[1][1];
        if self.cone_mm.is_some_and(|cone| !(fits(cone) && profile[0].x > 2.0 * wall)) {
            return Err(invalid(
                "needs a `cone_mm` that ends between its floor and its second point",
            ));
        }
        let mouth = profile[profile.len() - 1].x;
        let takes_cap = 2.0 * mouth <= WIDEST_THREAD;
        if self.closure == Some(Closure::Cap) && !takes_cap {
            return Err(invalid("has too wide a mouth for a cap; give it a lid"));
        }
        let necked = self.round_bottom || profile.iter().any(|point| point.x > mouth);
        let usual = if necked && takes_cap { Closure::Cap } else { Closure::Lid };

        let (outside, inside) = self.outside_and_inside(&profile, wall);
        let cavity = Cavity::new(inside);
        if cavity.brim_ml() < self.nominal_ml {
            return Err(invalid("holds less than its nominal size"));
        }
        let mut solids = self.solids(&profile);
        solids.extend(foot.map(|foot| Solid::cylinder(foot.x, 0.0, foot.y, self.finish)));
        let grips = profile
            .windows(2)
            .filter(|pair| pair[0].x == pair[1].x && 2.0 * pair[0].x <= WIDEST_GRIP)
            .filter(|_| !self.stays_put)
            .map(|pair| Grip { radius: pair[0].x, low: pair[0].y, high: pair[1].y });
        Ok(Model {
            mass_kg: self.mass_g / 1000.0,
            solids,
            grips: grips.collect(),
            cavity: Some(cavity),
            closure: Some(self.closure.unwrap_or(usual)),
            needs_socket: self.round_bottom.then_some(profile[0].x),
            glassware: Some(Glassware {
                nominal_ml: self.nominal_ml,
                outside,
                foot,
                graduation_ml: self.graduation_ml,
                finish: self.finish,
            }),
            uncommon: self.uncommon,
            id: self.id,
            kind: self.kind,
            ..Model::default()
        })
    }

    /// The first thing that no real vessel on this bench would have. The profile is known to rise.
    fn implausible(&self) -> Option<&'static str> {
        let profile = &self.profile_mm;
        let ([bottom, base], [_, lip]) = (profile[0], profile[profile.len() - 1]);
        let marks = |step: f64| (1.0..=100.0).contains(&(self.nominal_ml / step));
        let is_tube = profile[1][0] == bottom && profile[1][1] > bottom && self.foot_mm.is_none();
        let rules = [
            (profile.len() <= 16, "may have 16 points in its profile at most"),
            (
                profile.iter().all(|[across, _]| (4.0..=200.0).contains(across))
                    && (5.0..=400.0).contains(&lip),
                "must be 4 to 200 mm across and 5 to 400 mm high; `profile_mm` is [diameter, height]",
            ),
            (
                base == self.foot_mm.map_or(0.0, |[_, height]| height),
                "needs a profile that starts at height 0, or at the top of its foot",
            ),
            (
                self.foot_mm.is_none_or(|[across, height]| {
                    (bottom..=200.0).contains(&across) && height > 0.0
                }),
                "needs a foot that has a height, and is from as wide as its base to 200 mm",
            ),
            (
                base + self.wall_mm < profile[1][1] && self.wall_mm >= 0.2,
                "needs a wall of 0.2 mm or more, and its second point above its floor",
            ),
            ((0.5..=2000.0).contains(&self.mass_g), "needs a `mass_g` from 0.5 to 2000"),
            (self.nominal_ml > 0.0, "needs a `nominal_ml` above 0"),
            (
                self.graduation_ml.is_none_or(marks),
                "needs a `graduation_ml` that gives 1 to 100 marks",
            ),
            (
                !self.round_bottom || is_tube,
                "has a round bottom, and so needs no foot, and a first stretch that is straight and longer than it is wide",
            ),
        ];
        rules.into_iter().find(|(kept, _)| !kept).map(|(_, problem)| problem)
    }

    fn outside_and_inside(&self, profile: &[DVec2], wall: f64) -> (Vec<DVec2>, Vec<DVec2>) {
        let base = profile[0];
        let inset = |by: f64| {
            let bottom = if let Some(cone_mm) = self.cone_mm {
                let tip = DVec2::new(base.x / 4.0 - by / 2.0, by);
                vec![tip, DVec2::new(base.x - by, cone_mm / 1000.0)]
            } else if self.round_bottom {
                let arc = (1..=6).map(|step| DVec2::from_angle(FRAC_PI_2 * f64::from(step) / 6.0));
                arc.map(|at| DVec2::new((base.x - by) * at.y, base.x - (base.x - by) * at.x))
                    .collect()
            } else {
                vec![base + DVec2::new(-by, by)]
            };
            bottom.into_iter().chain(profile[1..].iter().map(|p| *p - DVec2::X * by)).collect()
        };
        (inset(0.0), inset(wall))
    }

    fn solids(&self, profile: &[DVec2]) -> Vec<Solid> {
        let solid = |(index, pair): (usize, &[DVec2])| {
            let (low, high) = (pair[0], pair[1]);
            if index == 0 && self.round_bottom {
                Solid::capsule(low.x, low.y, high.y, self.finish)
            } else if low.x == high.x {
                Solid::cylinder(low.x, low.y, high.y, self.finish)
            } else {
                let half_height = (high.y - low.y) / 2.0;
                let shape =
                    Shape::Frustum { bottom_radius: low.x, top_radius: high.x, half_height };
                Solid { shape, centre: DVec3::Z * (low.y + half_height), finish: self.finish }
            }
        };
        profile.windows(2).enumerate().map(solid).collect()
    }
}
