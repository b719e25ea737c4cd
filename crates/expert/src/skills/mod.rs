//! What the expert can do. A new skill is a file here and a line in the list below.

mod access;
mod agitation;
mod attend;
mod balance;
mod bowls;
mod closure;
mod dip;
mod door;
mod dose;
mod erase;
mod fit;
mod fold;
mod insert;
mod invert;
mod lift;
mod load_pan;
mod moves;
mod pick;
mod pipetting;
mod place;
mod pour;
mod pour_all;
mod pour_path;
mod press;
mod probe;
mod put_back;
mod regrasp;
mod roll;
mod run_in;
mod scoop;
mod screwing;
mod set_down;
mod shake;
mod spin;
mod squirt;
mod stack;
mod stir;
mod swirl;
mod switch;
mod temper;
mod tipping;
mod turn;
mod vortex;
mod wait;
mod warm;
mod whirl;
mod wipe;
mod withdraw;

use std::fmt;

use labwright_world::catalogue::Seat;
use labwright_world::{Model, Scene};
use serde::{Deserialize, Serialize};

use crate::performer::{Outcome, Performer};

macro_rules! skills {
    ($($module:ident :: $name:ident),* $(,)?) => {
        $(pub use $module::$name;)*

        /// Its durations are in the robot's seconds.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "do", rename_all = "kebab-case")]
        pub enum Skill {
            $($name($name),)*
        }

        impl Skill {
            pub(crate) fn behaviour(&self) -> &dyn Behaviour {
                match self {
                    $(Self::$name(skill) => skill,)*
                }
            }
        }

        $(impl From<$name> for Skill {
            fn from(skill: $name) -> Self {
                Self::$name(skill)
            }
        })*
    };
}

skills![
    attend::Attend,
    balance::Balance,
    door::Close,
    door::Open,
    insert::Insert,
    closure::Cover,
    closure::Uncover,
    invert::Invert,
    lift::Lift,
    load_pan::LoadPan,
    moves::Fingers,
    moves::Home,
    moves::Hover,
    moves::Shift,
    moves::Twist,
    pick::Pick,
    pipetting::ChangeTip,
    pipetting::DiscardTip,
    pipetting::Pipette,
    pipetting::PipetteMix,
    pipetting::SetVolume,
    place::Place,
    pour::Pour,
    pour_all::PourAll,
    press::Press,
    probe::Probe,
    put_back::PutBack,
    run_in::RunIn,
    scoop::Scoop,
    shake::Shake,
    squirt::Squirt,
    spin::Spin,
    stir::Stir,
    swirl::Swirl,
    switch::Switch,
    temper::Temper,
    turn::Turn,
    vortex::Vortex,
    wait::Wait,
    warm::Warm,
    whirl::Whirl,
    wipe::Wipe,
    // For props.
    bowls::Put,
    bowls::Throw,
    erase::Erase,
    erase::Stow,
    erase::Take,
    fit::Fit,
    fit::Unfit,
    fold::Fold,
    roll::Roll,
    stack::Stack,
    withdraw::Withdraw,
];

impl fmt::Display for Skill {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.behaviour().describe())
    }
}

pub(crate) trait Behaviour {
    /// In the imperative, without a capital.
    fn describe(&self) -> String;
    fn hand(&self) -> Hand<'_>;
    /// The objects that it names, and what each must be able to do.
    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        Vec::new()
    }
    /// What is wrong with its own numbers.
    fn fault(&self) -> Option<String> {
        None
    }
    /// About how long it takes.
    fn seconds(&self, scene: &Scene) -> f64;
    fn perform(&self, performer: &mut Performer) -> Outcome;
}

/// What a skill does with the hand.
pub(crate) enum Hand<'a> {
    Takes(&'a str),
    Uses(Need<'a>),
    /// It takes this up, unless it has it already.
    Wields(&'a str, Need<'a>),
    Releases,
    Empty,
    Either,
}

pub(crate) enum Need<'a> {
    Carried,
    /// It is a prop that can be carried.
    Pinched,
    Hollow,
    Stirs,
    Scoops,
    Draws,
    TakesTips,
    Senses,
    Dispenses(labwright_world::catalogue::Dispenses),
    Surface,
    SocketOrHollow,
    Compares,
    Wipes,
    Closure,
    Opens,
    /// Any object will do.
    Present,
    Button(&'a str),
    Knob(labwright_world::catalogue::Dial),
    PowerKey,
    Tempers,
    Mixes(labwright_world::catalogue::Mixes),
    /// It only has to be there.
    Nothing,
}

impl Need<'_> {
    pub fn lacking_in(&self, model: &Model) -> Option<String> {
        let has_seat =
            |surface| model.all_seats().any(|seat| matches!(seat, Seat::Surface { .. }) == surface);
        let (met, lack) = match *self {
            Self::Carried => (model.can_be_carried(), "cannot be carried".into()),
            Self::Pinched => {
                (model.prop.is_some_and(|own| own.pinch.is_some()), "is no prop to carry".into())
            }
            Self::Hollow => (model.cavity.is_some(), "holds no liquid or powder".into()),
            Self::Stirs => (model.stirs, "does not stir".into()),
            Self::Draws => (model.draws.is_some(), "does not draw liquid".into()),
            Self::TakesTips => (model.takes_tips(), "takes no tips".into()),
            Self::Scoops => (model.scoops, "does not scoop".into()),
            Self::Wipes => (model.wipes, "does not wipe".into()),
            Self::Closure => (model.closure.is_some(), "takes no cap or lid".into()),
            Self::Compares => (model.compares, "has no pair of pans".into()),
            Self::Dispenses(how) => {
                (model.dispenses == Some(how), "has no such tap or nozzle".into())
            }
            Self::Senses => (model.senses.is_some(), "reads nothing".into()),
            Self::Surface => (has_seat(true), "has no top to put things on".into()),
            Self::Knob(dial) => {
                (model.knob(dial).is_some(), format!("has no {}", dial.knob_name()))
            }
            Self::Tempers => (model.tempers.is_some(), "neither heats nor cools".into()),
            Self::Mixes(way) => (model.mixes == Some(way), "does not mix in that way".into()),
            Self::Nothing => return None,
            Self::PowerKey => (model.power_key().is_some(), "has no power key".into()),
            Self::SocketOrHollow => (
                model.all_seats().next().is_some() || model.cavity.is_some(),
                "has no opening".into(),
            ),
            Self::Opens => (model.door().is_some(), "has no door".into()),
            Self::Present => return None,
            Self::Button(name) => {
                (model.buttons.iter().any(|b| b.name == name), format!("has no `{name}` button"))
            }
        };
        (!met).then_some(lack)
    }
}

/// The complaint about a number that should be finite and above zero.
fn unless_positive(what: &str, value: f64) -> Option<String> {
    (!(value.is_finite() && value > 0.0))
        .then(|| format!("the {what} is {value}, but must be above zero"))
}
