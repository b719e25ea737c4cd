//! A cloth or a sponge soaks up the puddles that it is rubbed over.

use glamx::DVec3;
use labwright_world::truth::Puddle;
use labwright_world::{ObjectState, Truth};

use super::{Ballast, TICK_S};

pub(super) fn tick(truth: &mut Truth) {
    for wiper in truth.objects.iter_mut().filter(|object| object.model.wipes) {
        for puddle in &mut truth.puddles {
            let room = wiper.model.soaks_up_ml() - wiper.contents.volume_ml();
            let ml = swept_ml(wiper, puddle).min(room);
            if ml > 0.0 {
                wiper.contents.add(puddle.contents.take(ml / puddle.contents.volume_ml()));
            }
        }
        truth.puddles.retain(|puddle| puddle.contents.grams() > 0.0);
    }
}

/// What one tick's rubbing takes up: a share of the film in the strip that its sole passes over.
fn swept_ml(wiper: &ObjectState, puddle: &Puddle) -> f64 {
    const TAKEN_IN_A_PASS: f64 = 0.35;
    const MOST_TILT: f64 = 0.2;
    // The last of a puddle is a smear at least this wide.
    const NARROWEST: f64 = 0.02;
    let (sole, radius) = (wiper.pose.translation, wiper.model.radius());
    if sole.z > Puddle::DEPTH || wiper.tilt() > MOST_TILT {
        return 0.0;
    }
    let overlap = radius + puddle.radius() - (sole - puddle.centre).truncate().length();
    let width = overlap.min(2.0 * radius).min((2.0 * puddle.radius()).max(NARROWEST));
    let way = wiper.velocity.truncate().length() * TICK_S;
    TAKEN_IN_A_PASS * Puddle::DEPTH * width * way * 1e6
}

/// The weight of what it has soaked up.
pub(crate) fn soaked(wiper: &labwright_world::Model, grams: f64) -> Ballast {
    Ballast {
        kg: (grams / 1000.0).max(1e-9),
        centre: DVec3::Z * wiper.height() / 4.0,
        gyration: wiper.radius() / 2.0,
    }
}
