//! The body of a Word file, with its tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::word_lists::Lists;
use super::word_styles::{Styles, is_on, number, value};
use crate::document::block::{Block, Kind};
use crate::document::inline::{Font, Inline, Script, Style};
use crate::document::table::{self, Cell, Row};
use crate::document::xml::{self, Element};
use crate::document::{DocumentError, Outcome};

pub fn read(body: &str, styles: &str, lists: &str, notes: [&str; 2]) -> Outcome<Vec<Block>> {
    let parse = |text| xml::parse(text, "Word XML");
    let (document, styles, lists) = (parse(body)?, parse(styles)?, parse(lists)?);
    let notes = [parse(notes[0])?, parse(notes[1])?];
    let notes = notes.iter().flat_map(|own| own.root_element().elements());
    let mut reader = Reader {
        styles: Styles::new(styles.root_element()),
        lists: Lists::new(lists.root_element()),
        notes: notes.filter_map(|own| Some(((own.name(), own.get("id")?), own))).collect(),
        has_changes: false,
    };
    let body = document.root_element().child("body");
    let body = body.ok_or_else(|| DocumentError::damaged("Word file", "it has no body"))?;
    Ok(reader.blocks(body))
}

struct Reader<'a> {
    styles: Styles<'a>,
    lists: Lists<'a>,
    /// Footnotes and endnotes that have not been shown yet, by kind and id.
    notes: HashMap<(&'a str, &'a str), Node<'a, 'a>>,
    has_changes: bool,
}

/// What is gathered from the runs of a paragraph.
#[derive(Default)]
struct Paragraph {
    inline: Inline,
    /// Notes and text boxes, which come after it.
    asides: Vec<Block>,
    /// The instruction of the field that is open.
    field: String,
}

/// Those of these names, through whatever wraps them, less what is deleted.
fn parts<'a>(parent: Node<'a, 'a>, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let each = parent.elements().flat_map(|child| match child.name() {
        name if names.contains(&name) => vec![child],
        "del" | "moveFrom" | "Fallback" | "sdtPr" => Vec::new(),
        _ => parts(child, names),
    });
    each.collect()
}

fn is_deleted(properties: Option<Node>) -> bool {
    properties.is_some_and(|own| own.child("del").or(own.child("moveFrom")).is_some())
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, parent: Node<'a, 'a>) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut paragraph = Paragraph::default();
        let all = parts(parent, &["p", "tbl", "altChunk"]);
        for (at, &node) in all.iter().enumerate() {
            match node.name() {
                "p" => {
                    self.runs(node, node, Script::Level, &mut paragraph);
                    // With its mark deleted, a paragraph runs on into the next.
                    let mark = node.child("pPr").and_then(|own| own.child("rPr"));
                    if !is_deleted(mark) || all.get(at + 1).is_none_or(|next| next.name() != "p") {
                        blocks.extend(self.finish(node, std::mem::take(&mut paragraph)));
                    }
                }
                "tbl" => blocks.extend(self.table(node)),
                _ => blocks.push(Block::unreadable("another file is embedded here")),
            }
        }
        blocks
    }

    fn finish(&mut self, node: Node<'a, 'a>, mut paragraph: Paragraph) -> Vec<Block> {
        let gathered = paragraph.inline.take();
        let text = &gathered.text;
        let block = match (self.styles.heading_level(node), self.lists.count(node, &self.styles)) {
            _ if text.is_empty() => None,
            (Some(level), Some((label, _))) => {
                Some(Block::new(Kind::Heading(level), format!("{label} {text}")))
            }
            (Some(level), None) => Some(Block::new(Kind::Heading(level), text)),
            (None, Some((label, depth))) => Some(Block::item(&label, text).within(depth)),
            (None, None) => Some(Block::new(Kind::Paragraph, gathered.emphasised())),
        };
        block.into_iter().chain(gathered.remarks).chain(paragraph.asides).collect()
    }

    fn runs(
        &mut self,
        parent: Node<'a, 'a>,
        of: Node<'a, 'a>,
        script: Script,
        into: &mut Paragraph,
    ) {
        for child in parent.elements() {
            let is_change = matches!(child.name(), "ins" | "del" | "moveFrom" | "moveTo");
            if is_change && !std::mem::replace(&mut self.has_changes, true) {
                into.asides.push(Block::assumed("Tracked changes are taken as accepted."));
            }
            match child.name() {
                "pPr" | "sdtPr" | "del" | "moveFrom" | "Fallback" => {}
                "r" => {
                    let style = self.styles.of_run(child, of);
                    let script = if script == Script::Level { style.script } else { script };
                    self.run(child, Style { script, ..style }, into);
                }
                "fldSimple" if child.child("r").is_none() => {
                    into.field = child.get("instr").unwrap_or_default().into();
                    end_field(into);
                }
                // The parts of a formula.
                "sup" => self.runs(child, of, Script::Raised, into),
                "num" | "den" | "d" => {
                    let (before, after) = match child.name() {
                        "num" => (" ", ""),
                        "den" => ("/", ""),
                        _ => ("(", ")"),
                    };
                    into.inline.push(before, Style::default());
                    self.runs(child, of, script, into);
                    into.inline.push(after, Style::default());
                }
                _ => self.runs(child, of, script, into),
            }
        }
    }

    fn run(&mut self, run: Node<'a, 'a>, style: Style, into: &mut Paragraph) {
        let plain = Style { font: Font::Text, ..style };
        for child in run.elements() {
            match child.name() {
                "t" => {
                    into.inline.push(&child.text().unwrap_or_default().replace('\n', " "), style)
                }
                "tab" | "ptab" => into.inline.push("\t", plain),
                "br" | "cr" => into.inline.push("\n", plain),
                "noBreakHyphen" => into.inline.push("-", plain),
                "sym" => {
                    let code = child.get("char").and_then(|own| u32::from_str_radix(own, 16).ok());
                    let font = Font::named(child.get("font").unwrap_or_default());
                    into.inline.push(&symbol(code, font), plain);
                }
                "instrText" => into.field += child.text().unwrap_or_default(),
                "fldChar" if child.get("fldCharType") == Some("end") => end_field(into),
                "fldChar" => into.field.clear(),
                "footnoteReference" | "endnoteReference" => {
                    let kind = child.name().trim_end_matches("Reference");
                    let note = self.notes.remove(&(kind, child.get("id").unwrap_or_default()));
                    // A note's own notes are not followed.
                    let others = std::mem::take(&mut self.notes);
                    let blocks = note.map(|own| self.blocks(own)).unwrap_or_default();
                    self.notes = others;
                    into.asides.extend(blocks.into_iter().map(Block::into_note));
                }
                "drawing" | "pict" | "object" | "AlternateContent" => {
                    let boxes = parts(child, &["txbxContent"]);
                    if boxes.is_empty() {
                        into.inline.push_picture(style);
                    }
                    boxes.into_iter().for_each(|own| into.asides.extend(self.blocks(own)));
                }
                _ => {}
            }
        }
    }

    fn table(&mut self, table: Node<'a, 'a>) -> Vec<Block> {
        let mut rows: Vec<Row> = Vec::new();
        // By column, the row and the place in it of the latest cell.
        let mut above = HashMap::new();
        for row in parts(table, &["tr"]) {
            let properties = row.child("trPr");
            if is_deleted(properties) {
                continue;
            }
            let span = |own: Option<Node>, name| Some(number(own?, name)?.clamp(0, 64) as usize);
            let mut column = span(properties, "gridBefore").unwrap_or(0);
            let mut cells = Vec::new();
            cells.extend((column > 0).then(|| Cell { columns: column, ..Cell::new(Vec::new()) }));
            for cell in parts(row, &["tc"]) {
                let properties = cell.child("tcPr");
                let columns = span(properties, "gridSpan").unwrap_or(1).max(1);
                let continues = properties.is_some_and(|own| {
                    own.child("vMerge").is_some() && value(own, "vMerge") != Some("restart")
                });
                if let Some(&(row, at)) = above.get(&column).filter(|_| continues) {
                    let merged: &mut Row = &mut rows[row];
                    let merged: &mut Cell = &mut merged.cells[at];
                    merged.rows += 1;
                } else {
                    above.insert(column, (rows.len(), cells.len()));
                    cells.push(Cell { columns, ..Cell::new(self.blocks(cell)) });
                }
                column += columns;
            }
            let is_header = properties.and_then(|own| own.child("tblHeader")).is_some_and(is_on);
            rows.push(Row { cells, is_header, line: 0 });
        }
        table::blocks(rows)
    }
}

/// Old documents hold a µ as the field `SYMBOL 109 \f "Symbol"`, which has no result.
fn end_field(paragraph: &mut Paragraph) {
    let field = std::mem::take(&mut paragraph.field);
    let mut words = field.split_whitespace();
    if words.next().is_some_and(|own| own.eq_ignore_ascii_case("symbol")) {
        let code = words.next().and_then(|own| own.parse().ok());
        let font = Font::named(words.skip_while(|own| *own != "\\f").nth(1).unwrap_or_default());
        paragraph.inline.push(&symbol(code, font), Style::default());
    }
}

fn symbol(code: Option<u32>, font: Font) -> String {
    code.and_then(char::from_u32).map_or('\u{fffd}', |letter| font.shows(letter)).to_string()
}
