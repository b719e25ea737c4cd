//! Numbers written in digits.

const FRACTIONS: &[(char, f64)] = &[
    ('½', 0.5),
    ('¼', 0.25),
    ('¾', 0.75),
    ('⅓', 1.0 / 3.0),
    ('⅔', 2.0 / 3.0),
    ('⅕', 0.2),
    ('⅛', 0.125),
    ('⅒', 0.1),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

fn digits(chars: &[char], from: usize) -> usize {
    chars.iter().skip(from).take_while(|c| c.is_ascii_digit()).count()
}

fn spells(chars: &[char], from: usize, word: &str) -> bool {
    word.chars().enumerate().all(|(at, letter)| chars.get(from + at) == Some(&letter))
}

fn past_spaces(chars: &[char], from: usize) -> usize {
    from + chars.iter().skip(from).take(3).take_while(|c| c.is_whitespace()).count()
}

/// How many characters an unsigned number at the start takes, and its value. `is_listed` says that
/// it comes straight after a number and a comma, as the 2 of "1,2,3" does.
pub(super) fn number(chars: &[char], may_be_point: bool, is_listed: bool) -> Option<(usize, f64)> {
    let first = *chars.first()?;
    if let Some((_, value)) = FRACTIONS.iter().find(|(mark, _)| *mark == first) {
        return Some((1, *value));
    }
    let whole = digits(chars, 0);
    if whole == 0 && !(may_be_point && first == '.' && digits(chars, 1) > 0) {
        return None;
    }
    let (mut at, mut written) = (whole, chars[..whole].iter().collect::<String>());
    while (1..=3).contains(&whole) && first != '0' && !is_listed && parts_thousands(chars, at) {
        written.extend(&chars[at + 1..at + 4]);
        at += 4;
    }
    let decimals = digits(chars, at + 1);
    let is_point = match chars.get(at) {
        Some('.' | '·' | '．') => true,
        Some(',') => first == '0' || !(is_listed || list_goes_on(chars, at + 1 + decimals)),
        _ => false,
    };
    if is_point && decimals > 0 {
        written.push('.');
        written.extend(&chars[at + 1..=at + decimals]);
        at += 1 + decimals;
    }
    let value: f64 = written.parse().ok()?;
    if let Some((end, power)) = power_of_ten(chars, at, &written) {
        return Some((end, power));
    }
    let below = digits(chars, at + 1);
    let end = at + 1 + below;
    let is_whole = at == whole && !(chars.get(end) == Some(&'.') && digits(chars, end + 1) > 0);
    if matches!(chars.get(at), Some('/' | '⁄')) && below > 0 && is_whole {
        let (end, divisor) = match parts_thousands(chars, end) {
            true => (end + 4, chars[at + 1..end + 4].iter()),
            false => (end, chars[at + 1..end].iter()),
        };
        let divisor: f64 =
            divisor.filter(|c| c.is_ascii_digit()).collect::<String>().parse().ok()?;
        return Some((end, value / divisor));
    }
    Some((at, value))
}

fn parts_thousands(chars: &[char], at: usize) -> bool {
    let next_mark = chars.get(at + 4).filter(|_| digits(chars, at + 5) > 0);
    digits(chars, at + 1) == 3
        && match chars[at] {
            ',' | '\'' | '’' | '\u{2009}' | '\u{202f}' => true,
            // No number of its own begins with a nought.
            ' ' | '\u{a0}' => chars[at + 1] == '0',
            // As in 1.000.000 and 1.234,5.
            '.' => {
                next_mark == Some(&',')
                    && digits(chars, at + 5) < 3
                    && chars.get(at + 6) != Some(&'.')
                    || next_mark == Some(&'.') && digits(chars, at + 5) == 3
                    || at >= 4 && chars[at - 4] == '.'
            }
            _ => false,
        }
}

/// As after the "1,2" of "1,2,3" and of "1,2 and 3".
fn list_goes_on(chars: &[char], at: usize) -> bool {
    let number_at = |from: usize| digits(chars, from) > 0;
    let whole_at = |from: usize| {
        let end = from + digits(chars, from);
        number_at(from) && !(chars.get(end) == Some(&',') && number_at(end + 1))
    };
    (spells(chars, at, ",") && number_at(at + 1))
        || (spells(chars, at, " and ") && whole_at(at + 5))
}

/// The end and the value of 10^6, 2.5 × 10⁻³ and 1e6, whose first number ends at `at`.
fn power_of_ten(chars: &[char], at: usize, first: &str) -> Option<(usize, f64)> {
    let signed = |from: usize| {
        let sign = chars.get(from).filter(|c| matches!(c, '-' | '−' | '–' | '+'));
        let from = from + usize::from(sign.is_some());
        let end = from + digits(chars, from);
        let size: i32 = chars.get(from..end)?.iter().collect::<String>().parse().ok()?;
        Some((end, if sign.is_some_and(|c| *c != '+') { -size } else { size }))
    };
    let exponent = |from: usize| {
        if chars.get(from) == Some(&'^') {
            return signed(from + 1);
        }
        let is_negative = chars.get(from) == Some(&'⁻');
        let from = from + usize::from(is_negative);
        let raised = |c: &char| SUPERSCRIPTS.chars().position(|own| own == *c);
        let found: Vec<_> = chars.iter().skip(from).take(2).map_while(raised).collect();
        // A raised nought is a degree sign.
        (*found.first()? != 0 && found.get(1).is_none_or(|_| found[0] == 1)).then_some(())?;
        let size = found.iter().fold(0, |size, digit| 10 * size + *digit as i32);
        Some((from + found.len(), if is_negative { -size } else { size }))
    };
    let cross = past_spaces(chars, at);
    let ten = past_spaces(chars, cross + 1);
    let (mantissa, (end, exponent)) = match chars.get(cross) {
        Some('x' | 'X' | '×' | '*' | '·') if spells(chars, ten, "10") => {
            (first, exponent(ten + 2)?)
        }
        Some('e' | 'E') if cross == at => (
            first,
            signed(at + 1).filter(|(end, _)| !chars.get(*end).is_some_and(|c| c.is_uppercase()))?,
        ),
        _ if first == "10" => ("1", exponent(at)?),
        _ => return None,
    };
    Some((end, format!("{mantissa}e{exponent}").parse().ok()?))
}
