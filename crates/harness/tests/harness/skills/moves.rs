use glamx::DVec3;
use labwright_expert::{Bench, ExpertError, SkillProgram, perform};
use labwright_robot::{ArmState, Robot};

use super::rig::{Rig, Setup};

fn after(skills: &str) -> (Rig, ArmState, Result<(), ExpertError>) {
    let (mut rig, _) = Setup::new().with("beaker", "beaker-100").play(0);
    let text = format!("skill = [{skills}, {{ step = 0, do = 'wait', seconds = 0.5 }}]");
    let outcome = perform(&toml::from_str::<SkillProgram>(&text).unwrap(), &mut rig);
    let arm = rig.sim.state().arms.remove(0);
    (rig, arm, outcome)
}

const HOVER: &str = "{ step = 0, do = 'hover', over = 'beaker' }";

#[test]
fn plain_moves_take_the_hand_where_they_say() {
    let (rig, arm, outcome) = after(&format!(
        "{HOVER}, {{ step = 0, do = 'shift', metres = [-0.03, 0.02, 0.05] }}, \
         {{ step = 0, do = 'fingers', opening = 0.25 }}"
    ));
    assert_eq!(outcome, Ok(()));
    let off = arm.base_from_grasp.translation - rig.truth().objects[0].pose.translation;
    assert!(
        off.distance(DVec3::new(-0.03, 0.02, 0.18)) < 0.001 && (arm.gripper - 0.25).abs() < 0.01
    );

    let (rig, arm, _) = after(&format!(
        "{HOVER}, {{ step = 0, do = 'home' }}, {{ step = 0, do = 'twist', degrees = 40.0 }}"
    ));
    let home = Bench::description(&rig).arms[0].frames(&rig.history[0].arms[0].joints).grasp;
    assert!(arm.base_from_grasp.translation.distance(home.translation) < 0.001);
    let turned = (arm.base_from_grasp.rotation * home.rotation.inverse()).to_scaled_axis();
    assert!(turned.distance(DVec3::Z * 40f64.to_radians()) < 0.01);
}

#[test]
fn a_plain_move_into_something_is_refused() {
    let (_, _, outcome) =
        after(&format!("{HOVER}, {{ step = 0, do = 'shift', metres = [0.0, 0.0, -0.11] }}"));
    assert!(outcome.unwrap_err().to_string().contains("would hit the beaker"));
}
