use std::fs;

use labwright_harness::{Task, TaskError};
use tempfile::{TempDir, tempdir};

use crate::{POUR, task};

pub(crate) fn saved(task: &Task) -> TempDir {
    let folder = tempdir().unwrap();
    task.files().iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn edited(file: &str, from: &str, to: &str) -> Result<Task, TaskError> {
    let folder = saved(&task(POUR));
    let text = fs::read_to_string(folder.path().join(file)).unwrap();
    assert!(text.contains(from), "no `{from}` in {text}");
    fs::write(folder.path().join(file), text.replacen(from, to, 1)).unwrap();
    Task::load(folder.path())
}

#[test]
fn a_task_comes_back_from_its_folder_unchanged() {
    let task = task(
        "# Sweet water\r\nPut a beaker on the balance and tare it.\r\nWeigh 6 g of sugar into it.\r\n\
         Add 50 mL of water and stir for 10 seconds.\r\nWait for 2 minutes.\r\nSwirl the beaker.",
    );
    let folder = saved(&task);
    assert!(Task::is_folder(folder.path()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), task.files().len());
    assert_eq!(Task::load(folder.path()).unwrap(), task);
}

#[test]
fn the_hash_follows_meaning_and_not_comments() {
    let own = task(POUR).hash();
    assert_eq!(edited("scene.toml", "\n\n", "\n# mine\n").unwrap().hash(), own);
    assert_ne!(edited("program.toml", "pace = 1.0", "pace = 0.9").unwrap().hash(), own);
}

#[test]
fn a_bad_edit_is_answered_with_its_file_and_cause() {
    let cases = [
        ("task.toml", "version = 1", "version = 7\nnovelty = true", "version 7"),
        ("task.toml", "max_actions = ", "max_actions = 9999", "max_actions"),
        ("protocol.txt", "40", "50", "compile it afresh"),
        ("scene.toml", "time_scale", "timescale", "timescale"),
        ("scene.toml", "model = \"beaker", "model = \"teapot", "bottle-250"),
        ("procedure.toml", "to = \"beaker\"", "to = \"kettle\"", "kettle"),
        ("specification.toml", "tolerance = 0.03", "tolerance = 0.3", "0.05 at most"),
        ("program.toml", "into = \"beaker\"", "into = \"kettle\"", "kettle"),
        ("program.toml", "step = 0", "step = 9", "`step`"),
        ("program.toml", "[[skill]]", "[[skill", "line"),
    ];
    for (file, from, to, cause) in cases {
        let error = edited(file, from, to).unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(cause), "{to}: {error}");
    }
}

#[test]
fn deleted_files_are_derived_afresh_if_they_can_be() {
    let task = task(POUR);
    let folder = saved(&task);
    let delete = |file| fs::remove_file(folder.path().join(file)).unwrap();
    ["specification.toml", "program.toml"].into_iter().for_each(delete);
    assert_eq!(Task::load(folder.path()).unwrap(), task);
    delete("scene.toml");
    assert!(Task::load(folder.path()).unwrap_err().to_string().contains("scene.toml: the file is"));
}
