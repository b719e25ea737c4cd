//! Which motion mixes a vessel, and for how long.

use crate::Until;
use crate::diagnostic::{Code, Outcome};
use crate::grammar::Value;
use crate::grammar::lexicon::{
    Class, HOT_PLATE, MAGNETIC_STIRRER, ROD, VOLUMETRIC_FLASK, VORTEX_MIXER,
};
use crate::ground::{Act, Agitation, Draft, Id};
use crate::wording::duration;

const STIRRING_SECONDS: f64 = 10.0;
/// A turn of the rod, or a shake to and fro.
const SECONDS_A_TIME: f64 = 1.0;
const MOST_TIMES: usize = 50;

/// What a clause says of the mixing.
#[derive(Default)]
pub(super) struct Mixing<'a> {
    /// Like `stir`.
    pub means: Option<&'a str>,
    /// A rod, a pipette or an instrument.
    pub tool: Option<Id>,
    pub speed: Option<Value>,
    pub seconds: Option<f64>,
    pub times: Option<usize>,
    /// It is there if it is to go on until all has dissolved, and says whether that is as an
    /// alternative to `seconds`.
    pub dissolved: Option<bool>,
}

pub(super) fn agitate(draft: &mut Draft, vessel: Id, mixing: &Mixing) -> Outcome {
    draft.require_contents(vessel)?;
    let motion = motion(draft, vessel, mixing)?;
    match motion {
        Agitation::Magnetic(stirrer) => {
            draft.load(vessel, stirrer)?;
            mixing.speed.iter().try_for_each(|speed| draft.perform(Act::Speed(stirrer, *speed)))?;
        }
        Agitation::Vortex(_) | Agitation::Invert => draft.prefer_tube(vessel),
        _ => {}
    }
    match (mixing.speed, motion) {
        (None, _) | (_, Agitation::Magnetic(_)) => {}
        (Some(Value::Pace(_)), _) | (_, Agitation::Vortex(_)) => {
            draft.assume("It is mixed at the one speed that there is.".into());
        }
        _ => {
            let hint = "write `Stir at 300 rpm`, or leave the speed out";
            return Err(draft.span.fault(Code::WrongTool, "only stirring has a set speed", hint));
        }
    }
    let until = until(draft, vessel, motion, mixing);
    draft.perform(Act::Agitate { vessel, motion, until })
}

fn motion(draft: &mut Draft, vessel: Id, mixing: &Mixing) -> Outcome<Agitation> {
    let tool = mixing.tool.map(|id| (id, draft.entities[id].noun.class));
    let entity = &draft.entities[vessel];
    let under = draft.place_of(vessel).map(|id| (id, draft.entities[id].noun.class));
    let is_narrow = entity.noun == VOLUMETRIC_FLASK;
    // People seal these with film to turn them over.
    let is_open_topped = !entity.implied
        && matches!(entity.noun.class, Class::Vessel("graduated cylinder" | "conical flask"));
    let is_magnetic = entity.has_stir_bar
        || matches!(mixing.speed, Some(Value::Rpm(_)))
        || under.is_some_and(|(_, class)| class == MAGNETIC_STIRRER.class);
    Ok(match (mixing.means, tool) {
        (None | Some("vortex" | "shake"), Some((mixer, Class::Station("vortex mixer")))) => {
            Agitation::Vortex(mixer)
        }
        (
            None | Some("stir"),
            Some((stirrer, Class::Station("magnetic stirrer" | "hot plate"))),
        ) => Agitation::Magnetic(stirrer),
        (None | Some("stir"), Some((tool, Class::Rod | Class::Spatula))) => Agitation::Stir(tool),
        (
            None | Some("pipette"),
            Some((tool, Class::Tool("pipette" | "micropipette" | "dropper"))),
        ) => Agitation::Pipette(Some(tool)),
        (_, Some((tool, _))) => {
            let message = format!("that cannot be done with the {}", draft.name(tool));
            let hint = "write `Stir with the glass rod`, or leave the tool out";
            return Err(draft.span.fault(Code::WrongTool, message, hint));
        }
        (Some("shake"), _) => Agitation::Shake,
        (Some("swirl"), _) => Agitation::Swirl,
        (Some("invert"), _) if is_open_topped && !draft.is_qualitative => {
            draft.assume(format!(
                "The {} takes no cap, so it is stirred instead.",
                draft.name(vessel)
            ));
            Agitation::Stir(draft.the_only(ROD))
        }
        (Some("invert"), _) => Agitation::Invert,
        (Some("vortex"), _) => Agitation::Vortex(draft.the_only(VORTEX_MIXER)),
        (Some("pipette"), _) => Agitation::Pipette(None),
        _ if is_magnetic => Agitation::Magnetic(match under {
            Some((plate, class)) if [HOT_PLATE.class, MAGNETIC_STIRRER.class].contains(&class) => {
                plate
            }
            _ => draft.the_only(MAGNETIC_STIRRER),
        }),
        (None, _) if entity.is_closed == Some(true) && entity.is_portable() => Agitation::Shake,
        _ if entity.is_tiny() && !draft.has_undissolved(vessel) => Agitation::Pipette(None),
        (None, _)
            if entity.is_tiny()
                && entity.is_portable()
                && (entity.is_tube() || entity.spot_is_unset()) =>
        {
            Agitation::Vortex(draft.the_only(VORTEX_MIXER))
        }
        (None, _) if entity.is_tube() => Agitation::Shake,
        _ if is_narrow => {
            draft.assume("No rod goes into a volumetric flask, so it is swirled.".into());
            Agitation::Swirl
        }
        (None, _) if entity.noun.class == Class::Vessel("vial") => Agitation::Swirl,
        _ => {
            let stirs =
                |id: &Id| matches!(draft.entities[*id].noun.class, Class::Rod | Class::Spatula);
            Agitation::Stir(
                draft.tool_in_hand().filter(stirs).unwrap_or_else(|| draft.the_only(ROD)),
            )
        }
    })
}

fn until(draft: &mut Draft, vessel: Id, motion: Agitation, mixing: &Mixing) -> Until {
    let usual = match motion {
        Agitation::Stir(_) => Until::Seconds(STIRRING_SECONDS),
        Agitation::Magnetic(_) => Until::Seconds(3.0 * STIRRING_SECONDS),
        Agitation::Invert => Until::Times(5),
        Agitation::Pipette(_) => Until::Times(3),
        _ => Until::Seconds(STIRRING_SECONDS / 2.0),
    };
    let mut seconds = mixing.seconds;
    match (mixing.times.filter(|_| seconds.is_none()), usual) {
        (Some(times), Until::Times(_)) if times <= MOST_TIMES => return Until::Times(times as u32),
        (Some(times), _) => {
            let own = (times as f64 * SECONDS_A_TIME).clamp(3.0, 600.0);
            draft.assume(format!("{times} times is taken as {}.", duration(own)));
            seconds = Some(own);
        }
        (None, _) => {}
    }
    match (seconds, mixing.dissolved.filter(|_| draft.has_undissolved(vessel))) {
        (Some(seconds), Some(true)) => Until::SecondsOrDissolved(seconds),
        (Some(seconds), _) => Until::Seconds(seconds),
        (None, Some(_)) => Until::Dissolved,
        (None, None) => {
            let why = match mixing.dissolved {
                Some(_) => "There is no powder to dissolve",
                None => "No time is given",
            };
            draft.assume(format!("{why}, so it is mixed {usual}."));
            usual
        }
    }
}
