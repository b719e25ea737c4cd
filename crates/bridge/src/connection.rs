//! A bridge that has said hello, and the referee's requests.

use std::collections::BTreeMap;
use std::os::unix::net::UnixStream;
use std::sync::mpsc::Sender;
use std::time::Duration;

use labwright_robot::Fault;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::channel::{Channel, Lapse};
use crate::process::Process;
use crate::wire::{self, Hello, Judgement, PROTOCOL, Ray, Request, Reset, Trace};
use crate::{Launch, person};

/// A real arm may take this long to come to rest and let go of its motors.
const PARKING: Duration = Duration::from_secs(20);

pub struct Bridge {
    pub hello: Hello,
    /// The robot's, and the referee's.
    channels: [Channel; 2],
    process: Option<Process>,
    heartbeat: Option<Sender<()>>,
    /// A real arm has been allowed to move, so its motors may be all that holds it up.
    is_aloft: bool,
    /// Why it can no longer be used.
    broken: Option<String>,
    /// That of the last reset.
    pub(crate) task: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Side {
    Robot,
    Referee,
}

impl Bridge {
    pub fn start(launch: &Launch) -> Result<Self, String> {
        let failed = |error| format!("cannot start {}: {error}", launch.program.display());
        let (process, streams) = Process::start(launch).map_err(failed)?;
        Self::greet(streams, Some(process), launch.timeout)
    }

    /// One whose other end is served by someone else.
    pub fn over(streams: [UnixStream; 2], timeout: Duration) -> Result<Self, String> {
        Self::greet(streams, None, timeout)
    }

    pub fn tasks(&mut self) -> Result<Vec<wire::Task>, Fault> {
        Ok(self.ask::<wire::Tasks>(Side::Referee, &Request::Tasks)?.tasks)
    }

    /// For a real arm, a person has put things in their places.
    pub fn reset(&mut self, start: &Reset) -> Result<(), Fault> {
        self.task = Some(start.task.clone());
        let request = Request::Reset(start.clone());
        self.ask::<BTreeMap<String, IgnoredAny>>(Side::Referee, &request)?;
        self.is_aloft |= self.hello.real && start.motion;
        Ok(())
    }

    pub fn judge(&mut self) -> Result<Judgement, Fault> {
        self.ask(Side::Referee, &Request::Judge)
    }

    pub(crate) fn trace(&mut self, rays: &[Ray]) -> Result<Trace, Fault> {
        let trace: Trace = self.ask(Side::Referee, &Request::Trace { rays: rays.into() })?;
        if trace.distances.len() != rays.len() {
            let counts = format!("{} distances for {} rays", trace.distances.len(), rays.len());
            return Err(self.reject(counts));
        }
        Ok(trace)
    }

    pub(crate) fn is_fit(&mut self) -> bool {
        self.broken.is_none() && !self.has_ended()
    }

    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        side: Side,
        request: &Request,
    ) -> Result<T, Fault> {
        self.ask_with(side, request, 0).map(|own| own.0)
    }

    /// The reply is to be followed by so many bytes.
    pub(crate) fn ask_with<T: DeserializeOwned>(
        &mut self,
        side: Side,
        request: &Request,
        bytes: usize,
    ) -> Result<(T, Vec<u8>), Fault> {
        if let Some(cause) = &self.broken {
            return Err(Fault::Broken(cause.clone()));
        }
        self.channels[side as usize].ask(request, bytes).map_err(|own| self.fault(own))
    }

    /// Gives it up, for a reply that was well formed and made no sense.
    pub(crate) fn reject(&mut self, what: String) -> Fault {
        self.fault(Lapse::Nonsense(what))
    }

    fn greet(
        streams: [UnixStream; 2],
        process: Option<Process>,
        timeout: Duration,
    ) -> Result<Self, String> {
        let [robot, referee] =
            streams.map(|own| Channel::new(own, timeout).map_err(|own| own.to_string()));
        let hello = Hello {
            protocol: PROTOCOL,
            name: String::new(),
            versions: BTreeMap::new(),
            real: false,
        };
        let mut own = Self {
            hello,
            channels: [robot?, referee?],
            process,
            heartbeat: None,
            is_aloft: false,
            broken: None,
            task: None,
        };
        let greeting = own.ask(Side::Referee, &Request::Hello { protocol: PROTOCOL });
        own.hello = greeting.map_err(|own| own.to_string())?;
        if own.hello.protocol != PROTOCOL {
            let theirs = own.hello.protocol;
            return Err(format!(
                "the bridge speaks version {theirs} of the protocol, and this labwright {PROTOCOL}"
            ));
        }
        if own.hello.real {
            own.heartbeat = Some(own.channels[Side::Robot as usize].start_heartbeat());
            own.process.iter_mut().for_each(|own| own.grace = PARKING);
        }
        Ok(own)
    }

    fn has_ended(&mut self) -> bool {
        self.process.as_mut().is_some_and(|own| own.status_within(Duration::ZERO).is_some())
    }

    fn fault(&mut self, lapse: Lapse) -> Fault {
        let cause = match lapse {
            Lapse::Refused(why) => return Fault::BadRequest(why),
            Lapse::Failed(why) => format!("the bridge failed: {why}"),
            Lapse::Silent(time) => format!("the bridge gave no answer in {} s", time.as_secs_f64()),
            Lapse::Nonsense(what) => format!("the bridge sent nonsense: {what}"),
            Lapse::Closed => {
                let status =
                    self.process.as_mut().and_then(|own| own.status_within(Duration::from_secs(1)));
                let status = status.map(|own| format!(" ({own})")).unwrap_or_default();
                let words = self.process.as_ref().and_then(Process::last_words);
                format!(
                    "the bridge died{status}{}",
                    words.map(|own| format!(": {own}")).unwrap_or_default()
                )
            }
        };
        // A real arm then stops by itself.
        self.heartbeat = None;
        Fault::Broken(self.broken.insert(cause).clone())
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        if self.is_aloft && !self.has_ended() {
            person::secure_arm();
        }
        self.channels.iter().for_each(Channel::close);
    }
}
