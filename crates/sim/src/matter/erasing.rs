//! Ink comes off where an eraser is pressed on it and slides.

use labwright_world::Truth;
use labwright_world::catalogue::Role;
use labwright_world::truth::Support;

use super::TICK_S;

/// The force at which ink begins to come off, and the force beyond which it comes no faster.
const NEWTONS: [f64; 2] = [2.0, 4.0];
/// Of sliding at that greater force, to take a spot off whole.
const METRES: f64 = 0.04;
/// Felt reaches across this much of a gap, in metres.
const NAP: f64 = 0.0005;

pub(super) fn tick(truth: &mut Truth) {
    for index in 0..truth.objects.len() {
        let eraser = &truth.objects[index];
        let (Some(Role::Eraser), Support::Object(board)) = (eraser.model.role(), eraser.support)
        else {
            continue;
        };
        let firmness = ((eraser.borne_n - NEWTONS[0]) / (NEWTONS[1] - NEWTONS[0])).clamp(0.0, 1.0);
        let taken = firmness * eraser.velocity.truncate().length() * TICK_S / METRES;
        let sole = eraser.model.solids[0].shape.half_extents().truncate();
        let eraser_from_board = eraser.pose.inv_mul(&truth.objects[board].pose);
        let board = &mut truth.objects[board];
        let top = board.model.height();
        for spot in &mut board.ink {
            let at = eraser_from_board.transform_point(spot.at.extend(top));
            if at.z > -NAP && at.truncate().abs().cmple(sole).all() {
                spot.left = (spot.left - taken).max(0.0);
            }
        }
    }
}
