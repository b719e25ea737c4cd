use super::{line_of, lines_refused, refusal, remarks, words};

pub const SYNTHESIS: &str = r#"
<?xml version="1.0"?>
<XDL><Synthesis>
  <Hardware><Component id="reactor" type="reactor"/><Component id="vial_2" type="vial"/></Hardware>
  <Reagents>
    <Reagent id="water"/>
    <Reagent id="salt" name="sodium chloride"/>
  </Reagents>
  <Parameters><Parameter id="share" value="0.01 l"/></Parameters>
  <Procedure>
    <Prep><Add vessel="reactor" reagent="water" volume="40" time="2 min"/></Prep>
    <Repeat repeats="2">
      <AddSolid vessel="reactor" reagent="salt" mass="500 mg"/>
      <Repeat repeats="2"><Stir vessel="reactor" time="5"/></Repeat>
    </Repeat>
    <HeatChill vessel="reactor" temp="313.15 K" time="1 m" stir="False"/>
    <Transfer from_vessel="reactor" to_vessel="vial_2" volume="share"/>
  </Procedure>
</Synthesis></XDL>"#;

/// Each step is on a line of its own, from line 2.
pub fn procedure(steps: &[&str]) -> String {
    format!("<Synthesis><Procedure>\n{}\n</Procedure></Synthesis>", steps.join("\n"))
}

fn sentences(file: impl AsRef<[u8]>) -> Vec<String> {
    let steps = words(file).into_iter().filter(|own| own.starts_with(|c: char| c.is_ascii_digit()));
    steps.map(|own| own.split_once(' ').unwrap().1.to_owned()).collect()
}

#[test]
fn steps_become_sentences_on_their_own_lines() {
    let (salt, stir) = ("Add 500 mg of sodium chloride to beaker A.", "Stir beaker A for 5 s.");
    let expected = [
        "Add 40 mL of water to beaker A.",
        salt,
        stir,
        stir,
        salt,
        stir,
        stir,
        "Bring beaker A to 40 °C for 1 min.",
        "Transfer 0.01 L from beaker A to vial 2.",
    ];
    assert_eq!(sentences(SYNTHESIS), expected);
    let lines =
        ["- water", "1. Add", "2. Add", "5. Add", "Transfer"].map(|own| line_of(own, SYNTHESIS));
    assert_eq!(lines, [6, 11, 13, 15, 17]);
    assert!(
        remarks("assumed", SYNTHESIS)
            .iter()
            .any(|(line, own)| *line == 11 && own.contains("2 min"))
    );
}

#[test]
fn what_is_left_running_is_done_in_turn() {
    let file = procedure(&[
        "<StartStir vessel='a' stir_speed='300'/>",
        "<StartHeatChill vessel='a' temp='40'/>",
        "<Add vessel='a' reagent='water' volume='9'/>",
        "<Wait time='8'/>",
        "<StopHeatChill vessel='a'/>",
        "<Wait time='7'/>",
        "<StopStir vessel='a'/>",
        "<Wait time='6'/>",
    ]);
    let expected = [
        "Add 9 mL of water to the beaker.",
        "Bring the beaker to 40 °C.",
        "Stir the beaker at 300 rpm.",
        "Bring the beaker to 40 °C for 8 s.",
        "Put the beaker on the bench.",
        "Stir the beaker at 300 rpm for 7 s.",
        "Wait 6 s.",
    ];
    assert_eq!(sentences(file), expected);
}

#[test]
fn what_is_not_understood_is_refused_on_its_line() {
    for step in [
        "<Levitate vessel='a'/>",
        "<Add vessel='a' reagent='b' volume='5' scale='2'/>",
        "<Add vessel='a' reagent='b' volume='5 g'/>",
        "<Add vessel='a' reagent='b' volume='1,5 mL'/>",
        "<Add vessel='a' reagent='b' volume='5 mL. Boil it'/>",
        "<Add vessel='a' reagent='b' amount='2 eq'/>",
        "<Add vessel='a' reagent='b' amount='2'/>",
        "<Add vessel='a' reagent='b' volume='2' mass='9'/>",
        "<Add reagent='b' volume='2'/>",
        "<Wait time='5 ms'/>",
        "<Wait time='5'><Wait time='6'/></Wait>",
        "<Transfer from_vessel='a' to_vessel='b' rinsing_volume='5'/>",
        "<Repeat repeats='1.5'/>",
        "<Repeat repeats='9999'/>",
        "<Repeat><Wait time='1'/></Repeat>",
        "Boil it.",
    ] {
        assert_eq!(lines_refused(procedure(&["<Wait time='1'/>", step])), [3], "{step}");
    }
    assert_eq!(lines_refused(SYNTHESIS.replace("to_vessel=\"vial_2", "to_vessel=\"vial_3")), [17]);
    assert!(refusal("<Synthesis>\n<Procedure></Synthesis>").contains("2:"));
}
