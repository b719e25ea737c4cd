//! A member's text, which may be Draft.js content, HTML or Markdown.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::Value;

use super::json::{items, text};
use crate::document::block::{Block, Kind, one_line};
use crate::document::inline::{Inline, Script, Style};
use crate::document::numbering::BULLET;
use crate::document::table::{self, Cell, Row};
use crate::document::{DocumentError, Outcome, html};

/// Of notes within notes.
const MOST_NESTING: usize = 4;
/// A paragraph's characters times its ranges of style.
const MOST_STYLING: usize = 1 << 20;

/// The names of the units that the protocol lists, by id.
pub struct Units(HashMap<String, String>);

impl Units {
    pub fn of(protocol: &Value) -> Self {
        let all = items(&protocol["units"]).iter();
        Self(all.filter_map(|unit| text(&unit["id"]).zip(text(&unit["name"]))).collect())
    }

    /// Like "5 mL". A unit is given by name, or by an id that is never guessed at.
    pub fn quantity(&self, number: &Value, unit: &Value) -> Result<String, String> {
        let unit = text(unit).unwrap_or_default();
        let name = match unit.parse::<u32>() {
            Ok(_) => {
                self.0.get(&unit).ok_or(format!("the file does not say what unit {unit} is"))?
            }
            Err(_) => &unit,
        };
        // "Room temperature" and "On ice" are units with no number.
        let is_phrase = name.starts_with("Room") || name.starts_with("On ");
        Ok(match text(number) {
            Some(number) if !is_phrase => format!("{number} {name}"),
            _ => name.to_lowercase(),
        })
    }
}

pub fn duration(seconds: &Value) -> Option<String> {
    let seconds: f64 = text(seconds)?.parse().ok().filter(|own| *own > 0.0)?;
    let units = [(3600.0, "h"), (60.0, "min")];
    let (worth, unit) = units.into_iter().find(|own| seconds % own.0 == 0.0).unwrap_or((1.0, "s"));
    Some(format!("{} {unit}", seconds / worth))
}

pub fn blocks(value: &Value, units: &Units) -> Outcome<Vec<Block>> {
    Rich { units, nesting: 0 }.blocks(value)
}

/// On one line, for a title.
pub fn words(value: &Value, units: &Units) -> Outcome<String> {
    let all = blocks(value, units)?;
    let texts: Vec<_> =
        all.iter().filter(|own| own.kind != Kind::Comment).map(|own| &*own.text).collect();
    Ok(one_line(&texts.join(" ").replace("**", "")))
}

#[derive(Clone, Copy)]
struct Rich<'a> {
    units: &'a Units,
    nesting: usize,
}

impl Rich<'_> {
    fn blocks(self, value: &Value) -> Outcome<Vec<Block>> {
        if self.nesting > MOST_NESTING {
            return Ok(vec![Block::unreadable("notes are nested too deep here")]);
        }
        if value["blocks"].is_array() {
            return self.draft(value);
        }
        let source = text(value).unwrap_or_default();
        if let Some(draft) = serde_json::from_str::<Value>(&source).ok().filter(Value::is_object) {
            return self.draft(&draft);
        }
        let source = without_clocks(&source).replace('\r', "");
        if source.starts_with('<') {
            html::read(&source)
        } else if source.contains("</") || source.contains("<br") || source.contains('&') {
            html::read(&source.replace('\n', "<br>"))
        } else {
            let lines = source.lines().filter(|own| !own.trim().is_empty());
            Ok(lines.map(|line| Block::new(Kind::NextLine, line.trim())).collect())
        }
    }

    fn draft(self, content: &Value) -> Outcome<Vec<Block>> {
        let mut blocks = Vec::new();
        for block in items(&content["blocks"]) {
            let (mut inline, mut asides) = (Inline::default(), Vec::new());
            self.paragraph(block, &content["entityMap"], &mut inline, &mut asides)?;
            let gathered = inline.take();
            let depth = block["depth"].as_u64().unwrap_or(0).min(8) as usize;
            match block["type"].as_str().unwrap_or_default() {
                _ if gathered.text.is_empty() => {}
                // Their own numbers would be taken for those of steps.
                "ordered-list-item" | "unordered-list-item" => {
                    blocks.push(Block::item(BULLET, &gathered.text).within(depth));
                }
                _ => blocks.push(Block::new(Kind::Paragraph, gathered.text)),
            }
            blocks.extend(gathered.remarks.into_iter().chain(asides));
        }
        Ok(blocks)
    }

    fn paragraph(
        self,
        block: &Value,
        entities: &Value,
        to: &mut Inline,
        asides: &mut Vec<Block>,
    ) -> Outcome<()> {
        // Draft.js counts in code points.
        let chars: Vec<char> = block["text"].as_str().unwrap_or_default().chars().collect();
        let range = |own: &Value| {
            let place = |name| own[name].as_u64().unwrap_or(0).min(chars.len() as u64) as usize;
            place("offset")..chars.len().min(place("offset") + place("length"))
        };
        let (styled, placed) = (items(&block["inlineStyleRanges"]), items(&block["entityRanges"]));
        if chars.len() * styled.len() > MOST_STYLING {
            return Err(DocumentError::too_much("has a paragraph of thousands of styled words"));
        }
        let mut styles = vec![Style::default(); chars.len() + 1];
        for own in styled {
            let name = text(&own["style"]).unwrap_or_default().to_lowercase();
            styles[range(own)].iter_mut().for_each(|style| match name.as_str() {
                "sup" | "superscript" => style.script = Script::Raised,
                "sub" | "subscript" => style.script = Script::Lowered,
                _ => style.is_struck |= name.starts_with("strike"),
            });
        }
        let mut placed: Vec<_> = placed.iter().map(|own| (range(own), &own["key"])).collect();
        placed.sort_by_key(|(range, _)| range.start);
        let copy = |range: Range<usize>, to: &mut Inline| {
            range.for_each(|at| to.push(chars[at].encode_utf8(&mut [0; 4]), styles[at]));
        };
        let (mut done, mut seen) = (0, HashSet::new());
        for (range, key) in placed {
            let key = text(key).unwrap_or_default();
            let listed = key.parse::<usize>().ok().and_then(|at| entities.get(at));
            let entity = listed.unwrap_or(&entities[&key]);
            copy(done..range.start, to);
            done = done.max(range.start);
            // A link may be in several pieces, and stands for no more than its words.
            if entity["type"] == "link" || entity["type"] == "LINK" || !seen.insert(key) {
                continue;
            }
            match self.entity(entity, asides)? {
                Ok(words) => to.push(&format!(" {words} "), styles[range.start]),
                Err(why) => asides.push(Block::unreadable(&why)),
            }
            done = done.max(range.end);
        }
        copy(done..chars.len(), to);
        Ok(())
    }

    /// Its words within the sentence, or why it has none that can be used.
    fn entity(self, entity: &Value, asides: &mut Vec<Block>) -> Outcome<Result<String, String>> {
        let (kind, data) = (entity["type"].as_str().unwrap_or("unknown"), &entity["data"]);
        let inner = Self { nesting: self.nesting + 1, ..self };
        match kind {
            "amount" | "concentration" | "temperature" => {
                let label = text(&data["label"]).unwrap_or_default();
                let quantity = self.units.quantity(&data[kind], &data["unit"]);
                return Ok(quantity.map(|quantity| format!("{quantity} {label}")));
            }
            "centrifuge" | "shaker" => return Ok(self.setting(kind, data)),
            "duration" => {
                let words = duration(&data["duration"]).or(text(&data["label"]));
                return Ok(words.ok_or("this timer has no time".into()));
            }
            "ph" => {
                let number = text(&data["number"]).or(text(&data["ph"]));
                return Ok(number
                    .map(|own| format!("pH {own}"))
                    .ok_or("this pH has no number".into()));
            }
            "reagents" | "reagent" | "equipment" | "sample" => {
                let name = text(&data["name"]).or(text(&data["sample"]));
                return Ok(name.ok_or(format!("this {kind} has no name")));
            }
            "notes" | "safety" | "result" => {
                let body = if data["blocks"].is_array() { data } else { &data["body"] };
                asides.extend(inner.blocks(body)?.into_iter().map(Block::into_note));
            }
            "tables" => {
                let mut rows = Vec::new();
                for row in items(&data["data"]) {
                    let cells = items(row).iter().map(|cell| inner.blocks(cell).map(Cell::new));
                    rows.push(Row { cells: cells.collect::<Outcome<_>>()?, ..Row::default() });
                }
                asides.extend(table::blocks(rows));
            }
            "image" | "video" | "file" | "embed" | "citation" | "dataset" | "software"
            | "emoji" => {
                asides.push(Block::assumed(&format!(
                    "A component of the kind “{kind}” is left out."
                )));
            }
            _ => return Ok(Err(format!("cannot use a component of the kind “{kind}”"))),
        }
        Ok(Ok(String::new()))
    }

    /// A speed, with the temperature and the time that may go with it.
    fn setting(self, kind: &str, data: &Value) -> Result<String, String> {
        let mut words = self.units.quantity(&data[kind], &data["unit"])?;
        if text(&data["temperature"]).is_some() {
            let celsius = self.units.quantity(&data["temperature"], &data["temperatureUnit"])?;
            words += &format!(" at {celsius}");
        }
        Ok(words
            + &duration(&data["duration"]).map(|own| format!(" for {own}")).unwrap_or_default())
    }
}

/// In HTML a timer is written as a clock: 00:10:00.
fn without_clocks(source: &str) -> String {
    let is_part = |c: char| c.is_ascii_digit() || c == ':';
    let each = source.split_inclusive(|c| !is_part(c)).map(|piece| {
        let (clock, rest) = piece.split_at(piece.find(|c| !is_part(c)).unwrap_or(piece.len()));
        let parts: Vec<_> = clock
            .split(':')
            .map(|own| own.parse::<u32>().ok().filter(|_| own.len() == 2))
            .collect();
        // "10:20:30" may be a ratio, which no one begins with a zero.
        let time = match parts[..] {
            [Some(h), Some(m), Some(s)] if h < 10 || s == 0 => {
                duration(&(h * 3600 + m * 60 + s).into())
            }
            _ => None,
        };
        time.unwrap_or_else(|| clock.into()) + rest
    });
    each.collect()
}
