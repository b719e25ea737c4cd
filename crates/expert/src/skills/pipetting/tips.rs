//! Presses a micropipette into a fresh tip, and onto the waste bin to be rid of one.

use glamx::DVec3;
use labwright_world::catalogue::TipSupply;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Scene};
use serde::{Deserialize, Serialize};

use super::take_up;
use crate::motion::{Plan, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};
use crate::skills::{Behaviour, Hand, Need};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChangeTip {
    pub pipette: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiscardTip {
    pub pipette: String,
}

impl Behaviour for ChangeTip {
    fn describe(&self) -> String {
        format!("put a fresh tip on the {}", self.pipette)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Wields(&self.pipette, Need::TakesTips)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        18.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        DiscardTip { pipette: self.pipette.clone() }.perform(performer)?;
        put_on(performer, performer.find(&self.pipette)?)
    }
}

impl Behaviour for DiscardTip {
    fn describe(&self) -> String {
        format!("discard the tip of the {}", self.pipette)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Wields(&self.pipette, Need::TakesTips)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        7.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let pipette = performer.find(&self.pipette)?;
        take_up(performer, pipette)?;
        if !performer.object(pipette).tips.worn {
            return Ok(());
        }
        let bin = stands(performer, pipette)
            .next()
            .map(|(index, stand, supply)| (index, stand.pose.transform_point(supply.bin)));
        let (stand, bin) = bin.ok_or("there is no waste bin")?;
        let lid = performer.object(stand).model.height();
        press_home(performer, stand, bin, lid)
    }
}

/// Those with tips of its size, the one that it came from first.
fn stands<'a>(
    performer: &'a Performer,
    pipette: usize,
) -> impl Iterator<Item = (usize, &'a ObjectState, &'a TipSupply)> {
    let wanted = performer.object(pipette).model.draws.as_ref().and_then(|own| own.tip.as_ref());
    let own = performer.held.and_then(|held| match held.origin_support {
        Support::Object(stand) => Some(stand),
        Support::Bench | Support::Nothing => None,
    });
    own.into_iter().chain(0..performer.truth().objects.len()).filter_map(move |index| {
        let stand = performer.object(index);
        Some((index, stand, stand.model.tips.as_ref().filter(|own| Some(&own.tip) == wanted)?))
    })
}

pub(super) fn put_on(performer: &mut Performer, pipette: usize) -> Outcome {
    let model = &performer.object(pipette).model;
    let fresh = stands(performer, pipette).find_map(|(index, stand, supply)| {
        // From the front, which is furthest from the stand's towers.
        let place = (0..supply.tips.len()).rfind(|&place| stand.tips.has(place))?;
        Some((index, stand.pose.transform_point(supply.tips[place])))
    });
    let (stand, end) = fresh.ok_or("there is no fresh tip left")?;
    let length = model.cavity.as_ref().map_or(0.0, |bore| bore.lip().y);
    press_home(performer, stand, end, end.z + length)
}

/// Lowers the pipette's end to `home` through an opening at `mouth`, presses until the tip is on or
/// off, and comes out again.
fn press_home(performer: &mut Performer, stand: usize, home: DVec3, mouth: f64) -> Outcome {
    const HOVER: f64 = 0.012;
    const NUDGE: f64 = 0.0003;
    const NUDGES: usize = 10;
    let pipette = performer.holding()?.object;
    let (worn, seat) = (performer.object(pipette).tips.worn, [stand]);
    let (touching, over) = (Touching::by_load(&seat), home.with_z(mouth + HOVER));
    let lower = |above: &Plan| {
        let (load, heading) = (above.load()?, above.stance().heading);
        above
            .line(load.upright(over, heading), touching)?
            .line(load.upright(home, heading).raised(-NUDGE), touching)
    };
    let start = performer.plan()?;
    let carry = first_that_works(headings(home, start.stance().heading), |heading| {
        start.clears(&start.load()?.upright(home, heading), start.opening(), 0.006, touching)?;
        let carry = start.travel(start.load()?.upright(over, heading))?;
        lower(&carry).map(|_| carry)
    })?;
    performer.run(&carry)?;
    let above = performer.plan()?;
    performer.run(&lower(&above)?)?;
    performer.hold_still(0.1)?;
    for _ in 0..NUDGES {
        if performer.object(pipette).tips.worn != worn {
            let out = performer.plan()?.line(above.stance(), touching)?;
            return performer.run(&out);
        }
        performer.move_to(performer.stance().raised(-NUDGE))?;
    }
    Err(if worn { "the tip did not come off" } else { "the tip did not seat" }.into())
}
