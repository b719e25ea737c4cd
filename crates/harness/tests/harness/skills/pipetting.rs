use labwright_protocol::{Amount, Motion, Operation, Until};
use labwright_world::catalogue::Dial;
use labwright_world::{DROP_ML, Mixture, Truth};

use super::rig::Setup;

const DYE: &str = "blue dyed water";
const EXACT: [f64; 2] = [1.0; 2];
const PIPETTE: Option<&str> = Some("pipette");

fn micropipette(microlitres: u32) -> Setup {
    let (model, stand) =
        (format!("micropipette-{microlitres}"), format!("pipette-stand-{microlitres}"));
    Setup::new().with("pipette", &model).on(&stand).with("microtube-rack", "microtube-rack")
}

fn microtube(setup: Setup, name: &str) -> Setup {
    setup.with(name, "microtube-1.5").on("microtube-rack")
}

fn fresh_tip() -> Operation {
    Operation::ChangeTip { pipette: "pipette".into() }
}

fn contents<'a>(truth: &'a Truth, name: &str) -> &'a Mixture {
    &truth.object(name).unwrap().contents
}

fn all_grams(truth: &Truth) -> f64 {
    truth.objects.iter().map(|object| object.contents.grams()).sum()
}

#[test]
fn a_tenfold_dilution_series_is_within_two_percent_a_step() {
    let tubes = ["stock", "A", "B", "C"];
    let mut setup = micropipette(1000).with("water", "bottle-30").holding("water", 10.0, EXACT);
    setup = microtube(setup, "stock").holding(DYE, 0.5, EXACT);
    for tube in &tubes[1..] {
        setup = microtube(setup, tube).transfer("water", tube, Amount::Ml(0.9), PIPETTE);
    }
    for pair in tubes.windows(2) {
        setup = setup.then(fresh_tip()).transfer(pair[0], pair[1], Amount::Ml(0.1), PIPETTE);
        setup = setup.agitate(pair[1], Motion::Pipette("pipette".into()), Until::Times(3));
    }
    let rig = setup.finish(0);
    let truth = rig.sim.truth();

    // One part and nine make ten, and the next tube then takes one of them.
    let strength = |tube| contents(truth, tube).grams_of(DYE) / contents(truth, tube).grams();
    for (pair, ml) in tubes.windows(2).zip([0.9, 0.9, 1.0]) {
        let (fold, tube) = (strength(pair[0]) / strength(pair[1]), truth.object(pair[1]).unwrap());
        assert!((fold / 10.0 - 1.0).abs() < 0.02, "{}: {fold}", tube.name);
        assert!((tube.contents.volume_ml() / ml - 1.0).abs() < 0.02, "{}", tube.name);
        assert!(tube.agitation.strokes == 3 && tube.contents.mixedness() > 0.8, "{}", tube.name);
    }
    let (pipette, stand) = (&truth.objects[0], &truth.objects[1]);
    assert_eq!((pipette.tips.worn, pipette.tips.count), (false, 4));
    assert_eq!((stand.tips.taken.count_ones(), stand.tips.count), (4, 4));
    assert!((all_grams(truth) - all_grams(&rig.history[0])).abs() < 1e-9);
}

#[test]
fn a_reused_tip_carries_liquid_over_and_a_fresh_one_does_not() {
    let dye_in_the_second = |between: Option<Operation>| {
        let mut setup = microtube(micropipette(20), "dye").holding(DYE, 0.05, EXACT);
        setup = microtube(setup, "water").holding("water", 0.05, EXACT);
        setup = microtube(microtube(setup, "A"), "B");
        setup = setup.transfer("dye", "A", Amount::Ml(0.0125), PIPETTE);
        setup = between.into_iter().fold(setup, Setup::then);
        let rig = setup.transfer("water", "B", Amount::Ml(0.0125), PIPETTE).finish(1);
        let truth = rig.sim.truth();
        assert_eq!(truth.objects[0].setting(Dial::Microlitres), Some(12.5));
        assert!((contents(truth, "B").volume_ml() / 0.0125 - 1.0).abs() < 0.01);
        contents(truth, "B").grams_of(DYE) / contents(truth, "B").grams()
    };
    assert!((0.001..0.01).contains(&dye_in_the_second(None)));
    assert_eq!(dye_in_the_second(Some(fresh_tip())), 0.0);
}

#[test]
fn a_dropper_gives_its_dose_drop_by_drop() {
    let setup = Setup::new().with("pipette", "dropper").on("rod-stand").with("flask", "flask-50");
    let setup = setup.with("water", "bottle-30").holding("water", 10.0, EXACT);
    let rig = setup.transfer("water", "flask", Amount::Ml(4.0 * DROP_ML), PIPETTE).finish(2);
    let mut drops: Vec<_> =
        rig.history.iter().map(|truth| contents(truth, "flask").volume_ml() / DROP_ML).collect();
    assert!(drops.iter().all(|count| (count - count.round()).abs() < 0.05), "{drops:?}");
    drops.dedup_by_key(|count| count.round());
    assert_eq!(drops.len(), 5);
}

#[test]
fn a_glass_pipette_takes_as_many_fillings_as_it_needs() {
    let setup = Setup::new().with("pipette", "pipette-10").on("rod-stand");
    let mut setup = setup.with("well A1", "well-6").on("well-plate-6");
    setup.scene.objects[2].seat = Some(0);
    let setup = setup.with("water", "bottle-125").holding("water", 50.0, EXACT);
    let rig = setup.transfer("water", "well A1", Amount::Ml(13.0), PIPETTE).finish(3);
    assert!((contents(rig.sim.truth(), "well A1").volume_ml() / 13.0 - 1.0).abs() < 0.01);
    assert!(rig.history.iter().all(|truth| contents(truth, "pipette").volume_ml() < 10.0));
}

#[test]
fn a_pipette_that_cannot_reach_the_liquid_says_so() {
    let setup = micropipette(1000).with("beaker", "beaker-50");
    let setup = setup.with("cylinder", "cylinder-250").holding("water", 20.0, EXACT);
    let (_, outcome) = setup.transfer("cylinder", "beaker", Amount::Ml(1.0), PIPETTE).play(0);
    assert!(outcome.unwrap_err().to_string().contains("does not reach"));
}
