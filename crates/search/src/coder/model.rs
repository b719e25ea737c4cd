//! A language model as the coder, and as the auditor of the frames.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{BuiltIn, Coder, Revision, Situation, Wanted};
use crate::auditor::Audit;
use crate::knowledge::Base;
use crate::notebook::Entry;
use crate::program::{Stage, stage_name};
use crate::{Frame, Program, Recording, Routines};

const WRITING: &str = include_str!("model.md");
const AUDITING: &str = "You audit a robot program whose run failed. The message is a JSON object of data, and then a picture of the \
    bench at the end of each of some stages. Do not trust the program's verifiers. Reply with one JSON object and nothing else, \
    like {\"reason\": \"one sentence on what went wrong\", \"stage\": 2}, where `stage` is the first that did not do what it \
    intended, counted from 1.";
/// The most tokens in one reply, and the fewest that are worth asking for.
const REPLY_TOKENS: [u64; 2] = [2048, 128];
const MOST_FRAMES: usize = 6;
const MOST_STAGES: usize = 99;
/// After so many replies in a row that cannot be used, it is asked no more for that failure.
const TRIES: usize = 3;

/// The model itself.
pub trait Oracle {
    /// Its reply, and the tokens that went in and came out.
    fn ask(&self, question: &Question) -> Result<(String, [u64; 2]), String>;
}

pub struct Question<'a> {
    pub instructions: String,
    pub data: String,
    pub frames: Vec<&'a Frame>,
    /// Of the reply, as a JSON schema.
    pub schema: Value,
    pub most_tokens: u32,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub requests: usize,
    pub cap: u64,
    /// A request was not made, as it might have passed the cap.
    pub is_capped: bool,
}

pub struct ModelCoder<'a> {
    pub oracle: &'a dyn Oracle,
    pub instruction: &'a str,
    pub routines: &'a Routines,
    pub base: &'a Base,
    /// It says what to measure, where it understands the instruction.
    pub surveyor: Option<BuiltIn<'a>>,
    pub tokens: Tokens,
}

#[derive(Deserialize)]
struct Written {
    why: String,
    stages: Vec<WrittenStage>,
}

#[derive(Deserialize)]
struct WrittenStage {
    name: String,
    code: String,
}

#[derive(Deserialize)]
struct Opinion {
    reason: String,
    stage: usize,
}

impl ModelCoder<'_> {
    /// None if the cap is near, or the reply is not as it should be.
    fn ask<T: DeserializeOwned>(
        &mut self,
        instructions: String,
        data: &Value,
        frames: Vec<&Frame>,
        schema: Value,
    ) -> Result<Option<T>, String> {
        // No tokenizer takes fewer than about three bytes for a token of code, or more than this for a small picture.
        const PICTURE: u64 = 1000;
        let data = data.to_string();
        let foreseen = (instructions.len() + data.len()) as u64 / 3 + PICTURE * frames.len() as u64;
        let room =
            self.tokens.cap.saturating_sub(self.tokens.input + self.tokens.output + foreseen);
        if room < REPLY_TOKENS[1] {
            self.tokens.is_capped = true;
            return Ok(None);
        }
        let question = Question {
            instructions,
            data,
            frames,
            schema,
            most_tokens: room.min(REPLY_TOKENS[0]) as u32,
        };
        let (text, [input, output]) = self.oracle.ask(&question)?;
        // A server that does not count is charged by the estimate.
        self.tokens.input += if input == 0 { foreseen } else { input };
        self.tokens.output += if output == 0 { text.len() as u64 / 3 } else { output };
        self.tokens.requests += 1;
        let from =
            |(at, _)| serde_json::Deserializer::from_str(&text[at..]).into_iter().next()?.ok();
        Ok(text.match_indices('{').take(20).find_map(from))
    }

    /// The stages after `kept`.
    fn stages(
        &mut self,
        situation: &Situation,
        mut data: Value,
        kept: &[Stage],
    ) -> Result<Option<(Program, String)>, String> {
        let tried = situation
            .history
            .iter()
            .filter(|own| matches!(own, Entry::Hypothesis { .. } | Entry::Verdict { .. }));
        data["task"] = json!(self.instruction);
        data["knowledge"] = json!(self.base.in_words());
        data["a_verified_program"] =
            json!(self.base.nearest_program(self.instruction).map(listing));
        data["measurements"] = json!(
            situation
                .grounding
                .0
                .iter()
                .map(|(thing, own)| (
                    thing,
                    own.iter()
                        .map(|(name, own)| (name, own.value.map(|own| (1e3 * own).round() / 1e3)))
                        .collect::<std::collections::BTreeMap<_, _>>()
                ))
                .collect::<std::collections::BTreeMap<_, _>>()
        );
        data["already_tried"] = json!(tried.rev().take(8).collect::<Vec<_>>());
        let text = json!({ "type": "string" });
        let schema = object(
            json!({ "why": text, "stages": { "type": "array", "items": object(json!({ "name": text, "code": text })) } }),
        );
        for _ in 0..TRIES {
            let written = self.ask::<Written>(
                format!("{WRITING}{}", self.routines.summary()),
                &data,
                Vec::new(),
                schema.clone(),
            )?;
            if let Some(Written { why, stages }) = written.filter(|own| !own.stages.is_empty()) {
                let stages = (kept.len()..MOST_STAGES).zip(stages).map(|(at, own)| Stage {
                    // It may copy the numbers of the stages that it was shown.
                    name: stage_name(
                        at,
                        MOST_STAGES,
                        own.name.trim_start_matches(char::is_numeric),
                    ),
                    code: own.code,
                    choice: None,
                });
                let stages = kept.iter().cloned().chain(stages).collect();
                let program = Program {
                    instruction: self.instruction.into(),
                    stages,
                    routines: self.routines.clone(),
                };
                return Ok(Some((program, why.chars().take(600).collect())));
            }
            data["note"] =
                json!("The last reply was not one whole JSON object with stages. Keep it short.");
        }
        Ok(None)
    }
}

impl Coder for ModelCoder<'_> {
    fn probe(&self) -> Option<(Program, Wanted)> {
        self.surveyor.as_ref()?.probe()
    }

    fn write(&mut self, situation: &Situation) -> Result<(Program, String), String> {
        let written = self.stages(situation, json!({}), &[])?;
        written.ok_or_else(|| {
            if self.tokens.is_capped {
                "the cap on tokens leaves no room for a first program"
            } else {
                "the model gave no program"
            }
            .into()
        })
    }

    fn revise(
        &mut self,
        situation: &Situation,
        program: &Program,
        audit: &Audit,
    ) -> Result<Option<Revision>, String> {
        let first = audit.stage.unwrap_or(0).min(program.stages.len());
        let data = json!({ "program": listing(program), "failure": audit.reason, "first_stage_to_write": first + 1 });
        let written = self.stages(situation, data, &program.stages[..first])?;
        Ok(written
            .filter(|own| own.0 != *program)
            .map(|(program, change)| Revision { program, change }))
    }

    fn audit(
        &mut self,
        program: &Program,
        recording: &Recording,
        by_rules: Audit,
    ) -> Result<Audit, String> {
        let shown = || {
            recording
                .stages
                .iter()
                .skip(recording.stages.len().saturating_sub(MOST_FRAMES))
                .filter(|own| own.frame.is_some())
        };
        let names: Vec<_> = shown().map(|own| &own.name).collect();
        let data = json!({ "task": self.instruction, "program": listing(program), "ending": recording.to_string(), "sensors": by_rules.reason, "pictures": names });
        let schema =
            object(json!({ "reason": { "type": "string" }, "stage": { "type": "integer" } }));
        let opinion = self.ask::<Opinion>(
            AUDITING.into(),
            &data,
            shown().flat_map(|own| &own.frame).collect(),
            schema,
        )?;
        // A stage that never ran cannot be the first at fault.
        let Some(Opinion { reason, stage }) =
            opinion.filter(|own| (1..=recording.stages.len()).contains(&own.stage))
        else {
            return Ok(by_rules);
        };
        let mut verdicts = by_rules.verdicts;
        verdicts.get_mut(stage - 1).into_iter().for_each(|own| *own = "fail".into());
        let reason = format!(
            "{}; by the frames, {}",
            by_rules.reason,
            reason.chars().take(400).collect::<String>()
        );
        Ok(Audit { stage: Some(stage - 1), reason, verdicts, diagnosis: by_rules.diagnosis })
    }
}

fn listing(program: &Program) -> Value {
    program.stages.iter().map(|own| json!({ "name": own.name, "code": own.code })).collect()
}

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|own| own.keys()).collect();
    json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
}
