//! The search, against a made-up world whose rules are known.

use std::collections::BTreeSet;
use std::sync::Mutex;

use labwright_search::knowledge::Base;
use labwright_search::{
    BuiltIn, Found, Goal, Notebook, Part, Program, Proving, Rollout, Routines, Search,
};
use serde_json::{Value, json};

pub const TASK: &str = "Put the bowl on the plate.";

/// The bowl is wide and open. Only a grasp whose code has `grasp` in it takes it.
pub struct World {
    grasp: &'static str,
    /// The notebook as it stood when each rollout began, and the stages that were run.
    runs: Mutex<Vec<(Value, usize)>>,
    notebook: Mutex<Value>,
}

impl World {
    pub fn new(grasp: &'static str) -> Self {
        Self { grasp, runs: Mutex::default(), notebook: Mutex::default() }
    }
}

impl Proving for World {
    fn roll(&self, _: usize, program: &Program, _: usize) -> Result<Rollout, String> {
        let notebook = self.notebook.lock().unwrap().clone();
        self.runs.lock().unwrap().push((notebook, program.stages.len()));
        let is_wrong = |at: &usize| {
            let stage = &program.stages[*at];
            stage.name.contains("take") && !stage.code.contains(self.grasp)
        };
        let failed = (0..program.stages.len()).find(is_wrong);
        let begun = program.stages.iter().take(failed.map_or(usize::MAX, |own| own + 1));
        let stages: Vec<_> = begun
            .map(|own| json!({ "name": own.name, "seconds": [0, 1], "events": [], "held_m": 0 }))
            .collect();
        let quantities = json!({ "spare": -0.03, "rim": 0.11, "hollow": 0.04, "height": 0.05, "length": 0.11, "handle": 0 });
        let views = ["survey", "wrist"]
            .map(|view| json!({ "thing": "the_bowl", "view": view, "quantities": quantities }));
        let ending = failed.map_or(
            json!("finished"),
            |_| json!({ "stopped": { "kind": "empty-grip", "message": "nothing" } }),
        );
        let recording = json!({ "stages": stages, "measurements": views, "ending": ending });
        Ok(Rollout {
            passed: failed.is_none() && program.stages.len() == 3,
            recording: serde_json::from_value(recording).unwrap(),
        })
    }

    fn write_down(&self, notebook: &Notebook) -> Result<(), String> {
        *self.notebook.lock().unwrap() = json!(notebook);
        Ok(())
    }
}

pub fn search(world: &World, base: &Base, budget: usize, without: &[Part]) -> Found {
    let (routines, without) = (Routines::default(), BTreeSet::from_iter(without.iter().copied()));
    let goal = (TASK, Goal::of(TASK, None).unwrap());
    let mut coder =
        BuiltIn::new(goal, &routines, base, !without.contains(&Part::Stages), 0).unwrap();
    Search { coder: &mut coder, proving: world, scenes: 4, budget, without: &without }
        .run()
        .unwrap()
}

#[test]
fn what_is_measured_picks_the_entry_and_sets_its_parameter() {
    let found = search(&World::new("straddle("), &Base::starting(), 45, &[]);
    assert_eq!((found.passed, found.rollouts_used), ([4, 4], 5));
    assert!(
        found.program.stages[1].code.contains("depth=0.0225"),
        "{}",
        found.program.stages[1].code
    );
}

#[test]
fn a_failed_stage_is_revised_by_experiments_that_are_foretold_and_stop_there() {
    let world = World::new("by_handle(");
    let found = search(&world, &Base::starting(), 45, &[]);
    assert_eq!(found.passed, [4, 4]);
    let runs = world.runs.lock().unwrap();
    assert_eq!(runs.len(), found.rollouts_used);
    let entries = json!(found.notebook.entries);
    let experiments: Vec<_> =
        entries.as_array().unwrap().iter().filter(|own| own["purpose"] == "experiment").collect();
    assert!(!experiments.is_empty());
    for experiment in experiments {
        let (before, stages) = &runs[experiment["number"].as_u64().unwrap() as usize - 1];
        assert_eq!(before["entries"].as_array().unwrap().last().unwrap()["entry"], "hypothesis");
        assert_eq!(*stages, 2);
    }
}

#[test]
fn no_variant_overdraws_its_budget() {
    let all = [Part::Knowledge, Part::Grounding, Part::Stages];
    for (budget, off) in (1..9).flat_map(|budget| (0..=3).map(move |off| (budget, off))) {
        let world = World::new("no such grasp");
        let found = search(&world, &Base::default(), budget, &all[..off]);
        assert_eq!(world.runs.lock().unwrap().len(), found.rollouts_used);
        assert!(found.rollouts_used <= budget && found.passed[0] == 0);
    }
}

#[test]
fn a_clause_that_no_aim_covers_is_named() {
    let why = Goal::of("Put the cup on the tray and then put it anywhere. Sing a song.", None)
        .unwrap_err();
    assert!(why.ends_with("put it anywhere"), "{why}");
}
