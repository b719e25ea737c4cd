//! The two dialects, and every way in which a server fails.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use labwright_adapters::chat::{
    ChatError, Client, Ending, Endpoint, Message, Part, Reply, Request, Speaker,
};
use serde_json::{Value, json};

use crate::server::{Server, anthropic, openai, problem, response};

const KEY: &str = "made-up-for-this-test";

fn keys(name: &str) -> Option<String> {
    name.ends_with("_KEY").then(|| KEY.into())
}

struct Rig {
    server: Server,
    client: Client,
    waits: Receiver<Duration>,
}

impl Rig {
    fn new(model: &str, responses: &[String]) -> Self {
        Self::within(Duration::from_secs(60), model, responses)
    }

    fn within(timeout: Duration, model: &str, responses: &[String]) -> Self {
        let (server, (sender, waits)) = (Server::new(responses), channel());
        let client = Client::new(Endpoint::new(model, Some(&server.url), keys).unwrap(), timeout);
        Self { server, client: client.waiting_by(move |wait| sender.send(wait).unwrap()), waits }
    }

    fn send(&self) -> Result<Reply, ChatError> {
        self.client.send(&request())
    }

    fn ask(&self) -> Result<u8, ChatError> {
        self.client.ask::<BTreeMap<String, u8>>(request()).map(|answer| answer["n"])
    }

    fn waited_s(&self) -> Vec<f64> {
        self.waits.try_iter().map(|wait| wait.as_secs_f64()).collect()
    }

    fn bodies(&self) -> Vec<Value> {
        self.server.heard().into_iter().map(|own| own.body).collect()
    }
}

fn request() -> Request {
    let parts = vec![Part::Text("Count.".into()), Part::Jpeg(b"abc".into())];
    let messages = vec![Message { speaker: Speaker::User, parts }];
    Request { instructions: "Be brief.".into(), messages, schema: Some(json!({})), most_tokens: 50 }
}

fn finished(text: &str) -> Result<Reply, ChatError> {
    Ok(Reply { text: text.into(), ending: Ending::Finished, input_tokens: 7, output_tokens: 3 })
}

#[test]
fn each_dialect_has_its_own_path_key_and_shape() {
    let rig = Rig::new("llama3:8b", &[openai("One.", "stop")]);
    assert_eq!(rig.send(), finished("One."));
    let heard = &rig.server.heard()[0];
    assert!(heard.head.starts_with("post /v1/chat/completions "), "{}", heard.head);
    assert!(heard.head.contains(&format!("authorization: bearer {KEY}\r\n")));
    let picture =
        json!({ "type": "image_url", "image_url": { "url": "data:image/jpeg;base64,YWJj" } });
    let schema = json!({ "name": "reply", "strict": true, "schema": {} });
    let expected = json!({
        "model": "llama3:8b", "max_tokens": 50, "temperature": 0,
        "response_format": { "type": "json_schema", "json_schema": schema },
        "messages": [
            { "role": "system", "content": "Be brief." },
            { "role": "user", "content": [{ "type": "text", "text": "Count." }, picture] },
        ],
    });
    assert_eq!(heard.body, expected);

    let rig = Rig::new("claude-x", &[anthropic("One.", "end_turn")]);
    assert_eq!(rig.send(), finished("One."));
    let heard = &rig.server.heard()[0];
    assert!(heard.head.starts_with("post /v1/messages ") && !heard.head.contains("authorization"));
    assert!(heard.head.contains(&format!("x-api-key: {KEY}\r\n")));
    assert!(heard.head.contains("anthropic-version: 2023-06-01\r\n"));
    let source = json!({ "type": "base64", "media_type": "image/jpeg", "data": "YWJj" });
    let content =
        json!([{ "type": "text", "text": "Count." }, { "type": "image", "source": source }]);
    let expected = json!({
        "model": "claude-x", "max_tokens": 50, "temperature": 0, "system": "Be brief.",
        "output_config": { "format": { "type": "json_schema", "schema": {} } },
        "messages": [{ "role": "user", "content": content }],
    });
    assert_eq!(heard.body, expected);
}

#[test]
fn a_base_url_may_be_written_in_any_usual_way() {
    let cases = [
        ("m", "/v1/", "/v1/chat/completions"),
        ("openai:claude-x", "/api/v1/chat/completions", "/api/v1/chat/completions"),
        ("m", "/deployments/m?api-version=1", "/deployments/m/chat/completions?api-version=1"),
        ("anthropic:m", "/v1", "/v1/messages"),
        ("anthropic:m", "/gateway/", "/gateway/v1/messages"),
    ];
    for (model, base, path) in cases {
        let server = Server::new(&[problem(404, "", "no")]);
        let variable = |name: &str| name.ends_with("_URL").then(|| format!("{}{base}", server.url));
        let endpoint = Endpoint::new(model, None, variable).unwrap();
        Client::new(endpoint, Duration::from_secs(60)).send(&request()).unwrap_err();
        let head = &server.heard()[0].head;
        assert!(head.starts_with(&format!("post {path} ")), "{head}");
        assert!(!head.contains("authorization") && !head.contains("x-api-key"));
    }
}

/// No client is made here, so nothing is sent.
#[test]
fn settings_are_checked_and_a_key_never_travels_in_the_open() {
    let refusal = |model, url| Endpoint::new(model, url, |_| None).unwrap_err().to_string();
    assert!(refusal("m", None).contains("OPENAI_API_KEY is not set"));
    assert!(refusal("claude-x", None).contains("ANTHROPIC_API_KEY is not set"));
    assert!(refusal("m", Some("localhost:8080")).contains("must be a URL"));
    assert!(refusal("http://localhost:8080", None).contains("by its name"));
    assert!(!refusal("m", Some("http://me:hush@localhost")).contains("hush"));

    let endpoint = |url| Endpoint::new("m", Some(url), keys).unwrap();
    let private = ["https://lab.invalid", "http://localhost:1", "http://[::1]:1"];
    assert!(private.iter().all(|url| endpoint(url).sends_key()));
    let open = ["http://lab.invalid", "http://127.0.0.1.invalid"];
    assert!(!open.iter().any(|url| endpoint(url).sends_key()));
    assert_eq!(format!("{:?}", endpoint("https://lab.invalid/v1?key=1")), "m at lab.invalid");
}

#[test]
fn limits_and_overloads_are_waited_out_as_the_server_asks() {
    let responses = [
        problem(429, "retry-after: 7\r\n", "slow down"),
        problem(529, "retry-after-ms: 250\r\nretry-after: 1\r\n", "overloaded"),
        problem(503, "retry-after: Sun, 06 Nov 1994 08:49:37 GMT\r\n", "loading"),
        response(502, "retry-after: -3\r\n", "<html>"),
        anthropic("One.", "end_turn"),
    ];
    let rig = Rig::new("claude-x", &responses);
    assert_eq!(rig.send(), finished("One."));
    let waited = rig.waited_s();
    assert!(waited[..3] == [7.0, 0.25, 0.0] && (6.0..=8.0).contains(&waited[3]), "{waited:?}");
}

#[test]
fn each_failure_is_tried_as_often_as_is_useful_and_then_named() {
    let no_credit = json!({ "error": { "message": "pay up", "code": "insufficient_quota" } });
    let cases = [
        (problem(500, "", "oops"), 5, "not available (HTTP 500): oops"),
        (response(200, "", json!({ "error": { "message": "up", "code": 502 } })), 5, "HTTP 502"),
        (problem(429, "retry-after: 3600\r\n", "slow down"), 1, "again in 3600 s"),
        (response(429, "", no_credit), 1, "pay up"),
        (problem(500, "x-should-retry: false\r\n", "oops"), 1, "oops"),
        (problem(401, "", &format!("bad key {}", &KEY[..9])), 1, "the key in OPENAI_API_KEY"),
        (problem(404, "", &format!("no\x1b[2J model for {KEY}")), 1, "no [2J model for [key]"),
        (response(307, "location: /elsewhere\r\n", ""), 1, "redirects"),
        (response(200, "", "<html>Welcome"), 2, "no chat reply: <html>Welcome"),
        ("HTTP/1.1 200 X\r\ncontent-length: 99\r\n\r\n{".into(), 3, "cannot be reached"),
    ];
    for (response, tries, cause) in cases {
        let rig = Rig::new("m", &[response]);
        let told = rig.client.explain(&rig.send().unwrap_err());
        assert!(told.contains(cause) && !told.contains(&KEY[..9]), "{told}");
        assert_eq!(rig.bodies().len(), tries, "{told}");
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let timeout = Duration::from_millis(50);
    let rig = Rig::within(timeout, "m", &[String::new()]);
    assert_eq!((rig.send(), rig.waited_s().len()), (Err(ChatError::TimedOut(timeout)), 1));
}

#[test]
fn a_rejected_parameter_is_left_out_from_then_on() {
    let responses = [
        problem(400, "", "'max_tokens' is unsupported here; send 'max_completion_tokens'"),
        problem(400, "", "'temperature' can only be the default"),
        problem(422, "", "unknown field response_format"),
        problem(400, "", "System role not supported"),
        openai("One.", "stop"),
    ];
    let rig = Rig::new("m", &responses);
    assert_eq!([rig.send(), rig.send()], [finished("One."), finished("One.")]);
    let bodies = rig.bodies();
    let fields: Vec<_> = bodies[5].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["max_completion_tokens", "messages", "model"]);
    assert_eq!(bodies[5]["messages"][0]["content"][0]["text"], "Be brief.");
    assert_eq!((bodies.len(), rig.waited_s()), (6, vec![]));

    let rig = Rig::new("m", &[problem(400, "", "temperature")]);
    assert!(matches!(rig.send(), Err(ChatError::Rejected { .. })) && rig.bodies().len() == 2);
}

#[test]
fn json_is_found_in_prose_and_asked_for_again_when_it_is_missing() {
    let wordy = "<think>{\"n\": 1}</think>Here {it} is:\n```json\n{\"n\": 2}\n```";
    let responses = [
        openai("{\"n\": ", "length"),
        openai("", "stop"),
        openai("{\"n\": \"two\"}", "stop"),
        openai(wordy, "stop"),
    ];
    let rig = Rig::new("m", &responses);
    assert_eq!(rig.ask(), Ok(2));
    let last = &rig.bodies()[3];
    assert_eq!(last["max_tokens"], 200);
    assert!(last["messages"][3]["content"].as_str().unwrap().contains("it is empty"));
    assert!(last["messages"][5]["content"].as_str().unwrap().contains("invalid type"));
}

#[test]
fn a_reply_that_stays_unusable_is_an_error() {
    let refusal = json!({ "choices": [{ "message": { "content": null, "refusal": "No." } }] });
    let cases = [
        ("m", openai("{\"n\": 1}", "length"), 2, ChatError::Truncated),
        ("claude", anthropic("{", "max_tokens"), 2, ChatError::Truncated),
        ("claude", anthropic("{", "model_context_window_exceeded"), 2, ChatError::Truncated),
        ("claude", anthropic("No.", "refusal"), 1, ChatError::Refused("No.".into())),
        ("m", response(200, "", refusal), 1, ChatError::Refused("No.".into())),
        ("m", openai("", "content_filter"), 1, ChatError::Refused("no reason is given".into())),
        ("m", openai("Two.", "stop"), 3, ChatError::Malformed("it holds no JSON object".into())),
    ];
    for (model, response, tries, error) in cases {
        let rig = Rig::new(model, &[response]);
        assert_eq!((rig.ask(), rig.bodies().len()), (Err(error), tries));
    }
}
