//! The properties of Word's paragraphs and runs, which they may have from their styles.

use std::collections::HashMap;

use roxmltree::Node;

use crate::document::inline::{Font, Script, Style};
use crate::document::xml::Element;

/// Styles may be based on one another in a ring.
const MOST_ANCESTORS: usize = 12;
/// In half points. Less only nudges a symbol into line.
const LEAST_SHIFT: i64 = 4;

/// The `val` of the child of that name.
pub fn value<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.child(name)?.get("val")
}

pub fn number(node: Node, name: &str) -> Option<i64> {
    value(node, name)?.parse().ok()
}

pub fn is_on(switch: Node) -> bool {
    !matches!(switch.get("val"), Some("0" | "false" | "off"))
}

pub struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        Self(root.elements().filter_map(|style| Some((style.get("styleId")?, style))).collect())
    }

    /// A style and those that it is based on, the nearest first.
    pub fn lineage(&self, id: Option<&str>) -> Vec<Node<'a, 'a>> {
        let first = id.and_then(|id| self.0.get(id)).copied();
        let base = |style: &Node<'a, 'a>| self.0.get(value(*style, "basedOn")?).copied();
        std::iter::successors(first, base).take(MOST_ANCESTORS).collect()
    }

    /// Each `pPr` that bears on a paragraph, the nearest first.
    pub fn of_paragraph(&self, paragraph: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
        let holders = [paragraph].into_iter().chain(self.lineage(style_of(paragraph)));
        holders.filter_map(|own| own.child("pPr")).collect()
    }

    pub fn heading_level(&self, paragraph: Node<'a, 'a>) -> Option<usize> {
        let id = style_of(paragraph);
        let name = self.lineage(id).first().and_then(|own| value(*own, "name")).or(id);
        let name = name.unwrap_or_default().to_lowercase();
        let by_name = match name.strip_prefix("heading") {
            Some(level) => level.trim().parse().ok(),
            None => (name == "title").then_some(1),
        };
        let outline =
            self.of_paragraph(paragraph).iter().find_map(|own| number(*own, "outlineLvl"));
        by_name.or(outline.filter(|level| (0..9).contains(level)).map(|level| level as usize + 1))
    }

    pub fn of_run(&self, run: Node<'a, 'a>, paragraph: Node<'a, 'a>) -> Style {
        let own = || run.elements().filter(|own| own.name() == "rPr");
        let named = own().find_map(|properties| value(properties, "rStyle"));
        let styles = self.lineage(named).into_iter().chain(self.lineage(style_of(paragraph)));
        let all: Vec<_> = own().chain(styles.filter_map(|style| style.child("rPr"))).collect();
        let property = |name| all.iter().find_map(|properties| properties.child(name));
        let on = |name| property(name).is_some_and(is_on);
        let family = all.iter().filter_map(|own| own.child("rFonts")).find_map(|fonts| {
            fonts.get("asciiTheme").or(fonts.get("ascii")).or(fonts.get("hAnsi"))
        });
        let shift = property("position").and_then(|own| own.number("val")).unwrap_or(0);
        let script = match property("vertAlign").and_then(|own| own.get("val")) {
            Some("superscript") => Script::Raised,
            Some("subscript") => Script::Lowered,
            _ if shift >= LEAST_SHIFT => Script::Raised,
            _ => Script::Level,
        };
        Style {
            script,
            font: family.map_or(Font::Text, Font::named),
            is_bold: on("b"),
            is_struck: on("strike") || on("dstrike"),
            is_hidden: on("vanish"),
        }
    }
}

pub fn style_of<'a>(paragraph: Node<'a, 'a>) -> Option<&'a str> {
    value(paragraph.child("pPr")?, "pStyle")
}
