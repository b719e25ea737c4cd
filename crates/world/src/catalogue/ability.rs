//! What a model can do, in the terms that the compiler, the skills and the checks ask for.

/// It takes liquid up at its lower end, and lets it out again.
#[derive(Debug, Clone, PartialEq)]
pub struct Draws {
    /// The least and the most that it delivers truly in one filling.
    pub ml: [f64; 2],
    /// The id of the disposable tip that it needs, if any.
    pub tip: Option<String>,
    /// It lets out whole drops of [`DROP_ML`](crate::DROP_ML).
    pub drops: bool,
}

/// It lets its own contents out finely, without being tipped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dispenses {
    /// Into what stands on its seat, as a burette does.
    Tap,
    /// From a nozzle, as a wash bottle does.
    Squeeze,
}

/// What it reads: of the liquid that it is dipped in if it is carried, or else of what is in its seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Celsius,
    Ph,
    Absorbance,
}

/// It heats or cools what is on, in or over it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tempers {
    pub medium: Medium,
    /// The coldest and the hottest that it can bring contents to, if they do not boil first.
    pub celsius: [f64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Plate,
    Bath,
    Flame,
    Air,
}

/// It agitates what is on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mixes {
    Magnetic,
    Vortex,
}

/// A number that its knobs or keys set.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub dial: Dial,
    pub range: [f64; 2],
    /// The least change that it shows.
    pub step: f64,
    /// Its value at the start.
    pub initial: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dial {
    Celsius,
    Rpm,
    Microlitres,
    Nanometres,
}

impl Dial {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Celsius => "°C",
            Self::Rpm => "rpm",
            Self::Microlitres => "µL",
            Self::Nanometres => "nm",
        }
    }
}
