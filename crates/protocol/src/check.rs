//! What reading a protocol found, in the shape of `labwright check --json`.

use labwright_world::Mixture;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::Diagnostic;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Check {
    /// There are no diagnostics.
    pub ok: bool,
    /// Every line that has text.
    pub lines: Vec<Line>,
    /// All that was understood, even when `ok` is false.
    pub steps: Vec<StepSummary>,
    /// The final state that the text implies.
    pub objects: Vec<Object>,
    pub materials: Vec<Material>,
    pub assumptions: Vec<Assumption>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Counted from 1 in the file as given.
    pub line: usize,
    pub role: Role,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Step,
    /// It says what is on the bench.
    Material,
    Title,
    Note,
    /// It has a diagnostic.
    Unsupported,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    #[default]
    Robot,
    Human,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct StepSummary {
    pub line: usize,
    pub op: String,
    pub by: Actor,
    /// False for a step that is understood and listed, and is not in the procedure.
    pub simulated: bool,
    /// The step in plain words.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub substance: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ml: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grams: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub celsius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

/// The state of one thing on the bench, as the text implies it or as the simulator measured it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub name: String,
    pub kind: String,
    /// The name of what it rests on or in: another object, or `bench`.
    pub on: String,
    /// If it has a door, a lid or a cap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closed: Option<bool>,
    /// For a vessel.
    #[serde(flatten)]
    pub held: Option<Held>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub volume_ml: f64,
    pub celsius: f64,
    pub ph: Option<f64>,
    /// What went in, less what was taken out, whether or not it has dissolved.
    pub contents: Vec<Content>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Content {
    pub substance: String,
    pub grams: f64,
    /// None for a solid.
    pub ml: Option<f64>,
}

impl Object {
    /// `on` is none for the bench, and `mixture` is none for anything but a vessel.
    pub fn new(name: &str, kind: &str, on: Option<&str>, mixture: Option<&Mixture>) -> Self {
        let held = mixture.map(|mixture| {
            let present = mixture.portions().iter().filter(|portion| rounded(portion.grams) > 0.0);
            let contents = present.map(|portion| Content {
                substance: portion.reagent.name.clone(),
                grams: rounded(portion.grams),
                ml: portion.ml().map(rounded),
            });
            Held {
                volume_ml: rounded(mixture.volume_ml()),
                celsius: rounded(mixture.celsius()),
                ph: mixture.ph().map(rounded),
                contents: contents.collect(),
            }
        });
        Self {
            name: name.into(),
            kind: kind.into(),
            on: on.unwrap_or("bench").into(),
            closed: None,
            held,
        }
    }
}

/// To a ten-thousandth, which is finer than anything here is measured. Adding zero turns -0 into 0.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// To a nanolitre or a microgram, for an amount that the text states.
pub(crate) fn rounded_finely(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// One row of the bill of materials.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Material {
    /// As much as the protocol uses; `ml` is none for a solid.
    Reagent { name: String, grams: f64, ml: Option<f64> },
    /// `name` is like `250 mL beaker`.
    Equipment { name: String, count: usize },
}

impl std::fmt::Display for Material {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        use crate::wording::number;
        match self {
            Self::Reagent { name, grams, ml: None } => write!(f, "{name}, {} g", number(*grams)),
            Self::Reagent { name, grams, ml: Some(ml) } => {
                write!(f, "{name}, {} mL ({} g)", number(*ml), number(*grams))
            }
            Self::Equipment { name, count: 1 } => f.write_str(name),
            Self::Equipment { name, count } => write!(f, "{name} × {count}"),
        }
    }
}

/// Something that the text left open, and how it was settled.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Assumption {
    pub line: usize,
    pub message: String,
}

impl Assumption {
    /// Begins the message of one that says that the text may be mistaken.
    pub const WARNING: &str = "Warning: ";

    pub fn is_warning(&self) -> bool {
        self.message.starts_with(Self::WARNING)
    }
}

impl Serialize for Assumption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut own = serializer.serialize_struct("Assumption", 3)?;
        own.serialize_field("line", &self.line)?;
        own.serialize_field("message", &self.message)?;
        own.serialize_field("warning", &self.is_warning())?;
        own.end()
    }
}
