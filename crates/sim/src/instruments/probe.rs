//! What is dipped in a liquid to read it: a stem thermometer, a pen pH meter and pH paper.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_render::Item;
use labwright_world::catalogue::{Finish, Grip, Sense, Solid};
use labwright_world::reagent::interpolate;
use labwright_world::{Model, ObjectState, ROOM_CELSIUS};

use super::{Display, Instrument, Surroundings};
use crate::look::block;

const STEM: f64 = 0.19;
/// Half the size of the head that carries the display.
const HEAD: DVec3 = DVec3::new(0.006, 0.03, 0.013);
const NEUTRAL: f64 = 7.0;

pub(super) struct Meter;

impl Instrument for Meter {
    fn models(&self) -> Vec<Model> {
        vec![
            meter("thermometer", Sense::Celsius, Finish::Steel, [200, 48, 40]),
            meter("pH meter", Sense::Ph, Finish::Plastic([40, 44, 52]), [236, 190, 40]),
        ]
    }

    fn display(&self, _: &Model) -> Option<Display> {
        let facing_front = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
        let centre = DVec3::new(HEAD.x, 0.0, STEM + HEAD.z);
        Some(Display {
            model_from_screen: DPose3::from_parts(centre, facing_front),
            half_size: DVec2::new(HEAD.y, HEAD.z) - 0.003,
        })
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let bulb = Solid::capsule(0.0043, 0.0, 0.014, Finish::Plastic([120, 180, 226]));
        Vec::from_iter((model.senses == Some(Sense::Ph)).then_some(bulb))
    }

    fn text(&self, own: &ObjectState) -> String {
        let reading = own.reading.unwrap_or_default();
        match own.model.senses {
            Some(Sense::Ph) => format!("pH {reading:.2}"),
            _ => format!("{reading:.1} °C"),
        }
    }

    /// What its end has come to.
    fn start(&self, around: &mut Surroundings) -> Vec<f64> {
        vec![if around.own().model.senses == Some(Sense::Ph) { NEUTRAL } else { ROOM_CELSIUS }]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        const IN_LIQUID_S: f64 = 1.0;
        const IN_AIR_S: f64 = 30.0;
        let is_thermometer = around.own().model.senses == Some(Sense::Celsius);
        match sensed(around) {
            Some(value) => follow(&mut state[0], value, IN_LIQUID_S, around),
            None if is_thermometer => follow(&mut state[0], ROOM_CELSIUS, IN_AIR_S, around),
            // An electrode keeps a film of what it was last in.
            None => {}
        }
        let digits = if is_thermometer { 10.0 } else { 100.0 };
        around.own().reading = Some((state[0] * digits).round() / digits + 0.0);
    }
}

/// A stick with a pad of universal indicator paper at its end, and the key to its colours above.
pub(super) struct Paper;

impl Instrument for Paper {
    fn models(&self) -> Vec<Model> {
        let length = STEM + 0.04;
        vec![Model {
            id: "ph-paper".into(),
            kind: "pH paper".into(),
            mass_kg: 0.012,
            solids: vec![Solid::capsule(0.004, 0.0, length, Finish::Plastic([240, 240, 236]))],
            grips: vec![Grip { radius: 0.004, low: STEM, high: length - 0.004 }],
            needs_socket: Some(0.004),
            senses: Some(Sense::Ph),
            reads_in_steps_of: Some(1.0),
            ..Model::default()
        }]
    }

    fn trim(&self, _: &Model) -> Vec<Solid> {
        let band = |(index, row): (u32, &[f64; 4])| {
            let low = 0.105 + 0.011 * f64::from(index);
            Solid::cylinder(0.0042, low, low + 0.009, Finish::Plastic(colour(row[0])))
        };
        (0..).zip(&COLOURS).map(band).collect()
    }

    fn signs(&self, own: &ObjectState, _: f64) -> Vec<Option<Item>> {
        const DRY: [u8; 3] = [232, 196, 120];
        let pad = Finish::Plastic(own.reading.map_or(DRY, colour));
        vec![block(Solid::block([-0.0042, -0.0042, 0.0], [0.0042, 0.0042, 0.035], pad))]
    }

    /// The pH that it shows, and 1 once it has been wetted.
    fn start(&self, _: &mut Surroundings) -> Vec<f64> {
        vec![NEUTRAL, 0.0]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        const SOAKING_S: f64 = 0.4;
        let [ph, wet] = state else { unreachable!("`start` gives two numbers") };
        if let Some(value) = sensed(around) {
            follow(ph, value, SOAKING_S, around);
            *wet = 1.0;
        }
        around.own().reading = (*wet > 0.0).then(|| ph.round() + 0.0);
    }
}

/// Rows of pH and sRGB.
const COLOURS: [[f64; 4]; 7] = [
    [1.0, 206.0, 32.0, 44.0],
    [3.0, 238.0, 110.0, 36.0],
    [5.0, 240.0, 200.0, 40.0],
    [7.0, 96.0, 170.0, 60.0],
    [9.0, 30.0, 130.0, 150.0],
    [11.0, 44.0, 66.0, 160.0],
    [13.0, 84.0, 36.0, 120.0],
];

fn colour(ph: f64) -> [u8; 3] {
    let [_, red, green, blue] = interpolate(&COLOURS, ph);
    [red, green, blue].map(|channel| channel as u8)
}

fn meter(kind: &str, sense: Sense, stem: Finish, colour: [u8; 3]) -> Model {
    const HANDLE: f64 = 0.007;
    let (case, neck) = (Finish::Plastic(colour), STEM + 2.0 * HEAD.z);
    let top = neck + 0.045;
    Model {
        id: kind.to_lowercase().replace(' ', "-"),
        kind: kind.into(),
        mass_kg: 0.03,
        solids: vec![
            Solid::capsule(0.004, 0.0, STEM + 0.004, stem),
            Solid::block([-HEAD.x, -HEAD.y, STEM], [HEAD.x, HEAD.y, neck], case),
            Solid::capsule(HANDLE, neck - HANDLE, top, case),
        ],
        grips: vec![Grip { radius: HANDLE, low: neck + 0.02, high: top - 0.004 }],
        needs_socket: Some(0.004),
        senses: Some(sense),
        ..Model::default()
    }
}

/// What the liquid that its end is in would make it read.
fn sensed(around: &Surroundings) -> Option<f64> {
    let probe = &around.truth.objects[around.index];
    around.truth.objects.iter().find_map(|vessel| probe.senses_in(vessel))
}

fn follow(shown: &mut f64, value: f64, time_constant_s: f64, around: &Surroundings) {
    let lab_seconds = around.seconds * around.truth.time_scale;
    *shown = value + (*shown - value) * (-lab_seconds / time_constant_s).exp();
}
