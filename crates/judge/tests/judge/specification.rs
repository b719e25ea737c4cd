use labwright_judge::{Judge, Specification, Tolerance};
use labwright_protocol::procedure::Amount::{All, Grams, Ml};
use labwright_protocol::procedure::{Place, Until};
use labwright_world::Truth;

use crate::run::{catalogue, hold, on, pour, put, scene, scoop, specify, stir, tare, wait, weigh};

fn of_every_kind() -> Specification {
    specify([
        put("beaker", on("balance")),
        tare(),
        scoop("salt", "beaker", Grams(9.0)),
        weigh(),
        pour("water", "beaker", Ml(100.0)),
        stir(Until::SecondsOrDissolved(90.0)),
        wait(20.0),
        hold("beaker"),
        pour("beaker", "flask", All),
        put("beaker", Place::Bench),
    ])
}

#[test]
fn it_is_valid_and_survives_its_file() {
    let specification = of_every_kind();
    assert_eq!(specification.validate(&scene(), &catalogue()), Ok(()));
    assert_eq!(toml::from_str(&toml::to_string(&specification).unwrap()), Ok(specification));
}

#[test]
fn it_states_its_tolerances() {
    let specification = of_every_kind();
    let tolerance = |step: usize| specification.steps[step].check.tolerance();
    assert_eq!(tolerance(1), None);
    assert_eq!(tolerance(2), Some(Tolerance::Share(0.02)));
    assert_eq!(tolerance(5), Some(Tolerance::Duration { seconds: 30.0, short_by_s: 1.5 }));
    let words = specification.to_string();
    assert!(words.contains("5. (line 5) 100 mL, within 3%, goes from “water” into “beaker”"));
    assert_eq!(words.lines().count(), 12);
}

#[test]
fn each_bad_edit_is_named() {
    let text = toml::to_string(&of_every_kind()).unwrap();
    for (old, new, expected) in [
        ("to = \"flask\"", "to = \"jug\"", "step 9 (line 9): there is no object called `jug`"),
        ("to = \"flask\"", "to = \"mat\"", "`mat` cannot hold liquid or powder"),
        ("to = \"flask\"", "to = \"beaker\"", "are the same"),
        ("tool = \"spatula\"", "tool = \"rod\"", "`rod` cannot scoop"),
        ("tool = \"spatula\"", "tol = \"spatula\"", "unknown field `tol`"),
        ("tolerance = 0.02", "tolerance = 0.06", "0.05 at most"),
        ("tolerance = 0.02", "tolerance = nan", "`tolerance` must be above 0"),
        ("grams = 9.0", "grams = -9", "`amount` must be above 0"),
        ("\"tare\"", "\"zero\"", "no button `zero`; it has: tare"),
        ("short_by_s = 1.5", "short_by_s = 30", "must be under `seconds`"),
        ("most_fall_mm = 25.0", "most_fall_mm = inf", "throughout: `most_fall_mm`"),
    ] {
        assert!(text.contains(old), "{old}");
        let message = match toml::from_str::<Specification>(&text.replace(old, new)) {
            Ok(edited) => edited.validate(&scene(), &catalogue()).unwrap_err().to_string(),
            Err(unreadable) => unreadable.to_string(),
        };
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_judge_refuses_no_steps_and_another_scene() {
    let refusal = |own| Judge::new(&own, &Truth::default()).unwrap_err().to_string();
    assert!(refusal(specify([])).contains("no steps"));
    assert!(refusal(of_every_kind()).contains("no object called `beaker`"));
}
