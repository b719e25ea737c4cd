//! Gets a ball into a bowl, by letting it go there or by throwing it.

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{ACTION_HZ, Arm, POINTING_DOWN};
use labwright_world::{GRAVITY, Scene};
use serde::{Deserialize, Serialize};

use super::{Behaviour, Hand, Need};
use crate::dexterity::{Delivery, Route, Way, headings, turned};
use crate::motion::{Touching, first_that_works};
use crate::performer::{Outcome, Performer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Put {
    pub object: String,
    pub into: String,
}

impl Behaviour for Put {
    fn describe(&self) -> String {
        format!("put the {} in the {}", self.object, self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.object, Need::Pinched), (&self.into, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        10.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        // Of the ball's middle, so that the fingers stay above the rim.
        const ABOVE: f64 = 0.016;
        let (ball, bowl) = (performer.find(&self.object)?, performer.find(&self.into)?);
        let (own, under) = (performer.object(ball), performer.object(bowl));
        let radius = own.model.height() / 2.0;
        let rim = under.pose.translation + DVec3::Z * (under.model.height() + ABOVE);
        // Of a wide bowl, the near side is enough.
        let near = rim.with_z(0.0).normalize() * (under.model.radius() - 3.0 * radius).max(0.0);
        let others = || performer.truth().objects.iter().filter(|other| other.name != own.name);
        let room = |at: &DVec3| {
            let loose = others().filter(|other| !other.model.fixed);
            loose.map(|other| other.middle().distance(*at)).fold(f64::MAX, f64::min)
        };
        let spots = headings(12).map(|turn| rim - near + turn * DVec3::X * radius);
        let spot = spots.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(rim);
        let spot = spot + DVec3::Z * (2.3 * radius - room(&spot)).max(0.0) * 2.0;
        let goals = headings(12).map(|turn| turned(own, spot, turn * own.pose.rotation));
        let delivery = Delivery { onto: vec![bowl], ..Delivery::to(goals) };
        performer.carry(ball, &delivery)
    }
}

/// A swing of the fourth joint alone, within the limits of the YAM's timed programs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Throw {
    pub object: String,
    pub into: String,
}

const WRIST: usize = 3;
/// In radians and seconds. The wrist speeds up, keeps its speed, and slows down.
const ACCELERATION: f64 = 6.0;
const SPEEDING_S: f64 = 0.5;
const CRUISING_S: f64 = 0.2;
/// The fingers start to open with the cruise. The ball is free when the wrist has turned so far.
const RELEASE: f64 = 0.75;

impl Behaviour for Throw {
    fn describe(&self) -> String {
        format!("throw the {} into the {}", self.object, self.into)
    }

    fn hand(&self) -> Hand<'_> {
        Hand::Empty
    }

    fn needs(&self) -> Vec<(&str, Need<'_>)> {
        vec![(&self.object, Need::Pinched), (&self.into, Need::Present)]
    }

    fn seconds(&self, _: &Scene) -> f64 {
        12.0
    }

    fn perform(&self, performer: &mut Performer) -> Outcome {
        let (ball, bowl) = (performer.find(&self.object)?, performer.find(&self.into)?);
        performer.take(ball, None)?;
        let (arm, gap, load) = (performer.arm().clone(), performer.gap(), performer.in_hand()?);
        let obstacles = performer.surroundings(Some(&load));
        let way =
            Way { obstacles: &obstacles, gap: load.model.height(), touching: Touching::default() };
        let (start, bowl) = (
            Route::new(&arm, &performer.target().joints, performer.style.pace),
            performer.object(bowl),
        );
        let target = bowl.pose.translation + DVec3::Z * bowl.model.height() / 2.0;
        let throws = [0.38, 0.33, 0.28]
            .into_iter()
            .flat_map(|height| [45.0, 52.0, 60.0].map(|rise| (height, rise)));
        let route = first_that_works(throws, |(height, degrees): (f64, f64)| {
            start.travel(&wound_up(&arm, target, height, degrees.to_radians())?, way)
        })?;
        performer.follow(&route, gap)?;
        performer.pause(0.3)?;
        let actions = ((2.0 * SPEEDING_S + CRUISING_S) * ACTION_HZ).round() as u32;
        for seconds in (1..=actions).map(|action| f64::from(action) / ACTION_HZ) {
            let mut joints = route.joints.clone();
            joints[WRIST] += swung(seconds);
            let gap = if seconds > SPEEDING_S + 1e-6 { arm.gripper.max_opening } else { gap };
            performer.act(&arm.frames(&joints).grasp, gap)?;
        }
        performer.held = None;
        Ok(())
    }
}

fn swung(seconds: f64) -> f64 {
    let speeding = |since: f64| ACCELERATION * (seconds - since).max(0.0).powi(2) / 2.0;
    speeding(0.0) - speeding(SPEEDING_S) - speeding(SPEEDING_S + CRUISING_S)
}

/// The joints from which a swing lets go at this height, on a path that rises so and meets `target`.
fn wound_up(arm: &Arm, target: DVec3, height: f64, rise: f64) -> Result<Vec<f64>, String> {
    let home = arm.frames(&arm.home());
    let lever =
        home.links[WRIST].inverse_transform_point(home.grasp.translation).truncate().length();
    let (up, along) = rise.sin_cos();
    let [up, along] = [up, along].map(|share| share * ACCELERATION * SPEEDING_S * lever);
    let flight_s = (up + (up * up + 2.0 * GRAVITY * (height - target.z)).sqrt()) / GRAVITY;
    let outward = (target - arm.mount.translation).with_z(0.0).normalize();
    let at = (target - outward * along * flight_s).with_z(height);
    let turn =
        DQuat::from_rotation_z(outward.truncate().to_angle()) * DQuat::from_rotation_y(-rise);
    let release = DPose3::from_parts(at, turn * POINTING_DOWN);
    let mut joints = arm.solve(&release, &arm.home()).ok_or("the bowl is out of range")?;
    joints[WRIST] -= RELEASE;
    let [low, high] = arm.joints[WRIST].range;
    let fits =
        joints[WRIST] > low + 0.02 && joints[WRIST] + swung(2.0 * SPEEDING_S + CRUISING_S) < high;
    fits.then_some(joints).ok_or_else(|| "the wrist has no room to swing".into())
}
