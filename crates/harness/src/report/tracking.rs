//! Moves the video's camera: in on each step, and back out when the hand would leave the picture.

use glamx::DVec2;
use labwright_sim::look::{Camera, LookAt};

use super::studio::Studio;

/// How far the camera goes from the whole bench towards a step's close-up.
const CLOSENESS: f64 = 0.8;
/// The least time for a move from one close-up to the next, in frames.
const SHORTEST_MOVE: usize = 30;
/// How long before it is needed the camera starts to draw back, in frames.
const NOTICE: usize = 14;
/// The grasp point is kept this far from the picture's edge, as a share of its height.
const MARGIN: f64 = 0.06;

/// The camera for each frame, given the moment that each shows and the picture's size.
pub(super) fn track(studio: &Studio, moments: &[usize], size: [u32; 2]) -> Vec<LookAt> {
    let bench = studio.whole_bench();
    let stops = stops(studio, moments, bench);
    let close: Vec<_> = (0..moments.len()).map(|frame| between(&stops, frame)).collect();
    let needed = close.iter().zip(moments).map(|(close, &moment)| {
        let mut shares = (0..20).map(|twentieths| f64::from(twentieths) / 20.0);
        shares
            .find(|&share| shows_hands(studio, moment, close.towards(bench, share), size))
            .unwrap_or(1.0)
    });
    let retreats = smooth_above(&needed.collect::<Vec<_>>());
    close.iter().zip(retreats).map(|(close, share)| close.towards(bench, share)).collect()
}

/// The frames at which the camera rests, in their order, and where.
fn stops(studio: &Studio, moments: &[usize], bench: LookAt) -> Vec<(usize, LookAt)> {
    let steps = studio.task.procedure.steps.iter().zip(&studio.showcase.moments);
    let close_ups = steps.map(|(step, own)| {
        let frame = moments.partition_point(|&moment| moment < own.telling);
        (frame, bench.towards(studio.action(own.telling, &step.operation), CLOSENESS))
    });
    let mut stops = vec![(0, bench)];
    for (frame, camera) in close_ups.chain([(moments.len() - 1, bench)]) {
        if frame >= stops[stops.len() - 1].0 + SHORTEST_MOVE {
            stops.push((frame, camera));
        }
    }
    stops
}

fn between(stops: &[(usize, LookAt)], frame: usize) -> LookAt {
    // The share of the time between two stops that is spent resting at each.
    const REST: f64 = 0.2;
    let passed = stops.partition_point(|(at, _)| *at <= frame);
    let (left_at, from) = stops[passed - 1];
    stops.get(passed).map_or(from, |&(due_at, to)| {
        let time = (frame - left_at) as f64 / (due_at - left_at) as f64;
        let share = ((time - REST) / (1.0 - 2.0 * REST)).clamp(0.0, 1.0);
        from.towards(to, share * share * (3.0 - 2.0 * share))
    })
}

fn shows_hands(studio: &Studio, moment: usize, view: LookAt, [width, height]: [u32; 2]) -> bool {
    let camera = Camera::looking_at(view.eye, view.target, view.vertical_field, width, height);
    let reach = camera.principal - DVec2::splat(MARGIN * f64::from(height));
    studio.robot.arms.iter().zip(&studio.showcase.truths[moment].arms).all(|(arm, posture)| {
        let seen = camera.project(arm.frames(&posture.joints).grasp.translation);
        seen.is_some_and(|(pixel, _)| (pixel - camera.principal).abs().cmple(reach).all())
    })
}

/// A smooth curve that is nowhere below `values`.
fn smooth_above(values: &[f64]) -> Vec<f64> {
    let filter = |values: &[f64], radius: usize, merge: fn(&[f64]) -> f64| -> Vec<f64> {
        let around =
            |at: usize| &values[at.saturating_sub(radius)..values.len().min(at + radius + 1)];
        (0..values.len()).map(around).map(merge).collect()
    };
    let most = |window: &[f64]| window.iter().copied().fold(0.0, f64::max);
    let mean = |window: &[f64]| window.iter().sum::<f64>() / window.len() as f64;
    let widened = filter(values, NOTICE, most);
    filter(&filter(&widened, NOTICE / 2, mean), NOTICE / 2, mean)
}

#[cfg(test)]
mod tests {
    use super::smooth_above;

    #[test]
    fn a_sudden_need_is_met_without_a_jump() {
        let mut needed = [0.0; 100];
        needed[50] = 1.0;
        let curve = smooth_above(&needed);
        assert_eq!([curve[0], curve[50], curve[99]], [0.0, 1.0, 0.0]);
        assert!(curve.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.07));
    }
}
