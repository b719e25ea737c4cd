//! The whole state of the simulated lab, and one tick of it.

use labwright_robot::{ArmTarget, Controller, Description, TICK_HZ, TICKS_PER_ACTION};

use labwright_world::{Layout, ObjectState, Placed, Truth};
use sha2::{Digest, Sha256};

use crate::SimError;
use crate::closures::Closures;
use crate::instruments::{Instrument, Surroundings, instrument};
use crate::matter::Matter;
use crate::person::Colleague;
use crate::rigid::Rigid;

#[derive(Clone)]
pub(crate) struct Lab {
    pub rigid: Rigid,
    pub truth: Truth,
    closures: Closures,
    matter: Matter,
    colleague: Colleague,
    devices: Vec<Device>,
    ticks: u64,
}

/// An instrument on the bench.
#[derive(Clone)]
struct Device {
    object: usize,
    instrument: &'static dyn Instrument,
    state: Vec<f64>,
    /// For each button, whether it has yet to come back up.
    down: Vec<bool>,
}

impl Lab {
    pub fn new(layout: &Layout, robot: &Description) -> Result<Self, SimError> {
        const SETTLING_TICKS: usize = 15;
        let mut rigid = Rigid::new(layout, robot)?;
        let mut truth = Truth {
            time_scale: layout.time_scale,
            objects: layout.objects.iter().map(ObjectState::at_start).collect(),
            puddles: layout.puddles.clone(),
            ..Truth::default()
        };
        rigid.set_parts(&truth.objects);
        let home = Controller::new(robot);
        for _ in 0..SETTLING_TICKS {
            rigid.tick(robot, home.targets()).map_err(SimError::Unsettled)?;
            rigid.read_contacts(&mut truth.objects);
        }
        rigid.read_motion(&mut truth.objects);
        truth.arms = rigid.postures(robot);
        let mut closures = Closures::new(&truth, &rigid);
        closures.tick(&mut truth, &mut rigid);
        let colleague = Colleague::new(layout, &mut truth);
        let mut matter = Matter::new(&truth, layout.time_scale);
        matter.settle(&mut truth, |object, weight| rigid.set_contents(object, weight));

        let switch_on = |(object, placed): (usize, &Placed)| {
            let instrument = instrument(&placed.model)?;
            let state = instrument.start(&mut Surroundings {
                index: object,
                seconds: 0.0,
                pressed: &[],
                truth: &mut truth,
                rigid: &mut rigid,
            });
            Some(Device {
                object,
                instrument,
                state,
                down: vec![false; placed.model.buttons.len()],
            })
        };
        let devices = layout.objects.iter().enumerate().filter_map(switch_on).collect();
        let mut lab = Self { rigid, truth, closures, matter, colleague, devices, ticks: 0 };
        lab.run_instruments();
        Ok(lab)
    }

    pub fn tick(&mut self, robot: &Description, targets: &[ArmTarget]) -> Result<(), String> {
        self.rigid.tick(robot, targets)?;
        self.ticks += 1;
        self.truth.seconds = self.ticks as f64 / TICK_HZ;
        self.truth.arms = self.rigid.postures(robot);
        self.rigid.read_motion(&mut self.truth.objects);
        self.rigid.read_contacts(&mut self.truth.objects);
        self.rigid.damp_wobbles(&self.truth.objects);
        self.closures.tick(&mut self.truth, &mut self.rigid);
        self.colleague.hold(&mut self.truth);
        self.matter.tick(&mut self.truth);
        self.colleague.tick(robot, &mut self.truth, &mut self.rigid);
        if self.ticks.is_multiple_of(TICKS_PER_ACTION as u64) {
            self.matter.advance_processes(&mut self.truth, TICKS_PER_ACTION as u64);
            self.matter
                .settle(&mut self.truth, |object, weight| self.rigid.set_contents(object, weight));
        }
        self.run_instruments();
        Ok(())
    }

    fn run_instruments(&mut self) {
        const FIRES_AT: f64 = 0.75;
        const REARMS_AT: f64 = 0.25;
        for device in &mut self.devices {
            let object = &mut self.truth.objects[device.object];
            let keys = object.buttons.iter_mut().zip(&object.model.buttons).zip(&mut device.down);
            let pressed: Vec<bool> = keys
                .map(|((state, button), down)| {
                    let fires = !*down && state.depth > FIRES_AT * button.travel;
                    *down = fires || (*down && state.depth > REARMS_AT * button.travel);
                    state.presses += u32::from(fires);
                    fires
                })
                .collect();
            let mut around = Surroundings {
                index: device.object,
                seconds: 1.0 / TICK_HZ,
                pressed: &pressed,
                truth: &mut self.truth,
                rigid: &mut self.rigid,
            };
            device.instrument.respond(&mut device.state, &mut around);
        }
    }

    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        hasher.update(self.ticks.to_le_bytes());
        let mixtures = self.truth.objects.iter().map(|object| &object.contents);
        let matter = mixtures
            .chain(self.truth.puddles.iter().map(|puddle| &puddle.contents))
            .flat_map(|mixture| {
                mixture
                    .portions()
                    .iter()
                    .map(|portion| portion.grams)
                    .chain([mixture.celsius(), mixture.volume_ml()])
            });
        let devices = self.devices.iter().flat_map(|device| device.state.iter().copied());
        let warmth = self.truth.objects.iter().flat_map(|own| [own.celsius, own.running.into()]);
        warmth.for_each(|number: f64| hasher.update(number.to_le_bytes()));
        let devices = devices.chain(self.colleague.numbers(&self.truth));
        let tips = self.truth.objects.iter().map(|object| object.tips);
        let devices = devices.chain(tips.flat_map(|own| [own.taken as f64, own.count.into()]));
        let ink = self.truth.objects.iter().flat_map(|own| &own.ink).map(|spot| spot.left);
        let devices = devices.chain(self.closures.numbers()).chain(ink);
        for number in self.rigid.numbers().chain(matter).chain(devices) {
            hasher.update(number.to_le_bytes());
        }
        hasher.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
