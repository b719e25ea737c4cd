//! What a model's seats have room for.

use glamx::DVec3;

use super::{Model, Seat, Solid};

impl Model {
    /// The free height above a point, if one of its own solids stands over it.
    pub fn roof_over(&self, point: DVec3) -> Option<f64> {
        lowest_over(&self.solids, point)
    }

    /// Whether `load` can stand on this seat of its, with its door or lid shut.
    pub fn fits(&self, seat: Seat, load: &Model) -> bool {
        // Room to lift it, or for a taller one of its kind.
        const SPARE: f64 = 1.2;
        let solids = self.solids.iter().chain(self.parts.iter().flat_map(|part| &part.solids));
        let is_low_enough = |roof| self.door().is_none() || SPARE * load.height() <= roof;
        seat.takes(load) && lowest_over(solids, seat.point()).is_none_or(is_low_enough)
    }

    /// Seats are filled from the lowest of these: the smallest first, and one under a roof last.
    pub fn rank(&self, seat: Seat) -> f64 {
        seat.radius() + self.roof_over(seat.point()).map_or(0.0, |_| 1.0)
    }

    pub fn has_room_for(&self, load: &Model) -> bool {
        self.all_seats().any(|&seat| self.fits(seat, load))
    }

    /// How many like `load` it holds at once, each on a seat of its own.
    pub fn places_for(&self, load: &Model) -> usize {
        let mut seats: Vec<_> = self.all_seats().filter(|&&seat| self.fits(seat, load)).collect();
        seats.sort_by(|a, b| self.rank(**a).total_cmp(&self.rank(**b)));
        let mut taken: Vec<&Seat> = Vec::new();
        for seat in seats {
            if taken.iter().all(|other| other.point().distance(seat.point()) >= 2.0 * load.radius())
            {
                taken.push(seat);
            }
        }
        taken.len()
    }
}

fn lowest_over<'a>(solids: impl IntoIterator<Item = &'a Solid>, point: DVec3) -> Option<f64> {
    let over = solids.into_iter().filter_map(|solid| {
        let (off, half) = (solid.centre - point, solid.shape.half_extents());
        let covers = off.x.abs() < half.x && off.y.abs() < half.y;
        Some(off.z - half.z).filter(|&height| covers && height > 0.0)
    });
    over.min_by(f64::total_cmp)
}
