//! What the dexterity tasks handle. None of it is labware.

use glamx::{DQuat, DVec2, DVec3};

use super::{Model, Shape};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prop {
    pub role: Role,
    /// With none, it is not carried.
    pub pinch: Option<Pinch>,
    /// What its last solid really is. That solid is only its outline.
    pub wall: Option<Wall>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Block,
    Die,
    /// It goes onto or into the base of the same pair, and comes to rest so far up it.
    Part {
        pair: u8,
        seated_at: f64,
    },
    Base {
        pair: u8,
    },
    Ball,
    /// A ball that is drawn with lumps.
    Potato,
    Bowl,
    /// Its foot, of this height, goes inside the rim of another.
    Dish {
        foot: f64,
    },
    Eraser,
    /// It lies flat, with its label written on it.
    Board,
    /// Its pose and its solid are only where it starts. Its [`Cloth`](crate::cloth::Cloth) moves.
    Towel,
}

/// Where two fingers close on it as it stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pinch {
    pub height: f64,
    pub width: f64,
    /// So many evenly spaced headings will do, of which the first has the fingers along y.
    pub headings: u32,
}

/// A hollow round the model's axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Wall {
    /// As (radius, height), at its foot and at its rim.
    pub inside: [DVec2; 2],
    pub thickness: f64,
    pub outside: Outside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outside {
    Smooth,
    Ridged,
    Hexagonal,
}

/// The outward normal of each face of a die, from one pip to six.
pub const FACES: [DVec3; 6] =
    [DVec3::Z, DVec3::X, DVec3::Y, DVec3::NEG_Y, DVec3::NEG_X, DVec3::NEG_Z];

/// The pips on a cube's highest face, and the radians by which that face is not level.
pub fn face_up(rotation: DQuat) -> (u8, f64) {
    let heights = (1..).zip(FACES.map(|normal| (rotation * normal).z));
    let (pips, height) = heights.max_by(|a, b| a.1.total_cmp(&b.1)).expect("a cube has faces");
    (pips, height.clamp(-1.0, 1.0).acos())
}

impl Model {
    pub fn role(&self) -> Option<Role> {
        self.prop.map(|prop| prop.role)
    }

    pub fn rolls(&self) -> bool {
        matches!(self.role(), Some(Role::Ball | Role::Potato))
    }

    /// It stands as well on any face.
    pub fn is_cube(&self) -> bool {
        matches!(self.role(), Some(Role::Block | Role::Die))
    }

    /// How far up `base` it comes to rest, if the two are a pair.
    pub fn seat_on(&self, base: &Self) -> Option<f64> {
        match (self.role()?, base.role()?) {
            (Role::Part { pair, seated_at }, Role::Base { pair: other }) if pair == other => {
                Some(seated_at)
            }
            _ => None,
        }
    }

    /// The height that each adds to a stack of them.
    pub fn stacking_pitch(&self) -> Option<f64> {
        match self.role()? {
            Role::Block => Some(self.height()),
            Role::Dish { foot } => Some(self.height() - foot),
            _ => None,
        }
    }

    /// A prop of the same mass, so many times as large.
    pub(crate) fn scaled(&self, by: f64) -> Self {
        let mut model = Self { id: format!("{}~{by:.3}", self.id), ..self.clone() };
        for solid in &mut model.solids {
            solid.centre *= by;
            match &mut solid.shape {
                Shape::Box { half } => *half *= by,
                Shape::Cylinder { radius, half_height }
                | Shape::Capsule { radius, half_height } => {
                    (*radius, *half_height) = (*radius * by, *half_height * by);
                }
                Shape::Frustum { bottom_radius, top_radius, half_height } => {
                    [bottom_radius, top_radius, half_height].into_iter().for_each(|own| *own *= by);
                }
            }
        }
        let Some(Prop { role, pinch, wall }) = &mut model.prop else { return model };
        if let Role::Part { seated_at: height, .. } | Role::Dish { foot: height } = role {
            *height *= by;
        }
        if let Some(pinch) = pinch {
            (pinch.height, pinch.width) = (pinch.height * by, pinch.width * by);
        }
        if let Some(wall) = wall {
            (wall.inside, wall.thickness) = (wall.inside.map(|own| own * by), wall.thickness * by);
        }
        model
    }
}
