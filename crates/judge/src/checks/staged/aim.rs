//! One thing that a dexterity task asks to be so.

use labwright_protocol::{Feat, Fold};
use labwright_world::catalogue::{Role, face_up};
use labwright_world::truth::Support;
use labwright_world::{Model, ObjectState, ink};
use serde::{Deserialize, Serialize};

use super::{Folded, Progress, Structures, View};
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// In metres a second. Faster than this, a thing has not come to rest.
const RESTING: f64 = 0.01;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Aim {
    /// The gap is from where the part would be if it were fully home, clearance included.
    Seated {
        part: String,
        base: String,
        most_gap_mm: f64,
        most_tilt_deg: f64,
    },
    Parted {
        part: String,
        base: String,
        most_tilt_deg: f64,
    },
    Built(Structures),
    Folded(Folded),
    Showing {
        die: String,
        face: u8,
        most_tilt_deg: f64,
    },
    /// Both speeds are as it leaves the hand, which is short of the bowl's rim.
    Thrown {
        object: String,
        into: String,
        least_speed_mm_per_s: f64,
        least_rise_mm_per_s: f64,
    },
    Inside {
        object: String,
        into: String,
    },
    Lifted {
        tool: String,
    },
    /// `letter` counts from 0.
    Erased {
        board: String,
        letter: usize,
        most_left_percent: f64,
    },
    Stowed {
        tool: String,
    },
}

impl Aim {
    /// None for a piece of a structure, as those are judged together.
    pub(super) fn of(feat: &Feat) -> Option<Self> {
        let most_tilt_deg = 5.0;
        Some(match feat.clone() {
            Feat::Fit { part, base } => {
                Self::Seated { part, base, most_gap_mm: 2.0, most_tilt_deg }
            }
            Feat::Unfit { part, base } => Self::Parted { part, base, most_tilt_deg },
            Feat::Stack { .. } => return None,
            Feat::Turn { die, face } => Self::Showing { die, face, most_tilt_deg },
            Feat::Throw { object, into } => Self::Thrown {
                object,
                into,
                least_speed_mm_per_s: 300.0,
                least_rise_mm_per_s: 50.0,
            },
            Feat::Put { object, into } => Self::Inside { object, into },
            Feat::Fold { towel, fold } => Self::Folded(Folded::new(towel, fold)),
            Feat::Take { tool } => Self::Lifted { tool },
            Feat::Erase { board, letter, .. } => {
                Self::Erased { board, letter, most_left_percent: 5.0 }
            }
            Feat::Stow { tool } => Self::Stowed { tool },
        })
    }

    /// What it asks for, one for each stage. Any tool may erase.
    pub(super) fn feats(&self) -> Vec<Feat> {
        vec![match self.clone() {
            Self::Seated { part, base, .. } => Feat::Fit { part, base },
            Self::Parted { part, base, .. } => Feat::Unfit { part, base },
            Self::Built(own) => return own.feats(),
            Self::Folded(Folded { towel, fold, .. }) => Feat::Fold { towel, fold },
            Self::Showing { die, face, .. } => Feat::Turn { die, face },
            Self::Thrown { object, into, .. } => Feat::Throw { object, into },
            Self::Inside { object, into } => Feat::Put { object, into },
            Self::Lifted { tool } => Feat::Take { tool },
            Self::Erased { board, letter, .. } => {
                Feat::Erase { board, tool: String::new(), letter }
            }
            Self::Stowed { tool } => Feat::Stow { tool },
        }]
    }

    /// What it changes.
    pub(super) fn subject(&self) -> &str {
        match self {
            Self::Built(own) => &own.rows[0][0][0],
            Self::Seated { part: own, .. }
            | Self::Parted { part: own, .. }
            | Self::Showing { die: own, .. }
            | Self::Thrown { object: own, .. }
            | Self::Inside { object: own, .. }
            | Self::Folded(Folded { towel: own, .. })
            | Self::Lifted { tool: own }
            | Self::Erased { board: own, .. }
            | Self::Stowed { tool: own } => own,
        }
    }

    pub(super) fn describe(&self) -> String {
        match self {
            Self::Seated { part, base, most_gap_mm, most_tilt_deg } => format!(
                "“{part}” is within {most_gap_mm} mm of home on “{base}”, which is upright within \
                 {most_tilt_deg}°"
            ),
            Self::Parted { part, base, most_tilt_deg } => {
                format!(
                    "“{part}” and “{base}” stand apart, and the base is upright within {most_tilt_deg}°"
                )
            }
            Self::Built(own) => own.describe(),
            Self::Folded(own) => own.describe(),
            Self::Showing { die, face, most_tilt_deg } => {
                format!("“{die}” shows {face}, level within {most_tilt_deg}°")
            }
            Self::Thrown { object, into, least_speed_mm_per_s, least_rise_mm_per_s } => format!(
                "“{object}” rests in “{into}”, having left the hand short of its rim at \
                 {least_speed_mm_per_s} mm/s or more, and rising at {least_rise_mm_per_s} mm/s or more"
            ),
            Self::Inside { object, into } => format!("“{object}” rests in “{into}”"),
            Self::Lifted { tool } => format!("“{tool}” has been picked up"),
            Self::Erased { letter, most_left_percent, .. } => {
                format!("at most {most_left_percent}% of letter {} is left", letter + 1)
            }
            Self::Stowed { tool } => format!("“{tool}” rests on the bench"),
        }
    }

    pub(super) fn validate(&self, bench: &Bench) -> Result<(), String> {
        let has =
            |name: &str, to, role| bench.able(name, to, |own| own.role() == Some(role)).map(drop);
        match self {
            Self::Seated { part, base, most_tilt_deg, .. }
            | Self::Parted { part, base, most_tilt_deg } => {
                let base = bench.able(base, "be a base", |own| own.prop.is_some())?;
                bench.able(part, "fit that base", |own| own.seat_on(base).is_some())?;
                positive(&[("most_tilt_deg", *most_tilt_deg)])
            }
            Self::Built(own) => own.validate(bench),
            Self::Folded(own) => has(&own.towel, "be folded", Role::Towel),
            Self::Showing { die, face, most_tilt_deg } => {
                has(die, "show a face", Role::Die)?;
                require((1..=6).contains(face), "`face` must be from 1 to 6")?;
                positive(&[("most_tilt_deg", *most_tilt_deg)])
            }
            Self::Thrown { object, into, .. } | Self::Inside { object, into } => {
                bench.able(object, "lie in a bowl", Model::rolls)?;
                has(into, "hold a ball", Role::Bowl)
            }
            Self::Lifted { tool } | Self::Stowed { tool } => has(tool, "erase", Role::Eraser),
            Self::Erased { board, most_left_percent, .. } => {
                has(board, "be erased", Role::Board)?;
                require(
                    (0.0..100.0).contains(most_left_percent),
                    "`most_left_percent` must be under 100",
                )
            }
        }
    }

    pub(super) fn progress(&self, view: &View) -> Progress {
        let own = view.object(self.subject());
        let found = match self {
            Self::Built(structures) => return structures.progress(view),
            // A hand may keep the first end down. The ending asks that it be released in any case.
            Self::Folded(folded @ Folded { fold: Fold::RightEnd | Fold::LeftEnd, .. }) => {
                folded.measure(view)
            }
            Self::Folded(folded) => [folded.measure(view), vec![at_rest(own)]].concat(),
            Self::Seated { base, most_gap_mm, most_tilt_deg, .. } => {
                seated(own, view.object(base), *most_gap_mm, *most_tilt_deg)
            }
            Self::Parted { base, most_tilt_deg, .. } => {
                let apart = fact(own, "on the bench", own.support == Support::Bench);
                let base = view.object(base);
                vec![apart, degrees(base, "tilt", base.tilt(), *most_tilt_deg), at_rest(own)]
            }
            Self::Showing { face, most_tilt_deg, .. } => {
                let (pips, tilt) = face_up(own.pose.rotation);
                let shown = Measurement::new(of(own, "pips on top"), pips.into(), Unit::Count);
                let shown = shown.within((*face).into(), 0.0);
                vec![shown, degrees(own, "tilt", tilt, *most_tilt_deg), at_rest(own)]
            }
            Self::Thrown { into, least_speed_mm_per_s, least_rise_mm_per_s, .. } => {
                let bowl = view.object(into);
                let flight = thrown(own, bowl, *least_speed_mm_per_s, *least_rise_mm_per_s);
                [inside(own, bowl)].into_iter().chain(flight).chain([at_rest(own)]).collect()
            }
            Self::Inside { into, .. } => vec![inside(own, view.object(into)), at_rest(own)],
            Self::Lifted { tool } => vec![fact(own, "picked up", view.picked_up(tool))],
            Self::Erased { letter, most_left_percent, .. } => {
                let is_written = own.ink.iter().any(|spot| spot.letter == *letter);
                let left = 100.0 * ink::left_of(&own.ink, *letter);
                let left =
                    Measurement::new(format!("left of letter {}", letter + 1), left, Unit::Percent);
                vec![fact(own, "has that letter", is_written), left.at_most(*most_left_percent)]
            }
            Self::Stowed { .. } => {
                vec![fact(own, "on the bench", own.support == Support::Bench), at_rest(own)]
            }
        };
        Progress { stages: found.iter().all(Measurement::passed).into(), found }
    }
}

fn of(object: &ObjectState, what: &str) -> String {
    format!("{what} (“{}”)", object.name)
}

fn fact(object: &ObjectState, what: &str, is_so: bool) -> Measurement {
    Measurement::fact(of(object, what), is_so)
}

fn degrees(object: &ObjectState, what: &str, radians: f64, most: f64) -> Measurement {
    Measurement::new(of(object, what), radians.to_degrees(), Unit::Degrees).at_most(most)
}

pub(super) fn is_at_rest(object: &ObjectState) -> bool {
    !object.touched && object.support != Support::Nothing && object.velocity.length() <= RESTING
}

fn at_rest(object: &ObjectState) -> Measurement {
    fact(object, "released and at rest", is_at_rest(object))
}

/// A ring may be either way up, so it goes by the part's middle.
fn seated(
    part: &ObjectState,
    base: &ObjectState,
    most_gap_mm: f64,
    most_tilt_deg: f64,
) -> Vec<Measurement> {
    // More than any pair's clearance, and less than any wall with its shaft.
    const AROUND: f64 = 0.006;
    let middle = base.pose.inverse_transform_point(part.middle());
    let home = part.model.seat_on(&base.model).unwrap_or_default() + part.model.height() / 2.0;
    let gap = Measurement::new(of(part, "short of home"), (middle.z - home).abs() * 1e3, Unit::Mm);
    let is_over = middle.truncate().length() < part.model.radius() + base.model.radius();
    vec![
        fact(part, "at its base", is_over),
        gap.at_most(most_gap_mm),
        fact(part, "round the shaft", middle.truncate().length() < AROUND),
        degrees(base, "tilt", base.tilt(), most_tilt_deg),
        at_rest(part),
    ]
}

fn inside(ball: &ObjectState, bowl: &ObjectState) -> Measurement {
    let middle = bowl.pose.inverse_transform_point(ball.middle());
    let is_under_the_rim = middle.z - ball.model.height() / 2.0 < bowl.model.height() - 0.005;
    let is_in = middle.truncate().length() < bowl.model.radius() && is_under_the_rim;
    fact(ball, &format!("in “{}”", bowl.name), is_in && ball.support != Support::Bench)
}

fn thrown(ball: &ObjectState, bowl: &ObjectState, speed: f64, rise: f64) -> Vec<Measurement> {
    let Some(launch) = ball.launch else { return vec![fact(ball, "let go", false)] };
    // On the arm's side of the bowl, and outside it.
    let towards = bowl.pose.translation.truncate().normalize_or_zero();
    let short = (bowl.pose.translation - launch.from).truncate().dot(towards) - bowl.model.radius();
    let rate = |name, value: f64| Measurement::new(name, value * 1e3, Unit::MmPerSecond);
    vec![
        rate("speed at release", launch.velocity.length()).at_least(speed),
        rate("rise at release", launch.velocity.z).at_least(rise),
        Measurement::new("released short of the rim by", short * 1e3, Unit::Mm).at_least(0.0),
    ]
}
