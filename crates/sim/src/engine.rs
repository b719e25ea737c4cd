//! MuJoCo, made safe to fail: its warnings and errors come back as values, not as an exit.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Once;

use mujoco_rs::mujoco_c::{mjData, mjModel};
use mujoco_rs::prelude::*;

use crate::{SimError, stopwatch};

pub(crate) type Data = MjData<Box<MjModel>>;

// mujoco-rs declares these as plain "C", which must not be unwound through.
#[allow(clashing_extern_declarations)]
unsafe extern "C-unwind" {
    fn mj_step(model: *const mjModel, data: *mut mjData);
    fn mju_setLogHandler(
        handler: unsafe extern "C-unwind" fn(*const MjLogMessage),
    ) -> *const std::ffi::c_void;
}

thread_local! {
    static COMPLAINT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// MuJoCo's own handler writes a log file into the working directory, and exits on an error.
unsafe extern "C-unwind" fn take_message(message: *const MjLogMessage) {
    // SAFETY: MuJoCo passes a message that lives for the length of the call.
    let message = unsafe { &*message };
    let level = message.level();
    if matches!(level, MjtLogLevel::mjLOG_WARNING | MjtLogLevel::mjLOG_ERROR) {
        COMPLAINT.with_borrow_mut(|first| {
            first.get_or_insert_with(|| message.subject().to_owned());
        });
    }
    if level == MjtLogLevel::mjLOG_ERROR {
        resume_unwind(Box::new(()));
    }
}

pub(crate) fn load(xml: &str) -> Result<Data, SimError> {
    static HANDLER: Once = Once::new();
    // SAFETY: the handler has the signature that MuJoCo expects, and is set once.
    HANDLER.call_once(|| unsafe {
        mju_setLogHandler(take_message);
    });
    let model =
        MjModel::from_xml_string(xml).map_err(|error| SimError::Model(error.to_string()))?;
    MjData::try_new(Box::new(model)).map_err(|error| SimError::Model(error.to_string()))
}

/// One physics step. After an error the data must not be stepped again.
pub(crate) fn step(data: &mut Data) -> Result<(), String> {
    COMPLAINT.take();
    let model: *const mjModel = data.model().ffi();
    // SAFETY: the data was made for this model, and both outlive the call.
    let step = || unsafe { mj_step(model, data.ffi_mut()) };
    let stepped = stopwatch::timed(|| catch_unwind(AssertUnwindSafe(step)));
    match (COMPLAINT.take(), stepped) {
        (None, Ok(())) => Ok(()),
        (complaint, _) => Err(complaint.unwrap_or_else(|| "the step was abandoned".into())),
    }
}

/// Sets the weight of a body that has no shapes, and where it hangs in its parent.
pub(crate) fn set_ballast(data: &mut Data, body: usize, kg: f64, at: [f64; 3], gyration: f64) {
    // SAFETY: masses and offsets change; no size or index does.
    let model = unsafe { data.model_mut() };
    let gain = kg - model.body_mass()[body];
    model.body_mass_mut()[body] = kg;
    model.body_inertia_mut()[body] = [kg * gyration * gyration; 3];
    model.body_pos_mut()[body] = at;
    let parent = model.body_parentid()[body] as usize;
    for carrier in [body, parent, 0] {
        model.body_subtreemass_mut()[carrier] += gain;
    }
}

pub(crate) fn body_id(data: &Data, name: &str) -> Option<usize> {
    data.model().name_to_id(MjtObjBase::mjOBJ_BODY, name)
}
