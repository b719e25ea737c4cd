//! Each rollout and each reply of a model as a file, so that a search that is run again repeats none.

use std::sync::atomic::{AtomicUsize, Ordering};

use labwright_adapters::chat::{ChatError, Client, Message, Part, Request, Speaker};
use labwright_harness::{AnyTask, Outcome, Progress, Split, Stage, Start};
use labwright_search::{Frame, Notebook, Oracle, Program, Proving, Question, Rollout};
use labwright_sim::look::Image;
use serde::{Deserialize, Serialize};

use super::SearchOptions;
use crate::output::Output;
use crate::policy::Stagehand;
use crate::{Observer, json_bytes, stored};

pub(super) const ROLLOUTS: &str = "rollouts";
const VERSION: u32 = 1;

pub(super) struct Journal<'a> {
    pub output: &'a Output,
    pub task: &'a AnyTask,
    pub stagehand: Stagehand,
    pub options: &'a SearchOptions,
    pub client: Option<Client>,
    pub replies: AtomicUsize,
    pub observer: Observer<'a>,
}

/// What was asked, as a hash, and what came of it.
#[derive(Serialize, Deserialize)]
struct Page<T> {
    version: u32,
    asked: String,
    answer: T,
}

impl Journal<'_> {
    fn recall<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        name: &str,
        asked: String,
        find_out: impl FnOnce() -> Result<T, String>,
    ) -> Result<T, String> {
        let name = format!("{ROLLOUTS}/{name}.json");
        let earlier = stored::read::<Page<T>>(&self.output.folder().join(&name), VERSION).ok();
        if let Some(page) = earlier.filter(|own| own.asked == asked) {
            return Ok(page.answer);
        }
        let page = Page { version: VERSION, asked, answer: find_out()? };
        self.put(name, json_bytes(&page)).map(|()| page.answer)
    }

    fn put(&self, name: String, bytes: Vec<u8>) -> Result<(), String> {
        self.output.put_all("", &[(name, bytes)]).map_err(|own| own.to_string())
    }
}

impl Proving for Journal<'_> {
    fn roll(&self, number: usize, program: &Program, scene: usize) -> Result<Rollout, String> {
        let SearchOptions { seed, scenes, starts, budget, .. } = self.options;
        let start = Start {
            split: Split::Train,
            index: u64::from(*seed) * *scenes as u64 + scene as u64,
            salt: starts.salt.clone().unwrap_or_default(),
        };
        let rollout = self.recall(
            &number.to_string(),
            format!("{} {scene} {}", program.hash(), labwright_harness::engine().hash),
            || {
                let (played, recording) = self.stagehand.play(program, (self.task, &start), true);
                let passed = played.result.outcome == Outcome::Success;
                for (stage, frame) in (1..)
                    .zip(&recording.stages)
                    .filter_map(|(at, own)| Some((at, own.frame.as_ref().filter(|_| !passed)?)))
                {
                    self.put(format!("{ROLLOUTS}/{number}-{stage}.jpg"), jpeg(frame)?)?;
                }
                Ok(Rollout { passed, recording })
            },
        );
        (self.observer)(Progress { stage: Stage::Rollouts, done: number, total: *budget });
        rollout
    }

    fn write_down(&self, notebook: &Notebook) -> Result<(), String> {
        self.put(
            format!("{ROLLOUTS}/notebook.json"),
            json_bytes(&serde_json::json!({ "version": VERSION, "notebook": notebook })),
        )
    }
}

impl Oracle for Journal<'_> {
    fn ask(
        &self,
        Question { instructions, data, frames, schema, most_tokens }: &Question,
    ) -> Result<(String, [u64; 2]), String> {
        let client = self.client.as_ref().ok_or("no model was given")?;
        // The frames are left out of what was asked, as a rollout that is recalled has none.
        let name = format!("reply-{}", 1 + self.replies.fetch_add(1, Ordering::Relaxed));
        self.recall(&name, labwright_harness::hash([instructions]), || {
            let send = |frames: &[&Frame]| {
                let pictures = frames.iter().filter_map(|own| jpeg(own).ok()).map(Part::Jpeg);
                let messages = vec![Message {
                    speaker: Speaker::User,
                    parts: [Part::Text(data.clone())].into_iter().chain(pictures).collect(),
                }];
                client.send(&Request {
                    instructions: instructions.clone(),
                    messages,
                    schema: Some(schema.clone()),
                    most_tokens: *most_tokens,
                })
            };
            let reply =
                match send(frames) {
                    // A model that takes no pictures audits by the words alone.
                    Err(
                        ChatError::Rejected { .. } | ChatError::Unavailable { status: 500, .. },
                    ) if !frames.is_empty() => send(&[]),
                    other => other,
                };
            reply
                .map(|own| (own.text, [own.input_tokens, own.output_tokens]))
                .map_err(|own| client.explain(&own))
        })
    }
}

fn jpeg(frame: &Frame) -> Result<Vec<u8>, String> {
    let [width, height] = Frame::SIZE;
    labwright_adapters::jpeg(&Image { width, height, rgb: frame.0.clone(), ..Image::default() })
        .map_err(|own| format!("cannot encode a picture: {own}"))
}
