//! What the words round a substance's name say about it.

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
    Saturated,
}

/// Lower-case words and numbers. A number is split from a unit that follows it.
pub(super) fn words(text: &str) -> Vec<String> {
    let plain = |letter: char| match letter {
        '₀'..='₉' => char::from(b'0' + (letter as u32 - '₀' as u32) as u8),
        'µ' | 'μ' => 'u',
        other => other,
    };
    let text: String = text.to_lowercase().chars().map(plain).collect();
    let text = text.replace("sulph", "sulf").replace("colour", "color").replace('%', " % ");
    let text = text.replace("'s", "").replace("’s", "");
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
    let stated = words.windows(2).find(|pair| pair[0] == "ph")?;
    stated[1].parse().ok().filter(|ph| (1.5..=12.5).contains(ph))
}

pub(super) fn strength(words: &[String]) -> Option<Strength> {
    let stated = words.windows(2).find_map(|pair| {
        let number = pair[0].parse().ok().filter(|n: &f64| n.is_finite() && *n > 0.0)?;
        match pair[1].as_str() {
            "m" | "molar" | "mol/l" | "mol/dm3" => Some(Strength::Molar(number)),
            "mm" | "mmol/l" => Some(Strength::Molar(number / 1e3)),
            "um" | "umol/l" => Some(Strength::Molar(number / 1e6)),
            "g/l" | "mg/ml" => Some(Strength::GramsPer100Ml(number / 10.0)),
            "%" | "percent" => Some(Strength::Percent(number)),
            _ => None,
        }
    });
    stated.or(has_any(words, &["saturated"]).then_some(Strength::Saturated))
}
