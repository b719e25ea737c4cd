//! A protocol as the API of protocols.io gives it, in version 3 or 4.

mod components;
mod json;
mod rich;

use std::collections::HashMap;

use json::{items, text};
use rich::Units;
use serde_json::Value;

use super::block::{Block, Kind, one_line};
use super::numbering::{self, BULLET};
use super::{DocumentError, MOST_MARKUP_BYTES, Outcome};

const BRANCHES: &str = "this step has cases, and only one way through a protocol can be run";
const MOST_STEPS: usize = 10_000;

pub fn read(source: &str) -> Outcome<Vec<Block>> {
    let document = json::parse(source)?;
    let inner = |outer| {
        let mut members = ["payload", "protocol"].into_iter().map(|name| Value::get(outer, name));
        members.find_map(|own| own.filter(|own| !own.is_null())).unwrap_or(outer)
    };
    let protocol = inner(inner(&document));
    let steps = items(if protocol.is_array() { protocol } else { &protocol["steps"] });
    let is_step = |own: &Value| own.get("step").is_some() || own.get("components").is_some();
    let is_protocol =
        if steps.is_empty() { protocol.get("uri").is_some() } else { steps.iter().all(is_step) };
    if !is_protocol {
        let said = text(&document["error_message"]).map(|own| format!(" (it says “{own:.200}”)"));
        let cause =
            format!("is JSON, but not a protocol of protocols.io{}", said.unwrap_or_default());
        return Err(DocumentError::new(cause, "Give one protocol with its steps, or plain text."));
    }
    if steps.len() > MOST_STEPS {
        return Err(DocumentError::too_much(format!("has over {MOST_STEPS} steps")));
    }
    let units = Units::of(protocol);
    let mut blocks = preamble(protocol, &units, steps.is_empty())?;
    let procedure = procedure(&in_order(steps)?, &units)?;
    // The members may come in any order, and the steps have first claim to their lines.
    let mut latest = procedure.first().map_or(usize::MAX, |own| own.line);
    for block in blocks.iter_mut().rev() {
        latest = latest.min(block.line);
        block.line = latest;
    }
    blocks.extend(procedure);
    Ok(blocks)
}

fn preamble(protocol: &Value, units: &Units, is_all: bool) -> Outcome<Vec<Block>> {
    let line = |object, member| json::line(object, member).unwrap_or(usize::MAX);
    let member = |name: &'static str| -> Outcome<Vec<Block>> {
        let blocks = rich::blocks(&protocol[name], units)?;
        Ok(blocks.into_iter().map(|own| own.at(line(protocol, name))).collect())
    };
    let mut blocks = Vec::new();
    let title = rich::words(&protocol["title"], units)?;
    if !title.is_empty() {
        blocks.push(Block::new(Kind::Heading(1), title).at(line(protocol, "title")));
    }
    // An abstract may tell the recipe over again, so it is only read where there are no steps.
    for name in ["description", "guidelines", "warning", "document"] {
        let own = member(name)?.into_iter();
        let shown = |own: Block| Block::comment(&own.text).at(own.line);
        match is_all {
            true => blocks.extend(own),
            false => blocks.extend(own.filter(|own| own.kind != Kind::Comment).map(shown)),
        }
    }
    let listed = items(&protocol["materials"]).iter().filter_map(|own| {
        Some(Block::item(BULLET, &one_line(&text(&own["name"])?)).at(line(own, "name")))
    });
    let materials: Vec<_> = listed.chain(member("materials_text")?).collect();
    for (heading, own) in [("Materials", materials), ("Before start", member("before_start")?)] {
        blocks
            .extend(own.first().map(|first| Block::new(Kind::Heading(2), heading).at(first.line)));
        blocks.extend(own);
    }
    Ok(blocks)
}

/// Each step names the one before it, and their order in the file may be any.
fn in_order(steps: &[Value]) -> Outcome<Vec<&Value>> {
    let link = |step: &Value, name: &str| text(&step[name]).filter(|own| own != "0");
    let keys = [("previous_guid", "guid"), ("previous_id", "id")];
    let is_used =
        |(previous, _): &(&str, &str)| steps.iter().any(|own| link(own, previous).is_some());
    let Some((previous, key)) = keys.into_iter().find(is_used) else {
        return Ok(steps.iter().collect());
    };
    let mut after: HashMap<_, _> = steps.iter().map(|own| (link(own, previous), own)).collect();
    let mut ordered = Vec::new();
    let mut last = None;
    while let Some(step) = after.remove(&last) {
        ordered.push(step);
        last = link(step, key);
    }
    if ordered.len() < steps.len() {
        return Err(DocumentError::new(
            format!(
                "has steps whose {previous} links branch or break off, so they have no one order"
            ),
            "Keep one case of the protocol, or give it as plain text.",
        ));
    }
    Ok(ordered)
}

fn labels(steps: &[&Value]) -> Vec<String> {
    let (mut main, mut sub) = (0, 0);
    let each = steps.iter().map(|step| {
        (main, sub) = if step["is_substep"] == true { (main, sub + 1) } else { (main + 1, 0) };
        if sub == 0 { format!("{main}") } else { format!("{main}.{sub}") }
    });
    each.collect()
}

fn procedure(steps: &[&Value], units: &Units) -> Outcome<Vec<Block>> {
    let labels = labels(steps);
    let by_guid = steps.iter().zip(&labels);
    let by_guid =
        by_guid.filter_map(|(step, label)| Some((text(&step["guid"])?, label.clone()))).collect();
    let (mut blocks, mut section, mut bytes) = (Vec::new(), String::new(), 0);
    for (step, label) in steps.iter().zip(&labels) {
        let sources = |kind| {
            let all = items(&step["components"]).iter();
            all.filter(move |own| components::kind(own) == Some(kind)).map(|own| &own["source"])
        };
        let mut own = rich::blocks(&step["step"], units)?;
        let mut line = json::line(step, "step");
        if own.is_empty() {
            for source in sources(components::DESCRIPTION) {
                own.extend(rich::blocks(&source["description"], units)?);
                line = line.or(json::line(source, "description"));
            }
        }
        components::add(step, &mut own, units, &by_guid)?;
        if !items(&step["cases"]).is_empty() {
            own.push(Block::unreadable(BRANCHES));
        }
        let line = line.or(json::line(step, "guid")).unwrap_or(0);
        let title = sources(components::TITLE).next().map_or(&step["section"], |own| &own["title"]);
        let title = rich::words(title, units)?;
        if blocks.is_empty() {
            blocks.push(Block::new(Kind::Heading(2), "Procedure").at(line));
        }
        if !title.is_empty() && title != section {
            blocks.push(Block::new(Kind::Heading(3), &title).at(line));
            section = title;
        }
        bytes += own.iter().map(|own| own.text.len()).sum::<usize>();
        if bytes > MOST_MARKUP_BYTES {
            return Err(super::too_much_text());
        }
        blocks.extend(numbered(own, label).map(|own| own.at(line)));
    }
    Ok(blocks)
}

/// The first words of a step become an item, and the rest goes under it.
fn numbered(blocks: Vec<Block>, label: &str) -> impl Iterator<Item = Block> {
    let mut label = Some(numbering::closed(label));
    blocks.into_iter().map(move |block| match block.kind {
        Kind::Comment | Kind::FirstRow | Kind::Row => block,
        kind => match label.take().filter(|_| kind != Kind::Item) {
            Some(label) => Block::item(&label, &block.text),
            None => Block { depth: block.depth + 1, ..block },
        },
    })
}
