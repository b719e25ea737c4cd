//! From a procedure to its skill program.

use labwright_protocol::{self as protocol, Amount, Motion, Operation, Procedure, Until};
use labwright_world::catalogue::{Dial, Dispenses};
use labwright_world::{Catalogue, Model, Scene};

use crate::skills::*;
use crate::{Call, SkillProgram};

/// Long enough for a display to settle and be read.
const READING_S: f64 = 2.5;
/// Less than this does not mix anything.
const SHORTEST_AGITATION_S: f64 = 2.0;

impl SkillProgram {
    /// A thing stays in the hand while the next step needs it, and is then put back.
    pub fn of(procedure: &Procedure, scene: &Scene, catalogue: &Catalogue) -> Self {
        if let Some(feats) = procedure.feats() {
            return crate::dexterity::program(&feats);
        }
        let mut writer = Writer {
            calls: Vec::new(),
            held: None,
            step: 0,
            time_scale: scene.time_scale,
            scene,
            catalogue,
        };
        for (index, step) in procedure.steps.iter().enumerate() {
            // A burette stays on its stand.
            let wanted = step
                .operation
                .in_hand()
                .filter(|name| writer.dispenses(name) != Some(Dispenses::Tap));
            let merely_waits = matches!(step.operation, Operation::Await { .. });
            if writer.held.as_ref().map(|(name, _)| *name) != wanted && !merely_waits {
                writer.put_back();
            }
            writer.step = index;
            if let (Some(object), None) = (wanted, writer.held) {
                writer.held = Some((object, writer.calls.len()));
                if writer.pipette_of(&step.operation).is_none() {
                    writer.push(Pick { object: object.into(), to_tip: false });
                }
            }
            writer.balance(&step.operation, procedure);
            writer.write(&step.operation);
            writer.discard_tip(&step.operation, &procedure.steps[index + 1..]);
        }
        writer.put_back();
        Self { skills: writer.calls, ..Self::default() }
    }
}

struct Writer<'a> {
    calls: Vec<Call>,
    /// What is in the hand, and the index of the call that picked it up.
    held: Option<(&'a str, usize)>,
    step: usize,
    time_scale: f64,
    scene: &'a Scene,
    catalogue: &'a Catalogue,
}

impl Writer<'_> {
    fn push(&mut self, skill: impl Into<Skill>) {
        self.calls.push(Call { step: self.step, skill: skill.into() });
    }

    fn model(&self, name: &str) -> Option<&Model> {
        Some(self.catalogue.get(&self.scene.object(name)?.model).ok()?)
    }

    fn dispenses(&self, name: &str) -> Option<Dispenses> {
        self.model(name)?.dispenses
    }

    /// The pipette whose end an operation wets or renews. Its skills take it up themselves.
    fn pipette_of<'b>(&self, operation: &'b Operation) -> Option<&'b str> {
        let works = matches!(
            operation,
            Operation::Transfer { .. }
                | Operation::Agitate { motion: Motion::Pipette(_), .. }
                | Operation::ChangeTip { .. }
        );
        operation
            .in_hand()
            .filter(|name| works && self.model(name).is_some_and(|own| own.draws.is_some()))
    }

    /// After a micropipette's last use.
    fn discard_tip(&mut self, operation: &Operation, later: &[protocol::Step]) {
        if let Some(pipette) = self.pipette_of(operation)
            && self.model(pipette).is_some_and(Model::takes_tips)
            && later.iter().all(|step| self.pipette_of(&step.operation) != Some(pipette))
        {
            self.push(DiscardTip { pipette: pipette.into() });
        }
    }

    /// Before a centrifuge is shut, if counterweights for it wait in a rack.
    fn balance(&mut self, operation: &Operation, procedure: &Procedure) {
        let Operation::Close { object: centrifuge } = operation else { return };
        let Some(rotor) = self.model(centrifuge).filter(|own| own.spins_up_to_rpm.is_some()) else {
            return;
        };
        let spare = self.scene.objects.iter().filter(|own| {
            own.counterweight
                && self.model(&own.name).is_some_and(|model| rotor.has_room_for(model))
        });
        let rack = spare.clone().filter_map(|own| own.on.clone()).rfind(|on| on != centrifuge);
        let counterweights = spare.map(|own| own.name.clone()).collect();
        let mut later = procedure.steps[self.step..].iter();
        if let Some(rack) =
            rack.filter(|_| later.any(|step| matches!(step.operation, Operation::Spin { .. })))
        {
            self.push(Balance { centrifuge: centrifuge.clone(), counterweights, rack });
        }
    }

    fn takes_cover(&self, name: &str) -> bool {
        self.model(name).is_some_and(|model| model.closure.is_some())
    }

    fn put_back(&mut self) {
        if self.held.take().is_some() {
            self.push(PutBack {});
        }
    }

    fn write(&mut self, operation: &Operation) {
        match operation.clone() {
            Operation::Hold { .. } => self.push(Lift {}),
            Operation::Wipe { .. } => self.push(Wipe {}),
            Operation::Handle { feat } => self.push(crate::dexterity::skill(feat)),
            Operation::Open { object } if self.takes_cover(&object) => {
                self.push(Uncover { vessel: object })
            }
            Operation::Close { object } if self.takes_cover(&object) => {
                self.push(Cover { vessel: object })
            }
            Operation::Agitate { motion: Motion::Invert, until, .. } => {
                if let Some(Skill::Pick(pick)) = self.held.map(|(_, at)| &mut self.calls[at].skill)
                {
                    pick.to_tip = true;
                }
                let until_dissolved =
                    matches!(until, Until::Dissolved | Until::SecondsOrDissolved(_));
                self.push(Invert { times: until.inversions(self.time_scale), until_dissolved });
            }
            Operation::Move { to, .. } => {
                self.held = None;
                match to {
                    protocol::Place::Bench => self.push(Place { on: None }),
                    protocol::Place::On(seat) => self.push(Place { on: Some(seat) }),
                    protocol::Place::Pan(balance, side) => self.push(LoadPan { balance, side }),
                    protocol::Place::In(into) => self.push(Insert { into }),
                }
            }
            Operation::Transfer { from, to: into, amount, tool: Some(tool), .. }
                if self.pipette_of(operation).is_some() =>
            {
                self.push(Pipette { tool, from, into, amount });
            }
            Operation::ChangeTip { pipette } => self.push(ChangeTip { pipette }),
            Operation::Set { instrument: pipette, dial: Dial::Microlitres, value: microlitres } => {
                self.push(SetVolume { pipette, microlitres });
            }
            Operation::Transfer { from, to: into, amount, tool, .. } => {
                if let Some(Skill::Pick(pick)) = self.held.map(|(_, at)| &mut self.calls[at].skill)
                {
                    pick.to_tip = true;
                }
                match (tool, amount) {
                    (None, _) if self.dispenses(&from) == Some(Dispenses::Tap) => {
                        self.push(RunIn { from, into, amount })
                    }
                    (None, _) if self.dispenses(&from).is_some() => {
                        self.push(Squirt { into, amount })
                    }
                    (Some(_), _) => self.push(Scoop { from, into, amount }),
                    (None, Amount::All) => self.push(PourAll { into }),
                    (None, _) => self.push(Pour { into, amount }),
                }
            }
            Operation::Agitate { vessel, motion, until } => {
                let until = self.in_robot_time(until);
                match motion {
                    Motion::Stir(_) => self.push(Stir { vessel, until }),
                    Motion::Pipette(tool) => self.push(PipetteMix { tool, vessel, until }),
                    Motion::Shake => self.push(Shake { until }),
                    Motion::Invert => unreachable!("it has an arm of its own"),
                    Motion::Swirl => self.push(Swirl { until }),
                    Motion::Magnetic(stirrer) => self.push(Whirl { vessel, stirrer, until }),
                    Motion::Vortex(mixer) => self.push(Vortex { mixer, until }),
                }
            }
            Operation::Open { object } => self.push(Open { object }),
            Operation::Close { object } => self.push(Close { object }),
            Operation::Spin { centrifuge, rpm, seconds } => {
                self.push(Spin { centrifuge, rpm, seconds: seconds / self.time_scale });
            }
            Operation::Operate { instrument, button } => self.push(Press { instrument, button }),
            Operation::Probe { vessel, .. } => self.push(Probe { vessel }),
            Operation::Set { instrument, dial, value } => {
                self.push(Turn { instrument, dial, value })
            }
            Operation::Temper { vessel, source, held, goal, seconds } => {
                let seconds = seconds / self.time_scale;
                match source {
                    Some(over) if held => self.push(Warm { over, goal, seconds }),
                    _ => self.push(Temper { vessel, source, goal, seconds }),
                }
            }
            Operation::Switch { instrument, on } => self.push(Switch { instrument, on }),
            Operation::Measure { .. } => self.push(Wait { seconds: READING_S }),
            Operation::Attend { .. } => {
                let earlier =
                    self.calls.iter().filter(|call| matches!(call.skill, Skill::Attend(_)));
                self.push(Attend { errand: earlier.count() });
            }
            Operation::Await { seconds } => self.push(Wait { seconds: seconds / self.time_scale }),
        }
    }

    fn in_robot_time(&self, until: Until) -> Until {
        let scaled = |lab_seconds: f64| (lab_seconds / self.time_scale).max(SHORTEST_AGITATION_S);
        match until {
            Until::Seconds(seconds) => Until::Seconds(scaled(seconds)),
            Until::SecondsOrDissolved(seconds) => Until::SecondsOrDissolved(scaled(seconds)),
            Until::Dissolved | Until::Times(_) => until,
        }
    }
}
