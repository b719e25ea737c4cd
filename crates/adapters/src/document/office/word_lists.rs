//! The numbers that Word gives to paragraphs, which its files do not hold.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::word_styles::{Styles, number, style_of, value};
use crate::document::numbering::{self, BULLET, Numerals};
use crate::document::xml::Element;

const LEVELS: usize = 9;
const LONGEST_LABEL: usize = 40;

pub struct Lists<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// By definition: the lists that share one count on from each other.
    counts: HashMap<&'a str, [Option<i64>; LEVELS]>,
    begun: HashSet<(&'a str, usize)>,
}

impl<'a> Lists<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let by = |name: &str, key: &str| {
            let all = root.elements().filter(|own| own.name() == name);
            all.filter_map(|own| Some((own.get(key)?, own))).collect()
        };
        Self {
            lists: by("num", "numId"),
            definitions: by("abstractNum", "abstractNumId"),
            counts: HashMap::new(),
            begun: HashSet::new(),
        }
    }

    /// Counts a paragraph, and gives its label and level if it is in a list.
    pub fn count(
        &mut self,
        paragraph: Node<'a, 'a>,
        styles: &Styles<'a>,
    ) -> Option<(String, usize)> {
        let properties = styles.of_paragraph(paragraph);
        let numbered = || properties.iter().filter_map(|own| own.child("numPr"));
        let id = numbered().find_map(|own| value(own, "numId")).filter(|id| *id != "0")?;
        let stated = numbered().find_map(|own| number(own, "ilvl"));
        let depth = |level: i64| level.clamp(0, LEVELS as i64 - 1) as usize;
        let Some((list, definition)) = self.defined(id, styles) else {
            return Some((BULLET.into(), depth(stated.unwrap_or(0))));
        };
        let by_style = || {
            let style = style_of(paragraph)?;
            definition.elements().find(|own| value(*own, "pStyle") == Some(style))?.number("ilvl")
        };
        let depth = depth(stated.or_else(by_style).unwrap_or(0));
        let of_level = |parent: Node<'a, 'a>, depth: usize| {
            parent.elements().find(|own| own.number("ilvl") == Some(depth as i64))
        };
        let level = |depth| {
            of_level(list, depth).and_then(|own| own.child("lvl")).or(of_level(definition, depth))
        };
        let start = |depth| level(depth).and_then(|own| number(own, "start")).unwrap_or(1);
        let format = |depth| level(depth).and_then(|own| value(own, "numFmt"));

        let restart = of_level(list, depth).and_then(|own| number(own, "startOverride"));
        let restart = restart.filter(|_| self.begun.insert((id, depth)));
        let counts = self.counts.entry(definition.get("abstractNumId")?).or_default();
        let next = counts[depth].map_or(start(depth), |count| count.saturating_add(1));
        counts[depth] = Some(restart.unwrap_or(next));
        counts[depth + 1..].fill(None);

        let pattern = level(depth).and_then(|own| value(own, "lvlText")).unwrap_or_default();
        if format(depth) == Some("bullet") {
            return Some((BULLET.into(), depth));
        }
        if format(depth) == Some("none") || pattern.trim().is_empty() {
            return None;
        }
        let mut label: String = pattern.chars().take(LONGEST_LABEL).collect();
        for (at, count) in counts.iter().enumerate().take(depth + 1) {
            let written = numerals(format(at)).write(count.unwrap_or(start(at)));
            label = label.replace(&format!("%{}", at + 1), &written);
        }
        Some((numbering::closed(&label), depth))
    }

    fn defined(&self, id: &str, styles: &Styles<'a>) -> Option<(Node<'a, 'a>, Node<'a, 'a>)> {
        let of = |list: Node| self.definitions.get(value(list, "abstractNumId")?).copied();
        let list = *self.lists.get(id)?;
        let definition = of(list)?;
        // A definition may only name the style that has the real one.
        let linked = || {
            let style = *styles.lineage(value(definition, "numStyleLink")).first()?;
            of(*self.lists.get(value(style.child("pPr")?.child("numPr")?, "numId")?)?)
        };
        Some((list, linked().unwrap_or(definition)))
    }
}

fn numerals(format: Option<&str>) -> Numerals {
    match format {
        Some("lowerLetter") => Numerals::Letters,
        Some("upperLetter") => Numerals::Capitals,
        Some("lowerRoman") => Numerals::Roman,
        Some("upperRoman") => Numerals::CapitalRoman,
        _ => Numerals::Arabic,
    }
}
