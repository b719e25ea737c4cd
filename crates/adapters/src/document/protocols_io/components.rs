//! The typed components that a step has in version 3 of the API.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::json::{items, text};
use super::rich::{self, Units};
use crate::document::Outcome;
use crate::document::block::{Block, Kind};
use crate::document::numbering::BULLET;

pub const DESCRIPTION: u64 = 1;
const AMOUNT: u64 = 3;
const DURATION: u64 = 4;
pub const TITLE: u64 = 6;
const PROTOCOL: u64 = 18;
const CASES: u64 = 21;
const GO_TO: u64 = 22;
const TEMPERATURE: u64 = 24;
const CONCENTRATION: u64 = 25;
/// An expected result, a safety warning and a note.
const NOTES: [u64; 3] = [17, 19, 26];
/// A link, software, a data set, a comment, a reagent's catalogue entry and a file.
const REFERENCES: [u64; 6] = [7, 8, 9, 13, 20, 23];

const TIME_WORDS: &[&str] = &[" s ", "sec", "min", " h ", "hr", "hour", "overnight", "day"];

pub fn kind(component: &Value) -> Option<u64> {
    text(&component["type_id"])?.parse().ok()
}

/// Adds what the components say and the step's own `blocks` do not. `labels` numbers the steps by
/// their guid.
pub fn add(
    step: &Value,
    blocks: &mut Vec<Block>,
    units: &Units,
    labels: &HashMap<String, String>,
) -> Outcome<()> {
    let said: Vec<_> = blocks.iter().map(|own| own.text.to_lowercase()).collect();
    let said = format!(" {} ", said.join(" ").replace(". ", " ").trim_end_matches('.'));
    let numbers: HashSet<_> =
        said.split(|c: char| !c.is_ascii_digit() && c != '.').map(value_of).collect();
    let has_time = TIME_WORDS.iter().any(|own| said.contains(own));
    let (mut trailing, mut after) = (String::new(), Vec::new());
    for component in items(&step["components"]) {
        let source = &component["source"];
        let title = text(&source["title"]).unwrap_or_default();
        match kind(component).unwrap_or(0) {
            DESCRIPTION | TITLE => {}
            own @ (AMOUNT | CONCENTRATION | TEMPERATURE) => {
                let members = ["amount", "concentration", "temperature"];
                let number = members.iter().map(|name| &source[*name]).find(|own| !own.is_null());
                let Some(number) = number.filter(|own| text(own).is_some()) else { continue };
                match units.quantity(number, &source["unit"]) {
                    _ if text(number).is_some_and(|own| numbers.contains(&value_of(&own))) => {}
                    Err(why) => after.push(Block::unreadable(&why)),
                    Ok(words) if own == TEMPERATURE => trailing += &format!(" at {words}"),
                    Ok(words) => after.extend(place(&words, &title, blocks)),
                }
            }
            DURATION if has_time => {}
            DURATION => {
                if let Some(time) = rich::duration(&source["duration"]) {
                    trailing += &format!(" for {time}");
                    after.push(Block::assumed(&format!(
                        "The timer counts seconds, so it is {time}."
                    )));
                }
            }
            own if NOTES.contains(&own) => {
                after.extend(
                    rich::blocks(&source["body"], units)?.into_iter().map(Block::into_note),
                );
            }
            own if REFERENCES.contains(&own) => {}
            GO_TO => {
                let label = |guid: &Value| labels.get(&text(guid)?);
                let rest = title.trim_start_matches("Repeat").trim_start_matches("repeat").trim();
                after.push(match label(&source["step_guid"]) {
                    Some(first) => {
                        let earlier = label(&step["previous_guid"]).filter(|_| blocks.is_empty());
                        let last = earlier.or(label(&step["guid"])).unwrap_or(first);
                        Block::new(Kind::Paragraph, format!("Repeat steps {first}-{last} {rest}"))
                    }
                    None => Block::unreadable("this goes to a step that the file does not have"),
                });
            }
            CASES => after.push(Block::unreadable(super::BRANCHES)),
            PROTOCOL => after.push(Block::unreadable("this step is another protocol")),
            own => after.push(Block::unreadable(&format!("cannot use a component of type {own}"))),
        }
    }
    match blocks.iter_mut().rfind(|own| own.kind != Kind::Comment) {
        _ if trailing.is_empty() => {}
        Some(last) => last.text = format!("{}{trailing}.", last.text.trim_end_matches('.')),
        None => blocks.push(Block::new(Kind::Paragraph, format!("Wait{trailing}."))),
    }
    blocks.extend(after);
    Ok(())
}

fn value_of(number: &str) -> Option<u64> {
    number.parse::<f64>().ok().map(|own| own.abs().to_bits())
}

/// Puts an amount before the name that it belongs to, or else gives it a line of its own.
fn place(amount: &str, title: &str, blocks: &mut [Block]) -> Option<Block> {
    if title.is_empty() {
        return Some(Block::unreadable(&format!("the step does not say what {amount} is of")));
    }
    for block in blocks.iter_mut().filter(|own| own.kind != Kind::Comment).take(100) {
        if let Some(at) = block.text.find(&format!(" {title}")) {
            let before = block.text[..at].trim_end_matches(" the");
            block.text = format!("{before} {amount} of{}", &block.text[at..]);
            return None;
        }
    }
    Some(Block::item(BULLET, &format!("{amount} {title}")))
}
