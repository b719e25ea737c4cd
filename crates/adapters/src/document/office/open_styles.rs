//! The styles of an OpenDocument file's text and lists.

use std::collections::HashMap;

use roxmltree::Node;

use crate::document::inline::{Font, Script, Style};
use crate::document::numbering::{self, BULLET, Numerals};
use crate::document::xml::Element;

/// Styles may be based on one another in a ring.
const MOST_ANCESTORS: usize = 12;

/// By the name of their element, and their own.
pub struct Styles<'a>(HashMap<(&'a str, &'a str), Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn new(roots: [Node<'a, 'a>; 2]) -> Self {
        let sections = roots.into_iter().flat_map(Element::elements);
        let all = sections.filter(|own| own.name() != "body").flat_map(Element::elements);
        Self(all.filter_map(|own| Some(((own.name(), own.get("name")?), own))).collect())
    }

    /// The style of an element and those that it is based on, the nearest first.
    fn lineage(&self, node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
        let named = |name: Option<&'a str>| self.0.get(&("style", name?)).copied();
        let parent = |style: &Node<'a, 'a>| named(style.get("parent-style-name"));
        std::iter::successors(named(node.get("style-name")), parent).take(MOST_ANCESTORS).collect()
    }

    pub fn is_title(&self, paragraph: Node<'a, 'a>) -> bool {
        self.lineage(paragraph).iter().any(|style| style.get("name") == Some("Title"))
    }

    /// The style within an element, given the style around it.
    pub fn within(&self, node: Node<'a, 'a>, mut style: Style) -> Style {
        for own in self.lineage(node).iter().rev().filter_map(|own| own.child("text-properties")) {
            if let Some(name) = own.get("font-name").or(own.get("font-family")) {
                let face = self.0.get(&("font-face", name));
                style.font =
                    Font::named(face.and_then(|own| own.get("font-family")).unwrap_or(name));
            }
            if let Some(position) = own.get("text-position") {
                style.script = match position.split([' ', '%']).next().unwrap_or_default() {
                    "0" => Script::Level,
                    shift if shift == "sub" || shift.starts_with('-') => Script::Lowered,
                    _ => Script::Raised,
                };
            }
            let set = |flag: &mut bool, name, test: fn(&str) -> bool| {
                *flag = own.get(name).map_or(*flag, test);
            };
            set(&mut style.is_bold, "font-weight", |weight| weight == "bold");
            set(&mut style.is_struck, "text-line-through-style", |line| line != "none");
            set(&mut style.is_hidden, "display", |how| how == "none");
        }
        style
    }

    fn level(&self, list: &'a str, depth: usize) -> Option<Node<'a, 'a>> {
        let mut levels = self.0.get(&("list-style", list))?.elements();
        levels.find(|own| own.number("level") == Some(depth as i64 + 1))
    }

    pub fn start(&self, list: &'a str, depth: usize) -> i64 {
        self.level(list, depth).and_then(|own| own.number("start-value")).unwrap_or(1)
    }

    /// `counts` has the number of the item, after those of the items that it is within.
    pub fn label(&self, list: &'a str, counts: &[i64]) -> String {
        let level = self.level(list, counts.len().saturating_sub(1));
        let Some(level) = level.filter(|own| own.get("num-format").is_some_and(|f| !f.is_empty()))
        else {
            return BULLET.into();
        };
        let shown = level.number("display-levels").unwrap_or(1).clamp(1, 10) as usize;
        let numbers = counts.iter().enumerate().skip(counts.len().saturating_sub(shown));
        let numbers = numbers.map(|(depth, count)| {
            let first = self.level(list, depth).and_then(|own| own.get("num-format"));
            Numerals::starting(first.unwrap_or_default()).write(*count)
        });
        let affix = |name| level.get(name).unwrap_or_default().chars().take(20).collect::<String>();
        let numbers = numbers.collect::<Vec<_>>().join(".");
        numbering::closed(&(affix("num-prefix") + &numbers + &affix("num-suffix")))
    }
}
