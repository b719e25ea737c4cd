//! How an agent is shown what to do.

use std::io;
use std::str::FromStr;

use labwright_agent::File;
use labwright_robot::{ACTION_HZ, Rig};
use labwright_sim::look::{Channels, Stage, View};
use labwright_world::{Split, Start};
use serde::{Deserialize, Serialize};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    #[default]
    Text,
    Picture,
    Video,
}

impl FromStr for Goal {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "text" => Ok(Self::Text),
            "picture" => Ok(Self::Picture),
            "video" => Ok(Self::Video),
            _ => Err("a goal is text, picture or video"),
        }
    }
}

impl Goal {
    /// The instruction and its files. They show the expert's Panda, on a start that no trial has.
    pub fn make(self, task: &Task, media: &dyn Media) -> io::Result<(String, Vec<File>)> {
        if self == Self::Text {
            return Ok((task.instruction.clone(), Vec::new()));
        }
        let task = Task { rig: Rig::Panda, ..task.clone() };
        let Recording { layout, truths, .. } = demonstration(&task)?;
        let mut stage = Stage::new(&layout, &task.robot());
        let (side, last) = (stage.hero(&truths[0]), truths.len() - 1);
        let mut draw = |moment: usize, view: &View| {
            let view = View { channels: Channels::Color, ..view.clone() };
            stage
                .draw(&truths[moment], &[view])
                .map(|mut own| own.remove(0))
                .map_err(io::Error::other)
        };
        let [width, height] = PICTURE;
        let (whole, top) = (View::free(side, width, height), View::named("top", width, height));
        let mut files = Vec::new();
        let stills =
            [("demo_start", 0, &whole), ("goal", last, &whole), ("top_camera", last, &top)];
        for (name, moment, view) in stills {
            files.push((format!("{name}.png"), media.png(&draw(moment, view)?)?));
        }
        if self == Self::Picture {
            return Ok((BY_PICTURE.into(), files));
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
                video.push(&draw(moment, &view)?)?;
            }
            files.push((format!("demo_{name}.mp4"), video.finish()?));
        }
        let speed = if stride > 1 {
            format!(" They play at {stride} times its speed.")
        } else {
            String::new()
        };
        Ok((format!("{BY_VIDEO}{speed}"), files))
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
