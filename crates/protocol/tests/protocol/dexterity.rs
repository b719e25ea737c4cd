use labwright_protocol::{Arms, Feat, Fold, Goal, Role};

use crate::compile;

fn feats(text: &str) -> Vec<Feat> {
    let compiled = compile(text);
    assert!(compiled.check.ok, "{text}: {:?}", compiled.check.diagnostics);
    compiled.procedure.feats().unwrap().into_iter().cloned().collect()
}

/// The last structure, by the first word of each piece's name.
fn structure(text: &str) -> String {
    let Some(Feat::Stack { rows, .. }) = feats(text).pop() else { panic!("{text}") };
    let row = |row: &Vec<String>| {
        row.iter().map(|own| own.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    rows.iter().map(row).collect::<Vec<_>>().join(" / ")
}

#[test]
fn a_structure_is_read_from_the_bottom_up_however_it_is_put() {
    for (text, rows) in [
        (
            "Build a tower of three blocks, red, green and blue from the bottom up.",
            "red / green / blue",
        ),
        ("Build a tower of three blocks: red, green, blue.", "red / green / blue"),
        ("Stack red, green and blue cubes from the top down.", "blue / green / red"),
        ("Stack a red block on a green block.", "green / red"),
        ("Stack a red block, then a green block on top.", "red / green"),
        ("Stack 4 yellow blocks.", "yellow / yellow / yellow / yellow"),
        ("Make a tower of four cubes, alternating gray and black.", "grey / black / grey / black"),
        ("Build a pyramid of three red blocks.", "red red / red"),
        (
            "Build a pyramid with one red block on top and two white blocks at the bottom.",
            "white white / red",
        ),
        ("Build a pyramid of six blocks, red, white and blue.", "red red red / white white / blue"),
        ("Stack the three dishes.", "dish / dish / dish"),
    ] {
        assert_eq!(structure(text), rows, "{text}");
    }
}

#[test]
fn each_kind_of_stage_is_read() {
    for (text, stages) in [
        ("Assemble all four pairs.", "fit fit fit fit"),
        ("Insert the pin into the tube.", "fit"),
        ("Take the ring off its base and put it back on.", "unfit fit"),
        ("Turn two red dice to show 6 and the white die to 1.", "turn turn turn"),
        ("Toss the red ball into the bowl.", "throw"),
        ("Sort the balls by colour.", "put put put put"),
        ("Put the red ball in the green bowl.", "put"),
        ("Wipe the word water off the whiteboard.", "take erase erase erase erase erase stow"),
        ("Fold the towel lengthwise, then fold the ends in one at a time.", "fold fold-in fold-in"),
    ] {
        assert_eq!(
            feats(text).iter().map(Feat::name).collect::<Vec<_>>().join(" "),
            stages,
            "{text}"
        );
    }
    let both = "Fold the towel lengthwise. Fold the left and right ends in together.";
    assert!(matches!(feats(both)[1], Feat::Fold { fold: Fold::BothEnds, .. }));
}

#[test]
fn what_cannot_be_done_or_read_is_refused_with_its_cause() {
    for (text, cause) in [
        ("Build a tower of nine blocks.", "2 to 6 pieces, not 9"),
        ("Build a tower of four blocks, red and green.", "2 colours for 4"),
        ("Build a pyramid of five blocks.", "3 or 6"),
        ("Build a tower of three blocks, but not red.", "`but`"),
        ("Build two towers of three blocks.", "a sentence of its own"),
        ("Stack six red blocks. Stack six blue blocks.", "at most 10"),
        ("Turn the die to show seven.", "no face with 7"),
        ("Turn the dice to show two.", "how many"),
        ("Turn a red die to 1 and a red die to 2.", "told apart"),
        ("Fit the hex nut onto the stepped cylinder.", "does not fit"),
        ("Fit the hex nut onto the post. Fit the hex nut onto the post.", "already"),
        ("Erase the word chromatography from the board.", "1 to 9 letters"),
        ("Fold both ends of the towel together.", "along its length"),
        ("Use the WidowX. Fold the towel lengthwise.", "two YAMs"),
        ("Stack three blocks. Pour 20 mL of water into a beaker.", "no step of a task"),
        ("Show the goal as a picture.", "nothing for the robot"),
    ] {
        let found = compile(text).check.diagnostics;
        assert!(found.iter().any(|own| own.message.contains(cause)), "{text}: {found:?}");
    }
}

#[test]
fn a_laboratorys_blocks_dishes_and_rings_are_not_props() {
    for text in [
        "Stack the Petri dishes.",
        "Put the ring on the stand.",
        "Put a cotton ball in the flask.",
        "Fold the paper towel.",
        "Put the beaker on the mat. Stack the dishes. Swirl the beaker. Wait for 5 s.",
    ] {
        assert_eq!(compile(text).arms, None, "{text}");
    }
}

#[test]
fn the_rig_and_the_goal_follow_the_text() {
    let plain = compile("Stack the five dishes.");
    assert_eq!((plain.arms, plain.goal), (Some(Arms::WidowX), Goal::Text));
    assert_eq!(plain.instruction, "Stack the five dishes.");
    let posed =
        compile("# Dishes\n\nUse the YAM.\nShow the goal as a video.\nStack the five dishes.");
    assert_eq!((posed.arms, posed.goal), (Some(Arms::Yam), Goal::Video));
    let roles: Vec<_> = posed.check.lines.iter().map(|own| own.role).collect();
    assert_eq!(roles, [Role::Title, Role::Material, Role::Material, Role::Step]);
}

#[test]
fn only_a_marked_heading_is_no_step() {
    assert_eq!(feats("Stack two red blocks. Stack three blue blocks.").len(), 3);
    assert_eq!(feats("Stack two red blocks\nStack three blue blocks").len(), 3);
    assert_eq!(feats("# Stack blocks\n\n1. Stack three blue blocks.").len(), 2);
}
