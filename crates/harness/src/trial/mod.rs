//! An agent's episode.

mod goal;

use std::io;

use labwright_agent::{Ending, Entry, Reel, Session};
use labwright_robot::{Description, Exposure, Fault, Picture, Robot, RobotState, Tick};
use labwright_sim::look::Image;
use labwright_world::Start;

use crate::report::{Media, Video};
use crate::{AnyTask, Conclusion, Outcome, Played, Senses};
pub use goal::present;
pub use labwright_protocol::Goal;

/// Of what is kept of each picture, in pixels.
const THUMBNAIL_WIDTH: u32 = 320;

pub struct Conducted {
    pub played: Played,
    pub log: Vec<Entry>,
    pub last_message: Option<String>,
    /// A small JPEG of each picture that the agent was given, in order.
    pub thumbnails: Vec<Vec<u8>>,
}

/// Serves one start of the task until the session ends, and then judges the bench as it was left.
///
/// `furnish` is called once the robot is known.
pub fn conduct<T>(
    (task, start, senses): (&AnyTask, &Start, Senses),
    session: &Session,
    media: &dyn Media,
    furnish: impl FnOnce(&Description) -> io::Result<()>,
    ready: impl FnOnce() -> io::Result<T>,
) -> Conducted {
    let (mut sat, mut thumbnails) = (None, Vec::new());
    let reels = |size, rate| Ok(Box::new(Encoded(media.mp4(size, rate)?)) as Box<dyn Reel>);
    let mut played = task.drive(start, senses, |driver| {
        let mut watched = Watched { driver, media, thumbnails: &mut thumbnails };
        match furnish(watched.description()).and_then(|()| session.run(&mut watched, &reels, ready))
        {
            Ok(sitting) => classed(&sat.insert(sitting).ending, session),
            Err(error) => {
                (Outcome::Infrastructure, Some(format!("the agent could not start: {error}")))
            }
        }
    });
    let (account, log, last_message) = match sat {
        Some(own) => (own.account, own.log, own.last_message),
        None => (session.blank_account(), Vec::new(), None),
    };
    played.result.account = Some(account);
    Conducted { played, log, last_message, thumbnails }
}

fn classed(ending: &Ending, session: &Session) -> Conclusion {
    let budget = session.budget;
    let (outcome, cause) = match ending {
        Ending::Finished => return (Outcome::Failure, None),
        Ending::Broken => return (Outcome::Infrastructure, None),
        Ending::Crashed(cause) => (Outcome::Infrastructure, cause.clone()),
        Ending::OutOfCommands => {
            (Outcome::Budget, format!("the agent ran out of its {} commands", budget.max_commands))
        }
        Ending::OutOfTime => {
            (Outcome::Budget, format!("the agent ran out of its {} minutes", budget.max_minutes))
        }
        Ending::Interrupted => (Outcome::Intervention, "the operator stopped it".into()),
    };
    (outcome, Some(cause))
}

/// Keeps its own copy of each picture, since the agent can change those in its workspace.
struct Watched<'a> {
    driver: &'a mut dyn Robot,
    media: &'a dyn Media,
    thumbnails: &'a mut Vec<Vec<u8>>,
}

impl Robot for Watched<'_> {
    fn description(&self) -> &Description {
        self.driver.description()
    }

    fn state(&self) -> RobotState {
        self.driver.state()
    }

    /// A film's frames come this way, and are not kept.
    fn capture(&mut self, camera: &str, width: u32, height: u32) -> Result<Picture, Fault> {
        self.driver.capture(camera, width, height)
    }

    fn expose(&mut self, exposures: &[Exposure]) -> Result<Vec<Picture>, Fault> {
        let pictures = self.driver.expose(exposures)?;
        let small = pictures.iter().map(|own| self.media.jpeg(&shrunk(own)).unwrap_or_default());
        self.thumbnails.extend(small);
        Ok(pictures)
    }

    fn execute(&mut self, ticks: &[Tick]) -> Result<(), Fault> {
        self.driver.execute(ticks)
    }
}

struct Encoded(Box<dyn Video>);

impl Reel for Encoded {
    fn push(&mut self, Picture { width, height, rgb, .. }: Picture) -> io::Result<()> {
        self.0.push(&Image { width, height, rgb, ..Image::default() })
    }

    fn finish(self: Box<Self>) -> io::Result<Vec<u8>> {
        self.0.finish()
    }
}

/// Each pixel is the mean of four from the block that it stands for.
fn shrunk(picture: &Picture) -> Image {
    let block = (picture.width / THUMBNAIL_WIDTH).max(1);
    let (width, height) = (picture.width / block, picture.height / block);
    let offsets =
        [0, block / 2].map(|down| [0, block / 2].map(|along| down * picture.width + along));
    let mut rgb = Vec::with_capacity(3 * (width * height) as usize);
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let corner = block * (row * picture.width + column);
        rgb.extend([0, 1, 2].map(|channel| {
            let samples = offsets.as_flattened().iter();
            let samples =
                samples.map(|own| u16::from(picture.rgb[3 * (corner + own) as usize + channel]));
            (samples.sum::<u16>() / 4) as u8
        }));
    }
    Image { width, height, rgb, ..Image::default() }
}
