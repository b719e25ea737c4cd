//! A micropipette's stand, on one base with its keypad, its box of tips and its waste bin.

use glamx::{DVec2, DVec3};

use super::pipettes::{SHOULDER, SIZES, Size};
use super::{Button, Finish, Model, Seat, Solid};

/// The places on a stand where a micropipette's end is when it takes a tip, and when it sheds one.
#[derive(Debug, Clone)]
pub struct TipSupply {
    /// The id of the tips, as in [`Draws::tip`](super::Draws::tip).
    pub tip: String,
    /// The end of each tip in the box. The model's last solids are these tips, in this order.
    pub tips: Vec<DVec3>,
    /// Where the end is when the shoulder rests on the bin's lid.
    pub bin: DVec3,
}

/// By rows, as they are read from the front.
pub const KEYS: [&str; 12] = ["1", "2", "3", ".", "4", "5", "6", "0", "7", "8", "9", "set"];

const BASE: f64 = 0.006;
/// The height of a pipette's end, wherever on the stand it is at its lowest.
const END: f64 = 0.01;
const TOP: f64 = END + SHOULDER;
const WHITE: Finish = Finish::Plastic([226, 229, 232]);
const SLATE: Finish = Finish::Plastic([70, 78, 90]);

pub(super) fn all() -> impl Iterator<Item = Model> {
    SIZES.iter().map(stand)
}

fn stand(size: &Size) -> Model {
    const HOLE: f64 = 0.007;
    const CONSOLE: f64 = 0.07;
    let colour = Finish::Plastic(size.colour);
    let (hook, bin) = (DVec2::new(-0.04, -0.094), DVec2::new(-0.04, -0.044));
    let tray = DVec2::new(0.03, -0.068);
    let mut solids = vec![
        Solid::block([-0.07, -0.116, 0.0], [0.07, 0.116, BASE], SLATE),
        Solid::block([-0.014, 0.01, BASE], [0.07, 0.116, CONSOLE], WHITE),
        Solid::block([-0.068, hook.y - 0.012, BASE], [-0.058, hook.y + 0.012, TOP], WHITE),
    ];
    solids.extend(frame(hook, DVec2::splat(HOLE), 0.011, [TOP - 0.008, TOP], WHITE));
    solids.extend(frame(bin, DVec2::splat(0.024), 0.002, [BASE, TOP - 0.008], Finish::Glass));
    solids.extend(frame(bin, DVec2::splat(0.009), 0.018, [TOP - 0.008, TOP], SLATE));
    let mouth = size.mouth();
    let walls = [BASE, END + mouth.y - 0.016];
    solids.extend(frame(tray, DVec2::new(0.035, 0.0415), 0.003, walls, colour));
    let tips: Vec<_> = grid(tray, [5, 6], 0.013).map(|at| at.extend(END)).collect();
    solids.extend(tips.iter().map(|end| {
        let across = DVec3::new(mouth.x, mouth.x, 0.0);
        let (low, high) = (*end - across, *end + across.with_z(mouth.y));
        Solid::block(low.into(), high.into(), Finish::Glass)
    }));
    let keys = grid(DVec2::new(0.028, 0.063), [3, 4], 0.024).zip(KEYS).map(|(at, name)| Button {
        name: name.into(),
        top: at.extend(CONSOLE + 0.007),
        radius: 0.009,
        travel: 0.003,
    });
    Model {
        id: format!("pipette-stand-{}", size.microlitres[1]),
        kind: "pipette stand".into(),
        mass_kg: 1.2,
        fixed: true,
        solids,
        seats: vec![Seat::Socket { floor: hook.extend(END), radius: HOLE, depth: SHOULDER }],
        buttons: keys.collect(),
        tips: Some(TipSupply { tip: size.tip(), tips, bin: bin.extend(END) }),
        ..Model::default()
    }
}

/// Row by row, from the back left as seen from the front.
pub(super) fn grid(centre: DVec2, counts: [u32; 2], pitch: f64) -> impl Iterator<Item = DVec2> {
    let [rows, columns] = counts;
    let middle = DVec2::new(f64::from(rows - 1), f64::from(columns - 1)) / 2.0;
    (0..rows * columns).map(move |at| {
        centre + (DVec2::new(f64::from(at / columns), f64::from(at % columns)) - middle) * pitch
    })
}

/// Four bars of this width round a hole, between two heights.
pub(super) fn frame(
    centre: DVec2,
    half_hole: DVec2,
    width: f64,
    [low, high]: [f64; 2],
    finish: Finish,
) -> [Solid; 4] {
    let (inner, outer) = (half_hole, half_hole + width);
    let bars = [
        (-outer, DVec2::new(-inner.x, outer.y)),
        (DVec2::new(inner.x, -outer.y), outer),
        (DVec2::new(-inner.x, -outer.y), DVec2::new(inner.x, -inner.y)),
        (DVec2::new(-inner.x, inner.y), DVec2::new(inner.x, outer.y)),
    ];
    bars.map(|(from, to)| {
        Solid::block((centre + from).extend(low).into(), (centre + to).extend(high).into(), finish)
    })
}
