//! A bench without physics, whose truth a test writes by hand.

use glamx::{DPose3, DQuat, DVec3};
use labwright_judge::{Failure, Judge, Reason, Specification, Status};
use labwright_protocol::procedure::{Amount, Motion, Operation, Place, Procedure, Step, Until};
use labwright_world::catalogue::{Button, Seat};
use labwright_world::scene::Filling;
use labwright_world::truth::{ArmPosture, Flow, Support};
use labwright_world::{
    Catalogue, Dosed, Model, ObjectState, Reagent, Scene, SceneObject, Truth, Variation,
};

pub const TIME_SCALE: f64 = 3.0;

pub fn catalogue() -> Catalogue {
    let top = DVec3::new(0.09, 0.06, 0.05);
    let centrifuge = Model {
        id: "centrifuge".into(),
        fixed: true,
        spins_up_to_rpm: Some(15000.0),
        ..Model::default()
    };
    Catalogue::labware().with([centrifuge]).with([Model {
        id: "balance".into(),
        fixed: true,
        seats: vec![Seat::Surface { centre: DVec3::new(-0.035, 0.0, 0.056), radius: 0.07 }],
        buttons: vec![Button { name: "tare".into(), top, radius: 0.01, travel: 0.003 }],
        weighs_up_to_g: Some(3200.0),
        ..Model::default()
    }])
}

/// Each stock holds 200 g of what it is named after.
pub fn scene() -> Scene {
    let stocks = ["water", "ethanol", "salt", "sugar"];
    let object = |name: &str, model: &str| SceneObject {
        name: name.into(),
        model: model.into(),
        ..SceneObject::default()
    };
    let stock = |name: &str| SceneObject {
        contents: vec![Filling { substance: name.into(), grams: 200.0 }],
        ..object(name, "jar-500")
    };
    let rest = [
        ("beaker", "beaker-250"),
        ("flask", "flask-250"),
        ("tube", "tube-18"),
        ("rack", "rack-18"),
        ("mat", "mat"),
        ("balance", "balance"),
        ("drawer", "drawer"),
        ("centrifuge", "centrifuge"),
        ("rod", "glass-rod-200"),
        ("spatula", "spatula"),
        ("pipette", "micropipette-1000"),
        ("pipette stand", "pipette-stand-1000"),
    ];
    Scene {
        time_scale: TIME_SCALE,
        variation: Variation::default(),
        objects: stocks.map(stock).into_iter().chain(rest.map(|(n, m)| object(n, m))).collect(),
        reagents: stocks.map(|name| Reagent::look_up(name, Dosed::ByMass).reagent).into(),
        ..Default::default()
    }
}

pub fn specify(operations: impl IntoIterator<Item = Operation>) -> Specification {
    let steps = operations.into_iter().zip(1..).map(|(operation, line)| Step { line, operation });
    Specification::of(&Procedure { steps: steps.collect() }, &scene())
}

pub fn hold(object: &str) -> Operation {
    Operation::Hold { object: object.into() }
}

pub fn put(object: &str, to: Place) -> Operation {
    Operation::Move { object: object.into(), to }
}

pub fn on(holder: &str) -> Place {
    Place::On(holder.into())
}

pub fn pour(from: &str, to: &str, amount: Amount) -> Operation {
    Operation::Transfer { from: from.into(), to: to.into(), amount, substance: None, tool: None }
}

pub fn scoop(from: &str, to: &str, amount: Amount) -> Operation {
    let tool = Some("spatula".into());
    Operation::Transfer { from: from.into(), to: to.into(), amount, substance: None, tool }
}

pub fn stir(until: Until) -> Operation {
    Operation::Agitate { vessel: "beaker".into(), motion: Motion::Stir("rod".into()), until }
}

pub fn tare() -> Operation {
    Operation::Operate { instrument: "balance".into(), button: "tare".into() }
}

pub fn weigh() -> Operation {
    Operation::Measure { object: "beaker".into(), instrument: "balance".into() }
}

/// In the robot's seconds.
pub fn wait(seconds: f64) -> Operation {
    Operation::Await { seconds: seconds * TIME_SCALE }
}

pub struct Run {
    pub truth: Truth,
    pub judge: Judge,
    looks: u32,
}

impl Run {
    /// Everything starts in a row on the bench, and the arm is moving.
    pub fn of(operations: impl IntoIterator<Item = Operation>) -> Self {
        Self::on(&scene(), &specify(operations))
    }

    pub fn on(scene: &Scene, specification: &Specification) -> Self {
        let catalogue = catalogue();
        let state = |(object, place): (&SceneObject, u8)| {
            let model = catalogue.get(&object.model).unwrap().clone();
            let reading = model.weighs_up_to_g.map(|_| 0.0);
            let placed = labwright_world::Placed {
                name: object.name.clone(),
                pose: DPose3::from_translation(DVec3::new(0.5, 0.3 * f64::from(place), 0.0)),
                contents: scene.contents(object, 1.0),
                model,
                ..Default::default()
            };
            ObjectState { reading, ..ObjectState::at_start(&placed) }
        };
        let truth = Truth {
            arms: vec![ArmPosture { speed: 1.0, ..ArmPosture::default() }],
            objects: scene.objects.iter().zip(0..).map(state).collect(),
            ..Truth::default()
        };
        Self { judge: Judge::new(specification, &truth).unwrap(), truth, looks: 0 }
    }

    pub fn index(&self, name: &str) -> usize {
        self.truth.index_of(name).unwrap()
    }

    pub fn object(&mut self, name: &str) -> &mut ObjectState {
        let index = self.index(name);
        &mut self.truth.objects[index]
    }

    /// Shows the judge this many tenths of a second.
    pub fn looks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.looks += 1;
            self.truth.seconds = f64::from(self.looks) / 10.0;
            self.judge.observe(&self.truth);
        }
        self
    }

    pub fn edit(&mut self, name: &str, edit: impl FnOnce(&mut ObjectState)) -> &mut Self {
        edit(self.object(name));
        self
    }

    pub fn lift(&mut self, name: &str, metres: f64) -> &mut Self {
        let object = self.object(name);
        (object.held, object.touched, object.support) = (true, true, Support::Nothing);
        object.pose.translation.z += metres;
        self.looks(1)
    }

    pub fn tilt(&mut self, name: &str, degrees: f64) -> &mut Self {
        self.edit(name, |own| own.pose.rotation = DQuat::from_rotation_x(degrees.to_radians()))
    }

    /// Lowers it to this offset from the holder's first seat, or its origin, and lets go.
    pub fn set_on(&mut self, name: &str, holder: &str, offset: [f64; 3]) -> &mut Self {
        let (index, holder) = (self.index(holder), self.object(holder));
        let seat = holder.model.seats.first().map_or(DVec3::ZERO, |seat| seat.point());
        let point = holder.pose.transform_point(seat + DVec3::from(offset));
        self.let_go(name, point, Support::Object(index))
    }

    pub fn put_back(&mut self, name: &str) -> &mut Self {
        let point = self.object(name).pose.translation.with_z(0.0);
        self.let_go(name, point, Support::Bench).looks(1)
    }

    fn let_go(&mut self, name: &str, point: DVec3, support: Support) -> &mut Self {
        self.edit(name, |own| (own.pose.translation, own.support) = (point, support)).looks(1);
        self.edit(name, |own| (own.held, own.touched) = (false, false))
    }

    /// Within one look. It spills if there is no receiver.
    pub fn flow<'a>(
        &mut self,
        from: &str,
        to: impl Into<Option<&'a str>>,
        grams: f64,
    ) -> &mut Self {
        let (from, to) = (self.index(from), to.into().map(|name| self.index(name)));
        let source = &mut self.truth.objects[from].contents;
        let taken = source.take(grams / source.grams());
        let flows = &mut self.truth.flows;
        let at = flows.iter().position(|flow| (flow.from, flow.to) == (from, to));
        let at = at.unwrap_or_else(|| {
            flows.push(Flow { from, to, grams: 0.0, ml: 0.0 });
            flows.len() - 1
        });
        flows[at].grams += taken.grams();
        flows[at].ml += taken.volume_ml();
        if let Some(to) = to {
            self.truth.objects[to].contents.add(taken);
        }
        self.looks(1)
    }

    /// A whole pour: up, across and back.
    pub fn pour(&mut self, from: &str, to: &str, grams: f64) -> &mut Self {
        self.lift(from, 0.1).flow(from, to, grams).looks(10).put_back(from)
    }

    pub fn stir(&mut self, tool: &str, looks: u32) -> &mut Self {
        self.object("beaker").agitation.stirrer = Some(self.index(tool));
        for _ in 0..looks {
            self.edit("beaker", |own| own.agitation.stirred_s += 0.1).looks(1);
        }
        self
    }

    pub fn press(&mut self) -> &mut Self {
        self.edit("balance", |own| own.buttons[0].presses += 1).looks(1)
    }

    pub fn passed(&self) -> usize {
        self.judge.verdict().steps_passed
    }

    /// Stills the arm for a second.
    pub fn succeeds(&mut self) -> bool {
        self.truth.arms[0].speed = 0.0;
        self.looks(10).judge.status() == Status::Succeeded
    }

    pub fn failure(&self) -> Failure {
        self.judge.verdict().failure.unwrap()
    }

    /// The step and the reason, if the run has failed for good.
    pub fn failed(&self) -> Option<(Option<usize>, Reason)> {
        let failure = (self.judge.status() == Status::Failed).then(|| self.failure())?;
        Some((failure.step, failure.reason))
    }
}
