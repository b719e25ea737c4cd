//! A console that any instrument may have: a display in front, and knobs and keys on top.

use glamx::{DMat3, DPose3, DQuat, DVec2, DVec3};
use labwright_world::catalogue::{Button, Dial, Feel, Finish, Part, Setting, Solid};
use labwright_world::{Model, ObjectState};

use super::{Display, Surroundings};

pub(super) const HOUSING: Finish = Finish::Plastic([232, 234, 236]);
pub(super) const SLATE: Finish = Finish::Plastic([58, 66, 78]);

/// It faces +x.
#[derive(Clone, Copy)]
pub(super) struct Panel {
    /// The middle of its front bottom edge.
    pub front: DVec3,
    /// At least 56 mm for each knob and key, so that open fingers can turn between them.
    pub width: f64,
}

impl Panel {
    pub const DEPTH: f64 = 0.065;
    pub const HEIGHT: f64 = 0.04;

    /// Gives a model the console, a knob for each setting, a power key if it switches, and `keys`.
    pub fn fit(&self, mut model: Model, keys: &[&str]) -> Model {
        let keys: Vec<_> = model.switches.then_some(&"power").into_iter().chain(keys).collect();
        let count = model.settings.len() + keys.len();
        let place = |index: usize| {
            let y = self.width * ((index as f64 + 0.5) / count as f64 - 0.5);
            self.front + DVec3::new(-0.022, y, Self::HEIGHT)
        };
        model.solids.push(self.block(0.0, [0.0, Self::HEIGHT], HOUSING));
        let knobs = model.settings.iter().enumerate().map(|(at, own)| knob(own, place(at)));
        model.parts.extend(knobs);
        let buttons = (model.settings.len()..).zip(keys).map(|(at, &name)| Button {
            name: name.into(),
            top: place(at) + DVec3::Z * 0.007,
            radius: 0.013,
            travel: 0.003,
        });
        model.buttons.splice(0..0, buttons);
        model
    }

    pub fn display(&self) -> Display {
        let facing_front = DQuat::from_mat3(&DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X));
        let centre = self.front + DVec3::Z * (Self::HEIGHT / 2.0 + 0.001);
        Display {
            model_from_screen: DPose3::from_parts(centre, facing_front),
            half_size: DVec2::new(self.width / 2.0 - 0.008, 0.0135),
        }
    }

    pub fn trim(&self) -> Vec<Solid> {
        vec![self.block(0.005, [Self::HEIGHT - 0.002, Self::HEIGHT + 0.0005], SLATE)]
    }

    fn block(&self, inset: f64, [low, high]: [f64; 2], finish: Finish) -> Solid {
        let side = self.width / 2.0 - inset;
        let corner = |x, y, z| (self.front + DVec3::new(x, y, z)).to_array();
        Solid::block(corner(inset - Self::DEPTH, -side, low), corner(-inset, side, high), finish)
    }
}

/// It stands on the deck at `foot`, and is turned clockwise for more.
fn knob(setting: &Setting, foot: DVec3) -> Part {
    let colour = if setting.dial == Dial::Celsius { [190, 44, 38] } else { [36, 92, 168] };
    let mut body = Solid::cylinder(0.013, 0.001, 0.027, Finish::Plastic(colour));
    body.centre += foot;
    let play = 0.4 * setting.detent();
    Part {
        name: setting.dial.knob_name(),
        pivot: foot,
        axis: DVec3::NEG_Z,
        range: [
            setting.angle_of(setting.range[0]) - play,
            setting.angle_of(setting.range[1]) + play,
        ],
        mass_kg: 0.02,
        solids: vec![body],
        feel: Feel { friction: 0.02, damping: 0.01, armature: 0.002, ..Feel::default() },
        ..Part::default()
    }
}

/// The knobs give the settings, and the power key switches it on and off.
pub(super) fn respond(around: &mut Surroundings) {
    let pressed = around.pressed;
    let own = around.own();
    own.running ^= own.model.power_key().is_some_and(|key| pressed[key]);
    for (setting, value) in own.model.settings.iter().zip(&mut own.settings) {
        if let Some(knob) = own.model.knob(setting.dial) {
            *value = setting.value_at(own.parts[knob]);
        }
    }
}

/// Whether it is on, and each setting. While it heats, the temperature so far comes before the aim.
pub(super) fn text(own: &ObjectState) -> String {
    let state = own.model.switches.then(|| if own.running { "ON" } else { "OFF" }.to_owned());
    let settings = own.model.settings.iter().zip(&own.settings).map(|(setting, value)| {
        let unit = setting.dial.unit();
        if setting.dial == Dial::Celsius && own.running {
            format!("{:.0}/{value}{unit}", own.celsius)
        } else {
            format!("{value}{unit}")
        }
    });
    state.into_iter().chain(settings).collect::<Vec<_>>().join(" ")
}
