//! The labware, and instruments with the same abilities and seats as the simulator's.

use labwright_world::catalogue::{
    Button, Dial, Dispenses, Finish, Grip, Medium, Mixes, Part, Seat, Sense, Setting, Solid,
    Tempers,
};
use labwright_world::{Catalogue, Cavity, Model};

/// For test tubes of two sizes, and for microtubes.
const HOLES: [f64; 3] = [0.0105, 0.014, 0.007];

pub fn catalogue() -> Catalogue {
    let sized = HOLES.into_iter().flat_map(|hole| {
        let water = bath("water bath", hole, [22.0, 100.0]);
        [water, bath("ice bath", hole, [0.0; 2]), centrifuge(hole)]
    });
    let probes =
        [("thermometer", Sense::Celsius), ("pH meter", Sense::Ph), ("pH paper", Sense::Ph)];
    Catalogue::labware()
        .with(weighing())
        .with(heating())
        .with(other_sizes())
        .with(sized)
        .with(dispensing())
        .with(probes.map(probe))
}

fn fixed(kind: &str, seats: Vec<Seat>) -> Model {
    Model { id: kind.replace(' ', "-"), kind: kind.into(), fixed: true, seats, ..Model::default() }
}

fn top(y: f64, radius: f64) -> Seat {
    Seat::Surface { centre: [0.0, y, 0.0].into(), radius }
}

fn sockets(radius: f64) -> Vec<Seat> {
    let socket = |at: u8| Seat::Socket {
        floor: [0.1, 0.05 * f64::from(at), 0.0].into(),
        radius,
        depth: 0.018,
    };
    (0..4).map(socket).collect()
}

fn dial(dial: Dial, range: [f64; 2], step: f64) -> Setting {
    Setting { dial, range, step, initial: range[0] }
}

fn button(name: &str) -> Vec<Button> {
    vec![Button { name: name.into(), top: Default::default(), radius: 0.013, travel: 0.003 }]
}

fn door() -> Vec<Part> {
    vec![Part { closes: true, ..Part::default() }]
}

fn cylinder(radius: f64, height: f64) -> Option<Cavity> {
    Some(Cavity::new(vec![[radius, 0.0].into(), [radius, height].into()]))
}

fn weighing() -> [Model; 3] {
    let pan = |y| Part { seats: vec![top(y, 0.05)], ..Part::default() };
    let well = Seat::Socket { floor: Default::default(), radius: 0.0075, depth: 0.026 };
    [
        Model {
            buttons: button("tare"),
            weighs_up_to_g: Some(3200.0),
            ..fixed("balance", vec![top(0.0, 0.07)])
        },
        Model {
            parts: vec![pan(-0.1), pan(0.1)],
            compares: true,
            ..fixed("pan balance", Vec::new())
        },
        Model {
            buttons: button("zero"),
            settings: vec![dial(Dial::Nanometres, [340.0, 900.0], 5.0)],
            senses: Some(Sense::Absorbance),
            ..fixed("spectrophotometer", vec![well])
        },
    ]
}

fn heater(kind: &str, medium: Medium, celsius: [f64; 2], seats: Vec<Seat>) -> Model {
    let switches = medium != Medium::Flame && celsius[0] < celsius[1];
    let settings = switches.then(|| dial(Dial::Celsius, celsius, 1.0)).into_iter().collect();
    Model { tempers: Some(Tempers { medium, celsius }), switches, settings, ..fixed(kind, seats) }
}

fn heating() -> [Model; 6] {
    let (rpm, mixes) = (dial(Dial::Rpm, [0.0, 1500.0], 50.0), Some(Mixes::Magnetic));
    let mut plate =
        Model { mixes, ..heater("hot plate", Medium::Plate, [22.0, 300.0], vec![top(0.0, 0.07)]) };
    plate.settings.push(rpm.clone());
    let chamber = |kind, most| Model {
        parts: door(),
        ..heater(kind, Medium::Air, [22.0, most], vec![top(-0.06, 0.05), top(0.06, 0.05)])
    };
    [
        plate,
        chamber("oven", 250.0),
        chamber("incubator", 80.0),
        Model { fixed: false, ..heater("alcohol lamp", Medium::Flame, [22.0, 300.0], Vec::new()) },
        Model {
            mixes,
            switches: true,
            settings: vec![rpm],
            ..fixed("magnetic stirrer", vec![top(0.0, 0.07)])
        },
        Model { mixes: Some(Mixes::Vortex), ..fixed("vortex mixer", Vec::new()) },
    ]
}

fn other_sizes() -> Vec<Model> {
    let plates = heating().into_iter().filter(|own| own.mixes == Some(Mixes::Magnetic));
    let large =
        |own: Model| Model { id: format!("{}-large", own.id), seats: vec![top(0.0, 0.105)], ..own };
    let [balance, ..] = weighing();
    let fine = Model { id: "balance-analytical".into(), weighs_up_to_g: Some(220.0), ..balance };
    plates.map(large).chain([fine]).collect()
}

fn bath(kind: &str, hole: f64, celsius: [f64; 2]) -> Model {
    let seats = [vec![top(0.0, 0.05)], sockets(hole)].concat();
    Model {
        id: format!("{kind} {hole}"),
        cavity: cylinder(0.08, 0.06),
        ..heater(kind, Medium::Bath, celsius, seats)
    }
}

fn centrifuge(hole: f64) -> Model {
    Model {
        id: format!("centrifuge {hole}"),
        parts: door(),
        settings: vec![dial(Dial::Rpm, [500.0, 15000.0], 100.0)],
        switches: true,
        spins_up_to_rpm: Some(15000.0),
        ..fixed("centrifuge", sockets(hole))
    }
}

fn dispensing() -> [Model; 2] {
    let catalogue = Catalogue::labware();
    let bottle = Model::clone(catalogue.get("bottle-250").unwrap());
    [
        Model {
            solids: vec![Solid::cylinder(0.002, 0.17, 0.2, Finish::Glass)],
            cavity: cylinder(0.009, 0.22),
            graduated_ml: Some(50.0),
            dispenses: Some(Dispenses::Tap),
            ..fixed("burette", vec![top(0.0, 0.05)])
        },
        Model {
            id: "wash-bottle".into(),
            kind: "wash bottle".into(),
            dispenses: Some(Dispenses::Squeeze),
            closure: None,
            ..bottle
        },
    ]
}

fn probe((kind, sense): (&str, Sense)) -> Model {
    Model {
        fixed: false,
        solids: vec![Solid::capsule(0.004, 0.0, 0.23, Finish::Steel)],
        grips: vec![Grip { radius: 0.004, low: 0.19, high: 0.22 }],
        needs_socket: Some(0.004),
        senses: Some(sense),
        ..fixed(kind, Vec::new())
    }
}
