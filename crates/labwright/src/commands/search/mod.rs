//! Searches for a program that does a task, and tests it once.

mod journal;
mod options;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use labwright_harness::score::Results;
use labwright_harness::{AnyTask, Outcome, Split, report};
use labwright_search::knowledge::{Base, Store};
use labwright_search::{BuiltIn, Found, Goal, ModelCoder, Part, Routines, Search, Tokens};
use serde::Serialize;
use serde_json::{Value, json};

use super::evaluate::{clips, score};
use super::knowledge::checked;
use crate::output::{File, Output, undivided};
use crate::policy::Stagehand;
use crate::stored::{REPORT, RESULTS};
use crate::{Error, Model, Observer, Source, json_bytes};
use journal::{Journal, ROLLOUTS};
pub use options::SearchOptions;

/// The base as the search found it, which is what a resumed one goes on with.
const KNOWLEDGE: &str = "knowledge";

#[derive(Debug, Serialize)]
pub struct Searched {
    pub rollouts_used: usize,
    /// Of the test.
    #[serde(flatten)]
    pub results: Results,
    /// How the program was found: its coder, the base's hash, the stages and the notebook.
    pub search: Value,
}

/// The same call goes on from where an earlier one was stopped.
pub fn search(
    source: &Source,
    options: &SearchOptions,
    observer: Observer,
) -> Result<Searched, Error> {
    let task = admit(source, options)?;
    let (terms, test) = (task.terms(), options.test());
    let without: BTreeSet<_> = options.without.iter().copied().collect();
    let routines = options
        .routines
        .as_deref()
        .map_or_else(|| Ok(Routines::default()), Routines::read)
        .map_err(Error::Refused)?;
    let store = options.knowledge.as_deref().map(Store::open).transpose()?;
    let given =
        if without.contains(&Part::Knowledge) { Base::default() } else { checked(store.as_ref())? };
    let reading = task.lab().map(|own| own.reading()).transpose();
    let goal = reading.and_then(|own| Goal::of(&terms.instruction, own.as_ref()));
    if let (Err(why), None) = (&goal, &options.model) {
        return Err(Error::Refused(format!(
            "the built-in coder cannot write a program for {}: {why}\nA language model may, with --model.",
            terms.name
        )));
    }
    let model = options.model.clone().map(|name| Model {
        name,
        url: options.model_url.clone(),
        timeout_s: options.model_timeout,
    });
    let client = model.as_ref().map(Model::client).transpose()?;
    let patience = Duration::from_secs_f64(crate::policy::DEFAULT_TIMEOUT_S);
    let stagehand = Stagehand::new(
        &test.placement.interpreter(),
        options.perception,
        options.segmenter.as_deref(),
        patience,
    )?;

    let identity =
        labwright_harness::hash([json!([options, terms.name, terms.hash, routines.0]).to_string()]);
    let output = Output::claim(&options.output, &format!("search {identity}"), &[REPORT, RESULTS])?;
    let output =
        output.reserve(&[ROLLOUTS, KNOWLEDGE, SearchOptions::PROGRAM, SearchOptions::TEST])?;
    let kept = output.folder().join(KNOWLEDGE);
    let base = undivided(|| Store::open_or_create(&kept, &given))?.read()?;
    let journal = Journal {
        output: &output,
        task: &task,
        stagehand,
        options,
        client,
        replies: 0.into(),
        observer,
    };
    let has_stages = !without.contains(&Part::Stages);
    let built_in = goal.and_then(|own| {
        BuiltIn::new((&terms.instruction, own), &routines, &base, has_stages, options.seed.into())
    });
    let run = |coder| {
        Search {
            coder,
            proving: &journal,
            scenes: options.scenes,
            budget: options.budget,
            without: &without,
        }
        .run()
        .map_err(Error::Outside)
    };
    let (mut modelled, mut composing);
    let (found, tokens) = if model.is_some() {
        let tokens = Tokens { cap: options.max_tokens, ..Tokens::default() };
        modelled = ModelCoder {
            oracle: &journal,
            instruction: &terms.instruction,
            routines: &routines,
            base: &base,
            surveyor: built_in.ok(),
            tokens,
        };
        (run(&mut modelled)?, Some(modelled.tokens))
    } else {
        composing = built_in.map_err(Error::Refused)?;
        (run(&mut composing)?, None)
    };

    keep_program(&output, &found)?;
    let learned = pass_on(store.filter(|_| !options.frozen), &found, &identity)?;
    let results = score(vec![task.clone()], &test, observer)?;
    let search = json!({
        "coder": options.model.as_deref().unwrap_or("built-in"),
        "without": without,
        "budget": options.budget,
        "rollouts_used": found.rollouts_used,
        "training": found.passed,
        "tokens": tokens,
        "knowledge": base.hash(),
        "knowledge_after": learned,
        "program": output.folder().join(SearchOptions::PROGRAM),
        "stages": found.program.stages,
        "notebook": found.notebook,
    });
    let searched = Searched { rollouts_used: found.rollouts_used, results, search };
    let page = page(&output, &searched, observer)
        .map_err(|error| Error::Outside(format!("cannot make the report: {error}")))?;
    drop(journal);
    output
        .write(&[(REPORT.into(), page.into()), (RESULTS.into(), json_bytes(&searched))])
        .map(|()| searched)
}

/// All that would be refused at the test is refused before any rollout.
fn admit(source: &Source, options: &SearchOptions) -> Result<AnyTask, Error> {
    crate::count("rollouts", options.budget, 100_000)?;
    crate::count("training scenes", options.scenes, 100_000)?;
    super::admit_range(options.starts.first, options.episodes, 1)?;
    if options.starts.split == Split::Train {
        return Err(Error::Usage(
            "the test must be on scenes that the search has not seen, so not on `train`".into(),
        ));
    }
    let place = |folder: &Path| folder.canonicalize().ok();
    if options
        .knowledge
        .as_deref()
        .and_then(place)
        .is_some_and(|own| Some(own) == place(&options.output))
    {
        return Err(Error::Usage("the results cannot go in the base's own folder".into()));
    }
    let mut tasks = options.bridge.tasks(std::slice::from_ref(source))?;
    let task = tasks.pop().filter(|_| tasks.is_empty()).ok_or_else(|| {
        Error::Usage("`search` takes one task, and that is a family of them".into())
    })?;
    if let AnyTask::Bridged(own) = &task {
        own.admit(&options.starts.clone().into(), options.episodes).map_err(Error::Refused)?;
    }
    Ok(task)
}

/// A program that has been edited since is its user's, and is not replaced.
fn keep_program(output: &Output, found: &Found) -> Result<(), Error> {
    let folder = output.folder().join(SearchOptions::PROGRAM);
    let files: Vec<File> =
        found.program.files().into_iter().map(|(name, text)| (name, text.into())).collect();
    match files
        .iter()
        .find(|(name, bytes)| std::fs::read(folder.join(name)).is_ok_and(|own| own != *bytes))
    {
        Some((name, _)) => Err(Error::WouldOverwrite(folder.join(name))),
        None => output.put_all(&format!("{}/", SearchOptions::PROGRAM), &files),
    }
}

/// Adds what the training rollouts showed, and gives the base's new hash.
fn pass_on(store: Option<Store>, found: &Found, identity: &str) -> Result<Option<String>, Error> {
    let Some(store) = store.filter(|own| matches!(own.is_frozen(), Ok(false))) else {
        return Ok(None);
    };
    let [passed, tried] = found.passed;
    let learn = |base: &mut Base| {
        base.learn(&format!("search-{identity:.8}"), &found.lessons);
        if passed == tried && tried > 1 {
            base.keep(&found.program);
        }
    };
    Ok(Some(undivided(|| store.change(learn))?.hash()))
}

/// With a video of the first episode that passed, and of the first that did not.
fn page(
    output: &Output,
    Searched { results, search, .. }: &Searched,
    observer: Observer,
) -> std::io::Result<String> {
    let first = |has_passed| {
        results
            .episodes
            .iter()
            .find(|own| (own.outcome == Outcome::Success) == has_passed && own.simulated_s > 0.0)
    };
    let shown: Vec<_> = [true, false].into_iter().filter_map(first).collect();
    report::search(
        results,
        search,
        &clips(&output.folder().join(SearchOptions::TEST), results, &shown, observer)?,
    )
}
