//! A web page, as a browser would show its main text.

mod css;
mod tree;

use css::Sheet;
use tree::{BLOCKS, Node};

use super::Outcome;
use super::block::{self, Block, Kind};
use super::format::is_one_of;
use super::inline::{Inline, Script, Style};
use super::numbering::{BULLET, Numerals};
use super::table::{self, Cell, Row};

const NOT_TEXT: &str = "script|style|title|template|noscript|nav|footer|button|select|iframe|\
                        dialog|svg|annotation|annotation-xml|xml";
const NOT_TEXT_ROLES: &str = "navigation|banner|contentinfo|search";

pub fn read(source: &str) -> Outcome<Vec<Block>> {
    let page = tree::parse(source)?;
    let sheet = Sheet::of(&page);
    let main = page.all(&|node| node.is("main") || node.get("role") == Some("main"));
    let mut writer = Writer::new(&sheet);
    for node in if main.is_empty() { vec![&page] } else { main } {
        writer.node(node, Style::default());
    }
    Ok(writer.finish())
}

/// Markdown may hold a table in HTML, from the start of one line to the end of another.
pub fn replace_tables(text: &str) -> Outcome<String> {
    let (mut lines, mut table, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for line in text.split('\n') {
        let lower = line.trim().to_ascii_lowercase();
        if table.is_empty() && !lower.starts_with("<table") {
            lines.push(line.to_owned());
            continue;
        }
        table.push(line);
        depth += lower.matches("<table").count();
        depth = depth.saturating_sub(lower.matches("</table").count());
        if depth == 0 {
            let source = std::mem::take(&mut table).join("\n");
            lines.push(block::aligned(&read(&source)?, &source));
        }
    }
    lines.extend(table.into_iter().map(String::from));
    Ok(lines.join("\n"))
}

struct Writer<'a> {
    sheet: &'a Sheet,
    blocks: Vec<Block>,
    inline: Inline,
    /// Where the text in `inline` began.
    line: usize,
    /// Of an item that has no text yet.
    label: Option<String>,
    heading: Option<usize>,
    /// How many items are open.
    depth: usize,
    after_break: bool,
    keeps_lines: bool,
}

impl<'a> Writer<'a> {
    fn new(sheet: &'a Sheet) -> Self {
        Self {
            sheet,
            blocks: Vec::new(),
            inline: Inline::default(),
            line: 0,
            label: None,
            heading: None,
            depth: 0,
            after_break: false,
            keeps_lines: false,
        }
    }

    fn finish(mut self) -> Vec<Block> {
        self.end_block();
        self.blocks
    }

    /// `None` if it is not shown.
    fn style(&self, node: &Node, around: Style) -> Option<Style> {
        let is_furniture = node.get("role").is_some_and(|role| is_one_of(role, NOT_TEXT_ROLES));
        let style = self.sheet.style(node, around);
        (!node.is(NOT_TEXT) && !is_furniture && !style.is_hidden).then_some(style)
    }

    fn node(&mut self, node: &Node, around: Style) {
        if node.name.is_empty() {
            return self.text(&node.text, node.line, around);
        }
        let Some(style) = self.style(node, around) else { return };
        let is_block = node.is(BLOCKS);
        if is_block {
            self.end_block();
        }
        match node.name.as_str() {
            "br" if self.heading.is_some() => self.text(" ", node.line, style),
            "br" => self.end_line(),
            "ol" | "ul" | "menu" => self.list(node, style),
            "li" => self.item(node, BULLET.into(), style),
            "table" => self.table(node, style),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.heading = node.name[1..].parse().ok();
                self.children(node, style);
                self.end_block();
                self.heading = None;
            }
            "pre" => {
                let kept = std::mem::replace(&mut self.keeps_lines, true);
                self.children(node, style);
                self.keeps_lines = kept;
            }
            "img" | "object" | "embed" => match node.get("alt") {
                Some(sign @ ("µ" | "μ" | "°" | "×")) => self.text(sign, node.line, style),
                _ => {
                    self.text("", node.line, style);
                    self.inline.push_picture(style);
                }
            },
            // A recipe that can be rescaled keeps its amounts in fields.
            "input" if node.get("type").is_none_or(|own| is_one_of(own, "text|number")) => {
                self.text(node.get("value").unwrap_or_default(), node.line, style);
            }
            // The mark of a footnote.
            "sup" if node.children.iter().any(|own| own.is("a")) => {}
            "a" if node.get("role") == Some("doc-noteref") => {}
            "msup" | "mfrac" => self.formula(node, style),
            _ => self.children(node, style),
        }
        if is_block {
            self.end_block();
        }
    }

    fn children(&mut self, node: &Node, style: Style) {
        node.children.iter().for_each(|child| self.node(child, style));
    }

    fn text(&mut self, text: &str, line: usize, style: Style) {
        for (piece, at) in text.split('\n').zip(line..) {
            if at > line && self.keeps_lines {
                self.end_line();
            } else if at > line {
                self.inline.push(" ", style);
            }
            if !self.inline.has_text() {
                self.line = at;
            }
            if self.keeps_lines {
                self.inline.push(&piece.replace("  ", "\t"), style);
            } else {
                self.inline.push(&piece.replace('\t', " "), style);
            }
        }
    }

    fn formula(&mut self, node: &Node, style: Style) {
        let mut parts = node.children.iter().filter(|own| !own.name.is_empty());
        let is_fraction = node.is("mfrac");
        if is_fraction {
            self.inline.push(" ", style);
        }
        parts.next().into_iter().for_each(|first| self.node(first, style));
        if is_fraction {
            self.inline.push("/", style);
        }
        let script = if is_fraction { style.script } else { Script::Raised };
        parts.for_each(|part| self.node(part, Style { script, ..style }));
    }

    fn end_line(&mut self) {
        let had_text = self.inline.has_text();
        self.end_block();
        self.after_break = had_text;
    }

    fn end_block(&mut self) {
        let gathered = self.inline.take();
        if !gathered.text.is_empty() {
            let block = match (self.heading, self.label.take()) {
                (_, Some(label)) => {
                    Block::item(&label, &gathered.text).within(self.depth.saturating_sub(1))
                }
                (Some(level), _) => Block::new(Kind::Heading(level), gathered.text),
                _ => {
                    let kind = if self.after_break { Kind::NextLine } else { Kind::Paragraph };
                    Block::new(kind, gathered.emphasised()).within(self.depth)
                }
            };
            self.blocks.push(block.at(self.line));
        }
        self.blocks.extend(gathered.remarks.into_iter().map(|remark| remark.at(self.line)));
        self.after_break = false;
    }

    fn list(&mut self, list: &Node, style: Style) {
        let numerals = Numerals::starting(list.get("type").unwrap_or_default());
        let items = list.children.iter().filter(|own| own.is("li")).count() as i64;
        let (first, step) = if list.get("reversed").is_some() { (items, -1) } else { (1, 1) };
        let mut next = list.number("start").unwrap_or(first);
        for child in &list.children {
            if !child.is("li") {
                // Editors put a list straight into the list whose last item it belongs to.
                let deeper = usize::from(child.is("ol|ul") && next != first);
                self.depth += deeper;
                self.node(child, style);
                self.depth -= deeper;
            } else if let Some(style) = self.style(child, style) {
                let number = child.number("value").unwrap_or(next);
                next = number.saturating_add(step);
                let label =
                    if list.is("ol") { numerals.write(number) + "." } else { BULLET.into() };
                self.item(child, label, style);
            }
        }
    }

    fn item(&mut self, item: &Node, label: String, style: Style) {
        self.end_block();
        self.label = Some(label);
        self.depth += 1;
        self.children(item, style);
        self.end_block();
        self.depth -= 1;
        self.label = None;
    }

    fn table(&mut self, table: &Node, style: Style) {
        let mut rows = Vec::new();
        self.rows(table, style, &mut rows);
        self.end_block();
        self.blocks.extend(table::blocks(rows));
    }

    /// What is in a table and in none of its cells is shown before it.
    fn rows(&mut self, parent: &Node, around: Style, rows: &mut Vec<Row>) {
        let mut cells = Vec::new();
        for child in &parent.children {
            if !child.is("thead|tbody|tfoot|tr|td|th|form") {
                self.node(child, around);
            } else if let Some(style) = self.style(child, around) {
                if child.is("td|th") {
                    cells.push((child, style));
                    continue;
                }
                let before = rows.len();
                self.rows(child, style, rows);
                rows[before..].iter_mut().for_each(|row| row.is_header |= child.is("thead"));
            }
        }
        if cells.is_empty() {
            return;
        }
        let is_header = cells.iter().all(|(node, _)| node.is("th"));
        let cells: Vec<_> = cells.iter().map(|(node, style)| self.cell(node, *style)).collect();
        let first = cells.iter().flat_map(|cell| &cell.blocks).next();
        rows.push(Row { line: first.map_or(parent.line, |own| own.line), cells, is_header });
    }

    fn cell(&self, node: &Node, style: Style) -> Cell {
        let mut writer = Self::new(self.sheet);
        writer.children(node, style);
        let span = |name| node.number(name).map_or(1, |own| own.clamp(1, 1000) as usize);
        Cell { blocks: writer.finish(), columns: span("colspan"), rows: span("rowspan") }
    }
}
