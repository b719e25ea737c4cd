use glamx::{DPose3, DQuat, DVec3};
use labwright_world::catalogue::{Button, Finish, Seat, Solid, WIDEST_GRIP};
use labwright_world::layout::Footprint;
use labwright_world::{Catalogue, Layout, Model, Placed, Scene, Split, Start};

use crate::scenes::{object, small_scene};

/// With something of a balance's size and shape.
fn catalogue() -> Catalogue {
    let top = DVec3::new(0.093, 0.06, 0.053);
    Catalogue::labware().with([Model {
        id: "scales".into(),
        fixed: true,
        solids: vec![Solid::block([-0.115, -0.085, 0.0], [0.115, 0.085, 0.056], Finish::Steel)],
        seats: vec![Seat::Surface { centre: DVec3::new(-0.035, 0.0, 0.056), radius: 0.07 }],
        buttons: vec![Button { name: "tare".into(), top, radius: 0.013, travel: 0.003 }],
        ..Model::default()
    }])
}

fn layouts(scene: &Scene, split: Split, count: u64) -> Vec<Layout> {
    let catalogue = catalogue();
    (0..count).map(|index| scene.sample(&catalogue, &Start::new(split, index)).unwrap()).collect()
}

fn least_gap(layout: &Layout) -> f64 {
    let standing = layout.objects.iter().filter(|own| own.pose.translation.z == 0.0);
    let feet: Vec<_> = standing.map(|own| Footprint::of(&own.model, &own.pose)).collect();
    let gaps = feet.iter().enumerate().flat_map(|(at, a)| feet[..at].iter().map(|b| a.gap(b)));
    gaps.fold(f64::MAX, f64::min)
}

fn work_points(object: &Placed) -> Vec<DVec3> {
    let seats = object.model.seats.iter().map(|seat| seat.point());
    let points = seats.chain(object.model.buttons.iter().map(|button| button.top));
    let own = object.model.seats.is_empty().then_some(DVec3::ZERO);
    points.chain(own).map(|point| object.pose.transform_point(point)).collect()
}

fn assert_in_reach(layout: &Layout, metres: [f64; 2], degrees: f64) {
    let standing = layout.objects.iter().filter(|o| !o.distractor && o.pose.translation.z == 0.0);
    for point in standing.flat_map(work_points).map(DVec3::truncate) {
        assert!((metres[0]..=metres[1]).contains(&point.length()), "{point}");
        assert!(point.to_angle().to_degrees().abs() <= degrees, "{point}");
    }
}

#[test]
fn gaps_between_footprints_are_true_distances() {
    let catalogue = catalogue();
    let at = |id, x, y, degrees: f64| {
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        Footprint::of(catalogue.get(id).unwrap(), &DPose3::from_parts(DVec3::new(x, y, 0.0), turn))
    };
    let mat = at("mat", 0.0, 0.0, 0.0);
    for (other, gap) in [
        (at("mat", 0.17, 0.18, 0.0), 0.05),
        (at("mat", 0.3, 0.0, 45.0), 0.23 - 0.07 * 2f64.sqrt()),
        (at("beaker-100", 0.1, 0.11, 0.0), 0.025),
    ] {
        assert!((mat.gap(&other) - gap).abs() < 1e-9 && (other.gap(&mat) - gap).abs() < 1e-9);
    }
    assert!(at("rack-18", 0.0, 0.0, 0.0).gap(&at("rack-18", 0.0, 0.0, 90.0)) < 0.0);
}

#[test]
fn a_small_scene_is_roomy_in_easy_reach_and_seated() {
    for layout in layouts(&small_scene(), Split::Train, 100) {
        assert!(least_gap(&layout) >= 0.12);
        assert_in_reach(&layout, [0.40, 0.66], 65.0);
        let [stock, beaker, mat, rack, first, second, ..] = &layout.objects[..] else { panic!() };
        assert!((90.0..=180.0).contains(&stock.contents.grams()));
        let offset = beaker.pose.translation - work_points(mat)[0];
        assert!(offset.z.abs() < 1e-12 && offset.length() <= 0.008);
        let socket = |tube: &Placed| {
            work_points(rack).iter().position(|at| at.distance(tube.pose.translation) < 1e-9)
        };
        assert_ne!(socket(first).unwrap(), socket(second).unwrap());
        let facing = |own: &Placed| (own.pose.rotation * DVec3::X).x > 30.1f64.to_radians().cos();
        assert!(layout.objects.iter().all(facing));
        for extra in layout.objects.iter().filter(|object| object.distractor) {
            assert_ne!(extra.model.kind, "beaker");
        }
    }
}

#[test]
fn twelve_things_fit_and_eighty_are_refused() {
    let ids = ["scales", "rack-25", "mat", "mat", "rod-stand", "spatula-stand", "beaker-1000"];
    let ids = ids.into_iter().chain(std::iter::repeat("flask-250"));
    let mut all = ids.enumerate().map(|(at, id)| object(&at.to_string(), id, None));
    let mut scene = Scene { objects: all.by_ref().take(12).collect(), ..small_scene() };
    for layout in layouts(&scene, Split::Test, 50) {
        assert!(least_gap(&layout) >= 0.04);
        assert_in_reach(&layout, [0.36, 0.70], 100.0);
    }
    scene.objects.extend(all.take(68));
    let refusal = scene.sample(&catalogue(), &Start::default()).unwrap_err();
    assert!(refusal.to_string().contains("80 things on the bench do not fit"));
}

#[test]
fn things_that_share_a_mat_stand_on_it_and_apart() {
    let mut scene = small_scene();
    scene.objects.push(object("other", "beaker-100", Some("mat")));
    let layout = &layouts(&scene, Split::Test, 1)[0];
    let [beaker, mat, other] = [1, 2, 6].map(|at| layout.objects[at].pose.translation.truncate());
    assert!(beaker.distance(other) > 0.035 + 0.025);
    assert!(beaker.distance(mat) < 0.0351 && other.distance(mat) < 0.0451);
}

#[test]
fn a_start_is_repeatable_and_each_part_of_it_matters() {
    let look = |start: &Start| format!("{:?}", small_scene().sample(&catalogue(), start).unwrap());
    let start = Start::new(Split::Test, 3);
    assert_eq!(look(&start), look(&start));
    for other in [
        Start::new(Split::Test, 4),
        Start::new(Split::Train, 3),
        Start::new(Split::Certification(0), 3),
        Start { salt: "mine".into(), ..start.clone() },
    ] {
        assert_ne!(look(&start), look(&other));
        assert_eq!(other.split.to_string().parse(), Ok(other.split));
    }
    assert!("dev".parse::<Split>().unwrap_err().to_string().contains("new-objects"));
}

#[test]
fn distractors_vary_without_moving_anything_else() {
    let mut bare = small_scene();
    bare.variation.distractors = 0;
    let mut seen = [false; 3];
    let with = layouts(&small_scene(), Split::Test, 30);
    for (with, without) in with.iter().zip(layouts(&bare, Split::Test, 30)) {
        seen[with.objects.len() - without.objects.len()] = true;
        assert!(with.objects.iter().zip(&without.objects).all(|(a, b)| a.pose == b.pose));
    }
    assert_eq!(seen, [true; 3]);
}

#[test]
fn all_that_is_carried_but_tools_takes_a_new_shape_that_holds_as_much_and_can_be_gripped() {
    let catalogue = catalogue();
    let is_ware = |own: &&std::sync::Arc<Model>| {
        (own.glassware.is_some() && own.dispenses.is_none()) || own.is_lump() || own.wipes
    };
    let brim = |model: &Model| model.cavity.as_ref().map_or(0.0, |cavity| cavity.brim_ml());
    for usual in catalogue.models().filter(is_ware) {
        let mut holders = catalogue
            .models()
            .filter(|own| own.wells.is_some() == usual.fixed && own.has_room_for(usual));
        let holder = usual.needs_socket.and_then(|_| holders.next());
        let mut objects = vec![object("it", &usual.id, holder.map(|_| "holder"))];
        objects[0].seat = usual.fixed.then_some(0);
        objects.extend(holder.map(|holder| object("holder", &holder.id, None)));
        let scene = Scene { objects, ..small_scene() };
        for layout in layouts(&scene, Split::NewObjects, 4) {
            let new = &layout.objects[0].model;
            let changes = [new.radius() / usual.radius(), new.height() / usual.height()];
            assert!(changes.iter().any(|by| (by - 1.0).abs() >= 0.03), "{}", new.id);
            assert!(brim(new) >= 0.999 * brim(usual), "{}", new.id);
            assert_eq!(
                (new.mass_kg, new.can_be_carried()),
                (usual.mass_kg, usual.can_be_carried())
            );
            assert!(new.grips.iter().all(|grip| 2.0 * grip.radius <= WIDEST_GRIP));
            assert!(holder.is_none_or(|own| own.all_seats().any(|seat| seat.takes(new))));
        }
        assert_eq!(layouts(&scene, Split::Train, 1)[0].objects[0].model.id, usual.id);
    }
}
