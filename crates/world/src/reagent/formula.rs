//! Chemical formulas, and the water of crystallisation that a name states.

pub(super) const WATER_GRAMS_PER_MOL: f64 = 18.015;

/// Standard atomic weights, of the elements that a laboratory's shelves hold.
#[rustfmt::skip]
const ELEMENTS: &[(&str, f64)] = &[
    ("H", 1.008), ("Li", 6.94), ("Be", 9.012), ("B", 10.81), ("C", 12.011), ("N", 14.007),
    ("O", 15.999), ("F", 18.998), ("Na", 22.99), ("Mg", 24.305), ("Al", 26.982), ("Si", 28.085),
    ("P", 30.974), ("S", 32.06), ("Cl", 35.45), ("K", 39.098), ("Ca", 40.078), ("Ti", 47.867),
    ("V", 50.942), ("Cr", 51.996), ("Mn", 54.938), ("Fe", 55.845), ("Co", 58.933), ("Ni", 58.693),
    ("Cu", 63.546), ("Zn", 65.38), ("Ga", 69.723), ("Ge", 72.63), ("As", 74.922), ("Se", 78.971),
    ("Br", 79.904), ("Rb", 85.468), ("Sr", 87.62), ("Zr", 91.224), ("Mo", 95.95), ("Ru", 101.07),
    ("Pd", 106.42), ("Ag", 107.868), ("Cd", 112.414), ("Sn", 118.71), ("Sb", 121.76),
    ("Te", 127.6), ("I", 126.904), ("Cs", 132.905), ("Ba", 137.327), ("La", 138.905),
    ("Ce", 140.116), ("Gd", 157.25), ("W", 183.84), ("Os", 190.23), ("Pt", 195.084),
    ("Au", 196.967), ("Hg", 200.592), ("Pb", 207.2), ("Bi", 208.98),
];

#[rustfmt::skip]
const HYDRATES: &[(&str, f64)] = &[
    ("anhydrous", 0.0), ("anhydr", 0.0), ("anhyd", 0.0), ("anh", 0.0), ("hemihydrate", 0.5),
    ("monohydrate", 1.0), ("sesquihydrate", 1.5), ("dihydrate", 2.0), ("hemipentahydrate", 2.5),
    ("trihydrate", 3.0), ("tetrahydrate", 4.0), ("pentahydrate", 5.0), ("hexahydrate", 6.0),
    ("heptahydrate", 7.0), ("octahydrate", 8.0), ("nonahydrate", 9.0), ("decahydrate", 10.0),
    ("dodecahydrate", 12.0), ("octadecahydrate", 18.0),
];

/// What may stand between a salt and its water.
const JOINERS: &[char] = &['·', '•', '∙', '⋅', '・', '.', '*', '×', '-', '–', '(', ','];

/// Of a formula like `Ca(NO3)2·4H2O`, in which case matters.
pub(super) fn grams_per_mol(formula: &str) -> Option<f64> {
    let (salt, waters) = parted(formula)?;
    let (mut sum, mut outer, mut rest) = (0.0, Vec::new(), salt);
    while let Some(first) = rest.chars().next() {
        let (grams, length) = match first {
            '(' | '[' => {
                outer.push(std::mem::take(&mut sum));
                rest = &rest[1..];
                continue;
            }
            ')' | ']' => (std::mem::replace(&mut sum, outer.pop()?), 1),
            _ => {
                let fitting = ELEMENTS.iter().filter(|(symbol, _)| rest.starts_with(symbol));
                let (symbol, grams) = fitting.max_by_key(|(symbol, _)| symbol.len())?;
                (*grams, symbol.len())
            }
        };
        let after = rest[length..].trim_start_matches(|own: char| own.is_ascii_digit());
        let count = match &rest[length..rest.len() - after.len()] {
            "" => 1,
            // Nobody writes a count of one, and a zero here is a mistyped O.
            digits => digits.parse::<u8>().ok().filter(|n| *n > 1 && !digits.starts_with('0'))?,
        };
        sum += grams * f64::from(count);
        rest = after;
    }
    (outer.is_empty() && sum > 0.0).then_some(sum + waters * WATER_GRAMS_PER_MOL)
}

/// `MgSO4·7H2O` as `MgSO4` and 7.
pub(super) fn parted(formula: &str) -> Option<(&str, f64)> {
    let Some((salt, water)) = formula.split_once('·') else { return Some((formula, 0.0)) };
    match water.strip_suffix("H2O")? {
        "" => Some((salt, 1.0)),
        count => Some((salt, count.parse().ok().filter(|count| (0.0..=30.0).contains(count))?)),
    }
}

pub(super) fn joined(salt: &str, waters: f64) -> String {
    match waters {
        0.0 => salt.into(),
        1.0 => format!("{salt}·H2O"),
        _ => format!("{salt}·{waters}H2O"),
    }
}

/// The word of a name that is a formula, and not initials like PBS or a label like P2.
pub(super) fn within(name: &str) -> Option<&str> {
    let is_compound = |word: &&str| {
        let capitals = word.chars().filter(char::is_ascii_uppercase).count();
        let is_salt = ["O", "Cl", "Br", "F", "I", "S", "N"].iter().any(|own| word.contains(own));
        let starts = |own: &str| word.trim_start_matches('(').starts_with(own);
        let has_cation = word.chars().nth(1).is_some_and(|own| own.is_ascii_lowercase())
            || ["K", "H", "NH4", "VO"].into_iter().any(starts);
        let is_organic = word.starts_with('C') && word.contains('H');
        let has_count = word.contains(|own: char| own.is_ascii_digit());
        let is_plain = has_count || word.contains(|own: char| own.is_ascii_lowercase());
        capitals > 1 && is_plain && ((has_cation && is_salt) || (is_organic && has_count))
    };
    let mut formulas = name.split([' ', ',']).filter(is_compound);
    formulas.next().filter(|word| grams_per_mol(word).is_some() && formulas.next().is_none())
}

/// The name without its words for water of crystallisation, and how many molecules they state.
pub(super) fn take_hydrate(name: &str) -> Option<(String, f64)> {
    let lower = name.to_ascii_lowercase();
    let is_letter = |own: char| own.is_ascii_alphabetic();
    let without =
        |from: usize, to: usize| format!("{} {}", &name[..from], name[to..].trim_matches(')'));
    let counted = ["h2o", "h20", "hydrate"].into_iter().find_map(|water| {
        let at = lower.rfind(water)?;
        let end = at + water.len();
        let before = name[..at].trim_end_matches(if water == "hydrate" { '-' } else { ' ' });
        let (salt, waters) = count_before(before, water != "hydrate")?;
        (!lower[end..].starts_with(char::is_alphanumeric)).then(|| (without(salt, end), waters))
    });
    let worded = |name: &str| {
        let lower = name.to_ascii_lowercase();
        HYDRATES.iter().find_map(|&(word, waters)| {
            let (at, end) = lower.find(word).map(|at| (at, at + word.len()))?;
            let is_whole =
                !lower[..at].ends_with(is_letter) && !lower[end..].starts_with(is_letter);
            let rest = [name[..at].trim_end_matches('('), name[end..].trim_start_matches(')')];
            is_whole.then(|| (rest.join(" "), waters))
        })
    };
    counted.or_else(|| worded(name))
}

/// Where the salt ends in the text that comes before `H2O`, and the count that follows it.
fn count_before(text: &str, may_be_bare: bool) -> Option<(usize, f64)> {
    let is_digit = |own: char| own.is_ascii_digit();
    let mut head = text.trim_end_matches(is_digit);
    let mut count = &text[head.len()..];
    // Where the dot has been lost, as in MgSO47H2O, the first digit is the salt's.
    let is_run_on =
        head.ends_with(|own: char| (own.is_ascii_alphabetic() && own != 'x') || own == ')');
    if is_run_on && !count.is_empty() {
        (head, count) = text.split_at(head.len() + 1);
    }
    // The dot of CuSO4.5H2O is a joiner, and that of CdCl2·2.5H2O a decimal point.
    if let Some(whole) = head.strip_suffix('.').filter(|_| count == "5") {
        let salt = whole.trim_end_matches(is_digit);
        if salt.len() < whole.len() && (salt.ends_with(JOINERS) || salt.ends_with([' ', 'x'])) {
            (head, count) = text.split_at(salt.len());
        }
    }
    let half = head.strip_suffix('½').or(head.strip_suffix("1/").filter(|_| count == "2"));
    let head = half.unwrap_or(head).trim_end();
    let by_x = head.strip_suffix(['x', 'X']).filter(|salt| !salt.ends_with(['a', 'e', 'i']));
    let salt = by_x.unwrap_or(head.trim_end_matches(JOINERS)).trim_end();
    let waters = match count {
        _ if half.is_some() => 0.5,
        "" if may_be_bare && (salt.len() < head.len() || is_run_on) => 1.0,
        _ => count.parse().ok().filter(|count| (0.5..=24.0).contains(count))?,
    };
    (!salt.is_empty()).then_some((salt.len(), waters))
}
