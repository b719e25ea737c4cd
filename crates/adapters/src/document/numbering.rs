//! The labels of items in a list.

pub const BULLET: &str = "-";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Numerals {
    #[default]
    Arabic,
    Letters,
    Capitals,
    Roman,
    CapitalRoman,
}

const ROMAN: [(i64, &str); 9] = [
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];

impl Numerals {
    /// By their first, as HTML and OpenDocument name them.
    pub fn starting(first: &str) -> Self {
        match first {
            "a" => Self::Letters,
            "A" => Self::Capitals,
            "i" => Self::Roman,
            "I" => Self::CapitalRoman,
            _ => Self::Arabic,
        }
    }

    pub fn write(self, number: i64) -> String {
        match (self, number) {
            (Self::Letters, 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
            (Self::Capitals, _) => Self::Letters.write(number).to_uppercase(),
            (Self::CapitalRoman, _) => Self::Roman.write(number).to_uppercase(),
            (Self::Roman, 1..400) => {
                let mut rest = number;
                let each = ROMAN.map(|(worth, letters)| {
                    let times = rest / worth;
                    rest %= worth;
                    letters.repeat(times as usize)
                });
                each.concat()
            }
            // A minus sign would make the label a bullet before an amount.
            _ => number.max(0).to_string(),
        }
    }
}

/// With a mark after it, so that "1" before "g of salt" is not an amount.
pub fn closed(label: &str) -> String {
    match label.trim() {
        "" => BULLET.into(),
        label if label.ends_with(char::is_alphanumeric) => format!("{label}."),
        label => label.into(),
    }
}
