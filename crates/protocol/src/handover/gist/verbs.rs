//! The verbs of the laboratory, in any form, whether or not the robot can do them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::grammar::Cursor;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Family {
    /// Puts matter somewhere.
    Dose,
    Mix,
    Heat,
    Cool,
    Spin,
    Wait,
    Handle,
    Measure,
    /// A person's, and leaves the contents as they are. It goes by this name.
    Chore(&'static str),
    Store,
    /// A person's, and changes what a vessel holds in a way that cannot be known.
    Alter,
    /// A person's, and makes something off the bench out of what a vessel holds.
    Export,
    /// A person's, and touches nothing.
    Note,
}

impl Family {
    pub fn is_persons(self) -> bool {
        matches!(self, Self::Chore(_) | Self::Store | Self::Alter | Self::Export | Self::Note)
    }
}

pub(crate) const FILTER: &str = "filter|filter-sterilise|filter-sterilize|filter sterilise|\
    filter sterilize|sterile-filter|sterile filter|syringe-filter|vacuum-filter|sterile-filtrate";
pub(crate) const AUTOCLAVE: &str = "autoclave|steam-sterilise|steam-sterilize|pressure-cook";
pub(crate) const STERILISE: &str = "sterilise|sterilize|disinfect|decontaminate|sanitise|sanitize|\
    irradiate|uv-irradiate|flame-sterilise|flame-sterilize";
pub(crate) const FREEZE: &str = "freeze|flash-freeze|snap-freeze|flash freeze|snap freeze|refreeze";
pub(crate) const SONICATE: &str = "sonicate|ultrasonicate|sonify|bath-sonicate";
pub(crate) const DEGAS: &str = "degas|de-gas|sparge|deaerate|deoxygenate";
pub(crate) const THAW: &str = "thaw|defrost";
pub(crate) const WRAP: &str = "wrap|rewrap";
pub(crate) const ALTER: &str = "evaporate|distil|distill|reflux|lyophilise|lyophilize|freeze-dry|\
    air-dry|dialyse|dialyze|elute|desalt|purify|recrystallise|recrystallize|electroporate|sieve|\
    crystallise|crystallize|grind|crush|chop|cut|slice|extract";
pub(crate) const NOTE: &str = "protect|calibrate|recalibrate|verify|confirm|ensure|refer|consult";

const VERBS: &[(&str, Family)] = &[
    (
        "add|pour|pipette|pipet|micropipette|dispense|aliquot|transfer|combine|dissolve|dilute|weigh|\
         fill|refill|top|top up|make|make up|prepare|bring|adjust|titrate|supplement|spike|inject|\
         deliver|distribute|divide|split|portion|apply|layer|overlay|underlay|load|resuspend|suspend|\
         reconstitute|rehydrate|inoculate|seed|infect|induce|treat|quench|neutralise|neutralize|\
         acidify|decant|aspirate|discard|dispose|remove|withdraw|draw|collect|take|scoop|drip|drop|\
         pool|introduce|charge|dump|empty|drain|replace|substitute|include|use|need|obtain|get|\
         start|begin|set up|assemble|create|follow|spot|squirt|expel|eject|feed|provide|rinse|flush|\
         wet|moisten|soak|submerge|immerse|equilibrate|dose|sprinkle|premix|generate|throw|\
         activate|stop|terminate|save|retain|reserve|recover|cast|spray|perform|repeat|continue",
        Family::Dose,
    ),
    (
        "mix|stir|shake|swirl|vortex|invert|flick|tap|agitate|whisk|homogenise|homogenize|triturate|\
         rock|blend|disperse|pulse-vortex|flip",
        Family::Mix,
    ),
    (
        "heat|warm|boil|simmer|incubate|heat-shock|heat shock|heatshock|heat-inactivate|inactivate|\
         denature|anneal|bake|dry|melt|cook|grow|culture|maintain|keep|hold|temper|hybridise|\
         hybridize|extend|cycle|shock|ramp|react",
        Family::Heat,
    ),
    ("cool|chill|ice|snap-cool", Family::Cool),
    (
        "centrifuge|spin|microfuge|microcentrifuge|ultracentrifuge|pellet|quick-spin|pulse|pulse-spin|sediment",
        Family::Spin,
    ),
    ("wait|let|allow|leave|stand|sit|rest|pause|settle|steep", Family::Wait),
    (
        "place|put|set|move|return|insert|open|close|cap|uncap|cover|uncover|seal|unseal|tighten|\
         screw|unscrew|attach|connect|disconnect|detach|lift|pick|position|lay|turn|switch|press|\
         push|pull|pass|force|run|wipe|clean|tare|zero|blank|change|increase|decrease|reduce|lower|\
         raise|dip|plug|stick|retrieve|arrange|secure|select|choose|program|plunge|swap|tilt|slide",
        Family::Handle,
    ),
    ("measure|read|test|check|monitor|determine", Family::Measure),
    (FILTER, Family::Chore("filter")),
    (AUTOCLAVE, Family::Chore("autoclave")),
    (STERILISE, Family::Chore("sterilise")),
    ("flame", Family::Chore("sterilise")),
    (FREEZE, Family::Chore("freeze")),
    ("refrigerate", Family::Chore("refrigerate")),
    (SONICATE, Family::Chore("sonicate")),
    (DEGAS, Family::Chore("degas")),
    ("purge|bubble|aerate", Family::Chore("bubble gas through")),
    ("microwave", Family::Chore("microwave")),
    (THAW, Family::Chore("thaw")),
    (WRAP, Family::Chore("wrap")),
    ("parafilm|foil|tape", Family::Chore("wrap")),
    ("loosen", Family::Chore("loosen the cap of")),
    ("rotate|nutate|tumble|roll", Family::Chore("rotate")),
    ("label|mark|date|initial", Family::Chore("label")),
    ("store|archive", Family::Store),
    (ALTER, Family::Alter),
    (
        "wash|harvest|concentrate|precipitate|separate|isolate|fractionate|lyse|digest|\
         ligate|amplify|transform|transfect|transduce|fix|permeabilise|permeabilize|stain|destain|\
         counterstain|block|coat|bind|trypsinise|trypsinize|passage|subculture|scrape|dissociate|\
         disrupt|mince|excise|dissect|shear|fragment|dehydrate|blot|\
         crosslink|cross-link|stimulate|perfuse|deplete|enrich|clarify|recirculate|pump|vacuum|\
         speedvac|strip|probe|develop|expose|etch|bleach|bead-beat|skim|desiccate|ignite|ash",
        Family::Alter,
    ),
    (
        "plate|spread|streak|restreak|electrophorese|mount|embed|section|smear|swab|sequence|submit|\
         send|ship|sort",
        Family::Export,
    ),
    (NOTE, Family::Note),
    (
        "see|record|note|write|log|document|observe|watch|look|inspect|examine|view|visualise|\
         visualize|image|photograph|scan|count|score|calculate|compute|estimate|plot|compare|analyse|\
         analyze|assess|evaluate|quantify|quantitate|wear|shield|make sure|make certain|proceed|work|\
         handle|solidify|harden|polymerise|polymerize|report|review|enter|tick|sign",
        Family::Note,
    ),
];

const IRREGULAR: &[(&str, &str)] = &[
    ("brought", "bring"),
    ("cut", "cut"),
    ("drawn", "draw"),
    ("drew", "draw"),
    ("fed", "feed"),
    ("froze", "freeze"),
    ("frozen", "freeze"),
    ("flash-frozen", "flash-freeze"),
    ("snap-frozen", "snap-freeze"),
    ("grew", "grow"),
    ("grown", "grow"),
    ("ground", "grind"),
    ("held", "hold"),
    ("kept", "keep"),
    ("laid", "lay"),
    ("left", "leave"),
    ("let", "let"),
    ("made", "make"),
    ("put", "put"),
    ("ran", "run"),
    ("read", "read"),
    ("run", "run"),
    ("sent", "send"),
    ("set", "set"),
    ("shaken", "shake"),
    ("shook", "shake"),
    ("split", "split"),
    ("spread", "spread"),
    ("spun", "spin"),
    ("taken", "take"),
    ("took", "take"),
    ("withdrawn", "withdraw"),
    ("written", "write"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Bare,
    Past,
    Gerund,
}

#[derive(Clone, Copy)]
pub(crate) struct Verb {
    /// Its bare form, without any "re-" or "pre-".
    pub word: &'static str,
    pub family: Family,
}

/// By first word, the longest first.
static INDEX: LazyLock<BTreeMap<&str, Vec<Verb>>> = LazyLock::new(|| {
    let mut index = BTreeMap::<_, Vec<Verb>>::new();
    for &(words, family) in VERBS {
        for word in words.split('|') {
            let verbs = index.entry(word.split(' ').next().unwrap_or(word)).or_default();
            verbs.push(Verb { word, family });
            verbs.sort_by_key(|own| std::cmp::Reverse(own.word.len()));
        }
    }
    index
});

/// Takes a verb in this form.
pub(super) fn verb(cursor: &mut Cursor, form: Form) -> Option<Verb> {
    cursor.attempt(|cursor| {
        let word = cursor.advance()?.word.as_str();
        let unprefixed = ["", "re-", "pre-", "re", "pre"].map(|own| word.strip_prefix(own));
        let mut stems = unprefixed.into_iter().flatten().flat_map(|word| stems(word, form));
        let verbs = stems.find_map(|stem| INDEX.get(stem.as_str()))?;
        let is_here = |verb: &&Verb| verb.word.split_once(' ').is_none_or(|own| cursor.eat(own.1));
        verbs.iter().find(is_here).copied()
    })
}

/// What the word could be this form of.
fn stems(word: &str, form: Form) -> Vec<String> {
    let stem = match form {
        Form::Bare => return vec![word.into()],
        Form::Past => match IRREGULAR.iter().find(|own| own.0 == word) {
            Some((_, bare)) => return vec![(*bare).into()],
            None => word.strip_suffix("ed"),
        },
        Form::Gerund => word.strip_suffix("ing"),
    };
    let Some((stem, (at, last))) = stem.and_then(|own| Some((own, own.char_indices().last()?)))
    else {
        return Vec::new();
    };
    let mut stems = vec![format!("{stem}e"), stem.into()];
    if stem[..at].ends_with(last) {
        stems.push(stem[..at].into());
    } else if last == 'i' {
        stems.push(format!("{}y", &stem[..at]));
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_in_two_families() {
        let mut words: Vec<_> = VERBS.iter().flat_map(|row| row.0.split('|')).collect();
        words.sort_unstable();
        let twice: Vec<_> = words.windows(2).filter(|pair| pair[0] == pair[1]).collect();
        assert!(twice.is_empty(), "{twice:?}");
    }
}
