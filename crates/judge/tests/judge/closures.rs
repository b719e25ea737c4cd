use labwright_protocol::{Motion, Operation, Until};
use labwright_world::truth::Support;

use crate::run::{Run, tare};

fn invert(until: Until) -> Operation {
    Operation::Agitate { vessel: "tube".into(), motion: Motion::Invert, until }
}

fn turn(run: &mut Run, half_turns: u32) -> usize {
    run.edit("tube", |own| own.agitation.half_turns += half_turns).looks(1).passed()
}

#[test]
fn an_inversion_counts_once_the_tube_is_upright_again_and_its_step_is_due() {
    let mut run = Run::of([tare(), invert(Until::Times(3))]);
    turn(&mut run, 4);
    assert_eq!(turn(run.press(), 5), 1);
    assert_eq!(turn(&mut run, 1), 2);
}

#[test]
fn a_duration_asks_for_an_inversion_in_every_four_seconds() {
    // Ten of the robot's.
    let mut run = Run::of([invert(Until::Seconds(30.0))]);
    assert_eq!([turn(&mut run, 4), turn(&mut run, 2)], [0, 1]);
}

#[test]
fn a_cap_must_be_lifted_off_in_its_turn_and_be_let_go() {
    let cases = [
        (false, true, false, 2),
        (true, true, false, 1),
        (false, true, true, 1),
        (false, false, false, 1),
    ];
    for (too_soon, is_lifted, still_held, passed) in cases {
        let mut run = Run::of([tare(), Operation::Open { object: "tube".into() }]);
        // Any loose thing will do for a cap.
        let cap = Some(run.index("rod"));
        run.edit("tube", |own| (own.closure, own.closed) = (cap, Some(!too_soon))).looks(1).press();
        if is_lifted {
            run.edit("rod", |own| (own.held, own.support) = (true, Support::Nothing)).looks(1);
        }
        run.edit("tube", |own| own.closed = Some(false));
        run.edit("rod", |own| (own.held, own.support) = (still_held, Support::Bench));
        assert_eq!(run.looks(5).passed(), passed);
    }
}
