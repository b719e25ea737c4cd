use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use labwright_adapters::document::{self, MOST_BYTES};

use super::office::{OPEN_DOCUMENT, docx, odt, word_body};
use super::{html, lines_refused, pdf, protocols_io, refusal, text, xdl};

const OVER_THE_LIMIT: usize = (8 << 20) + 1;

#[test]
fn what_is_too_big_is_refused_however_it_is_packed() {
    assert!(refusal(vec![b' '; MOST_BYTES as usize + 1]).contains("over 32 MiB"));
    let spaces = vec![b' '; OVER_THE_LIMIT];
    assert!(refusal(&spaces).contains("over 8 MiB"));
    assert!(refusal(&spaces[..2 << 20]).contains("over 1 MiB"));
    assert!(refusal("<p>a</p>".repeat(70_000)).contains("200000 tags"));
    assert!(refusal(docx(&spaces)).contains("unpacks to over 8 MiB"));
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&spaces).unwrap();
    let file = pdf::pdf_with(&[&packed.finish().unwrap()], "/Filter /FlateDecode", "");
    assert!(refusal(file).contains("unpacks to over 8 MiB"));
    assert!(refusal(pdf::pdf(&vec![String::new(); 301])).contains("300 pages"));
}

#[test]
fn what_would_grow_without_end_is_refused() {
    assert!(refusal("<!DOCTYPE XDL [<!ENTITY a 'aa'>]><XDL>&a;</XDL>").contains("entities"));
    let nested = |open: &str, close: &str, times| open.repeat(times) + &close.repeat(times);
    assert!(refusal(nested("<div>", "</div>", 10_000)).contains("nested"));
    assert!(refusal(docx(nested("<sdt>", "</sdt>", 10_000))).contains("nested"));
    assert!(refusal(format!("{{\"a\":{}}}", nested("[", "]", 10_000))).contains("recursion"));
    let repeats = nested("<Repeat repeats='100'>", "</Repeat>", 9);
    assert!(refusal(xdl::procedure(&[&repeats])).contains("too long"));
    assert_eq!(lines_refused("<table><tr><td colspan=999>a<td colspan=999>b</table>"), [1]);
}

#[test]
fn a_page_of_very_many_lines_is_still_short_enough_to_read() {
    let page = format!("<style>{}</style><p>Stir.</p>", "a {}\n".repeat(20_000));
    assert_eq!(text(page).lines().nth(1), Some("Stir."));
}

#[test]
fn no_damage_makes_a_reader_panic() {
    type Packer = fn(Vec<u8>) -> Vec<u8>;
    let samples: [(Vec<u8>, Packer); 7] = [
        (html::PAGE.into(), |own| own),
        (xdl::SYNTHESIS.into(), |own| own),
        (protocols_io::version_3().into(), |own| own),
        (protocols_io::version_4(1, "reagents").into(), |own| own),
        (pdf::two_pages(), |own| own),
        (word_body().into(), docx),
        (OPEN_DOCUMENT.into(), odt),
    ];
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % end
    };
    for (sample, pack) in samples {
        let mut read = 0;
        for _ in 0..150 {
            let mut bytes = sample.clone();
            let at = below(bytes.len());
            let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(at);
            let numbers = ["0", "-1", "99999999999999999999", "9223372036854775807", "é"];
            match below(4) {
                0 => bytes[at] = below(256) as u8,
                1 => drop(bytes.drain(at..(at + below(30)).min(sample.len()))),
                _ => drop(bytes.splice(digit..=digit, numbers[below(numbers.len())].bytes())),
            }
            match document::read(&pack(bytes), None) {
                Ok(_) => read += 1,
                Err(error) => assert!(!error.to_string().contains("its format fail"), "{error}"),
            }
        }
        assert!(read > 10, "the damage must not always stop the reading at its start");
    }
}
