use std::path::Path;

use labwright_adapters::Encoders;
use labwright_harness::trial::present;
use labwright_harness::{ActionSpace, Dimension, Overview, Start, Task};
use labwright_sim::look::{Stage, View};
use serde::Serialize;

use crate::output::{File, Output};
use crate::{Error, Source};

/// Pixels along the side of a camera's picture.
const SIDE: u32 = 512;

#[derive(Debug, Serialize)]
pub struct Shown {
    #[serde(flatten)]
    pub overview: Overview,
    /// What each number of the usual action, and of the state, means.
    pub action: Vec<Dimension>,
    /// The paths of the pictures written.
    pub pictures: Vec<String>,
}

/// Describes a task. With an `output` folder, also writes what each camera sees at `start`,
/// and any goal that is given as a picture or a video.
pub fn show(source: &Source, start: &Start, output: Option<&Path>) -> Result<Shown, Error> {
    let (protocol, task) = source.task()?;
    let mut pictures = Vec::new();
    if let Some(folder) = output {
        let files = photograph(&task, start)?;
        let command = format!("show {} {start:?}", protocol.identity);
        Output::claim(Some(folder), &task.name, &command, &[])?.write(&files)?;
        pictures.extend(files.iter().map(|(name, _)| folder.join(name).display().to_string()));
    }
    Ok(Shown {
        overview: task.overview(),
        action: ActionSpace::Absolute.dimensions(&task.robot()),
        pictures,
    })
}

fn photograph(task: &Task, start: &Start) -> Result<Vec<File>, Error> {
    let (layout, truth) = task.start(start).map_err(|error| Error::Refused(error.to_string()))?;
    let robot = task.robot();
    let mut stage = Stage::new(&layout, &robot);
    let cameras = robot
        .cameras
        .iter()
        .map(|camera| (camera.name.as_str(), View::named(&camera.name, SIDE, SIDE).fine()));
    let overview = ("overview", View::free(stage.hero(&truth), 1280, 720).fine());
    let (names, views): (Vec<_>, Vec<_>) = cameras.chain([overview]).unzip();
    let images = stage.draw(&truth, &views).map_err(|error| Error::Outside(error.to_string()))?;
    let files = names.iter().zip(&images).map(|(name, image)| {
        let name = format!("{name}.png");
        let bytes = labwright_adapters::png(image)
            .map_err(|error| Error::io("encode", name.as_ref(), error))?;
        Ok((name, bytes))
    });
    let (_, goal) = present(task, task.goal, &Encoders)
        .map_err(|why| Error::Refused(format!("cannot show the goal of {}: {why}", task.name)))?;
    files.chain(goal.into_iter().map(Ok)).collect()
}
