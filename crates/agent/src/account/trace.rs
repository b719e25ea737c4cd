//! Reads what Codex CLI and Claude Code print as they work. Any other line is passed over.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Bill, Tokens};

const CODEX_TOOLS: [&str; 4] = ["command_execution", "mcp_tool_call", "file_change", "web_search"];

#[derive(Debug, Default)]
pub struct Trace {
    is_known: bool,
    /// When each tool that is running began.
    open: BTreeMap<String, f64>,
    closed: Vec<[f64; 2]>,
    /// By each request's id.
    requests: BTreeMap<String, Bill>,
    /// What the agent gives at its end.
    totals: Vec<Bill>,
    pub last_message: Option<String>,
    /// What it last said had gone wrong.
    pub last_error: Option<String>,
}

impl Trace {
    /// A line of its standard output, and when that came.
    pub fn follow(&mut self, line: &[u8], at_s: f64) {
        let Some(event) = object(line) else { return };
        match event["type"].as_str().unwrap_or_default() {
            "thread.started" => self.is_known = true,
            "item.started" if CODEX_TOOLS.iter().any(|own| event["item"]["type"] == *own) => {
                self.open.insert(event["item"]["id"].to_string(), at_s);
            }
            "item.completed" if event["item"]["type"] == "agent_message" => {
                self.last_message = text(&event["item"]["text"]);
            }
            "item.completed" => self.close(&event["item"]["id"], at_s),
            "turn.completed" => {
                self.totals =
                    vec![Bill { tokens: codex_tokens(&event["usage"]), ..Bill::default() }];
            }
            "turn.failed" => self.last_error = text(&event["error"]["message"]),
            "assistant" => self.follow_claude(&event["message"], at_s),
            "user" => {
                blocks(&event["message"]).for_each(|own| self.close(&own["tool_use_id"], at_s))
            }
            "result" if event["modelUsage"].is_object() => self.conclude_claude(&event),
            _ => {}
        }
    }

    /// A line of Codex's own record, which has each request even if the run was killed.
    pub(crate) fn follow_rollout(&mut self, line: &[u8]) {
        let Some(event) = object(line).filter(|own| own["type"] == "token_usage_record") else {
            return;
        };
        let own = &event["payload"];
        let tokens = codex_tokens(&own["usage"]);
        let bill = Bill { model: text(&own["model"]), tokens, hour_share: 0.0, is_single: true };
        self.requests.insert(own["response_id"].to_string(), bill);
    }

    /// `model` is the one that was asked for, for a trace that names none.
    pub(crate) fn bills(&self, model: Option<&str>) -> Vec<Bill> {
        let sum = |all: &[Bill]| all.iter().map(|own| own.tokens).sum::<Tokens>().total();
        let requests: Vec<_> = self.requests.values().cloned().collect();
        // Claude Code's requests have only the opening count of their output.
        let are_whole = self.totals.iter().all(|own| own.model.is_none())
            && sum(&requests) >= sum(&self.totals);
        let mut bills = if are_whole { requests } else { self.totals.clone() };
        bills.retain(|own| own.tokens.total() > 0);
        for own in &mut bills {
            own.model = own.model.take().or(model.map(Into::into));
        }
        bills
    }

    pub fn is_partial(&self) -> bool {
        self.is_known && self.totals.is_empty()
    }

    /// When tools were running; none if this is no trace.
    pub fn tools(&self, end_s: f64) -> Option<Vec<[f64; 2]>> {
        let open = self.open.values().map(|own| [*own, end_s]);
        self.is_known.then(|| self.closed.iter().copied().chain(open).collect())
    }

    fn close(&mut self, id: &Value, at_s: f64) {
        self.closed.extend(self.open.remove(&id.to_string()).map(|began| [began, at_s]));
    }

    /// Each block of a message comes on a line of its own, with the same id and usage.
    fn follow_claude(&mut self, message: &Value, at_s: f64) {
        let usage = &message["usage"];
        if !usage.is_object() {
            return;
        }
        self.is_known = true;
        let names = [
            "input_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
            "output_tokens",
        ];
        let (model, tokens) = (text(&message["model"]), claude_tokens(usage, names));
        let bill = Bill { model, tokens, hour_share: hour_share(usage), is_single: true };
        self.requests.insert(message["id"].to_string(), bill);
        for block in blocks(message) {
            if block["type"] == "tool_use" {
                self.open.insert(block["id"].to_string(), at_s);
            }
            self.last_message = text(&block["text"]).or(self.last_message.take());
        }
    }

    fn conclude_claude(&mut self, result: &Value) {
        let names =
            ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"];
        let bill = |(name, usage): (&String, &Value)| Bill {
            model: text(&usage["canonicalModel"]).or(Some(name.clone())),
            tokens: Tokens {
                reasoning: count(&usage["thinkingTokens"]),
                ..claude_tokens(usage, names)
            },
            hour_share: hour_share(&result["usage"]),
            is_single: false,
        };
        self.totals = result["modelUsage"].as_object().into_iter().flatten().map(bill).collect();
        self.is_known = true;
        let said =
            if result["is_error"] == true { &mut self.last_error } else { &mut self.last_message };
        *said = text(&result["result"]);
    }
}

fn object(line: &[u8]) -> Option<Value> {
    line.starts_with(b"{").then(|| serde_json::from_slice(line).ok()).flatten()
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    const LONGEST: usize = 4000;
    value.as_str().map(|own| own.chars().take(LONGEST).collect())
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

fn codex_tokens(usage: &Value) -> Tokens {
    Tokens {
        input: count(&usage["input_tokens"]),
        cached: count(&usage["cached_input_tokens"]),
        cache_write: count(&usage["cache_write_input_tokens"]),
        output: count(&usage["output_tokens"]),
        reasoning: count(&usage["reasoning_output_tokens"]),
    }
}

/// Claude's count of input leaves the cache out.
fn claude_tokens(usage: &Value, names: [&str; 4]) -> Tokens {
    let [fresh, cached, cache_write, output] = names.map(|own| count(&usage[own]));
    let input = fresh.saturating_add(cached).saturating_add(cache_write);
    Tokens { input, cached, cache_write, output, reasoning: 0 }
}

fn hour_share(usage: &Value) -> f64 {
    let [brief, hour] = ["ephemeral_5m_input_tokens", "ephemeral_1h_input_tokens"]
        .map(|own| count(&usage["cache_creation"][own]) as f64);
    hour / (brief + hour).max(1.0)
}
