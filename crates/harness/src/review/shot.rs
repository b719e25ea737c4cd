//! What can be measured in one picture.

use glamx::{DVec2, DVec3};
use labwright_sim::look::{Camera, Image, object_id};

#[derive(Debug, Clone)]
pub struct Shot {
    pub camera: Camera,
    pub image: Image,
}

impl Shot {
    /// Indices into the image's ids and depth.
    pub(super) fn pixels_of(&self, object: usize) -> impl Iterator<Item = usize> {
        let id = object_id(object);
        (0..self.image.ids.len()).filter(move |&pixel| self.image.ids[pixel] == id)
    }

    /// The points of the object's surface that the picture shows, in the base frame.
    pub(super) fn points_of(&self, object: usize) -> impl Iterator<Item = DVec3> {
        let width = self.image.width as usize;
        self.pixels_of(object).map(move |pixel| {
            let at = DVec2::new((pixel % width) as f64, (pixel / width) as f64);
            self.camera.unproject(at, f64::from(self.image.depth[pixel]))
        })
    }

    /// Whether the ball round `centre` is in the picture, with nothing but `object` before it.
    pub(super) fn has_clear_view(&self, centre: DVec3, radius: f64, object: usize) -> bool {
        let Some((at, depth)) = self.camera.project(centre) else { return false };
        let reach = self.camera.focal * radius / depth + 1.0;
        let (low, high) = ((at - reach).floor(), (at + reach).ceil());
        let size = DVec2::new(self.image.width.into(), self.image.height.into());
        if low.min_element() < 0.0 || (high - size).max_element() >= 0.0 {
            return false;
        }
        let rows = low.y as u32..=high.y as u32;
        let columns = low.x as u32..=high.x as u32;
        rows.flat_map(|row| columns.clone().map(move |column| self.image.index(column, row))).all(
            |pixel| {
                let behind = f64::from(self.image.depth[pixel]) > depth - radius;
                behind || self.image.ids[pixel] == object_id(object)
            },
        )
    }
}
