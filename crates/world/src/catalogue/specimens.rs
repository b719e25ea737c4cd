//! Solid things to weigh and compare: reference weights and mineral specimens.

use std::f64::consts::PI;

use super::{Finish, Grip, Model, Solid};

/// How a mineral grows and shines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Crystal {
    pub habit: Habit,
    /// sRGB.
    pub colour: [u8; 3],
    pub metallic: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    Cubes,
    Octahedra,
    Rhombs,
    /// Six-sided prisms that end in pyramids.
    Points,
    /// Six-sided prisms with flat ends.
    Columns,
    Blades,
    Nodules,
}

/// Name, grams per cubic centimetre, habit, colour, and whether it shines like metal.
const MINERALS: &[(&str, f64, Habit, [u8; 3], bool)] = &[
    ("quartz", 2.65, Habit::Points, [232, 234, 238], false),
    ("amethyst", 2.65, Habit::Points, [138, 78, 186], false),
    ("aragonite", 2.93, Habit::Columns, [190, 112, 66], false),
    ("azurite", 3.77, Habit::Blades, [26, 52, 168], false),
    ("barite", 4.48, Habit::Blades, [214, 176, 130], false),
    ("calcite", 2.71, Habit::Rhombs, [240, 200, 120], false),
    ("corundum", 4.02, Habit::Columns, [172, 40, 88], false),
    ("feldspar", 2.56, Habit::Rhombs, [222, 152, 128], false),
    ("fluorite", 3.18, Habit::Octahedra, [84, 190, 150], false),
    ("galena", 7.58, Habit::Cubes, [122, 128, 140], true),
    ("garnet", 4.19, Habit::Nodules, [112, 24, 34], false),
    ("gypsum", 2.31, Habit::Blades, [240, 238, 230], false),
    ("halite", 2.17, Habit::Cubes, [244, 208, 204], false),
    ("hematite", 5.26, Habit::Nodules, [104, 78, 78], true),
    ("magnetite", 5.17, Habit::Octahedra, [58, 58, 64], true),
    ("malachite", 3.9, Habit::Nodules, [22, 132, 84], false),
    ("olivine", 3.32, Habit::Columns, [138, 164, 54], false),
    ("pyrite", 5.01, Habit::Cubes, [218, 188, 96], true),
    ("sphalerite", 4.05, Habit::Octahedra, [116, 66, 30], false),
    ("sulfur", 2.07, Habit::Rhombs, [240, 224, 48], false),
];

pub(super) fn all() -> Vec<Model> {
    let weights = [1, 2, 5, 10, 20, 50, 100, 200, 500].map(weight);
    weights.into_iter().chain(MINERALS.iter().map(mineral)).collect()
}

/// A cylinder with a knob. The small ones are aluminium, and so large enough for the fingers.
fn weight(grams: u32) -> Model {
    // The body's height, and the knob's radius and height, in radii of the body.
    const BODY: f64 = 2.4;
    const KNOB: [f64; 2] = [0.6, 0.8];
    // Lower than this, the pads would touch the bench.
    const LOWEST_GRASP: f64 = 0.014;
    let (kg_per_m3, finish) = match grams {
        ..=10 => (2700.0, Finish::Steel),
        _ => (8400.0, Finish::Plastic([214, 176, 92])),
    };
    let mass_kg = f64::from(grams) / 1000.0;
    let radius = (mass_kg / kg_per_m3 / (PI * (BODY + KNOB[0] * KNOB[0] * KNOB[1]))).cbrt();
    let shoulder = BODY * radius;
    let grasp = (shoulder - 0.006).max(LOWEST_GRASP);
    Model {
        id: format!("weight-{grams}"),
        kind: "weight".into(),
        mass_kg,
        solids: vec![
            Solid::cylinder(radius, 0.0, shoulder, finish),
            Solid::cylinder(KNOB[0] * radius, shoulder, shoulder + KNOB[1] * radius, finish),
        ],
        grips: vec![Grip { radius, low: grasp - 0.001, high: grasp + 0.001 }],
        calibrated: true,
        ..Model::default()
    }
}

/// All are of one size, so that a balance compares their densities.
fn mineral(&(name, density, habit, colour, metallic): &(&str, f64, Habit, [u8; 3], bool)) -> Model {
    const RADIUS: f64 = 0.014;
    const HEIGHT: f64 = 0.034;
    Model {
        id: format!("mineral-{name}"),
        kind: "mineral".into(),
        mass_kg: density * 1000.0 * PI * RADIUS * RADIUS * HEIGHT,
        solids: vec![Solid::cylinder(RADIUS, 0.0, HEIGHT, Finish::Plastic(colour))],
        // High up, so that the fingers stay above the rim of a dish.
        grips: vec![Grip { radius: RADIUS, low: HEIGHT - 0.006, high: HEIGHT }],
        crystal: Some(Crystal { habit, colour, metallic }),
        ..Model::default()
    }
}
