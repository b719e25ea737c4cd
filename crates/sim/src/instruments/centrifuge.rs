//! A bench centrifuge with four upright buckets under a hinged hood.

use glamx::{DVec2, DVec3};
use labwright_world::catalogue::apparatus::{post, sleeve, walls};
use labwright_world::catalogue::{Dial, Feel, Finish, Handle, Part, Setting, Shape, Solid};
use labwright_world::truth::Support;
use labwright_world::{Model, ObjectState, Truth};

use super::panel::{self, Panel};
use super::{Display, Instrument, Surroundings};

const CASE: Finish = Finish::Plastic([232, 234, 236]);
const HOOD: Finish = Finish::Plastic([48, 96, 168]);
const ROTOR: Finish = Finish::Plastic([46, 50, 58]);
/// The inside of the bowl. It reaches further back, so that the open hood is out of the hand's way.
const BOWL: [DVec2; 2] = [DVec2::new(-0.109, -0.08), DVec2::new(0.085, 0.08)];
const WALL: f64 = 0.006;
/// Far enough in front of the hood for the hand to turn above the knob.
const PANEL: Panel = Panel { front: DVec3::new(0.215, 0.0, 0.0), width: 0.172 };
const MOST_RPM: f64 = 15000.0;
/// In a lab second, faster or slower.
const RAMP_RPM: f64 = 2500.0;

pub(super) struct Centrifuge;

impl Instrument for Centrifuge {
    fn models(&self) -> Vec<Model> {
        let micro = Size { floor: 0.05, bucket: 0.018, hood: 0.045 };
        let full = Size { floor: 0.02, bucket: 0.06, hood: 0.11 };
        let tubes = [("16", 0.0095), ("18", 0.0105), ("25", 0.014), ("30", 0.0165)];
        let mut models = vec![micro.model("micro", 0.007)];
        models.extend(tubes.map(|(name, radius)| full.model(name, radius)));
        models
    }

    fn trim(&self, model: &Model) -> Vec<Solid> {
        let floor = model.seats[0].point().z;
        let mut trim = PANEL.trim();
        trim.push(Solid::cylinder(0.076, floor - 0.002, floor + 0.001, Finish::Steel));
        trim.push(Solid::cylinder(0.018, floor, floor + 0.02, Finish::Steel));
        trim
    }

    fn display(&self, _: &Model) -> Option<Display> {
        Some(PANEL.display())
    }

    fn text(&self, own: &ObjectState) -> String {
        let (rpm, set) = (own.reading.unwrap_or(0.0), own.setting(Dial::Rpm).unwrap_or(0.0));
        match own.closed {
            Some(false) => format!("LID {set}rpm"),
            _ if own.refused => "UNBALANCED".into(),
            _ if own.running || rpm > 0.0 => format!("RUN {rpm:.0}rpm"),
            _ => panel::text(own),
        }
    }

    /// The rotor's speed.
    fn start(&self, _: &mut Surroundings) -> Vec<f64> {
        vec![0.0]
    }

    fn respond(&self, state: &mut [f64], around: &mut Surroundings) {
        panel::respond(around);
        let ramp = RAMP_RPM * around.seconds * around.truth.time_scale;
        let is_balanced = !around.own().running || is_balanced(around.truth, around.index);
        let own = around.own();
        let is_shut = own.closed == Some(true);
        own.refused = is_shut && (own.refused || !is_balanced);
        own.running &= is_shut && is_balanced;
        let aim = own.setting(Dial::Rpm).filter(|_| own.running).unwrap_or(0.0);
        state[0] = aim.clamp(state[0] - ramp, state[0] + ramp);
        own.reading = Some(state[0].round());
    }
}

fn is_balanced(truth: &Truth, index: usize) -> bool {
    let rotor = &truth.objects[index];
    let tubes = truth.objects.iter().filter(|own| own.support == Support::Object(index));
    let pull = |tube: &ObjectState| {
        let base = rotor.pose.inverse_transform_point(tube.pose.translation).truncate();
        let buckets = rotor.model.seats.iter().map(|seat| seat.point().truncate());
        let bucket = buckets.min_by(|a, b| a.distance(base).total_cmp(&b.distance(base)));
        bucket.unwrap_or(base).normalize_or_zero()
            * (tube.model.mass_kg * 1000.0 + tube.contents.grams())
    };
    Some(tubes.map(pull).sum::<DVec2>().length()) <= rotor.model.most_imbalance_g()
}

#[derive(Clone, Copy)]
struct Size {
    floor: f64,
    /// The depth of each.
    bucket: f64,
    /// The free height under it, from the bowl's rim.
    hood: f64,
}

impl Size {
    fn model(self, name: &str, radius: f64) -> Model {
        let rim = self.floor + 1.25 * self.bucket;
        let [low, high] = BOWL;
        let base = Solid::block(
            (low - WALL).extend(0.0).into(),
            (high + WALL).extend(self.floor).into(),
            CASE,
        );
        let mut model = Model {
            id: format!("centrifuge-{name}"),
            kind: "centrifuge".into(),
            mass_kg: 9.0,
            fixed: true,
            solids: vec![base],
            parts: vec![hood(rim, rim + self.hood)],
            spins_up_to_rpm: Some(MOST_RPM),
            settings: vec![Setting {
                dial: Dial::Rpm,
                range: [200.0, MOST_RPM],
                step: 100.0,
                initial: 2000.0,
            }],
            switches: true,
            ..Model::default()
        };
        model.solids.extend(walls(
            low.extend(self.floor).into(),
            high.extend(rim).into(),
            WALL,
            CASE,
        ));
        // Each is followed by the one opposite.
        for signs in [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]] {
            let floor = (DVec2::from(signs) * 0.035).extend(self.floor);
            let (seat, bucket) = sleeve(floor, radius, self.bucket, ROTOR);
            model.seats.push(seat);
            model.solids.extend(bucket);
        }
        let apron = [PANEL.front.x - Panel::DEPTH + 0.006, PANEL.width / 2.0, 0.02];
        model.solids.push(Solid::block([high.x, -apron[1], 0.0], apron, CASE));
        PANEL.fit(model, &[])
    }
}

fn hood(rim: f64, ceiling: f64) -> Part {
    const KNOB: f64 = 0.011;
    let [low, high] = BOWL;
    let top = ceiling + WALL;
    let knob = DVec3::new(high.x - 0.002, 0.0, top + 0.03);
    let mut solids = vec![
        Solid::block((low - WALL).extend(ceiling).into(), (high + WALL).extend(top).into(), HOOD),
        post([knob.x, 0.0], 0.004, [top, knob.z], Finish::Steel),
        Solid {
            shape: Shape::Capsule { radius: KNOB, half_height: 0.0005 },
            centre: knob,
            finish: ROTOR,
        },
    ];
    solids.extend(walls(low.extend(rim + 0.0005).into(), high.extend(ceiling).into(), WALL, HOOD));
    Part {
        name: "lid".into(),
        pivot: DVec3::new(low.x - WALL, 0.0, rim),
        axis: DVec3::NEG_Y,
        range: [0.0, 92f64.to_radians()],
        mass_kg: 0.5,
        solids,
        feel: Feel { friction: 0.4, damping: 0.2, ..Feel::default() },
        closes: true,
        handle: Some(Handle { at: knob, radius: KNOB }),
        ..Part::default()
    }
}
