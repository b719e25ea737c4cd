//! Keeps a centrifuge's rotor in balance: which bucket a tube goes in, and which counterweight.

use glamx::DVec3;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Scene, Truth};
use serde::{Deserialize, Serialize};

use super::set_down::Spot;
use super::{Behaviour, Hand, Insert, Need, Pick};
use crate::performer::{Outcome, Performer};

/// With the lid open, it takes out each counterweight that balances nothing, and puts in one for
/// each tube that needs it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Balance {
    pub centrifuge: String,
    pub counterweights: Vec<String>,
    /// Where they wait.
    pub rack: String,
}

impl Behaviour for Balance {
    fn describe(&self) -> String {
        format!("balance the {}", self.centrifuge)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        let holders =
            [&self.centrifuge, &self.rack].map(|own| (own.as_str(), Need::SocketOrHollow));
        self.counterweights.iter().map(|own| (own.as_str(), Need::Carried)).chain(holders).collect()
    }

    fn seconds(&self, _: &Scene) -> f64 {
        30.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let rotor = performer.find(&self.centrifuge)?;
        let weights = self.counterweights.iter().map(|name| performer.find(name));
        let weights = weights.collect::<Outcome<Vec<_>>>()?;
        for weight in unbalanced(performer.truth(), rotor) {
            if weights.contains(&weight) {
                carry(performer, weight, &self.rack)?;
            }
        }
        for tube in unbalanced(performer.truth(), rotor) {
            let truth = performer.truth();
            let suits = |&&weight: &&usize| {
                truth.objects[weight].support != Support::Object(rotor)
                    && are_alike(truth, rotor, weight, tube)
            };
            let weight =
                *weights.iter().find(suits).ok_or("no counterweight is of the right mass")?;
            carry(performer, weight, &self.centrifuge)?;
        }
        Ok(())
    }
}

fn carry(performer: &mut Performer, object: usize, into: &str) -> Outcome {
    performer.bound_for = Some(into.into());
    Pick { object: performer.object(object).name.clone(), to_tip: false }.perform(performer)?;
    Insert { into: into.into() }.perform(performer)
}

/// Of free buckets, keeps those that face a tube as heavy as this one, or else those that face none.
pub(super) fn keep_balancing(spots: &mut Vec<Spot>, truth: &Truth, holder: usize, tube: usize) {
    if truth.objects[holder].model.spins_up_to_rpm.is_none() {
        return;
    }
    let fault = |spot: &Spot| match facing(truth, holder, spot.base) {
        Some(other) if are_alike(truth, holder, tube, other) => 0,
        None => 1,
        Some(_) => 2,
    };
    let least = spots.iter().map(fault).min();
    spots.retain(|spot| Some(fault(spot)) == least);
}

/// The tubes in the rotor that do not face their like.
fn unbalanced(truth: &Truth, rotor: usize) -> Vec<usize> {
    let is_alone = |&tube: &usize| {
        let own = &truth.objects[tube];
        let other = facing(truth, rotor, own.pose.translation);
        own.support == Support::Object(rotor)
            && !other.is_some_and(|other| are_alike(truth, rotor, tube, other))
    };
    (0..truth.objects.len()).filter(is_alone).collect()
}

/// What stands across the rotor from this point.
fn facing(truth: &Truth, rotor: usize, point: DVec3) -> Option<usize> {
    let opposite = (2.0 * truth.objects[rotor].pose.translation - point).with_z(point.z);
    truth.objects.iter().position(|own| {
        own.support == Support::Object(rotor) && own.pose.translation.distance(opposite) < 0.02
    })
}

fn are_alike(truth: &Truth, rotor: usize, one: usize, other: usize) -> bool {
    let grams = |own: &ObjectState| own.model.mass_kg * 1000.0 + own.contents.grams();
    let apart = (grams(&truth.objects[one]) - grams(&truth.objects[other])).abs();
    // Both pairs may be out at once.
    Some(apart * std::f64::consts::SQRT_2) <= truth.objects[rotor].model.most_imbalance_g()
}
