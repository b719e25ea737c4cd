//! Towers and pyramids, of whichever pieces look right.

use labwright_protocol::Feat;
use labwright_protocol::feat::is_structure;
use labwright_world::ObjectState;
use labwright_world::catalogue::face_up;
use serde::{Deserialize, Serialize};

use super::aim::is_at_rest;
use super::{Progress, View};
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

/// In metres. A piece that is further from its level is resting on something else.
const ON_ITS_LEVEL: f64 = 0.003;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Structures {
    /// For each structure, from the bottom up.
    pub rows: Vec<Vec<Vec<String>>>,
    /// Of a piece from the middle of what bears it, and from the line of a bottom row.
    pub most_offset_mm: f64,
    /// Between neighbours in a bottom row.
    pub most_gap_mm: f64,
    pub most_tilt_deg: f64,
}

/// One place for a piece. Other slots are referred to by their index.
struct Slot<'a> {
    like: &'a ObjectState,
    level: usize,
    /// Those that bear it; in a bottom row, those before it.
    after: Vec<usize>,
}

/// For each slot so far, the piece in it and its offset in metres.
type Filling<'a> = Vec<Option<(&'a ObjectState, f64)>>;

impl Structures {
    pub(super) fn new(rows: Vec<Vec<Vec<String>>>) -> Self {
        Self { rows, most_offset_mm: 12.5, most_gap_mm: 20.0, most_tilt_deg: 5.0 }
    }

    pub(super) fn feats(&self) -> Vec<Feat> {
        let later = self.rows.iter().flat_map(|rows| {
            let pieces = rows.iter().flatten().skip(1);
            pieces.map(|piece| Feat::Stack { piece: piece.clone(), rows: rows.clone() })
        });
        later.collect()
    }

    pub(super) fn describe(&self) -> String {
        let Self { rows, most_offset_mm, most_tilt_deg, .. } = self;
        let one = |rows: &Vec<Vec<String>>| {
            let rows = rows.iter().map(|row| format!("“{}”", row.join("”, “")));
            rows.collect::<Vec<_>>().join(" under ")
        };
        format!(
            "{}, or their like, with each piece within {most_offset_mm} mm of its place and level \
             within {most_tilt_deg}°",
            rows.iter().map(one).collect::<Vec<_>>().join(", and ")
        )
    }

    pub(super) fn validate(&self, bench: &Bench) -> Result<(), String> {
        let are_sound = !self.rows.is_empty() && self.rows.iter().all(|own| is_structure(own));
        require(are_sound, "`rows` must make towers or pyramids")?;
        for piece in self.rows.iter().flatten().flatten() {
            bench.able(piece, "be stacked", |own| own.stacking_pitch().is_some())?;
        }
        positive(&[
            ("most_offset_mm", self.most_offset_mm),
            ("most_gap_mm", self.most_gap_mm),
            ("most_tilt_deg", self.most_tilt_deg),
        ])
    }

    pub(super) fn progress(&self, view: &View) -> Progress {
        let is_level = |own: &ObjectState| {
            let tilt = if own.model.is_cube() { face_up(own.pose.rotation).1 } else { own.tilt() };
            tilt.to_degrees() <= self.most_tilt_deg
        };
        let standing = view.truth.objects.iter().filter(|own| is_at_rest(own) && is_level(own));
        let slots = self.slots(view);
        let (stages, filling) = self.best(&slots, &standing.collect::<Vec<_>>(), &mut Vec::new());
        let worst = filling.iter().flatten().map(|own| own.1).fold(0.0, f64::max);
        let worst = Measurement::new("greatest offset", worst * 1e3, Unit::Mm);
        Progress { stages, found: vec![worst.at_most(self.most_offset_mm)] }
    }

    fn slots<'a>(&self, view: &'a View) -> Vec<Slot<'a>> {
        let mut slots = Vec::new();
        for rows in &self.rows {
            let mut under = 0..0;
            for (level, row) in rows.iter().enumerate() {
                let first = slots.len();
                for (along, name) in row.iter().enumerate() {
                    let after = match level {
                        0 => (first..first + along).collect(),
                        _ => under.clone().skip(along).take(2).collect(),
                    };
                    slots.push(Slot { like: view.object(name), level, after });
                }
                under = first..slots.len();
            }
        }
        slots
    }

    /// The most stages that can be counted once the first slots are filled so, and how.
    fn best<'a>(
        &self,
        slots: &[Slot],
        pieces: &[&'a ObjectState],
        filled: &mut Filling<'a>,
    ) -> (usize, Filling<'a>) {
        let Some(slot) = slots.get(filled.len()) else {
            let later = slots.iter().zip(&*filled).filter(|(slot, _)| !slot.after.is_empty());
            return (later.filter(|(_, own)| own.is_some()).count(), filled.clone());
        };
        let after: Option<Vec<_>> = slot.after.iter().map(|&at| Some(filled[at]?.0)).collect();
        let is_free =
            |piece: &ObjectState| filled.iter().flatten().all(|own| own.0.name != piece.name);
        let fitting = pieces.iter().filter(|own| is_free(own));
        let fitting =
            fitting.filter_map(|&own| Some((own, self.offset(slot, own, after.as_ref()?)?)));
        let choices: Vec<_> = fitting.map(Some).chain([None]).collect();
        let tried = choices.into_iter().map(|choice| {
            filled.push(choice);
            let best = self.best(slots, pieces, filled);
            filled.pop();
            best
        });
        tried.max_by_key(|own| own.0).expect("a slot can always be left empty")
    }

    /// None unless the piece fills the slot.
    fn offset(&self, slot: &Slot, piece: &ObjectState, after: &[&ObjectState]) -> Option<f64> {
        let pitch = piece.model.stacking_pitch()?;
        let level = pitch * slot.level as f64 + piece.model.height() / 2.0;
        let is_like = (&piece.model.id, piece.colour) == (&slot.like.model.id, slot.like.colour);
        if !is_like || (piece.middle().z - level).abs() > ON_ITS_LEVEL {
            return None;
        }
        let flat = |own: &ObjectState| own.middle().truncate();
        let at = flat(piece);
        let offset = match (slot.level, after) {
            (_, []) => 0.0,
            (0, [.., last]) if at.distance(flat(last)) > pitch + self.most_gap_mm / 1e3 => {
                return None;
            }
            (0, [.., first, middle]) => ((at + flat(first)) / 2.0).distance(flat(middle)),
            (0, [_]) => 0.0,
            (_, [one, .., other]) => at.distance((flat(one) + flat(other)) / 2.0),
            (_, [only]) => at.distance(flat(only)),
        };
        (offset * 1e3 <= self.most_offset_mm).then_some(offset)
    }
}
