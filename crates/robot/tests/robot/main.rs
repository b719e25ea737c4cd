use std::f64::consts::FRAC_PI_2;

use glamx::{DPose3, DQuat, DVec3};
use labwright_robot::{ACTION_HZ, Action, Controller, Fault, POINTING_DOWN, TICK_HZ, panda};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Franka's published Denavit–Hartenberg table (a, d, alpha), in Craig's convention.
fn flange_by_the_published_table(joints: &[f64]) -> DPose3 {
    let table = [
        (0.0, 0.333, 0.0),
        (0.0, 0.0, -FRAC_PI_2),
        (0.0, 0.316, FRAC_PI_2),
        (0.0825, 0.0, FRAC_PI_2),
        (-0.0825, 0.384, -FRAC_PI_2),
        (0.0, 0.0, FRAC_PI_2),
        (0.088, 0.107, FRAC_PI_2),
    ];
    table.iter().zip(joints).fold(DPose3::IDENTITY, |pose, (&(a, d, alpha), &angle)| {
        pose * DPose3::new(DVec3::X * a, DVec3::X * alpha)
            * DPose3::new(DVec3::Z * d, DVec3::Z * angle)
    })
}

#[test]
fn the_hand_is_where_the_published_table_puts_it() {
    let (robot, mut random) = (panda(), ChaCha8Rng::seed_from_u64(1));
    let arm = &robot.arms[0];
    for _ in 0..100 {
        let joints: Vec<_> =
            arm.joints.iter().map(|j| random.random_range(j.range[0]..j.range[1])).collect();
        let (ours, theirs) = (arm.frames(&joints).hand, flange_by_the_published_table(&joints));
        assert!(ours.translation.distance(theirs.translation) < 1e-12);
        assert!((ours.rotation * DVec3::Z).distance(theirs.rotation * DVec3::Z) < 1e-12);
    }
}

#[test]
fn at_home_the_hand_points_down_and_its_rotation_vector_is_zero() {
    let arm = &panda().arms[0];
    let action = Action::new(&arm.frames(&arm.home()).grasp, 1.0);
    assert!(action.0[3..6].iter().all(|turn| turn.abs() < 1e-6), "{action:?}");
    assert!((POINTING_DOWN * DVec3::Z).distance(DVec3::NEG_Z) < 1e-12);
}

#[test]
fn reaching_for_a_reachable_pose_arrives_there() {
    let (robot, mut random) = (panda(), ChaCha8Rng::seed_from_u64(2));
    let arm = &robot.arms[0];
    for _ in 0..200 {
        let joints: Vec<_> =
            arm.home().iter().map(|q| q + random.random_range(-0.4..0.4)).collect();
        let goal = arm.frames(&joints).grasp;
        let reached = arm.frames(&arm.reach_for(&goal, &arm.home())).grasp;
        assert!(reached.translation.distance(goal.translation) < 1e-5);
        assert!(reached.rotation.angle_between(goal.rotation) < 1e-4);
    }
}

#[test]
fn an_action_survives_being_written_as_seven_numbers() {
    let pose = DPose3::from_parts(
        DVec3::new(0.4, -0.2, 0.1),
        DQuat::from_scaled_axis(DVec3::new(0.9, -0.7, 2.0)) * POINTING_DOWN,
    );
    let back = Action::new(&pose, 0.5).pose();
    assert!(back.translation.distance(pose.translation) < 1e-6);
    assert!(back.rotation.angle_between(pose.rotation) < 1e-5);
}

#[test]
fn wild_actions_keep_within_the_joints_ranges_and_speeds() {
    let (robot, mut random) = (panda(), ChaCha8Rng::seed_from_u64(3));
    let mut controller = Controller::new(&robot);
    let mut last = controller.targets()[0].clone();
    for round in 0..(60.0 * ACTION_HZ) as u32 {
        let scale = if round % 50 == 0 { 1e30 } else { 2.0 };
        let action = Action([0; 7].map(|_| random.random_range(-1.0..1.0) * scale));
        for tick in controller.ticks(&robot, &[action]).unwrap() {
            for ((joint, &angle), before) in
                robot.arms[0].joints.iter().zip(&tick[0].joints).zip(&last.joints)
            {
                assert!((joint.range[0]..=joint.range[1]).contains(&angle));
                assert!((angle - before).abs() * TICK_HZ <= joint.max_speed + 1e-9);
            }
            assert!((0.0..=1.0).contains(&tick[0].gripper));
            last = tick[0].clone();
        }
    }
}

#[test]
fn a_bad_action_is_refused_and_moves_nothing() {
    let robot = panda();
    let mut controller = Controller::new(&robot);
    for actions in [vec![Action([f32::NAN; 7])], vec![], vec![Action([0.3; 7]); 2]] {
        assert!(matches!(controller.ticks(&robot, &actions), Err(Fault::BadRequest(_))));
        assert_eq!(controller, Controller::new(&robot));
    }
}

/// The figures come from the maker's own model.
#[test]
fn the_yam_puts_its_grasp_point_where_its_makers_model_does() {
    let robot = labwright_robot::Rig::Yam.description();
    let arm = &robot.arms[0];
    let cases = [
        (arm.home(), [0.3518, 0.0153, 0.3546], [0.9523, 0.0143, 0.2964, -0.0714]),
        (vec![0.0, 1.5, 1.2, -1.2708, 0.0, 0.0], [0.2531, 0.0, 0.1175], [1.0, 0.0, 0.0, 0.0]),
    ];
    for (joints, at, turn) in cases {
        let published = DPose3::from_parts(at.into(), DQuat::from_array(turn).normalize());
        let ours = arm.mount.inverse() * arm.frames(&joints).grasp;
        let [metres, radians] = labwright_robot::separation(&published, &ours);
        assert!(metres < 3e-4 && radians < 1e-3, "{joints:?}: {ours:?}");
    }
}
