//! Handling props with a six-jointed arm, which may hold them at any angle.

mod carry;
mod places;
mod route;

use labwright_protocol::Feat;

use crate::skills::{Erase, Fit, Put, Roll, Stack, Stow, Take, Throw, Unfit, Withdraw};
use crate::{Call, Skill, SkillProgram};
pub(crate) use carry::Delivery;
pub(crate) use places::{headings, roomiest, turned};
pub(crate) use route::{Route, Way};

pub(crate) fn program(feats: &[&Feat]) -> SkillProgram {
    let calls =
        feats.iter().enumerate().map(|(step, &own)| Call { step, skill: skill(own.clone()) });
    let last = Call { step: feats.len() - 1, skill: Withdraw {}.into() };
    SkillProgram { skills: calls.chain([last]).collect(), ..SkillProgram::default() }
}

pub(crate) fn skill(feat: Feat) -> Skill {
    match feat {
        Feat::Fit { part, base } => Fit { part, base, perched: false }.into(),
        Feat::Unfit { part, base } => Unfit { part, base }.into(),
        Feat::Stack { piece, rows } => Stack { piece, rows, aside_mm: 0.0 }.into(),
        Feat::Turn { die, face } => Roll { die, face }.into(),
        Feat::Throw { object, into } => Throw { object, into }.into(),
        Feat::Put { object, into } => Put { object, into }.into(),
        Feat::Take { tool } => Take { tool }.into(),
        Feat::Erase { board, letter, .. } => Erase { board, letter, newtons: 6.0 }.into(),
        Feat::Stow { .. } => Stow {}.into(),
    }
}
