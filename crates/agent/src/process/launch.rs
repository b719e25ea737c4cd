//! The kinds of agent, and the command line of each.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde_json::json;

use super::Python;

pub(super) const CODEX_KEYS: [&str; 2] = ["CODEX_API_KEY", "OPENAI_API_KEY"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Agent {
    Codex,
    Claude,
    /// The script in `examples/agent`.
    Reference,
    Line(String),
}

#[derive(Debug, Clone)]
pub struct Launch {
    pub agent: Agent,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub model_url: Option<String>,
    /// Registers the MCP server with the agent.
    pub mcp: bool,
    /// The names of further variables to pass on. Their values are treated as keys.
    pub pass_env: Vec<String>,
    pub allow: Vec<PathBuf>,
    /// Never readable, wherever they are.
    pub hidden: Vec<PathBuf>,
    pub confine: bool,
}

impl Launch {
    pub(super) fn arguments(&self, python: &Python, workspace: &Path) -> Vec<String> {
        let server = json!({ "command": python.program, "args": [workspace.join("robot_mcp.py")] });
        let server = self.mcp.then_some(server);
        match &self.agent {
            Agent::Codex => self.codex_arguments(server),
            Agent::Claude => self.claude_arguments(server),
            Agent::Reference => words(if self.mcp { "agent --mcp" } else { "agent" }),
            Agent::Line(line) => vec!["-c".into(), line.clone()],
        }
    }

    /// Its own sandbox is off, as it runs inside ours. A JSON string or list is also a TOML one.
    fn codex_arguments(&self, server: Option<serde_json::Value>) -> Vec<String> {
        let Launch { model, effort, model_url, .. } = self;
        let mut settings = words(
            "analytics.enabled=false check_for_update_on_startup=false features.plugins=false \
             model_reasoning_summary=\"detailed\"",
        );
        settings.extend(effort.iter().map(|own| format!("model_reasoning_effort={}", json!(own))));
        if let Some(url) = model_url {
            settings.push("model_provider=\"given\"".into());
            settings.push(format!(
                "model_providers.given={{name=\"given\",wire_api=\"responses\",env_key=\"{}\",base_url={}}}",
                CODEX_KEYS[0],
                json!(url)
            ));
        }
        settings.extend(server.map(|own| {
            format!(
                "mcp_servers.robot={{command={},args={},required=true,tool_timeout_sec=600,\
                 default_tools_approval_mode=\"approve\"}}",
                own["command"], own["args"]
            )
        }));
        let mut all = words("exec --skip-git-repo-check -s danger-full-access --json");
        all.extend(model.iter().map(|own| format!("--model={own}")));
        all.extend(settings.into_iter().flat_map(|own| ["-c".into(), own]).chain(words("-")));
        all
    }

    /// Tools are allowed by name, since it refuses to skip permissions when it runs as root.
    fn claude_arguments(&self, server: Option<serde_json::Value>) -> Vec<String> {
        let mut all = words(
            "-p --output-format stream-json --verbose --no-session-persistence \
             --disable-slash-commands --strict-mcp-config \
             --allowedTools=Bash,Read,Write,Edit,Glob,Grep,mcp__robot",
        );
        all.extend(self.model.iter().map(|own| format!("--model={own}")));
        all.extend(self.effort.iter().map(|own| format!("--effort={own}")));
        all.extend(
            server.map(|own| format!("--mcp-config={}", json!({ "mcpServers": { "robot": own } }))),
        );
        all
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(Into::into).collect()
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Codex => f.pad("codex"),
            Self::Claude => f.pad("claude"),
            Self::Reference => f.pad("reference"),
            Self::Line(line) => write!(f, "cmd:{line}"),
        }
    }
}

impl FromStr for Agent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let line = text.strip_prefix("cmd:").filter(|own| !own.trim().is_empty());
        let named = [Self::Codex, Self::Claude, Self::Reference];
        let named = named.into_iter().find(|own| own.to_string() == text);
        named
            .or(line.map(|own| Self::Line(own.into())))
            .ok_or("an agent is codex, claude, reference or cmd:SHELL LINE")
    }
}
