//! Which shapes collide with which.
//!
//! A vessel has two forms: a cheap solid hull, and hollow walls that only what can go inside meets.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Fixed,
    /// The part of an arm that its own hand can reach.
    Shoulder,
    Forearm,
    Hand,
    /// A button, or a part that moves on a joint.
    Button,
    Hull,
    Wall,
    /// The hull of a vessel slender enough to stand inside another.
    TubeHull,
    TubeWall,
    Tool,
    /// A weight or a specimen, which can lie inside a vessel.
    Lump,
    /// A cap, a lid or a wiper, which nothing passes through.
    Cover,
}

use Class::*;

const PAIRS: &[(Class, &[Class])] = &[
    (Fixed, &[Forearm, Hand, Hull, TubeHull, Tool]),
    (Shoulder, &[Hand, Hull, TubeHull, Tool]),
    (Forearm, &[Button, Hull, TubeHull, Tool]),
    (Hand, &[Button, Hull, TubeHull, Tool]),
    (Button, &[Hull, TubeHull, Tool]),
    (Hull, &[Hull]),
    (Lump, &[Fixed, Shoulder, Forearm, Hand, Button, Wall, TubeHull, Tool, Lump]),
    (Cover, &[Fixed, Shoulder, Forearm, Hand, Button, Hull, TubeHull, Tool, Lump, Cover]),
    (TubeHull, &[TubeHull, Wall]),
    (Tool, &[Tool, Wall, TubeWall]),
];

impl fmt::Display for Class {
    /// MuJoCo tests a pair both ways round, so each is listed once.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bit = |class: &Class| 1_u32 << *class as u32;
        let others =
            PAIRS.iter().filter(|(class, _)| class == self).flat_map(|(_, others)| *others);
        write!(f, r#"contype="{}" conaffinity="{}""#, bit(self), others.map(bit).sum::<u32>())
    }
}
