//! The keypad and display of a micropipette's stand. They set and show the volume of its pipette.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_world::catalogue::{Dial, Finish, KEYS, Solid};
use labwright_world::{Model, ObjectState};

use crate::instruments::{Display, Instrument, Surroundings};

pub(super) struct Stand;

/// Its second solid, which carries the keys.
fn console(model: &Model) -> (DVec3, DVec3) {
    (model.solids[1].centre, model.solids[1].shape.half_extents())
}

impl Instrument for Stand {
    fn models(&self) -> Vec<Model> {
        Vec::new()
    }

    fn display(&self, model: &Model) -> Option<Display> {
        let facing_front = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
        let (centre, half) = console(model);
        Some(Display {
            model_from_screen: DPose3::from_parts(centre + DVec3::X * half.x, facing_front),
            half_size: DVec2::new(half.y - 0.006, 0.018),
        })
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let (centre, half) = console(model);
        let (top, half) = (centre + DVec3::Z * half.z, (half - 0.004).with_z(0.0005));
        vec![Solid::block((top - half).into(), (top + half).into(), Finish::Plastic([58, 66, 78]))]
    }

    fn text(&self, own: &ObjectState) -> String {
        own.reading.map_or("----".into(), |microlitres| format!("{microlitres} µL"))
    }

    /// The number being typed, or -1; and what its next digit is worth after the point, or 0 before it.
    fn start(&self, _: &mut Surroundings) -> Vec<f64> {
        vec![-1.0, 0.0]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        const MOST_SHOWN: f64 = 9999.0;
        let [typed, worth] = state else { unreachable!("`start` gives two numbers") };
        let Some(pipette) = around.truth.pipette_in(around.index) else { return };
        let pipette = &mut around.truth.objects[pipette];
        let Some(dial) = pipette.model.setting(Dial::Microlitres) else { return };
        let (limits, value) = (&pipette.model.settings[dial], &mut pipette.settings[dial]);
        for (&key, _) in KEYS.iter().zip(around.pressed).filter(|(_, down)| **down) {
            let so_far = typed.max(0.0);
            match key.parse::<f64>() {
                Ok(digit) if *worth == 0.0 => *typed = (so_far * 10.0 + digit).min(MOST_SHOWN),
                Ok(_) if *worth < 0.5 * limits.step => {}
                Ok(digit) => {
                    *typed = ((so_far + digit * *worth) * 1000.0).round() / 1000.0;
                    *worth /= 10.0;
                }
                Err(_) if key == "." && *worth == 0.0 => (*typed, *worth) = (so_far, 0.1),
                Err(_) if key == "." => {}
                Err(_) => {
                    if *typed > 0.0 && *typed <= limits.range[1] {
                        *value = *typed;
                    }
                    (*typed, *worth) = (-1.0, 0.0);
                }
            }
        }
        around.own().reading = Some(if *typed < 0.0 { *value } else { *typed });
    }
}
