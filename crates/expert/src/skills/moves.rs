//! Plain moves, for programs that are written by hand. No protocol is compiled to them.

use glamx::DVec3;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Progress, Stance, Touching, WIDEST_HEADING, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// Brings the hand, or the base of what it holds, a little above an object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hover {
    pub over: String,
}

/// Moves straight, in the base frame.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shift {
    pub metres: [f64; 3],
}

/// Turns the hand about the vertical, anticlockwise from above.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Twist {
    pub degrees: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fingers {
    /// 0 shut, 1 open.
    pub opening: f64,
}

/// Returns the hand to where it started.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Home {}

impl Behaviour for Hover {
    fn describe(&self) -> String {
        format!("hover over the {}", self.over)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Either
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.over, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        5.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const ABOVE: f64 = 0.06;
        let start = performer.plan()?;
        let object = performer.object(performer.find(&self.over)?);
        let position = object.pose.translation + DVec3::Z * (object.model.height() + ABOVE);
        let plan = first_that_works(headings(position, start.stance().heading), |heading| {
            let pointing_down = Stance { position, heading, roll: 0.0, pitch: 0.0 };
            start.travel(start.load().map_or(pointing_down, |load| load.upright(position, heading)))
        })?;
        performer.run(&plan)
    }
}

impl Behaviour for Shift {
    fn describe(&self) -> String {
        format!("shift the hand by {:?} m", self.metres)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Either
    }

    fn fault(&self) -> Option<String> {
        let is_sane = self.metres.iter().all(|own| own.abs() <= 1.0);
        (!is_sane).then(|| "each distance must be from -1 to 1 m".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        1.0 + 8.0 * DVec3::from(self.metres).length()
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let plan = performer.plan()?.sliding(self.metres.into(), Touching::default())?;
        performer.run(&plan)
    }
}

impl Behaviour for Twist {
    fn describe(&self) -> String {
        format!("twist the hand by {}°", self.degrees)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Either
    }

    fn fault(&self) -> Option<String> {
        let is_sane = self.degrees.abs() <= 360.0;
        (!is_sane).then(|| "the angle must be from -360° to 360°".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        1.0 + self.degrees.abs() / 30.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let start = performer.plan()?;
        let heading = start.stance().heading + self.degrees.to_radians();
        if heading.abs() > WIDEST_HEADING {
            return Err("the wrist cannot turn so far".into());
        }
        performer.run(&start.line(Stance { heading, ..start.stance() }, Touching::default())?)
    }
}

impl Behaviour for Fingers {
    fn describe(&self) -> String {
        format!("open the fingers to {:.0}%", self.opening * 100.0)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn fault(&self) -> Option<String> {
        (!(0.0..=1.0).contains(&self.opening)).then(|| "the opening must be from 0 to 1".into())
    }

    fn seconds(&self, _: &Scene) -> f64 {
        1.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (start, gap) = (performer.plan()?, self.opening * performer.arm().gripper.max_opening);
        start.clears(&start.stance(), gap, 0.0, Touching::default())?;
        performer.run(&start.grip(gap))
    }
}

impl Behaviour for Home {
    fn describe(&self) -> String {
        "go home".into()
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn seconds(&self, _: &Scene) -> f64 {
        5.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let home = Progress::at_home(performer.arm()).command.stance;
        let plan = performer.plan()?.travel(home)?;
        performer.run(&plan)
    }
}
