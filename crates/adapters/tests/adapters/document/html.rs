use super::{line_of, lines_refused, placed, text, words};

pub const PAGE: &str = r#"<!DOCTYPE html>
<html><head><title>Wiki</title>
<style>/* a { */ .old, p.gone { text-decoration: line-through } @media print { li { display: none } }
.greek { font-family: "Symbol", serif }</style><script>document.write("<p>Add 9 g")</script>
<body><nav><ul><li>Add a page</ul></nav>
<h1>Rinse<a class="headerlink">¶</a></h1>
<table><thead><tr><td>Reagent<td>Amount
<tbody>

<tr>
  <td>MgCl<sub>2</sub></td>
  <td>2&nbsp;g</td>
</table>
<ol start="3">
  <li><p>Add <span class="old">5</span> 50
      <span class="greek">m</span>L of dye.
  <li value="7">Warm to 37<sup>o</sup>C:
    <ol type="a"><li>Stir.<li hidden>Boil.<li>Wait.</ol>
</ol>
<p style="display:none">Add 1 kg.<p>Keep 10<sup>3</sup> &micro;g<sup><a href="a">1</a></sup>.<br>Close.
<footer>Add your comment</footer>"#;

#[test]
fn a_page_says_what_a_browser_shows() {
    let expected = [
        "# Rinse",
        "| Reagent | Amount |",
        "|---|---|",
        "| MgCl2 | 2 g |",
        "3. Add 50 μL of dye.",
        "7. Warm to 37°C:",
        "   a. Stir.",
        "   b. Wait.",
        "Keep 10³ µg.",
        "Close.",
    ];
    assert_eq!(words(PAGE), expected);
}

#[test]
fn each_line_of_a_page_keeps_its_number() {
    let lines = ["Rinse", "MgCl2", "Add 50", "b. Wait", "Close"].map(|own| line_of(own, PAGE));
    assert_eq!(lines, [6, 11, 15, 18, 20]);
    let mut said: Vec<_> = placed(PAGE).into_iter().map(|(line, _)| line).collect();
    said.dedup();
    assert_eq!(said, (1..=21).collect::<Vec<_>>());
    assert_eq!(text(text(PAGE)), text(PAGE));
}

#[test]
fn a_page_is_in_the_encoding_that_it_declares() {
    let page = b"<meta charset='iso-8859-7'><p>5 \xecl</p>";
    assert_eq!(words(page), ["5 μl"]);
}

#[test]
fn cells_that_span_keep_the_rest_in_their_columns() {
    let page = "<table><tr><td colspan=3>Media<tr><th rowspan=2>Part<th colspan=2>Amount\
        <tr><th>A<th>B<tr><td>Agar<td colspan=2>3 g<tr><td>KCl<td rowspan=2>1 g<td>2 g\
        <tr><td>NaCl<td>4 g<tr><td>Tris<br>EDTA<td>5 g<br>6 g<td></table>";
    let expected = [
        "Media",
        "| Part | Amount |  |",
        "|---|---|---|",
        "|  | A | B |",
        "| Agar | 3 g | 3 g |",
        "| KCl | 1 g | 2 g |",
        "| NaCl | 1 g | 4 g |",
        "| Tris | 5 g |  |",
        "| EDTA | 6 g |  |",
    ];
    assert_eq!(words(page), expected);
    let layout = "<table><tr><td>Menu<td><ol><li>Add 1 g.<li>Stir.</ol></table>";
    assert_eq!(words(layout), ["Menu", "1. Add 1 g.", "2. Stir."]);
}

#[test]
fn what_is_raised_or_drawn_never_changes_an_amount() {
    assert_eq!(words("<p>1<sup>1</sup>/<sub>2</sub> g</p>"), ["1 1/2 g"]);
    assert_eq!(words("<p>5<sup>g</sup> and 5<sup>2</sup> g</p>"), ["5^g and 5² g"]);
    assert_eq!(words("<p>5 <img alt='µ'>l</p>"), ["5 µl"]);
    assert_eq!(lines_refused("<p>5 <img src='mu.gif'>l</p>"), [1]);
    assert_eq!(words("<p>&lt;!-- Add <input value=5> g</p>"), ["<! -- Add 5 g"]);
}
