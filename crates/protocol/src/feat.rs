//! One stage of a dexterity task, and how such a task is posed.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "feat", rename_all = "kebab-case")]
pub enum Feat {
    /// Seat a part on or in its base.
    Fit {
        part: String,
        base: String,
    },
    /// Take it off again, and stand it on the bench.
    Unfit {
        part: String,
        base: String,
    },
    /// Add a piece to a structure, whose `rows` run from the bottom up. Each row of a tower has
    /// one piece, and each of a pyramid one fewer than the last. The first piece needs no step.
    Stack {
        piece: String,
        rows: Vec<Vec<String>>,
    },
    /// Leave a die with so many pips on top.
    Turn {
        die: String,
        face: u8,
    },
    Throw {
        object: String,
        into: String,
    },
    Put {
        object: String,
        into: String,
    },
    Take {
        tool: String,
    },
    /// `letter` counts from 0.
    Erase {
        board: String,
        tool: String,
        letter: usize,
    },
    Stow {
        tool: String,
    },
    Fold {
        towel: String,
        fold: Fold,
    },
}

/// Left and right are the arms'.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fold {
    /// One long edge onto the other. Each end is folded after it, to the middle.
    Long,
    RightEnd,
    LeftEnd,
    /// Once the first has been.
    OtherEnd,
    /// At the same time.
    BothEnds,
}

impl Display for Fold {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Long => "in half along its length",
            Self::RightEnd => "with its right end to the middle",
            Self::LeftEnd => "with its left end to the middle",
            Self::OtherEnd => "with its other end to the middle too",
            Self::BothEnds => "with both ends to the middle at the same time",
        })
    }
}

impl Feat {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Fit { .. } => "fit",
            Self::Unfit { .. } => "unfit",
            Self::Stack { .. } => "stack",
            Self::Turn { .. } => "turn",
            Self::Throw { .. } => "throw",
            Self::Put { .. } => "put",
            Self::Take { .. } => "take",
            Self::Erase { .. } => "erase",
            Self::Stow { .. } => "stow",
            Self::Fold { fold: Fold::Long, .. } => "fold",
            Self::Fold { .. } => "fold-in",
        }
    }

    /// The one that it changes comes first.
    pub fn objects(&self) -> Vec<&str> {
        match self {
            Self::Fit { part: object, base: other }
            | Self::Unfit { part: object, base: other }
            | Self::Throw { object, into: other }
            | Self::Put { object, into: other }
            | Self::Erase { board: object, tool: other, .. } => vec![object, other],
            Self::Stack { piece, rows } => {
                let earlier = rows.iter().flatten().take_while(|own| *own != piece);
                [piece].into_iter().chain(earlier).map(String::as_str).collect()
            }
            Self::Turn { die: object, .. }
            | Self::Fold { towel: object, .. }
            | Self::Take { tool: object }
            | Self::Stow { tool: object } => vec![object],
        }
    }

    /// Whether doing one of the two before the other could matter.
    pub(crate) fn is_ordered_with(&self, other: &Self) -> bool {
        let is_a_pause =
            |own: &Self| matches!(own, Self::Unfit { .. } | Self::Take { .. } | Self::Stow { .. });
        match (self, other) {
            (Self::Erase { .. }, Self::Erase { .. }) => false,
            _ => is_a_pause(self) || is_a_pause(other) || self.objects()[0] == other.objects()[0],
        }
    }
}

/// The row of a piece, and its place along it.
pub fn place_in(rows: &[Vec<String>], piece: &str) -> Option<[usize; 2]> {
    let mut each = rows.iter().enumerate();
    each.find_map(|(row, own)| Some([row, own.iter().position(|own| own == piece)?]))
}

/// Whether they make a tower or a pyramid, of different pieces.
pub fn is_structure(rows: &[Vec<String>]) -> bool {
    let pieces: Vec<_> = rows.iter().flatten().collect();
    let is_tower = rows.iter().all(|row| row.len() == 1);
    let is_pyramid = rows.iter().rev().zip(1..).all(|(row, length)| row.len() == length);
    let differ = (0..pieces.len()).all(|at| !pieces[..at].contains(&pieces[at]));
    rows.len() > 1 && differ && (is_tower || is_pyramid)
}

impl Display for Feat {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fit { part, base } => write!(f, "Fit the {part} to the {base}"),
            Self::Unfit { part, base } => write!(f, "Take the {part} off the {base}"),
            Self::Stack { piece, rows } => match place_in(rows, piece) {
                Some([0, at @ (1..)]) => {
                    write!(f, "Put the {piece} beside the {}", rows[0][at - 1])
                }
                Some([row @ (1..), at]) => {
                    let under: Vec<_> = rows[row - 1].iter().skip(at).take(2).cloned().collect();
                    write!(f, "Put the {piece} on the {}", under.join(" and the "))
                }
                _ => write!(f, "Stack the {piece}"),
            },
            Self::Turn { die, face } => write!(f, "Turn the {die} to show {face}"),
            Self::Throw { object, into } => write!(f, "Throw the {object} into the {into}"),
            Self::Put { object, into } => write!(f, "Put the {object} in the {into}"),
            Self::Take { tool } => write!(f, "Pick up the {tool}"),
            Self::Erase { board, tool, letter } => {
                write!(f, "Rub letter {} off the {board} with the {tool}", letter + 1)
            }
            Self::Stow { tool } => write!(f, "Put the {tool} down on the bench"),
            Self::Fold { towel, fold } => write!(f, "Fold the {towel} {fold}"),
        }
    }
}

/// How a solver is shown what to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    #[default]
    Text,
    Picture,
    Video,
}

impl FromStr for Goal {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "text" => Ok(Self::Text),
            "picture" => Ok(Self::Picture),
            "video" => Ok(Self::Video),
            _ => Err("a goal is text, picture or video"),
        }
    }
}

/// The arms that a dexterity task is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arms {
    Yam,
    TwoYams,
    WidowX,
}
