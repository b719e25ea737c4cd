use super::*;

const SIZE: [usize; 2] = [300, 150];

/// A camera that looks squarely at a card, on which a pixel is a quarter of a millimetre.
fn card(lines: &[&str], [paper, ink]: [[u8; 3]; 2]) -> (Picture, Surface) {
    let mut sheet = Sheet::from_fn(SIZE[0], SIZE[1], |_, _| 0.0);
    for (row, line) in lines.iter().enumerate() {
        let left = (SIZE[0] as f32 - glyphs::width(line, 40.0)) / 2.0 + 9.0;
        glyphs::write(&mut sheet, line, 40.0, [left, 55.0 + 40.0 * row as f32]);
    }
    let blend = |cover: &f32| {
        let cover = cover.min(1.0);
        [0, 1, 2]
            .map(|at| (f32::from(paper[at]) * (1.0 - cover) + f32::from(ink[at]) * cover) as u8)
    };
    let picture = Picture {
        width: SIZE[0] as u32,
        height: SIZE[1] as u32,
        rgb: sheet.cells.iter().flat_map(blend).collect(),
        depth: Vec::new(),
        intrinsics: [4000.0, 4000.0, 149.5, 74.5],
        base_from_camera: glamx::DPose3::IDENTITY,
        masks: None,
    };
    (picture, Surface::Flat { centre: DVec3::Z, right: DVec3::X * 0.036, up: DVec3::Y * -0.018 })
}

#[test]
fn a_label_is_most_like_its_own_words() {
    let texts = ["water", "hot water", "0.1 M HCl", "0.1 M NaOH", "1 M NaOH"].map(String::from);
    let labels: [&[&str]; 5] =
        [&["water"], &["hot", "water"], &["0.1 M HCl"], &["0.1 M", "NaOH"], &["1 M NaOH"]];
    for (at, lines) in labels.iter().enumerate() {
        let (picture, surface) = card(lines, [[235; 3], [20; 3]]);
        let scores = likeness(&picture, &surface, Ink::Dark, &texts);
        let is_beaten = |own: usize| own == at || scores[own] < scores[at] - 0.03;
        assert!(scores[at] > 0.8 && (0..texts.len()).all(is_beaten), "{lines:?}: {scores:?}");
    }
    let (blank, surface) = card(&[], [[235; 3], [20; 3]]);
    assert_eq!(likeness(&blank, &surface, Ink::Dark, &texts), [0.0; 5]);
}

#[test]
fn a_display_is_read() {
    for text in ["-10.38 g", "ON 57/60°C", "900 µL"] {
        let (picture, surface) = card(&[text], [[10; 3], [90, 250, 180]]);
        let (read, _) = read(&picture, &surface, Ink::Lit, "0123456789.-/ONF°CgµL");
        assert_eq!(read, text.replace(' ', ""));
    }
}
