//! The aims of a lab protocol's operations.

use labwright_protocol::{
    Amount, Deed, Dial, Dose, Feat, Motion, Operation, Place, ReadStep, Reading, Temperature, Until,
};

use super::{Goal, Target, quoted, truth};

/// How long something is mixed when only its dissolving is asked for, in the robot's seconds.
const DISSOLVING: &str = "32 * TIME_SCALE";
/// It carries a pipette, and does not work it.
const GENTLY_N: u32 = 14;

/// Tools with a bulb, and the millilitres that they usually hold.
const BULBS: [(&str, f64); 2] = [("dropper", 2.0), ("pipette", 10.0)];
const SOCKETED: [&str; 3] = ["rack", "ice bath", "water bath"];
/// Holders whose loads need no parting from them beforehand.
const APART: [&str; 6] = ["mat", "basket", "drawer", "stand", "pipette stand", "well plate"];
const UNHANDLED: [&str; 8] = [
    "oven",
    "incubator",
    "centrifuge",
    "refrigerator",
    "freezer",
    "desiccator",
    "burette",
    "spectrophotometer",
];

struct Planner<'a> {
    goal: &'a mut Goal,
    reading: &'a Reading,
    has_tip: bool,
    /// What a pipette was last set to.
    volume: Option<(usize, f64)>,
}

pub(super) fn plan(goal: &mut Goal, reading: &Reading) -> Result<(), String> {
    let mut planner = Planner { goal, reading, has_tip: false, volume: None };
    for step in &reading.steps {
        planner
            .step(step)
            .ok_or_else(|| format!("no routine can do this step: {}", step.operation))?;
    }
    planner.free_hand();
    goal.share_places();
    Ok(())
}

impl Planner<'_> {
    fn step(&mut self, ReadStep { operation, dose }: &ReadStep) -> Option<()> {
        if operation.objects().iter().any(|own| UNHANDLED.contains(&self.kind(own))) {
            return None;
        }
        let stays_in_hand =
            operation.in_hand().is_some_and(|own| Some(self.thing(own)) == self.goal.held);
        if !stays_in_hand && !matches!(operation, Operation::Await { .. }) {
            self.free_hand();
        }
        match operation {
            Operation::Hold { object } => {
                let thing = self.thing(object);
                self.goal.lift(thing);
            }
            Operation::Move { object, to } => self.put(object, to),
            Operation::Transfer { from, to, amount, tool: None, .. } => {
                self.pour([from, to], *amount, (*dose)?)?
            }
            Operation::Transfer { from, to, tool: Some(tool), .. } => {
                self.pipette([from, to], tool, (*dose)?)?
            }
            Operation::Agitate { vessel, motion, until } => self.agitate(vessel, motion, *until)?,
            Operation::Operate { instrument, button } if button == "tare" => {
                let thing = self.thing(instrument);
                self.goal.add("tare", format!("the {instrument} reads zero"), [("thing", thing)]);
            }
            Operation::Measure { .. } => self.wait("2.5 * TIME_SCALE"),
            Operation::Await { seconds } => self.wait(&number(*seconds)),
            Operation::Probe { vessel, probe } => {
                let [tool, place] = [probe, vessel].map(|own| self.thing(own));
                self.goal.take(tool, false);
                self.goal.add(
                    "dip",
                    format!("the {probe} has settled in the {vessel}"),
                    [("thing", tool), ("place", place)],
                );
            }
            Operation::Set { instrument, dial, value } if *dial != Dial::Microlitres => {
                self.dial(instrument, *dial, *value)
            }
            Operation::Switch { instrument, on } => self.switch(instrument, *on),
            Operation::Open { object } | Operation::Close { object }
                if self.kind(object) == "drawer" =>
            {
                let drawer = self.thing(object);
                self.goal.slide(drawer, None, matches!(operation, Operation::Open { .. }));
            }
            Operation::Open { object } | Operation::Close { object } => {
                let (thing, opens) =
                    (self.thing(object), matches!(operation, Operation::Open { .. }));
                let [aim, word] = if opens { ["uncover", "open"] } else { ["cover", "shut"] };
                self.goal.add(aim, format!("the {object} is {word}"), [("thing", thing)]);
            }
            Operation::Temper { source, vessel, held: false, seconds, .. }
                if source.as_ref().is_none_or(|own| self.kind(own) == "ice bath") =>
            {
                self.goal
                    .add("cool", format!("the {vessel} has cooled"), [])
                    .set("seconds", number(*seconds));
            }
            Operation::Temper { source: Some(source), held: false, goal, seconds, .. } => {
                self.temper(source, *goal, *seconds)?
            }
            Operation::ChangeTip { .. } => self.shed_tip(),
            Operation::Attend { deed } => self.attend(deed),
            Operation::Handle { feat: Feat::Put { object, into } } => {
                self.put(object, &Place::In(into.clone()))
            }
            Operation::Handle { feat: Feat::Stack { piece, rows } }
                if rows.iter().all(|own| own.len() == 1) =>
            {
                let below = rows.iter().take_while(|own| own[0] != *piece).last()?;
                self.put(piece, &Place::On(below[0].clone()));
            }
            // It is taken when it is needed, and one rubbing does for every letter.
            Operation::Handle {
                feat: Feat::Take { .. } | Feat::Stow { .. } | Feat::Erase { letter: 1.., .. },
            } => {}
            Operation::Handle { feat: Feat::Erase { board, tool, .. } } => {
                let [thing, place] = [tool, board].map(|own| self.thing(own));
                self.goal.take(thing, false);
                self.goal.add(
                    "erase",
                    format!("the {board} is blank"),
                    [("thing", thing), ("place", place)],
                );
            }
            _ => return None,
        }
        Some(())
    }

    fn kind(&self, name: &str) -> &str {
        self.reading.things.get(name).map_or("", |own| &own.kind)
    }

    fn thing(&mut self, name: &str) -> usize {
        let mention = self.reading.things.get(name).cloned().unwrap_or_default();
        let is_brought = self.reading.steps.iter().any(|own| matches!(&own.operation, Operation::Attend { deed: Deed::Swap { new, .. } } if new == name));
        let on = mention.on.as_ref().map(|own| self.kind(own).to_owned());
        let is_hidden = is_brought || on.as_deref() == Some("drawer");
        self.goal.thing(Target {
            name: name.into(),
            is_intricate: SOCKETED.contains(&&*mention.kind),
            kind: Some(mention.kind),
            label: mention.label,
            which: None,
            is_hidden,
            on: on.filter(|own| !APART.contains(&own.as_str())),
        })
    }

    fn free_hand(&mut self) {
        self.shed_tip();
        self.goal.free_hand();
    }

    fn put(&mut self, object: &str, to: &Place) {
        let thing = self.thing(object);
        let Some(place) = to.holder().map(|own| self.thing(own)) else {
            return self.goal.put_aside(thing);
        };
        match to {
            Place::On(holder) | Place::In(holder) if self.kind(holder) == "drawer" => {
                self.goal.put_in_drawer(thing, place)
            }
            Place::In(holder) if SOCKETED.contains(&self.kind(holder)) => {
                self.goal.put(thing, "in", place).aim = "put-in-socket"
            }
            Place::Pan(_, side) => {
                _ = self.goal.put(thing, "on", place).set("side", quoted(side.name()))
            }
            Place::In(_) => _ = self.goal.put(thing, "in", place),
            _ => _ = self.goal.put(thing, "on", place),
        }
    }

    fn pour(&mut self, [from, to]: [&str; 2], amount: Amount, dose: Dose) -> Option<()> {
        if ["burette", "wash bottle"].contains(&self.kind(from)) {
            return None;
        }
        let [source, place] = [from, to].map(|own| self.thing(own));
        self.goal.take(source, true);
        let (grams, said) = match amount {
            Amount::All => ("None".into(), "all".into()),
            _ => (number(dose.grams), format!("{} g", number(dose.grams))),
        };
        let step = self.goal.add(
            "pour",
            format!("{said} has gone from the {from} into the {to}"),
            [("thing", source), ("place", place)],
        );
        step.set("grams", grams)
            .set("is_powder", truth(dose.is_powder))
            .is("powder", dose.is_powder);
        Some(())
    }

    fn pipette(&mut self, [from, to]: [&str; 2], tool: &str, dose: Dose) -> Option<()> {
        if let Some(holds) = BULBS.iter().find(|own| own.0 == self.kind(tool)).map(|own| own.1) {
            let [thing, source, place] = [tool, from, to].map(|own| self.thing(own));
            self.goal.take(thing, false).set("force", GENTLY_N);
            let intent = format!("{} g has gone from the {from} into the {to}", number(dose.grams));
            self.goal
                .add("squirt", intent, [("thing", thing), ("source", source), ("place", place)])
                .set("grams", number(dose.grams))
                .set("holds", holds);
            return Some(());
        }
        let times = (1e3 * dose.ml / self.capacity(tool)? - 1e-6).ceil().max(1.0);
        let microlitres = (1e5 * dose.ml / times).round() / 100.0;
        let thing = self.ready_pipette(tool, microlitres);
        let [source, place] = [from, to].map(|own| self.thing(own));
        let intent = format!("{} µL has gone from the {from} into the {to}", number(1e3 * dose.ml));
        self.goal
            .add("pipette", intent, [("thing", thing), ("source", source), ("place", place)])
            .set("times", times);
        Some(())
    }

    /// A micropipette is called after the most microlitres that it takes.
    fn capacity(&self, tool: &str) -> Option<f64> {
        tool.split_whitespace().next().filter(|_| self.kind(tool) == "micropipette")?.parse().ok()
    }

    fn ready_pipette(&mut self, tool: &str, microlitres: f64) -> usize {
        let thing = self.thing(tool);
        if self.volume != Some((thing, microlitres)) {
            self.free_hand();
            self.volume = Some((thing, microlitres));
            self.goal
                .add(
                    "set-volume",
                    format!("the {tool} is set to {microlitres} µL"),
                    [("thing", thing)],
                )
                .set("value", microlitres);
        }
        self.goal.take(thing, false).set("force", GENTLY_N);
        if !std::mem::replace(&mut self.has_tip, true) {
            self.goal.add("take-tip", format!("the {tool} has a fresh tip"), [("thing", thing)]);
        }
        thing
    }

    fn shed_tip(&mut self) {
        if let (true, Some(thing)) = (std::mem::take(&mut self.has_tip), self.goal.held) {
            self.goal.add("shed-tip", "the tip is in the bin".into(), [("thing", thing)]);
        }
    }

    fn agitate(&mut self, vessel: &str, motion: &Motion, until: Until) -> Option<()> {
        let (place, intent) = (self.thing(vessel), format!("the {vessel} has been mixed"));
        let seconds = match until {
            Until::Seconds(own) | Until::SecondsOrDissolved(own) => number(own),
            Until::Dissolved => DISSOLVING.into(),
            Until::Times(own) => (2 * own).to_string(),
        };
        match motion {
            Motion::Swirl | Motion::Shake => {
                self.goal.take(place, false);
                let aim = if *motion == Motion::Swirl { "swirl" } else { "shake" };
                self.goal.add(aim, intent, [("thing", place)]).set("seconds", seconds);
            }
            Motion::Stir(tool) => {
                let tool = self.thing(tool);
                self.goal.take(tool, false);
                self.goal
                    .add("stir", intent, [("thing", tool), ("place", place)])
                    .set("seconds", seconds);
            }
            Motion::Pipette(tool) => {
                let usual = self.capacity(tool)? / 4.0;
                let thing = self.ready_pipette(tool, self.volume.map_or(usual, |own| own.1));
                let times = if let Until::Times(own) = until {
                    own.to_string()
                } else {
                    format!("int({seconds} / TIME_SCALE) + 2")
                };
                self.goal
                    .add("pipette-mix", intent, [("thing", thing), ("place", place)])
                    .set("times", times);
            }
            Motion::Magnetic(stirrer) if self.kind(stirrer) == "hot plate" => {
                self.dial(stirrer, Dial::Rpm, 400.0);
                self.wait(&seconds);
                self.dial(stirrer, Dial::Rpm, 0.0);
            }
            Motion::Magnetic(stirrer) => {
                self.switch(stirrer, true);
                self.wait(&seconds);
                self.switch(stirrer, false);
            }
            Motion::Vortex(mixer) => {
                let things = [("thing", place), ("place", self.thing(mixer))];
                self.goal.take(place, false);
                self.goal.add("vortex", intent, things).set("seconds", seconds);
            }
            Motion::Invert => {
                let times = if let Until::Times(own) = until { own } else { 10 };
                self.goal.take(place, true);
                self.goal.add("invert", intent, [("thing", place)]).set("times", times);
            }
        }
        Some(())
    }

    fn temper(&mut self, source: &str, goal: Temperature, seconds: f64) -> Option<()> {
        let (setting, reached) = match goal {
            _ if !["hot plate", "water bath"].contains(&self.kind(source)) => return None,
            Temperature::About(own) => (own, own),
            Temperature::AtLeast(own) => (own + 2.0, own + 1.0),
            Temperature::Boiling => (130.0, 100.0),
            Temperature::AtMost(_) => return None,
        };
        self.dial(source, Dial::Celsius, setting);
        self.switch(source, true);
        let (thing, intent) =
            (self.thing(source), format!("it has been at {reached} °C for {seconds} s"));
        self.goal
            .add("temper", intent, [("thing", thing)])
            .set("value", reached)
            .set("seconds", number(seconds));
        Some(())
    }

    fn dial(&mut self, instrument: &str, dial: Dial, value: f64) {
        let (thing, unit) = (self.thing(instrument), dial.unit());
        self.goal
            .add("dial", format!("the {instrument} is set to {value} {unit}"), [("thing", thing)])
            .set("unit", quoted(unit))
            .set("value", value);
    }

    fn switch(&mut self, instrument: &str, on: bool) {
        let (thing, word) = (self.thing(instrument), if on { "ON" } else { "OFF" });
        let step = self.goal.add(
            "switch",
            format!("the {instrument} is {}", word.to_lowercase()),
            [("thing", thing)],
        );
        step.set("on", truth(on)).set("word", quoted(word));
    }

    fn wait(&mut self, seconds: &str) {
        self.goal.add("wait", "the time has passed".into(), []).set("seconds", seconds);
    }

    fn attend(&mut self, deed: &Deed) {
        self.goal.add("attend", "the person has been and gone".into(), []);
        if let Deed::Swap { old, new } = deed {
            let [old, new] = [old, new].map(|own| self.thing(own));
            self.goal.add(
                "see-anew",
                "what the person brought has been seen".into(),
                [("thing", old), ("new", new)],
            );
        }
    }
}

fn number(value: f64) -> String {
    ((1e3 * value).round() / 1e3).to_string()
}
