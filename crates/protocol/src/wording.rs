//! Operations and quantities in plain words.

use std::fmt::{self, Display, Formatter};

use crate::{Amount, Motion, Operation, Place, Until};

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
            _ => todo!(),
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
                let verb = if tool.is_some() { "Scoop" } else { "Pour" };
                let what = match (amount, substance) {
                    (Amount::All, None) => "everything".into(),
                    (Amount::All | Amount::Share(_), Some(name)) => {
                        format!("{amount} of the {name}")
                    }
                    (Amount::Share(_), None) => format!("{amount} of the contents"),
                    (_, Some(name)) => format!("{amount} of {name}"),
                    (_, None) => amount.to_string(),
                };
                write!(f, "{verb} {what} from the {from} into the {to}")?;
                tool.iter().try_for_each(|tool| write!(f, " with the {tool}"))
            }
            Self::Agitate { vessel, motion, until } => match motion {
                Motion::Stir(tool) => write!(f, "Stir the {vessel} with the {tool} {until}"),
                Motion::Shake => write!(f, "Shake the {vessel} {until}"),
                Motion::Swirl => write!(f, "Swirl the {vessel} {until}"),
                _ => todo!(),
            },
            Self::Operate { instrument, button } => {
                write!(f, "Press the {button} button of the {instrument}")
            }
            Self::Measure { object, instrument } => {
                write!(f, "Read the {instrument} with the {object} on it")
            }
            Self::Await { seconds } => write!(f, "Wait for {}", duration(*seconds)),
            _ => todo!(),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bench => f.write_str("on the bench"),
            Self::On(name) => write!(f, "on the {name}"),
            Self::In(name) => write!(f, "in the {name}"),
        }
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::All => f.write_str("all"),
            Self::Grams(grams) => write!(f, "{} g", number(grams)),
            Self::Ml(ml) => write!(f, "{} mL", number(ml)),
            Self::Share(0.5) => f.write_str("half"),
            Self::Share(share) => write!(f, "{:.0}%", share * 100.0),
            _ => todo!(),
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
            _ => todo!(),
        }
    }
}
