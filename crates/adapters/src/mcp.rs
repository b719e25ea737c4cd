//! The robot's commands as an MCP server. It is one more client of the workspace's bridge.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::Arc;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use labwright_agent::commands::{COMMANDS, Command};
use labwright_agent::{Client, ClientError, Workspace};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::oneshot;

/// It serves until it is dropped.
pub struct Server {
    _running: oneshot::Sender<()>,
}

#[derive(Clone)]
struct Tools {
    client: Arc<Client>,
    instructions: Arc<str>,
}

impl Server {
    /// On the workspace's socket and, with `on_stdio`, on standard input and output too. That is
    /// called when they close.
    pub fn start(workspace: &Path, on_stdio: Option<Box<dyn FnOnce() + Send>>) -> io::Result<Self> {
        let client = Client::open(workspace).map_err(|own| io::Error::other(own.to_string()))?;
        let papers = ["PROMPT.md", "README_interface.md"].map(|own| client.workspace().read(own));
        let papers = papers.into_iter().collect::<io::Result<Vec<_>>>()?.join(&b'\n');
        let instructions = String::from_utf8_lossy(&papers).into();
        let tools = Tools { client: Arc::new(client), instructions };

        // A socket's address is short, and the workspace's path may be long.
        let folder = File::open(workspace)?;
        let address = format!("/proc/self/fd/{}/{}", folder.as_raw_fd(), Workspace::MCP_SOCKET);
        let listener = UnixListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::UnixListener::from_std(listener) })?;
        if let Some(closed) = on_stdio {
            let (tools, (input, output)) = (tools.clone(), rmcp::transport::stdio());
            runtime.spawn(async move {
                tools.converse(input, output).await;
                closed();
            });
        }
        runtime.spawn(async move {
            while let Ok((link, _)) = listener.accept().await {
                let (input, output) = link.into_split();
                tokio::spawn(tools.clone().converse(input, output));
            }
        });
        let (running, dropped) = oneshot::channel();
        thread::spawn(move || {
            runtime.block_on(dropped).ok();
            runtime.shutdown_background();
        });
        Ok(Self { _running: running })
    }
}

impl Tools {
    async fn converse(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) {
        if let Ok(service) = self.serve((input, output)).await {
            service.waiting().await.ok();
        }
    }

    fn tool(&self, command: &Command) -> Tool {
        let mut schema = command.schema();
        if self.client.has_two_arms() {
            schema["properties"]["arm"] =
                json!({ "enum": ["left", "right"], "description": "`left` by default." });
        }
        let cost = if command.is_counted { "Counted." } else { "Free." };
        Tool::new(command.name, format!("{} {cost}", command.summary), schema)
    }

    fn call(&self, name: &str, mut arguments: Map<String, Value>) -> CallToolResult {
        let arm = arguments.remove("arm").filter(|own| !own.is_null()).unwrap_or("left".into());
        let arm = arm.as_str().map_or_else(|| arm.to_string(), String::from);
        let reply = self.client.ask(&arm, name, &arguments.into());
        let reply = reply.unwrap_or_else(|own: ClientError| own.reply());
        let mut content = vec![ContentBlock::text(reply.to_string())];
        let files = reply["files"].as_object().into_iter().flat_map(Map::values);
        content.extend(files.filter_map(|own| self.picture(own["rgb"].as_str()?)));
        if reply["ok"] == true {
            CallToolResult::success(content)
        } else {
            CallToolResult::error(content)
        }
    }

    fn picture(&self, path: &str) -> Option<ContentBlock> {
        let workspace = self.client.workspace();
        let name = Path::new(path).strip_prefix(workspace.path()).ok()?.to_str()?;
        Some(ContentBlock::image(BASE64_STANDARD.encode(workspace.read(name).ok()?), "image/png"))
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("labwright", env!("CARGO_PKG_VERSION")))
            .with_instructions(&*self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(COMMANDS.iter().map(|own| self.tool(own)).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tools = self.clone();
        let call = move || tools.call(&request.name, request.arguments.unwrap_or_default());
        let result = tokio::task::spawn_blocking(call).await;
        result.map(Into::into).map_err(|own| ErrorData::internal_error(own.to_string(), None))
    }
}
