//! A policy behind openpi's websocket protocol.

mod arrays;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use labwright_harness::{Actor, Briefing, Lapse, Observation};
use rmpv::Value;
use tungstenite::client::IntoClientRequest;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

const KEY_VARIABLE: &str = "OPENPI_API_KEY";
/// The side of the pictures that openpi's models take, in pixels.
pub const SIDE: u32 = 224;
/// As in openpi's LIBERO configuration.
const USUAL_KEYS: [(&str, &str); 5] = [
    ("front", "observation/image"),
    ("wrist", "observation/wrist_image"),
    ("state", "observation/state"),
    ("instruction", "prompt"),
    ("actions", "actions"),
];

/// The server's name for each thing of ours. A usual one gives way where it is `chosen` for another.
pub fn keys(chosen: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let usual = USUAL_KEYS.iter().filter(|(_, theirs)| chosen.values().all(|own| own != theirs));
    usual
        .map(|(ours, theirs)| (ours.to_string(), theirs.to_string()))
        .chain(chosen.clone())
        .collect()
}

#[derive(Debug, Clone)]
pub struct Server {
    pub url: String,
    pub keys: BTreeMap<String, String>,
    /// For each reply.
    pub timeout: Duration,
}

pub struct Client {
    server: Server,
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    /// The same connection, whose time limit is set before each read.
    stream: TcpStream,
    /// None until it has begun an episode.
    instruction: Option<String>,
}

impl Server {
    /// Also gives what the server says of itself.
    pub fn connect(&self) -> Result<(Client, BTreeMap<String, serde_json::Value>), String> {
        let unreached = |error| format!("cannot reach the policy server at {}: {error}", self.url);
        let mut client = self.open().map_err(unreached)?;
        let greeting = client.receive().map_err(|lapse| lapse.to_string())?;
        let about = greeting.as_map().into_iter().flatten();
        Ok((
            client,
            about.map(|(key, value)| (arrays::text(key), arrays::to_json(value))).collect(),
        ))
    }

    fn open(&self) -> Result<Client, Box<dyn std::error::Error>> {
        let scheme = if self.url.contains("://") { "" } else { "ws://" };
        let mut request = format!("{scheme}{}", self.url).into_client_request()?;
        let usual_port = match request.uri().scheme_str() {
            Some("ws") => 80,
            Some("wss") => 443,
            _ => return Err("its address must begin with ws:// or wss://".into()),
        };
        if let Ok(key) = std::env::var(KEY_VARIABLE) {
            request.headers_mut().insert("authorization", format!("Api-Key {key}").parse()?);
        }
        let host = request.uri().host().unwrap_or_default().trim_matches(['[', ']']);
        let mut stream = Err(ErrorKind::AddrNotAvailable.into());
        for address in (host, request.uri().port_u16().unwrap_or(usual_port)).to_socket_addrs()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, self.timeout));
        }
        let stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(self.timeout))?;
        stream.set_write_timeout(Some(self.timeout))?;
        let (socket, _) = tungstenite::client_tls(request, stream.try_clone()?)?;
        Ok(Client { server: self.clone(), socket, stream, instruction: None })
    }

    fn key(&self, ours: &str) -> String {
        self.keys.get(ours).cloned().unwrap_or_else(|| format!("observation/{ours}_image"))
    }
}

impl Client {
    /// Answers pings and sends none, as a server cannot answer while it infers.
    fn receive(&mut self) -> Result<Value, Lapse> {
        let (asked, timeout) = (Instant::now(), self.server.timeout);
        loop {
            let left = timeout.checked_sub(asked.elapsed()).filter(|left| !left.is_zero());
            let left = left.ok_or_else(|| {
                Lapse::Broken(format!(
                    "the policy server gave no answer in {} s",
                    timeout.as_secs_f64()
                ))
            })?;
            self.stream.set_read_timeout(Some(left)).map_err(lost)?;
            match self.socket.read() {
                Ok(Message::Binary(bytes)) => {
                    let unread =
                        |error| Lapse::Broken(format!("the reply is not MessagePack: {error}"));
                    return rmpv::decode::read_value(&mut &bytes[..]).map_err(unread);
                }
                Ok(Message::Text(traceback)) => {
                    let last = traceback.trim_end().lines().last().unwrap_or_default();
                    return Err(Lapse::Broken(format!("the policy server failed: {last:.500}")));
                }
                Ok(Message::Close(_)) => return Err(lost("the server closed it")),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if matches!(
                        error.kind(),
                        ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                    ) => {}
                Err(error) => return Err(lost(error)),
            }
        }
    }
}

fn lost(cause: impl std::fmt::Display) -> Lapse {
    Lapse::Broken(format!("the link to the policy server was lost: {cause}"))
}

impl Actor for Client {
    /// The protocol has no reset, so each episode has a connection of its own.
    fn begin(&mut self, briefing: &Briefing) -> Result<(), Lapse> {
        if self.instruction.is_some() {
            self.socket.close(None).ok();
            self.stream.shutdown(std::net::Shutdown::Both).ok();
            *self = self.server.connect().map_err(Lapse::Broken)?.0;
        }
        self.instruction = Some(briefing.instruction.into());
        Ok(())
    }

    fn act(
        &mut self,
        Observation { state, pictures, .. }: &Observation,
    ) -> Result<Vec<Vec<f32>>, Lapse> {
        let entry = |ours: &str, value: Value| (self.server.key(ours).into(), value);
        let numbers = state.iter().flat_map(|own| own.to_le_bytes()).collect();
        let mut message = vec![
            entry("state", arrays::pack("<f4", &[state.len() as u32], numbers)),
            entry("instruction", self.instruction.as_deref().unwrap_or_default().into()),
        ];
        message.extend(pictures.iter().map(|(camera, own)| {
            entry(camera, arrays::pack("|u1", &[own.height, own.width, 3], own.rgb.clone()))
        }));
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &Value::Map(message)).map_err(lost)?;
        self.socket.send(Message::Binary(bytes.into())).map_err(lost)?;

        let (reply, key) = (self.receive()?, self.server.key("actions"));
        let actions =
            arrays::field(&reply, &key).ok_or_else(|| format!("the reply has no `{key}`"));
        let (shape, numbers) = actions.and_then(arrays::unpack).map_err(Lapse::BadReply)?;
        Lapse::unless_actions(&shape, &numbers)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.socket.close(None).ok();
    }
}
