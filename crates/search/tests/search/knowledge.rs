use labwright_search::knowledge::{Base, Origin, Store};

use crate::searching::{World, search};

fn entry(notes: &str, more: &str) -> Result<Base, String> {
    let text = format!(
        "version = 1\nkind = 'affordance'\norigin = 'written'\nclass = 'Cups'\naim = 'take'\nnotes = '{notes}'\n{more}\n[end]"
    );
    Base::from_files(&[("entries/cups.toml".into(), text)])
}

#[test]
fn an_entry_holds_no_number_plan_or_task() {
    for (notes, what) in [
        ("Go to x = 0.42.", "a number"),
        ("Grasp it twelve millimetres down.", "a number"),
        ("Open the drawer, then take it.", "a plan"),
        ("As in LIBERO.", "a task's name"),
    ] {
        let why = entry(notes, "").unwrap_err();
        assert!(why.contains("entries/cups.toml") && why.contains(what), "{why}");
    }
    assert!(entry("One finger goes inside, and often the two meet on a thin wall.", "").is_ok());
    assert!(entry("", "when = ['shiny']").unwrap_err().contains("`shiny`, which is no trait"));
}

#[test]
fn what_one_search_learns_makes_the_next_shorter() {
    let mut base = Base::starting();
    let first = search(&World::new("by_handle("), &base, 45, &[]);
    base.learn("search-a", &first.lessons);
    let learned = base.hash();
    base.learn("search-a", &first.lessons);
    assert_eq!(base.hash(), learned, "the same evidence counts once");
    let second = search(&World::new("by_handle("), &base, 45, &[]);
    assert!(first.rollouts_used > 5 && second.rollouts_used == 5);
}

#[test]
fn a_base_is_kept_whole_and_a_frozen_one_does_not_change() {
    let (folder, found) =
        (tempfile::tempdir().unwrap(), search(&World::new("pinch("), &Base::default(), 45, &[]));
    let store = Store::open_or_create(&folder.path().join("base"), &Base::default()).unwrap();
    let add = |base: &mut Base| {
        base.learn("search-a", &found.lessons);
        base.keep(&found.program);
    };
    let changed = store.change(add).unwrap();
    assert!(
        changed.entries.values().all(|own| own.origin == Origin::Learned)
            && changed.programs.len() == 1
    );
    store.freeze().unwrap();
    assert!(
        store
            .change(|base| base.learn("search-b", &found.lessons))
            .unwrap_err()
            .to_string()
            .ends_with("is frozen")
    );
    assert_eq!(store.read().unwrap().hash(), changed.hash());
}

#[test]
fn the_starting_base_says_which_entries_were_learned() {
    let entries = Base::starting().entries;
    let learned: Vec<_> = entries.values().filter(|own| own.origin == Origin::Learned).collect();
    assert!(!learned.is_empty() && learned.len() < entries.len());
    assert!(learned.iter().all(|own| own.evidence() != [0, 0]));
}
