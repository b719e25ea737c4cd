use std::fs;

use labwright_agent::{Store, Workspace};

fn taught(lesson: &str) -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    workspace.write("experience/notes", lesson.as_bytes()).unwrap();
    (folder, workspace)
}

#[test]
fn a_commit_that_was_cut_short_leaves_no_mark() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), true).unwrap();
    let first = store.commit(&taught("one").1).unwrap();
    fs::create_dir(folder.path().join("versions/.pending")).unwrap();
    fs::write(folder.path().join("versions/.pending/half"), "a les").unwrap();
    assert_eq!(store.current().unwrap().hash, first);
    store.commit(&taught("two").1).unwrap();
    assert_eq!(store.current().unwrap().files, [("notes".into(), b"two".into())]);
}

#[test]
fn a_link_in_the_workspace_carries_nothing_into_the_store() {
    let (folder, (own, workspace)) = (tempfile::tempdir().unwrap(), taught("one"));
    let outside = tempfile::NamedTempFile::new().unwrap();
    std::os::unix::fs::symlink(outside.path(), own.path().join("experience/link")).unwrap();
    let store = Store::open(folder.path(), true).unwrap();
    store.commit(&workspace).unwrap();
    assert_eq!(store.current().unwrap().files.len(), 1);
}

#[test]
fn a_store_has_one_writer_until_it_is_frozen_and_then_none() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(folder.path(), true).unwrap();
    store.commit(&taught("one").1).unwrap();
    assert!(Store::open(folder.path(), true).unwrap_err().contains("another run"));
    drop(store);
    Store::freeze(folder.path()).unwrap();
    assert!(Store::open(folder.path(), true).unwrap().commit(&taught("two").1).is_err());
    fs::write(folder.path().join("versions/0001/notes"), "edited").unwrap();
    assert!(Store::open(folder.path(), false).unwrap_err().contains("changed since"));
}
