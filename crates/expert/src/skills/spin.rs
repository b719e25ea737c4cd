//! Runs a centrifuge that is loaded and shut, and chooses the buckets that balance it.

use labwright_world::catalogue::Dial;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Scene, Truth};
use serde::{Deserialize, Serialize};

use super::set_down::Spot;
use super::{Behaviour, Hand, Need, Switch, Turn, unless_positive};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spin {
    pub centrifuge: String,
    pub rpm: f64,
    /// At full speed.
    pub seconds: f64,
}

impl Behaviour for Spin {
    fn describe(&self) -> String {
        format!("run the {} at {} rpm for {:.1} s", self.centrifuge, self.rpm, self.seconds)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.centrifuge, Need::Knob(Dial::Rpm)), (&self.centrifuge, Need::PowerKey)]
    }

    fn fault(&self) -> Option<String> {
        unless_positive("speed", self.rpm).or_else(|| unless_positive("time", self.seconds))
    }

    fn seconds(&self, _: &Scene) -> f64 {
        25.0 + self.seconds
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (index, instrument) = (performer.find(&self.centrifuge)?, || self.centrifuge.clone());
        if performer.object(index).closed == Some(false) {
            return Err("its lid is open".into());
        }
        Turn { instrument: instrument(), dial: Dial::Rpm, value: self.rpm }.perform(performer)?;
        let started = Switch { instrument: instrument(), on: true }.perform(performer);
        if performer.object(index).refused {
            return Err("it refuses to start with its rotor out of balance".into());
        }
        started?;
        wait_for(performer, index, |own| own.reading == own.setting(Dial::Rpm))?;
        performer.hold_still(self.seconds)?;
        Switch { instrument: instrument(), on: false }.perform(performer)?;
        wait_for(performer, index, |own| own.reading == Some(0.0))
    }
}

fn wait_for(performer: &mut Performer, index: usize, is_so: fn(&ObjectState) -> bool) -> Outcome {
    const MOST_ACTIONS: usize = 600;
    for _ in 0..MOST_ACTIONS {
        if is_so(performer.object(index)) {
            return Ok(());
        }
        performer.hold_still(0.1)?;
    }
    Err("its speed does not follow its controls".into())
}

/// Of free buckets, keeps those that face a tube as heavy as this one, or else those that face none.
pub(super) fn keep_balancing(spots: &mut Vec<Spot>, truth: &Truth, holder: usize, tube: usize) {
    let rotor = &truth.objects[holder];
    let Some(allowed_g) = rotor.model.most_imbalance_g() else { return };
    let grams = |own: &ObjectState| own.model.mass_kg * 1000.0 + own.contents.grams();
    let fault = |spot: &Spot| {
        let opposite = (2.0 * rotor.pose.translation - spot.base).with_z(spot.base.z);
        let is_there = |own: &&ObjectState| {
            own.support == Support::Object(holder) && own.pose.translation.distance(opposite) < 0.02
        };
        match truth.objects.iter().find(is_there) {
            Some(other) if (grams(other) - grams(&truth.objects[tube])).abs() <= allowed_g => 0,
            None => 1,
            Some(_) => 2,
        }
    };
    let least = spots.iter().map(fault).min();
    spots.retain(|spot| Some(fault(spot)) == least);
}
