//! The lists of episodes and tasks: Parquet in v3.0, and lines of JSON in v2.1.

use std::fs;
use std::io::{self, Seek, Write};

use labwright_harness::ACTION_HZ;
use serde_json::json;

use super::features::{Statistics, camera_key};
use super::{CHUNK, Placed};
use crate::dataset::table::{self, Column, Values};
use crate::dataset::{Format, Schema, Shelf};

/// Episodes in each file of the v3.0 table, and so in memory at once.
const BATCH: usize = 100;

pub(super) struct Index<'a> {
    schema: &'a Schema,
    shelf: &'a dyn Shelf,
    batch: Vec<Column>,
    batches_written: usize,
    /// The lines of v2.1's episodes and of their statistics.
    lines: [tempfile::SpooledTempFile; 2],
}

impl<'a> Index<'a> {
    pub fn new(schema: &'a Schema, shelf: &'a dyn Shelf) -> Self {
        let lines = [(); 2].map(|()| tempfile::spooled_tempfile(1 << 20));
        Self { schema, shelf, batch: Vec::new(), batches_written: 0, lines }
    }

    pub fn add(&mut self, Placed { take, episode, first_row, columns }: &Placed) -> io::Result<()> {
        let statistics = Statistics::of_one(self.schema, columns, take);
        let (instruction, length) =
            (self.schema.task(take)?.instruction.as_str(), take.steps.len());
        if self.schema.format == Format::LeRobot21 {
            let [episodes, figures] = &mut self.lines;
            let line =
                json!({ "episode_index": episode, "tasks": [instruction], "length": length });
            episodes.write_all(format!("{line}\n").as_bytes())?;
            let line = json!({ "episode_index": episode, "stats": statistics.to_json() });
            return figures.write_all(format!("{line}\n").as_bytes());
        }

        let integer = |name: &str, value: usize| Column::new(name, &[], Values::integers([value]));
        let place = |prefix: &str, file: usize| {
            [
                integer(&format!("{prefix}/chunk_index"), file / CHUNK),
                integer(&format!("{prefix}/file_index"), file % CHUNK),
            ]
        };
        let mut row = vec![
            integer("episode_index", *episode),
            Column::new("tasks", &[1], Values::texts([instruction])),
            integer("length", length),
            integer("dataset_from_index", *first_row),
            integer("dataset_to_index", first_row + length),
        ];
        row.extend(place("data", *episode));
        for camera in &self.schema.eyes.cameras {
            let prefix = format!("videos/{}", camera_key(camera));
            row.extend(place(&prefix, *episode));
            row.extend([("from", 0), ("to", length)].map(|(end, frames)| {
                Column::new(
                    format!("{prefix}/{end}_timestamp"),
                    &[],
                    Values::Doubles(vec![frames as f64 / ACTION_HZ]),
                )
            }));
        }
        row.extend(statistics.to_columns());
        row.extend(place("meta/episodes", self.batches_written));
        if self.batch.is_empty() {
            self.batch = row;
        } else {
            self.batch.iter_mut().zip(row).for_each(|(column, more)| column.append(more));
        }
        if (episode + 1).is_multiple_of(BATCH) { self.write_batch() } else { Ok(()) }
    }

    fn write_batch(&mut self) -> io::Result<()> {
        let (columns, file) = (std::mem::take(&mut self.batch), self.batches_written);
        if columns.is_empty() {
            return Ok(());
        }
        self.batches_written += 1;
        let name =
            format!("meta/episodes/chunk-{:03}/file-{:03}.parquet", file / CHUNK, file % CHUNK);
        self.shelf.put(&name, &mut |path| table::write(path, &columns, &[]))
    }

    pub fn finish(mut self, instructions: &[&str]) -> io::Result<()> {
        if self.schema.format == Format::LeRobot21 {
            for (name, lines) in
                ["meta/episodes.jsonl", "meta/episodes_stats.jsonl"].iter().zip(&mut self.lines)
            {
                lines.rewind()?;
                self.shelf.put(name, &mut |path| {
                    io::copy(lines, &mut fs::File::create(path)?).map(drop)
                })?;
            }
            let line = |(at, text)| format!("{}\n", json!({ "task_index": at, "task": text }));
            let lines: String = instructions.iter().enumerate().map(line).collect();
            return self.shelf.put("meta/tasks.jsonl", &mut |path| fs::write(path, &lines));
        }
        self.write_batch()?;
        let columns = [
            Column::new("task_index", &[], Values::integers(0..instructions.len())),
            Column::new("task", &[], Values::texts(instructions.iter().copied())),
        ];
        // Readers take the text from the pandas index. Without this they load, and give a number.
        let column = |name: &str, pandas: &str, numpy: &str| json!({ "name": name, "field_name": name, "pandas_type": pandas, "numpy_type": numpy, "metadata": null });
        let pandas = json!({
            "index_columns": ["task"],
            "column_indexes": [],
            "columns": [column("task_index", "int64", "int64"), column("task", "unicode", "object")],
        });
        self.shelf.put("meta/tasks.parquet", &mut |path| {
            table::write(path, &columns, &[("pandas", pandas.to_string())])
        })
    }
}
