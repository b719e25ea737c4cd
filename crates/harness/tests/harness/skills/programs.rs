use labwright_expert::SkillProgram;
use labwright_protocol::{Amount, Motion, Operation, Place, Until};
use labwright_sim::catalogue;

use super::rig::Setup;

/// Uses every skill.
fn setup() -> Setup {
    let bench =
        Setup::new().with("a", "beaker-100").with("b", "beaker-100").with("balance", "balance");
    let bench = bench.with("spatula", "spatula").on("spatula-stand");
    bench
        .then(Operation::Hold { object: "a".into() })
        .agitate("a", Motion::Shake, Until::Seconds(20.0))
        .then(Operation::Await { seconds: 4.0 })
        .agitate("a", Motion::Swirl, Until::Dissolved)
        .transfer("a", "b", Amount::Ml(5.0), None)
        .transfer("a", "b", Amount::All, None)
        .moving("b", Place::On("balance".into()))
        .then(Operation::Operate { instrument: "balance".into(), button: "tare".into() })
        .transfer("a", "b", Amount::Grams(1.0), Some("spatula"))
        .agitate("b", Motion::Stir("spatula".into()), Until::SecondsOrDissolved(30.0))
        .moving("spatula", Place::In("b".into()))
}

#[test]
fn a_thing_stays_in_the_hand_while_it_is_needed_and_times_follow_the_scale() {
    let mut setup = setup();
    setup.scene.time_scale = 2.0;
    let program = SkillProgram::of(&setup.procedure, &setup.scene, &labwright_sim::catalogue());
    let lines: Vec<_> =
        program.skills.iter().map(|call| format!("{} {}", call.step, call.skill)).collect();
    let expected = [
        "0 pick up the a",
        "0 lift it",
        "1 shake it for 10.0 s",
        "2 wait for 2.0 s",
        "3 swirl it until all has dissolved",
        "4 pour 5 mL into the b",
        "5 empty it into the b",
        "5 put it back",
        "6 pick up the b",
        "6 place it on the balance",
        "7 press tare on the balance",
        "8 pick up the spatula",
        "8 scoop 1 g from the a into the b",
        "9 stir the b for 15.0 s or until all has dissolved",
        "10 insert it into the b",
    ];
    assert_eq!(lines, expected);
    assert_eq!(
        toml::from_str::<SkillProgram>(&toml::to_string(&program).unwrap()).unwrap(),
        program
    );
    assert_eq!(program.validate(&setup.scene, &catalogue()), Vec::<String>::new());
}

#[test]
fn every_fault_of_an_edited_program_is_named() {
    let edited = r#"
        skill = [
            { step = 0, do = "pour-all", into = "b" },
            { step = 0, do = "pick", object = "balance" },
            { step = 0, do = "stir", vessel = "c", until = { seconds = -1.0 } },
            { step = 0, do = "press", instrument = "balance", button = "on" },
        ]"#;
    let problems = toml::from_str::<SkillProgram>(edited)
        .unwrap()
        .validate(&setup().scene, &catalogue())
        .join("\n");
    for cause in [
        "skill 1 (empty it into the b): the hand is empty",
        "the balance cannot be carried",
        "the time is -1",
        "there is no `c` in the scene; there is: a, b, balance",
        "the balance does not stir",
        "the hand still holds the balance",
        "has no `on` button",
    ] {
        assert!(problems.contains(cause), "{cause} is not in {problems}");
    }
    let mistyped = r#"skill = [{ step = 0, do = "place", onto = "mat" }]"#;
    assert!(toml::from_str::<SkillProgram>(mistyped).unwrap_err().to_string().contains("onto"));
}
