//! What moves or fills by enough to be seen, is seen to.

use glamx::DVec3;
use labwright_world::catalogue::{Finish, Role};
use labwright_world::{ObjectState, Truth};

use super::{Frame, LEAST_PIXELS, Seen, Shot};

/// In metres. Anything less is a few pixels, and need not show.
const VISIBLE_MOVE: f64 = 0.03;
const VISIBLE_RISE: f64 = 0.004;
/// Of the new liquid, seen from the side: the least rise in a test tube.
const VISIBLE_AREA: f64 = 0.014 * VISIBLE_RISE;
/// A label or a film of liquid may stand this far outside an object's solids, in metres.
const SKIN: f64 = 0.004;
/// Of 255, in any channel.
const VISIBLE_TINT: u8 = 4;
const LEAST_CHANGED_PIXELS: usize = 10;

/// If the object truly moved between two frames: whether it is seen first here and then there.
pub(super) fn movement(frames: &[Frame], object: usize) -> Option<Seen> {
    let state = |frame: usize| &frames[frame].truth.objects[object];
    let distance = |(a, b): (usize, usize)| state(a).middle().distance(state(b).middle());
    let pairs = (0..frames.len()).flat_map(|later| (0..later).map(move |first| (first, later)));
    let moves = pairs.filter(|&pair| distance(pair) >= VISIBLE_MOVE);
    // Points seen where the object is in one frame, and where it is not in the other.
    let only_in = |frame: usize, other: usize| {
        let points = frames[frame].shots.iter().flat_map(|shot| shot.points_of(object));
        points.filter(|&at| encloses(state(frame), at) && !encloses(state(other), at)).count()
    };
    let shown = moves.map(|(a, b)| (only_in(a, b).min(only_in(b, a)), distance((a, b))));
    let (pixels, metres) = shown.max_by_key(|&(pixels, _)| pixels)?;
    let (name, mm) = (&state(0).name, metres * 1000.0);
    Some(Seen {
        ok: pixels >= LEAST_PIXELS,
        detail: format!(
            "the {name} moved {mm:.0} mm, which {pixels} pixels show; {LEAST_PIXELS} are needed"
        ),
    })
}

/// If the level in a clear vessel truly rose: whether its colours differ from what they were.
///
/// The earlier contents are drawn into the later moment, so that neither a passing shadow nor the
/// vessel's own movement can count as filling.
pub(super) fn filling(
    before: &Frame,
    after: &Frame,
    vessel: usize,
    photograph: &mut impl FnMut(&Truth) -> Vec<Shot>,
) -> Option<Seen> {
    let (was, is) = (&before.truth.objects[vessel], &after.truth.objects[vessel]);
    let cavity = is.model.cavity.as_ref()?;
    let clear = is.model.glassware.as_ref()?.finish == Finish::Glass;
    let [low, high] = [was, is].map(|own| cavity.level(own.contents.volume_ml()));
    let (rise, width) = (high - low, 2.0 * cavity.radius_at((low + high) / 2.0));
    if !clear || rise < VISIBLE_RISE || rise * width < VISIBLE_AREA {
        return None;
    }
    let mut unfilled = after.truth.clone();
    unfilled.objects[vessel].contents = was.contents.clone();
    unfilled.objects[vessel].surface = was.surface;
    let changed = |(shot, other): (&Shot, Shot)| differing(shot, &other, vessel);
    let pixels = after.shots.iter().zip(photograph(&unfilled)).map(changed).max().unwrap_or(0);
    let (name, mm) = (&is.name, rise * 1000.0);
    Some(Seen {
        ok: pixels >= LEAST_CHANGED_PIXELS,
        detail: format!(
            "the level in the {name} rose {mm:.0} mm, which {pixels} pixels show; \
             {LEAST_CHANGED_PIXELS} are needed"
        ),
    })
}

/// If a die was truly turned, ink taken off or cloth folded: whether its colours differ from what they were.
pub(super) fn markings(
    before: &Frame,
    after: &Frame,
    object: usize,
    photograph: &mut impl FnMut(&Truth) -> Vec<Shot>,
) -> Option<Seen> {
    let (was, is) = (&before.truth.objects[object], &after.truth.objects[object]);
    let mut unchanged = after.truth.clone();
    let own = &mut unchanged.objects[object];
    (own.ink, own.cloth) = (was.ink.clone(), was.cloth.clone());
    if is.model.role() == Some(Role::Die) {
        own.pose.rotation = was.pose.rotation;
        own.pose.translation += is.middle() - own.middle();
    } else if (&was.ink, &was.cloth) == (&is.ink, &is.cloth) {
        return None;
    }
    // The hand, and what it holds, may be right over it.
    let mut shown = after.truth.clone();
    for truth in [&mut shown, &mut unchanged] {
        truth.arms.clone_from(&before.truth.arms);
        let held = truth.objects.iter_mut().filter(|own| own.held && own.cloth.is_none());
        held.for_each(|own| own.pose.translation.z = -1.0);
    }
    let pairs = photograph(&shown).into_iter().zip(photograph(&unchanged));
    let pixels = pairs.map(|(shot, other)| differing(&other, &shot, object)).max().unwrap_or(0);
    Some(Seen {
        ok: pixels >= LEAST_CHANGED_PIXELS,
        detail: format!(
            "the look of the {} changed, which {pixels} pixels show; {LEAST_CHANGED_PIXELS} are needed",
            is.name
        ),
    })
}

fn differing(shot: &Shot, other: &Shot, object: usize) -> usize {
    let (own, others) = (shot.image.rgb.as_chunks::<3>().0, other.image.rgb.as_chunks::<3>().0);
    let differs = |&pixel: &usize| {
        own[pixel].iter().zip(others[pixel]).any(|(a, b)| a.abs_diff(b) >= VISIBLE_TINT)
    };
    shot.pixels_of(object).filter(differs).count()
}

fn encloses(object: &ObjectState, point: DVec3) -> bool {
    let local = object.pose.inverse_transform_point(point);
    (-SKIN..=object.model.height() + SKIN).contains(&local.z)
        && local.truncate().length() <= object.model.radius() + SKIN
}
