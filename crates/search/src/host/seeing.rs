//! Pictures, and the things that a program makes of their points.

use std::cell::OnceCell;

use glamx::{DPose3, DVec3};
use labwright_robot::{Exposure, Mount, Picture};
use serde_json::{Value, json};

use super::calls::{Sight, numbers};
use super::{Answer, Host, Refusal};
use crate::geometry::{self, Point, Shape};
use crate::motion::{Body, Obstacle};
use crate::recording::{Event, Frame};
use crate::text;

/// Bounds on what a program can make the host hold.
const MOST_POINTS: usize = 60_000_000;
const KEPT_PHOTOS: usize = 12;
const KEPT_VIEWS: usize = 12;

/// An open-vocabulary segmenter of the user's.
pub trait Segmenter: Sync {
    /// For each thing in the picture that the phrase names, whether each pixel shows it.
    fn segment(&self, picture: &Picture, phrase: &str) -> Result<Vec<Vec<bool>>, String>;
}

/// It has at least one point.
pub(super) struct Thing {
    points: Vec<Point>,
    obstacle: OnceCell<Obstacle>,
}

impl Thing {
    pub fn obstacle(&self) -> &Obstacle {
        self.obstacle.get_or_init(|| Obstacle::of(&self.points))
    }
}

impl Host<'_> {
    pub(super) fn see(&mut self, sight: Sight) -> Answer {
        let points = |thing: usize| self.thing(thing).map(|own| &own.points[..]);
        let gap = |metres: f32| metres.max(1e-4);
        Ok(match sight {
            Sight::Look { cameras, bench } => self.look(&cameras, bench)?,
            Sight::Segment { phrase } => self.segment(&phrase)?,
            Sight::Select { thing, selection } => self.keep(
                points(thing)?.iter().filter(|own| selection.takes(own)).copied().collect(),
            )?,
            Sight::Split { thing, gap: metres, in_height } => {
                self.keep_all(geometry::split(points(thing)?, gap(metres), in_height))?
            }
            Sight::Levels { thing, gap: metres } => {
                self.keep_all(geometry::levels(points(thing)?, gap(metres)))?
            }
            Sight::Instances { thing } => {
                let mut groups = vec![Vec::new(); self.names.len()];
                points(thing)?
                    .iter()
                    .filter(|own| own.instance > 0)
                    .for_each(|own| groups[usize::from(own.instance) - 1].push(*own));
                self.keep_all(groups)?
            }
            Sight::Join { things } => {
                self.keep(things.into_iter().map(points).collect::<Result<Vec<_>, _>>()?.concat())?
            }
            Sight::Carry { thing, start, end } => {
                let change = DPose3::from(end) * DPose3::from(start).inverse();
                let moved = points(thing)?.iter().map(|own| Point {
                    at: change.transform_point(own.at.as_dvec3()).as_vec3(),
                    ..*own
                });
                self.keep(moved.filter(|own| own.at.abs().max_element() < 100.0).collect())?
            }
            Sight::Shape { thing } => {
                let shape = Shape::of(points(thing)?);
                json!([
                    shape,
                    usize::from(shape.instance).checked_sub(1).and_then(|own| self.names.get(own))
                ])
            }
            Sight::Profile { thing, axis } => json!(geometry::profile(points(thing)?, axis)),
            Sight::Span { thing, direction } => {
                let along =
                    points(thing)?.iter().map(|own| own.at.truncate().as_dvec2().dot(direction));
                json!(along.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], own| [
                    low.min(own),
                    high.max(own)
                ]))
            }
            Sight::Core { thing, grain } => {
                json!(geometry::core(points(thing)?, grain.clamp(0.0, 0.05)))
            }
            Sight::Holes { thing, grain } => {
                json!(geometry::holes(points(thing)?, grain.clamp(0.0, 0.05)))
            }
            Sight::Points { thing, most } => {
                let all = points(thing)?;
                all.iter()
                    .step_by(all.len().div_ceil(most.max(1)))
                    .map(|own| json!(own.at))
                    .collect()
            }
            Sight::Photo { camera, shrink } => self.photograph(&camera, shrink)?,
            Sight::Change { photos: [one, other] } => {
                json!(change(self.photo(one)?, self.photo(other)?))
            }
            Sight::Likeness { photo, surface, ink, texts } => {
                json!(text::likeness(self.photo(photo)?, &surface, ink, &texts))
            }
            Sight::Read { photo, surface, ink, characters } => {
                json!(text::read(self.photo(photo)?, &surface, ink, &characters))
            }
        })
    }

    pub(super) fn thing(&self, number: usize) -> Result<&Thing, Refusal> {
        self.things
            .get(number)
            .ok_or_else(|| Refusal::misuse(format!("there is no thing {number}")))
    }

    /// The host's own look at the end of a stage: a picture of the bench, and whether anything
    /// is where the fingers last let go, if they did so and the wrist can see there.
    pub(super) fn witness(&mut self) -> (Option<Frame>, Option<bool>) {
        const NEAR: f64 = 0.05;
        let robot = self.robot.description();
        let overview = robot
            .cameras
            .iter()
            .find(|own| own.mount == Mount::Base)
            .or(robot.cameras.first())
            .map(|own| own.name.clone());
        let events = self.recording.stages.last().into_iter().flat_map(|own| &own.events);
        let released = events
            .filter_map(|own| {
                if let Event::Released { arm, at } = own {
                    Some((*arm, DVec3::from(*at)))
                } else {
                    None
                }
            })
            .next_back();
        let wrist = released.and_then(|(arm, at)| {
            Some((
                robot
                    .cameras
                    .iter()
                    .find(|own| own.mount == Mount::Hand(arm) && own.has_depth)?
                    .clone(),
                at,
            ))
        });
        let is_there = wrist.and_then(|(camera, at)| {
            let exposure = Exposure {
                color: false,
                depth: true,
                ..Exposure::color(&camera.name, camera.size.map(|own| (own / 2).max(1)))
            };
            let picture = self.robot.expose(&[exposure]).ok()?.pop()?;
            let pixel = geometry::project(&picture, at)?;
            let is_in_sight = pixel.min_element() > 0.0
                && pixel.x < f64::from(picture.width)
                && pixel.y < f64::from(picture.height);
            is_in_sight.then(|| {
                self.points_of(&picture, false)
                    .iter()
                    .any(|own| own.at.as_dvec3().distance(at) < NEAR)
            })
        });
        let picture = overview
            .and_then(|own| self.robot.expose(&[Exposure::color(&own, Frame::SIZE)]).ok()?.pop());
        (picture.map(|own| Frame(own.rgb)), is_there)
    }

    fn look(&mut self, cameras: &[String], keep_bench: bool) -> Answer {
        let exposure = |name: &String| {
            let camera = self.robot.description().camera(name).filter(|own| own.has_depth);
            camera.map(Exposure::whole).ok_or_else(|| {
                Refusal::misuse(format!("there is no camera with depth called `{name}`"))
            })
        };
        let exposures = cameras.iter().map(exposure).collect::<Result<Vec<_>, _>>()?;
        let mut points = Vec::new();
        for picture in self.robot.expose(&exposures)? {
            picture.masks.iter().for_each(|own| self.names.clone_from(&own.names));
            points.extend(self.points_of(&picture, keep_bench));
            if self.brief.segmenter.is_some() {
                self.views.drain(..(self.views.len() + 1).saturating_sub(KEPT_VIEWS));
                self.views.push(picture);
            }
        }
        self.note(Event::Looked { points: points.len() });
        self.keep(points)
    }

    fn points_of(&self, picture: &Picture, keep_bench: bool) -> Vec<Point> {
        let (arms, now) = (&self.robot.description().arms, self.robot.state());
        let bodies = arms.iter().zip(&now.arms).flat_map(|(arm, own)| {
            Body::all(arm, &own.joints, own.gripper * arm.gripper.max_opening)
                .into_iter()
                .chain(Body::foot(arm))
        });
        let mounts: Vec<_> = arms.iter().map(|own| own.mount.translation.truncate()).collect();
        geometry::back_project(
            picture,
            &bodies.collect::<Vec<_>>(),
            (&mounts, arms[0].guard.radius[1] + 0.05),
            keep_bench,
        )
    }

    /// The points of each mask that the segmenter finds in the latest views.
    fn segment(&mut self, phrase: &str) -> Answer {
        let segmenter =
            self.brief.segmenter.ok_or_else(|| Refusal::misuse("no segmenter was given"))?;
        let mut groups = Vec::new();
        for view in &self.views {
            let masks = segmenter
                .segment(view, phrase)
                .map_err(|why| Refusal::Ended(crate::recording::Ending::Broken(why)))?;
            for mask in masks {
                let depth = view
                    .depth
                    .iter()
                    .zip(mask)
                    .map(|(own, is_in)| if is_in { *own } else { f32::INFINITY });
                groups.push(
                    self.points_of(&Picture { depth: depth.collect(), ..view.clone() }, false),
                );
            }
        }
        self.keep_all(groups)
    }

    fn photograph(&mut self, name: &str, shrink: u32) -> Answer {
        let camera = self
            .robot
            .description()
            .camera(name)
            .ok_or_else(|| Refusal::misuse(format!("there is no camera called `{name}`")))?;
        let size = camera.size.map(|own| (own / shrink.max(1)).max(1));
        let picture = self.robot.expose(&[Exposure::color(name, size)])?.remove(0);
        let reply = json!([self.photos.len(), numbers(&picture.base_from_camera)]);
        self.photos.push(picture);
        // Small ones are kept, to be compared with later.
        let large = self.photos.iter_mut().rev().filter(|own| own.rgb.len() > 200_000);
        large.skip(KEPT_PHOTOS).for_each(|own| own.rgb = Vec::new());
        Ok(reply)
    }

    fn photo(&self, number: usize) -> Result<&Picture, Refusal> {
        let kept = self.photos.get(number).filter(|own| !own.rgb.is_empty());
        kept.ok_or_else(|| {
            Refusal::misuse(format!(
                "there is no photo {number}; only the last {KEPT_PHOTOS} large ones are kept"
            ))
        })
    }

    /// Its number, or null if there are no points.
    fn keep(&mut self, points: Vec<Point>) -> Answer {
        if points.is_empty() {
            return Ok(Value::Null);
        }
        if self.things.iter().map(|own| own.points.len()).sum::<usize>() > MOST_POINTS {
            return Err(Refusal::misuse("it holds too many points"));
        }
        self.things.push(Thing { points, obstacle: OnceCell::new() });
        Ok(json!(self.things.len() - 1))
    }

    fn keep_all(&mut self, groups: Vec<Vec<Point>>) -> Answer {
        groups.into_iter().filter(|own| !own.is_empty()).map(|own| self.keep(own)).collect()
    }
}

/// The share of the pixels that differ plainly.
fn change(one: &Picture, other: &Picture) -> f64 {
    const PLAIN: u8 = 30;
    let pixels = one.rgb.chunks(3).zip(other.rgb.chunks(3));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > PLAIN)).count() as f64
        / (one.rgb.len() / 3) as f64
}
