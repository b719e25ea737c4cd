//! The names of labware.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use labwright_world::{Catalogue, Model};

use super::Cursor;
use super::lexicon::has;
use crate::text::Token;

/// A `&str` is a kind in the catalogue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Vessel(&'static str),
    Rod,
    Spatula,
    /// Any other thing that is worked in the hand.
    Tool(&'static str),
    /// A solid thing that is only moved and weighed.
    Piece(&'static str),
    Mat,
    Rack,
    Balance,
    /// It stays put, and things go on or in it.
    Station(&'static str),
    Button,
    /// The door, lid or cap of something.
    Closure,
    Tip,
    Spill,
    Bench,
    /// Somewhere that only a person can take things.
    Elsewhere,
    /// Real equipment that this bench lacks.
    Absent,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Noun {
    /// What an object of this sort is called.
    pub name: &'static str,
    pub class: Class,
    singular: &'static str,
    plural: &'static str,
    /// The wider nouns that may stand for it, as "flask" does for a volumetric flask.
    wider: &'static str,
    /// It is a user's own kind of vessel, and cannot stand by itself.
    pub is_own_tube: bool,
}

impl Noun {
    /// Whether a thing that was introduced as `other` may be meant by this noun.
    pub fn covers(&self, other: &Self) -> bool {
        self == other
            || has(other.wider, self.name)
            || (has(self.wider, other.name) && self.class == other.class)
    }

    pub fn is_vessel(&self) -> bool {
        matches!(self.class, Class::Vessel(_))
    }

    const fn or(self, wider: &'static str) -> Self {
        Self { wider, ..self }
    }
}

const fn entry(
    name: &'static str,
    class: Class,
    singular: &'static str,
    plural: &'static str,
) -> Noun {
    Noun { name, class, singular, plural, wider: "", is_own_tube: false }
}

const fn vessel(name: &'static str, singular: &'static str, plural: &'static str) -> Noun {
    entry(name, Class::Vessel(name), singular, plural)
}

const fn tool(name: &'static str, singular: &'static str) -> Noun {
    entry(name, Class::Tool(name), singular, "")
}

const fn station(name: &'static str, singular: &'static str) -> Noun {
    entry(name, Class::Station(name), singular, "")
}

pub(crate) const BEAKER: &Noun = &vessel("beaker", "beaker", "beakers");
/// Stands for a vessel of any kind.
pub(crate) const VESSEL: &Noun =
    &entry("vessel", Class::Vessel("beaker"), "vessel|container|receptacle", "vessels|containers");
pub(crate) const WASTE: &Noun = &entry(
    "waste beaker",
    Class::Vessel("beaker"),
    "waste|waste beaker|waste container|waste bottle|liquid waste|sink|drain",
    "",
);
pub(crate) const BOTTLE: &Noun = &vessel("bottle", "bottle|schott|duran|carboy", "bottles");
pub(crate) const JAR: &Noun = &vessel("jar", "jar", "jars");
pub(crate) const TUBE: &Noun = &entry(
    "tube",
    Class::Vessel("test tube"),
    "tube|test tube|test-tube|testtube",
    "tubes|test tubes|test-tubes",
);
pub(crate) const MICROTUBE: &Noun = &vessel(
    "microtube",
    "microtube|micro tube|microcentrifuge tube|microfuge tube|eppendorf|eppendorf tube|pcr tube|\
     eppi|eppie|epi tube|eppi tube|micro-centrifuge tube|microreaction tube|reaction tube|cryovial|\
     cryotube|cryo tube|cryo vial|cryogenic vial",
    "microtubes|micro tubes|microcentrifuge tubes|microfuge tubes|eppendorfs|eppendorf tubes|\
     pcr tubes|eppis|micro-centrifuge tubes|reaction tubes|cryovials|cryotubes|cryo tubes",
)
.or("tube|vial");
pub(crate) const CENTRIFUGE_TUBE: &Noun = &vessel(
    "centrifuge tube",
    "centrifuge tube|falcon tube|falcon|conical tube|conical|conical centrifuge tube",
    "centrifuge tubes|falcon tubes|conical tubes|falcons|conicals",
)
.or("tube");
pub(crate) const VIAL: &Noun = &vessel("vial", "vial|pill bottle", "vials|pill bottles");
pub(crate) const VOLUMETRIC_FLASK: &Noun = &vessel(
    "volumetric flask",
    "volumetric flask|standard flask|measuring flask|graduated flask|volumetric|vol flask",
    "volumetric flasks|volumetrics",
)
.or("flask");
pub(crate) const CUVETTE: &Noun = &vessel("cuvette", "cuvette|cuvet", "cuvettes|cuvets");
pub(crate) const WEIGH_BOAT: &Noun = &vessel(
    "weigh boat",
    "weigh boat|weighing boat|weighing dish|boat|weighboat|weigh-boat|weighing paper|weigh paper",
    "weigh boats|weighing boats|weighing dishes|boats",
)
.or("dish");
pub(crate) const BURETTE: &Noun = &vessel("burette", "burette|buret", "burettes");
pub(crate) const WASH_BOTTLE: &Noun =
    &vessel("wash bottle", "wash bottle|squeeze bottle|squirt bottle", "");
/// Its singular is so often an adverb that the grammar looks at its neighbours.
pub(crate) const WELL: &Noun = &vessel("well", "", "wells");

pub(crate) const ROD: &Noun = &entry(
    "glass rod",
    Class::Rod,
    "rod|glass rod|stirring rod|stir rod|glass stirring rod|glass stir rod|glass stirrer|\
     stirring stick|stir stick|glass stick|bar spoon|barspoon|swizzle stick",
    "rods|glass rods",
);
pub(crate) const SPATULA: &Noun =
    &entry("spatula", Class::Spatula, "spatula|spoon|scoopula", "spatulas|spoons");
/// Of whichever kind suits the amount.
pub(crate) const PIPETTE: &Noun = &tool("pipette", "pipette|pipet");
pub(crate) const GLASS_PIPETTE: &Noun = &entry(
    "glass pipette",
    Class::Tool("pipette"),
    "glass pipette|glass pipet|volumetric pipette|graduated pipette|serological pipette|\
     measuring pipette|bulb pipette",
    "",
)
.or("pipette");
pub(crate) const MICROPIPETTE: &Noun = &tool(
    "micropipette",
    "micropipette|micropipet|micro-pipette|micro pipette|micropipettor|pipettor|pipetter|\
     mechanical pipette|electronic pipette|automatic pipette|adjustable pipette|p10|p20|p100|p200|\
     p1000|p10 pipette|p20 pipette|p100 pipette|p200 pipette|p1000 pipette|p10 micropipette|\
     p20 micropipette|p100 micropipette|p200 micropipette|p1000 micropipette",
)
.or("pipette");
pub(crate) const DROPPER: &Noun = &tool(
    "dropper",
    "dropper|eyedropper|eye dropper|pasteur pipette|dropping pipette|transfer pipette|teat pipette",
)
.or("pipette");
pub(crate) const FUNNEL: &Noun = &tool("funnel", "funnel");
pub(crate) const THERMOMETER: &Noun = &tool("thermometer", "thermometer|temperature probe");
pub(crate) const PH_METER: &Noun = &tool(
    "pH meter",
    "ph meter|ph-meter|ph probe|ph electrode|electrode|ph meter probe|ph meter electrode|meter",
);
pub(crate) const PH_PAPER: &Noun = &tool(
    "pH paper",
    "ph paper|ph strip|ph test strip|ph test paper|ph paper strip|litmus paper|indicator paper|\
     universal indicator paper|indicator strip|test strip|test paper|strip",
);
pub(crate) const CLOTH: &Noun = &tool("cloth", "cloth|rag|towel|paper towel|tissue|cleaning cloth");
pub(crate) const MINERAL: &Noun = &entry(
    "mineral",
    Class::Piece("mineral"),
    "mineral|specimen|rock|stone|mineral specimen|mineral sample|rock sample",
    "minerals|specimens|rocks|mineral specimens|mineral samples",
);
pub(crate) const WEIGHT: &Noun = &entry(
    "weight",
    Class::Piece("weight"),
    "weight|counterweight|calibration weight|standard weight|reference weight|brass weight",
    "weights",
);

pub(crate) const MAT: &Noun =
    &entry("mat", Class::Mat, "mat|pad|coaster|placemat|place mat", "mats|pads|coasters");
pub(crate) const RACK: &Noun = &entry(
    "rack",
    Class::Rack,
    "rack|stand|holder|tube rack|tube stand|tube holder|test tube rack|test tube stand|\
     test tube holder|test-tube rack|test-tube stand|pipette stand|pipette rack|pipette holder|\
     microtube rack|cuvette rack|cuvette holder|funnel stand",
    "racks|stands|tube racks|test tube racks",
);
pub(crate) const BALANCE: &Noun = &entry(
    "balance",
    Class::Balance,
    "balance|scale|scales|weighing scale|weighing scales|weighing balance|weighing machine|\
     balance pan|scale pan|weighing pan|top-pan balance|microbalance",
    "balances",
);
pub(crate) const PAN_BALANCE: &Noun = &station(
    "pan balance",
    "pan balance|two-pan balance|two pan balance|double-pan balance|double pan balance|\
     beam balance|balance scale|pan scale|two-pan scale|pan|pans",
)
.or("balance");
pub(crate) const HOT_PLATE: &Noun = &station(
    "hot plate",
    "hot plate|hotplate|hot-plate|heater|heating plate|heating device|heat device|stove|\
     stirring hot plate|hot plate stirrer|hotplate stirrer|stirrer hotplate|hot stir plate|\
     heated stir plate|heated stirrer|stirring hotplate",
)
.or("plate");
pub(crate) const MAGNETIC_STIRRER: &Noun = &station(
    "magnetic stirrer",
    "magnetic stirrer|stir plate|stirring plate|stirrer plate|magnetic stir plate|stir bar|\
     stirring bar|stirrer bar|magnetic stir bar|magnetic stirring bar|magnetic stirring|\
     magnetic bar|flea|stirbar|magnetic stirbar|stirplate|magnetic flea|magnet",
)
.or("stirrer");
/// It is a rod if it is held.
pub(crate) const STIRRER: &Noun =
    &entry("stirrer", Class::Station("magnetic stirrer"), "stirrer", "");
pub(crate) const VORTEX_MIXER: &Noun =
    &station("vortex mixer", "vortex mixer|vortexer|vortex|mixer");
pub(crate) const WATER_BATH: &Noun = &station(
    "water bath",
    "water bath|waterbath|water-bath|hot water bath|hot-water bath|warm water bath|heating bath|\
     heat block|heating block|dry bath|thermoblock|thermomixer",
)
.or("bath");
pub(crate) const ICE_BATH: &Noun = &station(
    "ice bath",
    "ice bath|ice-bath|ice water bath|ice-water bath|ice bucket|cooling bath|cold water bath",
)
.or("bath");
pub(crate) const LAMP: &Noun = &station(
    "alcohol lamp",
    "alcohol lamp|lamp|spirit lamp|burner|alcohol burner|spirit burner|bunsen burner|flame|\
     lamp flame|alcohol lamp flame|wick",
);
pub(crate) const OVEN: &Noun = &station("oven", "oven|drying oven|drying box|drying cabinet");
pub(crate) const INCUBATOR: &Noun = &station("incubator", "incubator");
pub(crate) const CENTRIFUGE: &Noun =
    &station("centrifuge", "centrifuge|microcentrifuge|microfuge|rotor|centrifuge rotor");
pub(crate) const SPECTROPHOTOMETER: &Noun =
    &station("spectrophotometer", "spectrophotometer|spectrometer|photometer|colorimeter");
pub(crate) const WELL_PLATE: &Noun = &station(
    "well plate",
    "well plate|well-plate|microplate|microtiter plate|microtitre plate|multiwell plate|spot plate|\
     spotting tile",
)
.or("plate");
pub(crate) const DRAWER: &Noun = &station("drawer", "drawer|drawer unit");
pub(crate) const TRIPOD: &Noun = &station("tripod", "tripod|tripod stand");
pub(crate) const SPILL: &Noun = &entry("spill", Class::Spill, "spill|puddle|spillage|mess", "");

const NOUNS: &[&Noun] = &[
    BEAKER,
    VESSEL,
    WASTE,
    BOTTLE,
    JAR,
    TUBE,
    MICROTUBE,
    CENTRIFUGE_TUBE,
    VIAL,
    VOLUMETRIC_FLASK,
    CUVETTE,
    WEIGH_BOAT,
    BURETTE,
    WASH_BOTTLE,
    WELL,
    ROD,
    SPATULA,
    PIPETTE,
    GLASS_PIPETTE,
    MICROPIPETTE,
    DROPPER,
    FUNNEL,
    THERMOMETER,
    PH_METER,
    PH_PAPER,
    CLOTH,
    MINERAL,
    WEIGHT,
    MAT,
    RACK,
    BALANCE,
    PAN_BALANCE,
    HOT_PLATE,
    MAGNETIC_STIRRER,
    STIRRER,
    VORTEX_MIXER,
    WATER_BATH,
    ICE_BATH,
    LAMP,
    OVEN,
    INCUBATOR,
    CENTRIFUGE,
    SPECTROPHOTOMETER,
    WELL_PLATE,
    DRAWER,
    TRIPOD,
    SPILL,
    &entry("cup", Class::Vessel("beaker"), "cup|mug", "cups|mugs"),
    &entry("glass", Class::Vessel("beaker"), "glass|tumbler|highball", "glasses|tumblers"),
    &entry("bowl", Class::Vessel("beaker"), "bowl|tub|bucket|pail|basin", "bowls|tubs|buckets"),
    &entry("jug", Class::Vessel("beaker"), "jug|pitcher|carafe", "jugs|pitchers"),
    &entry("pot", Class::Vessel("beaker"), "pot|saucepan", "pots"),
    &entry("shaker", Class::Vessel("conical flask"), "shaker|cocktail shaker", "shakers"),
    &entry("flask", Class::Vessel("conical flask"), "flask|erlenmeyer", "flasks"),
    &entry("cylinder", Class::Vessel("graduated cylinder"), "cylinder", "cylinders"),
    &entry(
        "dish",
        Class::Vessel("petri dish"),
        "dish|petri dish|watch glass",
        "dishes|petri dishes",
    ),
    &entry("bath", Class::Station("water bath"), "bath", ""),
    &entry("plate", Class::Station("well plate"), "plate", ""),
    &station("basket", "basket|tray"),
    &station("retort stand", "retort stand|ring stand|clamp stand"),
    &tool("sponge", "sponge"),
    &entry(
        "button",
        Class::Button,
        "button|key|tare button|tare key|zero button|zero key|tare|zero|power button|start button|\
         power switch|stop button",
        "buttons",
    ),
    &entry("lid", Class::Closure, "lid|cap|screw cap|screw-cap|stopper|cover|door", "lids|caps"),
    &entry("tip", Class::Tip, "tip|pipette tip|micropipette tip", "tips|pipette tips"),
    &entry(
        "bench",
        Class::Bench,
        "bench|table|desk|benchtop|bench top|tabletop|table top|workbench|worktop|counter|\
         work surface|surface",
        "",
    ),
    &entry(
        "elsewhere",
        Class::Elsewhere,
        "fridge|refrigerator|freezer|autoclave|cold room|fume hood|fume cupboard|desiccator|\
         dishwasher|storage",
        "",
    ),
    &entry(
        "equipment",
        Class::Absent,
        "syringe|microwave|blender|shelf|cabinet|clamp|filter paper|strainer|sieve|\
         mortar|whisk|straw|tongs|sonicator|thermocycler",
        "",
    ),
];

/// By the first word of any of their names.
static INDEX: LazyLock<BTreeMap<&str, Vec<&Noun>>> = LazyLock::new(|| {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for &noun in NOUNS {
        for phrase in noun.singular.split('|').chain(noun.plural.split('|')) {
            let nouns = index.entry(phrase.split(' ').next().unwrap_or(phrase)).or_default();
            if nouns.last() != Some(&noun) {
                nouns.push(noun);
            }
        }
    }
    index
});

/// A name of labware, and whether it is plural.
pub(crate) fn noun(cursor: &mut Cursor) -> Option<(&'static Noun, bool)> {
    let own = cursor.token().into_iter().flat_map(|token| &token.own_nouns);
    let known = INDEX.get(cursor.peek()).into_iter().flatten();
    let forms = own.chain(known).flat_map(|noun| [(*noun, false), (*noun, true)]);
    cursor.pick_by(forms, |(noun, plural)| if *plural { noun.plural } else { noun.singular })
}

/// Lets a user's kinds of vessel, and any instrument that has no noun here, be read in these tokens.
pub(crate) fn teach<'a>(tokens: impl Iterator<Item = &'a mut Token>, catalogue: &Catalogue) {
    let is_new = |model: &&Arc<Model>| match (model.glassware.is_some(), model.instrument) {
        (true, _) => {
            !NOUNS.iter().any(|own| matches!(own.class, Class::Vessel(kind) if kind == model.kind))
        }
        (false, Some(_)) => model.fixed && !NOUNS.iter().any(|own| own.name == model.kind),
        (false, None) => false,
    };
    let added: Vec<_> = catalogue.models().filter(is_new).map(|own| coined(own)).collect();
    for token in tokens {
        let begins = |noun: &&Noun| {
            noun.singular.starts_with(&token.word) || noun.plural.starts_with(&token.word)
        };
        token.own_nouns = added.iter().copied().filter(begins).collect();
    }
}

/// Nouns last as long as the program, so each kind is given only one.
fn coined(model: &Model) -> &'static Noun {
    static COINED: Mutex<Vec<&Noun>> = Mutex::new(Vec::new());
    let (is_vessel, is_own_tube) = (model.glassware.is_some(), model.needs_socket.is_some());
    let mut coined = COINED.lock().unwrap_or_else(PoisonError::into_inner);
    let wanted = (model.kind.as_str(), is_vessel, is_own_tube);
    if let Some(noun) =
        coined.iter().find(|own| (own.name, own.is_vessel(), own.is_own_tube) == wanted)
    {
        return noun;
    }
    let name: &str = model.kind.clone().leak();
    let wider = name.rsplit_once(' ').map_or("", |(_, head)| head);
    let noun = if is_vessel {
        vessel(name, name, format!("{name}s|{name}es").leak())
    } else {
        super::abilities::learn(model);
        station(name, name)
    };
    coined.push(Box::leak(Box::new(Noun { wider, is_own_tube, ..noun })));
    coined[coined.len() - 1]
}
