//! Errors for people: the protocol's words underlined, and a hint.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use labwright_protocol::Diagnostic;

use super::page::{BAD, Page, STRONG, cell, counted, harmless, mark};
use crate::{Checked, Error, Protocol};

/// The first line of an error's message is its cause, and the rest is advice.
pub(super) fn error(error: &Error) -> String {
    let mut page = Page::default();
    if let Error::Protocol(checked) = error {
        refusal(&mut page, checked);
    } else {
        let message = error.to_string();
        let mut lines = message.lines().map(harmless);
        let cause = lines.next().unwrap_or_default();
        let cause = format!("{BAD}error{BAD:#}: {STRONG}{cause}{STRONG:#}\n");
        page.block(lines.fold(cause, |text, line| text + "  " + &line + "\n"));
    }
    page.finish()
}

pub(super) fn refusal(page: &mut Page, Checked { protocol, check }: &Checked) {
    underline_all(page, protocol, &check.diagnostics);
    let problems = counted(check.diagnostics.len(), "problem");
    page.line([mark(false), cell(STRONG, format!("{problems} in {}", protocol.origin))]);
}

pub(super) fn underline_all(page: &mut Page, protocol: &Protocol, diagnostics: &[Diagnostic]) {
    let lines: Vec<_> = labwright_protocol::lines(&protocol.text).collect();
    for diagnostic in diagnostics {
        let line = diagnostic.line.checked_sub(1).and_then(|index| lines.get(index));
        page.block(underline(diagnostic, &protocol.origin, line.copied().unwrap_or_default()));
    }
}

fn underline(diagnostic: &Diagnostic, origin: &str, line: &str) -> String {
    let Diagnostic { line: number, column, length, code, message, hint } = diagnostic;
    let line = harmless(line);
    let mut group = Group::with_title(Level::ERROR.primary_title(harmless(message)).id(code));
    if !line.trim().is_empty() {
        let byte = |characters: usize| {
            line.char_indices().nth(characters).map_or(line.len(), |(at, _)| at)
        };
        let first = column.saturating_sub(1);
        let span = match length {
            0 => line.len() - line.trim_start().len()..line.trim_end().len(),
            _ => byte(first)..byte(first + length),
        };
        let snippet = Snippet::source(&line).line_start(*number).path(harmless(origin));
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    if !hint.is_empty() {
        group = group.element(Level::HELP.with_name("hint").message(harmless(hint)));
    }
    Renderer::styled().render(&[group]) + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carets_stand_under_the_words_after_wide_bytes_and_escapes() {
        let diagnostic = Diagnostic {
            line: 12,
            column: 13,
            length: 4,
            code: "unknown".into(),
            message: "no".into(),
            hint: "try".into(),
        };
        let styled = underline(&diagnostic, "p.md", "Add\x1b5 µL of zzzz now");
        let text = anstream::adapter::strip_str(&styled).to_string();
        assert!(text.contains("p.md:12:13"), "{text}");
        assert!(text.contains("12 | Add 5 µL of zzzz now\n   |             ^^^^\n"), "{text}");
    }
}
