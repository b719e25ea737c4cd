//! Reads the passages in order, into a draft.

use labwright_world::Catalogue;

use crate::diagnostic::{Code, Fault, Outcome};
use crate::grammar::{self, Unread, hedges, naming};
use crate::ground::{Draft, Measure, TopUp};
use crate::text::{Passage, Purpose, Token, quote, span_of};
use crate::{handover, limits, verbs};

const MOST_CLOSING_PASSAGES: usize = 10;

pub(crate) fn read(passages: &[Passage], catalogue: &Catalogue) -> Draft {
    let mut draft = Draft::new(catalogue);
    let gives_amount = |passage: &Passage| {
        passage.purpose != Purpose::Note && grammar::gives_amount(&passage.tokens)
    };
    draft.is_qualitative = !passages.iter().any(gives_amount);
    draft.recipe = crate::calculate::Recipe::survey(passages);
    draft.pending.top_ups = top_ups(passages);
    let steps = || {
        passages.iter().filter(|own| {
            own.purpose == Purpose::Step && limits::admit_sentence(&own.tokens).is_ok()
        })
    };
    if !draft.pending.top_ups.is_empty() {
        draft.pending.volumes = steps().flat_map(|own| grammar::volumes(&own.tokens)).collect();
    }
    draft.pending.keeps_rinsings = steps()
        .flat_map(|own| &own.tokens)
        .any(|own| grammar::lexicon::has("rinsings|washings|rinses|washes|rinsate", &own.word));
    let title = passages.iter().find(|own| own.purpose == Purpose::Title);
    let title = title.map_or(&[][..], |own| &own.tokens);
    let mut optional_line = None;
    for (at, passage) in passages.iter().enumerate() {
        draft.come_to(passages, at);
        let span = span_of(&passage.tokens);
        if draft.faults.len() >= limits::MOST_FAULTS {
            draft.faults.push(span.fault(
                Code::TooLong,
                "reading stops here, after so many errors",
                "put right those above first",
            ));
            break;
        }
        if let Err(fault) = limits::admit_sentence(&passage.tokens) {
            // A remark may run on, as nothing is made of it.
            draft.faults.extend((passage.purpose != Purpose::Note).then_some(fault));
            continue;
        }
        let doses = |own: &Passage| own.purpose == Purpose::Step && grammar::has_dose(&own.tokens);
        if !passages[at..].iter().take(MOST_CLOSING_PASSAGES).any(doses) {
            crate::calculate::closing_note(&mut draft, &passage.tokens);
        }
        match passage.purpose {
            Purpose::Title | Purpose::Heading => match naming::of_heading(&passage.tokens) {
                Some(name) => draft.begin_making(name),
                None => naming::of_label(&passage.tokens)
                    .into_iter()
                    .for_each(|own| draft.name_next(own)),
            },
            Purpose::Note => {
                naming::given(&passage.tokens).iter().for_each(|own| draft.christen(own))
            }

            Purpose::Material => draft.add_to_list(&passage.tokens, false),
            Purpose::Ingredient => draft.add_to_list(&passage.tokens, true),
            Purpose::Step
                if optional_line == Some(span.line)
                    || hedges::is_labelled_optional(&passage.tokens) =>
            {
                optional_line = Some(span.line);
                draft.leave_out(&passage.tokens);
            }
            Purpose::Step => step(&mut draft, passage, title),
        }
    }
    draft.close();
    handover::close(&mut draft);
    crate::overlooked::report(&mut draft, passages);
    draft
}

fn top_ups(passages: &[Passage]) -> Vec<TopUp> {
    let mut mark_ml = passages.first().and_then(|own| crate::calculate::batch_ml(&own.tokens));
    let steps = passages
        .iter()
        .filter(|own| own.purpose == Purpose::Step && limits::admit_sentence(&own.tokens).is_ok());
    let top_up = |passage: &Passage| {
        mark_ml = grammar::mark_ml(&passage.tokens).or(mark_ml);
        let (span, ml) = grammar::top_up(&passage.tokens, mark_ml)?;
        Some(TopUp { span, ml, words: quote(&passage.tokens).to_lowercase() })
    };
    steps.filter_map(top_up).collect()
}

fn step(draft: &mut Draft, passage: &Passage, title: &[Token]) {
    draft.begin_sentence(span_of(&passage.tokens).line, passage.number);
    let decided = match hedges::decide(&passage.tokens, title) {
        Ok(decided) => decided,
        Err(fault) => return draft.faults.push(fault),
    };
    decided.left_out.iter().for_each(|words| draft.leave_out(words));
    // "Always add acid to water" is a rule, and no step.
    let is_rule = grammar::Cursor::new(&decided.tokens).sees("always|remember , always")
        && !grammar::has_quantity(&decided.tokens);
    if is_rule || !decided.tokens.iter().any(Token::is_word) {
        return;
    }
    if grammar::gives_amount(&decided.tokens) && crate::lenience::is_usage(draft, &decided.tokens) {
        return draft.pass_over(span_of(&decided.tokens), &quote(&decided.tokens));
    }
    let tokens = grammar::voice::imperative(&decided.tokens);
    naming::announced(&tokens).into_iter().for_each(|name| draft.begin_making(name));
    if begins_another_solution(draft, &tokens) {
        draft.start_afresh();
    }
    crate::calculate::sentence(draft, &tokens);
    naming::given(&tokens).iter().for_each(|name| draft.christen(name));
}

/// "Weigh 3 g of KCl and make up to 100 mL" cannot be about what has just been made up to as much.
fn begins_another_solution(draft: &Draft, tokens: &[Token]) -> bool {
    let opens = |words| grammar::Cursor::new(tokens).sees(words);
    let has_no_room = || match (draft.last_measure(), grammar::top_up(tokens, None)) {
        (Some(Measure::UpTo(held)), Some((_, ml))) => ml <= held,
        _ => false,
    };
    opens("separately dissolve|separately , dissolve") || opens("weigh|then weigh") && has_no_room()
}

/// Carries out each clause of a sentence that leaves nothing to be calculated.
pub(crate) fn plain_sentence(draft: &mut Draft, tokens: &[Token]) {
    for clause in grammar::clauses(tokens) {
        let done = clause.and_then(|clause| {
            let tokens = clause.tokens.clone();
            handover::claim(draft, &clause)
                .unwrap_or_else(|| verbs::apply(draft, clause))
                .map_err(|fault| Unread { tokens, fault })
        });
        if let Err(fault) = done.or_else(|unread| last_resorts(draft, unread))
            && !follows_on(&fault, &draft.faults)
        {
            draft.faults.push(fault);
        }
    }
}

fn last_resorts(draft: &mut Draft, unread: Unread) -> Outcome {
    let tokens = unread.tokens.clone();
    handover::instead(draft, unread)
        .or_else(|fault| crate::lenience::excuse(draft, Unread { tokens, fault }))
}

/// Whether it may be no more than the result of a step that could not be read.
pub(crate) fn follows_on(fault: &Fault, earlier: &[Fault]) -> bool {
    let is_about_state = matches!(fault.code, Code::EmptyVessel | Code::CannotDissolve);
    is_about_state && earlier.iter().any(|own| own.span < fault.span)
}
