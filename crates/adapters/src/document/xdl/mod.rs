//! XDL, the chemical description language, as plain steps.

mod declared;
mod steps;
mod values;
mod wording;

use std::collections::BTreeMap;

use declared::Declared;
use roxmltree::Node;
use steps::{Effect, STEPS};
use wording::{Worded, Wording, short};

use super::block::{Block, Kind, Lines};
use super::format::is_one_of;
use super::numbering::BULLET;
use super::xml::{self, Element};
use super::{DocumentError, Outcome};

const STAGES: &str = "Prep|Reaction|Workup|Purification";
/// Of steps and their sentences, with every repeat counted.
const MOST_WORK: usize = 10_000;

pub fn read(source: &str) -> Outcome<Vec<Block>> {
    // Text that is typed into a program may have blank lines before its declaration.
    let source = &source.replacen("<?xml", "<?was", 1);
    let document = xml::parse(source, "XML")?;
    let root = document.root_element();
    if !root.descendants().any(|own| own.name() == "Procedure") {
        let cause = format!("is XML (<{}>) with no XDL <Procedure> in it", short(root.name()));
        return Err(DocumentError::new(cause, "Give the protocol as XDL, or as plain text."));
    }
    let declared = Declared::new(root);
    let mut writer = Writer {
        declared: &declared,
        lines: Lines::of(source),
        blocks: Vec::new(),
        vessels: BTreeMap::new(),
        line: 1,
        sentences: 0,
        work: 0,
    };
    writer.section(root)?;
    Ok(writer.blocks)
}

/// XDL can leave a stirrer or a heater running, which one arm does in turn with its other work.
#[derive(Default)]
struct Vessel {
    is_filled: bool,
    /// While it is being stirred, the words that stir it.
    stirring: Option<String>,
    /// It has not been stirred since the stirring began, or since something was added.
    is_unmixed: bool,
    /// While it is being heated or chilled, the words that bring it there.
    tempering: Option<String>,
}

struct Writer<'a, 'b> {
    declared: &'b Declared<'a>,
    lines: Lines,
    blocks: Vec<Block>,
    vessels: BTreeMap<&'a str, Vessel>,
    line: usize,
    sentences: usize,
    work: usize,
}

impl<'a, 'b> Writer<'a, 'b> {
    fn push(&mut self, block: Block) {
        self.work += 1;
        self.blocks.push(block.at(self.line));
    }

    fn say(&mut self, sentence: &str) {
        self.sentences += 1;
        self.push(Block::item(&format!("{}.", self.sentences), sentence));
    }

    /// Lines never go back, so the later rounds of a repeat are on its last line.
    fn come_to(&mut self, byte: usize) {
        self.line = self.line.max(self.lines.at(byte));
    }

    fn section(&mut self, node: Node<'a, 'a>) -> Outcome<()> {
        self.come_to(node.range().start);
        match node.name() {
            "XDL" | "Synthesis" | "Hardware" => {}
            "Metadata" | "Parameters" | "Blueprint" => return Ok(()),
            "Reagents" if node.elements().next().is_none() => {}
            "Reagents" => self.push(Block::new(Kind::Heading(2), "Reagents")),
            "Reagent" => {
                let name = node.get("id").or(node.get("name")).map(|id| self.declared.reagent(id));
                name.into_iter().for_each(|name| self.push(Block::item(BULLET, &name)));
                for unused in ["temp", "purity", "atmosphere"] {
                    if self.declared.value(node, unused).is_some() {
                        self.push(Block::assumed(&format!("The reagent's {unused} is not used.")));
                    }
                }
            }
            "Component" => {
                let id = node.get("id").unwrap_or_default();
                if let Some(vessel) = self.declared.vessel(id) {
                    self.push(Block::assumed(&format!("“{}” is {vessel}.", short(id))));
                }
            }
            "Procedure" => {
                self.push(Block::new(Kind::Heading(2), "Procedure"));
                self.steps(node)?;
                let ids: Vec<_> = self.vessels.keys().copied().collect();
                ids.into_iter().for_each(|id| self.catch_up(id));
                return Ok(());
            }
            name => {
                self.push(Block::unreadable(&format!("“{}” is no part of XDL", short(name))));
                return Ok(());
            }
        }
        node.elements().try_for_each(|child| self.section(child))
    }

    fn steps(&mut self, parent: Node<'a, 'a>) -> Outcome<()> {
        for node in parent.children() {
            self.work += 1;
            let words = node.text().filter(|_| node.is_text()).unwrap_or_default().trim_start();
            if node.is_element() {
                self.come_to(node.range().start);
                self.element(node)?;
            } else if !words.is_empty() {
                self.come_to(node.range().end.saturating_sub(words.len()));
                self.push(Block::unreadable(&format!("“{}” is in no step", short(words.trim()))));
            }
        }
        Ok(())
    }

    fn element(&mut self, node: Node<'a, 'a>) -> Outcome<()> {
        let mut wording = Wording::new(node, self.declared);
        let is_loop = node.name() == "Repeat";
        let rounds = match wording.count(if is_loop { "repeats" } else { "repeat" }) {
            Ok(_) if is_loop && node.get("repeats").is_none() => {
                Err("this Repeat has no “repeats”".into())
            }
            Ok(rounds) if is_loop => wording.rest().map(|_| rounds),
            rounds => rounds,
        };
        let rounds = rounds.unwrap_or_else(|why| {
            self.push(Block::unreadable(&why));
            1
        });
        for _ in 0..rounds {
            self.work += 1 + self.vessels.len() / 8;
            if self.work > MOST_WORK {
                return Err(DocumentError::too_much(format!(
                    "has thousands of steps by line {}, with its repeats written out",
                    self.line
                )));
            }
            if is_loop || is_one_of(node.name(), STAGES) {
                self.steps(node)?;
                self.come_to(node.range().end - 1);
            } else if let Err(why) = self.step(node) {
                self.push(Block::unreadable(&why));
            }
        }
        Ok(())
    }

    fn step(&mut self, node: Node<'a, 'a>) -> Worded<()> {
        let mut wording = Wording::new(node, self.declared);
        wording.take("repeat");
        match node.name() {
            "StartStir" | "StopStir" | "StartHeatChill" | "StopHeatChill" => {
                self.switch(node.name(), &mut wording)?;
            }
            "Wait" if self.wait_at_work(&mut wording)? => {}
            // A person who is asked to purge a vessel also stops.
            "ResetHandling" | "StopPurge" => return Ok(()),
            name => {
                let message = wording.take("msg").filter(|_| name == "Confirm");
                message.into_iter().for_each(|words| self.push(Block::comment(&short(words))));
                self.listed(node, &mut wording)?;
            }
        }
        if let Some(inner) = node.elements().next() {
            return Err(format!("cannot use a “{}” within a step", short(inner.name())));
        }
        wording.rest()?.iter().for_each(|message| self.push(Block::assumed(message)));
        Ok(())
    }

    fn listed(&mut self, node: Node<'a, 'a>, wording: &mut Wording<'a, 'b>) -> Worded<()> {
        let name = node.name();
        let unknown = || format!("“{}” is not a step of XDL that is known", short(name));
        let step = STEPS.iter().find(|own| is_one_of(name, own.names)).ok_or_else(unknown)?;
        let source = wording.take("from_vessel").filter(|_| node.has_attribute("to_vessel"));
        // A separation may begin in the vessel where it is done.
        let stays = source.is_some() && source == node.get("separation_vessel");
        let mut said = Vec::new();
        for (at, sentence) in step.sentences.iter().enumerate().skip(usize::from(stays)) {
            if sentence.when.is_empty() || wording.take(sentence.when).is_some() {
                said.push((at, wording.sentence(sentence.words)?, sentence.effect));
            }
        }
        let (counter, from) = step.repeats;
        let rounds = wording.count(counter)?;
        source.into_iter().for_each(|id| self.catch_up(id));
        let (once, repeated) = said.split_at(said.partition_point(|(at, ..)| *at < from));
        let all = once.iter().chain(repeated.iter().cycle().take(rounds * repeated.len()));
        for (_, words, effect) in all {
            self.say(words);
            let attribute = if let Effect::Fills(own) = effect { own } else { "vessel" };
            let Some(id) = self.declared.value(node, attribute) else { continue };
            let vessel = self.vessels.entry(id).or_default();
            match effect {
                Effect::Fills(_) => {
                    vessel.is_unmixed = true;
                    let was_filled = std::mem::replace(&mut vessel.is_filled, true);
                    let due = vessel.tempering.clone().filter(|_| !was_filled);
                    due.into_iter().for_each(|words| self.say(&format!("{words}.")));
                }
                Effect::Mixes => vessel.is_unmixed = false,
                Effect::None => {}
            }
        }
        Ok(())
    }

    fn switch(&mut self, name: &str, wording: &mut Wording<'a, 'b>) -> Worded<()> {
        let called = wording.sentence("{vessel}")?;
        let id = wording.take("vessel").unwrap_or_default();
        if name == "StopStir" {
            self.catch_up(id);
        }
        let vessel = self.vessels.entry(id).or_default();
        match name {
            "StartStir" => {
                vessel.stirring = Some(wording.sentence("Stir {vessel}[ at {stir_speed}]")?);
                vessel.is_unmixed = true;
                let message =
                    "The robot has one arm, so it stirs in the waits, or before going on.";
                self.push(Block::assumed(message));
            }
            "StopStir" => vessel.stirring = None,
            "StartHeatChill" => {
                let words = wording.sentence("Bring {vessel} to {temp}")?;
                vessel.tempering = Some(words.clone());
                if vessel.is_filled {
                    self.say(&format!("{words}."));
                }
            }
            _ => {
                if vessel.tempering.take().is_some() && vessel.is_filled {
                    self.say(&format!("Put {called} on the bench."));
                }
            }
        }
        Ok(())
    }

    /// Spends a wait on a vessel that is being heated or stirred, if there is one.
    fn wait_at_work(&mut self, wording: &mut Wording<'a, 'b>) -> Worded<bool> {
        let time = wording.sentence("{time}")?;
        let mut filled = self.vessels.iter().filter(|(_, own)| own.is_filled);
        let tempered = filled.clone().find_map(|(id, own)| Some((*id, own.tempering.clone()?)));
        let stirred = filled.find_map(|(id, own)| Some((*id, own.stirring.clone()?)));
        if let Some((id, words)) = tempered {
            self.catch_up(id);
            self.say(&format!("{words} for {time}."));
        } else if let Some((id, words)) = stirred {
            self.vessels.entry(id).or_default().is_unmixed = false;
            self.say(&format!("{words} for {time}."));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Does the stirring that a vessel is owed.
    fn catch_up(&mut self, id: &'a str) {
        let vessel = self.vessels.entry(id).or_default();
        if let Some(words) =
            vessel.stirring.clone().filter(|_| vessel.is_filled && vessel.is_unmixed)
        {
            vessel.is_unmixed = false;
            self.say(&format!("{words}."));
        }
    }
}
