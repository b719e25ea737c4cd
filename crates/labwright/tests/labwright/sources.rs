//! The ways in which a protocol comes in.

use std::fs::File;

use serde_json::{Value, json};

use crate::{Desk, MOVE};

const POUR: &str = "Pour 30 mL of water into a beaker.";

#[test]
fn a_file_its_text_and_standard_input_read_alike_in_any_format() {
    let desk = Desk::new();
    let html = format!("<html><body><ol><li>{POUR}</li><li>Stir it.</li></ol></body></html>");
    desk.write("p.html", &html);
    let (status, reply) = desk.json(&["check", "p.html"]);
    assert_eq!((status, &reply["steps"][0]["ml"]), (0, &json!(30.0)), "{reply}");
    assert_eq!(desk.json(&["check", "-e", &html]).1, reply);
    let mut piped = desk.command(&["check", "-", "--json"]);
    let printed = piped.stdin(File::open(desk.path("p.html")).unwrap()).output().unwrap().stdout;
    assert_eq!(serde_json::from_slice::<Value>(&printed).unwrap(), reply);
    let (status, text) = desk.text(&["check", "-"]);
    assert!(status == 1 && text.contains("standard input"), "{text}");
}

#[test]
fn a_scaled_task_says_so_and_holds_its_scaled_text() {
    let desk = Desk::new();
    desk.write("p.txt", POUR);
    assert_eq!(desk.json(&["run", "p.txt", "--scale", "3/2", "--seeds", "1", "-o", "out"]).0, 0);
    let (_, reply) = desk.json(&["check", "out"]);
    assert_eq!((&reply["scale"], &reply["steps"][0]["ml"]), (&json!(1.5), &json!(45.0)));
    assert!(reply["assumptions"][0]["message"].as_str().unwrap().contains("scaled by 1.5"));
    assert_eq!(reply, desk.json(&["check", "p.txt", "--scale", "1.5"]).1);
    assert_eq!(reply["steps"], desk.json(&["check", "out/protocol.txt"]).1["steps"]);

    assert_eq!(desk.json(&["run", "p.txt", "-o", "out"]).1["error"]["kind"], "refused");
    let (status, text) = desk.text(&["run", "out", "--scale", "2"]);
    assert!(status == 2 && text.contains("out/protocol.txt"), "{text}");
}

#[test]
fn a_scale_that_is_no_size_is_wrong_usage() {
    let desk = Desk::new();
    for scale in ["0", "-2", "nan", "inf", "1/0", "1e9", "twice", ""] {
        let (status, text) = desk.text(&["check", "-e", POUR, "--scale", scale]);
        assert!(status == 2 && text.contains("the scale"), "{scale}: {text}");
    }
}

#[test]
fn no_protocol_can_steer_the_terminal() {
    let desk = Desk::new();
    let steering = ['\x07', '\u{9b}', '\u{202e}', '\u{2028}', '\x7f'];
    let all: String = steering.iter().collect();
    // With too little else, it would not be taken for text at all.
    let prose = "This is a long remark. ".repeat(20);
    for last in [format!("Zorp the{all} beaker."), format!("Note: no{all}")] {
        let text = format!("Note: {prose}\n{MOVE}\n{last}");
        for flags in [&[][..], &["--json"]] {
            let (_, printed) = desk.text(&[&["check", "-e", &text], flags].concat());
            assert!(printed.contains("green mat"), "{printed}");
            assert!(!printed.contains(steering), "{printed:?}");
        }
    }
}
