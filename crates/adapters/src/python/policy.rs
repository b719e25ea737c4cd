//! A policy that is Python code or a LeRobot checkpoint.

use std::collections::BTreeMap;
use std::time::Duration;

use labwright_harness::{Actor, Briefing, Lapse, Observation, Picture};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Interpreter;
use super::child::Child;

/// Importing a large library takes long, however short a reply's time is.
const LEAST_TIME_TO_LOAD: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    /// `python` or `lerobot`.
    pub kind: &'static str,
    /// `MODULE:NAME`, or the checkpoint's folder.
    pub target: String,
    pub keys: BTreeMap<String, String>,
    pub chunk: Option<usize>,
    #[serde(skip)]
    pub python: Interpreter,
    #[serde(skip)]
    pub timeout: Duration,
}

/// What a policy says of itself once it has loaded. It may leave out any of it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Greeting {
    pub about: BTreeMap<String, Value>,
    pub cameras: Option<Vec<String>>,
    pub size: Option<[u32; 2]>,
    pub action_width: Option<usize>,
    /// The folder of the dataset that it was trained on.
    pub dataset: Option<std::path::PathBuf>,
}

pub struct Hosted {
    child: Child,
    timeout: Duration,
}

impl Request {
    pub fn load(&self) -> Result<(Hosted, Greeting), String> {
        let mut child = Child::start(&self.python, "policy", "the policy")?;
        child.send(json!(self), &[]);
        let (greeting, _) = child.receive(self.timeout.max(LEAST_TIME_TO_LOAD))?;
        let greeting = serde_json::from_value(greeting).map_err(|error| error.to_string())?;
        Ok((Hosted { child, timeout: self.timeout }, greeting))
    }
}

impl Actor for Hosted {
    fn begin(&mut self, Briefing { instruction, seed }: &Briefing) -> Result<(), Lapse> {
        self.child.send(json!({ "instruction": instruction, "seed": seed }), &[]);
        self.child.receive(self.timeout).map(drop).map_err(Lapse::Broken)
    }

    fn act(
        &mut self,
        Observation { state, pictures, is_calibrated }: &Observation,
    ) -> Result<Vec<Vec<f32>>, Lapse> {
        let shapes: Vec<_> =
            pictures.iter().map(|(name, own)| json!([name, own.height, own.width])).collect();
        let pixels: Vec<_> = pictures.iter().map(|(_, own)| &own.rgb[..]).collect();
        let (views, layers): (Vec<_>, Vec<_>) =
            pictures.iter().filter(|_| *is_calibrated).map(|own| view(&own.1)).unzip();
        let parts: Vec<_> = pixels.into_iter().chain(layers.iter().map(Vec::as_slice)).collect();
        self.child.send(json!({ "state": state, "pictures": shapes, "views": views }), &parts);
        let (reply, bytes) = self.child.receive(self.timeout).map_err(Lapse::Broken)?;
        let Ok(shape) = Vec::<usize>::deserialize(&reply["shape"]) else {
            return Err(Lapse::BadReply(reply["unfit"].as_str().unwrap_or_default().into()));
        };
        let numbers: Vec<_> =
            bytes.as_chunks().0.iter().map(|own| f32::from_le_bytes(*own)).collect();
        Lapse::unless_actions(&shape, &numbers)
    }
}

/// Its calibration, and the bytes of any depth and masks.
fn view(picture: &Picture) -> (Value, Vec<u8>) {
    let depths =
        picture.depth.iter().flat_map(|own| if own.is_finite() { *own } else { 0.0 }.to_le_bytes());
    let masks = picture.masks.iter().flat_map(|own| &own.numbers).flat_map(|own| own.to_le_bytes());
    let about = json!({
        "intrinsics": picture.intrinsics,
        "pose": picture.base_from_camera.to_mat4().transpose().to_cols_array_2d(),
        "has_depth": !picture.depth.is_empty(),
        "names": picture.masks.as_ref().map(|own| &own.names),
    });
    (about, depths.chain(masks).collect())
}
