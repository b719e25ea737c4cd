use super::{lines_refused, refusal, remarks, words};

const FONTS: &str = "/Font << \
    /R << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> \
    /I << /Type /Font /Subtype /Type1 /BaseFont /Greek /Encoding /WinAnsiEncoding >> \
    /S << /Type /Font /Subtype /Type1 /BaseFont /Symbol >> \
    /O << /Type /Font /Subtype /TrueType /BaseFont /AAAAAA+OpenSymbol /ToUnicode 3 0 R >> \
    /C << /Type /Font /Subtype /Type0 /BaseFont /Sans /Encoding /Identity-H /ToUnicode 3 0 R \
          /DescendantFonts [<< /W [1 [800]] >>] >> \
    /D << /Type /Font /Subtype /Type1 /BaseFont /Serif \
          /Encoding << /Differences [1 /uni03BC /f_l /g77] >> >> >>";
const TO_UNICODE: &str = "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
    /CMapName /Own def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n\
    1 beginbfchar\n<0001> <006D>\nendbfchar\nendcmap\n\
    CMapName currentdict /CMap defineresource pop\nend\nend";

fn stream(entries: &str, content: &[u8]) -> Vec<u8> {
    let start = format!("<< {entries} /Length {} >>\nstream\n", content.len());
    [start.as_bytes(), content, b"\nendstream"].concat()
}

/// Of US Letter pages, each drawn by a stream that has `entries`.
pub fn pdf_with(pages: &[&[u8]], entries: &str, trailer: &str) -> Vec<u8> {
    let kids: Vec<_> = (0..pages.len()).map(|at| format!("{} 0 R", 5 + 2 * at)).collect();
    let mut objects = vec![
        b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(),
        format!(
            "<< /Type /Pages /Kids [{}] /Count {} /MediaBox [0 0 612 792] \
             /Resources << {FONTS} /XObject << /Scan 4 0 R /Own 6 0 R >> >> >>",
            kids.join(" "),
            pages.len()
        )
        .into(),
        stream("", TO_UNICODE.as_bytes()),
        stream("/Subtype /Image", b"0"),
    ];
    for content in pages {
        let page = format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", objects.len() + 2);
        objects.extend([page.into(), stream(entries, content)]);
    }
    let (mut file, mut index) = (b"%PDF-1.4\n".to_vec(), String::new());
    for (object, number) in objects.iter().zip(1..) {
        index += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    file.extend(format!("xref\n0 {size}\n0000000000 65535 f \n{index}").bytes());
    file.extend(
        format!("trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{start}\n%%EOF")
            .bytes(),
    );
    file
}

pub fn pdf(pages: &[String]) -> Vec<u8> {
    pdf_with(&pages.iter().map(String::as_bytes).collect::<Vec<_>>(), "", "")
}

/// In 10 point Helvetica.
pub fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /R 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

const FULL: &str = "Pour 50 mL of distilled water from the bottle into the largest of the beakers on the bench, and bring it to pH";

pub fn two_pages() -> Vec<u8> {
    let margins = |page| at(72, 760, "Handbook") + &at(300, 40, page);
    let first = margins("1")
        + "BT /R 18 Tf 72 700 Td (Salts) Tj ET\n"
        // A cell of two lines, beside one that is level with its middle.
        + &[(72, 670, "Salt"), (200, 670, "Mass"), (72, 654, "Potassium"), (72, 642, "chloride"), (200, 648, "2 g")]
            .map(|(x, y, text)| at(x, y, text))
            .concat()
        + &at(72, 100, &format!("1. {FULL}"))
        + &at(72, 88, &format!("7. {FULL}"));
    let second =
        at(72, 700, "8 and stir.") + &at(72, 688, "2.") + &at(90, 688, "Cap it.") + &margins("2");
    pdf(&[first, second])
}

#[test]
fn a_sentence_runs_on_over_lines_and_pages() {
    let step = format!("1. {FULL} 7. {FULL} 8 and stir.");
    let expected =
        ["# Salts", "| Salt | Mass |", "| Potassium chloride | 2 g |", &step, "2. Cap it."];
    assert_eq!(words(two_pages()), expected);
}

#[test]
fn short_lines_stay_apart() {
    let list = ["5 g tryptone", "2 g yeast extract and no more", "4 g salt"];
    let page = list.iter().zip([700, 688, 676]).map(|(text, y)| at(72, y, text)).collect();
    assert_eq!(words(pdf(&[page])), list);
}

#[test]
fn two_columns_of_prose_are_read_in_turn_and_two_of_a_table_across() {
    let column = |x, text: &dyn Fn(u32) -> String| {
        (0..5).map(|row| at(x, 700 - 12 * row, &text(row))).collect::<String>()
    };
    let step = |number| format!("{number}. Stir the beaker with the glass rod.");
    let prose = column(72, &|row| step(row + 1)) + &column(320, &|row| step(row + 6));
    assert_eq!(words(pdf(&[prose])), (1..=10).map(step).collect::<Vec<_>>());
    let table = column(72, &|row| format!("Salt {row}")) + &column(320, &|row| format!("{row} g"));
    assert_eq!(
        words(pdf(&[table])),
        (0..5).map(|row| format!("| Salt {row} | {row} g |")).collect::<Vec<_>>()
    );
}

fn line(operations: &str) -> Vec<u8> {
    pdf(&[format!("BT /R 10 Tf 72 700 Td {operations} ET")])
}

#[test]
fn a_micro_sign_is_never_taken_for_an_m() {
    let amount = |prefix| line(&format!("(Add 5 ) Tj {prefix} Tj /R 10 Tf (L of dye) Tj"));
    for micro in ["/S 10 Tf (m)", "/O 10 Tf <01>", "/D 10 Tf <01>", "(\\265)"] {
        assert_eq!(words(amount(micro))[0].replace('µ', "μ"), "Add 5 μL of dye");
    }
    for doubtful in ["/I 10 Tf (m)", "/D 10 Tf <03>", "/C 10 Tf <0002>"] {
        assert_eq!(lines_refused(amount(doubtful)), [1], "{doubtful}");
    }
    assert_eq!(words(amount("(m)")), ["Add 5 mL of dye"]);
}

#[test]
fn glyphs_are_joined_as_the_eye_joins_them() {
    assert_eq!(words(line("[(Add) -280 (1) 30 (0) -280 (g)] TJ")), ["Add 10 g"]);
    assert_eq!(words(line("(10) Tj /R 6 Tf 4 Ts (3) Tj /R 10 Tf 0 Ts ( g) Tj")), ["10³ g"]);
    assert_eq!(words(line("/D 10 Tf (\\002ask ) Tj /C 10 Tf <0001> Tj")), ["flask m"]);
    assert_eq!(words(line("(55 g) Tj 0.2 0 Td (55 g) Tj")), ["55 g"]);
    let struck = at(72, 700, "15 20 g") + "72 703 m 83 703 l S 86 698 m 105 698 l S";
    assert_eq!(words(pdf(&[struck])), ["20 g"]);
    let sideways =
        pdf(&["0 1 -1 0 612 0 cm\n".to_owned() + &at(72, 500, "Add 5 g.") + &at(72, 488, "Stir.")]);
    assert_eq!(words(sideways), ["Add 5 g.", "Stir."]);
}

#[test]
fn a_pdf_that_cannot_be_read_says_why() {
    assert!(refusal(pdf(&["/Scan Do".into()])).contains("no text layer"));
    assert!(refusal(line("/C 10 Tf <000200030004> Tj")).contains("fonts"));
    assert!(refusal(line("(Add 5 g) Tj ] (Boil) Tj")).contains("damaged"));
    assert!(refusal(pdf_with(&[b"/Own Do"], "/Subtype /Form", "")).contains("holds itself"));
    assert!(refusal(b"%PDF-1.7\n").contains("damaged"));
    let key = "41".repeat(32);
    let lock = format!(
        "/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >> /ID [<00> <00>]"
    );
    assert!(refusal(pdf_with(&[b""], "", &lock)).contains("encrypted"));

    assert_eq!(lines_refused(pdf(&[at(72, 700, "Stir."), "/Scan Do".into()])).len(), 1);
    let recognised = pdf(&["/Scan Do 3 Tr ".to_owned() + &at(72, 700, "Stir.")]);
    assert!(remarks("assumed", recognised)[0].1.contains("scan"));
}
