//! Whatever draws liquid. The squeeze of the fingers works a piston or a bulb, which moves air, and
//! the air moves the liquid that the end is in.

mod stand;
mod tips;

use labwright_world::catalogue::{BULB_N, Dial, Draws, TRIGGER_N};
use labwright_world::{DROP_ML, Model};

use super::{Instrument, Surroundings};
use crate::matter::drawing::{draw, expel, ml_over, vessel_around};

/// The models are labware, so that the reader and the expert know them. This is their behaviour.
pub(super) fn behaviour(model: &Model) -> Option<&'static dyn Instrument> {
    match (&model.draws, &model.tips) {
        (Some(_), _) => Some(&Pipette),
        (None, Some(_)) => Some(&stand::Stand),
        (None, None) => None,
    }
}

struct Pipette;

#[derive(Default)]
struct State {
    /// How far the piston is drawn back or the bulb pressed in, and where the piston is going.
    displaced_ml: f64,
    goal_ml: f64,
    /// The trigger has fired, and the grip has yet to ease.
    fired: bool,
    /// The most that it has held, which decides how much of its wall is wet.
    wetted_ml: f64,
    /// The drop that is forming.
    hanging_ml: f64,
    /// The vessel that it last drew from, how much, and how much of that has gone back.
    source: Option<usize>,
    drawn_ml: f64,
    returned_ml: f64,
    /// How much longer it counts as mixing if no liquid moves.
    mixing_s: f64,
}

impl Instrument for Pipette {
    fn models(&self) -> Vec<Model> {
        Vec::new()
    }

    fn start(&self, around: &mut Surroundings) -> Vec<f64> {
        if around.own().model.takes_tips() {
            tips::wear(around, false);
        }
        State::default().numbers().into()
    }

    fn respond(&self, numbers: &mut [f64], around: &mut Surroundings) {
        let model = around.own().model.clone();
        let Some(draws) = &model.draws else { return };
        let mut state = State::of(numbers);
        if model.takes_tips() {
            if tips::exchange(around) {
                state = State { fired: state.fired, ..State::default() };
            }
            state.work_piston(draws, around);
        } else {
            state.work_bulb(draws, around);
        }
        if let Some(vessel) = state.source.filter(|_| state.mixing_s > 0.0) {
            around.truth.objects[vessel].agitation.pipetted_s += around.seconds;
            state.mixing_s -= around.seconds;
        }
        numbers.copy_from_slice(&state.numbers());
    }
}

impl State {
    /// Between strokes that still count as one mixing.
    const LONGEST_PAUSE_S: f64 = 0.5;

    /// Each squeeze makes one stroke: up by the volume that is set, or all the way down.
    fn work_piston(&mut self, draws: &Draws, around: &mut Surroundings) {
        const STROKE_S: f64 = 0.3;
        let own = around.own();
        let set_ml = own.setting(Dial::Microlitres).unwrap_or_default() / 1000.0;
        let fires = !self.fired && own.squeeze_n > TRIGGER_N[1];
        self.fired = fires || (self.fired && own.squeeze_n > TRIGGER_N[0]);
        if fires && self.displaced_ml == self.goal_ml {
            self.goal_ml = if self.displaced_ml > 0.0 { 0.0 } else { set_ml };
        }
        let (sealed, before) = (own.tips.worn, self.displaced_ml);
        let most = set_ml.max(self.wetted_ml).max(before) * around.seconds / STROKE_S;
        self.displaced_ml = self.goal_ml.clamp(before - most, before + most);
        if sealed && self.displaced_ml > before {
            self.suck(self.displaced_ml - before, around);
        } else if sealed && self.displaced_ml < before {
            self.blow(before - self.displaced_ml, draws, around);
        }
    }

    /// The bulb gives in step with the force, as fast as the bore lets it. Out of a liquid, a dropper
    /// lets go of whole drops, but for its last.
    fn work_bulb(&mut self, draws: &Draws, around: &mut Surroundings) {
        // Rubber lags the force a little either way, so a steady hand moves nothing.
        const LAG_N: f64 = 0.15;
        const STROKE_S: f64 = 0.7;
        const DROPS_PER_S: f64 = 5.0;
        let (newtons, before) = (around.own().squeeze_n, self.displaced_ml);
        let at = |newtons: f64| {
            draws.bulb_ml() * ((newtons - BULB_N[0]) / (BULB_N[1] - BULB_N[0])).clamp(0.0, 1.0)
        };
        let wanted = before.clamp(at(newtons - LAG_N), at(newtons + LAG_N));
        let most = draws.bulb_ml() * around.seconds / STROKE_S;
        if wanted < before {
            self.displaced_ml = wanted.max(before - most);
            self.hanging_ml = 0.0;
            self.suck(before - self.displaced_ml, around);
        } else if wanted > before && draws.drops && !is_dipped(around) {
            let has_a_drop = self.free_ml(draws, around) > 1e-6;
            let most = if has_a_drop { DROPS_PER_S * DROP_ML * around.seconds } else { most };
            self.displaced_ml = wanted.min(before + most);
            self.hanging_ml += if has_a_drop { self.displaced_ml - before } else { 0.0 };
            if self.hanging_ml >= DROP_ML {
                self.hanging_ml -= DROP_ML;
                self.blow(DROP_ML, draws, around);
            }
        } else if wanted > before {
            self.displaced_ml = wanted.min(before + most);
            self.blow(self.displaced_ml - before, draws, around);
        }
    }

    /// All that it holds but the film.
    fn free_ml(&self, draws: &Draws, around: &mut Surroundings) -> f64 {
        around.own().contents.volume_ml() - draws.film_ml(self.wetted_ml)
    }

    fn suck(&mut self, ml: f64, around: &mut Surroundings) {
        let Some(vessel) = vessel_around(around.truth, around.index) else { return };
        let ml = draw(around.truth, around.index, vessel, ml);
        if ml > 0.0 {
            self.note(Some(vessel));
            self.source = Some(vessel);
            self.drawn_ml += ml;
            self.wetted_ml = self.wetted_ml.max(around.own().contents.volume_ml());
        }
    }

    /// A stroke of mixing is most of a fair share of a vessel's liquid, drawn and given back.
    fn blow(&mut self, ml: f64, draws: &Draws, around: &mut Surroundings) {
        const FAIR_SHARE: f64 = 0.02;
        const MOST: f64 = 0.8;
        let ml = ml.min(self.free_ml(draws, around));
        if ml <= 1e-9 {
            return;
        }
        expel(around.truth, around.index, ml);
        self.note(vessel_around(around.truth, around.index));
        let Some(vessel) = self.source.map(|vessel| &mut around.truth.objects[vessel]) else {
            return;
        };
        self.returned_ml += ml;
        if self.returned_ml >= MOST * self.drawn_ml
            && self.drawn_ml >= FAIR_SHARE * vessel.contents.volume_ml()
        {
            vessel.agitation.strokes += 1;
            (self.drawn_ml, self.returned_ml) = (0.0, -(self.drawn_ml - self.returned_ml).max(0.0));
            self.mixing_s = Self::LONGEST_PAUSE_S;
        }
    }

    /// Liquid has moved, with the end in this vessel.
    fn note(&mut self, vessel: Option<usize>) {
        if vessel != self.source {
            (self.source, self.drawn_ml, self.returned_ml, self.mixing_s) = (None, 0.0, 0.0, 0.0);
        } else if self.mixing_s > 0.0 {
            self.mixing_s = Self::LONGEST_PAUSE_S;
        }
    }

    fn of(numbers: &[f64]) -> Self {
        Self {
            displaced_ml: numbers[0],
            goal_ml: numbers[1],
            fired: numbers[2] > 0.0,
            wetted_ml: numbers[3],
            hanging_ml: numbers[4],
            source: (numbers[5] >= 0.0).then_some(numbers[5] as usize),
            drawn_ml: numbers[6],
            returned_ml: numbers[7],
            mixing_s: numbers[8],
        }
    }

    fn numbers(&self) -> [f64; 9] {
        [
            self.displaced_ml,
            self.goal_ml,
            f64::from(u8::from(self.fired)),
            self.wetted_ml,
            self.hanging_ml,
            self.source.map_or(-1.0, |vessel| vessel as f64),
            self.drawn_ml,
            self.returned_ml,
            self.mixing_s,
        ]
    }
}

fn is_dipped(around: &Surroundings) -> bool {
    let end = around.truth.objects[around.index].pose.translation;
    vessel_around(around.truth, around.index)
        .is_some_and(|vessel| ml_over(&around.truth.objects[vessel], end) > 0.0)
}
