//! Top-pan electronic balances, with a tare button.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};

use labwright_world::catalogue::{Button, Finish, Seat, Solid};
use labwright_world::{Model, ObjectState};

use super::{Display, Instrument, Surroundings};

/// The id, the most grams that it takes, and the decimals that it shows.
const SIZES: [(&str, f64, i32); 2] = [("balance", 3200.0, 2), ("balance-analytical", 220.0, 4)];
const SETTLING_S: f64 = 0.12;
const PAN_RADIUS: f64 = 0.07;
const PAN_TOP: f64 = 0.056;
const HOUSING_TOP: f64 = 0.046;
const FRONT: f64 = 0.115;

pub(super) struct Balance;

impl Instrument for Balance {
    fn models(&self) -> Vec<Model> {
        let pan_centre = DVec3::new(-0.035, 0.0, 0.0);
        let mut pan = Solid::cylinder(PAN_RADIUS, HOUSING_TOP, PAN_TOP, Finish::Steel);
        pan.centre += pan_centre;
        let housing = Finish::Plastic([232, 234, 236]);
        let model = |(id, most_g, _): (&str, f64, i32)| Model {
            id: id.into(),
            kind: "balance".into(),
            mass_kg: 3.5,
            fixed: true,
            solids: vec![
                Solid::block([-FRONT, -0.085, 0.0], [FRONT, 0.085, HOUSING_TOP], housing),
                pan,
            ],
            seats: vec![Seat::Surface { centre: pan_centre.with_z(PAN_TOP), radius: PAN_RADIUS }],
            buttons: vec![Button {
                name: "tare".into(),
                top: DVec3::new(0.093, 0.06, HOUSING_TOP + 0.007),
                radius: 0.013,
                travel: 0.003,
            }],
            weighs_up_to_g: Some(most_g),
            ..Model::default()
        };
        SIZES.map(model).into()
    }

    fn display(&self, _: &Model) -> Option<Display> {
        let facing_front = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
        let centre = DVec3::new(FRONT, 0.0, HOUSING_TOP / 2.0);
        Some(Display {
            model_from_screen: DPose3::from_parts(centre, facing_front),
            half_size: DVec2::new(0.072, 0.018),
        })
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let (slate, skin) = (Finish::Plastic([58, 66, 78]), HOUSING_TOP + 0.0005);
        let mut collar = Solid::cylinder(PAN_RADIUS + 0.004, HOUSING_TOP - 0.002, skin, slate);
        collar.centre.x = model.seats[0].point().x;
        vec![
            collar,
            Solid::block([0.066, -0.078, HOUSING_TOP - 0.002], [FRONT - 0.006, 0.078, skin], slate),
            Solid::block([-FRONT, -0.085, 0.0], [FRONT, 0.085, 0.005], slate),
        ]
    }

    fn text(&self, own: &ObjectState) -> String {
        let reading = own.reading.unwrap_or_default();
        let (most_g, decimals) = size(&own.model);
        if reading > most_g { "OL".into() } else { format!("{reading:.*} g", decimals as usize) }
    }

    /// The smoothed load, then the tare.
    fn start(&self, around: &mut Surroundings) -> Vec<f64> {
        vec![around.rigid.load_g(around.index, &around.truth.objects); 2]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        let [load, tare] = state else { unreachable!("`start` gives two numbers") };
        let load_g = around.rigid.load_g(around.index, &around.truth.objects);
        *load += (load_g - *load) * (around.seconds / SETTLING_S).min(1.0);
        if around.pressed[0] {
            *tare = *load;
        }
        let steps = 10f64.powi(size(&around.own().model).1);
        // Adding zero turns -0.00 into 0.00.
        around.own().reading = Some(((*load - *tare) * steps).round() / steps + 0.0);
    }
}

/// The most grams that it takes, and the decimals that it shows.
fn size(model: &Model) -> (f64, i32) {
    let own = SIZES.into_iter().find(|own| Some(own.1) == model.weighs_up_to_g);
    let (_, most_g, decimals) = own.unwrap_or(SIZES[0]);
    (most_g, decimals)
}
