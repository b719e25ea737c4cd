//! From a scene and a start to a layout.

use std::collections::VecDeque;

use glamx::{DPose3, DVec2};
use rand::RngExt;

use super::arrange::{Piece, arrange};
use super::reshape::reshape;
use super::seating::seat;
use super::{BenchSurface, Layout, Lighting, Placed, Reach, distractors, tabletop};
use crate::person::{Errand, store};
use crate::seed::Stream;
use crate::{Catalogue, Scene, SceneError, Split, Start};

impl Scene {
    /// The same scene, catalogue and start always give the same layout.
    pub fn sample(&self, catalogue: &Catalogue, start: &Start) -> Result<Layout, SceneError> {
        self.sample_within(Reach::default(), catalogue, start)
    }

    /// The same for another robot than the Panda.
    pub fn sample_within(
        &self,
        reach: Reach,
        catalogue: &Catalogue,
        start: &Start,
    ) -> Result<Layout, SceneError> {
        self.validate(catalogue)?;
        let mut objects = self.filled(catalogue, start)?;
        if self.has_props(catalogue) {
            tabletop::scatter(&mut objects, self, start)?;
        } else {
            let bench = self.place(&mut objects, reach, &mut start.stream("poses"))?;
            let stream = &mut start.stream("distractors");
            distractors::add(&mut objects, bench, &self.variation, catalogue, reach, stream);
        }
        let puddles = super::loose::puddles(self, &objects, reach, &mut start.stream("spills"));
        super::loose::add_closures(&mut objects, &puddles, reach);
        Ok(Layout {
            objects,
            puddles,
            time_scale: self.time_scale,
            lighting: lighting(&mut start.stream("lighting")),
            surface: surface(&mut start.stream("surface")),
            errands: self.timed_errands(&mut start.stream("person")),
        })
    }

    /// The share of the bench within reach that its things take up, with room to work between them.
    pub fn fullness(&self, catalogue: &Catalogue) -> f64 {
        // In metres, and in square metres.
        const GAP: f64 = 0.08;
        const REACHED: f64 = 0.72;
        let standing = self.objects.iter().filter(|own| own.on.is_none() && !own.with_person);
        let area = |model: &std::sync::Arc<crate::Model>| {
            let own = super::Footprint::of(model, &DPose3::IDENTITY);
            [DVec2::X, DVec2::Y]
                .map(|along| 2.0 * own.half_width(along) + GAP)
                .iter()
                .product::<f64>()
        };
        standing.filter_map(|own| catalogue.get(&own.model).ok()).map(area).sum::<f64>() / REACHED
    }

    fn timed_errands(&self, stream: &mut Stream) -> Vec<(Errand, f64)> {
        let timed = |errand: &Errand| {
            let [least, most] = errand.delay_s;
            (errand.clone(), least + (most - least) * stream.random::<f64>())
        };
        self.errands.iter().map(timed).collect()
    }

    fn filled(&self, catalogue: &Catalogue, start: &Start) -> Result<Vec<Placed>, String> {
        let mut fill = start.stream("fill");
        let mut objects = Vec::new();
        for object in &self.objects {
            let model = catalogue.get(&object.model).map_err(|e| e.to_string())?.clone();
            let [least, most] = object.fill.unwrap_or([1.0; 2]);
            objects.push(Placed {
                name: object.name.clone(),
                model,
                pose: if object.with_person { store(objects.len()) } else { DPose3::IDENTITY },
                label: object.label.clone(),
                colour: object.colour,
                contents: self.contents(object, least + (most - least) * fill.random::<f64>()),
                distractor: false,
                closure: None,
                open: object.open,
                running: object.running,
                with_person: object.with_person,
                stir_bar: object.stir_bar,
            });
        }
        match start.split {
            Split::NewObjects if self.has_props(catalogue) => tabletop::resize(&mut objects, start),
            Split::NewObjects => reshape(&mut objects, self, start),
            _ => {}
        }
        Ok(objects)
    }

    /// Poses every object, and returns those that stand on the bench itself.
    fn place(
        &self,
        objects: &mut [Placed],
        reach: Reach,
        stream: &mut Stream,
    ) -> Result<Vec<Piece>, String> {
        let on = |holder: Option<&String>| -> Vec<usize> {
            (0..self.objects.len()).filter(|&at| self.objects[at].on.as_ref() == holder).collect()
        };
        let loads = |holder: usize| on(Some(&self.objects[holder].name));
        let mut standing = on(None);
        standing.retain(|&at| !self.objects[at].with_person);
        let piece = |&holder: &usize| {
            let heights = loads(holder).into_iter().map(|load| objects[load].model.height());
            // A stock of liquid is only lifted or dipped into.
            let is_tipped_into = |at: usize| {
                objects[at].model.glassware.is_some() && objects[at].contents.liquid_ml() <= 0.0
            };
            Piece::new(&objects[holder].model, heights.fold(0.0, f64::max), reach)
                .tipped_into(loads(holder).into_iter().chain([holder]).any(is_tipped_into))
        };
        let pieces: Vec<_> = standing.iter().map(piece).collect();
        let bench = arrange(&pieces, self.variation.spacing, stream).ok_or_else(|| {
            format!(
                "the {} things on the bench do not fit within the arm's reach; use fewer or \
                 smaller ones, or split the protocol",
                pieces.len()
            )
        })?;
        for (&holder, piece) in standing.iter().zip(&bench) {
            // A plinth is below its model's origin.
            let bottoms = objects[holder]
                .model
                .solids
                .iter()
                .map(|own| own.centre.z - own.shape.half_extents().z);
            let plinth = -bottoms.filter(|z| *z < -0.01).fold(0.0, f64::min);
            objects[holder].pose = piece.pose().append_translation(glamx::DVec3::Z * plinth);
        }
        let mut holders = VecDeque::from(standing);
        while let Some(holder) = holders.pop_front() {
            let loads = loads(holder);
            let wanting = |&load: &usize| (&*objects[load].model, self.objects[load].seat);
            let poses =
                seat(&objects[holder], &loads.iter().map(wanting).collect::<Vec<_>>(), stream)
                    .ok_or_else(|| {
                        format!("object `{}` has too few seats", objects[holder].name)
                    })?;
            for (&load, pose) in loads.iter().zip(poses) {
                objects[load].pose = pose;
            }
            holders.extend(loads);
        }
        Ok(bench)
    }
}

/// From above and somewhat in front, so that labels are never in shade.
fn lighting(stream: &mut Stream) -> Lighting {
    let bearing = DVec2::from_angle(stream.random_range(-1.2..1.2));
    let (up, level) = stream.random_range(50f64..75.0).to_radians().sin_cos();
    Lighting {
        towards: (bearing * level).extend(up),
        brightness: stream.random_range(0.85..1.15),
        warmth: stream.random_range(-0.7..0.7),
    }
}

fn surface(stream: &mut Stream) -> BenchSurface {
    use BenchSurface::{Epoxy, Laminate, Steel, Wood};
    [Laminate, Epoxy, Steel, Wood][usize::from(stream.random_range(0..4u8))]
}
