use glamx::DVec3;
use labwright_judge::Specification;
use labwright_protocol::{Operation, Procedure, Step};
use labwright_world::SceneObject;
use labwright_world::scene::Filling;
use labwright_world::truth::Puddle;

use crate::run::{Run, scene};

/// Whether it passes once this share of 10 g has gone into this tool, when the cloth was asked for.
fn passes(tool: &str, share: f64) -> bool {
    let mut scene = scene();
    let wiper = |id: &str| SceneObject { name: id.into(), model: id.into(), ..Default::default() };
    scene.objects.extend(["cloth", "sponge"].map(wiper));
    scene.spills.push(Filling { substance: "water".into(), grams: 10.0 });
    let steps = vec![Step { line: 1, operation: Operation::Wipe { tool: "cloth".into() } }];
    let mut run = Run::on(&scene, &Specification::of(&Procedure { steps }, &scene));
    let mut contents = scene.spilled();
    run.object(tool).contents = contents.take(share);
    run.truth.puddles.push(Puddle { centre: DVec3::X * 0.4, contents });
    run.succeeds()
}

#[test]
fn nearly_all_must_be_soaked_up_and_by_the_named_tool() {
    assert!(passes("cloth", 0.975));
    assert!(!passes("cloth", 0.965));
    assert!(!passes("sponge", 1.0));
}
