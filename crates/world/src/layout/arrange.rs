//! Finds each thing a place on the bench: within reach, clear of the others, and in view.

use std::f64::consts::PI;
use std::ops::Range;

use glamx::{DPose3, DVec2, DVec3};
use rand::RngExt;

use super::{Footprint, Reach};
use crate::Model;
use crate::catalogue::{Dispenses, Joint, Seat};
use crate::seed::Stream;

pub(super) const MOST_YAW: f64 = 25f64.to_radians();
/// The hand is 20 cm wide and comes in from the side, so it is given this much where there is room.
const ROOMY_GAPS: [f64; 3] = [0.18, 0.15, 0.12];
const LEAST_GAP: f64 = 0.04;
/// In metres. What is taller is in the way of the wrist, and not only of the fingers.
const TALL: f64 = 0.21;
/// Where the front camera is.
const VIEWPOINT: DVec3 = DVec3::new(1.42, 0.0, 0.72);

/// Part of a ring round the arm's base, either side of +x.
struct Zone {
    metres: Range<f64>,
    radians: f64,
}

const EASY_REACH: Zone = Zone { metres: 0.40..0.66, radians: 65f64.to_radians() };
const FULL_REACH: Zone = Zone { metres: 0.36..0.70, radians: 80f64.to_radians() };
const WHOLE_REACH: Zone = Zone { metres: 0.36..0.70, radians: 100f64.to_radians() };
/// For a handle, which is taken from above.
const OVERHEAD_REACH: Zone = Zone { metres: 0.33..0.70, radians: 115f64.to_radians() };
const HIGH_REACH: Zone = Zone { metres: 0.45..0.56, radians: 60f64.to_radians() };
const BACKGROUND: Zone = Zone { metres: 0.46..0.76, radians: 62f64.to_radians() };

impl Zone {
    fn contains(&self, point: DVec2, reach: Reach) -> bool {
        self.metres.contains(&(point.length() + reach.nearer))
            && point.to_angle().abs() <= self.radians
    }

    fn sample(&self, reach: Reach, stream: &mut Stream) -> DVec2 {
        let [inner, outer] = [self.metres.start, self.metres.end].map(|own| own - reach.nearer);
        let squared = stream.random_range(inner.powi(2)..outer.powi(2));
        DVec2::from_angle(stream.random_range(-self.radians..self.radians)) * squared.sqrt()
    }
}

/// Something that stands on the bench itself.
#[derive(Clone)]
pub(super) struct Piece {
    footprint: Footprint,
    /// With what it carries, or is likely to.
    height: f64,
    /// The height of the least that must be seen of it.
    shows: f64,
    /// Where the hand works, in its own frame.
    work: Vec<DVec2>,
    stance: Stance,
    /// It is or bears a tall vessel, over whose mouth the arm gets only at a middling distance.
    is_high: bool,
    /// Things are tipped over it, for which the hand has to get beyond it.
    is_tipped_into: bool,
    reach: Reach,
}

/// How a piece is turned.
#[derive(Clone, Copy)]
enum Stance {
    ToTheFront,
    /// At a side of the bench, facing along the ring that the hand works on. That is how a low hand
    /// comes in best, and it shows the front camera what is inside. It is on the left for 1 and on
    /// the right for -1, where it matters: an open door must not stand between it and the arm.
    AlongTheRing {
        side: Option<f64>,
    },
}

impl Piece {
    pub fn new(model: &Model, load_height: f64, reach: Reach) -> Self {
        const USUAL_LOAD: f64 = 0.12;
        let seats = model.seats.iter().map(|seat| seat.point());
        let mut points: Vec<_> = seats.collect();
        for part in &model.parts {
            let at = |share: f64| part.motion(share * part.range[1]);
            let open = at(f64::from(u8::from(part.closes)));
            points.extend(part.seats.iter().map(|seat| open.transform_point(seat.point())));
            let handles = part.handle.iter().flat_map(|handle| {
                (0..=8).map(|eighths| at(f64::from(eighths) / 8.0).transform_point(handle.at))
            });
            points.extend(handles);
        }
        points.extend(model.buttons.iter().map(|button| button.top));
        let mut work: Vec<_> = points.into_iter().map(DVec3::truncate).collect();
        if work.is_empty() {
            work.push(DVec2::ZERO);
        }
        let loaded = model.seats.iter().map(|seat| seat.point().z + load_height.max(USUAL_LOAD));
        let door = model.door().map(|door| &model.parts[door]).filter(|_| model.fixed);
        // On the left a burette's lever is towards the arm, and its height is out of the way.
        let doorless = match model.dispenses {
            Some(Dispenses::Tap) => Stance::AlongTheRing { side: Some(1.0) },
            _ => Stance::ToTheFront,
        };
        let stance = door.map_or(doorless, |door| {
            let swings = door.joint == Joint::Hinge && door.axis.z.abs() > 0.5;
            Stance::AlongTheRing { side: swings.then(|| door.pivot.y.signum()) }
        });
        let is_high = match model.seats.first() {
            Some(Seat::Surface { .. }) => load_height > TALL,
            _ => model.glassware.is_some() && !model.can_be_carried() && model.height() > TALL,
        };
        Self {
            is_high,
            is_tipped_into: false,
            footprint: Footprint::of(model, &DPose3::IDENTITY),
            height: loaded.fold(model.height(), f64::max),
            shows: model.height().clamp(0.03, 0.08),
            work,
            stance,
            reach,
        }
    }

    pub fn tipped_into(self, is_tipped_into: bool) -> Self {
        Self { is_tipped_into, ..self }
    }

    pub fn pose(&self) -> DPose3 {
        self.footprint.pose()
    }

    /// The share of the other's lower part that this hides from the front.
    fn hides(&self, other: &Self) -> f64 {
        let [own, others] = [self, other].map(|p| p.footprint.centre - VIEWPOINT.truncate());
        let (near, far) = (own.length(), others.length());
        if near >= far {
            return 0.0;
        }
        let shadow_top = VIEWPOINT.z + (self.height - VIEWPOINT.z) * far / near;
        let across = others.perp() / far;
        let shadow = self.footprint.half_width(across) * far / near;
        let width = other.footprint.half_width(across);
        let overlap = shadow + width - (own.dot(across) * far / near).abs();
        (shadow_top / other.shows).clamp(0.0, 1.0) * (overlap / (2.0 * width)).clamp(0.0, 1.0)
    }

    /// Where its first place of work might be, and the way that it would face. Along the ring, that is
    /// within `degrees` towards its own side.
    fn propose(&self, zone: &Zone, degrees: Range<f64>, stream: &mut Stream) -> (DVec2, DVec2) {
        let Stance::AlongTheRing { side } = self.stance else {
            let facing = DVec2::from_angle(stream.random_range(-MOST_YAW..MOST_YAW));
            return (zone.sample(self.reach, stream), facing);
        };
        let side = side.unwrap_or_else(|| if stream.random() { 1.0 } else { -1.0 });
        let bearing = side * stream.random_range(degrees).to_radians();
        let way_in = bearing + side * stream.random_range(50f64..68.0).to_radians();
        let at = DVec2::from_angle(bearing) * (stream.random_range(0.49..0.58) - self.reach.nearer);
        (at, DVec2::from_angle(way_in + PI))
    }

    /// Whether it is a wall that leaves the hand no room at the other, or the arm no way to it.
    fn walls_off(&self, other: &Self) -> bool {
        const BERTH: f64 = 0.11;
        let own = &self.footprint;
        let on_the_way = |share: f64| Footprint::round(other.footprint.centre * share, 0.0);
        self.height > 0.25
            && own.half_width(own.facing.perp()) > 0.12
            && (own.gap(&other.footprint) < BERTH
                || [0.6, 0.8].iter().any(|&at| own.gap(&on_the_way(at)) < BERTH))
    }

    /// On the bench, and clear of the arm as it starts.
    fn is_free_standing(&self) -> bool {
        const BACK_EDGE: f64 = -0.33;
        let own = &self.footprint;
        let is_clear_of = |arm: DVec2| {
            let base = Footprint::round(arm, 0.2 - self.reach.nearer / 2.0);
            let hand = Footprint::round(arm + DVec2::X * 0.31, 0.14);
            own.gap(&base) > 0.0 && (self.height < self.reach.headroom || own.gap(&hand) > 0.0)
        };
        own.centre.x - own.half_width(DVec2::X) > BACK_EDGE
            && is_clear_of(DVec2::ZERO)
            && self.reach.second_arm.is_none_or(is_clear_of)
    }

    fn can_stand<'a>(
        &self,
        mut others: impl Iterator<Item = &'a Self>,
        reach: &Zone,
        gap: f64,
    ) -> bool {
        let crowds = |other: &Self| {
            self.footprint.gap(&other.footprint) < gap
                || self.walls_off(other)
                || other.walls_off(self)
        };
        let mut work = self.work.iter().map(|at| self.footprint.point(*at));
        let first = self.footprint.point(self.work[0]);
        (!self.is_high || HIGH_REACH.contains(first, self.reach))
            && (!self.is_tipped_into || first.length() + self.reach.nearer < EASY_REACH.metres.end)
            && work.all(|at| reach.contains(at, self.reach))
            && !others.any(crowds)
            && self.is_free_standing()
    }

    /// How badly it is placed: close to others, the more so if tall, or at the edge of the reach.
    fn discomfort<'a>(&self, others: impl Iterator<Item = &'a Self>) -> f64 {
        let pressure = |other: &Self| {
            let wanted = ROOMY_GAPS[usize::from(self.height.max(other.height) <= TALL)];
            (wanted - self.footprint.gap(&other.footprint)).max(0.0).powi(2)
        };
        let stretch = |at: &DVec2| {
            let metres = self.footprint.point(*at).length() + self.reach.nearer;
            (metres - metres.clamp(0.42, if self.is_tipped_into { 0.6 } else { 0.66 })).powi(2)
        };
        others.map(pressure).sum::<f64>() + 2.0 * self.work.iter().map(stretch).fold(0.0, f64::max)
    }

    /// The first of many tries that is in full view, or else the least hidden; and how hidden.
    fn find_place(
        &self,
        placed: &[Self],
        zone: &Zone,
        gap: f64,
        stream: &mut Stream,
    ) -> Option<(Self, f64)> {
        const TRIES: usize = 200;
        let mut best: Option<(Self, f64)> = None;
        let mut trial = self.clone();
        let has_door = matches!(self.stance, Stance::AlongTheRing { .. });
        let reach = if has_door { &OVERHEAD_REACH } else { zone };
        for tried in 0..TRIES {
            if has_door && tried % (TRIES / 4) == 0 && best.is_some() {
                break;
            }
            // Its own side; failing that the other, facing backwards; and then anywhere.
            let degrees = [68.0..95.0, 68.0..95.0, -85.0..-55.0, -65.0..95.0];
            let (at, facing) = self.propose(zone, degrees[4 * tried / TRIES].clone(), stream);
            let origin = at - facing.rotate(self.work[0]);
            trial.footprint = self.footprint.moved_to(origin, facing);
            if !trial.can_stand(placed.iter(), reach, gap) {
                continue;
            }
            let hidden: f64 = placed.iter().map(|o| trial.hides(o) + o.hides(&trial)).sum();
            if best.as_ref().is_none_or(|(_, least)| hidden < *least) {
                best = Some((trial.clone(), hidden));
            }
            if hidden == 0.0 {
                break;
            }
        }
        best
    }
}

/// The pieces in their order, as far apart as they can be; none if they cannot fit.
pub(super) fn arrange(pieces: &[Piece], spacing: f64, stream: &mut Stream) -> Option<Vec<Piece>> {
    const ATTEMPTS: usize = 8;
    const LAST_ATTEMPTS: usize = 200;
    let roomy = ROOMY_GAPS.map(|gap| (&EASY_REACH, gap.max(spacing), ATTEMPTS));
    let wider =
        [&FULL_REACH, &WHOLE_REACH].map(|zone| (zone, ROOMY_GAPS[2].max(spacing), ATTEMPTS));
    let least = LEAST_GAP.min(spacing);
    let tighter = std::iter::successors(Some(spacing), |gap| Some(gap * 0.8));
    let tighter = tighter.take_while(|gap| *gap > least);
    (roomy.into_iter().chain(wider))
        .chain(tighter.map(|gap| (&WHOLE_REACH, gap, 3 * ATTEMPTS)))
        .chain([(&WHOLE_REACH, least, LAST_ATTEMPTS)])
        .find_map(|(zone, gap, attempts)| {
            let mut placed = (0..attempts).find_map(|_| attempt(pieces, zone, gap, stream))?;
            if zone.radians > EASY_REACH.radians {
                spread(&mut placed, gap, stream);
            }
            Some(placed)
        })
}

/// Placing things one by one leaves holes. Small shifts share that room out.
fn spread(pieces: &mut [Piece], gap: f64, stream: &mut Stream) {
    const SWEEPS: usize = 300;
    const STRIDE: f64 = 0.04;
    for index in std::iter::repeat_n(0..pieces.len(), SWEEPS).flatten() {
        let others = || pieces[..index].iter().chain(&pieces[index + 1..]);
        let (own, mut trial) = (&pieces[index], pieces[index].clone());
        let by = DVec2::from_angle(stream.random_range(-PI..PI)) * stream.random_range(0.0..STRIDE);
        trial.footprint.centre += by;
        if matches!(own.stance, Stance::ToTheFront)
            && trial.discomfort(others()) < own.discomfort(others())
            && trial.can_stand(others(), &WHOLE_REACH, gap)
        {
            pieces[index] = trial;
        }
    }
}

/// Largest first, since small things fit in what is left.
fn attempt(pieces: &[Piece], zone: &Zone, gap: f64, stream: &mut Stream) -> Option<Vec<Piece>> {
    let size = |index: usize| pieces[index].footprint.half_width(DVec2::ONE.normalize());
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by(|a, b| size(*b).total_cmp(&size(*a)));
    let mut placed = Vec::new();
    for &index in &order {
        placed.push(pieces[index].find_place(&placed, zone, gap, stream)?.0);
    }
    let mut placed: Vec<_> = order.into_iter().zip(placed).collect();
    placed.sort_by_key(|(index, _)| *index);
    Some(placed.into_iter().map(|(_, piece)| piece).collect())
}

/// A place that is out of the hand's way and hides nothing, if there is one.
pub(super) fn aside(
    piece: &Piece,
    placed: &[Piece],
    spacing: f64,
    stream: &mut Stream,
) -> Option<Piece> {
    let (piece, hidden) =
        piece.find_place(placed, &BACKGROUND, spacing.max(ROOMY_GAPS[1]), stream)?;
    (hidden == 0.0).then_some(piece)
}

/// A place among the others, where the hand has to go round it or over it.
pub(super) fn among(piece: &Piece, placed: &[Piece], stream: &mut Stream) -> Option<Piece> {
    // A little more than the hand reaches out beyond a wide vessel.
    const GAP: f64 = 0.075;
    let (piece, hidden) = piece.find_place(placed, &EASY_REACH, GAP, stream)?;
    (hidden < 0.5).then_some(piece)
}
