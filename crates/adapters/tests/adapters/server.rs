//! A chat server on loopback that follows a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Heard {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    heard: Arc<Mutex<Vec<Heard>>>,
}

impl Server {
    /// Gives each request the next response, and the last for ever. An empty one is never sent.
    pub fn new(responses: &[String]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (heard, responses) = (Arc::<Mutex<Vec<_>>>::default(), responses.to_vec());
        let log = heard.clone();
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for (count, mut stream) in listener.incoming().flatten().enumerate() {
                let Some(request) = hear(&stream) else { continue };
                log.lock().unwrap().push(request);
                match responses[count.min(responses.len() - 1)].as_str() {
                    "" => waiting.push(stream),
                    response => drop(stream.write_all(response.as_bytes())),
                }
            }
        });
        Self { url, heard }
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }
}

fn hear(stream: &TcpStream) -> Option<Heard> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "))?;
    let mut body = vec![0; length.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Heard { head, body: serde_json::from_slice(&body).ok()? })
}

/// Each of the `headers` ends with its line end.
pub fn response(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n{body}"
    )
}

pub fn problem(status: u16, headers: &str, message: &str) -> String {
    response(status, headers, json!({ "error": { "message": message } }))
}

pub fn openai(text: impl ToString, finish_reason: &str) -> String {
    let message = json!({ "role": "assistant", "content": text.to_string() });
    let choices = json!([{ "message": message, "finish_reason": finish_reason }]);
    let usage = json!({ "prompt_tokens": 7, "completion_tokens": 3 });
    response(200, "", json!({ "choices": choices, "usage": usage }))
}

pub fn anthropic(text: impl ToString, stop_reason: &str) -> String {
    let thought = json!({ "type": "thinking", "thinking": "Hm." });
    let content = json!([thought, { "type": "text", "text": text.to_string() }]);
    let usage = json!({ "input_tokens": 7, "output_tokens": 3 });
    response(200, "", json!({ "content": content, "stop_reason": stop_reason, "usage": usage }))
}
