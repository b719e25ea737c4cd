//! A single-beam spectrophotometer with an open well for one cuvette, and a key that zeroes it.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_world::catalogue::{Button, Dial, Finish, Seat, Sense, Setting, Solid};
use labwright_world::{Model, ObjectState};

use super::{Display, Instrument, Surroundings};

const FRONT: f64 = 0.08;
const SIDE: f64 = 0.1;
const TOP: f64 = 0.05;
/// The middle of the well's floor.
const WELL: DVec3 = DVec3::new(-0.04, 0.0, TOP);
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
            let slate = Finish::Plastic([44, 48, 56]);
            Solid::block([WELL.x + x, y, TOP], [WELL.x + far_x, far_y, TOP + DEPTH], slate)
        };
        vec![Model {
            id: "spectrophotometer".into(),
            kind: "spectrophotometer".into(),
            mass_kg: 2.5,
            fixed: true,
            solids: vec![
                Solid::block(
                    [-FRONT, -SIDE, 0.0],
                    [FRONT, SIDE, TOP],
                    Finish::Plastic([226, 228, 222]),
                ),
                wall([-TURRET, -HOLE], [-TURRET, TURRET]),
                wall([HOLE, TURRET], [-TURRET, TURRET]),
                wall([-HOLE, HOLE], [-TURRET, -HOLE]),
                wall([-HOLE, HOLE], [HOLE, TURRET]),
            ],
            seats: vec![Seat::Socket { floor: WELL, radius: HOLE, depth: DEPTH }],
            buttons: vec![Button {
                name: "zero".into(),
                top: DVec3::new(0.052, 0.07, TOP + 0.007),
                radius: 0.013,
                travel: 0.003,
            }],
            settings: vec![Setting {
                dial: Dial::Nanometres,
                range: [340.0, 900.0],
                step: 1.0,
                initial: 340.0,
            }],
            senses: Some(Sense::Absorbance),
            ..Model::default()
        }]
    }

    fn display(&self, _: &Model) -> Option<Display> {
        let facing_front = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
        Some(Display {
            model_from_screen: DPose3::from_parts(DVec3::new(FRONT, 0.0, 0.027), facing_front),
            half_size: DVec2::new(0.09, 0.016),
        })
    }

    fn trim(&self, _: &Model) -> Vec<Solid> {
        let teal = Finish::Plastic([34, 98, 112]);
        vec![
            Solid::block(
                [0.02, 0.006 - SIDE, TOP - 0.002],
                [FRONT - 0.006, SIDE - 0.006, TOP + 0.0005],
                teal,
            ),
            Solid::block([-FRONT, -SIDE, 0.0], [FRONT, SIDE, 0.005], teal),
        ]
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
