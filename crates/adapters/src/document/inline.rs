//! Runs of styled text, as the plain characters that say the same.

use super::block::Block;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Font {
    #[default]
    Text,
    /// Its "m" is drawn as µ.
    Symbol,
    Dingbats,
}

/// A PDF that is set in one of these still calls its µ "m".
const STAND_INS_FOR_SYMBOL: [&str; 4] = ["standardsym", "opensymbol", "starsymbol", "euclidsymbol"];

impl Font {
    /// By the name of its family, or the first of a list of them.
    pub fn named(name: &str) -> Self {
        let first = name.split(',').next().unwrap_or_default();
        let name: String = first.chars().filter(char::is_ascii_alphabetic).collect();
        let name = name.to_ascii_lowercase();
        if (name.starts_with("symbol") && !name.starts_with("symbola"))
            || STAND_INS_FOR_SYMBOL.iter().any(|own| name.starts_with(own))
        {
            Self::Symbol
        } else if name.contains("dings") || name.contains("dingbats") {
            Self::Dingbats
        } else {
            Self::Text
        }
    }

    /// What is drawn for a character.
    pub fn shows(self, letter: char) -> char {
        match self {
            Self::Symbol => in_symbol(letter),
            Self::Dingbats if !letter.is_whitespace() => '•',
            _ => letter,
        }
    }
}

/// What Symbol has in the place of a Latin character, or of Word's private stand-in for one.
pub fn in_symbol(letter: char) -> char {
    let code = match letter {
        // Whoever typed these meant them, whatever the font.
        'µ' | '×' | '\u{a0}' => return letter,
        '\u{f020}'..='\u{f0ff}' => letter as u32 - 0xf000,
        _ => letter as u32,
    };
    match u8::try_from(code) {
        Ok(b' ') => ' ',
        Ok(b'~') => '~',
        Ok(code) => pdf_encoding::SYMBOL.get(code).unwrap_or(letter),
        Err(_) => letter,
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub script: Script,
    pub font: Font,
    pub is_bold: bool,
    pub is_struck: bool,
    pub is_hidden: bool,
}

/// The text of one paragraph, while it is gathered.
#[derive(Default)]
pub struct Inline {
    runs: Vec<(Script, String)>,
    has_light_words: bool,
    has_struck_words: bool,
    has_text: bool,
}

pub struct Gathered {
    pub text: String,
    pub is_bold: bool,
    /// What was left out.
    pub remarks: Vec<Block>,
}

const PICTURE: char = '\u{fffc}';
const RAISED: [(char, char); 14] = [
    ('0', '⁰'),
    ('1', '¹'),
    ('2', '²'),
    ('3', '³'),
    ('4', '⁴'),
    ('5', '⁵'),
    ('6', '⁶'),
    ('7', '⁷'),
    ('8', '⁸'),
    ('9', '⁹'),
    ('+', '⁺'),
    ('-', '⁻'),
    ('−', '⁻'),
    ('–', '⁻'),
];

impl Inline {
    pub fn push(&mut self, text: &str, style: Style) {
        let has_words = text.contains(char::is_alphanumeric);
        self.has_struck_words |= style.is_struck && !style.is_hidden && has_words;
        if style.is_struck || style.is_hidden {
            return;
        }
        self.has_light_words |= has_words && !style.is_bold;
        self.has_text |= !text.trim().is_empty();
        let shown = text.chars().map(|letter| style.font.shows(letter));
        match self.runs.last_mut() {
            Some((script, run)) if *script == style.script => run.extend(shown),
            _ => self.runs.push((style.script, shown.collect())),
        }
    }

    pub fn push_picture(&mut self, style: Style) {
        let style = Style { script: Script::Level, font: Font::Text, ..style };
        self.push(&PICTURE.to_string(), style);
    }

    pub fn has_text(&self) -> bool {
        self.has_text
    }

    pub fn take(&mut self) -> Gathered {
        let Self { runs, has_light_words, has_struck_words, .. } = std::mem::take(self);
        let text = levelled(&runs);
        let mut remarks = Vec::new();
        if has_struck_words {
            remarks.push(Block::assumed("Words that are struck out are left out."));
        }
        if text.contains(PICTURE) {
            remarks.push(Block::assumed("A picture is left out."));
        }
        let text = without_pictures(&text);
        let lines: Vec<_> = text.split('\n').map(tidy).filter(|own| !own.is_empty()).collect();
        Gathered { text: lines.join("\n"), is_bold: !has_light_words, remarks }
    }
}

impl Gathered {
    /// As a paragraph. One that is all in bold may be a heading, which the reader can tell.
    pub fn emphasised(&self) -> String {
        let is_short = self.text.len() < 100 && !self.text.contains(['\n', '\t']);
        let is_marked = !self.text.starts_with(char::is_alphanumeric);
        if self.is_bold && is_short && !is_marked {
            format!("**{}**", self.text)
        } else {
            self.text.clone()
        }
    }
}

fn levelled(runs: &[(Script, String)]) -> String {
    let is_number = |run: &str| !run.is_empty() && run.chars().all(|c| c.is_ascii_digit());
    let (mut text, mut rest) = (String::new(), runs);
    loop {
        rest = match rest {
            [(Script::Raised, top), (_, bar), (Script::Lowered, bottom), rest @ ..]
                if is_number(top) && matches!(bar.as_str(), "/" | "⁄") && is_number(bottom) =>
            {
                text += &format!(" {top}/{bottom}");
                rest
            }
            [(script, run), rest @ ..] => {
                let after_digit = text.ends_with(|c: char| c.is_ascii_digit());
                text += &match script {
                    Script::Raised => run.replacen(run.trim(), &raised(run.trim()), 1),
                    Script::Lowered if after_digit => run.chars().map(lowered).collect(),
                    _ => run.clone(),
                };
                rest
            }
            [] => return text,
        };
    }
}

fn raised(run: &str) -> String {
    let up = |letter| RAISED.iter().find(|(level, _)| *level == letter).map(|(_, up)| *up);
    match run {
        "o" | "O" | "◦" | "∘" | "º" => "°".into(),
        "." => "·".into(),
        "TM" => "™".into(),
        "st" | "nd" | "rd" | "th" => run.into(),
        // A letter that marks a footnote must not become a unit.
        _ if run.starts_with(char::is_alphabetic) => format!("^{run}"),
        _ => run.chars().map(|letter| up(letter).unwrap_or(letter)).collect(),
    }
}

fn lowered(letter: char) -> char {
    letter.to_digit(10).and_then(|digit| char::from_u32('₀' as u32 + digit)).unwrap_or(letter)
}

/// A picture between a number and its unit is a lost character: it may well show a µ.
fn without_pictures(text: &str) -> String {
    let mut pieces = text.split(PICTURE);
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let before = kept.strip_suffix([' ', '\u{a0}']).unwrap_or(&kept);
        let after = piece.strip_prefix([' ', '\u{a0}']).unwrap_or(piece);
        if before.ends_with(|c: char| c.is_ascii_digit())
            && after.starts_with(char::is_alphanumeric)
        {
            kept.push('\u{fffd}');
        }
        kept += piece;
    }
    kept
}

/// One space for many, and one tab, since tabs may part the columns of a recipe.
fn tidy(line: &str) -> String {
    let words = |cell: &str| {
        cell.split([' ', '\u{a0}']).filter(|own| !own.is_empty()).collect::<Vec<_>>().join(" ")
    };
    line.trim().split('\t').map(words).filter(|own| !own.is_empty()).collect::<Vec<_>>().join("\t")
}
