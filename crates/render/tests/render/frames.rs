//! A frame does not depend on earlier frames, on the instructions used, or on the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use glamx::{DPose3, DVec3};
use labwright_render::{
    Color, HalfSpace, Image, Instructions, Quality, Renderer, Scene, Texture, Wrap,
};

use crate::shapes::capsule;
use crate::still_life::StillLife;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn views(renderer: &mut Renderer, still_life: &StillLife, size: u32) -> [Image; 4] {
    let mut images = <[Image; 4]>::default();
    renderer.render(&still_life.scene, &still_life.cameras(size + 7, size), &mut images);
    images
}

#[test]
fn after_any_change_the_images_are_those_of_a_new_renderer() {
    const BEAKER: usize = 12;
    let changes: [fn(&mut Scene); 17] = [
        |scene| scene.items[BEAKER].world_from_mesh *= DPose3::translation(0.1, 0.05, 0.2),
        |scene| scene.items[BEAKER + 1].material.color = Color::X,
        |scene| scene.items[BEAKER + 1].mesh = capsule(0.02, 0.05, 8),
        |scene| scene.items[BEAKER + 1].scale.z = 2.0,
        |scene| scene.items[BEAKER + 1].clip = Some(HalfSpace { normal: DVec3::Z, offset: 0.04 }),
        |scene| scene.items[BEAKER].id = 99,
        |scene| scene.items[BEAKER].solid = false,
        |scene| scene.items[4].casts_shadow = false,
        |scene| {
            scene.items[7].material.texture =
                Texture::new(1, 1, vec![[99; 4]], Wrap::Clamp).map(Arc::new).ok()
        },
        |scene| drop(scene.items.pop()),
        |scene| drop(scene.items.remove(BEAKER)),
        |scene| scene.items.push(scene.items[3].clone().at(DPose3::translation(1.0, 0.6, 0.9))),
        |scene| scene.background = Color::Z,
        |scene| scene.light.key_direction.y = -0.5,
        |scene| scene.light.shadow_radius = 0.0,
        |scene| scene.light.shadow_radius = 0.3,
        |scene| scene.items.truncate(7),
    ];
    for (quality, size) in [(Quality::Standard, 130), (Quality::Fine, 40)] {
        let (mut still_life, mut renderer) = (StillLife::build(), Renderer::new(quality));
        let mut before = views(&mut renderer, &still_life, size);
        for step in 0..changes.len() + 6 {
            match step.checked_sub(6) {
                Some(change) => changes[change](&mut still_life.scene),
                None => still_life.swing_arm(0.05 * (step + 1).pow(2) as f64),
            }
            let after = views(&mut renderer, &still_life, size);
            assert!(after != before, "step {step} changes nothing");
            assert!(after == views(&mut Renderer::new(quality), &still_life, size), "step {step}");
            before = after;
        }
    }
}

#[test]
fn a_renderer_can_be_given_other_cameras() {
    let (still_life, mut renderer) = (StillLife::build(), Renderer::new(Quality::Standard));
    let first = views(&mut renderer, &still_life, 64);
    renderer.picture(&still_life.scene, &still_life.cameras(100, 20)[2]);
    renderer.render(&Scene::default(), &[], &mut []);
    assert!(views(&mut renderer, &still_life, 64) == first);
}

/// They round differently, so a sample that lies on an edge may fall either way.
#[test]
fn portable_and_fastest_instructions_agree() {
    let still_life = StillLife::build();
    let [fastest, portable] = [Instructions::Fastest, Instructions::Portable].map(|instructions| {
        views(&mut Renderer::with_instructions(Quality::Standard, instructions), &still_life, 256)
    });
    for (a, b) in fastest.iter().zip(&portable) {
        let colors = a.rgb.iter().zip(&b.rgb).filter(|(a, b)| a.abs_diff(**b) > 1).count();
        let ids = a.ids.iter().zip(&b.ids).filter(|(a, b)| a != b).count();
        let depths =
            a.depth.iter().zip(&b.depth).filter(|(a, b)| (*a / *b - 1.0).abs() > 1e-4).count();
        assert!(colors <= a.rgb.len() / 1000, "{colors} bytes differ by more than 1");
        assert!(ids.max(depths) <= a.ids.len() / 10_000, "{ids} ids and {depths} depths differ");
    }
}

#[test]
fn the_widest_instructions_change_no_bit() {
    let still_life = StillLife::build();
    let [fastest, narrower] = [Instructions::Fastest, Instructions::Avx2].map(|instructions| {
        views(&mut Renderer::with_instructions(Quality::Standard, instructions), &still_life, 128)
    });
    assert!(fastest == narrower);
}

#[test]
fn a_warm_renderer_allocates_nothing() {
    for quality in [Quality::Standard, Quality::Fine] {
        let (mut still_life, mut renderer) = (StillLife::build(), Renderer::new(quality));
        let mut images = <[Image; 4]>::default();
        let mut allocations_in_a_swing = || {
            let before = ALLOCATIONS.get();
            for phase in 0..4 {
                still_life.swing_arm(phase.into());
                renderer.render(&still_life.scene, &still_life.cameras(64, 64), &mut images);
            }
            ALLOCATIONS.get() - before
        };
        assert!(allocations_in_a_swing() > 0);
        allocations_in_a_swing();
        assert_eq!(allocations_in_a_swing(), 0);
    }
}
