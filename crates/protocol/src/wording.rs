//! Operations and quantities in plain words.

use std::fmt::{self, Display, Formatter};

use labwright_world::person::Deed;
use labwright_world::{DROP_ML, EndPoint};

use crate::{Amount, Motion, Operation, Place, Temperature, Until};

/// With no more digits than a person would write.
pub(crate) fn number(value: f64) -> String {
    let decimals = match value.abs() {
        100.0.. => 1,
        1.0.. => 2,
        _ => 4,
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        7200.0.. if seconds % 1800.0 == 0.0 => format!("{} h", number(seconds / 3600.0)),
        120.0.. if seconds % 30.0 == 0.0 => format!("{} min", number(seconds / 60.0)),
        _ => format!("{} s", number(seconds)),
    }
}

impl Operation {
    /// As in the `op` field of its file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Hold { .. } => "hold",
            Self::Move { .. } => "move",
            Self::Transfer { .. } => "transfer",
            Self::Agitate { .. } => "agitate",
            Self::Operate { .. } => "operate",
            Self::Measure { .. } => "measure",
            Self::Await { .. } => "await",
            Self::Probe { .. } => "probe",
            Self::Set { .. } => "set",
            Self::Switch { .. } => "switch",
            Self::Open { .. } => "open",
            Self::Close { .. } => "close",
            Self::Temper { .. } => "temper",
            Self::Spin { .. } => "spin",
            Self::Wipe { .. } => "wipe",
            Self::ChangeTip { .. } => "change-tip",
            Self::Attend { .. } => "attend",
            Self::Handle { .. } => "handle",
        }
    }
}

/// One imperative sentence, without its full stop.
impl Display for Operation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold { object } => write!(f, "Pick up the {object}"),
            Self::Move { object, to } => write!(f, "Put the {object} {to}"),
            Self::Transfer { from, to, amount, substance, tool } => {
                let is_scooped = tool.as_ref().is_some_and(|tool| tool.contains("spatula"));
                let is_dropped = tool.as_ref().is_some_and(|tool| tool.contains("dropper"));
                let name = substance.as_deref().unwrap_or("liquid");
                let what = match (*amount, substance) {
                    (Amount::All, None) => "everything".into(),
                    (Amount::All | Amount::Share(_), Some(name)) => {
                        format!("{amount} of the {name}")
                    }
                    (Amount::Share(_), None) => format!("{amount} of the contents"),
                    (Amount::UpToMl(_) | Amount::Until(_), _) => name.into(),
                    (Amount::Ml(ml), _) if is_dropped && ml < 1.0 => match (ml / DROP_ML).round() {
                        1.0 => format!("1 drop of {name}"),
                        drops => format!("{drops} drops of {name}"),
                    },
                    (_, Some(name)) => format!("{amount} of {name}"),
                    (_, None) => amount.to_string(),
                };
                let has_end = matches!(amount, Amount::UpToMl(_) | Amount::Until(_));
                let verb = match tool {
                    _ if has_end => "Add",
                    None if from.contains("burette") => "Run",
                    None if from.contains("wash bottle") => "Squirt",
                    None => "Pour",
                    Some(_) if is_scooped => "Scoop",
                    Some(_) => "Transfer",
                };
                write!(f, "{verb} {what} from the {from} into the {to}")?;
                if has_end {
                    write!(f, " {amount}")?;
                }
                tool.iter().try_for_each(|tool| write!(f, " with the {tool}"))
            }
            Self::Agitate { vessel, motion, until } => match motion {
                Motion::Stir(tool) => write!(f, "Stir the {vessel} with the {tool} {until}"),
                Motion::Shake => write!(f, "Shake the {vessel} {until}"),
                Motion::Swirl => write!(f, "Swirl the {vessel} {until}"),
                Motion::Magnetic(plate) => write!(f, "Stir the {vessel} on the {plate} {until}"),
                Motion::Vortex(_) => write!(f, "Vortex the {vessel} {until}"),
                Motion::Invert => write!(f, "Invert the {vessel} {until}"),
                Motion::Pipette(tool) => {
                    write!(f, "Pipette up and down in the {vessel} with the {tool} {until}")
                }
            },
            Self::Operate { instrument, button } => {
                write!(f, "Press the {button} button of the {instrument}")
            }
            Self::Measure { object, instrument } => {
                let by = if instrument.contains("meter") { "in" } else { "on" };
                write!(f, "Read the {instrument} with the {object} {by} it")
            }
            Self::Await { seconds } => write!(f, "Wait for {}", duration(*seconds)),
            Self::Probe { vessel, probe } => write!(f, "Read the {probe} in the {vessel}"),
            Self::Set { instrument, dial, value } => {
                write!(f, "Set the {instrument} to {} {}", number(*value), dial.unit())
            }
            Self::Switch { instrument, on } => {
                write!(f, "Switch the {instrument} {}", if *on { "on" } else { "off" })
            }
            Self::Open { object } => write!(f, "Open the {object}"),
            Self::Close { object } => write!(f, "Close the {object}"),
            Self::Temper { vessel, source, held, goal, seconds } => {
                write!(f, "Bring the {vessel} to {goal}")?;
                let by = if *held { "over" } else { "with" };
                source.iter().try_for_each(|source| write!(f, " {by} the {source}"))?;
                match *seconds > 0.0 {
                    true => write!(f, ", and keep it there for {}", duration(*seconds)),
                    false => Ok(()),
                }
            }
            Self::Spin { centrifuge, rpm, seconds } => {
                write!(f, "Run the {centrifuge} at {} rpm for {}", number(*rpm), duration(*seconds))
            }
            Self::Wipe { tool } => write!(f, "Wipe up the spill with the {tool}"),
            Self::ChangeTip { pipette } => write!(f, "Change the tip of the {pipette}"),
            Self::Attend { deed } => write!(f, "Wait for the person to {}", deed_in_words(deed)),
            Self::Handle { feat } => feat.fmt(f),
        }
    }
}

fn deed_in_words(deed: &Deed) -> String {
    match deed {
        Deed::Add { from, to, grams } => {
            format!("add {} g from the {from} to the {to}", number(*grams))
        }
        Deed::Light { lamp, lit } if !lamp.contains("lamp") => {
            format!("switch the {lamp} {}", if *lit { "on" } else { "off" })
        }
        Deed::Light { lamp, lit: true } => format!("light the {lamp}"),
        Deed::Light { lamp, lit: false } => format!("put out the {lamp}"),
        Deed::Swap { old, new } => format!("swap the {old} for the {new}"),
        Deed::Chore { object, what } => format!("{what} the {object}"),
    }
}

impl Display for Temperature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::About(celsius) => write!(f, "{} °C", number(celsius)),
            Self::AtLeast(celsius) => write!(f, "{} °C or more", number(celsius)),
            Self::AtMost(celsius) => write!(f, "{} °C or less", number(celsius)),
            Self::Boiling => f.write_str("the boil"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bench => f.write_str("on the bench"),
            Self::On(name) if name.contains("burette") => write!(f, "under the {name}"),
            Self::On(name) => write!(f, "on the {name}"),
            Self::In(name) => write!(f, "in the {name}"),
            Self::Pan(name, side) => write!(f, "on the {} pan of the {name}", side.name()),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::All => f.write_str("all"),
            Self::Grams(grams) => write!(f, "{} g", number(grams)),
            Self::Ml(ml @ ..1.0) => write!(f, "{} µL", number(ml * 1000.0)),
            Self::Ml(ml) => write!(f, "{} mL", number(ml)),
            Self::Share(0.5) => f.write_str("half"),
            Self::Share(share) => write!(f, "{:.0}%", share * 100.0),
            Self::UpToMl(ml) => write!(f, "up to {}", Self::Ml(ml)),
            Self::Until(EndPoint::Ph(ph)) => write!(f, "until the pH is {}", number(ph)),
            Self::Until(EndPoint::Colour(hue)) => {
                write!(f, "until it is {}", format!("{hue:?}").to_lowercase())
            }
        }
    }
}

impl Display for Until {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Seconds(seconds) => write!(f, "for {}", duration(seconds)),
            Self::Dissolved => f.write_str("until all has dissolved"),
            Self::SecondsOrDissolved(seconds) => {
                write!(f, "for {}, or until all has dissolved", duration(seconds))
            }
            Self::Times(1) => f.write_str("once"),
            Self::Times(times) => write!(f, "{times} times"),
        }
    }
}
