//! The one definition of the commands. The help, the manual, the Python client and the MCP tools
//! are all made from [`COMMANDS`].

pub(crate) mod arguments;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::reply::{Code, Refusal};
use arguments::*;

pub struct Command {
    pub name: &'static str,
    /// It costs one of the budget, even if it is refused.
    pub is_counted: bool,
    pub summary: &'static str,
    schema: fn() -> Map<String, Value>,
    parse: fn(&Value) -> Result<Order, Refusal>,
}

pub struct Parameter {
    pub name: String,
    pub is_required: bool,
    pub about: String,
}

const COUNTED: bool = true;
const FREE: bool = false;

macro_rules! commands {
    ($($name:literal $cost:ident $order:ident($arguments:ty) $summary:literal,)*) => {
        /// A command whose arguments are of the right kinds.
        #[derive(Debug)]
        pub(crate) enum Order { $($order($arguments)),* }

        pub const COMMANDS: &[Command] = &[$(Command {
            name: $name,
            is_counted: $cost,
            summary: $summary,
            schema: schema::<$arguments>,
            parse: |given| parse(given).map(Order::$order),
        }),*];
    };
}

commands! {
    "status" FREE Status(Nothing) "The rig, its guards and speeds, and the commands and time that are left.",
    "help" FREE Help(Nothing) "One line about each command.",
    "state" FREE State(Nothing) "The joints, the tool's pose, the gripper, and the contact force on the arm.",
    "frames" COUNTED Frames(Frames) "Saves a picture from each camera, with depth and calibration.",
    "deproject" FREE Deproject(Deproject) "The point in space that a pixel of a capture shows.",
    "reachable" FREE Reachable(Reachable) "Whether `move_ee` would take a pose, and the joints that it would end at. Nothing moves.",
    "move_ee" COUNTED MoveEe(MoveEe) "Moves the grasp point to a pose.",
    "move_delta" COUNTED MoveDelta(MoveDelta) "Moves in a straight line, by so much from the measured pose.",
    "move_joints" COUNTED MoveJoints(MoveJoints) "Turns the joints to these angles.",
    "home" COUNTED Home(Nothing) "Goes back to the starting posture, which looks down on the bench.",
    "gripper" COUNTED Gripper(Gripper) "Opens or closes the fingers. They keep squeezing what they meet.",
    "wait" COUNTED Wait(Wait) "Holds still while time passes on the bench.",
    "together" COUNTED Together(Together) "Starts one motion on each arm of a pair at the same instant.",
    "preview_program" FREE PreviewProgram(Programmed) "Checks a timed program and gives its path. Nothing moves.",
    "run_program" COUNTED RunProgram(Programmed) "Runs a timed program of joint offsets and gripper events.",
    "program_report" FREE ProgramReport(ProgramReport) "What was commanded and measured at each tick of a program.",
    "report" FREE Report(Report) "Says whether you believe that the task is done.",
}

impl Command {
    pub fn named(name: &str) -> Option<&'static Self> {
        COMMANDS.iter().find(|own| own.name == name)
    }

    /// The JSON Schema of its arguments.
    pub fn schema(&self) -> Map<String, Value> {
        (self.schema)()
    }

    /// Those that are required come first.
    pub fn parameters(&self) -> Vec<Parameter> {
        let schema = Value::Object(self.schema());
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let properties = schema["properties"].as_object().into_iter().flatten();
        let parameter = |(name, own): (&String, &Value)| Parameter {
            name: name.clone(),
            is_required: required.iter().any(|other| other == name),
            about: own["description"].as_str().unwrap_or_default().replace('\n', " "),
        };
        let mut all: Vec<_> = properties.map(parameter).collect();
        all.sort_by_key(|own| !own.is_required);
        all
    }

    pub fn help(&self) -> String {
        let cost = if self.is_counted { "Counted." } else { "Free." };
        let parameters = self.parameters().into_iter().map(|own| format!(" {own}"));
        format!("{} {cost}{}", self.summary, parameters.collect::<String>())
    }

    pub(crate) fn order(name: &str, arguments: &Value) -> Result<Order, Refusal> {
        let command = Self::named(name).ok_or_else(|| {
            let known: Vec<_> = COMMANDS.iter().map(|own| own.name).collect();
            let message = format!("unknown command `{name:.40}`; there is: {}", known.join(", "));
            Code::UnknownCommand.because(message)
        })?;
        (command.parse)(arguments)
    }
}

impl std::fmt::Display for Parameter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let need = if self.is_required { " (required)" } else { "" };
        write!(f, "`{}`{need}: {}", self.name, self.about)
    }
}

fn schema<T: JsonSchema>() -> Map<String, Value> {
    let settings = SchemaSettings::draft07().with(|own| {
        own.inline_subschemas = true;
        own.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    let fields = schema.ensure_object();
    fields.remove("title");
    fields.entry("properties").or_insert_with(|| Map::new().into());
    std::mem::take(fields)
}

fn parse<T: DeserializeOwned>(given: &Value) -> Result<T, Refusal> {
    if !given.is_object() {
        return Err(Code::InvalidArgument.because("the arguments must be a JSON object"));
    }
    serde_path_to_error::deserialize(given).map_err(|own| Code::InvalidArgument.because(own))
}
