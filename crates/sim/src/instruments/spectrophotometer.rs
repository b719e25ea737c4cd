//! A single-beam spectrophotometer with an open well for one cuvette, and a key that zeroes it.

use glamx::DVec3;
use labwright_world::catalogue::{Dial, Finish, Seat, Sense, Setting, Solid};
use labwright_world::{Model, ObjectState};

use super::panel::{self, HOUSING, Panel, SLATE};
use super::{Display, Instrument, Surroundings};

const PANEL: Panel = Panel { front: DVec3::new(0.11, 0.0, 0.0), width: 0.19 };
const BACK: f64 = -0.09;
/// The middle of the well's floor.
const WELL: DVec3 = DVec3::new(-0.045, 0.0, 0.05);
/// Above the well's floor.
const BEAM_HEIGHT: f64 = 0.007;
/// Too little light gets through to read more.
const GREATEST: f64 = 3.0;

pub(super) struct Spectrophotometer;

impl Instrument for Spectrophotometer {
    fn models(&self) -> Vec<Model> {
        const HOLE: f64 = 0.0075;
        const DEPTH: f64 = 0.026;
        const TURRET: f64 = 0.02;
        let wall = |[x, far_x]: [f64; 2], [y, far_y]: [f64; 2]| {
            Solid::block([WELL.x + x, y, WELL.z], [WELL.x + far_x, far_y, WELL.z + DEPTH], SLATE)
        };
        let (front, side) = (PANEL.front.x - Panel::DEPTH, PANEL.width / 2.0);
        let model = Model {
            id: "spectrophotometer".into(),
            kind: "spectrophotometer".into(),
            mass_kg: 2.5,
            fixed: true,
            solids: vec![
                Solid::block([BACK, -side, 0.0], [front, side, WELL.z], HOUSING),
                wall([-TURRET, -HOLE], [-TURRET, TURRET]),
                wall([HOLE, TURRET], [-TURRET, TURRET]),
                wall([-HOLE, HOLE], [-TURRET, -HOLE]),
                wall([-HOLE, HOLE], [HOLE, TURRET]),
            ],
            seats: vec![Seat::Socket { floor: WELL, radius: HOLE, depth: DEPTH }],
            settings: vec![Setting {
                dial: Dial::Nanometres,
                range: [340.0, 900.0],
                step: 5.0,
                initial: 545.0,
            }],
            senses: Some(Sense::Absorbance),
            ..Model::default()
        };
        vec![PANEL.fit(model, &["zero"])]
    }

    fn display(&self, _: &Model) -> Option<Display> {
        Some(PANEL.display())
    }

    fn trim(&self, _: &Model) -> Vec<Solid> {
        let (teal, side) = (Finish::Plastic([34, 98, 112]), PANEL.width / 2.0 - 0.012);
        let deck =
            Solid::block([BACK + 0.012, -side, WELL.z - 0.002], [0.0, side, WELL.z + 0.0005], teal);
        [PANEL.trim(), vec![deck]].concat()
    }

    fn text(&self, own: &ObjectState) -> String {
        let (nanometres, reading) = (own.settings[0], own.reading.unwrap_or_default());
        if reading >= GREATEST {
            format!("{nanometres:.0} nm   OVER")
        } else {
            format!("{nanometres:.0} nm  {reading:.3} A")
        }
    }

    /// The smoothed absorbance, then that of the blank.
    fn start(&self, _: &mut Surroundings) -> Vec<f64> {
        vec![0.0; 2]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        const SETTLING_S: f64 = 0.15;
        let [shown, blank] = state else { unreachable!("`start` gives two numbers") };
        panel::respond(around);
        let own = &around.truth.objects[around.index];
        let beam = own.pose.transform_point(WELL + DVec3::Z * BEAM_HEIGHT);
        let mut cells = around.truth.objects.iter();
        let absorbance = cells.find_map(|cell| absorbance_at(cell, beam, own.settings[0]));
        let absorbance = absorbance.unwrap_or(0.0).min(2.0 * GREATEST);
        *shown += (absorbance - *shown) * (around.seconds / SETTLING_S).min(1.0);
        if around.pressed[0] {
            *blank = *shown;
        }
        around.own().reading = Some(((*shown - *blank).min(GREATEST) * 1e3).round() / 1e3 + 0.0);
    }
}

/// None unless the beam passes through this vessel's contents.
fn absorbance_at(cell: &ObjectState, beam: DVec3, nanometres: f64) -> Option<f64> {
    let (cavity, beam) = (cell.model.cavity.as_ref()?, cell.pose.inverse_transform_point(beam));
    let path_cm = 200.0 * cavity.radius_at(beam.z);
    (cavity.contains(beam) && cell.surface?.depth_of(beam) > 0.0)
        .then(|| cell.contents.absorbance(nanometres, path_cm))
}
