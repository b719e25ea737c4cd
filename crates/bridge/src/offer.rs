//! The bridge's side of the protocol, for a back end that is written in Rust.

use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;
use std::thread;

use labwright_robot::{ArmTarget, Exposure, Fault, Robot};
use serde_json::{Value, json};

use crate::connection::Side;
use crate::description;
use crate::process::DESCRIPTORS;
use crate::wire::{self, Hello, Judgement, Layer, Ray, Request, Reset, Trace};

pub trait Backend: Send {
    fn hello(&self) -> Hello;
    fn tasks(&self) -> Vec<wire::Task>;
    fn reset(&mut self, start: &Reset) -> Result<(), Fault>;
    fn judge(&mut self) -> Result<Judgement, Fault>;
    fn trace(&mut self, rays: &[Ray]) -> Result<Trace, Fault>;
    /// It must be one of our own rigs.
    fn robot(&mut self) -> Result<&mut dyn Robot, Fault>;
}

/// Answers on the robot's channel and the referee's, until they close.
pub fn offer(backend: impl Backend, [robot, referee]: [UnixStream; 2]) {
    let backend = Mutex::new(backend);
    thread::scope(|scope| {
        scope.spawn(|| answer_all(&backend, robot, Side::Robot));
        answer_all(&backend, referee, Side::Referee).ok();
    });
}

/// The same, on the channels that this process was started with.
pub fn offer_to_host(backend: impl Backend) -> Result<(), String> {
    let is_socket = |own| {
        std::fs::read_link(format!("/proc/self/fd/{own}"))
            .is_ok_and(|own| own.to_string_lossy().starts_with("socket:"))
    };
    if !DESCRIPTORS.into_iter().all(is_socket) {
        return Err("a bridge is started by its host, with sockets as descriptors 3 and 4".into());
    }
    // SAFETY: they are open, and were inherited for this alone.
    offer(backend, DESCRIPTORS.map(|own| unsafe { UnixStream::from_raw_fd(own) }));
    Ok(())
}

fn answer_all(backend: &Mutex<impl Backend>, mut stream: UnixStream, side: Side) -> io::Result<()> {
    for line in BufReader::new(stream.try_clone()?).lines() {
        let mut bytes = Vec::new();
        let reply = match serde_json::from_str(&line?) {
            Ok(Request::Beat) => continue,
            Ok(request) => {
                let mut backend =
                    backend.lock().map_err(|_| io::Error::other("the back end panicked"))?;
                answer(&mut *backend, side, request, &mut bytes)
            }
            Err(error) => Err(Fault::BadRequest(error.to_string())),
        };
        let mut reply = reply.unwrap_or_else(|own| json!({ "error": own.to_string(), "refused": matches!(own, Fault::BadRequest(_)) }));
        reply["bytes"] = json!(bytes.len());
        stream.write_all(&[format!("{reply}\n").as_bytes(), &bytes].concat())?;
    }
    Ok(())
}

fn answer(
    backend: &mut impl Backend,
    side: Side,
    request: Request,
    bytes: &mut Vec<u8>,
) -> Result<Value, Fault> {
    Ok(match (side, request) {
        (Side::Referee, Request::Hello { .. }) => json!(backend.hello()),
        (Side::Referee, Request::Tasks) => json!(wire::Tasks { tasks: backend.tasks() }),
        (Side::Referee, Request::Reset(start)) => backend.reset(&start).map(|()| json!({}))?,
        (Side::Referee, Request::Judge) => json!(backend.judge()?),
        (Side::Referee, Request::Trace { rays }) => json!(backend.trace(&rays)?),
        (Side::Robot, Request::Describe) => {
            json!(description::write(backend.robot()?.description()))
        }
        (Side::Robot, Request::State) => state(backend.robot()?),
        (Side::Robot, Request::Execute { ticks }) => execute(backend.robot()?, &ticks)?,
        (Side::Robot, Request::Capture { camera, size, channels }) => {
            let [color, depth, masks] =
                [Layer::Color, Layer::Depth, Layer::Masks].map(|own| channels.contains(&own));
            let picture = backend
                .robot()?
                .expose(&[Exposure { camera, size, color, depth, masks }])?
                .remove(0);
            let masks = picture
                .masks
                .unwrap_or(labwright_robot::Masks { numbers: Vec::new(), names: Vec::new() });
            bytes.extend(picture.rgb.iter().filter(|_| color));
            bytes.extend(
                picture
                    .depth
                    .iter()
                    .flat_map(|own| if own.is_finite() { *own } else { 0.0 }.to_le_bytes()),
            );
            bytes.extend(masks.numbers.iter().flat_map(|own| own.to_le_bytes()));
            json!(wire::Shot { intrinsics: picture.intrinsics, names: masks.names })
        }
        _ => return Err(Fault::BadRequest("that request is for the other channel".into())),
    })
}

fn execute(robot: &mut dyn Robot, rows: &[Vec<f64>]) -> Result<Value, Fault> {
    let tick = |row: &Vec<f64>| {
        let mut rest = row.iter().copied();
        let arms = robot.description().arms.iter();
        // The robot refuses a row that runs out.
        arms.map(|arm| ArmTarget {
            joints: rest.by_ref().take(arm.joints.len()).collect(),
            gripper: rest.next().unwrap_or(f64::NAN),
        })
        .collect()
    };
    let ticks: Vec<_> = rows.iter().map(tick).collect();
    robot.execute(&ticks).map(|()| state(robot))
}

fn state(robot: &dyn Robot) -> Value {
    let now = robot.state();
    let arms = now.arms.into_iter().map(|own| wire::ArmState {
        joints: own.joints,
        gripper: own.gripper,
        joint_speeds: Some(own.joint_speeds),
        torques: Some(own.torques),
        grip_force: Some(own.grip_force),
        contact_force: Some(own.contact_force.into()),
    });
    json!(wire::State { seconds: now.seconds, arms: arms.collect() })
}
