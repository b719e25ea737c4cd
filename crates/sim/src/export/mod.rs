//! A scene as files that stock MuJoCo opens.

mod assets;

use std::collections::BTreeMap;
use std::f64::consts::PI;

use glamx::{DPose3, DVec3};
use labwright_render::{Color, Light};
use labwright_robot::{CameraMount, Controller, Description, Mount};
use labwright_world::cloth::Cloth;
use labwright_world::{Layout, Truth};

use crate::look::{self, Anchor, Part, Parts};
use crate::mjcf::{self, Dressing, placement, vector};
use crate::{Sim, SimError};
use assets::Assets;

/// `scene.xml` and then its assets, each as a relative path and its bytes.
///
/// The model has the simulator's bodies, collision shapes and actuators, what the cameras show at
/// the start, and that start as its first keyframe. No name or path contains users' text.
pub fn export(layout: &Layout, robot: &Description) -> Result<Vec<(String, Vec<u8>)>, SimError> {
    let sim = Sim::new(layout, robot)?;
    let mut assets = Assets::default();
    let mut dress = Dress::default();
    let parts = Parts::new(layout, robot).at(sim.truth(), 0.0);
    for Part { anchor, item } in parts.iter().filter(|part| !part.item.mesh.triangles().is_empty())
    {
        let body = body(*anchor);
        // Groups 0 to 2 show by default, and the collision shapes are in 3.
        let group = if item.solid { 1 } else { 2 };
        let geom = format!(
            "<geom type=\"mesh\" {} {} group=\"{group}\" contype=\"0\" conaffinity=\"0\" mass=\"0\"/>\n",
            assets.add(&body, item),
            placement(&item.world_from_mesh),
        );
        dress.add(body, &geom);
    }
    for mounted in &robot.cameras {
        let anchor = match mounted.mount {
            Mount::Base => Anchor::World,
            Mount::Hand(arm) => Anchor::Hand { arm },
        };
        dress.add(body(anchor), &camera(mounted));
    }
    let light = look::light(&layout.lighting);
    dress.add(body(Anchor::World), &lamps(&light));
    dress.sections =
        [assets.section(), viewing(&light), names(layout), keyframe(robot, sim.truth())].concat();

    let scene = mjcf::document(layout, robot, &dress);
    Ok([("scene.xml".to_owned(), scene.into_bytes())].into_iter().chain(assets.files).collect())
}

#[derive(Default)]
struct Dress {
    by_body: BTreeMap<String, String>,
    sections: String,
}

impl Dress {
    fn add(&mut self, body: String, xml: &str) {
        self.by_body.entry(body).or_default().push_str(xml);
    }
}

impl Dressing for Dress {
    fn inside(&self, body: &str) -> String {
        self.by_body.get(body).cloned().unwrap_or_default()
    }

    fn sections(&self) -> String {
        self.sections.clone()
    }
}

fn body(anchor: Anchor) -> String {
    match anchor {
        Anchor::World => "world".into(),
        Anchor::Base { arm } => mjcf::base_body(arm),
        Anchor::Link { arm, link } => mjcf::link_body(arm, link),
        Anchor::Hand { arm } => mjcf::hand_body(arm),
        Anchor::Finger { arm, side } => mjcf::finger_body(arm, side),
        Anchor::Object(object) => mjcf::object_body(object),
        Anchor::Button { object, button } => mjcf::button_body(object, button),
        Anchor::Part { object, part } => mjcf::part_body(object, part),
    }
}

fn camera(mounted: &CameraMount) -> String {
    // MuJoCo's cameras look along -z with y up, which is half a turn about x from OpenCV's.
    let pose = mounted.mount_from_camera * DPose3::rotation(DVec3::X * PI);
    let (name, degrees) = (escaped(&mounted.name), mounted.vertical_field.to_degrees());
    format!("<camera name=\"{name}\" {} fovy=\"{degrees}\"/>\n", placement(&pose))
}

/// MuJoCo adds up light in sRGB rather than linearly. This much ambient and direct light gives
/// the same brightness as ours both in the shade and in full light.
fn shaded_and_added(light: &Light, lamp: Color) -> (DVec3, DVec3) {
    let shown = |linear: Color| linear.powf(1.0 / 2.2).as_dvec3();
    let ambient = 0.4 * (light.sky_color + light.ground_color);
    (shown(ambient), shown(ambient + lamp) - shown(ambient))
}

fn lamps(light: &Light) -> String {
    let lamp = |name: &str, towards: DVec3, colour: Color, shadows: bool| {
        format!(
            "<light name=\"{name}\" type=\"directional\" pos=\"{}\" dir=\"{}\" diffuse=\"{}\" castshadow=\"{shadows}\"/>\n",
            vector(light.shadow_center + towards.normalize() * 1.4),
            vector(-towards.normalize()),
            vector(shaded_and_added(light, colour).1),
        )
    };
    lamp("key", light.key_direction, light.key_color, true)
        + &lamp("fill", light.fill_direction, light.fill_color, false)
}

fn viewing(light: &Light) -> String {
    format!(
        r#"<statistic center="0.3 0 0.2" extent="1.2"/>
<visual>
<global azimuth="200" elevation="-22" offwidth="1920" offheight="1080"/>
<headlight ambient="{}" diffuse="0 0 0" specular="0 0 0"/>
<map znear="0.004" zfar="10"/>
</visual>
"#,
        vector(shaded_and_added(light, Color::ZERO).0),
    )
}

/// Says which of the scene's objects each numbered body is.
fn names(layout: &Layout) -> String {
    let named = layout.objects.iter().enumerate().filter(|(_, own)| !own.name.trim().is_empty());
    let texts = named.map(|(index, object)| {
        format!(
            "<text name=\"{}\" data=\"{}\"/>\n",
            mjcf::object_body(index),
            escaped(&object.name)
        )
    });
    format!("<custom>\n{}</custom>\n", texts.collect::<String>())
}

fn keyframe(robot: &Description, truth: &Truth) -> String {
    let (mut positions, mut controls) = (Vec::new(), Vec::new());
    let home = Controller::new(robot);
    for ((arm, posture), target) in robot.arms.iter().zip(&truth.arms).zip(home.targets()) {
        positions.extend(posture.joints.iter().copied().chain([posture.opening / 2.0; 2]));
        let finger = target.gripper * arm.gripper.max_opening / 2.0;
        controls.extend(target.joints.iter().copied().chain([finger; 2]));
    }
    for object in &truth.objects {
        if !object.model.fixed {
            let (at, turn) = (object.pose.translation, object.pose.rotation);
            positions.extend([at.x, at.y, at.z, turn.w, turn.x, turn.y, turn.z]);
        }
        if let Some(cloth) = &object.cloth {
            let shifts = cloth.points.iter().zip(Cloth::flat(&object.pose).points);
            positions.extend(shifts.flat_map(|(at, flat)| (*at - flat).to_array()));
        }
        positions.extend(object.buttons.iter().map(|button| button.depth));
        positions.extend(&object.parts);
    }
    let [positions, controls] = [positions, controls]
        .map(|numbers| numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
    format!(
        "<keyframe>\n<key name=\"start\" qpos=\"{positions}\" ctrl=\"{controls}\"/>\n</keyframe>\n"
    )
}

/// Text as the value of an attribute. What XML cannot hold becomes a space.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        other if other.is_control() || matches!(other, '\u{FFFE}' | '\u{FFFF}') => " ".to_owned(),
        other => other.to_string(),
    };
    text.chars().map(escape).collect()
}
