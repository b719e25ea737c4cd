//! Moves across the bench: the direct ones first, then detours.

use glamx::{DVec2, DVec3, EulerRot};
use labwright_robot::POINTING_DOWN;

use super::{Command, NEAREST_LIMIT, Plan, Progress, TIGHT_MARGIN};
use crate::motion::timing::{self, Pace, Route};
use crate::motion::{Stance, Touching, first_that_works};

/// The clearance kept away from the ends of a move.
const TRAVEL_MARGIN: f64 = 0.015;
/// Of its rise and its fall, the share that a direct move makes on its way across.
const OVERLAP: f64 = 0.55;
/// The joint that rolls the forearm.
const ROLL: usize = 4;

impl Plan {
    /// A move across the bench, as low as is clear.
    pub fn travel(&self, to: Stance) -> Result<Self, String> {
        self.clears(&to, self.opening_to_come(), 0.0, Touching::default())?;
        let reason = match self.take(&to, Route { extra: 0.0, overlap: OVERLAP, bulge: 0.0 }) {
            Ok(plan) => return plan.unless_twisted(),
            Err(reason) => reason,
        };
        if !self.detours {
            return self.could_end_at(&to).and_then(|()| self.cross(to)?.unless_twisted());
        }
        let at_home = Self { progress: Progress::at_home(&self.arm), ..self.clone() };
        // Many goals that are tried are out of reach, and no route to those is worth looking for.
        self.could_end_at(&to).or_else(|_| at_home.could_end_at(&to))?;
        self.cross(to).or_else(|_| {
            // From an easy posture the arm reaches what it cannot from a twisted one.
            let eased = if self.load.is_some() {
                self.cross(self.easy_stance(&to))
            } else {
                self.unwound()
            };
            eased.and_then(|eased| eased.cross(to)).map_err(|_| reason)
        })
    }

    /// It takes a detour to undo a forearm that has rolled half over.
    fn unless_twisted(self) -> Result<Self, String> {
        const MOST_ROLL: f64 = 2.0;
        let is_twisted = !self.detours && self.progress.target.joints[ROLL].abs() > MOST_ROLL;
        if is_twisted { Err("the wrist would be left twisted".into()) } else { Ok(self) }
    }

    /// High up, half way round to `to`, and across the arm on the side to which the wrist leans.
    fn easy_stance(&self, to: &Stance) -> Stance {
        let from = self.stance();
        let bearing = |own: &Stance| own.position.truncate().to_angle();
        let outward = (bearing(&from) + bearing(to)) / 2.0;
        let height = from.position.z.max(to.position.z).max(0.4);
        let position = (DVec2::from_angle(outward) * 0.5).extend(height);
        let heading = outward + self.progress.target.joints[ROLL].signum();
        Stance { position, heading, ..from }
    }

    /// Up, and on to point down, along the path that the joints would take straight home. No path
    /// that is simple for the hand undoes a forearm that has rolled half over.
    fn unwound(&self) -> Result<Self, String> {
        let here = self.stance();
        let back = here.withdrawn(0.08).position - here.position;
        let rises = [0.06, 0.16, 0.28, 0.0].map(|by| DVec3::Z * by);
        first_that_works(rises.into_iter().chain(rises.map(|up| up + back)), |rise| {
            let raised = self.clone().sliding(rise, Touching::default())?;
            let (from, mut home) = (&raised.progress.target.joints, self.arm.home());
            home[0] = from[0];
            let radians = from.iter().zip(&home).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
            let stance = |share: f64| {
                let joints: Vec<_> =
                    from.iter().zip(&home).map(|(a, b)| a + (b - a) * share).collect();
                let pose = self.arm.frames(&joints).grasp;
                let (heading, roll, pitch) =
                    (pose.rotation * POINTING_DOWN.inverse()).to_euler(EulerRot::ZXY);
                Stance { position: pose.translation, heading, roll, pitch }
            };
            raised.at_a_feasible_pace(Pace::CARRYING, |pace| {
                let stances: Vec<_> = timing::shares(0.0, radians, pace).map(stance).collect();
                raised.follow(&stances, |_| self.close_margin, Touching::default())
            })
        })
    }

    fn cross(&self, to: Stance) -> Result<Self, String> {
        const EXTRA_HEIGHTS: [f64; 6] = [0.0, 0.05, 0.1, 0.16, 0.24, 0.34];
        let direct = EXTRA_HEIGHTS.map(|extra| Route { extra, overlap: OVERLAP, bulge: 0.0 });
        // Straight up and down between tall things, or wide of them, or of the wrist's limit.
        let detours = [0.0, 0.12, -0.1].into_iter().flat_map(|bulge| {
            [0.04, 0.14, 0.28, 0.44].map(|extra| Route { extra, overlap: 0.0, bulge })
        });
        first_that_works(direct.into_iter().chain(detours.filter(|_| self.detours)), |route| {
            self.take(&to, route)
        })
    }

    fn take(&self, to: &Stance, route: Route) -> Result<Self, String> {
        let from = self.stance();
        let margin = |stance: &Stance| {
            let away = |end: &Stance| {
                end.position.distance(stance.position)
                    + 0.05 * end.angles().distance(stance.angles())
            };
            (0.2 * away(&from))
                .max(TIGHT_MARGIN)
                .min((0.2 * away(to)).max(self.close_margin))
                .min(TRAVEL_MARGIN)
        };
        let pace = if self.load.is_some() { Pace::CARRYING } else { Pace::EMPTY_HANDED };
        self.at_a_feasible_pace(pace, |pace| {
            self.follow(&timing::over(&from, to, route, pace), margin, Touching::default())
        })
    }

    /// Whether the arm could stand there, if nothing were in the way of getting there.
    fn could_end_at(&self, to: &Stance) -> Result<(), String> {
        let mut there = self.clone();
        let route = Route { extra: 0.15, overlap: OVERLAP, bulge: 0.0 };
        for stance in
            timing::over(&self.stance(), to, route, Pace::EMPTY_HANDED).into_iter().chain([*to; 8])
        {
            there.progress =
                there.progress.after(&self.arm, Command { stance, ..self.progress.command });
            // No other route would spare the last joint its turn.
            let last = self.arm.joints.len() - 1;
            let (angle, [low, high]) =
                (there.progress.target.joints[last], self.arm.joints[last].range);
            if angle < low + NEAREST_LIMIT || angle > high - NEAREST_LIMIT {
                return Err(format!("joint {} would reach its limit", last + 1));
            }
        }
        Ok(there.step(*to, self.close_margin, Touching::default())?)
    }
}
