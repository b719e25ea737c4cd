//! Carries a dose of liquid across in a pipette or a dropper, in as few fillings as will hold it.

use std::sync::LazyLock;

use labwright_protocol::Amount;
use labwright_world::{Catalogue, DROP_ML, Scene};
use serde::{Deserialize, Serialize};

use super::strokes::{
    delivering_height, drawing_height, empty_bulb, fill_bulb, relax_bulb, trigger,
};
use super::{draws_of, make_ready, take_up};
use crate::performer::{Outcome, Performer};
use crate::skills::dip::{dip, withdraw};
use crate::skills::dose::{self, Dose};
use crate::skills::{Behaviour, Hand, Need};

/// No protocol needs more of a tool of the right size.
const MOST_FILLINGS: f64 = 60.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipette {
    pub tool: String,
    pub from: String,
    pub into: String,
    pub amount: Amount,
}

impl Behaviour for Pipette {
    fn describe(&self) -> String {
        let Self { tool, from, into, amount } = self;
        let amount = match *amount {
            Amount::Ml(ml) if ml < 1.0 => format!("{} µL", (ml * 1e5).round() / 100.0),
            other => dose::describe(other),
        };
        format!("carry {amount} from the {from} into the {into} in the {tool}")
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Wields(&self.tool, Need::Draws)
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.from, Need::Hollow), (&self.into, Need::Hollow)]
    }

    fn fault(&self) -> Option<String> {
        dose::fault(self.amount)
    }

    fn seconds(&self, scene: &Scene) -> f64 {
        // For an amount that is known only when the step begins.
        const LIKELY_FILLINGS: f64 = 8.0;
        static LABWARE: LazyLock<Catalogue> = LazyLock::new(Catalogue::labware);
        let model = scene.object(&self.tool).and_then(|tool| LABWARE.get(&tool.model).ok());
        let Some(draws) = model.and_then(|model| model.draws.as_ref()) else { return 0.0 };
        let fillings = match self.amount {
            Amount::Ml(amount) | Amount::Grams(amount) => (amount / draws.ml[1]).ceil(),
            _ => LIKELY_FILLINGS,
        };
        let (getting_ready, each) = if draws.tip.is_some() { (26.0, 10.0) } else { (7.0, 18.0) };
        getting_ready + each * fillings.min(MOST_FILLINGS)
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (source, receiver) = (performer.find(&self.from)?, performer.find(&self.into)?);
        let tool = performer.find(&self.tool)?;
        let (draws, stock) = (draws_of(performer, tool)?, &performer.object(source).contents);
        let dose = Dose::new(performer.truth(), tool, receiver, self.amount, stock);
        let mut left_ml = dose.grams * stock.volume_ml() / stock.grams().max(1e-12);
        let whole_drops = |ml: f64| if draws.drops { (ml / DROP_ML).round() * DROP_ML } else { ml };
        let fillings = (whole_drops(left_ml) / draws.ml[1] - 1e-6).ceil().max(1.0);
        if fillings > MOST_FILLINGS {
            return Err(format!("that would take {fillings} fillings").into());
        }
        left_ml = whole_drops(left_ml);
        if draws.drops && left_ml == 0.0 {
            return take_up(performer, tool);
        }
        for to_come in (1..=fillings as u32).rev() {
            let ml = whole_drops(left_ml / f64::from(to_come));
            left_ml -= ml;
            drawing_height(performer, tool, source, ml)?;
            make_ready(performer, tool, ml)?;

            let above =
                dip(performer, source, drawing_height(performer, tool, source, ml)?, |_| Ok(()))?;
            if draws.tip.is_some() {
                trigger(performer)?;
                withdraw(performer, source, above)?;
            } else {
                fill_bulb(performer, tool, &draws, ml)?;
                withdraw(performer, source, above)?;
                relax_bulb(performer, tool)?;
            }

            let height = delivering_height(performer, tool, receiver, ml)?;
            let above = dip(performer, receiver, height, |_| Ok(()))?;
            if draws.tip.is_some() {
                trigger(performer)?
            } else {
                empty_bulb(performer, tool)?
            }
            withdraw(performer, receiver, above)?;
        }
        Ok(())
    }
}
