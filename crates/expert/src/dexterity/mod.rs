//! Handling props with a six-jointed arm, which may hold them at any angle.

mod carry;
mod places;
mod route;

use labwright_protocol::Feat;

use crate::skills::{Erase, Fit, Fold, Put, Roll, Stack, Stow, Take, Throw, Unfit, Withdraw};
use crate::{Call, Skill, SkillProgram};
pub(crate) use carry::Delivery;
pub(crate) use places::{headings, roomiest, turned};
pub(crate) use route::{Route, Way};

pub(crate) fn program(feats: &[&Feat]) -> SkillProgram {
    let calls = feats.iter().enumerate().map(|(step, &own)| {
        let mut skill = skill(own.clone());
        if let (Skill::Fold(first), Some(Feat::Fold { fold, .. })) =
            (&mut skill, feats.get(step + 1))
        {
            first.keep_hold = *fold == labwright_protocol::Fold::OtherEnd;
        }
        Call { step, skill }
    });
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
        Feat::Fold { towel, fold } => Fold { towel, fold, keep_hold: false, loose: false }.into(),
        Feat::Stow { .. } => Stow {}.into(),
    }
}
