//! Which clauses are a person's work, and what work, by their words alone.

use super::gist::{Dose, Family, Gist, Kind};
use crate::grammar::Cursor;
use crate::grammar::lexicon::{at_name_word, has};
use crate::grammar::quantity::has_split_dose;
use crate::text::Token;

use Cue::{Alone, Anywhere, Next, Object, Place};
use Family::{Alter, Chore, Export, Note, Store};

/// Where a rule looks for its phrases.
#[derive(Clone, Copy)]
enum Cue {
    Anywhere,
    /// Straight after the verb.
    Next,
    /// Straight after the verb, and before no name that it could describe.
    Alone,
    /// As the last word of what it is done to.
    Object,
    /// As the last word of where it goes.
    Place,
}

/// Verbs, the phrases that make one of them a person's, and the work that it then is.
type Rule = (&'static str, Cue, &'static str, Family);

const PUTTING: &str = "put|place|keep|leave|hold|maintain|transfer|move|return|set|stand|incubate|\
    cool|chill|run";
const COVERING: &str = "cover|seal|close|cap|plug|protect|secure";
const COVERS: &str = "foil|tinfoil|parafilm|film|clingfilm|tape|wrap|cotton|wool|bung|kimwipe";
const TAKING: &str = "remove|discard|dispose|throw|decant|aspirate|pour|pipette|pipet|transfer|\
    collect|take|draw|withdraw|drain|dump|tip|save|keep|retain|recover|wash|rinse|dry|move";
const FRACTIONS: &str = "supernatant|supernatants|supernate|pellet|pellets|flow-through|\
    flowthrough|flow through|precipitate|eluate|upper phase|lower phase|aqueous phase|organic phase|\
    top layer|upper layer|bottom layer|lower layer|aqueous layer|organic layer";
const CASTING: &str = "pour|dispense|distribute|cast|aliquot|pipette|pipet";
const PLATES: &str = "plates|gel|gels|slants|slopes|cassette|mould|mold|moulds|molds|caster";
const WASHING: &str = "rinse|wash|clean|wipe|dry|blot|spray|flush";

/// The robot's reader would mistake these, so they are taken before it sees them.
const SURE: &[Rule] = &[
    (
        "heat|warm|boil|melt|dissolve|cook|bring|put|place",
        Anywhere,
        "microwave|microwaving",
        Chore("microwave"),
    ),
    (
        "dissolve|mix|treat|disperse|put|place|incubate|homogenise|homogenize",
        Anywhere,
        "sonicator|sonication|sonicating|ultrasonic|ultrasound",
        Chore("sonicate"),
    ),
    (
        "mix|dissolve|rock|shake|agitate|incubate|put|place|leave|keep",
        Anywhere,
        "rocker|rotator|roller|rollers|nutator|wheel|rocking platform|rocking table|tube revolver",
        Chore("rotate"),
    ),
    (
        "sterilise|sterilize|pass|push|run|force|clarify",
        Anywhere,
        "filter|filters|filtration|filtering|stericup|steriflip",
        Chore("filter"),
    ),
    ("sterilise|sterilize", Anywhere, "autoclave|autoclaving|psi", Chore("autoclave")),
    ("put|place|transfer|move|take|run", Place, "autoclave", Chore("autoclave")),
    (COVERING, Anywhere, COVERS, Chore("cover")),
    ("put|place|apply|attach|stick|replace", Object, COVERS, Chore("cover")),
    ("put|place|apply", Anywhere, "piece of foil|piece of parafilm|sheet of foil", Chore("cover")),
    ("add|put|place|apply", Anywhere, "autoclave tape|indicator tape", Chore("cover")),
    ("remove|take", Object, "foil|parafilm|film|tape", Chore("uncover")),
    (
        PUTTING,
        Anywhere,
        "fridge|refrigerator|freezer|cold room|coldroom|cold-room|liquid nitrogen|dry ice|desiccator|\
         cupboard|cabinet|shelf",
        Store,
    ),
    (
        "remove|take|retrieve|get",
        Next,
        "from the autoclave|from autoclave|out of the autoclave",
        Note,
    ),
    (TAKING, Anywhere, FRACTIONS, Alter),
    ("make|prepare|pour|cast|run|load", Object, "plates|gel|gels|slants", Export),
    (CASTING, Place, PLATES, Export),
    (
        CASTING,
        Anywhere,
        "per plate|/ plate|per dish|gel tray|casting tray|gel cast|gel box",
        Export,
    ),
    ("load|run", Anywhere, "gel|gels|lane|lanes|electrophoresis|pcr|thermocycler|hplc", Export),
    ("insert|place|put|remove|add", Object, "comb|combs", Note),
    (
        "let|allow|leave|wait",
        Anywhere,
        "solidify|solidified|harden|hardened|polymerise|polymerize",
        Note,
    ),
    (
        "use",
        Next,
        "within|immediately|promptly|at|as a|as an|as is|as needed|as required|as directed|before|by|\
         until|for|on the day|the same day|same day|right away|straight away|only once|aseptic|\
         sterile technique|good sterile technique|caution|care",
        Note,
    ),
    ("use", Anywhere, "within|the same day", Note),
    ("use", Alone, "fresh|freshly made|freshly prepared|cold|ice-cold|neat|undiluted|once", Note),
    ("filter", Object, "solid|solids|crystals|precipitate|residue|product", Alter),
    ("use", Anywhere, "per|for every|each well|each reaction|each plate|each sample", Note),
    (
        "prepare|make|make up",
        Next,
        "fresh daily|daily|in advance|ahead|fresh each|fresh every|fresh on|fresh before|fresh just|fresh for|freshly each|freshly before",
        Note,
    ),
    (
        "discard|dispose|throw|replace",
        Next,
        "after|if|when|once|every|unused|any unused|leftover|leftovers|any leftover|out after|away after",
        Note,
    ),
    (
        "discard|dispose",
        Anywhere,
        "according to|regulations|guidelines|hazardous|biohazard|sharps|appropriately|properly",
        Note,
    ),
];

/// What is to be done on the day that a stored thing is used.
const FOR_LATER: Rule = (
    "dilute|mix|shake|swirl|warm|heat|vortex|invert|thaw|spin|centrifuge|equilibrate|stir",
    Anywhere,
    "before use|before each use|prior to use|for use|when needed|before using|before every use",
    Note,
);

/// These are the robot's if it can read them.
const OTHERWISE: &[Rule] = &[
    (
        "remove|take|retrieve|get",
        Anywhere,
        "autoclave|freezer|fridge|refrigerator|microwave|storage",
        Note,
    ),
    (CASTING, Place, "dishes|plate|tray", Export),
    (
        "keep|leave|hold",
        Anywhere,
        "until use|until needed|until required|until ready|before use",
        Note,
    ),
    ("let|allow|leave|wait", Anywhere, "set|sets", Note),
    ("cut|trim|snip", Anywhere, "tip|tips", Note),
    ("use|put", Anywhere, "gloves|goggles|glasses|mask|lab coat|ppe|hood|eye protection", Note),
    (
        "perform|prepare|make|keep",
        Anywhere,
        "hood|aseptic|aseptically|sterile conditions|sterile technique",
        Note,
    ),
    ("spray", Anywhere, "ethanol|etoh|alcohol|isopropanol|bleach|disinfectant", Note),
    ("prepare|make|make up", Alone, "fresh|freshly", Note),
    FOR_LATER,
    ("transfer|pour|decant", Anywhere, "for storage|to store", Export),
    ("put|place|keep|return", Place, "box|boxes|bag|bags|sleeve", Store),
    ("let|allow|wait|leave", Anywhere, "foam|bubbles|froth", Note),
    (TAKING, Object, "filtrate|residue|crystals", Alter),
    ("discard|dispose|throw|remove", Object, "filter|syringe|gloves|needle|bubbles|foam", Note),
    (
        WASHING,
        Object,
        "electrode|probe|meter|spatula|bar|bench|hood|surface|surfaces|glassware|hands|gloves|balance|\
         area|tweezers|forceps|outside|rim|neck",
        Note,
    ),
    (
        "rinse|wash",
        Object,
        "cells|beads|column|membrane|resin|crystals|solid|filter|residue",
        Alter,
    ),
    (
        "measure|read|determine",
        Anywhere,
        "conductivity|osmolarity|osmolality|salinity|concentration|refractive index|density|turbidity|\
         fluorescence|nanodrop|qubit",
        Note,
    ),
];

/// They begin a remark that has no verb of the laboratory, or stand in one after "is".
const REMARKS: &str = "stable|only stable|shelf life|shelf-life|expires|expiry|good for|keeps|lasts|\
    light sensitive|light-sensitive|sensitive to light|photosensitive|protected from|away from|\
    in the dark|in darkness|storage|for storage|for long-term|for long term|for short-term|\
    for short term|long-term|long term|short-term|short term|for longer|toxic|flammable|corrosive|\
    hazardous|carcinogenic|hygroscopic|ready to use|ready for use|tightly closed|wrapped in|\
    covered with|covered in|liquid cycle|longer";
/// With "keep", they say how a thing is stored.
const KEPT: &str = "until use|until needed|until required|until ready|for up to|week|weeks|month|\
    months|year|years|days|indefinitely|refrigerated|frozen|cold|cool|dry|dark|darkness|light|sterile|\
    room temperature|rt|closed|tight|sealed|capped|stoppered|covered|wrapped|away from|aliquots|\
    amber|brown bottle|protected|on the bench|separate|separately";
const SHARES: &str = "half|one half|a third|one third|two thirds|a quarter|some|part|a part|a portion|\
    a sample|an aliquot|one aliquot|a little|a small";
/// What the text may call the contents of the vessel in use.
pub(super) const CONTENTS: &str = "it|them|solution|solutions|stock|stocks|medium|media|broth|buffer|\
    mixture|mix|agar|agarose|contents|liquid|filtrate|reagent|suspension|everything|aliquot|aliquots|\
    portions|volumes|amounts|lots|plates|gel";
/// A clause that hides one of these asks for more than a person's chore.
const DOSING: &str = "add|supplement|weigh|adjust|dilute|top|top up|bring|fill|combine|spike|include|\
    titrate|inoculate|make up|resuspend";
/// The amount that goes with one of these is the person's to measure.
const MEASURED_BY_HAND: &str = "wash|rinse|elute|spread|plate|streak|load|run|filter";

fn ends_in(name: &[Token], words: &str) -> bool {
    name.last().is_some_and(|own| has(words, &own.word))
}

fn is_met(gist: &Gist, &(verbs, cue, phrases, _): &Rule) -> bool {
    gist.is(verbs)
        && match cue {
            Anywhere => gist.says(phrases),
            Next | Alone => {
                let mut cursor = Cursor::new(gist.after_verb());
                cursor.eat("it|them|this|the solution|this solution|of");
                cursor.eat(phrases) && (matches!(cue, Next) || !at_name_word(cursor))
            }
            Object => ends_in(&gist.object, phrases),
            Place => ends_in(gist.destination(), phrases) && !gist.says("well|wells|hot|stir"),
        }
}

/// None if it is the robot's, or no one's. `is_refused` says that the robot's reader has tried it.
pub(super) fn work(gist: &Gist, is_refused: bool) -> Option<Family> {
    let first = |rules: &[Rule]| rules.iter().find(|own| is_met(gist, own)).map(|own| own.3);
    let sure = first(SURE).or_else(|| is_storage(gist).then_some(Store));
    let sure = sure.or_else(|| portions(gist, is_refused).then_some(Export));
    let work = match (sure, is_refused) {
        (None, true) => first(OTHERWISE).or_else(|| by_verb(gist)),
        (sure, _) => sure,
    }?;
    // "Filter 20 mL of it" leaves the rest behind.
    let is_part = gist.doses.iter().any(|own| own.kind == Kind::Plain) && gist.says("of it|of the");
    let work = match work {
        Chore("filter") if is_part => Export,
        Chore(_) | Store if Cursor::new(gist.after_verb()).sees(SHARES) => Export,
        Chore(_) | Store if gist.says("the rest|the remainder|the remaining|leftover|unused") => {
            Note
        }
        _ => work,
    };
    let has_own_dose = is_refused && work == Alter && gist.says(FRACTIONS);
    (!hides_a_dose(gist) && (has_own_dose || takes_its_doses(gist, work))).then_some(work)
}

/// For "dissolve 1 g in 50 mL by microwaving": the chore, and the words after the verb without it.
pub(super) fn finishing_chore(gist: &Gist) -> Option<(&'static str, &[Token])> {
    let rule = SURE.iter().find(|own| is_met(gist, own))?;
    let (Chore(what @ ("microwave" | "sonicate" | "rotate")), phrases) = (rule.3, rule.2) else {
        return None;
    };
    let words = gist.after_verb();
    let cue = (0..words.len()).find(|at| Cursor::new(&words[*at..]).sees(phrases))?;
    let is_link =
        |own: &&Token| has("by|in|on|using|with|a|the|heating|boiling|brief|briefly|,", &own.word);
    let end = cue - words[..cue].iter().rev().take_while(is_link).count();
    let is_earlier = |span| words.get(end).is_some_and(|own| span < own.span);
    let is_dosed = !gist.doses.is_empty() && gist.doses.iter().all(|own| is_earlier(own.span));
    (is_dosed && !hides_a_dose(gist)).then_some((what, &words[..end]))
}

pub(super) fn is_for_later(gist: &Gist) -> bool {
    is_met(gist, &FOR_LATER)
}

pub(super) fn hides_a_dose(gist: &Gist) -> bool {
    gist.means.iter().any(|own| has(DOSING, own.word)) || (gist.is_aside && gist.is(DOSING))
}

/// Whether every amount in it is one that the robot would not measure out anyway.
fn takes_its_doses(gist: &Gist, work: Family) -> bool {
    if has_split_dose(&gist.tokens) && !gist.is(MEASURED_BY_HAND) {
        return false;
    }
    gist.doses.iter().all(|dose| match (dose.kind, work) {
        (Kind::Level, _) => false,
        (_, Alter | Export) if gist.is(MEASURED_BY_HAND) => true,
        (_, Export) => is_of_the_contents(dose),
        (Kind::Rate | Kind::Plain, Note) if gist.says("per|for every|each") => {
            gist.is("use") && is_of_the_contents(dose)
        }
        (Kind::Portion | Kind::Recalled, _) => work != Alter,
        (Kind::Plain | Kind::Rate, _) => false,
    })
}

fn is_of_the_contents(dose: &Dose) -> bool {
    let last = dose.substance.as_deref().and_then(|name| name.rsplit(' ').next());
    last.is_none_or(|word| has(CONTENTS, &word.to_lowercase()))
}

fn by_verb(gist: &Gist) -> Option<Family> {
    let Some(family) = gist.family() else {
        let is_said = gist.says("is|are|be|remains|will keep") && gist.says(REMARKS);
        let is_remark = is_said || Cursor::new(&gist.tokens).sees(REMARKS);
        return is_remark.then_some(Note);
    };
    let moves = gist.says("mat|rack|balance|scale") && !gist.is("calibrate|recalibrate");
    match family {
        // "Digest with EcoRI" and "wash with water" add something, of which no amount is given.
        Alter
            if gist.says("with|in|using")
                && !gist.is(
                    "elute|dialyse|dialyze|purify|desalt|concentrate|evaporate|grind|crush|harvest|crystallise|crystallize",
                ) =>
        {
            None
        }
        Alter if gist.is("wash") => None,
        Note if moves || (gist.is("proceed") && gist.says("step|steps")) => None,
        Family::Measure if gist.is("check|test|monitor") && !moves => Some(Note),

        _ => family.is_persons().then_some(family),
    }
}

/// The first that it states, in degrees Celsius. Those of cold stores often have no unit.
pub(super) fn temperature(gist: &Gist) -> Option<f64> {
    let is_cold_store = |own: &f64| [4.0, -20.0, -70.0, -80.0].contains(own);
    let bare = gist.tokens.windows(2).enumerate().find_map(|(at, pair)| {
        let ends = gist
            .tokens
            .get(at + 2)
            .is_none_or(|own| has("for|until|in|or|and|,|)|deg|freezer", &own.word));
        pair[1]
            .number
            .filter(|own| is_cold_store(own) && ends && (*own < 0.0 || pair[0].word == "at"))
    });
    gist.settings.iter().find_map(|own| own.celsius).or(bare)
}

/// "Keep at 4 °C" puts it away, and "keep at 4 °C for 10 min" does not.
fn is_storage(gist: &Gist) -> bool {
    const DAY_S: f64 = 86_400.0;
    let celsius = temperature(gist);
    if gist.says("ice|bath|stirrer|incubator|oven|plate|mat|rack|drawer|basket|balance") {
        return false;
    }
    if celsius.is_some_and(|own| own <= -5.0) {
        return gist.is(PUTTING) && !gist.is("cool|chill");
    }
    let is_unread_time = gist.settings.iter().all(|own| own.seconds.is_none())
        && gist.says("min|mins|minutes|s|sec|seconds|h|hour|hours");
    let is_timed = (is_unread_time
        || gist.settings.iter().any(|own| own.seconds.is_some_and(|own| own <= DAY_S)))
        && !gist.says("up to|no more than|no longer than");
    match celsius {
        _ if is_timed => false,
        Some(..=10.0) => gist.is("keep|maintain|leave|put|place|transfer|move|return"),
        Some(26.0..) => false,
        _ => gist.is("keep|maintain") && gist.says(KEPT),
    }
}

/// Whether it shares the contents out among vessels that it does not count.
fn portions(gist: &Gist, is_refused: bool) -> bool {
    const SHARING: &str =
        "aliquot|dispense|distribute|divide|split|portion|pour|transfer|pipette|pipet";
    const MANY: &str = "tubes|microtubes|vials|bottles|flasks|cryovials|eppendorfs|falcons|containers|\
                        aliquots|portions|volumes|lots|amounts";
    let goal = gist.goal.as_ref().map_or(&[][..], |own| &own.1);
    let is_counted = |words: &[Token]| {
        let mut cursor = Cursor::new(words);
        cursor.eat("each of");
        let is_size = cursor.probe(crate::grammar::quantity::quantity).is_some();
        !is_size && crate::grammar::count(&mut cursor).is_some()
    };
    let is_open = !is_counted(goal) && !is_counted(gist.after_verb());
    if gist.says("aliquots|portions") && (gist.is(SHARING) || gist.is("make|prepare")) {
        return (is_open || is_refused)
            && !gist.says("aliquots of the|portions of the|in portions|small portions");
    }
    let is_known = Cursor::new(goal).sees("the|each|both|all|them") && !gist.is("aliquot");
    match gist.destination() {
        [] => {
            gist.is("aliquot|portion")
                && (is_refused || gist.doses.iter().all(|own| own.kind != Kind::Plain))
        }
        place => {
            is_refused
                && (is_open || gist.is("aliquot"))
                && !is_known
                && gist.is(SHARING)
                && (ends_in(place, MANY) || (gist.is("aliquot") && gist.says("each")))
        }
    }
}
