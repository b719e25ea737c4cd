//! What the person has taken off the bench, or has yet to bring.

use glamx::DPose3;
use labwright_world::Truth;
use labwright_world::person::store;

#[derive(Clone)]
pub(super) struct Belongings(Vec<Kept>);

#[derive(Clone)]
struct Kept {
    object: usize,
    /// What it goes with: itself, or the vessel that it is on or in.
    bearer: usize,
    bearer_from_object: DPose3,
}

impl Belongings {
    pub fn new(truth: &Truth) -> Self {
        let mut all = Self(Vec::new());
        for bearer in (0..truth.objects.len()).filter(|&at| truth.objects[at].with_person) {
            all.take(bearer, truth);
        }
        all
    }

    /// With its cap, and whatever stands in it.
    pub fn take(&mut self, bearer: usize, truth: &Truth) {
        let own = &truth.objects[bearer];
        for (object, other) in truth.objects.iter().enumerate() {
            let bearer_from_object = own.pose.inv_mul(&other.pose);
            let at = bearer_from_object.translation;
            let rides = at.truncate().length() < own.model.radius() && at.z > 0.0;
            let is_kept = self.0.iter().any(|kept| kept.object == object);
            if (object == bearer || (rides && !other.model.fixed)) && !is_kept {
                self.0.push(Kept { object, bearer, bearer_from_object });
            }
        }
    }

    pub fn give_up(&mut self, bearer: usize) {
        self.0.retain(|kept| kept.bearer != bearer);
    }

    /// It and all that goes with it, each with its pose when it has this one.
    pub fn with(&self, bearer: usize, pose: DPose3) -> impl Iterator<Item = (usize, DPose3)> {
        let own = self.0.iter().filter(move |kept| kept.bearer == bearer);
        own.map(move |kept| (kept.object, pose * kept.bearer_from_object))
    }

    /// All is in the store but what is `carried`.
    pub fn pose(&self, truth: &mut Truth, carried: Option<(usize, DPose3)>) {
        for kept in &self.0 {
            let in_hand = carried.filter(|(bearer, _)| *bearer == kept.bearer);
            let bearer = in_hand.map_or(store(kept.bearer), |(_, pose)| pose);
            let object = &mut truth.objects[kept.object];
            (object.pose, object.with_person) = (bearer * kept.bearer_from_object, true);
        }
    }

    /// Marks these things as the person's, and no others.
    pub fn claim(&self, truth: &mut Truth) {
        for (index, object) in truth.objects.iter_mut().enumerate() {
            object.with_person = self.0.iter().any(|kept| kept.object == index);
        }
    }
}
