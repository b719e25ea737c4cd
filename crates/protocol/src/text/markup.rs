//! A file's lines, less what is markup and no text: front matter, comments, fences and directives.

use super::inline::Run;
use crate::grammar::lexicon::has;

/// Ends a line for the reader, and not for the count of lines. With it, text made from a file in
/// another format keeps that file's line numbers.
pub const SOFT_BREAK: char = '\u{2028}';

const ADMONITIONS: &str = "note|warning|caution|tip|hint|important|attention|danger|error|info|\
    admonition|seealso|sidebar";
/// Directives whose body is the protocol's own text.
const CONTAINERS: &str = "table|csv-table|list-table|container|topic|rubric|parsed-literal";
/// A fence that names one of these holds a program.
const PROGRAMS: &str = "python|py|r|bash|sh|shell|matlab|js|mermaid|console";

pub(super) struct Line {
    /// Without its indent.
    pub run: Run,
    pub indent: usize,
    pub kind: Kind,
    /// It is in a quotation or an admonition.
    pub is_aside: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Blank,
    /// Marks, with no words.
    Rule,
    /// The markup says that it is a heading.
    Heading,
    Text,
}

/// The lines of a file, whatever ends them, without a byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.lines().flat_map(|line| line.split('\r'))
}

/// What an indented body belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    Hidden,
    Aside,
    Text,
    ListTable,
}

#[derive(Default)]
struct Reader {
    found: Vec<Line>,
    /// What ends the comment or the program that is being skipped.
    hidden_until: Option<&'static str>,
    /// With the indent of the directive that it is under.
    body: Option<(Body, usize)>,
    in_admonition: bool,
}

pub(super) fn read(text: &str) -> Vec<Line> {
    let mut reader = Reader::default();
    let front = front_matter(text);
    for (line, number) in lines(text).zip(1..) {
        let chars: Vec<char> = line.chars().collect();
        let run = Run { line: number, columns: (1..=chars.len()).collect(), chars };
        if number > front {
            pieces(&run).iter().for_each(|piece| reader.line(piece));
        } else if line.starts_with("title:") {
            reader.push(&run.after(6), Kind::Heading, false);
        }
    }
    let mut found = reader.found;
    // A protocol that is quoted as a whole is no aside.
    if found.iter().skip(1).all(|own| own.is_aside || own.kind != Kind::Text) {
        found.iter_mut().for_each(|own| own.is_aside = false);
    }
    found
}

/// How many lines of YAML or TOML open the file.
fn front_matter(text: &str) -> usize {
    let mut all = lines(text).map(str::trim_end);
    let Some(fence) = all.next().filter(|own| ["---", "+++"].contains(own)) else { return 0 };
    let body: Vec<_> = all.take(100).collect();
    let is_field = |line: &str| {
        line.split_once([':', '=']).is_some_and(|(key, _)| !key.trim().contains(' '))
            && line.starts_with(char::is_lowercase)
    };
    let end = body.iter().position(|own| *own == fence || *own == "...");
    end.filter(|_| is_field(body[0])).map_or(0, |end| end + 2)
}

fn pieces(run: &Run) -> Vec<Run> {
    let mut from = 0;
    let piece = |own: &[char]| {
        from += own.len() + 1;
        run.slice(from - own.len() - 1..from - 1)
    };
    run.chars.split(|own| *own == SOFT_BREAK).map(piece).collect()
}

fn indent_of(run: &Run) -> (usize, usize) {
    let blank = run.chars.iter().take_while(|own| own.is_whitespace());
    blank.fold((0, 0), |(count, width), own| (count + 1, width + if *own == '\t' { 4 } else { 1 }))
}

impl Reader {
    fn line(&mut self, whole: &Run) {
        let run = self.uncommented(whole);
        let (start, indent) = indent_of(&run);
        let text = run.after(start).text().trim_end().to_lowercase();
        if text.is_empty() {
            // A line that held only a comment parts nothing.
            if run.chars.len() == whole.chars.len() {
                self.push(&run, Kind::Blank, false);
            }
            return;
        }
        self.body.take_if(|(_, own)| indent <= *own);
        let first_word = |rest: &str| -> String {
            let rest = rest.trim_start_matches([' ', '{', '.']);
            rest.chars().take_while(|own| own.is_alphabetic() || *own == '-').collect()
        };
        let body = self.body.map(|own| own.0);
        let is_option = text.starts_with(':') && text[1..].contains(':') && !text.contains('`');
        if body == Some(Body::Hidden) || (body.is_some() && is_option) {
            return;
        }
        if let Some(rest) = text.strip_prefix("```").or(text.strip_prefix("~~~ ")) {
            self.hidden_until =
                has(PROGRAMS, rest.trim()).then_some("```").filter(|_| !rest.is_empty());
            self.push(&Run::default(), Kind::Blank, false);
        } else if let Some(rest) = text.strip_prefix(":::") {
            self.in_admonition = !first_word(rest.trim_start_matches(':')).is_empty();
        } else if text.starts_with("!!! ") || text.starts_with("??? ") {
            self.body = Some((Body::Aside, indent));
        } else if text == ".." || text.starts_with(".. ") {
            self.directive(&run.after(start), &first_word(&text[2..]), indent);
        } else if text.starts_with('[') && (text.contains("]: http") || text.starts_with("[^")) {
            self.body = Some((Body::Hidden, indent));
        } else if body == Some(Body::ListTable) {
            self.cell(&run.after(start));
        } else if text.starts_with('>') {
            let from = run.chars.iter().take_while(|own| " \t>".contains(**own)).count();
            let is_label = text.trim_start_matches(['>', ' ']).starts_with("[!");
            self.text(&run.after(if is_label { run.chars.len() } else { from }), true);
        } else if is_option {
            // A field, as in ":Author: Jo".
            self.text(&run.after(start + 1), true);
        } else {
            self.text(&run, self.in_admonition || body == Some(Body::Aside));
        }
    }

    fn uncommented(&mut self, run: &Run) -> Run {
        let mut kept = Run { line: run.line, ..Run::default() };
        let mut at = 0;
        while at < run.chars.len() {
            let sees =
                |text: &str| run.chars[at..].iter().copied().take(text.len()).eq(text.chars());
            match self.hidden_until {
                Some(end) if sees(end) => (self.hidden_until, at) = (None, at + end.len() - 1),
                Some(_) => {}
                None if sees("<!--") => self.hidden_until = Some("-->"),
                None => {
                    kept.chars.push(run.chars[at]);
                    kept.columns.push(run.columns[at]);
                }
            }
            at += 1;
        }
        kept
    }

    fn directive(&mut self, run: &Run, name: &str, indent: usize) {
        let marks = run.chars.windows(2).position(|own| own == [':', ':']);
        let body = match name {
            _ if marks.is_none() || name.is_empty() => Body::Hidden,
            "list-table" => Body::ListTable,
            _ if has(ADMONITIONS, name) => Body::Aside,
            _ if has(CONTAINERS, name) => Body::Text,
            _ => Body::Hidden,
        };
        self.body = Some((body, indent));
        self.push(&Run::default(), Kind::Blank, false);
        let rest = run.after(marks.map_or(0, |at| at + 2));
        match body {
            Body::Hidden => {}
            Body::Aside => self.text(&rest, true),
            _ => self.push(&rest.plain(), Kind::Heading, false),
        }
    }

    /// A list-table has a line for each cell, and a star where a row begins.
    fn cell(&mut self, run: &Run) {
        let marks = run.chars.iter().take_while(|own| "*- ".contains(**own)).count();
        let mut cell = run.after(marks.saturating_sub(1)).plain();
        if run.chars[0] == '*' {
            self.found.pop_if(|last| last.kind == Kind::Blank);
        }
        if let Some(first) = cell.chars.first_mut() {
            *first = if run.chars[0] == '*' { '|' } else { CELL_BELOW };
        }
        self.found.push(Line { run: cell, indent: 0, kind: Kind::Text, is_aside: false });
    }

    fn text(&mut self, run: &Run, is_aside: bool) {
        let (start, _) = indent_of(run);
        // "[3] Add …" is numbered, and cites nothing.
        let mut run = run.clone();
        if let ['[', '0'..='9', ..] = run.chars[start..]
            && let Some(end) = run.chars[start..].iter().take(4).position(|own| *own == ']')
        {
            (run.chars[start], run.chars[start + end]) = ('(', ')');
        }
        let is_aside = is_aside || run.chars.get(start) == Some(&'※');
        let mut plain = run.plain();
        if plain.chars.contains(&'|') {
            plain.chars.iter_mut().filter(|own| **own == SOFT_BREAK).for_each(|own| *own = ' ');
        }
        for piece in pieces(&plain) {
            let text = piece.text();
            let kind = match text.trim() {
                "" => Kind::Blank,
                own if !own.contains(char::is_alphanumeric) => Kind::Rule,
                own if own.starts_with("==") && own.ends_with("==") => Kind::Heading,
                _ => Kind::Text,
            };
            let mut piece = piece;
            if kind == Kind::Heading {
                piece.chars.iter_mut().filter(|own| **own == '=').for_each(|own| *own = ' ');
            }
            self.push(&piece, kind, is_aside);
        }
    }

    fn push(&mut self, run: &Run, kind: Kind, is_aside: bool) {
        let (start, indent) = indent_of(run);
        let kind = if start == run.chars.len() { Kind::Blank } else { kind };
        self.found.push(Line { run: run.after(start), indent, kind, is_aside });
    }
}

/// Begins a line that is one more cell of the table's row above it.
pub(super) const CELL_BELOW: char = '\u{1f}';
