//! Each step of XDL, in words.
//!
//! `{a}` is an attribute, and `{a|b}` the first of them that is there. `[…]` is left out if it
//! lacks an attribute, and `[… / …]` then falls back on its second part.

/// What a sentence changes, as far as the words of later steps depend on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    /// Of the vessel in this attribute.
    Fills(&'static str),
    Mixes,
}

pub struct Sentence {
    pub words: &'static str,
    /// An attribute that calls for it. With none, it is always said.
    pub when: &'static str,
    pub effect: Effect,
}

pub struct Step {
    pub names: &'static str,
    pub sentences: &'static [Sentence],
    /// The attribute that counts how often the sentences from this index on are done.
    pub repeats: (&'static str, usize),
}

const fn say(words: &'static str) -> Sentence {
    Sentence { words, when: "", effect: Effect::None }
}

impl Sentence {
    const fn when(self, when: &'static str) -> Self {
        Self { when, ..self }
    }

    const fn fills(self, vessel: &'static str) -> Self {
        Self { effect: Effect::Fills(vessel), ..self }
    }

    const fn mixes(self) -> Self {
        Self { effect: Effect::Mixes, ..self }
    }
}

const fn step(names: &'static str, sentences: &'static [Sentence]) -> Step {
    Step { names, sentences, repeats: ("repeats", 0) }
}

const STIRRED: Sentence = say("Stir {vessel}[ at {stir_speed}].").when("stir").mixes();
const TEMPERED: Sentence = say("Bring {vessel} to {temp}.").when("temp");

pub const STEPS: &[Step] = &[
    step(
        "Add|AddSolid",
        &[
            say("Add[ {volume|mass|amount|mol} of] {reagent}[ {dropwise}] to {vessel}.")
                .fills("vessel"),
            STIRRED,
        ],
    ),
    Step {
        names: "Transfer",
        sentences: &[
            say("Transfer [{volume|mass|amount} from / the contents of] {from_vessel} to {to_vessel}.")
                .fills("to_vessel"),
            say("Add {rinsing_volume} of {rinsing_solvent} to {from_vessel}.").when("rinsing_solvent"),
            say("Transfer the contents of {from_vessel} to {to_vessel}.").when("rinsing_solvent"),
        ],
        repeats: ("rinsing_repeats", 1),
    },
    step(
        "Dissolve",
        &[
            say("Add[ {volume} of] {solvent} to {vessel}.").fills("vessel"),
            TEMPERED,
            say("Stir {vessel}[ at {stir_speed}] [for {time} / until dissolved].").mixes(),
        ],
    ),
    step("Stir", &[say("Stir {vessel}[ at {stir_speed}][ for {time}].").mixes()]),
    step("HeatChill|HeatChillToTemp", &[STIRRED, say("Bring {vessel} to {temp}[ for {time}].")]),
    step("Wait", &[say("Wait {time}.")]),
    step("Confirm", &[say("Wait for a person to confirm.")]),
    step(
        "Precipitate",
        &[
            say("Add[ {volume} of] {reagent} to {vessel}.").when("reagent").fills("vessel"),
            TEMPERED,
            say("Stir {vessel}[ at {stir_speed}][ for {time}].").mixes(),
        ],
    ),
    step(
        "CleanVessel",
        &[
            say("Rinse {vessel} with[ {volume} of] {solvent}."),
            say("Discard the contents of {vessel}."),
        ],
    ),
    step("Dry", &[say("Dry {vessel}[ at {temp}][ for {time}].")]),
    step("Filter", &[say("Filter[ {volume} of] the contents of {vessel}[ into {filtrate_vessel}].")]),
    Step {
        names: "FilterThrough",
        sentences: &[
            say("Filter the contents of {from_vessel} through {through} into {to_vessel}."),
            say("Elute with[ {eluting_volume} of] {eluting_solvent} into {to_vessel}.")
                .when("eluting_solvent"),
        ],
        repeats: ("eluting_repeats", 1),
    },
    step(
        "WashSolid",
        &[
            say("Add[ {volume} of] {solvent} to {vessel}.").fills("vessel"),
            say("Filter the contents of {vessel}[ into {filtrate_vessel}]."),
        ],
    ),
    step(
        "Separate",
        &[
            say("Transfer the contents of {from_vessel} to {separation_vessel}.")
                .when("from_vessel")
                .fills("separation_vessel"),
            say("Add[ {solvent_volume} of] {solvent} to {separation_vessel}.").when("solvent"),
            say("Separate the[ {product_phase}] layer from {separation_vessel}[ through {through}] \
                 into {to_vessel}[ and the other layer into {waste_phase_to_vessel}]."),
        ],
    ),
    step("Evaporate", &[say("Evaporate the solvent from {vessel}[ at {temp}][ for {time}].")]),
    step(
        "Crystallize|Recrystallize",
        &[say("Crystallize the contents of {vessel}[ at {ramp_temp}][ for {ramp_time}].")],
    ),
    step("Purge|StartPurge", &[say("Purge {vessel} with [{gas} / inert gas][ for {time}].")]),
    step("EvacuateAndRefill", &[say("Evacuate {vessel} and purge it with [{gas} / inert gas].")]),
    step("Irradiate", &[TEMPERED, say("Irradiate {vessel}[ at {wavelength}][ for {time}].")]),
    step(
        "RunColumn",
        &[say("Purify the contents of {from_vessel} on a column[ of {column}] into {to_vessel}.")],
    ),
];

/// They say why, or how one machine is to do it.
pub const UNIMPORTANT: &str = "comment|purpose|viscous|queue|port|from_port|to_port|active|\
    continue_stirring|continue_heatchill|move_speed|aspiration_speed|dispense_speed|speed|\
    confirm_solid|prime_n_times|id|uuid";
/// What a step holds is the same without them, so leaving one out is only an assumption.
pub const DISPENSABLE: &str = "time|add_time|stir_time|settling_time|residence_time|stir|\
    stir_speed|temp|pressure|flow_rate|portions|color|cooling_power";
