//! Paragraphs, items and rows, and how they are written out.

use labwright_protocol::{Remark, SOFT_BREAK};

/// Stands for a line of markup, so that the line has a role.
const NOTHING: &str = "<!-- -->";
const INDENT: &str = "   ";
const DEEPEST_INDENT: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Paragraph,
    /// The line under another, which may or may not carry on its sentence.
    NextLine,
    Heading(usize),
    /// Its text begins with its number or bullet.
    Item,
    FirstRow,
    Row,
    Comment,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub kind: Kind,
    pub text: String,
    /// How many items it is within.
    pub depth: usize,
    /// Where it begins in a file that has lines, counted from 1.
    pub line: usize,
}

impl Block {
    pub fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), depth: 0, line: 0 }
    }

    pub fn item(label: &str, text: &str) -> Self {
        Self::new(Kind::Item, format!("{label} {text}"))
    }

    pub(crate) fn into_note(self) -> Self {
        match self.kind {
            Kind::Comment => self,
            _ => {
                Self::new(Kind::Paragraph, format!("Note: {}", one_line(&self.text))).at(self.line)
            }
        }
    }

    /// Words that are shown, and are never a step.
    pub fn comment(text: &str) -> Self {
        let text = one_line(text).replace('<', "‹").replace('>', "›");
        Self::new(Kind::Comment, format!("<!-- ({text}) -->"))
    }

    pub fn unreadable(message: &str) -> Self {
        Self::new(Kind::Comment, Remark::Unreadable.saying(message))
    }

    pub fn assumed(message: &str) -> Self {
        Self::new(Kind::Comment, Remark::Assumed.saying(message))
    }

    pub fn at(self, line: usize) -> Self {
        Self { line, ..self }
    }

    pub fn within(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    fn written(&self, line_end: char) -> String {
        let indent = |depth: usize| INDENT.repeat(depth.min(DEEPEST_INDENT));
        // A document's own words must not hide what follows them.
        let text = self.text.replace("<!--", "<! --");
        match self.kind {
            Kind::Comment => self.text.clone(),
            Kind::Heading(level) => {
                format!("{} {}", "#".repeat(level.clamp(1, 6)), one_line(&text))
            }
            kind => {
                let hanging = indent(self.depth + usize::from(kind == Kind::Item));
                indent(self.depth) + &text.replace('\n', &format!("{line_end}{hanging}"))
            }
        }
    }

    /// Whether no blank line comes between them.
    fn follows(&self, above: &Self) -> bool {
        match (above.kind, self.kind) {
            (_, Kind::NextLine | Kind::Row | Kind::Comment) => true,
            (Kind::Item, Kind::Item) => true,
            (Kind::NextLine, Kind::Item) => above.depth > 0,
            // Text that was pasted in has a paragraph for each of its lines.
            (Kind::Paragraph | Kind::Item, Kind::Paragraph) => {
                self.text.starts_with(char::is_lowercase) && !above.text.ends_with(['.', ':'])
            }
            _ => false,
        }
    }
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each block, and whether a blank line comes before it.
fn spaced(blocks: &[Block]) -> impl Iterator<Item = (&Block, bool)> {
    blocks.iter().scan(None, |above: &mut Option<&Block>, block| {
        let is_apart = above.is_some_and(|above| !block.follows(above));
        if block.kind != Kind::Comment {
            *above = Some(block);
        }
        Some((block, is_apart))
    })
}

/// For a file that has no lines of its own.
pub fn flowing(blocks: &[Block]) -> String {
    let each = spaced(blocks).map(|(block, is_apart)| {
        format!("{}{}\n", if is_apart { "\n" } else { "" }, block.written('\n'))
    });
    each.collect()
}

/// With each block on its line of `source`, or else as soon after as their order allows.
pub fn aligned(blocks: &[Block], source: &str) -> String {
    let mut lines = vec![String::new(); source.split('\n').count()];
    let mut last = 0;
    for (block, is_apart) in spaced(blocks) {
        let at = block.line.saturating_sub(1).clamp(last, lines.len() - 1);
        if is_apart {
            lines[last].push(SOFT_BREAK);
        } else if matches!(block.kind, Kind::Row | Kind::NextLine) {
            lines[..at].iter_mut().skip(last + 1).for_each(|line| *line = NOTHING.into());
        }
        if !lines[at].is_empty() {
            lines[at].push(SOFT_BREAK);
        }
        lines[at] += &block.written(SOFT_BREAK);
        last = at;
    }
    for (line, own) in lines.iter_mut().zip(source.split('\n')) {
        if line.is_empty() && !own.trim().is_empty() {
            *line = NOTHING.into();
        }
    }
    lines.join("\n")
}

/// Finds the line of each place in a text.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn at(&self, byte: usize) -> usize {
        1 + self.0.partition_point(|end| *end < byte)
    }
}
