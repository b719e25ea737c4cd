//! A towel lies folded, with its edges aligned.

use labwright_protocol::Fold;
use labwright_world::cloth::{COLUMNS, Cloth, ROWS, SIZE};
use serde::{Deserialize, Serialize};

use super::View;
use crate::{Measurement, Unit};

const CREASE: usize = ROWS / 2;
const MIDDLE: usize = COLUMNS / 2;

/// Each fold includes those before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Folded {
    pub towel: String,
    pub fold: Fold,
    /// Of any point of an edge or a corner, from the edge that it should lie on.
    pub most_misaligned_mm: f64,
    /// Of a folded end's corners, from the line across the middle.
    pub most_from_middle_mm: f64,
    pub most_height_mm: f64,
}

impl Folded {
    pub(super) fn new(towel: String, fold: Fold) -> Self {
        Self {
            towel,
            fold,
            most_misaligned_mm: 50.0,
            most_from_middle_mm: 100.0,
            most_height_mm: 100.0,
        }
    }

    pub(super) fn describe(&self) -> String {
        let Self { towel, fold, most_misaligned_mm, most_from_middle_mm, most_height_mm } = self;
        let ends = (*fold != Fold::Long)
            .then(|| format!(", its folded corners within {most_from_middle_mm} mm of the middle"));
        format!(
            "“{towel}” is folded {fold}, with its edges aligned within {most_misaligned_mm} mm{}, \
             and at most {most_height_mm} mm high",
            ends.unwrap_or_default()
        )
    }

    pub(super) fn measure(&self, view: &View) -> Vec<Measurement> {
        let Some(cloth) = &view.object(&self.towel).cloth else {
            return vec![Measurement::fact("it is cloth", false)];
        };
        let mm = |name: &str, metres: f64, most| {
            Measurement::new(name.to_owned(), metres * 1e3, Unit::Mm).at_most(most)
        };
        let aligned = |name: &str, metres| mm(name, metres, self.most_misaligned_mm);
        let flat = |row, column| cloth.at(row, column).truncate();
        // Its middle stays on the bench, and shows how it lies.
        let along = (flat(ROWS - 1, MIDDLE + 1) - flat(ROWS - 1, MIDDLE - 1)
            + flat(CREASE, MIDDLE + 1)
            - flat(CREASE, MIDDLE - 1))
        .normalize_or_zero();
        let from_middle = |row, column| flat(row, column) - flat(row, MIDDLE);
        let worst = |each: &mut dyn Iterator<Item = f64>| each.fold(0.0, f64::max);
        let corners = [0, CREASE, ROWS - 1];

        // Round an end's fold the outer layer has further to go, so the two slide along each other.
        let apart =
            worst(&mut (0..COLUMNS).map(|at| flat(0, at) - flat(ROWS - 1, at)).map(|off| {
                if self.fold == Fold::Long { off.length() } else { off.perp_dot(along).abs() }
            }));
        let width = flat(CREASE, MIDDLE).distance(flat(ROWS - 1, MIDDLE));
        let mut found = vec![
            aligned("between the long edges", apart),
            aligned("short of half its width", SIZE.x / 2.0 - width),
        ];
        let reach =
            |end| worst(&mut corners.into_iter().map(|row| from_middle(row, end).dot(along).abs()));
        let are_in = match self.fold {
            Fold::Long => [false; 2],
            Fold::RightEnd => [true, false],
            Fold::LeftEnd => [false, true],
            Fold::OtherEnd | Fold::BothEnds => [true; 2],
        };
        for ((end, side), is_in) in Cloth::ends().into_iter().zip(["right", "left"]).zip(are_in) {
            if !is_in {
                found.push(aligned(
                    &format!("{side} end short of lying out"),
                    SIZE.y / 2.0 - reach(end),
                ));
                continue;
            }
            let askew = worst(
                &mut corners.into_iter().map(|row| from_middle(row, end).perp_dot(along).abs()),
            );
            let half = if end == 0 { 0..MIDDLE } else { MIDDLE..COLUMNS };
            let spread = worst(&mut half.map(|at| from_middle(ROWS - 1, at).dot(along).abs()));
            found.extend([
                mm(
                    &format!("{side} corners from the middle"),
                    reach(end),
                    self.most_from_middle_mm,
                ),
                aligned(&format!("{side} corners from the long edges"), askew),
                // An end that is pushed in, and not folded over, leaves a shorter heap.
                aligned(&format!("{side} fold short of a quarter's length"), SIZE.y / 4.0 - spread),
            ]);
        }
        if self.fold == Fold::BothEnds {
            let were_up = view.tracks(&self.towel).1.had_both_ends_up;
            found.push(Measurement::fact("both ends in the air at once", were_up));
        }
        found.push(mm("height", cloth.top(), self.most_height_mm));
        found
    }
}
