use std::path::Path;

use labwright_adapters::Encoders;
use labwright_harness::score::TaskTerms;
use labwright_harness::trial::present;
use labwright_harness::{
    ActionSpace, AnyTask, Dimension, Exposure, Overview, Picture, Robot, Start, Task,
};
use labwright_sim::look::{Image, Stage, View};
use serde::Serialize;

use crate::output::{File, Output};
use crate::{BridgeOptions, Error, Source};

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

#[derive(Debug, Serialize)]
pub struct ShownBridged {
    #[serde(flatten)]
    pub terms: TaskTerms,
    pub cameras: Vec<String>,
    pub action: Vec<Dimension>,
    pub pictures: Vec<String>,
}

/// As [`show`], for a task that a bridge runs.
pub fn show_bridged(
    source: &Source,
    start: &Start,
    output: Option<&Path>,
    options: &BridgeOptions,
) -> Result<ShownBridged, Error> {
    let [AnyTask::Bridged(task)] = &options.tasks(std::slice::from_ref(source))?[..] else {
        return Err(Error::Usage("`show` takes one task, and that is a family of them".into()));
    };
    task.admit(start, 1).map_err(Error::Refused)?;
    let seen = task.look_at(start, |robot| {
        let cameras = robot.description().cameras.iter().filter(|_| output.is_some());
        let exposures: Vec<_> = cameras.map(|own| Exposure::color(&own.name, own.size)).collect();
        Ok((robot.description().clone(), robot.expose(&exposures)?))
    });
    let (robot, seen) = seen.map_err(Error::Outside)?;
    let cameras: Vec<_> = robot.cameras.iter().map(|own| own.name.clone()).collect();
    let files = cameras.iter().zip(seen).map(|(name, Picture { width, height, rgb, .. })| {
        encoded(name, &Image { width, height, rgb, ..Image::default() })
    });
    let pictures = match output {
        Some(folder) => keep(
            folder,
            &format!("show {} {start:?}", task.name),
            &files.collect::<Result<Vec<_>, _>>()?,
        )?,
        None => Vec::new(),
    };
    Ok(ShownBridged {
        terms: task.terms(),
        cameras,
        action: ActionSpace::Absolute.dimensions(&robot),
        pictures,
    })
}

/// Describes a task. With an `output` folder, also writes what each camera sees at `start`,
/// and any goal that is given as a picture or a video.
pub fn show(source: &Source, start: &Start, output: Option<&Path>) -> Result<Shown, Error> {
    let (protocol, task) = source.task()?;
    let mut pictures = Vec::new();
    if let Some(folder) = output {
        let command = format!("show {} {start:?}", protocol.identity);
        pictures = keep(folder, &command, &photograph(&task, start)?)?;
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
    let files = names.iter().zip(&images).map(|(name, image)| encoded(name, image));
    let (_, goal) = present(task, task.goal, &Encoders)
        .map_err(|why| Error::Refused(format!("cannot show the goal of {}: {why}", task.name)))?;
    files.chain(goal.into_iter().map(Ok)).collect()
}

fn encoded(name: &str, image: &Image) -> Result<File, Error> {
    let name = format!("{name}.png");
    let bytes = labwright_adapters::png(image)
        .map_err(|error| Error::io("encode", name.as_ref(), error))?;
    Ok((name, bytes))
}

/// Gives their paths.
fn keep(folder: &Path, command: &str, files: &[File]) -> Result<Vec<String>, Error> {
    Output::claim(folder, command, &[])?.write(files)?;
    Ok(files.iter().map(|(name, _)| folder.join(name).display().to_string()).collect())
}
