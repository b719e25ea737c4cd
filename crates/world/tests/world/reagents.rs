use labwright_world::Dosed::{ByMass, ByVolume, Unsaid};
use labwright_world::reagent::Phase::{Liquid, Powder};
use labwright_world::reagent::is_water;
use labwright_world::{Mixture, Reagent};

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
        ("adipic acid", ByMass, Powder, None),
        ("NaCl", ByVolume, Liquid, Some("sodium chloride")),
        ("Tris-HCl", ByMass, Powder, Some("tris hydrochloride")),
        ("1M Tris-HCl pH 7.5", Unsaid, Liquid, Some("tris hydrochloride")),
        ("HEPES-KOH pH 7.9", Unsaid, Liquid, Some("HEPES")),
        ("MOPS buffer", ByVolume, Liquid, Some("MOPS")),
        ("10X TAE", ByVolume, Liquid, Some("TAE")),
        ("10% SDS", Unsaid, Liquid, Some("sodium dodecyl sulfate")),
        ("LB broth", ByMass, Powder, Some("broth")),
        ("LB powder", Unsaid, Powder, Some("broth")),
        ("LB", ByVolume, Liquid, Some("broth")),
        ("LB agar", ByMass, Powder, Some("agar")),
        ("bromophenol blue", ByMass, Powder, Some("bromophenol blue")),
        ("lysozyme", ByMass, Powder, Some("enzyme")),
        ("iodine", ByMass, Powder, Some("iodine")),
        ("potato extract", ByMass, Powder, None),
        ("procaine HCl", ByMass, Powder, None),
        ("heparin sodium salt", ByMass, Powder, None),
        ("SrBr2", ByMass, Powder, None),
        ("Triton X-100", ByMass, Liquid, Some("Triton X-100")),
        ("PEG 8000", ByMass, Powder, Some("polyethylene glycol")),
        ("DEPC", ByVolume, Liquid, Some("diethyl pyrocarbonate")),
        ("anhydrous ethanol", ByVolume, Liquid, Some("ethanol")),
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
        ("0,5 M NaCl", 1.019),
        ("2 N H2SO4", 1.060),
        ("6 M guanidine HCl", 1.141),
        ("8 M urea", 1.120),
        ("50% (w/w) sucrose", 1.230),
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
    for name in [
        "water",
        "KMnO4",
        "0.1 M citric acid",
        "red cabbage juice",
        "milk",
        "sand",
        "x\"\n[y]\n# \u{1b}",
    ] {
        let reagent = Reagent::look_up(name, ByMass).reagent;
        assert_eq!(toml::from_str(&toml::to_string(&reagent).unwrap()), Ok(reagent));
    }
}

/// The figures are those on suppliers' labels.
#[test]
fn a_hydrate_has_its_molar_mass_however_it_is_written() {
    for (names, grams) in [
        ("MgSO4·7H2O|MgSO4.7H2O|MgSO4 x 7 H2O|MgSO4x7H2O|MgSO4*7H2O|MgSO₄•7H₂O|MgSO4 7H2O", 246.47),
        ("MgSO4-7H20|MgSO47H2O|MgSO4 (7H2O)|MgSO4 · 7 H2O|MgSO4. 7H2O|1 M MgSO4·7H2O", 246.47),
        ("magnesium sulphate heptahydrate|magnesium sulfate 7-hydrate|Epsom salt", 246.47),
        ("MgSO4|anhydrous magnesium sulfate|magnesium sulfate (anhydrous)|MgSO4, anhyd.", 120.37),
        ("CuSO4.5H2O|copper(II) sulfate pentahydrate", 249.69),
        ("CaCl2·2H2O|calcium chloride dihydrate|CaCl22H2O", 147.01),
        ("NaH2PO4·H2O|NaH2PO4.H2O|NaH2PO4 x H2O|sodium phosphate, monobasic, monohydrate", 137.99),
        ("Na2HPO4·12H2O|di-sodium hydrogen phosphate dodecahydrate", 358.14),
        ("CdCl2·2.5H2O|cadmium chloride hemipentahydrate", 228.36),
        ("CaSO4·½H2O|CaSO4·0.5H2O|CaSO4·1/2H2O", 145.15),
        ("sodium acetate trihydrate|NaOAc·3H2O", 136.08),
        ("Na2EDTA·2H2O|EDTA disodium salt dihydrate|EDTA", 372.24),
        ("EDTA free acid", 292.24),
        ("NaCl (Roth 3957.1)|sterile-filtered 5 M NaCl stock|sodium chloride, ACS grade", 58.44),
        ("D-glucose monohydrate", 198.17),
        ("Tris base|Trizma base|1 M Tris pH 8|1 M Tris buffer", 121.14),
        ("Tris-HCl|Tris hydrochloride", 157.6),
        ("HEPES|HEPES-KOH", 238.3),
        ("SnCl2·2H2O", 225.65),
        ("K2S2O8", 270.32),
        ("Ce(NO3)3.6H2O", 434.22),
        ("C7H6O5", 170.12),
    ] {
        for name in names.split('|') {
            let found = Reagent::look_up(name, ByMass).molar_mass.map(|own| own.grams_per_mol);
            assert!(found.is_some_and(|own| (own - grams).abs() < 0.06), "{name}: {found:?}");
        }
    }
}

#[test]
fn a_name_that_may_be_another_chemical_has_no_molar_mass() {
    let names = "PBS|SOC|BSA|NP40|P2|buffer N3|Cas9|BamHI|2-deoxy glucose|N-acetyl cysteine|\
        glucose-6-phosphate|poly lysine|PIPES disodium salt|glycine sodium salt|procaine HCl|\
        ethyl urea|glucose oxidase|nickel ammonium sulfate|phenol blue|\
        ATP, magnesium salt|0.1 M sodium phosphate buffer|MgCl2 hydrate|cetyl alcohol|K2S04";
    for name in names.split('|') {
        assert_eq!(Reagent::look_up(name, ByMass).molar_mass, None, "{name}");
    }
}

#[test]
fn water_is_water_however_it_is_spelt() {
    let names = "dH2O|dH20|ddH2O|dd H2O|ddH₂O|diH2O|DI|DI water|MilliQ|Milli-Q water|MQ|MQ-H2O|\
        mqH2O|nanopure|demi water|demiwater|DEPC water|DEPC-treated H2O|nuclease-free water|\
        sterile water|autoclaved dH2O|double-distilled water|de-ionised water|dist. H2O|\
        molecular biology grade water|RNase/DNase-free water|aqua dest.";
    for name in names.split('|') {
        let found = Reagent::look_up(name, ByVolume);
        assert!(is_water(name) && found.assumptions.is_empty(), "{name}");
        assert_eq!((found.known_as, found.reagent.water_share), (Some("water"), 1.0), "{name}");
    }
    for name in ["hot water", "salt water", "seawater", "tap water", "DEPC", "sterile", "H2O2"] {
        assert!(!is_water(name), "{name}");
    }
}

#[test]
fn a_stock_has_the_ph_and_the_molarity_of_its_label() {
    let ph = |name| Mixture::of(Reagent::look_up(name, ByVolume).reagent.into(), 100.0).ph();
    for (name, stated) in [
        ("1M Tris-HCl pH 7.5", 7.5),
        ("1 M Tris (pH 8,8)", 8.8),
        ("0.5 M EDTA (pH 8.0)", 8.0),
        ("3 M sodium acetate, pH5.2", 5.2),
        ("50 mM sodium phosphate buffer pH 6", 6.0),
        ("10X PBS", 7.4),
        ("0.1 M sodium acetate buffer", 4.76),
        ("50x TAE", 8.3),
    ] {
        assert!(ph(name).is_some_and(|own| (own - stated).abs() < 0.05), "{name}: {:?}", ph(name));
    }
    for (name, molar) in [
        ("concentrated HCl", 12.0),
        ("37% HCl", 12.1),
        ("glacial acetic acid", 17.4),
        ("10 N NaOH", 10.0),
    ] {
        let found = Reagent::look_up(name, ByVolume).stock_molar;
        assert!(found.is_some_and(|own| (own / molar - 1.0).abs() < 0.03), "{name}: {found:?}");
    }
}

/// Handbooks give about 42 mL of concentrated acid for a litre of 1 M tris at pH 8, and about
/// 20 g of sodium hydroxide for a litre of 0.5 M EDTA.
#[test]
fn the_usual_amounts_of_acid_and_base_bring_a_buffer_near_ph_8() {
    for parts in [
        [("Tris base", 121.1), ("water", 800.0), ("concentrated HCl", 42.0 * 1.19)],
        [("disodium EDTA", 186.1), ("water", 800.0), ("NaOH", 20.0)],
    ] {
        let mut mixture = Mixture::default();
        for (name, grams) in parts {
            mixture.add(Mixture::of(Reagent::look_up(name, ByMass).reagent.into(), grams));
        }
        mixture.settle();
        assert_eq!(mixture.undissolved_grams(), 0.0);
        assert!(mixture.ph().is_some_and(|ph| (ph - 8.0).abs() < 0.3), "{:?}", mixture.ph());
    }
}
