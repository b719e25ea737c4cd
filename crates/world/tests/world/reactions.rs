use labwright_world::Hue::{self, *};
use labwright_world::Mixture;

use crate::chemistry::{grams, ml, near, settled, together};

fn mixed(parts: &[(&str, f64)]) -> Mixture {
    parts.iter().map(|&(name, amount)| ml(name, amount)).fold(Mixture::default(), together)
}

/// What is mixed, its colour, and whether it is cloudy.
type Case<'a> = (&'a [(&'a str, f64)], Hue, bool);

fn show(cases: &[Case]) {
    let wrong = cases.iter().filter_map(|&(parts, hue, cloudy)| {
        let all = mixed(parts);
        let seen = (all.hue(), all.appearance().cloudiness > 0.5);
        (seen != (hue, cloudy)).then(|| format!("{parts:?} is {seen:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn indicators_change_over_their_ranges() {
    for (indicator, low, acid, high, base) in [
        ("phenolphthalein", 8, Colourless, 10, Pink),
        ("methyl orange", 3, Red, 5, Yellow),
        ("methyl red", 4, Red, 7, Yellow),
        ("bromothymol blue", 6, Yellow, 8, Blue),
        ("bromocresol green", 3, Yellow, 6, Blue),
        ("thymolphthalein", 9, Colourless, 11, Blue),
        ("litmus", 4, Red, 9, Blue),
        ("universal indicator", 2, Red, 7, Green),
    ] {
        for (ph, hue) in [(low, acid), (high, base)] {
            let all = mixed(&[(&format!("pH {ph} buffer"), 25.0), (indicator, 0.15)]);
            near(all.ph().unwrap(), ph.into(), 0.01);
            assert_eq!(all.hue(), hue, "{indicator} at pH {ph}");
        }
    }
}

#[test]
fn insoluble_salts_come_down_and_soluble_ones_do_not() {
    show(&[
        (&[("0.1 M AgNO3", 5.0), ("0.1 M NaCl", 5.0)], White, true),
        (&[("0.1 M lead nitrate", 5.0), ("0.1 M KI", 15.0)], Yellow, true),
        (&[("0.1 M BaCl2", 5.0), ("0.1 M MgSO4", 5.0)], White, true),
        (&[("0.2 M CaCl2", 5.0), ("0.2 M Na2CO3", 5.0)], White, true),
        (&[("0.2 M CaCl2", 5.0), ("0.2 M Na2CO3", 5.0), ("1 M HCl", 5.0)], Colourless, false),
        (&[("0.1 M NaCl", 5.0), ("0.1 M KNO3", 5.0)], Colourless, false),
        // Under the solubility product, which is 1e-8.
        (&[("1 mM lead nitrate", 5.0), ("2 mM KI", 5.0)], Colourless, false),
        (&[("0.1 M CuSO4", 5.0)], Blue, false),
        (&[("0.1 M CuSO4", 5.0), ("0.1 M NaOH", 10.0)], Blue, true),
        (&[("0.1 M FeCl3", 5.0), ("1 M NaOH", 2.0)], Brown, true),
        (&[("0.1 M ZnSO4", 5.0), ("1 M NaOH", 1.0)], White, true),
        (&[("0.1 M ZnSO4", 5.0), ("1 M NaOH", 10.0)], Colourless, false),
    ]);
}

#[test]
fn colours_come_and_go_with_their_reactions() {
    show(&[
        (&[("0.01 M FeCl3", 5.0), ("0.1 M KSCN", 5.0)], Red, false),
        (&[("0.1 M CuSO4", 5.0), ("1 M ammonia", 10.0)], Blue, false),
        (&[("water", 20.0), ("iodine solution", 0.2)], Yellow, false),
        (&[("water", 20.0), ("iodine solution", 0.2), ("starch solution", 1.0)], Blue, false),
        (&[("0.01 M iodine", 5.0), ("0.02 M thiosulfate", 5.1)], Colourless, false),
        // One permanganate oxidises five of iron.
        (&[("0.01 M FeSO4", 25.0), ("H2SO4", 10.0), ("0.002 M KMnO4", 24.9)], Colourless, false),
        (&[("0.01 M FeSO4", 25.0), ("H2SO4", 10.0), ("0.002 M KMnO4", 25.3)], Pink, false),
        (&[("blue dye solution", 20.0), ("bleach", 1.0)], Colourless, false),
    ]);
}

#[test]
fn benedicts_test_needs_heat_and_keeps_its_colour() {
    let test = |sugar| mixed(&[("Benedict's reagent", 1.0), (sugar, 10.0)]);
    assert_eq!(test("glucose solution").hue(), Blue);
    assert_eq!(test("hot sucrose solution").hue(), Blue);
    let mut heated = test("hot glucose solution");
    heated.advance(1.0, 0.0);
    heated.set_celsius(22.0);
    assert!([Orange, Red].contains(&heated.hue()));
}

#[test]
fn a_metal_takes_up_base_and_the_contents_stay_what_went_in() {
    let after = |base| mixed(&[("0.1 M CuSO4", 10.0), ("0.1 M NaOH", base)]);
    // Half is down, and the 0.025 M that is left is saturated: pH = 14 - (19.3 - 1.6) / 2.
    near(after(10.0).ph().unwrap(), 5.15, 0.02);
    // 1 mmol of hydroxide is over, in 40 mL.
    near(after(30.0).ph().unwrap(), 12.4, 0.02);
    assert_eq!((after(30.0).portions().len(), after(30.0).undissolved_grams()), (2, 0.0));
}

#[test]
fn absorbance_is_linear_in_concentration_and_path() {
    // Handbook molar absorptivities, in litres a mole a centimetre.
    for (name, molar, nanometres, absorptivity) in
        [("KMnO4", 4e-4, 525.0, 2400.0), ("CuSO4", 0.1, 810.0, 12.0), ("CoCl2", 0.2, 510.0, 4.8)]
    {
        let stock = format!("{molar} M {name}");
        for share in [1.0, 0.5, 0.1, 0.01] {
            let diluted = mixed(&[(&stock, 10.0 * share), ("water", 10.0 * (1.0 - share))]);
            let expected = absorptivity * molar * share;
            near(diluted.absorbance(nanometres, 1.0), expected, 0.002 * expected);
            near(diluted.absorbance(nanometres, 0.2), 0.2 * expected, 0.002 * expected);
        }
    }
    let weighed = settled(grams("CuSO4·5H2O", 2.497), ml("water", 99.08));
    near(weighed.absorbance(810.0, 1.0), 1.2, 0.005);
    assert!(weighed.absorbance(450.0, 1.0) < 0.02);
    near(ml("water", 3.0).absorbance(600.0, 1.0), 0.0, 0.0);
    near(ml("cell suspension", 3.0).absorbance(600.0, 1.0), 0.6, 0.05);
}
