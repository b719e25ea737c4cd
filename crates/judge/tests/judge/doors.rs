use labwright_judge::Reason;
use labwright_protocol::Operation;

use crate::run::{Run, TIME_SCALE};

fn open_and_close() -> Run {
    let object = || "drawer".to_owned();
    Run::of([Operation::Open { object: object() }, Operation::Close { object: object() }])
}

fn pull(run: &mut Run, share: f64, touched: bool) -> &mut Run {
    run.edit("drawer", |own| {
        let part = &own.model.parts[0];
        own.parts[0] = share * part.range[1];
        (own.closed, own.touched) = (Some(part.is_shut(own.parts[0])), touched);
    })
    .looks(4)
}

#[test]
fn a_drawer_must_be_well_open_and_let_go_and_then_quite_shut() {
    let mut run = open_and_close();
    assert_eq!(pull(&mut run, 0.68, false).passed(), 0);
    assert_eq!(pull(&mut run, 0.72, true).passed(), 0);
    assert_eq!(pull(&mut run, 0.72, false).passed(), 1);
    assert_eq!(pull(&mut run, 0.03, false).passed(), 1);
    assert!(pull(&mut run, 0.01, false).succeeds());
}

#[test]
fn a_drawer_that_is_opened_again_undoes_its_closing() {
    let mut run = open_and_close();
    pull(pull(pull(&mut run, 1.0, false), 0.0, false), 0.5, false);
    assert!(!run.succeeds());
    assert_eq!((run.failure().step, run.failure().reason), (Some(1), Reason::Undone));
}

#[test]
fn a_spin_needs_its_speed_for_its_time_and_a_stop() {
    let spin = Operation::Spin {
        centrifuge: "centrifuge".into(),
        rpm: 4000.0,
        seconds: 20.0 * TIME_SCALE,
    };
    let passes = |rpm: f64, looks: u32, last_rpm: f64| {
        let mut run = Run::of([spin.clone()]);
        run.edit("centrifuge", |own| (own.running, own.reading) = (true, Some(rpm))).looks(looks);
        run.edit("centrifuge", |own| (own.running, own.reading) = (false, Some(last_rpm)));
        run.looks(50).passed() == 1
    };
    assert!(passes(4200.0, 191, 0.0));
    assert!(!passes(4300.0, 300, 0.0));
    assert!(!passes(4000.0, 188, 0.0));
    assert!(!passes(4000.0, 300, 500.0));
}
