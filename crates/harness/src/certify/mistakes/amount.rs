//! Near misses: each dose over and under, and each duration short, by 1.5 tolerances.

use labwright_expert::skills::Pour;
use labwright_expert::{Skill, SkillProgram};
use labwright_judge::checks::Transferred;
use labwright_judge::{Check, Tolerance, Verdict};
use labwright_protocol::{Amount, Operation, Until};
use labwright_world::catalogue::Draws;
use labwright_world::{DROP_ML, Truth};

use super::{Exemplar, Mistake, Planned, omission, skipped};

const TOLERANCES_OFF: f64 = 1.5;

/// A step's amount or duration. Values are factors on what the specification asks for.
pub(in crate::certify) struct Figure {
    step: usize,
    /// The index of the skill that has it.
    pub skill: usize,
    pub aim: f64,
    tolerance: f64,
    asked: Asked,
    /// The step's own check, if its amount depends on the receiver and so differs between starts.
    open_ended: Option<Transferred>,
}

enum Asked {
    Dose(Transferred),
    Mixing { vessel: String, seconds: f64 },
    Wait { seconds: f64 },
    Spin { seconds: f64 },
}

pub(super) fn plan(exemplar: Exemplar) -> Vec<Planned> {
    (0..exemplar.count()).flat_map(|step| misses(exemplar, step)).collect()
}

fn misses(exemplar: Exemplar, step: usize) -> Vec<Planned> {
    let check = &exemplar.task.specification.steps[step].check;
    let name = |how: &str| format!("step {} {how} by {TOLERANCES_OFF} tolerances", step + 1);
    let going_on = |how| {
        // The same again, later, would make up the difference.
        // And what a pipette goes on to mix would pass for more of the dose.
        let end = if exemplar.is_repeated(step) || draws(exemplar, step).is_some() {
            step + 1
        } else {
            exemplar.count()
        };
        Mistake::new(name(how), step, exemplar.program_before(end))
    };
    match (check, check.tolerance()) {
        (Check::Transferred(judged), _) => {
            let volume = as_volume(judged, exemplar.before(step));
            let dose = volume.as_ref().unwrap_or(judged);
            let miss = |how, sign: f64| {
                if -sign * TOLERANCES_OFF * dose.tolerance >= 1.0 {
                    return skipped(name(how), "that would be less than nothing");
                }
                let mistake = Mistake { essential: true, ..going_on(how) };
                let mut mistake =
                    off(mistake, step, Asked::Dose(dose.clone()), sign * dose.tolerance)?;
                if let Some(figure) = &mut mistake.figure {
                    figure.open_ended = volume.is_some().then(|| judged.clone());
                    if draws(exemplar, step).is_some_and(|own| own.drops) {
                        figure.aim = in_whole_drops(figure.aim, dose, exemplar.before(step));
                    }
                }
                Ok(mistake)
            };
            let over = match lacks_excess(dose, exemplar.before(step)) {
                Some(reason) => skipped(name("over"), reason),
                None => miss("over", 1.0),
            };
            vec![over, miss("under", -1.0)]
        }
        (Check::Agitated(mixing), Some(Tolerance::Duration { seconds, short_by_s })) => {
            let asked = Asked::Mixing { vessel: mixing.vessel.clone(), seconds };
            vec![match mixing.dissolved {
                Some(_) => skipped(name("short"), "it may end sooner, once all has dissolved"),
                None => {
                    let excuse = omission::done_already(exemplar, step);
                    off(Mistake { excuse, ..going_on("short") }, step, asked, -short_by_s / seconds)
                }
            }]
        }
        (Check::Agitated(_), Some(Tolerance::Times(times))) => {
            vec![once_too_few(exemplar, step, times)]
        }
        (Check::Tempered(own), Some(Tolerance::Duration { seconds, short_by_s })) => {
            let short = |own| off(own, step, Asked::Wait { seconds }, -short_by_s / seconds);
            vec![super::temperature::cut_short(exemplar, step, own, name("short")).and_then(short)]
        }
        (Check::Spun(_), Some(Tolerance::Duration { seconds, short_by_s })) => {
            let mistake = Mistake::new(name("short"), step, exemplar.program_before(step + 1));
            vec![off(mistake, step, Asked::Spin { seconds }, -short_by_s / seconds)]
        }
        (Check::Waited(_), Some(Tolerance::Duration { seconds, short_by_s })) => {
            let short = |own| off(own, step, Asked::Wait { seconds }, -short_by_s / seconds);
            vec![omission::hurried(exemplar, step, name("short")).and_then(short)]
        }
        _ => Vec::new(),
    }
}

/// What the step's tool draws, if it is a pipette.
fn draws<'a>(exemplar: Exemplar<'a>, step: usize) -> Option<&'a Draws> {
    exemplar.before(step).object(exemplar.operation(step).in_hand()?)?.model.draws.as_ref()
}

/// The nearest factor on a dose that a dropper can give, and that misses by at least as much.
fn in_whole_drops(aim: f64, dose: &Transferred, before: &Truth) -> f64 {
    let stock = before.object(&dose.from).map(|source| &source.contents);
    let Some((grams, stock)) = grams_asked(dose, before).zip(stock) else { return aim };
    let drops = grams / stock.grams() * stock.volume_ml() / DROP_ML;
    if aim > 1.0 { (aim * drops).ceil() / drops } else { (aim * drops).floor() / drops }
}

/// The run ends with the step, since later mixing would make up the count.
fn once_too_few(exemplar: Exemplar, step: usize, times: u32) -> Planned {
    let name = format!("step {} done once too few", step + 1);
    let mut steps = exemplar.steps(0..=step);
    match &mut steps[step].1 {
        Operation::Agitate { until, .. } if times > 1 => *until = Until::Times(times - 1),
        _ => return skipped(name, "that is to leave it out"),
    }
    let excuse = omission::done_already(exemplar, step);
    Ok(Mistake { excuse, ..Mistake::new(name, step, exemplar.program_of(&steps)) })
}

/// `tolerance` is signed, the way that it is to be missed.
fn off(mistake: Mistake, step: usize, asked: Asked, tolerance: f64) -> Planned {
    let mut calls = mistake.program.skills.iter();
    let skill = calls.position(|call| call.step == step && asked.set(&call.skill, 1.0).is_some());
    let Some(skill) = skill else {
        return skipped(mistake.name, "the skill program has no such figure for this step");
    };
    let committed_after =
        if matches!(asked, Asked::Wait { .. }) { mistake.committed_after } else { skill + 1 };
    let aim = 1.0 + TOLERANCES_OFF * tolerance;
    let figure = Figure { step, skill, aim, tolerance: tolerance.abs(), asked, open_ended: None };
    Ok(Mistake { figure: Some(figure), committed_after, ..mistake })
}

/// A filling or a titration as the plain volume, with its tolerance, that it comes to.
fn as_volume(dose: &Transferred, before: &Truth) -> Option<Transferred> {
    let (source, receiver) =
        (&before.object(&dose.from)?.contents, &before.object(&dose.to)?.contents);
    let (ml, either_way) = match dose.amount {
        Amount::UpToMl(ml) => (ml - receiver.airless_ml(), ml * dose.tolerance),
        Amount::Until(end) => {
            let reach = end.reach(receiver, source, dose.tolerance)?;
            ((reach.most_ml + reach.least_ml) / 2.0, (reach.most_ml - reach.least_ml) / 2.0)
        }
        _ => return None,
    };
    Some(Transferred { amount: Amount::Ml(ml), tolerance: either_way / ml, ..dose.clone() })
}

/// Why more than the dose cannot be given.
fn lacks_excess(dose: &Transferred, before: &Truth) -> Option<&'static str> {
    let (source, receiver) = (before.object(&dose.from)?, before.object(&dose.to)?);
    let share = grams_asked(dose, before)? / source.contents.grams();
    let share = share * (1.0 + TOLERANCES_OFF * dose.tolerance);
    let ml = receiver.contents.volume_ml() + share * source.contents.volume_ml();
    if share > 1.0 {
        return Some("the source does not hold that much");
    }
    (ml > receiver.model.cavity.as_ref()?.brim_ml()).then_some("that much would overflow")
}

fn grams_asked(dose: &Transferred, before: &Truth) -> Option<f64> {
    let stock = &before.object(&dose.from)?.contents;
    Some(match dose.amount {
        Amount::All => stock.grams(),
        Amount::Share(share) => share * stock.grams(),
        Amount::Grams(grams) => grams,
        Amount::Ml(ml) => ml * stock.grams() / stock.volume_ml(),
        Amount::UpToMl(_) | Amount::Until(_) => return None,
    })
}

impl Asked {
    /// The skill with its figure at `factor` times this one, if it has such a figure.
    fn set(&self, skill: &Skill, factor: f64) -> Option<Skill> {
        let mut skill = skill.clone();
        match self {
            Self::Dose(dose) => {
                let amount = match dose.amount {
                    Amount::All => Amount::Share(factor),
                    Amount::Share(share) => Amount::Share(share * factor),
                    Amount::Grams(grams) => Amount::Grams(grams * factor),
                    Amount::Ml(ml) => Amount::Ml(ml * factor),
                    Amount::UpToMl(_) | Amount::Until(_) => return None,
                };
                match &mut skill {
                    Skill::Pour(pour) => pour.amount = amount,
                    Skill::Pipette(pipette) => pipette.amount = amount,
                    Skill::Scoop(scoop) => scoop.amount = amount,
                    Skill::RunIn(run) => run.amount = amount,
                    Skill::Squirt(squirt) => squirt.amount = amount,
                    Skill::PourAll(all) => skill = Pour { into: all.into.clone(), amount }.into(),
                    _ => return None,
                }
            }
            Self::Mixing { seconds, .. } => {
                let until = Until::Seconds(seconds * factor);
                match &mut skill {
                    Skill::Stir(stir) => stir.until = until,
                    Skill::PipetteMix(mix) => mix.until = until,
                    Skill::Shake(shake) => shake.until = until,
                    Skill::Swirl(swirl) => swirl.until = until,
                    Skill::Whirl(whirl) => whirl.until = until,
                    Skill::Vortex(vortex) => vortex.until = until,
                    _ => return None,
                }
            }
            Self::Wait { seconds } => match &mut skill {
                Skill::Wait(wait) => wait.seconds = seconds * factor,
                Skill::Temper(temper) => temper.seconds = seconds * factor,
                Skill::Warm(warm) => warm.seconds = seconds * factor,
                _ => return None,
            },
            Self::Spin { seconds } => {
                let Skill::Spin(spin) = &mut skill else { return None };
                spin.seconds = seconds * factor;
            }
        }
        Some(skill)
    }
}

impl Figure {
    /// What to tell the expert first. Its travel adds to a wait, by as much as a brief one shows.
    pub fn first_setting(&self) -> f64 {
        const BRIEF_S: f64 = 2.0;
        match self.asked {
            Asked::Wait { seconds } => (BRIEF_S / seconds).min(self.aim / 4.0),
            Asked::Spin { seconds } => self.aim - 1.0 / seconds,
            Asked::Dose(_) | Asked::Mixing { .. } => self.aim,
        }
    }

    /// Whether `achieved` is outside the tolerance, on the side that was aimed at.
    pub fn is_missed_by(&self, achieved: f64) -> bool {
        // Whole drops can add up to the very limit, which passes.
        const ROUNDING: f64 = 1e-6;
        (achieved - 1.0) * (self.aim - 1.0).signum() > self.tolerance + ROUNDING
    }

    pub fn is_wait(&self) -> bool {
        matches!(self.asked, Asked::Wait { .. })
    }

    pub fn set(&self, program: &mut SkillProgram, factor: f64) {
        let skill = &mut program.skills[self.skill].skill;
        *skill = self.asked.set(skill, factor.max(0.0)).unwrap_or_else(|| skill.clone());
    }

    /// What really came of it, between the start of its skill and the end of the run.
    ///
    /// Doses and mixing are read from the truth, so that a judge that measures wrongly is caught.
    pub fn achieved(&self, before: &Truth, after: &Truth, verdict: &Verdict) -> Option<f64> {
        match &self.asked {
            Asked::Dose(dose) => {
                let from = before.index_of(dose.tool.as_ref().unwrap_or(&dose.from))?;
                let to = before.index_of(&dose.to)?;
                let grams = after.flow(from, to).grams - before.flow(from, to).grams;
                let Some(judged) = &self.open_ended else {
                    return Some(grams / grams_asked(dose, before)?);
                };
                let here = as_volume(judged, before)?;
                let tolerances_off = (grams / grams_asked(&here, before)? - 1.0) / here.tolerance;
                Some(1.0 + tolerances_off * self.tolerance)
            }
            Asked::Mixing { vessel, seconds } => {
                let (then, now) =
                    (before.object(vessel)?.agitation, after.object(vessel)?.agitation);
                let whirled = (now.spun_s - then.spun_s).max(now.vortexed_s - then.vortexed_s);
                let stirred = (now.stirred_s - then.stirred_s)
                    .max(now.pipetted_s - then.pipetted_s)
                    .max(whirled);
                let moved = (now.shaken_s - then.shaken_s).max(now.swirled_s - then.swirled_s);
                Some(stirred.max(moved) / seconds)
            }
            Asked::Spin { seconds } => {
                Some(verdict.steps[self.step].measurements.first()?.value / seconds)
            }
            Asked::Wait { seconds } => {
                Some(verdict.steps[self.step].measurements.last()?.value / seconds)
            }
        }
    }
}
