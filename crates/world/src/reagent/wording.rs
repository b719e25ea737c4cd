//! What the words round a substance's name say about it.

pub(super) const DISSOLVED: &[&str] =
    &["solution", "solutions", "soln", "aqueous", "aq", "dissolved"];
pub(super) const DRY: &[&str] = &[
    "powdered",
    "solid",
    "dry",
    "dried",
    "dehydrated",
    "granulated",
    "ground",
    "lyophilized",
    "lyophilised",
];

/// Each of these means water by itself, as do `dH2O`, `ddH20` and the like.
const WATERS: &str = "water aqua di ddi mq milliq milli millipore nanopure ultrapure demi ddw dw \
    nfw dih2o";
/// These say how pure it is.
const PURITIES: &str = "q distilled dist dest destilled bidistilled bidest double doubly twice \
    triple glass deionized deionised de ionized ionised demineralized demineralised purified pure \
    ultra nano ro reverse osmosis sterile sterilized sterilised autoclaved filtered filter clean \
    fresh nuclease rnase dnase rnase/dnase dnase/rnase rnaase dna rna endotoxin free depc treated \
    molecular biology mol bio pcr hplc lc ms lc/ms lab laboratory reagent analytical culture cell \
    tissue grade quality type i ii 1 18 18.2 mω mohm megaohm d dd nf plain elga and";

const TEMPERATURES: &[(&str, f64)] = &[
    ("boiling", 100.0),
    ("hot", 80.0),
    ("molten", 55.0),
    ("warm", 40.0),
    ("warmed", 40.0),
    ("lukewarm", 35.0),
    ("tepid", 30.0),
    ("cool", 15.0),
    ("iced", 1.0),
    ("icy", 1.0),
    ("ice", 1.0),
    ("cold", 5.0),
    ("chilled", 5.0),
    ("refrigerated", 5.0),
];

/// Each with its sRGB as a powder and its absorbance per metre as a liquid.
const COLOURS: &[(&str, [u8; 3], [f64; 3])] = &[
    ("red", [196, 44, 40], [2.0, 75.0, 70.0]),
    ("pink", [236, 150, 180], [1.0, 26.0, 13.0]),
    ("orange", [236, 130, 36], [1.0, 26.0, 95.0]),
    ("amber", [214, 150, 50], [4.0, 20.0, 70.0]),
    ("yellow", [236, 208, 56], [0.5, 4.0, 75.0]),
    ("golden", [220, 180, 70], [2.0, 10.0, 50.0]),
    ("green", [66, 156, 76], [55.0, 8.0, 48.0]),
    ("cyan", [60, 190, 200], [55.0, 6.0, 4.0]),
    ("blue", [48, 98, 200], [75.0, 30.0, 2.0]),
    ("purple", [120, 56, 156], [26.0, 80.0, 12.0]),
    ("violet", [130, 80, 190], [30.0, 70.0, 7.0]),
    ("magenta", [200, 50, 160], [6.0, 75.0, 12.0]),
    ("brown", [140, 94, 56], [24.0, 52.0, 100.0]),
    ("grey", [140, 140, 144], [22.0, 22.0, 22.0]),
    ("gray", [140, 140, 144], [22.0, 22.0, 22.0]),
    ("black", [34, 32, 32], [140.0, 140.0, 140.0]),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Strength {
    Molar(f64),
    GramsPer100Ml(f64),
    Percent(f64),
    PercentByMass(f64),
    Normal(f64),
    /// As in 10X.
    Times(f64),
    Saturated,
}

/// With plain digits and letters for subscripts and the micro sign.
pub(super) fn plain(text: &str) -> String {
    let plain = |letter: char| match letter {
        '₀'..='₉' => char::from(b'0' + (letter as u32 - '₀' as u32) as u8),
        'µ' | 'μ' => 'u',
        other => other,
    };
    text.chars().map(plain).collect()
}

/// Whether it is pure water at room temperature, however that is spelt.
pub fn is_water(name: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split(' ').any(|own| own == word);
    let is_noun = |word: &str| {
        let prefix = word.strip_suffix("h2o").or(word.strip_suffix("h20"));
        let prefix = prefix.or(word.strip_suffix("water")).map(|own| own.trim_end_matches('.'));
        let is_purity = |own: &str| is_in("s sd sdd ddd m n up", own) || is_in(PURITIES, own);
        is_in(WATERS, word)
            || prefix.is_some_and(|own| own.is_empty() || is_in(WATERS, own) || is_purity(own))
    };
    let words = words(name);
    words.iter().any(|word| is_noun(word))
        && words.iter().all(|word| is_noun(word) || is_in(PURITIES, word))
}

/// A comma between digits is a decimal point, unless it parts thousands.
fn with_points(text: &str) -> String {
    let mut parts = text.split(',');
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits = part.chars().take_while(char::is_ascii_digit).count();
        let whole = &out[out.trim_end_matches(|own: char| own.is_ascii_digit()).len()..];
        let is_locant = part[digits..].starts_with('-');
        out += match digits {
            _ if digits == 0 || whole.is_empty() || is_locant => ",",
            3 if whole != "0" => "",
            _ => ".",
        };
        out += part;
    }
    out
}

/// Lower-case words and numbers. A number is split from a unit that follows it.
pub(super) fn words(text: &str) -> Vec<String> {
    const RESPELT: &[(&str, &str)] = &[
        ("sulph", "sulf"),
        ("colour", "color"),
        ("%", " % "),
        ("×", "x"),
        ("'s", ""),
        ("’s", ""),
        (" / ", "/"),
        ("di-sodium", "disodium"),
        ("di-potassium", "dipotassium"),
        ("tri-sodium", "trisodium"),
        ("-basic", "basic"),
    ];
    let mut text = with_points(&plain(&text.to_lowercase()));
    for (written, meant) in RESPELT {
        if text.contains(written) {
            text = text.replace(written, meant);
        }
    }
    let pieces = text.split(|letter: char| !(letter.is_alphanumeric() || "./%".contains(letter)));
    pieces
        .flat_map(|piece| {
            let piece = piece.trim_end_matches('.');
            let digits = piece.find(|letter: char| !(letter.is_ascii_digit() || letter == '.'));
            <[&str; 2]>::from(piece.split_at(digits.unwrap_or(0)))
        })
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

pub(super) fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// The word for how warm it is, and the temperature that is taken for it.
pub(super) fn temperature(words: &[String]) -> Option<(&'static str, f64)> {
    TEMPERATURES.iter().copied().find(|(word, _)| has_any(words, &[word]))
}

pub(super) fn colour(words: &[String]) -> Option<([u8; 3], [f64; 3])> {
    let named = |word: &String| COLOURS.iter().find(|(name, ..)| name == word);
    words.iter().find_map(named).map(|&(_, srgb, absorbance)| (srgb, absorbance))
}

/// As in "pH 4 buffer".
pub(super) fn ph(words: &[String]) -> Option<f64> {
    let stated = words.iter().enumerate().find_map(|(at, word)| match word.strip_prefix("ph")? {
        "" => words.get(at + 1)?.parse().ok(),
        joined => joined.parse().ok(),
    });
    stated.filter(|ph| (1.5..=12.5).contains(ph))
}

pub(super) fn strength(words: &[String]) -> Option<Strength> {
    let stated = words.windows(2).find_map(|pair| {
        let number = pair[0].parse().ok().filter(|n: &f64| n.is_finite() && *n > 0.0)?;
        match pair[1].as_str() {
            "m" | "molar" | "mol/l" | "mol/dm3" => Some(Strength::Molar(number)),
            "mm" | "mmol/l" => Some(Strength::Molar(number / 1e3)),
            "um" | "umol/l" => Some(Strength::Molar(number / 1e6)),
            "nm" | "nmol/l" => Some(Strength::Molar(number / 1e9)),
            "n" | "normal" => Some(Strength::Normal(number)),
            "x" => Some(Strength::Times(number)),
            "g/ml" => Some(Strength::GramsPer100Ml(number * 100.0)),
            "g/l" | "mg/ml" | "ug/ul" => Some(Strength::GramsPer100Ml(number / 10.0)),
            "mg/l" | "ug/ml" | "ng/ul" | "ppm" => Some(Strength::GramsPer100Ml(number / 1e4)),
            "proof" => Some(Strength::Percent(number / 2.0)),
            "%" | "percent" if has_any(words, &["w/w"]) => Some(Strength::PercentByMass(number)),
            "%" | "percent" if has_any(words, &["w/v"]) => Some(Strength::GramsPer100Ml(number)),
            "%" | "percent" => Some(Strength::Percent(number)),
            _ => None,
        }
    });
    stated.or(has_any(words, &["saturated"]).then_some(Strength::Saturated))
}
