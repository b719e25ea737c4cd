use labwright_world::Dosed::{ByMass, ByVolume, Unsaid};
use labwright_world::Reagent;
use labwright_world::reagent::Phase::{Liquid, Powder};

#[test]
fn a_name_gives_its_phase_and_substance() {
    for (name, dosed, phase, known_as) in [
        ("Distilled Water", ByMass, Liquid, Some("water")),
        ("table salt", ByVolume, Powder, Some("sodium chloride")),
        ("salt water", ByMass, Liquid, Some("sodium chloride")),
        ("water with salt", ByMass, Liquid, Some("sodium chloride")),
        ("crushed ice", ByMass, Liquid, None),
        ("sugar crystals", Unsaid, Powder, Some("sucrose")),
        ("sugar syrup", ByMass, Liquid, Some("syrup")),
        ("baking soda", ByVolume, Powder, Some("sodium bicarbonate")),
        ("baking soda solution", ByMass, Liquid, Some("sodium bicarbonate")),
        ("club soda", ByMass, Liquid, Some("soda water")),
        ("solution of copper(II) sulphate", Unsaid, Liquid, Some("copper sulfate")),
        ("CuSO₄", ByMass, Powder, Some("copper sulfate")),
        ("CuSO4", ByVolume, Liquid, Some("copper sulfate")),
        ("CuSO4 crystals", ByVolume, Powder, Some("copper sulfate")),
        ("copper sulfate pentahydrate", ByMass, Powder, Some("copper sulfate")),
        ("iron (III) chloride", ByMass, Powder, Some("iron(III) chloride")),
        ("99% NaCl", ByMass, Powder, Some("sodium chloride")),
        ("0.9% NaCl", ByMass, Liquid, Some("sodium chloride")),
        ("apple cider vinegar", ByMass, Liquid, Some("vinegar")),
        ("milk powder", ByMass, Powder, None),
        ("powdered milk", ByMass, Powder, None),
        ("mango juice", ByMass, Liquid, None),
        ("tin sulfate", ByMass, Powder, None),
        ("tin sulfate", ByVolume, Liquid, None),
        ("tartaric acid", ByMass, Powder, None),
        ("unobtainium", ByMass, Powder, None),
        ("unobtainium solution", ByMass, Liquid, None),
        ("unobtainium", Unsaid, Liquid, None),
        ("starch indicator", ByVolume, Liquid, Some("starch")),
        ("Benedict’s solution", ByVolume, Liquid, Some("Benedict's reagent")),
        ("Pb(NO3)2", ByMass, Powder, Some("lead nitrate")),
        ("", Unsaid, Liquid, None),
    ] {
        let found = Reagent::look_up(name, dosed);
        assert_eq!((found.reagent.phase, found.known_as), (phase, known_as), "{name}");
        assert_eq!(found.reagent.name, name);
        assert!(known_as.is_some() || found.assumptions[0].contains("g/mL"), "{name}");
    }
}

#[test]
fn words_for_warmth_set_the_temperature_and_are_stated() {
    for (name, celsius) in [("hot water", 80.0), ("ice-cold water", 1.0), ("chilled gin", 5.0)] {
        let found = Reagent::look_up(name, ByVolume);
        assert_eq!(found.reagent.celsius, celsius);
        assert!(found.assumptions[0].contains(&format!("{celsius} °C")));
    }
    assert!(Reagent::look_up("water", ByVolume).assumptions.is_empty());
}

#[test]
fn strengths_give_handbook_densities() {
    for (name, density) in [
        ("1 M NaCl", 1.038),
        ("1000mM NaCl", 1.038),
        ("saturated salt solution", 1.20),
        ("1 mol/L HCl", 1.016),
        ("1M NaOH", 1.040),
    ] {
        let found = Reagent::look_up(name, ByVolume).reagent.grams_per_ml;
        assert!((found / density - 1.0).abs() < 0.02, "{name}: {found}");
    }
}

#[test]
fn a_colour_word_tints_only_what_has_no_colour_of_its_own() {
    let absorbance = |name| Reagent::look_up(name, ByVolume).reagent.absorbance_per_m;
    let [red, green, blue] = absorbance("red water");
    assert!(red < green.min(blue) / 10.0);
    assert_eq!(absorbance("blue CuSO4 solution"), absorbance("CuSO4 solution"));
    assert_eq!(absorbance("white rum"), [0.0; 3]);
    assert_eq!(absorbance("red dye solution"), absorbance("red water"));
    assert_eq!(absorbance("red food colouring"), absorbance("red water").map(|own| own * 100.0));
    assert_ne!(absorbance("red food colouring"), absorbance("blue food colouring"));
}

#[test]
fn a_reagent_survives_its_file() {
    for name in ["water", "KMnO4", "0.1 M citric acid", "red cabbage juice", "milk", "sand"] {
        let reagent = Reagent::look_up(name, ByMass).reagent;
        assert_eq!(toml::from_str(&toml::to_string(&reagent).unwrap()), Ok(reagent));
    }
}
