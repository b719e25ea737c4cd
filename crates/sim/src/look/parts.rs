//! Everything that shows at one moment, and what each part is fastened to.

use std::sync::LazyLock;

use glamx::{DPose3, DVec3};
use labwright_render::{Color, Item, Material};
use labwright_robot::{Description, Frames};
use labwright_world::cavity::Surface;
use labwright_world::truth::Tips;
use labwright_world::{Layout, Mixture, ObjectState, Truth};

use super::geometry::Geometry;
use super::{bench, contents, object_id, panel, pour, props, robot, room, shade, steady, wardrobe};
use crate::instruments::instrument;

/// Keeps the place of what is not there, since the renderer draws again whatever changes its place
/// in the list.
static ABSENT: LazyLock<Item> =
    LazyLock::new(|| Geometry::default().into_item(Material::matte(Color::ZERO)));

/// A rigid body that parts move with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    World,
    Base { arm: usize },
    Link { arm: usize, link: usize },
    Hand { arm: usize },
    Finger { arm: usize, side: usize },
    Object(usize),
    Button { object: usize, button: usize },
    Part { object: usize, part: usize },
}

/// An item posed in its anchor's frame.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub anchor: Anchor,
    pub item: Item,
}

#[derive(Debug)]
pub(crate) struct Parts {
    lasting: Vec<Part>,
    /// For each object. These only spare building the same thing again.
    fillings: Vec<Memo<(Surface, Mixture), contents::Items>>,
    screens: Vec<Memo<String, Item>>,
    tips: Vec<Memo<Tips, Option<Item>>>,
    inks: Vec<Memo<Vec<u8>, Vec<Option<Item>>>>,
    shades: Vec<Memo<DPose3, Option<Item>>>,
}

impl Parts {
    pub fn new(layout: &Layout, robot: &Description) -> Self {
        let setting =
            room::items(bench::cast(&layout.lighting)).chain([bench::top(layout.surface)]);
        let mut lasting: Vec<_> =
            setting.map(|item| Part { anchor: Anchor::World, item }).collect();
        lasting.extend(robot::parts(robot));
        for (object, placed) in layout.objects.iter().enumerate() {
            lasting.extend(wardrobe::parts(object, placed));
        }
        Self {
            lasting,
            fillings: layout.objects.iter().map(|_| Memo(None)).collect(),
            screens: layout.objects.iter().map(|_| Memo(None)).collect(),
            tips: layout.objects.iter().map(|_| Memo(None)).collect(),
            inks: layout.objects.iter().map(|_| Memo(None)).collect(),
            shades: layout.objects.iter().map(|_| Memo(None)).collect(),
        }
    }

    /// Streams are at least `thinnest` in radius.
    pub fn at(&mut self, truth: &Truth, thinnest: f64) -> Vec<Part> {
        let mut parts = self.lasting.clone();
        for (index, object) in truth.objects.iter().enumerate() {
            parts.extend(self.changing(index, object, truth.seconds).into_iter().map(|item| {
                Part {
                    anchor: Anchor::Object(index),
                    item: item.unwrap_or_else(|| ABSENT.clone()).with_id(object_id(index)),
                }
            }));
        }
        let streams = truth.streams.iter().map(|stream| {
            let source = &truth.objects[stream.from];
            pour::stream(stream, source, truth.seconds, thinnest).with_id(object_id(stream.from))
        });
        let loose = truth.puddles.iter().map(pour::puddle).chain(streams);
        let hand = truth.person.hand.iter().flat_map(super::person::items);
        let loose = loose.chain(hand.map(|item| item.with_id(super::PERSON_ID)));
        parts.extend(loose.map(|item| Part { anchor: Anchor::World, item }));
        parts
    }

    /// In the base frame. They stand for light, and so are no part of any body.
    pub(super) fn shades(&mut self, truth: &Truth) -> Vec<Item> {
        let shade = |(memo, object): (&mut Memo<_, _>, &ObjectState)| {
            let pose = steady::pose(object.pose);
            let item = memo.get(pose, || shade::under(&object.model, pose));
            item.unwrap_or_else(|| ABSENT.clone())
        };
        self.shades.iter_mut().zip(&truth.objects).map(shade).collect()
    }

    fn changing(&mut self, index: usize, object: &ObjectState, seconds: f64) -> Vec<Option<Item>> {
        let mut items = Vec::new();
        // A bath draws its own water.
        if let Some(cavity) =
            object.model.cavity.as_ref().filter(|_| object.model.tempers.is_none())
        {
            let filling =
                object.surface.filter(|_| object.contents.volume_ml() > 1e-4).map(|top| {
                    let top = steady::surface(top);
                    let state = (top, object.contents.clone());
                    self.fillings[index]
                        .get(state, || contents::items(cavity, &object.contents, top))
                });
            items.extend(filling.unwrap_or_default());
            items.extend(super::heat::signs(object, cavity, seconds));
        }
        items.extend(object.cloth.as_ref().map(|cloth| Some(super::towel::item(object, cloth))));
        if !object.ink.is_empty() {
            let draw = || (1..=props::SHADES).map(|shade| props::ink(object, shade)).collect();
            items.extend(self.inks[index].get(props::shades(object), draw));
        }
        if object.model.takes_tips() || object.model.tips.is_some() {
            let draw = || super::pipetting::tips(&object.model, object.tips);
            items.push(self.tips[index].get(object.tips, draw));
        }
        if let Some(instrument) = instrument(&object.model) {
            if let Some(display) = instrument.display(&object.model) {
                let text = instrument.text(object);
                let draw = || panel::screen(&display, &text);
                items.push(Some(self.screens[index].get(text.clone(), draw)));
            }
            items.extend(instrument.signs(object, seconds));
        }
        items
    }
}

/// The parts as items in the base frame.
pub(super) fn posed(parts: Vec<Part>, robot: &Description, truth: &Truth) -> Vec<Item> {
    let arms = robot.arms.iter().zip(&truth.arms);
    let frames: Vec<Frames> = arms.map(|(arm, posture)| steady::frames(arm, posture)).collect();
    let pose = |anchor| match anchor {
        Anchor::World => DPose3::IDENTITY,
        Anchor::Base { arm } => robot.arms[arm].mount,
        Anchor::Link { arm, link } => frames[arm].links[link],
        Anchor::Hand { arm } => frames[arm].hand,
        Anchor::Finger { arm, side } => {
            frames[arm].fingers(steady::number(truth.arms[arm].opening))[side]
        }
        Anchor::Object(object) => steady::pose(truth.objects[object].pose),
        Anchor::Part { object, part } => steady::pose(truth.objects[object].part_pose(part)),
        Anchor::Button { object, button } => {
            let object = &truth.objects[object];
            let top = object.model.buttons[button].top - DVec3::Z * object.buttons[button].depth;
            steady::pose(object.pose.prepend_translation(top))
        }
    };
    let place = |Part { anchor, item }| Item {
        world_from_mesh: pose(anchor) * item.world_from_mesh,
        ..item
    };
    parts.into_iter().map(place).collect()
}

/// The last value built, and what it was built from.
#[derive(Debug)]
struct Memo<K, V>(Option<(K, V)>);

impl<K: PartialEq, V: Clone> Memo<K, V> {
    fn get(&mut self, key: K, build: impl FnOnce() -> V) -> V {
        self.0.take_if(|(known, _)| *known != key);
        self.0.get_or_insert_with(|| (key, build())).1.clone()
    }
}
