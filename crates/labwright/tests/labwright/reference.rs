//! The manual's reference pages are what the program's own lists give. `UPDATE_CASES=1` writes them.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use labwright_harness::suite::{Listing, Suite};
use labwright_protocol::Actor;
use labwright_world::Model;
use labwright_world::catalogue::Sense;

use crate::Desk;

fn expect(name: &str, title: &str, body: &str) {
    let file =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/reference/{name}.md"));
    let page = format!(
        "<!-- Generated: UPDATE_CASES=1 cargo test -p labwright reference -->\n\n# {title}\n\n{body}"
    );
    if env::var_os("UPDATE_CASES").is_some() {
        fs::write(&file, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&file).unwrap() == page,
        "{name}.md is stale; its first line says how to renew it"
    );
}

fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|own| own.replace('|', "\\|")).join(" | "))
    };
    let rows: String = rows.into_iter().map(line).collect();
    format!("{}|{}\n{rows}", line(head.map(String::from)), "---|".repeat(N))
}

#[test]
fn the_verbs_are_listed() {
    let catalogue = labwright_sim::catalogue();
    let rows = labwright_protocol::vocabulary().map(|(words, example)| {
        let check = labwright_protocol::compile(example, &catalogue).check;
        let remark = match check.steps.last().map(|own| &own.by) {
            _ if !check.ok => " *Understood, and refused.*",
            Some(Actor::Human) => " *A person does it.*",
            _ => "",
        };
        [format!("**{}**", words[0]), words[1..].join(", "), format!("{example}.{remark}")]
    });
    let about = "Each is also read in the past and the passive. [Writing protocols](../protocols.md) says what may follow one.";
    expect("verbs", "Verbs", &format!("{about}\n\n{}", table(["Verb", "Also", "Example"], rows)));
}

fn abilities(model: &Model) -> impl Iterator<Item = String> {
    let reads = |sense| match sense {
        Sense::Celsius => "reads temperature",
        Sense::Ph => "reads pH",
        Sense::Absorbance => "reads absorbance",
    };
    let said = [
        model.tempers.map(|own| match own.celsius {
            [coldest, hottest] if coldest == hottest => format!("cools things to {coldest} °C"),
            [_, hottest] => format!("heats things up to {hottest} °C"),
        }),
        model.weighs_up_to_g.map(|most| format!("weighs up to {most} g")),
        model.draws.as_ref().map(|own| format!("delivers {} to {} mL", own.ml[0], own.ml[1])),
        model.senses.map(|own| reads(own).into()),
        model.spins_up_to_rpm.map(|_| "spins".into()),
        model.mixes.map(|_| "mixes".into()),
        model.dispenses.map(|_| "lets liquid out finely".into()),
        model.compares.then(|| "compares two masses".into()),
        model.door().map(|_| "opens and shuts".into()),
        model.switches.then(|| "switches on and off".into()),
    ];
    let dials =
        model.settings.iter().filter(|_| model.draws.is_none()).map(|own| {
            format!("is set from {} to {} {}", own.range[0], own.range[1], own.dial.unit())
        });
    said.into_iter().flatten().chain(dials)
}

#[test]
fn the_equipment_is_listed() {
    let catalogue = labwright_sim::catalogue();
    let mut models: Vec<_> = catalogue.models().filter(|own| own.prop.is_none()).collect();
    models.sort_by_key(|own| own.kind.to_lowercase());
    let kinds = || models.chunk_by(|a, b| a.kind == b.kind);
    let each = |kind: &[&Arc<Model>], say: &dyn Fn(&Model) -> Vec<String>, between| {
        let mut all: Vec<String> = Vec::new();
        for words in kind.iter().flat_map(|own| say(own)) {
            if !all.contains(&words) {
                all.push(words);
            }
        }
        all.join(between)
    };
    let ids = |kind| each(kind, &|own| vec![format!("`{}`", own.id)], ", ");
    let does = |kind| each(kind, &|own| abilities(own).collect(), "; ");
    let (instruments, others): (Vec<_>, Vec<_>) = kinds().partition(|own| !does(own).is_empty());
    let instruments = instruments.into_iter().map(|own| [own[0].kind.clone(), does(own), ids(own)]);
    let others = others.into_iter().map(|own| [own[0].kind.clone(), ids(own)]);
    let body = format!(
        "A protocol names the kind, and `scene.toml` the model. You can [add vessels](../labware.md).\n\n\
         ## Instruments\n\n{}\n## Vessels, tools and holders\n\n{}",
        table(["Kind", "Does", "Models"], instruments),
        table(["Kind", "Models"], others)
    );
    expect("equipment", "Equipment", &body);
}

#[test]
fn the_tasks_are_listed() {
    let entries = [Suite::Lab, Suite::Dexterity].into_iter().flat_map(Suite::entries);
    let all: Vec<_> = entries.map(|own| Listing::of(own, &own.task().unwrap())).collect();
    let mut body = String::from(
        "A task's name is its scenario's, a hyphen, and a variant. The [core set](../benchmark.md#the-core-set) \
         is in bold, and a star marks a task with a person. A scenario's link has the texts.\n",
    );
    for family in all.chunk_by(|a, b| a.family == b.family) {
        let variant = |own: &Listing| {
            let (bold, star) =
                (if own.core { "**" } else { "" }, if own.human { "\\*" } else { "" });
            format!("{bold}{}{bold}{star}", &own.name[own.scenario.len() + 1..])
        };
        let rows = family.chunk_by(|a, b| a.scenario == b.scenario).map(|own| {
            let Listing { family, scenario, .. } = &own[0];
            [
                format!("[{scenario}](../../tasks/{family}/{scenario}.md)"),
                own.iter().map(variant).collect::<Vec<_>>().join(", "),
            ]
        });
        body += &format!("\n## {}\n\n{}", family[0].family, table(["Scenario", "Variants"], rows));
    }
    expect("tasks", "Tasks", &body);
}

#[test]
fn the_options_are_listed_and_each_command_has_an_example() {
    let desk = Desk::new();
    let help = |command: &str| {
        desk.text(&[command.split_whitespace().collect(), vec!["--help"]].concat()).1
    };
    let within = |command: &str| {
        let help = help(command);
        let lines = help.lines().skip_while(|own| *own != "Commands:").skip(1);
        let names =
            lines.map_while(|own| own.split_whitespace().next()).filter(|own| *own != "help");
        names.map(|own| format!("{command} {own}").trim().to_owned()).collect::<Vec<_>>()
    };
    let mut body = String::from(
        "What `--help` prints. Every command also takes `-j N` and `--json`; see [Commands](../commands.md).\n",
    );
    for command in within("").into_iter().flat_map(|own| [vec![own.clone()], within(&own)].concat())
    {
        let help = help(&command);
        assert!(
            help.contains(&format!("labwright {command}")) && help.contains("Example"),
            "{command}"
        );
        let is_own = |line: &&str| {
            !["-j, --jobs", "--json ", "-h, --help"].iter().any(|own| line.trim().starts_with(own))
        };
        let lines: Vec<_> = help.lines().filter(is_own).map(str::trim_end).collect();
        body += &format!(
            "\n## {command}\n\n```text\n{}\n```\n",
            lines.join("\n").replace("Options:\n\n", "")
        );
    }
    expect("options", "Options", &body);
}
