use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::{refusal, remarks, words};

pub fn zip(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, content) in parts {
        let file = archive.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(content).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

const STYLES: &str = "<styles>
    <style styleId='berschrift1'><name val='heading 1'/></style>
    <style styleId='Greek'><rPr><rFonts ascii='Symbol'/></rPr></style>
    <style styleId='Unit'><basedOn val='Greek'/></style>
    <style styleId='Step'><pPr><numPr><numId val='1'/></numPr></pPr></style></styles>";
const NUMBERING: &str = "<numbering><abstractNum abstractNumId='0'>
    <lvl ilvl='0'><start val='1'/><numFmt val='decimal'/><lvlText val='%1'/></lvl>
    <lvl ilvl='1'><start val='1'/><numFmt val='lowerRoman'/><lvlText val='(%2)'/></lvl>
    <lvl ilvl='2'><numFmt val='bullet'/><lvlText val='o'/></lvl></abstractNum>
    <num numId='1'><abstractNumId val='0'/></num>
    <num numId='2'><abstractNumId val='0'/>
      <lvlOverride ilvl='0'><startOverride val='1'/></lvlOverride></num></numbering>";

pub fn docx(body: impl AsRef<[u8]>) -> Vec<u8> {
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let start = format!("<document xmlns='{namespace}'><body>");
    let note = "<footnotes><footnote id='2'><p><r><t>It stains.</t></r></p></footnote></footnotes>";
    zip(&[
        ("word/document.xml", &[start.as_bytes(), body.as_ref(), b"</body></document>"].concat()),
        ("word/styles.xml", STYLES.as_bytes()),
        ("word/numbering.xml", NUMBERING.as_bytes()),
        ("word/footnotes.xml", note.as_bytes()),
    ])
}

pub fn styled(style: &str, text: &str) -> String {
    format!("<p><pPr><pStyle val='{style}'/></pPr><r><t>{text}</t></r></p>")
}

fn listed(list: u8, level: u8) -> String {
    format!(
        "<p><pPr><numPr><ilvl val='{level}'/><numId val='{list}'/></numPr></pPr><r><t>Stir.</t></r></p>"
    )
}

pub fn word_body() -> String {
    let cell = |properties, text| format!("<tc><tcPr>{properties}</tcPr>{}</tc>", styled("", text));
    let rows = [
        format!("<trPr><tblHeader/></trPr>{}{}", cell("", "Salt"), cell("", "Mass")),
        cell("", "KCl") + &cell("<vMerge val='restart'/>", "2 g"),
        cell("", "NaCl") + &cell("<vMerge/>", ""),
        format!("<trPr><del/></trPr>{}{}", cell("", "LiCl"), cell("", "9 g")),
    ];
    let lists = [(1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0), (0, 0)];
    styled("berschrift1", "Salts")
        + &format!("<tbl><tr>{}</tr></tbl>", rows.join("</tr><tr>"))
        + &styled("Step", "Add the salts.")
        + &lists.map(|(list, level)| listed(list, level)).concat()
}

#[test]
fn word_gives_its_headings_tables_and_numbers() {
    let expected = [
        "# Salts",
        "| Salt | Mass |",
        "|---|---|",
        "| KCl | 2 g |",
        "| NaCl | 2 g |",
        "1. Add the salts.",
        "   (i) Stir.",
        "   (ii) Stir.",
        "      - Stir.",
        "2. Stir.",
        "   (i) Stir.",
        "1. Stir.",
        "2. Stir.",
        "Stir.",
    ];
    assert_eq!(words(docx(word_body())), expected);
}

#[test]
fn each_way_in_which_word_holds_a_micro_sign_is_read() {
    for micro in [
        "<r><rPr><rFonts ascii='Symbol' hAnsi='Symbol'/></rPr><t>m</t></r>",
        "<r><rPr><rStyle val='Unit'/></rPr><t>m</t></r>",
        "<r><sym font='Symbol' char='F06D'/></r>",
        "<r><t>\u{f06d}</t></r>",
        "<fldSimple instr='SYMBOL 109 \\f \"Symbol\"'/>",
        "<r><fldChar fldCharType='begin'/><instrText>SYMBOL 109 \\f \"Symbol\" \\s 12</instrText></r>\
         <r><fldChar fldCharType='end'/></r>",
    ] {
        assert_eq!(words(docx(format!("<p><r><t>5 </t></r>{micro}<r><t>l</t></r></p>"))), ["5 μl"]);
    }
    for font in ["Segoe UI Symbol", "Symbola", "Arial"] {
        let run = format!("<p><r><rPr><rFonts ascii='{font}'/></rPr><t>5 ml</t></r></p>");
        assert_eq!(words(docx(run)), ["5 ml"]);
    }
}

#[test]
fn what_word_has_deleted_or_hidden_is_left_out() {
    let file = docx(
        "<p><pPr><rPr><del/></rPr></pPr><r><t>Add </t></r><del><r><delText>1</delText></r></del></p>\
         <p><ins><r><t>2</t></r></ins><moveFrom><r><t>3</t></r></moveFrom>\
         <r><rPr><strike/></rPr><t>4</t></r><r><rPr><vanish/></rPr><t>5</t></r>\
         <r><rPr><strike val='0'/></rPr><t> cm</t></r>\
         <r><rPr><vertAlign val='superscript'/></rPr><t>3</t></r>\
         <r><footnoteReference id='2'/><br/><t>Stir.</t></r></p>",
    );
    assert_eq!(words(&file), ["Add 2 cm³", "Stir.", "Note: It stains."]);
    assert_eq!(remarks("assumed", &file).len(), 2);
}

pub const OPEN_DOCUMENT: &str = "<content><automatic-styles>
    <style name='T1'><text-properties font-name='Symbol'/></style>
    <style name='T2'><text-properties text-position='super 58%'/></style>
    <list-style name='L1'><number level='1' num-format='1' num-suffix='.'/><bullet level='2'/></list-style>
    </automatic-styles><body><text>
    <tracked-changes><changed-region><deletion><p>Boil.</p></deletion></changed-region></tracked-changes>
    <h outline-level='2'>Dye</h>
    <list style-name='L1'><list-item><p>Add 5<s/><span style-name='T1'>m</span>l<annotation><p>9</p></annotation>.</p>
      <list><list-item><p>2 cm<span style-name='T2'>3</span></p></list-item></list></list-item></list>
    <table><table-row><table-cell><p>KCl</p></table-cell><table-cell><p>1 g</p></table-cell></table-row></table>
    <list style-name='L1' continue-numbering='true'><list-item><p>Stir.</p></list-item></list>
    </text></body></content>";

pub fn odt(content: impl AsRef<[u8]>) -> Vec<u8> {
    zip(&[
        ("mimetype", b"application/vnd.oasis.opendocument.text"),
        ("content.xml", content.as_ref()),
    ])
}

#[test]
fn open_document_is_read_alike() {
    let expected = ["## Dye", "1. Add 5 μl.", "   - 2 cm³", "| KCl | 1 g |", "2. Stir."];
    assert_eq!(words(odt(OPEN_DOCUMENT)), expected);
}

#[test]
fn other_archives_are_told_by_name() {
    assert!(refusal(zip(&[("xl/workbook.xml", b"")])).contains("spreadsheet"));
    assert!(refusal(zip(&[("a.txt", b"Stir.")])).contains("is a zip archive"));
    assert!(refusal(docx("<p>")).contains("not well-formed"));
}
