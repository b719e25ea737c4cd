//! The aims of short commands about things on a table.

use regex::{Captures, Regex};

use super::{Goal, Target, quoted};

const VERBS: [&str; 9] =
    ["put", "place the", "stack", "close", "open", "turn", "push", "pick", "lift"];
const LEVEL: &str = r"(top|middle|bottom) (?:layer|drawer)";

struct Planner<'a> {
    goal: &'a mut Goal,
    /// What `it` and `inside` stand for.
    last: Option<usize>,
    /// What lies on what at first.
    piles: Vec<[usize; 2]>,
}

pub(super) fn plan(goal: &mut Goal, instruction: &str) -> Result<(), String> {
    let mut text = instruction.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    for verb in VERBS {
        text = [" and then ", ", then ", " and "]
            .iter()
            .fold(text, |text, own| text.replace(&format!("{own}{verb}"), &format!(". {verb}")));
    }
    let mut planner = Planner { goal, last: None, piles: Vec::new() };
    for clause in text
        .split(['.', ';'])
        .map(|own| own.trim().trim_end_matches(','))
        .filter(|own| !own.is_empty())
    {
        planner
            .clause(clause)
            .ok_or_else(|| format!("no routine is known to do this: {clause}"))?;
    }
    goal.share_places();
    Ok(())
}

fn matched<'a>(pattern: &str, text: &'a str) -> Option<Captures<'a>> {
    Regex::new(&format!("^(?:{pattern})$")).expect("it is a pattern").captures(text)
}

impl Planner<'_> {
    fn clause(&mut self, clause: &str) -> Option<()> {
        let said = |pattern: &str| matched(pattern, clause);
        if let Some(own) = said(r"the (.+) is on the (.+)") {
            let pile = [self.thing(&own[1]), self.thing(&own[2])];
            self.piles.push(pile);
            self.goal.things[pile[1]].is_hidden = true;
        } else if let Some(own) = said(r"pick(?: up)? the (.+?) and (?:place|put) it (.+)") {
            let thing = self.thing(&own[1]);
            self.put(thing, &own[2])?;
        } else if let Some(own) = said(r"put both the (.+?) and the (.+?) ((?:in|on) .+)") {
            [self.thing(&own[1]), self.thing(&own[2])]
                .into_iter()
                .try_for_each(|thing| self.put(thing, &own[3]))?;
        } else if let Some(own) = said(r"put both (?:the )?(.+?)s ((?:in|on) .+)") {
            let twins = [
                self.thing(&format!("left {}", &own[1])),
                self.thing(&format!("right {}", &own[1])),
            ];
            twins.into_iter().try_for_each(|thing| self.put(thing, &own[2]))?;
        } else if let Some(own) =
            said(r"(?:put|place|stack) the (.+?) ((?:on|onto|in|into|inside|over|to)\b.*)")
        {
            let thing = self.thing(&own[1]);
            self.put(thing, &own[2])?;
        } else if let Some(own) =
            said(&format!(r"(open|close) (?:it|the (?:{LEVEL} of the )?(.*(?:drawer|cabinet)))"))
        {
            let drawer = own.get(3).map(|own| self.thing(own.as_str())).or(self.last)?;
            matched(".*(drawer|cabinet)", &self.goal.things[drawer].name)?;
            self.goal.slide(drawer, own.get(2).map(|own| own.as_str()), &own[1] == "open");
            self.last = Some(drawer);
        } else if let Some(own) = said(r"turn (on|off) the (.+)") {
            let thing = self.thing(&own[2]);
            self.goal
                .add("turn", format!("the {} is {}", &own[2], &own[1]), [("thing", thing)])
                .set("sign", if &own[1] == "on" { 1 } else { -1 });
            self.last = Some(thing);
        } else if let Some(own) = said(r"push the (.+) to the (left|right|front|back) of the (.+)")
        {
            let things = [("thing", self.thing(&own[1])), ("place", self.thing(&own[3]))];
            self.goal
                .add(
                    "push",
                    format!("the {} is to the {} of the {}", &own[1], &own[2], &own[3]),
                    things,
                )
                .set("side", quoted(&own[2]));
        } else if let Some(own) = said(r"lift the (.+?)(?: by its handles)? with both arms") {
            let thing = self.thing(&own[1]);
            self.goal.add(
                "lift-together",
                format!("the {} is in the air", &own[1]),
                [("thing", thing)],
            );
        } else if let Some(own) = said(r"(?:lift|pick up) the (.+)") {
            let thing = self.thing(&own[1]);
            self.goal.lift(thing);
        } else if let Some(own) = said(r"wipe (?:up )?the (.+?)(?: off .+)?") {
            let thing = self.thing(&own[1]);
            self.goal.add("wipe", format!("the {} is gone", &own[1]), [("thing", thing)]);
        } else {
            let own = said(r"(?:hand|pass) the (.+?) from .+")?;
            let thing = self.thing(&own[1]);
            self.goal.add(
                "hand-over",
                format!("the {} is in the second hand", &own[1]),
                [("thing", thing)],
            );
        }
        Some(())
    }

    /// Whatever lies on it is first put aside.
    fn put(&mut self, thing: usize, to: &str) -> Option<()> {
        self.piles
            .extract_if(.., |own| own[1] == thing)
            .for_each(|own| self.goal.put_aside(own[0]));
        if let Some(own) = matched(r"to the (left|right|front|back) of the (.+)", to) {
            let place = self.thing(&own[2]);
            self.goal.take(thing, false);
            self.goal.held = None;
            let intent = format!("the {} is {to}", self.goal.things[thing].name);
            self.goal
                .add("put-beside", intent, [("thing", thing), ("place", place)])
                .set("side", quoted(&own[1]));
            return Some(());
        }
        let own = matched(
            r"(on|in|over)(?:to|side)?(?: (?:the )?top of)?(?: it| the (?:(.+ (?:layer|drawer|compartment)) of the )?(.+))?",
            to,
        )?;
        let place = own.get(3).map(|own| self.thing(own.as_str())).or(self.last)?;
        if &own[1] == "in" && matched(".*(drawer|cabinet)", &self.goal.things[place].name).is_some()
        {
            self.goal.put_in_drawer(thing, place);
        } else {
            self.goal.put(thing, &own[1], place);
        }
        self.last = Some(place);
        Some(())
    }

    fn thing(&mut self, phrase: &str) -> usize {
        let relations = [
            (r"(.+?) (not )?between the (.+) and the (.+)", "between"),
            (r"(.+?) (not )?(?:next to|beside|near) the (.+)", "next to"),
            (r"(.+?) (not )?on (?:(?:the )?top of )?the (.+)", "on"),
            (r"(.+?) (not )?in the (?:\w+ (?:layer|drawer) of the )?(.+)", "in"),
            (r"(.+?) (not )?(?:from|at) (?:the )?table cent(?:er|re)", "middle"),
        ];
        let related = relations.iter().find_map(|(pattern, relation)| {
            let own = matched(pattern, phrase)?;
            let marks = own.iter().skip(3).flatten().map(|own| own.as_str().into()).collect();
            Some((
                own[1].to_owned(),
                (format!("{}{relation}", own.get(2).map_or("", |own| own.as_str())), marks),
            ))
        });
        let sided = || {
            matched(r"(left|right|front|back|middle) (.+)", phrase)
                .map(|own| (own[2].to_owned(), (own[1].to_owned(), Vec::new())))
        };
        let (name, which) = related
            .or_else(sided)
            .map_or((phrase.into(), None), |(name, which)| (name, Some(which)));
        self.goal.thing(Target { name, which, ..Target::default() })
    }
}
