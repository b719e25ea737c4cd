//! The folder of an evaluation or of trials, while its episodes are played.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use labwright_formats::Stamped;
use labwright_harness::score::{Key, Results, Settings};
use labwright_harness::{AnyTask, EpisodeResult};
use serde_json::{Value, json};

use super::{EPISODES, Kept, REPORT, RESULTS, TASKS, TRIALS};
use crate::output::{Output, undivided};
use crate::{Error, json_bytes};

/// Where a rerun sets aside what it would replace.
pub(crate) const EARLIER: &str = "earlier";
/// What the kept episodes were played under.
const TERMS: &str = "episodes/settings.json";

pub(crate) fn claim(folder: &Path, command: &str, further: &[&str]) -> Result<Output, Error> {
    Output::claim(folder, command, &[REPORT, RESULTS])?
        .reserve(&[&[EPISODES, TASKS], further].concat())
}

/// The scores of other weights, or of another version of a task, are not `command`'s to replace.
pub(crate) fn begin(
    (folder, further): (&Path, &[&str]),
    (command, resume): (&str, bool),
    settings: &Settings,
    tasks: &[AnyTask],
) -> Result<Output, Error> {
    let mut identity = json!(settings);
    for passing in ["/labwright", "/engine", "/interface/timeout_s"] {
        identity.pointer_mut(passing).map(Value::take);
    }
    let output = claim(folder, &format!("{command} {identity}"), &[further, &[EARLIER]].concat())?;
    let terms = Stamped { version: Results::VERSION, value: settings };
    let file = folder.join(TERMS);
    if resume && file.exists() && super::read::<Value>(&file, Results::VERSION)? != json!(terms) {
        return Err(Error::Refused(format!(
            "the episodes in {} were played with another engine or time-out, and cannot be resumed",
            folder.display()
        )));
    }
    if !resume && folder.join(EPISODES).exists() {
        undivided(|| set_aside(folder)).map_err(|error| Error::io("write to", folder, error))?;
    }
    output.put_all("", &[(TERMS.into(), json_bytes(&terms))])?;
    tasks.iter().filter_map(AnyTask::lab).try_for_each(|own| super::keep_task(&output, own))?;
    Ok(output)
}

/// Those of `keys` that the folder has whole. Any other is played again.
pub(crate) fn finished(output: &Output, keys: &[Key]) -> BTreeMap<Key, EpisodeResult> {
    let kept = |key: &Key| Some((key.clone(), Kept::read(output.folder(), key).ok()?.result));
    keys.iter().filter_map(kept).collect()
}

fn set_aside(folder: &Path) -> io::Result<()> {
    let mut places = (1..).map(|number: u32| folder.join(EARLIER).join(number.to_string()));
    let place = places.find(|own| !own.exists()).expect("numbers do not run out");
    fs::create_dir_all(&place)?;
    let names =
        [RESULTS, REPORT, TRIALS, EPISODES].into_iter().filter(|own| folder.join(own).exists());
    names.into_iter().try_for_each(|own| fs::rename(folder.join(own), place.join(own)))
}
