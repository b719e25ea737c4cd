use serde_json::{Value, json};

use super::{line_of, lines_refused, refusal, words};

fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap()
}

fn step(guid: &str, previous: Option<&str>, description: &str, others: &[(u8, Value)]) -> Value {
    let first = (1, json!({"description": description}));
    let all = [&first].into_iter().chain(others);
    let components: Vec<_> =
        all.map(|(kind, source)| json!({"type_id": kind, "source": source})).collect();
    json!({"guid": guid, "previous_guid": previous, "components": components})
}

pub fn version_3() -> String {
    let amount = |amount, unit, title| (3, json!({"amount": amount, "unit": unit, "title": title}));
    let steps = [
        step("A", None, "<p>Pour 40 mL of water into a beaker.</p>", &[amount(40, "mL", "water")]),
        step(
            "C",
            Some("B"),
            "<div>Heat it.</div>",
            &[(24, json!({"temperature": 50, "unit": "°C"})), (4, json!({"duration": 120}))],
        ),
        step(
            "B",
            Some("A"),
            "Add the KCl.",
            &[amount(2, "g", "KCl"), (19, json!({"body": "<b>Wear gloves.</b>"}))],
        ),
        step(
            "D",
            Some("C"),
            "<p>Stir for <span>00:00:30</span>.</p>",
            &[(4, json!({"duration": 30}))],
        ),
    ];
    pretty(
        &json!({"protocol": {"title": "Brine", "description": "Add 9 g of salt.", "steps": steps}}),
    )
}

#[test]
fn version_3_is_read_in_the_order_of_its_links_and_no_amount_twice() {
    let expected = [
        "# Brine",
        "## Procedure",
        "1. Pour 40 mL of water into a beaker.",
        "2. Add 2 g of KCl.",
        "   Note: **Wear gloves.**",
        "3. Heat it at 50 °C for 2 min.",
        "4. Stir for 30 s.",
    ];
    let file = version_3();
    assert_eq!(words(&file), expected);
    let line = |words| 1 + file.lines().position(|own| own.contains(words)).unwrap();
    for words in ["Pour 40", "Stir for"] {
        assert_eq!(line_of(words, &file), line(words));
    }
}

pub fn version_4(unit: u8, kind: &str) -> String {
    let draft = json!({
        "blocks": [{
            "text": "Add 💧   of   to the tube, 10 3 times.",
            "entityRanges": [{"offset": 6, "length": 1, "key": 0}, {"offset": 11, "length": 1, "key": 1}],
            "inlineStyleRanges": [{"offset": 26, "length": 3, "style": "STRIKETHROUGH"}],
        }],
        "entityMap": {
            "0": {"type": "amount", "data": {"amount": "50", "unit": unit}},
            "1": {"type": kind, "data": {"name": "dye"}},
        },
    });
    let steps = json!([
        {"guid": "A", "previous_guid": null, "step": draft.to_string(), "section": "<p>Dosing</p>"},
        {"guid": "B", "previous_guid": "A", "step": "Cap it.\nShake it.", "is_substep": true},
    ]);
    let (units, materials) = (json!([{"id": 1, "name": "µL"}]), json!([{"name": "dye"}]));
    pretty(&json!({"payload": {"steps": steps, "units": units, "materials": materials}}))
}

#[test]
fn version_4_has_its_entities_put_into_its_sentences() {
    let expected = [
        "## Materials",
        "- dye",
        "## Procedure",
        "### Dosing",
        "1. Add 💧 50 µL of dye to the tube, 3 times.",
        "1.1. Cap it.",
        "   Shake it.",
    ];
    assert_eq!(words(version_4(1, "reagents")), expected);
    for file in [version_4(2, "reagents"), version_4(1, "hologram")] {
        assert_eq!(lines_refused(&file), [line_of("1. Add", &file)]);
    }
}

#[test]
fn steps_with_no_one_order_are_refused() {
    let linked = |links: [Option<&str>; 3]| {
        let steps = ["A", "B", "C"]
            .into_iter()
            .zip(links)
            .map(|(guid, link)| step(guid, link, "Stir.", &[]));
        json!({"steps": steps.collect::<Vec<_>>()}).to_string()
    };
    for links in [
        [None, Some("A"), Some("A")],
        [None, Some("C"), Some("B")],
        [Some("C"), Some("A"), Some("B")],
    ] {
        assert!(refusal(linked(links)).contains("no one order"));
    }
    let cases = json!({"steps": [step("A", None, "Stir.", &[(21, json!({}))])]});
    assert_eq!(lines_refused(cases.to_string()), [1]);
    assert!(refusal("{\"steps\":\n[}").contains("line 2"));
}
