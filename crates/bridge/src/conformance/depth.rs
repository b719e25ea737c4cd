//! Whether pixels, back-projected by their depth and calibration, land on real surfaces.

use glamx::DVec3;
use labwright_robot::{Fault, Picture};

use super::{Check, TOLERANCE};
use crate::Bridge;

/// Pixels are sampled on a grid with so many columns.
const COLUMNS: usize = 48;
/// Where a surface is drawn and where a ray meets it may differ for a few, such as decals.
const LEAST_SHARE: f64 = 0.97;
const LEAST_POINTS: usize = 50;

pub(super) fn check(name: String, picture: &Picture, referee: &mut Bridge) -> Result<Check, Fault> {
    let (points, eye) = (points(picture), picture.base_from_camera.translation);
    let rays: Vec<_> =
        points.iter().map(|own| [eye.into(), (*own - eye).normalize().into()]).collect();
    let distances = match referee.trace(&rays) {
        Err(Fault::BadRequest(_)) => return Ok(against_bench(name, &points)),
        other => other?.distances,
    };
    let misses = points
        .iter()
        .zip(distances)
        .filter_map(|(own, truth)| Some((own.distance(eye) - truth?).abs()));
    let mut misses: Vec<_> = misses.collect();
    misses.sort_by(f64::total_cmp);
    let (count, near) = (misses.len(), misses.partition_point(|own| *own <= TOLERANCE));
    if count < LEAST_POINTS {
        return Ok(Check::new(name, false, format!("only {count} pixels show a surface")));
    }
    let detail = format!(
        "{near} of {count} points within 3 mm; the median is {:.2} mm off",
        1e3 * misses[count / 2]
    );
    Ok(Check::new(name, near as f64 >= LEAST_SHARE * count as f64, detail))
}

/// All that is known without a truth is that the bench top is at zero.
fn against_bench(name: String, points: &[DVec3]) -> Check {
    let mut heights: Vec<_> = points.iter().map(|own| own.z).collect();
    heights.sort_by(f64::total_cmp);
    let layers = (0..heights.len()).map(|at| {
        &heights[at..heights.partition_point(|own| *own <= heights[at] + 2.0 * TOLERANCE)]
    });
    match layers.max_by_key(|own| own.len()).filter(|own| own.len() >= LEAST_POINTS) {
        Some(layer) => {
            let height = layer[layer.len() / 2];
            Check::new(
                name,
                height.abs() <= TOLERANCE,
                format!("it puts the bench top at {:.2} mm", 1e3 * height),
            )
        }
        None => Check::new(name, false, "it shows nothing level"),
    }
}

/// Of pixels that are not at an edge, where a ray could fall on either side.
fn points(picture: &Picture) -> Vec<DVec3> {
    const FARTHEST: f32 = 2.0;
    const STEP: f32 = 0.01;
    let (width, height) = (picture.width as usize, picture.height as usize);
    let ([fx, fy, cx, cy], stride) = (picture.intrinsics, width.div_ceil(COLUMNS));
    let grid = (1..height - 1)
        .step_by(stride)
        .flat_map(|row| (1..width - 1).step_by(stride).map(move |column| (row, column)));
    let point = |(row, column): (usize, usize)| {
        let at = row * width + column;
        let depth = picture.depth[at];
        let is_smooth = [at - 1, at + 1, at - width, at + width]
            .iter()
            .all(|own| (picture.depth[*own] - depth).abs() < STEP);
        let ray = DVec3::new((column as f64 - cx) / fx, (row as f64 - cy) / fy, 1.0);
        (is_smooth && depth < FARTHEST)
            .then(|| picture.base_from_camera.transform_point(ray * f64::from(depth)))
    };
    grid.filter_map(point).collect()
}
