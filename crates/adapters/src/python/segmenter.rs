//! An open-vocabulary segmenter that is Python code.

use std::sync::Mutex;
use std::time::Duration;

use labwright_harness::Picture;
use serde_json::json;

use super::Interpreter;
use super::child::Child;

/// Loading a large model takes long.
const TIMEOUT: Duration = Duration::from_secs(300);

/// One process serves all threads, as a model may fill the memory.
pub struct Segmenter(Mutex<Child>);

impl Segmenter {
    /// `target` is `MODULE:NAME`.
    pub fn load(target: &str, python: &Interpreter) -> Result<Self, String> {
        let mut child = Child::start(python, "segmenter", "the segmenter")?;
        child.send(json!({ "target": target }), &[]);
        child.receive(TIMEOUT).map(|_| Self(Mutex::new(child)))
    }

    /// For each thing that it finds, whether each pixel shows it.
    pub fn segment(&self, picture: &Picture, phrase: &str) -> Result<Vec<Vec<bool>>, String> {
        let mut child = self.0.lock().map_err(|_| "the segmenter was lost")?;
        child.send(
            json!({ "phrase": phrase, "shape": [picture.height, picture.width] }),
            &[&picture.rgb],
        );
        let (_, masks) = child.receive(TIMEOUT)?;
        Ok(masks
            .chunks(picture.rgb.len().max(3) / 3)
            .map(|own| own.iter().map(|own| *own > 0).collect())
            .collect())
    }
}
