//! Running totals for each object, so that a check is a plain comparison of then and now.

use std::collections::VecDeque;

use labwright_protocol::procedure::Motion;
use labwright_world::cloth::{COLUMNS, Cloth, ROWS};
use labwright_world::truth::{Agitation, Support};
use labwright_world::{ObjectState, Truth};

/// A longer pause ends a bout of agitation.
const PAUSE_S: f64 = 1.0;
/// How far back readings are kept.
pub(crate) const LONGEST_STEADY_S: f64 = 10.0;

#[derive(Debug, Clone)]
pub(crate) struct History {
    pub seconds: f64,
    /// In the order of the truth's objects.
    pub tracks: Vec<Track>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Track {
    /// Picked up, and not yet let go on something.
    pub in_hand: bool,
    pub pick_ups: u32,
    /// How often it has been opened or closed.
    pub closings: u32,
    /// How often it has come to stand on something else.
    pub reseatings: u32,
    seat: Option<Support>,
    /// Of its base, when it last stood by itself.
    pub rest_height: f64,
    /// Metres that it has come down with nothing touching or bearing it.
    pub fallen: f64,
    fell_from: f64,
    airborne: bool,
    agitation: Agitation,
    /// Seconds, by the index of the tool.
    stirred_by: Vec<f64>,
    /// The first and last moments of its latest bout of agitation.
    bout_s: Option<(f64, f64)>,
    /// Of a towel: both have been in the air at once, on their way to the middle.
    pub had_both_ends_up: bool,
    pub presses: Vec<u32>,
    pub settings: Vec<f64>,
    pub running: bool,
    /// How often it has gone on or off.
    pub switchings: u32,
    pub tips_taken: u32,
    celsius: f64,
    /// Degrees that it has gained since the last look.
    pub warmed: f64,
    /// Of a probe: the vessel whose contents its end is in, and how often it has gone into any.
    pub dipped_in: Option<usize>,
    pub dips: u32,
    pub closed: Option<bool>,
    /// Of a centrifuge: the speeds at which it has run, each with the seconds for which it has.
    pub spun_s: Vec<(f64, f64)>,
    /// When the robot last touched it or it last stood on nothing.
    pub disturbed_s: f64,
    /// Its latest readings as (seconds, reading), oldest first.
    pub readings: VecDeque<(f64, f64)>,
}

impl History {
    pub fn new(first: &Truth) -> Self {
        let track = |object: &ObjectState| Track {
            rest_height: object.pose.translation.z,
            fell_from: object.pose.translation.z,
            agitation: object.agitation,
            celsius: object.celsius,
            stirred_by: vec![0.0; first.objects.len()],
            ..Track::default()
        };
        let mut history = Self { seconds: 0.0, tracks: first.objects.iter().map(track).collect() };
        history.follow(first);
        history
    }

    pub fn follow(&mut self, truth: &Truth) {
        let passed_s = truth.seconds - self.seconds;
        self.seconds = truth.seconds;
        for (track, object) in self.tracks.iter_mut().zip(&truth.objects) {
            track.follow_handling(object);
            track.follow_fall(object);
            track.had_both_ends_up |=
                object.touched && object.cloth.as_ref().is_some_and(has_both_ends_up);
            track.follow_dips(object, truth);
            track.follow_agitation(object.agitation, truth.seconds);
            track.follow_stillness(object, truth.seconds);
            track.settings.clone_from(&object.settings);
            track.switchings += u32::from(track.running != object.running);
            track.running = object.running;
            (track.warmed, track.celsius) = (object.celsius - track.celsius, object.celsius);
            track.closings += u32::from(track.closed != object.closed);
            track.closed = object.closed;
            track.follow_spin(object, passed_s);
            track.tips_taken = object.tips.count;
            track.presses.clear();
            track.presses.extend(object.buttons.iter().map(|button| button.presses));
        }
    }

    /// Whether something is being agitated now, without a break since `seconds`.
    pub fn agitated_ever_since(&self, seconds: f64) -> bool {
        let mut bouts = self.tracks.iter().filter_map(|track| track.bout_s);
        bouts.any(|(first, last)| first <= seconds && last == self.seconds)
    }
}

impl Track {
    pub fn agitated_s(&self, motion: &Motion, truth: &Truth) -> f64 {
        match motion {
            Motion::Stir(tool) => truth.index_of(tool).map_or(0.0, |tool| self.stirred_by[tool]),
            Motion::Shake => self.agitation.shaken_s,
            Motion::Invert => 0.0,
            Motion::Swirl => self.agitation.swirled_s,
            Motion::Pipette(_) => self.agitation.pipetted_s,
            Motion::Magnetic(_) => self.agitation.spun_s,
            Motion::Vortex(_) => self.agitation.vortexed_s,
        }
    }

    /// Of a pipette, up and down in it.
    pub fn strokes(&self) -> u32 {
        self.agitation.strokes
    }

    pub fn is_whirled(&self) -> bool {
        self.agitation.whirl_rpm > 0.0
    }

    pub fn half_turns(&self) -> u32 {
        self.agitation.half_turns
    }

    fn follow_spin(&mut self, object: &ObjectState, passed_s: f64) {
        let spins = object.model.spins_up_to_rpm.is_some() && object.running;
        let Some(rpm) = object.reading.filter(|_| spins) else { return };
        match self.spun_s.iter_mut().find(|(own, _)| *own == rpm) {
            Some((_, seconds)) => *seconds += passed_s,
            None => self.spun_s.push((rpm, passed_s)),
        }
    }

    fn follow_handling(&mut self, object: &ObjectState) {
        let supported = object.support != Support::Nothing;
        if object.held && !supported && !self.in_hand {
            self.in_hand = true;
            self.pick_ups += 1;
        } else if supported && !object.held {
            self.reseatings += u32::from(self.seat.is_some_and(|seat| seat != object.support));
            self.seat = Some(object.support);
            self.in_hand = false;
            self.rest_height = object.pose.translation.z;
        }
    }

    fn follow_dips(&mut self, object: &ObjectState, truth: &Truth) {
        if object.model.senses.is_some() {
            let vessel = truth.objects.iter().position(|own| object.senses_in(own).is_some());
            self.dips += u32::from(vessel.is_some() && vessel != self.dipped_in);
            self.dipped_in = vessel;
        }
    }

    /// By height and not by speed, since a short fall can pass between two looks.
    fn follow_fall(&mut self, object: &ObjectState) {
        let (height, airborne) = (object.pose.translation.z, object.support == Support::Nothing);
        let touched = object.held || object.touched || object.with_person;
        let free = !touched && (airborne || self.airborne);
        self.fallen = if free { (self.fell_from - height).max(0.0) } else { 0.0 };
        self.fell_from = if touched || !airborne { height } else { self.fell_from.max(height) };
        self.airborne = airborne;
    }

    fn follow_stillness(&mut self, object: &ObjectState, seconds: f64) {
        if object.touched || object.held || object.support == Support::Nothing {
            self.disturbed_s = seconds;
        }
        self.readings.extend(object.reading.map(|reading| (seconds, reading)));
        while self.readings.front().is_some_and(|(at, _)| seconds - at > LONGEST_STEADY_S + 1.0) {
            self.readings.pop_front();
        }
    }

    fn follow_agitation(&mut self, now: Agitation, seconds: f64) {
        let before = std::mem::replace(&mut self.agitation, now);
        if let Some(total) = now.stirrer.and_then(|tool| self.stirred_by.get_mut(tool)) {
            *total += now.stirred_s - before.stirred_s;
        }
        let all = |own: Agitation| {
            own.stirred_s + own.shaken_s + own.swirled_s + own.pipetted_s + own.vortexed_s
        };
        if all(now) > all(before) {
            let going_on = self.bout_s.filter(|(_, last)| seconds - last <= PAUSE_S);
            self.bout_s = Some((going_on.map_or(seconds, |(first, _)| first), seconds));
        }
    }
}

/// Higher than a folded end lies, and drawn in further than the long fold draws them.
fn has_both_ends_up(cloth: &Cloth) -> bool {
    const UP: f64 = 0.08;
    let middle = cloth.at(ROWS - 1, COLUMNS / 2);
    Cloth::ends().into_iter().all(|end| {
        let top = (ROWS / 2..ROWS).map(|row| cloth.at(row, end).z).fold(0.0, f64::max);
        let out = (cloth.at(ROWS - 1, end) - middle).truncate().length();
        top > UP && (0.11..0.3).contains(&out)
    })
}
