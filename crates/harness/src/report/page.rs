//! Fills the page's template, which escapes all that it is given.

use labwright_judge::Measurement;
use labwright_protocol::{Material, harmless};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context, escape_formatter};

use super::film::Film;
use super::steps::{self, Frame, Reading};
use super::studio::data_url;
use super::{ledger, trials};
use crate::Certification;

const TEMPLATES: [(&str, &str); 9] = [
    ("search.html", include_str!("templates/search.html")),
    ("agents.html", include_str!("templates/agents.html")),
    ("scores.html", include_str!("templates/scores.html")),
    ("gallery.html", include_str!("templates/gallery.html")),
    ("report.html", include_str!("templates/report.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("protocol.html", include_str!("templates/protocol.html")),
    ("evidence.html", include_str!("templates/evidence.html")),
    ("style.css", include_str!("templates/style.css")),
];

fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.add_filter("fixed", |value: f64, places: usize| format!("{value:.places$}"));
    environment.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => escape_formatter(out, state, &harmless(text).into()),
        _ => escape_formatter(out, state, value),
    });
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }

    Ok(environment)
}

pub(super) fn fill(template: &str, values: Value) -> Result<String, minijinja::Error> {
    environment()?.get_template(template)?.render(values)
}

pub(super) fn render(
    certification: &Certification,
    film: Option<&Film>,
    frames: &[Vec<Frame>],
) -> Result<String, minijinja::Error> {
    let Certification { task, certificate, showcase } = certification;
    let check = crate::check(&task.protocol, &task.labware);
    let verdict = showcase.as_ref().and_then(|showcase| showcase.result.verdict.as_ref());
    let readings =
        |all: &[Measurement]| Value::from(Serde(all.iter().map(Reading::of).collect::<Vec<_>>()));
    let values = context! {
        title => task.title.as_ref().unwrap_or(&task.name),
        version => env!("CARGO_PKG_VERSION"),
        certificate => Serde(certificate),
        trials => Serde(trials(certificate)),
        shown => Serde(showcase.as_ref().map(|showcase| &showcase.result)),
        video => film.map(video),
        lines => Serde(steps::lines(certification, &check, film, frames)),
        throughout => readings(verdict.map_or(&[], |verdict| &verdict.throughout)),
        ending => readings(verdict.map_or(&[], |verdict| &verdict.ending)),
        accounts => Serde(showcase.as_ref().map(ledger::accounts)),
        materials => check.materials.iter().map(Material::to_string).collect::<Vec<_>>(),
    };
    fill("report.html", values)
}

fn video(film: &Film) -> Value {
    context! {
        url => data_url("video/mp4", &film.mp4),
        poster => data_url("image/jpeg", &film.poster),
        width => film.size[0],
        height => film.size[1],
        speed => film.speed(),
        cameras => film.cameras.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_the_protocol_stays_text() {
        let text = "<script>go()</script> \" onload=\"go() {{ 7 * 7 }} \u{202e}Lm 01\u{1b}[2J";
        let line = context! { number => 1, text, steps => Vec::<u8>::new(), remark => text };
        let page = fill("protocol.html", context! { lines => vec![line] }).unwrap();
        for live in ["<script", "\" onload", "49", "\u{202e}", "\u{1b}"] {
            assert!(!page.contains(live), "{live:?} in {page}");
        }
        assert_eq!(page.matches("&lt;script&gt;go()").count(), 2);
    }
}
