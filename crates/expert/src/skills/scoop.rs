//! Carries a dose of powder across by the spoonful, and tips what is left over back.

use labwright_protocol::Amount;
use labwright_world::Scene;
use serde::{Deserialize, Serialize};

use super::dip::{dip, withdraw};
use super::dose::{self, Dose};
use super::tipping::tip_into;
use super::{Behaviour, Hand, Need};
use crate::performer::{Outcome, Performer};

const MOST_PINCHES: u32 = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scoop {
    pub from: String,
    pub into: String,
    pub amount: Amount,
}

impl Behaviour for Scoop {
    fn describe(&self) -> String {
        format!(
            "scoop {} from the {} into the {}",
            dose::describe(self.amount),
            self.from,
            self.into
        )
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Uses(Need::Scoops)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.from, Need::Hollow), (&self.into, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        dose::fault(self.amount)
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        const LIGHT_SPOONFUL_G: f64 = 1.0;
        let source = scene.objects.iter().filter(|object| object.name == self.from);
        let grams = match self.amount {
            Amount::Grams(amount) | Amount::Ml(amount) => amount,
            Amount::All | Amount::Share(_) | Amount::UpToMl(_) | Amount::Until(_) => {
                source.flat_map(|object| &object.contents).map(|c| c.grams).sum()
            }
        };
        let spoonful_g = if grams < 0.1 { LIGHT_SPOONFUL_G / 30.0 } else { LIGHT_SPOONFUL_G };
        15.0 * ((grams / spoonful_g).ceil() + 1.0)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (source, receiver) = (performer.find(&self.from)?, performer.find(&self.into)?);
        let tool = performer.holding()?.object;
        let dose = Dose::new(
            performer.truth(),
            tool,
            receiver,
            self.amount,
            &performer.object(source).contents,
        );
        let (mut short_by, mut pinches) = (0.008, 0);
        while dose.owed_g(performer.truth()) > short_by * dose.grams && pinches < MOST_PINCHES {
            let owed_g = dose.owed_g(performer.truth());
            if performer.object(tool).contents.grams() <= owed_g {
                fill(performer, source, tool)?;
            }
            let spoonful = &performer.object(tool).contents;
            if spoonful.grams() <= owed_g {
                tip_into(performer, receiver, None)?;
            } else {
                let rest = Amount::Grams(owed_g);
                let rest = Dose::new(performer.truth(), tool, receiver, rest, spoonful);
                tip_into(performer, receiver, Some(&rest))?;
                // A few milligrams may fall short, and are then made up.
                (short_by, pinches) = (0.02, pinches + 1);
            }
        }
        if performer.object(tool).contents.grams() > 0.05 * least_g(performer, tool) {
            tip_into(performer, source, None)?;
        }
        Ok(())
    }
}

fn least_g(performer: &Performer, tool: usize) -> f64 {
    performer.object(tool).model.least_scooped_g().unwrap_or_default()
}

fn fill(performer: &mut Performer, source: usize, tool: usize) -> Outcome {
    const BURIED: f64 = 0.003;
    let (jar, bowl) = (performer.object(source), &performer.object(tool).model.cavity);
    let (Some(cavity), Some(bowl), Some(surface)) = (&jar.model.cavity, bowl, jar.surface) else {
        return Err("there is nothing to scoop".into());
    };
    let height = (surface.level / surface.up.z - bowl.lip().y - BURIED).max(cavity.floor() + 0.001);
    let above = dip(performer, source, height, |_| Ok(()))?;
    performer.hold_still(0.4)?;
    withdraw(performer, source, above)?;
    if performer.object(tool).contents.grams() < 0.2 * least_g(performer, tool) {
        return Err("the powder is too shallow to fill the bowl".into());
    }
    Ok(())
}
