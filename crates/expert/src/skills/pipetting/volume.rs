//! Types a micropipette's volume on its stand.

use std::f64::consts::FRAC_PI_2;

use glamx::DVec3;
use labwright_robot::LinkShape;
use labwright_world::Scene;
use labwright_world::catalogue::Dial;
use serde::{Deserialize, Serialize};

use crate::motion::{Stance, Touching, first_that_works, headings};
use crate::performer::{Outcome, Performer};
use crate::skills::{Behaviour, Hand, Need, PutBack, unless_positive};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetVolume {
    pub pipette: String,
    pub microlitres: f64,
}

impl Behaviour for SetVolume {
    fn describe(&self) -> String {
        format!("set the {} to {} µL", self.pipette, self.microlitres)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.pipette, Need::TakesTips)]
    }

    fn fault(&self) -> Option<String> {
        unless_positive("volume", self.microlitres)
    }

    fn seconds(&self, _: &Scene) -> f64 {
        10.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        set(performer, performer.find(&self.pipette)?, self.microlitres)
    }
}

/// To the nearest step. Unless it is so already, this leaves the hand empty.
pub(super) fn set(performer: &mut Performer, pipette: usize, microlitres: f64) -> Outcome {
    let model = performer.object(pipette).model.clone();
    let dial = model.setting(Dial::Microlitres).ok_or("it has no volume to set")?;
    let (step, most) = (model.settings[dial].step, model.settings[dial].range[1]);
    let wanted = ((microlitres / step).round() * step).clamp(step, most);
    let is_set = |own: &Performer| (own.object(pipette).settings[dial] - wanted).abs() < step / 2.0;
    if is_set(performer) {
        return Ok(());
    }
    if performer.held.is_some() {
        PutBack {}.perform(performer)?;
    }
    let mut stands = 0..performer.truth().objects.len();
    let stand = stands.find(|&stand| performer.truth().pipette_in(stand) == Some(pipette));
    let number = format!("{wanted:.3}");
    let number = number.trim_end_matches('0').trim_end_matches('.');
    let keys: Vec<_> = number.split_inclusive(|_| true).chain(["set"]).collect();
    type_on(performer, stand.ok_or("it is not in a stand with a keypad")?, &keys)?;
    if is_set(performer) { Ok(()) } else { Err("the keys did not take the volume".into()) }
}

fn type_on(performer: &mut Performer, stand: usize, keys: &[&str]) -> Outcome {
    const HOVER: f64 = 0.008;
    let start = performer.plan()?.opening_to(0.0);
    let state = performer.object(stand);
    let bottom = |key: &&str| {
        let button = state.model.buttons.iter().find(|own| own.name == *key)?;
        Some(state.pose.transform_point(button.top.with_z(button.top.z - button.travel)))
    };
    let bottoms: Vec<_> =
        keys.iter().map(bottom).collect::<Option<_>>().ok_or("a key is missing")?;
    let LinkShape::Box { half: pad, .. } = performer.arm().gripper.pad else {
        return Err("these fingers have no flat tip".into());
    };
    // Square to the stand, the broad hand is furthest from its towers.
    let facing = (state.pose.rotation * DVec3::X).truncate().to_angle();
    let square = [facing + FRAC_PI_2, facing - FRAC_PI_2];
    let headings = [headings(bottoms[0], start.stance().heading), square.into()].concat();
    let ways = [0.0, -0.4, 0.4]
        .into_iter()
        .flat_map(|pitch: f64| headings.iter().map(move |&heading| (pitch, heading)));
    let touching = Touching { fingers: Some(stand), ..Touching::default() };
    let plan = first_that_works(ways, |(pitch, heading)| {
        let to_lowest_edge = pad.z * pitch.cos() + pad.x * pitch.sin().abs();
        let pressed =
            |&position| Stance { position, heading, roll: 0.0, pitch }.raised(to_lowest_edge);
        let stances: Vec<_> = bottoms.iter().map(pressed).collect();
        stances.iter().try_for_each(|down| start.clears(down, 0.0, 0.006, touching))?;
        let ready = start.travel(stances[0].raised(3.0 * HOVER))?.grip(0.0);
        let typed = stances.iter().try_fold(ready, |plan, &down| {
            let above = down.raised(HOVER);
            plan.line(above, touching)?.line(down, touching)?.grip(0.0).line(above, touching)
        })?;
        typed.line(typed.stance().raised(2.0 * HOVER), touching)
    })?;
    performer.run(&plan)
}
