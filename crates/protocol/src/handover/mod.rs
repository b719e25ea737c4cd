//! Steps that are beyond the bench go to the person, where the rest can still be simulated.
//!
//! `gist` reads the words, `rules` say whose work they are, `errands` put that work in the draft,
//! and `closing` refuses whatever the robot's later steps cannot do without.

mod closing;
mod errands;
pub(crate) mod gist;
mod rules;

pub(crate) use closing::close;

use crate::diagnostic::{Code, Outcome, Span};
use crate::grammar::lexicon::has;
use crate::grammar::quantity::has_split_dose;
use crate::grammar::{Clause, Cursor, Unread};
use crate::ground::{Act, Draft, Id};
use crate::text::{Token, span_of, spoken};
use gist::{Family, Gist, Kind};

/// What has been left to the person so far. Each `at` is a count of the draft's steps.
#[derive(Default)]
pub(crate) struct Handed {
    takings: Vec<Taking>,
    pours: Vec<Pour>,
    /// When they last heated a vessel.
    heated_at: Option<usize>,
    /// When they last made something off the bench, such as plates.
    exported_at: Option<usize>,
    /// When they last worked on something that was never on the bench.
    stray_at: Option<usize>,
    /// When they were last given anything, and the line of its words.
    last: Option<(usize, usize)>,
    has_stored: bool,
}

/// A step after which there is no telling what some vessels hold.
struct Taking {
    span: Span,
    words: String,
    at: usize,
    vessels: Vec<Id>,
    /// If it fills a vessel, that may be any from this one on.
    later_from: Option<Id>,
}

/// The step that moves a filtrate into the vessel of `words`.
struct Pour {
    at: usize,
    from: Id,
    to: Id,
    is_new: bool,
    words: String,
}

/// What only the person has, once they have made it.
const EXPORTS: &str = "plate|plates|gel|gels|aliquot|aliquots|slants|agar|lids";

/// Takes a clause that is the person's by its words, before the robot's reader can mistake it.
pub(crate) fn claim(draft: &mut Draft, clause: &Clause) -> Option<Outcome> {
    if clause.negated {
        return None;
    }
    let gists = gist::read(&with_verb(clause));
    if clause.gapped && only_adds_detail(draft, &clause.tokens) {
        return Some(Ok(()));
    }
    let is_dosed = |own: &Gist| own.family() == Some(Family::Dose) && own.says("it|them");
    if draft.handed.stray_at == Some(draft.steps.len())
        && gists.iter().any(|own| is_dosed(own) && work(draft, own, true).is_none())
    {
        let message = "this seems to mean what the person has, which is not on the bench";
        let hint = "name the substance, and say how much";
        return Some(Err(clause.span.fault(Code::UnclearReference, message, hint)));
    }
    hand_over(draft, &gists, clause.span, Trial { is_refused: false, is_asked: clause.by_person })
}

/// For a verb that is never the robot's.
pub(crate) fn by_hand(draft: &mut Draft, clause: &Clause) -> Option<Outcome> {
    let gists = gist::read(&with_verb(clause));
    hand_over(draft, &gists, clause.span, Trial { is_refused: true, is_asked: clause.by_person })
}

/// For a clause that puts or keeps something away from the bench.
pub(crate) fn store(draft: &mut Draft, clause: &Clause) -> Outcome {
    let gists = gist::read(&with_verb(clause));
    let own = gists.iter().find(|own| own.verb.is_some()).or(gists.first());
    own.map_or(Ok(()), |own| errands::store(draft, own, clause.by_person))
}

/// Leaves to the person a clause that the robot cannot do, or gives its fault back.
pub(crate) fn instead(draft: &mut Draft, unread: Unread) -> Outcome {
    use Code::{BeyondBench, MissingAmount, MissingUnit, UnclearReference, UnknownObject};
    use Code::{UnknownVerb, UnreadWords, WrongTool};
    let Unread { tokens, fault } = unread;
    let is_about_words = [UnknownVerb, UnreadWords, BeyondBench, MissingAmount, MissingUnit]
        .into_iter()
        .chain([UnclearReference, UnknownObject, WrongTool])
        .any(|code| code == fault.code);
    let is_own = |span: Span| {
        tokens.iter().any(|own| (own.span.line, own.span.column) == (span.line, span.column))
    };
    let mut begun = draft.steps.iter().rev().take_while(|step| is_own(step.span));
    if !is_about_words
        || has_split_dose(&tokens)
        || begun.any(|step| matches!(step.act, Act::Transfer(_)))
    {
        return Err(fault);
    }
    if only_adds_detail(draft, &tokens) {
        return Ok(());
    }
    let trial = Trial { is_refused: true, is_asked: crate::grammar::names_a_person(&tokens) };
    let gists = gist::read(&tokens);
    let is_work = |own: &Gist| rules::work(own, true).is_some_and(|own| own != Family::Note);
    if crate::grammar::unmeasured::is_added(&tokens) && !gists.iter().any(is_work) {
        return Err(fault);
    }
    hand_over(draft, &gists, span_of(&tokens), trial).unwrap_or(Err(fault))
}

/// Whether it is a person's work by its words alone, whatever the bench holds.
pub(crate) fn is_persons(gist: &Gist) -> bool {
    gist.family().is_some_and(Family::is_persons) || rules::work(gist, false).is_some()
}

/// Whether the words only trail the person's last step: ", 5 mL each", ", dry place".
fn only_adds_detail(draft: &Draft, tokens: &[Token]) -> bool {
    const DETAILS: &str =
        "each|per|in|at|for|until|up to|under|through|dry place|dark place|cool place";
    let follows = draft.handed.last == Some((draft.steps.len(), span_of(tokens).line));
    let is_detail = |gist: &Gist| {
        let is_portion = |own: &gist::Dose| own.kind == Kind::Portion && own.substance.is_none();
        (gist.verb.is_none() || gist.says("place"))
            && gist.doses.iter().all(is_portion)
            && (!gist.doses.is_empty() || Cursor::new(&gist.tokens).sees(DETAILS))
    };
    follows && gist::read(tokens).iter().all(is_detail)
}

/// Its words, with the verb that it shares with the clause before.
fn with_verb(clause: &Clause) -> Vec<Token> {
    let verb = if clause.gapped { spoken(&clause.word, clause.span) } else { Vec::new() };
    [verb, clause.tokens.clone()].concat()
}

#[derive(Clone, Copy)]
struct Trial {
    /// The robot's reader has no use for the words.
    is_refused: bool,
    /// They name a person.
    is_asked: bool,
}

/// None, with nothing done, unless all that the words ask for is the person's.
fn hand_over(draft: &mut Draft, gists: &[Gist], span: Span, trial: Trial) -> Option<Outcome> {
    let is_idle = |own: &&Gist| {
        own.is_negated || (own.is_aside && own.doses.is_empty() && !rules::hides_a_dose(own))
    };
    let mut asked: Vec<_> = gists.iter().filter(|own| !is_idle(own)).collect();
    if asked.is_empty() {
        // "After autoclaving" asks for it, if nothing else is said.
        asked.extend(gists.iter().filter(|own| !own.is_negated));
    }
    draft.span = span;
    if let [one] = asked[..]
        && let Some(done) =
            errands::finish_by_hand(draft, one).or_else(|| errands::measure_out(draft, one))
    {
        return Some(done);
    }
    let works = asked.iter().map(|own| Some((*own, work(draft, own, trial.is_refused)?)));
    let works: Vec<_> = works.collect::<Option<_>>().filter(|own: &Vec<_>| !own.is_empty())?;
    let mut after_or = false;
    let done = works.into_iter().try_for_each(|(gist, work)| {
        let is_alternative = std::mem::replace(
            &mut after_or,
            gist.tokens.last().is_some_and(|own| own.word == "or"),
        );
        // "To sterilise" and "for storage" only lead up to the next clause.
        let leads_up = gist.tokens.first().is_some_and(|own| has("to|for", &own.word));
        match work {
            _ if leads_up && (gist.is_aside || gist.verb.is_none()) => Ok(()),
            Family::Chore(_) if is_alternative => errands::alternative(draft, gist),
            Family::Chore(what) => errands::chore(draft, gist, what, trial.is_asked),
            Family::Store => errands::store(draft, gist, trial.is_asked),
            Family::Alter => errands::take(draft, gist, true),
            Family::Export => {
                errands::take(draft, gist, true)?;
                draft.handed.exported_at = Some(draft.steps.len());
                Ok(())
            }
            _ => errands::note(draft, gist),
        }
    });
    draft.handed.last = Some((draft.steps.len(), span.line));
    Some(done)
}

fn work(draft: &Draft, gist: &Gist, is_refused: bool) -> Option<Family> {
    let is_undosed = gist.doses.iter().all(|own| own.kind == Kind::Portion);
    if is_undosed
        && !rules::hides_a_dose(gist)
        && (is_on_exports(draft, gist)
            || is_cooling(draft, gist)
            || (draft.handed.has_stored && rules::is_for_later(gist)))
    {
        return Some(Family::Note);
    }
    let has_contents = || draft.vessels_in_use().iter().any(|id| !draft.entities[*id].is_empty());
    rules::work(gist, is_refused)
        .filter(|own| !matches!(own, Family::Alter | Family::Export) || has_contents())
}

fn robot_acts_since(draft: &Draft, at: usize) -> impl Iterator<Item = &Act> {
    let acts = draft.steps.iter().skip(at).map(|step| &step.act);
    acts.filter(|act| !act.is_persons() && !matches!(act, Act::Clerical { .. }))
}

/// Whether it is done to the plates, the gel or the aliquots that the person has made.
fn is_on_exports(draft: &Draft, gist: &Gist) -> bool {
    let Some(at) = draft.handed.exported_at else { return false };
    let last = gist.object.last().map(|own| own.word.as_str());
    let is_current = robot_acts_since(draft, at).next().is_none();
    let is_implied = last.is_none_or(|own| {
        has(
            "it|them|tubes|vials|bottles|dishes|cool|dry|set|sit|stand|frozen|cold|refrigerated",
            own,
        )
    });
    let is_meant =
        gist.object.iter().any(|own| has(EXPORTS, &own.word)) && !gist.says("hot plate|stir plate");
    !matches!(gist.family(), None | Some(Family::Dose | Family::Alter | Family::Export))
        && !gist.is("rinse|wash")
        && (is_meant || (is_current && is_implied))
}

/// Whether it cools what only the person has heated, which in the simulation never got hot.
fn is_cooling(draft: &Draft, gist: &Gist) -> bool {
    let Some(at) = draft.handed.heated_at else { return false };
    let is_tempered = rules::temperature(gist).is_some_and(|own| (40.0..=70.0).contains(&own))
        && (gist.is("put|place|keep|hold|equilibrate|temper|leave|let|allow|wait|transfer")
            || gist.says("once|when|after"));
    let cools = gist.is("cool")
        || ((gist.is("let|allow|leave|wait") || gist.says("once|when|after"))
            && gist.says("cool|cools|cooled"));
    (cools || is_tempered)
        && !gist.says("ice")
        && gist.family() != Some(Family::Dose)
        && !robot_acts_since(draft, at).any(|act| matches!(act, Act::Temper(_)))
}
