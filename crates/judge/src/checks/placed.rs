//! An object is left standing somewhere.

use labwright_protocol::procedure::Place;
use labwright_world::catalogue::Seat;
use labwright_world::truth::Support;
use labwright_world::{Model, ObjectState};
use serde::{Deserialize, Serialize};

use super::{Predicate, View};
use crate::validate::{Bench, positive, require};
use crate::{Measurement, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placed {
    pub object: String,
    pub at: Place,
    /// False if an earlier step picked it up. Otherwise, being there all along does not count.
    pub must_be_moved: bool,
    /// What stands inside a vessel may lean as it likes.
    pub most_tilt_deg: f64,
    /// From its centre to the edge of a mat or pan.
    pub least_margin_mm: f64,
    /// From its base to the floor of a socket.
    pub most_gap_mm: f64,
    pub most_speed_mm_per_s: f64,
    pub for_s: f64,
}

impl Placed {
    pub(crate) fn new(object: String, at: Place, must_be_moved: bool) -> Self {
        Self {
            most_tilt_deg: if matches!(at, Place::In(_)) { 10.0 } else { 5.0 },
            object,
            at,
            must_be_moved,
            least_margin_mm: 15.0,
            most_gap_mm: 8.0,
            most_speed_mm_per_s: 10.0,
            for_s: 0.2,
        }
    }

    /// Where and how it stands, however it came there.
    pub(crate) fn standing(&self, view: &View) -> Vec<Measurement> {
        let object = view.object(&self.object);
        let support =
            self.holder().map_or(Support::Bench, |name| Support::Object(view.index(name)));
        let mut found = vec![Measurement::fact(self.place(), object.support == support)];
        let holder = self.holder().map(|name| view.object(name));
        if let (Place::Pan(_, side), Some(balance)) = (&self.at, holder) {
            let over = balance.seats().nth(*side as usize).is_some_and(|(frame, pan)| {
                frame.transform_point(pan.point()).distance(object.pose.translation) < pan.radius()
            });
            found.push(Measurement::fact(format!("on the {} side", side.name()), over));
        }
        found.extend(holder.map(|holder| self.seating(object, holder)));
        if holder.is_none_or(|holder| holder.seats().next().is_some()) {
            let tilt = Measurement::new("tilt", object.tilt().to_degrees(), Unit::Degrees);
            found.push(tilt.at_most(self.most_tilt_deg));
        }
        found
    }

    fn seating(&self, object: &ObjectState, holder: &ObjectState) -> Measurement {
        // Surfaces may overlap, so it is on the one that it is furthest inside.
        let seats = holder.seats().map(|(frame, seat)| {
            let base = frame.inverse_transform_point(object.pose.translation);
            let off = base - seat.point();
            let is_other_sort =
                matches!(seat, Seat::Socket { .. }) != object.model.needs_socket.is_some();
            let outside = off.truncate().length() - seat.radius() + off.z.abs();
            (outside + f64::from(u8::from(is_other_sort)), (seat, base))
        });
        match seats.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, nearest)| nearest) {
            Some((&Seat::Surface { centre, radius }, base)) => {
                let margin = radius - (base - centre).truncate().length();
                Measurement::new("centre inside the edge", margin * 1e3, Unit::Mm)
                    .at_least(self.least_margin_mm)
            }
            Some((&Seat::Socket { floor, .. }, base)) => {
                Measurement::new("from the socket's floor", base.distance(floor) * 1e3, Unit::Mm)
                    .at_most(self.most_gap_mm)
            }
            None => {
                let base = holder.pose.inverse_transform_point(object.pose.translation);
                let inside = holder.model.cavity.as_ref().is_some_and(|cavity| {
                    // Not merely standing on the rim.
                    let sunk = base.z < cavity.lip().y - self.most_gap_mm / 1e3;
                    sunk && base.truncate().length() <= holder.model.radius()
                });
                Measurement::fact("base inside the vessel", inside)
            }
        }
    }

    fn holder(&self) -> Option<&str> {
        match &self.at {
            Place::Bench => None,
            Place::On(name) | Place::In(name) | Place::Pan(name, _) => Some(name),
        }
    }

    fn place(&self) -> String {
        match &self.at {
            Place::Bench => "on the bench".into(),
            Place::On(name) => format!("on “{name}”"),
            Place::In(name) => format!("in “{name}”"),
            Place::Pan(name, side) => format!("on the {} pan of “{name}”", side.name()),
        }
    }
}

impl Predicate for Placed {
    fn describe(&self) -> String {
        let Self { object, most_tilt_deg, .. } = self;
        let moved = if self.must_be_moved { "is moved, and stands" } else { "stands" };
        let lean = if matches!(self.at, Place::In(_)) { " if in a socket" } else { "" };
        format!(
            "“{object}” {moved} {}, released, at rest, and upright within {most_tilt_deg}°{lean}.",
            self.place()
        )
    }

    fn validate(&self, bench: &Bench) -> Result<(), String> {
        bench.carried(&self.object)?;
        if let Some(holder) = self.holder() {
            let bears =
                |model: &Model| model.all_seats().next().is_some() || model.cavity.is_some();
            bench.able(holder, "have anything put on or in it", bears)?;
            if matches!(self.at, Place::Pan(..)) {
                bench.able(holder, "compare two loads", |model| model.compares)?;
            }
            require(holder != self.object, "an object cannot be put on or in itself")?;
        }
        positive(&[
            ("most_tilt_deg", self.most_tilt_deg),
            ("least_margin_mm", self.least_margin_mm),
            ("most_gap_mm", self.most_gap_mm),
            ("most_speed_mm_per_s", self.most_speed_mm_per_s),
            ("for_s", self.for_s),
        ])
    }

    fn measure(&self, view: &View) -> Vec<Measurement> {
        let object = view.object(&self.object);
        let (then, now) = view.tracks(&self.object);
        let mut found = self.standing(view);
        if self.must_be_moved {
            let moved = then.in_hand || view.picked_up(&self.object);
            found.push(Measurement::fact("moved", moved || now.reseatings > then.reseatings));
        }
        found.push(Measurement::fact("released", !object.held && !object.touched));
        let speed = Measurement::new("speed", object.velocity.length() * 1e3, Unit::MmPerSecond);
        found.push(speed.at_most(self.most_speed_mm_per_s));
        found
    }

    fn dwell_s(&self) -> f64 {
        self.for_s
    }

    fn has_begun(&self, view: &View) -> bool {
        let (then, now) = view.tracks(&self.object);
        let set_down = then.in_hand && !now.in_hand;
        view.picked_up(&self.object) || (set_down && self.standing(view)[0].passed())
    }
}
