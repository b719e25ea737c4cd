//! A language model may rewrite the lines that the reader cannot use.
//!
//! Nothing that it says is trusted. A rewrite must be `faithful` to its line, and is then read and
//! validated like any other text.

mod faithful;
mod figures;
mod question;
mod stretch;
mod vocabulary;

use labwright_world::Catalogue;
use serde::{Deserialize, Serialize};

use crate::{Assumption, Check, Diagnostic, Role, compile};
use faithful::Context;
pub use question::{INSTRUCTIONS, Proposal, Question, Unreadable};
use stretch::{Page, Stretch};

/// Further tries at a line, after the first.
pub const REPAIRS: usize = 2;
/// Lines in one question.
const BATCH: usize = 10;
/// The codes of words that were not understood. Any other fault is the protocol's own.
const UNREAD: [&str; 2] = ["unknown-verb", "unread-words"];

pub trait Rewriter {
    fn name(&self) -> &str;
    /// An error is a sentence on why there is no answer at all.
    fn rewrite(&self, question: &Question) -> Result<Vec<Proposal>, String>;
}

/// A line in a model's words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    pub line: usize,
    pub was: String,
    pub now: String,
    pub model: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Assisted {
    /// With the rewrites made, and every line where it was.
    pub text: String,
    pub rewrites: Vec<Rewrite>,
    /// One for each line that is still unread, on why its rewrite was not used.
    pub refusals: Vec<Diagnostic>,
}

/// How the work on one stretch stands.
struct Case {
    stretch: Stretch,
    /// The latest rewrite that is faithful and can be read.
    accepted: Option<String>,
    /// The latest of any kind.
    tried: Option<String>,
    /// With `tried`, or else with the stretch itself. Empty once it is settled.
    problems: Vec<String>,
}

impl Rewrite {
    pub fn assumption(&self) -> Assumption {
        let Self { line, was, now, model } = self;
        Assumption { line: *line, message: format!("{model} rewrote “{was}” as “{now}”") }
    }
}

/// Asks nothing of the model if the reader understands every line.
pub fn assist(text: &str, catalogue: &Catalogue, model: &dyn Rewriter) -> Result<Assisted, String> {
    let check = compile(text, catalogue).check;
    if !check.diagnostics.iter().any(is_unread) {
        return Ok(Assisted { text: text.into(), rewrites: Vec::new(), refusals: Vec::new() });
    }
    let page = Page::new(text);
    let context = Context::new(&check, catalogue);
    let open = |stretch: Stretch| {
        let problems = page.within(&stretch, &check.diagnostics).map(advice).collect();
        Case { stretch, accepted: None, tried: None, problems }
    };
    let unread = check.diagnostics.iter().filter(|own| is_unread(own));
    let mut cases: Vec<_> = page.stretches(unread).into_iter().map(open).collect();

    for _ in 0..=REPAIRS {
        let open: Vec<_> = (0..cases.len()).filter(|at| !cases[*at].problems.is_empty()).collect();
        let mut faithful = Vec::new();
        for batch in open.chunks(BATCH) {
            let proposals = model.rewrite(&Question::new(text, &cases, batch))?;
            for (&at, id) in batch.iter().zip(1..) {
                let proposal = proposals.iter().find(|own| own.id == id);
                faithful.extend(cases[at].consider(proposal, &context).then_some(at));
            }
        }
        if !faithful.is_empty() {
            read_again(&page, &check, &context, &mut cases, &faithful);
        }
    }
    Ok(conclude(&page, &cases, catalogue, model.name()))
}

impl Case {
    /// Whether there is a new rewrite that is faithful.
    fn consider(&mut self, proposal: Option<&Proposal>, context: &Context) -> bool {
        let Some(now) = proposal.and_then(|own| own.text(self.stretch.is_material)) else {
            // After a refusal, giving up is no news.
            if self.tried.is_none() && proposal.is_some() {
                self.problems.clear();
            }
            return false;
        };
        let verdict = faithful::check(&self.stretch.text, &now, context);
        self.tried = Some(now);
        verdict.map_err(|why| self.problems = vec![why]).is_ok()
    }
}

/// Reads the protocol with the `fresh` rewrites in it, and takes those that are now understood.
fn read_again(page: &Page, before: &Check, context: &Context, cases: &mut [Case], fresh: &[usize]) {
    let latest = cases.iter().enumerate().filter_map(|(at, case)| {
        let now = if fresh.contains(&at) { &case.tried } else { &case.accepted };
        Some((&case.stretch, now.as_deref()?))
    });
    let text = page.with(latest);
    let (rewritten, after) = (Page::new(&text), compile(&text, context.catalogue).check);
    let silenced = silenced_lines(before, &after, cases);
    for (order, &at) in fresh.iter().enumerate() {
        let next = fresh.get(order + 1).map_or(usize::MAX, |next| cases[*next].stretch.line);
        let case = &mut cases[at];
        let stretch = &case.stretch;
        let facts = |page: &Page| context.facts_in(&page.unheeded(stretch));
        let diagnostics: Vec<_> = rewritten.within(stretch, &after.diagnostics).collect();
        let misread = if facts(&rewritten) > facts(page) {
            Some("it turns an amount, a setting or a substance into a remark".into())
        } else if stretch.is_material && rewritten.has_step(stretch) {
            Some("it turns an item of the list of materials into a step".into())
        } else {
            let lost = silenced.iter().find(|line| (stretch.line..next).contains(line));
            lost.map(|line| format!("it makes line {line} read as a remark"))
        };
        if misread.is_none() && !diagnostics.iter().copied().any(is_unread) {
            case.accepted = case.tried.clone();
        }
        case.problems = misread.into_iter().chain(diagnostics.into_iter().map(advice)).collect();
    }
}

/// Lines that nobody rewrote, and that have ceased to count.
fn silenced_lines(before: &Check, after: &Check, cases: &[Case]) -> Vec<usize> {
    let counts = |role| !matches!(role, Role::Note | Role::Title);
    let counted = |line| {
        let at = before.lines.binary_search_by_key(&line, |own| own.line);
        at.is_ok_and(|at| counts(before.lines[at].role))
    };
    let is_rewritten = |line| cases.iter().any(|case| case.stretch.line == line);
    let idle = after.lines.iter().filter(|own| !counts(own.role)).map(|own| own.line);
    idle.filter(|line| counted(*line) && !is_rewritten(*line)).collect()
}

fn conclude(page: &Page, cases: &[Case], catalogue: &Catalogue, model: &str) -> Assisted {
    let accepted = || cases.iter().filter_map(|own| Some((&own.stretch, own.accepted.as_deref()?)));
    let text = page.with(accepted());
    let rewrites = accepted().map(|(stretch, now)| Rewrite {
        line: stretch.line,
        was: stretch.text.clone(),
        now: now.into(),
        model: model.into(),
    });
    let (rewritten, check) = (Page::new(&text), compile(&text, catalogue).check);
    let refusals = cases.iter().filter(|case| case.accepted.is_none()).filter_map(|case| {
        let unread = rewritten.within(&case.stretch, &check.diagnostics).next()?;
        let message = match (&case.tried, case.problems.first()) {
            (Some(tried), Some(why)) => {
                format!("{model} wrote “{tried}”, which is not used: {why}")
            }
            _ => format!("{model} could not put this into plain steps"),
        };
        let (code, hint) = ("rewrite-refused".into(), "reword the line yourself".into());
        Some(Diagnostic { code, message, hint, ..unread.clone() })
    });
    let (rewrites, refusals) = (rewrites.collect(), refusals.collect());
    Assisted { text, rewrites, refusals }
}

fn is_unread(diagnostic: &Diagnostic) -> bool {
    UNREAD.contains(&diagnostic.code.as_str())
}

fn advice(Diagnostic { message, hint, .. }: &Diagnostic) -> String {
    format!("{message} ({hint})")
}
