//! The body of an OpenDocument text, with its tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::open_styles::Styles;
use crate::document::block::{Block, Kind};
use crate::document::inline::{Inline, Style};
use crate::document::table::{self, Cell, Row};
use crate::document::xml::{self, Element};
use crate::document::{DocumentError, Outcome};

pub fn read(content: &str, styles: &str) -> Outcome<Vec<Block>> {
    let parse = |text| xml::parse(text, "OpenDocument XML");
    let (content, styles) = (parse(content)?, parse(styles)?);
    let body = content.root_element().child("body");
    let body = body.ok_or_else(|| DocumentError::damaged("OpenDocument file", "it has no body"))?;
    let styles = Styles::new([styles.root_element(), content.root_element()]);
    Ok(Reader { styles, reached: HashMap::new() }.blocks(body))
}

struct Reader<'a> {
    styles: Styles<'a>,
    /// The last number in each style of list, from which another list may continue.
    reached: HashMap<&'a str, i64>,
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, parent: Node<'a, 'a>) -> Vec<Block> {
        parent.elements().flat_map(|child| self.block(child)).collect()
    }

    fn block(&mut self, node: Node<'a, 'a>) -> Vec<Block> {
        match node.name() {
            "p" | "h" => self.paragraph(node, None),
            "list" => self.list(node, "", &[]),
            "table" => {
                let mut rows = Vec::new();
                self.rows(node, &mut rows);
                table::blocks(rows)
            }
            // It holds what was deleted.
            "tracked-changes" if node.child("changed-region").is_some() => {
                vec![Block::assumed("Tracked changes are taken as accepted.")]
            }
            "table-of-content" => Vec::new(),
            _ => self.blocks(node),
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, label: Option<String>) -> Vec<Block> {
        let (mut inline, mut asides) = (Inline::default(), Vec::new());
        self.spans(node, Style::default(), &mut inline, &mut asides);
        let gathered = inline.take();
        let level = node.number("outline-level").unwrap_or(1).clamp(1, 6) as usize;
        let block = match label {
            _ if gathered.text.is_empty() => None,
            _ if node.name() == "h" || self.styles.is_title(node) => {
                Some(Block::new(Kind::Heading(level), &gathered.text))
            }
            Some(label) => Some(Block::item(&label, &gathered.text)),
            None => Some(Block::new(Kind::Paragraph, gathered.emphasised())),
        };
        block.into_iter().chain(gathered.remarks).chain(asides).collect()
    }

    fn spans(
        &mut self,
        node: Node<'a, 'a>,
        around: Style,
        to: &mut Inline,
        asides: &mut Vec<Block>,
    ) {
        let style = self.styles.within(node, around);
        for child in node.children() {
            match child.name() {
                _ if child.is_text() => {
                    to.push(&child.text().unwrap_or_default().replace(['\n', '\t'], " "), style);
                }
                "s" => to.push(" ", style),
                "tab" => to.push("\t", style),
                "line-break" => to.push("\n", style),
                "annotation" | "title" | "desc" => {}
                "note" => {
                    let blocks = child.child("note-body").map(|own| self.blocks(own));
                    asides.extend(blocks.into_iter().flatten().map(Block::into_note));
                }
                "frame" | "custom-shape" => match self.blocks(child) {
                    blocks if blocks.is_empty() => to.push_picture(style),
                    blocks => asides.extend(blocks),
                },
                _ => self.spans(child, style, to, asides),
            }
        }
    }

    fn list(&mut self, list: Node<'a, 'a>, inherited: &'a str, outer: &[i64]) -> Vec<Block> {
        let style = list.get("style-name").unwrap_or(inherited);
        let continues = outer.is_empty()
            && (list.get("continue-numbering") == Some("true")
                || list.get("continue-list").is_some());
        let reached = self.reached.get(style).copied().filter(|_| continues);
        let mut count = reached.unwrap_or(self.styles.start(style, outer.len()).saturating_sub(1));
        let mut blocks = Vec::new();
        for item in list.elements() {
            let first = item.elements().find(|own| own.name() != "soft-page-break");
            let is_counted =
                item.name() == "list-item" && first.is_some_and(|own| own.name() != "list");
            if is_counted {
                count = item.number("start-value").unwrap_or(count.saturating_add(1));
            }
            let counts = [outer, &[count]].concat();
            let mut label = is_counted.then(|| self.styles.label(style, &counts));
            for child in item.elements() {
                let depth = outer.len() + usize::from(label.is_none());
                match child.name() {
                    "list" => blocks.extend(self.list(child, style, &counts)),
                    "p" | "h" => {
                        let own = self.paragraph(child, label.take());
                        blocks.extend(own.into_iter().map(|block| block.within(depth)));
                    }
                    _ => blocks.extend(self.block(child)),
                }
            }
        }
        if outer.is_empty() {
            self.reached.insert(style, count);
        }
        blocks
    }

    fn rows(&mut self, parent: Node<'a, 'a>, rows: &mut Vec<Row>) {
        for row in parent.elements() {
            if row.name() != "table-row" {
                self.rows(row, rows);
                continue;
            }
            let mut cells = Vec::new();
            for cell in row.elements().filter(|own| own.name() == "table-cell") {
                let count = |name| cell.number(name).unwrap_or(1).clamp(1, 1000) as usize;
                let columns = count("number-columns-spanned").max(count("number-columns-repeated"));
                cells.push(Cell {
                    blocks: self.blocks(cell),
                    columns,
                    rows: count("number-rows-spanned"),
                });
            }
            rows.push(Row { cells, is_header: parent.name() == "table-header-rows", line: 0 });
        }
    }
}
