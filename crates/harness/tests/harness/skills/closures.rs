use std::f64::consts::TAU;
use std::sync::Arc;

use glamx::DVec3;
use labwright_expert::{Bench, SkillProgram, Stopped, perform};
use labwright_protocol::{Amount, Motion, Operation, Until, outfit};
use labwright_robot::{Action, Description, Robot, panda};
use labwright_sim::{Sim, catalogue};
use labwright_world::truth::Support;
use labwright_world::{Split, Start, Truth};

use super::rig::{Rig, Setup};

const EXACT: [f64; 2] = [1.0, 1.0];

fn open(object: &str) -> Operation {
    Operation::Open { object: object.into() }
}

fn close(object: &str) -> Operation {
    Operation::Close { object: object.into() }
}

fn outfitted(mut setup: Setup) -> Setup {
    outfit(&mut setup.scene, &setup.procedure, &catalogue());
    setup
}

#[test]
fn a_cap_rises_with_its_thread_comes_off_and_goes_back_on() {
    let setup = Setup::new().with("vial", "vial-20").then(open("vial")).then(close("vial"));
    let rig = outfitted(setup).finish(0);
    let cap = rig.truth().objects[0].closure.unwrap();
    let in_vial = rig.history.iter().map(|truth| {
        (truth.objects[0].pose.inv_mul(&truth.objects[cap].pose), truth.objects[cap].support)
    });
    let on_thread: Vec<_> = in_vial.take_while(|(_, on)| *on == Support::Object(0)).collect();
    let facing = |at: usize| (on_thread[at].0.rotation * DVec3::X).truncate();
    let turned: f64 = (1..on_thread.len()).map(|at| facing(at - 1).angle_to(facing(at))).sum();
    let rise = on_thread.last().unwrap().0.translation.z - on_thread[0].0.translation.z;
    assert!((turned - TAU).abs() < 0.25 && (rise - 0.003).abs() < 0.0003, "{turned} {rise}");

    let mut closed: Vec<_> = rig.history.iter().map(|truth| truth.objects[0].closed).collect();
    closed.dedup();
    assert_eq!(closed, [Some(true), Some(false), Some(true)]);
    assert!(rig.history.iter().any(|truth| truth.objects[cap].support == Support::Bench));
}

#[test]
fn the_expert_says_so_if_there_is_no_holder() {
    let mut setup = outfitted(Setup::new().with("vial", "vial-20").then(open("vial")));
    setup.scene.objects.truncate(1);
    setup.scene.objects[0].on = None;
    let error = setup.play(0).1.unwrap_err().to_string();
    assert!(error.contains("no free keyed holder"), "{error}");
}

#[test]
fn inverting_a_capped_tube_mixes_it_and_spills_nothing() {
    let setup = Setup::new().with("tube", "centrifuge-tube-15").holding("water", 6.0, EXACT);
    let setup = setup.holding("glycerol", 4.0, EXACT).on("rack-16");
    let rig = outfitted(setup.agitate("tube", Motion::Invert, Until::Times(3))).finish(0);
    let upside_down: Vec<_> = rig.history.iter().map(|t| t.objects[0].tilt() > 2.4).collect();
    assert_eq!(upside_down.windows(2).filter(|pair| pair == &[false, true]).count(), 3);
    let (before, after) = (&rig.history[0].objects[0], &rig.truth().objects[0]);
    assert_eq!((after.agitation.half_turns, after.contents.grams()), (6, 10.0));
    assert!(before.contents.mixedness() < 0.1 && after.contents.mixedness() > 0.9);
}

#[test]
fn a_dish_is_filled_with_its_lid_off_and_carried_with_it_on() {
    let setup = Setup::new().with("dish", "dish-60").with("stock", "beaker-50");
    let setup = setup.holding("water", 30.0, EXACT).with("mat", "mat").then(open("dish"));
    let setup = setup.transfer("stock", "dish", Amount::Ml(10.0), None).then(close("dish"));
    let rig =
        outfitted(setup.moving("dish", labwright_protocol::Place::On("mat".into()))).finish(0);
    let dish = &rig.truth().objects[0];
    assert_eq!((dish.closed, dish.support), (Some(true), Support::Object(2)));
    assert!((dish.contents.volume_ml() - 10.0).abs() < 0.5);
}

#[test]
fn pouring_back_and_forth_mixes() {
    let setup = Setup::new().with("a", "beaker-100").holding("water", 40.0, EXACT);
    let setup = setup.with("b", "beaker-100").holding("ethanol", 20.0, EXACT);
    let setup = setup.transfer("a", "b", Amount::All, None).transfer("b", "a", Amount::All, None);
    let mixedness = setup.finish(0).truth().objects[0].contents.mixedness();
    assert!(mixedness > 0.9, "{mixedness}");
}

/// Gives the expert's actions to a second bench as well.
struct Mirrored(Rig, Sim);

impl Bench for Mirrored {
    fn description(&self) -> &Description {
        self.0.description()
    }

    fn truth(&self) -> &Truth {
        self.0.truth()
    }

    fn step(&mut self, action: Action) -> Result<(), Stopped> {
        let ticks = self.0.controller.clone().ticks(self.description(), &[action]).unwrap();
        self.1.execute(&ticks).unwrap();
        self.0.step(action)
    }
}

#[test]
fn the_same_turns_do_not_open_a_vial_on_a_smooth_holder() {
    let setup = outfitted(Setup::new().with("vial", "vial-20").then(open("vial")));
    let mut layout = setup.scene.sample(&catalogue(), &Start::new(Split::Test, 0)).unwrap();
    Arc::make_mut(&mut layout.objects[1].model).keyed = false;
    let mut both = Mirrored(setup.play_first(0, 0).0, Sim::new(&layout, &panda()).unwrap());
    perform(&SkillProgram::of(&setup.procedure, &setup.scene, &catalogue()), &mut both).unwrap();
    let (keyed, smooth) = (&both.truth().objects[0], &both.1.truth().objects[0]);
    assert_eq!((keyed.closed, smooth.closed), (Some(false), Some(true)));
    assert!(smooth.parts[0] < TAU / 4.0, "{:?}", smooth.parts);
}
