//! Pinches a knob from above and turns it, in as many strokes as there is room for.

use glamx::DVec3;
use labwright_world::Scene;
use labwright_world::catalogue::Dial;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::motion::{Plan, Stance, Touching, WIDEST_HEADING, first_that_works, headings};
use crate::performer::{Outcome, Performer};

/// How far the grasp point is under the knob's top.
const REACH: f64 = 0.008;
/// Enough to lift the fingers clear of the knob.
const HOVER: f64 = 0.028;
/// The gap at each side of the knob when the fingers are open, and their bite when shut.
const ROOM: f64 = 0.006;
const BITE: f64 = 0.002;

/// It does nothing if the setting is right already.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub instrument: String,
    pub dial: Dial,
    pub value: f64,
}

struct Knob {
    object: usize,
    part: usize,
    grasp: DVec3,
    radius: f64,
    /// The angle that it should come to.
    goal: f64,
    detent: f64,
}

impl Behaviour for Turn {
    fn describe(&self) -> String {
        format!("turn the {} to {} {}", self.instrument, self.value, self.dial.unit())
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.instrument, Need::Knob(self.dial))]
    }

    fn fault(&self) -> Option<String> {
        (!self.value.is_finite()).then(|| format!("the value is {}", self.value))
    }

    fn seconds(&self, _: &Scene) -> f64 {
        14.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        const MOST_STROKES: usize = 12;
        let knob = self.knob(performer)?;
        for _ in 0..MOST_STROKES {
            if knob.to_go(performer).abs() < 0.45 * knob.detent {
                return Ok(());
            }
            knob.stroke(performer)?;
        }
        Err(format!("{MOST_STROKES} turns of the wrist were not enough").into())
    }
}

impl Turn {
    fn knob(&self, performer: &Performer) -> Outcome<Knob> {
        let object = performer.find(&self.instrument)?;
        let state = performer.object(object);
        let found = state.model.knob(self.dial).zip(state.model.setting(self.dial));
        let (part, setting) = found.ok_or("there is no such knob")?;
        let (body, setting) = (state.model.parts[part].solids[0], &state.model.settings[setting]);
        let half = body.shape.half_extents();
        Ok(Knob {
            object,
            part,
            grasp: state.pose.transform_point(body.centre + DVec3::Z * (half.z - REACH)),
            radius: half.x,
            goal: setting.angle_of(setting.nearest(self.value)),
            detent: setting.detent(),
        })
    }
}

impl Knob {
    /// Clockwise, and so against the heading.
    fn to_go(&self, performer: &Performer) -> f64 {
        self.goal - performer.object(self.object).parts[self.part]
    }

    fn touching(&self) -> Touching<'static> {
        Touching { fingers: Some(self.object), ..Touching::default() }
    }

    fn stroke(&self, performer: &mut Performer) -> Outcome {
        const LONGEST: [f64; 5] = [3.6, 2.2, 1.4, 0.8, 0.4];
        let (to_go, open) = (self.to_go(performer), 2.0 * (self.radius + ROOM));
        let start = performer.plan()?.opening_to(open);
        let mut turns: Vec<_> = LONGEST.map(|most| to_go.clamp(-most, most)).into();
        turns.dedup();
        // Leaning keeps the wrist away from something tall beside the knob.
        let ways = [0.0, 0.35, -0.35]
            .into_iter()
            .flat_map(|pitch| turns.iter().map(move |&turn| (pitch, turn)));
        let ways = ways.flat_map(|(pitch, turn)| {
            let middles = headings(self.grasp, start.stance().heading - turn / 2.0);
            middles.into_iter().map(move |heading| {
                (Stance { position: self.grasp, heading, roll: 0.0, pitch }, turn)
            })
        });
        let (plan, turn) = first_that_works(ways, |(middle, turn)| {
            Ok((self.pinch_and_turn(&start, middle, turn)?, turn))
        })?;
        performer.run(&plan)?;

        // The knob slips a little in the fingers.
        let corrections = if turn == to_go { 3 } else { 0 };
        for _ in 0..corrections {
            let still = performer.plan()?;
            let off = self.to_go(performer);
            if off.abs() < 0.2 * self.detent || off.abs() > 0.2 {
                break;
            }
            let nearer = Stance { heading: still.stance().heading - off, ..still.stance() };
            performer.run(&still.tightly().line(nearer, self.touching())?)?;
        }
        let released = performer.plan()?.tightly().grip(open);
        performer.run(&released.line(released.stance().raised(HOVER), self.touching())?)
    }

    fn pinch_and_turn(&self, start: &Plan, middle: Stance, turn: f64) -> Result<Plan, String> {
        if middle.heading.abs() + turn.abs() / 2.0 > WIDEST_HEADING {
            return Err("the wrist cannot turn so far".into());
        }
        let at = |share: f64| Stance { heading: middle.heading + turn * (0.5 - share), ..middle };
        let open = start.opening_to_come();
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            start.clears(&at(share), open, 0.0, self.touching())?;
        }
        let above = start.travel(at(0.0).raised(HOVER))?.grip(open);
        let pinching = above.line(at(0.0), self.touching())?.grip(2.0 * (self.radius - BITE));
        let turned = pinching.line(at(1.0), self.touching())?;
        turned.line(at(1.0).raised(HOVER), self.touching()).map(|_| turned)
    }
}
