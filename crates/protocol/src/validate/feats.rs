//! Plays the stages of a dexterity task.

use labwright_world::Model;
use labwright_world::catalogue::Role;

use super::{Bench, require};
use crate::Feat;
use crate::diagnostic::{Code, Outcome, Span};
use crate::feat::{is_structure, place_in};

impl Bench<'_> {
    pub(super) fn handle(&mut self, feat: &Feat, span: Span) -> Outcome {
        let found = feat.objects().into_iter().map(|name| self.find(name, span));
        let at: Vec<usize> = found.collect::<Outcome<_>>()?;
        let is = |index: usize, role: Role, lack: &str| {
            self.require_able(at[index], |own| own.role() == Some(role), lack, span)
        };
        let refusal = |message: String, hint| move || span.fault(Code::CannotPlace, message, hint);
        let on = match feat {
            Feat::Fit { part, base } | Feat::Unfit { part, base } => {
                let fits = |own: &Model| own.seat_on(self.things[at[1]].model).is_some();
                self.require_able(at[0], fits, &format!("does not fit the {base}"), span)?;
                let is_seated = self.things[at[0]].on == Some(at[1]);
                let state = if is_seated { "already" } else { "not" };
                let message = format!("the {part} is {state} on the {base} at this point");
                require(
                    is_seated != matches!(feat, Feat::Fit { .. }),
                    refusal(message, "leave this step out"),
                )?;
                (!is_seated).then_some(at[1])
            }
            Feat::Stack { piece, rows } => {
                let pitch = self.things[at[0]].model.stacking_pitch();
                let stacks = |own: &Model| pitch.is_some() && own.stacking_pitch() == pitch;
                at.iter().try_for_each(|&own| {
                    self.require_able(own, stacks, "does not stack here", span)
                })?;
                let place =
                    place_in(rows, piece).filter(|own| is_structure(rows) && *own != [0, 0]);
                let message = format!("the {piece} is no later piece of a tower or a pyramid");
                let [row, along] =
                    place.ok_or_else(refusal(message, "give the rows from the bottom up"))?;
                row.checked_sub(1).map(|under| self.find(&rows[under][along], span)).transpose()?
            }
            Feat::Turn { face, .. } => {
                is(0, Role::Die, "is no die")?;
                let message = format!("a die has no face with {face} pips");
                require((1..=6).contains(face), || {
                    span.fault(Code::OutOfRange, message, "name one from 1 to 6")
                })?;
                None
            }
            Feat::Throw { .. } | Feat::Put { .. } => {
                self.require_able(at[0], Model::rolls, "is no ball", span)?;
                is(1, Role::Bowl, "is no bowl")?;
                Some(at[1])
            }
            Feat::Take { .. } | Feat::Stow { .. } => return is(0, Role::Eraser, "is no eraser"),
            Feat::Fold { .. } => return is(0, Role::Towel, "is no towel"),
            Feat::Erase { .. } => {
                return is(0, Role::Board, "is no board").and(is(1, Role::Eraser, "is no eraser"));
            }
        };
        self.things[at[0]].on = on;
        Ok(())
    }
}
