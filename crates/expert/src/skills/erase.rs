//! Takes up an eraser, rubs letters off with a steady force, and puts it back.

use glamx::{DPose3, DVec2, DVec3};
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Scene, ink};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need, unless_positive};
use crate::dexterity::{Delivery, Route, Way, headings};
use crate::motion::Touching;
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Take {
    pub tool: String,
}

impl Behaviour for Take {
    fn describe(&self) -> String {
        format!("take up the {}", self.tool)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Takes(&self.tool)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.tool, Need::Pinched)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        5.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let board = performer.truth().objects.iter().position(|own| !own.ink.is_empty());
        let delivery = board.map(|board| onto(performer, board, 0));
        performer.take(performer.find(&self.tool)?, delivery.as_ref())?;
        performer.pause(0.3)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Erase {
    pub board: String,
    /// Counted from 0.
    pub letter: usize,
    pub newtons: f64,
}

impl Behaviour for Erase {
    fn describe(&self) -> String {
        format!(
            "rub letter {} off the {}, pressing with {} N",
            self.letter + 1,
            self.board,
            self.newtons
        )
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Pinched)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.board, Need::Present)]
    }

    fn fault(&self) -> Option<String> {
        unless_positive("force", self.newtons)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        3.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const MOST_STROKES: usize = 6;
        // Either side of the letter's middle, in metres.
        const STROKE: f64 = 0.012;
        let (board, tool) = (performer.find(&self.board)?, performer.holding()?.object);
        let top = performer.object(board).model.height();
        if performer.object(tool).pose.translation.z > top + 0.002 {
            performer.deliver(&onto(performer, board, self.letter))?;
            (0..10).try_for_each(|_| self.slide(performer, board, DVec2::ZERO))?;
        }
        let middle = middle_of(performer.object(board), self.letter);
        for side in [-1.0, 1.0].into_iter().cycle().take(MOST_STROKES) {
            if ink::left_of(&performer.object(board).ink, self.letter) < 0.01 {
                break;
            }
            let end =
                performer.object(board).pose.transform_point(middle + DVec3::Y * side * STROKE);
            let way = (end - performer.object(tool).pose.translation).truncate();
            let actions = (way.length() / 0.006).ceil();
            (0..actions as u32).try_for_each(|_| self.slide(performer, board, way / actions))?;
        }
        Ok(())
    }
}

impl Erase {
    /// One action, in which the hand also sinks or rises towards the force that is wanted.
    fn slide(&self, performer: &mut Performer, board: usize, by: DVec2) -> Outcome {
        const METRES_PER_NEWTON: f64 = 1e-4;
        let tool = performer.object(performer.holding()?.object);
        let force = if tool.support == Support::Object(board) { tool.borne_n } else { 0.0 };
        let rise = ((force - self.newtons) * METRES_PER_NEWTON).min(0.0005);
        performer.act(&performer.commanded().append_translation(by.extend(rise)), performer.gap())
    }
}

/// On the board's top, in its frame.
fn middle_of(board: &ObjectState, letter: usize) -> DVec3 {
    let along = || board.ink.iter().filter(|spot| spot.letter == letter).map(|spot| spot.at.y);
    let ends = along().reduce(f64::min).zip(along().reduce(f64::max));
    DVec3::new(0.0, ends.map_or(0.0, |(low, high)| (low + high) / 2.0), board.model.height())
}

fn onto(performer: &Performer, board: usize, letter: usize) -> Delivery {
    let own = performer.object(board);
    let goals = headings(2).map(|turn| own.pose * DPose3::from_parts(middle_of(own, letter), turn));
    Delivery { onto: vec![board], ..Delivery::to(goals) }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stow {}

impl Behaviour for Stow {
    fn describe(&self) -> String {
        "put it back on the bench".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Releases
    }

    fn seconds(&self, _: &Scene) -> f64 {
        6.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (arm, origin, load) =
            (performer.arm().clone(), performer.holding()?.origin, performer.in_hand()?);
        let all: Vec<_> = (0..performer.truth().objects.len()).collect();
        let (obstacles, gap) = (performer.surroundings(Some(&load)), performer.gap());
        let way = Way { obstacles: &obstacles, gap, touching: Touching::by_load(&all) };
        let start = Route::new(&arm, &performer.target().joints, performer.style.pace);
        performer.follow(&start.shift(DVec3::Z * 0.03, way)?, gap)?;
        performer
            .deliver(&Delivery::to(headings(2).map(|turn| origin * DPose3::from_rotation(turn))))?;
        performer.let_go()
    }
}
