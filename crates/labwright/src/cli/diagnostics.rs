//! Errors for people: the protocol's words underlined, and a hint.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use labwright_protocol::{Diagnostic, SOFT_BREAK};

use super::page::{BAD, PLAIN, Page, STRONG, cell, counted, harmless, mark, opening};
use crate::{Checked, Error, Protocol};

/// Characters of a line that are shown.
const WIDTH: usize = 110;
const MOST_OF_A_MESSAGE: usize = 600;

/// The first line of an error's message is its cause, and the rest is advice.
pub(super) fn error(error: &Error) -> String {
    let mut page = Page::default();
    if let Error::Protocol(checked) = error {
        refusal(&mut page, checked);
    } else if let Error::Interrupted(aftermath) = error {
        page.line([cell(STRONG, "Stopped."), cell(PLAIN, *aftermath)]);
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
    let title = Level::ERROR.primary_title(opening(&harmless(message), MOST_OF_A_MESSAGE));
    let mut group = Group::with_title(title.id(harmless(code)));
    let (shown, span) = excerpt(line, column.saturating_sub(1), *length);
    let origin = harmless(origin);
    // The renderer counts the column within what it is shown.
    let columns = [shown[..span.start].chars().count() + 1, *column];
    let [counted, real] = columns.map(|column| format!("{origin}:{number}:{column}"));
    if !shown.trim().is_empty() {
        let snippet = Snippet::source(&shown).line_start(*number).path(&origin);
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
    }
    if !hint.is_empty() {
        group = group.element(Level::HELP.with_name("hint").message(harmless(hint)));
    }
    Renderer::styled().render(&[group]).replacen(&counted, &real, 1) + "\n"
}

/// What to show of a line, and which bytes of that to underline. A line that was made from another
/// format may hold many sentences between soft breaks, and any line may be very long.
fn excerpt(line: &str, first: usize, length: usize) -> (String, Range<usize>) {
    let all: Vec<char> = line.chars().collect();
    let inked = |at: &usize| !all[*at].is_whitespace();
    let Some(first) = (first..all.len()).find(inked).or((0..all.len()).rfind(inked)) else {
        return Default::default();
    };
    let start = all[..first].iter().rposition(|own| *own == SOFT_BREAK).map_or(0, |at| at + 1);
    let end = (first..all.len()).find(|at| all[*at] == SOFT_BREAK).unwrap_or(all.len());
    let end = (first..end).rfind(inked).map_or(end, |at| at + 1);
    let from = if end - start > WIDTH { first.saturating_sub(WIDTH / 3).max(start) } else { start };
    let to = end.min(from + WIDTH);
    let last = if length == 0 { to } else { to.min(first + length) };

    let text = |range: Range<usize>| harmless(&all[range].iter().collect::<String>());
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let before = dots(from > start).to_owned() + &text(from..first);
    let words = text(first..last);
    let span = before.len()..before.len() + words.len();
    (before + &words + &text(last..to) + dots(to < end), span)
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

    #[test]
    fn a_long_or_converted_line_is_shown_only_around_the_words() {
        let (shown, span) = excerpt("Stir.\u{2028}Add zzzz now.\u{2028}Wait.", 10, 4);
        assert_eq!((shown.as_str(), &shown[span]), ("Add zzzz now.", "zzzz"));
        let (shown, span) = excerpt(&format!("{0}zzzz {0}", "µL ".repeat(900)), 2700, 4);
        assert_eq!((shown.chars().count(), &shown[span]), (WIDTH + 2, "zzzz"));
        assert!(shown.starts_with('…') && shown.ends_with('…'));
        let (shown, span) = excerpt("  Stir.  ", 0, 0);
        assert_eq!(&shown[span], "Stir.");
        assert_eq!(excerpt("Stir", 40, 3).0, "Stir");
    }
}
