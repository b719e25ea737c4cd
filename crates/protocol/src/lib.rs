//! Protocol text to a grounded procedure and its scene, with diagnostics.

mod check;
mod diagnostic;
pub mod procedure;
mod wording;

use labwright_world::scene::Variation;
use labwright_world::{Catalogue, Scene, SceneObject};

pub use check::{
    Actor, Assumption, Check, Content, Held, Line, Material, Object, Role, StepSummary,
};
pub use diagnostic::Diagnostic;
pub use procedure::{Amount, Motion, Operation, Place, Procedure, Step, Until};

/// The procedure and the scene are fit to run only if `check.ok`.
#[derive(Debug, Clone, PartialEq)]
pub struct Compiled {
    pub title: Option<String>,
    /// The protocol's steps in its own words, as one paragraph: what a solver is told.
    pub instruction: String,
    pub procedure: Procedure,
    pub scene: Scene,
    pub check: Check,
}

pub fn compile(text: &str, catalogue: &Catalogue) -> Compiled {
    let mut check = Check::default();
    let mut procedure = Procedure::default();
    for (index, source) in lines(text).enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let line = index + 1;
        let words = source.trim().trim_end_matches('.').to_lowercase();
        let understood = ["put", "move", "place"].iter().any(|verb| words.starts_with(verb))
            && words.contains("beaker")
            && words.ends_with("mat");
        let role = if understood { Role::Step } else { Role::Unsupported };
        check.lines.push(Line { line, role, text: source.into() });
        if understood {
            let operation =
                Operation::Move { object: "beaker".into(), to: Place::On("green mat".into()) };
            let (op, text) = (operation.name().into(), operation.to_string());
            check.steps.push(StepSummary { line, op, text, ..StepSummary::default() });
            procedure.steps.push(Step { line, operation });
        } else {
            check.diagnostics.push(Diagnostic {
                line,
                column: 1,
                length: source.chars().count(),
                code: "unknown-verb".into(),
                message: "cannot read this step".into(),
                hint: "write `Put the beaker on the green mat`".into(),
            });
        }
    }
    let object = |name: &str, model: &str, colour| SceneObject {
        name: name.into(),
        model: model.into(),
        colour,
        ..SceneObject::default()
    };
    let objects =
        vec![object("beaker", "beaker-100", None), object("green mat", "mat", Some([52, 150, 84]))];
    let scene =
        Scene { time_scale: 1.0, variation: Variation::default(), objects, reagents: Vec::new() };
    check.objects = vec![
        Object::new("beaker", "beaker", Some("green mat"), Some(&Default::default())),
        Object::new("green mat", "mat", None, None),
    ];
    check.diagnostics.extend(validate(&procedure, &scene, catalogue));
    check.ok = check.diagnostics.is_empty();
    Compiled { title: None, instruction: text.trim().into(), procedure, scene, check }
}

/// Why this procedure cannot be done on this scene; either may have been edited by hand.
pub fn validate(procedure: &Procedure, scene: &Scene, catalogue: &Catalogue) -> Vec<Diagnostic> {
    let known = |name: &str| {
        scene
            .objects
            .iter()
            .any(|object| object.name == name && catalogue.get(&object.model).is_ok())
    };
    let unknown = procedure.steps.iter().filter_map(|step| match &step.operation {
        Operation::Move { object, .. } if !known(object) => Some(Diagnostic {
            line: step.line,
            column: 1,
            length: 0,
            code: "unknown-object".into(),
            message: format!("there is no `{object}` in the scene"),
            hint: "use a name from the scene".into(),
        }),
        _ => None,
    });
    unknown.collect()
}

/// The lines of a file, whatever ends them, without a byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    text.lines().flat_map(|line| line.split('\r'))
}
