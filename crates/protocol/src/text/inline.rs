//! Takes the markup out of a line: Markdown, reStructuredText, HTML and LaTeX.

use std::ops::Range;

use super::token::{Token, tokenize};
use crate::grammar::lexicon::has;

/// No piece of markup is looked for further ahead than this, which keeps reading linear.
const REACH: usize = 400;
const TAGS: &str = "a|b|i|u|p|em|strong|span|div|sub|sup|br|font|small|big|code|kbd|mark|center|\
    img|ul|ol|li|details|summary|h1|h2|h3|h4|h5|h6|hr|ins|tt|nowiki|pre|blockquote";
const ENTITIES: &[(&str, char)] = &[
    ("nbsp|thinsp|ensp|emsp", ' '),
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("micro|mu", 'µ'),
    ("deg", '°'),
    ("times", '×'),
    ("middot|sdot|bull", '·'),
    ("plusmn", '±'),
    ("ndash|mdash|minus", '–'),
    ("frac12", '½'),
    ("frac14", '¼'),
    ("frac34", '¾'),
    ("alpha", 'α'),
    ("beta", 'β'),
    ("reg|trade", '®'),
];
/// LaTeX commands, and what they print.
const COMMANDS: &[(&str, &str)] = &[
    ("mu|micro|textmu|upmu", "µ"),
    ("circ|degree|textdegree", "°"),
    ("celsius|degreeCelsius", "°C"),
    ("times", "×"),
    ("cdot|bullet", "·"),
    ("pm", "±"),
    ("sim|approx", "~"),
    ("alpha", "α"),
    ("beta", "β"),
    ("gram", "g"),
    ("milli", "m"),
    ("litre|liter", "L"),
    ("molar", "M"),
    ("percent", "%"),
    ("quad", " "),
    ("text|mathrm|textrm|textbf|textit|mathbf|rm|emph|ce|SI|si|qty|unit|num|textsubscript", ""),
];

/// Characters of one line, each with its column in the file.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub line: usize,
    pub chars: Vec<char>,
    pub columns: Vec<usize>,
}

impl Run {
    pub fn slice(&self, range: Range<usize>) -> Self {
        let (chars, columns) = (self.chars[range.clone()].into(), self.columns[range].into());
        Self { line: self.line, chars, columns }
    }

    pub fn after(&self, from: usize) -> Self {
        self.slice(from.min(self.chars.len())..self.chars.len())
    }

    pub fn text(&self) -> String {
        self.chars.iter().collect()
    }

    pub fn tokens(&self) -> Vec<Token> {
        let mut tokens = tokenize(&self.chars, self.line, 0);
        let column = |at: usize| self.columns[at.min(self.columns.len() - 1)];
        for Token { span, .. } in &mut tokens {
            let first = span.column.saturating_sub(1);
            let last = column(first + span.length.saturating_sub(1));
            (span.column, span.length) = (column(first), last + 1 - column(first));
        }
        tokens
    }

    /// What a reader of the rendered page would see, less links, pictures and citations.
    pub fn plain(&self) -> Self {
        let mut plain = Self { line: self.line, ..Self::default() };
        let is_tex = self.chars.contains(&'\\') || self.chars.contains(&'$');
        // Where the text of a link or a role ends, and how much markup follows it.
        let mut closers: Vec<(usize, usize)> = Vec::new();
        let mut at = 0;
        while at < self.chars.len() {
            if let Some((end, length)) = closers.pop_if(|(end, _)| *end <= at) {
                at = at.max(end + length);
                continue;
            }
            let ahead = &self.chars[at..self.chars.len().min(at + REACH)];
            let before = plain.chars.last().copied().unwrap_or(' ');
            if let Some((opener, text, closer)) = wrapper(ahead) {
                closers.push((at + opener + text, closer));
                at += opener;
                continue;
            }
            let found = dropped(ahead, before).map(|length| (length, String::new()));
            let found = found.or_else(|| html(ahead, before)).or_else(|| sign(ahead, before));
            let found = found.or_else(|| is_tex.then(|| tex(ahead, before))?);
            let (length, shown) = found.unwrap_or_else(|| (1, ahead[0].into()));
            for letter in shown.chars() {
                plain.chars.push(letter);
                plain.columns.push(self.columns[at]);
            }
            at += length;
        }
        plain
    }
}

fn starts(chars: &[char], text: &str) -> bool {
    let mut own = chars.iter();
    text.chars().all(|letter| own.next().is_some_and(|own| own.eq_ignore_ascii_case(&letter)))
}

/// The index just after the first `text` at or after `from`.
fn past(chars: &[char], from: usize, text: &str) -> Option<usize> {
    (from..chars.len()).find(|at| starts(&chars[*at..], text)).map(|at| at + text.len())
}

fn run(chars: &[char], from: usize, test: impl Fn(char) -> bool) -> usize {
    chars.iter().skip(from).take_while(|own| test(**own)).count()
}

/// The target of a link, which may hold brackets of its own.
fn target_length(chars: &[char]) -> Option<usize> {
    let (open, close) = match chars.first()? {
        '(' => ('(', ')'),
        '[' => ('[', ']'),
        _ => return None,
    };
    let mut depth = 0;
    let end = chars.iter().position(|own| {
        depth += i32::from(*own == open) - i32::from(*own == close);
        depth == 0
    })?;
    // The brackets of "[Co(NH3)6](NO3)3" are chemistry.
    (!chars.get(end + 1).is_some_and(char::is_ascii_digit)).then_some(end + 1)
}

/// Markup around text that stays: the lengths of what opens it, of the text and of what closes it.
fn wrapper(chars: &[char]) -> Option<(usize, usize, usize)> {
    match chars {
        ['[', next, ..] if *next != '^' => {
            let end = past(chars, 1, "]")?;
            Some((1, end - 2, 1 + target_length(&chars[end..])?))
        }
        [':', ..] => {
            let opener = 1 + run(chars, 1, |own| own.is_ascii_lowercase());
            (opener > 2 && starts(&chars[opener..], ":`")).then_some(())?;
            let end = past(chars, opener + 2, "`")?;
            Some((opener + 2, end - opener - 3, if starts(&chars[end..], "\\ ") { 3 } else { 1 }))
        }
        ['`', ..] => {
            let end = past(chars, 1, "`").filter(|end| starts(&chars[end - 2..], ">`_"))?;
            let text = past(&chars[..end], 1, "<")? - 2;
            Some((1, text, end - text))
        }
        // The subscript of "H~2~O".
        ['~', ..] => {
            let text = run(chars, 1, |own| own.is_ascii_digit());
            (text > 0 && chars.get(text + 1) == Some(&'~')).then_some((1, text, 1))
        }
        _ => None,
    }
}

/// The length of something that says nothing of what is to be done.
fn dropped(chars: &[char], before: char) -> Option<usize> {
    match chars {
        ['!', '[', ..] => {
            let end = past(chars, 2, "]")?;
            Some(end + target_length(&chars[end..])?)
        }
        ['[', ..] => {
            let end = past(chars, 1, "]")?;
            let is_number = |own: &char| own.is_ascii_digit() || ",-– ".contains(*own);
            let is_citation = end > 2 && chars[1..end - 1].iter().all(is_number);
            // At the start of a line it is the number of a step.
            (matches!(chars[1], '^' | '#') || is_citation).then_some(end)
        }
        ['~', '~', next, ..] if *next != '~' => past(chars, 2, "~~"),
        ['{', '#' | ':', ..] => past(chars, 2, "}"),
        ['<', ..] if starts(chars, "<del>") => past(chars, 5, "</del>"),
        ['<', ..] if starts(chars, "<s>") => past(chars, 3, "</s>"),
        ['<', ..] if starts(chars, "<strike>") => past(chars, 8, "</strike>"),
        ['<', ..] if starts(chars, "<http") => past(chars, 5, ">"),
        ['(', ..] if starts(chars, "(http") => target_length(chars),
        ['\\', ' ', ':', ..] => Some(2),
        ['_', next, ..] if before.is_alphanumeric() && next.is_ascii_digit() => Some(1),
        _ if ["http://", "https://", "www.", "doi:", "dx.doi."]
            .iter()
            .any(|own| starts(chars, own)) =>
        {
            let length = run(chars, 0, |own| !own.is_whitespace() && own != '|');
            Some(length - usize::from(".,)".contains(chars[length - 1])))
        }
        _ => None,
    }
}

fn html(chars: &[char], before: char) -> Option<(usize, String)> {
    match chars {
        ['<', ..] => {
            let from = 1 + usize::from(chars.get(1) == Some(&'/'));
            let length = run(chars, from, |own| own.is_ascii_alphanumeric());
            let name = chars[from..from + length].iter().collect::<String>().to_lowercase();
            (length > 0 && has(TAGS, &name)).then_some(())?;
            let end = past(chars, from, ">")?;
            let is_power = before.is_ascii_digit()
                && chars.get(end).is_some_and(|own| own.is_ascii_digit() || *own == '-');
            let shown = match name.as_str() {
                "br" => "\u{2028}",
                "sup" if from == 1 && is_power => "^",
                _ => "",
            };
            Some((end, shown.into()))
        }
        ['&', ..] => {
            let length = run(chars, 1, |own| own.is_ascii_alphanumeric() || own == '#');
            (length > 0 && chars.get(length + 1) == Some(&';')).then_some(())?;
            let name: String = chars[1..=length].iter().collect();
            let letter = match (name.strip_prefix("#x"), name.strip_prefix('#')) {
                (Some(hex), _) => char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
                (_, Some(decimal)) => char::from_u32(decimal.parse().ok()?)?,
                _ => ENTITIES.iter().find(|(names, _)| has(names, &name))?.1,
            };
            Some((length + 2, letter.into()))
        }
        _ => None,
    }
}

/// Leaders, as in "NaCl ..... 8 g", and the ligatures of a PDF.
fn sign(chars: &[char], before: char) -> Option<(usize, String)> {
    const LIGATURES: &[(char, &str)] = &[('ﬁ', "fi"), ('ﬂ', "fl"), ('ﬀ', "ff"), ('ﬃ', "ffi")];
    if let Some((_, letters)) = LIGATURES.iter().find(|own| own.0 == chars[0]) {
        return Some((1, (*letters).into()));
    }
    if starts(chars, "ph")
        && chars.get(2).is_some_and(char::is_ascii_digit)
        && chars[..2] != ['p', 'H']
        && !before.is_alphanumeric()
    {
        return Some((2, "pH ".into()));
    }
    let leads = matches!(
        chars,
        ['…' | '→', ..] | ['.', '.', ..] | ['.', ' ', '.', ..] | ['-', '-' | '>', ..]
    );
    (leads && !"-|:+".contains(before)).then_some(())?;
    let length = run(chars, 0, |own| own == chars[0] || " .>".contains(own));
    let is_amount = chars.get(length).is_some_and(|own| own.is_ascii_digit() || *own == '~')
        || ["to ", "up to ", "q.s"].iter().any(|own| starts(&chars[length..], own));
    let is_range = before.is_ascii_digit() && length == 2 && chars[0] == '-';
    match chars[0] {
        _ if is_range => Some((length, "-".into())),
        // The point may be that of ".5 g".
        _ if is_amount && chars[..length].ends_with(&[' ', '.']) && chars[1] != ' ' => {
            Some((length - 1, " = ".into()))
        }
        _ if is_amount => Some((length, " = ".into())),
        '.' | '…' => Some((length, ". ".into())),
        _ => None,
    }
}

fn tex(chars: &[char], before: char) -> Option<(usize, String)> {
    let (length, shown) = match chars {
        ['\\', ',' | ';' | ' ', ..] => (2, " "),
        ['\\', '(' | ')', ..] if chars.iter().skip(2).any(|own| "_^".contains(*own)) => (2, ""),
        ['\\', ..] => {
            let length = run(chars, 1, |own| own.is_ascii_alphabetic());
            let name: String = chars[1..=length].iter().collect();
            let found = COMMANDS.iter().find(|(names, _)| length > 0 && has(names, &name));
            // A space only ends the command's name.
            let space = run(chars, length + 1, |own| " $}".contains(own));
            match found {
                Some((_, shown @ ("µ" | "°"))) => (1 + length + space, *shown),
                Some((_, shown)) => (1 + length, *shown),
                None => (1, ""),
            }
        }
        ['^', next, ..] if !before.is_ascii_digit() || *next == '\\' => (1, ""),
        ['^', '{', '\\', ..] => (2, ""),
        ['}', '{', ..] => (2, " "),
        ['~', ..] if before.is_ascii_digit() => (1, " "),
        ['$' | '{' | '}' | '_', ..] => (1, ""),
        _ => return None,
    };
    Some((length, shown.into()))
}
