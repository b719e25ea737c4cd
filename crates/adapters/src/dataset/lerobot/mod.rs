//! LeRobot's datasets, v3.0 and v2.1.
//!
//! Each episode has its own data file and videos, in both. Times within a long joined video would
//! miss the 0.1 ms that readers allow.

mod features;
mod index;

use std::path::{Path, PathBuf};
use std::{fs, io};

use labwright_harness::ACTION_HZ;
use serde_json::{Value, json};

use super::table::{self, Column, Values};
use super::{Format, Schema, Shelf, Take};
use features::{Statistics, camera_key};
use index::Index;

/// Files in each folder.
const CHUNK: usize = 1000;

pub(super) fn data_path(format: Format, episode: usize) -> String {
    let (chunk, file) = (episode / CHUNK, episode % CHUNK);
    match format {
        Format::LeRobot21 => format!("data/chunk-{chunk:03}/episode_{episode:06}.parquet"),
        _ => format!("data/chunk-{chunk:03}/file-{file:03}.parquet"),
    }
}

fn video_path(format: Format, key: &str, episode: usize) -> String {
    let (chunk, file) = (episode / CHUNK, episode % CHUNK);
    match format {
        Format::LeRobot21 => format!("videos/chunk-{chunk:03}/{key}/episode_{episode:06}.mp4"),
        _ => format!("videos/{key}/chunk-{chunk:03}/file-{file:03}.mp4"),
    }
}

/// An episode in its place.
struct Placed {
    take: Take,
    episode: usize,
    /// The number of its first row in the whole dataset.
    first_row: usize,
    columns: Vec<Column>,
}

pub(super) fn write(schema: &Schema, takes: &[PathBuf], shelf: &dyn Shelf) -> io::Result<()> {
    let instructions = instructions(schema);
    let mut ranges = Vec::new();
    each(schema, takes, |placed| {
        features::widen_all(&mut ranges, &placed.columns);
        Ok(())
    })?;
    let (mut whole, mut index) = (Statistics::within(&ranges, schema), Index::new(schema, shelf));
    let mut features = Value::Null;
    let rows = each(schema, takes, |placed| {
        let Placed { take, episode, columns, .. } = placed;
        shelf.put(&data_path(schema.format, *episode), &mut |path| {
            table::write(path, columns, &[])
        })?;
        for camera in &schema.eyes.cameras {
            let reel = Take::reel(&takes[*episode], camera);
            shelf.put(&video_path(schema.format, &camera_key(camera), *episode), &mut |path| {
                share(&reel, path)
            })?;
        }
        whole.add(columns, take);
        features = features::describe(schema, columns);
        index.add(placed)
    })?;
    index.finish(&instructions)?;
    put_json(shelf, "meta/stats.json", &whole.for_normalising().to_json())?;
    put_json(
        shelf,
        "meta/info.json",
        &info(schema, [takes.len(), rows, instructions.len()], features),
    )
}

/// LeRobot knows a task by its text, so tasks that share theirs are one.
fn instructions(schema: &Schema) -> Vec<&str> {
    let mut all = Vec::new();
    for task in &schema.tasks {
        if !all.contains(&task.instruction.as_str()) {
            all.push(&task.instruction);
        }
    }
    all
}

/// Gives the number of rows.
fn each(
    schema: &Schema,
    takes: &[PathBuf],
    mut visit: impl FnMut(&Placed) -> io::Result<()>,
) -> io::Result<usize> {
    let (instructions, mut first_row) = (instructions(schema), 0);
    for (episode, folder) in takes.iter().enumerate() {
        let take = Take::read(folder)?;
        let (frames, instruction) = (take.steps.len(), &schema.task(&take)?.instruction);
        let task = instructions.iter().position(|own| own == instruction).unwrap_or_default();
        let times = (0..frames).map(|frame| (frame as f64 / ACTION_HZ) as f32);
        let columns = vec![
            Column::new(
                "observation.state",
                &[schema.state.len()],
                Values::Floats(take.states.clone()),
            ),
            Column::new("action", &[schema.action.len()], Values::Floats(take.actions.clone())),
            Column::new("step_index", &[], Values::integers(take.steps.iter().copied())),
            Column::new("step_text", &[], Values::texts(schema.step_texts(&take)?)),
            Column::new("timestamp", &[], Values::Floats(times.collect())),
            Column::new("frame_index", &[], Values::integers(0..frames)),
            Column::new("episode_index", &[], Values::integers(vec![episode; frames])),
            Column::new("index", &[], Values::integers(first_row..first_row + frames)),
            Column::new("task_index", &[], Values::integers(vec![task; frames])),
        ];
        visit(&Placed { take, episode, first_row, columns })?;
        first_row += frames;
    }
    Ok(first_row)
}

fn info(schema: &Schema, [episodes, frames, tasks]: [usize; 3], features: Value) -> Value {
    let mut info = json!({
        "robot_type": schema.tasks.first().and_then(|own| own.rig).unwrap_or_default(),
        "total_episodes": episodes,
        "total_frames": frames,
        "total_tasks": tasks,
        "chunks_size": CHUNK,
        "fps": ACTION_HZ as u32,
        "splits": { "train": format!("0:{episodes}") },
        "features": features,
    });
    let cameras = schema.eyes.cameras.len();
    let [version, data, video] = if schema.format == Format::LeRobot21 {
        info["total_videos"] = json!(episodes * cameras);
        info["total_chunks"] = json!(episodes.div_ceil(CHUNK));
        [
            "v2.1",
            "data/chunk-{episode_chunk:03d}/episode_{episode_index:06d}.parquet",
            "videos/chunk-{episode_chunk:03d}/{video_key}/episode_{episode_index:06d}.mp4",
        ]
    } else {
        info["data_files_size_in_mb"] = json!(100);
        info["video_files_size_in_mb"] = json!(200);
        [
            "v3.0",
            "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet",
            "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4",
        ]
    };
    info["codebase_version"] = json!(version);
    info["data_path"] = json!(data);
    info["video_path"] = json!((cameras > 0).then_some(video));
    info
}

/// A link costs no room, where the file system has them.
fn share(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop))
}

fn put_json(shelf: &dyn Shelf, name: &str, value: &Value) -> io::Result<()> {
    shelf.put(name, &mut |path| fs::write(path, format!("{value:#}\n")))
}
