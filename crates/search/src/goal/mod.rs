//! An instruction as a row of aims, each an intended change to named things.

mod protocol;
mod tabletop;

use std::collections::BTreeMap;

use labwright_protocol::Reading;

use crate::program::identifier;

#[derive(Debug, Clone, Default)]
pub struct Goal {
    pub(crate) steps: Vec<Step>,
    pub(crate) things: Vec<Target>,
    /// What is in the hand after the steps so far.
    held: Option<usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Step {
    pub aim: &'static str,
    /// What is to be so after it.
    pub intent: String,
    /// By role, as places among the goal's things.
    pub things: BTreeMap<&'static str, usize>,
    /// By role, as Python.
    pub values: BTreeMap<&'static str, String>,
    /// What the instruction tells, for knowledge to go by.
    pub traits: BTreeMap<String, bool>,
}

/// A thing that is to be found.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Target {
    pub name: String,
    pub kind: Option<String>,
    pub label: Option<String>,
    /// A relation that tells it from its twin, and what that is to.
    pub which: Option<(String, Vec<String>)>,
    /// It cannot be seen until the step that first needs it.
    pub is_hidden: bool,
    /// It has holes, which a survey does not show well.
    pub is_intricate: bool,
    /// The kind of thing that it stands on or in at first.
    pub on: Option<String>,
}

impl Goal {
    /// From the protocol reader's `reading` if there is one, and otherwise by a small grammar of
    /// things on tables. An error says what no aim covers.
    pub fn of(instruction: &str, reading: Option<&Reading>) -> Result<Self, String> {
        let mut goal = Self::default();
        goal.add("survey", "all that is on the bench has been seen".into(), []);
        match reading {
            Some(reading) => protocol::plan(&mut goal, reading)?,
            None => tabletop::plan(&mut goal, instruction)?,
        }
        Ok(goal)
    }

    /// What its things are called in Python, where no routine or keyword is.
    pub(crate) fn variable(&self, thing: usize) -> String {
        let name = identifier(&self.things[thing].name);
        let twins = self.things[..thing].iter().filter(|own| identifier(&own.name) == name).count();
        if twins == 0 { format!("the_{name}") } else { format!("the_{name}__{}", twins + 1) }
    }

    fn thing(&mut self, target: Target) -> usize {
        self.things
            .iter()
            .position(|own| (&own.name, &own.which) == (&target.name, &target.which))
            .unwrap_or_else(|| {
                self.things.push(target);
                self.things.len() - 1
            })
    }

    fn add<const N: usize>(
        &mut self,
        aim: &'static str,
        intent: String,
        things: [(&'static str, usize); N],
    ) -> &mut Step {
        self.steps.push_mut(Step { aim, intent, things: things.into(), ..Step::default() })
    }

    /// Unless it is in the hand already, and held as that needs.
    fn take(&mut self, thing: usize, to_tip: bool) -> &mut Step {
        let is_suited = |own: &Step| own.traits.get("to-be-tipped") == Some(&true) || !to_tip;
        let last = self.steps.iter().rposition(|own| own.aim == "take");
        if let Some(at) = last.filter(|at| self.held == Some(thing) && is_suited(&self.steps[*at]))
        {
            return &mut self.steps[at];
        }
        self.free_hand();
        self.held = Some(thing);
        let intent = format!("the {} is in the hand", self.things[thing].name);
        self.add("take", intent, [("thing", thing)]).set("force", 20).is("to-be-tipped", to_tip)
    }

    fn free_hand(&mut self) {
        if let Some(thing) = self.held.take() {
            self.add(
                "put-back",
                format!("the {} is back where it was", self.things[thing].name),
                [("thing", thing)],
            );
        }
    }

    /// `word` is `on`, `in` or `over`.
    fn put(&mut self, thing: usize, word: &str, place: usize) -> &mut Step {
        self.take(thing, false);
        self.held = None;
        let intent =
            format!("the {} is {word} the {}", self.things[thing].name, self.things[place].name);
        let step = self.add("put-on", intent, [("thing", thing), ("place", place)]);
        step.set("side", "None")
            .set("share", 1)
            .is("said-in", word == "in")
            .is("said-over", word == "over")
    }

    fn put_in_drawer(&mut self, thing: usize, drawer: usize) {
        self.take(thing, false);
        self.held = None;
        self.add(
            "put-in-drawer",
            format!("the {} is in the drawer", self.things[thing].name),
            [("thing", thing), ("place", drawer)],
        );
    }

    fn put_aside(&mut self, thing: usize) {
        self.take(thing, false);
        self.held = None;
        self.add(
            "put-aside",
            format!("the {} is on the bench", self.things[thing].name),
            [("thing", thing)],
        );
    }

    fn slide(&mut self, drawer: usize, level: Option<&str>, opens: bool) {
        self.free_hand();
        let step = self.add(
            "slide",
            format!("the drawer is {}", if opens { "open" } else { "shut" }),
            [("thing", drawer)],
        );
        step.set("level", level.map_or("None".into(), quoted))
            .set("opens", truth(opens))
            .is("one-of-several", level.is_some());
    }

    fn lift(&mut self, thing: usize) {
        self.take(thing, false);
        self.add(
            "lift",
            format!("the {} is in the air", self.things[thing].name),
            [("thing", thing)],
        );
    }

    /// Things that go to the same place each leave room for the others.
    fn share_places(&mut self) {
        let place = |own: &Step| {
            (own.aim == "put-on").then(|| (own.things["place"], own.values["side"].clone()))
        };
        let all: Vec<_> = self
            .steps
            .iter()
            .map(|own| (place(own), own.things.get("thing").copied(), own.aim))
            .collect();
        for (at, step) in self.steps.iter_mut().enumerate().filter(|own| all[own.0].0.is_some()) {
            // One that is taken away again before the next comes needs none.
            let next = (at + 1..all.len())
                .find(|own| all[*own].0 == all[at].0 && all[*own].1 != all[at].1);
            if next.is_some_and(|next| {
                !all[at..next].iter().any(|own| own.2 == "take" && own.1 == all[at].1)
            }) {
                step.set("share", 2);
            }
        }
    }
}

impl Step {
    fn set(&mut self, role: &'static str, python: impl ToString) -> &mut Self {
        self.values.insert(role, python.to_string());
        self
    }

    fn is(&mut self, name: &str, is_so: bool) -> &mut Self {
        self.traits.insert(name.into(), is_so);
        self
    }
}

/// As a Python string, so that a user's text stays text.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::json!(text).to_string()
}

fn truth(is_so: bool) -> &'static str {
    if is_so { "True" } else { "False" }
}
