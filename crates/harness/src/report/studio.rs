//! Draws recorded moments on any thread.

use std::io;
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use labwright_protocol::Operation;
use labwright_robot::Description;
use labwright_sim::look::{Image, LookAt, Stage, View};
use minijinja::Value;

use super::Media;
use crate::{Showcase, Task};

pub(super) struct Studio<'a> {
    pub task: &'a Task,
    pub showcase: &'a Showcase,
    pub media: &'a dyn Media,
    pub robot: Description,
    /// A stage is costly to build, so each is lent out again.
    idle: Mutex<Vec<Stage>>,
}

impl<'a> Studio<'a> {
    pub fn new(task: &'a Task, showcase: &'a Showcase, media: &'a dyn Media) -> Self {
        Self { task, showcase, media, robot: task.robot(), idle: Mutex::default() }
    }

    pub fn draw(&self, moment: usize, views: &[View]) -> io::Result<Vec<Image>> {
        self.on_stage(|stage| stage.draw(&self.showcase.truths[moment], views))
            .map_err(io::Error::other)
    }

    /// One finely drawn picture, ready to embed.
    pub fn photograph(&self, moment: usize, look_at: LookAt, size: [u32; 2]) -> io::Result<Value> {
        Ok(data_url("image/jpeg", &self.jpeg(moment, look_at, size)?))
    }

    pub fn jpeg(
        &self,
        moment: usize,
        look_at: LookAt,
        [width, height]: [u32; 2],
    ) -> io::Result<Vec<u8>> {
        let images = self.draw(moment, &[View::free(look_at, width, height).fine()])?;
        self.media.jpeg(&images[0])
    }

    pub fn whole_bench(&self) -> LookAt {
        self.on_stage(|stage| stage.hero(&self.showcase.truths[0]))
    }

    pub fn close_up(&self, moment: usize, names: &[&str]) -> LookAt {
        let truth = &self.showcase.truths[moment];
        let objects: Vec<_> = names.iter().filter_map(|name| truth.index_of(name)).collect();
        self.on_stage(|stage| stage.close_up(truth, &objects))
    }

    pub fn action(&self, moment: usize, operation: &Operation) -> LookAt {
        self.close_up(moment, &operation.objects())
    }

    /// Whether the object is within a centimetre of the same place at both moments.
    pub fn stays_put(&self, name: &str, first: usize, second: usize) -> bool {
        let place =
            |moment: usize| Some(self.showcase.truths[moment].object(name)?.pose.translation);
        place(first).zip(place(second)).is_some_and(|(first, second)| first.distance(second) < 0.01)
    }

    fn on_stage<T>(&self, work: impl FnOnce(&mut Stage) -> T) -> T {
        let idle = || self.idle.lock().expect("nothing panics while it holds the lock");
        let lent = idle().pop();
        let mut stage = lent.unwrap_or_else(|| Stage::new(&self.showcase.layout, &self.robot));
        let result = work(&mut stage);
        idle().push(stage);
        result
    }
}

/// Base 64 has no character that needs escaping in an attribute.
pub(super) fn data_url(media_type: &str, bytes: &[u8]) -> Value {
    Value::from_safe_string(format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes)))
}
