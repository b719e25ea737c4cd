//! Near misses at the stages of a dexterity task.

use labwright_expert::Call;
use labwright_expert::Skill;
use labwright_expert::skills::{Erase, Fit, Fold, Put, Roll, Stack, Unfit, Withdraw};
use labwright_protocol::{Feat, Fold as Way};

use super::{Exemplar, Mistake, Planned};

/// Each is made at the last of several like stages.
pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    let Some(feats) = exemplar.task.procedure.feats() else { return Vec::new() };
    let is_last =
        |&step: &usize| feats[step + 1..].iter().all(|own| own.name() != feats[step].name());
    let mistakes = (0..feats.len()).filter(is_last).flat_map(|step| {
        let group = exemplar.task.procedure.group_of(step);
        let earlier = &feats[group.start..step];
        misses(exemplar, feats[step], earlier).into_iter().map(move |(name, skills)| {
            let mut program = exemplar.program_before(step);
            program.skills.extend(skills.into_iter().map(|skill| Call { step, skill }));
            let mut mistake = Mistake::new(format!("step {} {name}", step + 1), step, program);
            if !matches!(mistake.program.skills.last(), Some(Call { skill: Skill::Erase(_), .. })) {
                mistake.program.skills.push(Call { step, skill: Withdraw {}.into() });
            }
            Ok(Mistake { blamed: group.start..=step, essential: true, ..mistake })
        })
    });
    mistakes.collect()
}

/// What is done in place of `feat`, with its name.
fn misses(exemplar: Exemplar, feat: &Feat, earlier: &[&Feat]) -> Vec<(&'static str, Vec<Skill>)> {
    let scene = &exemplar.task.scene;
    let one = |name, skill: Skill| (name, vec![skill]);
    match feat.clone() {
        Feat::Fit { part, base } => {
            let fit =
                |perched| Skill::from(Fit { part: part.clone(), base: base.clone(), perched });
            let undoing = earlier.iter().find_map(|own| match (*own).clone() {
                Feat::Fit { part, base } => Some(vec![Unfit { part, base }.into(), fit(false)]),
                _ => None,
            });
            let undoing = undoing.map(|skills| ("with an earlier pair taken apart", skills));
            [one("with the part resting on top of its base", fit(true))]
                .into_iter()
                .chain(undoing)
                .collect()
        }
        Feat::Stack { piece, rows } => {
            let aside =
                |aside_mm| Stack { piece: piece.clone(), rows: rows.clone(), aside_mm }.into();
            let model =
                scene.object(&piece).and_then(|own| exemplar.task.catalogue().get(&own.model).ok());
            match model.is_some_and(|own| own.is_cube()) {
                true => vec![
                    one("with the block 17 mm out of true", aside(17.0)),
                    one("with the block so far out that it falls on withdrawal", aside(29.0)),
                ],
                false => vec![one("with the dish's foot on the rim", aside(9.0))],
            }
        }
        Feat::Turn { die, face } => {
            vec![one("with a wrong face up", Roll { die, face: 7 - face }.into())]
        }
        Feat::Throw { object, into } => {
            vec![one("dropped in, and not thrown", Put { object, into }.into())]
        }
        Feat::Put { object, into } => {
            let model = scene.object(&into).map(|own| &own.model);
            let other =
                scene.objects.iter().find(|own| Some(&own.model) == model && own.name != into);
            let wrong = other.map(|own| Put { object, into: own.name.clone() }.into());
            wrong.map(|skill| one("into the wrong bowl", skill)).into_iter().collect()
        }
        Feat::Erase { board, letter, .. } => {
            vec![one("rubbed too lightly", Erase { board, letter, newtons: 1.0 }.into())]
        }
        Feat::Fold { towel, fold } => {
            let folding = |fold, loose: bool| {
                Skill::from(Fold {
                    towel: towel.clone(),
                    fold,
                    keep_hold: fold == Way::RightEnd && !loose,
                    loose,
                })
            };
            let in_turn = [Way::RightEnd, Way::OtherEnd].map(|own| folding(own, false));
            let in_turn =
                (fold == Way::BothEnds).then(|| ("with the ends in turn", in_turn.into()));
            [one("with a loose corner", folding(fold, true))].into_iter().chain(in_turn).collect()
        }
        Feat::Unfit { .. } | Feat::Take { .. } | Feat::Stow { .. } => Vec::new(),
    }
}

/// The whole task, with the last two pieces that differ in colour changed over.
pub(super) fn miscoloured(exemplar: Exemplar) -> Vec<Planned> {
    let steps = (0..exemplar.count()).map(|step| (step, exemplar.operation(step).feat()));
    let Some((step, Some(Feat::Stack { piece, rows }))) = steps.into_iter().next_back() else {
        return Vec::new();
    };
    let colour = |name: &str| exemplar.task.scene.object(name).map(|own| own.colour);
    let Some(other) = rows.iter().flatten().rfind(|own| colour(own) != colour(piece)) else {
        return Vec::new();
    };
    let mut program = exemplar.task.program.clone();
    for call in &mut program.skills {
        let Skill::Stack(own) = &mut call.skill else { continue };
        for name in own.rows.iter_mut().flatten().chain([&mut own.piece]) {
            if let Some(at) = [piece, other].iter().position(|own| **own == *name) {
                name.clone_from([other, piece][at]);
            }
        }
    }
    let blamed = exemplar.task.procedure.group_of(step).start..=step;
    let mistake = Mistake::new("two colours changed over".into(), step, program);
    vec![Ok(Mistake { blamed, essential: true, ..mistake })]
}
