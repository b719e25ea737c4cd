//! Takes a prop with a grasp that will also put it down, and puts it down.

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{ACTION_HZ, POINTING_DOWN};
use labwright_world::ObjectState;
use labwright_world::catalogue::Pinch;
use labwright_world::truth::Support;

use super::{Route, Way, headings};
use crate::motion::{Load, Obstacles, Touching, first_that_works};
use crate::performer::{Held, Outcome, Performer};

/// Of each finger.
const GRIP_N: f64 = 10.0;
/// How much wider than a thing the fingers open, in metres.
const PLAY: f64 = 0.022;
/// In metres a second, at its peak.
const GENTLE: f64 = 0.1;
/// Degrees from straight down. A pair that adds up to 90 turns a thing on its side.
const LEANS: [f64; 9] = [0.0, 15.0, -15.0, 27.0, -27.0, 45.0, -45.0, 63.0, -63.0];

pub(crate) struct Delivery {
    /// Poses of the object, of which any will do.
    pub goals: Vec<DPose3>,
    /// It comes straight down by so much.
    pub descent: f64,
    /// What it may touch on the way.
    pub onto: Vec<usize>,
}

impl Delivery {
    pub fn to(goals: impl IntoIterator<Item = DPose3>) -> Self {
        Self { goals: goals.into_iter().collect(), descent: 0.025, onto: Vec::new() }
    }

    /// The hand's poses with level jaws, the easiest first.
    fn releases(&self, load: &Load) -> Vec<DPose3> {
        const MOST_LEAN: f64 = 1.25;
        let poses = self.goals.iter().map(|goal| *goal * load.grasp_from_object.inverse());
        let is_level =
            |own: &DPose3| (own.rotation * DVec3::Y).z.abs() < 0.2 && lean(own) < MOST_LEAN;
        let mut poses: Vec<_> = poses.filter(is_level).collect();
        poses.sort_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b)));
        poses
    }

    /// To above the goal, and from there down to it.
    fn routes<'a>(
        &self,
        from: &Route<'a>,
        load: &Load,
        obstacles: &Obstacles,
    ) -> Result<[Route<'a>; 2], String> {
        let width = pinch(&load.model)?.width;
        let way = Way { obstacles, gap: width, touching: Touching::by_load(&self.onto) };
        first_that_works(self.releases(load), |release| {
            let open = Way { gap: width + PLAY, ..way };
            open.admits(&release)?;
            let above = from.solve(&release.append_translation(DVec3::Z * self.descent))?;
            let down = from.afresh(&above).line(&release, GENTLE, way)?;
            leave(&down, width + PLAY, &obstacles.with_load_left_at(&release))?;
            Ok([from.travel(&above, way)?, down])
        })
    }
}

impl Performer<'_> {
    pub fn carry(&mut self, object: usize, delivery: &Delivery) -> Outcome {
        self.take(object, Some(delivery))?;
        self.deliver(delivery)?;
        self.let_go()
    }

    /// Lifts it clear of what it stands on. Nothing moves unless there is a way to the end.
    pub fn take(&mut self, object: usize, delivery: Option<&Delivery>) -> Outcome {
        let (arm, state) = (self.arm().clone(), self.object(object).clone());
        let width = pinch(&state.model)?.width;
        let under: Vec<_> = (0..self.truth().objects.len())
            .filter(|&other| state.support == Support::Object(other))
            .collect();
        let tops = under.iter().map(|&other| self.object(other).model.height());
        let rise = DVec3::Z * (0.03 + tops.fold(0.0, f64::max));
        let obstacles = self.surroundings(None);
        let start = Route::new(&arm, &self.target().joints, self.style.pace);
        let open = Way { obstacles: &obstacles, gap: width + PLAY, touching: Touching::default() };
        let (reach, lift) = first_that_works(grasps(&state)?, |grasp| {
            let load = Load::new(object, &state, grasp.inv_mul(&state.pose));
            if delivery.is_some_and(|own| own.releases(&load).is_empty()) {
                return Err("no grasp suits both ends".into());
            }
            open.admits(&grasp)?;
            let above = start.solve(&grasp.append_translation(rise + DVec3::Z * 0.02))?;
            let reach = start.travel(&above, open)?.line(&grasp, 2.0 * GENTLE, open)?;
            let loaded = obstacles.with_load(&load);
            let way = Way { obstacles: &loaded, gap: width, touching: Touching::by_load(&under) };
            let up = grasp.append_translation(rise);
            let lift = reach.afresh(&reach.joints).line(&up, 2.0 * GENTLE, way)?;
            delivery
                .map(|own| own.routes(&lift.afresh(&lift.joints), &load, &loaded))
                .transpose()?;
            Ok((reach, lift))
        })?;
        self.follow(&reach, width + PLAY)?;
        let grip = width - 2.0 * GRIP_N / arm.gripper.stiffness;
        self.set_gap(grip)?;
        self.held = Some(Held {
            object,
            origin: state.pose,
            origin_support: state.support,
            origin_heading: 0.0,
            to_tip: false,
        });
        self.follow(&lift, grip)?;
        self.holding().map(drop)
    }

    /// It stays in the hand. Its place in the fingers is measured afresh before it comes down.
    pub fn deliver(&mut self, delivery: &Delivery) -> Outcome {
        let (arm, gap) = (self.arm().clone(), self.gap());
        for leg in 0..2 {
            self.pause(0.2)?;
            let load = self.in_hand()?;
            let start = Route::new(&arm, &self.target().joints, self.style.pace);
            let routes = delivery.routes(&start, &load, &self.surroundings(Some(&load)))?;
            routes[..=leg].iter().try_for_each(|route| self.follow(route, gap))?;
        }
        self.pause(0.1)
    }

    pub fn let_go(&mut self) -> Outcome {
        let object = self.held.take().ok_or("the hand is empty")?.object;
        let (arm, gap) = (self.arm().clone(), pinch(&self.object(object).model)?.width + PLAY);
        let obstacles = self.surroundings(None).without(object);
        self.set_gap(gap)?;
        let start = Route::new(&arm, &self.target().joints, self.style.pace);
        self.follow(&leave(&start, gap, &obstacles)?, gap)
    }

    pub fn in_hand(&self) -> Outcome<Load> {
        let object = self.holding()?.object;
        Ok(Load::new(
            object,
            self.object(object),
            self.commanded().inv_mul(&self.object(object).pose),
        ))
    }

    pub fn surroundings(&self, load: Option<&Load>) -> Obstacles {
        Obstacles::new(self.arm(), self.truth(), load).with_slim_base(self.arm())
    }

    pub fn commanded(&self) -> DPose3 {
        self.arm().frames(&self.target().joints).grasp
    }

    /// As last commanded, between the pads.
    pub fn gap(&self) -> f64 {
        self.target().gripper * self.arm().gripper.max_opening
    }

    pub fn follow(&mut self, route: &Route, gap: f64) -> Outcome {
        route.poses.iter().try_for_each(|pose| self.act(pose, gap))
    }

    pub fn pause(&mut self, seconds: f64) -> Outcome {
        let (pose, gap) = (self.commanded(), self.gap());
        (0..(seconds * ACTION_HZ).round() as u32).try_for_each(|_| self.act(&pose, gap))
    }

    fn set_gap(&mut self, gap: f64) -> Outcome {
        let (pose, gripper) = (self.commanded(), &self.arm().gripper);
        let seconds = (gap.min(gripper.max_opening) - self.gap()).abs() / gripper.max_speed;
        (0..=(seconds * ACTION_HZ).ceil() as u32).try_for_each(|_| self.act(&pose, gap))
    }
}

/// Away from what it has let go of: upwards, or failing that back along the fingers.
fn leave<'a>(from: &Route<'a>, gap: f64, obstacles: &Obstacles) -> Result<Route<'a>, String> {
    let way = Way { obstacles, gap, touching: Touching::default() };
    let ways = [DVec3::Z * 0.07, from.end().rotation * DVec3::Z * -0.07, DVec3::Z * 0.045];
    first_that_works(ways, |by| from.shift(by, way))
}

fn pinch(model: &labwright_world::Model) -> Result<Pinch, String> {
    model.prop.and_then(|own| own.pinch).ok_or_else(|| format!("a {} is not carried", model.kind))
}

/// The easiest first.
fn grasps(object: &ObjectState) -> Result<Vec<DPose3>, String> {
    let (pinch, model) = (pinch(&object.model)?, &object.model);
    let sides = [DVec3::X, DVec3::Y].map(|axis| object.pose.transform_vector(axis).truncate());
    let (at, side) = match model.is_cube() || model.rolls() {
        true => (object.middle(), sides[usize::from(sides[0].length() < 0.7)]),
        false => (object.pose.transform_point(DVec3::Z * pinch.height), sides[0]),
    };
    let facing = DQuat::from_rotation_z(side.to_angle());
    let all = headings(pinch.headings).flat_map(|heading| {
        let leans = LEANS.map(|degrees| DQuat::from_rotation_y(degrees.to_radians()));
        leans.map(|lean| DPose3::from_parts(at, facing * heading * lean * POINTING_DOWN))
    });
    let mut all: Vec<_> = all.collect();
    all.sort_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b)));
    Ok(all)
}

fn lean(grasp: &DPose3) -> f64 {
    (grasp.rotation * DVec3::Z).angle_between(DVec3::NEG_Z)
}

/// The wrist is at ease pointing down and a little outwards, with its camera on the far side.
fn awkwardness(grasp: &DPose3) -> f64 {
    let outward = grasp.translation.with_z(0.0).normalize_or(DVec3::X);
    let twist = (grasp.rotation * DVec3::Y).angle_between(outward.cross(DVec3::Z));
    lean(grasp) + 0.4 * twist - 0.2 * (grasp.rotation * DVec3::Z).dot(outward)
}
