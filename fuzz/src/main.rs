//! Any text gets a sound answer from the reader.

#![no_main]

#[path = "../../crates/protocol/tests/protocol/bench.rs"]
mod bench;

use std::sync::LazyLock;

use labwright_protocol::{compile, lines, validate};
use labwright_world::Catalogue;

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(bench::catalogue);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let compiled = compile(&text, &CATALOGUE);
    let (check, lines) = (&compiled.check, lines(&text).collect::<Vec<_>>());
    let with_text = (1..=lines.len()).filter(|line| !lines[line - 1].trim().is_empty());
    assert!(check.lines.iter().map(|own| own.line).eq(with_text), "a line has no role");
    for own in &check.diagnostics {
        let width = lines.get(own.line - 1).map_or(0, |line| line.chars().count());
        assert!(own.column - 1 + own.length <= width, "{own:?} points outside its line");
    }
    if check.ok {
        assert_eq!(validate(&compiled.procedure, &compiled.scene, &CATALOGUE), []);
        let mut amounts = check.steps.iter().flat_map(|step| [step.ml, step.grams]).flatten();
        assert!(amounts.all(|own| own.is_finite() && own >= 0.0), "a dose is no amount");
    }
});
