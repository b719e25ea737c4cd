use std::path::Path;

use labwright_harness::Start;
use serde::Serialize;

use crate::output::Output;
use crate::{Error, Source};

#[derive(Debug, Serialize)]
pub struct Exported {
    /// The path of `scene.xml`.
    pub scene: String,
    /// All that was written, from the output folder.
    pub files: Vec<String>,
}

/// Writes one start of a task as a scene that stock MuJoCo opens.
pub fn export(source: &Source, start: &Start, output: &Path) -> Result<Exported, Error> {
    let (protocol, task) = source.task()?;
    let (layout, _) = task.start(start).map_err(|error| Error::Refused(error.to_string()))?;
    let mut files = labwright_sim::export(&layout, &task.robot())
        .map_err(|error| Error::Outside(format!("cannot export the scene: {error}")))?;
    // The scene goes last, so that it is never there without its assets.
    files.sort_by_key(|(name, _)| name == "scene.xml");
    let command = format!("export {} {start:?}", protocol.identity);
    Output::claim(output, &command, &[])?.write(&files)?;
    Ok(Exported {
        scene: output.join("scene.xml").display().to_string(),
        files: files.into_iter().map(|(name, _)| name).collect(),
    })
}
