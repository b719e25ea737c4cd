//! How an agent is shown what to do.

use std::io;

use labwright_agent::File;
use labwright_protocol::Goal;
use labwright_robot::{ACTION_HZ, Rig};
use labwright_sim::look::{Channels, Stage, View};
use labwright_world::{Split, Start, Truth};

use crate::report::Media;
use crate::{Episode, Outcome, Recording, Task};

const TRIES: u64 = 5;
const PICTURE: [u32; 2] = [1920, 1080];
const MOST_FRAMES: usize = 600;

const BY_PICTURE: &str = "Make the bench as `goal/goal.png` shows it. `goal/demo_start.png` is \
    the same bench beforehand, and `goal/top_camera.png` the end from above. On your bench things \
    stand in other places, and those that nothing was done to may differ.";
const BY_VIDEO: &str = "Do what the robot does in `goal/demo_top.mp4`, which `goal/demo_wrist.mp4` \
    and `goal/demo_side.mp4` show from its wrist and from the side. On your bench things stand in \
    other places, and those that nothing was done to may differ.";

const FILES: &str = "`goal/goal.png` is another bench when the task has been done, \
    `goal/top_camera.png` the same from above, and `goal/demo_start.png` that bench beforehand.";
const FILMS: &str = "`goal/demo_top.mp4`, `goal/demo_wrist.mp4` and `goal/demo_side.mp4` show it \
    done on another bench: from above, from the wrist and from the side.";

/// The instruction and its files. They show the expert, on a start that no trial has.
pub fn present(task: &Task, goal: Goal, media: &dyn Media) -> io::Result<(String, Vec<File>)> {
    if goal == Goal::Text {
        return Ok((in_words(task), Vec::new()));
    }
    // Only the Panda is sure to do a task with labware.
    let rig = if task.procedure.feats().is_some() { task.rig } else { Rig::Panda };
    let task = Task { rig, ..task.clone() };
    let Recording { layout, truths, .. } = demonstration(&task)?;
    let mut stage = Stage::new(&layout, &task.robot());
    let (side, last) = (stage.hero(&truths[0]), truths.len() - 1);
    let props: Vec<_> = (0..layout.objects.len()).collect();
    let made = task.procedure.feats().map_or(side, |_| stage.close_up(&truths[last], &props));
    // A small arm at home hides much of the bench from above, so it is shown turned away.
    let mut unhidden = truths[last].clone();
    if rig != Rig::Panda {
        unhidden.arms.iter_mut().for_each(|arm| arm.joints[0] = 3.0);
    }
    let mut draw = |truth: &Truth, view: &View| {
        let view = View { channels: Channels::Color, ..view.clone() };
        let drawn = stage.draw(truth, &[view]);
        drawn.map(|mut own| own.remove(0)).map_err(io::Error::other)
    };
    let [width, height] = PICTURE;
    let stills = [
        ("demo_start", &truths[0], View::free(side, width, height)),
        ("goal", &truths[last], View::free(made, width, height)),
        ("top_camera", &unhidden, View::named("top", width, height)),
    ];
    let mut files = Vec::new();
    for (name, truth, view) in stills {
        files.push((format!("{name}.png"), media.png(&draw(truth, &view)?)?));
    }
    let told = |own: &str, usual: &str| match task.goal == goal {
        true => format!("{} {own}", task.instruction),
        false => usual.to_owned(),
    };
    if goal == Goal::Picture {
        return Ok((told(FILES, BY_PICTURE), files));
    }
    let stride = last.div_ceil(MOST_FRAMES).max(1);
    let films = [
        ("top", View::named("top", 1280, 720)),
        ("wrist", View::named("wrist", 640, 360)),
        ("side", View::free(side, 960, 540)),
    ];
    for (name, view) in films {
        let mut video = media.mp4([view.width, view.height], ACTION_HZ as u32)?;
        for moment in (0..last).step_by(stride).chain([last]) {
            video.push(&draw(&truths[moment], &view)?)?;
        }
        files.push((format!("demo_{name}.mp4"), video.finish()?));
    }
    let speed = (stride > 1).then(|| format!(" They play at {stride} times its speed."));
    Ok((told(FILMS, BY_VIDEO) + &speed.unwrap_or_default(), files))
}

/// A task whose instruction holds its goal back is spelled out step by step.
fn in_words(task: &Task) -> String {
    let steps = task.procedure.steps.iter().map(|step| format!("{}.", step.operation));
    match task.goal {
        Goal::Text => task.instruction.clone(),
        Goal::Picture | Goal::Video => steps.collect::<Vec<_>>().join(" "),
    }
}

fn demonstration(task: &Task) -> io::Result<Recording> {
    let play = |index| {
        let start = Start { split: Split::Train, index, salt: "the goal of a trial".into() };
        Episode::play(task, &start, |episode| {
            episode.record();
            episode.perform(&task.program);
        })
    };
    let passed = (0..TRIES).map(play).find(|own| own.result.outcome == Outcome::Success);
    let none = || {
        io::Error::other(format!("the expert failed {TRIES} times, so there is nothing to show"))
    };
    passed.and_then(|own| own.recording).ok_or_else(none)
}
