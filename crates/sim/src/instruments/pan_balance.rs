//! A Roberval balance: two pans that stay level on a beam, which their loads tip against a spring.

use glamx::DVec3;
use labwright_world::Model;
use labwright_world::catalogue::{Feel, Finish, Joint, Part, Seat, Solid};

use super::{Instrument, Surroundings};

const PAN_RADIUS: f64 = 0.058;
const PAN_TOP: f64 = 0.082;
/// From the middle to each pan.
const ARM: f64 = 0.085;
const BASE_TOP: f64 = 0.022;
const PIVOT: f64 = 0.046;
/// How far a pan goes up or down before it meets its stop.
const TRAVEL: f64 = 0.008;
/// The difference that takes it there.
const FULL_SCALE_KG: f64 = 0.01;
const ENAMEL: Finish = Finish::Plastic([44, 84, 74]);
const BLACK: Finish = Finish::Plastic([34, 36, 40]);

pub(super) struct PanBalance;

impl Instrument for PanBalance {
    fn models(&self) -> Vec<Model> {
        // Seen from the front, left is towards -y.
        let right = Part { follows: Some((0, -1.0)), ..pan("right pan", ARM) };
        vec![Model {
            id: "pan-balance".into(),
            kind: "pan balance".into(),
            mass_kg: 2.0,
            fixed: true,
            solids: vec![
                Solid::block([-0.05, -0.125, 0.0], [0.05, 0.125, BASE_TOP], ENAMEL),
                Solid::block([-0.012, -0.022, BASE_TOP], [0.006, 0.022, 0.108], ENAMEL),
            ],
            parts: vec![pan("left pan", -ARM), right, beam()],
            compares: true,
            ..Model::default()
        }]
    }

    /// The scale behind the needle, and the sleeves that guide the pans.
    fn trim(&self, _: &Model) -> Vec<Solid> {
        let dial =
            Solid::block([0.006, -0.02, 0.088], [0.007, 0.02, 0.106], Finish::Plastic([250; 3]));
        let marks = (-3..=3).map(|mark: i32| {
            let (y, low) = (0.0018 * f64::from(mark), if mark % 3 == 0 { 0.097 } else { 0.101 });
            Solid::block([0.007, y - 0.0003, low], [0.0074, y + 0.0003, 0.105], BLACK)
        });
        let sleeves = [-ARM, ARM].map(|y| {
            let sleeve = Solid::cylinder(0.008, BASE_TOP, BASE_TOP + 0.01, BLACK);
            Solid { centre: sleeve.centre.with_y(y), ..sleeve }
        });
        marks.chain(sleeves).chain([dial]).collect()
    }

    /// It is all mechanism.
    fn respond(&self, _: &mut [f64], _: &mut Surroundings) {}
}

fn pan(name: &str, y: f64) -> Part {
    let moved = |solid: Solid| Solid { centre: solid.centre.with_y(y), ..solid };
    let underside = PAN_TOP - 0.006;
    Part {
        name: name.into(),
        joint: Joint::Slide,
        axis: DVec3::Z,
        range: [-TRAVEL, TRAVEL],
        mass_kg: 0.15,
        solids: vec![
            moved(Solid::cylinder(PAN_RADIUS, underside, PAN_TOP, Finish::Steel)),
            moved(Solid::cylinder(0.004, BASE_TOP - TRAVEL, underside, Finish::Steel)),
        ],
        seats: vec![Seat::Surface { centre: DVec3::new(0.0, y, PAN_TOP), radius: PAN_RADIUS }],
        // Each pan has half of the spring.
        feel: Feel {
            stiffness: FULL_SCALE_KG * labwright_world::GRAVITY / TRAVEL / 2.0,
            damping: 4.0,
            ..Feel::default()
        },
        ..Part::default()
    }
}

/// With its needle.
fn beam() -> Part {
    let red = Finish::Plastic([206, 40, 36]);
    Part {
        name: "beam".into(),
        joint: Joint::Hinge,
        pivot: DVec3::Z * PIVOT,
        axis: DVec3::X,
        range: [-2.0 * TRAVEL / ARM, 2.0 * TRAVEL / ARM],
        mass_kg: 0.1,
        solids: vec![
            Solid::block(
                [0.0065, -ARM - 0.006, PIVOT - 0.005],
                [0.0115, ARM + 0.006, PIVOT + 0.005],
                Finish::Steel,
            ),
            Solid::block([0.008, -0.0008, PIVOT], [0.0095, 0.0008, 0.102], red),
        ],
        follows: Some((0, -1.0 / ARM)),
        ..Part::default()
    }
}
