//! The parts of `benchmarks/speed` that are timed from inside. It prints one JSON object.
//!
//! usage: speed objects
//!        speed TASK INDEX [actions] [joints] [step] [demonstrate] [draw:SIDE:CAMERA,CAMERA]

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use labwright_harness::suite::{Entry, Suite};
use labwright_harness::{ActionSpace, Episode, Eyes, Outcome, Split, Start, Task, demonstrate};
use labwright_sim::time_in_mujoco;
use serde_json::{Map, Value, json};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// An episode that the expert passed.
struct Passed {
    task: Task,
    start: Start,
    actions: Vec<Vec<f32>>,
}

impl Passed {
    fn new(name: &str, index: u64) -> Fallible<Self> {
        let task = compiled(Entry::named(name).ok_or(format!("no task is called {name}"))?)?;
        let start = Start::new(Split::Train, index);
        let played = Episode::play(&task, &start, |episode| episode.perform(&task.program));
        if played.result.outcome != Outcome::Success {
            return Err(format!("the expert did not pass episode {index} of {name}").into());
        }
        Ok(Self { task, start, actions: played.actions.rows })
    }

    /// Gives the CPU time of the actions alone.
    fn replay(&self, mut after_each: impl FnMut(&mut Episode)) -> Fallible<Duration> {
        let (mut episode, mut acting) = (Episode::new(&self.task, &self.start)?, Duration::ZERO);
        for action in &self.actions {
            let begun = ThreadTime::now();
            episode.act(ActionSpace::Absolute, action)?;
            acting += begun.elapsed();
            after_each(&mut episode);
        }
        Ok(acting)
    }

    fn milliseconds_each(&self, spent: Duration) -> f64 {
        1e3 * spent.as_secs_f64() / self.actions.len() as f64
    }

    fn joints(&self) -> Fallible<Value> {
        let mut postures = Vec::new();
        self.replay(|episode| postures.push(json!(episode.truth().arms[0].joints)))?;
        Ok(postures.into())
    }

    /// Timing each `mj_step` slows the whole, so the two come from separate replays.
    fn step(&self) -> Fallible<Value> {
        let whole = self.replay(|_| {})?;
        let (replayed, in_mujoco) = time_in_mujoco(|| self.replay(|_| {}));
        replayed?;
        let [whole, in_mujoco] = [whole, in_mujoco].map(|spent| self.milliseconds_each(spent));
        Ok(json!({ "whole": whole, "mj_step": in_mujoco }))
    }

    /// The mean over every frame, with the first, which draws all that is then cached.
    fn draw(&self, side: u32, cameras: &[String]) -> Fallible<Value> {
        let eyes = Eyes::new(&self.task.robot(), Some(cameras), [side; 2])?;
        let mut drawing = Duration::ZERO;
        self.replay(|episode| {
            let begun = ThreadTime::now();
            black_box(episode.look(&eyes));
            drawing += begun.elapsed();
        })?;
        Ok(self.milliseconds_each(drawing).into())
    }

    /// All that `demos` does for one episode, short of encoding and writing it.
    fn demonstrate(&self) -> Fallible<Value> {
        let eyes = Eyes::new(&self.task.robot(), None, [256; 2])?;
        let begun = ThreadTime::now();
        demonstrate(&self.task, &self.start, (ActionSpace::Absolute, &eyes), |frame| {
            black_box(frame);
            Ok(())
        })?;
        Ok((1e3 * begun.elapsed().as_secs_f64()).into())
    }

    fn measure(&self, asked: &str) -> Fallible<Value> {
        match asked.split(':').collect::<Vec<_>>()[..] {
            ["actions"] => Ok(json!(self.actions)),
            ["joints"] => self.joints(),
            ["step"] => self.step(),
            ["demonstrate"] => self.demonstrate(),
            ["draw", side, cameras] => {
                self.draw(side.parse()?, &cameras.split(',').map(String::from).collect::<Vec<_>>())
            }
            _ => Err(format!("there is no measure called {asked}").into()),
        }
    }
}

fn compiled(entry: &Entry) -> Fallible<Task> {
    Ok(entry.task().map_err(|_| "a built-in task does not compile")?)
}

fn objects(entry: &Entry) -> Fallible<(String, Value)> {
    let task = compiled(entry)?;
    let (layout, _) = task.start(&Start::new(Split::Train, 0))?;
    Ok((task.name, layout.objects.len().into()))
}

fn main() -> Fallible<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let figures: Fallible<Map<String, Value>> = match &words[..] {
        [word] if word == "objects" => Suite::Lab.entries().map(objects).collect(),
        [task, index, measures @ ..] => {
            let passed = Passed::new(task, index.parse()?)?;
            measures.iter().map(|asked| Ok((asked.clone(), passed.measure(asked)?))).collect()
        }
        _ => Err("usage: speed objects, or speed TASK INDEX MEASURE...".into()),
    };
    println!("{}", Value::from(figures?));
    Ok(())
}
