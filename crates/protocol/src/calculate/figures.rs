//! Calculated amounts in words.

/// To four significant figures.
pub(crate) fn figure(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    rounded.to_string()
}

pub(crate) fn mass(grams: f64) -> String {
    match grams {
        0.1.. => format!("{} g", figure(grams)),
        1e-4.. => format!("{} mg", figure(grams * 1e3)),
        _ => format!("{} µg", figure(grams * 1e6)),
    }
}

pub(crate) fn volume(ml: f64) -> String {
    match ml {
        0.99995.. => format!("{} mL", figure(ml)),
        _ => format!("{} µL", figure(ml * 1e3)),
    }
}

/// A mass or a volume.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Size {
    Grams(f64),
    Ml(f64),
}

impl Size {
    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::Grams(grams) => Self::Grams(grams * factor),
            Self::Ml(ml) => Self::Ml(ml * factor),
        }
    }

    pub fn value(self) -> f64 {
        let (Self::Grams(value) | Self::Ml(value)) = self;
        value
    }

    /// Nought for a mass.
    pub fn ml(self) -> f64 {
        if let Self::Ml(ml) = self { ml } else { 0.0 }
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&match *self {
            Self::Grams(grams) => mass(grams),
            Self::Ml(ml) => volume(ml),
        })
    }
}
