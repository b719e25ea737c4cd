//! Finds what an agent needs, and starts it with that alone.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, io};

use super::confinement::Confinement;
use super::launch::{Agent, CODEX_KEYS, Launch};
use super::needs::{Needs, SYSTEM_PATH};
use super::output::Following;
use super::warden::Warden;
use super::{Isolation, Python, Secrets};
use crate::Workspace;
use crate::account::Trace;

macro_rules! reference {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../examples/agent/", $name)))),*]
    };
}

const REFERENCE: [(&str, &str); 9] = reference!(
    "__main__.py",
    "arm.py",
    "blocks.py",
    "level.py",
    "link.py",
    "survey.py",
    "tabletop.py",
    "tasks.py",
    "throwing.py"
);
const CLAUDE_KEYS: [&str; 3] =
    ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
/// How a hosted model is reached.
const NETWORK: [&str; 6] =
    ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy"];
const CERTIFICATES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];

pub struct Launcher {
    launch: Launch,
    python: Python,
    program: PathBuf,
    needs: Needs,
    variables: BTreeMap<String, String>,
    pub(crate) secrets: Secrets,
    isolation: Isolation,
}

pub(crate) struct Running {
    warden: Warden,
    trace: Following<Trace>,
    last_complaint: Following<String>,
}

impl Launcher {
    /// Finds all that the agent needs, or says what is missing.
    pub fn new(launch: Launch, python: &Python) -> Result<Self, String> {
        let mut own = Self {
            python: python.clone(),
            program: "/bin/sh".into(),
            needs: Needs::of(python),
            variables: BTreeMap::new(),
            secrets: Secrets::default(),
            isolation: Isolation::here(launch.confine),
            launch: launch.clone(),
        };
        match &launch.agent {
            Agent::Codex => own.prepare_hosted(&CODEX_KEYS, "OPENAI_BASE_URL")?,
            Agent::Claude => own.prepare_hosted(&CLAUDE_KEYS, "ANTHROPIC_BASE_URL")?,
            Agent::Reference => own.prepare_reference()?,
            Agent::Line(line) => own.needs.add_line(line),
        }
        for name in &launch.pass_env {
            let value = own
                .pass(name)
                .ok_or_else(|| format!("{name} is not set, so it cannot be passed on"))?;
            own.secrets.add(&value);
        }
        for path in &launch.allow {
            path.metadata().map_err(|error| format!("cannot allow {}: {error}", path.display()))?;
            own.needs.add_file(path);
        }
        own.needs.hidden.extend(launch.hidden);
        Ok(own)
    }

    pub fn isolation(&self) -> &Isolation {
        &self.isolation
    }

    /// The agent as it was given, without any key.
    pub fn name(&self) -> String {
        String::from_utf8_lossy(&self.secrets.hidden_in(self.launch.agent.to_string().as_bytes()))
            .into()
    }

    pub(crate) fn model(&self) -> Option<&str> {
        self.launch.model.as_deref()
    }

    /// Times in its trace count from `began`.
    pub(crate) fn start(&self, workspace: &Workspace, began: Instant) -> io::Result<Running> {
        self.equip(workspace)?;
        let path = workspace.path();
        let mut command = Command::new(&self.program);
        command
            .args(self.launch.arguments(&self.python, path))
            .current_dir(path)
            .env_clear()
            .envs(self.environment(path));
        command
            .stdin(workspace.open_plain("PROMPT.md")?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let confinement = match self.isolation.confined {
            true => Confinement::new(path, &self.needs.readable, &self.needs.hidden)?,
            false => Confinement::NONE,
        };
        let [events, errors] =
            ["agent_events.jsonl", "agent_stderr.log"].map(|own| workspace.create(own));
        let (events, errors) = (events?, errors?);
        let mut warden = Warden::spawn(command, confinement)?;
        let child = &mut warden.child;
        let (output, complaints) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let follow =
            move |own: &mut Trace, line: &[u8]| own.follow(line, began.elapsed().as_secs_f64());
        let keep_last = |own: &mut String, line: &[u8]| {
            if !line.trim_ascii().is_empty() {
                *own = String::from_utf8_lossy(line.trim_ascii()).chars().take(300).collect();
            }
        };
        Ok(Running {
            warden,
            trace: Following::new(output, events, self.secrets.clone(), follow),
            last_complaint: Following::new(complaints, errors, self.secrets.clone(), keep_last),
        })
    }

    fn prepare_hosted(&mut self, keys: &[&str], url_variable: &str) -> Result<(), String> {
        let name = self.launch.agent.to_string();
        self.program =
            self.needs.add_program(&name).ok_or_else(|| format!("`{name}` is not on PATH\nInstall it, or try `--agent reference`, which needs no model."))?;
        let given: Vec<_> = keys.iter().filter_map(|own| self.pass(own)).collect();
        if given.is_empty() {
            let keys = keys.join(" or ");
            return Err(format!(
                "{name} needs a key in {keys}; a trial does not use its stored login"
            ));
        }
        given.iter().for_each(|own| self.secrets.add(own));
        if self.launch.agent == Agent::Codex {
            self.variables.insert(CODEX_KEYS[0].into(), given[0].clone());
        }
        self.launch.model_url = self.launch.model_url.take().or_else(|| self.pass(url_variable));
        self.variables.extend(self.launch.model_url.clone().map(|own| (url_variable.into(), own)));
        let addresses: Vec<_> = NETWORK.iter().filter_map(|own| self.pass(own)).collect();
        for address in addresses.iter().chain(&self.launch.model_url) {
            let login =
                address.rsplit_once('@').map(|own| own.0.rsplit("//").next().unwrap_or(own.0));
            login.inspect(|own| self.secrets.add(own));
        }
        let certificates: Vec<_> = CERTIFICATES.iter().filter_map(|own| self.pass(own)).collect();
        self.needs.readable.extend(certificates.iter().map(PathBuf::from));
        Ok(())
    }

    fn prepare_reference(&mut self) -> Result<(), String> {
        self.program.clone_from(&self.python.program);
        let needed = ["numpy", "PIL", "scipy"].into_iter().chain(self.launch.mcp.then_some("mcp"));
        let lacking: Vec<_> =
            needed.filter(|name| !self.python.packages.iter().any(|own| own == name)).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        Err(format!(
            "the reference agent needs {} in {}\nInstall labwright[agent] there, or name another Python with --python.",
            lacking.join(", "),
            self.program.display()
        ))
    }

    fn pass(&mut self, name: &str) -> Option<String> {
        let value = env::var(name).ok().filter(|own| !own.is_empty())?;
        self.variables.insert(name.into(), value.clone());
        Some(value)
    }

    fn equip(&self, workspace: &Workspace) -> io::Result<()> {
        for folder in ["tmp", ".codex", ".claude"] {
            workspace.folder().create_dir_all(format!("{}/{folder}", Workspace::HOME))?;
        }
        if self.launch.agent == Agent::Reference {
            for (name, text) in REFERENCE {
                workspace.write(&format!("agent/{name}"), text.as_bytes())?;
            }
        }
        // A name that is taken keeps what it has.
        for (name, target) in &self.needs.links {
            workspace.folder().create_dir_all(name.parent().unwrap_or(name)).ok();
            workspace.folder().symlink_contents(target, name).ok();
        }
        Ok(())
    }

    fn environment(&self, workspace: &Path) -> BTreeMap<String, String> {
        let home = workspace.join(Workspace::HOME).display().to_string();
        let pythons = self.python.program.parent().unwrap_or(workspace).display();
        let mut all = vec![
            ("PATH", format!("{}/bin:{pythons}:{SYSTEM_PATH}", workspace.display())),
            ("TMPDIR", format!("{home}/tmp")),
            ("LANG", "C.UTF-8".into()),
            ("LABWRIGHT_WORKSPACE", workspace.display().to_string()),
            ("PYTHONPATH", workspace.display().to_string()),
        ];
        all.extend(self.python.user_base.clone().map(|own| ("PYTHONUSERBASE", own)));
        match self.launch.agent {
            Agent::Codex => all.push(("CODEX_HOME", format!("{home}/.codex"))),
            Agent::Claude => all.extend([
                ("CLAUDE_CONFIG_DIR", format!("{home}/.claude")),
                ("CLAUDE_CODE_TMPDIR", format!("{home}/tmp")),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
            ]),
            _ => {
                all.extend(self.launch.model.clone().map(|own| ("LABWRIGHT_MODEL", own)));
                all.extend(self.launch.effort.clone().map(|own| ("LABWRIGHT_EFFORT", own)));
            }
        }
        all.push(("HOME", home));
        all.into_iter()
            .map(|(name, own)| (name.into(), own))
            .chain(self.variables.clone())
            .collect()
    }
}

impl Running {
    pub fn status(&mut self) -> Option<i32> {
        self.warden.status()
    }

    /// Ends it if need be. Gives its trace, and the last line of its standard error.
    pub fn finish(mut self) -> (Trace, String) {
        self.warden.end();
        (self.trace.finish(), self.last_complaint.finish())
    }
}
