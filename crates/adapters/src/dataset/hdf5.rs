//! One HDF5 file, laid out as robomimic's are.

use std::path::{Path, PathBuf};
use std::{fs, io};

use labwright_harness::{ACTION_HZ, RESTING_FRAMES};
use rust_hdf5::{H5File, H5Group, H5Type};
use serde_json::json;

use super::{Schema, Shelf, Take, take};

pub(super) const FILE: &str = "demos.hdf5";
/// robomimic's number for a Gym environment.
const GYM: u8 = 2;
/// Every so many demonstrations, one is marked for validation.
const VALIDATION_GAP: usize = 10;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub(super) fn write(schema: &Schema, takes: &[PathBuf], shelf: &dyn Shelf) -> io::Result<()> {
    shelf.put(FILE, &mut |path| fill(path, schema, takes).map_err(io::Error::other))
}

fn fill(path: &Path, schema: &Schema, takes: &[PathBuf]) -> Fallible<()> {
    let file = H5File::options().track_times(false).create(path)?;
    let data = file.create_group("data")?;
    let names: Vec<_> = (0..takes.len()).map(|at| format!("demo_{at}")).collect();
    let mut total = 0;
    for (name, folder) in names.iter().zip(takes) {
        total += demo(&data.create_group(name)?, schema, folder)?;
    }
    let environment = json!({
        "env_name": "labwright/Task-v0",
        "type": GYM,
        "env_type": GYM,
        "env_kwargs": {
            "task": schema.tasks.first().map(|own| &own.name),
            "cameras": schema.eyes.cameras,
            "size": schema.eyes.size,
            "action_space": schema.action_space,
        },
    });
    data.set_attr_numeric("total", &total)?;
    data.set_attr_numeric("control_hz", &ACTION_HZ)?;
    data.set_attr_string("env_args", &environment.to_string())?;
    let mask = file.create_group("mask")?;
    for (name, is_held_out) in [("train", false), ("valid", true)] {
        let members = (1_usize..)
            .zip(&names)
            .filter(|(number, _)| number.is_multiple_of(VALIDATION_GAP) == is_held_out);
        mask.write_vlen_strings(name, &members.map(|own| own.1.as_str()).collect::<Vec<_>>())?;
    }
    Ok(file.close()?)
}

/// Gives the number of its frames.
fn demo(group: &H5Group, schema: &Schema, folder: &Path) -> Fallible<i64> {
    let take = Take::read(folder)?;
    let frames = take.steps.len() as u64;
    group.set_attr_numeric("num_samples", &(frames as i64))?;
    group.set_attr_string("task", &take.episode.task)?;
    group.set_attr_string("instruction", &schema.task(&take)?.instruction)?;
    group.write_vlen_strings("step_text", &schema.step_texts(&take)?)?;

    let passed = frames.saturating_sub(RESTING_FRAMES as u64);
    let rewards: Vec<_> = (1..=frames).map(|number| f32::from(number == passed)).collect();
    let ends: Vec<_> = (1..=frames).map(|number| i64::from(number >= passed)).collect();
    let steps: Vec<_> = take.steps.iter().map(|own| *own as i64).collect();
    array(group, "actions", &[frames, schema.action.len() as u64], &take.actions)?;
    array(group, "rewards", &[frames], &rewards)?;
    array(group, "dones", &[frames], &ends)?;
    array(group, "step_index", &[frames], &steps)?;

    let seen = group.create_group("obs")?;
    array(&seen, "agent_pos", &[frames, schema.state.len() as u64], &take.states)?;
    let [width, height] = schema.eyes.size.map(u64::from);
    for camera in &schema.eyes.cameras {
        let pictures = seen.new_dataset::<u8>().shape([frames, height, width, 3]);
        let pictures =
            pictures.chunk(&[1, height, width, 3]).deflate(1).create(&format!("{camera}_image"))?;
        let reel = fs::read(Take::reel(folder, camera))?;
        if take::frames(&reel).count() as u64 != frames {
            return Err(format!("{} is cut short", Take::reel(folder, camera).display()).into());
        }
        for (at, packed) in (0..).zip(take::frames(&reel)) {
            pictures.write_chunk_raw_at(&[at, 0, 0, 0], packed, 0)?;
        }
    }
    Ok(frames as i64)
}

fn array<T: H5Type>(group: &H5Group, name: &str, shape: &[u64], values: &[T]) -> Fallible<()> {
    Ok(group.new_dataset::<T>().shape(shape).create(name)?.write_raw(values)?)
}

pub(super) fn actions(folder: &Path, episode: usize) -> io::Result<Vec<f32>> {
    let file = H5File::open(folder.join(FILE)).map_err(io::Error::other)?;
    let actions = file.dataset(&format!("data/demo_{episode}/actions"));
    actions.and_then(|own| own.read_raw()).map_err(io::Error::other)
}
