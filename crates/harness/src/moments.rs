//! Which moments of a recording belong to which step.

use labwright_protocol::{Feat, Operation};
use labwright_world::cloth::Cloth;
use labwright_world::truth::Support;
use labwright_world::{ObjectState, Truth};

/// Indices into a recording's truths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moments {
    pub start: usize,
    /// What one picture of the step should show: the pour under way, the button down.
    pub telling: usize,
    pub end: usize,
}

impl Moments {
    pub(crate) fn of(operation: &Operation, truths: &[Truth], start: usize, end: usize) -> Self {
        let span = &truths[start..=end];
        let telling = match operation {
            Operation::Agitate { vessel, motion: labwright_protocol::Motion::Invert, .. } => {
                peak(span, vessel, ObjectState::tilt)
            }
            Operation::Wipe { tool } => midway(span, tool, |state| state.contents.grams()),
            Operation::Move { object, .. } => peak(span, object, |state| state.pose.translation.z),
            Operation::Transfer { to, .. } => midway(span, to, |state| state.contents.grams()),
            Operation::Agitate { vessel, .. } => midway(span, vessel, |state| {
                let moved = state.agitation;
                moved.stirred_s
                    + moved.shaken_s
                    + moved.swirled_s
                    + moved.pipetted_s
                    + moved.spun_s
                    + moved.vortexed_s
            }),
            Operation::Open { object } => midway(span, object, |state| door(state).abs()),
            Operation::Close { object } => midway(span, object, |state| -door(state).abs()),
            Operation::ChangeTip { pipette } => {
                midway(span, pipette, |state| state.tips.count.into())
            }
            Operation::Set { instrument, .. } => {
                peak(span, instrument, |state| f64::from(u8::from(state.touched)))
            }
            Operation::Operate { instrument, .. } => peak(span, instrument, |state| {
                state.buttons.iter().map(|button| button.depth).sum()
            }),
            Operation::Probe { vessel, probe } => span.iter().rposition(|truth| {
                truth
                    .object(probe)
                    .zip(truth.object(vessel))
                    .is_some_and(|(own, vessel)| own.senses_in(vessel).is_some())
            }),
            Operation::Attend { .. } => {
                let at_work = |at: &usize| span[*at].person.hand.is_some_and(|hand| hand.at_work);
                let moments: Vec<_> = (0..span.len()).filter(at_work).collect();
                // Short of the middle, which for a swap would be between taking and giving.
                moments.get(moments.len() * 2 / 5).copied()
            }
            Operation::Handle { feat: Feat::Erase { board, .. } } => {
                midway(span, board, |state| -state.ink.iter().map(|spot| spot.left).sum::<f64>())
            }
            Operation::Handle { feat: Feat::Throw { object, .. } } => {
                peak(span, object, |state| if state.touched { 0.0 } else { state.middle().z })
            }
            Operation::Handle { feat: Feat::Fold { towel, .. } } => {
                peak(span, towel, |state| state.cloth.as_ref().map_or(0.0, Cloth::top))
            }
            // Just before it is set down.
            Operation::Handle { feat } => span.iter().rposition(|truth| {
                let own = truth.object(feat.objects()[0]);
                own.is_some_and(|own| own.held && own.support == Support::Nothing)
            }),
            _ => None,
        };
        Self { start, telling: telling.map_or(end, |offset| start + offset), end }
    }
}

/// Its door's position; with no door, nothing.
fn door(state: &ObjectState) -> f64 {
    state.model.door().map_or(0.0, |door| state.parts[door])
}

fn series(span: &[Truth], name: &str, value: impl Fn(&ObjectState) -> f64) -> Option<Vec<f64>> {
    let index = span.first()?.index_of(name)?;
    Some(span.iter().map(|truth| value(&truth.objects[index])).collect())
}

fn peak(span: &[Truth], name: &str, value: impl Fn(&ObjectState) -> f64) -> Option<usize> {
    let values = series(span, name, value)?;
    (0..values.len()).max_by(|&a, &b| values[a].total_cmp(&values[b]))
}

/// When a rising value had made half of its rise.
fn midway(span: &[Truth], name: &str, value: impl Fn(&ObjectState) -> f64) -> Option<usize> {
    let values = series(span, name, value)?;
    let half = (values.first()? + values.last()?) / 2.0;
    values.iter().position(|&value| value > half)
}
