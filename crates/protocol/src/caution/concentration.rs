//! A stated concentration that the amounts do not give.
//!
//! People reckon in several ways, so a statement holds if any vessel at any time meets it in any
//! of them.

use labwright_world::reagent::{Dosed, Identified, Phase};
use labwright_world::{Catalogue, Reagent};

use super::Warning;
use super::claims::{Claim, Statement};
use super::history::{History, State};
use crate::diagnostic::Span;
use crate::grammar::strength::{Basis, Strength};
use crate::settle::Settled;
use crate::text::spoken;
use crate::wording::number;

/// What rounding may account for, as a share.
const LEEWAY: [f64; 2] = [0.06, 0.12];
const WATER_GRAMS_PER_MOL: f64 = 18.015;
/// From here up, a percentage by the name of a powder is its purity.
const PURE_PERCENT: f64 = 90.0;

/// A substance of the scene.
struct Solute<'a> {
    reagent: &'a Reagent,
    found: Identified<'a>,
    /// As its name gives it.
    strength: Option<Strength>,
    /// In lower case, less its strength.
    words: Vec<String>,
}

/// What else the text lets a concentration be reckoned by.
struct Allowances {
    /// "10X": the figure may be that of the working solution.
    folds: Vec<f64>,
    /// "For 1 L": it may be that of the batch, which the steps stop short of.
    batches_ml: Vec<f64>,
}

pub(super) fn unmet(
    statements: &[Statement],
    history: &History,
    settled: &Settled,
    catalogue: &Catalogue,
) -> Vec<Warning> {
    let claims: Vec<_> = statements.iter().flat_map(Statement::claims).collect();
    if claims.is_empty() {
        return Vec::new();
    }
    let solutes = settled.scene.reagents.iter().map(|own| Solute::of(own, catalogue));
    let solutes: Vec<_> = solutes.filter(|own| own.found.known_as != Some("water")).collect();
    let allowances = Allowances::of(statements);
    let warning = |claim: &Claim| {
        let subjects = subjects(claim, &solutes, catalogue);
        let first = subjects.first().filter(|own| own.is_subject_of(claim))?;
        let holds = |state: &&State| subjects.iter().any(|own| own.grams_in(state) > 0.0);
        let mut last = None;
        for state in history.states.iter().filter(holds) {
            let found = reckonings(claim, &subjects, &solutes, state, &allowances)?;
            if found.iter().any(|own| is_near(claim, *own)) {
                return None;
            }
            if state.is_mixture() && !state.contents.is_powder() {
                last = found.first().map(|own| (state, *own)).or(last);
            }
        }
        let (state, found) = last?;
        let message = format!(
            "the text says {}, but the amounts give {} of “{}” in the {}.",
            claim.written,
            shown(claim.strength, found),
            first.reagent.name,
            state.vessel
        );
        Some((claim.line, message))
    };
    claims.iter().filter_map(warning).collect()
}

impl Allowances {
    fn of(statements: &[Statement]) -> Self {
        // More would let anything pass.
        const MOST: usize = 4;
        let fold = |(_, own)| if let Strength::Fold(fold) = own { Some(fold) } else { None };
        let titles = || statements.iter().filter(|own| own.is_title || own.is_note);
        let folds = titles().flat_map(Statement::strengths).filter_map(fold);
        let batches = titles().flat_map(Statement::volumes).map(|(_, own)| own.value);
        Self { folds: folds.take(MOST).collect(), batches_ml: batches.take(MOST).collect() }
    }
}

fn subjects<'a>(
    claim: &Claim,
    solutes: &'a [Solute<'a>],
    catalogue: &Catalogue,
) -> Vec<&'a Solute<'a>> {
    // A name further back than this is that of another ingredient.
    const NEAREST: usize = 3;
    let called = |name: &String| {
        let known_as = catalogue.look_up(name, Dosed::Unsaid).known_as;
        let lower = name.to_lowercase();
        let says = |word: &String| lower.split(' ').any(|own| own == word);
        let is_it = |own: &&Solute| match own.found.known_as {
            Some(_) => own.found.known_as == known_as,
            None => !own.words.is_empty() && own.words.iter().all(says),
        };
        Some(solutes.iter().filter(is_it).collect::<Vec<_>>()).filter(|own| !own.is_empty())
    };
    let is_sole = claim.stands_alone && claim.is_result && solutes.len() == 1;
    let named = claim.names.iter().take(NEAREST).find_map(called);
    named.unwrap_or_else(|| solutes.iter().filter(|_| is_sole).collect())
}

impl<'a> Solute<'a> {
    fn of(reagent: &'a Reagent, catalogue: &'a Catalogue) -> Self {
        let dosed = if reagent.phase == Phase::Powder { Dosed::ByMass } else { Dosed::ByVolume };
        let tokens = spoken(&reagent.name, Span::default());
        let name = Statement { tokens, is_title: false, is_note: false };
        let strengths = name.strengths();
        let is_word = |(at, _): &(usize, _)| !strengths.iter().any(|(own, _)| own.contains(at));
        let words = name.tokens.iter().enumerate().filter(is_word).map(|(_, own)| own);
        Self {
            reagent,
            found: catalogue.look_up(&reagent.name, dosed),
            strength: strengths.iter().map(|own| own.1).find(|own| value(*own).is_some()),
            words: words.filter(|own| own.is_word()).map(|own| own.text.to_lowercase()).collect(),
        }
    }

    fn is_powder(&self) -> bool {
        self.reagent.phase == Phase::Powder
    }

    /// By a liquid of no stated strength, a concentration is as likely to be that of its stock.
    fn is_subject_of(&self, claim: &Claim) -> bool {
        let is_grade = matches!(claim.strength, Strength::Percent(PURE_PERCENT.., _));
        let is_beside_dose = claim.has_dose && claim.stands_alone && !is_grade;
        claim.is_result || (is_beside_dose && (self.is_powder() || self.strength.is_some()))
    }

    fn grams_in(&self, state: &State) -> f64 {
        state.contents.grams_of(&self.reagent.name)
    }

    /// The concentration, in the claim's unit, times the millilitres. None if that cannot be told.
    fn quantity(&self, claimed: Strength, state: &State) -> Option<f64> {
        let grams = self.grams_in(state);
        let ml = grams / self.reagent.grams_per_ml;
        let is_neat_liquid = !self.is_powder() && self.reagent.water_share == 0.0;
        let is_by_mass =
            matches!(claimed, Strength::Percent(_, Some(own)) if own != Basis::VolumeInVolume);
        let is_alike =
            |own: &Strength| std::mem::discriminant(own) == std::mem::discriminant(&claimed);
        if let Some(own) = self.strength.filter(|own| is_alike(own) && !self.is_powder()) {
            return Some(value(own)? * ml);
        }
        let solute_grams = match self.found.stock_grams_per_ml {
            _ if self.is_powder() || is_neat_liquid => grams,
            stock => stock? * ml,
        };
        match claimed {
            Strength::Percent(..) if is_neat_liquid && !is_by_mass => Some(100.0 * ml),
            Strength::Percent(..) => Some(100.0 * solute_grams),
            Strength::GramsPerMl(_) => Some(solute_grams),
            Strength::Molar(_) => {
                Some(1000.0 * solute_grams / self.found.molar_mass.as_ref()?.grams_per_mol)
            }
            _ => None,
        }
    }

    /// What its concentration is multiplied by, if the writer had another form of it in mind.
    fn other_forms(&self, claimed: Strength) -> Vec<f64> {
        const METALS: &str = "Na|K|Li|Mg|Ca|Mn|Fe|Co|Ni|Cu|Zn|Al|Ba|Sr|Cd";
        // No lighter salt of the shelf has a hydrate.
        const LEAST_HYDRATED: f64 = 80.0;
        // Of EDTA's free acid to its usual salt, and of tris to its hydrochloride.
        const OTHER_SALT: f64 = 1.28;
        let density = self.reagent.grams_per_ml;
        let mass = match (claimed, &self.found.molar_mass) {
            (Strength::Percent(_, None), _) if !self.is_powder() => return vec![density],
            (Strength::Molar(_), Some(mass)) if self.is_powder() && !mass.states_hydrate => mass,
            _ => return Vec::new(),
        };
        let formula = mass.formula.as_deref().unwrap_or_default();
        let waters: &[f64] = match METALS.split('|').any(|metal| formula.contains(metal)) {
            _ if mass.anhydrous_grams_per_mol < LEAST_HYDRATED => &[],
            true => &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 10.0, 12.0],
            false => &[0.0, 1.0],
        };
        let hydrate = |own: &f64| mass.anhydrous_grams_per_mol + own * WATER_GRAMS_PER_MOL;
        let salts = match self.found.known_as {
            Some("EDTA" | "tris hydrochloride") => Some(OTHER_SALT),
            _ => None,
        };
        waters.iter().map(|own| mass.grams_per_mol / hydrate(own)).chain(salts).collect()
    }

    /// As a buffer's acid and its salt are.
    fn is_akin_to(&self, other: &Self) -> bool {
        let pka = |own: &Self| own.reagent.acid_base.as_ref().map(|own| own.pka.clone());
        pka(self).is_some_and(|own| !own.is_empty() && Some(own) == pka(other))
    }
}

/// The concentration in each way that it may have been reckoned, the plainest first.
fn reckonings(
    claim: &Claim,
    subjects: &[&Solute],
    solutes: &[Solute],
    state: &State,
    allowances: &Allowances,
) -> Option<Vec<f64>> {
    let of = |own: &Solute| own.quantity(claim.strength, state);
    let each: Vec<f64> = subjects.iter().map(|own| of(own)).collect::<Option<_>>()?;
    let akin = solutes.iter().filter(|own| subjects.iter().any(|other| own.is_akin_to(other)));
    let sums = [each.iter().sum(), akin.filter_map(of).sum()];
    let mut volumes = vec![state.contents.volume_ml(), state.liquids_ml()];
    volumes.extend(&allowances.batches_ml);
    if matches!(claim.strength, Strength::Percent(_, None | Some(Basis::MassInMass))) {
        volumes.push(state.contents.grams());
    }
    let mut factors = vec![1.0];
    factors.extend(subjects.iter().flat_map(|own| own.other_forms(claim.strength)));
    let mut folds = vec![1.0];
    folds.extend(allowances.folds.iter().filter(|_| !matches!(claim.strength, Strength::Fold(_))));
    let mut found = Vec::new();
    for quantity in sums.into_iter().chain(each) {
        for (ml, fold) in volumes.iter().flat_map(|ml| folds.iter().map(move |fold| (ml, fold))) {
            found.extend(factors.iter().map(|factor| quantity * factor / (ml * fold)));
        }
    }
    Some(found)
}

fn value(strength: Strength) -> Option<f64> {
    use Strength::{Fold, GramsPerMl, Molar, Normal, Percent, UnitsPerMl};
    match strength {
        Molar(own)
        | Normal(own)
        | Percent(own, _)
        | Fold(own)
        | GramsPerMl(own)
        | UnitsPerMl(own) => Some(own),
        _ => None,
    }
}

fn is_near(claim: &Claim, found: f64) -> bool {
    let leeway = claim.rounding.clamp(LEEWAY[0], LEEWAY[1]);
    value(claim.strength).is_none_or(|own| (found - own).abs() <= leeway * own)
}

fn shown(claimed: Strength, found: f64) -> String {
    let (factor, unit) = match claimed {
        Strength::Molar(..1e-4) => (1e6, " µM"),
        Strength::Molar(..0.1) => (1e3, " mM"),
        Strength::Molar(_) => (1.0, " M"),
        Strength::Normal(_) => (1.0, " N"),
        Strength::GramsPerMl(..1e-3) => (1e6, " µg/mL"),
        Strength::GramsPerMl(_) => (1e3, " mg/mL"),
        Strength::UnitsPerMl(_) => (1.0, " U/mL"),
        Strength::Fold(_) => (1.0, "X"),
        _ => (1.0, "%"),
    };
    let two_figures = format!("{:.1e}", found * factor).parse().unwrap_or(found * factor);
    format!("{}{unit}", number(two_figures))
}
