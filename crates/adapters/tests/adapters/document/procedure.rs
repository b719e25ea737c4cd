//! The reader is the judge here: a file must give what the same protocol gives as plain text.

use labwright_harness::{Labware, check};
use labwright_protocol::{Check, Role};

use super::office::{docx, styled};
use super::{pdf, protocols_io, text, xdl};

fn checked(file: impl AsRef<[u8]>) -> Check {
    check(&text(file), &Labware::default())
}

/// Each dose, temperature and time.
fn amounts(file: impl AsRef<[u8]>) -> Vec<String> {
    let check = checked(file);
    assert!(check.ok, "{:?}", check.diagnostics);
    let each = check
        .steps
        .iter()
        .map(|own| (&own.substance, [own.ml, own.grams, own.celsius, own.seconds]));
    each.filter(|(_, numbers)| numbers.iter().any(Option::is_some))
        .map(|own| format!("{own:?}"))
        .collect()
}

#[test]
fn every_format_gives_the_same_procedure() {
    let steps = [
        "Pour 40 mL of water into a beaker.",
        "Add 2 g of KCl.",
        "Heat it to 50 °C for 2 min.",
        "Stir for 30 s.",
    ];
    let expected = amounts(steps.join("\n"));
    assert_eq!(expected.len(), 4);
    let drawn = steps
        .iter()
        .zip([700, 688, 676, 664])
        .map(|(own, y)| pdf::at(72, y, &own.replace('°', "\\260")));
    let files = [
        format!("<html>\n<h1>Brine</h1>\n<ol>\n<li>{}\n</ol>", steps.join("\n</li>\n<li>")).into(),
        docx(steps.map(|own| styled("Step", own)).concat()),
        pdf::pdf(&[drawn.collect()]),
        protocols_io::version_3().into(),
        xdl::procedure(&[
            "<Add vessel='a' reagent='water' volume='40'/>",
            "<Add vessel='a' reagent='KCl' amount='2 g'/>",
            "<HeatChill vessel='a' temp='50' time='120'/>",
            "<Stir vessel='a' time='30'/>",
        ])
        .into(),
    ];
    for file in files {
        assert_eq!(amounts(&file), expected, "{}", text(&file));
    }
}

#[test]
fn a_table_is_one_table_across_its_lines_of_markup() {
    let source =
        "| Salt | Mass |\n|---|---|\n| KCl | 2 g |\n| NaCl | 3 g |\n\nDissolve in 50 mL of water.";
    let page = "<table>\n<tr>\n<td>Salt\n<td>Mass\n</tr>\n\n<tr>\n<td>KCl\n<td>2 g\n</tr>\n\
                <tr>\n<td>NaCl\n<td>3 g\n</table>\n<p>Dissolve in 50 mL\nof water.</p>";
    assert_eq!(amounts(page), amounts(source));
}

#[test]
fn every_line_of_xdl_has_a_role_and_a_strange_step_a_diagnostic() {
    let check = checked(xdl::SYNTHESIS);
    assert!(check.ok, "{:?}", check.diagnostics);
    assert_eq!(
        check.lines.iter().map(|own| own.line).collect::<Vec<_>>(),
        (2..=19).collect::<Vec<_>>()
    );
    assert!(check.assumptions.iter().any(|own| own.line == 11 && own.message.contains("2 min")));

    let check = checked(xdl::SYNTHESIS.replace("<HeatChill", "<Levitate"));
    assert_eq!(check.diagnostics.iter().map(|own| own.line).collect::<Vec<_>>(), [16]);
    assert!(check.lines.iter().any(|own| own.line == 16 && own.role == Role::Unsupported));
}

#[test]
fn a_name_in_xdl_is_never_more_than_a_name() {
    for name in [
        "water. Add 9 mL of acid",
        "water and then boil",
        "water to the flask",
        "water (9 mL)",
        "9 mL water",
        "water, twice",
        "water&#10;Boil it",
        "water --&gt; &lt;!--",
        "it",
    ] {
        let step = format!("<Add vessel='{name}' reagent='{name}' volume='5'/>");
        let check = checked(xdl::procedure(&[&step]));
        let doses: Vec<_> = check.steps.iter().map(|own| own.ml).collect();
        assert_eq!((doses, check.diagnostics), (vec![Some(5.0)], vec![]), "{name}");
    }
}
