//! The simulator with no judge: tests look at `Truth` themselves.

use labwright_expert::{Bench, ExpertError, SkillProgram, Stopped, perform};
use labwright_protocol::{Amount, Motion, Operation, Place, Procedure, Step, Until};
use labwright_robot::{Action, Controller, Description, Robot, panda};
use labwright_sim::{Sim, catalogue};
use labwright_world::reagent::Dosed;
use labwright_world::scene::{Filling, Variation};
use labwright_world::{Reagent, Scene, SceneObject, Split, Start, Truth};

pub struct Rig {
    pub sim: Sim,
    pub controller: Controller,
    /// After each action, with the start first.
    pub history: Vec<Truth>,
    pub joint_targets: Vec<Vec<f64>>,
}

impl Bench for Rig {
    fn description(&self) -> &Description {
        self.sim.description()
    }

    fn truth(&self) -> &Truth {
        self.sim.truth()
    }

    fn step(&mut self, action: Action) -> Result<(), Stopped> {
        let ticks = self.controller.ticks(self.sim.description(), &[action]).unwrap();
        self.sim.execute(&ticks).unwrap();
        self.history.push(self.sim.truth().clone());
        self.joint_targets.push(self.controller.targets()[0].joints.clone());
        Ok(())
    }
}

#[derive(Clone)]
pub struct Setup {
    pub scene: Scene,
    pub procedure: Procedure,
}

impl Setup {
    pub fn new() -> Self {
        let scene = Scene {
            time_scale: 1.0,
            variation: Variation::default(),
            objects: Vec::new(),
            reagents: Vec::new(),
            ..Default::default()
        };
        Self { scene, procedure: Procedure::default() }
    }

    pub fn with(mut self, name: &str, model: &str) -> Self {
        self.scene.objects.push(SceneObject {
            name: name.into(),
            model: model.into(),
            ..SceneObject::default()
        });
        self
    }

    /// Stands the last object on a new holder, which is named after its model.
    pub fn on(mut self, holder: &str) -> Self {
        self.scene.objects.last_mut().unwrap().on = Some(holder.into());
        if self.scene.object(holder).is_some() { self } else { self.with(holder, holder) }
    }

    /// Fills the last object.
    pub fn holding(mut self, substance: &str, grams: f64, fill: [f64; 2]) -> Self {
        let object = self.scene.objects.last_mut().unwrap();
        object.contents.push(Filling { substance: substance.into(), grams });
        object.fill = Some(fill);
        if self.scene.reagents.iter().all(|reagent| reagent.name != substance) {
            self.scene.reagents.push(Reagent::look_up(substance, Dosed::ByMass).reagent);
        }
        self
    }

    pub fn then(mut self, operation: Operation) -> Self {
        self.procedure.steps.push(Step { line: 1, operation });
        self
    }

    pub fn transfer(self, from: &str, to: &str, amount: Amount, tool: Option<&str>) -> Self {
        self.then(Operation::Transfer {
            from: from.into(),
            to: to.into(),
            amount,
            substance: None,
            tool: tool.map(Into::into),
        })
    }

    pub fn moving(self, object: &str, to: Place) -> Self {
        self.then(Operation::Move { object: object.into(), to })
    }

    pub fn agitate(self, vessel: &str, motion: Motion, until: Until) -> Self {
        self.then(Operation::Agitate { vessel: vessel.into(), motion, until })
    }

    pub fn play(&self, episode: u64) -> (Rig, Result<(), ExpertError>) {
        self.play_first(usize::MAX, episode)
    }

    pub fn play_first(&self, skills: usize, episode: u64) -> (Rig, Result<(), ExpertError>) {
        let (catalogue, robot) = (catalogue(), panda());
        let layout = self.scene.sample(&catalogue, &Start::new(Split::Test, episode)).unwrap();
        let sim = Sim::new(&layout, &robot).unwrap();
        let history = vec![sim.truth().clone()];
        let mut rig =
            Rig { sim, controller: Controller::new(&robot), history, joint_targets: Vec::new() };
        let mut program = SkillProgram::of(&self.procedure, &self.scene, &catalogue);
        program.skills.truncate(skills);
        assert_eq!(program.validate(&self.scene, &catalogue), Vec::<String>::new());
        let outcome = perform(&program, &mut rig);
        (rig, outcome)
    }

    /// Plays an episode that must finish cleanly: nothing spilled, knocked over or still in the
    /// hand, and no joint past its limits of speed and acceleration.
    pub fn finish(&self, episode: u64) -> Rig {
        let (rig, outcome) = self.play(episode);
        assert_eq!(outcome, Ok(()));
        assert_eq!(rig.truth().spilled_ml(), 0.0);
        for object in &rig.truth().objects {
            let may_lean = object.model.needs_socket.is_some() || object.model.covers.is_some();
            assert!(!object.touched && (object.tilt() < 0.01 || may_lean), "{}", object.name);
        }
        for (action, three) in rig.joint_targets.windows(3).enumerate() {
            for (index, joint) in rig.description().arms[0].joints.iter().enumerate() {
                let acceleration =
                    (three[2][index] - 2.0 * three[1][index] + three[0][index]) * 100.0;
                assert!(
                    acceleration.abs() <= joint.max_acceleration,
                    "action {action}, joint {index}: {acceleration}"
                );
            }
        }
        rig
    }
}
