use encoding_rs::{MACINTOSH, WINDOWS_1252};
use labwright_adapters::document;

use super::{lines_refused, refusal, text, words};

const STEPS: &str = "Add 50 µL – no more.\nWarm to 37 °C.\n";

#[test]
fn units_survive_each_encoding_and_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{feff}"] {
            let own = format!("{mark}{}", STEPS.replace('\n', line_end));
            let little: Vec<_> = own.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<_> = own.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [own.as_bytes(), &little, &big] {
                assert_eq!(text(bytes), STEPS);
            }
        }
    }
    assert_eq!(text(WINDOWS_1252.encode(STEPS).0), STEPS);
    assert_eq!(text(b"50 \xc2\xb5L at 37 \xb0C"), "50 µL at 37 °C");
}

#[test]
fn text_that_was_read_in_the_wrong_encoding_is_repaired() {
    let misread = |text: &str| WINDOWS_1252.decode(text.as_bytes()).0.into_owned();
    for meant in [STEPS, "Add 5 μl of H₂O, 2×."] {
        assert_eq!(text(misread(meant)), meant);
        assert_eq!(text(misread(&misread(meant))), meant);
    }
    assert_eq!(text(&*MACINTOSH.decode("5 µl at 4 °C".as_bytes()).0), "5 µl at 4 °C");
    assert_eq!(text("\u{f0b7} 5 \u{f06d}l in a \u{fb02}ask"), "• 5 μl in a flask");
    let sound = "Âge: crème brûlée, 5 Å. Is it 50? Look.";
    assert_eq!(text(sound), sound);
}

#[test]
fn a_lost_character_in_an_amount_is_refused_on_its_line() {
    for amount in ["50 \u{fffd}l", "50?L", "50 \u{1a}g", "50 æl", "1\u{fffd}5 g", "50 ï¿½l"] {
        let own = text(format!("Stir.\nAdd {amount} of dye. <!-- why -->"));
        assert_eq!(lines_refused(&own), [2], "{amount}");
        assert_eq!(text(&own), own);
    }
    assert!(lines_refused("Add 5 g of Tween\u{fffd} and warm to 37\u{fffd}C.").is_empty());
}

#[test]
fn markdown_is_not_taken_for_another_format() {
    for own in [
        "<!-- draft -->\n# Buffer\n1. Add <b>5 g</b>",
        "<div align=center>Buffer</div>\n\n1. Add 5 g.\n<br>",
        "[1] Add 5 g.",
        "{optional} Add 5 g.",
        "<5 min: stir.",
    ] {
        assert_eq!(text(own), own);
    }
    assert_eq!(document::read(b"Add 5 g.\nStir.", Some("a.html")).unwrap(), "Add 5 g.\nStir.");
    let mixed = "# Buffer\n\n<table>\n<tr><td>KCl<td>2 g\n</table>\n\nStir.";
    assert_eq!(words(mixed), ["# Buffer", "| KCl | 2 g |", "Stir."]);
}

#[test]
fn a_file_that_is_not_read_is_told_by_name() {
    let files: [(&[u8], _); 9] = [
        (b"Stir.\nAdd 5\0 g.", "NUL character on line 2"),
        (b"{\\rtf1 Add}", "RTF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".doc"),
        (b"\x89PNG\r\n", "picture"),
        (b"\x7fELF\x02\x01\x01\0\0\0\x03", "not plain text"),
        (b"\xff\xfe\0\0A\0\0\0", "UTF-32"),
        (b"PK\x03\x04\0\0", "damaged zip"),
        (b"<?xml version='1.0'?><svg/>", "no XDL"),
        (b"{\"cells\": []}", "not a protocol"),
    ];
    for (bytes, cause) in files {
        assert!(refusal(bytes).contains(cause), "{}", refusal(bytes));
    }
}
