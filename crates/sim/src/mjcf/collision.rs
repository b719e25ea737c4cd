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
    /// The triangles of a cloth, the balls at their corners, and a finger as they meet it.
    Skin,
    Stitch,
    Fingertip,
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
    (Skin, &[Stitch, Fingertip, Forearm]),
    (Stitch, &[Fixed]),
    (TubeHull, &[TubeHull, Wall]),
    (Tool, &[Tool, Wall, TubeWall]),
];

/// One of so many arms.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub index: usize,
    pub of: usize,
}

/// A part of an arm, which also meets every part of any other arm.
#[derive(Clone, Copy)]
pub(super) struct OfArm(pub Class, pub Limb);

impl Class {
    /// MuJoCo tests a pair both ways round, so each is listed once.
    fn masks(self) -> [u32; 2] {
        let bit = |class: &Class| 1_u32 << *class as u32;
        let others =
            PAIRS.iter().filter(|(class, _)| *class == self).flat_map(|(_, others)| *others);
        [bit(&self), others.map(bit).sum()]
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_masks(f, self.masks())
    }
}

impl fmt::Display for OfArm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const FIRST_ARM_BIT: usize = 24;
        let Self(class, Limb { index, of }) = *self;
        let bit = |arm: usize| u32::from(of > 1) << (FIRST_ARM_BIT + arm);
        let [own, others] = class.masks();
        write_masks(f, [own + bit(index), others + (0..index).map(bit).sum::<u32>()])
    }
}

fn write_masks(f: &mut fmt::Formatter, [own, others]: [u32; 2]) -> fmt::Result {
    write!(f, r#"contype="{own}" conaffinity="{others}""#)
}
