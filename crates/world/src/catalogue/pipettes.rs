//! Micropipettes, the glass pipette and the dropper. Each has its origin at its working end.

use glamx::DVec2;

use super::{Dial, Draws, Finish, Grip, Model, Setting, Solid};
use crate::{Cavity, DROP_ML};

/// A finger's force that carries a thing which is worked by squeezing, and does not work it.
pub const HOLDING_N: f64 = 14.0;
/// A micropipette strokes at the second force, once the grip has eased to the first.
pub const TRIGGER_N: [f64; 2] = [22.0, 32.0];
/// A bulb starts to give at the first force, and is flat at the second.
pub const BULB_N: [f64; 2] = [20.0, 40.0];
/// A micropipette's first solids are its tip's.
pub const TIP_SOLIDS: usize = 2;
/// The height of a micropipette's shoulder. It hangs by it, and pressing it strips the tip.
pub(super) const SHOULDER: f64 = 0.165;

/// A micropipette and its tip.
pub(super) struct Size {
    pub microlitres: [f64; 2],
    step: f64,
    /// The tip's inside as (radius, height) in millimetres: its end, its waist and its mouth.
    bore_mm: [(f64, f64); 3],
    pub colour: [u8; 3],
}

pub(super) const SIZES: [Size; 5] = [
    Size {
        microlitres: [0.1, 2.0],
        step: 0.001,
        bore_mm: [(0.2, 0.0), (0.6, 22.0), (1.7, 45.0)],
        colour: [232, 122, 52],
    },
    Size {
        microlitres: [2.0, 20.0],
        step: 0.01,
        bore_mm: [(0.25, 0.0), (0.8, 22.0), (1.9, 45.0)],
        colour: [200, 60, 52],
    },
    Size {
        microlitres: [20.0, 200.0],
        step: 0.1,
        bore_mm: [(0.3, 0.0), (1.2, 25.0), (2.3, 55.0)],
        colour: [236, 190, 40],
    },
    Size {
        microlitres: [100.0, 1000.0],
        step: 1.0,
        bore_mm: [(0.4, 0.0), (2.2, 35.0), (3.4, 80.0)],
        colour: [44, 110, 200],
    },
    Size {
        microlitres: [500.0, 5000.0],
        step: 1.0,
        bore_mm: [(0.6, 0.0), (4.0, 45.0), (5.0, 115.0)],
        colour: [128, 76, 170],
    },
];

pub(super) fn all() -> impl Iterator<Item = Model> {
    let glass = [
        bulb_pipette("pipette-10", "pipette", [0.5, 10.0], DVec2::new(0.0048, 0.24), 0.017),
        Model {
            uncommon: true,
            ..bulb_pipette("pipette-50", "pipette", [5.0, 50.0], DVec2::new(0.0095, 0.24), 0.02)
        },
        bulb_pipette("dropper", "dropper", [DROP_ML, 2.0], DVec2::new(0.0034, 0.16), 0.0115),
    ];
    SIZES.iter().map(Size::micropipette).chain(glass)
}

impl Size {
    pub fn tip(&self) -> String {
        format!("tip-{}", self.microlitres[1])
    }

    /// The outer radius and the height of the tip's mouth.
    pub fn mouth(&self) -> DVec2 {
        const WALL: f64 = 0.0004;
        DVec2::from(self.bore_mm[2]) / 1000.0 + DVec2::X * WALL
    }

    fn micropipette(&self) -> Model {
        const HANDLE: f64 = 0.014;
        let bore = self.bore_mm.map(|point| DVec2::from(point) / 1000.0);
        let (waist, mouth) = (bore[1], self.mouth());
        let sleeve = mouth.x.max(0.0045);
        let (white, slate) = (Finish::Plastic([232, 234, 236]), Finish::Plastic([70, 78, 90]));
        let [least, most] = self.microlitres;
        Model {
            id: format!("micropipette-{most}"),
            kind: "micropipette".into(),
            mass_kg: 0.11,
            uncommon: least < 1.0,
            solids: vec![
                Solid::capsule(bore[0].x + 0.0004, 0.0, waist.y, Finish::Glass),
                Solid::capsule((waist.x + mouth.x) / 2.0, waist.y, mouth.y, Finish::Glass),
                Solid::capsule(mouth.x, mouth.y, SHOULDER, white),
                Solid::capsule(sleeve, 0.125, SHOULDER + sleeve, slate),
                Solid::cylinder(HANDLE, SHOULDER, 0.28, Finish::Plastic(self.colour)),
            ],
            grips: vec![Grip { radius: HANDLE, low: 0.215, high: 0.262 }],
            settings: vec![Setting {
                dial: Dial::Microlitres,
                range: [0.0, most],
                step: self.step,
                initial: most,
            }],
            cavity: Some(Cavity::new(bore.to_vec())),
            needs_socket: Some(sleeve),
            draws: Some(Draws {
                ml: [least / 1000.0, most / 1000.0],
                tip: Some(self.tip()),
                drops: false,
            }),
            ..Model::default()
        }
    }
}

/// A glass tube of this radius and length, drawn to a point, under a rubber bulb.
fn bulb_pipette(id: &str, kind: &str, ml: [f64; 2], tube: DVec2, bulb: f64) -> Model {
    const WALL: f64 = 0.0006;
    const POINT: f64 = 0.0012;
    let (bore, top) = (tube.x - WALL, tube.y + 2.0 * bulb + 0.03);
    let inside = [(POINT - WALL, 0.0), (bore, 0.016), (bore, tube.y)];
    Model {
        id: id.into(),
        kind: kind.into(),
        mass_kg: 0.1 * top,
        solids: vec![
            Solid::capsule(POINT, 0.0, 0.012, Finish::Glass),
            Solid::capsule(tube.x, 0.006, tube.y + tube.x, Finish::Glass),
            Solid::capsule(bulb, tube.y, top, Finish::Plastic([178, 52, 40])),
        ],
        grips: vec![Grip { radius: bulb, low: tube.y + bulb, high: top - bulb }],
        cavity: Some(Cavity::new(inside.map(DVec2::from).to_vec())),
        needs_socket: Some(tube.x),
        draws: Some(Draws { ml, tip: None, drops: ml[0] == DROP_ML }),
        ..Model::default()
    }
}

impl Draws {
    /// What clings to its wall once it has held this much, and is never let out.
    pub fn film_ml(&self, held_ml: f64) -> f64 {
        const SHARE: f64 = 0.004;
        SHARE * held_ml.max(self.ml[1] / 10.0)
    }

    /// The air that its bulb drives out when it is pressed flat.
    pub fn bulb_ml(&self) -> f64 {
        1.15 * self.ml[1]
    }
}

impl Model {
    pub fn takes_tips(&self) -> bool {
        self.draws.as_ref().is_some_and(|draws| draws.tip.is_some())
    }

    /// A harder squeeze than [`HOLDING_N`] works it.
    pub fn is_squeezed(&self) -> bool {
        self.draws.is_some() || self.dispenses == Some(super::Dispenses::Squeeze)
    }

    /// The lowest that its end gets on the axis of a vessel, without touching it.
    pub fn reaches(&self, vessel: &Cavity) -> f64 {
        const PLAY: f64 = 0.0006;
        const ABOVE_THE_LIP: f64 = 0.003;
        let lowest_end = |solid: &Solid| {
            let half = solid.shape.half_extents();
            let narrow = |z: f64| vessel.radius_at(z) < half.x + PLAY;
            let heights = (0..).map(|step| vessel.lip().y - PLAY * f64::from(step));
            let stop = heights.take_while(|z| *z > vessel.floor()).find(|z| narrow(*z));
            let wide = half.x > 2.0 * self.needs_socket.unwrap_or(half.x);
            // A handle stays outside even a wide mouth, for the sake of the hand.
            let stop = if wide { Some(vessel.lip().y + ABOVE_THE_LIP) } else { stop };
            stop.map_or(0.0, |z| z - (solid.centre.z - half.z))
        };
        self.solids.iter().map(lowest_end).fold(vessel.floor() + PLAY, f64::max)
    }
}
