//! What holds for any text at all. `PROPERTY_ROUNDS` makes the search longer.

use labwright_protocol::{Compiled, Operation, Role, lines, validate};
use labwright_world::person::Deed;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{bench, cases, compile};

fn rounds() -> usize {
    std::env::var("PROPERTY_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap())
}

fn texts() -> Vec<String> {
    cases::files().into_iter().flat_map(|(_, cases)| cases).map(|case| case.text).collect()
}

fn checked(text: &str) -> Compiled {
    let compiled =
        std::panic::catch_unwind(|| compile(text)).unwrap_or_else(|_| panic!("{text:?}"));
    let (check, lines) = (&compiled.check, lines(text).collect::<Vec<_>>());
    let with_text = (1..=lines.len()).filter(|line| !lines[line - 1].trim().is_empty());
    assert!(check.lines.iter().map(|own| own.line).eq(with_text), "{text:?}");
    assert_eq!(check.ok, check.diagnostics.is_empty());
    for own in &check.diagnostics {
        assert!(own.line >= 1, "{own:?} in {text:?}");
        let width = lines.get(own.line - 1).map_or(0, |line| line.chars().count());
        assert!(own.column >= 1 && own.column - 1 + own.length <= width, "{own:?} in {text:?}");
        assert!(!own.hint.is_empty() && !own.message.contains('\u{1}'), "{own:?} in {text:?}");
    }
    if check.ok {
        let catalogue = bench::catalogue();
        assert_eq!(validate(&compiled.procedure, &compiled.scene, &catalogue), [], "{text:?}");
        assert_eq!(compiled.scene.validate(&catalogue), Ok(()), "{text:?}");
    }
    compiled
}

#[test]
fn any_characters_give_a_sound_answer() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let marks: Vec<char> = "\n\r\t .,;:()[]#>-*/|%°µ½’'\u{feff}\u{1}İß0159gGaAsS".chars().collect();
    let texts = texts();
    for round in 0..rounds() {
        let mut chars: Vec<char> = if round % 4 == 0 {
            Vec::new()
        } else {
            texts.choose(&mut random).unwrap().chars().collect()
        };
        for _ in 0..random.random_range(1..if chars.is_empty() { 30 } else { 5 }) {
            let any = char::from_u32(random.random_range(0..0x3000) << random.random_range(0..5));
            let own = any
                .filter(|_| random.random_bool(0.3))
                .unwrap_or(*marks.choose(&mut random).unwrap());
            chars.insert(random.random_range(0..=chars.len()), own);
        }
        checked(&chars.into_iter().collect::<String>());
    }
}

#[test]
fn any_jumble_of_known_words_gives_a_sound_answer() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let texts = texts();
    for _ in 0..rounds() {
        let mut words: Vec<&str> = texts.choose(&mut random).unwrap().split(' ').collect();
        for _ in 0..random.random_range(1..4) {
            let other: Vec<&str> = texts.choose(&mut random).unwrap().split(' ').collect();
            let from = random.random_range(0..other.len());
            let piece = &other[from..other.len().min(from + random.random_range(0..6))];
            let at = random.random_range(0..=words.len());
            words
                .splice(at..words.len().min(at + random.random_range(0..3)), piece.iter().copied());
        }
        let text = words.join(" ");
        assert_eq!(checked(&text), compile(&text), "{text:?}");
    }
}

/// A word that the reader does not know may become part of a name. It must never just vanish.
#[test]
fn an_unknown_word_in_a_step_is_never_dropped() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let texts = texts();
    for _ in 0..rounds() {
        let text = texts.choose(&mut random).unwrap();
        let mut words: Vec<&str> = text.split(' ').collect();
        words.insert(random.random_range(1..=words.len()), "zorb");
        let changed = words.join(" ");
        let (before, after) = (compile(text), checked(&changed));
        let is_in_a_step = after.instruction.contains("zorb");
        let is_reported = serde_json::to_string(&(
            &after.check.steps,
            &after.check.objects,
            &after.check.assumptions,
        ))
        .unwrap()
        .contains("zorb");
        let kinds = |own: &Compiled| {
            own.procedure.steps.iter().map(|step| step.operation.name()).collect::<Vec<_>>()
        };
        let same_steps = before.check.ok && kinds(&before) == kinds(&after);
        assert!(!after.check.ok || !is_in_a_step || is_reported || same_steps, "{changed:?}");
    }
}

#[test]
fn matter_is_conserved_in_every_case() {
    for text in texts() {
        let Compiled { scene, check, procedure, .. } = checked(&text);
        let middle =
            |fill: Option<[f64; 2]>| fill.map_or(1.0, |[least, most]| (least + most) / 2.0);
        // A bath's water, and what the person keeps, are not reported.
        let is_reported =
            |name: &str| check.objects.iter().any(|own| own.name == name && own.held.is_some());
        let reported = scene.objects.iter().filter(|own| is_reported(&own.name));
        let brought = procedure.steps.iter().filter_map(|step| match &step.operation {
            Operation::Attend { deed: Deed::Add { to, grams, .. } } if is_reported(to) => {
                Some(*grams)
            }
            _ => None,
        });
        let start: f64 =
            reported.map(|own| scene.contents(own, middle(own.fill)).grams()).chain(brought).sum();
        let end: f64 = check
            .objects
            .iter()
            .flat_map(|own| &own.held)
            .flat_map(|held| &held.contents)
            .map(|own| own.grams)
            .sum();
        assert!((start - end).abs() < 0.01, "{text}");
        let is_whole_stock = |operation: &Operation| matches!(operation, Operation::Transfer { from, amount: labwright_protocol::Amount::All, .. } if from.ends_with(" stock"));
        assert!(!procedure.steps.iter().any(|step| is_whole_stock(&step.operation)), "{text}");
    }
}

fn accepted() -> Vec<(String, Compiled)> {
    let compiled = texts().into_iter().map(|text| (compile(&text), text));
    compiled.filter(|(own, _)| own.check.ok).map(|(own, text)| (text, own)).collect()
}

#[test]
fn the_way_that_a_file_is_saved_changes_nothing() {
    let variants: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}\n\n"),
        |text| format!("\n\n{}", text.replace('\n', " \n")),
        |text| text.replace(" mL", "\u{a0}mL").replace(" °C", "\u{202f}°C").replace('µ', "μ"),
        |text| text.replace(" mL of", " ml of").replace("0 g of", "0g of").replace(" µL ", " uL "),
    ];
    let mut random = ChaCha8Rng::seed_from_u64(4);
    for (text, compiled) in accepted() {
        let changed = variants.choose(&mut random).unwrap()(&text);
        let amounts = |own: &Compiled| -> Vec<_> {
            own.check.steps.iter().map(|step| (step.op.clone(), step.ml, step.grams)).collect()
        };
        assert_eq!(amounts(&checked(&changed)), amounts(&compiled), "{changed:?}");
    }
}

#[test]
fn a_sentence_that_is_wrapped_after_a_preposition_is_the_same_sentence() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for (text, compiled) in accepted() {
        let is_prose = |line: &str| line.ends_with('.') && line.starts_with(char::is_uppercase);
        let breaks = [" of ", " to ", " into ", " with "].map(|word| text.match_indices(word));
        let breaks = breaks.into_iter().flatten().map(|(at, word)| at + word.len() - 1);
        let is_plain = |at: &usize| text[at + 1..].starts_with(char::is_lowercase);
        let breaks: Vec<_> = breaks.filter(is_plain).collect();
        let Some(at) = breaks.choose(&mut random).filter(|_| text.lines().all(is_prose)) else {
            continue;
        };
        let changed = format!("{}\n{}", &text[..*at], &text[at + 1..]);
        assert_eq!(checked(&changed).check.objects, compiled.check.objects, "{changed:?}");
    }
}

/// It changes what is done, or is refused, or is at least repeated in a step or an assumption.
#[test]
fn a_changed_dose_is_never_passed_over() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    for (text, before) in accepted() {
        let is_a_step = |at: usize| {
            let line = text[..at].matches('\n').count() + 1;
            before.check.lines.iter().any(|own| own.line == line && own.role == Role::Step)
        };
        let units =
            [" g of ", " mL of ", " µL of ", " mg of "].map(|unit| text.match_indices(unit));
        let ends = units.into_iter().flatten().map(|(at, _)| at).filter(|at| is_a_step(*at));
        let dose = |end: usize| {
            let start = text[..end].rfind([' ', '\n']).map_or(0, |at| at + 1);
            Some((start..end, text[start..end].parse::<f64>().ok()?))
        };
        let doses: Vec<_> = ends.filter_map(dose).collect();
        let Some((at, value)) = doses.choose(&mut random) else { continue };
        let changed = format!("{}{}{}", &text[..at.start], value / 2.0, &text[at.end..]);
        let (before, after) = (&before.check, checked(&changed).check);
        let is_noticed = (&after.steps, &after.objects, &after.assumptions)
            != (&before.steps, &before.objects, &before.assumptions);
        assert!(!after.ok || is_noticed, "{changed:?}");
    }
}

#[test]
fn what_is_too_long_is_refused() {
    let rows = [
        format!("Add 9 mL of water to a beaker. {}", "Swirl it. Repeat this 99 times. ".repeat(21)),
        format!("Add 5 g of {}salt.", "salt and ".repeat(400)),
        "Add 5 mL of water to each of 1000 tubes.".into(),
        "Add 5 mL of water to a beaker. Repeat this 1000000000 times.".into(),
        "Lift another beaker. ".repeat(201),
        format!("Add 5 mL of water {}to a beaker.", "(".repeat(11)),
        "Swirl it.\n".repeat(10_001),
        "a".repeat(500_001),
    ];
    for text in rows {
        let found = checked(&text).check.diagnostics;
        assert!(found.iter().any(|own| own.code == "too-long"), "{text:.60}");
    }
}

#[test]
fn a_diagnostic_cannot_steer_the_terminal() {
    let text = "Frob\u{1b}[2J the \u{202e}lm 01\u{9b}31m \u{2066}beaker\u{7}.";
    let found = checked(text).check.diagnostics;
    let shown: String = found.iter().map(|own| own.render(text)).collect();
    assert!(shown.contains("Frob") && shown.contains("beaker"), "{shown:?}");
    assert!(!shown.contains(['\u{1b}', '\u{202e}', '\u{9b}', '\u{2066}', '\u{7}']), "{shown:?}");
}
