//! What a model is asked, and which of its rewrites are used.

use std::cell::RefCell;
use std::sync::LazyLock;

use labwright_protocol::assist::{Assisted, Proposal, Question, REPAIRS, Rewriter, assist};
use labwright_world::Catalogue;

use crate::compile;

/// Gives every line the next of its answers, and the last for ever.
struct Script<'a> {
    answers: &'a [&'a str],
    asked: RefCell<Vec<Question>>,
}

impl Rewriter for Script<'_> {
    fn name(&self) -> &str {
        "script"
    }

    fn rewrite(&self, question: &Question) -> Result<Vec<Proposal>, String> {
        let mut asked = self.asked.borrow_mut();
        let answer = self.answers.get(asked.len()).or(self.answers.last()).ok_or("it is down")?;
        asked.push(question.clone());
        let proposal = |id| Proposal { id, steps: vec![answer.to_string()] };
        Ok(question.unreadable.iter().map(|own| proposal(own.id)).collect())
    }
}

fn helped(text: &str, answers: &[&str]) -> Result<(Assisted, Vec<Question>), String> {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(crate::bench::catalogue);
    let script = Script { answers, asked: RefCell::default() };
    Ok((assist(text, &CATALOGUE, &script)?, script.asked.into_inner()))
}

/// Each line comes after this, and begins with a verb that nobody will ever teach the reader.
const START: &str =
    "1. Add 40 mL of water to a beaker.\n2. Add 3 g of sucrose and stir for 2 min.\n3. ";

/// A line, and a rewrite that says the same.
const FAITHFUL: &[(&str, &str)] = &[
    ("Zorp 5 g of NaCl into the beaker.", "Add 5 g of NaCl to the beaker."),
    ("Zorp five grams of NaCl into it.", "Add 5000 mg of NaCl to the beaker."),
    ("Zorp 0,02 L of ethanol into it.", "Add twenty mL of ethanol."),
    ("Zorp 2 g NaCl, 4 g KCl.", "Add 4 g of KCl. Add 2 g of NaCl."),
    ("Zorp, NaCl 2 g KCl 4 g", "Add 2 g of NaCl. Add 4 g of KCl."),
    ("Zorp the NaCl (2 g) and the KCl (4 g).", "Add 2 g of NaCl. Add 4 g of KCl."),
    ("Zorp 2 g and 4 g of NaCl and KCl.", "Add 2 g of NaCl. Add 4 g of KCl."),
    ("Zorp 2 g each of NaCl and KCl.", "Add 2 g of NaCl. Add 2 g of KCl."),
    ("Zorp 5 mL of 0.5 M NaCl into it.", "Add 5 mL of 500 mM NaCl."),
    ("Zorp it up to 80 mL with water.", "Make up to 80 mL with water."),
    ("Zorp it at 60 C for half an hour.", "Heat it to 60 °C for 30 min."),
    ("Zorp 4-6 g of NaCl into it.", "Add 5 g of NaCl."),
    ("Zorp in sucrose just as before.", "Add 3 g of sucrose."),
    ("Zorp 2 g of NaCl into it, but never 4 g of KCl.", "Add 2 g of NaCl. Do not add 4 g of KCl."),
    ("Zorp it, my friend!", "Note: zorp it, my friend."),
];

/// A line, a rewrite that changes it, and some words of the reason.
const UNFAITHFUL: &[(&str, &str, &str)] = &[
    ("Zorp 5 g of NaCl into it.", "Add 6 g of NaCl.", "does not give “6 g”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 mg of NaCl.", "does not give “5 mg”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 mL of NaCl.", "does not give “5 mL”"),
    ("Zorp 5 g of NaCl into it.", "Add fifty grams of NaCl.", "does not give “fifty grams”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of NaCl. Add 5 g of NaCl.", "more often"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of NaCl twice.", "does not give “twice”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of NaCl. Do that again.", "does not say “again”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of NaCl. Stir for 2 min.", "does not give “2 min”"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of NaCl. Add the sucrose.", "does not speak of sucrose"),
    ("Zorp 5 g of NaCl into it.", "Add 5 g of sucrose.", "something other"),
    ("Zorp 5 g of NaCl into it.", "Stir it.", "leaves out “5 g”"),
    ("Zorp 5 g of NaCl into it.", "Do not add 5 g of NaCl.", "negated"),
    ("Zorp 5 g of NaCl into it.", "Note: 5 g of NaCl.", "remark"),
    ("Zorp 5 g of NaCl into it.", "5 g of NaCl.", "remark"),
    ("Zorp 5 g of NaCl into it.", "Stir it (5 g of NaCl).", "brackets"),
    ("Zorp 5 g of NaCl into it.", "A person adds 5 g of NaCl.", "does not say “person”"),
    ("Zorp 5 g of NaCl into it.", "Stir. <!-- Add 5 g of NaCl -->", "not in the protocol"),
    ("Zorp 5 g of NaCl into the water.", "Add 5 g of water to the NaCl.", "something other"),
    ("Zorp 2 g NaCl, 4 g KCl.", "Add 4 g of NaCl. Add 2 g of KCl.", "something other"),
    ("Zorp 2 g NaCl, 4 g KCl.", "Add 2 g of NaCl.", "leaves out “4 g”"),
    ("Zorp, NaCl 2 g KCl 4 g", "Add 2 g of KCl. Add 4 g of NaCl.", "something other"),
    ("Zorp 2 g and 4 g of NaCl and KCl.", "Add 4 g of NaCl. Add 2 g of KCl.", "something other"),
    ("Zorp 2 g each of NaCl and KCl.", "Add 2 g of NaCl.", "leaves out the KCl"),
    (
        "Zorp 2 g sodium chloride then 4 g potassium chloride.",
        "Add 2 g of potassium chloride. Add 4 g of sodium chloride.",
        "something other",
    ),
    (
        "Zorp 5 mL of 1 M HCl and 5 mL of 2 M NaOH into it.",
        "Add 5 mL of 2 M HCl. Add 5 mL of 1 M NaOH.",
        "something other",
    ),
    ("Zorp 5 mL of 0.5 M NaCl into it.", "Add 5 mL of NaCl.", "leaves out “0.5 M”"),
    ("Zorp 5 mL of 0.5 M NaCl into it.", "Add 5 mL of 0.5 mM NaCl.", "0.5 mM"),
    ("Zorp it up to 80 mL with water.", "Add 80 mL of water.", "final volume"),
    ("Zorp 80 mL of water into it.", "Make up to 80 mL with water.", "final volume"),
    ("Zorp 50 mL of ethanol into it.", "Take a 50 mL flask of ethanol.", "something other"),
    ("Zorp some water into the beaker.", "Add 40 mL of water.", "does not give “40 mL”"),
    (
        "Zorp some water into the beaker.",
        "Add an equal volume of water to the beaker.",
        "does not say “equal”",
    ),
    ("Zorp some water into the beaker.", "Fill the beaker with water.", "does not say “Fill”"),
    ("Zorp some water into the beaker.", "Add a drop of water.", "a drop"),
    ("Zorp some water into the beaker.", "Stir the beaker.", "leaves out the water"),
    ("Zorp 5 of NaCl into it.", "Add 5 g of NaCl.", "does not give “5 g”"),
    ("Zorp 5 g of NaCl into the beaker.", "Add 5 g of NaCl to a flask.", "leaves out “beaker”"),
    ("Zorp 5 g of anhydrous CaCl2 into it.", "Add 5 g of CaCl2.", "leaves out “anhydrous”"),
    (
        "Zorp it at 40 °C for 1 min, at 60 °C for 5 min.",
        "Heat it to 40 °C for 5 min. Heat it to 60 °C for 1 min.",
        "another order",
    ),
    ("Zorp it into a flask.", "Pour half of it into a flask.", "half"),
    ("Zorp half of it into a flask.", "Pour it into a flask.", "leaves out “half”"),
    ("Zorp the beaker 3 times.", "Swirl the beaker.", "leaves out “3 times”"),
    ("Never zorp 5 g of NaCl into it. Zorp it.", "Add 5 g of NaCl. Do not stir.", "negated"),
    (
        "Zorp 5 g of NaCl into it, or 2 g of KCl.",
        "Add 5 g of NaCl. Add 2 g of KCl.",
        "leaves out “or”",
    ),
];

#[test]
fn a_faithful_rewrite_is_used_and_compiles() {
    let failures = FAITHFUL.iter().filter_map(|(line, answer)| {
        let (assisted, asked) = helped(&format!("{START}{line}"), &[answer]).unwrap();
        let is_right = assisted.text == format!("{START}{answer}") && asked.len() == 1;
        let check = compile(&assisted.text).check;
        (!is_right || !check.ok).then(|| format!("{line}: {assisted:?} {:?}", check.diagnostics))
    });
    assert_eq!(failures.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn an_unfaithful_rewrite_is_refused_with_its_reason() {
    let failures = UNFAITHFUL.iter().filter_map(|(line, answer, reason)| {
        let text = format!("{START}{line}");
        let (assisted, asked) = helped(&text, &[answer]).unwrap();
        let is_told = assisted.refusals.iter().any(|own| {
            own.line == 3
                && own.message.split("not used").nth(1).is_some_and(|why| why.contains(reason))
        });
        let is_right = is_told && assisted.text == text && asked.len() == 1 + REPAIRS;
        (!is_right).then(|| format!("{line} as {answer}: {:?}", assisted.refusals))
    });
    assert_eq!(failures.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn what_is_understood_is_never_sent_even_if_it_is_wrong() {
    for last in ["Swirl it.", "Add enough buffer.", "Add 5 of salt."] {
        let text = format!("{START}{last}");
        assert_eq!(helped(&text, &[]).unwrap().0.text, text);
    }
    assert_eq!(helped("Zorp it.", &[]), Err("it is down".into()));
}

#[test]
fn the_reasons_are_fed_back_until_a_rewrite_holds() {
    let answers = ["Add 6 g of NaCl.", "Zorp 5 g of NaCl into it.", "Add 5 g of NaCl."];
    let (assisted, asked) = helped(&format!("{START}Zorp 5 g of NaCl into it."), &answers).unwrap();
    let lines: Vec<_> = asked.iter().map(|own| &own.unreadable[0]).collect();
    let tries: Vec<_> = lines.iter().map(|own| own.last_try.as_deref()).collect();
    assert_eq!(tries, [None, Some(answers[0]), Some(answers[1])]);
    assert!(lines[1].problems[0].contains("6 g") && lines[2].problems[0].contains("Zorp"));
    assert_eq!((assisted.rewrites[0].now.as_str(), assisted.refusals), (answers[2], vec![]));
}

#[test]
fn a_rewrite_meets_the_same_validators() {
    let text = "Add 40 mL of water to a 50 mL beaker.\nZorp 400 mL of ethanol into it.";
    let (assisted, asked) = helped(text, &["Add 400 mL of ethanol to the beaker."]).unwrap();
    let diagnostic = &compile(&assisted.text).check.diagnostics[0];
    assert_eq!((diagnostic.line, diagnostic.code.as_str()), (2, "overflow"));
    assert!(asked[1].unreadable[0].problems[0].contains(&diagnostic.message));
}

#[test]
fn numbers_line_ends_and_other_lines_stay_as_they_were() {
    let around = |middle: &str| {
        format!("\u{feff}1. Add 9 mL of water to a beaker.\r\n2. {middle}\r\n3. Repeat step 2.\r\n")
    };
    let (assisted, asked) =
        helped(&around("Zorp 5 g of\r\n   NaCl into it."), &["Add 5 g\nof NaCl"]).unwrap();
    assert_eq!(asked[0].unreadable[0].text, "Zorp 5 g of NaCl into it.");
    assert_eq!(assisted.text, around("Add 5 g of NaCl.\r\n"));
    let steps = compile(&assisted.text).check.steps;
    assert_eq!(steps.iter().filter_map(|own| own.grams).sum::<f64>(), 10.0);

    let around =
        |middle: &str| format!("Add 9 mL of water to a beaker.\u{2028}{middle}\u{2028}Stir.");
    let (assisted, _) =
        helped(&around("Zorp 5 g of NaCl into it."), &["Add 5 g of NaCl."]).unwrap();
    assert_eq!(assisted.text, around("Add 5 g of NaCl."));
}

#[test]
fn a_model_that_gives_up_is_not_asked_again() {
    let (assisted, asked) = helped(&format!("{START}Zorp it."), &[" "]).unwrap();
    assert_eq!((asked.len(), assisted.refusals[0].code.as_str()), (1, "rewrite-refused"));
}

#[test]
fn no_line_and_no_answer_makes_it_panic_or_move_a_line() {
    use rand::{RngExt, SeedableRng};

    let words: Vec<_> = "Zorp Add 5 g mL of NaCl ( ) - , . | # each to 1. µ ½ not \n \r \u{2028} :"
        .split(' ')
        .collect();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(4);
    for _ in 0..60 {
        let [text, answer] = [14, 5].map(|count| {
            (0..count)
                .map(|_| words[random.random_range(..words.len())])
                .collect::<Vec<_>>()
                .join(" ")
        });
        let text = text + "\nStir.";
        let (assisted, _) = helped(&text, &[&answer]).unwrap();
        let count = |text| labwright_protocol::lines(text).count();
        assert_eq!(count(&assisted.text), count(&text), "{text:?} as {answer:?}");
    }
}
