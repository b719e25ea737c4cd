//! Runs the files in `tests/cases`. A case is a `--- name` line, a protocol, a `==>` line, and what
//! the protocol is read as. `UPDATE_CASES=1` writes the last part afresh.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use labwright_protocol::{Actor, Compiled, Role};

pub struct Case {
    pub name: String,
    pub text: String,
    expected: String,
}

pub fn files() -> Vec<(PathBuf, Vec<Case>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let case = |block: &str| {
        let (name, rest) = block.split_once('\n').unwrap();
        let (text, expected) = rest.split_once("\n==>").unwrap_or((rest.trim_end(), ""));
        Case { name: name.into(), text: text.into(), expected: expected.trim().into() }
    };
    let read = |path: PathBuf| {
        let whole = format!("\n{}", std::fs::read_to_string(&path).unwrap());
        (path, whole.split("\n--- ").skip(1).map(case).collect())
    };
    paths.into_iter().map(read).collect()
}

fn reading(text: &str, compiled: &Compiled) -> String {
    let (check, mut out) = (&compiled.check, String::new());
    for own in &check.diagnostics {
        let line = text.lines().nth(own.line - 1).unwrap_or_default();
        let words: String = line.chars().skip(own.column - 1).take(own.length).collect();
        writeln!(out, "{} {} [{words}]: {}", own.line, own.code, own.message).unwrap();
    }
    if !check.ok {
        return out.trim().into();
    }
    for line in check.lines.iter().filter(|line| line.role != Role::Step) {
        writeln!(out, "{} is a {}", line.line, format!("{:?}", line.role).to_lowercase()).unwrap();
    }
    for step in &check.steps {
        let by = if step.by == Actor::Human { "(a person) " } else { "" };
        writeln!(out, "{} {by}{}", step.line, step.text).unwrap();
    }
    for object in &check.objects {
        let contents = object.held.iter().flat_map(|held| &held.contents);
        let names: Vec<_> = contents.map(|own| own.substance.as_str()).collect();
        let is_plain =
            object.on == "bench" || object.on.ends_with("stand") || object.kind == "well";
        let is_idle = names.is_empty() && is_plain && object.closed.is_none();
        if !is_idle && !object.name.ends_with("stock") {
            let names = if names.is_empty() { "empty".into() } else { names.join(" + ") };
            let closed =
                object.closed.map_or("", |closed| if closed { ", closed" } else { ", open" });
            writeln!(out, "= {}, {names}, on {}{closed}", object.name, object.on).unwrap();
        }
    }
    out.trim().into()
}

#[test]
fn each_case_reads_as_its_file_says() {
    let update = std::env::var_os("UPDATE_CASES").is_some();
    let mut wrong = Vec::new();
    for (path, cases) in files() {
        let must_be_refused = path.to_string_lossy().ends_with("refusals.txt");
        let mut updated = Vec::new();
        for Case { name, text, expected } in cases {
            let compiled = crate::compile(&text);
            let found = reading(&text, &compiled);
            if compiled.check.ok == must_be_refused || (found != expected && !update) {
                wrong.push(format!("--- {name}\n{text}\nexpected:\n{expected}\nfound:\n{found}\n"));
            }
            updated.push(format!("--- {name}\n{text}\n==>\n{found}\n"));
        }
        if update {
            std::fs::write(path, updated.join("\n")).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
