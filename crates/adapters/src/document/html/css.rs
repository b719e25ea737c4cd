//! As much of CSS as changes what a page says: rules for one tag or class, and `style`.

use std::collections::HashMap;

use super::tree::Node;
use crate::document::format::is_one_of;
use crate::document::inline::{Font, Script, Style};

#[derive(Clone, Copy)]
enum Setting {
    Script(Script),
    Font(Font),
    Bold(bool),
    Struck,
    Hidden(bool),
}

/// What common makers of pages call the things that are not their text.
const UNSEEN_CLASSES: &str = "hidden|sr-only|visually-hidden|headerlink|mw-editsection|anchor";

/// By selector, like `.note` or `span.c3`.
pub struct Sheet(HashMap<String, Vec<Setting>>);

impl Sheet {
    pub fn of(page: &Node) -> Self {
        let mut rules: HashMap<_, Vec<_>> = HashMap::new();
        let elements = page.all(&|node| node.is("style") && node.get("media") != Some("print"));
        let text: String =
            elements.iter().flat_map(|own| &own.children).map(|own| own.text.as_str()).collect();
        let text = without_comments(&text).replace("<!--", "").replace("-->", "");
        let (mut depth, mut selectors) = (0_usize, "");
        for piece in text.split_inclusive(['{', '}']) {
            if let Some(before) = piece.strip_suffix('{') {
                depth += 1;
                selectors = before.rsplit(';').next().unwrap_or_default();
            } else if let Some(body) = piece.strip_suffix('}') {
                // A rule within another holds only for some screens.
                let own = if depth == 1 { settings(body) } else { Vec::new() };
                for selector in std::mem::take(&mut selectors).split(',') {
                    let rule = rules.entry(selector.trim().to_lowercase()).or_default();
                    rule.extend(own.iter().take(8));
                    rule.drain(..rule.len().saturating_sub(16));
                }
                depth = depth.saturating_sub(1);
            }
        }
        Self(rules)
    }

    /// The style within an element, given the style around it.
    pub fn style(&self, node: &Node, mut style: Style) -> Style {
        let classes = node.get("class").unwrap_or_default().to_lowercase();
        let selectors = classes
            .split_whitespace()
            .flat_map(|class| [format!(".{class}"), format!("{}.{class}", node.name)]);
        let ruled = [node.name.clone()].into_iter().chain(selectors);
        let ruled = ruled.filter_map(|selector| self.0.get(&selector)).flatten().copied();
        let by_tag = match node.name.as_str() {
            "sup" => Some(Setting::Script(Script::Raised)),
            "sub" => Some(Setting::Script(Script::Lowered)),
            "b" | "strong" => Some(Setting::Bold(true)),
            "s" | "strike" | "del" => Some(Setting::Struck),
            "font" => node.get("face").map(|face| Setting::Font(Font::named(face))),
            _ => None,
        };
        style.is_hidden = node.get("hidden").is_some_and(|own| own != "until-found")
            || node.get("aria-hidden") == Some("true")
            || classes.split_whitespace().any(|class| is_one_of(class, UNSEEN_CLASSES));
        let own = settings(node.get("style").unwrap_or_default());
        for setting in by_tag.into_iter().chain(ruled).chain(own) {
            match setting {
                Setting::Script(script) => style.script = script,
                Setting::Font(font) => style.font = font,
                Setting::Bold(is_bold) => style.is_bold = is_bold,
                Setting::Struck => style.is_struck = true,
                Setting::Hidden(is_hidden) => style.is_hidden = is_hidden,
            }
        }
        style
    }
}

fn settings(declarations: &str) -> Vec<Setting> {
    let declarations = declarations.to_lowercase().replace("!important", "");
    let pairs = declarations.split(';').filter_map(|own| own.split_once(':'));
    let each = pairs.filter_map(|(property, value)| match (property.trim(), value.trim()) {
        ("vertical-align", "super") => Some(Setting::Script(Script::Raised)),
        ("vertical-align", "sub") => Some(Setting::Script(Script::Lowered)),
        ("font-family", names) => Some(Setting::Font(Font::named(names))),
        ("font", own) if own.ends_with(" symbol") => Some(Setting::Font(Font::Symbol)),
        ("font-weight", weight) => Some(Setting::Bold(is_one_of(weight, "bold|600|700|800|900"))),
        ("text-decoration" | "text-decoration-line", lines) if lines.contains("line-through") => {
            Some(Setting::Struck)
        }
        ("display", how) => Some(Setting::Hidden(how == "none")),
        ("visibility", "hidden") => Some(Setting::Hidden(true)),
        _ => None,
    });
    each.collect()
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("/*");
    let first = pieces.next().unwrap_or_default();
    let rests = pieces.filter_map(|piece| piece.split_once("*/")).map(|(_, rest)| rest);
    [first].into_iter().chain(rests).collect()
}
